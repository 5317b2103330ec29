"""Turns the filters and the cursor that a caller gave into the values that are stored."""

from dataclasses import replace

from sqlalchemy import Connection

from searchroc.errors import InvalidInput
from searchroc.schemas.base import duration_of
from searchroc.schemas.reports import Erasure, PageParams, ReportFilters
from searchroc.service import Service
from searchroc.storage.reports import ReportFilter, spellings
from searchroc.storage.rows import now_micros, to_micros


def stored_filter(service: Service, connection: Connection, collection_id: int, given: ReportFilters) -> ReportFilter:
    equal = {
        "engine": given.engine,
        "query_id": given.query_id,
        "document_id": given.document_id,
        "reporter": given.reporter and service.pseudonyms.hash(given.reporter),
        "submitted_by": given.key_id,
        "origin": given.origin,
        "assumed": False if given.origin else None,
        "import_id": given.import_id,
    }
    exact = ReportFilter(
        {column: [value] for column, value in equal.items() if value is not None}, *period_in_micros(given)
    )
    texts = {
        column: spellings(connection, collection_id, column, text, among=exact)
        for column, text in (("query", given.query), ("document", given.document))
        if text is not None
    }
    return replace(exact, one_of={**exact.one_of, **texts})


def period_in_micros(given: ReportFilters) -> tuple[int | None, int | None]:
    start = to_micros(given.from_) if given.from_ else None
    ends = [to_micros(given.to) + 1] if given.to else []
    if given.last:
        latest = to_micros(given.to) if given.to else now_micros()
        start, ends = latest - int(duration_of(given.last).total_seconds()) * 1_000_000 + 1, [latest + 1]
    if isinstance(given, Erasure) and given.before:
        ends.append(to_micros(given.before))
    return start, min(ends, default=None)


def cursor_position(params: PageParams) -> int:
    if params.cursor is None:
        return 0
    if not (params.cursor.isascii() and params.cursor.isdigit()):
        raise InvalidInput.at("cursor", "send the `next` of the page before, unchanged")
    return int(params.cursor)


def next_cursor(end: int, total: int) -> str | None:
    """For a list that is paged by place, and whose page stops before `end`."""
    return str(end) if end < total else None
