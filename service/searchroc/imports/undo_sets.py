"""Taking back the import of a query set or a run."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from searchroc.access.keys import Caller
from searchroc.descriptors.space import Space
from searchroc.errors import Forbidden
from searchroc.schemas.base import Note
from searchroc.storage import documents, imports, query_sets, repeats, runs
from searchroc.storage.imports import ImportRow
from searchroc.storage.report_writer import ReportWriter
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


def undo_run(undoing: Undoing) -> Counts:
    connection, entry = undoing.writer.connection, undoing.entry
    runs.remove(connection, runs.made_by(connection, entry.collection_id, entry.id))
    return Counts(removed=1, restored=0)


def undo_query_set(undoing: Undoing) -> Counts:
    connection, entry = undoing.writer.connection, undoing.entry
    if (made := query_sets.made_by(connection, entry.collection_id, entry.id)) is None:
        return Counts(0, 0)  # it only repeated the stored set
    earlier = query_sets.replaced_by(connection, entry.collection_id, entry.id)
    if heir := repeats.first_to_repeat(connection, made):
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


def undo_known_items(undoing: Undoing) -> None:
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
            while repeat := repeats.first_to_repeat(connection, made):
                imports.mark_undone(connection, repeat)
            message = f"The known items of {making.query_set!r} were made from this catalogue, and go with it."
            undoing.notes.append(Note(code="also_undone", message=message))
            undo_query_set(replace(undoing, entry=making))
            imports.mark_undone(connection, making)
