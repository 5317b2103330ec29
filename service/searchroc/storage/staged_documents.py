"""Temporary tables that hold a catalogue file, and the list of what it changes.

That list is made before the collection is locked, so a reload need hold the lock only to write what changed.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Integer,
    MetaData,
    Select,
    Table,
    Text,
    and_,
    delete,
    exists,
    func,
    insert,
    literal,
    null,
    or_,
    select,
    true,
)
from sqlalchemy.dialects import postgresql, sqlite

from searchroc.storage.bulk import insert_rows
from searchroc.storage.catalogue_sides import id_in_use, in_catalogue, in_spare, spare_id
from searchroc.storage.imports import ImportRow
from searchroc.storage.leftovers import LargeWrite, deletion, insertion
from searchroc.storage.repeats import Repeats
from searchroc.storage.rows import CollectionRow
from searchroc.storage.staging import index_ids
from searchroc.storage.tables import VERSION, Opaque, documents, earlier_documents, removed_documents, reports

DOCUMENT_TABLES = MetaData()
_staged = Table(
    "staged_documents",
    DOCUMENT_TABLES,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("id", Opaque),
    Column("content", Text),
    Column("details", Text),
    prefixes=["TEMPORARY"],
)
_changes = Table(
    "staged_changes",
    DOCUMENT_TABLES,
    Column("id", Opaque, primary_key=True),
    Column("is_stored", Boolean),
    Column("content", Text),  # null for a document to remove
    Column("details", Text),
    prefixes=["TEMPORARY"],
    sqlite_with_rowid=False,
)


class Changes(NamedTuple):
    created: int
    replaced: int
    removed: int


class StagedDocuments:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.rows_read = 0

    def add(self, rows: Sequence[tuple[str, str, str | None]]) -> None:
        numbered = [(position, *row) for position, row in enumerate(rows, self.rows_read + 1)]
        insert_rows(self._connection, _staged, numbered)
        self.rows_read += len(rows)

    def drop_superseded(self) -> int:
        """Keeps the last record with each id."""
        index_ids(self._connection, _staged)
        later = _staged.alias()
        followed = exists().where(later.c.id == _staged.c.id, later.c.position > _staged.c.position)
        return self._connection.execute(delete(_staged).where(followed)).rowcount

    def find_changes(self, collection_id: int, *, remove_missing: bool) -> Changes:
        new, old, c, execute = _staged.c, documents.c, _changes.c, self._connection.execute
        execute(delete(_changes))
        paired = _staged.outerjoin(documents, and_(in_catalogue(collection_id), old.id == new.id))
        differs = or_(old.content.is_distinct_from(new.content), old.details.is_distinct_from(new.details))
        changed = select(new.id, old.id.is_not(None), new.content, new.details).select_from(paired).where(differs)
        execute(insert(_changes).from_select(c.keys(), changed.order_by(new.id)))
        if remove_missing:
            missing = and_(in_catalogue(collection_id), ~exists().where(new.id == old.id))
            execute(insert(_changes).from_select(c.keys(), select(old.id, true(), null(), null()).where(missing)))
        if self._connection.dialect.name == "postgresql":
            self._connection.exec_driver_sql(f"ANALYZE {_changes.name}")
        total, stored, written = execute(
            select(func.count(), func.count().filter(c.is_stored), func.count(c.content))
        ).one()
        return Changes(created=total - stored, replaced=stored - (total - written), removed=total - written)

    def repeats(self, collection: CollectionRow, changes: Changes) -> Repeats:
        is_most = 2 * (self.rows_read - changes.created) > collection.document_count
        return Repeats(self._connection, "documents", collection.id, _staged, is_most=is_most)

    def count_awaited(self, collection_id: int) -> int:
        """The pending reports that name these documents."""
        return self._connection.execute(select(func.count()).where(_pending(collection_id), _IN_FILE)).scalar_one()

    def ids_still_awaited(self, collection_id: int, limit: int) -> list[str]:
        """Some that pending reports name, and the file lacks."""
        ids = select(reports.c.document_id).where(_pending(collection_id), ~_IN_FILE).distinct()
        return list(self._connection.scalars(ids.order_by(reports.c.document_id).limit(limit)))

    def first_ids(self, limit: int) -> list[str]:
        return list(self._connection.scalars(select(_staged.c.id).order_by(_staged.c.position).limit(limit)))

    def apply(self, entry: ImportRow, changes: Changes) -> None:
        """Writes what `find_changes` found into the catalogue in use. Needs the lock."""
        c, execute = _changes.c, self._connection.execute
        if changes.removed:
            removed = documents.c.id.in_(select(c.id).where(c.content.is_(None)))
            execute(delete(documents).where(in_catalogue(entry.collection_id), removed))
        dialect = sqlite if self._connection.dialect.name == "sqlite" else postgresql
        upsert = dialect.insert(documents).from_select(documents.c.keys(), _new(id_in_use(entry.collection_id), entry))
        values = {name: upsert.excluded[name] for name in VERSION}
        execute(upsert.on_conflict_do_update(index_elements=documents.primary_key, set_=values))


def keeping_earlier_versions(entry: ImportRow) -> LargeWrite:
    """Of the documents that the changes replace or remove."""
    c = _changes.c
    # An outer join makes SQLite look each change up, where it might scan the catalogue for an inner one.
    paired = _changes.outerjoin(documents, and_(in_catalogue(entry.collection_id), documents.c.id == c.id))
    key = literal(entry.id), c.content.is_(None), literal(entry.collection_id), c.id
    old = select(*key, *documents.c[VERSION]).select_from(paired).where(c.is_stored)
    return insertion(earlier_documents, old, c.id)


def noting_removals(entry: ImportRow) -> LargeWrite:
    c, noted = _changes.c, removed_documents.c
    is_noted = exists().where(noted.collection_id == entry.collection_id, noted.id == c.id)
    removed = select(literal(entry.collection_id), c.id).where(c.content.is_(None), ~is_noted)
    return insertion(removed_documents, removed, c.id)


def writing_the_spare(entry: ImportRow) -> list[LargeWrite]:
    """The whole catalogue as the changes will leave it."""
    c, spare = documents.c, spare_id(entry.collection_id)
    stored = select(spare, c.id, *c[VERSION]).where(in_catalogue(entry.collection_id))
    unchanged = stored.where(~exists().where(_changes.c.id == c.id))
    return [
        deletion(documents, in_spare(entry.collection_id)),
        # A step counts the documents that it passes over too, or one might scan the whole catalogue.
        insertion(documents, unchanged, c.id)._replace(rows=stored),
        insertion(documents, _new(spare, entry), _changes.c.id),
    ]


def _new(catalogue_id: ColumnElement[int], entry: ImportRow) -> Select[*tuple[Any, ...]]:
    c = _changes.c
    return select(catalogue_id, c.id, c.content, c.details, literal(entry.id)).where(c.content.is_not(None))


_IN_FILE = exists().where(_staged.c.id == reports.c.document_id)


def _pending(collection_id: int) -> ColumnElement[bool]:
    return and_(reports.c.collection_id == collection_id, reports.c.a.is_(None))
