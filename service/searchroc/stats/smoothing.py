"""Kernel-smoothed distributions of the two classes, their ROC curve and its area."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi, sqrt

import numpy as np
from scipy import fft, special

from searchroc.stats.arrays import NON_RELEVANT, RELEVANT, Floats, Ints, run_starts, sum_by
from searchroc.stats.curve import Curve
from searchroc.stats.ranking import MATCH_TOLERANCE, Histogram


@dataclass(frozen=True)
class Kernel:
    name: str
    cdf: Callable[[Floats], Floats]
    """On [−1, 1], the kernel's support."""
    deviation: float
    """The standard deviation on that support."""
    steps: int = 384
    """Grid steps from the centre to the edge: enough to keep every smoothed share within 2e-5."""


_GAUSSIAN_CUT = 6.0  # leaves out a mass of 2e-9

KERNELS = {
    kernel.name: kernel
    for kernel in (
        # Its distribution function has corners, where a grid converges slowly.
        Kernel("uniform", lambda u: (1 + u) / 2, sqrt(1 / 3), steps=4096),
        Kernel("triangular", lambda u: 0.5 + u - u * np.abs(u) / 2, sqrt(1 / 6)),
        Kernel("epanechnikov", lambda u: 0.5 + u * (3 - u * u) / 4, sqrt(1 / 5)),
        Kernel("quartic", lambda u: 0.5 + u * (15 - 10 * u**2 + 3 * u**4) / 16, sqrt(1 / 7)),
        Kernel("triweight", lambda u: 0.5 + u * (35 - 35 * u**2 + 21 * u**4 - 5 * u**6) / 32, sqrt(1 / 9)),
        Kernel("cosine", lambda u: (1 + np.sin(pi * u / 2)) / 2, sqrt(1 - 8 / pi**2)),
        Kernel("gaussian", lambda u: special.ndtr(_GAUSSIAN_CUT * u), 1 / _GAUSSIAN_CUT, steps=768),
    )
}


def silverman_bandwidth(values: Floats, counts: Floats) -> float:
    """R's bw.nrd0 for increasing values with counts, except that a single value gets 0."""
    if values[0] == values[-1]:
        return 0.0
    size = float(counts.sum())
    mean = float((values * counts).sum()) / size
    deviation = sqrt(float((counts * (values - mean) ** 2).sum()) / (size - 1))
    positions = (size - 1) * np.array([0.25, 0.75])
    ends = np.cumsum(counts)
    below, above = (values[np.searchsorted(ends, near(positions), "right")] for near in (np.floor, np.ceil))
    first, third = below + (above - below) * (positions % 1)
    return float(0.9 * min(deviation, (third - first) / 1.34 or deviation) * size**-0.2)


# A value with no more targets than this in its reach is cheaper to evaluate one target at a time.
_FEW_TARGETS = 32
# The longest grid, in reaches: it bounds memory when the bandwidth is tiny beside the range.
_STRETCH = 32


def _convolve(first: Floats, second: Floats) -> Floats:
    length = len(first) + len(second) - 1
    size = fft.next_fast_len(length, real=True)
    return np.asarray(fft.irfft(fft.rfft(first, size) * fft.rfft(second, size), size)[:length])


@dataclass(frozen=True)
class Noise:
    """A symmetric distribution, as its mass between the points of an even grid around 0."""

    masses: Floats
    step: float

    @classmethod
    def of(cls, kernel: Kernel, *bandwidths: float) -> "Noise":
        """The sum of independent kernel noises with these standard deviations, at least one above 0."""
        widest, *others = sorted((each / kernel.deviation for each in bandwidths if each), reverse=True)
        step = widest / kernel.steps
        masses = np.diff(kernel.cdf(np.linspace(-1, 1, 2 * kernel.steps + 1)))
        for reach in others:
            half = int(np.ceil(reach / step))
            edges = (np.arange(-half, half + 2) - 0.5) * step
            masses = _convolve(masses, np.diff(kernel.cdf(np.clip(edges, -reach, reach) / reach)))
        return cls(masses / masses.sum(), step)

    @property
    def reach(self) -> float:
        return self.step * len(self.masses) / 2

    def _table(self) -> tuple[Floats, Floats]:
        return np.linspace(-self.reach, self.reach, len(self.masses) + 1), np.append(0, np.cumsum(self.masses))

    def quantiles(self, shares: Floats) -> Floats:
        offsets, cumulative = self._table()
        return np.interp(shares, cumulative, offsets)

    def share_below(self, targets: Floats, values: Floats, weights: Floats) -> Floats:
        """Σ weight · P(value + noise ≤ target) at each target. Both arrays must be increasing."""
        first = np.searchsorted(targets, values - self.reach)
        last = np.searchsorted(targets, values + self.reach, "right")
        partial = np.zeros(len(targets))
        # The weight of the values that are wholly below a target, entered at the first such target.
        whole = np.zeros(len(targets) + 1)

        lonely = last - first <= _FEW_TARGETS
        np.add.at(whole, last[lonely], weights[lonely])
        self._add_singly(partial, targets, values, weights, np.flatnonzero(lonely), first, last)

        crowded = np.flatnonzero(~lonely)
        stretches = (values[crowded] - values[0]) // (_STRETCH * self.reach)
        for members in np.split(crowded, run_starts(stretches)[1:]) if len(crowded) else []:
            near = slice(first[members[0]], last[members[-1]])
            partial[near] += self._on_grid(targets[near], values[members], weights[members])
            whole[near.stop] += weights[members].sum()
        return partial + np.cumsum(whole)[:-1]

    def _add_singly(
        self, shares: Floats, targets: Floats, values: Floats, weights: Floats, active: Ints, first: Ints, last: Ints
    ) -> None:
        offsets, cumulative = self._table()
        for distance in range(_FEW_TARGETS):
            active = active[first[active] + distance < last[active]]
            if not len(active):
                break
            at = first[active] + distance
            np.add.at(shares, at, weights[active] * np.interp(targets[at] - values[active], offsets, cumulative))

    def _on_grid(self, targets: Floats, values: Floats, weights: Floats) -> Floats:
        """Splits each weight between its two nearest grid points, and convolves."""
        positions = (values - values[0]) / self.step
        left = positions.astype(np.intp)
        rightwards = weights * (positions - left)
        size = left[-1] + 2
        binned = sum_by(left, weights - rightwards, size) + sum_by(left + 1, rightwards, size)
        cumulative = np.append(0, np.cumsum(_convolve(binned, self.masses)))
        at = (targets - values[0] + self.reach) / self.step
        return np.asarray(np.interp(at, np.arange(len(cumulative)), cumulative))


# Thresholds placed for each class; the trapezoids' error is at most about 1/(2 × this number).
_LANDMARKS = 8192
_EVEN_STEPS = 4000
_GOLDEN_RATIO = (5**0.5 - 1) / 2
# Noise smaller than this, relative to the values, would be lost in their rounding.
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
        typical = abs(values[np.searchsorted(np.cumsum(counts), counts.sum() / 2)])
        return cls(values, counts / counts.sum(), kernel, width if width > _RESOLUTION * typical + 1e-150 else 0.0)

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
        margin = noise.reach + 2 * noise.step  # binning may move a value by a step
        ends = [self.values[0] - margin, self.values[-1] + margin]
        return np.append(centres + noise.quantiles(steps * _GOLDEN_RATIO % 1), ends)


@dataclass(frozen=True)
class SmoothedRoc:
    relevant: Smoothed
    non_relevant: Smoothed
    tolerance: float = MATCH_TOLERANCE

    @classmethod
    def fit(cls, histogram: Histogram, kernel: Kernel, bandwidth: float | None = None) -> "SmoothedRoc":
        """Needs reports of both classes. Each gets Silverman's bandwidth unless one is given."""
        relevant, others = (Smoothed.fit(histogram, answer, kernel, bandwidth) for answer in (RELEVANT, NON_RELEVANT))
        return cls(relevant, others, histogram.tolerance)

    def curve(self) -> Curve:
        thresholds = self._landmarks()
        return Curve(thresholds, self.non_relevant.cdf(thresholds), 1 - self.relevant.cdf(thresholds))

    def predictions(self, thresholds: Floats) -> Curve:
        """The errors of increasing thresholds as they would be applied, which matters where many reports equal one."""
        reach = thresholds + self.tolerance
        return Curve(thresholds, self.non_relevant.cdf(reach), 1 - self.relevant.cdf(reach))

    def candidates(self, bounds: tuple[float, float] = (0, 1)) -> Curve:
        """Predictions within the bounds: closely spaced where the reports are, and evenly elsewhere."""
        landmarks = self._landmarks().clip(*bounds)
        low, high = np.where(np.isinf(bounds), landmarks[[0, -1]], bounds)
        return self.predictions(np.union1d(landmarks, np.linspace(low, high, _EVEN_STEPS + 1)))

    def errors_at(self, threshold: float) -> tuple[float, float]:
        """The predicted FMR and FNMR."""
        predicted = self.predictions(np.array([threshold]))
        return float(predicted.fmr[0]), float(predicted.fnmr[0])

    def _landmarks(self) -> Floats:
        return np.union1d(self.relevant.landmarks(), self.non_relevant.landmarks())

    def pairwise_area(self) -> float:
        """The mean over pairs of P(relevant + noise < non-relevant + noise)."""
        x, y = self.relevant, self.non_relevant
        if x.bandwidth or y.bandwidth:
            nearer = Noise.of(x.kernel, x.bandwidth, y.bandwidth).share_below(y.values, x.values, x.shares)
        else:
            nearer = (x.unsmoothed_cdf(y.values) + x.unsmoothed_cdf(np.nextafter(y.values, -np.inf))) / 2
        return float(np.clip((nearer * y.shares).sum(), 0, 1))
