"""One-sided tests for monitoring, and the weeks at which a figure changed and stayed changed.

An alarm must stay rare when a few queries dominate, and must still ring when every query fails alike.
So a variance is never taken below that of independent reports, and the degrees of freedom follow the
number of clusters that really carry it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from math import inf, sqrt

import numpy as np
from scipy import special

from searchroc.stats.arrays import Bools, Floats, Ints, sum_by
from searchroc.stats.inference import Estimate, effective_count, upper_tail
from searchroc.stats.rates import Rate


@dataclass(frozen=True)
class Figure:
    """A proportion or an area in one period, with what is needed to compare it with another period's."""

    value: float
    units: int
    independent_variance: float
    clusters: Ints | None
    deviations: Floats | None

    def worst_variance(self, true_value: float) -> float:
        """Birnbaum and Klose's bound, for data with no spread of its own."""
        return true_value * (1 - true_value) / self.units


def _degrees_of_freedom(deviations: Floats | None, units: int) -> float:
    """Satterthwaite's; the factor 3 is a normal deviation's kurtosis."""
    if deviations is None:
        return inf
    carrying = effective_count(np.square(deviations)) if np.abs(deviations).max() > 1e-14 else inf
    return max(1.0, min(units - 1, 3 * carrying - 2))


def _p_positive(gap: float, deviations: Floats | None, floor: float, units: int) -> float:
    clustered = 0.0 if deviations is None else units / (units - 1) * float(np.square(deviations).sum())
    p_value = Estimate(gap, max(clustered, floor), _degrees_of_freedom(deviations, units)).p_above()
    return float(gap <= 0) if p_value is None else p_value


def p_below(figure: Figure, limit: float) -> float:
    """Small when the true value is below the limit."""
    floor = figure.independent_variance or figure.worst_variance(limit)
    return _p_positive(limit - figure.value, figure.deviations, floor, figure.units)


def p_rate_above(rate: Rate, limit: float) -> float | None:
    """Small when the true rate is above the limit."""
    return rate.p_above(limit, _degrees_of_freedom(rate.deviations, rate.total))


def p_fell(before: Figure, now: Figure) -> float:
    """Small when the true value fell. A cluster seen in both periods is one unit, so its effect cancels."""
    deviations = None
    if before.clusters is not None and now.clusters is not None:
        assert before.deviations is not None and now.deviations is not None
        _, which = np.unique(np.concatenate([before.clusters, now.clusters]), return_inverse=True)
        deviations = sum_by(which, np.concatenate([before.deviations, -now.deviations]))
    pooled = (before.value * before.units + now.value * now.units) / (before.units + now.units)
    floor = sum(each.independent_variance or each.worst_variance(pooled) for each in (before, now))
    return _p_positive(before.value - now.value, deviations, floor, min(before.units, now.units))


TIE = 1e-12
"""Differences up to this are rounding."""


def p_mean_fell(differences: Floats) -> float | None:
    """One-sided, if each difference is as likely to have either sign. None when all are ties.

    Differences of one size get the exact sign test, which is McNemar's. Others get the normal form of the
    sign-flip test. Unlike a t test, both ring when every query falls alike, and neither rings for two or three.
    """
    moved = differences[np.abs(differences) > TIE]
    if not len(moved):
        return None
    if np.ptp(np.abs(moved)) <= TIE:
        return float(special.bdtr(np.count_nonzero(moved > 0), len(moved), 0.5))
    return max(0.5 ** len(moved), upper_tail(-float(moved.sum()) / sqrt(float(np.square(moved).sum()))))


def kappa(first: Bools, second: Bools) -> float | None:
    """Fleiss's, since the two answers come from changing judges. None when all answers are alike."""
    share = (first.mean() + second.mean()) / 2
    return float(1 - np.mean(first != second) / (2 * share * (1 - share))) if 0 < share < 1 else None


FEWEST_WEEKS = 3
# A cut is worth testing if it saves this much chi-square. The test itself asks for more.
_WORTH_TESTING = 8.0


@dataclass(frozen=True)
class Cut:
    week: int
    """The first week at the new level."""
    before: float
    after: float


def find_cuts(
    values: Floats, variances: Floats, figure_of: Callable[[int, int], Figure | None], false_alarm_rate: float
) -> list[Cut]:
    """`values` and `variances` are the weeks' own. `figure_of` gives the figure from one week to before another.

    Cuts are proposed by least squares. Then the weakest is dropped until each one left passes a test between its
    two neighbouring stretches, which allows for its having been picked among all the weeks.
    """
    edges = _least_squares_edges(values, variances)
    figures: dict[tuple[int, int], Figure | None] = {}
    while len(edges) > 2:
        figures = {span: figures.get(span) or figure_of(*span) for span in pairwise(edges)}
        p_values = [
            1.0
            if _is_displaced(values[start:end], variances[start:end], cut - start)
            else _p_changed(figures[start, cut], figures[cut, end], values[start:cut], values[cut:end])
            for start, cut, end in zip(edges, edges[1:], edges[2:], strict=False)
        ]
        if max(p_values) <= false_alarm_rate / (len(values) - 2 * FEWEST_WEEKS + 1):
            levels = [figure.value for figure in figures.values() if figure]
            return [Cut(week, *pair) for week, pair in zip(edges[1:], pairwise(levels), strict=False)]
        del edges[1 + int(np.argmax(p_values))]
    return []


def _is_displaced(values: Floats, variances: Floats, cut: int) -> bool:
    """A level that has not lasted `FEWEST_WEEKS` draws a cut to the nearest week allowed, where nothing changed."""
    weight, total = np.cumsum(1 / variances), np.cumsum(values / variances)
    weeks = np.arange(1, len(values))
    saved = total[:-1] ** 2 / weight[:-1] + (total[-1] - total[:-1]) ** 2 / (weight[-1] - weight[:-1])
    not_allowed = (np.minimum(weeks, len(values) - weeks) < FEWEST_WEEKS) & (np.abs(weeks - cut) < FEWEST_WEEKS)
    return bool((saved[not_allowed] > saved[cut - 1] + _WORTH_TESTING).any())


def _p_changed(before: Figure | None, after: Figure | None, earlier_weeks: Floats, later_weeks: Floats) -> float:
    if before is None or after is None:
        return 1.0
    # One bad week moves a mean, but not the median.
    if (np.median(later_weeks) - np.median(earlier_weeks)) / (after.value - before.value or 1) < 0.6:
        return 1.0
    return min(1.0, 2 * min(p_fell(before, after), p_fell(after, before)))


def _least_squares_edges(values: Floats, variances: Floats) -> list[int]:
    """Optimal partitioning (Jackson et al., 2005), with the first and the last edge."""
    weight, total = (np.concatenate([[0], np.cumsum(each / variances)]) for each in (1, values))
    cost, previous = np.full(len(values) + 1, np.inf), np.zeros(len(values) + 1, np.int64)
    cost[0] = 0
    for end in range(FEWEST_WEEKS, len(values) + 1):
        starts = np.arange(end - FEWEST_WEEKS + 1)
        costs = cost[starts] - (total[end] - total[starts]) ** 2 / (weight[end] - weight[starts]) + _WORTH_TESTING
        previous[end], cost[end] = costs.argmin(), costs.min()
    edges = [len(values)]
    while edges[0]:
        edges.insert(0, int(previous[edges[0]]))
    return edges
