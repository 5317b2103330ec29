"""A few records as they were read, so that a person can see a misreading that no rule can."""

from itertools import islice
from typing import Any, TypeVar

from pydantic_core import to_json, to_jsonable_python

from searchroc.errors import Fault
from searchroc.formats.reading import Reading, Rows

T = TypeVar("T")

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
