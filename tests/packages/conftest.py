import functools
import http.server
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from common import REPOSITORY

# What a machine without Rust still has.
PROGRAMS = "bash curl cut dirname env git grep gzip mkdir mktemp mv node npm npx rm sed sh sha256sum tar tee uname".split()


class Machine:
    """An empty home with a copy of the demo, and a PATH that has no Rust and no skillsight."""

    def __init__(self, folder):
        self.home = folder / "home"
        self.bin = folder / "bin"
        self.demo = folder / "demo"
        self.home.mkdir()
        self.bin.mkdir()
        shutil.copytree(REPOSITORY / "fixtures/demo", self.demo)

        for program in PROGRAMS:
            (self.bin / program).symlink_to(shutil.which(program))
        for program in ["pre-commit", "uv", "uvx"]:
            (self.bin / program).symlink_to(Path(sys.executable).with_name(program))

        self.env = {
            "HOME": str(self.home),
            "PATH": str(self.bin),
            "UV_PYTHON": sys.executable,
            "UV_OFFLINE": "1",
            "npm_config_audit": "false",
            "npm_config_update_notifier": "false",
        }
        for role in ["AUTHOR", "COMMITTER"]:
            self.env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.invalid"}

    def run(self, *command, status=0, cwd=None, env=None):
        result = subprocess.run(
            command,
            cwd=cwd or self.demo,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert result.returncode == status, result.stdout
        return result.stdout

    def checks_the_demo(self, *command):
        output = self.run(*command, "check", status=1)
        assert "error[frontmatter-syntax]" in output
        assert f"Checked 7 skills in {self.demo}" in output


@pytest.fixture
def machine(tmp_path):
    yield Machine(tmp_path)

    # Each test leaves several copies of an unoptimised program.
    shutil.rmtree(tmp_path)


@pytest.fixture
def packages():
    return Path(os.environ["SKILLSIGHT_PACKAGES"])


@pytest.fixture
def site(tmp_path):
    """Serves `site.folder` at `site.url`, and notes each path that is asked for in `site.requests`."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.requests.append(self.path)

        def log_error(self, *_):
            pass

    folder = tmp_path / "site"
    folder.mkdir()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        server.folder, server.url, server.requests = folder, f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
