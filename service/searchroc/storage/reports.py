"""Reading reports. Every write goes through the ledger."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, select

from searchroc.storage.bulk import chunks
from searchroc.storage.rows import ReportRow, Stored
from searchroc.storage.tables import documents, reports

_ALL = select(reports.c.seq, *(reports.c[name] for name in ReportRow._fields)).where(
    reports.c.collection_id == bindparam("collection_id")
)
_BY_ID = _ALL.where(reports.c.id.in_(bindparam("keys", expanding=True)))
_BY_SEQ = _ALL.where(reports.c.seq.in_(bindparam("keys", expanding=True)))


def _stored(row: Sequence[Any]) -> Stored:
    return Stored(row[0], ReportRow._make(row[1:]))


def _fetch(connection: Connection, statement: Any, collection_id: int, keys: Iterable[object]) -> Iterator[Stored]:
    for chunk in chunks(keys):
        yield from map(_stored, connection.execute(statement, {"collection_id": collection_id, "keys": chunk}).all())


def by_id(connection: Connection, collection_id: int, ids: Iterable[str]) -> dict[str, Stored]:
    return {stored.row.id: stored for stored in _fetch(connection, _BY_ID, collection_id, ids)}


def by_seq(connection: Connection, collection_id: int, seqs: Iterable[int]) -> dict[int, ReportRow]:
    return dict(_fetch(connection, _BY_SEQ, collection_id, map(int, seqs)))


def page(
    connection: Connection, collection_id: int, *conditions: ColumnElement[bool], after: int, limit: int
) -> list[Stored]:
    """In order of arrival."""
    statement = _ALL.where(reports.c.seq > after, *conditions).order_by(reports.c.seq).limit(limit)
    return [_stored(row) for row in connection.execute(statement, {"collection_id": collection_id})]


def erasable(*, reporter: int | None, before: int | None) -> list[ColumnElement[bool]]:
    by_reporter = [] if reporter is None else [reports.c.reporter == reporter]
    return by_reporter if before is None else [*by_reporter, reports.c.reported_at < before]


def scorable(connection: Connection, collection_id: int, document_id: str | None) -> Iterator[list[Stored]]:
    """Pending reports whose document has arrived, a chunk at a time."""
    arrived = (documents.c.collection_id == reports.c.collection_id) & (documents.c.id == reports.c.document_id)
    statement = select(reports.c.seq).join(documents, arrived)
    statement = statement.where(reports.c.collection_id == collection_id, reports.c.a.is_(None))
    if document_id is not None:
        statement = statement.where(reports.c.document_id == document_id)
    for seqs in chunks(connection.scalars(statement).all()):
        yield list(_fetch(connection, _BY_SEQ, collection_id, seqs))


def among(seqs: list[int]) -> ColumnElement[bool]:
    return reports.c.seq.in_(seqs)
