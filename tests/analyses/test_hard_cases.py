"""Faults that users of other tools have reported, restated for this service."""

import json
import unicodedata
from urllib.parse import quote

import pytest

from tests.support.reports import with_counts
from tests.support.server import codes, ok

EMPIRICAL = ["trapezoid", "mann_whitney", "empirical_likelihood"]


@pytest.fixture
def area(sqlite_server):
    def of(relevant, non_relevant, **options):
        scores = {"relevant": relevant, "non_relevant": non_relevant, "higher_is_better": True} | options
        return ok(sqlite_server.http.post("/v1/auc", json=scores))

    return of


def test_an_area_below_chance_is_never_flipped(area):
    answer = area([0.1, 0.2], [0.8, 0.9])
    assert answer["auc"] == 0
    assert "area_below_chance" in codes(answer)
    assert area([0.1, 0.2], [0.8, 0.9], higher_is_better=False)["auc"] == 1


@pytest.mark.parametrize("method", EMPIRICAL)
def test_ties_count_half(area, method):
    assert area([1, 0.5], [1, 0], method=method)["auc"] == 0.625
    assert area([3, 3], [3, 3, 3], method=method)["auc"] == 0.5


@pytest.mark.parametrize("method", EMPIRICAL)
@pytest.mark.parametrize(("relevant", "others", "value"), [([0.8], [0.1, 0.9], 0.5), ([0.8, 0.9], [0.1, 0.2], 1)])
def test_too_little_data_gives_no_interval(area, method, relevant, others, value):
    answer = area(relevant, others, method=method)
    assert (answer["auc"], answer["interval"], answer["p_value"]) == (value, None, None)
    assert "no_interval" in codes(answer)


@pytest.mark.parametrize("method", EMPIRICAL)
def test_many_pairs_do_not_overflow(area, method):
    answer = area([0.5, 0.2] * 25_000, [0.2, 0] * 25_000, method=method)
    low, high = answer["interval"]
    assert answer["auc"] == 0.875
    assert low + 1e-3 < 0.875 < high - 1e-3


def test_a_curve_is_strict_json(collection):
    collection.add([with_counts(1, 0, 0, True), with_counts(0, 1, 1, False)])
    curve = json.loads(collection.request("GET", "roc").text, parse_constant=pytest.fail)
    assert [tuple(point.values()) for point in curve["points"]] == [(None, 0, 1), (0, 0, 0), (1, 1, 0)]


def test_square_roots_tie_exactly(collection):
    collection.add([with_counts(1, 0, 3, True), with_counts(1, 1, 1, False)])
    assert collection.get("auc", measure="ochiai")["auc"] == 0.5


def test_three_tenths_matches_a_threshold_of_point_three(collection):
    collection.post(**with_counts(7, 1, 2, True))
    assert collection.get("error-rates", threshold=0.3)["false_non_matches"] == 0
    assert collection.get("error-rates", threshold=0.299999)["false_non_matches"] == 1


def test_a_threshold_sent_back_still_matches(collection):
    collection.add([with_counts(1, 1, 1, True), with_counts(0, 1, 1, False)])
    threshold = collection.get("roc")["points"][1]["threshold"]
    assert threshold == pytest.approx(2 / 3)
    assert collection.get("error-rates", threshold=threshold)["fnmr"] == 0


def test_with_only_relevant_reports_fnmr_is_still_given(collection):
    collection.add([with_counts(1, 0, 0, True), with_counts(0, 1, 1, True, "other")])
    rates, area = collection.get("error-rates"), collection.get("auc")
    assert (rates["fnmr"], rates["fmr"], area["auc"]) == (0.5, None, None)
    assert "insufficient_data" in codes(rates) & codes(area)


def test_yule_on_an_empty_document_and_on_full_vectors(sqlite_server):
    def yule(query, document):
        pair = {"query": query, "document": document}
        return ok(sqlite_server.http.post("/v1/similarity", json=pair))["similarities"]["yule_q"]

    assert yule([1, 0, 1], [0, 0, 0]) == yule("soil", "") == 0
    assert yule([1, 1, 1], [1, 1, 1]) == 1


def test_renaming_ids_leaves_tied_scores_alone(server):
    answers = [True, False, False, True, False]
    for ids in ("abcde", "edcba"):
        reports = [with_counts(1, 1, 1, answer, id=id, document_id=id) for id, answer in zip(ids, answers, strict=True)]
        assert server.new_collection().add([*reports, with_counts(2, 0, 0, True)]).get("auc")["auc"] == 2 / 3


def test_ids_are_opaque(collection):
    ids = ["10.1000/a.b", "oai:x:1", "007", "7", "batch", "import", "a/../b", "/x/", "100%25 ?#", " é ", "É"]
    collection.add([with_counts(1, 0, count, True, id=id) for count, id in enumerate(ids)])
    for count, id in enumerate(ids):
        report = collection.get(f"reports/{quote(id, safe='')}")
        assert (report["id"], report["counts"]["c"]) == (id, count)


def test_spellings_of_a_word_match(collection):
    document = ["ECOLOGIA", unicodedata.normalize("NFD", "Ecología")]
    assert collection.post(query="Ecología", document=document, relevant=True)["counts"] == {
        "a": 1,
        "b": 0,
        "c": 0,
        "d": 0,
    }


def test_a_query_without_words_is_stored_with_a_note(collection):
    receipt = collection.post(query="?!", document="the soil", relevant=False)
    assert receipt["dissimilarity"] == 1
    assert "empty_text" in codes(receipt) & codes(collection.get("error-rates"))
