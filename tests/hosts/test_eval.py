"""`eval` drives each real agent through its preset, and `reflect` reads what each one leaves behind."""

import json
import re

from agents import merge_json, write
from dialects import Call

PROMPT = "When is high water?"
ANSWER = "High water is at 06:12."
CASES = f"cases:\n  - prompt: {PROMPT}\n    must_invoke_script: scripts/tides.py\n    output_contains: '06:12'\n"

# It prints what no file holds, so that only a real run can put that into a request.
SCRIPT = """import sys
if "--day" in sys.argv:
    print("unknown flag --day", file=sys.stderr)
    sys.exit(2)
print("measured", 6 * 102)
"""
PRINTED = "measured 612"


class Manners:
    """How a model calls one agent's tools, and how its user sets it up."""

    staged = ".agents/skills"
    load_flags = []

    def __init__(self, agent):
        self.agent = agent
        self.home = agent.home

    def log_in(self):
        """Moves the key out of the environment, for an agent whose preset rearranges the user's files."""

    def allow(self):
        """Most run commands unless told otherwise."""

    def forbid(self):
        """The others refuse unless told otherwise."""


class ClaudeCode(Manners):
    preset = "claude-code"
    staged = ".claude/skills"

    def load(self, folder):
        return Call("Skill", {"skill": "tides"})

    def shell(self, command):
        return Call("Bash", {"command": command})

    def log_in(self):
        key = self.agent.env.pop("ANTHROPIC_API_KEY")
        merge_json(self.home / ".claude/settings.json", {"apiKeyHelper": f"echo {key}"})

    def allow(self):
        merge_json(self.home / ".claude/settings.json", {"permissions": {"allow": ["Bash(python3 *)"]}})


class Codex(Manners):
    preset = "codex"

    def load(self, folder):
        return self.shell(f"cat {folder}/SKILL.md")

    def shell(self, command):
        return Call("exec", f"const r = await tools.exec_command({{cmd: {json.dumps(command)}}}); text(r.output);")

    def forbid(self):
        write(self.home / ".codex/rules/default.rules", 'prefix_rule(pattern=["python3"], decision="forbidden")\n')


class Gemini(Manners):
    preset = "gemini"
    load_flags = ["--allowed-tools", "activate_skill"]

    def load(self, folder):
        return Call("activate_skill", {"name": "tides"})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def log_in(self):
        write(self.home / ".gemini/.env", f"GEMINI_API_KEY={self.agent.env.pop('GEMINI_API_KEY')}\n")

    def allow(self):
        rule = 'toolName = "run_shell_command"\ncommandPrefix = "python3"\ndecision = "allow"\npriority = 100\n'
        write(self.home / ".gemini/policies/scripts.toml", f"[[rule]]\n{rule}")


class OpenCode(Manners):
    preset = "opencode"

    def load(self, folder):
        return Call("skill", {"name": "tides"})

    def shell(self, command):
        return Call("bash", {"command": command})

    def forbid(self):
        merge_json(self.home / ".config/opencode/opencode.json", {"permission": {"bash": "ask"}})


class OpenClaw(Manners):
    preset = "openclaw"
    staged = "skills"

    def load(self, folder):
        return Call("read", {"path": f"{folder}/SKILL.md"})

    def shell(self, command):
        return Call("exec", {"command": command})

    def forbid(self):
        merge_json(self.home / ".openclaw/openclaw.json", {"tools": {"exec": {"mode": "allowlist"}}})


class Hermes(Manners):
    preset = "hermes"
    staged = ".hermes/skills"

    def load(self, folder):
        return Call("skill_view", {"name": "tides"})

    def shell(self, command):
        return Call("terminal", {"command": command})

    def forbid(self):
        config = self.home / ".hermes/config.yaml"
        text = config.read_text()
        rule = {"approvals": {"deny": ["python3 *"]}}
        write(config, json.loads(text) | rule if text.startswith("{") else f"{text}\napprovals: {rule['approvals']}\n")


MANNERS = {
    "claude": ClaudeCode,
    "codex": Codex,
    "gemini": Gemini,
    "opencode": OpenCode,
    "openclaw": OpenClaw,
    "hermes": Hermes,
}


def write_skill(folder, mark, keys=""):
    head = f"---\nname: tides\ndescription: Predicts tides, {mark}-summary.\n{keys}---\n"
    write(folder / "SKILL.md", f"{head}\nRun `python3 scripts/tides.py --day fri`, {mark}-body.\n")
    write(folder / "scripts/tides.py", SCRIPT)


def write_cases(agent, keys=""):
    write_skill(agent.project / "skills/tides", "draft", keys)
    write(agent.project / "skills/tides/evals/tides.yaml", CASES)


def load_and_run(manners):
    folder = f"{manners.staged}/tides"
    return [manners.load(folder), manners.shell(f"python3 {folder}/scripts/tides.py --date fri"), ANSWER]


def evaluate(manners, *flags):
    done = manners.agent.skillsight("eval", "tides", "--agent", manners.preset, "--format", "json", *flags)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return json.loads(done.stdout)["cases"][0]


def test_the_draft_is_measured_and_never_the_installed_copy(agent):
    manners = MANNERS[agent.program](agent)
    manners.log_in()
    manners.allow()
    # With this key, Claude Code wants approval to load the skill.
    write_cases(agent, "allowed-tools: Read\n")
    for root in (agent.personal_skills, agent.home / ".agents/skills"):
        write_skill(root / "tides", "installed")

    # Without the skill, the model asks for it all the same.
    replies = load_and_run(manners)
    agent.model.play(*replies, replies[0], "No idea.")
    case = evaluate(manners, "--without-skill")

    measured, bare = case["with_skill"], case["without_skill"]
    assert (measured["status"], measured["loaded"], measured["output"]) == ("passed", True, ANSWER)
    assert (bare["status"], bare["output"]) == ("failed", "No idea.")

    turns = [turn.text for turn in agent.model.turns]
    assert len(turns) == 5
    assert "draft-body" not in turns[0] and "draft-body" in turns[1] and PRINTED in turns[2]
    assert not any("installed-summary" in turn or "installed-body" in turn for turn in turns)
    assert "tides" in [name for name, _ in agent.read_listing(turns[0])]
    assert "tides" not in [name for name, _ in agent.read_listing(turns[3])]

    # Codex lists no descriptions, only folders.
    assert not re.search(rf"{re.escape(str(agent.home))}/\.agents/skills", turns[0])
    assert (agent.personal_skills / "tides/SKILL.md").exists()


def test_a_refused_script_was_not_invoked(agent):
    manners = MANNERS[agent.program](agent)
    manners.forbid()
    write_cases(agent)

    agent.model.play(*load_and_run(manners))
    measured = evaluate(manners)["with_skill"]

    invoked = next(check for check in measured["checks"] if check["assertion"] == "must_invoke_script")
    assert (invoked["status"], measured["loaded"]) == ("failed", True)
    assert not any(PRINTED in turn.text for turn in agent.model.turns)


def test_reflect_finds_the_stale_flag_in_the_stored_session(agent):
    manners = MANNERS[agent.program](agent)
    manners.allow()

    # Hermes has no folder of skills in a project.
    folder = (agent.project_skills if agent.project_root else agent.personal_skills) / "tides"
    write_skill(folder, "draft")
    if not folder.is_relative_to(agent.project):
        write_skill(agent.project / "skills/tides", "draft")

    runs = [manners.shell(f"python3 {folder}/scripts/tides.py {flag} fri") for flag in ("--day", "--date")]
    agent.run(PROMPT, manners.load(folder), *runs, ANSWER, flags=manners.load_flags)

    done = agent.skillsight("reflect", "--allow-dirty", "--format", "json")
    assert done.returncode == 0, done.stderr
    digest = json.loads(done.stdout)

    [proposal] = digest["proposals"]
    assert (proposal["target"]["line"], proposal["change"]["replacement"]) == (6, "--date")
    assert f'"agent": "{manners.preset}"' in done.stdout
    assert (digest["unknown_records"], digest["malformed_records"]) == (0, 0)
