"""A request as an endpoint sees it: with its caller, the service, and a body of bounded size."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, TypeVar, TypeVarTuple

from pydantic import BaseModel
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from searchroc import limits
from searchroc.access.keys import Caller
from searchroc.errors import MalformedBody, TooLarge
from searchroc.service import Service
from searchroc.settings import MEGABYTE
from searchroc.web.access import Gate
from searchroc.web.metrics import Metrics
from searchroc.web.problems import StalledBody
from searchroc.web.workload import SMALL_BYTES, Bodies, JsonBody, Sender, Workload

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True)
class Runtime:
    """What one application holds for as long as it runs."""

    service: Service
    gate: Gate
    workload: Workload
    bodies: Bodies
    metrics: Metrics


class RequestContext(Request):
    caller: Caller

    def __init__(self, request: Request) -> None:
        super().__init__(request.scope, request.receive)
        self.runtime: Runtime = request.app.state.runtime
        self.service: Service = self.runtime.service
        self.workload: Workload = self.runtime.workload
        self.byte_limit = limits.SINGLE_BODY_BYTES
        self._content: bytes | None = None
        self._parsed: Any = None

    async def analyse(self, use_case: Callable[[Service, *Arguments], T], *arguments: *Arguments) -> T:
        """Calls a use case on one of the threads for heavy work."""
        return await self.workload.analyse(use_case, self.service, *arguments)

    async def store(self, use_case: Callable[[Service, *Arguments], T], *arguments: *Arguments) -> T:
        """Calls a use case on one of the threads for imports."""
        with self.workload.admitted():
            return await self.run_import(use_case, *arguments)

    async def run_import(self, use_case: Callable[[Service, *Arguments], T], *arguments: *Arguments) -> T:
        """Like `store`, for a request that was admitted before its file came."""
        return await self.workload.run_import(use_case, self.service, *arguments)

    async def stream(self) -> AsyncGenerator[bytes, None]:
        """Counts what arrives, since a chunked body declares no length."""
        if self.headers.get("content-encoding", "identity").lower() != "identity":
            raise MalformedBody("a compressed body is not accepted; send it without Content-Encoding")
        if int(self.headers.get("content-length", 0)) > self.byte_limit:
            raise self._too_large()
        received, more = 0, True
        while more:
            chunk, more = await self._next_chunk()
            received += len(chunk)
            if received > self.byte_limit:
                raise self._too_large()
            yield chunk
        yield b""  # how Starlette's parsers know the end

    async def read_json(self, reader: JsonBody, held: AsyncExitStack, *, sender: Sender, optional: bool) -> None:
        """Prepares what FastAPI then takes from `body` and `json`. Closing `held` frees the body's room."""
        self._content = content = await self.runtime.bodies.receive(self.stream(), held, sender=sender)
        held.callback(self._drop_body)
        if len(content) > SMALL_BYTES:
            self._parsed = await self.workload.parse(reader.parse_and_validate, content)
        elif content or not optional:
            self._parsed = reader.parse(content)
        # `curl -d` labels JSON as a form. No cookie authorizes a write, so the label guards nothing.
        MutableHeaders(raw=self.scope["headers"])["content-type"] = "application/json"

    async def body(self) -> bytes:
        return await super().body() if self._content is None else self._content

    async def json(self) -> Any:
        return self._parsed

    def _drop_body(self) -> None:
        """The request itself lives on until its answer is sent."""
        self._content = self._parsed = None

    def _too_large(self) -> TooLarge:
        return TooLarge(
            f"the body is over this route's size limit of {self.byte_limit // MEGABYTE} MB; send less at once"
        )

    async def _next_chunk(self) -> tuple[bytes, bool]:
        """A sender that vanished would otherwise keep its place among the imports, and hold up a stop, for good."""
        try:
            async with asyncio.timeout(limits.BODY_SILENCE_SECONDS):
                message = await self.receive()
        except TimeoutError:
            raise StalledBody(
                f"the body paused for over the limit of {limits.BODY_SILENCE_SECONDS} seconds; send it again"
            ) from None
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        return message.get("body", b""), message.get("more_body", False)


def answer(model: BaseModel, *, created: bool) -> Response:
    return Response(model.model_dump_json(), 201 if created else 200, media_type="application/json")
