"""Each way to install, on a machine without Rust."""

import os
import sys
import zipfile

from common import HERE, VERSION, only


def test_the_machine_has_no_rust_and_no_skillsight(machine):
    machine.run("bash", "-c", "command -v cargo rustc skillsight", status=1)


def test_pip_installs_the_wheel(machine, packages):
    venv = machine.home / "venv"
    machine.run(sys.executable, "-m", "venv", "--without-pip", venv)
    machine.run(sys.executable, "-m", "pip", "--python", venv, "install", "--no-index", only(packages, "*.whl"))

    machine.checks_the_demo(venv / "bin/skillsight")
    assert machine.run(venv / "bin/skillsight", "--version") == f"skillsight {VERSION}\n"


def test_uvx_runs_the_wheel_by_name(machine, packages):
    machine.checks_the_demo("uvx", "--no-index", "--find-links", packages, "skillsight")


def test_the_archive_matches_its_checksum_and_runs(machine, packages):
    name = f"skillsight-{HERE.target}"
    machine.run("sha256sum", "--check", f"{name}.tar.gz.sha256", cwd=packages)
    machine.run("tar", "-xzf", packages / f"{name}.tar.gz", cwd=machine.home)

    machine.checks_the_demo(machine.home / name / "skillsight")
    assert (machine.home / name / "LICENSE-MIT").read_text().count("Permission is hereby granted") == 1


def test_the_vsix_holds_the_program_for_its_platform(machine, packages):
    with zipfile.ZipFile(packages / f"skillsight-{HERE.name}.vsix") as vsix:
        manifest = vsix.read("extension.vsixmanifest").decode()
        program = vsix.extract("extension/bin/skillsight", machine.home)
        os.chmod(program, vsix.getinfo("extension/bin/skillsight").external_attr >> 16)

    assert f'TargetPlatform="{HERE.name}"' in manifest
    assert f'Id="skillsight" Version="{VERSION}"' in manifest
    machine.checks_the_demo(program)


def test_what_cargo_installed_from_git_runs(machine):
    machine.checks_the_demo(os.environ["SKILLSIGHT"])
