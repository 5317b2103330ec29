"""Notes on what an import does that its counts do not show: rows that are replaced, undated, pending or repeated."""

from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from searchroc.catalogue.documents import UnmatchedIds
from searchroc.formats.reading import listed
from searchroc.imports.row_ids import DERIVED, derived_id
from searchroc.reports.scoring import as_replacement_of
from searchroc.schemas.base import Note
from searchroc.storage.rows import CollectionRow, ReportRow, Stored, from_micros, to_micros
from searchroc.storage.staging import StagedReports
from searchroc.wording import counted

IDS_SHOWN = 3
_MANY_REMOVED = 0.1
_IDENTIFYING = frozenset({"query", "document", "document_id", "reporter"})


@dataclass
class Replacements:
    """The rows that change a stored report."""

    count: int = 0
    keep_their_time: int = 0
    keep_their_document: int = 0
    """Scored by the stored text, though the catalogue lacks their document."""
    unrelated: int = 0
    example: str = ""
    anonymous: int = 0
    """Matched by their content alone, with no id, date or reporter."""

    def add(self, new: ReportRow, old: ReportRow, differing: list[str]) -> None:
        self.count += 1
        self.keep_their_time += new.reported_at is None and new.origin == "reader"
        self.keep_their_document += new.pending and not as_replacement_of(new, old).pending
        is_anonymous = new.id.startswith(DERIVED) and new.reported_at is None and new.reporter is None
        self.anonymous += is_anonymous and not {"relevant", "grade"}.isdisjoint(differing)
        if not _IDENTIFYING.isdisjoint(differing):
            self.unrelated += 1
            self.example = self.example or new.id

    def notes(self) -> list[Note]:
        notes = []
        if self.unrelated:
            message = (
                f"The file's ids replace {counted(self.unrelated, 'stored report')} with another query, document or "
                f"reporter, such as {listed([self.example])}. Unless these are corrections, undo this import, and "
                "give each file that numbers its own rows its own `source`."
            )
            notes.append(Note(code="data_replaced", message=message))
        if self.anonymous:
            message = (
                f"The file changes the answer of {counted(self.anonymous, 'stored report')}: a row with no id, date or "
                "reporter is taken for the earlier row on the same result. If these are not corrections but someone "
                "else's answers, undo this import, and import the file with a `source` of its own to keep both."
            )
            notes.append(Note(code="data_replaced", message=message))
        return notes


def time_notes(undated: int, expired: int, collection: CollectionRow) -> list[Note]:
    notes = []
    if undated:
        message = (
            f"The file gives no time for {counted(undated, 'new report')}. Such reports get the time of the import, "
            "and count in this week's trend and check. Old judgements need dates, or a collection of their own."
        )
        notes.append(Note(code="undated_reports", message=message))
    if expired and collection.retention_days:
        message = (
            f"The collection keeps reports for {counted(collection.retention_days, 'day')}, and the file has "
            f"{counted(expired, 'older row')}. Those join no analysis and will be erased. To keep them, raise the "
            "collection's `retention_days` and import again, or use another collection."
        )
        notes.append(Note(code="beyond_retention", message=message))
    return notes


def scale_notes(max_grade: float | None) -> list[Note]:
    if max_grade is None:
        return []
    message = (
        f"The grades count as staff's, on a scale up to {max_grade:g}. If the scale goes higher, give `max_grade`. "
        "If readers gave them, or they are clicks, undo this import and give `origin`."
    )
    return [Note(code="staff_grades", message=message)]


def title_notes(rows: int) -> list[Note]:
    message = (
        f"The catalogue lacks the records of {counted(rows, 'row')}, so those are scored on their titles alone. "
        "To score whole records, import the catalogue before this file."
    )
    return [Note(code="missing_records", message=message)] if rows else []


def pending_notes(pending: int, ids: UnmatchedIds, *, none_matches: bool) -> list[Note]:
    if not pending:
        return []
    lacks = f"The catalogue lacks the document of {counted(pending, 'report')}."
    advice = "Import the missing documents."
    both = f"The reports have ids such as {listed(ids.in_reports)}, and the catalogue has {listed(ids.in_catalogue)}."
    if not (ids.in_reports and ids.in_catalogue):
        return [Note(code="pending_reports", message=f"{lacks} {advice}")]
    if not none_matches:
        return [Note(code="pending_reports", message=f"{lacks} {both} If they are written alike, {advice.lower()}")]
    message = (
        f"No document id of the reports is in the catalogue. {both} A spreadsheet may have dropped leading zeros, or "
        "the wrong column or MARC field may have been read (see `columns` and `id_field`). If so, undo the import "
        "that has the wrong ids."
    )
    return [Note(code="pending_reports", message=lacks), Note(code="unmatched_ids", message=message)]


def catalogue_notes(repeated: int, removed: int, held_before: int) -> list[Note]:
    notes = []
    if repeated:
        message = f"Records whose id comes again later in the file: {repeated:,}. The last with each id is kept."
        notes.append(Note(code="rows_left_out", message=message))
    if removed > _MANY_REMOVED * held_before:
        message = (
            f"The file lacks {removed:,} of the catalogue's {counted(held_before, 'document')}, which `remove_missing` "
            "removes. If the export was cut short, or has other ids, undo this import."
        )
        notes.append(Note(code="data_replaced", message=message))
    return notes


# These bound the cost, whatever the sizes of file and collection.
SAMPLE = 1_000
_LATEST_REPORTS_SEARCHED = 1_000_000
_REPORTS_COMPARED = 10_000

_ADVICE_BY_CAUSE = {
    "run": "A run with this name is stored, and a changed one does not replace it. Name each run with `engine`.",
    "qrels": "The same qrels are imported both with a run and without one. A run brings its own copy of them, so "
    "keep the two in separate collections, or select the run's engine in every analysis.",
    "options": "Another `source`, `origin`, `engine` or `date_order`, or an added date, makes a row a new report. If "
    "these are other people's answers, all is well. If not, undo one of the two imports.",
}
_ANY_TIME, _UNDATED = "any time", "undated"


class _Signature(NamedTuple):
    cause: str
    result: tuple[object, ...]
    """Who judged which document for which query."""
    also_equal: object


class SameIds:
    """The file's rows that have a stored report's id, and those reports. Neither is searched for copies."""

    def __init__(self) -> None:
        self.file_positions, self.stored_seqs = array("q"), array("q")

    def add(self, pairs: list[tuple[Stored, Stored]]) -> None:
        self.file_positions.extend(new.seq for new, _ in pairs)
        self.stored_seqs.extend(old.seq for _, old in pairs)


def lookalike_notes(
    staged: StagedReports, new_rows: int, same_ids: SameIds, collection: CollectionRow, source: str | None
) -> list[Note]:
    """On new rows that look like stored reports.

    A row without an id gets one from its fields and the import's options. So the same file, imported again with another
    option, gets other ids and would count twice. To notice that, each row is given signatures: what it would share with
    its stored copy under each likely cause. A new row that has a stored report's signature is a likely copy.
    """
    total = collection.scored_count + collection.pending_count
    sample = _without(staged.sample(SAMPLE), same_ids.file_positions) if total and new_rows else []
    if not sample:
        return []
    # In proportion, since deletions leave gaps between seqs.
    after = collection.last_seq - collection.last_seq * _LATEST_REPORTS_SEARCHED // total
    stored = staged.stored_on_the_same_results(collection.id, sample, after, _REPORTS_COMPARED)
    known = {each for _, row in _without(stored, same_ids.stored_seqs) for each in _stored_signatures(row, source)}
    matches = (next((each for each in _new_signatures(row) if each in known), None) for _, row in sample)
    causes = Counter(match.cause for match in matches if match)
    if not causes:
        return []
    among = f"a sample of {len(sample):,}" if len(sample) < new_rows else f"{new_rows:,}"
    message = (
        f"New rows that look like reports imported before, and would count twice: {causes.total():,} of {among}. "
        + _ADVICE_BY_CAUSE[causes.most_common(1)[0][0]]
    )
    return [Note(code="possible_copies", message=message)]


def _without(rows: list[Stored], seqs: "array[int]") -> list[Stored]:
    return list(compress(rows, np.isin([each.seq for each in rows], seqs, invert=True)))


def _signature(cause: str, row: ReportRow, *also_equal: object) -> _Signature:
    return _Signature(cause, (row.query, row.document_id or row.document, row.query_id, row.reporter), also_equal)


def _common_signatures(row: ReportRow) -> Iterator[_Signature]:
    if row.from_run:
        yield _signature("run", row, row.engine)
    yield _signature("options", row, row.id.rpartition(":")[2])  # the file's own id, under any source


def _stored_signatures(row: ReportRow, source: str | None) -> Iterator[_Signature]:
    yield from _common_signatures(row)
    if row.id.startswith(DERIVED):
        yield _signature("qrels", row, row.from_run)
        times = [row.reported_at, _ANY_TIME]
        # An undated row is stored with the time of its import, but its id shows that it had none.
        undated, options = row._replace(reported_at=None), product({source, None}, {row.origin, "reader"})
        if any(row.id.startswith(derived_id(undated, *each)) for each in options):
            times.append(_UNDATED)
        yield from (_signature("options", row, row.rank, row.score, time) for time in times)


def _new_signatures(row: ReportRow) -> Iterator[_Signature]:
    yield from _common_signatures(row)
    if row.id.startswith(DERIVED):
        yield _signature("qrels", row, not row.from_run)
        # Two runs rightly share the judgements that neither retrieved.
        if not row.from_run or row.rank is not None:
            at = row.reported_at
            times = [_ANY_TIME] if at is None else [at, _day_and_month_swapped(at), _UNDATED]
            yield from (_signature("options", row, row.rank, row.score, time) for time in times)


def _day_and_month_swapped(micros: int) -> int:
    moment = from_micros(micros)
    return to_micros(moment.replace(month=moment.day, day=moment.month)) if moment.day <= 12 else micros
