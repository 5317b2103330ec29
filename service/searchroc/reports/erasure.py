"""Erasing reports on request or by age, with the earlier versions that are kept for undoing imports."""

from collections.abc import Callable
from contextlib import suppress

from searchroc.errors import NotFound
from searchroc.reports.filters import period_in_micros, stored_filter
from searchroc.reports.records import count_reports
from searchroc.reports.scoring import redate_future_reports
from searchroc.schemas.reports import Erased, Erasure
from searchroc.service import Service
from searchroc.storage import collections, earlier_versions, reports, searches
from searchroc.storage.bulk import CHUNK
from searchroc.storage.leftovers import drop_leftovers
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.reports import ReportFilter
from searchroc.storage.rows import MICROS_A_DAY, CollectionRow, from_micros, now_micros

_FilterFor = Callable[[CollectionRow], ReportFilter | None]
"""What to erase, given the collection as it stands under the lock; None for nothing."""


def erase_reports(service: Service, name: str, erasure: Erasure) -> Erased:
    searched = _erase_searches(service, name, erasure)
    if erasure.dry_run:
        return Erased(erased=count_reports(service, name, erasure), searches=searched, dry_run=True)
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        which = stored_filter(service, connection, collection.id, erasure)
    return Erased(erased=_erase(service, collection, lambda _: which, every_version=True), searches=searched)


def _erase_searches(service: Service, name: str, erasure: Erasure) -> int:
    """A search has only a wording and a day, so it meets no other filter. Whole days go, even for a part of one."""
    given = {field for field, value in erasure if value is not None}
    if erasure.query is None or not given <= {"query", "from_", "to", "last", "before", "dry_run"}:
        return 0
    (start, end), always = period_in_micros(erasure), searches.Days()
    first = always.first if start is None else from_micros(start).toordinal()
    days = searches.Days(first, always.last if end is None else from_micros(end - 1).toordinal())
    with service.database.reading() if erasure.dry_run else service.database.writing() as connection:
        collection = collections.find(connection, name, lock=not erasure.dry_run)
        erased = searches.erase(connection, collection.id, erasure.query, days, dry_run=erasure.dry_run)
    if erased and not erasure.dry_run:
        service.database.drop_old_pages(rewrite=True)
    return erased


def retention_cutoff(collection: CollectionRow) -> int | None:
    return now_micros() - collection.retention_days * MICROS_A_DAY if collection.retention_days else None


def apply_retention(service: Service, collection: CollectionRow) -> None:
    """An earlier version goes by its own date, so an import with wrong dates can be undone after they have expired."""
    if collection.retention_days:
        redate_future_reports(service.database, collection.name)
    _erase(service, collection, _expired, every_version=False)
    searches.apply_retention(service.database, collection)


def apply_all_retention(service: Service) -> None:
    with service.database.reading() as connection:
        rows = collections.find_all(connection)
    for collection in rows:
        with suppress(NotFound):  # deleted meanwhile
            apply_retention(service, collection)
            drop_leftovers(service.database, collection)


def _expired(collection: CollectionRow) -> ReportFilter | None:
    cutoff = retention_cutoff(collection)
    return None if cutoff is None else ReportFilter({"origin": ["reader", "click"]}, end=cutoff)


def _erase(service: Service, collection: CollectionRow, filter_for: _FilterFor, *, every_version: bool) -> int:
    """A page to a transaction, so that new reports get their turn. If it is cut short, repeat it."""
    database, erased, versions, after = service.database, 0, 0, 0
    while which := filter_for(collection):
        # The search may be long, so it runs without the lock and is confirmed under it.
        with database.reading() as connection:
            found = reports.page(connection, collection.id, *which.on(), after=after, limit=CHUNK)
            # Before the first page, so that no undo brings one back; after the last, for imports that ran meanwhile.
            is_first_or_last = not (after and found)
            has_versions = is_first_or_last and earlier_versions.has_reports(connection, collection.id, which)
        if not (found or has_versions):
            break
        with database.writing() as connection:
            ledger = ReportWriter(connection, collection.name)
            if ledger.collection.id != collection.id or not (which := filter_for(ledger.collection)):
                break
            if has_versions:
                versions += earlier_versions.erase_reports(connection, collection.id, which)
            seqs = reports.among([stored.seq for stored in found])
            for confirmed in reports.all_that(connection, collection.id, seqs, *which.on()):
                for stored in confirmed:
                    ledger.remove(stored)
                if every_version:
                    earlier_versions.erase_versions_of(connection, collection.id, [each.row.id for each in confirmed])
                erased += len(confirmed)
            collection = ledger.finish()
        if not found:
            break
        after = found[-1].seq
    if erased or versions:
        database.drop_old_pages()
    return erased
