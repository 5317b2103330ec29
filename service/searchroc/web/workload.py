"""Keeps analyses, imports and large bodies from crowding out single reports and health checks.

Parsed, a body takes up to 30 times its size. So a large one waits on disk until its queue has room, and keeps that
room until it is answered. Readers, writers and public keys have queues of their own, and never wait for each other.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from tempfile import SpooledTemporaryFile
from typing import Any, Literal, TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_thread
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from searchroc import limits
from searchroc.errors import Busy, DatabaseUnavailable, InvalidInput, LimitExceeded, MalformedBody, suggestion
from searchroc.schemas.base import field_names
from searchroc.settings import MEGABYTE, Settings
from searchroc.web.memory import Trimmer

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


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
        self._trimmer = Trimmer()

    async def _run(self, limiter: CapacityLimiter, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        try:
            return await to_thread.run_sync(work, *arguments, limiter=limiter)
        finally:
            self._trimmer.work_ended()

    async def analyse(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        with self.admitted():
            return await self._run(self._analyses, work, *arguments)

    async def analyse_alone(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """For work that may take hundreds of megabytes, however small its request."""
        with self.admitted():
            return await self._run(self._alone, work, *arguments)

    async def parse(self, work: Callable[[bytes], T], content: bytes) -> T:
        """One at a time, since the parser keeps the GIL throughout, and health checks wait meanwhile."""
        return await self._run(self._parsing, work, content)

    async def run_import(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """The caller is already `admitted`, since receiving the file is part of the work."""
        return await self._run(self._imports, work, *arguments)

    async def check_health(self, work: Callable[[], T]) -> T:
        return await to_thread.run_sync(work, limiter=self._health)


Sender = Literal["public", "reader", "writer"]

SMALL_BYTES = 64 * 1024  # kept in memory, and parsed on the event loop
_USUAL_REPORT_BYTES = 2 * 1024
_PUBLIC_BYTES = 64 * 1024  # of new words, the most that a commit stores in a few tenths of a second


class ByteQueue:
    """Lets requests through in order, while their sizes fit the room. One larger than the room goes alone."""

    def __init__(self, room: int) -> None:
        self._room = self._free = room
        self._first_in_line, self._freed = asyncio.Lock(), asyncio.Event()

    @asynccontextmanager
    async def turn(self, size: int) -> AsyncIterator[None]:
        size = min(size, self._room)
        async with self._first_in_line:
            while self._free < size:
                self._freed.clear()
                await self._freed.wait()
            self._free -= size
        try:
            yield
        finally:
            self._free += size
            self._freed.set()


class Bodies:
    def __init__(self, settings: Settings) -> None:
        self._large = ConcurrencyLimit(settings.max_heavy_requests, "large bodies")
        self._of_readers, self._of_writers = (ByteQueue(settings.max_body_mb * MEGABYTE) for _ in range(2))
        # Anyone can send with a public key, so long reports must not stand in front of readers' usual ones.
        self._usual_public, self._long_public = ByteQueue(_PUBLIC_BYTES), ByteQueue(_PUBLIC_BYTES)

    async def receive(self, chunks: AsyncIterator[bytes], held: AsyncExitStack, *, sender: Sender) -> bytes:
        """The whole body, once it is its turn. Closing `held` ends the turn."""
        with keeping_on_disk(), SpooledTemporaryFile(SMALL_BYTES) as file:
            has_place = False
            async for chunk in chunks:
                file.write(chunk)
                if file.tell() > limits.SINGLE_BODY_BYTES and not has_place:
                    held.enter_context(self._large.taken())
                    has_place = True
            if queue := self._queue_for(sender, file.tell()):
                await held.enter_async_context(queue.turn(file.tell()))
            file.seek(0)
            return file.read()

    def _queue_for(self, sender: Sender, size: int) -> ByteQueue | None:
        if sender == "public":
            return self._usual_public if size <= _USUAL_REPORT_BYTES else self._long_public
        if size <= SMALL_BYTES:
            return None
        return self._of_readers if sender == "reader" else self._of_writers


@contextmanager
def keeping_on_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DatabaseUnavailable(f"what was sent could not be kept on disk ({error.strerror})") from error


_MOST_FAULTS = 100_000  # describing each takes a kilobyte


class JsonBody:
    def __init__(self, annotation: Any) -> None:
        self.fields = field_names(annotation)
        self._adapter: TypeAdapter[Any] = TypeAdapter(annotation)

    def parse(self, content: bytes) -> Any:
        if content.count(b"{") + content.count(b"[") > limits.JSON_CONTAINERS:
            _refuse_too_many_containers(content)
        try:
            parsed = from_json(content.removeprefix(b"\xef\xbb\xbf"))
        except ValueError as error:
            if "recursion limit" in str(error):
                raise LimitExceeded(f"the JSON is nested deeper than the limit of {limits.JSON_NESTING}") from None
            raise MalformedBody(f"the body is not valid JSON in UTF-8: {error}") from None
        self._refuse_surplus_names(parsed)
        return parsed

    def parse_and_validate(self, content: bytes) -> Any:
        """For a large body, in a thread. FastAPI would validate it on the event loop, but takes a model as it is."""
        try:
            return self._adapter.validate_python(self.parse(content))
        except ValidationError as error:
            if (count := error.error_count()) > _MOST_FAULTS:
                raise InvalidInput(f"the body has {count:,} faults; send a small part of it to see them") from None
            faults = error.errors(include_url=False, include_input=False)
        raise RequestValidationError([{**fault, "loc": ("body", *fault["loc"])} for fault in faults])

    def _refuse_surplus_names(self, body: object) -> None:
        """Pydantic would describe every unknown name, which for millions takes minutes and gigabytes."""
        for index, record in enumerate(body[: limits.BATCH_REPORTS] if isinstance(body, list) else [body]):
            if self.fields and isinstance(record, dict) and len(record) > len(self.fields):
                name = next(name for name in record if name not in self.fields)
                place = "" if record is body else f"[{index}]."
                raise InvalidInput.at(place + name[:100], f"unknown name. {suggestion(name, self.fields)}")


def _refuse_too_many_containers(content: bytes) -> None:
    """Counts the brackets that stand outside strings."""
    unescaped = content.replace(b"\\\\", b"").replace(b'\\"', b"")
    containers = quotes = 0
    for start in range(0, len(unescaped), MEGABYTE):
        pieces = unescaped[start : start + MEGABYTE].split(b'"')
        outside = b"".join(pieces[quotes % 2 :: 2])
        containers += outside.count(b"{") + outside.count(b"[")
        quotes += len(pieces) - 1
    if containers > limits.JSON_CONTAINERS:
        raise LimitExceeded(
            f"the JSON holds more than the limit of {limits.JSON_CONTAINERS:,} objects and arrays; send less at once"
        )
