import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from searchroc.stats.area import estimate_area
from searchroc.stats.rates import share_relevant
from searchroc.stats.sample import from_reports
from searchroc.stats.weighting import Weighted, answer_weights


def drawn(seed, weights=None):
    rng = np.random.default_rng(seed)
    relevant, levels, clusters = rng.random(200) < 0.4, rng.integers(8, size=200), rng.integers(30, size=200)
    return Weighted(relevant, rng.random(200) if weights is None else weights, levels, np.full(200, -1), clusters)


@pytest.mark.parametrize("seed", range(5))
def test_the_weighted_area_is_scikit_learns(seed):
    reports = drawn(seed)
    expected = roc_auc_score(reports.relevant, -reports.levels, sample_weight=reports.weights)
    assert reports.area().value == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_equal_weights_give_the_figures_from_counts(seed):
    reports = drawn(seed, np.full(200, 0.5))
    sample, ranking = from_reports(reports.levels, reports.relevant, reports.clusters)
    area, share = estimate_area(sample.independent(), ranking), share_relevant(sample)
    for ours, value, variance, deviations in (
        (reports.area(), area.value, area.variance, sample.deviations(area.placements.influence).sum(axis=1)),
        (reports.share(), share.value, share.value * (1 - share.value) / 200, share.deviations),
    ):
        assert (ours.value, ours.independent_variance) == pytest.approx((value, variance))
        assert ours.deviations == pytest.approx(deviations)


def test_each_weight_follows_from_its_querys_and_its_reporters_reports_that_week():
    rng = np.random.default_rng(0)
    queries, reporters, weeks = rng.integers(20, size=300), rng.integers(-1, 15, size=300), rng.integers(3, size=300)

    def weight(sources, at):
        alike = np.count_nonzero((sources == sources[at]) & (weeks == weeks[at]))
        return 1 if sources[at] < 0 else 1 / (1 + 0.3 * (alike - 1))

    expected = [weight(queries, at) * weight(reporters, at) for at in range(300)]
    assert answer_weights(queries, reporters, weeks, rng.random(300) < 0.5) == pytest.approx(expected)
