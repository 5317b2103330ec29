"""Sends requests to an engine, gently: it is the one that the library's readers are using."""

import threading
import time
from typing import Any

import httpx

from searchroc import limits
from searchroc.engines.answers import QueryFailed, Unreachable, refusal
from searchroc.engines.engine import Engine
from searchroc.errors import TryLater
from searchroc.outgoing_http import CANNOT_CONNECT, http_client, retry_after, within

_ATTEMPTS = 3
_FIRST_WAIT_SECONDS = 0.5
_BUSY = (429, 503)
_DOWN = (502, 504)


class Transport:
    """Shared by the threads of a run, so that all of them wait when the engine asks one to."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._spacing = 1 / engine.per_second if engine.per_second else 0.0
        self._next_start = 0.0
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._http = http_client(
            engine.origin,
            engine.certificates,
            # Meilisearch sends a compressed answer in pieces, which makes TCP wait 40 ms for each query.
            headers={"Accept-Encoding": "identity"},
            timeout=engine.timeout,
            limits=httpx.Limits(max_keepalive_connections=engine.concurrency),
        )
        self._http.headers.update(engine.headers)

    def stop_waiting(self) -> None:
        self._stopping.set()

    def close(self) -> None:
        self._http.close()

    def fetch(self, url: str, body: dict[str, Any] | None) -> tuple[bytes, float]:
        """The answer, and the milliseconds that it took."""
        for attempt in range(1, _ATTEMPTS + 1):
            self._wait_for_turn()
            try:
                response, content, seconds = self._exchange(url, body)
            except (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError) as error:
                # A server may close an idle connection just as it is used again.
                failure = f"the connection broke before the answer was whole ({error})"
                continue
            if response.is_success:
                return content, seconds * 1000
            failure = refusal(response, content)
            if response.status_code not in _BUSY:
                raise (Unreachable if response.status_code in _DOWN else QueryFailed)(failure)
            asked_for = retry_after(response)
            if asked_for is not None or attempt < _ATTEMPTS:
                self._pause(_FIRST_WAIT_SECONDS * attempt if asked_for is None else asked_for)
        raise Unreachable(failure)

    def _exchange(self, url: str, body: dict[str, Any] | None) -> tuple[httpx.Response, bytes, float]:
        def receive() -> tuple[httpx.Response, bytes, float]:
            started, content = time.monotonic(), bytearray()
            with self._http.stream("GET" if body is None else "POST", url, json=body) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > limits.ENGINE_ANSWER_BYTES:
                        raise QueryFailed(
                            f"the answer is over the limit of {limits.ENGINE_ANSWER_BYTES >> 20} MB; "
                            "ask for fewer fields"
                        )
                    if time.monotonic() - started > self._engine.timeout:  # nobody waits for the rest
                        raise TimeoutError
                return response, bytes(content), time.monotonic() - started

        try:
            return within(self._engine.timeout, receive)
        except (httpx.TimeoutException, TimeoutError):
            raise Unreachable(f"timed out after {self._engine.timeout:g} s; the engine file sets `timeout`") from None
        except CANNOT_CONNECT as error:
            advice = "name its certificate in `ca_file`" if "CERTIFICATE" in str(error) else "is it running, at `url`?"
            place = self._engine.origin.netloc.decode()
            raise Unreachable(f"cannot connect to {place} ({str(error).rpartition('] ')[2]}); {advice}") from None
        except httpx.DecodingError:
            raise QueryFailed("the answer claims to be compressed, but cannot be unpacked") from None
        except (httpx.InvalidURL, ValueError) as error:
            raise QueryFailed(f"the request cannot be sent ({error})") from None

    def _wait_for_turn(self) -> None:
        while True:
            with self._lock:
                now = time.monotonic()
                if (wait := self._next_start - now) <= 0:
                    self._next_start = now + self._spacing
                    return
            if wait > limits.ENGINE_WAIT_SECONDS:
                raise TryLater(
                    f"the engine asks not to be searched for {wait:,.0f} seconds (Retry-After); "
                    "run again later, and set `per_second` in the engine file to ask more slowly"
                )
            if self._stopping.wait(wait):
                raise QueryFailed("the run was stopped")

    def _pause(self, seconds: float) -> None:
        with self._lock:
            self._next_start = max(self._next_start, time.monotonic() + seconds)
