"""What git's history adds to a check, and to a keystroke, in a repository with many commits."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from editor import Edit
from measure import timed
from parts import Bench, median, spread
from trees import Tree

SKILL = ".claude/skills/tour/SKILL.md"
MOVED = [f"src/area-{number}/entry.py" for number in range(25)]
NEVER_THERE = [f"src/area-{number}/example.py" for number in range(25)]


def history(bench: Bench) -> None:
    commits = bench.skills * 10
    for age in (commits // 10, commits):
        what = f"{commits:,} commits, the last {age:,} with the skill"
        with tempfile.TemporaryDirectory() as scratch, bench.attempt(what):
            subject = Tree(repository(Path(scratch).resolve() / "project", commits, age), {"stale-path": len(MOVED)})
            bench.row(f"check, {what}", median(lambda: bench.check(subject)))

            with bench.editor(subject) as editor:
                editor.wait_for(SKILL, "stale-path")
                # The path changes too, so each keystroke has a new question for git.
                edit = Edit(SKILL, NEVER_THERE[0], "src/typed.py` [a](references/none.md) `b", SKILL, "missing-file")
                bench.row(f"a keystroke, {what}", spread(editor.toggle(edit, 20, 0.05)))

            shutil.rmtree(subject.root / ".git")
            bench.row("check, with no history", median(lambda: timed([bench.binary, "check"], subject, bench.limit)))


def repository(root: Path, commits: int, age: int) -> Path:
    root.mkdir()

    def git(*arguments: str, text: str = "") -> None:
        environment = os.environ | {"HOME": str(root.parent)}
        subprocess.run(["git", *arguments], cwd=root, env=environment, input=text, text=True, capture_output=True, check=True)

    git("init", "-b", "main")
    git("fast-import", text="".join(changes(commits, age)))
    # Packed as a clone is, with the newest commits first and no commit graph.
    git("repack", "-a", "-d", "-f")
    git("reset", "--hard")
    return root


def changes(commits: int, age: int) -> Iterator[str]:
    """Each commit edits one of 2,000 files. The moves are spread over the skill's life."""

    def put(path: str, text: str) -> str:
        return f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"

    born = commits - age
    moves = {born + (number + 1) * age // 26: path for number, path in enumerate(MOVED)}
    paths = "".join(f"`{path}`\n" for path in NEVER_THERE + MOVED)

    for number in range(commits):
        yield f"commit refs/heads/main\ncommitter bench <bench@example.com> {1_500_000_000 + number} +0000\ndata 0\n"
        yield put(f"src/area-{number % 50}/part-{number // 50 % 40}.py", f"VERSION = {number}\n")
        if number == 0:
            yield from (put(path, f"# {path}\n") for path in MOVED)
        if number == born:
            yield put(SKILL, f"---\ndescription: Shows the code. Use when someone asks for a tour.\nname: tour\n---\n{paths}")
        if path := moves.get(number):
            yield f"R {path} {path.replace('entry', 'start')}\n"


PARTS = {"history": history}
