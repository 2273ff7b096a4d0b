"""The npm packages, and the launcher that joins them."""

import json
import os
import shutil
import signal
import subprocess
import tarfile

import pytest
from common import HERE, VERSION, WINDOWS_HEADER, build


def publish(site, tarball):
    """Lays a package out as a registry serves it."""
    with tarfile.open(tarball) as files:
        manifest = json.load(files.extractfile("package/package.json"))

    shutil.copy(tarball, site.folder)
    manifest["dist"] = {"tarball": f"{site.url}/{tarball.name}"}

    page = site.folder / manifest["name"]
    page.parent.mkdir(exist_ok=True)
    page.write_text(
        json.dumps({"name": manifest["name"], "dist-tags": {"latest": VERSION}, "versions": {VERSION: manifest}})
    )


def install(machine, *tarballs):
    machine.run("npm", "install", "--global", "--offline", "--prefix", machine.home, *tarballs)
    return machine.home / "bin/skillsight"


def test_npx_downloads_only_this_platforms_program(machine, packages, site):
    windows = machine.home / "skillsight.exe"
    windows.write_bytes(WINDOWS_HEADER)
    assert (
        build("--target", "x86_64-pc-windows-msvc", "--binary", windows, "--out", machine.home, "npm").returncode == 0
    )
    for tarball in [*packages.glob("*.tgz"), *machine.home.glob("*.tgz")]:
        publish(site, tarball)

    machine.checks_the_demo("npx", "--yes", "--registry", site.url, "skillsight")

    assert "/@skillsight%2fwin32-x64" in site.requests
    downloads = {path for path in site.requests if path.endswith(".tgz")}
    assert downloads == {f"/skillsight-{VERSION}.tgz", f"/skillsight-{HERE.name}-{VERSION}.tgz"}


def test_the_files_install_without_a_registry(machine, packages):
    skillsight = install(machine, *packages.glob("*.tgz"))

    machine.checks_the_demo(skillsight)
    assert "no such folder" in machine.run(skillsight, "check", "no such folder", status=2)


def test_a_missing_platform_package_is_named(machine, packages):
    skillsight = install(machine, packages / f"skillsight-{VERSION}.tgz")

    assert f"@skillsight/{HERE.name}, which holds the program, is not installed" in machine.run(skillsight, status=2)
    assert "is not installed" in machine.run(skillsight, "hook", status=0)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_ending_the_launcher_ends_the_language_server(machine, packages, ending):
    skillsight = install(machine, *packages.glob("*.tgz"))
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}})
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    with subprocess.Popen(
        [skillsight, "lsp"], cwd=machine.demo, env=machine.env, start_new_session=True, **pipes
    ) as launcher:
        launcher.stdin.write(f"Content-Length: {len(request)}\r\n\r\n{request}".encode())
        launcher.stdin.flush()
        assert launcher.stdout.readline().startswith(b"Content-Length")

        launcher.send_signal(ending)
        assert launcher.wait(timeout=60) == -ending

        # The server's input is still open, so only the signal can have emptied the process group.
        with pytest.raises(ProcessLookupError):
            os.killpg(launcher.pid, 0)
