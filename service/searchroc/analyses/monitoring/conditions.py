"""The conditions of the readers' check: how a period's answers are weighed, each test, and its sentence."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from searchroc.analyses.cautions.selection import flood_notes
from searchroc.analyses.measured import ranking_of_reports, to_dissimilarity
from searchroc.analyses.selection import Selected
from searchroc.schemas.base import Note
from searchroc.schemas.monitoring import Figures
from searchroc.schemas.parameters import CheckParams
from searchroc.stats import change
from searchroc.stats.arrays import Ints
from searchroc.stats.ranking import Ranking, StoredScore
from searchroc.stats.rates import Rate
from searchroc.stats.sample import answers_in, numbers_in
from searchroc.stats.weighting import Weighted, answer_weights, repeat_weights
from searchroc.wording import apart


@dataclass(frozen=True)
class WeeklyAnswers:
    selected: Selected
    """With the reports that lack a value under the measure."""
    week_of: Callable[[Ints], Ints]
    """From times to the numbers of their weeks."""

    @cached_property
    def weeks(self) -> Ints:
        return self.week_of(self.selected.column_with_pending("time"))

    @cached_property
    def every(self) -> Weighted:
        """Pending reports too: an engine that serves uncatalogued rubbish must not hide behind them.

        The levels are the engine's ranks, and 0 without one. `cluster=none` says that no report repeats another.
        """
        column = self.selected.column_with_pending
        slots, reporters = column("query_slot"), column("reporter")
        answers = Weighted(answers_in(slots) == 1, np.ones(len(slots)), column("rank"), reporters, None)
        if self.selected.cluster == "none":
            return answers
        weights = answer_weights(numbers_in(slots), reporters, self.weeks, answers.relevant)
        return replace(answers, weights=weights, clusters=self.selected.cluster_labels(slots, reporters))

    @cached_property
    def measured_rows(self) -> Ints:
        """Those of `every` that have a value under the measure."""
        measure = self.selected.measure
        if isinstance(measure, StoredScore):
            return np.flatnonzero(~np.isnan(self.selected.values(measure)))
        return np.arange(self.selected.summary.reports)

    @cached_property
    def _ranking(self) -> Ranking:
        return ranking_of_reports(self.selected.having([self.selected.measure]), self.selected.measure)

    @cached_property
    def measured(self) -> Weighted:
        """The levels are the measure's."""
        return replace(self.every.where(self.measured_rows), levels=self._ranking.levels)

    @cached_property
    def ranked(self) -> Weighted:
        return self.every.where(self.every.levels > 0)

    def flood_notes(self) -> list[Note]:
        """A source may dominate one week, and so weigh nothing there, without standing out in the whole period."""
        every = self.every
        if every.weights.all():
            return []
        by_reporters = repeat_weights(every.reporters, self.weeks, every.relevant) == 0
        return flood_notes(self.selected, by_reporters, (every.weights == 0) & ~by_reporters)

    def errors(self, *, of_relevant: bool) -> tuple[Weighted, Rate | None]:
        """The reports with one answer, and how often the threshold contradicts them."""
        kept = (self.measured.relevant == of_relevant) & (self.measured.weights > 0)
        matches = self._ranking.matches(to_dissimilarity(self.selected.measure, self.selected.threshold))
        reports = self.measured.where(kept)
        return reports, reports.rate(matches[kept] != of_relevant)


def share_near_the_top(ranked: Weighted) -> float:
    """With each answer weighed by 1/rank. An order can tell less because the lower ranks improved; this then rises."""
    return float(np.average(ranked.relevant, weights=ranked.weights / ranked.levels))


ABOUT_SEARCH = ("share_relevant_fell", "order_fell")
"""The others are about the measure, and can fail because search got better."""

_SUBJECTS = {
    "min_auc": "The area",
    "max_fmr": "The false match rate",
    "max_fnmr": "The false non-match rate",
    "auc_fell": "The area",
    "share_relevant_fell": "The share of results found relevant",
    "order_fell": "The chance that the engine ranks a relevant result above a non-relevant one",
}
_WEIGHTS_MATTER = 0.03


@dataclass(frozen=True)
class Tested:
    name: str
    value: float | None
    reference: float | None
    weighted_value: float | None
    weighted_reference: float | None
    p_value: float | None
    reports: Weighted
    """The window's reports that bear on it."""
    units: int
    failed: bool = False

    @property
    def compares(self) -> bool:
        """With the baseline, and not with a limit."""
        return self.name.endswith("_fell")

    @property
    def looks_worse(self) -> bool:
        value = self.value if self.weighted_value is None else self.weighted_value
        reference = self.reference if self.weighted_reference is None else self.weighted_reference
        return value is not None and reference is not None and self._is_worse(value, reference)

    def _is_worse(self, value: float, reference: float) -> bool:
        return value > reference if self.name.startswith("max") else value < reference

    def sentence(self) -> str:
        subject, value, reference = _SUBJECTS[self.name], self.value, self.reference
        if self.p_value is None or value is None or reference is None:
            where = "the window or the baseline" if self.compares else "the window"
            return (
                f"{subject} cannot be tested: {where} has too few reports, or too few queries or reporters with "
                "each answer."
            )
        assert self.weighted_value is not None and self.weighted_reference is not None
        moved = abs(value - reference - (self.weighted_value - self.weighted_reference))
        if moved > _WEIGHTS_MATTER or (self.failed and not self._is_worse(value, reference)):
            subject += ", with repeated answers counting for less,"
            value, reference = self.weighted_value, self.weighted_reference
        now, other = apart(value, reference, as_percent="auc" not in self.name)
        worse = self._is_worse(value, reference)
        if self.compares and self.failed:
            return f"{subject} fell from {other} to {now}, more than chance explains."
        if self.compares:
            return f"{subject} is {now}, against {other} before{': a fall that chance can explain' if worse else ''}."
        if not worse:
            return f"{subject} is {now}, within the limit of {other}."
        side = "above" if self.name.startswith("max") else "below"
        doubt = "by more than chance explains" if self.failed else "but chance can explain that"
        return f"{subject} is {now}, {side} the limit of {other}, {doubt}."


def limit_tests(window: WeeklyAnswers, params: CheckParams, now: Figures) -> list[Tested]:
    tests = []
    if (limit := params.min_auc) is not None:
        area = window.measured.counted.area()
        value, p_value, units = (area.value, change.p_below(area, limit), area.units) if area else (None, None, 0)
        tests.append(Tested("min_auc", now.auc, limit, value, limit, p_value, window.measured.counted, units))
    for name, plain, limit in (("max_fmr", now.fmr, params.max_fmr), ("max_fnmr", now.fnmr, params.max_fnmr)):
        if limit is not None:
            reports, rate = window.errors(of_relevant=name == "max_fnmr")
            value, p_value = (rate.value, change.p_rate_above(rate, limit)) if rate else (None, None)
            tests.append(Tested(name, plain, limit, value, limit, p_value, reports, reports.units))
    return tests


def fall_tests(
    window: WeeklyAnswers, before: WeeklyAnswers, now: Figures, then: Figures, min_reports: int
) -> list[Tested]:
    def fell(name: str, values: list[float | None], reports: list[Weighted], fewest: int) -> Tested:
        reports = [each.counted for each in reports]
        later, earlier = (each.share() if name == "share_relevant_fell" else each.area() for each in reports)
        p_value = change.p_fell(earlier, later) if earlier and later and fewest >= min_reports else None
        weighted = (later.value if later else None, earlier.value if earlier else None)
        return Tested(name, values[0], values[1], *weighted, p_value, reports[0], later.units if later else 0)

    every, ranked = [window.every, before.every], [window.ranked, before.ranked]
    shares = [float(each.relevant.mean()) if len(each) else None for each in every]
    tests = [
        fell("auc_fell", [now.auc, then.auc], [window.measured, before.measured], then.reports),
        fell("share_relevant_fell", shares, every, _fewest(every)),
    ]
    order = fell("order_fell", [_plain_area(each) for each in ranked], ranked, _fewest(ranked))
    if order.p_value is None:  # many reports come without a rank, and that is no fault
        return tests
    if share_near_the_top(window.ranked) >= share_near_the_top(before.ranked):
        order = replace(order, p_value=max(order.p_value, 0.5))
    return [*tests, order]


def _fewest(periods: list[Weighted]) -> int:
    return min(len(each.counted) for each in periods)


def _plain_area(reports: Weighted) -> float | None:
    area = replace(reports, weights=np.ones(len(reports)), clusters=None).area()
    return area.value if area else None
