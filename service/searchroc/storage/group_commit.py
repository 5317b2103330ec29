"""Group commit: one thread commits whatever queued during the commit before, with no timer."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

from searchroc.errors import Busy, SearchrocError
from searchroc.limits import WAITING_REPORTS

Job = TypeVar("Job")
Result = TypeVar("Result")


class GroupWriter(Generic[Job, Result]):
    """`commit` gets one collection's jobs, commits them together, and gives each a result or an error."""

    def __init__(self, commit: Callable[[str, Sequence[Job]], Sequence[Result | SearchrocError]]) -> None:
        self._commit = commit
        self._waiting: dict[str, list[tuple[Job, Future[Result]]]] = {}
        self._weight = 0
        self._closed = self._released = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="searchroc-writer", daemon=True)
        self._thread.start()

    def enqueue(self, collection: str, job: Job, *, weight: int = 1) -> Future[Result]:
        """Call `release` next. The future resolves only after the commit is on disk."""
        future: Future[Result] = Future()
        # A caller that hangs up cannot cancel a write that may already be under way.
        future.set_running_or_notify_cancel()
        with self._changed:
            if self._closed or self._weight + weight > WAITING_REPORTS:
                raise Busy(f"the limit of {WAITING_REPORTS:,} reports waiting to be written is reached; send it again")
            self._waiting.setdefault(collection, []).append((job, future))
            self._weight += weight
        return future

    def release(self) -> None:
        """Lets the waiting jobs go into the next commit."""
        with self._changed:
            if self._waiting and not self._released:
                self._released = True
                self._changed.notify()

    def close(self) -> None:
        """Finishes what was accepted."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._released or self._closed)
                taken, self._waiting, self._weight, self._released = self._waiting, {}, 0, False
            if not taken:
                return
            while taken:
                self._commit_and_answer(*taken.popitem())

    def _commit_and_answer(self, collection: str, entries: list[tuple[Job, Future[Result]]]) -> None:
        outcomes: Sequence[Result | Exception]
        try:
            outcomes = self._commit(collection, [job for job, _ in entries])
        except Exception as error:
            if len(entries) > 1 and not isinstance(error, SearchrocError):
                # One job may have hit a bug. Retry them one by one, so that the others are stored.
                for entry in entries:
                    self._commit_and_answer(collection, [entry])
                return
            outcomes = [error] * len(entries)
        for (_, future), outcome in zip(entries, outcomes, strict=True):
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)
