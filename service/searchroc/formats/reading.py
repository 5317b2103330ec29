"""What every reader returns, how it says that a row is bad, its preview, and its scratch space."""

import ipaddress
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json, to_jsonable_python

from searchroc.errors import Fault, InvalidInput
from searchroc.schemas.base import Note
from searchroc.schemas.problems import explain

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)
Rows = Iterator[tuple[int, T] | Fault]
"""Each record with its line or record number, or the fault of a bad row."""

_SHOWN_CHARACTERS = 80
_LISTED_NAMES = 20
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_ADDRESS = re.compile(
    r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)|(?<!\w)[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7}(?!\w|\.\d)"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[a-z][\w-]{1,62})+",
    re.IGNORECASE,
)


@dataclass
class Reading(Generic[T]):
    """A file being read. Everything else about it is final once `rows` is exhausted."""

    format: str
    encoding: str | None
    rows: Rows[T]
    unjudged: int = 0
    left_out: int = 0
    """Records of a kind that is not imported, such as holdings."""
    notes: list[Note] = field(default_factory=list)
    preview: list[dict[str, Any]] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)
    """For each field, the headers or keys that gave it."""
    ignored_columns: list[str] = field(default_factory=list)

    def note(self, code: str, message: str) -> None:
        self.notes.append(Note(code=code, message=message))

    def note_once(self, code: str, message: str) -> None:
        if all(note.code != code for note in self.notes):
            self.note(code, message)

    def note_encoding(self, encoding: str, texts: Iterable[str], label: str = "the file") -> bool:
        """Quotes the first text beyond ASCII, for a file that is not UTF-8. Says whether there is any."""
        for text in texts:
            if found := _BEYOND_ASCII.search(text):
                before = without_addresses(text[max(found.start() - 100, 0) : found.start()])[-30:]
                after = without_addresses(text[found.start() :][:150])[:50]
                quoted = re.split("[\r\n]", before)[-1] + re.split("[\r\n]", after)[0]
                self.note(
                    "misread_text",
                    f"The text of {label} was read as {encoding}, which gave {listed([quoted])}. If that is garbled, "
                    "name the right encoding with `encoding`, such as `encoding=utf-8` or `encoding=cp1251`.",
                )
                return True
        return False

    def leave_out_value(self, line: int, column: str, value: object, cure: str) -> None:
        """For a column that a row can do without. One note names the first such value."""
        first = Fault(cure, line=line, column=shown(column), value=shown(value))
        self.note_once("unread_values", f"Some values were left out, and their rows kept. The first is at {first}.")


class BadValue(ValueError):
    """A value that spoils its row, but not the file."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def without_addresses(text: str) -> str:
    """A network or e-mail address in a file may be a reader's."""
    return _ADDRESS.sub(_hidden, text) if "." in text or ":" in text else text


def _hidden(found: re.Match[str]) -> str:
    with suppress(ValueError):
        # Without a digit, it is more likely a name such as "ace::face".
        if "@" in found[0] or (ipaddress.ip_address(found[0]) and any(map(str.isdigit, found[0]))):
            return "[address]"
    return found[0]


def shown(value: object) -> str:
    """A value cut short for a message, without addresses, or the lone surrogates that JSON cannot carry."""
    text = without_addresses(str(value)[: 10 * _SHOWN_CHARACTERS])
    if len(text) > _SHOWN_CHARACTERS:
        text = text[:_SHOWN_CHARACTERS] + "…"
    return text.encode(errors="replace").decode()


def listed(names: Iterable[str]) -> str:
    quoted = [repr(shown(name)) for name in names]
    return ", ".join(quoted[:_LISTED_NAMES]) + (" and more" if len(quoted) > _LISTED_NAMES else "")


def fault_at(
    line: int, name: str | None, message: str, values: Mapping[str, object], headers: Mapping[str, str]
) -> Fault:
    """A fault that names the column as the file spells it."""
    if name is None:
        return Fault(message, line=line)
    value = values.get(name)
    return Fault(
        message,
        field=name,
        line=line,
        column=shown(headers.get(name, name)),
        value=None if value is None else shown(value),
    )


def refusal(fault: Fault) -> InvalidInput:
    """The error for a fault that spoils the whole file."""
    return InvalidInput(str(fault), faults=[fault])


def validated(
    model: type[Model],
    line: int,
    values: Mapping[str, object],
    headers: Mapping[str, str],
    written: Mapping[str, object] | None = None,
) -> tuple[int, Model] | Fault:
    """`written` holds the values as the file has them, which is how a fault shows them."""
    try:
        return line, model.model_validate(values)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        name = str(first["loc"][0]) if first["loc"] else None
        return fault_at(line, name, explain(first, model.model_fields).message, written or values, headers)


def numbered_by_record(rows: Rows[T]) -> Rows[T]:
    """For formats without a record a line: say that a fault's number counts records."""
    for row in rows:
        yield replace(row, message=f"in record {row.line}, {row.message}") if isinstance(row, Fault) else row


def scratch_database() -> closing[sqlite3.Connection]:
    # Without a name, SQLite spills to a file that it deletes itself. Its user may resume on another thread.
    database = sqlite3.connect("", check_same_thread=False)
    database.execute("PRAGMA journal_mode = OFF")
    return closing(database)


PREVIEW_RECORDS = 8
_SEARCHED_RECORDS = 100_000
_TEXT_CHARACTERS = 200
_LIST_ENTRIES = 10


def previewed(rows: Rows[T], reading: Reading[T]) -> Rows[T]:
    """Records with accents or other scripts come first, since a wrong encoding shows only there."""
    accented: list[tuple[int, T]] = []
    plain: list[tuple[int, T]] = []
    for row in islice(rows, _SEARCHED_RECORDS):
        if not isinstance(row, Fault):
            alike = plain if to_json(row[1]).isascii() else accented
            if len(alike) < PREVIEW_RECORDS:
                alike.append(row)
        yield row
        if len(accented) == PREVIEW_RECORDS:
            break
    reading.preview = [_shown_record(*row) for row in [*accented, *plain][:PREVIEW_RECORDS]]
    yield from rows


def _shown_record(line: int, record: object) -> dict[str, Any]:
    fields = to_jsonable_python(record, exclude={"reporter"})  # a name goes no further than its pseudonym
    unsaid = ("from_run", False)
    kept = {name: value for name, value in fields.items() if value not in (None, "", []) and (name, value) != unsaid}
    return {"line": line} | {name: _shortened(value) for name, value in kept.items()}


def _shortened(value: Any) -> Any:
    if isinstance(value, list):
        return [_shortened(entry) for entry in value[:_LIST_ENTRIES]]
    return value[:_TEXT_CHARACTERS] + "…" if isinstance(value, str) and len(value) > _TEXT_CHARACTERS else value
