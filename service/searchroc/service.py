"""What every use case works with: the database, and what this process keeps in memory about it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Protocol, TypeVar

from sqlalchemy import Connection

from searchroc.access.keys import KeyRing
from searchroc.access.pseudonyms import Pseudonyms
from searchroc.errors import NotFound
from searchroc.reports.scoring import Spaces
from searchroc.reports.submissions import Intake
from searchroc.settings import MEGABYTE, Settings
from searchroc.stats.ranking import StoredScore
from searchroc.storage import collections, searches
from searchroc.storage.cache import MemoryCache, Sized
from searchroc.storage.database import Database
from searchroc.storage.group_commit import GroupWriter
from searchroc.storage.migrate import migrate, stored_revision
from searchroc.storage.rows import CollectionRow
from searchroc.storage.snapshot import Snapshot, catch_up


class _CopyInMemory(Sized, Protocol):
    @property
    def collection(self) -> CollectionRow: ...


Copy = TypeVar("Copy", bound=_CopyInMemory)


class Service:
    """Opening it migrates the database; closing it finishes the writes that were accepted."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.cache = MemoryCache(settings.snapshot_memory_mb * MEGABYTE)
        self.database = Database(settings.database_url, timeout=settings.database_timeout, on_restore=self.cache.clear)
        migrate(self.database)
        self.database.hold_open()
        self.keys = KeyRing(self.database, settings)
        self.pseudonyms = Pseudonyms.of(self.database, settings.reporter_secret)
        self.spaces = Spaces()
        self.intake = Intake(self.database, self.spaces, self.pseudonyms)
        self.posted_searches = GroupWriter(partial(searches.store_posted, self.database))

    def snapshot(self, name: str, scores: Iterable[StoredScore] = ()) -> Snapshot:
        """Holds every write that any replica has acknowledged, and the values of these scores."""
        snapshot: Snapshot = self.caught_up("reports", name, partial(catch_up, scores=scores))
        return snapshot

    def caught_up(
        self, kind: str, name: str, catch_up: Callable[[Connection, CollectionRow, Copy | None], Copy]
    ) -> Copy:
        """This process's copy of one `kind` of a collection's data, after `catch_up` has read what changed."""

        def update(old: Copy | None) -> Copy:
            with self.database.reading() as connection:
                collection = collections.find(connection, name)
                # A new collection may have taken the name of a deleted one.
                return catch_up(connection, collection, old if old and old.collection.id == collection.id else None)

        try:
            return self.cache.refresh((kind, name), update)
        except NotFound:
            self.cache.forget(name)
            raise

    def check_database(self) -> None:
        with self.database.reading() as connection:
            stored_revision(connection)

    def close(self) -> None:
        self.intake.close()
        self.posted_searches.close()
        self.database.close()
