"""Splits a collection's stored reports into words again: for another analyzer, or after the rules changed."""

import logging
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress

from sqlalchemy import Connection, select

from searchroc.descriptors.analyzers import RULES, RULES_STAMP
from searchroc.descriptors.space import Space
from searchroc.errors import Conflict, InvalidInput, NotFound, SearchrocError
from searchroc.reports.scoring import redescribed
from searchroc.schemas.collections import Reanalysis, ReanalysisOptions
from searchroc.service import Service
from searchroc.storage import collections, documents, reports
from searchroc.storage.bulk import CHUNK, chunks
from searchroc.storage.database import Database
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import CollectionRow, ReportRow, Stored, now_micros, unpack_content
from searchroc.storage.tables import changes
from searchroc.wording import counted

logger = logging.getLogger(__name__)

_REWRITTEN_AT_ONCE = 200  # a report may be a megabyte


def reanalyze(service: Service, name: str, options: ReanalysisOptions) -> Reanalysis:
    """All or nothing."""
    with service.database.reading() as connection:
        before = collections.find(connection, name)
        analyzer = options.analyzer or before.analyzer
        vocabulary = collections.vocabulary_of(connection, before)
        space = Space(analyzer, vocabulary, before.dimensions, is_stored=analyzer == before.analyzer)
        _check_catalogue(connection, before, space)
        seqs = array("q", _outdated(connection, before, space))
    changed = len(seqs)
    if not options.dry_run:
        with service.database.writing() as connection:
            writer = ReportWriter(connection, name)
            if writer.collection.catalogue_revision != before.catalogue_revision:
                _check_catalogue(connection, writer.collection, space)
            now, changed = _rewrite(writer, before, seqs, space)
            collections.change(connection, now, analyzer=analyzer)
    return Reanalysis(analyzer=analyzer, changed=changed, dry_run=options.dry_run)


def reanalyze_after_upgrade(database: Database) -> None:
    """Brings every collection to this process's rules, so that old and new reports are never scored differently."""
    with database.reading() as connection:
        names = [row.name for row in collections.find_all(connection) if row.rules_stamp != RULES_STAMP]
    for name in names:
        logger.info("reanalyzing the collection %s with %s", name, RULES)
        with suppress(Conflict, NotFound):  # a replica that started with this one was first
            _upgrade(database, name)


def _upgrade(database: Database, name: str) -> None:
    with database.reading() as connection:
        before = collections.find(connection, name)
        vocabulary = collections.vocabulary_of(connection, before)
        space = Space(before.analyzer, vocabulary, before.dimensions, is_stored=True)
        seqs = array("q", _outdated(connection, before, space))
    with database.writing() as connection:
        now, changed = _rewrite(ReportWriter(connection, name), before, seqs, space)
        if changed:
            collections.change(connection, now, reanalyzed_at=now_micros(), reanalyzed_reports=changed)
    if changed:
        logger.warning("%s of %s got other descriptors, so its figures may move", counted(changed, "report"), name)


def _refusal(what: str, error: SearchrocError) -> InvalidInput:
    return InvalidInput(f"{what} does not suit this analyzer ({error.detail}). Nothing was changed; mend or delete it")


def _check_catalogue(connection: Connection, collection: CollectionRow, space: Space) -> None:
    """A record past a limit shows that the analyzer is the wrong one."""
    for document_id, content in documents.all_contents(connection, collection.id):
        try:
            space.describe(unpack_content(content), "document", is_stored=space.is_stored)
        except SearchrocError as error:
            raise _refusal(f"the document {document_id!r}", error) from None


def _redescribed(row: ReportRow, space: Space) -> ReportRow:
    """Only another analyzer can be refused. An upgrade must open all that was stored."""
    try:
        return redescribed(row, space, within_limits=not space.is_stored)
    except SearchrocError as error:
        raise _refusal(f"the report {row.id!r}", error) from None


def _outdated(connection: Connection, collection: CollectionRow, space: Space) -> Iterator[int]:
    """They are found without the lock, so new reports wait only while these are rewritten."""
    after = 0
    while page := reports.page(connection, collection.id, after=after, limit=CHUNK):
        yield from (seq for seq, row in page if _redescribed(row, space) != row)
        after = page[-1].seq


def _written_since(connection: Connection, then: CollectionRow, now: CollectionRow) -> list[int]:
    replaced = select(changes.c.seq).where(changes.c.collection_id == now.id, changes.c.revision > then.revision)
    return [*connection.scalars(replaced), *range(then.last_seq + 1, now.last_seq + 1)]


def _rewrite(
    writer: ReportWriter, before: CollectionRow, seqs: Iterable[int], space: Space
) -> tuple[CollectionRow, int]:
    """Gives the collection as it then stands, and how many reports changed."""
    connection, now, changed = writer.connection, writer.collection, 0
    if (now.id, now.space_revision) != (before.id, before.space_revision):
        raise Conflict("the collection was redefined meanwhile. Nothing was changed; reanalyze it again")
    for chunk in chunks([*seqs, *_written_since(connection, before, now)], _REWRITTEN_AT_ONCE):
        for seq, row in reports.by_seq(connection, now.id, chunk).items():
            if (new := _redescribed(row, space)) != row:
                writer.replace(Stored(seq, row), new)
                changed += 1
        writer.flush()
    settings = {"space_revision": now.space_revision + 1, "rules_stamp": RULES_STAMP}
    return collections.change(connection, writer.finish(), **settings), changed
