import csv

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from searchroc.stats.comparison import Areas
from searchroc.stats.inference import holm
from searchroc.stats.ranking import Ranking
from searchroc.stats.sample import Sample
from tests.support import oracles

score = st.integers(0, 4)
reports = st.lists(st.tuples(score, score, st.booleans(), st.integers(0, 4)), min_size=4, max_size=24)


def areas_of(columns, relevant, clusters=None):
    sample = Sample.of_reports(np.arange(len(relevant)), relevant, clusters, cell_count=len(relevant))
    return Areas.of(sample, [Ranking.of_scores(np.asarray(column, dtype=float)) for column in columns])


def test_delongs_example_as_proc_gives_it(reference):
    with (reference / "scores" / "delong_1988.csv").open() as file:
        alb, tp, total, outcome = np.array(list(csv.reader(file))[1:], dtype=float).T
    areas = areas_of([-alb, -tp, total - 10], outcome == 1)
    each = [areas.area(index) for index in range(3)]
    assert [area.value for area in each] == pytest.approx([0.7365591398, 0.6478494624, 0.7258064516], abs=1e-10)
    errors = [area.standard_error for area in each]
    assert errors == pytest.approx([0.09269434605, 0.1000473756, 0.102821609], abs=1e-9)
    p_values = {(first, second): found.p_value() for first, second, found, _ in areas.differences()}
    assert (p_values[0, 2], p_values[1, 2]) == pytest.approx((0.9102063472, 0.4561397075), abs=1e-9)


@given(reports, st.booleans())
def test_covariance_equals_brute_force(reports, clustered):
    first, second, relevant, clusters = zip(*reports, strict=True)
    assume(len(set(relevant)) == 2)
    clusters = clusters if clustered else None
    expected = [[oracles.covariance(x, y, relevant, clusters) for x in (first, second)] for y in (first, second)]
    found = areas_of([first, second], relevant, clusters).covariance
    assert found is None if expected[0][0] is None else found == pytest.approx(np.array(expected, float), abs=1e-14)


@pytest.fixture
def three_scores():
    random = np.random.default_rng(3)
    relevant = random.random(300) < 0.5
    return [random.normal(size=300) - relevant * shift for shift in (1, 0.9, 0.6)], relevant, np.arange(300) % 25


@pytest.mark.parametrize("clustered", [False, True])
def test_the_overall_test_is_walds(three_scores, clustered):
    columns, relevant, clusters = three_scores
    areas = areas_of(columns, relevant, clusters if clustered else None)
    steps = np.array([[1, -1, 0], [1, 0, -1]])
    gaps = steps @ areas.distinct_values
    wald = gaps @ np.linalg.solve(steps @ areas.covariance @ steps.T, gaps)
    p_value = stats.f.sf(wald * 23 / (24 * 2), 2, 23) if clustered else stats.chi2.sf(wald, 2)
    assert tuple(vars(areas.test_equality()).values()) == pytest.approx((wald, 2, p_value))

    pair = areas_of(columns[1:], relevant, clusters if clustered else None)
    assert pair.test_equality().p_value == pytest.approx(pair.differences()[0][2].p_value())


def test_a_measure_that_ranks_like_another_changes_no_test(three_scores):
    columns, relevant, clusters = three_scores
    plain, with_twin = (areas_of(each, relevant, clusters) for each in (columns, [*columns, np.exp(columns[0])]))
    assert with_twin.test_equality() == plain.test_equality()
    found = {(first, second): (each, adjusted) for first, second, each, adjusted in with_twin.differences()}
    twins, adjusted = found[0, 3]
    assert (twins.value, twins.interval(0.95), twins.p_value(), adjusted) == (0, (0, 0), 1, 1)
    assert all(found[first, second][1] == adjusted for first, second, _, adjusted in plain.differences())


def test_a_difference_without_variance_is_not_called_certain():
    areas = areas_of([[0, 0, 1, 1], [1, 1, 0, 0]], [True, True, False, False])
    ((_, _, difference, adjusted),) = areas.differences()
    assert difference.value == 1
    assert difference.interval(0.95) is difference.p_value() is adjusted is areas.test_equality() is None


@pytest.mark.slow
@settings(max_examples=15)  # statsmodels collects garbage on every call
@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_agrees_with_statsmodels(p_values):
    *adjusted, untested = holm([*p_values, None])
    assert adjusted == pytest.approx(multipletests(p_values, method="holm")[1])
    assert untested is None
