"""Gives each agent skills in its other roots and in plugins, with clashes and with settings that hide some."""

import json

from agents import merge_json, write
from trees import add_skill, skill_text

CODEX_DESCRIPTIONS = "features.omit_skill_descriptions = false\n"


def add_clashes(**roots):
    """Every root gets a skill of its own, and one named `clash`."""
    for label, root in roots.items():
        add_skill(root, f"only-{label}")
        add_skill(root, "clash", f"Comes from {label}.")


def add_plugin(folder, name, manifest_folder, **manifest):
    write(folder / manifest_folder / "plugin.json", {"name": name, "version": "1.0.0", **manifest})
    add_skill(folder / "skills", "clash", f"Comes from {name}.")
    write(folder / "skills/folder/SKILL.md", skill_text("label"))
    add_skill(folder / "more", "extra")


def claude_marketplace(folder, name, plugins):
    entries = [{"name": plugin, "source": f"./{plugin}"} for plugin in plugins]
    write(folder / ".claude-plugin/marketplace.json", {"name": name, "owner": {"name": "Crew"}, "plugins": entries})


def claude_local_plugins(agent):
    market = agent.home / "market"
    claude_marketplace(market, "local", ["deck", "galley"])
    add_plugin(market / "deck", "deck", ".claude-plugin", skills=["./more"])
    write(market / "deck/commands/swab.md", "---\ndescription: Swabs the deck.\n---\n")
    add_plugin(market / "galley", "galley", ".claude-plugin")

    for command in (["marketplace", "add", market], ["install", "deck@local"], ["install", "galley@local"]):
        agent.execute("claude", "plugin", *command).check_returncode()
    write(agent.project / ".claude/settings.local.json", {"enabledPlugins": {"galley@local": False}})


def claude_downloaded_plugins(agent):
    """There is no network to install from, so this writes the records that an install leaves."""
    plugins = agent.home / ".claude/plugins"
    clone, cache = plugins / "marketplaces/remote", plugins / "cache/remote"
    claude_marketplace(clone, "remote", ["mast", "keel"])
    known = {"source": {"source": "github", "repo": "example/remote"}, "installLocation": str(clone)}
    merge_json(plugins / "known_marketplaces.json", {"remote": known | {"lastUpdated": "2026-01-01T00:00:00.000Z"}})

    for name in ("mast", "keel"):
        add_plugin(cache / name / "1.0.0", name, ".claude-plugin")
    add_skill(cache / "mast/2.0.0/skills", "not-installed")

    def record(name, **scope):
        return [{"installPath": str(cache / name / "1.0.0"), "version": "1.0.0", **scope}]

    records = {
        "mast@remote": record("mast", scope="user"),
        "keel@remote": record("keel", scope="project", projectPath=str(agent.home / "another-project")),
    }
    installed = json.loads((plugins / "installed_plugins.json").read_text())
    merge_json(plugins / "installed_plugins.json", {"plugins": installed["plugins"] | records})
    merge_json(agent.project / ".claude/settings.json", {"enabledPlugins": dict.fromkeys(records, True)})


def claude_code(agent):
    add_clashes(project=agent.project_skills, personal=agent.personal_skills, unread=agent.project / ".agents/skills")
    add_skill(agent.project_skills, "init")
    add_skill(agent.project_skills, "half-hidden")
    add_skill(agent.personal_skills, "half-hidden", more="disable-model-invocation: true\n")

    write(agent.project / ".claude/commands/crew/muster.md", "# Musters the crew\n")
    write(agent.home / ".claude/commands/only-project.md", "Loses to the skill.\n")

    add_skill(agent.project_skills, "switched-off")
    add_skill(agent.project_skills, "bare")
    write(agent.home / ".claude/settings.json", {"skillOverrides": {"switched-off": "off", "bare": "name-only"}})

    claude_local_plugins(agent)
    claude_downloaded_plugins(agent)
    return {"only-personal", "crew:muster", "deck:extra", "mast:folder"}


def codex(agent):
    add_clashes(
        project=agent.project_skills,
        personal=agent.personal_skills,
        old_project=agent.project / ".codex/skills",
        old_personal=agent.home / ".codex/skills",
        unread=agent.project / ".claude/skills",
    )

    add_skill(agent.project_skills, "off-by-name")
    by_path = add_skill(agent.project_skills, "off-by-path") / "SKILL.md"
    rules = f'{{ name = "off-by-name", enabled = false }}, {{ path = "{by_path}", enabled = false }}'
    agent.configure(f"{CODEX_DESCRIPTIONS}skills.config = [{rules}]\n")

    market = agent.home / "market"
    add_plugin(market / "deck", "deck", ".codex-plugin")
    add_plugin(market / "mast", "mast", ".codex-plugin", skills="./more")
    add_plugin(market / "keel", "keel", ".cursor-plugin")
    write(market / "keel/commands/swab.md", "---\ndescription: Swabs the deck.\n---\nSwab it.\n")
    add_plugin(market / "helm", "helm", ".", **{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"})
    add_skill(market / "helm/skills", "group/too-deep")

    names = ("deck", "mast", "keel", "helm")
    entries = [{"name": name, "source": {"source": "local", "path": f"./{name}"}} for name in names]
    write(market / ".agents/plugins/marketplace.json", {"name": "local", "plugins": entries})
    for command in (["marketplace", "add", market], *(["add", f"{name}@local"] for name in names)):
        agent.execute("codex", "plugin", *command).check_returncode()

    add_skill(agent.home / ".codex/plugins/cache/local/deck/0.9.0/skills", "outdated")
    return {"only-personal", "deck:label", "mast:extra", "keel:source-command-swab", "helm:label"}


def gemini_cli(agent):
    extension = agent.home / ".gemini/extensions/deck"
    write(extension / "gemini-extension.json", {"name": "deck", "version": "1.0.0"})
    add_clashes(
        project=agent.project_skills,
        personal=agent.personal_skills,
        shared_project=agent.project / ".agents/skills",
        shared_personal=agent.home / ".agents/skills",
        extension=extension / "skills",
        unread=agent.project / ".claude/skills",
    )

    add_skill(agent.project_skills, "switched-off")
    write(agent.project / ".gemini/settings.json", {"skills": {"disabled": ["Switched-Off"]}})

    write(agent.home / "mast/gemini-extension.json", {"name": "mast", "version": "1.0.0"})
    add_skill(agent.home / "mast/skills", "only-linked")
    write(extension.parent / "mast/.gemini-extension-install.json", {"type": "link", "source": str(agent.home / "mast")})
    return {"only-personal", "only-extension", "only-linked"}


def opencode(agent):
    add_clashes(
        project=agent.project_skills,
        personal=agent.personal_skills,
        singular=agent.project / ".opencode/skill",
        claude=agent.project / ".claude/skills",
        shared_personal=agent.home / ".agents/skills",
        added=agent.project / "added",
    )

    add_skill(agent.project_skills, "secret-denied")
    add_skill(agent.project_skills, "secret-allowed")
    permission = {"skill": {"secret-*": "deny", "secret-allowed": "allow"}}
    write(agent.project / "opencode.json", {"skills": {"paths": ["added"]}, "permission": permission})
    return {"only-personal", "only-added"}


def hermes(agent):
    add_clashes(personal=agent.personal_skills, added=agent.project / "added", unread=agent.project_skills)

    add_skill(agent.personal_skills, "switched-off")
    agent.configure(skills={"disabled": ["switched-off"], "external_dirs": [str(agent.project / "added")]})
    return {"only-personal", "only-added"}


def openclaw(agent):
    add_clashes(
        project=agent.project_skills,
        personal=agent.personal_skills,
        shared_project=agent.project / ".agents/skills",
        added=agent.project / "added",
    )

    add_skill(agent.project_skills, "switched-off")
    agent.configure(load={"extraDirs": [str(agent.project / "added")]}, entries={"switched-off": {"enabled": False}})
    return {"only-personal", "only-added"}


# Each returns some names that the agent must list, to show that the set-up took effect.
BY_HOST = {
    "claude-code": claude_code,
    "codex": codex,
    "gemini": gemini_cli,
    "opencode": opencode,
    "hermes": hermes,
    "openclaw": openclaw,
}
