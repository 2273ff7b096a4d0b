"""Serves the model on loopback, and makes a small routed tree for each test."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

STEPS = """
# Berths

1. Ask for the boat's length and draught, and for the nights that it will stay.
2. Read the harbour's plan, and list the berths that are long and deep enough.
3. Strike out each berth that is taken on any of those nights.
4. Offer the shortest berth that is left, so that the long ones stay free for large boats.
5. If no berth is left, offer a swinging mooring in the river, and say that it has no power or water.
6. When the skipper agrees, write the boat's name in the plan for each night.
7. Reply with the berth's number, its side, and the channel on which to call the harbour office.

Never move a boat that is already booked. Send questions about the price to the harbour office.
"""
SKILLS = {
    "berths": "Reserves a berth and quotes mooring fees. Use when asked for the mooring price.",
    "mooring-fees": "Works out mooring fees. Use when asked what a berth costs, or for the nightly mooring price.",
    "tides": "Predicts high and low water. Use when planning a passage around the tide.",
}
REQUESTS = ["how much are the mooring fees tonight", "find my yacht a pontoon", "hold a place for us", "is a slip free"]


@dataclass
class Tree:
    root: Path

    def write(self, file: str, text: str) -> None:
        (self.root / file).parent.mkdir(parents=True, exist_ok=True)
        (self.root / file).write_text(text)

    def write_lines(self, file: str, records: list[object]) -> None:
        self.write(file, "".join(json.dumps(record) + "\n" for record in records))

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.root.parent)}
        command = [os.environ["SKILLSIGHT"], *arguments]
        run = subprocess.run(command, cwd=self.root, env=environment, input="", capture_output=True, text=True)

        print(f"\n$ skillsight {' '.join(arguments)}\n{run.stderr}{run.stdout}[status {run.returncode}]")
        return run


@pytest.fixture
def tree(tmp_path: Path) -> Tree:
    tree = Tree(tmp_path / "harbour")
    tree.write("skillsight.toml", "")
    tree.write("AGENTS.md", '| Trigger | Skill |\n|---|---|\n| "slack water" | `skills/tides/SKILL.md` |\n')

    for name, description in SKILLS.items():
        body = STEPS if name == "berths" else ""
        tree.write(f"skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: {description}\n---\n{body}")

    tree.write_lines("skills/berths/routing-eval.jsonl", [{"intent": it, "expected_skill": "berths"} for it in REQUESTS])
    return tree


@pytest.fixture(scope="session")
def address(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    # A seed makes a run repeatable, and the penalty keeps so small a model from going round in circles.
    flags = f"--host 127.0.0.1 --port {port} --ctx-size 4096 --parallel 1 --threads 1 --seed 1 --repeat-penalty 1.2"
    command = ["llama-server", "--model", os.environ["SKILLSIGHT_TEST_MODEL"], *flags.split()]
    log = tmp_path_factory.mktemp("server") / "log"

    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not is_ready(port):
                assert server.poll() is None, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.fixture
def model(address: str) -> list[str]:
    return ["--model", f"local:smol@{address}", "--jobs", "1"]


def is_ready(port: int) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        direct.open(f"http://127.0.0.1:{port}/health", timeout=5).close()
    except OSError:
        return False
    return True
