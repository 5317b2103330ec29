"""The seven kernels, as distribution functions, and Silverman's bandwidth."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi, sqrt

import numpy as np
from scipy import special

from searchroc.stats.arrays import Floats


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
