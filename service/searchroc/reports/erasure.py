"""Erasing what readers sent, on request or by age, with the copies that are kept for undoing imports."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from searchroc.errors import NotFound
from searchroc.reports.records import count_reports, period_in_micros, stored_filter
from searchroc.schemas.reports import Erased, Erasure
from searchroc.service import Service
from searchroc.storage import collections, earlier_versions, receipts, reports, searches, set_erasure
from searchroc.storage.bulk import CHUNK
from searchroc.storage.leftovers import drop_leftovers
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.reports import ReportFilter
from searchroc.storage.rows import MICROS_A_DAY, CollectionRow, from_micros, now_micros

_FilterFor = Callable[[CollectionRow], ReportFilter | None]
"""What to erase, given the collection as it stands under the lock; None for nothing."""


def erase_reports(service: Service, name: str, erasure: Erasure) -> Erased:
    elsewhere = _erase_wording(service, name, erasure)
    if erasure.dry_run:
        return Erased(erased=count_reports(service, name, erasure), **elsewhere, dry_run=True)
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        which = stored_filter(service, connection, collection.id, erasure)
    erased = _erase(service, collection, lambda _: which, every_version=True)
    with service.database.writing() as connection:
        had_receipts = receipts.drop_finished(connection)
    if had_receipts:
        service.database.drop_old_pages()
    service.database.finish_deletions(at_once=True)
    return Erased(erased=erased, **elsewhere)


def _erase_wording(service: Service, name: str, erasure: Erasure) -> dict[str, Any]:
    """From every place but the reports that holds what readers searched for. A new place belongs here.

    A place is left alone if it cannot meet a filter: a counted search has only a day, and a set's query not even that.
    """
    others = {field for field, value in erasure if value is not None} - {"query", "dry_run"}
    if erasure.query is None or not others <= {"from_", "to", "last", "before"}:
        return {}
    database, query, dry_run = service.database, erasure.query, erasure.dry_run
    with database.reading() if dry_run else database.writing() as connection:
        collection = collections.find(connection, name, lock=not dry_run)
        counts = {
            "searches": searches.erase(connection, collection.id, query, _days_of(erasure), dry_run=dry_run),
            "query_sets": 0 if others else set_erasure.erase_wording(connection, collection, query, dry_run=dry_run),
        }
    if any(counts.values()) and not dry_run:
        database.drop_old_pages()
    return counts


def _days_of(erasure: Erasure) -> searches.Days:
    """Whole days go, even for a part of one."""
    (start, end), always = period_in_micros(erasure), searches.Days()
    first = always.first if start is None else from_micros(start).toordinal()
    return searches.Days(first, always.last if end is None else from_micros(end - 1).toordinal())


def retention_cutoff(collection: CollectionRow) -> int | None:
    return now_micros() - collection.retention_days * MICROS_A_DAY if collection.retention_days else None


def apply_retention(service: Service, collection: CollectionRow) -> None:
    """An earlier version goes by its own date, so an import with wrong dates can be undone after they have expired."""
    if collection.retention_days:
        _redate_future_reports(service, collection.name)
    _erase(service, collection, _expired, every_version=False)
    searches.apply_retention(service.database, collection)


def apply_all_retention(service: Service) -> None:
    with service.database.writing() as connection:
        receipts.drop_expired(connection)
        rows = collections.find_all(connection)
    for collection in rows:
        with suppress(NotFound):  # deleted meanwhile
            apply_retention(service, collection)
            drop_leftovers(service.database, collection)
    service.database.finish_deletions()


def _redate_future_reports(service: Service, name: str) -> None:
    """Where retention is on, a report dated over a day ahead gets today's date, and so expires like any other."""
    ahead, after = ReportFilter(start=now_micros() + MICROS_A_DAY).on(), 0
    while True:
        # The search may be long, so it runs without the lock and is confirmed under it.
        with service.database.reading() as connection:
            found = reports.page(connection, collections.find(connection, name).id, *ahead, after=after, limit=CHUNK)
        if not found:
            return
        with service.database.writing() as connection:
            writer = ReportWriter(connection, name)
            if not writer.collection.retention_days:
                return
            among = reports.among([stored.seq for stored in found])
            for stored in reports.page(connection, writer.collection.id, *ahead, among, after=after, limit=CHUNK):
                writer.replace(stored, stored.row._replace(reported_at=writer.now))
            writer.finish()
        after = found[-1].seq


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
            writer = ReportWriter(connection, collection.name)
            if writer.collection.id != collection.id or not (which := filter_for(writer.collection)):
                break
            if has_versions:
                versions += earlier_versions.erase_reports(connection, collection.id, which)
            seqs = reports.among([stored.seq for stored in found])
            for confirmed in reports.all_that(connection, collection.id, seqs, *which.on()):
                for stored in confirmed:
                    writer.remove(stored)
                if every_version:
                    earlier_versions.erase_versions_of(connection, collection.id, [each.row.id for each in confirmed])
                erased += len(confirmed)
            collection = writer.finish()
        if not found:
            break
        after = found[-1].seq
    if erased or versions:
        database.drop_old_pages()
    return erased
