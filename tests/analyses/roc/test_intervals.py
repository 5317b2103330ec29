"""The intervals that allow for unequal clusters, against areas worked out pair by pair with each query left out."""

from random import Random

import numpy as np
import pytest
from scipy import special, stats

from tests.support.reports import counts_of, simulated, with_counts

MEASURES = {"jaccard": lambda a, b, c: a / (a + b + c), "query_coverage": lambda a, b, c: a / (a + b)}


@pytest.fixture(scope="module")
def uneven(sqlite_server):
    random = Random(0)
    reports = [each | {"query_id": str(int(30 * random.random() ** 3))} for each in simulated(400)]
    return sqlite_server.new_collection().add(reports), reports


@pytest.fixture(scope="module")
def nearly_perfect(sqlite_server):
    """Of forty queries, only two have misordered results."""
    reports = [
        with_counts(4 if relevant != (query < 2 and result < 2) else 1, 1, 3, relevant) | {"query_id": str(query)}
        for query in range(40)
        for result, relevant in enumerate([True, False] * 4)
    ]
    return sqlite_server.new_collection().add(reports), reports


def jackknife(reports, weights):
    """The estimate, its error, the degrees of freedom, and what leaving out each query changes."""
    relevant, queries = (np.array([each[field] for each in reports]) for field in ("relevant", "query_id"))
    wins = 0
    for name, weight in weights.items():
        values = np.array([MEASURES[name](*counts_of(each)) for each in reports])
        wins += weight * (1 + np.sign(values[relevant, None] - values[~relevant])) / 2
    changes = [
        wins[queries[relevant] != query].mean() + wins[:, queries[~relevant] != query].mean() - 2 * wins.mean()
        for query in set(queries)
    ]
    sizes = [np.unique(queries[answer], return_counts=True)[1] for answer in (relevant, ~relevant)]
    freedom = min(each.sum() ** 2 / (each**2).sum() for each in sizes) - 1
    return wins.mean(), np.sqrt((1 - 1 / len(changes)) * np.square(changes).sum()), freedom, np.array(changes)


@pytest.mark.parametrize("sample", ["uneven", "nearly_perfect"])
def test_an_areas_interval_is_the_jackknifes_on_the_logit_scale(request, sample):
    collection, reports = request.getfixturevalue(sample)
    area, error, by_size, changes = jackknife(reports, {"jaccard": 1})
    kurtosis = stats.moment(changes, 4, center=0) / stats.moment(changes, 2, center=0) ** 2
    by_spread = 2 * len(changes) / (kurtosis - 1)
    assert sample == "uneven" or by_spread < by_size / 3
    logit = stats.t(min(by_size, by_spread), special.logit(area), error / (area * (1 - area)))
    answer = collection.get("auc")
    assert answer["interval"] == pytest.approx(special.expit(logit.interval(0.95)), abs=1e-9)
    assert answer["p_value"] == pytest.approx(2 * logit.cdf(0), rel=1e-6)


def test_a_differences_interval_is_the_jackknifes(uneven):
    collection, reports = uneven
    difference, error, freedom, _ = jackknife(reports, {"jaccard": 1, "query_coverage": -1})
    (found,) = collection.get("comparison", measures=",".join(MEASURES))["differences"]
    assert found["interval"] == pytest.approx(stats.t(freedom, difference, error).interval(0.95), abs=1e-9)


def test_only_without_clusters_is_the_interval_the_estimate_and_its_standard_error(uneven):
    clustered, plain = uneven[0].get("auc"), uneven[0].get("auc", cluster="none")
    assert plain["interval"] == pytest.approx(
        stats.norm.interval(0.95, plain["auc"], plain["standard_error"]), abs=1e-12
    )
    wald = stats.t(clustered["sample"]["queries"] - 1, clustered["auc"], clustered["standard_error"])
    assert clustered["interval"] != pytest.approx(wald.interval(0.95), abs=1e-6)
