"""Errors that a caller can act on. Each carries a stable code and knows nothing of HTTP."""

import difflib
import re
import shlex
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

Spelling = Callable[[str, str | None], str | None]
"""How one interface writes a parameter, and perhaps its value: as a flag, say. None if it has no such parameter."""

_PARAMETER = re.compile(r"`(?P<name>\w+)(?:=(?P<value>[^`]+))?`")


def respelled(message: str, spelling: Spelling) -> str:
    """Errors and notes mark a parameter as `min_grade` or `min_grade=2`, which is how the API takes it."""
    return _PARAMETER.sub(lambda found: spelling(found["name"], found["value"]) or found[0], message)


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing wrong with an input, and where it is."""

    message: str
    field: str | None = None
    line: int | None = None
    column: str | None = None
    value: str | None = None

    def __str__(self) -> str:
        place = [f"line {self.line}"] if self.line is not None else []
        if self.column is not None:
            place.append(f"column {self.column!r}")
        elif self.field is not None:
            place.append(self.field)
        if self.value is not None:
            place.append(f"value {self.value!r}")
        return f"{', '.join(place)}: {self.message}" if place else self.message

    def respelled(self, spelling: Spelling) -> "Fault":
        field = self.field and (spelling(self.field, None) or self.field)
        return replace(self, message=respelled(self.message, spelling), field=field)


class SearchrocError(Exception):
    """Base of every error that is a sentence for the user rather than a bug."""

    code = "error"

    def __init__(self, detail: str, *, faults: Iterable[Fault] = ()) -> None:
        super().__init__(detail)
        self.detail = detail
        self.faults = tuple(faults)


class InvalidInput(SearchrocError, ValueError):
    code = "invalid_input"

    @classmethod
    def at(cls, field: str, message: str) -> "InvalidInput":
        fault = Fault(message, field=field)
        return cls(str(fault), faults=[fault])


class MalformedBody(SearchrocError):
    code = "malformed_body"


class LimitExceeded(SearchrocError):
    """Too many of something, or something too long or too deep."""

    code = "limit_exceeded"


class TooLarge(LimitExceeded):
    """Too many bytes."""

    code = "too_large"


class NotFound(SearchrocError):
    code = "not_found"


class Conflict(SearchrocError):
    code = "conflict"


class Unauthenticated(SearchrocError):
    code = "unauthenticated"


class Forbidden(SearchrocError):
    code = "forbidden"


class IncompatibleDatabase(SearchrocError):
    code = "incompatible_database"


class TryLater(SearchrocError):
    """The same request may succeed after `retry_after` seconds."""

    def __init__(self, detail: str, *, retry_after: int = 2) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class RateLimited(TryLater):
    code = "rate_limited"


class Busy(TryLater):
    code = "busy"


class DatabaseUnavailable(TryLater):
    """`reason` is for any caller. `driver_message` may name a host or a file, so only an operator sees it."""

    code = "database_unavailable"

    def __init__(self, reason: str, driver_message: str = "") -> None:
        super().__init__(f"{reason}; send the request again")
        self.reason, self.driver_message = reason, driver_message


def lacking_extra(name: str, error: ImportError) -> InvalidInput:
    """This Python's own pip finds searchroc installed, from wherever it came, and adds only the extra's libraries."""
    command = shlex.join([sys.executable, "-m", "pip", "install", f"searchroc[{name}]"])
    return InvalidInput(f"this needs an optional part ({error}). Add it with: {command}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest known name, or all of them when none is near."""
    names = list(known)
    if nearest := difflib.get_close_matches(name[:100].lower(), names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Known names: {', '.join(names)}." if names else "None is accepted here."
