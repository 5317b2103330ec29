"""Reading reports, and the conditions that pick them. Every write goes through the report writer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Select, Table, bindparam, exists, func, select

from searchroc import limits
from searchroc.descriptors.wordings import as_typed, wording_of
from searchroc.errors import LimitExceeded
from searchroc.storage.bulk import CHUNK, chunks, rows_within_bytes
from searchroc.storage.documents import in_catalogue
from searchroc.storage.rows import ReportRow, Stored, unpack_content, unpack_scores
from searchroc.storage.tables import documents, earlier_reports, reports

_ALL = select(reports.c.seq, *(reports.c[name] for name in ReportRow._fields)).where(
    reports.c.collection_id == bindparam("collection_id")
)
_BY_ID = _ALL.where(reports.c.id.in_(bindparam("keys", expanding=True)))
_BY_SEQ = _ALL.where(reports.c.seq.in_(bindparam("keys", expanding=True)))
IS_PENDING = reports.c.a.is_(None)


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
    connection: Connection,
    collection_id: int,
    *conditions: ColumnElement[bool],
    after: int,
    limit: int,
    newest_first: bool = False,
) -> list[Stored]:
    """The reports that follow the seq `after`, or the first ones for 0. A page of large reports is shorter."""
    found = select(reports.c.seq).where(reports.c.collection_id == collection_id, *conditions)
    seqs = list(connection.scalars(_in_order(found, after, newest_first).limit(limit)))  # one search, which may be long
    statement = _in_order(_ALL.params(collection_id=collection_id).where(among(seqs)), after, newest_first)
    fitting = rows_within_bytes(connection, statement, *texts_of(reports))
    return [_stored(row) for row in connection.execute(statement.limit(fitting))]


def any_follows(
    connection: Connection, collection_id: int, *conditions: ColumnElement[bool], after: int, newest_first: bool
) -> bool:
    seqs = select(reports.c.seq).where(reports.c.collection_id == collection_id, *conditions)
    return connection.scalar(_in_order(seqs, after, newest_first).limit(1)) is not None


def _in_order(statement: Select[*tuple[Any, ...]], after: int, newest_first: bool) -> Select[*tuple[Any, ...]]:
    if not newest_first:
        return statement.where(reports.c.seq > after).order_by(reports.c.seq)
    return (statement.where(reports.c.seq < after) if after else statement).order_by(reports.c.seq.desc())


def texts_of(table: Table) -> list[Column[Any]]:
    """The columns that can make a report large."""
    return [table.c[name] for name in ("query", "document", "query_descriptors", "document_descriptors")]


def count(connection: Connection, collection_id: int, *conditions: ColumnElement[bool]) -> int:
    statement = select(func.count()).select_from(reports).where(reports.c.collection_id == collection_id, *conditions)
    return connection.execute(statement).scalar_one()


def all_that(connection: Connection, collection_id: int, *conditions: ColumnElement[bool]) -> Iterator[list[Stored]]:
    """The reports that meet the conditions now, a page at a time. The caller may change those that it was given."""
    statement = select(reports.c.seq).where(reports.c.collection_id == collection_id, *conditions)
    for chunk in chunks(sorted(connection.scalars(statement))):
        after = 0
        while after < chunk[-1] and (rows := page(connection, collection_id, among(chunk), after=after, limit=CHUNK)):
            yield rows
            after = rows[-1].seq


def scorable(connection: Connection, collection_id: int, document_id: str | None) -> Iterator[list[Stored]]:
    """Pending reports whose document has arrived."""
    arrived = exists().where(in_catalogue(collection_id), documents.c.id == reports.c.document_id)
    named = [] if document_id is None else [reports.c.document_id == document_id]
    return all_that(connection, collection_id, IS_PENDING, arrived, *named)


def written_by(connection: Connection, collection_id: int, import_id: int) -> Iterator[list[Stored]]:
    return all_that(connection, collection_id, reports.c.import_id == import_id)


def among(seqs: list[int]) -> ColumnElement[bool]:
    return reports.c.seq.in_(seqs)


def awaited_ids(connection: Connection, collection_id: int, limit: int, *conditions: ColumnElement[bool]) -> list[str]:
    """Of the first documents that pending reports wait for."""
    pending = select(reports.c.document_id).where(reports.c.collection_id == collection_id, IS_PENDING, *conditions)
    return list(connection.scalars(pending.distinct().order_by(reports.c.document_id).limit(limit)))


def first_document_ids(connection: Connection, collection_id: int, limit: int) -> list[str]:
    """To show what the catalogue's ids look like, beside those that reports wait for."""
    ids = select(documents.c.id).where(in_catalogue(collection_id))
    return list(connection.scalars(ids.order_by(documents.c.id).limit(limit)))


def any_catalogued(connection: Connection, collection_id: int) -> bool:
    """Whether some report found its document in the catalogue."""
    c = reports.c
    return bool(
        connection.scalar(select(exists().where(c.collection_id == collection_id, c.from_catalogue, c.a.is_not(None))))
    )


def score_names(connection: Connection, collection_id: int, *conditions: ColumnElement[bool]) -> list[str]:
    scores = select(reports.c.scores).where(reports.c.collection_id == collection_id, reports.c.scores.is_not(None))
    with connection.execute(scores.where(*conditions).execution_options(yield_per=CHUNK)) as found:
        return sorted({name for packed in found.scalars() for name in unpack_scores(packed)})


@dataclass(frozen=True)
class ReportFilter:
    one_of: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """By column, the values that it may have."""
    start: int | None = None
    end: int | None = None
    """The first time that is left out."""

    def on(self, table: Table = reports) -> list[ColumnElement[bool]]:
        conditions: list[ColumnElement[bool]] = [table.c[name].in_(values) for name, values in self.one_of.items()]
        if self.start is not None:
            conditions.append(table.c.reported_at >= self.start)
        if self.end is not None:
            conditions.append(table.c.reported_at < self.end)
        return conditions


def spellings(connection: Connection, collection_id: int, column: str, text: str, among: ReportFilter) -> list[str]:
    """The stored values of `query` or `document` that are this text, apart from letter case and spacing."""
    wanted, found = wording_of(text), set()
    for table in (reports, earlier_reports):
        values = select(table.c[column]).where(table.c.collection_id == collection_id, *among.on(table)).distinct()
        with connection.execute(values.execution_options(yield_per=CHUNK)) as rows:
            for packed in filter(None, rows.scalars()):
                if wording_of(as_typed(unpack_content(packed))) == wanted:
                    found.add(packed)
                if len(found) > limits.SPELLINGS:
                    raise LimitExceeded(
                        f"`{column}` is stored in over {limits.SPELLINGS:,} spellings; narrow the period"
                    )
    return list(found)
