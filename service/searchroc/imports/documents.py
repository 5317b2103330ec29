"""Importing a catalogue: the file is staged without a lock, then stored in one transaction."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import BinaryIO

from sqlalchemy import Connection

from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.catalogue.documents import UnmatchedIds, check_has_catalogue, packed_document, score_pending
from searchroc.descriptors.space import Space
from searchroc.errors import DatabaseUnavailable, InvalidInput, SearchrocError
from searchroc.formats.readers import read_documents
from searchroc.formats.reading import Reading
from searchroc.imports.notes import IDS_SHOWN, catalogue_notes, pending_notes
from searchroc.imports.tally import Tally, check_not_redefined
from searchroc.schemas.documents import Document
from searchroc.schemas.files import DocumentImportOptions, ImportSummary
from searchroc.service import Service
from searchroc.settings import MEGABYTE
from searchroc.storage import collections, documents, imports, reports
from searchroc.storage.bulk import chunks_of_text
from searchroc.storage.database import Database
from searchroc.storage.imports import ImportRow
from searchroc.storage.leftovers import Steps
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import CollectionRow
from searchroc.storage.staging import (
    DOCUMENT_TABLES,
    Changes,
    StagedDocuments,
    keeping_earlier_versions,
    noting_removals,
    staging_connection,
    writing_the_standby,
)
from searchroc.wording import counted

MOST_CHANGES_IN_PLACE = 100_000  # about a second's writing; for more, a whole new catalogue is written beside the old
TRIES = 3
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class CatalogueMerge:
    database: Database
    connection: Connection
    staged: StagedDocuments
    as_read: CollectionRow
    """The collection when the file began to be read."""
    remove_missing: bool

    def compare(self) -> tuple[CollectionRow, Changes]:
        with self.database.reading(self.connection):
            compared = collections.find(self.connection, self.as_read.name)
            check_not_redefined(compared, self.as_read)
            return compared, self._find_changes()

    def store(self, tally: Tally, space: Space, **described: str | None) -> Changes:
        """Starts again if another write changes the catalogue meanwhile. In the end it does all under the lock."""
        for _ in range(TRIES):
            while self._another_reload_is_writing():  # or each would make the other start again
                time.sleep(_POLL_SECONDS)
            compared, changes = self.compare()
            with self.database.reading(self.connection):
                repeats = self.staged.repeats(compared, changes)
            by_switch = sum(changes) > MOST_CHANGES_IN_PLACE
            with self._draft() if by_switch or changes.replaced or changes.removed else nullcontext() as draft:
                if draft:
                    self._prepare(compared, draft, by_switch)
                with self.database.writing(self.connection):
                    writer = ReportWriter(self.connection, self.as_read.name)
                    if self._still_holds(compared, draft, writer.collection):
                        entry = tally.begin_writing(writer, self.as_read, "documents", draft, **described)
                        repeats.store(entry)
                        tally.scored = self._finish(writer, entry, changes, space, by_switch=by_switch)
                        return changes
        with self.database.writing(self.connection):
            writer = ReportWriter(self.connection, self.as_read.name)
            entry = tally.begin_writing(writer, self.as_read, "documents", None, **described)
            changes = self._find_changes()
            self.staged.repeats(writer.collection, changes).store(entry)
            for write in (keeping_earlier_versions(entry), noting_removals(entry)):
                self.connection.execute(write.at_once())
            tally.scored = self._finish(writer, entry, changes, space, by_switch=False)
            return changes

    def _find_changes(self) -> Changes:
        return self.staged.find_changes(self.as_read.id, remove_missing=self.remove_missing)

    def _another_reload_is_writing(self) -> bool:
        with self.database.reading(self.connection):
            return imports.has_draft(self.connection, self.as_read.id, alive=True)

    @contextmanager
    def _draft(self) -> Iterator[ImportRow]:
        with self.database.writing(self.connection):
            now = collections.find(self.connection, self.as_read.name, lock=True)
            check_not_redefined(now, self.as_read)
            draft = imports.begin_draft(self.connection, now)
        try:
            yield draft
        finally:
            with suppress(DatabaseUnavailable), self.database.writing() as connection:  # else it is soon taken for dead
                imports.abandon_draft(connection, draft)

    def _prepare(self, compared: CollectionRow, draft: ImportRow, by_switch: bool) -> None:
        """Copies what an undo will need, and perhaps the new catalogue. Stops once that is in vain."""

        def is_wanted(connection: Connection) -> bool:
            return self._still_holds(compared, draft, collections.find(connection, compared.name, lock=True))

        steps = Steps(self.database, self.connection, is_wanted)
        standby = writing_the_standby(draft) if by_switch else []
        for write in (keeping_earlier_versions(draft), noting_removals(draft), *standby):
            if not steps.run(write):
                break

    def _still_holds(self, compared: CollectionRow, draft: ImportRow | None, now: CollectionRow) -> bool:
        """Once false, it stays false."""
        check_not_redefined(now, self.as_read)
        is_unchanged = now.catalogue_revision == compared.catalogue_revision
        return is_unchanged and (draft is None or imports.renew_draft(self.connection, draft))

    def _finish(
        self, writer: ReportWriter, entry: ImportRow, changes: Changes, space: Space, *, by_switch: bool
    ) -> int:
        """Gives the number of pending reports that it scored."""
        connection, collection, scored = self.connection, writer.collection, 0
        if any(changes):
            if by_switch:
                collections.change(connection, collection, catalogue_side=-collection.catalogue_side)
            else:
                self.staged.apply(entry, changes)
            documents.record_change(connection, collection, added=changes.created - changes.removed)
            scored = score_pending(writer, space)
        imports.change(connection, entry, **changes._asdict())
        writer.finish()
        return scored


def import_document_file(
    service: Service, name: str, options: DocumentImportOptions, file: BinaryIO, caller: Caller = LOCAL_OPERATOR
) -> ImportSummary:
    reading = read_documents(file, options, max_bytes=service.settings.max_file_mb * MEGABYTE)
    return import_documents(service, name, options, reading, caller)


def import_documents(
    service: Service,
    name: str,
    options: DocumentImportOptions,
    reading: Reading[Document],
    caller: Caller = LOCAL_OPERATOR,
) -> ImportSummary:
    tally = Tally(options, caller)
    with staging_connection(service.database, DOCUMENT_TABLES) as connection:
        staged = StagedDocuments(connection)
        with service.database.reading(connection):
            collection = collections.find(connection, name)
            space = service.spaces.of(connection, collection)
        check_has_catalogue(space)
        for chunk in chunks_of_text(_packed(reading, space, tally), lambda row: row):
            with service.database.reading(connection):
                staged.add(chunk)
        tally.fail_if_bad()
        if options.remove_missing:
            _check_is_whole(reading, staged, tally)

        with service.database.reading(connection):
            before = collections.find(connection, name)
            repeated = staged.drop_superseded()
            tally.scored = staged.count_awaited(collection.id)
            if awaited := staged.ids_still_awaited(collection.id, IDS_SHOWN):
                none_matches = not (tally.scored or reports.any_catalogued(connection, collection.id))
                ids = UnmatchedIds(awaited, staged.first_ids(IDS_SHOWN))
                tally.notes += pending_notes(before.pending_count - tally.scored, ids, none_matches=none_matches)
        merge = CatalogueMerge(service.database, connection, staged, collection, options.remove_missing)
        if options.dry_run:
            _, changes = merge.compare()
        else:
            changes = merge.store(tally, space, format=reading.format, label=options.label)
    tally.created, tally.replaced, tally.removed = changes
    tally.duplicates = staged.rows_read - changes.created - changes.replaced
    tally.notes += catalogue_notes(repeated, changes.removed, before.document_count)
    return tally.summary(reading)


def _check_is_whole(reading: Reading[Document], staged: StagedDocuments, tally: Tally) -> None:
    if any(note.code == "incomplete_harvest" for note in reading.notes):
        raise InvalidInput(
            "the file is one page of a harvest, so `remove_missing` would remove the rest. Nothing changed"
        )
    if tally.bad:
        raise InvalidInput(
            f"with {counted(tally.bad, 'bad row')} skipped, `remove_missing` would remove records that the file holds. "
            f"Nothing was stored; mend the file, or import it without that. The first is at {tally.faults[0]}",
            faults=tally.faults,
        )
    if not staged.rows_read:
        raise InvalidInput("the file holds no record, so `remove_missing` would empty the catalogue. Nothing changed")


def _packed(reading: Reading[Document], space: Space, tally: Tally) -> Iterator[tuple[str, str, str | None]]:
    for line, document in tally.good_rows(reading):
        assert document.id is not None
        try:
            yield document.id, *packed_document(document, space)
        except SearchrocError as error:
            tally.reject_line(line, error)
