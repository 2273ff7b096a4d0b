"""Timing a command, and holding its findings to those planted."""

import json
import math
import os
import signal
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from trees import Tree


class Failure(Exception):
    """A measurement that ran out of time or gave a wrong answer."""


@dataclass(order=True)
class Run:
    seconds: float
    mebibytes: float
    mebibytes_from_disk: float

    def is_cached(self) -> bool:
        """A mebibyte from the disk for each second of the run is too little to show in its time."""
        return self.mebibytes_from_disk <= self.seconds

    def __str__(self) -> str:
        waited = "" if self.is_cached() else f", but {self.mebibytes_from_disk:.0f} MiB came from the disk"
        return f"{self.seconds:.3f} s, {self.mebibytes:.0f} MiB{waited}"


def percentile(samples: list[float], share: float) -> float:
    return sorted(samples)[math.ceil(share * len(samples)) - 1]


def timed(command: list[str], tree: Tree, limit: float, verify: bool = False) -> Run:
    """The first run that finds the tree in the page cache, which some virtual machines empty within minutes."""
    for _ in range(6):
        run = run_once(command, tree, limit, verify)
        if run.is_cached():
            break
    return run


def run_once(command: list[str], tree: Tree, limit: float, verify: bool) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        output, peak = Path(scratch, "output"), Path(scratch, "peak")
        # A direct child would inherit this interpreter's peak memory as its own.
        wrapped = ["time", "-f", "%M %I", "-o", str(peak), *command]
        with open(output if verify else os.devnull, "wb") as sink:
            began = time.perf_counter()
            child = subprocess.Popen(wrapped, cwd=tree.root, stdout=sink, stderr=subprocess.PIPE, start_new_session=True)
            try:
                _, errors = child.communicate(timeout=limit)
                seconds = time.perf_counter() - began
            except subprocess.TimeoutExpired:
                raise Failure(f"not done in {limit:g} s") from None
            finally:
                if child.poll() is None:
                    os.killpg(child.pid, signal.SIGKILL)
                    child.wait()
        if child.returncode not in (0, 1):
            raise Failure(f"exit status {child.returncode}: {errors.decode(errors='replace')[-200:]!r}")
        kibibytes, blocks = peak.read_text().split()[-2:]
        run = Run(seconds, int(kibibytes) / 1024, int(blocks) / 2048)
        if verify:
            findings = json.loads(output.read_bytes())["findings"]
            found = Counter(f["rule"] for f in findings if f["severity"] != "info" or f["rule"] in tree.planted)
            if found != tree.planted:
                raise Failure(f"found {dict(found)}, but planted {tree.planted} ({run})")
        return run
