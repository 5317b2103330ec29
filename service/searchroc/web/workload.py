"""Keeps analyses and imports from crowding out single reports and health checks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_thread

from searchroc.errors import Busy
from searchroc.web.memory import run_and_release

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Workload:
    """Heavy requests wait in a bounded line for a few threads of their own."""

    def __init__(self, most_admitted: int) -> None:
        self._most, self._admitted = most_admitted, 0
        # More would only take turns at the interpreter, each holding its own memory.
        self._analyses, self._imports, self._health = (CapacityLimiter(3), CapacityLimiter(2), CapacityLimiter(4))

    @contextmanager
    def admitted(self) -> Iterator[None]:
        if self._admitted >= self._most:
            raise Busy(f"the limit of {self._most} analyses and imports at once is reached; try again shortly")
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1

    async def analyse(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        with self.admitted():
            return await to_thread.run_sync(partial(run_and_release, work, *arguments), limiter=self._analyses)

    async def run_import(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """The caller is already `admitted`, since receiving the file is part of the work."""
        return await to_thread.run_sync(partial(run_and_release, work, *arguments), limiter=self._imports)

    async def check_health(self, work: Callable[[], T]) -> T:
        return await to_thread.run_sync(work, limiter=self._health)
