"""Several measures' areas on the same reports (DeLong, DeLong and Clarke-Pearson, 1988)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from math import isinf

import numpy as np
from scipy import special

from searchroc.stats.area import place
from searchroc.stats.arrays import Floats, sum_by
from searchroc.stats.inference import Estimate, holm
from searchroc.stats.ranking import Ranking
from searchroc.stats.sample import Jackknife, Sample

# An eigenvalue or a contrast's variance this far below its terms is rounding, not information.
_SINGULAR = 1e-12


@dataclass(frozen=True)
class Contrast(Estimate):
    identically_zero: bool = False
    """It compares measures that rank alike, so it is 0 in any sample of these cells."""

    def interval(self, confidence: float, bounds: tuple[float, float] = (0, 1)) -> tuple[float, float] | None:
        return (0.0, 0.0) if self.identically_zero else super().interval(confidence, bounds)

    def p_value(self, null: float = 0) -> float | None:
        return 1.0 if self.identically_zero and null == 0 else super().p_value(null)


@dataclass(frozen=True)
class EqualityTest:
    statistic: float
    degrees_of_freedom: int
    p_value: float | None


@dataclass(frozen=True)
class Areas:
    """Held once for each distinct ranking; `kinds` says which one each measure has."""

    kinds: list[int]
    distinct_values: Floats
    distinct_covariance: Floats | None
    degrees_of_freedom: float
    jackknife: Jackknife | None = None
    """Allows for unequal clusters. If given, intervals and tests come from it."""

    @classmethod
    def of(cls, sample: Sample, rankings: Sequence[Ranking]) -> "Areas":
        """Needs reports of both classes."""
        firsts = [next(i for i, other in enumerate(rankings) if each.orders_like(other)) for each in rankings]
        return cls.of_firsts(firsts, [(sample, each) for each in rankings])

    @classmethod
    def of_firsts(cls, firsts: list[int], ranked: Sequence[tuple[Sample, Ranking]]) -> "Areas":
        """`firsts` gives the first measure that ranks like each. The samples share clusters, or else cells."""
        distinct, sample = sorted(set(firsts)), ranked[0][0]
        values, deviations = [], []
        for own, ranking in (ranked[index] for index in distinct):
            values.append((placed := place(own, ranking)).area)
            deviations.append(own.deviations(placed.influence))
        kinds, covariance = [distinct.index(first) for first in firsts], sample.covariance(deviations)
        return cls(kinds, np.array(values), covariance, sample.degrees_of_freedom, sample.jackknife(deviations))

    @cached_property
    def adjusted(self) -> "Areas | None":
        if self.jackknife is None:
            return None
        return Areas(self.kinds, self.distinct_values, self.jackknife.covariance, self.jackknife.degrees_of_freedom)

    @property
    def covariance(self) -> Floats | None:
        matrix = self.distinct_covariance
        return None if matrix is None else matrix[np.ix_(self.kinds, self.kinds)]

    def area(self, index: int) -> Contrast:
        area = self.contrast(np.eye(len(self.kinds))[index])
        return replace(area, adjusted=self.jackknife.area(self.kinds[index], area.value)) if self.jackknife else area

    def contrast(self, weights: Floats) -> Contrast:
        merged = sum_by(np.array(self.kinds), weights)
        merged[np.abs(merged) <= _SINGULAR * np.abs(weights).max()] = 0
        variance = None
        if (matrix := self.distinct_covariance) is not None:
            variance = float(merged @ matrix @ merged)
            if variance <= _SINGULAR * float(merged**2 @ np.diag(matrix)):
                variance = 0.0
        value, adjusted = (
            float(merged @ self.distinct_values),
            self.adjusted.contrast(weights) if self.adjusted else None,
        )
        return Contrast(value, variance, self.degrees_of_freedom, not merged.any(), adjusted=adjusted)

    def differences(self) -> list[tuple[int, int, Contrast, float | None]]:
        """Each pair's indices, difference and Holm-adjusted p-value.

        Measures that rank alike repeat one comparison, which is counted once in the adjustment.
        """
        unit = np.eye(len(self.kinds))
        pairs = {(i, j): self.contrast(unit[i] - unit[j]) for i, j in combinations(range(len(unit)), 2)}
        kind_of = {pair: frozenset(self.kinds[index] for index in pair) for pair in pairs}
        tests = {kind_of[pair]: each.p_value() for pair, each in pairs.items() if not each.identically_zero}
        adjusted = dict(zip(tests, holm(list(tests.values())), strict=True))
        return [(*pair, each, adjusted.get(kind_of[pair], 1.0)) for pair, each in pairs.items()]

    def test_equality(self) -> EqualityTest | None:
        """Wald's test: chi-square for independent reports, Hotelling's F with clusters.

        Only the p-value is adjusted for unequal clusters, as the standard errors are not.
        """
        test = self._wald_test()
        if test is None or self.adjusted is None:
            return test
        adjusted = self.adjusted.test_equality()
        return replace(test, p_value=adjusted.p_value if adjusted else None)

    def _wald_test(self) -> EqualityTest | None:
        count = len(self.distinct_values)
        if count == 1:
            return EqualityTest(0.0, 0, 1.0)
        if (matrix := self.distinct_covariance) is None:
            return None
        steps = np.diff(np.eye(count), axis=0)
        variances, directions = np.linalg.eigh(steps @ matrix @ steps.T)
        gaps = directions.T @ steps @ self.distinct_values
        informative = variances > _SINGULAR * np.diag(matrix).max()
        rank = int(informative.sum())
        # A difference along a direction with no variance would be infinitely significant.
        if not rank or rank > self.degrees_of_freedom or np.abs(gaps[~informative]).max(initial=0) > 1e-7:
            return None
        statistic = float((gaps[informative] ** 2 / variances[informative]).sum())
        if isinf(self.degrees_of_freedom):
            return EqualityTest(statistic, rank, float(special.chdtrc(rank, statistic)))
        remaining = self.degrees_of_freedom - rank + 1
        ratio = statistic * remaining / (self.degrees_of_freedom * rank)
        return EqualityTest(statistic, rank, float(special.fdtrc(rank, remaining, ratio)))
