"""Figures from an independent row-by-row implementation, itself checked against R's pROC, and from the papers."""

import csv
import json

import numpy as np
import pytest

from tests.support.reports import read_lines
from tests.support.server import Server, ok


def figures_of(collection, expected):
    """Checks each expected figure, and gives every answer."""
    answers = []

    def get(route, **params):
        answers.append(collection.get(route, **params))
        return answers[-1]

    assert expected["sample"].items() <= get("auc")["sample"].items()
    for measure, known in expected["measures"].items():
        for cluster in ("none", "query"):
            for method in ("trapezoid", "mann_whitney", "empirical_likelihood"):
                area = get("auc", measure=measure, cluster=cluster, method=method)
                assert area["auc"] == pytest.approx(known["auc"], abs=1e-9)
                assert area["standard_error"] == pytest.approx(known[f"standard_error_cluster_{cluster}"], abs=1e-9)
            if cluster == "none":
                assert area["interval"] == pytest.approx(known["empirical_likelihood_interval_cluster_none"], abs=1e-7)
        for threshold, errors in known["errors_at_threshold"].items():
            assert errors.items() <= get("error-rates", measure=measure, threshold=threshold).items()
        for kernel, value in known.get("kernel_auc", {}).items():
            for integration in ("mann_whitney", "trapezoid"):
                area = get("auc", measure=measure, method="kernel", kernel=kernel, integration=integration)
                assert area["auc"] == pytest.approx(value, abs=1e-4)
    for k, degrees in expected["equivalence"].items():
        for measures, degree in degrees.items():
            matrix = get("equivalence", measures=measures, **({} if k == "full" else {"k": k}))["matrix"]
            assert matrix[0][1] == pytest.approx(degree, abs=1e-9)
    return answers


@pytest.mark.slow
def test_public_judgements_give_their_expected_figures_and_the_same_after_a_restart(reference, database_url):
    with Server(database_url) as server:
        loaded = []
        for name in ("cystic-fibrosis", "chorus"):
            expected = json.loads((reference / name / "expected.json").read_text())
            collection = server.new_collection(analyzer=expected["analyzer"])
            collection.add(read_lines(reference / name / "reports.jsonl"))
            loaded.append((collection, expected, figures_of(collection, expected)))
        server.restart()
        for collection, expected, before in loaded:
            assert figures_of(collection, expected) == before


@pytest.mark.parametrize("name", ["cystic-fibrosis", "chorus"])
def test_on_public_judgements_the_recommendation_beats_the_papers_setting(reference, sqlite_server, name):
    collection = sqlite_server.new_collection(analyzer="plain").add(read_lines(reference / name / "reports.jsonl"))
    answer = collection.get("recommendation")
    assert answer["current"] == {"measure": "jaccard", "threshold": 0.6}
    assert answer["verdict"] == "switch"
    assert answer["held_out"]["youden"] > answer["current_held_out"]["youden"]


def test_a_query_that_holds_most_errors_is_named(reference, sqlite_server):
    collection = sqlite_server.new_collection(analyzer="plain").add(read_lines(reference / "chorus" / "reports.jsonl"))
    messages = [note["message"] for note in collection.get("error-rates")["notes"]]
    assert any(message.startswith("The query “") and "117 of the 159 false matches" in message for message in messages)


def test_hanley_and_mcneils_ratings(reference, sqlite_server):
    with (reference / "scores" / "hanley_mcneil_1982.csv").open() as file:
        rows = list(csv.DictReader(file))
    relevant, others = ([float(row["rating"]) for row in rows if row["abnormal"] == each] for each in "10")
    scores = {"relevant": relevant, "non_relevant": others, "higher_is_better": True, "max_fmr": 0.2}
    area = ok(sqlite_server.http.post("/v1/auc", json=scores))
    assert (area["auc"], area["standard_error"]) == pytest.approx((0.8931710615, 0.03072440838), abs=1e-10)
    assert area["interval"] == pytest.approx([0.8329523277, 0.9533897954], abs=1e-10)
    assert area["partial_auc"] == pytest.approx({"raw": 0.1338336714, "standardized": 0.8162046428}, abs=1e-10)


# One measure of each order-equivalence class, and how many of the ten are in it.
CLASS_SIZES = {"jaccard": 2, "ochiai": 1, "kulczynski2": 1, "russell_rao": 1, "simple_matching": 3, "yule": 2}


def ten_by_ten(upper_triangle):
    matrix = np.ones((6, 6))
    matrix[np.triu_indices(6, 1)] = matrix.T[np.triu_indices(6, 1)] = upper_triangle
    sizes = list(CLASS_SIZES.values())
    return matrix.repeat(sizes, axis=0).repeat(sizes, axis=1)


def test_the_full_rank_half_of_rifqis_table_ii(sqlite_server):
    answer = ok(sqlite_server.http.get("/v1/equivalence", params={"dimensions": 10}))
    printed = [0.972, 0.947, 0.891, 0.819, 0.790, 0.974, 0.873, 0.809, 0.810, 0.858, 0.805, 0.823, 0.709, 0.691, 0.871]
    assert np.array(answer["matrix"]) == pytest.approx(ten_by_ten(printed), abs=0.003)
    assert answer["groups"] == [
        ["jaccard", "dice"],
        ["ochiai", "kulczynski2"],
        ["russell_rao"],
        ["simple_matching", "rogers_tanimoto", "sokal_sneath1"],
        ["yule_y", "yule_q"],
    ]


def test_the_top_two_degrees_by_the_definition(sqlite_server):
    matrix = np.array(ok(sqlite_server.http.get("/v1/equivalence", params={"dimensions": 10, "k": 2}))["matrix"])
    with_type_one = [0.551, 0.006, 0.002]
    expected = ten_by_ten([1, 1, *with_type_one, 1, *with_type_one, *with_type_one, 0.009, 0.002, 0.253])
    assert matrix == pytest.approx(expected, abs=0.0005)
    assert ((matrix == 1) == (expected == 1)).all()
