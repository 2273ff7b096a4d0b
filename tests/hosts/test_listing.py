"""`skillsight list` must give the skills and descriptions that the real agent sends to its model."""

import json
import shutil
from collections import Counter

import pytest

import setups
from agents import ClaudeCode, Codex, Hermes, OpenCode, write
from trees import add_awkward_places, add_awkward_text, add_crowd, add_skill


def main_root(agent):
    # This version of Hermes reads nothing from a project.
    return agent.personal_skills if isinstance(agent, Hermes) else agent.project_skills


def sent_to_model(agent, cwd=None):
    """Leaves out the bundled skills, but not a test's skill that took the name of one."""
    listing = agent.listing(cwd)
    return [(name, text) for name, text in listing if name not in agent.bundled or text.startswith("Is the skill")]


def predicted(agent, cwd=None):
    done = agent.skillsight("list", "--host", agent.host, "--format", "json", cwd=cwd)
    assert done.returncode == 0, done.stderr
    skills = json.loads(done.stdout)["skills"]
    listed = [skill for skill in skills if skill["state"] == "listed" and skill["source"] != "bundled"]
    return [(skill["name"], skill["description"] or "") for skill in listed]


def tally(agent, listing):
    def settled(name, text):
        # OpenCode reads its roots at the same time, so any of them may win a clash.
        is_race = isinstance(agent, OpenCode) and name == "clash" and text.startswith("Comes from")
        return name, "Comes from any root." if is_race else text

    return Counter(settled(*entry) for entry in listing)


def brief(text):
    return repr(text) if len(text) <= 80 else f"{text[:30]!r} … {text[-30:]!r} ({len(text)} characters)"


def assert_predicted(agent, real, cwd=None):
    theirs, ours = tally(agent, real), tally(agent, predicted(agent, cwd))
    rows = [(name, "agent", text) for name, text in (theirs - ours).elements()]
    rows += [(name, "list ", text) for name, text in (ours - theirs).elements()]

    if rows:
        lines = [f"{side} {name}: {brief(text)}" for name, side, text in sorted(rows)]
        heading = f"{agent.host} and `skillsight list` differ in {cwd or agent.project}. Only one of them has:"
        pytest.fail("\n".join([heading, *lines]), pytrace=False)


def test_an_awkward_tree(agent):
    add_awkward_text(main_root(agent))
    add_awkward_places(main_root(agent), agent.project / "elsewhere")
    expected = setups.BY_HOST[agent.host](agent)

    real = sent_to_model(agent)

    assert ("plain", "Reads tide tables.") in real
    assert len(real) >= 50 and expected <= dict(real).keys()
    assert_predicted(agent, real)


def test_a_crowded_tree(agent):
    if isinstance(agent, Codex):
        agent.configure(setups.CODEX_DESCRIPTIONS)
    written = add_crowd(main_root(agent), 80)

    real = sent_to_model(agent)

    assert dict(real).keys() == written.keys()
    has_limit = agent.host not in ("gemini", "opencode")
    assert (dict(real) != written) == has_limit
    assert_predicted(agent, real)


def test_a_start_in_a_subfolder(agent):
    start = agent.project / "middle/start"
    levels = {"above": agent.project.parent, "top": agent.project, "middle": start.parent, "start": start}
    setups.add_clashes(**{label: folder / agent.project_root for label, folder in levels.items()})
    add_skill(agent.personal_skills, "only-personal")

    real = sent_to_model(agent, start)

    assert "only-personal" in dict(real) and "only-above" not in dict(real)
    assert_predicted(agent, real, start)


def test_claude_code_with_a_budget_from_its_environment(start):
    agent = start(ClaudeCode)
    agent.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "9000"
    add_crowd(agent.project_skills, 30)
    add_skill(agent.personal_skills, "wide", "潮汐 <🌊> " * 40)

    real = sent_to_model(agent)

    assert dict(real)["wide"] and not dict(real)["crowd-029"]
    assert_predicted(agent, real)


def test_codex_by_default_sends_names_alone_and_drops_those_past_its_budget(start):
    agent = start(Codex)
    written = add_crowd(agent.project_skills, 520)

    real = sent_to_model(agent)

    assert 0 < len(real) < len(written)
    assert {text for _, text in real} == {""}
    assert_predicted(agent, real)


def test_claude_code_below_the_top_with_and_without_a_repository(start):
    agent = start(ClaudeCode)
    inner = agent.project / "src"
    inner.mkdir()
    for name in ("above", "off-locally", "off-with-a-comment"):
        add_skill(agent.project_skills, name)
    write(agent.project / ".claude/settings.local.json", {"skillOverrides": {"off-locally": "off"}})
    write(agent.home / ".claude/settings.json", '// A remark\n{"skillOverrides": {"off-with-a-comment": "off"}}')

    real = sent_to_model(agent, inner)
    assert dict(real).keys() == {"above", "off-with-a-comment"}
    assert_predicted(agent, real, inner)

    shutil.rmtree(agent.project / ".git")
    assert_predicted(agent, sent_to_model(agent, inner), inner)
