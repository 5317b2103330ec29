"""AUCs within each query. A query's figure depends on its own reports alone, so it is kept until they change."""

from collections.abc import Callable

import numpy as np

from searchroc.analyses.measured import ranking_of_reports
from searchroc.analyses.selection import EVERY, Selected
from searchroc.measures import AnyMeasure
from searchroc.stats.area import areas_within
from searchroc.stats.arrays import Bools, Floats, Ints, blocks, distinct, sum_by
from searchroc.stats.measures import Measure
from searchroc.stats.sample import answers_in, numbers_in, slots_of

_MOST_KEPT = 8
# Deeper ranks count as this one, which keeps the sort keys within 64 bits.
_DEEPEST_RANK = 10_000

ByQuery = Callable[[Selected, AnyMeasure], Floats]
"""Gives rows of figures, with a column for each of the snapshot's queries, and NaN where one has none."""


def within_query_area(selected: Selected) -> float | None:
    (areas,) = _of_queries(selected, selected.measure, _areas)
    return float(areas.mean()) if len(areas) else None


def areas_of_reranking(selected: Selected, measure: AnyMeasure) -> Floats:
    """Each query's AUC in the engine's order, and in a second row after reranking by the measure."""
    return _of_queries(selected, measure, _areas_before_and_after)


def ranked_part(selected: Selected) -> Selected:
    has_rank = selected.column("rank") > 0
    return selected if has_rank.all() else selected.part(np.flatnonzero(has_rank))


def _areas(selected: Selected, measure: AnyMeasure) -> Floats:
    levels = ranking_of_reports(selected, measure).levels
    return areas_within(levels, selected.column("query_slot"), len(selected.snapshot.queries))[None]


def _areas_before_and_after(selected: Selected, measure: AnyMeasure) -> Floats:
    """Ranks compare only within an engine, so a query averages the AUCs of its engines' lists."""
    ranked, queries = ranked_part(selected.having([measure])), len(selected.snapshot.queries)
    slots, ranks = ranked.column("query_slot"), np.minimum(ranked.column("rank"), _DEEPEST_RANK)
    reranked = ranking_of_reports(ranked, measure).levels.astype(np.int64) * (int(ranks.max(initial=0)) + 1) + ranks
    # By name, since processes may number the engines differently and must still add in one order.
    places = np.argsort(np.argsort(list(ranked.snapshot.engines)))
    keys, lists = distinct(places.take(ranked.column("engine")) * queries + numbers_in(slots))
    list_slots, means = slots_of(lists, answers_in(slots)), []
    for levels in (ranks, reranked):
        areas = areas_within(levels, list_slots, len(keys))
        known = ~np.isnan(areas)
        totals, counts = (sum_by(keys[known] % queries, each, queries) for each in (areas[known], known[known]))
        means.append(totals / np.where(counts > 0, counts, np.nan))
    return np.array(means)


def _of_queries(selected: Selected, measure: AnyMeasure, compute: ByQuery) -> Floats:
    """Of the queries that have figures, in an order that every process shares."""
    figures = _kept(selected, measure, compute) if selected.rows is EVERY else compute(selected, measure)
    in_order = figures.take(selected.snapshot.queries.numbers, axis=1)
    return in_order.compress(~np.isnan(in_order[0]), axis=1)


def _kept(selected: Selected, measure: AnyMeasure, compute: ByQuery) -> Floats:
    snapshot, revision = selected.snapshot, selected.snapshot.collection.revision
    key = (compute, measure.name, selected.dimensions if isinstance(measure, Measure) and measure.uses_d else None)
    kept_revision, kept = snapshot.derived.get(key, (None, None))
    if kept_revision == revision:
        return np.asarray(kept)
    if kept is None or kept_revision > revision:
        figures = compute(selected, measure)
    else:
        stale, known = snapshot.query_revisions > kept_revision, kept.shape[1]
        figures = compute(selected.part(_rows_of(stale, selected.column("query_slot"))), measure)
        np.copyto(figures[:, :known], kept, where=~stale[:known])
    if key not in snapshot.derived and len(snapshot.derived) >= _MOST_KEPT:
        snapshot.derived.clear()
    snapshot.derived[key] = revision, figures
    return figures


def _rows_of(queries: Bools, query_slots: Ints) -> Ints:
    wanted, few = np.repeat(queries, 2), np.flatnonzero(queries).astype(query_slots.dtype)

    def is_wanted(slots: Ints) -> Bools:
        # A comparison is several times quicker than a look-up.
        return np.isin(numbers_in(slots), few, kind="sort") if len(few) < 4 else wanted.take(slots)

    found = [block.start + np.flatnonzero(is_wanted(query_slots[block])) for block in blocks(len(query_slots))]
    return np.concatenate([np.empty(0, np.int64), *found])
