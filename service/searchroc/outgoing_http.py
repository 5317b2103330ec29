"""What the client and the engines share in calling another server."""

import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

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
    outcome: Future[T] = Future()
    caller.calls.put((call, outcome))
    return outcome.result(seconds)


class _Caller(threading.Thread):
    """It is used again, since starting a thread costs as much as a request. A pool's would hold up the exit."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()

    def run(self) -> None:
        while True:
            call, outcome = self.calls.get()
            try:
                outcome.set_result(call())
            except BaseException as error:
                outcome.set_exception(error)
            del call, outcome  # or an idle thread would keep a whole answer
            _idle_callers.put(self)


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
