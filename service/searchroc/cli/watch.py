"""`searchroc watch`: runs each engine's query sets on its schedule, checks them, and tells people."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.exceptions import Exit

from searchroc.cli import calling
from searchroc.cli.calling import UNKNOWN
from searchroc.cli.check import EXIT_STATUS, Plugin
from searchroc.cli.printing import say
from searchroc.errors import InvalidInput

if TYPE_CHECKING:
    from searchroc.cli.watcher import Watcher
    from searchroc.engines.watching import WatchFile

_LOOK_SECONDS = 60


@click.command(cls=Plugin)
@click.argument("target", metavar="FILE_OR_FOLDER", type=click.Path(exists=True, path_type=Path))
@click.option("--once", is_flag=True, help="Do one round now, and exit as `check` does, with the worst status.")
@click.option("--test-notification", is_flag=True, help="Send a trial message to every address, and do nothing else.")
@click.option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "searchroc"),
    metavar="FOLDER",
    help="Where to remember what was run and sent.  [default: ~/.local/state/searchroc]",
)
@click.option(
    "--dashboard",
    metavar="URL",
    envvar="SEARCHROC_DASHBOARD",
    help="The service's address in links, if people do not reach it at --url.  [env: SEARCHROC_DASHBOARD]",
)
@calling.service_flags(default_timeout=600)
def watch(
    target: Path, once: bool, test_notification: bool, state: Path, dashboard: str | None, **options: Any
) -> None:
    """Run query sets on a schedule, check them, and tell people.

    It watches an engine file, or each .toml file in a folder, that ends like this:

    \b
        [watch]
        collection = "library"
        query_sets = ["known-items", "popular"]
        schedule = "0 3 * * *"
        notify = ["${ALARM_URL}"]

    It sends a message when the status changes, and a reminder each week while a fault lasts.
    """
    from searchroc.cli.watcher import Watcher
    from searchroc.engines.watching import load_watch_file

    files = [file for path in _files_in(target) if (file := load_watch_file(path))]
    if not files and (once or test_notification or not target.is_dir()):
        raise click.ClickException(f"there is nothing to watch: no engine file at {target} has a [watch] table")
    if test_notification:
        raise Exit(_send_trials(files))
    watchers = [Watcher(file, state, dashboard, options) for file in files]
    if once:
        for thread in [_started(each.round_now) for each in watchers]:
            thread.join()
        codes = [EXIT_STATUS.get(finding.status, UNKNOWN) for each in watchers for finding in each.state.findings]
        codes += [UNKNOWN for each in watchers if not each.has_told_all]
        raise Exit(max(codes, key=lambda code: (code == EXIT_STATUS["degraded"], code)))
    if not files:
        say(f"No engine file in {target} has a [watch] table yet. Waiting for one.")
    _keep_watching(target, watchers, lambda file: Watcher(file, state, dashboard, options))


def _files_in(target: Path) -> list[Path]:
    if not target.is_dir():
        return [target]
    return sorted(each for each in target.iterdir() if each.suffix.lower() == ".toml" and each.name[0] != ".")


def _started(work: Callable[[], object]) -> threading.Thread:
    """Each file has a thread, so that an engine which hangs holds up no other."""
    context = click.get_current_context()

    def in_context() -> None:
        with context.scope(cleanup=False):
            work()

    thread = threading.Thread(target=in_context, daemon=True)
    thread.start()
    return thread


def _keep_watching(target: Path, watchers: list["Watcher"], new_watcher: Callable[["WatchFile"], "Watcher"]) -> None:
    """Until the process is stopped. A file that is put into the folder later is taken up."""
    from searchroc.engines.watching import load_watch_file

    def follow(watcher: "Watcher") -> threading.Thread:
        return _started(lambda: watcher.keep_to_schedule(lambda: watcher.file.path in _files_in(target)))

    threads = {each.file.path: follow(each) for each in watchers}
    refusals: dict[Path, str] = {}
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(_LOOK_SECONDS)
            for path in _files_in(target):
                try:
                    if not (path in threads and threads[path].is_alive()) and (file := load_watch_file(path)):
                        threads[path] = follow(new_watcher(file))
                except InvalidInput as error:
                    if refusals.get(path) != error.detail:
                        say(f"UNKNOWN: {error.detail}", err=True)
                    refusals[path] = error.detail


def _send_trials(files: list["WatchFile"]) -> int:
    """Gives the exit status."""
    taken = []
    for file in files:
        title = f"Trial message: {file.engine.name} in {file.table.collection}"
        for address in file.addresses:
            taken.append(address.send(title, "This is where searchroc will tell you when that search breaks."))
            say(f"{file.path}: {address} {'took' if taken[-1] else 'did not take'} the trial message.")
    if not taken:
        raise click.ClickException("`notify` is empty, so there is nobody to send a trial to")
    return 0 if all(taken) else UNKNOWN
