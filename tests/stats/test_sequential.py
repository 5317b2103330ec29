from math import prod

import numpy as np
import pytest
from scipy import stats

from searchroc.stats.change import p_mean_fell
from searchroc.stats.sequential import betting_interval, log_wealth, single_look_interval, unseen_change


def ever_too_low(values, mean):
    stakes = 0.1, 0.2, 0.35, 0.5, 0.7, 0.9
    return any(
        sum(prod(1 + stake * (x - mean) / (1 + mean) for x in values[:count]) for stake in stakes) / 6 >= 40
        for count in range(1, len(values) + 1)
    )


@pytest.mark.parametrize("seed", range(3))
def test_each_end_is_where_the_average_wealth_has_reached_two_over_alpha(seed):
    values = np.random.default_rng(seed).choice([-1, -1 / 3, 0, 0, 2 / 3, 1], 60)
    low, high = betting_interval(values, 0.95)
    for side, end in ((values, low), (-values, -high)):
        assert ever_too_low(side, end - 1e-6) and not ever_too_low(side, end + 1e-6)


@pytest.mark.parametrize("values", [[1.0], [-1.0] * 30, [1.0] * 5_000, [1.0] * 40 + [-1.0] * 400])
def test_the_interval_holds_the_mean_even_at_the_limits_or_after_a_streak(values):
    low, high = betting_interval(np.array(values), 0.95)
    assert -1 <= low <= np.mean(values) <= high <= 1 and low < high


@pytest.mark.parametrize("values", [[-1, 1], [-0.3, 0, 0, 0, 0, 0, 0.3], [0.1] * 10 + [-1], [0.02] * 50 + [-1]])
def test_looking_after_every_query_seldom_tells_equal_engines_apart_however_skewed(values):
    differences = np.random.default_rng(1).choice(values, (1_500, 300)).astype(float)
    better, worse = (log_wealth(side, 0).max(axis=1) >= np.log(40) for side in (differences, -differences))
    assert (better | worse).mean() < 0.05


def test_a_single_look_is_students_interval_with_one_large_loss_added_to_the_spread():
    differences = np.random.default_rng(2).normal(0.1, 0.2, 50)
    squares = np.sum((differences - differences.mean()) ** 2) + (np.log(0.05) / stats.norm.ppf(0.975)) ** 2
    expected = stats.t.interval(0.95, 49, differences.mean(), np.sqrt(squares / 49 / 50))
    assert single_look_interval(differences, 0.95) == pytest.approx(expected)


@pytest.mark.parametrize("size", [20, 30, 100, 1_000])
@pytest.mark.parametrize("share", [0.02, 0.05, 1 / 11, 0.1, 0.5])
def test_a_single_look_keeps_its_level_when_small_gains_balance_rare_disasters(share, size):
    """Exact, over the number of disasters. So few distinct values make the level swing about 5% with the size."""
    wrong = 0
    for lost, chance in enumerate(stats.binom.pmf(np.arange(size + 1), size, share)):
        if chance > 1e-7:
            low, high = single_look_interval(np.repeat([-1, share / (1 - share)], [lost, size - lost]), 0.95)
            wrong += chance * (low > 0 or high < 0)
    assert wrong < 0.06


def test_a_few_differences_that_happen_to_be_alike_settle_nothing():
    assert single_look_interval(np.ones(5), 0.95)[0] < 0 < single_look_interval(np.ones(8), 0.95)[0]


@pytest.mark.parametrize("confidence", [0.9, 0.95, 0.99, 0.999])
@pytest.mark.parametrize("size", [10, 100, 1_000])
def test_ties_rule_out_only_losses_that_would_have_shown(size, confidence):
    for share in (-single_look_interval(np.zeros(size), confidence)[0], unseen_change(0, size, confidence)):
        assert stats.binom.pmf(0, size, share) <= 1 - confidence


def test_equal_steps_get_the_sign_test_and_others_come_near_the_permutation_test():
    assert p_mean_fell(np.array([-1.0] * 9 + [1, 0, 0])) == pytest.approx(
        stats.binomtest(1, 10, alternative="less").pvalue
    )
    assert p_mean_fell(np.zeros(5)) is None
    differences = np.random.default_rng(3).normal(-0.05, 0.2, 80)
    flips = np.random.default_rng(4).choice([-1, 1], (40_000, 80)) @ differences
    assert p_mean_fell(differences) == pytest.approx(np.mean(flips <= differences.sum()), abs=0.004)
