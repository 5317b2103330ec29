"""The `searchroc` command, started at once: its process is forked from one that has already imported the code."""

import multiprocessing
import os
import subprocess

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["searchroc.cli.server", "searchroc.cli", "sqlalchemy.dialects.postgresql", "psycopg"])


def _run(arguments, variables, log):
    from searchroc.cli import main

    os.environ.clear()
    os.environ.update(variables)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    main(arguments)


class ForkedCommand:
    """As much of Popen as the tests use. It prints to the file `log`."""

    def __init__(self, arguments, variables, log):
        self._process = _FORKS.Process(target=_run, args=(arguments, variables, log), daemon=True)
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
