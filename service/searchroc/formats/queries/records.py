"""The rows in JSON, however a program wraps them, and the query that a row gives."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from searchroc.errors import Fault, InvalidInput
from searchroc.formats import bounds
from searchroc.formats.json_records import ObjectReader, json_values
from searchroc.formats.queries.columns import QueryMatcher, Record, Records, parse_count
from searchroc.formats.queries.tables import without_summaries
from searchroc.formats.reading import Reading, Rows, fault_at, listed, validated
from searchroc.formats.tables.values import cell_id, cell_keywords, cell_text
from searchroc.formats.upload import Upload
from searchroc.schemas.query_sets import NewQuery

_PERIOD = re.compile(r"\d{4}-\d\d")
_BULK_ACTIONS = (("index",), ("create",))  # the line before each record in a file for OpenSearch's bulk API
_CELL_READERS: dict[str, Callable[[Any], object]] = {
    "query": cell_text,
    "query_id": cell_id,
    "count": parse_count,
    "wanted": cell_keywords,
    "kind": cell_text,
}


def queries_from(records: Records, reading: Reading[Any]) -> Rows[NewQuery]:
    yield from (_query_from(each) if isinstance(each, Record) else each for each in records)
    if "hits" in reading.columns and "count" not in reading.columns:
        message = f"The column {listed(reading.columns['hits'])} was taken for results found, and gave no counts."
        reading.note("layout_assumed", message)


def _query_from(record: Record) -> tuple[int, NewQuery] | Fault:
    line, cells, headers, _ = record
    values = {}
    for field, read in _CELL_READERS.items():
        cell = cells.get(field)
        try:
            value = read(cell) if isinstance(cell, str) or (field == "count" and type(cell) is float) else cell
        except ValueError as error:
            return fault_at(line, field, str(error), cells, headers)
        if value not in (None, "", []):
            values[field] = value
    return validated(NewQuery, line, values, headers, cells)


def json_records(upload: Upload[Any]) -> Records:
    return without_summaries(_json_records(upload), upload.reading)


def _json_records(upload: Upload[Any]) -> Records:
    matcher = QueryMatcher(upload.options.columns, is_topics=upload.is_topics)
    objects = ObjectReader(matcher)

    @lru_cache(maxsize=64)
    def is_row(keys: tuple[str, ...]) -> bool:
        layout = matcher.layout(keys[: bounds.COLUMNS])
        matcher.refuse_catalogue(layout)
        return not matcher.missing(layout) or "action_name" in layout.positions

    any_row = False
    for row in json_values(upload):
        if isinstance(row, Fault):
            yield row
            continue
        for count, (period, value) in enumerate(objects_in(row[1], is_row), 1):
            number = row[0] if value is row[1] or row[0] > 1 else count
            if isinstance(value, dict) and not any_row and not is_row(tuple(value)):
                raise InvalidInput(
                    f"The JSON has no key for `query`; it has {listed(value)}. Say which it is with `columns=query=…`."
                )
            found = objects.read(number, {"query": value} if isinstance(value, str) else value)
            if isinstance(found, Fault):
                yield found
                continue
            any_row, cells = True, found[0]
            if "action_name" in cells or "query" in cells:
                query = cells.get("query")
                # Matomo writes a query that is all digits as a number.
                cells["query"] = "" if query is None else str(query) if type(query) is int else query
            if period:
                cells.setdefault("date", period)
            yield Record(number, cells, found[1], (period, value))
    objects.finish(upload.reading)


def objects_in(
    value: object, is_row: Callable[[tuple[str, ...]], bool], period: str | None = None
) -> Iterator[tuple[str | None, object]]:
    """The rows in a value, each with the period that it is filed under. What holds no rows is given as it is."""
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item, is_row, period)
    elif not isinstance(value, dict):
        yield period, value
    elif isinstance(value.get("queries"), list):
        yield from objects_in(value["queries"], is_row, period)
    elif is_row(keys := tuple(value)):
        yield period, value
    elif held := {key: each for key, each in value.items() if key == "_source" or _holds_rows(key, each)}:
        for key, each in held.items():
            yield from objects_in(each, is_row, key if _PERIOD.match(key) else period)
    elif keys not in _BULK_ACTIONS:
        yield period, value


def _holds_rows(key: str, value: object) -> bool:
    if isinstance(value, dict):
        return any(_holds_rows(*member) for member in value.items())
    return isinstance(value, list) and (isinstance(value[0], dict) if value else bool(_PERIOD.match(key)))
