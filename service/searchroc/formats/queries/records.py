"""From a file's rows to queries: the rows in JSON, and cells that hold words, requests, or plainly no query."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from searchroc.errors import Fault, InvalidInput
from searchroc.formats import bounds
from searchroc.formats.json_records import ObjectReader, json_values
from searchroc.formats.queries.columns import QueryMatcher, Record, Records, parse_count
from searchroc.formats.queries.logs import (
    LOGS,
    escaped,
    has_succeeded,
    is_new_search,
    is_robot,
    query_parameter,
    request_in,
    without_syntax,
    words_in,
)
from searchroc.formats.queries.tables import without_summaries
from searchroc.formats.reading import Reading, Rows, fault_at, listed, validated, without_addresses
from searchroc.formats.tables.values import cell_id, cell_keywords, cell_text
from searchroc.formats.upload import Upload
from searchroc.schemas.query_sets import NewQuery

_SAMPLE = 200
_TELLING_CELLS = 3  # fewer may be numbers or dates by chance
_LOG_LINE = re.compile(r"(?=.*\d\d:\d\d:\d\d).{30}|.*\b(?:GET|POST) /")
# What most cells of a column may turn out to be. An ISBN, a DOI or a year is a query.
_NOT_QUERIES = {
    "web addresses": re.compile(r"(?:https?://(?!(?:dx\.)?doi\.org)|/)\S*$"),
    "structured data": re.compile(r"""\{\s*["':]|\[\s*[{"]|---\s|<\??\w[^>]*+>.*>$|a:\d+:\{|[\w.]+=\S*&\w+=""", re.S),
    "SQL statements": re.compile(r"SELECT\s.*\sFROM\s|INSERT INTO |CREATE TABLE ", re.S),
    "browsers' names": re.compile(r"Mozilla/\d"),
    "identifiers": re.compile(r"(?=.*[a-f])[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12,}$", re.I),
    "dates or times": re.compile(r"(?:\d{1,4}([-/.])\d\d?\1\d{1,4}\b[T ]?)?(?:\d\d?:\d\d[\d:.+Z -]*)?$"),
    "numbers": re.compile(r"\d{1,3}(?:[.,]\d{1,2})? ?%?$"),
    "lists of subjects": re.compile(r"[^;]+;"),
}
_BY_CHANCE = ("dates or times", "numbers", "lists of subjects")

_PERIOD = re.compile(r"\d{4}-\d\d")
_BULK_ACTIONS = (("index",), ("create",))  # the line before each record in a file for OpenSearch's bulk API
_CELL_READERS: dict[str, Callable[[Any], object]] = {
    "query": cell_text,
    "query_id": cell_id,
    "count": parse_count,
    "wanted": cell_keywords,
    "kind": cell_text,
}


def searched_words(records: Records, upload: Upload[Any]) -> Records:
    """Each search, with the reader's words as its query. A column is judged by its first cells."""
    first = list(islice(records, _SAMPLE))
    sample = [each for each in first if isinstance(each, Record) and str(each.cells.get("query") or "").strip()]
    reading, named = upload.reading, upload.options.parameter
    is_log = reading.format in LOGS
    # A topic is kept as it is written, even if that is a URL or an address.
    is_topics = upload.is_topics or reading.format == "trec"
    are_requests = bool(sample) and not (is_log or is_topics) and _are_requests(sample, upload)
    addresses = events = searches = 0
    for record in chain(first, records):
        if isinstance(record, Record) and _has_address(str(record.cells.get("query_id", ""))):
            yield Fault("a query's id cannot be a network or e-mail address; leave that column out", line=record.line)
            continue
        if isinstance(record, Fault) or is_topics or not isinstance(query := record.cells.get("query"), str):
            yield record
            continue
        if are_requests:
            query = _words_of_request(query, named)
        elif not is_log and upload.options.format != "list":
            query = without_syntax(query)
        has_address = _has_address(query) or (len(query) > 30 and bool(_LOG_LINE.match(query)))
        addresses += has_address
        events += bool(record.cells.get("action_name"))
        # A log holds searches for nothing, but a topic needs its text.
        is_blank = not query.strip() and (are_requests or not record.cells.get("query_id") or "date" in record.cells)
        if has_address or is_blank or not (is_log or _is_search(record.cells)):
            reading.left_out += 1
        else:
            record.cells["query"] = query
            searches += 1
            yield record
    if events and not searches:
        raise InvalidInput(
            "The file holds User Behavior Insights events, not searches. Import the file of queries; "
            "as searches, it takes this one as its `clicks`."
        )
    if addresses:
        message = f"Queries with a network or e-mail address, or a line of a log, were left out: {addresses:,}."
        reading.note("rows_left_out", message)
    if events:
        reading.note("rows_left_out", f"Events are no searches, and were left out: {events:,}.")


def _are_requests(sample: list[Record], upload: Upload[Any]) -> bool:
    """Refuses cells that are neither words nor requests. It quotes none, since they may name a reader."""
    cells = [str(record.cells["query"]).strip() for record in sample]
    header, named = sample[0].headers.get("query"), upload.options.parameter
    place = f"The cells under {listed([header])}" if header else "The file's lines"
    cure = "Name the column of queries with `columns=query=…`"
    if upload.options.format != "list":
        requests = [request for cell in cells if (request := request_in(cell))]
        like_requests = len(requests) + sum(
            cell.startswith(("/", "http", "GET /")) and "=" not in cell for cell in cells
        )
        if like_requests > len(cells) / 2 and (named or any(query_parameter(each, None) for _, each in requests)):
            return True
        cure += ", or their parameter with `parameter`" if requests else ""
        for kind, pattern in _NOT_QUERIES.items():
            fitting = sum(bool(pattern.match(cell)) for cell in cells)
            if fitting > 0.8 * len(cells) and (kind not in _BY_CHANCE or fitting >= _TELLING_CELLS):
                raise InvalidInput(
                    f"{place} seem to be {kind}, not queries. {cure}. If they are queries, "
                    "put one on each line and say `format=list`."
                )
    if sum(bool(_LOG_LINE.match(cell)) for cell in cells) > len(cells) / 2:
        raise InvalidInput(
            f"{place} seem to be a log's entries, not queries. Of logs, Apache's, nginx's and Solr's are read, "
            "in their usual layout; save another as a table with `time` and `query`."
        )
    if sum(map(_has_address, cells)) > len(cells) / 2:
        raise InvalidInput(f"{place} seem to hold network or e-mail addresses, not queries. {cure}.")
    if named:
        raise InvalidInput.at("parameter", "the file is no log and holds no URLs; leave it out")
    return False


def _has_address(text: str) -> bool:
    return without_addresses(text) != text


def _words_of_request(cell: str, named: str | None) -> str:
    path, parameters = request_in(cell.strip()) or ("", {})
    name = query_parameter(parameters, named)
    return words_in(parameters[name]) if name and is_new_search(path, parameters) else ""


def _is_search(cells: dict[str, Any]) -> bool:
    status, attributes = str(cells.get("status", "")).strip(), cells.get("query_attributes")
    return not (
        cells.get("action_name")
        or (len(status) == 3 and status.isdecimal() and not has_succeeded(status))
        or ("user_agent" in cells and is_robot(str(cells["user_agent"])[:500]))
        or (attributes and isinstance(attributes, dict) and not is_new_search("", escaped(attributes)))
    )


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
