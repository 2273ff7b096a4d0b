"""Each command reads a real model's replies, and tells its failures plainly. The model need not be right."""

import re

from conftest import Tree

AGENT = ["--agent-command", "echo Berth nine is free."]


def test_every_routing_pick_is_read(tree: Tree, model: list[str]) -> None:
    run = tree.run("eval", "--routing", "--repeats", "1", *model)

    assert run.returncode in (0, 1)
    assert "Unreadable replies: 0 of 4." in run.stdout
    assert "also shown AGENTS.md" in run.stdout


def test_rivals_get_a_verdict(tree: Tree, model: list[str]) -> None:
    run = tree.run("rivals", "--repeats", "1", *model)

    assert run.returncode in (0, 1)
    assert re.search(r"onfirmed: the rival took \w+ of \d", run.stdout)


def test_a_review_reaches_a_verdict(tree: Tree, model: list[str], address: str) -> None:
    run = tree.run("review", "berths", *model, "--model", f"openai:smol@{address}")

    assert run.returncode in (0, 1)
    assert "2 of 2 replies were readable" in run.stdout


def test_a_rubric_is_judged(tree: Tree, model: list[str]) -> None:
    tree.write("skills/berths/evals/a.yaml", "cases:\n  - prompt: Is a berth free?\n    rubric: It names a berth.\n")

    assert tree.run("eval", "berths", *AGENT, *model).returncode in (0, 1)


def test_a_description_is_proposed_and_scored(tree: Tree, model: list[str]) -> None:
    run = tree.run("optimize", "description", "berths", "--rounds", "1", "--score", "model", *model)

    assert run.returncode in (0, 1)
    assert "propose a description" in run.stderr


def test_an_edit_is_proposed_and_gated(tree: Tree, model: list[str]) -> None:
    scorer = {"type": "contains", "expected": "channel"}
    tree.write_lines("train", [{"id": "a", "prompt": "Book a berth", "scorer": scorer}])
    tree.write_lines("val", [{"task_id": "b", "task": "Find a slip", "judge": {"kind": "llm", "rubric": "It is brief."}}])
    assert tree.run("optimize", "init", "berths", "--train", "train", "--val", "val").returncode == 0

    run = tree.run("optimize", "auto", "berths", "--rounds", "1", "--repeats", "1", *AGENT, *model)

    assert run.returncode in (0, 1)
    assert "propose an edit" in run.stderr and "judge" in run.stderr


def test_a_request_that_does_not_fit_is_an_error_with_its_cause(tree: Tree, model: list[str]) -> None:
    tree.write("AGENTS.md", "Mind the tide at the bar.\n" * 1000)

    run = tree.run("eval", "--routing", "--repeats", "1", *model)

    assert run.returncode == 2
    assert re.search(r"status 400: request .* exceeds the available context size", run.stdout)
