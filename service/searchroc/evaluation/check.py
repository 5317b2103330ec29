"""The nightly check: an alarm that sets an engine's latest run against its accepted one."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

import numpy as np

from searchroc import limits
from searchroc.errors import InvalidInput, NotFound
from searchroc.evaluation import cautions
from searchroc.evaluation.context import EvaluationContext, Run, context_of_set
from searchroc.evaluation.pairing import Paired
from searchroc.evaluation.run_figures import LISTED, busiest_first, figures_of, lost, outcomes, unanswered
from searchroc.schemas.base import duration_of
from searchroc.schemas.run_figures import NamedQuery, ScoredRun
from searchroc.schemas.run_parameters import RunCheckParams, RunParams
from searchroc.schemas.run_verdicts import CheckStatus, ConditionName, RunCheck, RunCondition
from searchroc.service import Service
from searchroc.stats.arrays import Bools, Floats
from searchroc.stats.change import TIE, p_mean_fell
from searchroc.stats.inference import holm
from searchroc.storage import query_sets, runs
from searchroc.storage.rows import CollectionRow
from searchroc.storage.runs import RunRow
from searchroc.wording import apart, counted, duration_text, listed, percent

_SUBJECTS = {
    "empty_or_failed_rose": "The share of empty or failed queries",
    "found_fell": "The share of known items found in the top {k}",
    "found_first_fell": "The share of known items found first",
    "ndcg_fell": "On the judged queries, nDCG@{k}",
}


def conditions_of(paired: Paired, params: RunCheckParams) -> list[RunCondition]:
    """Those that have a query. One on which no query changed cannot fail, so it costs the others no power."""
    before, now, queries = paired.baseline, paired.candidate, paired.baseline.queries
    known = paired.answered & queries.known_item
    judged = paired.answered & ~queries.known_item & before.judgements.has_any
    if params.unjudged == "skip":
        judged &= paired.wholly_judged
    figures: dict[ConditionName, tuple[Bools, Floats | Bools, Floats | Bools]] = {
        "empty_or_failed_rose": (~queries.left_out, unanswered(before), unanswered(now)),
        "found_fell": (known, before.found, now.found),
        "found_first_fell": (known, before.found_first, now.found_first),
        "ndcg_fell": (judged, before.ndcg, now.ndcg),
    }
    conditions = [
        _condition(name, old[among].astype(float), new[among].astype(float))
        for name, (among, old, new) in figures.items()
        if among.any()
    ]
    for condition, adjusted in zip(conditions, holm([each.p_value for each in conditions]), strict=True):
        condition.failed = adjusted is not None and adjusted <= params.false_alarm_rate
    return conditions


def _condition(name: ConditionName, old: Floats, new: Floats) -> RunCondition:
    gains = old - new if name == "empty_or_failed_rose" else new - old
    return RunCondition(
        name=name,
        queries=len(gains),
        value=new.mean(),
        reference=old.mean(),
        worse=np.count_nonzero(gains < -TIE),
        better=np.count_nonzero(gains > TIE),
        p_value=p_mean_fell(gains),
        failed=False,
    )


def waiting_for_a_judge(paired: Paired, skipped: Bools, params: RunCheckParams) -> Bools:
    """The queries that changed, and of which the judgements cannot say how."""
    told = paired.wholly_judged
    if params.unjudged == "non_relevant":
        told = told | paired.baseline.judgements.has_any
    return paired.answered & ~skipped & ~paired.identical & ~told


def unjudged_change(paired: Paired, waiting: Bools) -> float | None:
    _, degrees = paired.overlap_and_dk
    return float(np.mean(((1 - degrees) * waiting)[paired.answered])) if paired.answered.any() else None


def reason_for(condition: RunCondition, k: int) -> str:
    subject = _SUBJECTS[condition.name].format(k=k)
    now, before = apart(condition.value, condition.reference, as_percent=condition.name != "ndcg_fell")
    if condition.p_value is None:
        return f"{subject} is {now}, as in the accepted run."
    queries = counted(condition.queries, "query", "queries")
    moved = f"of {queries}, {condition.worse:,} got worse and {condition.better:,} better"
    if condition.failed:
        verb = "rose" if condition.value > condition.reference else "fell"
        return f"{subject} {verb} from {before} to {now}, more than chance explains: {moved}."
    return f"{subject} is {now}, against {before} in the accepted run: {moved}."


_CONFIDENCE = RunParams().confidence
_LARGE_SHIFT = 0.2
_NOTHING_COMPARED: dict[str, Any] = {
    **dict.fromkeys(("latest", "accepted", "changed", "overlap", "d_k", "unjudged_change")),
    **{"conditions": [], "judgements_needed": 0, "to_judge": [], "lost": []},
}


def check_runs(service: Service, name: str, set_name: str, params: RunCheckParams) -> RunCheck:
    with context_of_set(service, name, set_name) as context:
        return check_on(context, params)


def check_on(context: EvaluationContext, params: RunCheckParams) -> RunCheck:
    rows = runs.find_all(context.connection, context.query_set, params.engine)
    if len(engines := sorted({row.engine for row in rows})) > 1:
        raise InvalidInput.at("engine", f"the set has runs of {listed([*map(repr, engines)])}; say which to check")
    if not rows:
        note = cautions.no_runs_note(context, params.engine)
        fields = context.names | dict(params) | _NOTHING_COMPARED
        return RunCheck(**fields, status="silent", reasons=[note.message], notes=[note])

    accepted, latest = context.load(runs.accepted_among(rows)), context.load(rows[-1])
    before, now = context.score(accepted, params.k), context.score(latest, params.k)
    paired = Paired.of(before, now)
    waiting = waiting_for_a_judge(paired, context.skipped, params)
    check = RunCheck(
        **context.names,
        **dict(params) | {"engine": latest.row.engine},
        **dict(paired.change()),
        status="ok",
        reasons=[],
        conditions=conditions_of(paired, params),
        latest=ScoredRun(**dict(latest.summary), **figures_of(now, _CONFIDENCE)),
        accepted=ScoredRun(**dict(accepted.summary), **figures_of(before, _CONFIDENCE)),
        unjudged_change=unjudged_change(paired, waiting),
        judgements_needed=paired.judgements_needed(waiting),
        to_judge=[NamedQuery(**context.queries.named(at)) for at in np.flatnonzero(waiting)[:LISTED]],
        lost=outcomes(context, latest, now, busiest_first(now, lost(before, now))[:LISTED]),
        notes=cautions.run_notes(context, [latest]) + cautions.depth_notes([accepted, latest], params.k),
    )
    check.status, check.reasons = _status(check, accepted, latest)
    return check


def _status(check: RunCheck, accepted: Run, latest: Run) -> tuple[CheckStatus, list[str]]:
    age = datetime.now(UTC) - latest.summary.ran_at
    failed = [reason_for(each, check.k) for each in check.conditions if each.failed]
    if age > duration_of(check.max_silence):
        return "silent", [
            f"The latest run of {check.engine!r} is {duration_text(age)} old "
            f"({latest.summary.ran_at:%Y-%m-%d %H:%M} UTC), more than the {check.max_silence} allowed.",
            *failed,
        ]
    if failed:
        since = f"{accepted.summary.ran_at:%Y-%m-%d}"
        advice = f"If the change is meant, accept the latest run, {latest.summary.id}."
        return "degraded", [*failed, f"This is against the accepted run of {since}. {advice}"]
    if doubts := _doubts(check, accepted, latest):
        return "insufficient_data", doubts
    if accepted.row == latest.row:
        empty, size = latest.row.empty_queries, counted(latest.summary.queries, "query", "queries")
        return "ok", [
            "The latest run is the accepted one, so later runs will be checked against it.",
            f"Of its {size}, {empty:,} found nothing and {latest.row.failed_queries:,} failed.",
        ]
    changed = f"The top {check.k} changed for {percent(check.changed or 0)} of the queries."
    return "ok", [*(reason_for(each, check.k) for each in check.conditions), changed]


def _doubts(check: RunCheck, accepted: Run, latest: Run) -> list[str]:
    """Why an alarm's silence would mean nothing."""
    if check.changed is None:
        return ["No query can be compared: each failed in one of the two runs, or wants a record that is gone."]
    if not latest.row.depth:
        return ["The latest run has no result for any query."]
    doubts = [
        f"{reason_for(each, check.k)} It rests on too few queries to show whether that is real."
        for each in check.conditions
        if each.worse > each.better and abs(each.value - each.reference) >= _LARGE_SHIFT
    ]
    if (check.unjudged_change or 0) > check.max_change:
        doubts.append(
            f"The results of {percent(check.changed)} of the queries changed, and judgements do not tell for better or "
            f"worse. Judge up to {counted(check.judgements_needed, 'result')}, which `to-judge` lists for "
            f"`baseline={accepted.row.id}` and `candidate={latest.row.id}`, or accept the latest run."
        )
    return doubts


_NEVER = "36500d"  # an alert rule decides how old is silent


@dataclass(frozen=True)
class Watched:
    check: RunCheck
    runs: int


def watched_engines(service: Service, collection: CollectionRow) -> list[Watched]:
    """Of each query set with each of its engines, those that ran last."""
    by_engine: dict[tuple[str, str], list[RunRow]] = {}
    with service.database.reading() as connection:
        for query_set in query_sets.find_all(connection, collection):
            for run in runs.find_all(connection, query_set):
                by_engine.setdefault((query_set.name, run.engine), []).append(run)
    watched = []
    for (set_name, _), rows in sorted(by_engine.items(), key=lambda each: -each[1][-1].ran_at)[: limits.ENGINES]:
        with suppress(NotFound):  # deleted a moment ago
            watched.append(_watched(service, collection.name, set_name, rows))
    return watched


def _watched(service: Service, name: str, set_name: str, rows: list[RunRow]) -> Watched:
    engine, compared = rows[-1].engine, (runs.accepted_among(rows), rows[-1])
    compute = partial(check_runs, service, name, set_name, RunCheckParams(engine=engine, max_silence=_NEVER))
    return Watched(service.cache.remembered(("watched", name, set_name, engine), compared, compute), len(rows))
