"""As a user installs it: outside the checkout, with the newest libraries that it allows, and the extras added later."""

import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.support.server import environment, ok

CHECKOUT = Path(__file__).parents[2]
pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]


class Installation:
    def __init__(self, folder):
        self._folder, self._variables = folder, environment() | {"PYTHONPATH": "", "PIP_COMPILE": "0"}
        self.run(sys.executable, "-m", "venv", "venv")
        self._variables["PATH"] = f"{folder}/venv/bin:{self._variables['PATH']}"

    def run(self, *command, status=0):
        done = subprocess.run(command, cwd=self._folder, env=self._variables, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def add_the_extra_for(self, *command):
        self.run(*shlex.split(self.run(*command, status=1).partition("Add it with: ")[2]))

    @contextmanager
    def demo(self):
        options = {"cwd": self._folder, "env": self._variables, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(["searchroc", "serve", "--demo", "--port", "0"], **options) as process:
            try:
                url = self._variables["SEARCHROC_URL"] = re.search(r"http://\S+", process.stdout.readline())[0]
                with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
                    yield http
            finally:
                process.terminate()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_serves_the_demo_and_runs_its_commands(source, tmp_path, postgres):
    installed = Installation(tmp_path)
    if source == "wheel":
        installed.run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, CHECKOUT)
    installed.run("pip", "install", next(tmp_path.glob("*.whl"), f"git+{CHECKOUT.as_uri()}"))

    with installed.demo() as http:
        for path in ("/collections/demo", "/v1/collections/demo/plots/roc.png", "/demo", "/widget.js", "/docs"):
            http.get(path).raise_for_status()
        engine = (CHECKOUT / "docs/engines/demo.toml").read_text()
        (tmp_path / "demo.toml").write_text(re.sub(r"http://[^/]+", str(http.base_url).rstrip("/"), engine))
        assert " 0 failed" in installed.run("searchroc", "run", "demo", "popular", "demo.toml")
        assert "known items" in installed.run("searchroc", "summary", "demo")
        assert "OK demo" in installed.run("searchroc", "check", "demo", "--query-set=known-items", "--engine=live")

        installed.run("searchroc", "create", "small")
        ok(http.post("/v1/collections/small/reports", json={"query": "flu", "document": "Flu", "relevant": True}), 201)
        installed.add_the_extra_for("searchroc", "score", "small")
        installed.run("searchroc", "score", "small")
        assert ok(http.get("/v1/collections/small/scores"))["items"][0]["reports"] == 1

    migrating = ("searchroc", "migrate", "--database", postgres.new_database())
    installed.add_the_extra_for(*migrating)
    installed.run(*migrating)
