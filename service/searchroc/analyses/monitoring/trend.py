"""Counts, AUC and error rates by day, week or month, and the lasting changes among them."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

import numpy as np

from searchroc import limits
from searchroc.analyses.cautions.figures import FEW_UNITS, direction_notes, standard_notes, threshold_notes
from searchroc.analyses.cautions.selection import assumed_threshold_notes, dominance_notes
from searchroc.analyses.measured import measured
from searchroc.analyses.monitoring.conditions import WeeklyAnswers, share_near_the_top
from searchroc.analyses.selection import Selected, select_all
from searchroc.errors import LimitExceeded
from searchroc.schemas.base import Note
from searchroc.schemas.monitoring import Figures, Period, Shift, Trend
from searchroc.schemas.parameters import OneMeasure, Selection, TrendParams
from searchroc.service import Service
from searchroc.stats.arrays import Ints, run_starts
from searchroc.stats.change import FEWEST_WEEKS, Cut, Figure, find_cuts
from searchroc.stats.rates import share_relevant
from searchroc.stats.weighting import Weighted
from searchroc.storage.rows import MICROS_A_DAY, now_micros, to_micros
from searchroc.wording import counted

_DAYS_FROM_MONDAY = 3  # 1 January 1970 was a Thursday
_LONG_GAP = 2 * 365 * MICROS_A_DAY
_STRAY_SHARE = 0.01


def span_of(selected: Selected, times: Ints) -> tuple[int, int] | None:
    """The first and last microsecond of the period asked for or, where it is open, of these times but the strays."""
    # A period of `last` leaves out its first instant.
    moments = [to_micros(selected.start) + bool(selected.params.last)] if selected.start else []
    moments += [to_micros(selected.end)] if selected.end else []
    arrived = times if selected.end else times[times <= now_micros() + MICROS_A_DAY]
    if len(times := arrived if len(arrived) else times):
        moments += [int(times.min()) if selected.start else _earliest_plausible(times), int(times.max())]
    return (min(moments), max(moments)) if moments else None


def _earliest_plausible(times: Ints) -> int:
    """A few reports dated years before all the others come from a wrong clock, which often says 1970."""
    few = min(max(2, int(_STRAY_SHARE * len(times))), (len(times) - 1) // 2)
    earliest = np.sort(np.partition(times, few)[: few + 1])
    gaps = np.flatnonzero(np.diff(earliest) > _LONG_GAP)
    return int(earliest[gaps[-1] + 1 if len(gaps) else 0])


def weeks_of(times: Ints) -> Ints:
    return (times // MICROS_A_DAY + _DAYS_FROM_MONDAY) // 7


def first_days_of(numbers: Ints, interval: str) -> Any:
    if interval == "month":
        return numbers.astype("datetime64[M]").astype("datetime64[D]")
    return (7 * numbers - _DAYS_FROM_MONDAY if interval == "week" else numbers).astype("datetime64[D]")


def period_numbers(selected: Selected, interval: str) -> Ints:
    """The span's periods, and one more to end it. Past the limit, keeps the latest, or raises if a start was given."""
    if (span := span_of(selected, selected.column("time"))) is None:
        return np.empty(0, np.int64)
    days = np.array(span) // MICROS_A_DAY
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    first, last = {"day": days, "week": weeks_of(np.array(span)), "month": months}[interval]
    if last - first >= limits.TREND_PERIODS and selected.start:
        raise LimitExceeded(f"more than the limit of {limits.TREND_PERIODS:,} periods; choose a longer `interval`")
    return np.arange(max(first, last - limits.TREND_PERIODS + 1), last + 2)


Params = TypeVar("Params", bound=Selection)


def of_readers(params: Params) -> Params:
    """Staff judge whatever a test gives them, when they have time. That says nothing of how search did that week."""
    return params.model_copy(update={"origin": params.origin or "reader"})


def notes_on(answers: WeeklyAnswers, valued: Selected) -> list[Note]:
    """An alarm counts every report, not only those `valued` under the measure, so any of them can dominate it."""
    arrived = answers.selected
    notes = [note for note in standard_notes(valued) if note.code != "dominant_source"]
    return dominance_notes(arrived, pending_counts=True) + answers.flood_notes() + notes + _staff_notes(arrived)


def _staff_notes(arrived: Selected) -> list[Note]:
    if arrived.params.origin != "reader" or arrived.summary.reports + arrived.summary.pending:
        return []
    if not (judged := len(arrived.with_params(origin="staff").column_with_pending("time"))):
        return []
    message = f"Only readers' answers count here. Left out: {counted(judged, 'staff judgement')}."
    return [Note(code="insufficient_data", message=message)]


def figures_of(part: Selected, confidence: float) -> Figures:
    reports = measured(part)
    area, errors = reports.area, reports.errors_at(part.threshold)
    figures = part.summary.model_dump(include={"reports", "relevant", "non_relevant", "queries"})
    for field, rate in (("share_relevant", share_relevant(part.sample)), ("fmr", errors.fmr), ("fnmr", errors.fnmr)):
        figures |= {field: rate.value, f"{field}_interval": rate.interval(confidence)}
    return Figures(**figures, auc=area and area.value, auc_interval=area and area.interval(confidence))


# The chance of a false shift in a steady selection, shared out so that the figure that matters most gets most.
_FALSE_ALARM_RATES = {"share_relevant": 0.035, "order": 0.005, "auc": 0.005}
_SHARE_REGAINED = 0.75  # of a fall, before it counts as mended
_NO_WEEK = np.iinfo(np.int16).max  # the week of a report that is left out; it sorts last
_GREATEST_VARIANCE = 0.25  # of one yes or no


def readers_shifts(service: Service, name: str, params: OneMeasure) -> list[Shift]:
    """Those of the trend, without its periods."""
    return find_shifts(WeeklyAnswers(select_all(service, name, of_readers(params)), weeks_of))


def find_shifts(answers: WeeklyAnswers) -> list[Shift]:
    """Of answers by calendar week. The earliest comes first."""
    times = answers.selected.column_with_pending("time")
    start, end = span_of(answers.selected, times) or (0, 0)
    weeks = np.where((times >= start) & (times <= end), answers.weeks, _NO_WEEK)
    shifts = [
        *_shifts("share_relevant", answers.every, weeks, Weighted.share),
        *_shifts("order", answers.ranked, weeks[answers.every.levels > 0], Weighted.area),
        *_shifts("auc", answers.measured, weeks[answers.measured_rows], Weighted.area),
    ]
    return sorted(shifts, key=lambda shift: shift.at)


def _shifts(name: str, reports: Weighted, weeks: Ints, figure: Callable[[Weighted], Figure | None]) -> list[Shift]:
    weeks = np.where(reports.weights > 0, weeks, _NO_WEEK)
    order = np.argsort(weeks.astype(np.int16), kind="stable")[: np.count_nonzero(weeks != _NO_WEEK)]
    reports, weeks = reports.where(order), weeks[order]
    starts = run_starts(weeks)
    weekly = [
        (start, found)
        for start, end in zip(starts, [*starts[1:], len(weeks)], strict=False)
        if (found := figure(reports.where(slice(start, end)).without_clusters()))
    ]
    if len(weekly) < 2 * FEWEST_WEEKS:
        return []
    edges = [0, *(start for start, _ in weekly[1:]), len(weeks)]

    def between(first: int, last: int) -> Weighted:
        return reports.where(slice(edges[first], edges[last]))

    values = np.array([found.value for _, found in weekly])
    # From the sizes alone, since a week's own variance is 0 when its few answers agree.
    spread = np.mean([found.independent_variance * found.units for _, found in weekly]) or _GREATEST_VARIANCE
    variances = spread / np.array([found.units for _, found in weekly])
    cuts = find_cuts(values, variances, lambda *span: figure(between(*span)), _FALSE_ALARM_RATES[name])
    bounds, shifts = [0, *(cut.week for cut in cuts), len(weekly)], []
    for at, cut in enumerate(cuts):
        if name == "order":
            # Better results at the lower ranks also lower this area. That is no fall, unless the top got worse.
            before, after = (share_near_the_top(between(*bounds[side : side + 2])) for side in (at, at + 1))
            if cut.after < cut.before and after >= before:
                continue
        day = first_days_of(weeks[edges[cut.week]], "week").item()
        shifts.append(Shift(at=day, figure=name, before=cut.before, after=cut.after, mended=_mended(cut, cuts[at:])))
    return shifts


def _mended(cut: Cut, from_then_on: list[Cut]) -> bool | None:
    if cut.after > cut.before:
        return None
    return any(later.after - cut.after >= _SHARE_REGAINED * (cut.before - cut.after) for later in from_then_on)


def trend(service: Service, name: str, params: TrendParams) -> Trend:
    arrived = select_all(service, name, of_readers(params))
    selected = arrived.having(arrived.measures)
    reports = measured(selected).independent()
    answers = WeeklyAnswers(arrived, weeks_of)
    notes = notes_on(answers, selected) + direction_notes(reports)
    notes += threshold_notes(reports.errors_at(selected.threshold)) + assumed_threshold_notes(selected)
    first_days = first_days_of(period_numbers(selected, params.interval), params.interval)
    edges = first_days.astype("datetime64[us]").astype(np.int64)
    which = np.searchsorted(edges, selected.column("time"), "right").astype(np.int16)
    members = np.split(np.argsort(which, kind="stable"), np.cumsum(np.bincount(which, minlength=len(edges))))[1:]
    periods = [
        Period(start=start, end=after - timedelta(days=1), **dict(figures_of(selected.part(rows), params.confidence)))
        for start, after, rows in zip(first_days.tolist(), first_days[1:].tolist(), members, strict=False)
    ]
    if left_out := selected.summary.reports - sum(period.reports for period in periods):
        message = f"Dated in the future or long before the others, and so not shown: {counted(left_out, 'report')}."
        notes.append(Note(code="doubtful_dates", message=f"{message} To see them, choose their dates."))
    if thin := sum(
        0 < period.queries < FEW_UNITS or bool(period.reports and not period.auc_interval) for period in periods
    ):
        message = f"In {thin} of the periods the reports are too few or too alike: figures there are rough or missing."
        notes.append(Note(code="thin_periods", message=f"{message} Longer periods steady them."))
    shifts = find_shifts(answers)
    return Trend(**selected.echo(threshold=selected.threshold), periods=periods, shifts=shifts, notes=notes)
