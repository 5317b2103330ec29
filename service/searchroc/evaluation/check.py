"""The nightly check: an alarm that sets an engine's latest run against its accepted one, query by query."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any, get_args

import numpy as np

from searchroc import limits
from searchroc.errors import InvalidInput, NotFound
from searchroc.evaluation import cautions
from searchroc.evaluation.context import EvaluationContext, Run, context_of_set, version_of_judgements
from searchroc.evaluation.drift import Step, drift_of
from searchroc.evaluation.metrics import Scores
from searchroc.evaluation.pairing import Paired
from searchroc.evaluation.run_figures import LISTED, busiest_first, figures_of, lost, outcomes, unanswered
from searchroc.evaluation.verdict import MOST_WITHDRAWN
from searchroc.schemas.base import duration_of
from searchroc.schemas.run_figures import NamedQuery, ScoredRun
from searchroc.schemas.run_parameters import RunCheckParams, RunParams
from searchroc.schemas.run_verdicts import CheckStatus, ConditionName, RunCheck, RunCondition
from searchroc.service import Service
from searchroc.stats.arrays import Bools, Floats
from searchroc.stats.change import TIE, p_mean_fell
from searchroc.stats.inference import holm
from searchroc.storage import collections, query_sets, runs
from searchroc.storage.rows import CollectionRow
from searchroc.storage.runs import RunRow
from searchroc.wording import apart, counted, duration_text, listed, percent

_MOST_EXCUSED = 0.1  # of the known items; past that, readers notice, whatever the cause
_SUBJECTS = {
    "empty_or_failed_rose": ("The share of empty or failed queries", "query", "queries"),
    "found_fell": ("The share found in the top {k}", "known item", "known items"),
    "found_first_fell": ("The share found first", "known item", "known items"),
    "ndcg_fell": ("nDCG@{k}", "judged query", "judged queries"),
}
_LARGE_SHIFT = 0.2
_LEAST_FOUND = 0.1  # by a run that others are checked against
_FEWEST_WATCHED = 10  # judged queries; it takes seven to nine falls to ring
_NEVER = "36500d"  # an alert rule decides how old is silent
_NOTHING_COMPARED: dict[str, Any] = {
    **dict.fromkeys(("latest", "accepted", "changed", "overlap", "d_k", "unjudged_change", "changed_since")),
    **{"conditions": [], "judgements_needed": 0, "to_judge": [], "lost": [], "crowded_out": 0},
}


def check_runs(service: Service, name: str, set_name: str, params: RunCheckParams) -> RunCheck:
    with context_of_set(service, name, set_name) as context:
        return _check(context, params)


def _check(context: EvaluationContext, params: RunCheckParams) -> RunCheck:
    rows = runs.find_all(context.connection, context.query_set, params.engine)
    if len(engines := sorted({row.engine for row in rows if not row.retired})) > 1:
        raise InvalidInput.at("engine", f"the set has runs of {listed([*map(repr, engines)])}; say which to check")
    check = RunCheck(**context.names, **dict(params), **_NOTHING_COMPARED, status="silent", reasons=[], notes=[])
    if not rows:
        check.notes = [cautions.no_runs_note(context, params.engine)]
        check.reasons = [check.notes[0].message]
        return check

    check.engine = engines[0] if engines else rows[-1].engine
    rows = [row for row in rows if row.engine == check.engine]
    latest = context.load(rows[-1])
    now = context.score(latest, params.k, params.unjudged)
    check.latest = _scored(latest, now)
    check.notes = cautions.run_notes(context, [latest]) + cautions.depth_notes([latest], params.k)
    if (accepted_row := runs.accepted_among(rows, context.query_set)) is None:
        check.status, check.reasons = _without_an_accepted_run(context, latest)
        return _unless_old_or_retired(check, latest)

    accepted = context.load(accepted_row)
    before = context.score(accepted, params.k, params.unjudged)
    paired = Paired.of(before, now)
    step, crowded, was_judged = drift_of(context, rows[rows.index(accepted_row) :], params)
    excused = _excused_by_growth(paired, crowded)
    check = check.model_copy(update=dict(paired.change()))
    check.accepted, check.conditions = _scored(accepted, before), conditions_of(paired, params, excused)
    check.changed_since, check.crowded_out = step.earlier.summary.reference, int(excused.sum())
    check.unjudged_change = step.unjudged_change if step.paired.answered.any() else None
    check.judgements_needed = step.paired.judgements_needed(step.waiting)
    check.to_judge = [NamedQuery(**context.queries.named(at)) for at in busiest_first(now, step.waiting)[:LISTED]]
    check.lost = outcomes(context, latest, now, busiest_first(now, lost(before, now))[:LISTED])
    check.notes += cautions.depth_notes([accepted], params.k) if accepted.row != latest.row else []

    if faults := _faults(context, check, latest, accepted, step):
        check.status, check.reasons = "degraded", faults + _catalogue_doubts(before, now)
    elif doubts := _catalogue_doubts(before, now) or _doubts(context, check, before, latest, step):
        check.status, check.reasons = "insufficient_data", doubts
    else:
        check.status, check.reasons = "ok", _what_was_watched(check, paired, accepted.row == latest.row)
        if was_judged:  # weeding changes the comparison's sample, which would then ask for more judgements
            check.reasons.append("A large change was judged, and not found worse. Accept the latest run to close it.")
    return _unless_old_or_retired(check, latest)


def _excused_by_growth(paired: Paired, crowded: Bools) -> Bools:
    """The known items that lost their place, but are still listed, below records that came a few at a time."""
    before, now = paired.baseline, paired.candidate
    slipped = before.found & ~now.found | before.found_first & ~now.found_first
    excused: Bools = crowded & slipped & (now.wanted_rank > 0)
    return excused if excused.sum() <= _MOST_EXCUSED * now.queries.known_item.sum() else np.zeros_like(excused)


def conditions_of(paired: Paired, params: RunCheckParams, excused: Bools | None = None) -> list[RunCondition]:
    """Those that have a query. One on which no query changed cannot fail, so it costs the others no power."""
    before, now, queries = paired.baseline, paired.candidate, paired.baseline.queries
    known = paired.answered & queries.known_item & (True if excused is None else ~excused)
    has_results = before.top.lengths + now.top.lengths > 0  # or else its nDCG could not fall
    judged = paired.answered & ~queries.known_item & before.judgements.has_any & has_results
    if params.unjudged == "skip":
        judged &= paired.wholly_judged
    asked = ~queries.left_out & (~before.rankings.gone | now.rankings.failed)
    figures: dict[ConditionName, tuple[Bools, Floats | Bools, Floats | Bools]] = {
        "empty_or_failed_rose": (asked, unanswered(before), unanswered(now)),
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


def _reason_for(condition: RunCondition, k: int, *, is_accepted: bool = False) -> str:
    """Each says how many queries it rests on."""
    subject, *nouns = _SUBJECTS[condition.name]
    subject, queries = subject.format(k=k), counted(condition.queries, *nouns)
    now, before = apart(condition.value, condition.reference, as_percent=condition.name != "ndcg_fell")
    if condition.p_value is None:
        return f"{subject} is {now} on {queries}{'' if is_accepted else ', as in the accepted run'}."
    moved = f"of {queries}, {condition.worse:,} got worse and {condition.better:,} better"
    if condition.failed:
        verb = "rose" if condition.value > condition.reference else "fell"
        return f"{subject} {verb} from {before} to {now}, more than chance explains: {moved}."
    return f"{subject} is {now}, against {before} in the accepted run: {moved}."


def _scored(run: Run, scores: Scores) -> ScoredRun:
    return ScoredRun(**dict(run.summary), **figures_of(scores, RunParams().confidence))


def _unless_old_or_retired(check: RunCheck, latest: Run) -> RunCheck:
    age = datetime.now(UTC) - latest.summary.ran_at
    if latest.row.retired:
        check.status, check.reasons = "retired", [f"The engine {check.engine!r} is retired, so it raises no alarm."]
    elif age > duration_of(check.max_silence):
        reason = (
            f"The latest run of {check.engine!r} is {duration_text(age)} old "
            f"({latest.summary.ran_at:%Y-%m-%d %H:%M} UTC), more than the {check.max_silence} allowed. "
            "Run it again, or retire the engine."
        )
        check.reasons = [reason, *(check.reasons if check.status == "degraded" else [])]
        check.status = "silent"
    return check


def _without_an_accepted_run(context: EvaluationContext, latest: Run) -> tuple[CheckStatus, list[str]]:
    reason = (
        "No run is accepted, so nothing is watched: each so far found nothing at all, or failed on over a tenth of "
        "its queries. Mend that and run it again."
    )
    return "degraded" if latest.rankings.failed.all() else "insufficient_data", [*_failures(context, latest), reason]


def _failures(context: EvaluationContext, latest: Run) -> list[str]:
    """How many there are, with the first one's cause."""
    if not len(failed := np.flatnonzero(latest.rankings.failed)):
        return []
    [(at, answer)] = context.answers(latest, failed[:1]).items()
    cause = str(answer.error) + "." * (not str(answer.error).endswith((".", "?")))
    return [
        f"The engine failed on {len(failed):,} of {counted(len(context.queries), 'query', 'queries')}. "
        f"For {context.queries.rows[at].query!r:.100}: {cause}"
    ]


def _faults(context: EvaluationContext, check: RunCheck, latest: Run, accepted: Run, step: Step) -> list[str]:
    if latest.rankings.failed.all():  # an outage needs no test, however small the set
        return _failures(context, latest)
    faults = [_reason_for(each, check.k) for each in check.conditions if each.failed]
    if not faults and step.verdict == "worse":
        faults = [f"{_what_changed(step)}, and the judgements show that they got worse."]
    advice = (
        f"The accepted run is that of {accepted.summary.ran_at:%Y-%m-%d}. "
        f"If the change is meant, accept the latest run, {latest.summary.id}."
    )
    return faults and [*faults, *_failures(context, latest), advice]


def _what_changed(step: Step) -> str:
    topics = step.paired.answered & ~step.paired.baseline.queries.known_item
    return (
        f"The results of {np.count_nonzero(topics & ~step.paired.identical):,} of "
        f"{counted(int(topics.sum()), 'query', 'queries')} changed after {step.earlier.summary.ran_at:%Y-%m-%d}"
    )


def _catalogue_doubts(before: Scores, now: Scores) -> list[str]:
    """Withdrawn records leave both runs, so a truncated export would pass for weeding."""
    left, known = int(now.queries.left_out.sum()), int(now.queries.known_item.sum())
    if left > MOST_WITHDRAWN * known:
        return [
            f"{left:,} of the {counted(known, 'known item')} have left the catalogue, and are not watched. "
            "Check that its export is whole, or remake the set."
        ]
    withdrawn = max(before.rankings.share_withdrawn, now.rankings.share_withdrawn)
    if withdrawn > MOST_WITHDRAWN:
        return [
            f"{percent(withdrawn)} of a run's results have left the catalogue, and are not watched. "
            "Check that its export is whole, and if it is, accept a run that was made since."
        ]
    return []


def _doubts(context: EvaluationContext, check: RunCheck, before: Scores, latest: Run, step: Step) -> list[str]:
    """Why an alarm's silence would mean nothing."""
    if check.changed is None:
        return ["No query can be compared: each failed in one of the two runs, or wants a record that is gone."]
    if not latest.row.depth:
        return ["The latest run has no result for any query."]
    if not (latest.summary.accepted or runs.is_sound(latest.row, context.query_set)):
        return [*_failures(context, latest), "That is over a tenth. Mend it, or accept the latest run."]
    found = np.where(before.queries.known_item, before.found, before.rankings.lengths > 0)[~before.queries.left_out]
    if found.mean() < _LEAST_FOUND:
        return [
            f"The accepted run found what was asked for on {found.sum():,} of "
            f"{counted(len(found), 'query', 'queries')}, so hardly any fall could show. "
            "Check the engine's file and its ids, and accept a sound run."
        ]
    doubts = [
        f"{_reason_for(each, check.k)} It rests on too few queries to show whether that is real."
        for each in check.conditions
        if each.worse > each.better and abs(each.value - each.reference) >= _LARGE_SHIFT
    ]
    if not step.is_settled:
        doubts.append(
            f"{_what_changed(step)}, and judgements do not tell for better or worse. "
            f"Judge the comparison of {step.earlier.summary.reference} with {latest.summary.reference}, "
            "or accept the latest run."
        )
    return doubts


def _what_was_watched(check: RunCheck, paired: Paired, is_accepted: bool) -> list[str]:
    judged = next((each.queries for each in check.conditions if each.name == "ndcg_fell"), 0)
    watched = [each for each in check.conditions if each.name != "ndcg_fell" or judged >= _FEWEST_WATCHED]
    reasons = ["The latest run is the accepted one, so later runs will be checked against it."] if is_accepted else []
    reasons += [_reason_for(each, check.k, is_accepted=is_accepted) for each in watched]
    if check.latest and check.latest.empty and check.latest.empty_searches is not None:
        wordings, searches = percent(check.latest.empty), percent(check.latest.empty_searches)
        reasons.append(f"{wordings} of the queries find nothing, and they are {searches} of the searches.")
    if judged < _FEWEST_WATCHED and (topics := int(np.count_nonzero(~paired.baseline.queries.known_item))):
        reasons.append(
            f"nDCG is not watched: it needs {_FEWEST_WATCHED} queries whose top {check.k} are all judged, "
            f"and has {judged} of {topics:,}."
        )
    elif lapsed := int(np.count_nonzero(paired.answered & paired.baseline.has_score & ~paired.candidate.has_score)):
        reasons.append(
            f"nDCG has lost sight of {counted(lapsed, 'query', 'queries')} whose results need judging again."
        )
    if check.crowded_out:
        reasons.append(f"Not counted: {counted(check.crowded_out, 'known item')} that newer records pushed down.")
    if not is_accepted:
        reasons.append(f"The top {check.k} changed for {percent(check.changed or 0)} of the queries.")
    return reasons


@dataclass(frozen=True)
class Watched:
    check: RunCheck
    runs: int


def watched_engines(service: Service, collection: CollectionRow) -> list[Watched]:
    """For a scrape, in which new judgements may take a few minutes to count."""
    return _watched(service, collection, RunCheckParams(max_silence=_NEVER), is_current=False)


def standing_checks(service: Service, name: str) -> list[RunCheck]:
    """Of every engine on every query set, but for the retired. Broken ones come first, and then those that ran last."""
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
    checks = [each.check for each in _watched(service, collection, RunCheckParams(), is_current=True)]
    return sorted(checks, key=lambda check: get_args(CheckStatus).index(check.status))


def _watched(service: Service, collection: CollectionRow, params: RunCheckParams, *, is_current: bool) -> list[Watched]:
    by_engine: dict[tuple[str, str], list[RunRow]] = {}
    with service.database.reading() as connection:
        for query_set in query_sets.find_all(connection, collection):
            for run in runs.find_all(connection, query_set):
                if not run.retired:
                    by_engine.setdefault((query_set.name, run.engine), []).append(run)
    watched = []
    for (set_name, engine), rows in sorted(by_engine.items(), key=lambda each: -each[1][-1].ran_at)[: limits.ENGINES]:
        key = "watched", collection.name, set_name, engine, params.max_silence
        compute = partial(check_runs, service, collection.name, set_name, params.model_copy(update={"engine": engine}))
        with suppress(NotFound):  # deleted a moment ago
            judged = is_current and version_of_judgements(service, collection.name, set_name)
            inputs = hash(tuple(rows)), collection.catalogue_revision, judged
            watched.append(Watched(service.cache.remembered(key, inputs, compute), len(rows)))
    return watched
