"""Large writes made in short transactions, and dropping what imports leave behind."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Executable, Select, Table, delete, func, insert, select, true

from searchroc.storage import collections, imports, searches
from searchroc.storage.database import Database, checkpoint
from searchroc.storage.documents import in_standby
from searchroc.storage.rows import CollectionRow
from searchroc.storage.tables import documents, earlier_documents

ROWS_A_STEP = 20_000


class LargeWrite(NamedTuple):
    rows: Select[*tuple[Any, ...]]
    id: ColumnElement[str]
    """An index must give the rows in its order."""
    statement: Callable[[ColumnElement[bool]], Executable]
    """Writes those of the rows that meet a condition."""

    def at_once(self) -> Executable:
        return self.statement(true())


def insertion(table: Table, rows: Select[*tuple[Any, ...]], id: ColumnElement[str]) -> LargeWrite:
    return LargeWrite(rows, id, lambda some: insert(table).from_select(table.c.keys(), rows.where(some)))


def deletion(table: Table, which: ColumnElement[bool]) -> LargeWrite:
    return LargeWrite(select(table).where(which), table.c.id, lambda some: delete(table).where(which, some))


@dataclass(frozen=True)
class Steps:
    database: Database
    connection: Connection
    may_go_on: Callable[[Connection], bool]
    """Begins each transaction. It takes the collection's lock, and says whether the write is still wanted."""

    def run(self, write: LargeWrite) -> bool:
        """Says whether it came to the end."""
        after = ""
        while (step := self._first_and_last_id(write, after)) is not None:
            first, last = step
            with self.database.writing(self.connection):
                if not self.may_go_on(self.connection):
                    return False
                self.connection.execute(write.statement((write.id >= first) & (write.id <= last)))
            checkpoint(self.connection)
            after = last
        return True

    def _first_and_last_id(self, write: LargeWrite, after: str) -> tuple[str, str] | None:
        ids = write.rows.with_only_columns(write.id).where(write.id > after).order_by(write.id)
        following = ids.limit(ROWS_A_STEP).subquery().c[0]
        with self.database.reading(self.connection):
            first, last = self.connection.execute(select(func.min(following), func.max(following))).one()
        return None if last is None else (first, last)


def drop_leftovers(database: Database, collection: CollectionRow) -> None:
    def is_still_there(connection: Connection) -> bool:
        return collections.find(connection, collection.name, lock=True).id == collection.id

    def standby_is_unclaimed(connection: Connection) -> bool:
        return is_still_there(connection) and not imports.has_draft(connection, collection.id)

    searches.drop_dead_drafts(database, collection)
    with database.connect() as connection:
        with database.reading(connection):
            has_draft = imports.has_draft(connection, collection.id)
        if has_draft:
            with database.writing(connection):
                if is_still_there(connection):
                    imports.abandon_dead_draft(connection, collection.id)
        with database.reading(connection):
            past_undoing = imports.past_undoing(connection, collection.id)
        for entry in past_undoing:
            c = earlier_documents.c
            kept = (c.collection_id == collection.id) & (c.replaced_by == entry.id)
            Steps(database, connection, is_still_there).run(deletion(earlier_documents, kept))
            with database.writing(connection):
                if is_still_there(connection):
                    imports.drop_kept_rows(connection, entry)
        Steps(database, connection, standby_is_unclaimed).run(deletion(documents, in_standby(collection.id)))
    if past_undoing:
        database.drop_old_pages()
