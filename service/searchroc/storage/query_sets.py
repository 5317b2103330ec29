"""Query sets' rows. Whatever writes needs the collection's lock."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from searchroc.errors import NotFound, suggestion
from searchroc.storage.bulk import insert_rows
from searchroc.storage.rows import CollectionRow, now_micros, pack_content, unpack_content
from searchroc.storage.tables import query_sets, set_queries


class SetRow(NamedTuple):
    id: int
    collection_id: int
    name: str
    size: int
    known_items: int
    created_at: int
    import_id: int | None
    replaced_by: int | None


class QueryRow(NamedTuple):
    query: str
    query_id: str | None
    searches: int | None
    """The API's `count`."""
    wanted: list[str] | None
    kind: str | None
    skipped: bool = False


def find_all(connection: Connection, collection: CollectionRow, *, replaced: bool = False) -> list[SetRow]:
    """With `replaced`, also those that are kept only for an undo."""
    statement = select(query_sets).where(query_sets.c.collection_id == collection.id).order_by(query_sets.c.name)
    return [SetRow(*row) for row in connection.execute(statement) if replaced or row.replaced_by is None]


def made_by(connection: Connection, collection_id: int, import_id: int) -> SetRow | None:
    return _first(connection, collection_id, query_sets.c.import_id == import_id)


def replaced_by(connection: Connection, collection_id: int, import_id: int) -> SetRow | None:
    return _first(connection, collection_id, query_sets.c.replaced_by == import_id)


def _first(connection: Connection, collection_id: int, which: ColumnElement[bool]) -> SetRow | None:
    row = connection.execute(select(query_sets).where(query_sets.c.collection_id == collection_id, which)).first()
    return None if row is None else SetRow(*row)


def find_if_any(connection: Connection, collection: CollectionRow, name: str) -> SetRow | None:
    return _first(connection, collection.id, query_sets.c.name == name)


def find(connection: Connection, collection: CollectionRow, name: str) -> SetRow:
    if found := find_if_any(connection, collection, name):
        return found
    names = [each.name for each in find_all(connection, collection)]
    advice = suggestion(name, names) if names else "Make one with `searchroc queries import` or `known-items`."
    raise NotFound(f"collection {collection.name!r} has no query set {name!r}. {advice}")


def by_id(connection: Connection, set_id: int) -> SetRow:
    return SetRow(*connection.execute(select(query_sets).where(query_sets.c.id == set_id)).one())


def queries_of(connection: Connection, query_set: SetRow) -> list[QueryRow]:
    """In the set's shuffled order. A query's index in this list is its position."""
    columns = (set_queries.c[field] for field in QueryRow._fields)
    rows = connection.execute(select(*columns).where(_in(query_set)).order_by(set_queries.c.position)).all()
    return [
        QueryRow(query, query_id, searches, wanted and unpack_content(wanted), kind, skipped)
        for query, query_id, searches, wanted, kind, skipped in rows
    ]


def skipped_positions(connection: Connection, query_set: SetRow) -> list[int]:
    """All that ever changes of a set."""
    statement = select(set_queries.c.position).where(_in(query_set), set_queries.c.skipped)
    return sorted(connection.scalars(statement))


def create(
    connection: Connection, collection: CollectionRow, name: str, queries: Sequence[QueryRow], import_id: int
) -> SetRow:
    known_items = sum(query.wanted is not None for query in queries)
    values = {"collection_id": collection.id, "name": name, "size": len(queries), "known_items": known_items}
    connection.execute(insert(query_sets).values(created_at=now_micros(), import_id=import_id, **values))
    created = find(connection, collection, name)
    rows = [
        (collection.id, created.id, position, query, query_id, searches, wanted and pack_content(wanted), kind, skipped)
        for position, (query, query_id, searches, wanted, kind, skipped) in enumerate(queries)
    ]
    insert_rows(connection, set_queries, rows)
    return created


def pass_on(connection: Connection, query_set: SetRow, import_id: int) -> None:
    connection.execute(update(query_sets).where(query_sets.c.id == query_set.id).values(import_id=import_id))


def set_replaced_by(connection: Connection, query_set: SetRow, import_id: int | None) -> None:
    """A replaced set frees its name, for one with a space, which no caller can give. None brings it back."""
    name = query_set.name.partition(" ")[0] + ("" if import_id is None else f" {query_set.id}")
    connection.execute(
        update(query_sets).where(query_sets.c.id == query_set.id).values(name=name, replaced_by=import_id)
    )


def remove(connection: Connection, query_set: SetRow) -> None:
    """Its runs must go first."""
    connection.execute(delete(set_queries).where(_in(query_set)))
    connection.execute(delete(query_sets).where(query_sets.c.id == query_set.id))


def set_skipped(connection: Connection, query_set: SetRow, position: int, *, skipped: bool) -> None:
    connection.execute(
        update(set_queries).where(_in(query_set), set_queries.c.position == position), {"skipped": skipped}
    )


def _in(query_set: SetRow) -> ColumnElement[bool]:
    return (set_queries.c.collection_id == query_set.collection_id) & (set_queries.c.set_id == query_set.id)
