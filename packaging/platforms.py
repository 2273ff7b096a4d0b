"""The systems that skillsight is packaged for, and what each tool calls them."""

import platform
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    """`target` is Rust's name. `os` and `cpu` are Node's, which npm and VS Code share."""

    target: str
    os: str
    cpu: str

    @property
    def name(self) -> str:
        return f"{self.os}-{self.cpu}"

    @property
    def program(self) -> str:
        return "skillsight.exe" if self.os == "win32" else "skillsight"


PLATFORMS = [
    Platform("x86_64-unknown-linux-gnu", "linux", "x64"),
    Platform("aarch64-unknown-linux-gnu", "linux", "arm64"),
    Platform("x86_64-apple-darwin", "darwin", "x64"),
    Platform("aarch64-apple-darwin", "darwin", "arm64"),
    Platform("x86_64-pc-windows-msvc", "win32", "x64"),
]

BY_TARGET = {each.target: each for each in PLATFORMS}


def this_machine() -> Platform | None:
    cpu = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}.get(platform.machine().lower())

    return next((each for each in PLATFORMS if (each.os, each.cpu) == (sys.platform, cpu)), None)


def built_for(program: bytes) -> str | None:
    """The name of the platform that a program's header gives."""

    def number(offset: int, size: int) -> int:
        return int.from_bytes(program[offset : offset + size], "little")

    if program.startswith(b"\x7fELF"):
        return {0x3E: "linux-x64", 0xB7: "linux-arm64"}.get(number(18, 2))

    if program.startswith(b"\xcf\xfa\xed\xfe"):
        return {0x01000007: "darwin-x64", 0x0100000C: "darwin-arm64"}.get(number(4, 4))

    if program.startswith(b"MZ"):
        return {0x8664: "win32-x64"}.get(number(number(0x3C, 4) + 4, 2))

    return None
