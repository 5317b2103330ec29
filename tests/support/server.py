"""The real `searchroc` command, in a process of its own."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import uuid

import httpx

from tests.support.forked import ForkedCommand

COMMAND = [sys.executable, "-m", "searchroc"]


def environment(**settings):
    """This process's, with only the given SEARCHROC_* settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("SEARCHROC_")}
    return inherited | {f"SEARCHROC_{name.upper()}": str(value) for name, value in settings.items()}


def run_command(*arguments, cwd=".", **settings):
    with tempfile.NamedTemporaryFile("r") as out, tempfile.NamedTemporaryFile("r") as err:
        process = ForkedCommand([*map(str, arguments)], environment(**settings), (out.name, err.name), cwd)
        try:
            return subprocess.CompletedProcess(arguments, process.wait(120), out.read(), err.read())
        finally:
            process.send_signal(signal.SIGKILL)


class Running:
    """A service that `http` can call."""

    def __enter__(self):
        return self

    def new_collection(self, **fields):
        fields = {"name": f"c{uuid.uuid4().hex[:12]}"} | fields
        ok(self.http.post("/v1/collections", json=fields), 201)
        return Collection(self, fields["name"])


class Server(Running):
    """Keyword arguments are settings. `http` is a client for it, with the admin key if there is one.

    Unless it is `forked`, it starts as a user's does, which takes seconds and shows its true memory.
    """

    def __init__(self, database_url, *, wait=True, forked=True, **settings):
        self.database_url, self.settings, self._forked = database_url, {"port": 0} | settings, forked
        self._launch()
        if wait:
            self.wait_until_ready()

    def _launch(self):
        self._output = tempfile.NamedTemporaryFile("a")  # noqa: SIM115 - it lives as long as the server
        variables = environment(database_url=self.database_url, **self.settings)
        if self._forked:
            self.process = ForkedCommand(["serve"], variables, [self._output.name] * 2)
        else:
            self.process = subprocess.Popen(
                [*COMMAND, "serve"], env=variables, stdout=self._output, stderr=self._output
            )
        self.http = None

    @property
    def log(self):
        with open(self._output.name) as file:  # noqa: PTH123
            return file.read()

    def wait_until_ready(self):
        deadline = time.monotonic() + 120
        while not (found := re.search(r"searchroc is at (\S+:(\d+))\n", self.log)):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log
            time.sleep(0.02)
        self.url, self.settings["port"] = found[1], int(found[2])
        key = self.settings.get("admin_key")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)
        self.http.get("/healthz").raise_for_status()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        status = self.process.wait(60)
        if self.http:
            self.http.close()
        return status

    def restart(self, how=signal.SIGTERM):
        """On the same port."""
        self.stop(how)
        self.start()

    def start(self):
        """After `stop`."""
        self._output.close()
        self._launch()
        self.wait_until_ready()

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)
        self._output.close()


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json() if response.content else None


def refused(response, status):
    """The problem's detail."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    return response.json()["detail"]


def codes(answer):
    return {note["code"] for note in answer["notes"]}


def messages(answer, code):
    return " ".join(note["message"] for note in answer["notes"] if note["code"] == code)


class Collection:
    """Requests to one collection's routes."""

    def __init__(self, server, name):
        self.server, self.name, self.path = server, name, f"/v1/collections/{name}"

    def request(self, method, route="", **options):
        return self.server.http.request(method, f"{self.path}/{route}" if route else self.path, **options)

    def get(self, route="", **params):
        return ok(self.request("GET", route, params=params))

    def post(self, **report):
        return ok(self.request("POST", "reports", json=report), 201)

    def add(self, reports):
        for start in range(0, len(reports), 10_000):
            ok(self.request("POST", "reports/batch", json=reports[start : start + 10_000]))
        return self

    def import_file(self, content, route="reports", **params):
        return ok(self.request("POST", f"{route}/import", content=content, params=params))
