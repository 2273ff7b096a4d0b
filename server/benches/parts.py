"""The parts of the benchmark. Each prints its rows as it measures them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from dialects import DIALECTS
from editor import Edit, Editor
from measure import Failure, Run, percentile, timed
from trees import FIXTURES, ORPHAN, OVERLAP, RESOLVER, SHARED_LANE, SHARED_TRIGGER
from trees import Tree, name_of, path_of, skill, tree


@dataclass
class Bench:
    binary: str
    peer: str | None
    skills: int
    limit: float
    part: str = ""
    failed: bool = False

    def row(self, what: str, result: object) -> None:
        print(f"| {self.part} | {what} | {result} |", flush=True)

    @contextmanager
    def attempt(self, what: str) -> Iterator[Callable[[object], None]]:
        """Gives a way to print the row. A failure takes its place, and the run goes on."""
        try:
            yield lambda result: self.row(what, result)
        except (Failure, BrokenPipeError) as failure:
            self.failed = True
            self.row(what, f"FAILED: {failure}")

    def check(self, subject: Tree) -> Run:
        return timed([self.binary, "check", "--format", "json"], subject, self.limit, verify=True)

    def editor(self, subject: Tree) -> Editor:
        return Editor(self.binary, subject.root, self.limit)


def median(run: Callable[[], Run]) -> Run:
    return sorted(run() for _ in range(3))[1]


def ready(editor: Editor) -> None:
    editor.wait_for(path_of(ORPHAN), "orphan-skill")
    editor.drain(0.3)


def trigger_edit() -> Edit:
    return Edit(path_of(1), skill(1).triggers[3], skill(2).triggers[3], path_of(2), "trigger-overlap")


def cold(bench: Bench) -> None:
    for count in (bench.skills // 10, bench.skills):
        subject = tree("mixed", count)
        ours = median(lambda: bench.check(subject))
        bench.row(f"check, {count:,} skills", ours)
        read = ["find", ".", "-name", "*.md", "-exec", "cat", "{}", "+"]
        bench.row(f"reading alone, {count:,} skills", median(lambda: timed(read, subject, bench.limit)))
        if bench.peer:
            command = [bench.peer, "--max-files", "0", "--format", "json", "."]
            with bench.attempt(f"peer, {count:,} skills") as report:
                peer = median(lambda: timed(command, subject, bench.limit))
                report(f"{peer}; {peer.seconds / ours.seconds:.1f} times as long")


def scale(bench: Bench) -> None:
    small, large = tree("mixed", bench.skills), tree("mixed", bench.skills * 10)
    # In turns, so that a slow minute slows both.
    pairs = [(bench.check(small), bench.check(large)) for _ in range(5)]
    base, grown = (sorted(runs)[2] for runs in zip(*pairs))
    bench.row(f"check, {bench.skills * 10:,} skills", f"{grown}; {grown.seconds / base.seconds:.1f} times a tenth")


def spread(times: list[float]) -> str:
    return f"p50 {percentile(times, 0.5):.2f} ms, p95 {percentile(times, 0.95):.2f} ms"


def keys(bench: Bench) -> None:
    edits = {
        "trigger": trigger_edit(),
        "description": Edit(path_of(1), skill(1).description, skill(2).description, path_of(2), "similar-skill"),
    }
    for count in (100, bench.skills):
        for place, edit in edits.items():
            with bench.attempt(f"edit in a {place}, {count:,} skills") as report, bench.editor(tree("mixed", count)) as editor:
                ready(editor)
                report(spread(editor.toggle(edit, 100, pause=0.02)))
        with bench.attempt(f"a skill's lenses, {count:,} skills") as report, bench.editor(tree("mixed", count)) as editor:
            ready(editor)
            editor.open(path_of(1))
            params = {"textDocument": {"uri": editor.uri(path_of(1))}}
            report(spread([editor.ask("textDocument/codeLens", params) for _ in range(100)]))


def resolvers(bench: Bench) -> None:
    for count in (bench.skills // 10, bench.skills):
        with bench.editor(tree("mixed", count)) as editor:
            ready(editor)
            table = (editor.root / RESOLVER).read_text()
            editor.open(RESOLVER, "")
            for dialect, (file, respell) in DIALECTS.items():
                with bench.attempt(f"{dialect}, {count:,} skills") as report:
                    text = respell(table)
                    editor.open(file, text)
                    editor.wait_until_idle()
                    old, new = map(path_of if path_of(1) in text else name_of, (1, ORPHAN))
                    report(spread(editor.toggle(Edit(file, old, new, path_of(ORPHAN), "orphan-skill"), 100, pause=0.02)))
                editor.open(file, "")


def crowds(bench: Bench) -> None:
    for count in (bench.skills // 20, bench.skills // 2):
        for shape, shared, rule in (("trigger", SHARED_TRIGGER, "trigger-overlap"), ("lane", SHARED_LANE, "lane-collision")):
            subject, what = tree(shape, count), f"{count:,} skills on one {shape}"
            bench.row(f"{what}: check", bench.check(subject))

            # Each finding names the first ten holders, so one of those leaving changes them all.
            paths = sorted(map(path_of, range(count)))
            with bench.attempt(what), bench.editor(subject) as editor:
                editor.wait_for(paths[-1], rule)
                editor.wait_until_idle()
                for who, file, edits, pause in (("one leaves or joins", paths[count // 2], 20, 0.02), ("the first does", paths[0], 4, 1)):
                    editor.open(file)
                    editor.wait_until_idle()
                    times = editor.toggle(Edit(file, shared, "brass-bell", file, rule), edits, pause)
                    bench.row(f"{what}: {who}", spread(times))


def start(bench: Bench) -> None:
    subject = tree("mixed", bench.skills)
    broken = skill(1).text().replace("description: ", "description: [", 1)
    own, whole = [], []
    for _ in range(3):
        with bench.editor(subject) as editor:
            editor.open(path_of(1), broken)
            editor.wait_for(path_of(1), "frontmatter-syntax")
            own.append((time.perf_counter() - editor.began) * 1000)
            orphans = {editor.uri(path_of(index)) for index in range(ORPHAN, bench.skills, 100)}
            editor.wait(lambda: orphans <= editor.ever_orphaned, "report of every orphan")
            whole.append((time.perf_counter() - editor.began) * 1000)
            editor.drain(0.3)
            if false := editor.ever_orphaned - orphans:
                raise Failure(f"{len(false)} false orphans, such as {min(false)}")
    bench.row(f"an open file's own diagnostic, {bench.skills:,} skills", f"{percentile(own, 0.5):.0f} ms")
    bench.row("every orphan, and no false one", f"{percentile(whole, 0.5):.0f} ms")


def memory(bench: Bench) -> None:
    with bench.editor(tree("mixed", bench.skills)) as editor:
        ready(editor)
        # Folders are still being handed to the watcher.
        time.sleep(8)
        bench.row(f"server at rest, {bench.skills:,} skills", f"{editor.mebibytes():.1f} MiB")
        before = editor.cpu_seconds()
        time.sleep(3)
        bench.row("CPU over 3 idle seconds", f"{(editor.cpu_seconds() - before) * 1000:.0f} ms")
        edits = bench.skills * 5
        for done, more in ((100, 100), (edits, edits - 100)):
            editor.toggle(trigger_edit(), more, pause=0)
            editor.drain(0.3)
            bench.row(f"server after {done:,} edits", f"{editor.mebibytes():.1f} MiB")


def corners(bench: Bench) -> None:
    crowd, some, fixtures, files = bench.skills // 2, bench.skills // 10, bench.skills * 2, bench.skills * 20
    # The last skill's findings tend to come last, so waiting for them keeps the scan out of the keystroke.
    first, last = path_of(1), path_of(crowd - 1)

    def leave(old: str, new: str, rule: str) -> tuple[Edit, str]:
        return Edit(first, old, new, first, rule), last

    def miss(holder: int) -> Edit:
        return Edit(first, skill(1).triggers[3], "polish the brass bell", f"skills/{name_of(holder)}/{FIXTURES}", "routing-miss")

    def run(what: str, subject: Tree, edit: Edit, marker: str) -> None:
        with bench.attempt(f"{what}: check") as report:
            report(bench.check(subject))
        with bench.attempt(f"{what}: edit") as report, bench.editor(subject) as editor:
            editor.wait_for(marker, edit.rule)
            (elapsed,) = editor.toggle(edit, 1, pause=0)
            report(f"{elapsed:.1f} ms, server {editor.mebibytes():.0f} MiB")

    run(f"{crowd:,} near-identical skills", tree("identical", crowd), *leave(skill(0).description, skill(1).description, "similar-skill"))
    run(f"{fixtures:,} fixtures in one file", tree("fixtures-pooled", some, fixtures), miss(0), miss(0).watched)
    run(f"{fixtures:,} fixtures in {some:,} files", tree("fixtures-spread", some, fixtures), miss(1), miss(50).watched)
    run(f"{files:,} unrelated files", tree("monorepo", some, files), trigger_edit(), path_of(OVERLAP))


PARTS = {part.__name__: part for part in (cold, scale, keys, resolvers, start, memory, crowds, corners)}
