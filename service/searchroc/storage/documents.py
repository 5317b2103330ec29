"""The catalogue's rows, and what a reader knows of a record when looking for it.

A collection has two catalogue ids: its own id, and the negative of that. One is active. A large reload fills the
standby one while reports go on arriving, and then switches them in one quick write.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, bindparam, delete, exists, insert, select

from searchroc.schemas.documents import Record
from searchroc.storage import collections, tables
from searchroc.storage.bulk import CHUNK, chunks
from searchroc.storage.rows import CollectionRow, unpack_content
from searchroc.storage.tables import documents, removed_documents


def active_id(collection_id: int | ColumnElement[int]) -> ColumnElement[int]:
    """Read by the statement itself, so that a collection's row from an earlier transaction cannot mislead it."""
    c = tables.collections.c
    return select(c.id * c.catalogue_side).where(c.id == collection_id).scalar_subquery()


def standby_id(collection_id: int) -> ColumnElement[int]:
    return -active_id(collection_id)


def in_catalogue(collection_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    return documents.c.catalogue_id == active_id(collection_id)


def in_standby(collection_id: int) -> ColumnElement[bool]:
    return documents.c.catalogue_id == standby_id(collection_id)


_ALL = select(documents.c.id, documents.c.content).where(in_catalogue(bindparam("collection_id")))
_BY_ID = _ALL.where(documents.c.id.in_(bindparam("ids", expanding=True)))
_WHOLE_BY_ID = _BY_ID.add_columns(documents.c.details)
_REMOVED = removed_documents.c


def contents(connection: Connection, collection_id: int, ids: Iterable[str]) -> dict[str, str]:
    return {
        document_id: content
        for chunk in chunks(ids)
        for document_id, content in connection.execute(_BY_ID, {"collection_id": collection_id, "ids": chunk})
    }


def as_record(document_id: str, content: str, details: str | None) -> Record:
    title, *keywords = unpack_content(content)
    return Record(id=document_id, title=title, keywords=keywords, **unpack_content(details or "{}"))


def records(connection: Connection, collection_id: int, ids: Iterable[str]) -> dict[str, Record]:
    """Of those ids that the catalogue holds."""
    return {row.id: as_record(*row) for rows in rows_of(connection, collection_id, ids) for row in rows}


def all_contents(connection: Connection, collection_id: int) -> Iterator[tuple[str, str]]:
    """In order of id."""
    after = ""
    statement = _ALL.where(documents.c.id > bindparam("after")).order_by(documents.c.id).limit(10 * CHUNK)
    while rows := connection.execute(statement, {"collection_id": collection_id, "after": after}).all():
        yield from ((document_id, content) for document_id, content in rows)
        after = rows[-1][0]


def record_change(connection: Connection, collection: CollectionRow, *, added: int) -> None:
    revision, count = collection.catalogue_revision + 1, collection.document_count + added
    collections.change(connection, collection, catalogue_revision=revision, document_count=count)


def put(
    connection: Connection, collection: CollectionRow, document_id: str, content: str | None, details: str | None = None
) -> bool:
    """Stores the content, or with None removes it. Says whether the document existed. Needs the lock."""
    this = in_catalogue(collection.id) & (documents.c.id == document_id)
    before = connection.execute(select(documents.c.content, documents.c.details).where(this)).first()
    if (before or (None, None)) != (content, details):
        connection.execute(delete(documents).where(this))
        if content is not None:
            row = active_id(collection.id), document_id, content, details, None
            connection.execute(insert(documents).values(row))
        elif not connection.scalar(select(exists(_removed(collection.id).where(_REMOVED.id == document_id)))):
            connection.execute(insert(removed_documents).values(collection_id=collection.id, id=document_id))
        record_change(connection, collection, added=(content is not None) - (before is not None))
    return before is not None


def _removed(collection_id: int) -> Select[str]:
    return select(_REMOVED.id).where(_REMOVED.collection_id == collection_id)


def withdrawn_ids(connection: Connection, collection_id: int) -> Iterator[str]:
    """Of the records that the catalogue held, and has lost."""
    is_back = exists().where(in_catalogue(collection_id), documents.c.id == _REMOVED.id)
    yield from connection.scalars(_removed(collection_id).where(~is_back).execution_options(yield_per=10 * CHUNK))


def written_by(connection: Connection, collection_id: int, import_id: int, ids: Iterable[str]) -> set[str]:
    """Those of the ids whose documents this import wrote last."""
    statement = select(documents.c.id).where(in_catalogue(collection_id), documents.c.import_id == import_id)
    return {each for chunk in chunks(ids) for each in connection.scalars(statement.where(documents.c.id.in_(chunk)))}


def all_ids(connection: Connection, collection_id: int) -> Iterator[str]:
    statement = select(documents.c.id).where(in_catalogue(collection_id))
    for ids in connection.scalars(statement.execution_options(yield_per=10 * CHUNK)).partitions():
        yield from ids


def all_rows(
    connection: Connection, collection_id: int, *, details: bool = True
) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    """In blocks, in order of id. A row has the id, the content and the details."""
    statement = (_ALL.add_columns(documents.c.details) if details else _ALL).order_by(documents.c.id)
    yield from connection.execute(
        statement.execution_options(yield_per=5 * CHUNK), {"collection_id": collection_id}
    ).partitions()


def rows_of(
    connection: Connection, collection_id: int, ids: Iterable[str]
) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    """Like `all_rows`, of those ids that the catalogue holds."""
    for chunk in chunks(ids):
        if rows := connection.execute(_WHOLE_BY_ID, {"collection_id": collection_id, "ids": chunk}).all():
            yield rows


class Citation(NamedTuple):
    id: str
    title: str
    author: str
    isbns: list[str]


def all_citations(connection: Connection, collection_id: int) -> Iterator[Citation]:
    return (_citation(*row) for rows in all_rows(connection, collection_id) for row in rows)


def citations_of(connection: Connection, collection_id: int, ids: Iterable[str]) -> Iterator[Citation]:
    return (_citation(*row) for rows in rows_of(connection, collection_id, ids) for row in rows)


def _citation(document_id: str, content: str, details: str | None) -> Citation:
    known = unpack_content(details) if details else {}
    return Citation(document_id, unpack_content(content)[0], known.get("author") or "", known.get("isbn") or [])
