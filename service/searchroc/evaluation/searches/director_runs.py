"""What the report takes from runs: whether known items are found, and which changes were proven better."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from searchroc.evaluation.comparison import compare_runs
from searchroc.evaluation.context import context_of_set
from searchroc.evaluation.run_figures import run_figures
from searchroc.schemas.run_figures import RunFigures
from searchroc.schemas.run_parameters import RunComparisonParams, RunParams
from searchroc.schemas.run_verdicts import RunComparison
from searchroc.schemas.runs import BY_ID
from searchroc.service import Service
from searchroc.stats.change import p_mean_fell
from searchroc.storage import collections, query_sets, runs
from searchroc.storage.query_sets import SetRow
from searchroc.storage.rows import from_micros
from searchroc.storage.runs import RunRow
from searchroc.storage.searches import Days

_MOST_FAILED = 0.1  # a run with more failed queries shows an outage, not how well the engine searches
_REGULAR_RUNS, _RECENT_DAYS = 3, 7


def _sound_runs(service: Service, name: str) -> dict[SetRow, list[RunRow]]:
    """Each set's, earliest first."""
    with service.database.reading() as connection:
        return {
            each: [run for run in runs.find_all(connection, each) if run.failed_queries <= _MOST_FAILED * each.size]
            for each in query_sets.find_all(connection, collections.find(connection, name))
        }


def _day(run: RunRow) -> int:
    return from_micros(run.ran_at).toordinal()


def _within(rows: Sequence[RunRow], days: Days) -> list[RunRow]:
    return [run for run in rows if days.first <= _day(run) <= days.last]


def _by_engine(rows: Sequence[RunRow]) -> dict[str, list[RunRow]]:
    """In order of their first runs."""
    return {engine: [run for run in rows if run.engine == engine] for engine in dict.fromkeys(r.engine for r in rows)}


def _runs_in_use(rows: Sequence[RunRow], days: Days) -> list[RunRow]:
    """Those of the engine that readers had at the period's end: one that was tested regularly until then, if any.

    Among equals it is the oldest, since a candidate comes after the engine that it is to replace.
    """
    engines = [own for every in _by_engine(rows).values() if (own := _within(every, days))]
    regular = [own for own in engines if len(own) >= _REGULAR_RUNS]
    latest = max((_day(own[-1]) for own in regular), default=0)
    return next(iter([own for own in regular if _day(own[-1]) >= latest - _RECENT_DAYS] or engines), [])


@dataclass(frozen=True)
class KnownItems:
    now: RunFigures
    before: RunFigures | None
    p_value: float | None
    series: list[tuple[Days, float | None]]
    """By the last run in each step."""


def known_items_of(service: Service, name: str, days: Days, before: Days, steps: list[Days]) -> KnownItems | None:
    """From the set that was run in both periods, or else most recently."""
    tested = [
        (query_set, _runs_in_use(rows, before), later)
        for query_set, rows in _sound_runs(service, name).items()
        if query_set.known_items and (later := _runs_in_use(rows, days))
    ]
    if not tested:
        return None
    query_set, earlier, later = max(tested, key=lambda each: (_day(each[2][-1]), bool(each[1]), each[0].known_items))
    now, then = (run_figures(service, name, own[-1].id, RunParams()) if own else None for own in (later, earlier))
    if now is None or now.found is None:
        return None
    with context_of_set(service, name, query_set.name) as context:

        def found_in(run: RunRow) -> np.ndarray:
            """1 or 0 for each query; NaN for one that is no known item, or was not answered."""
            scores = context.score(context.load(run), now.k)
            return np.where(context.queries.known_item & scores.answered, scores.found, np.nan)

        def share_in(step: Days) -> float | None:
            own = _within(earlier + later, step)
            return float(np.nanmean(found)) if own and not np.isnan(found := found_in(own[-1])).all() else None

        series = [(step, share_in(step)) for step in steps]
        gains = found_in(later[-1]) - found_in(earlier[-1]) if earlier else np.empty(0)
    gains = gains[~np.isnan(gains)]
    p_value = 2 * min(p_mean_fell(gains) or 1, p_mean_fell(-gains) or 1) if len(gains) else None
    return KnownItems(now, then, p_value, series)


@dataclass(frozen=True)
class ProvenChanges:
    better: list[RunComparison]
    tried: int
    better_before: int | None
    """None if nothing was tried in the period before."""


def proven_changes(service: Service, name: str, days: Days, before: Days) -> ProvenChanges | None:
    sets = _sound_runs(service, name)
    now, then = (_compared(service, name, sets, span) for span in (days, before))
    return ProvenChanges(_proven(now), len(now), len(_proven(then)) if then else None) if now else None


def _compared(service: Service, name: str, sets: dict[SetRow, list[RunRow]], days: Days) -> list[list[RunComparison]]:
    """For each change, its comparisons on every set, by today's judgements."""
    by_change: dict[object, list[RunComparison]] = {}
    for query_set, rows in sets.items():
        for baseline, candidate in _changes_tried(rows, days):
            params = RunComparisonParams(baseline=BY_ID + baseline.id, candidate=BY_ID + candidate.id)
            if (comparison := compare_runs(service, name, query_set.name, params)).changed != 0:
                change = candidate.engine, _day(candidate) if baseline.engine == candidate.engine else None
                by_change.setdefault(change, []).append(comparison)
    return list(by_change.values())


def _changes_tried(rows: Sequence[RunRow], days: Days) -> Iterator[tuple[RunRow, RunRow]]:
    """A run that staff accepted, against the one that it replaced; and a newer engine, against the one in use."""
    engines = _by_engine(rows)
    for place, own in enumerate(engines.values()):
        accepted = [run for run in own if run is own[0] or run.acceptance]
        yield from ((old, new) for old, new in pairwise(accepted) if _within([new], days))
        older = [run for run in rows if run.engine in list(engines)[:place]]
        # Staff may have judged its first run or its last.
        for candidate in dict.fromkeys(_within(own, days)[:1] + _within(own, days)[-1:]):
            if rivals := _runs_in_use(older, Days(_day(candidate) - _RECENT_DAYS, _day(candidate) + 1)):
                yield min(rivals, key=lambda run: abs(run.ran_at - candidate.ran_at)), candidate


def _proven(changes: list[list[RunComparison]]) -> list[RunComparison]:
    """A change that is worse on any set is not proven by being better on another."""
    return [
        next(each for each in comparisons if each.verdict == "better")
        for comparisons in changes
        if {each.verdict for each in comparisons} & {"better", "worse"} == {"better"}
    ]
