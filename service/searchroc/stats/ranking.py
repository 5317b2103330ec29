"""The order in which a measure, or a score that came with a report, puts the cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from searchroc.stats.arrays import Bools, Floats, Ints, distinct

# So that a dissimilarity of 3/10 matches a threshold of 0.3 however either was rounded.
MATCH_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Histogram:
    """Increasing dissimilarities, and the number of reports of each class at each."""

    values: Floats
    counts: Ints
    tolerance: float = MATCH_TOLERANCE


@dataclass(frozen=True)
class Ranking:
    """Cells share a level exactly when they tie. Level 0 is the most similar."""

    levels: Ints
    values: Floats
    """The dissimilarity at each level. Rounding may repeat one, so only `levels` decides ties."""
    tolerance: float = MATCH_TOLERANCE
    """How far past a threshold a value still matches it."""

    @classmethod
    def of_scores(cls, dissimilarities: Floats) -> "Ranking":
        values, levels = distinct(dissimilarities)
        return cls(levels, values)

    @property
    def dissimilarities(self) -> Floats:
        """Of each cell."""
        return self.values[self.levels]

    def matches(self, threshold: float) -> Bools:
        return self.dissimilarities <= threshold + self.tolerance

    def orders_like(self, other: "Ranking") -> bool:
        return np.array_equal(self.levels, other.levels)

    @cached_property
    def _cells_are_levels(self) -> bool:
        """As for a stored score, whose cells are its values in order."""
        return np.array_equal(self.levels, np.arange(len(self.values)))

    def by_cell(self, table: Ints) -> Ints:
        """From a row for each level to a row for each cell."""
        return table if self._cells_are_levels else table.take(self.levels, axis=0)

    def by_level(self, counts: Ints) -> Ints:
        """A (cells, 2) table of counts, summed within each level."""
        if self._cells_are_levels:
            return counts.astype(np.int64, copy=False)
        columns = [np.bincount(self.levels, column, len(self.values)) for column in counts.T]
        return np.column_stack(columns).astype(np.int64)

    def histogram(self, counts: Ints) -> Histogram:
        totals = self.by_level(counts)
        observed = (totals[:, 0] | totals[:, 1]) != 0
        return Histogram(self.values[observed], totals.compress(observed, axis=0), self.tolerance)


NAMED_PREFIX = "score:"


@dataclass(frozen=True)
class StoredScore:
    """It has units of its own, no fixed range, and no value for some reports."""

    name: str
    description: str
    higher_is_better: bool = True

    is_counted = False
    drifts_with_dimensions = False

    @classmethod
    def named(cls, key: str) -> "StoredScore":
        return cls(NAMED_PREFIX + key, f"The score that reports carry as “{key}”.")

    @property
    def key(self) -> str:
        """Among a report's `scores`."""
        return self.name.removeprefix(NAMED_PREFIX)

    @property
    def sign(self) -> int:
        """Times a value, it gives one that is smaller for a better result, as the statistics expect."""
        return -1 if self.higher_is_better else 1

    def matches(self, value: float, threshold: float) -> bool:
        return self.sign * value <= self.sign * threshold


ENGINE_SCORE = StoredScore("engine_score", "The score that the search engine gave the result.")
ENGINE_RANK = StoredScore("engine_rank", "The result's place in the engine's list.", higher_is_better=False)
