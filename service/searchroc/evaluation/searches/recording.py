"""Counting searches: those of a log, which is sorted on disk and merged in steps, and those sent one at a time."""

import asyncio
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache, partial
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, BinaryIO

from pydantic_core import from_json
from sqlalchemy import Connection

from searchroc import limits
from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.errors import Conflict, Fault, InvalidInput, LimitExceeded, SearchrocError
from searchroc.formats.queries.searches import Search, read_searches
from searchroc.formats.reading import Reading, scratch_database, without_addresses
from searchroc.imports.tally import Tally
from searchroc.schemas.searches import NewSearch, SearchImportOptions, SearchImportSummary, SearchReceipt
from searchroc.service import Service
from searchroc.settings import MEGABYTE
from searchroc.storage import collections, imports, searches
from searchroc.storage.bulk import chunks_of_text, insert_rows
from searchroc.storage.imports import ImportRow
from searchroc.storage.rows import CollectionRow
from searchroc.storage.searches import HASH_BITS, Days, Group, Marks, outcome_of, wording_key
from searchroc.storage.tables import search_counts
from searchroc.wording import counted

_SEARCHES_A_STEP = 5_000
_PREVIEWED = 5
_LINES = "CREATE TABLE lines (day INT, wording INT, query TEXT, hash INT, outcome INT, count INT)"
_SORT = "CREATE TABLE sorted AS SELECT * FROM lines ORDER BY day, wording, hash, outcome"
# Many lines in one call, since each call to the driver must wait to get the GIL back from readers' reports.
_PAGE = """
    SELECT json_group_array(json_array(day, wording, query, hash, outcome, count))
    FROM sorted WHERE rowid > ? AND rowid <= ?
"""


async def post_search(service: Service, name: str, search: NewSearch) -> tuple[SearchReceipt, bool]:
    """Returns once the commit is on disk, and says whether the search is new."""
    if without_addresses(search.query) != search.query:
        raise InvalidInput.at(
            "query", "it holds a network or e-mail address, which may be a reader's and is not stored"
        )
    search_id, today = search.id or str(uuid.uuid4()), datetime.now(UTC).toordinal()
    day = min(today, search.searched_at.toordinal()) if search.searched_at else today  # a reader's clock may be fast
    outcome = outcome_of(None if search.hits is None else search.hits == 0, search.clicked)
    marks = {service.pseudonyms.hash_search(search_id.encode(), HASH_BITS): outcome}
    query = " ".join(search.query.split())
    future = service.posted_searches.enqueue(name, Group(day, wording_key(query), query, marks))
    service.posted_searches.release()
    return SearchReceipt(id=search_id), await asyncio.wrap_future(future)


def import_search_file(
    service: Service,
    name: str,
    options: SearchImportOptions,
    file: BinaryIO,
    clicks: BinaryIO | None = None,
    caller: Caller = LOCAL_OPERATOR,
) -> SearchImportSummary:
    with service.database.reading() as connection:
        collection = collections.find(connection, name)  # before a long file is read in vain
    reading = read_searches(file, options, clicks=clicks, max_bytes=service.settings.max_file_mb * MEGABYTE)
    return import_searches(service, collection, options, reading, caller)


def import_searches(
    service: Service, collection: CollectionRow, options: SearchImportOptions, reading: Reading[Search], caller: Caller
) -> SearchImportSummary:
    tally = Tally(options, caller)
    with scratch_database() as scratch:
        days, total = _sort(service, scratch, _countable(reading, tally, collection))
        tally.fail_if_bad()
        if not days:
            reasons = " ".join(note.message for note in reading.notes)
            raise InvalidInput(f"The file holds no searches to store. {reasons}".strip())
        _note_other_kinds_of_log(service, collection, reading, days)
        if options.dry_run:
            _count_new(service, collection, tally, _steps(scratch), draft=None)
        else:
            while not _store(service, collection, tally, _steps(scratch), label=options.label, format=reading.format):
                tally.created = tally.replaced = 0
    tally.duplicates = total - tally.created - tally.replaced
    start, end = map(date.fromordinal, days)
    return SearchImportSummary(**dict(tally.summary(reading)), start=start, end=end)


def _countable(reading: Reading[Search], tally: Tally, collection: CollectionRow) -> Iterator[Search]:
    """A day in the future would escape retention. Tomorrow may have begun where the log was written."""
    last_expired, tomorrow = searches.expired_days(collection).last, datetime.now(UTC).toordinal() + 1
    expired = total = 0
    for line, search in tally.good_rows(reading):
        day = search.day.toordinal()
        if day > tomorrow:
            tally.reject(Fault(f"{search.day} is in the future; check the order of day and month", line=line))
        elif day <= last_expired:
            expired += search.count
        elif search.count:
            total += search.count
            if total > limits.FILE_SEARCHES:
                raise _over(limits.FILE_SEARCHES, "in a file. Split it")
            if len(reading.preview) < _PREVIEWED:
                outcome = {"empty": search.empty, "clicked": search.clicked}
                reading.preview.append({"line": line, "day": str(search.day), "query": search.query[:100], **outcome})
            yield search
    if expired and collection.retention_days:
        reading.left_out += expired
        reading.note(
            "beyond_retention",
            f"The collection keeps searches for {counted(collection.retention_days, 'day')}, so "
            f"{counted(expired, 'older one')} could not be stored. To keep them, raise the collection's "
            "`retention_days` and import again.",
        )


def _over(limit: int, of_what: str) -> LimitExceeded:
    return LimitExceeded(f"The limit is {limit:,} searches {of_what}. Nothing was stored.")


def _sort(service: Service, scratch: sqlite3.Connection, found: Iterable[Search]) -> tuple[Days | None, int]:
    """Of each line, only a hash reaches the disk. Gives the days of the searches, and their number."""
    key_of, hash_of = lru_cache(10_000)(wording_key), partial(service.pseudonyms.hash_search, bits=HASH_BITS)
    lines = (
        (day.toordinal(), key_of(query), query, hash_of(identity), outcome_of(empty, clicked), count)
        for day, query, count, empty, clicked, identity in found
    )
    scratch.execute(_LINES)
    for chunk in chunks_of_text(lines, itemgetter(2)):
        values = ",".join(["(?,?,?,?,?,?)"] * len(chunk))
        scratch.execute(f"INSERT INTO lines VALUES {values}", tuple(chain.from_iterable(chunk)))
    scratch.execute(_SORT)
    first, last, total = scratch.execute("SELECT min(day), max(day), sum(count) FROM lines").fetchone()
    return Days(first, last) if total else None, total


def _steps(scratch: sqlite3.Connection) -> Iterator[list[Group]]:
    [length] = scratch.execute("SELECT max(rowid) FROM sorted").fetchone()
    starts = range(0, length, _SEARCHES_A_STEP)
    pages = (scratch.execute(_PAGE, (start, start + _SEARCHES_A_STEP)).fetchone()[0] for start in starts)
    step, size = [], 0
    for (day, wording), lines in groupby(chain.from_iterable(map(from_json, pages)), itemgetter(0, 1)):
        step.append(_group(day, wording, lines))
        size += len(step[-1].marks)
        if size >= _SEARCHES_A_STEP:
            yield step
            step, size = [], 0
    if step:
        yield step


def _group(day: int, wording: int, lines: Iterable[list[Any]]) -> Group:
    """Equal lines take the numbers that follow their hash. So each counts, and each is recognised the next time."""
    marks: Marks = {}
    spellings: dict[str, int] = {}
    previous = key = -1
    for _, _, query, hashed, outcome, count in lines:
        if len(marks) + count > limits.WORDING_SEARCHES_A_DAY:
            raise _over(limits.WORDING_SEARCHES_A_DAY, "for one query on one day")
        spellings[query] = spellings.get(query, 0) + count
        if hashed != previous:
            previous = key = hashed
        for _ in range(count):
            marks[key % (1 << HASH_BITS)] = outcome
            key += 1
    return Group(day, wording, max(spellings, key=spellings.__getitem__) if len(spellings) > 1 else query, marks)


def _note_other_kinds_of_log(service: Service, collection: CollectionRow, reading: Reading[Search], days: Days) -> None:
    with service.database.reading() as connection:
        others = searches.formats_of(connection, collection.id, days) - {reading.format}
    if others:
        sources = sorted(f"a file read as {other}" if other else "the catalogue itself" for other in others)
        reading.note(
            "possible_copies",
            f"Some of these days already have searches from {' and from '.join(sources)}. A search is recognised only "
            "in the same kind of log. If both hold the same searches, they count twice: keep only one of them.",
        )


def _store(
    service: Service, collection: CollectionRow, tally: Tally, steps: Iterable[list[Group]], **described: str | None
) -> bool:
    """All or nothing. False if another import was published or undone meanwhile, which changes what is new."""
    database = service.database
    with database.writing() as connection:
        _lock(connection, collection)
        draft = imports.begin(connection, collection, "searches_draft", None, key_id=tally.caller.key_id, **described)
        published = searches.published_imports(connection, collection.id)
    try:
        _count_new(service, collection, tally, steps, draft)
        with database.writing() as connection:
            _lock(connection, collection, draft)
            if searches.published_imports(connection, collection.id) != published:
                return False
            imports.change(connection, draft, kind="searches", created=tally.created, replaced=tally.replaced)
        tally.import_id = draft.id
        return True
    finally:
        with suppress(SearchrocError), database.writing() as connection:  # if this fails, the sweep drops it
            _lock(connection, collection)
            searches.drop_draft(connection, collection.id, draft.id)


def _count_new(
    service: Service, collection: CollectionRow, tally: Tally, steps: Iterable[list[Group]], draft: ImportRow | None
) -> None:
    """Also writes the draft's rows, if there is one."""
    for step in steps:
        with service.database.reading() as connection:
            rows, created, completed = searches.draft_rows(connection, collection.id, draft.id if draft else 0, step)
        tally.created += created
        tally.replaced += completed
        if draft:
            with service.database.writing() as connection:
                _lock(connection, collection, draft)
                insert_rows(connection, search_counts, rows)


def _lock(connection: Connection, collection: CollectionRow, draft: ImportRow | None = None) -> None:
    is_same = collections.find(connection, collection.name, lock=True).id == collection.id
    if not is_same or (draft and not searches.renew_draft(connection, draft.id)):
        raise Conflict("the import stalled, or its collection was replaced. Nothing was stored; import it again")
