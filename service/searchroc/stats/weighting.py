"""Shares and areas in which repeated answers count for less, so that no one query or reporter can bend them."""

from dataclasses import dataclass, fields, replace

import numpy as np

from searchroc.stats.arrays import Bools, Floats, Ints, distinct, run_starts, sum_by
from searchroc.stats.change import Figure
from searchroc.stats.rates import Rate

# The correlation assumed between one source's answers in a week. However many they are, they weigh under 1/0.3.
_ALIKE = 0.3
ANONYMOUS = -1
# A source dominates with this many of one answer, this share of them, and this many times the other sources' mean.
_DOMINANT_COUNT, _DOMINANT_SHARE, _DOMINANT_RATIO = 20, 0.2, 5


def dominates(held: Ints, total: Ints, sources: Ints) -> Bools:
    """Whether a source that gave `held` of `total` equal answers, from so many `sources`, dominates them."""
    stands_out = held * (sources - 1) >= _DOMINANT_RATIO * (total - held)
    return np.asarray((held >= _DOMINANT_COUNT) & (held >= _DOMINANT_SHARE * total) & stands_out)


def repeat_weights(sources: Ints, weeks: Ints, relevant: Bools) -> Floats:
    """Each of a source's n reports in a week weighs 1/(1 + 0.3(n − 1)), or nothing if it dominates that week.

    Each anonymous report is a source of its own.
    """
    if not (named := sources != ANONYMOUS).any():
        return np.ones(len(sources))
    weeks = weeks - weeks.min()
    span = int(weeks.max()) + 1
    sources = np.where(named, sources, sources.max() + 1 + np.arange(len(sources))).astype(np.int64)
    keys, which = distinct(sources * span + weeks)
    counts = np.bincount(which)
    weights, week = 1 / (1 + _ALIKE * (counts - 1)), keys % span
    has_company = np.bincount(week)[week] > 1
    yeses = np.bincount(which, relevant)
    for held in (yeses, counts - yeses):
        total, givers = (np.bincount(week, each)[week] for each in (held, held > 0))
        weights[dominates(held, total, givers) & has_company] = 0
    return weights[which]


def answer_weights(queries: Ints, reporters: Ints, weeks: Ints, relevant: Bools) -> Floats:
    """By reporter, then by query, so that a reporter who is left out does not dilute the queries."""
    weights = repeat_weights(reporters, weeks, relevant)
    kept = weights > 0
    weights[kept] *= repeat_weights(queries[kept], weeks[kept], relevant[kept])
    return weights


@dataclass(frozen=True)
class Weighted:
    """One entry for each report."""

    relevant: Bools
    weights: Floats
    levels: Ints
    """Its place in some order, the best first."""
    reporters: Ints
    clusters: Ints | None

    def __len__(self) -> int:
        return len(self.weights)

    def where(self, kept: Bools | Ints | slice) -> "Weighted":
        if not isinstance(kept, slice) and kept.dtype == bool:
            kept = np.flatnonzero(kept)  # several times quicker than a mask for each column
        columns = (getattr(self, each.name) for each in fields(self))
        return Weighted(*(None if column is None else column[kept] for column in columns))  # type: ignore[arg-type]

    def without_clusters(self) -> "Weighted":
        return replace(self, clusters=None)

    @property
    def counted(self) -> "Weighted":
        """Without the reports that weigh nothing. The figures need this form."""
        return self if self.weights.all() else self.where(self.weights > 0)

    @property
    def sources(self) -> int:
        """How many people answered, if every anonymous report is from another."""
        named = self.reporters[self.reporters != ANONYMOUS]
        return len(self) - len(named) + int(np.count_nonzero(np.bincount(named)))

    @property
    def units(self) -> int:
        """How many independent parts there are at most."""
        return len(self) if self.clusters is None else min(len(run_starts(np.sort(self.clusters))), self.sources)

    def share(self) -> Figure | None:
        if (units := self.units) < 2:
            return None
        weights = self.weights / self.weights.sum()
        value = float(np.clip(weights @ self.relevant, 0, 1))
        independent = value * (1 - value) * float(weights @ weights) if 0 < self.relevant.sum() < len(self) else 0.0
        return self._figure(value, units, weights * (self.relevant - value), independent)

    def area(self) -> Figure | None:
        """The chance that a relevant report has a better level than a non-relevant one; ties count half."""
        yes, no = self.where(self.relevant), self.where(~self.relevant)
        if (units := min(yes.units, no.units)) < 2:
            return None
        # An unused level changes nothing, so they are numbered afresh only where there would be very many.
        levels = self.levels if self.levels.max() < len(self) else distinct(self.levels)[1]
        weights = self.weights / np.where(self.relevant, yes.weights.sum(), no.weights.sum())
        of_yes, of_no = (np.bincount(levels, weights * answer) for answer in (self.relevant, ~self.relevant))
        worse_noes, better_yeses = 1 - np.cumsum(of_no) + of_no / 2, np.cumsum(of_yes) - of_yes / 2
        value = float(np.clip(of_yes @ worse_noes, 0, 1))
        deviations = weights * (np.where(self.relevant, worse_noes[levels], better_yeses[levels]) - value)
        independent = sum(
            len(part) / (len(part) - 1) * float(part @ part)
            for part in (deviations[self.relevant], deviations[~self.relevant])
        )
        return self._figure(value, units, deviations, independent if independent > 1e-24 else 0.0)

    def rate(self, events: Bools) -> Rate | None:
        """Scaled to Kish's number of equal reports."""
        if self.units < 2:
            return None
        weights = self.weights * self.weights.sum() / float(self.weights @ self.weights)
        total = round(float(weights.sum()))
        weights *= total / weights.sum()
        held = total * float(np.average(events, weights=weights))
        if self.clusters is None:
            return Rate(held, total)  # type: ignore[arg-type]
        _, which = np.unique(self.clusters, return_inverse=True)
        return Rate(held, total, sum_by(which, weights * events), sum_by(which, weights))  # type: ignore[arg-type]

    def _figure(self, value: float, units: int, deviations: Floats, independent: float) -> Figure:
        if self.clusters is None:
            return Figure(value, units, independent, None, None)
        # One reporter's answers go together too, whichever queries they are on.
        named = self.reporters != ANONYMOUS
        by_reporter = np.concatenate([deviations[~named], np.bincount(self.reporters[named], deviations[named])])
        floor = max(independent, float(by_reporter @ by_reporter)) if independent else 0.0
        labels, which = np.unique(self.clusters, return_inverse=True)
        return Figure(value, units, floor, labels, sum_by(which, deviations))
