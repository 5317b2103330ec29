"""Stored scores as measures, against the brute-force oracles."""

from math import sqrt
from random import Random

import pytest

from tests.support import oracles
from tests.support.reports import counts_of, simulated
from tests.support.server import ok

STORED = ("score:model", "engine_score", "engine_rank")


def scored_reports(count=150, seed=1):
    """With ties, negative values, and a fifth of each score missing."""
    random, reports = Random(seed), simulated(count, queries=25, seed=seed, days=20)
    for index, report in enumerate(reports):
        model, engine, rank = (random.gauss(report["relevant"], 1) for _ in STORED)
        fields = {"scores": {"model": round(model - 1, 1)}, "score": 40 * engine, "rank": max(1, round(5 - 2 * rank))}
        report |= {"id": f"r{index}"} | {name: value for name, value in fields.items() if random.random() > 0.2}
    return reports


def value(report, measure):
    if measure not in STORED:
        return 1 - oracles.similarity(measure, *counts_of(report), 0)
    of_the_engine = {"engine_score": report.get("score"), "engine_rank": report.get("rank")}
    return of_the_engine.get(measure, report.get("scores", {}).get("model"))


def sign(measure):
    return -1 if "score" in measure else 1


def complete(reports, *measures):
    """Of the reports that have every value: each measure's values with the smaller better, the answers, the queries."""
    kept = [each for each in reports if all(value(each, measure) is not None for measure in measures)]
    columns = [[sign(measure) * value(each, measure) for each in kept] for measure in measures]
    return *columns, [each["relevant"] for each in kept], [each["query"][0] for each in kept]


def errors(reports, measure, threshold):
    values, relevant, _ = complete(reports, measure)
    pairs = [(each <= sign(measure) * threshold, answer) for each, answer in zip(values, relevant, strict=True)]
    return pairs.count((True, False)), pairs.count((False, True))


def notes(answer):
    return {note["code"]: note["message"] for note in answer["notes"]}


@pytest.fixture(scope="module")
def reports():
    return scored_reports()


@pytest.fixture(scope="module")
def books(sqlite_server, reports):
    return sqlite_server.new_collection(analyzer="plain").add(reports)


@pytest.mark.parametrize("measure", STORED)
def test_areas_and_their_errors(books, reports, measure):
    values, relevant, queries = complete(reports, measure)
    area = float(oracles.area(values, relevant))
    for cluster, labels in (("query", queries), ("none", None)):
        error = sqrt(oracles.covariance(values, values, relevant, labels))
        for method in ("mann_whitney", "trapezoid", "empirical_likelihood"):
            answer = books.get("auc", measure=measure, cluster=cluster, method=method)
            assert (answer["auc"], answer["standard_error"]) == pytest.approx((area, error), abs=1e-12)
            assert answer["interval"][0] < area < answer["interval"][1]
    assert area > 0.65 and answer["sample"]["reports"] == len(values)
    assert f"{measure}: {len(reports) - len(values)} of {len(reports)} reports" in notes(answer)["missing_scores"]

    by_query = [[(v, r) for v, r, q in zip(values, relevant, queries, strict=True) if q == one] for one in set(queries)]
    within = [oracles.area(*zip(*pairs, strict=True)) for pairs in by_query if len({r for _, r in pairs}) == 2]
    assert answer["within_query_auc"] == pytest.approx(float(sum(within) / len(within)))

    x, y = ([v for v, r in zip(values, relevant, strict=True) if r == answer] for answer in (True, False))
    smoothed = oracles.smoothed_area(x, y, "epanechnikov", oracles.silverman(x), oracles.silverman(y))
    for integration in ("mann_whitney", "trapezoid"):
        answer = books.get("auc", measure=measure, method="kernel", kernel="epanechnikov", integration=integration)
        assert answer["auc"] == pytest.approx(smoothed, abs=1e-4)


@pytest.mark.parametrize("measure", STORED)
def test_every_point_of_the_curve_is_what_its_threshold_gives(books, reports, measure):
    values, relevant, _ = complete(reports, measure)
    points = books.get("roc", measure=measure)["points"][1:]
    assert [sign(measure) * point["threshold"] for point in points] == sorted(set(values))
    for index, point in enumerate(points):
        false_matches, misses = errors(reports, measure, point["threshold"])
        assert (point["fmr"], point["fnmr"]) == (false_matches / relevant.count(False), misses / relevant.count(True))
        if index % 15 == 0:
            rates = books.get("error-rates", measure=measure, threshold=point["threshold"])
            assert (rates["false_matches"], rates["false_non_matches"]) == (false_matches, misses)


@pytest.mark.parametrize("measures", [("score:model", "jaccard"), ("engine_rank", "score:model"), (*STORED, "jaccard")])
@pytest.mark.parametrize("cluster", ["query", "none"])
def test_paired_tests_use_the_reports_that_have_every_value(books, reports, measures, cluster):
    *columns, relevant, queries = complete(reports, *measures)
    labels = queries if cluster == "query" else None
    answer = books.get("comparison", measures=",".join(measures), cluster=cluster)
    assert answer["sample"]["reports"] == len(relevant) and "every measure" in notes(answer)["missing_scores"]
    areas = [float(oracles.area(each, relevant)) for each in columns]
    assert [each["auc"] for each in answer["areas"]] == pytest.approx(areas, abs=1e-12)
    first, last = columns[0], columns[-1]
    own, other, shared = (
        oracles.covariance(*pair, relevant, labels) for pair in ([first] * 2, [last] * 2, [first, last])
    )
    difference = answer["differences"][len(measures) - 2]
    expected = areas[0] - areas[-1], sqrt(own + other - 2 * shared)
    assert (difference["difference"], difference["standard_error"]) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("k", [None, 4])
def test_degrees_of_equivalence(books, reports, k):
    measures = ("engine_score", "jaccard", "score:model", "dice", "engine_rank")
    columns = [[-each for each in column] for column in complete(reports, *measures)[:-2]]
    matrix = books.get("equivalence", measures=",".join(measures), **({"k": k} if k else {}))["matrix"]
    for row, first in zip(matrix, columns, strict=True):
        assert row == pytest.approx([oracles.degree(first, second, k) for second in columns], abs=1e-12)


@pytest.mark.parametrize("measure", STORED)
def test_a_chosen_threshold_is_the_best_in_the_scores_own_units(books, reports, measure):
    values, relevant, _ = complete(reports, measure)

    def loss(threshold):
        false_matches, misses = errors(reports, measure, threshold)
        return false_matches / relevant.count(False) + misses / relevant.count(True)

    least = min(loss(sign(measure) * each) for each in values)
    chosen = books.get("threshold", measure=measure, holdout=0)["threshold"]
    assert loss(chosen) == pytest.approx(least)
    smoothed = books.get("threshold", measure=measure, holdout=0, kernel="gaussian")["threshold"]
    assert loss(smoothed) < least + 0.15
    rows = {row["estimator"]: row for row in books.get("study", measures=measure, holdout=0, rule="youden")["rows"]}
    assert (rows["empirical_likelihood"]["threshold"], rows["gaussian"]["threshold"]) == (chosen, smoothed)
    assert rows["gaussian"]["predicted_fmr"] + rows["gaussian"]["predicted_fnmr"] == pytest.approx(least, abs=0.15)


@pytest.mark.parametrize("route", ["error-rates", "trend", "check"])
def test_without_a_threshold_a_score_takes_its_median_and_says_so(books, reports, route):
    values = sorted(-each for each in complete(reports, "score:model")[0])
    answer = books.get(route, measure="score:model")
    assert answer["threshold"] in values[(len(values) - 1) // 2 : len(values) // 2 + 1]
    assert "value_assumed" in notes(answer)
    assert "value_assumed" not in notes(books.get(route, measure="score:model", threshold=-3))


def test_a_trend_adds_up_to_the_whole(books, reports):
    periods = books.get("trend", measure="engine_score", threshold=12.5)["periods"]
    false_matches = sum((each["fmr"] or 0) * each["non_relevant"] for each in periods)
    assert false_matches == pytest.approx(errors(reports, "engine_score", 12.5)[0])


def test_figures_that_are_not_about_the_measure_keep_every_report(books):
    assert books.get("queries", measure="score:model")["items"] == books.get("queries")["items"]
    assert books.get("mismatches", measure="score:model")["items"] == books.get("mismatches")["items"]
    [by_score], [usual] = (books.get("engines", measure=each)["engines"] for each in ("score:model", "jaccard"))
    assert (by_score["reports"], by_score["ndcg"]) == (usual["reports"], usual["ndcg"])
    assert by_score["measure_auc"] == books.get("auc", measure="score:model")["auc"]
    assert books.get("check", measure="score:absent")["status"] == "insufficient_data"


@pytest.mark.parametrize("route", ["auc", "roc", "error-rates", "threshold", "trend", "recommendation"])
def test_a_score_that_no_report_has_gives_no_figures_and_a_hint(books, route):
    answer = books.get(route, measure="score:modle")
    assert answer["sample"]["reports"] == 0 and "'score:model'" in notes(answer)["missing_scores"]


@pytest.mark.parametrize("route", ["comparison", "equivalence", "study"])
def test_so_does_one_among_several(books, route):
    answer = books.get(route, measures="jaccard,score:modle,engine_rank")
    assert answer["sample"]["reports"] == 0 and "'score:model'" in notes(answer)["missing_scores"]


def test_a_score_never_becomes_the_collections_measure(books):
    refused = books.request("PATCH", json={"measure": "score:model"})
    assert refused.status_code == 422 and "stored score" in refused.text
    patch = books.get("recommendation", measure="score:model", threshold=5)["patch"]
    assert patch is None or patch["measure"] not in STORED


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"measure": "score:"}, "needs a name"),
        ({"measure": "engine_scor"}, "engine_score"),
        ({"threshold": 7}, "0 to 1"),
    ],
)
def test_mistakes_are_named(books, params, words):
    refused = books.request("GET", "error-rates", params=params)
    assert refused.status_code == 422 and words in ok(refused, 422)["detail"]


def test_scores_that_differ_in_their_last_digit_or_are_tiny_do_not_tie(collection):
    for low, high in ((0.3, 0.30000000000000004), (1e-300, 2e-300)):
        for answer, score in ((True, high), (False, low)):
            report = {"query": "q", "document": "d", "relevant": answer, "score": score, "scores": {"p": score}}
            collection.request("PUT", f"reports/{answer}", json=report).raise_for_status()
        for measure in ("engine_score", "score:p"):
            assert collection.get("auc", measure=measure)["auc"] == 1
            assert collection.get("error-rates", measure=measure, threshold=high)["youden"] == 1


def test_two_engines_scores_are_not_pooled_in_silence(sqlite_server):
    reports = [*simulated(20, engine="old", score=0.5), *simulated(20, engine="new", score=30.0)]
    books = sqlite_server.new_collection().add(reports)
    assert "mixed_engines" in notes(books.get("auc", measure="engine_score"))
    assert "mixed_engines" not in notes(books.get("auc", measure="engine_score", engine="new"))


def test_loaded_scores_follow_every_kind_of_write(collection):
    reports = scored_reports(80, seed=2)

    def check():
        for measure in STORED:
            values, relevant, _ = complete(reports, measure)
            assert collection.get("auc", measure=measure)["auc"] == pytest.approx(float(oracles.area(values, relevant)))
        listed = {each["measure"]: each["reports"] for each in collection.get("scores")["items"]}
        assert listed == {measure: len(complete(reports, measure)[0]) for measure in STORED}

    collection.add(reports)
    check()
    reports.append(reports[0] | {"id": "new", "scores": {"model": 9.0}, "score": -1e9})
    collection.post(**reports[-1])
    check()
    for report in reports[:30]:
        report["scores"] = {"model": -5.0 * report["relevant"]}
    batch = [{"id": each["id"], "scores": each["scores"]} for each in reports[:30]]
    ok(collection.request("POST", "scores", json={"reports": batch}))
    check()
    collection.request("DELETE", f"reports/{reports.pop(3)['id']}").raise_for_status()
    check()
