"""What the nightly check tests, query by query, and each test's sentence."""

import numpy as np

from searchroc.evaluation.pairing import Paired
from searchroc.evaluation.run_figures import unanswered
from searchroc.schemas.run_parameters import RunCheckParams
from searchroc.schemas.run_verdicts import ConditionName, RunCondition
from searchroc.stats.arrays import Bools, Floats
from searchroc.stats.change import TIE, p_mean_fell
from searchroc.stats.inference import holm
from searchroc.wording import apart, counted

_MOST_EXCUSED = 0.1  # of the known items; past that, readers notice, whatever the cause
_SUBJECTS = {
    "empty_or_failed_rose": ("The share of empty or failed queries", "query", "queries"),
    "found_fell": ("The share found in the top {k}", "known item", "known items"),
    "found_first_fell": ("The share found first", "known item", "known items"),
    "ndcg_fell": ("nDCG@{k}", "judged query", "judged queries"),
}


def excused_by_growth(paired: Paired, crowded: Bools) -> Bools:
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


def reason_for(condition: RunCondition, k: int, *, is_accepted: bool = False) -> str:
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
