import numpy as np
import pytest
from scipy import integrate, stats

from searchroc.stats.change import p_mean_fell
from searchroc.stats.sequential import Finding, confidence_sequence, findings, mixture_radius, single_look_bounds


def test_a_bound_is_where_the_mixed_likelihood_ratio_of_t_reaches_one_over_alpha():
    differences = np.random.default_rng(0).normal(0.1, 0.3, 40)
    radius = mixture_radius(np.array(40.0), differences.var(), 0.95)
    for bound in (differences.mean() - radius, differences.mean() + radius):
        t, n = stats.ttest_1samp(differences, bound).statistic, len(differences)
        effects = np.linspace(-2, 2, 401)
        mixed = stats.nct.pdf(t, n - 1, effects * n**0.5) * stats.norm.pdf(effects, scale=5**-0.5)
        assert integrate.trapezoid(mixed, effects) / stats.t.pdf(t, n - 1) == pytest.approx(20, rel=1e-4)


@pytest.mark.parametrize("values", [[-1, 1], [-0.3, 0, 0, 0, 0, 0, 0.3], [0.05] * 9 + [-0.45]])
def test_looking_after_every_query_seldom_tells_equal_engines_apart(values):
    differences = np.random.default_rng(1).choice(values, (2000, 300)).astype(float)
    found = findings(*confidence_sequence(differences, 0.95), margin=0.05)
    assert np.isin(found, [Finding.BETTER, Finding.WORSE]).any(axis=1).mean() < 0.065


@pytest.mark.parametrize("values", [[-1, 1], [-1, *[0] * 30, 1], [-1, -0.5, 0, 0, 0, 0.5, 1]])
def test_a_single_look_keeps_its_level_at_any_size(values):
    differences = np.random.default_rng(1).choice(values, (20_000, 100)).astype(float)
    low, high = single_look_bounds(differences, 0.95)
    wrong = ((low > 0) | (high < 0)).mean(axis=0)
    assert wrong.max() < 0.08 and wrong[19:].mean() < 0.055  # few distinct values make the level swing with the size


def test_a_loss_of_the_margin_on_rare_queries_is_seldom_called_within_it():
    differences = -1.0 * (np.random.default_rng(2).random((5000, 300)) < 0.05)
    found = findings(*confidence_sequence(differences, 0.95), margin=0.05)
    assert (found == Finding.WITHIN_MARGIN).any(axis=1).mean() < 0.05


@pytest.mark.parametrize("confidence", [0.9, 0.95, 0.99, 0.999])
@pytest.mark.parametrize("bounds", [confidence_sequence, single_look_bounds])
def test_ties_are_within_the_margin_only_once_a_loss_of_it_would_have_shown(bounds, confidence):
    is_within = findings(*bounds(np.zeros(1000), confidence), margin=0.05) == Finding.WITHIN_MARGIN
    assert stats.binom.pmf(0, is_within.argmax() + 1, 0.05) <= 1 - confidence


def test_equal_steps_get_the_sign_test_and_others_come_near_the_permutation_test():
    assert p_mean_fell(np.array([-1.0] * 9 + [1, 0, 0])) == pytest.approx(
        stats.binomtest(1, 10, alternative="less").pvalue
    )
    assert p_mean_fell(np.zeros(5)) is None
    differences = np.random.default_rng(3).normal(-0.05, 0.2, 80)
    flips = np.random.default_rng(4).choice([-1, 1], (40_000, 80)) @ differences
    assert p_mean_fell(differences) == pytest.approx(np.mean(flips <= differences.sum()), abs=0.004)
