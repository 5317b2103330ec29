"""Where readers and descriptors disagree most: a cataloguer's to-do list."""

import numpy as np

from searchroc import limits
from searchroc.analyses.cautions.selection import selection_notes
from searchroc.analyses.failures.answered import Catalogue, page_of_rows, select_by_words
from searchroc.analyses.failures.judged import SelectedReports
from searchroc.formats.exports import write_table
from searchroc.reports.records import cursor_position, next_cursor
from searchroc.schemas.parameters import MismatchParams
from searchroc.schemas.ranking import Mismatch, Mismatches
from searchroc.schemas.reports import Counts
from searchroc.service import Service
from searchroc.stats.arrays import Bools, Floats, Ints, blocks, run_lengths, run_starts
from searchroc.stats.cells import Cells
from searchroc.stats.measures import MEASURES, find_measure
from searchroc.stats.ranking import MATCH_TOLERANCE
from searchroc.stats.sample import answers_in
from searchroc.storage.columns import NOBODY
from searchroc.storage.rows import ReportRow, unpack_content

_NEARLY_IDENTICAL = 0.25  # Jaccard's dissimilarity
# A cell's kind is the answer that contradicts it.
_CLOSE, _APART, _NEITHER = 0, 1, 2
_KINDS = {_APART: "accepted_without_overlap", _CLOSE: "rejected_close_match"}
_SIEVE_SIZE = 1 << 22


def mismatches(service: Service, name: str, params: MismatchParams) -> Mismatches:
    chosen, notes = select_by_words(service, name, params)
    reports, first = SelectedReports.of(chosen), cursor_position(params)
    selected, measure = reports.selected, find_measure(chosen.measure.name)
    cells, catalogue = selected.cells, Catalogue.of(selected)
    dissimilarities = measure.rank(cells).dissimilarities
    kinds = _kinds(cells, dissimilarities, params)
    cell, against, readers, latest = _contradicted(reports, kinds)
    distance = np.where(kinds[cell] == _APART, 1 - dissimilarities[cell], dissimilarities[cell])
    page = np.lexsort((-latest, distance, readers - 2 * against))[first : first + params.limit]

    def item(at: int, row: ReportRow, today: ReportRow | None) -> Mismatch:
        kind, change = kinds[cell[at]], {}
        if today is not None:
            changed = catalogue.cells_of(today)
            is_mended = _kinds(changed, measure.dissimilarities(changed), params)[0] != kind
            change = {"mended_as" if is_mended else "changed_to": unpack_content(today.document or "")}
        yeses = against[at] if kind == _APART else readers[at] - against[at]
        a, b, c = cells.a[cell[at]], cells.b[cell[at]], cells.c[cell[at]]
        return Mismatch(
            kind=_KINDS[kind],
            report_id=row.id,
            query=unpack_content(row.query),
            query_id=row.query_id,
            document_id=row.document_id,
            document=unpack_content(row.document or ""),
            relevant=yeses,
            non_relevant=readers[at] - yeses,
            counts=Counts(a=a, b=b, c=c, d=cells.dimensions - a - b - c),
            dissimilarity=dissimilarities[cell[at]],
            **change,
        )

    rows = page_of_rows(selected, latest[page])
    held = {place: row for place, row in enumerate(rows) if row and row.document}
    items, size, end = [], 0, len(rows)
    for (place, row), today in zip(held.items(), catalogue.rescored(list(held.values())), strict=True):
        items.append(item(page[place], row, today))
        if today and (size := size + len((today.document or "").encode())) > limits.PAGE_BYTES:
            end = place + 1
            break
    return Mismatches(
        **selected.echo(),
        total=len(cell),
        items=items,
        next=next_cursor(first + end, len(cell)),
        notes=selection_notes(selected) + notes,
    )


def _kinds(cells: Cells, dissimilarities: Floats, params: MismatchParams) -> Ints:
    """Which cells share nothing with a real query, and which match nearly perfectly."""
    if params.max_dissimilarity is None:
        close = (cells.b == 0) | (MEASURES["jaccard"].dissimilarities(cells) <= _NEARLY_IDENTICAL)
    else:
        close = dissimilarities <= params.max_dissimilarity + MATCH_TOLERANCE
    close &= (cells.a > 0) & (params.kind != _KINDS[_APART])
    apart = (cells.a == 0) & (cells.b > 0) & (params.kind != _KINDS[_CLOSE])
    return np.select([apart, close], [_APART, _CLOSE], _NEITHER).astype(np.int8)


def _contradicted(reports: SelectedReports, kinds: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """For each mismatch: its cell, the answers against it, all its answers, and the seq of the latest against it."""
    cell_of_report = reports.selected.cell_indices
    contradicts = kinds.take(cell_of_report) == answers_in(reports.selected.column("query_slot"))
    judged = reports.judged(np.flatnonzero(_on_same_results(reports, contradicts)))
    cell = cell_of_report[judged.position]
    # A result whose latest report is of another kind has been mended.
    kind_today = kinds[cell[judged.pair_starts + run_lengths(judged.pair_starts, len(judged)) - 1]]
    stands = np.flatnonzero((kinds[cell] == kind_today[judged.pair]) & (judged.detail("origin") != NOBODY))

    # A document that was recatalogued between reports has an entry for each version.
    versions = judged.pair * len(kinds) + cell
    order = stands[np.argsort(versions[stands], kind="stable")]
    starts, is_against = run_starts(versions[order]), contradicts[judged.position[order]]
    readers, against = run_lengths(starts, len(order)), np.add.reduceat(is_against, starts, dtype=np.int64)
    latest = np.maximum.reduceat(judged.column("seq")[order] * is_against, starts)
    found = 2 * against >= readers
    return cell[order[starts]][found], against[found], readers[found], latest[found]


def _on_same_results(reports: SelectedReports, marked: Bools) -> Bools:
    """The scored reports whose query and document hash like a marked one's. Only these then need sorting."""
    hashes = np.empty(len(marked), np.int32)
    for block in blocks(len(marked)):
        scored = slice(block.start, min(block.stop, len(marked)))
        hashes[block] = (reports.detail("document", scored) + reports.queries(scored)) & (_SIEVE_SIZE - 1)
    sieve = np.zeros(_SIEVE_SIZE, bool)
    sieve[hashes.compress(marked)] = True
    return sieve[hashes]


def mismatches_csv(answer: Mismatches) -> bytes:
    columns = ["kind", "report_id", "query", "document_id", "document", "relevant", "non_relevant", "dissimilarity"]
    columns += [*Counts.model_fields, "query_id", "mended_as"]
    fields = (dict(item) | dict(item.counts) for item in answer.items)
    return write_table(columns, ([each[column] for column in columns] for each in fields))
