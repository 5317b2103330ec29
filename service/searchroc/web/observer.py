"""Middleware that gives every request an id, and the logs, which never hold an address, a key or a query."""

import json
import logging
import random
import sys
import time
import traceback
from datetime import UTC, datetime

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from searchroc import limits
from searchroc.settings import Settings
from searchroc.web.metrics import Metrics
from searchroc.web.problems import problem

logger = logging.getLogger("searchroc.request")

_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_HUNG_UP = 499


def _head_bytes(scope: Scope) -> int:
    request_line = f"{scope['method']} {scope['path']} HTTP/1.1\r\n"
    headers = sum(len(name) + len(b": \r\n") + len(value) for name, value in scope["headers"])
    return len(request_line) + len(scope["query_string"]) + headers + len(b"\r\n")


class Observer:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 0
        method = scope["method"] if scope["method"] in _METHODS else "OTHER"
        if method == "HEAD":
            scope = {**scope, "method": "GET"}  # a copy: the server must still see HEAD, and leave out the body
        scope["request_id"] = request_id = random.randbytes(8).hex()

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                added = [(b"x-request-id", request_id.encode()), (b"x-content-type-options", b"nosniff")]
                message["headers"] = [*message.get("headers", ()), *added]
            await send(message)

        try:
            app = self._app
            if _head_bytes(scope) > limits.HEAD_BYTES:
                detail = f"the URL and headers are over the limit of {limits.HEAD_BYTES:,} bytes; send less"
                app = problem(scope, 431, "too_large", detail, headers={"Connection": "close"})
            await app(scope, receive, send_with_id)
        except ClientDisconnect:
            status = _HUNG_UP
        except Exception:
            logger.exception("unexpected error", extra={"request_id": request_id})
            if status:
                raise  # the connection must break, or a cut-off export would look whole
            detail = "the service failed; this is a bug. Its log has the details under this request id"
            await problem(scope, 500, "internal_error", detail)(scope, receive, send_with_id)
        finally:
            self._record(scope, method, status, time.perf_counter() - started)

    def _record(self, scope: Scope, method: str, status: int, seconds: float) -> None:
        # The route's pattern, since a path or a query string can hold what a reader typed.
        route = getattr(scope.get("route"), "path_format", "other")
        self._metrics.observe(method, route, status, seconds)
        milliseconds = round(seconds * 1000, 1)
        fields = {"request_id": scope["request_id"], "method": method, "route": route, "status": status}
        logger.info(
            "%s %s %d %.1f ms", method, route, status, milliseconds, extra=fields | {"duration_ms": milliseconds}
        )


_FIELDS = ("request_id", "method", "route", "status", "duration_ms")


def _where_it_failed(record: logging.LogRecord) -> str | None:
    """The exception's type and stack, without its message, which may quote a query."""
    if not record.exc_info or record.exc_info[0] is None:
        return None
    return "".join(traceback.format_tb(record.exc_info[2])) + record.exc_info[0].__qualname__


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        failure, known = _where_it_failed(record), vars(record)
        if self._as_json:
            entry = {"time": time, "level": record.levelname.lower(), "message": record.getMessage()}
            entry |= {field: known[field] for field in _FIELDS if field in known}
            return json.dumps(entry | {"exception": failure} if failure else entry)
        request = f" [{known['request_id']}]" if "request_id" in known else ""
        return f"{time} {record.levelname} {record.getMessage()}{request}" + (f"\n{failure}" if failure else "")


def configure_logging(settings: Settings) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(settings.log_format == "json"))
    # Other libraries stay at warnings: their chatter can quote a request.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("searchroc").setLevel(settings.log_level.upper())
    logging.getLogger("pymarc").disabled = True
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)  # it would warn twice of each request from Java
    logging.captureWarnings(True)
