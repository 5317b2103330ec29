"""False match and false non-match rates, with Wilson's interval on an effective size."""

from dataclasses import dataclass
from math import expm1, inf, log1p

import numpy as np

from searchroc.stats.arrays import NON_RELEVANT, RELEVANT, Floats, Ints
from searchroc.stats.inference import Interval, critical_value, effective_count, rests_on_few, upper_tail, wilson_bounds
from searchroc.stats.ranking import Ranking
from searchroc.stats.sample import Influence, Sample

# When a rate's errors count as concentrated. The calibration run checks these cut-offs.
_DOMINANT_SHARE, _DOMINANT_EVENTS = 0.25, 5
_FEW_CARRIERS, _FEW_CARRIERS_IF_SKEWED = 10, 20
# With fewer clusters than this every outcome has few carriers, and Student's t already allows for it.
_MANY_CLUSTERS = 30


@dataclass(frozen=True)
class Concentration:
    """A rate's rarer outcome, which carries its uncertainty, when few clusters hold it."""

    of_events: bool
    """Whether that outcome is the events, or the rest."""
    held: Floats
    dominant: int | None
    """The cluster that holds much of it alone."""


@dataclass(frozen=True)
class Rate:
    """`events` out of `total`, and the same for each cluster if there are clusters."""

    events: int
    total: int
    cluster_events: Floats | None = None
    cluster_totals: Ints | None = None

    @classmethod
    def of_clusters(cls, events: Floats, totals: Ints) -> "Rate":
        return cls(int(events.sum()), int(totals.sum()), events, totals)

    @property
    def value(self) -> float | None:
        return self.events / self.total if self.total else None

    @property
    def deviations(self) -> Floats | None:
        """What each cluster adds to the rate's error."""
        if self.cluster_events is None or self.cluster_totals is None or not self.total:
            return None
        return (self.cluster_events - self.events / self.total * self.cluster_totals) / self.total

    def effective_size(self) -> tuple[float, float] | None:
        """How many independent reports would be as informative, and the degrees of freedom."""
        rate, deviations = self.value, self.deviations
        if rate is None:
            return None
        if deviations is None or self.cluster_totals is None:
            return self.total, inf
        clusters = int(np.count_nonzero(self.cluster_totals))
        if clusters < 2:
            return None
        if rate in (0, 1):
            return clusters, clusters - 1
        variance = clusters / (clusters - 1) * float(np.square(deviations).sum())
        size = min(self.total, rate * (1 - rate) / variance) if variance else self.total
        return size, clusters - 1

    def concentration(self) -> Concentration | None:
        if self.cluster_events is None or self.cluster_totals is None or self.events in (0, self.total):
            return None
        of_events = 2 * self.events <= self.total
        held = self.cluster_events if of_events else self.cluster_totals - self.cluster_events
        if held.max() >= max(_DOMINANT_EVENTS, _DOMINANT_SHARE * held.sum()):
            return Concentration(of_events, held, int(held.argmax()))
        clusters = int(np.count_nonzero(self.cluster_totals))
        few = rests_on_few(held, clusters, _FEW_CARRIERS, _FEW_CARRIERS_IF_SKEWED)
        return Concentration(of_events, held, None) if few else None

    def interval(self, confidence: float) -> Interval | None:
        if (effective := self.effective_size()) is None:
            return None
        size, degrees_of_freedom = effective
        if self.cluster_totals is not None and degrees_of_freedom + 1 >= _MANY_CLUSTERS and self.concentration():
            # The next cluster may be all errors, and the variance cannot show it. So each cluster counts
            # as one report, as it does for a rate of 0.
            size = min(size, effective_count(self.cluster_totals))
        low, high = wilson_bounds(self.events / self.total, size, critical_value(confidence, degrees_of_freedom))
        return float(low), float(high)

    def p_above(self, limit: float, most_degrees_of_freedom: float = inf) -> float | None:
        """The one-sided score test, on the effective size."""
        if (effective := self.effective_size()) is None:
            return None
        size, degrees_of_freedom = effective
        excess = self.events / self.total - limit
        if limit in (0, 1):
            return 0.0 if excess > 0 else 1.0
        statistic = excess / (limit * (1 - limit) / size) ** 0.5
        return upper_tail(statistic, min(degrees_of_freedom, most_degrees_of_freedom))


def _share(part: float | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None


@dataclass(frozen=True)
class Errors:
    """The two kinds of error at one threshold, and what follows from them."""

    fmr: Rate
    fnmr: Rate

    @property
    def true_matches(self) -> int:
        return self.fnmr.total - self.fnmr.events

    @property
    def true_non_matches(self) -> int:
        return self.fmr.total - self.fmr.events

    @property
    def sensitivity(self) -> float | None:
        return _share(self.true_matches, self.fnmr.total)

    @property
    def specificity(self) -> float | None:
        return _share(self.true_non_matches, self.fmr.total)

    @property
    def positive_predictive_value(self) -> float | None:
        return _share(self.true_matches, self.true_matches + self.fmr.events)

    @property
    def negative_predictive_value(self) -> float | None:
        return _share(self.true_non_matches, self.true_non_matches + self.fnmr.events)

    @property
    def positive_likelihood_ratio(self) -> float | None:
        return _share(self.sensitivity, self.fmr.value)

    @property
    def negative_likelihood_ratio(self) -> float | None:
        return _share(self.fnmr.value, self.specificity)

    @property
    def youden(self) -> float | None:
        if self.fmr.value is None or self.sensitivity is None:
            return None
        return self.sensitivity - self.fmr.value

    def false_match_probability(self, candidates: int) -> float | None:
        """The chance of at least one false match among that many non-relevant candidates."""
        rate = self.fmr.value
        return rate if rate is None or rate in (0, 1) else -expm1(candidates * log1p(-rate))


def _error_table(ranking: Ranking, threshold: float) -> Floats:
    matches = ranking.matches(threshold)
    return np.column_stack([matches, ~matches]).astype(np.float64)


def errors_at(sample: Sample, ranking: Ranking, threshold: float) -> Errors:
    table = _error_table(ranking, threshold)
    if sample.clustering:
        events, sizes = sample.clustering.totals(table), sample.clustering.sizes
        return Errors(*(Rate.of_clusters(events[:, k], sizes[:, k]) for k in (NON_RELEVANT, RELEVANT)))
    counts = (table * sample.counts).sum(axis=0)
    return Errors(*(Rate(int(counts[k]), sample.class_sizes[k]) for k in (NON_RELEVANT, RELEVANT)))


def error_influence(ranking: Ranking, threshold: float, *, fmr: float, fnmr: float) -> Influence:
    """Of a weighted sum of the two error rates."""
    return Influence(_error_table(ranking, threshold), (fmr, fnmr))


def share_relevant(sample: Sample) -> Rate:
    if sample.clustering:
        sizes = sample.clustering.sizes
        return Rate.of_clusters(sizes[:, RELEVANT].astype(np.float64), sizes[:, RELEVANT] + sizes[:, NON_RELEVANT])
    return Rate(sample.relevant, sample.relevant + sample.non_relevant)
