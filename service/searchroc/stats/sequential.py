"""Intervals for the mean of differences between −1 and 1: one that holds at every look, and one for a single look."""

from math import log

import numpy as np
from scipy import optimize, special

from searchroc.stats.arrays import Floats
from searchroc.stats.inference import critical_value

_STAKES = np.array([0.1, 0.2, 0.35, 0.5, 0.7, 0.9])
_FEWEST_FOR_STUDENT = 20  # a few differences that happen to be alike would pass for certainty
_NEARLY_ONE = 1 - 1e-9


def log_wealth(values: Floats, mean: float) -> Floats:
    """After each value along the last axis, what betting on values above `mean` has made of 1, averaged over stakes.

    If `mean` is the true one the game is fair, so the wealth ever reaches 1/α with a chance of at most α (Ville).
    """
    logs = np.cumsum(np.log1p(np.multiply.outer(_STAKES, (values - mean) / (1 + mean))), axis=-1)
    largest = logs.max(axis=0)
    return np.asarray(largest + np.log(np.exp(logs - largest).mean(axis=0)))


def betting_interval(values: Floats, confidence: float) -> tuple[float, float]:
    """Waudby-Smith and Ramdas's confidence sequence (2024). It holds however often one looks, and for any skew."""
    return _lowest_mean(values, confidence), -_lowest_mean(-values, confidence)


def _lowest_mean(values: Floats, confidence: float) -> float:
    def excess(mean: float) -> float:
        return float(log_wealth(values, mean).max()) - log(2 / (1 - confidence))

    # An early streak can rule out means above today's. Stopping there keeps the two ends from crossing.
    highest = float(values.mean())
    if highest <= -_NEARLY_ONE or excess(-_NEARLY_ONE) <= 0:
        return -1
    return highest if excess(highest) >= 0 else float(optimize.brentq(excess, -_NEARLY_ONE, highest, xtol=1e-10))


def unseen_change(scale: float, size: int, confidence: float) -> float:
    """What to add to each end where no query of a set can differ by more than `scale`, though others might.

    It is the rule of three: what none of n queries shows may yet befall 3/n of all, or more at a higher confidence.
    """
    return max(3, -log(1 - confidence)) * (1 - scale) / size


def single_look_interval(differences: Floats, confidence: float) -> tuple[float, float]:
    """Student's narrower interval, for a number of queries that was fixed beforehand."""
    count = len(differences)
    if count < _FEWEST_FOR_STUDENT:
        return betting_interval(differences, confidence)
    # A variance cannot reveal a rare large loss that has not happened yet, so one is added to it. Its size is such
    # that n ties give about ±3/n at 95%.
    loss = log(1 - confidence) / critical_value(confidence)
    error = np.sqrt((differences.var() + loss**2 / count) / (count - 1))
    mean, radius = float(differences.mean()), float(special.stdtrit(count - 1, (1 + confidence) / 2) * error)
    return max(mean - radius, -1), min(mean + radius, 1)
