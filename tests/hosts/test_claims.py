"""Pins what skillsight says that agents change in silence. A failure here means that a rule must change too."""

import re
from pathlib import Path

import pytest

from agents import AGENTS, ClaudeCode, Codex, Hermes, OpenClaw, write
from dialects import Call
from trees import add_skill

# What each line becomes when the skill is called with `A B C`.
REPLACED = {
    "$0": "A",
    "costs $2 each": "costs C each",
    "costs $1.": "costs B.",
    "$1/month": "B/month",
    'cp "$1" out': 'cp "B" out',
    "'{print $1}'": "'{print B}'",
    "awk '/tide/ {print $1}'": "awk '/tide/ {print B}'",
    "$ARGUMENTS": "A B C",
    "$ARGUMENTS[1]": "B",
    r"\$1": "$1",
    r"\$ARGUMENTS": "$ARGUMENTS",
}
LEFT_ALONE = ["$3", "$10", "$1.50", "$1,000", "$1k", "US$1", "${1}", "${ARGUMENTS}", "awk -F: '{print $1}'"]

COMMAND = "!`echo RAN`"
RUNS = [COMMAND, f"Today: {COMMAND}", f"```md\n{COMMAND}\n```", f"`` {COMMAND} ``", f"<!-- {COMMAND} -->", "```!\necho RAN\n```"]
STAYS_TEXT = [f"`{COMMAND}`", f"`as in {COMMAND}", f"KEY={COMMAND}", f"({COMMAND})", f"\\{COMMAND}", "~~~!\necho RAN\n~~~"]


@pytest.fixture
def claude(start):
    return start(ClaudeCode)


def as_loaded(claude, passages, caller, arguments="", around="{}"):
    """Puts the passages in a skill, has it loaded, and says what the model got for each."""
    body = "".join(f"BEGIN\n{passage}\nEND\n\n" for passage in passages)
    add_skill(claude.project_skills, "tide", body=around.format(body))

    if caller == "user":
        turns = claude.run(f"/tide {arguments}".strip())
    else:
        turns = claude.run("hello", Call("Skill", {"skill": "tide", "args": arguments}))
    return dict(zip(passages, re.findall(r"^BEGIN\n(.*?)\nEND$", turns[-1].text, re.S | re.M), strict=True))


@pytest.mark.parametrize("caller", ["user", "model"])
@pytest.mark.parametrize("around", ["{}", "```sh\n{}```\n"], ids=["prose", "fence"])
def test_claude_code_takes_amounts_and_shell_parameters_for_arguments(claude, caller, around):
    expected = REPLACED | {line: line for line in LEFT_ALONE}

    assert as_loaded(claude, expected, caller, "A B C", around) == expected


def test_claude_code_leaves_numbers_alone_when_there_are_no_arguments(claude):
    expected = {"$0": "$0", "costs $2 each": "costs $2 each", "[$ARGUMENTS]": "[]", r"\$1": "$1"}

    assert as_loaded(claude, expected, "user") == expected


@pytest.mark.parametrize("caller", ["user", "model"])
def test_claude_code_runs_examples_of_commands_as_a_skill_loads(claude, caller):
    loaded = as_loaded(claude, RUNS + STAYS_TEXT, caller)

    assert [passage for passage, text in loaded.items() if "RAN" in text and "echo" not in text] == RUNS
    assert [passage for passage, text in loaded.items() if text == passage] == STAYS_TEXT


def test_claude_code_does_not_load_a_skill_whose_command_fails(claude):
    add_skill(claude.project_skills, "tide", body="THE BODY !`ls no-such-file`")

    result = claude.run("hello", Call("Skill", {"skill": "tide"}))[-1].text

    assert "Shell command failed" in result and "THE BODY" not in result


@pytest.mark.parametrize(
    "command, tools, loads",
    [
        ('basename "$(pwd)"', "Bash(basename *), Bash(pwd)", False),
        ("ls $(pwd)", "Bash(ls *), Bash(pwd)", False),
        ("case a in a) echo x;; esac", "Bash(case *), Bash(echo *)", False),
        ('basename "$(pwd)"', "Bash", True),
        ('basename "$(pwd)"', 'Bash(basename "$(pwd)")', True),
        ('echo "at $(pwd)"', "Read", True),
    ],
)
def test_no_pattern_allows_a_command_that_claude_code_cannot_check(claude, command, tools, loads):
    add_skill(claude.project_skills, "tide", more=f"allowed-tools: {tools}\n", body=f"THE BODY !`{command}`")
    claude.model.play()

    done = claude.execute("claude", "-p", "/tide")

    assert ("can't be checked" not in done.stdout + done.stderr) == loads


def built_in_commands():
    source = Path(__file__).parents[2] / "server/crates/analysis/src/hosts/claude_code.rs"
    return re.findall(r'"(.+?)"', source.read_text().partition("COMMANDS")[2].partition(";")[0])


@pytest.mark.parametrize("name", built_in_commands())
def test_a_skill_takes_the_place_of_a_command_of_claude_code(claude, name):
    claude.model.play()
    built_in = claude.execute("claude", "-p", f"/{name}")
    assert "Unknown" not in built_in.stdout + built_in.stderr

    add_skill(claude.project_skills, name, body="THE BODY")

    assert "THE BODY" in claude.run(f"/{name}")[0].text


@pytest.mark.parametrize("tools, is_allowed", [("Bash", True), ("Bsh, Bash", True), ("Bsh", False), ("bash", False)])
def test_claude_code_ignores_a_misspelt_tool_in_silence(claude, tools, is_allowed):
    add_skill(claude.project_skills, "tide", more=f"allowed-tools: {tools}\n")
    claude.model.play(Call("Bash", {"command": "touch mark"}))

    done = claude.execute("claude", "-p", "/tide", "--permission-mode", "default")

    assert (done.stdout.strip(), done.stderr) == ("Done.", "")
    assert (claude.project / "mark").exists() == is_allowed


def test_claude_code_knows_aliases_of_tools_but_not_former_tools(claude):
    known = {"Agent", "Task", "Bash", "Glob", "Grep", "TodoWrite", "KillShell", "BashOutput", "WebFetch"}
    unknown = {"MultiEdit", "LS", "NotebookRead", "TodoRead", "SlashCommand", "read"}

    # Only a rule that denies a tool is checked against the real ones.
    done = claude.execute("claude", "-p", "hello", "--disallowedTools", ",".join(known | unknown))

    assert set(re.findall(r'"(\w+)" matches no known tool', done.stderr)) == unknown


@pytest.mark.parametrize("kind, listed", [(ClaudeCode, {"by-policy"}), (Codex, {"by-key"})], ids=["claude-code", "codex"])
def test_each_agent_obeys_only_its_own_switch(start, kind, listed):
    agent = start(kind)
    add_skill(agent.project_skills, "by-key", more="disable-model-invocation: true\n")
    folder = add_skill(agent.project_skills, "by-policy")
    write(folder / "agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n")

    assert dict(agent.listing()).keys() - set(agent.bundled) == listed


def test_hermes_hides_a_skill_whose_platforms_match_nothing(start):
    agent = start(Hermes)
    shown = {"listed": "[macos, linux]", "capital": "[Linux]", "text": "linux", "empty": "[]"}
    hidden = {"other": "[macos]", "unix": "[unix]", "all": "[all]", "commas": "macos, linux", "broken": "[linux]\nx: a: b"}
    for name, platforms in (shown | hidden).items():
        add_skill(agent.personal_skills, name, more=f"platforms: {platforms}\n")

    assert dict(agent.listing()).keys() == shown.keys()


@pytest.mark.skipif(OpenClaw not in AGENTS, reason="OpenClaw runs only when SKILLSIGHT_TEST_OPENCLAW is set")
def test_openclaw_hides_a_skill_whose_os_matches_nothing(start):
    agent = start(OpenClaw)
    shown = {"listed": "[darwin, linux]", "text": "linux", "commas": "darwin, linux", "empty": "[]"}
    hidden = {"other": "[darwin]", "capital": "[Linux]", "unix": "[unix]"}
    for name, systems in (shown | hidden).items():
        add_skill(agent.project_skills, name, more=f"metadata:\n  openclaw:\n    os: {systems}\n")

    assert dict(agent.listing()).keys() == shown.keys()
