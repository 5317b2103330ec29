"""How good one run is, which of its queries need attention, and an engine's runs over time."""

from typing import Any

import numpy as np

from searchroc.catalogue.causes import RECORDS_SHOWN, Catalogue, check_cause
from searchroc.evaluation import cautions
from searchroc.evaluation.context import EvaluationContext, Run, context_of_run, context_of_set
from searchroc.evaluation.metrics import Scores, reciprocal
from searchroc.evaluation.results import right_records
from searchroc.evaluation.runs import list_runs
from searchroc.formats.exports import write_items
from searchroc.reports.records import cursor_position, next_cursor
from searchroc.schemas.base import Note
from searchroc.schemas.documents import Diagnosis
from searchroc.schemas.run_figures import (
    KindFigures,
    Latency,
    ListedQuery,
    QueryOutcome,
    RunFigures,
    RunHistory,
    RunQueries,
    ScoredRun,
)
from searchroc.schemas.run_parameters import HistoryParams, RunParams, RunQueryParams
from searchroc.schemas.runs import RunListOptions
from searchroc.service import Service
from searchroc.stats.arrays import Bools, Ints
from searchroc.stats.inference import critical_value, estimate_mean, wilson_bounds
from searchroc.storage import runs
from searchroc.storage.runs import RunRow

LISTED = 20
"""How many queries a run's figures and a check name."""


def run_queries(service: Service, name: str, run_id: str, params: RunQueryParams) -> RunQueries:
    check_cause(params.cause, params.show)
    first, against, notes = cursor_position(params), None, []
    with context_of_run(service, name, run_id) as (context, run):
        scores = context.score(run, params.k, params.unjudged)
        if params.show == "lost":
            engine_runs = runs.find_all(context.connection, context.query_set, run.row.engine)
            accepted = runs.accepted_among(engine_runs, context.query_set) or run.row
            against = context.load_named(params.against) if params.against else context.load(accepted)
            chosen = lost(context.score(against, params.k), scores)
        else:
            chosen = {"worst": worst(scores), "empty": run.rankings.empty, "failed": run.rankings.failed}[params.show]
            if params.against:
                notes.append(Note(code="ignored_parameter", message="`against` applies only with `show=lost`."))
        positions = busiest_first(scores, chosen)
        page = positions[first : first + params.limit]
        items = [ListedQuery(**dict(each)) for each in outcomes(context, run, scores, page)]
        if params.show == "empty" and items:
            notes += (lacking := cautions.why_no_causes(context.connection, context.collection, [run.row]))
            if not lacking:
                items = [_with_cause(context, *each) for each in zip(page.tolist(), items, strict=True)]
        return RunQueries(
            collection=name,
            run=run.summary,
            against=against and against.summary,
            k=params.k,
            show=params.show,
            total=len(positions),
            items=[item for item in items if params.cause in (None, item.cause)],
            next=next_cursor(first + params.limit, len(positions)),
            notes=notes,
        )


def _with_cause(context: EvaluationContext, at: int, item: ListedQuery) -> ListedQuery:
    catalogue = Catalogue(context.service, context.connection, context.collection)
    diagnosis = catalogue.diagnose(item.query)
    # A right record that is held under other words is nothing to buy.
    right = right_records(context, at) if diagnosis.cause == "not_in_catalogue" else []
    if right and (records := catalogue.search(item.query, RECORDS_SHOWN, among=right)):
        diagnosis = Diagnosis(cause="missed", records=records)
    return item.model_copy(update=dict(diagnosis))


def run_queries_csv(answer: RunQueries) -> bytes:
    return write_items(ListedQuery if answer.show == "empty" else QueryOutcome, answer.items)


def unanswered(scores: Scores) -> Bools:
    """Empty or failed."""
    return scores.rankings.empty | scores.rankings.failed


def worst(scores: Scores) -> Bools:
    """The failed and empty queries, and of those with a score the lowest quarter, unless they are perfect."""
    scored = scores.has_score
    quartile = np.quantile(scores.score[scored], 0.25) if scored.any() else 0
    return unanswered(scores) | scored & (scores.score <= quartile) & ~np.isclose(scores.score, 1)


def lost(before: Scores, now: Scores) -> Bools:
    return (before.rankings.lengths > 0) & unanswered(now) | before.found & ~now.found


def busiest_first(scores: Scores, chosen: Bools) -> Ints:
    """Equally busy queries go by their score."""
    positions = np.flatnonzero(chosen & ~scores.queries.left_out)
    return positions[
        np.lexsort((~unanswered(scores)[positions], scores.score[positions], -scores.queries.counts[positions]))
    ]


def outcomes(context: EvaluationContext, run: Run, scores: Scores, positions: Ints) -> list[QueryOutcome]:
    failures = runs.answers_of(context.connection, run.row, positions[run.rankings.failed[positions]])
    outcome = np.select(
        [run.rankings.failed, run.rankings.empty, scores.found, context.queries.known_item, scores.has_score],
        ["failed", "empty", "found", "not_found", "judged"],
        "unjudged",
    )
    return [
        QueryOutcome(
            **context.queries.named(at),
            kind=context.queries.rows[at].kind,
            outcome=str(outcome[at]),
            score=scores.score[at] if scores.has_score[at] else None,
            rank=scores.first_relevant_rank[at] or None,
            results=run.rankings.lengths[at],
            error=failures[at].error if at in failures else None,
        )
        for at in positions.tolist()
    ]


MOST_KINDS = 100
_MOST_REMEMBERED = 4_000


def run_figures(service: Service, name: str, run_id: str, params: RunParams) -> RunFigures:
    with context_of_run(service, name, run_id) as (context, run):
        scores = context.score(run, params.k, params.unjudged)
        figures = ScoredRun(**dict(run.summary), **figures_of(scores, params.confidence))
        return RunFigures(
            **dict(figures),
            **dict(params),
            collection=name,
            by_kind=_by_kind(scores, params.confidence),
            worst=outcomes(context, run, scores, busiest_first(scores, worst(scores))[:LISTED]),
            notes=cautions.figure_notes(figures, params)
            + cautions.run_notes(context, [run])
            + cautions.depth_notes([run], params.k),
        )


def run_history(service: Service, name: str, set_name: str, params: HistoryParams) -> RunHistory:
    latest_first = list_runs(service, name, set_name, RunListOptions(engine=params.engine)).items
    summaries = {run.id: run for run in latest_first[: params.limit]}
    with context_of_set(service, name, set_name) as context:
        rows = runs.find_all(context.connection, context.query_set, params.engine)
        scored = [
            ScoredRun(**dict(summaries[row.id]), **_remembered_figures(context, row, params))
            for row in rows
            if row.id in summaries
        ]
        notes = cautions.figure_notes(scored[-1], params) if scored else [cautions.no_runs_note(context, params.engine)]
        if len(rows) > params.limit:
            message = f"These are the latest {params.limit:,} of {len(rows):,} runs."
            notes.append(Note(code="cut_short", message=message))
        return RunHistory(**context.names, **dict(params), runs=scored, notes=notes)


def _remembered_figures(context: EvaluationContext, row: RunRow, params: RunParams) -> dict[str, Any]:
    """A run never changes, so its figures hold until the judgements or the weeded records do."""
    remembered = context.judgements.derived
    key = "figures", row.seq, row.id, params.k, params.confidence, params.unjudged, context.queries.catalogue_revision
    if (figures := remembered.get(key)) is None:
        if len(remembered) > _MOST_REMEMBERED:
            remembered.clear()
        rankings = context.rankings_of(row)
        scores = Scores(context.queries, context.judgements, rankings, params.k, row.depth, params.unjudged)
        figures = remembered[key] = figures_of(scores, params.confidence)
    return dict(figures)


def figures_of(scores: Scores, confidence: float) -> dict[str, Any]:
    """The fields that a `ScoredRun` adds to a run's summary."""
    counted, asked, rankings = scores.in_means, ~scores.queries.left_out, scores.rankings
    counts = scores.queries.counts[asked]
    figures: dict[str, Any] = {
        "judged_queries": np.count_nonzero(counted),
        "partly_judged_queries": np.count_nonzero(scores.counts_in_means & ~counted),
        "judged": _share(scores.judged[asked[scores.top.queries]]),
        "judged_in_means": _share(scores.judged[counted[scores.top.queries]]),
        "empty": _share(rankings.empty[asked]),
        "empty_searches": float(np.average(rankings.empty[asked], weights=counts)) if counts.any() else None,
        "failed": _share(rankings.failed[asked]),
        "left_out": np.count_nonzero(~asked),
        "latency": _latency(scores),
    }
    metrics = {"ndcg": scores.ndcg, "precision": scores.precision}
    for metric, values in (metrics | {"reciprocal_rank": reciprocal(scores.first_relevant_rank)}).items():
        mean = estimate_mean(values[counted]) if counted.any() else None
        figures |= {metric: mean and mean.value, f"{metric}_interval": mean and mean.interval(confidence)}
    return figures | _known_item_figures(scores, scores.queries.known_item, confidence)


def _share(marked: Bools) -> float | None:
    return float(marked.mean()) if len(marked) else None


def _known_item_figures(scores: Scores, among: Bools, confidence: float) -> dict[str, Any]:
    kept = among & scores.answered
    figures: dict[str, Any] = {"known_items": np.count_nonzero(kept)}
    for name, marked in (("found", scores.found[kept]), ("found_first", scores.found_first[kept])):
        share = figures[name] = _share(marked)
        bounds = None if share is None else wilson_bounds(share, len(marked), critical_value(confidence))
        figures[f"{name}_interval"] = bounds and (float(bounds[0]), float(bounds[1]))
    return figures


def _by_kind(scores: Scores, confidence: float) -> list[KindFigures]:
    """The commonest kinds, by name."""
    known = scores.queries.known_item
    kinds, which = np.unique([row.kind or "" for row in scores.queries.rows], return_inverse=True)
    commonest = np.argsort(-np.bincount(which[known], minlength=len(kinds)), kind="stable")[:MOST_KINDS]
    return [
        KindFigures(kind=str(kinds[at]) or None, **_known_item_figures(scores, known & (which == at), confidence))
        for at in np.intersect1d(commonest, which[known])
    ]


def _latency(scores: Scores) -> Latency | None:
    times = scores.rankings.milliseconds[~scores.rankings.failed]
    if not len(times := times[~np.isnan(times)]):
        return None
    median, p95 = np.quantile(times, [0.5, 0.95])
    return Latency(queries=len(times), median=median, p95=p95, slowest=times.max())
