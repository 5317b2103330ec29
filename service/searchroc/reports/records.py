"""Storing, reading, exporting and removing reports, and turning a caller's filters and cursor into stored values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from searchroc.access import pseudonyms
from searchroc.access.keys import Caller
from searchroc.descriptors.space import WrongLength
from searchroc.errors import InvalidInput, NotFound
from searchroc.formats.exports import write_reports
from searchroc.reports.scoring import dimensions_of, syntax_notes
from searchroc.reports.submissions import Accepted, Submission
from searchroc.schemas.base import Note, duration_of
from searchroc.schemas.files import ExportOptions
from searchroc.schemas.reports import (
    Acknowledgement,
    BatchReceipt,
    Counts,
    Descriptors,
    Erasure,
    PageParams,
    Receipt,
    Report,
    ReportDetail,
    ReportFilters,
    ReportPage,
    ReportPageParams,
    StoredReport,
)
from searchroc.service import Service
from searchroc.stats.measures import MEASURES, find_measure
from searchroc.storage import collections, earlier_versions, reports
from searchroc.storage.bulk import CHUNK
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.reports import ReportFilter, spellings
from searchroc.storage.rows import (
    CollectionRow,
    ReportRow,
    from_micros,
    now_micros,
    to_micros,
    unpack_content,
    unpack_descriptors,
    unpack_scores,
)


def stored_filter(service: Service, connection: Connection, collection_id: int, given: ReportFilters) -> ReportFilter:
    equal = {
        "engine": given.engine,
        "query_id": given.query_id,
        "document_id": given.document_id,
        "reporter": given.reporter and service.pseudonyms.hash(given.reporter),
        "submitted_by": given.key_id,
        "origin": given.origin,
        "assumed": False if given.origin else None,
        "import_id": given.import_id,
    }
    exact = ReportFilter(
        {column: [value] for column, value in equal.items() if value is not None}, *period_in_micros(given)
    )
    texts = {
        column: spellings(connection, collection_id, column, text, among=exact)
        for column, text in (("query", given.query), ("document", given.document))
        if text is not None
    }
    return replace(exact, one_of={**exact.one_of, **texts})


def period_in_micros(given: ReportFilters) -> tuple[int | None, int | None]:
    start = to_micros(given.from_) if given.from_ else None
    ends = [to_micros(given.to) + 1] if given.to else []
    if given.last:
        latest = to_micros(given.to) if given.to else now_micros()
        start, ends = latest - int(duration_of(given.last).total_seconds()) * 1_000_000 + 1, [latest + 1]
    if isinstance(given, Erasure) and given.before:
        ends.append(to_micros(given.before))
    return start, min(ends, default=None)


def cursor_position(params: PageParams) -> int:
    if params.cursor is None:
        return 0
    if not (params.cursor.isascii() and params.cursor.isdigit()):
        raise InvalidInput.at("cursor", "send the `next` of the page before, unchanged")
    return int(params.cursor)


def next_cursor(end: int, total: int) -> str | None:
    """For a list that is paged by place, and whose page stops before `end`."""
    return str(end) if end < total else None


_RANDOM_UUID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}", re.IGNORECASE)


async def store_report(
    service: Service,
    name: str,
    report: Report,
    caller: Caller,
    *,
    replacing: str | None = None,
    version: int | None = None,
) -> tuple[Receipt | Acknowledgement, bool]:
    """Answers once the report is on disk, and says whether it is new. `replacing` is the id of a PUT."""
    if replacing is not None:
        if report.id not in (None, replacing):
            raise InvalidInput.at("id", "it differs from the id in the path; leave it out")
        report = report.model_copy(update={"id": replacing})
    is_public = caller.is_public
    if is_public and report.id is not None and not _RANDOM_UUID.fullmatch(report.id):
        raise InvalidInput.at("id", "every reader shares a submit key, so its ids must be random (version 4) UUIDs")
    submission = Submission([report], False, replacing is not None, caller, version)
    try:
        accepted = await service.intake.submit(name, submission)
    except WrongLength as error:
        if not is_public:
            raise
        raise InvalidInput.at(error.faults[0].field or "query", "not a vector of this collection's length") from None
    return Acknowledgement(id=accepted.rows[0].id) if is_public else _receipt(accepted), accepted.created[0]


async def store_batch(service: Service, name: str, batch: Sequence[Report], caller: Caller) -> BatchReceipt:
    accepted = await service.intake.submit(name, Submission(batch, is_batch=True, caller=caller))
    new = [row for row, created in zip(accepted.rows, accepted.created, strict=True) if created]
    return BatchReceipt(created=len(new), duplicates=len(batch) - len(new), pending=sum(row.pending for row in new))


def read_report(service: Service, name: str, report_id: str) -> ReportDetail:
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        stored = reports.by_id(connection, collection.id, [report_id]).get(report_id)
        space = service.spaces.of(connection, collection)
    if stored is None:
        raise _no_such_report(name, report_id)
    row, counts = stored.row, _counts(stored.row, collection)
    fields = _fields(row, collection)
    is_misread = space.misreads(fields["query"], fields["document"])
    return ReportDetail(
        **fields,
        import_id=row.import_id,
        descriptors=Descriptors(
            query=unpack_descriptors(row.query_descriptors),
            document=None if row.pending else unpack_descriptors(row.document_descriptors),
        ),
        dissimilarities=counts and {key: each.dissimilarity(**dict(counts)) for key, each in MEASURES.items()},
        notes=_notes(row) + syntax_notes(is_misread, fields["query"]),
    )


def list_reports(service: Service, name: str, params: ReportPageParams) -> ReportPage:
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        conditions, after = stored_filter(service, connection, collection.id, params).on(), cursor_position(params)
        found = reports.page(
            connection, collection.id, *conditions, after=after, limit=params.limit, newest_first=params.newest_first
        )
        has_more = found and reports.any_follows(
            connection, collection.id, *conditions, after=found[-1].seq, newest_first=params.newest_first
        )
    items = [StoredReport(**_fields(stored.row, collection)) for stored in found]
    return ReportPage(items=items, next=str(found[-1].seq) if has_more else None)


def count_reports(service: Service, name: str, filters: ReportFilters) -> int:
    with service.database.reading() as connection:
        collection_id = collections.find(connection, name).id
        conditions = stored_filter(service, connection, collection_id, filters).on()
        return reports.count(connection, collection_id, *conditions)


def delete_report(service: Service, name: str, report_id: str) -> None:
    with service.database.deleting() as connection:
        writer = ReportWriter(connection, name)
        stored = reports.by_id(connection, writer.collection.id, [report_id]).get(report_id)
        if stored is None:
            raise _no_such_report(name, report_id)
        writer.remove(stored)
        earlier_versions.erase_versions_of(connection, writer.collection.id, [report_id])
        writer.finish()


def empty_side_notes(query_size: int, document_size: int) -> list[Note]:
    return [
        Note(
            code="empty_text",
            message=f"The {side} has no descriptors: it is empty, or holds only punctuation, function words or "
            "words outside the vocabulary. It shares nothing with anything.",
        )
        for side, size in (("query", query_size), ("document", document_size))
        if not size
    ]


def _no_such_report(name: str, report_id: str) -> NotFound:
    return NotFound(f"collection {name!r} has no report {report_id!r}; check the id, and percent-encode it")


def _counts(row: ReportRow, collection: CollectionRow) -> Counts | None:
    if row.a is None or row.b is None or row.c is None:
        return None
    # N may already have shrunk if the same commit replaced this report.
    return Counts(a=row.a, b=row.b, c=row.c, d=max(0, dimensions_of(collection) - row.a - row.b - row.c))


def _notes(row: ReportRow) -> list[Note]:
    if row.pending:
        message = "The catalogue does not hold this document yet. The report joins the analyses when it does."
        return [Note(code="pending_reports", message=message), *empty_side_notes(len(row.query_descriptors), 1)]
    return empty_side_notes(len(row.query_descriptors), len(row.document_descriptors or ""))


def _receipt(accepted: Accepted) -> Receipt:
    row, collection = accepted.rows[0], accepted.collection
    counts, measure = _counts(row, collection), find_measure(collection.measure)
    return Receipt(
        id=row.id,
        pending=row.pending,
        counts=counts,
        measure=measure.name,
        dissimilarity=counts and measure.dissimilarity(counts.a, counts.b, counts.c, counts.d),
        notes=_notes(row),
    )


def sent_fields(row: ReportRow) -> dict[str, Any]:
    """A stored report's fields as a caller would send them, with the document that it was scored against."""
    plain = ("id", "relevant", "document_id", "query_id", "grade", "rank", "score", "engine", "from_run")
    return {field: getattr(row, field) for field in plain} | {
        "query": unpack_content(row.query),
        "document": None if row.document is None else unpack_content(row.document),
        "reporter": pseudonyms.show(row.reporter),
        "reported_at": from_micros(row.reported_at or 0),
        "origin": row.origin,
        "max_grade": row.max_grade,
        "scores": unpack_scores(row.scores) or None,
    }


def _fields(row: ReportRow, collection: CollectionRow) -> dict[str, Any]:
    fields = sent_fields(row) | {"catalogued_as": None, "pending": row.pending, "counts": _counts(row, collection)}
    fields |= {"key_id": row.submitted_by, "origin": None if row.assumed else row.origin}
    if row.from_catalogue:
        fields["document"], fields["catalogued_as"] = None, fields["document"]
    return fields


def export_reports(service: Service, name: str, options: ExportOptions) -> Iterator[bytes]:
    """An unknown collection is an error now, before any byte is sent."""
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        which = stored_filter(service, connection, collection.id, options)
        score_names = reports.score_names(connection, collection.id, *which.on()) if options.format == "csv" else []
    return write_reports(_reports(service, collection, which), options.format, score_names)


def _reports(service: Service, collection: CollectionRow, which: ReportFilter) -> Iterator[Report]:
    """A transaction for each page, so that a slow download holds nothing."""
    after = 0
    while True:
        with service.database.reading() as connection:
            page = reports.page(connection, collection.id, *which.on(), after=after, limit=CHUNK)
            # The error breaks the download off, so that a part cannot pass for the whole.
            if not page and collection.id not in (each.id for each in collections.find_all(connection)):
                raise NotFound(f"collection {collection.name!r} was deleted during its export")
        if not page:
            return
        yield from (Report.model_construct(**sent_fields(stored.row)) for stored in page)
        after = page[-1].seq
