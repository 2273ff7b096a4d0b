"""Seeded skill trees with known faults, cached in the temporary folder."""

import hashlib
import json
import random
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

RESOLVER = "skills/RESOLVER.md"
FIXTURES = "routing-eval.jsonl"
SHARED_TRIGGER = "reconcile the harbour ledger"
SHARED_LANE = "harbour-ledger"
# Where in each hundred skills of a mixed tree its faults lie.
ORPHAN, OVERLAP, NO_SCRIPT, TWIN = 5, 25, 50, 75


@dataclass
class Tree:
    root: Path
    planted: dict[str, int]


@dataclass
class Skill:
    name: str
    description: str
    triggers: list[str]
    passage: str
    sections: str
    lane: str = ""

    def text(self) -> str:
        triggers = "".join(f'  - "{trigger}"\n' for trigger in self.triggers)
        lanes = f"lanes: [{self.lane}]\n" if self.lane else ""
        return (
            f"---\nname: {self.name}\ndescription: {self.description}\ntriggers:\n{triggers}{lanes}---\n\n"
            f"# {self.name}\n\n{self.passage}\n{self.sections}\n## Running\n\n```sh\npython3 scripts/main.py\n```\n"
        )


def word(number: int) -> str:
    """A different pronounceable word for each number."""
    letters = ""
    number += 60
    while number:
        number, digit = divmod(number, 60)
        letters += "bdfghklmnprv"[digit // 5] + "aeiou"[digit % 5]
    return letters


@cache
def vocabulary() -> list[str]:
    """Words repeated in inverse proportion to their rank, so that a uniform draw resembles prose."""
    return [each for rank in range(1, 40_001) for each in [word(rank)] * (40_000 // rank)]


def name_of(index: int) -> str:
    return f"{word(100_000 + index)}-{index}"


def path_of(index: int) -> str:
    return f"skills/{name_of(index)}/SKILL.md"


def skill(index: int) -> Skill:
    """About 7 KB that depends on the index alone, and has no fault."""
    dice = random.Random(index)

    def prose(length: int) -> str:
        return " ".join(dice.choices(vocabulary(), k=length))

    def own(slot: int) -> str:
        return word(1_000_000 + 16 * index + slot)

    topic = " ".join(own(slot) for slot in range(8, 14))
    sections = ""
    for heading in ("Contract", "Steps", prose(2), prose(3), prose(2), "Output"):
        sections += f"\n## {heading}\n\n{prose(18)} **{prose(2)}**\n{prose(20)} `{prose(1)}`.\n\n"
        sections += "".join(f"- `{prose(1)}` {prose(18)}\n" for _ in range(6))
    sections += "\n| Key | Use |\n|---|---|\n" + "".join(f"| {prose(1)} | {prose(9)} |\n" for _ in range(6))
    triggers = [f"{prose(1)} {own(2 * slot)} {own(2 * slot + 1)}" for slot in range(4)]
    return Skill(name_of(index), f"{prose(11)} {topic}. Use when {prose(11)}.", triggers, f"{prose(80)}.", sections)


def fixture(target: Skill, number: int) -> str:
    intent = f"please {target.triggers[number % 4]} for {word(number)}"
    return json.dumps({"intent": intent, "expected_skill": target.name}) + "\n"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def generate(root: Path, shape: str, count: int, extra: int) -> Counter[str]:
    """Writes `count` skills and `extra` fixtures or unrelated files. Returns the findings due, by rule."""
    planted: Counter[str] = Counter()
    rows, pooled = ["# Resolver\n"], []
    for index in range(count):
        made = skill(index)
        fault = index % 100 if shape in ("mixed", "monorepo") else None
        if fault == OVERLAP:
            made.triggers[3] = skill(index - 1).triggers[3]
            planted["trigger-overlap"] += 2
        if fault == TWIN or shape == "identical":
            model = skill(index - 1 if fault == TWIN else 0)
            made.description, made.passage = model.description, model.passage
            if shape == "identical":
                made.description += f" {word(index)}."
                made.sections = model.sections
            # A passage that a whole crowd has is taken for a preamble, and is no `duplicate-block`.
            planted.update({"similar-skill": 2, "duplicate-block": 2} if fault == TWIN else {"similar-skill": 1})
        if shape == "trigger":
            made.triggers[3] = SHARED_TRIGGER
            planted["trigger-overlap"] += 1
        if shape == "lane":
            made.lane = SHARED_LANE
            planted["lane-collision"] += 1
        folder = root / "skills" / made.name
        write(folder / "SKILL.md", made.text())
        if shape.startswith("fixtures"):
            lines = [fixture(made, number) for number in range(extra // count)]
            if index % 100 == 50:
                lines[0] = json.dumps({"intent": "nothing fits this", "expected_skill": made.name}) + "\n"
                planted["routing-miss"] += 1
            if shape == "fixtures-spread":
                write(folder / FIXTURES, "".join(lines))
            else:
                pooled += lines
        if fault == NO_SCRIPT:
            write(folder / "scripts/notes.txt", "The script is gone.\n")
            planted["missing-file"] += 1
        else:
            write(folder / "scripts/main.py", f"print({index})\n")
        if index % 40 == 0:
            rows.append(f"\n## {word(index)}\n\n| Trigger | Skill |\n|---|---|\n")
        if fault == ORPHAN:
            planted["orphan-skill"] += 1
        else:
            rows.append(f'| "{made.triggers[0]}", "{made.triggers[1]}" | `{path_of(index)}` |\n')
    resolver = "".join(rows)
    # One file may not pass 8 MiB.
    if len(resolver) > 8_000_000:
        half = resolver.index("\n## ", len(resolver) // 2)
        write(root / "AGENTS.md", resolver[half:])
        resolver = resolver[:half]
    write(root / RESOLVER, resolver)
    if pooled:
        write(root / "skills" / name_of(0) / FIXTURES, "".join(pooled))
    if shape == "monorepo":
        for number in range(extra):
            folder = root / f"packages/p{number // 1000}/src/m{number // 20 % 50}"
            if number % 20 == 0:
                folder.mkdir(parents=True)
            (folder / f"f{number}.{('ts', 'py', 'json', 'rs', 'md')[number % 5]}").touch()
    return planted


def tree(shape: str, count: int, extra: int = 0) -> Tree:
    recipe = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:8]
    home = Path(tempfile.gettempdir()).resolve() / f"skillsight-bench-{recipe}"
    root = home / f"{shape}-{count}-{extra}"
    # Written last, so that an interrupted tree is made again.
    record = root.with_suffix(".json")
    if not (record.exists() and root.exists()):
        record.unlink(missing_ok=True)
        shutil.rmtree(root, ignore_errors=True)
        (root / ".git").mkdir(parents=True)
        write(record, json.dumps(generate(root, shape, count, extra)))
    return Tree(root, json.loads(record.read_text()))
