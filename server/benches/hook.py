"""What an agent waits for after each edit, beside a cold check of the same tree."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from measure import Failure
from parts import Bench
from trees import ORPHAN, RESOLVER, path_of, tree, write

RUNS = 9


def hook(bench: Bench) -> None:
    for count in (bench.skills // 10, bench.skills):
        with tempfile.TemporaryDirectory() as scratch, bench.attempt(f"hook, {count:,} skills"):
            root = committed_copy(tree("mixed", count).root, Path(scratch))
            table = (root / RESOLVER).read_text()
            write(root / "src/main.py", "print(1)\n")

            def run(arguments: list[str], event: str = "") -> tuple[str, float]:
                environment = os.environ | {"HOME": scratch, "TMPDIR": scratch}
                began = time.perf_counter()
                done = subprocess.run([bench.binary, *arguments], input=event, cwd=root, env=environment, capture_output=True, text=True)
                if done.stderr:
                    raise Failure(f"{arguments[0]} said {done.stderr[:200]!r}")
                return done.stdout, (time.perf_counter() - began) * 1000

            def call(session: str, tool_input: dict[str, str], has_news: bool | None) -> float:
                reply, took = run(["hook"], json.dumps({"session_id": session, "cwd": str(root), "tool_input": tool_input}))
                if has_news is not None and ("new problem" in reply) != has_news:
                    raise Failure(f"the hook said {reply[:200]!r}")
                return took

            def edit(session: str, is_broken: bool, has_news: bool | None) -> float:
                write(root / RESOLVER, table.replace(path_of(1), path_of(ORPHAN)) if is_broken else table)
                return call(session, {"file_path": RESOLVER}, has_news)

            cold = statistics.median(run(["check", "--format", "json"])[1] for _ in range(RUNS))
            bench.row(f"a cold check, {count:,} skills", f"{cold:.0f} ms")

            for what, times in {
                "a conversation's first call": [edit(f"first-{turn}", True, True) for turn in range(RUNS)],
                "a later call": [edit("first-0", turn % 2 == 1, turn % 2 == 1 or None) for turn in range(RUNS)],
                "a command that changed nothing": [call("first-0", {"command": "ls"}, False) for _ in range(RUNS)],
                "a file saved as it was": [edit("first-0", RUNS % 2 == 0, False) for _ in range(RUNS)],
                "an unrelated edit": [call("other", {"file_path": "src/main.py"}, False) for _ in range(RUNS)],
            }.items():
                took = statistics.median(times)
                bench.row(f"{what}, {count:,} skills", f"{took:.0f} ms, {took / cold:.0%} of a cold check")


def committed_copy(source: Path, scratch: Path) -> Path:
    root = Path(shutil.copytree(source, scratch.resolve() / "tree"))
    for arguments in ("init", "add .", "-c user.name=bench -c user.email=bench@example.com -c gc.auto=0 commit -m start"):
        subprocess.run(["git", *arguments.split()], cwd=root, env=os.environ | {"HOME": str(scratch)}, capture_output=True, check=True)
    return root


PARTS = {"hook": hook}
