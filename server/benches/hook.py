"""What an agent waits for after each edit."""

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

            def call(session: str, file: str, is_broken: bool) -> float:
                write(root / RESOLVER, table.replace(path_of(1), path_of(ORPHAN)) if is_broken else table)
                event = json.dumps({"session_id": session, "cwd": str(root), "tool_input": {"file_path": file}})
                environment = os.environ | {"HOME": scratch, "TMPDIR": scratch}

                began = time.perf_counter()
                done = subprocess.run([bench.binary, "hook"], input=event, env=environment, capture_output=True, text=True)
                if done.stderr or (is_broken and ("new problem" in done.stdout) != (file == RESOLVER)):
                    raise Failure(f"the hook said {done.stdout[:200]!r} {done.stderr[:200]!r}")
                return (time.perf_counter() - began) * 1000

            for what, times in {
                "a conversation's first call": [call(f"first-{run}", RESOLVER, True) for run in range(RUNS)],
                "a later call": [call("first-0", RESOLVER, run % 2 == 1) for run in range(RUNS)],
                "an unrelated edit": [call("other", "src/main.py", True) for _ in range(RUNS)],
            }.items():
                bench.row(f"{what}, {count:,} skills", f"{statistics.median(times):.0f} ms")


def committed_copy(source: Path, scratch: Path) -> Path:
    root = Path(shutil.copytree(source, scratch.resolve() / "tree"))
    for arguments in ("init", "add .", "-c user.name=bench -c user.email=bench@example.com -c gc.auto=0 commit -m start"):
        subprocess.run(["git", *arguments.split()], cwd=root, env=os.environ | {"HOME": str(scratch)}, capture_output=True, check=True)
    return root


PARTS = {"hook": hook}
