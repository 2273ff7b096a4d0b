"""Writes each kind of package into a folder, `out`."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

from platforms import PLATFORMS, Platform

REPOSITORY = Path(__file__).resolve().parent.parent
DOCUMENTS = [REPOSITORY / name for name in ("packaging/README.md", "LICENSE-APACHE", "LICENSE-MIT")]

WORKSPACE = tomllib.loads((REPOSITORY / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]
CRATE = tomllib.loads((REPOSITORY / "server/Cargo.toml").read_text("utf-8"))["package"]
VERSION: str = WORKSPACE["version"]


class PackagingError(Exception):
    """Something that the user can put right, so it is shown without a traceback."""


def run(program: str, *arguments: str | Path, cwd: Path = REPOSITORY, env: dict[str, str] | None = None) -> None:
    # On Windows npm is a batch file, which only `which` finds.
    found = shutil.which(program)
    if found is None:
        raise PackagingError(f"{program} is not on PATH; see 'Build the packages' in docs/guides/install.md")

    status = subprocess.run([found, *arguments], cwd=cwd, env=os.environ | (env or {})).returncode
    if status != 0:
        raise PackagingError(f"{program} {arguments[0]} failed with status {status}")


def write_wheel(platform: Platform, profile: str, native: bool, out: Path) -> Path:
    """Compiles the program. maturin refuses a Linux build that needs a glibc newer than 2.17."""
    if native:
        options = ["--compatibility", "linux"] if platform.os == "linux" else []
    elif platform.os == "linux":
        options = ["--target", platform.target, "--zig", "--compatibility", "manylinux2014", "--auditwheel", "check"]
    elif platform.os == "darwin" and sys.platform != "darwin":
        options = ["--target", platform.target, "--zig"]
    else:
        options = ["--target", platform.target]

    with tempfile.TemporaryDirectory() as scratch:
        run("maturin", "build", "--strip", "--profile", profile, "--out", scratch, *options)

        (wheel,) = Path(scratch).glob("*.whl")
        return Path(shutil.copy(wheel, out))


def write_archive(platform: Platform, program: Path, out: Path) -> None:
    folder = f"skillsight-{platform.target}"
    archive = out / f"{folder}.tar.gz"

    def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.mode = 0o755 if entry.name.endswith(platform.program) else 0o644
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        return entry

    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        for file in [program, *DOCUMENTS]:
            tar.add(file, f"{folder}/{file.name}", filter=without_owner)

    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    (out / f"{archive.name}.sha256").write_text(f"{digest}  {archive.name}\n", newline="\n")


def write_npm_binary(platform: Platform, program: Path, out: Path) -> None:
    fields: dict[str, object] = {
        "name": npm_name(platform),
        "description": f"The skillsight program for {platform.name}. Install the package skillsight instead.",
        "os": [platform.os],
        "cpu": [platform.cpu],
        # Yarn would otherwise keep the program in a zip file, where it cannot run.
        "preferUnplugged": True,
    }
    if platform.os == "linux":
        fields["libc"] = ["glibc"]

    pack_for_npm(fields, program, out)


def write_npm_launcher(out: Path) -> None:
    launcher = REPOSITORY / "packaging/npm/skillsight.mjs"
    fields: dict[str, object] = {
        "name": "skillsight",
        "description": CRATE["description"],
        "keywords": CRATE["keywords"],
        "bin": {"skillsight": launcher.name},
        "engines": {"node": ">=18"},
        "optionalDependencies": {npm_name(platform): VERSION for platform in PLATFORMS},
    }

    pack_for_npm(fields, launcher, out)


def npm_name(platform: Platform) -> str:
    return f"@skillsight/{platform.name}"


def pack_for_npm(fields: dict[str, object], program: Path, out: Path) -> None:
    manifest = fields | {"version": VERSION, "license": WORKSPACE["license"]}

    with tempfile.TemporaryDirectory() as scratch:
        for file in [program, *DOCUMENTS]:
            shutil.copy(file, scratch)
        Path(scratch, "package.json").write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")

        run("npm", "pack", "--loglevel=error", "--pack-destination", out, cwd=Path(scratch))


def write_vsix(platform: Platform, program: Path, out: Path) -> None:
    extension = REPOSITORY / "editors/vscode"
    if not (extension / "node_modules").is_dir():
        run("npm", "ci", "--no-audit", "--no-fund", cwd=extension)

    server = {"SKILLSIGHT_SERVER": str(program), "SKILLSIGHT_TARGET": platform.name}
    run("node", "scripts/package.mjs", out / f"skillsight-{platform.name}.vsix", cwd=extension, env=server)
