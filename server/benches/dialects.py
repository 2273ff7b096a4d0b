"""The routes of a generated resolver, written in each dialect."""

import json
import re
from collections.abc import Callable

from trees import RESOLVER, word

ROW = re.compile(r'(?m)^\| (".*") \| `(skills/(.*)/SKILL\.md)` \|$')


def with_notes(table: str) -> str:
    noted = re.sub(r"(?m)(?<=` \|)$", lambda row: f" Ask about {word(row.end() % 5000)} first, then write it down |", table)
    return noted.replace("| Skill |\n|---|", "| Skill | Notes |\n|---|---|")


def as_list(table: str) -> str:
    return re.sub(r"(?m)^\|.*\n", "", ROW.sub(r"- \1 -> `\2`", table))


def as_sections(table: str) -> str:
    return "".join(f"## {name}\n\n**File:** `{path}`\n**Triggers:** {phrases}\n\n" for phrases, path, name in ROW.findall(table))


def as_block(table: str) -> str:
    entry = "<skill>\n<name>{}</name>\n<description>{}</description>\n</skill>\n"
    entries = "".join(entry.format(name, phrases) for phrases, _, name in ROW.findall(table))
    return f"<available_skills>\n{entries}</available_skills>\n"


def as_yaml(table: str) -> str:
    return "routes:\n" + "".join(f"  - skill: {name}\n    triggers: [{phrases}]\n" for phrases, _, name in ROW.findall(table))


def as_rules(table: str) -> str:
    rules = {name: {"promptTriggers": {"keywords": json.loads(f"[{phrases}]")}} for phrases, _, name in ROW.findall(table)}
    return json.dumps({"skills": rules}, indent=2)


# Each with the file that it belongs in.
DIALECTS: dict[str, tuple[str, Callable[[str], str]]] = {
    "table": (RESOLVER, lambda table: table),
    "table with notes": (RESOLVER, with_notes),
    "list": (RESOLVER, as_list),
    "sections": (RESOLVER, as_sections),
    "available_skills": (RESOLVER, as_block),
    "resolver.yaml": ("skills/resolver.yaml", as_yaml),
    "skill-rules.json": ("skills/skill-rules.json", as_rules),
}
