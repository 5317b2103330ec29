"""Sends requests to one service, retries those that may be retried, and reads the answers."""

import os
import random
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any, Self, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from searchroc import __version__
from searchroc.client.encoding import given, json_body, query_string
from searchroc.client.errors import ClientError, NoAnswer, ServiceError
from searchroc.errors import Fault, InvalidInput
from searchroc.outgoing_http import CANNOT_CONNECT, http_client, retry_after
from searchroc.schemas.problems import Problem

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

DEFAULT_URL = "http://127.0.0.1:8000"
_CONNECT_SECONDS = 10.0
_FIRST_WAIT = 0.25
_LONGEST_WAIT = 60.0  # the service's rate limit counts by the minute


class Connection:
    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float = 60,
        import_timeout: float = 3600,
        retries: int = 3,
        verify: ssl.SSLContext | None = None,
    ) -> None:
        """`url` and `key` default to SEARCHROC_URL and SEARCHROC_KEY. Timeouts are seconds of silence."""
        address = _address(url or os.environ.get("SEARCHROC_URL") or DEFAULT_URL)
        self.url = str(address).rstrip("/")
        self._retries, self._import_timeout = retries, _timeouts(import_timeout)
        headers = _authorization(os.environ.get("SEARCHROC_KEY", "") if key is None else key)
        headers["User-Agent"] = f"searchroc/{__version__}"
        try:
            self._http = http_client(address, verify, base_url=address, headers=headers, timeout=_timeouts(timeout))
        except InvalidInput as error:
            raise ClientError(error.detail) from None

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _get(self, model: type[Model], path: str, options: Mapping[str, Any] | None = None) -> Model:
        return parse(self._fetch(path, options), model)

    def _fetch(self, path: str, options: Mapping[str, Any] | None = None) -> httpx.Response:
        return self._send("GET", path, options=options, repeatable=True)

    def _compute(self, model: type[Model], path: str, body: Mapping[str, Any]) -> Model:
        """A POST that stores nothing."""
        return parse(self._send("POST", path, given(body), repeatable=True), model)

    def _delete(self, path: str) -> None:
        # A repeat would report "not found" for what it had itself deleted, or delete a successor.
        self._send("DELETE", path, repeatable=False)

    def _send(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        options: Mapping[str, Any] | None = None,
        repeatable: bool,
        slow: bool = False,
    ) -> httpx.Response:
        """`body` goes as JSON. A `slow` request may take as long as an import."""
        content, headers = (None, {}) if body is None else (json_body(body), {"Content-Type": "application/json"})
        timeout = self._import_timeout if slow else self._http.timeout
        request = self._request(method, path, options, content=content, headers=headers, timeout=timeout)
        return self._exchange(request, read_whole, lambda: repeatable)

    def _request(self, method: str, path: str, options: Mapping[str, Any] | None, **more: Any) -> httpx.Request:
        return self._http.build_request(method, path, params=query_string(options or {}), **more)

    def _exchange(
        self, request: httpx.Request, receive: Callable[[httpx.Response], T], may_repeat: Callable[[], bool]
    ) -> T:
        """A request that surely had no effect is always retried; one that may have had, only if `may_repeat`."""
        failures, ever_sent = 0, False
        while True:
            try:
                with self._explaining_failures(), closing(self._http.send(request, stream=True)) as response:
                    _raise_for_problem(response)
                    return receive(response)
            except (NoAnswer, ServiceError) as error:
                wait = _wait(error, failures)
                retriable = _had_no_effect(error) or (_may_pass(error) and may_repeat())
                ever_sent = ever_sent or not _had_no_effect(error)
                if failures >= self._retries or not retriable or wait > _LONGEST_WAIT:
                    if isinstance(error, NoAnswer):
                        error.sent = ever_sent
                    raise
            failures += 1
            time.sleep(wait)

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except (*CANNOT_CONNECT, httpx.ConnectTimeout, httpx.PoolTimeout) as error:
            cause = str(error).rpartition("] ")[2] or "timed out"
            detail = f"cannot reach {self.url} ({cause}); check the URL, and that the service is running"
            raise NoAnswer(detail, sent=False) from error
        except httpx.TimeoutException as error:
            raise NoAnswer(f"{self.url} did not answer in time; the request may still take effect") from error
        except httpx.RequestError as error:
            detail = f"the connection to {self.url} broke before the answer was whole"
            raise NoAnswer(f"{detail}; the request may have taken effect") from error


def _had_no_effect(error: NoAnswer | ServiceError) -> bool:
    return not error.sent if isinstance(error, NoAnswer) else error.status == 429 or error.code == "busy"


def _may_pass(error: NoAnswer | ServiceError) -> bool:
    return isinstance(error, NoAnswer) or error.status in (502, 503, 504)


def _wait(error: NoAnswer | ServiceError, failures: int) -> float:
    if isinstance(error, ServiceError) and error.retry_after is not None:
        return error.retry_after
    # Jitter keeps clients that failed together from returning together.
    return min(_LONGEST_WAIT, _FIRST_WAIT * 2.0 ** min(failures, 10)) * random.uniform(0.5, 1)


def parse(response: httpx.Response, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(response.content)
    except ValidationError as error:
        cure = "check the URL, or upgrade the client"
        raise ServiceError(f"{_origin(response)} gave an answer that cannot be read; {cure}", 200) from error


def _raise_for_problem(response: httpx.Response) -> None:
    # A proxy's sign-in page comes with status 200, and must not pass for an export or a deletion.
    is_page = response.headers.get("content-type", "").startswith("text/html")
    is_file = response.headers.get("content-disposition", "").startswith("attachment")
    if response.is_success and (is_file or not is_page):
        return
    try:
        problem = Problem.model_validate_json(response.read())
    except ValidationError:
        raise ServiceError(_foreign(response), response.status_code, retry_after=retry_after(response)) from None
    raise ServiceError(
        problem.detail,
        response.status_code,
        problem.code,
        faults=[Fault(each.message, each.field, each.line, each.column, each.value) for each in problem.errors],
        request_id=problem.request_id,
        retry_after=retry_after(response),
    )


def _origin(response: httpx.Response) -> str:
    return f"{response.url.scheme}://{response.url.netloc.decode()}"


def _foreign(response: httpx.Response) -> str:
    if response.has_redirect_location:
        return f"{_origin(response)} redirects to {response.headers['location']}; give the service's own URL"
    status = f"{response.status_code} {response.reason_phrase}".strip()
    return f"{_origin(response)} answered {status}, but not as searchroc does; check the URL and any proxy"


def read_whole(response: httpx.Response) -> httpx.Response:
    response.read()
    return response


def _timeouts(seconds: float) -> httpx.Timeout:
    return httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))


def _address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url.strip())
    except httpx.InvalidURL:
        address = httpx.URL()
    is_bare = not (address.userinfo or address.query or address.fragment)
    if not (address.scheme in ("http", "https") and address.host and (address.port or 0) < 2**16 and is_bare):
        # The URL is not quoted, since it may hold a password.
        raise ClientError(f"write the service's URL as in {DEFAULT_URL}, with no password or query string")
    return address


def _authorization(key: str) -> dict[str, str]:
    key = key.strip()  # a key read from a file ends in a line break
    if not (key.isascii() and key.isprintable()):
        raise ClientError("the key holds characters that no key has; copy it again")
    return {"Authorization": f"Bearer {key}"} if key else {}
