"""What the client and the engines share in calling another server."""

import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from queue import Empty, SimpleQueue
from typing import Any, TypeVar, cast

import httpx
from socksio import SOCKSError

from searchroc.errors import InvalidInput

T = TypeVar("T")

CANNOT_CONNECT = (httpx.ConnectError, httpx.ProxyError, SOCKSError)
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


def http_client(url: httpx.URL, certificates: ssl.SSLContext | None, **options: Any) -> httpx.Client:
    """One that trusts the right certificates and proxies for this address."""
    try:
        return httpx.Client(
            # Loading the usual certificates is most of the cost of a short command, and plain HTTP uses none.
            verify=certificates or url.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            # HTTP_PROXY would take a local request, and its key or password, to another machine.
            trust_env=url.host not in _LOOPBACK,
            **options,
        )
    except (ValueError, httpx.InvalidURL):
        # The address is not quoted, since it may hold a password.
        raise InvalidInput(
            "ALL_PROXY, HTTP_PROXY or HTTPS_PROXY must be an address that begins with http://, https:// or socks5://"
        ) from None


def within(seconds: float, call: Callable[[], T]) -> T:
    """Raises TimeoutError after so long in all. httpx bounds each silence, which a trickle of bytes never reaches.

    A call that is given up on goes on in the background, until its client is closed.
    """
    try:
        caller = _idle_callers.get_nowait()
    except Empty:
        caller = _Caller()
        caller.start()
    caller.calls.put(call)
    try:
        result, error = caller.outcomes.get(timeout=seconds)
    except Empty:
        caller.calls.put(None)
        raise TimeoutError from None
    _idle_callers.put(caller)
    if error:
        raise error
    return cast(T, result)


class _Caller(threading.Thread):
    """It is used again, since starting a thread costs as much as a request. A pool's would hold up the exit."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.calls: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self.outcomes: SimpleQueue[tuple[object, BaseException | None]] = SimpleQueue()

    def run(self) -> None:
        while call := self.calls.get():
            try:
                self.outcomes.put((call(), None))
            except BaseException as error:
                self.outcomes.put((None, error))


_idle_callers: SimpleQueue[_Caller] = SimpleQueue()


def retry_after(response: httpx.Response) -> float | None:
    """In seconds. The header holds either those or a date."""
    header = response.headers.get("Retry-After", "")
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header)
        return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    return None
