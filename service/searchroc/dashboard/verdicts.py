"""The answers in words. None is firmer than the analysis behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from searchroc.analyses.advice.decision import SIGNIFICANCE
from searchroc.analyses.cautions.figures import FEWEST_UNITS
from searchroc.analyses.monitoring.summary import Summary
from searchroc.dashboard.phrases import day, percent, percent_range
from searchroc.measures import any_measure
from searchroc.schemas.decisions import Recommendation
from searchroc.schemas.monitoring import Check, Shift
from searchroc.stats.area import grade
from searchroc.wording import apart, counted, threshold_text

_WIDEST_GRADED = 0.25  # a wider interval spans most of the grades


@dataclass(frozen=True)
class Verdict:
    text: str
    tone: Literal["good", "bad", "advice", "unknown"] = "unknown"


def readers_headline(summary: Summary) -> str:
    figures = summary.figures
    if figures.queries < FEWEST_UNITS or figures.share_relevant_interval is None:
        held = f"{counted(figures.reports, 'report')} on {counted(figures.queries, 'query', 'queries')}"
        return f"It is too early to say how readers fare: {held} so far."
    if summary.rough:
        span = percent_range(figures.share_relevant_interval)
        return f"As a rough reading, readers find a result relevant {span} of the time."
    return f"Readers found a result relevant {percent(figures.share_relevant)} of the time."


def separation(summary: Summary) -> Verdict:
    """Graded by both ends of the interval, since the estimate alone may just cross a boundary."""
    interval = summary.figures.auc_interval
    if interval is None or summary.figures.queries < FEWEST_UNITS:
        return Verdict("Too little to grade")
    low, high = interval
    if low <= 0.5 <= high:
        return Verdict("Not clearly better than chance")
    if low > 0.5 and high - low > _WIDEST_GRADED:
        return Verdict("Better than chance, but too little to grade" if not summary.rough else "Too little to grade")
    span = grade(low) if grade(low) == grade(high) else f"{grade(low)} to {grade(high)}"
    if high < 0.5:
        span = "worse than chance"
    if summary.rough:
        return Verdict(f"Perhaps {span}")
    return Verdict(span.capitalize(), "good" if low > 0.7 else "bad" if high <= 0.7 else "unknown")


def unmended(shifts: list[Shift]) -> list[Shift]:
    return [shift for shift in shifts if shift.mended is False]


def fall_of_search(shifts: list[Shift]) -> Shift | None:
    """The earliest that lasts. A lower area is no worse search: it can come from a better engine."""
    return next((shift for shift in unmended(shifts) if shift.figure != "auc"), None)


def rise_of_search(shifts: list[Shift]) -> Shift | None:
    """The latest change in the share found relevant, if it is a rise, and no mere recovery from a fall."""
    shares = [shift for shift in shifts if shift.figure == "share_relevant"]
    is_recovery = len(shares) > 1 and shares[-2].mended is not None
    return shares[-1] if shares and shares[-1].mended is None and not is_recovery else None


@dataclass(frozen=True)
class Change(Verdict):
    shifts: Sequence[Shift] = ()
    """Those that the verdict rests on. Without any, it rests on the check. The page gives the figures of that one."""


def change(check: Check, shifts: list[Shift]) -> Change:
    """The check forgets a fall once it is part of the baseline, so a shift outranks its all-clear."""
    if check.search_is_worse:
        return Change("Search got worse", "bad")
    if fall := fall_of_search(shifts):
        return Change(f"Search got worse in {fall.at:%B %Y}, and no recovery shows", "bad", unmended(shifts))
    if check.status == "silent":
        return Change("No recent reports to judge by")
    if check.status == "insufficient_data":
        return Change("Too few reports to tell")
    if rise := rise_of_search(shifts):
        return Change(f"Search got better in {rise.at:%B %Y}", "good", [rise, *unmended(shifts)])
    if _has_risen(check):
        return Change("Search got better", "good")
    if check.status == "degraded" or unmended(shifts):
        basis = "Word overlap" if any_measure(check.measure).is_counted else check.measure
        return Change(f"{basis} tells less", shifts=unmended(shifts) if check.status == "ok" else ())
    tested = [each.p_value is not None for each in check.conditions]
    if not any(tested):
        return Change("Nothing to compare with yet")
    # Finding no fall is no proof that there is none.
    return Change("No clear decline", "good" if all(tested) and not check.rough else "unknown")


def _has_risen(check: Check) -> bool:
    """By the other tail of the test for a fall, and as strictly."""
    p_fell = next((each.p_value for each in check.conditions if each.name == "share_relevant_fell"), None)
    return p_fell is not None and 1 - p_fell <= check.false_alarm_rate / len(check.conditions) and not check.rough


def shift_text(shift: Shift, measure: str) -> str:
    subject = {
        "share_relevant": "the share of results found relevant",
        "order": "the chance that the engine ranks a relevant result above a non-relevant one",
        "auc": f"the area of {measure}",
    }[shift.figure]
    before, after = apart(shift.before, shift.after, as_percent=shift.figure != "auc")
    moved = "rose" if shift.mended is None else "fell"
    ending = ", and later recovered" if shift.mended else ""
    return f"Around {day(shift.at)} {subject} {moved} from {before} to {after}{ending}."


def advice(recommendation: Recommendation) -> Verdict:
    measure, threshold = recommendation.measure, threshold_text(recommendation.rounded_threshold)
    if recommendation.verdict == "no_useful_setting":
        return Verdict("No setting was shown to be useful")
    if recommendation.verdict == "insufficient_data":
        return Verdict("Too few reports to recommend anything")
    if recommendation.verdict == "keep":
        return Verdict(f"Keep scoring with {measure} at {threshold}")
    if measure == recommendation.current.measure:
        return Verdict(f"Score with the threshold {threshold}", "advice")
    return Verdict(f"Score with {measure} at {threshold}", "advice")


def difference(gap: float | None, adjusted_p_value: float | None, *, doubtful: bool) -> str:
    if gap is None or adjusted_p_value is None:
        return "cannot be tested"
    if adjusted_p_value >= SIGNIFICANCE:
        return "no clear difference"
    direction = "higher" if gap > 0 else "lower"
    return f"{direction}, but see the caution" if doubtful else direction
