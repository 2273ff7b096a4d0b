"""A few skills in a large project, whose other files should cost next to nothing."""

import random
import tempfile
from pathlib import Path

from measure import timed
from parts import Bench, median
from trees import Tree

TOPICS = {
    "tide-table": "Gives the hours of high water. Use when someone plans a sailing trip.",
    "bread-recipe": "Scales a loaf's ingredients. Use when a baker changes the batch size.",
    "star-chart": "Draws tonight's sky. Use when an observer asks which planets are up.",
}
PARSER = """
def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--day")
    parser.parse_args()
"""


def clutter(bench: Bench) -> None:
    # A script that nothing names is sought among up to 1,000 other files, so the first size is the worst for that.
    for sources in (500, bench.skills * 2):
        what = f"{len(TOPICS)} skills among 300 pictures and {sources:,} source files"
        with tempfile.TemporaryDirectory() as scratch, bench.attempt(what):
            planted = {"script-not-callable": 1} | ({"unreachable-script": 1} if sources == 500 else {})
            subject = Tree(project(Path(scratch).resolve(), sources), planted)
            ours = median(lambda: bench.check(subject))
            bench.row(f"check, {what}", ours)

            if bench.peer:
                command = [bench.peer, "--max-files", "0", "--format", "json", "."]
                peer = median(lambda: timed(command, subject, bench.limit))
                bench.row(f"peer, {what}", f"{peer}; {peer.seconds / ours.seconds:.1f} times as long")


def project(root: Path, sources: int) -> Path:
    def put(path: str, content: bytes) -> None:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)

    step = "def step_{0}(rows):\n" + "    rows = [row + {0} for row in rows if row]\n" * 10 + "    return rows\n\n"
    script = "import argparse\n\n" + "".join(step.format(number) for number in range(30)) + PARSER

    for number, (name, description) in enumerate(TOPICS.items()):
        call = f"python3 scripts/{name}.py {'--day' if number else '--dya'} 1"
        put(f"skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: {description}\n---\nRun `{call}`.\n".encode())
        put(f"scripts/{name}.py", script.encode())
    put("scripts/forgotten.py", script.encode())

    noise = random.Random(0)
    for number in range(300):
        put(f"art/set-{number % 10}/{number}.{('png', 'pdf', 'bin')[number % 3]}", noise.randbytes(250_000))
    for number in range(sources):
        put(f"src/area-{number % 100}/part-{number}.ts", f"export const part{number} = {number};\n".encode() * 50)

    (root / ".git").mkdir()
    return root


PARTS = {"clutter": clutter}
