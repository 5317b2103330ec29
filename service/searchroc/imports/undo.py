"""Listing a collection's imports, and taking one back. What was changed or repeated since then is spared."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from searchroc import limits
from searchroc.access.keys import Caller
from searchroc.catalogue.documents import score_pending
from searchroc.descriptors.space import Space
from searchroc.errors import Conflict, Forbidden, NotFound
from searchroc.reports.records import cursor_position
from searchroc.reports.scoring import redescribed
from searchroc.schemas.base import Note
from searchroc.schemas.files import IMPORTED, Import, ImportPage, Undone, UndoParams
from searchroc.schemas.reports import PageParams
from searchroc.service import Service
from searchroc.storage import collections, documents, earlier_versions, imports, query_sets, reports, runs, searches
from searchroc.storage.earlier_versions import UNSCORED
from searchroc.storage.imports import ImportRow
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import from_micros
from searchroc.wording import counted

KNOWN_ITEMS = "known items"
"""The `format` of an import that made a set from the catalogue."""
_MOST_LOST = 0.2  # of a set's known items; fewer are like ordinary weeding


@dataclass(frozen=True)
class Undoing:
    writer: ReportWriter
    entry: ImportRow
    space: Space
    caller: Caller
    notes: list[Note] = field(default_factory=list)


class Counts(NamedTuple):
    removed: int
    restored: int
    rescored: int = 0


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
    earlier_versions.pass_on(connection, entry)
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
    earlier_versions.pass_on(connection, entry)
    _undo_known_items(undoing)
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


def _undo_run(undoing: Undoing) -> Counts:
    connection, entry = undoing.writer.connection, undoing.entry
    runs.remove(connection, runs.made_by(connection, entry.collection_id, entry.id))
    return Counts(removed=1, restored=0)


def _undo_query_set(undoing: Undoing) -> Counts:
    connection, entry = undoing.writer.connection, undoing.entry
    if (made := query_sets.made_by(connection, entry.collection_id, entry.id)) is None:
        return Counts(0, 0)  # it only repeated the stored set
    earlier = query_sets.replaced_by(connection, entry.collection_id, entry.id)
    if heir := earlier_versions.first_to_repeat(connection, made):
        query_sets.pass_on(connection, made, heir.id)
        if earlier:
            query_sets.set_replaced_by(connection, earlier, heir.id)
        imports.change(connection, heir, created=int(not earlier), replaced=int(bool(earlier)))
        return Counts(0, 0)
    if own_runs := runs.find_all(connection, made):
        keys = {each.id: each.key_id for each in imports.undoable(connection, entry.collection_id, "run")}
        if undoing.caller.role != "admin" and any(keys.get(run.import_id or 0) != entry.key_id for run in own_runs):
            raise Forbidden("other keys have stored runs of this query set, which would go with it; use an admin key")
        message = f"The undo also removes {counted(len(own_runs), 'run')} of the query set {entry.query_set!r}."
        undoing.notes.append(Note(code="also_undone", message=message))
    runs.remove_with_set(connection, made)
    if earlier:  # where a later import has replaced the set, undoing that one must restore what stood before both
        query_sets.set_replaced_by(connection, earlier, made.replaced_by)
    if made.replaced_by is None:
        return Counts(removed=int(not earlier), restored=int(bool(earlier)))
    return Counts(0, 0)


def _undo_known_items(undoing: Undoing) -> None:
    """Before a catalogue is undone: the sets that were made from it, and that ask for its records."""
    connection, entry = undoing.writer.connection, undoing.entry
    later = imports.undoable(connection, entry.collection_id, "query_set", after=entry.id)
    for making in reversed([each for each in later if each.format == KNOWN_ITEMS]):
        if (made := query_sets.made_by(connection, entry.collection_id, making.id)) is None:
            continue
        wanted = [query.wanted or [] for query in query_sets.queries_of(connection, made)]
        going = documents.written_by(
            connection, entry.collection_id, entry.id, {each for ids in wanted for each in ids}
        )
        if sum(map(going.issuperset, wanted)) > _MOST_LOST * len(wanted):
            while repeat := earlier_versions.first_to_repeat(connection, made):
                imports.mark_undone(connection, repeat)
            message = f"The known items of {making.query_set!r} were made from this catalogue, and go with it."
            undoing.notes.append(Note(code="also_undone", message=message))
            _undo_query_set(replace(undoing, entry=making))
            imports.mark_undone(connection, making)


_UNDO: dict[str, Callable[[Undoing], Counts]] = {
    "reports": _undo_reports,
    "documents": _undo_documents,
    "searches": _undo_searches,
    "query_set": _undo_query_set,
    "run": _undo_run,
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
