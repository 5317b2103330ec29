"""What the client and the engines share in calling another server."""

import ssl
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

_LOOPBACK = ("127.0.0.1", "::1", "localhost")


def trust_settings(url: httpx.URL, certificates: ssl.SSLContext | None) -> dict[str, Any]:
    """The arguments of `httpx.Client` that say which certificates and proxies to trust."""
    return {
        # Loading the usual certificates is most of the cost of a short command, and plain HTTP uses none.
        "verify": certificates or url.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        # HTTP_PROXY would take a local request, and its key or password, to another machine.
        "trust_env": url.host not in _LOOPBACK,
    }


def retry_after(response: httpx.Response) -> float | None:
    """In seconds. The header holds either those or a date."""
    header = response.headers.get("Retry-After", "")
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header)
        return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    return None
