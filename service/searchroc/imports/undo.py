"""Listing a collection's imports, and taking one back. What was changed or repeated since then is spared."""

from collections.abc import Callable

from searchroc import limits
from searchroc.access.keys import Caller
from searchroc.catalogue.documents import score_pending
from searchroc.errors import Conflict, Forbidden, NotFound
from searchroc.imports.undo_sets import Counts, Undoing, undo_known_items, undo_query_set, undo_run
from searchroc.reports.filters import cursor_position
from searchroc.reports.scoring import redescribed
from searchroc.schemas.base import Note
from searchroc.schemas.files import IMPORTED, Import, ImportPage, Undone, UndoParams
from searchroc.schemas.reports import PageParams
from searchroc.service import Service
from searchroc.storage import collections, documents, earlier_versions, imports, repeats, reports, searches
from searchroc.storage.earlier_versions import UNSCORED
from searchroc.storage.imports import ImportRow
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import from_micros
from searchroc.wording import counted


def undo_import(service: Service, name: str, import_id: int, params: UndoParams, caller: Caller) -> Undone:
    with service.database.deleting() as connection:
        writer = ReportWriter(connection, name)
        entry = imports.find(connection, writer.collection.id, import_id)
        if entry is None:
            raise NotFound(f"collection {name!r} has no import {import_id}; its list of imports gives the ids")
        _check_may_undo(entry, caller)
        if connection.dialect.name == "postgresql":
            # Just after an import the statistics are stale, and a join planned for one row would take hours.
            connection.exec_driver_sql("SET LOCAL enable_nestloop = off; SET LOCAL jit = off")
            connection.exec_driver_sql("ANALYZE (SKIP_LOCKED) earlier_documents (collection_id, replaced_by, id)")
        undoing = Undoing(writer, entry, service.spaces.of(connection, writer.collection), caller)
        counts = _UNDO[entry.kind](undoing)
        imports.mark_undone(connection, entry)
        writer.flush()
        earlier_versions.note_scorable(connection, entry.collection_id)
        score_pending(writer, undoing.space)
        writer.finish()
        if params.dry_run:
            connection.rollback()
    if changed_since := entry.created + entry.replaced + entry.removed - counts.removed - counts.restored:
        message = (
            f"The undo leaves alone {counted(changed_since, *IMPORTED[entry.kind])} that a later import repeated or "
            "replaced, or that someone edited or erased."
        )
        undoing.notes.append(Note(code="changed_since", message=message))
    return Undone(
        import_id=entry.id,
        kind=entry.kind,
        dry_run=params.dry_run,
        changed_since=changed_since,
        notes=undoing.notes,
        **counts._asdict(),
    )


def _check_may_undo(entry: ImportRow, caller: Caller) -> None:
    if caller.role != "admin" and caller.key_id != entry.key_id:
        raise Forbidden("a staff key can undo only its own imports; use an admin key")
    if entry.undone_at is not None:
        raise Conflict(f"import {entry.id} was already undone, on {from_micros(entry.undone_at):%Y-%m-%d}")
    if entry.undoable_until is None:
        cure = (
            "erase its reports by their `import_id`" if entry.kind == "reports" else "replace or delete what it stored"
        )
        raise Conflict(f"import {entry.id} is over {limits.UNDO_DAYS} days old, so it cannot be undone; {cure}")


def _undo_reports(undoing: Undoing) -> Counts:
    writer, entry, space = undoing.writer, undoing.entry, undoing.space
    connection, removed, restored = writer.connection, 0, 0
    repeats.pass_on(connection, entry)
    earlier_versions.hand_over_to_later_imports(connection, entry)
    for originals in earlier_versions.kept_reports(connection, entry):
        current = reports.by_id(connection, entry.collection_id, [row.id for row in originals])
        for kept in originals:
            original = redescribed(kept, space)  # the collection may have been reanalyzed since
            # Erasing a report erases its earlier versions too. So one that is gone had a date that retention reached.
            if original.id not in current:
                writer.add(original)
                restored += 1
            elif current[original.id].row.import_id == entry.id:
                writer.replace(current[original.id], original)
                restored += 1
        writer.flush()
    for created in reports.written_by(connection, entry.collection_id, entry.id):
        for stored in created:
            writer.remove(stored)
        writer.flush()
        removed += len(created)
    return Counts(removed, restored)


def _undo_documents(undoing: Undoing) -> Counts:
    """The reports that hold its text are made pending, to be scored against whatever the catalogue then holds."""
    writer, entry = undoing.writer, undoing.entry
    connection, rescored = writer.connection, 0
    repeats.pass_on(connection, entry)
    undo_known_items(undoing)
    for scored in earlier_versions.scored_against_documents_of(connection, entry):
        for stored in scored:
            writer.replace(stored, stored.row._replace(**UNSCORED))
        writer.flush()
        rescored += len(scored)
    earlier_versions.unscore_kept_reports(connection, entry)
    earlier_versions.hand_over_to_later_imports(connection, entry)
    created, replaced, removed = earlier_versions.restore_documents(connection, entry)
    documents.record_change(connection, writer.collection, added=removed - created)
    return Counts(removed=created, restored=replaced + removed, rescored=rescored)


def _undo_searches(undoing: Undoing) -> Counts:
    entry = undoing.entry
    return Counts(searches.undo(undoing.writer.connection, entry.collection_id, entry.id), restored=entry.replaced)


_UNDO: dict[str, Callable[[Undoing], Counts]] = {
    "reports": _undo_reports,
    "documents": _undo_documents,
    "searches": _undo_searches,
    "query_set": undo_query_set,
    "run": undo_run,
}


def list_imports(service: Service, name: str, params: PageParams) -> ImportPage:
    """The latest first."""
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        found = imports.page(connection, collection.id, before=cursor_position(params) or None, limit=params.limit + 1)
    items = [_described(entry) for entry in found[: params.limit]]
    return ImportPage(items=items, next=str(items[-1].id) if len(found) > params.limit else None)


def _described(entry: ImportRow) -> Import:
    times = {"imported_at": entry.imported_at, "undoable_until": entry.undoable_until, "undone_at": entry.undone_at}
    return Import(**entry._asdict() | {field: micros and from_micros(micros) for field, micros in times.items()})
