import numpy as np
import pytest
from scipy import special

from searchroc.stats.sample import from_scores
from searchroc.stats.smoothing import KERNELS, SmoothedRoc
from tests.support import oracles

random = np.random.default_rng(0)
SAMPLES = {
    "continuous": (random.normal(0, 1, 40), random.normal(1, 2, 50)),
    "lumpy": (random.choice([0, 0.5, 2 / 3, 1], 200), random.choice([0.5, 0.75, 1], 300, p=[0.1, 0.1, 0.8])),
    "one class far narrower": (random.normal(0.5, 1e-6, 30), random.random(40)),
    "an outlier a billion bandwidths away": (np.append(random.random(40) * 1e-9, 1), random.random(60) * 2e-9),
    "close to one, as under Russell-Rao": (1 - random.integers(0, 5, 90) / 1e7, 1 - random.integers(0, 3, 90) / 1e7),
    "a class of one value": (np.full(5, 0.4), random.random(60)),
}


def fit(x, y, kernel, bandwidth=None):
    sample, ranking = from_scores(x, y)
    return SmoothedRoc.fit(ranking.histogram(sample.counts), KERNELS[kernel], bandwidth)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("kernel", KERNELS)
def test_both_integrations_equal_the_mean_over_pairs(kernel, name):
    x, y = SAMPLES[name]
    smoothed = fit(x, y, kernel)
    widths = [oracles.silverman(each) if np.ptp(each) else 0 for each in (x, y)]
    assert [smoothed.relevant.bandwidth, smoothed.non_relevant.bandwidth] == pytest.approx(widths, rel=1e-6, abs=0)
    expected = oracles.smoothed_area(x, y, kernel, *widths)
    assert smoothed.pairwise_area() == pytest.approx(expected, abs=5e-5)
    assert smoothed.curve().area() == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("bandwidth", [1e-300, 1e-9, 1e-4, 0.01, 5, 1e100])
def test_any_bandwidth_gives_the_gaussians_closed_form(bandwidth):
    x, y = random.random(1500).round(4), random.random(1500).round(4) + 0.25
    gaps = np.subtract.outer(y, x)
    expected = special.ndtr(gaps / (max(bandwidth, 1e-30) * 2**0.5)).mean()
    smoothed = fit(x, y, "gaussian", bandwidth)
    assert (smoothed.pairwise_area(), smoothed.curve().area()) == pytest.approx((expected, expected), abs=5e-5)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_curve_is_the_two_smoothed_distributions(kernel):
    x, y = SAMPLES["lumpy"]
    smoothed = fit(x, y, kernel, 0.07)
    curve = smoothed.curve()
    assert (curve.fmr[0], curve.fnmr[0], curve.fmr[-1], curve.fnmr[-1]) == pytest.approx((0, 1, 1, 0), abs=1e-9)
    for index in curve.spread(15):
        at = curve.thresholds[index]
        expected = oracles.smoothed_share(y, kernel, 0.07, at), 1 - oracles.smoothed_share(x, kernel, 0.07, at)
        assert (curve.fmr[index], curve.fnmr[index]) == pytest.approx(expected, abs=5e-5)
        assert smoothed.errors_at(at) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(("x", "y", "area"), [(0.2, 0.7, 1), (0.7, 0.2, 0), (0.5, 0.5, 0.5), (0, 0, 0.5)])
def test_two_point_masses_stay_unsmoothed(x, y, area):
    smoothed = fit([x, x], [y], "epanechnikov")
    assert smoothed.pairwise_area() == smoothed.curve().area() == area


def test_a_threshold_chosen_beside_a_point_mass_does_not_match_it():
    curve = fit(random.random(50), np.ones(50), "gaussian").candidates()
    assert 0.999 < curve.thresholds[curve.choose("fmr", 0.1)] < 1 - 1e-9
