"""Finding rivals, and comparing routing with a commit."""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from hook import committed_copy
from measure import Failure
from parts import Bench
from trees import path_of, skill, tree, write


def rivals(bench: Bench) -> None:
    for count in (bench.skills // 10, bench.skills):
        with tempfile.TemporaryDirectory() as scratch, bench.attempt(f"rivals, {count:,} skills"):
            root = committed_copy(tree("mixed", count).root, Path(scratch))

            def run(*arguments: str) -> tuple[str, Any]:
                times = []
                for _ in range(3):
                    began = time.perf_counter()
                    command = [bench.binary, *arguments, "--format", "json"]
                    done = subprocess.run(command, cwd=root, capture_output=True, timeout=bench.limit)
                    times.append(time.perf_counter() - began)
                return f"{statistics.median(times):.2f} s", json.loads(done.stdout)

            took, found = run("rivals")
            if len(found["pairs"]) < count // 100:
                raise Failure(f"only {len(found['pairs'])} of the planted twins were found")
            bench.row(f"rivals, {count:,} skills, {found['requests']:,} requests", took)

            victim, thief = skill(2), skill(3)
            thief.triggers[3], victim.triggers[3] = victim.triggers[3], "something else"
            write(root / path_of(2), victim.text())
            write(root / path_of(3), thief.text())

            took, found = run("route", "--against", "HEAD")
            if (victim.name, thief.name) not in [(moved["before"], moved["after"]) for moved in found["moved"]]:
                raise Failure("the moved trigger was not found")
            bench.row(f"route --against, {count:,} skills", took)


PARTS = {"rivals": rivals}
