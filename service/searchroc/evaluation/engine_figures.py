"""How well each engine itself ranks, by the reports on the results that it showed."""

from typing import Any

import numpy as np

from searchroc import limits
from searchroc.analyses.cautions.figures import FEW_UNITS, inference_notes
from searchroc.analyses.cautions.selection import selection_notes
from searchroc.analyses.failures.judged import SelectedReports, was_shown
from searchroc.analyses.measured import measured
from searchroc.analyses.selection import EVERY, select_all
from searchroc.errors import InvalidInput, suggestion
from searchroc.evaluation.reported_rankings import METRICS, EngineRankings, rank_engines
from searchroc.schemas.base import Note
from searchroc.schemas.parameters import EngineParams
from searchroc.schemas.ranking import EngineDifference, EngineFigures, Engines, RankShare
from searchroc.service import Service
from searchroc.stats.area import estimate_area, estimate_area_of_reports
from searchroc.stats.arrays import NON_RELEVANT, RELEVANT, Bools, Floats, Ints, run_lengths, run_starts, tally
from searchroc.stats.inference import Estimate, estimate_mean, holm
from searchroc.stats.rates import Rate
from searchroc.stats.retrieval import look_up
from searchroc.stats.sample import Partition, answers_in, from_reports, numbers_in, slots_of
from searchroc.storage.columns import STAFF
from searchroc.storage.report_details import NONE
from searchroc.wording import listed

_DEEPEST_RANK_LISTED = 100
_ROUNDING = 1e-12


class ShownResults:
    def __init__(self, reports: SelectedReports, params: EngineParams) -> None:
        self._reports, self._params = reports, params
        ranks, deepest = reports.column("rank"), params.max_rank
        self._shown = (ranks > 0) & (ranks <= deepest) if deepest else was_shown(reports.column("from_run"), ranks)
        self._place_of_query = np.argsort(reports.selected.snapshot.queries.numbers).astype(np.int32)

    def figures(self, own: Bools) -> dict[str, Any]:
        """Fields of `EngineFigures`, for the engine whose reports are marked."""
        reports, own = self._reports, own & self._shown
        scored = own[: reports.selected.summary.reports]
        area = measured(reports.selected if scored.all() else reports.selected.part(np.flatnonzero(scored))).area
        positions = EVERY if own.all() else np.flatnonzero(own)
        slots, ranks = self._cluster_slots(positions), reports.column("rank")[positions]
        clusters = _clusters(slots)
        overall = self._share(
            clusters.sizes[:, RELEVANT], clusters.sizes[:, RELEVANT] + clusters.sizes[:, NON_RELEVANT]
        )
        return {
            "reports": len(slots),
            "share_relevant": overall.value,
            "share_relevant_interval": overall.interval(self._params.confidence),
            "by_rank": self._by_rank(slots, ranks),
            **self._area_fields("measure_auc", area),
            **self._own_area(clusters, ranks, reports.detail("score", positions)),
        }

    def _cluster_slots(self, positions: Ints | slice) -> Ints:
        """The clusters are numbered in order of label, so that every process sums them in one order."""
        selected, slots = self._reports.selected, self._reports.column("query_slot")[positions]
        if selected.cluster != "reporter":
            return slots_of(self._place_of_query.take(numbers_in(slots)), answers_in(slots))
        labels = selected.cluster_labels(slots, self._reports.column("reporter")[positions])
        return slots_of(np.unique(labels, return_inverse=True)[1], answers_in(slots))

    def _share(self, yeses: Ints, sizes: Ints) -> Rate:
        if self._params.cluster == "none":
            return Rate(int(yeses.sum()), int(sizes.sum()))
        return Rate.of_clusters(yeses.astype(np.float64), sizes)

    def _by_rank(self, slots: Ints, ranks: Ints) -> list[RankShare]:
        """One sort puts the reports in order of rank and cluster."""
        stride, listed = (int(slots.max(initial=0)) | 1) + 1, _DEEPEST_RANK_LISTED + 1
        key_type: Any = np.int32 if stride * (listed + 1) < 2**31 else np.int64
        keys = np.sort(np.minimum(ranks, listed).astype(key_type) * stride + slots)
        shares, parts = [], np.split(keys, np.searchsorted(keys, np.arange(1, listed + 1, dtype=key_type) * stride))
        for rank, part in enumerate(parts[1:-1], 1):
            if len(part):
                starts = run_starts(numbers_in(part))
                sizes, yeses = run_lengths(starts, len(part)), answers_in(part)
                rate = self._share(yeses if len(starts) == len(part) else np.add.reduceat(yeses, starts), sizes)
                interval = rate.interval(self._params.confidence)
                shares.append(RankShare(rank=rank, reports=rate.total, share_relevant=rate.value, interval=interval))
        return shares

    def _own_area(self, clusters: Partition, ranks: Ints, scores: Floats) -> dict[str, Any]:
        has_score, has_rank = ~np.isnan(scores), ranks > 0
        with_score, with_rank = np.count_nonzero(has_score), np.count_nonzero(has_rank)
        basis = "score" if with_score and 2 * with_score >= with_rank else "rank" if with_rank else None
        # Small integers sort in linear time.
        order = -scores if basis == "score" else ranks.astype(np.min_scalar_type(ranks.max(initial=0)))
        if not (known := has_score if basis == "score" else has_rank).all():
            order, clusters = order[known], _clusters(clusters.slots[known])
        area: Estimate | None
        if not (clusters.sizes[:, RELEVANT].any() and clusters.sizes[:, NON_RELEVANT].any()):
            area = None
        elif self._params.cluster == "none":
            area = estimate_area(*from_reports(order, answers_in(clusters.slots)))
        else:
            area = estimate_area_of_reports(order, clusters)
        return {"own_auc_basis": basis} | self._area_fields("own_auc", area)

    def _area_fields(self, field: str, area: Estimate | None) -> dict[str, Any]:
        return {field: area and area.value, f"{field}_interval": area and area.interval(self._params.confidence)}


def _clusters(slots: Ints) -> Partition:
    sizes = tally(slots, int(numbers_in(slots.max(initial=0))) + 1)
    held = np.flatnonzero(sizes[:, RELEVANT] | sizes[:, NON_RELEVANT])
    return Partition(slots, held, held, sizes.take(held, axis=0))


def _engine_numbers(reports: SelectedReports) -> Ints:
    """Each report's engine, counted from 1. A staff grade that nothing ties to a result list has 0."""
    numbers = reports.column("engine")
    apart = np.flatnonzero((reports.column("origin") == STAFF) & (numbers == 0) & (reports.column("rank") == 0))
    numbers = numbers + 1
    numbers[apart[reports.column("has_engine_score")[apart] == 0]] = 0
    return numbers


def engines(service: Service, name: str, params: EngineParams) -> Engines:
    selected = select_all(service, name, params)
    # What is relevant does not depend on which engine, or how much of its list, is being looked at.
    everything = SelectedReports.of(selected.with_params(engine=None, max_rank=None))
    numbers, known_engines = _engine_numbers(everything), selected.snapshot.engines
    sizes = np.bincount(numbers, minlength=len(known_engines) + 1)
    present = {engine: number + 1 for engine, number in known_engines.items() if sizes[number + 1]}
    if params.against is not None and params.against not in present:
        known = sorted(filter(None, present))[:20]
        cure = suggestion(params.against, known) if known else "None names any engine."
        raise InvalidInput.at("against", f"no selected report names the engine {params.against!r}. {cure}")

    notes = [note for note in selection_notes(selected, pending_counts=True) if note.code != "mixed_engines"]
    notes += inference_notes(selected)
    wanted = [engine for engine in present if params.engine in (None, engine)]
    if len(wanted) > limits.ENGINES:
        message = f"These are the {limits.ENGINES} of {len(wanted):,} engines with the most reports."
        notes.append(Note(code="cut_short", message=message))
    wanted = sorted(sorted(wanted, key=lambda engine: (-sizes[present[engine]], engine))[: limits.ENGINES])
    results = ShownResults(everything, params)
    shown = {engine: results.figures(numbers == present[engine]) for engine in wanted}
    rankings = rank_engines(everything, {*wanted, *filter(None, [params.against])}, params.k, params.max_rank)
    whole = {engine: each.wholly_judged for engine, each in rankings.items()}
    differences = _differences({engine: whole[engine] for engine in wanted}, whole, params)
    figures = [
        EngineFigures(
            engine=engine or None,
            **shown[engine],
            **_metric_figures(rankings[engine], whole[engine], params),
            differences=differences.get(engine),
        )
        for engine in wanted
    ]
    if params.against is not None:
        notes += _comparison_notes(everything, figures, params.against)
    return Engines(**selected.echo(), engines=figures, notes=notes + _notes(figures, _depth(params)))


def _depth(params: EngineParams) -> int:
    return min(params.k, params.max_rank or params.k)


def _mean(values: Floats) -> Estimate | None:
    """Sorted, since each process has its own order of queries and all must agree to the last bit."""
    return estimate_mean(np.sort(values)) if len(values) else None


def _metric_figures(served: EngineRankings, whole: EngineRankings, params: EngineParams) -> dict[str, Any]:
    queries = len(served.queries)
    figures = {
        "queries": len(whole.queries),
        "partly_judged_queries": queries - len(whole.queries),
        "judged": int(served.judged_in_top.sum()) / (_depth(params) * queries) if queries else None,
    }
    means = {metric: _mean(getattr(whole, metric)) for metric in METRICS}
    intervals = {f"{metric}_interval": mean and mean.interval(params.confidence) for metric, mean in means.items()}
    return figures | {metric: mean and mean.value for metric, mean in means.items()} | intervals


def _differences(
    wanted: dict[str, EngineRankings], rankings: dict[str, EngineRankings], params: EngineParams
) -> dict[str, list[EngineDifference]]:
    """Paired t tests over the queries that are wholly judged for both engines."""
    if params.against is None:
        return {}
    reference = rankings[params.against]
    found: dict[str, list[EngineDifference]] = {}
    for engine, own in wanted.items():
        if engine == params.against:
            continue
        theirs, ours = look_up(reference.queries, own.queries)
        for metric in METRICS:
            gaps = getattr(own, metric)[ours] - getattr(reference, metric)[theirs]
            mean = _mean(gaps)
            difference = EngineDifference(
                metric=metric,
                queries=len(gaps),
                difference=mean and mean.value,
                interval=mean and mean.interval(params.confidence, (-1, 1)),
                p_value=mean and _p_value(mean, len(gaps)),
                adjusted_p_value=None,
            )
            found.setdefault(engine, []).append(difference)
    every = [each for differences in found.values() for each in differences]
    for each, adjusted in zip(every, holm([each.p_value for each in every]), strict=True):
        each.adjusted_p_value = adjusted
    return found


def _p_value(mean: Estimate, queries: int) -> float | None:
    if mean.variance is None and queries > 1 and abs(mean.value) > _ROUNDING:
        return 2 * 0.5**queries  # one margin on every query leaves the t test no variance; this is the sign test
    return mean.p_value()


def _comparison_notes(reports: SelectedReports, figures: list[EngineFigures], against: str) -> list[Note]:
    """Why a comparison is missing."""
    if all(each.engine == against for each in figures):
        message = f"There is no other engine in this selection to compare with {against}."
        return [Note(code="nothing_to_compare", message=message)]
    apart = [each.engine or "" for each in figures if each.differences and not each.differences[0].queries]
    if not apart:
        return []
    engines, has_id = reports.column("engine"), reports.detail("query_id") != NONE
    known = reports.selected.snapshot.engines
    gives_ids = np.bincount(engines[has_id], minlength=len(known)) > 0
    if any(gives_ids[known[engine]] != gives_ids[known[against]] for engine in apart):
        reason = "Only one side's reports give a `query_id`; give it on both sides, or on neither."
    else:
        reason = "A comparison needs ranked reports from both on the same queries, with no rank unjudged."
    names = listed([engine or "the reports without an engine" for engine in apart])
    return [Note(code="nothing_to_compare", message=f"{against} shares no ranked query with {names}. {reason}")]


def _notes(figures: list[EngineFigures], k: int) -> list[Note]:
    def rests_on_few(each: EngineFigures) -> bool:
        shared = [difference.queries for difference in each.differences or [] if difference.queries]
        return 0 < min([each.queries or each.reports, *shared]) < FEW_UNITS

    def has_gap(each: EngineFigures) -> bool:
        intervals = [value for field, value in each if field.endswith("_interval")]
        return None in [*intervals, *(difference.p_value for difference in each.differences or [])]

    def about(concerned: list[EngineFigures], text: str) -> str:
        return f"For {listed([each.engine or 'reports without an engine' for each in concerned])}: {text}"

    notes = []
    if unranked := [each for each in figures if each.judged is None]:
        text = "no report gives a rank, so there are no ranking metrics."
        notes.append(Note(code="insufficient_data", message=about(unranked, text)))
    if few := list(filter(rests_on_few, figures)):
        text = f"the figures or their differences rest on fewer than {FEW_UNITS} queries, and are rough."
        notes.append(Note(code="few_queries", message=about(few, text)))
    if partly := [each for each in figures if each.partly_judged_queries]:
        text = (
            "the ranking metrics leave out the queries that have an unjudged result above the last reported rank, and "
            "the rest too if only good results are judged. If an imported run's judgements are complete, "
            "import it with `unjudged=non_relevant`."
        )
        notes.append(Note(code="sparse_judgements", message=about(partly, text)))
    if sparse := [each for each in figures if each.queries and (each.judged or 0) < 0.8]:
        text = (
            f"nobody judged much of the top {k}. Those ranks earn nothing, which favours an engine with more reports. "
            "If it shows fewer results, score fewer top positions; otherwise judge the rest."
        )
        notes.append(Note(code="sparse_judgements", message=about(sparse, text)))
    if gaps := [each for each in figures if each.queries and has_gap(each)]:
        text = "where a figure, interval or p-value is missing, the reports are too few, pending, or show no variation."
        notes.append(Note(code="no_interval", message=about(gaps, text)))
    return notes
