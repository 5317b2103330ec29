"""One-sided tests for monitoring: that a figure is past a limit, or fell between two periods.

An alarm must stay rare when a few queries dominate, and must still ring when every query fails alike.
So a variance is never taken below that of independent reports, and the degrees of freedom follow the
number of clusters that really carry it.
"""

from dataclasses import dataclass
from math import inf

import numpy as np

from searchroc.stats.area import estimate_area
from searchroc.stats.arrays import Floats, Ints, sum_by
from searchroc.stats.inference import Estimate, effective_count
from searchroc.stats.ranking import Ranking
from searchroc.stats.rates import Rate, share_relevant
from searchroc.stats.sample import Sample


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


def area_figure(sample: Sample, ranking: Ranking) -> Figure | None:
    if min(sample.units) < 2:
        return None
    independent = estimate_area(sample.independent(), ranking)
    clusters = sample.clustering.clusters.labels if sample.clustering else None
    deviations = sample.deviations(independent.placements.influence).sum(axis=1) if sample.clustering else None
    return Figure(independent.value, min(sample.units), independent.variance or 0.0, clusters, deviations)


def share_figure(sample: Sample) -> Figure | None:
    rate = share_relevant(sample)
    clusters = sample.clustering.clusters.labels if sample.clustering else None
    units = rate.total if clusters is None else len(clusters)
    if rate.value is None or units < 2:
        return None
    return Figure(rate.value, units, rate.value * (1 - rate.value) / rate.total, clusters, rate.deviations)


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
