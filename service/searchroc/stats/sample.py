"""Judged reports reduced to counts, and the variance of any statistic of them.

One array of slots stands for two, and indexes such a table in one step.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from searchroc.stats.arrays import NON_RELEVANT, RELEVANT, Bools, Floats, Ints, blocks, tally
from searchroc.stats.inference import LogitEstimate, effective_count
from searchroc.stats.ranking import Ranking


def slots_of(numbers: Ints, relevant: Bools | Ints) -> Ints:
    return 2 * numbers + relevant


def numbers_in(slots: Ints) -> Ints:
    return slots >> 1


def answers_in(slots: Ints) -> Ints:
    """1 for relevant, and 0 for not."""
    return slots & 1


@dataclass(frozen=True)
class Jackknife:
    changes: Floats
    """For each statistic, how far leaving out each cluster moves it."""
    degrees_of_freedom: float

    @cached_property
    def covariance(self) -> Floats:
        return np.asarray((1 - 1 / self.changes.shape[1]) * np.einsum("ai,bi->ab", self.changes, self.changes))

    def area(self, index: int, value: float) -> LogitEstimate:
        """Near 1, a few clusters with misordered results make up the variance, which is then itself unsure.

        Satterthwaite's degrees of freedom allow for that (Pan and Wall, 2002).
        """
        variance, clusters = float(self.covariance[index, index]), self.changes.shape[1]
        kurtosis = clusters / effective_count(np.square(self.changes[index])) if variance else 1
        by_spread = 2 * clusters / (kurtosis - 1) if kurtosis > 1 else inf
        return LogitEstimate(value, variance, min(self.degrees_of_freedom, by_spread))


# What rounding leaves of a variance that is exactly 0: absolutely, and beside the terms that cancelled.
_ROUNDING_FLOOR, _CANCELLATION = 1e-30, 1e-12


@dataclass(frozen=True)
class Partition:
    """Reports divided into cells, or into clusters. `slots` has each report's part and answer.

    The other fields list the parts that hold reports, in order of label. Results follow that order and
    not the numbers, so processes that number the parts differently still agree to the last bit.
    """

    slots: Ints
    numbers: Ints
    labels: Ints
    sizes: Ints
    """Reports of each class."""


@dataclass(frozen=True)
class Clustering:
    cells: Partition
    clusters: Partition

    @property
    def sizes(self) -> Ints:
        return self.clusters.sizes

    def totals(self, table: Floats) -> Floats:
        """Sums a (cells, 2) table over each cluster's reports, by class."""
        by_slot = np.zeros((self.cells.numbers.max(initial=0) + 1, 2))
        for answer in (NON_RELEVANT, RELEVANT):  # a column at a time is several times faster than by rows
            by_slot[:, answer][self.cells.numbers] = table[:, answer]
        sums = np.zeros(2 * (int(self.clusters.numbers.max(initial=0)) + 1))
        for block in blocks(len(self.cells.slots)):
            values = by_slot.ravel().take(self.cells.slots[block])
            np.add.at(sums, self.clusters.slots[block].astype(np.intp), values)
        return sums.reshape(-1, 2).take(self.clusters.numbers, axis=0)

    @cached_property
    def per_class(self) -> tuple[int, int]:
        """How many clusters hold non-relevant reports, and how many relevant ones."""
        return int(np.count_nonzero(self.sizes[:, 0])), int(np.count_nonzero(self.sizes[:, 1]))


@dataclass(frozen=True)
class Influence:
    """How a statistic depends on the reports: to first order, Σ over classes of scale × mean score.

    The scores are whole numbers, one for each cell and class, so that their sums are exact.
    """

    scores: Floats
    scale: tuple[float, float]

    def __sub__(self, other: "Influence") -> "Influence":
        if self.scale != other.scale:
            raise ValueError("only statistics of one kind, on the same reports, can be subtracted")
        return Influence(self.scores - other.scores, self.scale)


@dataclass(frozen=True)
class Sample:
    """The number of reports of each class in each cell. Without a clustering they are independent."""

    counts: Ints
    clustering: Clustering | None = None
    adjusts_intervals: bool = False
    """Whether an area's interval and tests allow for clusters of unequal size. Otherwise they are Wald's."""

    @classmethod
    def of_reports(
        cls, cells: ArrayLike, relevant: ArrayLike, clusters: ArrayLike | None = None, *, cell_count: int
    ) -> "Sample":
        """From each report's cell index, answer and, optionally, cluster label."""
        answers = np.asarray(relevant, dtype=bool)
        cell_slots = slots_of(np.asarray(cells, dtype=np.int64), answers)
        counts = tally(cell_slots, cell_count)
        if clusters is None:
            return cls(counts)
        labels, numbers = np.unique(np.asarray(clusters), return_inverse=True)
        slots, every_cell = slots_of(numbers, answers), np.arange(cell_count)
        by_cluster = Partition(slots, np.arange(len(labels)), labels, tally(slots, len(labels)))
        return cls(counts, Clustering(Partition(cell_slots, every_cell, every_cell, counts), by_cluster))

    @cached_property
    def class_sizes(self) -> tuple[int, int]:
        return int(self.counts[:, NON_RELEVANT].sum()), int(self.counts[:, RELEVANT].sum())

    @property
    def relevant(self) -> int:
        return self.class_sizes[RELEVANT]

    @property
    def non_relevant(self) -> int:
        return self.class_sizes[NON_RELEVANT]

    @property
    def units(self) -> tuple[int, int]:
        """The independent units of each class: clusters, or else reports."""
        return self.clustering.per_class if self.clustering else self.class_sizes

    @property
    def degrees_of_freedom(self) -> float:
        return len(self.clustering.sizes) - 1 if self.clustering else np.inf

    def independent(self) -> "Sample":
        return Sample(self.counts)

    def deviations(self, influence: Influence) -> Floats:
        """What each cluster, or else one report in each cell, adds to the statistic's error, by class."""
        sizes = np.maximum(self.class_sizes, 1)
        means = np.array([influence.scores[:, k] @ self.counts[:, k] for k in (NON_RELEVANT, RELEVANT)]) / sizes
        if self.clustering:
            centred = self.clustering.totals(influence.scores) - self.clustering.sizes * means
        else:
            centred = influence.scores - means
        return np.asarray(centred * (np.array(influence.scale) / sizes))

    def covariance(self, deviations: Sequence[Floats]) -> Floats | None:
        """Obuchowski's (1997) with clusters, DeLong's without; None with under two units in a class."""
        if min(self.units) < 2:
            return None
        columns = [np.stack([each[:, answer] for each in deviations]) for answer in (NON_RELEVANT, RELEVANT)]
        weighted = columns if self.clustering else [columns[k] * self.counts[:, k] for k in (0, 1)]
        within = sum(
            (
                units / (units - 1) * np.einsum("ai,bi->ab", left, right)
                for units, left, right in zip(self.units, weighted, columns, strict=True)
            ),
            start=np.zeros((len(deviations),) * 2),
        )
        total = within.copy()
        if self.clustering:
            across = np.einsum("ai,bi->ab", *columns)
            total += (1 + 1 / self.degrees_of_freedom) * (across + across.T)
        constant = np.diag(total) <= _ROUNDING_FLOOR + _CANCELLATION * np.diag(within)
        total[constant, :] = total[:, constant] = 0
        return total

    def jackknife(self, deviations: Sequence[Floats]) -> Jackknife | None:
        """None unless intervals are adjusted, and can be.

        A large cluster pulls the mean towards itself, which hides part of its own deviation. Dividing by one minus
        its share restores that. With equal clusters this gives the usual covariance.
        """
        if not self.adjusts_intervals or not self.clustering or min(self.units) < 2:
            return None
        sizes = self.clustering.sizes
        rest = [1 - sizes[:, k] / self.class_sizes[k] for k in (NON_RELEVANT, RELEVANT)]
        restored = np.stack([each[:, NON_RELEVANT] / rest[0] + each[:, RELEVANT] / rest[1] for each in deviations])
        # The degrees of freedom follow how many equal clusters would be as informative, in the more uneven class.
        return Jackknife(restored, max(1.0, min(effective_count(sizes[:, k]) for k in (NON_RELEVANT, RELEVANT)) - 1))

    def variance(self, deviations: Floats) -> float | None:
        covariance = self.covariance([deviations])
        return None if covariance is None else float(covariance[0, 0])


def from_scores(relevant: ArrayLike, non_relevant: ArrayLike) -> tuple[Sample, Ranking]:
    """Independent reports with any dissimilarities."""
    genuine, impostor = np.asarray(relevant, dtype=float), np.asarray(non_relevant, dtype=float)
    return from_reports(np.concatenate([genuine, impostor]), np.repeat([1, 0], [len(genuine), len(impostor)]))


def from_reports(
    dissimilarities: ArrayLike, relevant: ArrayLike, clusters: ArrayLike | None = None
) -> tuple[Sample, Ranking]:
    """Reports with any dissimilarities, each distinct value being a cell."""
    values, cells = np.unique(np.asarray(dissimilarities, dtype=float), return_inverse=True)
    sample = Sample.of_reports(cells, relevant, clusters, cell_count=len(values))
    return sample, Ranking(np.arange(len(values)), values)
