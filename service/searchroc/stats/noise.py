"""The distribution function of weighted values with kernel noise added, in near-linear time."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from searchroc.stats.arrays import Floats, Ints, run_starts, sum_by
from searchroc.stats.kernels import Kernel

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
