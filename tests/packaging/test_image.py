"""The Dockerfile's steps, replayed without Docker. The image's folders lie under a temporary one."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.support.programs import free_port
from tests.support.server import environment

CHECKOUT = Path(__file__).parents[2]
KEY = "an-admin-key-for-the-image-test-0123456789"
pytestmark = pytest.mark.slow


class Image:
    def __init__(self, root):
        text = (CHECKOUT / "Dockerfile").read_text().replace("\\\n", "")
        text = re.sub(r"(?<=[ =])/(?=opt/|source\b|data\b)", f"{root}/", text)
        # The base image gives a Python with no packages. Compiling every module would only take time.
        self._path = f"{Path(sys.base_prefix, 'bin')}:{os.defpath}"
        for line in filter(re.compile("[A-Z]").match, text.splitlines()):
            instruction, _, rest = line.partition(" ")
            getattr(self, f"_{instruction.lower()}")(rest)

    def _from(self, rest):
        assert rest.startswith("python:3.11")
        self.variables = environment() | {"PATH": self._path, "PYTHONPATH": "", "PIP_COMPILE": "0"}

    def _env(self, rest):
        pairs = (each.partition("=") for each in shlex.split(rest))
        self.variables |= {name: value.replace("$PATH", self.variables["PATH"]) for name, _, value in pairs}

    def _workdir(self, rest):
        self.folder = Path(rest)
        self.folder.mkdir(exist_ok=True)

    def _copy(self, rest):
        *sources, target = rest.split()
        if sources[0].startswith("--from="):
            assert sources[1:] == [target] and Path(target).is_dir()  # both stages share the one folder
            return
        for source in sources:
            if (CHECKOUT / source).is_dir():
                shutil.copytree(CHECKOUT / source, self.folder / target, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(CHECKOUT / source, self.folder / target)

    def _run(self, rest):
        if not rest.startswith("useradd"):  # a test must not add a user to its machine
            self.run("sh", "-c", rest)

    def _user(self, rest):
        assert rest not in ("0", "root")

    def _expose(self, rest):
        assert rest == "8000"

    def _healthcheck(self, rest):
        self.health_check = json.loads(rest.partition("CMD")[2])

    def _cmd(self, rest):
        self.command = json.loads(rest)

    def run(self, *command, status=0, **variables):
        options = {"cwd": self.folder, "env": self.variables | variables, "capture_output": True, "text": True}
        done = subprocess.run(command, timeout=600, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    @contextmanager
    def started(self, *more, **variables):
        with subprocess.Popen([*self.command, *more], cwd=self.folder, env=self.variables | variables) as process:
            try:
                yield process
            finally:
                process.terminate()


def test_the_image_serves_the_demo_and_runs_commands_without_the_semantic_extra(tmp_path):
    image, port = Image(tmp_path), str(free_port())
    url = f"http://127.0.0.1:{port}"
    assert "ConnectionRefusedError" in image.run(*image.health_check, status=1, SEARCHROC_PORT=port)

    # The last --host counts, and keeps the test's service on this machine.
    with image.started("--host", "127.0.0.1", "--demo", SEARCHROC_PORT=port, SEARCHROC_ADMIN_KEY=KEY) as process:
        deadline = time.monotonic() + 180
        while subprocess.run(
            image.health_check, env=image.variables | {"SEARCHROC_PORT": port}, stderr=subprocess.DEVNULL
        ).returncode:
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(1)
        with httpx.Client(
            base_url=url, headers={"Authorization": f"Bearer {KEY}"}, trust_env=False, timeout=60
        ) as http:
            for path in ("/collections/demo", "/v1/collections/demo/plots/roc.png", "/widget.js", "/docs"):
                http.get(path).raise_for_status()
        calling = {"SEARCHROC_URL": url, "SEARCHROC_KEY": KEY}
        assert "known item" in image.run("searchroc", "summary", "demo", **calling)
        assert "searchroc[semantic]" in image.run("searchroc", "score", "demo", status=1, **calling)
    assert process.returncode == 0
    assert (image.folder / "searchroc.db").is_file()
