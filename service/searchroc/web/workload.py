"""Keeps analyses and imports from crowding out single reports and health checks."""

import ctypes
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_thread

from searchroc.errors import Busy

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
_LONG_SECONDS = 0.05


def _run_and_trim(work: Callable[..., T], arguments: tuple[object, ...]) -> T:
    """After long work, returns freed memory to the system. The C library would keep each thread's peak for good."""
    started = time.monotonic()
    try:
        return work(*arguments)
    finally:
        if _malloc_trim and time.monotonic() - started > _LONG_SECONDS:
            _malloc_trim(0)


class ConcurrencyLimit:
    """A bound on requests of one kind, running or waiting."""

    def __init__(self, most: int, kind: str) -> None:
        self._most, self._kind, self._taken = most, kind, 0

    @contextmanager
    def taken(self) -> Iterator[None]:
        if self._taken >= self._most:
            raise Busy(f"the limit of {self._most} {self._kind} at once is reached; try again shortly")
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1


class Workload:
    """Heavy requests wait in a bounded line for a few threads of their own."""

    def __init__(self, most_admitted: int) -> None:
        self.admitted = ConcurrencyLimit(most_admitted, "analyses and imports").taken
        # More threads would only compete for the GIL, each holding its own memory.
        self._analyses, self._imports, self._health = (CapacityLimiter(3), CapacityLimiter(2), CapacityLimiter(4))
        self._alone, self._parsing = CapacityLimiter(1), CapacityLimiter(1)

    async def analyse(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        with self.admitted():
            return await to_thread.run_sync(_run_and_trim, work, arguments, limiter=self._analyses)

    async def analyse_alone(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """For work that may take hundreds of megabytes, however small its request."""
        with self.admitted():
            return await to_thread.run_sync(_run_and_trim, work, arguments, limiter=self._alone)

    async def parse(self, work: Callable[[bytes], T], content: bytes) -> T:
        """One at a time, since the parser keeps the GIL throughout, and health checks wait meanwhile."""
        return await to_thread.run_sync(_run_and_trim, work, (content,), limiter=self._parsing)

    async def run_import(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """The caller is already `admitted`, since receiving the file is part of the work."""
        return await to_thread.run_sync(_run_and_trim, work, arguments, limiter=self._imports)

    async def check_health(self, work: Callable[[], T]) -> T:
        return await to_thread.run_sync(work, limiter=self._health)
