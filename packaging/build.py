#!/usr/bin/env python3
"""Builds skillsight's packages for one platform. The program is compiled once, and all of them hold that copy."""

import argparse
import sys
import tempfile
import zipfile
from pathlib import Path

import formats
from formats import PackagingError
from platforms import BY_TARGET, Platform, built_for, this_machine

AROUND_THE_PROGRAM = {"archive": formats.write_archive, "npm": formats.write_npm_binary, "vsix": formats.write_vsix}
KINDS = ["wheel", *AROUND_THE_PROGRAM, "launcher"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"any of {', '.join(KINDS)} (default: all)")
    parser.add_argument("--out", type=Path, default=formats.REPOSITORY / "dist", help="the folder (default: dist)")
    parser.add_argument("--profile", default="dist", help="Cargo's profile (default: dist)")
    parser.add_argument("--binary", type=Path, help="package this program, and compile nothing")
    parser.add_argument("--tag", help="fail unless this release tag names the version")

    machine = parser.add_mutually_exclusive_group()
    machine.add_argument("--target", choices=BY_TARGET, help="the platform (default: this machine's)")
    machine.add_argument("--native", action="store_true", help="link for this machine only, without zig")

    arguments = parser.parse_args()

    for kind in arguments.kinds:
        if kind not in KINDS:
            parser.error(f"there is no kind of package named '{kind}'; the kinds are {', '.join(KINDS)}")
    if arguments.binary and "wheel" in arguments.kinds:
        parser.error("a wheel cannot be made from --binary, because maturin compiles its own")
    if arguments.tag not in (None, f"v{formats.VERSION}"):
        parser.error(f"the tag is {arguments.tag}, but Cargo.toml has version {formats.VERSION}")

    arguments.kinds = arguments.kinds or [kind for kind in KINDS if not (arguments.binary and kind == "wheel")]
    return arguments


def read_program(file: Path, platform: Platform) -> bytes:
    program = file.read_bytes()

    found = built_for(program)
    if found != platform.name:
        raise PackagingError(f"{file} is not a program for {platform.name}" + (f", but for {found}" if found else ""))

    return program


def program_in(wheel: Path, platform: Platform) -> bytes:
    with zipfile.ZipFile(wheel) as files:
        (name,) = (name for name in files.namelist() if name.endswith(f".data/scripts/{platform.program}"))
        return files.read(name)


def build_for_platform(arguments: argparse.Namespace, out: Path, scratch: Path) -> None:
    platform = BY_TARGET.get(arguments.target) or this_machine()
    if platform is None:
        raise PackagingError("there are no packages for this machine; give --target")

    if arguments.binary:
        content = read_program(arguments.binary, platform)
    else:
        folder = out if "wheel" in arguments.kinds else scratch
        content = program_in(formats.write_wheel(platform, arguments.profile, arguments.native, folder), platform)

    program = scratch / platform.program
    program.write_bytes(content)
    program.chmod(0o755)

    for kind, write in AROUND_THE_PROGRAM.items():
        if kind in arguments.kinds:
            write(platform, program, out)


def main() -> None:
    arguments = parse_arguments()
    out = arguments.out.resolve()

    try:
        out.mkdir(parents=True, exist_ok=True)

        if set(arguments.kinds) != {"launcher"}:
            with tempfile.TemporaryDirectory() as scratch:
                build_for_platform(arguments, out, Path(scratch))

        if "launcher" in arguments.kinds:
            formats.write_npm_launcher(out)
    except (PackagingError, OSError) as error:
        sys.exit(f"error: {error}")

    print(f"The packages are in {out}")


if __name__ == "__main__":
    main()
