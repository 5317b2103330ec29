"""Dated searches, one at a time, from any file of queries that has dates; with their clicks, if events are given."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache, partial
from typing import Any, BinaryIO, NamedTuple

from pydantic_core import to_json

from searchroc import limits
from searchroc.errors import Fault, InvalidInput
from searchroc.formats.json_records import json_values
from searchroc.formats.queries.columns import Record, Records, parse_count
from searchroc.formats.queries.records import objects_in
from searchroc.formats.readers import format_of, query_records
from searchroc.formats.reading import Reading, Rows, fault_at, listed, scratch_database
from searchroc.formats.tables.headers import Fields, Matcher
from searchroc.formats.tables.table import check_header, find_table
from searchroc.formats.tables.values import answer_in, cell_text, is_missing, parse_date
from searchroc.formats.upload import Upload
from searchroc.schemas.query_sets import SearchLogOptions

_CLICKS = ("click", "click_through")
_EVENT_FIELDS = Fields(
    synonyms=dict.fromkeys(["query_id", "action_name", "timestamp"], ""), required=[["query_id"], ["action_name"]]
)
_EVENT_COLUMNS = Matcher(_EVENT_FIELDS, None)
_CLOCK = re.compile(
    r"(?:T|,? +|(?<=/\d{4}):)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[AaPp]\.? ?[Mm]\.?)? ?[A-Z]{0,4}(?:[-+][\d:]+)?"
)
_UNIX_TIME = re.compile(r"([1-3]\d{9})(?:\d{3})?(?:\.\d+)?")  # in seconds or milliseconds
_TELLING_EVENTS = 10  # a day
_ADD_EVENT = "INSERT INTO events VALUES (?, ?) ON CONFLICT (search) DO UPDATE SET clicked = clicked OR excluded.clicked"


class Search(NamedTuple):
    day: date
    """As the log writes it, whatever its time zone."""
    query: str
    count: int  # type: ignore[assignment]
    empty: bool | None
    """Whether it found nothing. Here and in `clicked`, None means that the log does not say."""
    clicked: bool | None
    identity: bytes
    """What tells its line from others. It may name a reader, so only a keyed hash of it may be kept."""


def read_searches(
    file: BinaryIO, options: SearchLogOptions, *, clicks: BinaryIO | None = None, max_bytes: int
) -> Reading[Search]:
    upload = Upload(file, options, max_bytes)
    records = query_records(upload)
    if clicks is not None:
        events = Upload(clicks, SearchLogOptions(encoding=options.encoding), max_bytes)
        records = _with_clicks(records, events, options.date_order)
    upload.reading.rows = _searches(records, options.date_order)
    return upload.reading


def _searches(records: Records, date_order: str | None) -> Rows[Search]:
    readers: dict[str, Callable[[Any], Any]] = {"date": partial(_day, order=date_order)}
    readers |= {"query": _query, "count": _count, "hits": _is_any, "clicked": _is_any}
    is_first, record = True, None
    for record in records:
        if isinstance(record, Fault):
            yield record
            continue
        if is_first and "date" not in record.cells:
            raise InvalidInput(
                "The file does not say when each search was made. Name its column with `columns=date=…`, "
                "or import the file as a query set, which needs no dates."
            )
        is_first, values = False, []
        try:
            for field, read in readers.items():
                values.append(read(record.cells.get(field)))
        except ValueError as error:
            yield fault_at(record.line, field, str(error), record.cells, record.headers)
            continue
        day, query, count, found, clicked = values
        if count:
            # A number of clicks does not say how many of a row's searches they came from. To know only the rows
            # without any would give too low a share.
            if "count" in record.cells and answer_in(record.cells.get("clicked")) is None:
                clicked = None
            yield (
                record.line,
                Search(day, query, count, None if found is None else not found, clicked, _identity(record)),
            )
    if record is None:
        raise InvalidInput("The file holds no searches. Send a log, or a table with `time` and `query`.")


def _identity(record: Record) -> bytes:
    if search_id := record.cells.get("search_id"):  # the same in every form of export
        return f"{search_id}\t{record.cells['query']}".encode(errors="replace")
    if isinstance(record.source, list):
        return "\t".join(map(str.strip, record.source)).rstrip().encode(errors="replace")
    return record.source.encode(errors="replace") if isinstance(record.source, str) else to_json(record.source)


def _day(cell: object, order: str | None) -> date:
    text = str(cell).strip()[:100]
    if unix := _UNIX_TIME.fullmatch(text):
        return date(1970, 1, 1) + timedelta(seconds=int(unix[1]))
    return _parsed_day(_CLOCK.sub("", text) if ":" in text else text, order)


@lru_cache(maxsize=4_096)
def _parsed_day(text: str, order: str | None) -> date:
    return parse_date(text, order).date()


def _query(cell: object) -> str:
    if not isinstance(cell, str) or not cell.strip() or "\0" in cell or len(cell) > limits.QUERY_CHARACTERS:
        raise ValueError(f"write the query as text of up to {limits.QUERY_CHARACTERS:,} characters")
    return " ".join(cell_text(cell).split())


def _count(cell: object) -> int:
    count = cell if type(cell) is int and cell >= 0 else parse_count(cell)
    if count and count > limits.QUERY_COUNT:
        raise ValueError(f"the limit of a count is {limits.QUERY_COUNT:,}")
    return 1 if count is None else count


def _is_any(cell: object) -> bool | None:
    """Of hits or clicks: their number, a list of them, or a yes or no."""
    if is_missing(cell):
        return None
    if (text := str(cell).strip()).isdecimal() or text.startswith("["):
        return bool(text.strip("0") if text.isdecimal() else text.strip("[] "))
    return bool(parse_count(cell)) if (answer := answer_in(cell)) is None else answer


def _with_clicks(records: Records, events: Upload[Any], date_order: str | None) -> Records:
    """Joins User Behavior Insights events to their searches, on disk, since both may be millions."""
    days = Counter[date | None]()
    with scratch_database() as database:
        database.execute("CREATE TABLE events (search TEXT PRIMARY KEY, clicked INT) WITHOUT ROWID")
        try:
            database.executemany(_ADD_EVENT, _events(events, days, date_order))
        except InvalidInput as error:
            raise InvalidInput.at("clicks", error.detail) from None
        # Where events are many, a day without any is one whose file is missing, not one on which nobody clicked.
        is_busy = None not in days and days.total() >= _TELLING_EVENTS * len(days)
        searches = joined = 0
        for record in records:
            searches += isinstance(record, Record)
            if isinstance(record, Record) and (search := record.cells.get("search_id") or record.cells.get("query_id")):
                found = database.execute(
                    "SELECT clicked FROM events WHERE search = ?", [str(search).strip()]
                ).fetchone()
                joined += found is not None
                if found or not is_busy or _day_if_any(record.cells.get("date"), date_order) in days:
                    record.cells["clicked"] = bool(found and found[0])
            yield record
    if searches and not joined:  # which would pass for a search on which nobody clicks
        raise InvalidInput.at("clicks", "no event has the `query_id` of any search; send the events of the same days")


def _day_if_any(cell: object, order: str | None) -> date | None:
    with suppress(ValueError):
        return _day(cell, order) if cell else None
    return None


def _events(upload: Upload[Any], days: Counter[date | None], date_order: str | None) -> Iterator[tuple[str, bool]]:
    """Each event's search, and whether it is a click. Counts it in `days`."""
    actions: dict[str, None] = {}
    for event in _event_objects(upload):
        if (action := str(event.get("action_name") or "").strip().lower()) and len(actions) < 20:
            actions[action] = None
        if action and (search := event.get("query_id")):
            days[_day_if_any(event.get("timestamp"), date_order)] += 1
            yield str(search).strip(), action in _CLICKS
    if not actions:
        raise InvalidInput("The file holds no User Behavior Insights events, which have `action_name` and `query_id`.")
    if unknown := actions.keys().isdisjoint(_CLICKS) and [action for action in actions if "click" in action]:
        raise InvalidInput(f"A click's `action_name` is {listed(_CLICKS)}, but the file has {listed(unknown)}.")


def _event_objects(upload: Upload[Any]) -> Iterator[dict[str, Any]]:
    upload.reading.format, table = format_of(upload) or "jsonl", None
    if upload.reading.format not in ("json", "jsonl"):
        check_header(table := find_table(upload, _EVENT_COLUMNS), _EVENT_COLUMNS, upload.reading)
    for row in table.records(upload.reading) if table else json_values(upload):
        if isinstance(row, Fault):  # never skipped, since its search would pass for one without a click
            raise InvalidInput(f"line {row.line}: {row.message}")
        events = objects_in(row[1], lambda keys: "action_name" in keys)
        yield from (each for _, each in events if isinstance(each, dict))
