"""Listing a collection's imports, and taking one back. Whatever changed a row since then is spared."""

from typing import NamedTuple

from searchroc import limits
from searchroc.access.keys import Caller
from searchroc.catalogue.documents import score_pending
from searchroc.descriptors.space import Space
from searchroc.errors import Conflict, Forbidden, NotFound
from searchroc.reports.filters import cursor_position
from searchroc.reports.scoring import redescribed
from searchroc.schemas.base import Note
from searchroc.schemas.files import Import, ImportPage, Undone, UndoParams
from searchroc.schemas.reports import PageParams
from searchroc.service import Service
from searchroc.storage import collections, documents, earlier_versions, imports, reports, searches
from searchroc.storage.earlier_versions import UNSCORED
from searchroc.storage.imports import ImportRow
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import from_micros, now_micros
from searchroc.wording import counted


class _Counts(NamedTuple):
    removed: int
    restored: int
    rescored: int = 0


def undo_import(service: Service, name: str, import_id: int, params: UndoParams, caller: Caller) -> Undone:
    with service.database.writing() as connection:
        ledger = ReportWriter(connection, name)
        entry = imports.find(connection, ledger.collection.id, import_id)
        if entry is None:
            raise NotFound(f"collection {name!r} has no import {import_id}; its list of imports gives the ids")
        _check_may_undo(entry, caller)
        if connection.dialect.name == "postgresql":
            # Just after an import the statistics are stale, and a join planned for one row would take hours.
            connection.exec_driver_sql("SET LOCAL enable_nestloop = off; SET LOCAL jit = off")
            connection.exec_driver_sql("ANALYZE (SKIP_LOCKED) earlier_documents (collection_id, replaced_by, id)")
        space = service.spaces.of(connection, ledger.collection)
        if entry.kind == "searches":
            counts = _Counts(searches.undo(connection, entry.collection_id, entry.id), restored=entry.replaced)
        else:
            counts = _undo_reports(ledger, entry, space) if entry.kind == "reports" else _undo_documents(ledger, entry)
        imports.drop_kept_rows(connection, entry)
        imports.change(connection, entry, undone_at=now_micros())
        ledger.flush()
        earlier_versions.note_scorable(connection, entry.collection_id)
        score_pending(ledger, space)
        ledger.finish()
        later = imports.count_later(connection, entry)
        if params.dry_run:
            connection.rollback()
    service.database.drop_old_pages()
    changed_since = entry.created + entry.replaced + entry.removed - counts.removed - counts.restored
    return Undone(
        import_id=entry.id,
        kind=entry.kind,
        dry_run=params.dry_run,
        changed_since=changed_since,
        notes=_notes(entry, changed_since, later if counts.removed or counts.restored else 0),
        **counts._asdict(),
    )


def _check_may_undo(entry: ImportRow, caller: Caller) -> None:
    if caller.role != "admin" and caller.key_id != entry.key_id:
        raise Forbidden("a staff key can undo only its own imports; use an admin key")
    if entry.undone_at is not None:
        raise Conflict(f"import {entry.id} was already undone, on {from_micros(entry.undone_at):%Y-%m-%d}")
    if entry.undoable_until is None:
        cure = "erase its reports by their `import_id`" if entry.kind == "reports" else "import the right catalogue"
        raise Conflict(f"import {entry.id} is over {limits.UNDO_DAYS} days old, so it cannot be undone; {cure}")


def _undo_reports(ledger: ReportWriter, entry: ImportRow, space: Space) -> _Counts:
    connection, removed, restored = ledger.connection, 0, 0
    earlier_versions.hand_over_to_later_imports(connection, entry)
    for originals in earlier_versions.kept_reports(connection, entry):
        current = reports.by_id(connection, entry.collection_id, [row.id for row in originals])
        for kept in originals:
            original = redescribed(kept, space)  # the collection may have been reanalyzed since
            # Erasing a report erases its earlier versions too. So one that is gone had a date that retention reached.
            if original.id not in current:
                ledger.add(original)
                restored += 1
            elif current[original.id].row.import_id == entry.id:
                ledger.replace(current[original.id], original)
                restored += 1
        ledger.flush()
    for created in reports.written_by(connection, entry.collection_id, entry.id):
        for stored in created:
            ledger.remove(stored)
        ledger.flush()
        removed += len(created)
    return _Counts(removed, restored)


def _undo_documents(ledger: ReportWriter, entry: ImportRow) -> _Counts:
    """The reports that hold its text are made pending, to be scored against whatever the catalogue then holds."""
    connection, rescored = ledger.connection, 0
    for scored in earlier_versions.scored_against_documents_of(connection, entry):
        for stored in scored:
            ledger.replace(stored, stored.row._replace(**UNSCORED))
        ledger.flush()
        rescored += len(scored)
    earlier_versions.unscore_kept_reports(connection, entry)
    earlier_versions.hand_over_to_later_imports(connection, entry)
    created, replaced, removed = earlier_versions.restore_documents(connection, entry)
    documents.record_change(connection, ledger.collection, added=removed - created)
    return _Counts(removed=created, restored=replaced + removed, rescored=rescored)


def _notes(entry: ImportRow, changed_since: int, later_imports: int) -> list[Note]:
    noun, notes = entry.kind.removesuffix("s"), []
    if changed_since:
        message = (
            f"The undo leaves alone {counted(changed_since, noun)} that someone edited, imported anew or erased "
            "after this import."
        )
        notes.append(Note(code="changed_since", message=message))
    if later_imports:
        message = (
            f"{counted(later_imports, 'import')} of {entry.kind} came after this one. A row that a later file only "
            "repeated belongs to this import, and is undone with it. If that file is right, import it again."
        )
        notes.append(Note(code="later_imports", message=message))
    return notes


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
