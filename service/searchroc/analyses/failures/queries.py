"""The queries that fail readers most."""

import numpy as np

from searchroc.analyses.cautions.selection import selection_notes
from searchroc.analyses.failures.answered import page_of_rows
from searchroc.analyses.failures.judged import SelectedReports, was_shown
from searchroc.analyses.selection import has_live_readers, select_all
from searchroc.formats.exports import write_items
from searchroc.reports.records import cursor_position, next_cursor
from searchroc.schemas.base import Note
from searchroc.schemas.parameters import QueryParams
from searchroc.schemas.ranking import FailingQueries, FailingQuery
from searchroc.service import Service
from searchroc.stats.arrays import tally
from searchroc.stats.inference import critical_value, wilson_bounds
from searchroc.stats.sample import answers_in, numbers_in, slots_of
from searchroc.storage.columns import NOBODY
from searchroc.storage.rows import unpack_content


def failing_queries(service: Service, name: str, params: QueryParams) -> FailingQueries:
    chosen = select_all(service, name, params)
    # Staff grade what a test gives them, so their noes would pass for queries that readers ask and that fail.
    if params.origin is None and has_live_readers(chosen.snapshot, params.engine):
        chosen = chosen.with_params(origin="reader")
    reports = SelectedReports.of(chosen)
    selected, first = reports.selected, cursor_position(params)
    shown = np.flatnonzero(was_shown(reports.column("from_run"), reports.column("rank")))
    queries, slots, seqs = reports.queries(shown), reports.column("query_slot")[shown], reports.column("seq")[shown]
    size = int(queries.max(initial=0)) + 1
    counts = tally(slots_of(queries, answers_in(slots)), size)
    assumed = np.bincount(queries[reports.detail("origin", shown) == NOBODY], minlength=size)
    failing = np.flatnonzero(counts[:, 0])
    no, yes = counts[failing].T
    # Ordering by the bound, not the share, keeps one "no" from outranking forty.
    bounds, _ = wilson_bounds(no / (no + yes), (no + yes).astype(np.float64), critical_value(params.confidence))

    latest, keys = np.zeros((2, size), np.int64)
    np.maximum.at(latest, queries, seqs)
    is_latest = seqs == latest[queries]
    keys[queries[is_latest]] = selected.snapshot.queries.keys_by_number[numbers_in(slots[is_latest])]
    page = np.lexsort((latest[failing], keys[failing], -no, -bounds))[first : first + params.limit]
    rows = page_of_rows(selected, latest[failing[page]])
    items = [
        FailingQuery(
            query=unpack_content(row.query),
            query_id=row.query_id,
            reports=no[at] + yes[at],
            relevant=yes[at],
            non_relevant=no[at],
            share_relevant=yes[at] / (no[at] + yes[at]),
            failure_lower_bound=bounds[at],
            assumed=assumed[failing[at]],
            report_id=row.id,
        )
        for at, row in zip(page, rows, strict=False)
        if row
    ]
    return FailingQueries(
        **selected.echo(),
        total=len(failing),
        items=items,
        next=next_cursor(first + len(rows), len(failing)),
        notes=selection_notes(selected, pending_counts=True) + _assumed_notes(int(assumed.sum()), int(no.sum())),
    )


def _assumed_notes(assumed: int, noes: int) -> list[Note]:
    message = (
        f"Nobody gave {assumed:,} of these {noes:,} noes. They are results of an imported run that no judgement "
        "names, and are assumed not to be relevant."
    )
    return [Note(code="sparse_judgements", message=message)] if assumed else []


def queries_csv(answer: FailingQueries) -> bytes:
    return write_items(FailingQuery, answer.items)
