"""The `searchroc` command, started at once: its process is forked from one that has already imported the code."""

import multiprocessing
import os
import subprocess

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "searchroc.cli.server",
        "searchroc.cli",
        "searchroc.client",
        "alembic.command",
        "sqlalchemy.dialects.postgresql.psycopg",
        "psycopg",
    ]
)


def _run(arguments, variables, outputs, cwd):
    from searchroc.cli import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(variables)
    for stream, path in zip((1, 2), outputs, strict=True):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), stream)
    main(arguments, "searchroc")


class ForkedCommand:
    """As much of Popen as the tests use. `outputs` are the files of its standard output and error."""

    def __init__(self, arguments, variables, outputs, cwd="."):
        self._process = _FORKS.Process(target=_run, args=(arguments, variables, outputs, cwd), daemon=True)
        self._process.start()
        self.pid, self.terminate = self._process.pid, self._process.terminate

    def poll(self):
        return self._process.exitcode

    def send_signal(self, how):
        if self.poll() is None:
            os.kill(self.pid, how)

    def wait(self, seconds):
        self._process.join(seconds)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("searchroc", seconds)
        return self.poll()
