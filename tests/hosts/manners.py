"""How a model calls each agent's tools, and how the agent's user sets it up."""

import json
import os

import agents
from agents import KEY, merge_json, write
from dialects import Call


class Manners:
    staged = ".agents/skills"

    def __init__(self, agent):
        self.agent = agent
        self.home = agent.home

    def load(self, folder):
        return self.shell(f"cat {folder}/SKILL.md")

    def log_in(self):
        """Moves the key into a file of the user's, for an agent whose preset rearranges those files."""

    def allow(self):
        """Lets it run Python. Most agents do so unless they are told otherwise."""

    def forbid(self):
        """Keeps it from running Python. The other agents refuse unless they are told otherwise."""

    def converse(self, prompt, *replies):
        """Holds a conversation that the agent stores."""
        self.agent.run(prompt, *replies)


class ClaudeCode(Manners):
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
    def shell(self, command):
        return Call("exec", f"text(await tools.exec_command({{cmd: {json.dumps(command)}}}));")

    def log_in(self):
        file = self.home / ".codex/config.toml"
        write(file, file.read_text().replace('env_key = "MOCK_API_KEY"', "requires_openai_auth = true"))
        write(self.home / ".codex/auth.json", {"OPENAI_API_KEY": self.agent.env.pop("MOCK_API_KEY")})

    def forbid(self):
        write(self.home / ".codex/rules/default.rules", 'prefix_rule(pattern=["python3"], decision="forbidden")\n')


class GeminiCli(Manners):
    def load(self, folder):
        return Call("activate_skill", {"name": "tides"})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def log_in(self):
        write(self.home / ".gemini/.env", f"GEMINI_API_KEY={self.agent.env.pop('GEMINI_API_KEY')}\n")

    def allow(self):
        rule = 'toolName = "run_shell_command"\ncommandPrefix = "python3"\ndecision = "allow"\npriority = 100\n'
        write(self.home / ".gemini/policies/scripts.toml", f"[[rule]]\n{rule}")

    def converse(self, prompt, *replies):
        self.agent.run(prompt, *replies, flags=["--allowed-tools", "activate_skill"])


class OpenCode(Manners):
    def load(self, folder):
        return Call("skill", {"name": "tides"})

    def shell(self, command):
        return Call("bash", {"command": command})

    def log_in(self):
        file = self.home / ".config/opencode/opencode.json"
        settings = json.loads(file.read_text())
        key = settings["provider"]["mock"]["options"].pop("apiKey")
        write(file, settings)
        write(self.home / ".local/share/opencode/auth.json", {"mock": {"type": "api", "key": key}})

    def forbid(self):
        merge_json(self.home / ".config/opencode/opencode.json", {"permission": {"bash": "ask"}})


class Hermes(Manners):
    staged = ".hermes/skills"

    def load(self, folder):
        return Call("skill_view", {"name": "tides"})

    def shell(self, command):
        return Call("terminal", {"command": command})

    def log_in(self):
        settings = {
            "model": {"provider": "custom:mock", "default": "mock", "context_length": 200_000},
            "custom_providers": [{"name": "mock", "base_url": f"{self.agent.model.url}/v1"}],
            "skills": {"external_dirs": ["~/.agents/skills"]},
        }
        write(self.home / ".hermes/config.yaml", settings)

        # This puts the key in `auth.json`, where OAuth logins are too.
        words = ["auth", "add", "custom:mock", "--type", "api-key", "--api-key", KEY, "--label", "mock"]
        self.agent.execute("hermes", *words).check_returncode()

    def forbid(self):
        self.agent.configure(approvals={"deny": ["python3 *"]})


class OpenClaw(Manners):
    staged = "skills"

    def load(self, folder):
        return Call("read", {"path": f"{folder}/SKILL.md"})

    def shell(self, command):
        return Call("exec", {"command": command})

    def log_in(self):
        file = self.home / ".openclaw/openclaw.json"
        settings = json.loads(file.read_text())
        del settings["models"]["providers"]["mock"]["apiKey"]
        write(file, settings)

        # This puts the key in a database, where OAuth logins are too.
        paste = f"echo {KEY} | openclaw models auth paste-api-key --provider mock"
        self.agent.execute("sh", "-c", paste).check_returncode()

    def forbid(self):
        merge_json(self.home / ".openclaw/openclaw.json", {"tools": {"exec": {"mode": "allowlist"}}})

    def converse(self, prompt, *replies):
        # `agent exec` throws its session away.
        self.agent.model.play(*replies)
        self.agent.execute("openclaw", "agent", "--local", "--agent", "main", "--message", prompt).check_returncode()


class Crush(Manners):
    def load(self, folder):
        return Call("view", {"file_path": f"{folder}/SKILL.md"})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Runs the script"})

    def forbid(self):
        # `crush run` approves every call, so only taking the tool away stops it.
        merge_json(self.home / ".config/crush/crush.json", {"options": {"disabled_tools": ["bash"]}})


class CrushAgent(agents.Agent):
    """Crush has a preset but is not a host, so only these tests run it."""

    host = program = "crush"
    programs = os.environ.get("SKILLSIGHT_TEST_CRUSH")
    project_root = ".agents/skills"
    personal_root = ".config/crush/skills"

    def prepare(self):
        self.env |= {"CRUSH_DISABLE_PROVIDER_AUTO_UPDATE": "1", "CRUSH_DISABLE_METRICS": "1"}
        provider = {
            "type": "openai-compat",
            "base_url": f"{self.model.url}/v1",
            "api_key": KEY,
            "models": [{"id": "mock", "name": "mock", "context_window": 200_000, "default_max_tokens": 4000}],
        }
        models = {size: {"provider": "mock", "model": "mock"} for size in ("large", "small")}
        write(self.home / ".config/crush/crush.json", {"providers": {"mock": provider}, "models": models})

    def arguments(self, prompt):
        return ["run", "-q", prompt]

    def read_listing(self, text):
        return agents.xml_listing(text)


MANNERS = {
    "claude-code": ClaudeCode,
    "codex": Codex,
    "gemini": GeminiCli,
    "opencode": OpenCode,
    "hermes": Hermes,
    "openclaw": OpenClaw,
    "crush": Crush,
}

# SKILLSIGHT_TEST_CRUSH is the absolute path of a folder that holds `crush`.
WITH_PRESETS = agents.AGENTS + ([CrushAgent] if CrushAgent.programs else [])
