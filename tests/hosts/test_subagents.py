"""`skillsight list` must give the subagents and commands that Claude Code sends to its model."""

import json
import re

from agents import ClaudeCode, write

FILES = {
    "agents/colon.md": '---\nname: sea-colon\ndescription: Looks out. Example: <example>user: "fog"</example>\n---\nGo.\n',
    "agents/sea-broken.md": "---\nname: sea-unindented\ndescription: Examples:\n\n<example>\nuser: fog\n</example>\n---\nGo.\n",
    "agents/sea-bare.md": "Go.\n",
    "agents/sea-late.md": "\n---\nname: sea-late\ndescription: Starts late.\n---\nGo.\n",
    "agents/sea-nameless.md": "---\ndescription: Has no name.\n---\nGo.\n",
    "agents/mute.md": "---\nname: sea-mute\n---\nGo.\n",
    "agents/aft/file.md": "---\nname: sea-below\ndescription: Lies in a subfolder.\n---\nGo.\n",
    "commands/sea-muster.md": "Call all hands.\n",
    "commands/aft/sea-moor.md": "---\ndescription: Makes fast.\n---\nGo.\n",
}


def test_subagents_and_commands(start) -> None:
    agent = start(ClaudeCode)
    plugin = agent.personal_skills / "deck"
    write(plugin / ".claude-plugin/plugin.json", {"name": "deck"})
    for path, text in FILES.items():
        write(agent.project / ".claude" / path, text)
        write(plugin / path, text)

    request = agent.run("hello")[0].text
    subagents = re.findall(r"^- (\S*sea-\S+): (.*) \(Tools: .*\)$", request, re.M)
    commands = [entry for entry in agent.read_listing(request) if "sea-" in entry[0]]

    ours = json.loads(agent.skillsight("list", "--host", agent.host, "--format", "json").stdout)
    for key, sent in [("subagents", subagents), ("commands", commands)]:
        listed = [(entry["name"], entry["description"]) for entry in ours[key] if entry["state"] == "listed"]
        assert sent and sorted(listed) == sorted(sent)
