"""Intervals and p-values from an estimate and its variance."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf, isinf, sqrt

import numpy as np
from scipy import special

from searchroc.stats.arrays import Floats, Ints

Interval = tuple[float, float]
_FEWEST_UNITS = 3


def critical_value(confidence: float, degrees_of_freedom: float = inf) -> float:
    tail = (1 + confidence) / 2
    return float(special.ndtri(tail) if isinf(degrees_of_freedom) else special.stdtrit(degrees_of_freedom, tail))


def upper_tail(statistic: float, degrees_of_freedom: float = inf) -> float:
    if isinf(degrees_of_freedom):
        return float(special.ndtr(-statistic))
    return float(special.stdtr(degrees_of_freedom, -statistic))


@dataclass(frozen=True)
class Estimate:
    """A value and its uncertainty. A variance of 0 says nothing, so it gives no interval and no p-value."""

    value: float
    variance: float | None
    degrees_of_freedom: float = inf
    adjusted: "Estimate | None" = field(default=None, kw_only=True)
    """If given, the interval and the two-sided p-value are its own. The standard error stays the usual one."""

    @property
    def standard_error(self) -> float | None:
        return sqrt(self.variance) if self.variance else None

    def interval(self, confidence: float, bounds: Interval = (0, 1)) -> Interval | None:
        if self.adjusted and self.variance:
            return self.adjusted.interval(confidence, bounds)
        if self.standard_error is None:
            return None
        margin = critical_value(confidence, self.degrees_of_freedom) * self.standard_error
        return max(bounds[0], self.value - margin), min(bounds[1], self.value + margin)

    def p_value(self, null: float = 0) -> float | None:
        """Two-sided."""
        if self.adjusted and self.variance:
            return self.adjusted.p_value(null)
        if self.standard_error is None:
            return None
        return 2 * upper_tail(abs(self.value - null) / self.standard_error, self.degrees_of_freedom)

    def p_above(self, null: float = 0) -> float | None:
        """One-sided: small when the true value is above `null`."""
        if self.standard_error is None:
            return None
        return upper_tail((self.value - null) / self.standard_error, self.degrees_of_freedom)


def estimate_mean(values: Floats) -> Estimate:
    """Of independent values, with Student's t."""
    varies = len(values) > 1 and np.ptp(values) > 1e-12
    variance = float(values.var(ddof=1)) / len(values) if varies else None
    return Estimate(float(values.mean()), variance, len(values) - 1)


def p_ratios_differ(
    first: Sequence[tuple[int, int]], second: Sequence[tuple[int, int]], *, are_shares: bool
) -> float | None:
    """Welch's two-sided test of two ratios of sums, given each independent unit's numerator and denominator.

    No variance is taken below that of independent events: binomial for shares, and otherwise Poisson.
    """
    if min(len(first), len(second)) < _FEWEST_UNITS:
        return None
    samples = [np.array(each, np.float64).T for each in (first, second)]
    pooled = np.divide(*np.hstack(samples).sum(axis=1))
    ratios, variances, degrees = [], [], []
    for parts, wholes in samples:
        ratios.append(parts.sum() / wholes.sum())
        shares = wholes / wholes.sum()
        # A large unit pulls the ratio towards itself, so its residual is scaled up (Bell and McCaffrey, 2002).
        spread = np.sum(np.square(parts - ratios[-1] * wholes) / (1 - shares)) / wholes.sum() ** 2
        variances.append(max(spread, pooled * (1 - pooled if are_shares else 1) / wholes.sum()))
        degrees.append(max(1, effective_count(wholes) - 1))
    if not (variance := sum(variances)):
        return 1.0
    welch = variance**2 / np.sum(np.square(variances) / degrees)
    return Estimate(ratios[1] - ratios[0], variance, welch).p_value()


def wilson_bounds(rate: Floats | float, size: Floats | float, critical: float) -> tuple[Floats, Floats]:
    pull = critical**2 / size
    centre = (rate + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return np.where(rate == 0, 0.0, centre - margin), np.where(rate == 1, 1.0, centre + margin)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down adjustment, over the tests that gave a p-value."""
    tested = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    floor = 0.0
    for position, (p, index) in enumerate(tested):
        floor = max(floor, min(1.0, (len(tested) - position) * p))
        adjusted[index] = floor
    return adjusted


def effective_count(weights: Floats | Ints) -> float:
    """Kish's: how many equal parts would be as concentrated as these."""
    squares = float(np.square(weights, dtype=np.float64).sum())
    return float(weights.sum()) ** 2 / squares if squares else 0.0


def rests_on_few(weights: Floats | Ints, clusters: int, few: int, few_if_skewed: int) -> bool:
    """Whether the weights count as under `few` equal ones, or under `few_if_skewed` and a quarter of the clusters.

    The second case matters because a sample of such skewed data often lacks its largest cluster.
    """
    return effective_count(weights) < max(few, min(few_if_skewed, clusters / 4))


@dataclass(frozen=True)
class LogitEstimate(Estimate):
    """Of a value between 0 and 1, whose error is skewed near either end and nearly normal on the logit scale."""

    def _on_logit_scale(self) -> Estimate:
        if not self.variance or not 0 < self.value < 1:
            return Estimate(0, None)
        slope = self.value * (1 - self.value)
        return Estimate(float(special.logit(self.value)), self.variance / slope**2, self.degrees_of_freedom)

    def interval(self, confidence: float, bounds: Interval = (0, 1)) -> Interval | None:
        ends = self._on_logit_scale().interval(confidence, (-inf, inf))
        return ends and (float(special.expit(ends[0])), float(special.expit(ends[1])))

    def p_value(self, null: float = 0.5) -> float | None:
        return self._on_logit_scale().p_value(float(special.logit(null)))
