"""What the build script does with a program that is already built, and with bad input."""

import tarfile

import pytest
import yaml
from common import REPOSITORY, VERSION, WINDOWS_HEADER, build
from platforms import PLATFORMS


@pytest.fixture
def windows_program(tmp_path):
    (tmp_path / "built").write_bytes(WINDOWS_HEADER)
    return tmp_path / "built"


def test_a_given_program_is_packaged_under_its_platforms_name(windows_program, tmp_path):
    target = "x86_64-pc-windows-msvc"
    result = build(
        "--target", target, "--binary", windows_program, "--tag", f"v{VERSION}", "--out", tmp_path, "archive", "npm"
    )
    assert result.returncode == 0, result.stderr

    for package, folder in [
        (f"skillsight-{target}.tar.gz", f"skillsight-{target}"),
        (f"skillsight-win32-x64-{VERSION}.tgz", "package"),
    ]:
        with tarfile.open(tmp_path / package) as files:
            assert files.extractfile(f"{folder}/skillsight.exe").read() == WINDOWS_HEADER


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "aarch64-apple-darwin"], "built is not a program for darwin-arm64, but for win32-x64"),
        (["--binary", "absent"], "No such file or directory: 'absent'"),
        (["--tag", "v99.0.0"], f"the tag is v99.0.0, but Cargo.toml has version {VERSION}"),
        (["wheel"], "a wheel cannot be made from --binary"),
        (["deb"], "no kind of package named 'deb'"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_written(windows_program, tmp_path, arguments, message):
    result = build("--binary", windows_program, "--out", tmp_path / "out", *arguments)

    assert result.returncode != 0
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(tmp_path.glob("out/*"))


def test_the_release_workflow_and_the_installer_know_every_platform():
    workflow = yaml.safe_load((REPOSITORY / ".github/workflows/release.yml").read_text())
    installer = (REPOSITORY / "packaging/install").read_text()
    targets = [platform.target for platform in PLATFORMS]

    assert [job["target"] for job in workflow["jobs"]["build"]["strategy"]["matrix"]["include"]] == targets
    assert [target for target in targets if f"echo {target} ;;" not in installer] == []
