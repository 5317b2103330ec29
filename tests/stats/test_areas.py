import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.emplike.descriptive import DescStatUV

from searchroc.stats.area import areas_within, estimate_area, grade
from searchroc.stats.curve import empirical_curve, standardize
from searchroc.stats.likelihood import Likelihood
from searchroc.stats.sample import from_reports, from_scores
from tests.support import oracles

reports = st.lists(st.tuples(st.integers(0, 6), st.booleans(), st.integers(0, 5)), min_size=2, max_size=30)

# Hanley and McNeil (1982), Table 1: ratings 1 to 5 of 58 normal and 51 abnormal scans, negated.
NORMAL, ABNORMAL = (-np.repeat(np.arange(1, 6), counts) for counts in ([33, 6, 6, 11, 2], [3, 2, 2, 11, 33]))


def test_hanley_and_mcneil_as_proc_gives_them():
    sample, ranking = from_scores(ABNORMAL, NORMAL)
    area = estimate_area(sample, ranking)
    assert area.value == pytest.approx(0.8931710615, abs=1e-10)
    assert area.standard_error == pytest.approx(0.03072440838, abs=1e-11)
    assert area.interval(0.95) == pytest.approx((0.8329523277, 0.9533897954), abs=1e-10)
    partial = empirical_curve(ranking.histogram(sample.counts)).area(0.2)
    assert (partial, standardize(partial, 0.2)) == pytest.approx((0.1338336714, 0.8162046428), abs=1e-10)


@given(reports, st.booleans())
def test_area_and_variance_equal_brute_force(reports, clustered):
    values, relevant, clusters = zip(*reports, strict=True)
    assume(len(set(relevant)) == 2)
    clusters = clusters if clustered else None
    sample, ranking = from_reports(values, relevant, clusters)
    area, variance = estimate_area(sample, ranking), oracles.covariance(values, values, relevant, clusters)
    assert area.value == float(oracles.area(values, relevant))
    assert empirical_curve(ranking.histogram(sample.counts)).area() == pytest.approx(area.value, abs=1e-15)
    assert area.variance == (None if variance is None else pytest.approx(float(variance), rel=1e-12, abs=0))
    assert (area.interval(0.95) is None) == (area.p_value(0.5) is None) == (not variance)


@given(reports, st.floats(0.01, 1))
def test_partial_area_and_u_agree_with_peers(reports, max_fmr):
    values, relevant, _ = map(np.array, zip(*reports, strict=True))
    assume(len(set(relevant)) == 2)
    sample, ranking = from_reports(values, relevant)
    partial = empirical_curve(ranking.histogram(sample.counts)).area(max_fmr)
    assert standardize(partial, max_fmr) == pytest.approx(roc_auc_score(relevant, -values, max_fpr=max_fmr))
    u = stats.mannwhitneyu(values[~relevant], values[relevant], method="asymptotic").statistic
    assert estimate_area(sample, ranking).placements.u_statistic == u


def test_clusters_take_students_t():
    random = np.random.default_rng(1)
    area = estimate_area(*from_reports(random.random(200), random.random(200) < 0.5, np.arange(200) % 5))
    assert area.interval(0.9) == pytest.approx(stats.t.interval(0.9, 4, area.value, area.standard_error))
    assert area.p_value(0.4) == pytest.approx(2 * stats.t.sf(abs(area.value - 0.4) / area.standard_error, 4))


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("seed", range(5))
def test_empirical_likelihood_agrees_with_statsmodels(seed):
    random = np.random.default_rng(seed)
    relevant = random.random(90) < 0.5
    values, clusters = (random.normal(size=90) - relevant).round(1), random.integers(0, 12, 90)
    sample, ranking = from_reports(values, relevant, clusters)
    area = estimate_area(sample, ranking)
    likelihood = Likelihood.of(sample, area)

    placements = np.array(oracles.placements(values.tolist(), relevant), dtype=float)[relevant]
    scale = placements.var() / (len(placements) * area.variance)

    def statistic(null):
        return scale * DescStatUV(placements).test_mean(null)[0]

    assert [statistic(end) for end in likelihood.interval(0.95)] == pytest.approx([stats.t.ppf(0.975, 11) ** 2] * 2)
    assert likelihood.p_value(0.7) == pytest.approx(stats.f.sf(statistic(0.7), 1, 11), rel=1e-6)
    assert likelihood.p_value(area.value) == pytest.approx(1)


@given(reports, st.sampled_from([0.5, 0.95, 0.9999]))
def test_a_likelihood_interval_holds_the_estimate_or_does_not_exist(reports, confidence):
    values, relevant, clusters = zip(*reports, strict=True)
    assume(len(set(relevant)) == 2)
    sample, ranking = from_reports(values, relevant, clusters)
    area = estimate_area(sample, ranking)
    placements = {each for each, answer in zip(oracles.placements(values, relevant), relevant, strict=True) if answer}
    if (likelihood := Likelihood.of(sample, area)) is None:
        assert len(placements) == 1 or not area.variance
    else:
        low, high = likelihood.interval(confidence)
        assert float(min(placements)) - 1e-15 <= low < area.value < high <= float(max(placements)) + 1e-15


@pytest.mark.parametrize(("count", "groups"), [(0, 3), (300, 40), (100_000, 7), (100_000, 1)])
def test_areas_within_groups_equal_each_groups_own(count, groups):
    random = np.random.default_rng(count)
    cells, owners, relevant = (random.integers(0, top, count) for top in (50, groups, 2))
    levels = random.integers(0, 20, 50)
    found = areas_within(levels[cells], 2 * owners + relevant, groups)
    for group in range(groups):
        answers, values = relevant[owners == group], levels[cells[owners == group]]
        expected = roc_auc_score(answers, -values) if len(set(answers)) == 2 else np.nan
        assert found[group] == pytest.approx(expected, nan_ok=True)


def test_grades_at_their_boundaries():
    grades = [grade(area) for area in (0.9, 0.8999, 0.8, 0.8 + 1e-16, 0.7, 0.6001, 0.6)]
    assert grades == ["excellent", "good", "fair", "fair", "poor", "poor", "bad"]
