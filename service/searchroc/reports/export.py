"""Exporting a collection's reports."""

from collections.abc import Iterator

from searchroc.errors import NotFound
from searchroc.formats.exports import write_reports
from searchroc.reports.filters import stored_filter
from searchroc.reports.records import sent_fields
from searchroc.schemas.files import ExportOptions
from searchroc.schemas.reports import Report
from searchroc.service import Service
from searchroc.storage import collections, reports
from searchroc.storage.bulk import CHUNK
from searchroc.storage.reports import ReportFilter
from searchroc.storage.rows import CollectionRow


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
