import csv
import io
from random import Random

import pytest

from tests.support.reports import simulated, with_counts
from tests.support.server import codes, messages, ok


@pytest.fixture(scope="module")
def judged(sqlite_server):
    """Relevance follows the share of the query that a document has, so query_coverage is the best measure."""
    return sqlite_server.new_collection().add(simulated(6000, queries=200, days=50))


def test_a_comparison_agrees_with_the_single_areas(judged):
    answer = judged.get("comparison", measures="jaccard,dice,query-coverage", contrast="-0.5,-0.5,1")
    for each in answer["areas"]:
        alone = judged.get("auc", measure=each["measure"])
        assert (each["auc"], *each["interval"]) == pytest.approx((alone["auc"], *alone["interval"]))
    twins, better, _ = answer["differences"]
    assert (twins["first"], twins["second"], twins["difference"], twins["p_value"]) == ("jaccard", "dice", 0, 1)
    assert better["interval"][1] < 0 and better["adjusted_p_value"] < 1e-6
    assert answer["contrast"]["estimate"] == pytest.approx(-better["difference"])
    assert answer["overall"]["p_value"] == pytest.approx(better["p_value"], rel=1e-6, abs=0)


@pytest.mark.parametrize("kernel", [{}, {"kernel": "gaussian"}])
@pytest.mark.parametrize(
    "rule",
    [{"rule": "youden"}, {"rule": "equal-error"}, {"rule": "fmr", "target": 0.1}, {"rule": "fnmr", "target": 0.1}],
)
def test_the_parts_add_up_to_the_error_rates_at_the_threshold_sent_back(judged, rule, kernel):
    answer = judged.get("threshold", **rule, **kernel)
    whole = judged.get("error-rates", threshold=answer["threshold"])
    training, held_out = answer["training"], answer["held_out"]
    for count in ("false_matches", "false_non_matches"):
        assert training[count] + held_out[count] == whole[count]
    assert training["sample"]["queries"] + held_out["sample"]["queries"] == 200
    assert 40 < held_out["sample"]["queries"] < 80
    if "target" in rule:
        assert 0.03 < training[rule["rule"]] <= 0.1 + (0.04 if kernel else 0)
    elif rule["rule"] == "equal-error":
        assert training["fmr"] == pytest.approx(training["fnmr"], abs=0.08)


def test_a_split_by_time_holds_out_the_latest_reports(sqlite_server):
    early = [with_counts(n % 2, 1, 1, bool(n % 2), reported_at="2026-01-01") for n in range(14)]
    late = [with_counts(n % 2, 1, 1, not n % 2, reported_at="2026-02-01") for n in range(6)]
    answer = sqlite_server.new_collection().add(late + early).get("threshold", split="time")
    assert (answer["training"]["youden"], answer["held_out"]["youden"]) == (1, -1)


def test_a_query_stays_on_its_side_as_reports_arrive(sqlite_server):
    def held_out(collection):
        return collection.get("threshold", engine="first")["held_out"]["sample"]

    first = simulated(400, engine="first")
    alone = held_out(sqlite_server.new_collection().add(first))
    among_others = held_out(sqlite_server.new_collection().add(simulated(900, queries=300, seed=5)).add(first[::-1]))
    assert alone | {"dimensions": 0} == among_others | {"dimensions": 0}


def test_a_target_that_nothing_meets_gives_null(sqlite_server):
    collection = sqlite_server.new_collection().add([with_counts(1, 0, 0, False), with_counts(1, 1, 0, True)])
    answer = collection.get("threshold", rule="fmr", target=0.5, holdout=0)
    assert answer["threshold"] is answer["held_out"]["fmr"] is None
    assert "target_missed" in codes(answer)


def test_a_study_agrees_with_the_other_routes(judged):
    rows = judged.get("study", measures="ochiai", rule="youden")["rows"]
    assert len({row["estimator"] for row in rows}) == 8
    for row in rows:
        kernel = {} if row["estimator"] == "empirical_likelihood" else {"kernel": row["estimator"]}
        area = judged.get("auc", measure="ochiai", method="kernel" if kernel else "empirical_likelihood", **kernel)
        assert (row["auc_trapezoid"], row["auc_mann_whitney"]) == pytest.approx((area["auc"],) * 2, abs=1e-4)
        choice = judged.get("threshold", measure="ochiai", **kernel)
        assert (row["threshold"], row["held_out_fmr"]) == (choice["threshold"], choice["held_out"]["fmr"])
        assert row["predicted_fnmr"] == pytest.approx(choice["training"]["fnmr"], abs=0.03 if kernel else 0)


def test_the_default_study_is_the_papers_eight_by_eight_in_json_and_csv(judged):
    answer, response = judged.get("study"), judged.request("GET", "study", params={"format": "csv"})
    table = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert len(table) == 64 and {row["threshold"] for row in answer["rows"]} == {0.6}
    assert [float(row["held_out_fmr"]) for row in table] == [row["held_out_fmr"] for row in answer["rows"]]
    assert "degenerate_threshold" in codes(answer) and "degenerate_threshold" in response.headers["x-notes"]


def test_a_recommendation_is_adopted_by_its_patch_and_then_kept(sqlite_server):
    collection = sqlite_server.new_collection().add(simulated(6000, queries=200))
    answer = collection.get("recommendation")
    assert (answer["verdict"], answer["measure"]) == ("switch", "query_coverage")
    assert answer["measure_test"]["passed"] and answer["threshold_test"]["passed"]
    assert "query_coverage" in answer["explanation"] and "not the whole catalogue" in answer["explanation"]
    ok(collection.request("PATCH", json=answer["patch"]))
    again = collection.get("recommendation")
    assert (again["verdict"], again["patch"], again["held_out"]) == ("keep", None, answer["held_out"])


@pytest.mark.parametrize(
    "rule", [{}, {"rule": "equal_error"}, {"rule": "fmr", "target": 0.2}, {"rule": "fnmr", "target": 0.2}]
)
@pytest.mark.parametrize("poor", [0, 1])
def test_the_best_measure_with_a_poor_threshold_changes_only_its_threshold(judged, rule, poor):
    answer = judged.get("recommendation", measure="query_coverage", threshold=poor, **rule)
    assert (answer["verdict"], answer["measure"], answer["measure_test"]) == ("switch", "query_coverage", None)
    assert 0 < answer["threshold"] < 1


def test_answers_that_are_noise_support_no_setting(sqlite_server):
    random = Random(1)
    noise = [report | {"relevant": random.random() < 0.5} for report in simulated(3000, queries=200)]
    answer = sqlite_server.new_collection().add(noise).get("recommendation")
    assert (answer["verdict"], answer["patch"]) == ("no_useful_setting", None)
    assert answer["explanation"].startswith("Do not rely on jaccard at 0.6")


def test_few_queries_are_insufficient_however_many_reports(sqlite_server):
    answer = sqlite_server.new_collection().add(simulated(2000, queries=8)).get("recommendation")
    assert (answer["verdict"], answer["measure"], answer["threshold"]) == ("insufficient_data", "jaccard", 0.6)
    assert answer["patch"] is None


def test_a_new_measure_is_set_beside_the_old_one_at_its_own_best_threshold(judged):
    retuned, alone = (answer := judged.get("recommendation"))["retuned_held_out"], judged.get("threshold", holdout=0)
    assert (retuned["measure"], retuned["threshold"]) == ("jaccard", alone["threshold"])
    assert f"only choosing a new threshold would accept {retuned['fmr']:.0%}" in answer["explanation"]


def test_measures_in_one_group_are_not_interchangeable_if_their_areas_differ(judged):
    answer = judged.get("recommendation", tolerance=1)
    assert len(answer["groups"]) == 1
    assert (answer["measure"], answer["measure_test"]["passed"]) == ("query_coverage", True)
    assert "jaccard" not in answer["interchangeable"]


def test_the_threshold_in_words_matches_the_same_reports_as_the_exact_one(sqlite_server):
    # 1 − 100/301 and 1 − 99/298 agree to four digits.
    close = [with_counts(*counts, f"q{n}") for n in range(60) for counts in ((100, 0, 201, True), (99, 0, 199, False))]
    collection = sqlite_server.new_collection().add(close)
    answer = collection.get("recommendation")
    assert answer["rounded_threshold"] == 0.66778 and "to 0.66778," in answer["explanation"]
    assert collection.get("error-rates", threshold=answer["rounded_threshold"])["youden"] == 1


def test_a_target_that_the_held_out_part_misses_is_said_to_be_missed(sqlite_server):
    def period(day, nearest_wrong):
        pairs = [(n, counts) for n in range(50) for counts in ((3, 0, 1, True), (*nearest_wrong, False))]
        return [with_counts(*counts, f"q{n}", reported_at=day) for n, counts in pairs]

    collection = sqlite_server.new_collection().add(period("2026-01-01", (1, 2, 5)) + period("2026-02-01", (3, 0, 1)))
    params = {"rule": "fmr", "target": 0.1, "split": "time", "holdout": 0.5}
    assert "target_missed" in codes(collection.get("threshold", **params))
    assert "target_missed" not in codes(collection.get("threshold", **params | {"to": "2026-01-01", "split": "query"}))


def test_a_target_that_the_folds_miss_is_said_to_be_missed(sqlite_server):
    # One query's noes look like yeses. The other folds never see that, so their threshold lets all of them through.
    usual = [with_counts(*counts, f"q{n}") for n in range(50) for counts in ((3, 0, 1, True), (1, 2, 5, False))]
    collection = sqlite_server.new_collection().add(usual + [with_counts(3, 0, 1, False, "odd")] * 5)
    answer = collection.get("recommendation", rule="fmr", target=0.08)
    assert "target_missed" in codes(answer) and "9%, above the target of 8%" in answer["explanation"]


@pytest.mark.parametrize("route", ["threshold", "study", "recommendation", "comparison", "trend"])
def test_every_answer_that_builds_on_a_reversed_measure_says_so(sqlite_server, judged, route):
    reversed_ = sqlite_server.new_collection().add(simulated(300, signal=-1.5))
    assert "area_below_chance" in codes(reversed_.get(route))
    assert "area_below_chance" not in codes(judged.get(route))


@pytest.mark.parametrize("route", ["auc", "comparison"])
def test_an_area_near_1_on_few_queries_is_called_rough(sqlite_server, judged, route):
    sharp = sqlite_server.new_collection().add(simulated(800, queries=40, signal=9))
    assert "An area so near" in messages(sharp.get(route), "few_queries")
    assert "An area so near" not in messages(judged.get(route), "few_queries")
