"""What a file's query cells hold: words, requests that carry words, or something that is plainly no query."""

import re
from itertools import chain, islice
from typing import Any

from searchroc.errors import Fault, InvalidInput
from searchroc.formats.queries.columns import Record, Records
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
from searchroc.formats.reading import listed, without_addresses
from searchroc.formats.upload import Upload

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
