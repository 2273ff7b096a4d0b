"""`list` and `why` must follow the settings, records and instructions that change what the real agent can load."""

import json
import re
import shutil

import pytest

import setups
from agents import ClaudeCode, Codex, GeminiCli, OpenCode, merge_json, write
from dialects import Call
from test_listing import assert_predicted, sent_to_model
from trees import add_crowd, add_skill, skill_text


@pytest.fixture
def claude(start):
    return start(ClaudeCode)


def assert_lists(agent, names, cwd=None):
    real = sent_to_model(agent, cwd)
    assert dict(real).keys() == set(names.split())
    assert_predicted(agent, real, cwd)


def fires(agent, name, cwd=None):
    done = agent.skillsight("why", name, "--host", agent.host, "--format", "json", cwd=cwd)
    return json.loads(done.stdout)["fires"]


def add_loose_plugin(root, folder, **manifest):
    write(root / folder / ".claude-plugin/plugin.json", {"name": folder, **manifest})
    add_skill(root / folder / "skills", f"{folder}-skill")
    return root / folder


def test_claude_code_lists_a_denied_skill_but_does_not_load_it(claude):
    for name in "exact exactly spaced-out colon-ed slash case star-red by-parameter allowed asked taken".split():
        add_skill(claude.project_skills, name)
    write(claude.project_skills / "folder/SKILL.md", skill_text("label"))
    write(claude.project_skills / "taker/SKILL.md", skill_text("taken"))
    write(claude.project / ".claude/commands/crew/muster.md", "---\ndescription: Musters the crew.\n---\n")
    for name in ("deck", "mast", "keel"):
        add_loose_plugin(claude.personal_skills, name)
    write(claude.personal_skills / "keel/skills/folder/SKILL.md", skill_text("ballast"))

    def permit(file, **kinds):
        rules = {kind: [f"Skill({name})" for name in names.split(", ")] for kind, names in kinds.items()}
        write(file, {"permissions": rules})

    denied = "exact, spaced *, colon:*, /slash, CASE, star-*, muster, taken"
    permit(claude.project / ".claude/settings.json", deny=denied, ask="asked")
    permit(claude.project / ".claude/settings.local.json", deny="skill:*-param*, label", allow="allowed")
    permit(claude.home / ".claude/settings.json", deny="allowed, deck:*, mast-skill, ballast, keel-sk *")

    names = list(dict(sent_to_model(claude)))
    turns = claude.run("hello", *[Call("Skill", {"skill": name}) for name in names])
    loaded = {name: f"Launching skill: {name}\n" in turns[-1].text + "\n" for name in names}

    assert loaded["exactly"] and loaded["asked"] and not loaded["exact"] and not loaded["deck:deck-skill"]
    assert {name: fires(claude, name) for name in names} == loaded


def test_claude_code_without_its_tool_and_with_a_bad_setting(claude):
    add_skill(claude.project_skills, "tide")
    settings = write(claude.project / ".claude/settings.json", {"permissions": {"deny": ["Sk*"]}})
    assert_lists(claude, "")

    merge_json(settings, {"skillOverrides": {"tide": "off", "other": False}})
    assert_lists(claude, "tide")


def test_claude_code_with_plugins_among_its_skills(claude):
    merge_json(claude.home / ".claude.json", {"projects": {str(claude.project): {"hasTrustDialogAccepted": True}}})
    add_loose_plugin(claude.project_skills, "deck")
    add_loose_plugin(claude.project_skills, "renamed", name="other")
    add_skill(add_loose_plugin(claude.project_skills, "both") / "skills", "lost")
    add_loose_plugin(claude.personal_skills, "both")
    add_loose_plugin(claude.personal_skills, "shy", defaultEnabled=False)
    add_skill(claude.personal_skills, add_loose_plugin(claude.personal_skills, "off").name)
    write(claude.home / ".claude/settings.json", {"enabledPlugins": {"off@skills-dir": False, "other@skills-dir": False}})

    mapped = {"named": {"source": "./one.md"}, "inline": {"content": "Hello.", "description": "Greets."}}
    for name, commands in {"paths": ["./one.md", "./more"], "map": mapped}.items():
        plugin = add_loose_plugin(claude.personal_skills, name, commands=commands)
        for file in ("commands/usual.md", "one.md", "more/two.md"):
            write(plugin / file, "---\ndescription: Is a command.\n---\n")

    commands = "paths:one paths:two map:named map:inline"
    assert_lists(claude, f"deck:deck-skill both:both-skill paths:paths-skill map:map-skill {commands}")


def test_claude_code_in_a_linked_worktree(claude):
    linked = claude.project.parent / "linked"
    author = ("-c", "user.name=Mate", "-c", "user.email=mate@example.com")
    claude.execute("git", *author, "commit", "--allow-empty", "-m", "Start").check_returncode()
    claude.execute("git", "worktree", "add", linked).check_returncode()
    for name in ("borrowed", "off"):
        add_skill(claude.project_skills, name)
    add_skill(claude.personal_skills, "off-at-the-top")
    write(claude.project / ".claude/commands/muster.md", "# Musters the crew\n")
    write(claude.project / ".claude/settings.local.json", {"skillOverrides": {"off": "off"}})
    write(linked / ".claude/settings.local.json", {"skillOverrides": {"off": "on", "off-at-the-top": "off"}})
    assert_lists(claude, "borrowed muster", linked)

    for name in ("own", "off"):
        add_skill(linked / ".claude/skills", name)
    (linked / "src").mkdir()
    assert_lists(claude, "own muster off-at-the-top", linked / "src")


def test_claude_code_with_an_older_model_and_its_plugins_elsewhere(claude):
    claude.env["CLAUDE_CODE_PLUGIN_CACHE_DIR"] = str(claude.home / "store")
    setups.claude_local_plugins(claude)
    add_crowd(claude.project_skills, 30)
    write(claude.project / ".claude/settings.json", {"model": "claude-sonnet-4-5"})

    real = sent_to_model(claude)

    assert "deck:extra" in dict(real) and not dict(real)["crowd-029"]
    assert_predicted(claude, real)


def test_claude_code_as_an_organisation_manages_it(claude):
    managed = claude.own_etc() / "claude-code"
    setups.add_clashes(project=claude.project_skills, personal=claude.personal_skills, managed=managed / ".claude/skills")
    write(claude.project / ".claude/settings.json", {"permissions": {"deny": ["Skill"]}})
    write(managed / "managed-settings.json", {"allowManagedPermissionRulesOnly": True})
    write(managed / "managed-settings.d/1.json", {"skillOverrides": {"only-project": "off"}})
    assert_lists(claude, "clash only-managed only-personal")

    write(managed / "managed-settings.d/2.json", {"strictPluginOnlyCustomization": ["skills"]})
    assert_lists(claude, "clash only-managed")


def test_codex_with_managed_files_another_marker_and_short_paths(start):
    agent = start(Codex)
    managed = agent.own_etc() / "codex"
    add_skill(managed / "skills", "managed")
    write(managed / "config.toml", setups.CODEX_DESCRIPTIONS)

    shutil.move(agent.project / ".git", agent.project / ".hg")
    (agent.project / "src").mkdir()
    add_skill(agent.project_skills, "above")
    for name in ("from-home", "relative"):
        add_skill(agent.personal_skills, name)

    paths = ["~/.agents/skills/from-home/SKILL.md", "../.agents/skills/relative/SKILL.md"]
    rules = ", ".join(f'{{ path = "{path}", enabled = false }}' for path in paths)
    agent.configure(f'project_root_markers = [".hg"]\nskills.config = [{rules}]\n')
    assert_lists(agent, "managed above", agent.project / "src")


def test_gemini_cli_with_skills_switched_off(start):
    agent = start(GeminiCli)
    add_skill(agent.project_skills, "tide")
    write(agent.project / ".gemini/settings.json", {"skills": {"enabled": False}})
    assert_lists(agent, "")


def test_opencode_with_every_tool_denied_but_one(start):
    agent = start(OpenCode)
    add_skill(agent.project_skills, "tide")
    write(agent.project / "opencode.json", {"permission": {"*": "deny", "read": "allow"}})
    assert_lists(agent, "")


def test_a_resolver_counts_only_if_the_agent_reads_it(agent):
    inner = agent.project / "src"
    files = ["AGENTS.md", "CLAUDE.md", "src/AGENTS.md", "src/CLAUDE.md", "src/deep/AGENTS.md", "src/deep/CLAUDE.md"]
    for number, file in enumerate(files):
        skill = add_skill(agent.project / f"shelf-{number}/skills", f"routed-{number}").relative_to(agent.project)
        write(agent.project / file, f'| Trigger | Skill |\n|---|---|\n| "tide {number}" | `{skill}/SKILL.md` |\n')

    start = agent.project if agent.host == "openclaw" else inner
    told = set(re.findall(r"routed-\d", agent.run("hello", cwd=start)[0].text))

    assert bool(told) == (agent.host != "gemini")
    assert {name for name in (f"routed-{number}" for number in range(len(files))) if fires(agent, name, start)} == told
