"""Keeps an engine's passwords and keys out of everything that is stored or printed."""

import base64
import html
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote, quote_plus

from searchroc.errors import InvalidInput

HIDDEN = "[hidden]"
_VARIABLE = re.compile(r"\$(\$?)\{([^{}]*)\}")
_SECRET_NAME = re.compile(r"key$|token|secret|passw|pwd|credential|signature|auth(?!or)|authorization", re.IGNORECASE)
_PUBLIC_HEADERS = frozenset({"accept", "accept-language", "content-type", "host", "user-agent"})
_KEPT_IN_A_PATH = "/%:@!$&'()*+,;="
_SHORTEST_DISTINCTIVE = 6


class Secrets:
    """Whatever came from the environment, and whatever stands where a password usually does."""

    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}

    def expand(self, text: str) -> str:
        """Replaces each `${NAME}` by that environment variable. `$${` is a plain `${`."""

        def value_of(found: re.Match[str]) -> str:
            if found[1]:
                return found[0][1:]
            # A key that was read from a file ends in a line break.
            if not (value := os.environ.get(found[2], "").strip()):
                raise InvalidInput(f"it uses {found[0]}, but that environment variable is empty or not set")
            self.add(value, found[0])
            return value

        return _VARIABLE.sub(value_of, text)

    def add(self, secret: str, stand_in: str = HIDDEN) -> None:
        for spelling in filter(None, _spellings(secret)):
            self._stand_ins.setdefault(spelling, stand_in)

    def add_parameter(self, name: str, value: str) -> None:
        if _SECRET_NAME.search(name) and "{query}" not in value:
            self.add(value)

    def add_header(self, name: str, value: str) -> None:
        if name.lower() in _PUBLIC_HEADERS:
            return
        scheme, _, credentials = value.partition(" ")
        self.add(credentials if credentials and name.lower().endswith("authorization") else value)
        if name.lower() == "cookie":
            for cookie in value.split(";"):
                self.add(cookie.partition("=")[2].strip())
        if scheme.lower() == "basic":
            with suppress(ValueError):
                self.add(base64.b64decode(credentials).decode().partition(":")[2])

    def hide(self, text: str) -> str:
        if not self._stand_ins:
            return text
        longest_first = sorted(self._stand_ins, key=len, reverse=True)
        return re.sub("|".join(map(_pattern, longest_first)), lambda found: self._stand_ins[found[0]], text)


def _spellings(secret: str) -> Iterator[str]:
    """As a request carries it, and as an engine may quote it back."""
    in_json = json.dumps(secret)[1:-1]
    yield from (secret, " ".join(secret.split()), html.escape(secret), repr(secret)[1:-1])
    yield from (in_json, in_json.replace("/", r"\/"), json.dumps(secret, ensure_ascii=False)[1:-1])
    yield from (quote(secret), quote(secret, safe=""), quote_plus(secret), quote(secret, safe=_KEPT_IN_A_PATH))


def _pattern(secret: str) -> str:
    """A short value, such as `1`, is hidden only as a whole word, or `HTTP 401` could not be read."""
    return re.escape(secret) if len(secret) >= _SHORTEST_DISTINCTIVE else rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])"
