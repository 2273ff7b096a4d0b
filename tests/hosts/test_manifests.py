"""We report a manifest exactly when the real host refuses it, or ignores one of its hooks."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from agents import AGENTS, Agent, ClaudeCode, write

SEED = 7
SKILL = "---\nname: tides\ndescription: Looks up high water.\n---\nRead the table.\n"
MARKET = {"name": "fleet", "owner": {"name": "Quay"}}
KEYS = (
    "name displayName version description author homepage repository license keywords defaultEnabled skills "
    "commands agents outputStyles hooks mcpServers lspServers"
).split()
VALUES = [3, True, None, "two words", "skills", "./skills", ["skills/tides"], ["./skills/tides"], ["./gone"], [3]]
HOOKS = Path(__file__).parents[2] / "server/crates/analysis/src/facts/references/manifests/hooks.rs"


def findings(agent: Agent) -> list[dict[str, Any]]:
    found = json.loads(agent.skillsight("check", "--format", "json").stdout)["findings"]
    return [it for it in found if it["rule"] in ("invalid-manifest", "dead-route")]


def plugin(folder: Path, file: str, manifest: object) -> Path:
    write(folder / "skills/tides/SKILL.md", SKILL)
    write(folder / file, manifest)
    return folder


def test_we_report_the_manifests_that_claude_code_refuses(start: Any) -> None:
    agent, pick = start(ClaudeCode), random.Random(SEED)
    changes = [{key: value} for key in KEYS for value in VALUES]
    entries = changes + [{key: value} for key in ("source", "category", "tags", "strict") for value in VALUES[:6]]

    own = [{}, {"author": "Quay"}, {"skills": ["./skills/tides/SKILL.md"]}, *pick.sample(changes, 14)]
    offered = [{}, {"source": "skills"}, *pick.sample(entries, 8)]
    variants = [("plugin.json", {"name": "sea"} | change) for change in own]
    variants += [("marketplace.json", MARKET | {"plugins": [{"name": "sea", "source": "./"} | it]}) for it in offered]
    variants += [("marketplace.json", {"name": "fleet", "plugins": []})]

    folders = [plugin(agent.project / f"p{n}", f".claude-plugin/{file}", it) for n, (file, it) in enumerate(variants)]
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda folder: agent.execute("claude", "plugin", "validate", folder), folders))
    reported = {it["path"].split("/")[0] for it in findings(agent)}

    assert {answer.returncode for answer in answers} == {0, 1}
    for folder, variant, answer in zip(folders, variants, answers):
        # The validator does not follow the paths in a marketplace's entry.
        if "./gone" not in str(variant) or variant[0] == "plugin.json":
            assert (folder.name in reported) == (answer.returncode != 0), f"{variant}\n{answer.stdout}"


def test_we_know_the_hook_events_of_claude_code(start: Any) -> None:
    agent = start(ClaudeCode)
    ours = re.findall(r'"(\w+)"', HOOKS.read_text().partition("const EVENTS")[2].partition("];")[0])
    group = [{"hooks": [{"type": "command", "command": "echo aye"}]}]
    plugin(agent.project, ".claude-plugin/plugin.json", {"name": "sea"})
    write(agent.project / "hooks/hooks.json", {"hooks": dict.fromkeys([*ours, "PostTooluse", "AfterTool"], group)})

    said = agent.execute("claude", "plugin", "validate", ".").stdout
    unknown = set(re.findall(r"hooks\.(\w+): unknown hook event", said))
    assert unknown == {it["message"].split("`")[1] for it in findings(agent)} == {"PostTooluse", "AfterTool"}


def test_we_report_the_extensions_that_gemini_refuses(start: Any) -> None:
    agent = start(next(kind for kind in AGENTS if kind.host == "gemini"))
    variants = [{"name": "sea", "version": "1.0.0"}, {"name": "sea"}, {"name": "the_sea", "version": "1.0.0"}]
    folders = [plugin(agent.project / f"p{n}", "gemini-extension.json", it) for n, it in enumerate(variants)]

    refused = {it.name for it in folders if agent.execute("gemini", "extensions", "validate", it).returncode}
    assert refused == {it["path"].split("/")[0] for it in findings(agent)} == {"p1", "p2"}
