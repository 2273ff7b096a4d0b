import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(REPOSITORY / "packaging"))

from formats import VERSION
from platforms import this_machine

HERE = this_machine()

# The first bytes of a program for Windows on x64, which is all that packaging reads.
WINDOWS_HEADER = b"MZ".ljust(0x3C, b"\0") + b"\x40\0\0\0PE\0\0\x64\x86"


def build(*arguments):
    return subprocess.run(
        [sys.executable, REPOSITORY / "packaging/build.py", *arguments], capture_output=True, text=True
    )


def only(folder, pattern):
    (file,) = folder.glob(pattern)
    return file
