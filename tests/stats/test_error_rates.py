from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from searchroc.stats.curve import empirical_curve
from searchroc.stats.rates import Rate, errors_at
from searchroc.stats.sample import from_reports, from_scores

reports = st.lists(st.tuples(st.integers(0, 8), st.booleans()), min_size=2, max_size=30)


@given(st.integers(0, 500), st.integers(0, 500), st.sampled_from([0.8, 0.95, 0.999]))
def test_without_clusters_the_interval_is_wilsons(events, others, confidence):
    assume(events + others)
    expected = proportion_confint(events, events + others, 1 - confidence, "wilson")
    assert Rate(events, events + others).interval(confidence) == pytest.approx(expected, abs=1e-12)


def test_with_clusters_it_is_wilsons_on_the_effective_size():
    errors, sizes = np.array([9.0, 0, 1, 5, 0]), np.array([10, 10, 20, 10, 0])
    rate = 15 / 50
    variance = 4 / 3 * sum((e - rate * n) ** 2 for e, n in zip(errors, sizes, strict=True)) / 50**2
    size = rate * (1 - rate) / variance
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, 3))
    expected = proportion_confint(rate * size, size, alpha, "wilson")
    assert Rate.of_clusters(errors, sizes).interval(0.95) == pytest.approx(expected)


def test_the_effective_size_never_claims_more_than_the_data_holds():
    sizes = np.array([10, 10, 10])
    assert Rate.of_clusters(np.array([3.0, 3, 3]), sizes).effective_size() == (30, 2)
    assert Rate.of_clusters(np.zeros(3), sizes).effective_size() == (3, 2)
    assert Rate.of_clusters(np.array([3.0]), sizes[:1]).interval(0.95) is None


def test_derived_rates_of_a_worked_table():
    errors = errors_at(*from_scores([0] * 8 + [1] * 2, [0] * 5 + [1] * 15), 0.5)
    assert (errors.fmr.value, errors.fnmr.value, errors.sensitivity, errors.specificity) == (0.25, 0.2, 0.8, 0.75)
    assert (errors.positive_predictive_value, errors.negative_predictive_value) == (8 / 13, 15 / 17)
    assert (errors.positive_likelihood_ratio, errors.negative_likelihood_ratio) == pytest.approx((3.2, 0.2 / 0.75))
    assert (errors.youden, errors.false_match_probability(3)) == pytest.approx((0.55, 1 - 0.75**3))


@given(reports, st.sampled_from(["youden", "equal_error", "fmr", "fnmr"]), st.integers(0, 10))
def test_each_rule_picks_what_a_search_of_every_threshold_picks(reports, rule, tenths):
    x, y = ([value for value, answer in reports if answer == wanted] for wanted in (True, False))
    assume(x and y)
    rates = {
        t: (Fraction(sum(v <= t for v in y), len(y)), Fraction(sum(v > t for v in x), len(x))) for t in sorted({*x, *y})
    }
    expected = {
        "youden": min(rates, key=lambda t: sum(rates[t])),
        "equal_error": min(rates, key=lambda t: abs(rates[t][0] - rates[t][1])),
        "fmr": max((t for t in rates if rates[t][0] <= Fraction(tenths, 10)), default=None),
        "fnmr": min((t for t in rates if rates[t][1] <= Fraction(tenths, 10)), default=None),
    }[rule]
    sample, ranking = from_scores(x, y)
    curve = empirical_curve(ranking.histogram(sample.counts))
    index = curve.choose(rule, tenths / 10)
    assert (None if index is None else curve.thresholds[index]) == expected


def test_every_point_of_a_curve_is_what_its_threshold_gives_even_between_near_ties():
    values = 0.3 + np.array([0, 4e-13, 8e-13, 12e-13, 5e-12, 0.1])
    sample, ranking = from_reports(values, [1, 0, 1, 0, 1, 0])
    curve = empirical_curve(ranking.histogram(sample.counts))
    for threshold, fmr, fnmr in zip(curve.thresholds, curve.fmr, curve.fnmr, strict=True):
        errors = errors_at(sample, ranking, threshold)
        assert (errors.fmr.value, errors.fnmr.value) == (fmr, fnmr)


def test_when_few_clusters_hold_the_errors_each_cluster_counts_as_one_report():
    sizes, errors = np.full(100, 50), np.zeros(100)
    errors[:4] = 3
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, 99))
    rate = Rate.of_clusters(errors, sizes)
    assert rate.concentration().dominant is None
    assert rate.interval(0.95) == pytest.approx(proportion_confint(rate.value * 100, 100, alpha, "wilson"))
    errors[:] = 3
    assert Rate.of_clusters(errors, sizes).concentration() is None
