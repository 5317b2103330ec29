"""Kernel-smoothed distributions of the two classes, their ROC curve and its area."""

from dataclasses import dataclass

import numpy as np

from searchroc.stats.arrays import NON_RELEVANT, RELEVANT, Floats
from searchroc.stats.curve import Curve
from searchroc.stats.kernels import Kernel, silverman_bandwidth
from searchroc.stats.noise import Noise
from searchroc.stats.ranking import MATCH_TOLERANCE, Histogram

# Thresholds placed for each class; the trapezoids' error is at most about half its inverse.
_LANDMARKS = 8192
_GOLDEN_RATIO = (5**0.5 - 1) / 2
# Noise smaller than this, beside the values, would be lost in their rounding.
_RESOLUTION = 1e-11


@dataclass(frozen=True)
class Smoothed:
    """One class: increasing values with their shares, each spread by the kernel."""

    values: Floats
    shares: Floats
    kernel: Kernel
    bandwidth: float

    @classmethod
    def fit(cls, histogram: Histogram, answer: int, kernel: Kernel, bandwidth: float | None) -> "Smoothed":
        counts = histogram.counts[:, answer].astype(np.float64)
        values, counts = histogram.values[counts > 0], counts[counts > 0]
        width = silverman_bandwidth(values, counts) if bandwidth is None else bandwidth
        bulk = abs(values[np.searchsorted(np.cumsum(counts), counts.sum() / 2)])
        return cls(values, counts / counts.sum(), kernel, width if width > _RESOLUTION * bulk + 1e-150 else 0.0)

    def cdf(self, thresholds: Floats) -> Floats:
        """At increasing thresholds."""
        if self.bandwidth:
            shares = Noise.of(self.kernel, self.bandwidth).share_below(thresholds, self.values, self.shares)
        else:
            shares = self.unsmoothed_cdf(thresholds)
        # Rounding clears the transform's noise, so that a flat stretch is flat.
        return np.maximum.accumulate(np.clip(shares, 0, 1).round(12))

    def unsmoothed_cdf(self, thresholds: Floats) -> Floats:
        return np.append(0, np.cumsum(self.shares))[np.searchsorted(self.values, thresholds, "right")]

    def landmarks(self) -> Floats:
        """Thresholds with about equal mass between them: an evenly spread sample of the distribution."""
        if not self.bandwidth:
            return np.append(self.values, np.nextafter(self.values, -np.inf))
        noise = Noise.of(self.kernel, self.bandwidth)
        steps = np.arange(_LANDMARKS) + 0.5
        centres = self.values[np.searchsorted(np.cumsum(self.shares), steps / _LANDMARKS)]
        ends = [self.values[0] - noise.reach, self.values[-1] + noise.reach]
        return np.append(centres + noise.quantiles(steps * _GOLDEN_RATIO % 1), ends)


@dataclass(frozen=True)
class SmoothedRoc:
    relevant: Smoothed
    non_relevant: Smoothed

    @classmethod
    def fit(cls, histogram: Histogram, kernel: Kernel, bandwidth: float | None = None) -> "SmoothedRoc":
        """Needs reports of both classes. Each gets Silverman's bandwidth unless one is given."""
        return cls(*(Smoothed.fit(histogram, answer, kernel, bandwidth) for answer in (RELEVANT, NON_RELEVANT)))

    def curve(self, also_at: Floats | None = None) -> Curve:
        marks = [self.relevant.landmarks(), self.non_relevant.landmarks()]
        thresholds = np.unique(np.concatenate(marks if also_at is None else [*marks, also_at]))
        return Curve(thresholds, self.non_relevant.cdf(thresholds), 1 - self.relevant.cdf(thresholds))

    def errors_at(self, threshold: float) -> tuple[float, float]:
        """The predicted FMR and FNMR."""
        at = np.array([threshold + MATCH_TOLERANCE])
        return float(self.non_relevant.cdf(at)[0]), 1 - float(self.relevant.cdf(at)[0])

    def pairwise_area(self) -> float:
        """The mean over pairs of P(relevant + noise < non-relevant + noise)."""
        x, y = self.relevant, self.non_relevant
        if x.bandwidth or y.bandwidth:
            nearer = Noise.of(x.kernel, x.bandwidth, y.bandwidth).share_below(y.values, x.values, x.shares)
        else:
            nearer = (x.unsmoothed_cdf(y.values) + x.unsmoothed_cdf(np.nextafter(y.values, -np.inf))) / 2
        return float(np.clip((nearer * y.shares).sum(), 0, 1))
