import numpy as np
import pytest
from scipy import stats

from searchroc.stats.inference import p_ratios_differ


def test_units_of_one_size_give_welchs_test():
    first, second = [310, 120, 450, 280, 90], [520, 610, 380, 700]
    p_value = p_ratios_differ([(x, 1000) for x in first], [(x, 1000) for x in second], are_shares=True)
    assert p_value == pytest.approx(stats.ttest_ind(first, second, equal_var=False).pvalue)


def test_units_that_happen_to_agree_prove_no_more_than_independent_events():
    assert p_ratios_differ([(1, 10)] * 3, [(2, 10)] * 3, are_shares=True) > 0.25
    assert p_ratios_differ([(0, 10)] * 3, [(0, 10)] * 3, are_shares=True) == 1
    assert p_ratios_differ([(1, 1000)] * 2, [(900, 1000)] * 9, are_shares=True) is None


@pytest.mark.parametrize("weeks", [3, 13])
def test_uneven_weeks_that_differ_among_themselves_seldom_show_a_change(weeks):
    random, trials = np.random.default_rng(1), 2000
    sizes = random.lognormal(7, 0.7, (trials, 2, weeks)).astype(int)
    units = np.stack([random.binomial(sizes, random.beta(8, 72, sizes.shape)), sizes], axis=-1)
    false_changes = sum(p_ratios_differ(*pair, are_shares=True) <= 0.01 for pair in units)
    assert false_changes <= stats.binom.ppf(0.99, trials, 0.01), false_changes
