"""The watch over one engine file: its rounds, and the state that lets a restart carry on."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from searchroc.cli.calling import connected
from searchroc.cli.loading import file_errors
from searchroc.cli.printing import say
from searchroc.cli.run import OutageStored, store_run
from searchroc.engines.watching import Finding, WatchFile, WatchState, load_watch_file
from searchroc.errors import InvalidInput, SearchrocError

_LOOK_SECONDS = 60  # also how soon an edit of the file takes effect
_RETRY_SECONDS = 300


class Watcher:
    def __init__(self, file: WatchFile, state_folder: Path, dashboard: str | None, options: dict[str, Any]) -> None:
        """`options` holds the service's flags."""
        self.file, self._dashboard, self._options = file, dashboard, options
        digest = sha256(os.fsencode(file.path.parent.resolve() / file.path.name)).hexdigest()
        self._state_path = state_folder / f"watch-{digest[:16]}.json"
        self.state, self._is_saved, self.has_told_all = WatchState(), True, False
        self._file_fault: str | None = None
        self._load_state()
        with file_errors("keep the watch's state in", str(state_folder)):
            state_folder.mkdir(0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=state_folder).close()

    def round_now(self) -> None:
        self._round(datetime.now(UTC))
        self._tell(datetime.now(UTC))

    def keep_to_schedule(self, is_wanted: Callable[[], bool]) -> None:
        say(f"Watching {self.file.engine.name} from {self.file.path}, at `{self.file.table.schedule}`.")
        while is_wanted() and (seconds := self.step(datetime.now(UTC))) is not None:
            time.sleep(seconds)
        say(f"Stopped watching {self.file.path}, since it or its [watch] table is gone.")

    def step(self, now: datetime) -> float | None:
        """Does what is due. Gives the seconds to wait before the next step, or None if the watch has ended."""
        try:
            if (file := load_watch_file(self.file.path)) is None:
                return None
            self.file, self._file_fault = file, None
        except InvalidInput as error:
            self._file_fault = f"{error.detail.rstrip('.')}. Its last sound version is used."
        self._load_state()
        if self._seconds_until_due(now) <= 0:
            self._round(now)
        self._tell(now)
        wait = self._seconds_until_due(now)
        return _RETRY_SECONDS if wait <= 0 or not self.has_told_all else min(wait, _LOOK_SECONDS)

    def _seconds_until_due(self, now: datetime) -> float:
        """A round is also due at the first start, after one was missed, and when the clock was set back."""
        last = self.state.round_at
        return 0 if last is None or last > now else (self.file.next_round(last) - now).total_seconds()

    def _round(self, now: datetime) -> None:
        table, findings = self.file.table, list[Finding]()
        with self._failure_as_finding("searchroc", findings), connected(**self._options) as client:
            client.list_query_sets(table.collection)
            dashboard = (self._dashboard or client.url).rstrip("/")
        if not findings:  # otherwise the round stays due, so that a restart of the service costs no night
            self.state.round_at = now
            if table.catalogue:
                with self._failure_as_finding(f"{table.collection}'s catalogue", findings):
                    self._reload(self.file.path.parent / table.catalogue)
            for query_set in dict.fromkeys(table.query_sets):
                with self._failure_as_finding(f"{table.collection}/{query_set}", findings):
                    findings.append(self._run_and_check(query_set, dashboard))
        if self._file_fault:
            findings.append(Finding(subject=self.file.path.name, status="unknown", reasons=[self._file_fault]))
        self.state.findings = findings
        self._save_state()
        for finding in findings:
            say(f"{self.file.engine.name}: {finding.line}")

    def _reload(self, catalogue: Path) -> None:
        table = self.file.table
        options: Any = {"remove_missing": True} | table.catalogue_options.model_dump(exclude_unset=True)
        with connected(**self._options) as client, file_errors("read"):
            client.import_documents(table.collection, catalogue, **options)

    def _run_and_check(self, query_set: str, dashboard: str) -> Finding:
        collection, engine = self.file.table.collection, self.file.engine
        with connected(**self._options) as client:
            queries = client.get_query_set(collection, query_set).queries
            earlier = client.list_runs(collection, query_set, engine=engine.name).items
        if not (earlier and earlier[0].retired):
            with suppress(OutageStored):  # the check gives its cause
                store_run(collection, query_set, engine, queries, self._options, has_runs=bool(earlier), bar=False)
        with connected(**self._options) as client:
            return Finding.of(client.check_runs(collection, query_set, engine=engine.name), dashboard)

    @contextmanager
    def _failure_as_finding(self, subject: str, findings: list[Finding]) -> Iterator[None]:
        """Whatever goes wrong, even a bug, is news: an alarm that stops in silence passes for an all-clear."""
        try:
            yield
        except Exception as error:
            cause = str(error) if isinstance(error, click.ClickException | SearchrocError) else repr(error)
            findings.append(Finding(subject=subject, status="unknown", reasons=[self.file.engine.secrets.hide(cause)]))

    def _tell(self, now: datetime) -> None:
        taken = self.state.tell(self.file, now)
        self.has_told_all = all(taken.values())
        if any(taken.values()):
            self._save_state()
        for address, was_taken in taken.items():
            outcome = "took a message" if was_taken else "did not take a message, which will be sent again"
            say(f"{self.file.engine.name}: {address} {outcome}.", err=not was_taken)

    def _load_state(self) -> None:
        """Before each step, since a round with --once may have told people meanwhile."""
        if self._is_saved:
            with suppress(OSError, ValidationError):
                self.state = WatchState.model_validate_json(self._state_path.read_bytes())

    def _save_state(self) -> None:
        """A full disk must not stop the alarm."""
        draft = self._state_path.with_suffix(f".{os.getpid()}")
        try:
            draft.touch(0o600)  # it holds readers' queries
            draft.write_text(self.state.model_dump_json(), encoding="utf-8")
            draft.replace(self._state_path)
            self._is_saved = True
        except OSError as error:
            self._is_saved = False
            say(f"Cannot write {self._state_path} ({error.strerror}), so a restart may repeat a message.", err=True)
