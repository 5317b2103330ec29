"""Making a query set from a file or stored searches: equal wordings merge, rare ones may go, the rest be sampled."""

import heapq
import math
import sqlite3
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from searchroc import limits
from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.descriptors.wordings import wording_of
from searchroc.errors import InvalidInput, LimitExceeded
from searchroc.evaluation.query_sets import hash_of, save_made_set
from searchroc.evaluation.searches.figures import days_of, no_searches_note
from searchroc.formats.readers import read_queries
from searchroc.formats.reading import Reading, listed, scratch_database
from searchroc.formats.upload import Upload
from searchroc.imports.tally import Tally
from searchroc.schemas.problems import FaultOut
from searchroc.schemas.query_sets import MadeQuerySet, NewQuery, QueryImportOptions, QueryImportSummary
from searchroc.schemas.searches import FromSearchesOptions
from searchroc.service import Service
from searchroc.settings import MEGABYTE
from searchroc.storage import collections, searches
from searchroc.storage.query_sets import QueryRow
from searchroc.storage.rows import pack_content, unpack_content

_Choice = QueryImportOptions | FromSearchesOptions

# A year's log may hold millions of distinct wordings, so they are merged on disk.
_ROWS = "CREATE TABLE rows (line INT, id TEXT, wording TEXT, query TEXT, count INT, wanted TEXT, kind TEXT)"
_CLASH = """
    SELECT id, min(line), max(line) FROM rows WHERE id IS NOT NULL GROUP BY id HAVING count(DISTINCT wording) > 1
"""
_REPEAT = "SELECT 1 FROM rows GROUP BY wording HAVING count(DISTINCT id) > 1"
# A row without an id is the query that has its wording and an id, if there is one.
_ADOPT_IDS = """
    UPDATE rows SET id = named.id
    FROM (SELECT wording, min(id) AS id FROM rows WHERE id IS NOT NULL GROUP BY wording) AS named
    WHERE rows.id IS NULL AND rows.wording = named.wording
"""
# Beside max(), SQLite takes a bare column from the row that has the maximum: here the commonest spelling,
# and of equally common ones the earliest.
_MERGE = """
    CREATE TABLE merged AS
    SELECT query, id, total(searches) AS searches, group_concat(wanted) AS wanted, kind,
        max(searches - line / 1e10)
    FROM (
        SELECT id, wording, query, total(coalesce(count, 1)) AS searches, min(line) AS line,
            group_concat(DISTINCT wanted) AS wanted, min(kind) AS kind
        FROM rows GROUP BY wording, id, query
    ) GROUP BY wording, id
"""


def import_query_file(
    service: Service,
    name: str,
    set_name: str,
    options: QueryImportOptions,
    file: BinaryIO,
    caller: Caller = LOCAL_OPERATOR,
) -> QueryImportSummary:
    with service.database.reading() as connection:
        collections.find(connection, name)  # before a long file is read in vain
    reading = read_queries(Upload(file, options, service.settings.max_file_mb * MEGABYTE))
    tally = Tally(options)
    with scratch_database() as database:
        _load(database, tally.good_rows(reading))
        _drop_row_numbers(database, reading, options)
        rows, distinct, has_counts = _merge(database)
        tally.fail_if_bad()
        if not rows:
            raise InvalidInput("The file holds no queries. Write one on each line, or a table with a `query` column.")
        kept, chosen = _count_kept(database, options, distinct), _chosen(database, options, has_counts=has_counts)
    made = save_made_set(
        service, name, set_name, chosen, reading.notes, options, caller, format=reading.format, label=options.label
    )
    return QueryImportSummary(
        **dict(made),
        format=reading.format,
        encoding=reading.encoding,
        rows=rows,
        merged=rows - distinct,
        below_min_count=distinct - kept,
        not_sampled=kept - len(chosen),
        skipped=tally.bad,
        errors=[FaultOut.model_validate(fault) for fault in tally.faults],
    )


def queries_from_searches(
    service: Service, name: str, set_name: str, options: FromSearchesOptions, caller: Caller = LOCAL_OPERATOR
) -> MadeQuerySet:
    with scratch_database() as database:
        with service.database.reading() as connection:
            collection_id = collections.find(connection, name).id
            stored = searches.stored_days(connection, collection_id)
            days = days_of(options, stored)
            spellings = searches.by_spelling(connection, collection_id, days) if days else ()
            _load(database, enumerate(NewQuery.model_construct(query=query, count=count) for query, count in spellings))
        _, distinct, _ = _merge(database)
        if not distinct:
            raise InvalidInput(no_searches_note(stored).message)
        _count_kept(database, options, distinct)
        chosen = _chosen(database, options, has_counts=True)
    return save_made_set(service, name, set_name, chosen, [], options, caller, format="stored searches")


def _load(database: sqlite3.Connection, queries: Iterable[tuple[int, NewQuery]]) -> None:
    database.execute(_ROWS)
    database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?, ?)", (_as_row(*each) for each in queries))


def _chosen(database: sqlite3.Connection, options: _Choice, *, has_counts: bool) -> list[QueryRow]:
    queries = _merged(database, options.min_count or 0, has_counts=has_counts)
    return heapq.nsmallest(options.sample, queries, key=_waiting_time) if options.sample else list(queries)


def _drop_row_numbers(database: sqlite3.Connection, reading: Reading[NewQuery], options: QueryImportOptions) -> None:
    """A bare `id`, or an id beside a time, may name topics or a log's rows. In a log, wordings repeat."""
    headers = reading.columns.get("query_id", [])
    is_in_doubt = "date" in reading.columns or "id" in map(str.lower, headers)
    if headers and is_in_doubt and "query_id" not in (options.columns or "") and database.execute(_REPEAT).fetchone():
        database.execute("UPDATE rows SET id = NULL")
        reading.note(
            "ignored_columns",
            f"The column {listed(headers)} was left out, since equal queries differ in it. "
            f"If it names topics, say `columns=query_id={headers[0]}`.",
        )


def _merge(database: sqlite3.Connection) -> tuple[int, int, bool]:
    """How many rows and distinct queries there are, and whether the file says how often they were asked."""
    rows, counts, ids = database.execute("SELECT count(*), count(count), count(id) FROM rows").fetchone()
    if ids and (clash := database.execute(_CLASH).fetchone()):
        raise InvalidInput(
            f"The id {clash[0]!r} is given to different queries, from line {clash[1]} to line {clash[2]}. "
            "Give each query an id of its own; if the numbers are counts, add a header row that says `count`."
        )
    if ids:
        database.execute(_ADOPT_IDS)
    database.execute(_MERGE)
    [distinct] = database.execute("SELECT count(*) FROM merged").fetchone()
    # A log without counts has a row for each search.
    return rows, distinct, counts > 0 or distinct < rows


def _as_row(line: int, new: NewQuery) -> tuple[object, ...]:
    wanted = pack_content(new.wanted) if new.wanted else None
    return line, new.query_id, wording_of(new.query), " ".join(new.query.split()), new.count, wanted, new.kind


def _count_kept(database: sqlite3.Connection, options: _Choice, distinct: int) -> int:
    statement = "SELECT count(*) FILTER (WHERE searches >= ?), max(searches) FROM merged"
    kept, most = database.execute(statement, [options.min_count or 0]).fetchone()
    if not kept:
        raise InvalidInput.at(
            "min_count", f"none of the {distinct:,} queries was asked so often; the highest count is {most:,.0f}"
        )
    if kept > limits.SET_QUERIES and not options.sample:
        raise LimitExceeded(
            f"There are {kept:,} distinct queries, and the limit of a set is {limits.SET_QUERIES:,}. "
            "Draw some with `sample=1000`, or leave out the rare ones with `min_count`."
        )
    return int(kept)


def _merged(database: sqlite3.Connection, min_count: int, *, has_counts: bool) -> Iterator[QueryRow]:
    statement = "SELECT query, id, searches, wanted, kind FROM merged WHERE searches >= ?"
    for query, query_id, count, lists, kind in database.execute(statement, [min_count]):
        wanted = sorted({each for part in unpack_content(f"[{lists}]") for each in part}) if lists else None
        yield QueryRow(query, query_id, min(int(count), limits.QUERY_COUNT) if has_counts else None, wanted, kind)


def _waiting_time(query: QueryRow) -> tuple[float, float]:
    """Exponential, with the count as its rate. The shortest are then a draw without replacement in proportion to
    the counts (Efraimidis and Spirakis, 2006). A hash stands in for the random number, so the draw repeats."""
    time = -math.log((hash_of(query, b"sample") + 0.5) / 2**64)
    rate = 1 if query.searches is None else query.searches
    return time / rate if rate else math.inf, time
