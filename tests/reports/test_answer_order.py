"""However a reader's answers to one result arrive, the latest is kept."""

from itertools import permutations

from tests.support.server import refused

ANSWERS = {1: True, 2: False, 3: True}


def put(collection, report_id, relevant, **params):
    report = {"query": "soil", "document": "soils", "relevant": relevant}
    return collection.request("PUT", f"reports/{report_id}", json=report, params=params)


def test_the_highest_version_is_kept_in_every_order_of_arrival(collection):
    for number, arrivals in enumerate([*permutations(ANSWERS), *permutations(ANSWERS, 2)]):
        statuses = [put(collection, number, ANSWERS[each], version=each).status_code for each in arrivals]
        assert statuses == [201] + [200] * (len(arrivals) - 1)
        assert collection.get(f"reports/{number}")["relevant"] is ANSWERS[max(arrivals)], arrivals


def test_a_replacement_without_a_version_stands_against_late_answers(collection):
    put(collection, "r", True, version=2**53)
    put(collection, "r", False)
    put(collection, "r", True, version=5)
    assert collection.get("reports/r")["relevant"] is False
    assert "version" in refused(put(collection, "r", True, version=2**63), 422)


def test_a_judge_s_correction_without_a_version_stands_against_late_grades(collection):
    for grade, params in ((3, {"version": 9}), (2, {}), (1, {"version": 5})):
        report = {"query": "soil", "document": "soils", "relevant": True, "grade": grade, "reporter": "ana"}
        collection.request("PUT", "reports/r", json=report, params=params)
    assert collection.get("reports/r")["grade"] == 2
