"""The parts whose work could grow faster than the tree. Each runs at a usual size and at ten times that."""

import hashlib
import tempfile
import time
from pathlib import Path
from typing import Any

from editor import Editor
from measure import Failure, timed
from parts import Bench, median, spread
from trees import FIXTURES, RESOLVER, Tree, name_of, path_of, tree, write


def sizes(bench: Bench) -> tuple[int, int]:
    return bench.skills * 3 // 10, bench.skills * 3


def place(editor: Editor, file: str, text: str) -> dict[str, Any]:
    """Opens a file, and gives the position just inside the first `text` in it."""
    if file not in editor.texts:
        editor.open(file)
    before = editor.texts[file].partition(text)[0]
    position = {"line": before.count("\n"), "character": len(before) - before.rfind("\n")}
    return {"textDocument": {"uri": editor.uri(file)}, "position": position}


def actions_at(at: dict[str, Any]) -> dict[str, Any]:
    span = {"start": at["position"], "end": at["position"]}
    return {"textDocument": at["textDocument"], "range": span, "context": {"diagnostics": []}}


def repeated(editor: Editor, method: str, params: dict[str, Any], wanted: str) -> str:
    times = [editor.ask(f"textDocument/{method}", params) for _ in range(21)]
    if wanted not in str(editor.result):
        raise Failure(f"the answer lacks {wanted}")
    return f"first {times[0]:.1f} ms, then {spread(times[1:])}"


def misnamed(root: Path, scale: int) -> Tree:
    """For each unit of scale: 100 sound skills, 80 orphans, and 20 with a prefixed name that 500 KB of notes mention."""
    routed, prefixed, strays = ([f"{kind}-{n}" for n in range(count * scale)] for kind, count in (("routed", 100), ("tool", 20), ("stray", 80)))
    for name in routed + prefixed + strays:
        head = f"name: {'acme-' * (name in prefixed)}{name}\ndescription: Handles {name} matters.\ntriggers: [do {name}]\n"
        write(root / "skills" / name / "SKILL.md", f"---\n{head}---\n")

    rows = "".join(f'| "do {name}" | `skills/{name}/SKILL.md` |\n' for name in routed + prefixed)
    write(root / RESOLVER, f"| Trigger | Skill |\n|---|---|\n{rows}")
    for unit in range(scale):
        names = " ".join(prefixed[unit * 20 : unit * 20 + 20])
        write(root / f"skills/routed-{unit}/notes.md", f"See docs/guide.md and the {names} notes.\n" * 2500)

    (root / ".git").mkdir()
    return Tree(root, {"name-mismatch": len(prefixed), "orphan-skill": len(strays)})


def fixes(bench: Bench) -> None:
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            subject, size = misnamed(Path(scratch).resolve(), scale), f"{100 * scale:,} fixable findings"
            bench.row(f"check, {size}", median(lambda: bench.check(subject)))
            with bench.attempt(f"--unsafe-fixes --diff, {size}") as report:
                report(timed([bench.binary, "check", "--unsafe-fixes", "--diff"], subject, bench.limit))

            with bench.attempt(f"code actions, {size}") as report, bench.editor(subject) as editor:
                editor.wait_for("skills/tool-0/SKILL.md", "name-mismatch")
                editor.drain(0.3)
                at = place(editor, "skills/tool-0/SKILL.md", "acme-")
                report(repeated(editor, "codeAction", actions_at(at), "quickfix"))


def word(number: int) -> str:
    """A made-up word. No two are a slip of the keyboard apart."""
    return "".join(chr(ord("a") + byte % 26) for byte in hashlib.sha256(str(number).encode()).digest()[:12])


def skill(root: Path, name: str, head: str = "", body: str = "") -> None:
    write(root / "skills" / name / "SKILL.md", f"---\nname: {name}\ndescription: Handles {name} matters.\n{head}---\n{body}")


def orphans(root: Path, count: int) -> Tree:
    """Four skills have a route for each that has none. The resolver has many sections to choose from."""
    rows = ""
    for n in range(count * 5):
        skill(root, word(n), f"triggers: [do {word(n)}]\n")
        rows += f"\n## Part {n}\n\n| Trigger | Skill |\n|---|---|\n" * (n % 50 == 0)
        rows += f'| "do {word(n)}" | `skills/{word(n)}/SKILL.md` |\n' * (n % 5 != 0)

    write(root / RESOLVER, rows)
    return Tree(root, {"orphan-skill": count})


def numbered(root: Path, count: int) -> Tree:
    """The same with the routes in one numbered list."""
    for n in range(count * 5):
        skill(root, word(n), f"triggers: [do {word(n)}]\n")

    routed = [word(n) for n in range(count * 5) if n % 5]
    write(root / RESOLVER, "".join(f'{at}. "do {name}" -> `skills/{name}/SKILL.md`\n' for at, name in enumerate(routed, 1)))
    return Tree(root, {"orphan-skill": count})


def titles(root: Path, count: int) -> Tree:
    """Each fix must search the tree for the old name."""
    for n in range(count):
        write(root / f"skills/{word(n)}-log/SKILL.md", f"---\nname: {word(n).title()} Log\ndescription: Handles {word(n)} matters.\n---\n")
    return Tree(root, {})


def lower_case(root: Path, count: int) -> Tree:
    """Each fix moves a file that the README links to."""
    for n in range(count):
        write(root / f"skills/{word(n)}/skill.md", f"---\nname: {word(n)}\ndescription: Handles {word(n)} matters.\n---\n")

    write(root / "README.md", "".join(f"- [{word(n)}](skills/{word(n)}/skill.md)\n" for n in range(count)))
    return Tree(root, {})


def anchors(root: Path, count: int) -> Tree:
    skill(root, "guide", body="".join(f"## {word(n)}\n\nSee [this](#{word(n)}s).\n\n" for n in range(count)))
    return Tree(root, {"dead-anchor": 1})


def paths(root: Path, count: int) -> Tree:
    for n in range(count):
        write(root / f"skills/guide/references/{word(n)}.md", "A note.\n")

    skill(root, "guide", body="".join(f"See [this](references/{word(n)}s.md).\n\n" for n in range(count)))
    return Tree(root, {"missing-file": count})


def bulk(bench: Bench) -> None:
    faults = {
        "orphans": orphans,
        "orphans of a numbered list": numbered,
        "titles for names": titles,
        "files to rename": lower_case,
        "dead anchors in a file": anchors,
        "misspelt paths in a file": paths,
    }
    for what, make in faults.items():
        for count in (100, 1000):
            with tempfile.TemporaryDirectory() as scratch, bench.attempt(f"--unsafe-fixes --diff, {count:,} {what}") as report:
                Path(scratch, ".git").mkdir()
                subject = make(Path(scratch).resolve(), count)
                report(timed([bench.binary, "check", "--unsafe-fixes", "--diff"], subject, bench.limit))

    for count in (400, 4000):
        with tempfile.TemporaryDirectory() as scratch, bench.attempt(f"code actions, {count:,} triggers") as report:
            root = Path(scratch).resolve()
            (root / ".git").mkdir()
            skill(root, "guide", "triggers:\n" + "".join(f"  - show {word(n)}\n" for n in range(count)))
            with bench.editor(Tree(root, {})) as editor:
                at = place(editor, "skills/guide/SKILL.md", "name")
                report(repeated(editor, "codeAction", actions_at(at), "title"))


def endless(bench: Bench) -> None:
    """Generated pages can hold a path or a line of any length."""
    for count in (10_000, 100_000):
        pages = {
            f"a link through {count:,} folders": f"See [it]({'scripts/' * count}a.md#top).\n",
            f"a line of {count:,} anchors": "# A\n\n- " + "[a](#a) [a](#a) [a](#a) [a](#gone) " * (count // 4),
        }
        for what, page in pages.items():
            with tempfile.TemporaryDirectory() as scratch, bench.attempt(f"check, {what}") as report:
                root = Path(scratch).resolve()
                (root / ".git").mkdir()
                skill(root, "guide", body="See [the notes](references/notes.md).\n")
                write(root / "skills/guide/references/notes.md", page)
                report(median(lambda: timed([bench.binary, "check"], Tree(root, {}), bench.limit)))


def cases(bench: Bench) -> None:
    for count in sizes(bench):
        subject, size = tree("fixtures-spread", count, count * 3), f"{count:,} skills, {count * 3:,} cases"
        bench.row(f"check, {size}", median(lambda: bench.check(subject)))

        with tempfile.TemporaryDirectory() as scratch:
            pooled = Path(scratch, "cases.jsonl")
            write(pooled, "".join((subject.root / "skills" / name_of(index) / FIXTURES).read_text() for index in range(count)))
            for name, arguments in {"test": ["test"], "route --cases": ["route", "--cases", str(pooled)]}.items():
                with bench.attempt(f"{name}, {size}") as report:
                    report(median(lambda: timed([bench.binary, *arguments], subject, bench.limit)))


def requests(bench: Bench) -> None:
    for count in sizes(bench):
        with bench.attempt(f"requests, {count:,} skills"), bench.editor(tree("fixtures-spread", count, count * 3)) as editor:
            editor.wait_for(f"skills/{name_of(50)}/{FIXTURES}", "routing-miss")
            began = time.perf_counter()
            editor.wait_until_idle()
            bench.row(f"background work after the scan, {count:,} skills", f"{time.perf_counter() - began:.1f} s")

            intent = place(editor, f"skills/{name_of(1)}/{FIXTURES}", "please")
            route = place(editor, RESOLVER, name_of(1))
            head = place(editor, path_of(1), "description")
            editor.drain(0.3)
            for what, method, params, wanted in (
                ("hover on an intent", "hover", intent, name_of(1)),
                ("hover in the resolver", "hover", route, name_of(1)),
                ("references", "references", {**route, "context": {"includeDeclaration": True}}, FIXTURES),
                ("code actions", "codeAction", actions_at(head), "title"),
            ):
                bench.row(f"{what}, {count:,} skills", repeated(editor, method, params, wanted))


PARTS = {part.__name__: part for part in (fixes, bulk, endless, cases, requests)}
