"""Applies the newest rules, or another analyzer, to a collection's stored reports: all or nothing."""

from array import array
from collections.abc import Iterator

from sqlalchemy import Connection, select

from searchroc.descriptors.space import Space
from searchroc.errors import Conflict, InvalidInput, SearchrocError
from searchroc.reports.scoring import redescribed
from searchroc.schemas.collections import Reanalysis, ReanalysisOptions
from searchroc.service import Service
from searchroc.storage import collections, documents, reports
from searchroc.storage.bulk import CHUNK, chunks
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import CollectionRow, ReportRow, Stored, unpack_content
from searchroc.storage.tables import changes

_REWRITTEN_AT_ONCE = 200  # a report may be a megabyte


def reanalyze(service: Service, name: str, options: ReanalysisOptions) -> Reanalysis:
    """The reports that change are found without the lock, so new reports wait only while those are rewritten."""
    with service.database.reading() as connection:
        before = collections.find(connection, name)
        analyzer = options.analyzer or before.analyzer
        space = Space(analyzer, collections.vocabulary_of(connection, before), before.dimensions)
        _check_catalogue(connection, before, space)
        seqs = array("q", _outdated(connection, before, space))
    changed = len(seqs)
    if not options.dry_run:
        with service.database.writing() as connection:
            ledger = ReportWriter(connection, name)
            now = ledger.collection
            if (now.id, now.space_revision) != (before.id, before.space_revision):
                raise Conflict("the collection was redefined meanwhile. Nothing was changed; reanalyze it again")
            if now.catalogue_revision != before.catalogue_revision:
                _check_catalogue(connection, now, space)
            changed = _rewrite(ledger, [*seqs, *_written_since(connection, before, now)], space)
            settings = {"analyzer": analyzer, "analyzer_version": space.version}
            collections.change(connection, ledger.finish(), space_revision=now.space_revision + 1, **settings)
    return Reanalysis(analyzer=analyzer, analyzer_version=space.version, changed=changed, dry_run=options.dry_run)


def _refusal(what: str, error: SearchrocError) -> InvalidInput:
    return InvalidInput(f"{what} does not suit this analyzer ({error.detail}). Nothing was changed; mend or delete it")


def _check_catalogue(connection: Connection, collection: CollectionRow, space: Space) -> None:
    """Documents are analysed when a report names them, and that must not fail."""
    for document_id, content in documents.all_contents(connection, collection.id):
        try:
            space.describe(unpack_content(content), "document")
        except SearchrocError as error:
            raise _refusal(f"the document {document_id!r}", error) from None


def _redescribed(row: ReportRow, space: Space) -> ReportRow:
    try:
        return redescribed(row, space)
    except SearchrocError as error:
        raise _refusal(f"the report {row.id!r}", error) from None


def _outdated(connection: Connection, collection: CollectionRow, space: Space) -> Iterator[int]:
    after = 0
    while page := reports.page(connection, collection.id, after=after, limit=CHUNK):
        yield from (seq for seq, row in page if _redescribed(row, space) != row)
        after = page[-1].seq


def _written_since(connection: Connection, then: CollectionRow, now: CollectionRow) -> list[int]:
    replaced = select(changes.c.seq).where(changes.c.collection_id == now.id, changes.c.revision > then.revision)
    return [*connection.scalars(replaced), *range(then.last_seq + 1, now.last_seq + 1)]


def _rewrite(ledger: ReportWriter, seqs: list[int], space: Space) -> int:
    changed = 0
    for chunk in chunks(seqs, _REWRITTEN_AT_ONCE):
        for seq, row in reports.by_seq(ledger.connection, ledger.collection.id, chunk).items():
            if (new := _redescribed(row, space)) != row:
                ledger.replace(Stored(seq, row), new)
                changed += 1
        ledger.flush()
    return changed
