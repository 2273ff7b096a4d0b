"""The pre-commit hook and the GitHub action, against a copy of the repository with one release."""

import json
import os
import re
import shutil

import pytest
import yaml
from common import HERE, REPOSITORY, VERSION

TAG = f"v{VERSION}"
ARCHIVE = f"skillsight-{HERE.target}.tar.gz"


@pytest.fixture
def origin(machine, packages, site):
    """The repository's folder on the site. `main` is one commit after the release."""
    folder = site.folder / "owner/skillsight"
    machine.run("git", "clone", "--quiet", "--bare", "--no-local", REPOSITORY / "target/snapshot.git", folder)

    machine.run("git", "tag", "--annotate", "--message", "Release", TAG, cwd=folder)
    later = machine.run("git", "commit-tree", "-p", "main", "-m", "Later", "main^{tree}", cwd=folder).strip()
    machine.run("git", "update-ref", "refs/heads/main", later, cwd=folder)
    machine.run("git", "update-server-info", cwd=folder)

    release = folder / "releases/download" / TAG
    release.mkdir(parents=True)
    for name in [ARCHIVE, f"{ARCHIVE}.sha256"]:
        shutil.copy(packages / name, release)

    return folder


def commit_of(machine, origin, revision):
    return machine.run("git", "rev-parse", f"{revision}^{{commit}}", cwd=origin).strip()


def downloads(site):
    return [path for path in site.requests if path.endswith(ARCHIVE)]


def add_mock_cargo(machine):
    """Stands in for minutes of compiling, and returns the file that says it was called."""
    called = machine.home / "cargo-called"
    (machine.bin / "cargo").write_text(
        f"""#!/bin/sh
        [ "$1 $2 $3 $4 $5 $6" = "install --quiet --locked --path server --root" ] && [ -f server/Cargo.toml ] || exit 1
        : > '{called}'
        {shutil.which("cp")} '{os.environ["SKILLSIGHT"]}' "$7/bin/skillsight"
        """
    )
    (machine.bin / "cargo").chmod(0o755)
    return called


def commit_with_hook(machine, site, revision, hook="skillsight"):
    """Commits in a linked work tree, where git hands its hooks a GIT_DIR."""
    tree = machine.home / "tree"
    if not tree.exists():
        repos = [
            {"repo": f"{site.url}/owner/skillsight", "rev": revision, "hooks": [{"id": hook, "args": ["--strict"]}]}
        ]
        (machine.demo / ".pre-commit-config.yaml").write_text(json.dumps({"repos": repos}))

        machine.run(
            "sh", "-ec", f"git init; git add .; git commit -m Demo; git worktree add '{tree}'; pre-commit install"
        )

    return machine.run("git", "commit", "--allow-empty", "--message", "Try", cwd=tree, status=1)


def run_action(machine, site, revision, status, repository="owner/skillsight", base="", **inputs):
    """Runs the action's steps as a runner would. `base` is a pull request's, and `status` the last step's."""
    action = yaml.safe_load((REPOSITORY / "action.yml").read_text())
    context = {f"inputs.{name}": inputs.get(name, input["default"]) for name, input in action["inputs"].items()}
    context["inputs.against"] = context["inputs.against"].replace("${{ github.event.pull_request.base.sha }}", base)
    context |= {"github.server_url": site.url, "github.action_repository": repository, "github.action_ref": revision}
    runner = {"GITHUB_ACTION_PATH": str(REPOSITORY), "RUNNER_TEMP": str(machine.home)}
    runner["GITHUB_STEP_SUMMARY"] = str(machine.home / "summary.md")

    output = ""
    for step in action["runs"]["steps"]:
        env = {
            name: re.sub(r"\$\{\{ (\S+) }}", lambda found: context[found[1]], text)
            for name, text in step["env"].items()
        }
        output += machine.run(
            "bash", "-c", 'bash -eo pipefail -c "$0"; echo "status $?"', step["run"], env=env | runner
        )
        if not output.endswith("status 0\n"):
            break

    assert output.endswith(f"status {status}\n"), output
    return output


def test_the_hook_downloads_a_release_once_and_needs_no_rust(machine, site, origin):
    for _ in range(2):
        assert "error[frontmatter-syntax]" in commit_with_hook(machine, site, TAG)

    assert len(downloads(site)) == 1


def test_the_hook_compiles_a_commit_after_the_release(machine, site, origin):
    called = add_mock_cargo(machine)

    assert "error[frontmatter-syntax]" in commit_with_hook(machine, site, commit_of(machine, origin, "main"))
    assert called.exists()
    assert downloads(site) == []


def test_the_system_hook_uses_the_program_on_path(machine, site, origin):
    (machine.bin / "skillsight").symlink_to(os.environ["SKILLSIGHT"])

    assert "error[frontmatter-syntax]" in commit_with_hook(machine, site, TAG, hook="skillsight-system")
    assert downloads(site) == []


def test_the_hook_misses_a_file_that_was_not_added_and_lets_a_checkout_pass(machine, site, origin):
    project = machine.home / "project"
    (project / "knots").mkdir(parents=True)
    repos = [{"repo": f"{site.url}/owner/skillsight", "rev": TAG, "hooks": [{"id": "skillsight"}]}]
    (project / ".pre-commit-config.yaml").write_text(json.dumps({"repos": repos}))
    (project / "knots/SKILL.md").write_text("---\nname: knots\ndescription: Ties knots.\n---\nSee [them](list.md).\n")
    machine.run("sh", "-ec", "git init; git add .; pre-commit install -t pre-commit -t post-checkout", cwd=project)

    (project / "knots/list.md").write_text("Bowline\n")
    assert "error[missing-file]" in machine.run("git", "commit", "--message", "Try", cwd=project, status=1)

    machine.run("sh", "-ec", "git add .; git commit -m Whole; rm knots/list.md; git checkout -b other", cwd=project)


@pytest.mark.parametrize("pinned", [False, True])
def test_the_action_downloads_a_release_and_needs_no_rust(machine, site, origin, pinned):
    revision = commit_of(machine, origin, TAG) if pinned else TAG
    output = run_action(machine, site, revision, 1, **{"paths": "skills/rollback", "sarif-file": "found.sarif"})

    assert re.search(r"^::error .*skills/rollback/SKILL.md", output, re.MULTILINE)
    assert len(json.loads((machine.demo / "found.sarif").read_text())["runs"][0]["results"]) == 2


def test_the_action_reviews_a_pull_request_in_its_summary(machine, site, origin):
    fixture = {"intent": "what is on my plate for today", "expected_skill": "daily-agenda"}
    (machine.demo / "skills/daily-agenda/routing-eval.jsonl").write_text(json.dumps(fixture))
    (machine.demo / "skills/plates").mkdir()
    for arguments in ["init --quiet", "add .", "commit --quiet --message Start"]:
        machine.run("git", *arguments.split())

    skill = "---\nname: plates\ndescription: Counts dishes.\ntriggers: [on my plate]\n---\n"
    (machine.demo / "skills/plates/SKILL.md").write_text(skill)
    output = run_action(machine, site, TAG, 1, base=machine.run("git", "rev-parse", "HEAD").strip())

    assert "**regressed** `what is on my plate for today`" in (machine.home / "summary.md").read_text()
    assert "skills/plates/SKILL.md" in output and "skills/rollback" not in output


def test_the_action_fetches_the_history_of_a_shallow_checkout(machine, site, origin):
    project = machine.home / "project"
    (project / ".claude/skills/knots").mkdir(parents=True)
    (project / ".claude/skills/knots/SKILL.md").write_text("---\nname: knots\ndescription: Ties knots.\n---\nRead `src/knots.py`.\n")
    steps = "git init; mkdir src; echo 1 > src/knots.py; git add .; git commit -m Start; git mv src lib; git commit -m Move"
    machine.run("sh", "-ec", steps, cwd=project)

    shutil.rmtree(machine.demo)
    machine.run("git", "clone", "--depth=1", project.as_uri(), str(machine.demo), cwd=project)
    assert "`lib/knots.py`" in run_action(machine, site, TAG, 1, strict="true")


def test_the_action_compiles_a_tag_whose_release_is_not_published(machine, site, origin):
    shutil.rmtree(origin / "releases")
    called = add_mock_cargo(machine)

    assert "::error " in run_action(machine, site, TAG, 1)
    assert called.exists()


def test_the_action_compiles_when_it_is_used_from_a_local_folder(machine, site):
    called = add_mock_cargo(machine)

    assert "::error " in run_action(machine, site, "", 1, repository="")
    assert called.exists()
    assert site.requests == []


def test_a_damaged_archive_is_refused(machine, site, origin):
    with open(origin / "releases/download" / TAG / ARCHIVE, "ab") as archive:
        archive.write(b"\0")

    assert f"{ARCHIVE} does not match its checksum" in run_action(machine, site, TAG, 2)
    assert [path.name for path in (machine.home / "skillsight").rglob("*")] == ["bin"]


def test_with_no_release_and_no_rust_the_error_says_what_to_do(machine, site, origin):
    assert "Install Rust" in run_action(machine, site, "main", 2)
