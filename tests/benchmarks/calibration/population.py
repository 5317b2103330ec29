"""The true figures of a whole population of reports, computed without the service's estimators."""

import numpy as np

from searchroc.schemas.analyses import PartRates
from searchroc.stats.arrays import Floats
from searchroc.stats.cells import distinct_cells
from searchroc.stats.measures import MEASURES
from tests.benchmarks.calibration.reports import Reports


class Population:
    def __init__(self, reports: Reports) -> None:
        self._cells, which = distinct_cells(*reports.counts.T, reports.dimensions)
        self._relevant, self._others = (
            np.bincount(which[answer], minlength=len(self._cells)) / answer.sum()
            for answer in (reports.relevant, ~reports.relevant)
        )

    def _dissimilarities(self, measure: str) -> Floats:
        return MEASURES[measure].dissimilarities(self._cells)

    def area(self, measure: str = "jaccard") -> float:
        _, levels = np.unique(self._dissimilarities(measure), return_inverse=True)
        relevant, others = np.bincount(levels, self._relevant), np.bincount(levels, self._others)
        return float(others @ (np.cumsum(relevant) - relevant / 2))

    def rates(self, threshold: float, measure: str = "jaccard") -> tuple[float, float]:
        """FMR and FNMR."""
        matches = self._dissimilarities(measure) <= threshold + 1e-12
        return float(self._others[matches].sum()), float(self._relevant[~matches].sum())

    def gaps(self, reported: PartRates) -> Floats:
        """Reported minus true FMR, FNMR and their sum, in percentage points."""
        gaps = np.subtract((reported.fmr, reported.fnmr), self.rates(reported.threshold, reported.measure))
        return 100 * np.append(gaps, gaps.sum())

    @property
    def thresholds(self) -> Floats:
        """The values that Jaccard takes."""
        return np.unique(self._dissimilarities("jaccard"))

    def best_threshold(self, rule: str, target: float | None = None) -> float:
        """For Jaccard."""
        thresholds = self.thresholds
        fmr, fnmr = np.array([self.rates(each) for each in thresholds]).T
        if rule == "fmr":
            return float(thresholds[fmr <= target].max())
        if rule == "fnmr":
            return float(thresholds[fnmr <= target].min())
        return float(thresholds[np.argmin(fmr + fnmr if rule == "youden" else np.abs(fmr - fnmr))])
