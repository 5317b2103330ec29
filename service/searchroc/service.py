"""What every use case works with: the database, and what this process keeps in memory about it."""

from collections.abc import Callable, Iterable
from dataclasses import Field, replace
from functools import partial
from typing import Any, ClassVar, Protocol, TypeVar

from sqlalchemy import Connection

from searchroc.access.keys import KeyRing
from searchroc.access.pseudonyms import Pseudonyms
from searchroc.errors import NotFound
from searchroc.reports.scoring import Spaces
from searchroc.reports.submissions import Intake
from searchroc.settings import MEGABYTE, Settings
from searchroc.stats.ranking import ENGINE_RANK, StoredScore
from searchroc.storage import collections, searches
from searchroc.storage.cache import MemoryCache, Sized
from searchroc.storage.columns import Gap, gap_between
from searchroc.storage.database import Database
from searchroc.storage.group_commit import GroupWriter
from searchroc.storage.migrate import migrate, stored_revision
from searchroc.storage.rows import CollectionRow
from searchroc.storage.snapshot import Snapshot, read_snapshot


class _CopyInMemory(Sized, Protocol):
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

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
        wanted = frozenset(scores) - {ENGINE_RANK}
        snapshot: Snapshot = self.caught_up(
            "reports", name, partial(read_snapshot, scores=wanted), lambda old: wanted <= old.loaded_scores
        )
        return snapshot

    def caught_up(
        self,
        kind: str,
        name: str,
        read: Callable[[Connection, CollectionRow, Copy | None, Gap | None], Copy],
        is_enough: Callable[[Copy], bool] = lambda _: True,
    ) -> Copy:
        """This process's copy of one `kind` of a collection's data. `read` fills a gap, or else starts afresh."""

        def update(old: Copy | None) -> Copy:
            with self.database.reading() as connection:
                collection = collections.find(connection, name)
                # A new collection may have taken the name of a deleted one.
                if old is None or old.collection.id != collection.id or not is_enough(old):
                    return read(connection, collection, old, None)
                if old.collection.revision == collection.revision:
                    return replace(old, collection=collection)
                return read(connection, collection, old, gap_between(connection, old.collection, collection))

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
