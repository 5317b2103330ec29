"""Importing reports: the file is staged without a lock, then merged in one transaction."""

from collections.abc import Callable, Iterator, Mapping
from typing import BinaryIO

from sqlalchemy import Connection

from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.catalogue.documents import UnmatchedIds, score_pending
from searchroc.descriptors.space import Space
from searchroc.errors import Forbidden, SearchrocError
from searchroc.formats.readers import read_reports
from searchroc.formats.reading import Reading
from searchroc.imports.notes import (
    IDS_SHOWN,
    Replacements,
    SameIds,
    lookalike_notes,
    pending_notes,
    scale_notes,
    time_notes,
    title_notes,
)
from searchroc.imports.row_ids import derived_ids, scoped_id
from searchroc.imports.tally import Tally
from searchroc.reports.erasure import retention_cutoff
from searchroc.reports.scoring import (
    as_replacement_of,
    catalogue_for,
    differences,
    score_report,
    syntax_notes,
    was_migrated,
    with_max_grade,
)
from searchroc.schemas.files import ImportSummary, ReportImportOptions
from searchroc.schemas.reports import Report
from searchroc.service import Service
from searchroc.settings import MEGABYTE
from searchroc.storage import collections, earlier_versions, imports, reports
from searchroc.storage.bulk import chunks_of_text
from searchroc.storage.imports import ImportRow
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import ReportRow, Stored, pack_content
from searchroc.storage.staging import REPORT_TABLES, DerivedIds, StagedReports, staging_connection


def import_report_file(
    service: Service,
    name: str,
    options: ReportImportOptions,
    file: BinaryIO,
    topics: BinaryIO | None = None,
    run: BinaryIO | None = None,
    caller: Caller = LOCAL_OPERATOR,
) -> ImportSummary:
    def read(space: Space) -> Reading[Report]:
        vectors, max_bytes = space.fixed_dimensions is not None, service.settings.max_file_mb * MEGABYTE
        return read_reports(file, options, topics=topics, run=run, vectors=vectors, max_bytes=max_bytes)

    return import_reports(service, name, options, read, caller)


def import_reports(
    service: Service,
    name: str,
    options: ReportImportOptions,
    read: Callable[[Space], Reading[Report]],
    caller: Caller = LOCAL_OPERATOR,
) -> ImportSummary:
    tally = Tally(options, caller)
    with staging_connection(service.database, REPORT_TABLES) as connection:
        staged = StagedReports(connection)
        with service.database.reading(connection):
            collection = collections.find(connection, name)
            space = service.spaces.of(connection, collection)
        reading = read(space)
        misread_rows = titles_only = 0
        misread_query: object = ""
        for chunk in chunks_of_text(tally.good_rows(reading), lambda row: (row[1].query, row[1].document)):
            # A short transaction each time, since a long one would keep SQLite's log from being recycled.
            with service.database.reading(connection):
                # Beside an id, a title alone only says which record is meant. The catalogue has the rest of it.
                bare_titles = reading.columns.keys() & {"title", "keywords", "document"} == {"title"}
                named = (_by_id_alone(report) if bare_titles else report for _, report in chunk)
                catalogue = catalogue_for(connection, collection.id, named)
                staged.add(*_scored(service, catalogue, chunk, space, options, tally, bare_titles=bare_titles))
            if bare_titles:
                titles_only += sum(bool(each.document_id) and each.document_id not in catalogue for _, each in chunk)
            misread = [report.query for _, report in chunk if space.misreads(report.query, report.document)]
            misread_rows, misread_query = misread_rows + len(misread), misread_query or next(iter(misread), "")
        tally.fail_if_bad()

        with service.database.reading(connection):
            none_matches = not staged.any_catalogued()
            if staged.settle_ids(collection):
                _drop_superseded(staged, tally)
            max_grade, repeats = staged.top_of_scale(), staged.repeats(collection)
            replacements, same_ids = _drop_unchanged(connection, staged, collection.id, max_grade, tally)
            remaining = staged.count(retention_cutoff(collection))
            new_rows = remaining.scored + remaining.pending - replacements.count
            tally.notes += lookalike_notes(staged, new_rows, same_ids, collection, options.source)
            missing = staged.missing_document_ids(IDS_SHOWN) if remaining.pending else []
            ids = UnmatchedIds(missing, reports.first_document_ids(connection, collection.id, IDS_SHOWN))
        tally.notes += syntax_notes(misread_rows, misread_query) + replacements.notes() + scale_notes(max_grade)
        tally.notes += title_notes(titles_only)
        tally.notes += time_notes(remaining.undated - replacements.keep_their_time, remaining.expired, collection)
        if options.dry_run:
            tally.created = new_rows
            tally.replaced += replacements.count
            tally.pending = remaining.pending - replacements.keep_their_document
        else:
            with service.database.writing(connection):
                writer = ReportWriter(connection, name)
                entry = tally.begin_writing(writer, collection, "reports", format=reading.format, label=options.label)
                repeats.store(entry)
                may_replace = replacements.count or writer.collection.revision != collection.revision
                replaced = _replace_stored(writer, entry, staged, max_grade, tally) if may_replace else 0
                scored, pending = staged.move_into(writer, entry.id, max_grade)
                tally.created, tally.pending = scored + pending, tally.pending + pending
                if tally.pending and writer.collection.catalogue_revision != collection.catalogue_revision:
                    tally.pending -= score_pending(writer, space)  # documents that arrived while the file was read
                writer.finish()
                imports.change(connection, entry, created=tally.created, replaced=replaced)
            tally.replaced += replaced
            service.intake.reports_created += tally.created
    tally.notes += pending_notes(tally.pending, ids, none_matches=none_matches)
    return tally.summary(reading)


def _scored(
    service: Service,
    catalogue: Mapping[str, str],
    chunk: list[tuple[int, Report]],
    space: Space,
    options: ReportImportOptions,
    tally: Tally,
    *,
    bare_titles: bool,
) -> tuple[list[tuple[DerivedIds | None, ReportRow]], list[str]]:
    rows: list[tuple[DerivedIds | None, ReportRow]] = []
    terms: list[str] = []
    source, caller = options.source, tally.caller
    for line, report in chunk:
        report_id = scoped_id(report.id, source) if source and report.id else report.id or ""
        in_full = _by_id_alone(report) if bare_titles and report.document_id in catalogue else report
        try:
            row = score_report(in_full, report_id, space, service.pseudonyms, catalogue, caller, terms)
        except SearchrocError as error:
            tally.reject_line(line, error)
        else:
            caller.check_may_send(row.origin)
            # A row's id depends on the file alone, whatever the catalogue held.
            sent = (
                row
                if in_full is report
                else row._replace(from_catalogue=False, document=pack_content(report.document or ""))
            )
            rows.append((None if report.id else derived_ids(sent, source), row))
    return rows, terms


def _by_id_alone(report: Report) -> Report:
    return report.model_copy(update={"document": None}) if report.document else report


def _paired_with_stored(
    connection: Connection, staged: StagedReports, collection_id: int
) -> Iterator[list[tuple[Stored, Stored]]]:
    """Chunks of staged rows, each with the stored report that has its id."""
    for chunk in staged.already_stored(collection_id):
        known = reports.by_id(connection, collection_id, [new.row.id for new in chunk])
        yield [(new, known[new.row.id]) for new in chunk]


def _drop_superseded(staged: StagedReports, tally: Tally) -> None:
    for pairs in staged.superseded():
        differing = sum(bool(differences(later.row, earlier.row)) for earlier, later in pairs)
        tally.replaced += differing
        tally.duplicates += len(pairs) - differing
        staged.drop([earlier for earlier, _ in pairs])


def _drop_unchanged(
    connection: Connection, staged: StagedReports, collection_id: int, max_grade: float | None, tally: Tally
) -> tuple[Replacements, SameIds]:
    """Drops the rows that equal their stored report, and describes those that would replace theirs."""
    replacements, same_ids = Replacements(), SameIds()
    for pairs in _paired_with_stored(connection, staged, collection_id):
        same_ids.add(pairs)
        same = []
        for new, old in pairs:
            if fields := _changed_fields(new.row, old.row, max_grade, tally.caller):
                replacements.add(new.row, old.row, fields)
            else:
                same.append(new)
        staged.drop(same)
        tally.duplicates += len(same)
    return replacements, same_ids


def _changed_fields(new: ReportRow, old: ReportRow, max_grade: float | None, caller: Caller) -> list[str]:
    if caller.role == "staff" and old.origin != "staff":
        raise Forbidden(f"a staff key cannot change the reader's report {old.id!r}; import the file with a `source`")
    # A migrated row may have got its scale from other rows than this file's.
    return differences(new if was_migrated(old) else with_max_grade(new, max_grade), old)


def _replace_stored(
    writer: ReportWriter, entry: ImportRow, staged: StagedReports, max_grade: float | None, tally: Tally
) -> int:
    replaced = 0
    for pairs in _paired_with_stored(writer.connection, staged, writer.collection.id):
        changed = [(new, old) for new, old in pairs if _changed_fields(new.row, old.row, max_grade, tally.caller)]
        earlier_versions.keep_reports(writer.connection, entry, [old for _, old in changed])
        for new, old in changed:
            row = with_max_grade(as_replacement_of(new.row, old.row), max_grade)._replace(import_id=entry.id)
            tally.pending += writer.replace(old, row).row.pending
        replaced += len(changed)
        tally.duplicates += len(pairs) - len(changed)
        staged.drop([new for new, _ in pairs])
        writer.flush()
    return replaced
