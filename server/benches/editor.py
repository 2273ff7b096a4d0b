"""As much of an editor as it takes to time the language server."""

import json
import os
import select
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import Failure


@dataclass
class Edit:
    """Swapping `old` and `new` in `file` makes or clears `rule` in `watched`."""

    file: str
    old: str
    new: str
    watched: str
    rule: str


class Editor:
    def __init__(self, binary: str, root: Path, limit: float) -> None:
        self.root, self.limit = root, limit
        self.texts: dict[str, str] = {}
        self.rules: dict[str, Counter[str]] = {}
        self.ever_orphaned: set[str] = set()
        self.unread = bytearray()
        self.result: Any = None
        self.serial = self.answered = 0
        self.began = time.perf_counter()
        pipe = subprocess.PIPE
        self.server = subprocess.Popen([binary, "lsp"], cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

    def __enter__(self) -> "Editor":
        actions = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}, "dataSupport": True, "resolveSupport": {"properties": ["edit"]}}
        capabilities = {
            "textDocument": {"publishDiagnostics": {"relatedInformation": True}, "codeAction": actions},
            "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename", "delete"]}},
        }
        try:
            self.ask("initialize", {"processId": os.getpid(), "rootUri": self.root.as_uri(), "capabilities": capabilities})
            self.send(method="initialized", params={})
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.server.kill()
        self.server.communicate()

    def uri(self, file: str) -> str:
        return (self.root / file).as_uri()

    def send(self, **message: Any) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
        self.server.stdin.flush()

    def receive(self, seconds: float) -> bool:
        """Handles what the server has sent. False if it stayed silent for `seconds`."""
        assert self.server.stdout
        if not select.select([self.server.stdout], [], [], seconds)[0]:
            return False
        chunk = os.read(self.server.stdout.fileno(), 1 << 16)
        if not chunk:
            raise Failure("the server ended")
        self.unread += chunk
        while (gap := self.unread.find(b"\r\n\r\n")) >= 0:
            end = gap + 4 + int(self.unread[:gap].lower().split(b"content-length:")[1].split()[0])
            if len(self.unread) < end:
                break
            self.handle(json.loads(self.unread[gap + 4 : end]))
            del self.unread[:end]
        return True

    def handle(self, message: dict[str, Any]) -> None:
        if "method" not in message:
            self.answered, self.result = message["id"], message.get("result")
        elif "id" in message:
            self.send(id=message["id"], result=None)
        elif message["method"] == "textDocument/publishDiagnostics":
            uri = message["params"]["uri"]
            self.rules[uri] = Counter(each["code"] for each in message["params"]["diagnostics"])
            if "orphan-skill" in self.rules[uri]:
                self.ever_orphaned.add(uri)

    def wait(self, done: Callable[[], bool], what: str) -> None:
        deadline = time.perf_counter() + self.limit
        while not done():
            left = deadline - time.perf_counter()
            if left <= 0 or not self.receive(left):
                raise Failure(f"no {what} in {self.limit:g} s")

    def count(self, uri: str, rule: str) -> int:
        return self.rules[uri][rule] if uri in self.rules else 0

    def wait_for(self, file: str, rule: str) -> None:
        uri = self.uri(file)
        self.wait(lambda: self.count(uri, rule) > 0, rule)

    def drain(self, quiet: float) -> None:
        deadline = time.perf_counter() + self.limit
        while self.receive(quiet):
            if time.perf_counter() > deadline:
                raise Failure(f"no silence in {self.limit:g} s")

    def wait_until_idle(self) -> None:
        deadline, used = time.perf_counter() + self.limit, -1.0
        while used != (used := self.cpu_seconds()):
            self.drain(0.1)
            if time.perf_counter() > deadline:
                raise Failure(f"still busy after {self.limit:g} s")

    def ask(self, method: str, params: dict[str, Any]) -> float:
        """Milliseconds until the answer."""
        self.serial += 1
        wanted, sent = self.serial, time.perf_counter()
        self.send(id=wanted, method=method, params=params)
        self.wait(lambda: self.answered == wanted, f"answer to {method}")
        return (time.perf_counter() - sent) * 1000

    def open(self, file: str, text: str | None = None) -> None:
        self.texts[file] = (self.root / file).read_text() if text is None else text
        document = {"uri": self.uri(file), "languageId": "markdown", "version": 0, "text": self.texts[file]}
        self.send(method="textDocument/didOpen", params={"textDocument": document})

    def toggle(self, edit: Edit, count: int, pause: float) -> list[float]:
        """Milliseconds from each of `count` changes to its diagnostic. An even count restores the text."""
        if edit.file not in self.texts:
            self.open(edit.file)
        self.drain(0.3)
        text = self.texts[edit.file]
        before = text[: text.index(edit.old)]
        # The trees are ASCII, so characters are UTF-16 units.
        line, column = before.count("\n"), len(before) - before.rfind("\n") - 1
        uri, watched = self.uri(edit.file), self.uri(edit.watched)
        old, new, times = edit.old, edit.new, []
        for _ in range(count):
            self.serial += 1
            span = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + len(old)}}
            params = {"textDocument": {"uri": uri, "version": self.serial}, "contentChanges": [{"range": span, "text": new}]}
            had = self.count(watched, edit.rule)
            sent = time.perf_counter()
            self.send(method="textDocument/didChange", params=params)
            self.wait(lambda: self.count(watched, edit.rule) != had, f"change of {edit.rule}")
            times.append((time.perf_counter() - sent) * 1000)
            if pause:
                self.drain(pause)
            old, new = new, old
        self.texts[edit.file] = before + old + text[len(before) + len(edit.old) :]
        return times

    def mebibytes(self) -> float:
        pages = int(Path(f"/proc/{self.server.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.server.pid}/stat").read_text().rpartition(")")[2].split()
        user, system = fields[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
