"""The log of imports. Every change needs the collection's lock."""

from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select, true, update

from searchroc import limits
from searchroc.schemas.files import IMPORTED
from searchroc.schemas.reports import LARGEST_IMPORT_ID
from searchroc.storage import query_sets, runs, searches
from searchroc.storage.rows import MICROS_A_DAY, CollectionRow, now_micros
from searchroc.storage.tables import earlier_documents, earlier_reports, imports, listed_rows, scored_by_import

# Nobody sees the last three. A draft is a catalogue's import that is not stored yet. It holds earlier versions, and
# alone may write the standby catalogue. One that will never be stored is abandoned.
Kind = Literal["reports", "documents", "searches", "query_set", "run", "searches_draft", "draft", "abandoned"]

_UNDO_MICROS = limits.UNDO_DAYS * MICROS_A_DAY
# Each step renews a draft's `imported_at`. Taking a slow import for dead only makes it start again.
_DEAD_AFTER_MICROS = 30_000_000
_STORED = select(imports).where(imports.c.kind.in_(IMPORTED))


class ImportRow(NamedTuple):
    id: int
    collection_id: int
    kind: Kind
    imported_at: int
    key_id: str | None
    label: str | None
    format: str
    last_seq: int
    created: int
    replaced: int
    removed: int
    is_kept: bool
    undone_at: int | None
    query_set: str | None
    engine: str | None
    repeats_all_up_to: int | None

    @property
    def undoable_until(self) -> int | None:
        """None once it is undone, or too old."""
        end = self.imported_at + _UNDO_MICROS
        return end if self.is_kept and now_micros() < end else None


def begin(
    connection: Connection,
    collection: CollectionRow,
    kind: Kind,
    draft: ImportRow | None = None,
    **described: str | None,
) -> ImportRow:
    """`described` gives the `key_id`, `label`, `format` and the like. The counts follow by `change`."""
    statement = (update(imports).where(imports.c.id == draft.id) if draft else insert(imports)).values(
        collection_id=collection.id,
        kind=kind,
        imported_at=now_micros(),
        last_seq=collection.last_seq,
        created=0,
        replaced=0,
        removed=0,
        is_kept=True,
        **described,
    )
    connection.execute(statement)
    own = select(imports).where(imports.c.id == draft.id if draft else imports.c.collection_id == collection.id)
    return ImportRow(*connection.execute(own.order_by(imports.c.id.desc()).limit(1)).one())


def begin_draft(connection: Connection, collection: CollectionRow) -> ImportRow:
    """If there was one already, its import has died, or will see this and start again."""
    _abandon(connection, _is_draft_of(collection.id))
    return begin(connection, collection, "draft", format="")


def renew_draft(connection: Connection, draft: ImportRow) -> bool:
    """Says whether it is still the collection's draft."""
    return bool(connection.execute(update(imports).where(_is_still(draft)).values(imported_at=now_micros())).rowcount)


def abandon_draft(connection: Connection, draft: ImportRow) -> None:
    """Unless it was stored. Its own import needs no lock for this."""
    _abandon(connection, _is_still(draft))


def abandon_dead_draft(connection: Connection, collection_id: int) -> None:
    _abandon(connection, _is_draft_of(collection_id) & ~_is_alive())


def has_draft(connection: Connection, collection_id: int, *, alive: bool = False) -> bool:
    return bool(
        connection.scalar(select(exists().where(_is_draft_of(collection_id), _is_alive() if alive else true())))
    )


def _abandon(connection: Connection, which: ColumnElement[bool]) -> None:
    connection.execute(update(imports).where(which).values(kind="abandoned"))


def _is_draft_of(collection_id: int) -> ColumnElement[bool]:
    return (imports.c.collection_id == collection_id) & (imports.c.kind == "draft")


def _is_still(draft: ImportRow) -> ColumnElement[bool]:
    return _is_draft_of(draft.collection_id) & (imports.c.id == draft.id)


def _is_alive() -> ColumnElement[bool]:
    return imports.c.imported_at > now_micros() - _DEAD_AFTER_MICROS


def change(connection: Connection, entry: ImportRow, **values: Any) -> None:
    connection.execute(update(imports).where(imports.c.id == entry.id).values(**values))


def find(connection: Connection, collection_id: int, import_id: int) -> ImportRow | None:
    statement = _STORED.where(imports.c.collection_id == collection_id, imports.c.id == import_id)
    return next((ImportRow(*row) for row in connection.execute(statement).all()), None)


def page(connection: Connection, collection_id: int, *, before: int | None, limit: int) -> list[ImportRow]:
    """The latest first."""
    statement = _STORED.where(imports.c.collection_id == collection_id).order_by(imports.c.id.desc())
    if before is not None:
        statement = statement.where(imports.c.id < min(before, LARGEST_IMPORT_ID))
    return [ImportRow(*row) for row in connection.execute(statement.limit(limit))]


def undoable(connection: Connection, collection_id: int, kind: Kind, *, after: int = 0) -> list[ImportRow]:
    """The earliest first."""
    c = imports.c
    statement = select(imports).where(c.collection_id == collection_id, c.kind == kind, c.id > after, c.is_kept)
    return [ImportRow(*row) for row in connection.execute(statement.order_by(c.id))]


def past_undoing(connection: Connection, collection_id: int) -> list[ImportRow]:
    """Those that are too old or abandoned, and for which rows are still kept."""
    c = imports.c
    old = c.imported_at <= now_micros() - _UNDO_MICROS
    statement = select(imports).where(c.collection_id == collection_id, c.is_kept, old | (c.kind == "abandoned"))
    return [ImportRow(*row) for row in connection.execute(statement)]


def drop_kept_rows(connection: Connection, entry: ImportRow) -> None:
    if replaced := query_sets.replaced_by(connection, entry.collection_id, entry.id):
        runs.remove_with_set(connection, replaced)
    kept = earlier_reports.c.replaced_by, earlier_documents.c.replaced_by
    for column in (*kept, scored_by_import.c.import_id, listed_rows.c.import_id):
        table = column.table
        connection.execute(delete(table).where(table.c.collection_id == entry.collection_id, column == entry.id))
    if entry.kind == "searches":
        searches.drop_repeats(connection, entry.collection_id, entry.id)
    change(connection, entry, is_kept=False)


def mark_undone(connection: Connection, entry: ImportRow) -> None:
    drop_kept_rows(connection, entry)
    change(connection, entry, undone_at=now_micros())
