"""Runs each real agent in a scratch home, against the mock model, and reads the listing out of its request."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from isolation import require_isolation

INSTALLED = Path(os.environ["SKILLSIGHT_TEST_AGENTS"])
KEY = "made-up-key"


def write(path, content):
    """Writes bytes and text exactly as given, and anything else as JSON."""
    if not isinstance(content, (bytes, str)):
        content = json.dumps(content, indent=2)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def merge_json(path, values):
    write(path, (json.loads(path.read_text()) if path.exists() else {}) | values)


def xml_listing(text):
    return re.findall(r"<skill>\s*<name>(.*?)</name>\s*(?:<description>(.*?)</description>\s*)?<location>", text, re.S)


def unescape_angles(text):
    return text.replace("&lt;", "<").replace("&gt;", ">")


class Agent:
    host = None
    program = None
    project_root = None
    personal_root = None
    programs = "node_modules/.bin"
    bundled = ()
    launcher = ()

    def __init__(self, scratch, model):
        require_isolation()
        self.model = model
        self.home = scratch / "home"
        self.project = scratch / "project"
        for folder in (self.home, self.project, scratch / "tmp"):
            folder.mkdir(parents=True)

        programs = INSTALLED / self.programs
        # Otherwise PATH could lead to a copy that belongs to the machine.
        assert (programs / self.program).exists(), f"{self.program} is not installed in {programs}"
        node = Path(shutil.which("node")).parent
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{programs}:{node}:/usr/bin:/bin",
            "TMPDIR": str(scratch / "tmp"),
            "LANG": "C.UTF-8",
        }
        self.execute("git", "init", "--quiet").check_returncode()
        self.prepare()

    @property
    def project_skills(self):
        return self.project / self.project_root

    @property
    def personal_skills(self):
        return self.home / self.personal_root

    def own_etc(self):
        """Gives an empty folder that each later command takes for `/etc`. The machine's own is not touched."""
        folder = self.home.parent / "etc"
        folder.mkdir()
        self.launcher = ("unshare", "--mount", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"', folder)
        return folder

    def execute(self, *command, cwd=None):
        cwd = cwd or self.project
        return subprocess.run(
            [str(word) for word in (*self.launcher, *command)],
            cwd=cwd,
            env=self.env | {"PWD": str(cwd)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )

    def skillsight(self, *arguments, cwd=None):
        return self.execute(os.environ["SKILLSIGHT"], *arguments, cwd=cwd)

    def run(self, prompt, *replies, flags=(), cwd=None):
        """Holds one conversation, and returns the requests of its turns."""
        self.model.play(*replies)
        done = self.execute(self.program, *self.arguments(prompt), *flags, cwd=cwd)
        assert done.returncode == 0 and self.model.turns, f"{self.program} failed:\n{done.stdout}\n{done.stderr}"
        return self.model.turns

    def listing(self, cwd=None):
        """The name and description of each skill that the model is told of, in the agent's order."""
        return self.read_listing(self.run("hello", cwd=cwd)[0].text)


class ClaudeCode(Agent):
    host = "claude-code"
    program = "claude"
    project_root = personal_root = ".claude/skills"
    bundled = (
        "dataviz update-config keybindings-help code-review simplify fewer-permission-prompts loop claude-api "
        "workflow-authoring run plugin-authoring init security-review"
    ).split()

    def prepare(self):
        self.env |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def arguments(self, prompt):
        return ["-p", prompt]

    def read_listing(self, text):
        listing = text.partition("The following skills are available for use with the Skill tool:\n")[2]
        listing = re.split(r"\n\nToday's date|\n</system-reminder>", listing)[0]
        entries = [entry.partition(": ") for entry in listing.split("\n- ")[1:]]
        # A `name` that differs from the folder follows it in brackets.
        return [(name.partition(" (")[0], unescape_angles(description)) for name, _, description in entries]


class Codex(Agent):
    host = "codex"
    program = "codex"
    project_root = personal_root = ".agents/skills"
    bundled = ("imagegen", "openai-docs", "skill-creator", "skill-installer")

    def prepare(self):
        self.env["MOCK_API_KEY"] = KEY
        self.configure()

    def configure(self, toml=""):
        provider = f'name = "mock", base_url = "{self.model.url}/v1", wire_api = "responses", env_key = "MOCK_API_KEY"'
        write(self.home / ".codex/config.toml", f'model_provider = "mock"\nmodel_providers.mock = {{ {provider} }}\n{toml}')

    def arguments(self, prompt):
        return ["exec", "--skip-git-repo-check", prompt]

    def read_listing(self, text):
        listing = text.partition("### Available skills\n")[2].partition("</skills_instructions>")[0]
        return re.findall(r"^- (.*?): (?:(.*) )?\(file: .*\)$", listing, re.M)


class GeminiCli(Agent):
    host = "gemini"
    program = "gemini"
    project_root = personal_root = ".gemini/skills"
    bundled = ("skill-creator", "antigravity-support")

    def prepare(self):
        self.env |= {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": KEY}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            # With no model named, a first request asks a model to choose one.
            "model": {"name": "gemini-2.5-pro"},
        }
        write(self.home / ".gemini/settings.json", settings)
        write(self.home / ".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})

    def arguments(self, prompt):
        return ["-p", prompt]

    def read_listing(self, text):
        return xml_listing(text)


class OpenCode(Agent):
    host = "opencode"
    program = "opencode"
    project_root = ".opencode/skills"
    personal_root = ".config/opencode/skills"
    bundled = ("customize-opencode",)

    def prepare(self):
        self.env |= {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1", "npm_config_offline": "true"}

        # The skill tool needs ripgrep, which OpenCode would download. Codex's package has a copy.
        ripgrep = next(INSTALLED.glob("node_modules/@openai/codex-*/vendor/*/*/rg"))
        self.env["PATH"] += f":{ripgrep.parent}"

        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": KEY},
            "models": {"mock": {}},
        }
        write(self.home / ".config/opencode/opencode.json", {"model": "mock/mock", "provider": {"mock": provider}})

    def arguments(self, prompt):
        return ["run", prompt]

    def read_listing(self, text):
        return xml_listing(text)


class Hermes(Agent):
    host = "hermes"
    program = "hermes"
    programs = "hermes/bin"
    project_root = personal_root = ".hermes/skills"

    def prepare(self):
        self.configure()

    def configure(self, **settings):
        model = {"provider": "custom", "default": "mock", "base_url": f"{self.model.url}/v1", "api_key": KEY}
        write(self.home / ".hermes/config.yaml", {"model": model | {"context_length": 200_000}, **settings})

    def arguments(self, prompt):
        return ["chat", "-q", prompt]

    def read_listing(self, text):
        listing = text.partition("<available_skills>\n")[2].partition("\n</available_skills>")[0]
        without_categories = re.sub(r"^  \S+:\n", "", listing, flags=re.M)
        entries = [entry.partition(": ") for entry in f"\n{without_categories}".split("\n    - ")[1:]]
        return [(name, description) for name, _, description in entries]


class OpenClaw(Agent):
    host = "openclaw"
    program = "openclaw"
    programs = "openclaw/node_modules/.bin"
    project_root = "skills"
    personal_root = ".openclaw/skills"

    def prepare(self):
        self.env["PATH"] = f"{INSTALLED}/openclaw/node/bin:{self.env['PATH']}"
        self.configure()

    def configure(self, **skills):
        provider = {
            "baseUrl": f"{self.model.url}/v1",
            "apiKey": KEY,
            "api": "openai-completions",
            "models": [{"id": "mock", "name": "mock", "contextWindow": 200_000}],
        }
        defaults = {"workspace": str(self.project), "model": {"primary": "mock/mock"}, "skipBootstrap": True}
        settings = {
            "agents": {"defaults": defaults},
            "models": {"providers": {"mock": provider}},
            # Which bundled skills are listed, and what they cost, depends on the machine's programs and paths.
            "plugins": {"enabled": False},
            "skills": {"allowBundled": ["none"], **skills},
        }
        write(self.home / ".openclaw/openclaw.json", settings)

    def arguments(self, prompt):
        return ["agent", "exec", prompt]

    def read_listing(self, text):
        return [(html.unescape(name), html.unescape(description)) for name, description in xml_listing(text)]


AGENTS = [ClaudeCode, Codex, GeminiCli, OpenCode, Hermes]

# OpenClaw is slow to install and to start, so it runs only when asked for.
if os.environ.get("SKILLSIGHT_TEST_OPENCLAW"):
    AGENTS.append(OpenClaw)
