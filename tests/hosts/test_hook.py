"""An agent breaks a skill, by an edit or from the shell, and its next request to the model holds our finding."""

import json
import os
import shutil
from pathlib import Path

import pytest

from agents import ClaudeCode, Codex, GeminiCli, write
from dialects import Call

REPOSITORY = Path(__file__).resolve().parents[2]
FILE = "skills/knots/SKILL.md"
FINDING = "`knots` has no route"
MOVE = "git mv src/tides src/water"
STALE = "names `src/tides/solver.py`, which moved to `src/water/solver.py`"


def skill(name):
    return f"---\nname: {name}\ndescription: Knows all about {name}.\ntriggers: [explain {name}]\n---\n"


def prepare(agent):
    """`tides` is routed, and `crew` is an orphan from before the conversation."""
    agent.env["PATH"] += f":{Path(os.environ['SKILLSIGHT']).parent}"
    write(agent.project / "skills/RESOLVER.md", '| Trigger | Skill |\n|---|---|\n| "high water" | `skills/tides/SKILL.md` |\n')
    for name in ("tides", "crew"):
        write(agent.project / f"skills/{name}/SKILL.md", skill(name))

    succeeds(agent, "git", "add", ".")
    succeeds(agent, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message", "start")
    return agent


def succeeds(agent, *command):
    done = agent.execute(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def write_a_skill(agent, *more_replies):
    whole = {"file_path": str(agent.project / FILE), "content": skill("knots")}
    patch = f"*** Begin Patch\n*** Add File: {FILE}\n" + "".join(f"+{line}\n" for line in skill("knots").splitlines()) + "*** End Patch"
    call, flags = {
        "claude-code": (Call("Write", whole), ["--permission-mode", "acceptEdits"]),
        "codex": (
            Call("exec", f"text(await tools.apply_patch({json.dumps(patch)}));"),
            ["--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust"],
        ),
        "gemini": (Call("write_file", whole), ["--approval-mode", "auto_edit"]),
    }[agent.host]

    turns = agent.run("Write a skill about knots.", call, *more_replies, flags=flags)
    assert (agent.project / FILE).read_text() == skill("knots"), turns[-1].text[-2000:]
    return turns


@pytest.mark.parametrize("kind", [ClaudeCode, Codex, GeminiCli], ids=lambda kind: kind.host)
def test_the_hook_from_init_reaches_the_model(start, kind):
    agent = prepare(start(kind))
    if kind is Codex:
        agent.configure(f'[projects."{agent.project}"]\ntrust_level = "trusted"\n')
    succeeds(agent, "skillsight", "init", "--hook", agent.host)

    before, after = write_a_skill(agent)
    assert FINDING not in before.text and FINDING in after.text
    assert "`crew` has no route" not in after.text


def move_from_the_shell(agent, command):
    """Gives the requests after an `ls`, and after a command that moves a file which a skill names."""
    write(agent.project_skills / "heights/SKILL.md", skill("heights") + "The heights come from `src/tides/solver.py`.\n")
    write(agent.project / "src/tides/solver.py", "HEIGHT = 4\n")
    succeeds(agent, "git", "config", "user.name", "test")
    succeeds(agent, "git", "config", "user.email", "test@example.com")
    prepare(agent)

    call, flags = {
        "claude-code": (lambda line: Call("Bash", {"command": line}), ["--allowedTools", "Bash"]),
        "codex": (
            lambda line: Call("exec", f"text(await tools.exec_command({{cmd: {json.dumps(line)}}}));"),
            ["--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust"],
        ),
        "gemini": (lambda line: Call("run_shell_command", {"command": line}), ["--approval-mode", "yolo"]),
    }[agent.host]

    _, listed, moved = agent.run("Move the solver.", call("ls"), call(command), flags=flags)
    assert (agent.project / "src/water/solver.py").exists(), moved.text[-2000:]
    return listed, moved


@pytest.mark.parametrize("ending", ["", " && git commit -m Move", " && exit 3"], ids=["moves", "commits", "fails"])
@pytest.mark.parametrize("kind", [ClaudeCode, Codex, GeminiCli], ids=lambda kind: kind.host)
def test_the_hook_tells_of_a_path_that_git_mv_made_stale(start, kind, ending):
    agent = start(kind)
    if kind is Codex:
        agent.configure(f'[projects."{agent.project}"]\ntrust_level = "trusted"\n')
    assert agent.skillsight("init", "--hook", agent.host).returncode == 0

    listed, moved = move_from_the_shell(agent, MOVE + ending)
    assert "skillsight found" not in listed.text
    assert "skillsight found 1 new problem" in moved.text and STALE in moved.text


def install_plugin(agent, name):
    succeeds(agent, "claude", "plugin", "marketplace", "add", REPOSITORY)
    succeeds(agent, "claude", "plugin", "install", f"{name}@skillsight")


def test_the_plugin_brings_the_hook_and_skillify(start):
    agent = prepare(start(ClaudeCode))
    succeeds(agent, "claude", "plugin", "validate", REPOSITORY)
    install_plugin(agent, "skillsight")

    before, after = write_a_skill(agent)
    assert "skillsight:skillify" in dict(agent.read_listing(before.text))
    assert FINDING not in before.text and FINDING in after.text


def test_the_plugins_hook_follows_a_command_that_fails(start):
    agent = start(ClaudeCode)
    install_plugin(agent, "skillsight")

    _, moved = move_from_the_shell(agent, f"{MOVE} && exit 3")
    assert STALE in moved.text


def test_the_other_plugin_brings_the_language_server(start):
    agent = prepare(start(ClaudeCode))
    install_plugin(agent, "skillsight-lsp")

    place = {"filePath": str(agent.project / "skills/RESOLVER.md"), "line": 3, "character": 28}
    turns = agent.run("Where does that route lead?", Call("LSP", {"operation": "goToDefinition", **place}))
    assert "Defined in skills/tides/SKILL.md" in turns[-1].text


def test_the_language_server_tells_no_old_finding(start):
    agent = prepare(start(ClaudeCode))
    install_plugin(agent, "skillsight-lsp")

    place = {"filePath": str(agent.project / "skills/RESOLVER.md"), "line": 3, "character": 28}
    notes = [Call("Write", {"file_path": str(agent.project / f"NOTES-{n}.md"), "content": "Notes.\n"}) for n in range(3)]
    calls = [Call("LSP", {"operation": "goToDefinition", **place}), *notes]

    turns = agent.run("Take notes.", *calls, flags=["--permission-mode", "acceptEdits"])
    assert "Defined in skills/tides/SKILL.md" in turns[-1].text
    assert "`crew` has no route" not in turns[-1].text


def test_gemini_keeps_an_edit_where_skillsight_is_not_installed(start):
    agent = start(GeminiCli)
    assert agent.skillsight("init", "--hook", agent.host).returncode == 0
    assert shutil.which("skillsight", path=agent.env["PATH"]) is None

    _, after = write_a_skill(agent)
    assert "Successfully created" in after.text and "Tool result blocked" not in after.text


@pytest.mark.parametrize("kind", [ClaudeCode, GeminiCli], ids=lambda kind: kind.host)
def test_the_hook_from_init_in_a_subfolder_reaches_a_session_there(start, kind):
    agent = prepare(start(kind))
    agent.project /= "apps/web"
    write(agent.project / "skills/RESOLVER.md", '| Trigger | Skill |\n|---|---|\n| "berth" | `skills/berths/SKILL.md` |\n')
    write(agent.project / "skills/berths/SKILL.md", skill("berths"))
    succeeds(agent, "skillsight", "init", "--hook", agent.host)

    _, after = write_a_skill(agent)
    assert FINDING in after.text
