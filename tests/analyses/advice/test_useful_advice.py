"""The recommendation against chance, against the engine's own order, and beside stored scores."""

import re
from collections import defaultdict
from random import Random
from statistics import mean

import pytest
from scipy import stats

from tests.cli.running import printed
from tests.support.reports import counts_of, simulated, with_counts


def coverage_gap(report):
    a, b, _ = counts_of(report)
    return b / (a + b)


def with_ranks(reports, skill, seed=0):
    """An engine that knows relevance this well, and nothing of words. Its ranks tie often."""
    random = Random(seed)
    return [each | {"rank": max(1, round(random.gauss(8 - skill * each["relevant"], 2)))} for each in reports]


def with_score(reports, name, skill, seed=0):
    random = Random(seed)
    return [
        each | {"scores": each.get("scores", {}) | {name: random.gauss(skill * each["relevant"], 1)}}
        for each in reports
    ]


def decision_of(answer):
    sentences = re.split(r"(?<=\.) (?=[A-Z])", answer["explanation"].split("\n\n")[0])
    assert len(sentences) == 2
    return sentences


@pytest.fixture(scope="module")
def reports():
    good, poor = (simulated(900, queries=60, seed=seed, engine=name) for seed, name in enumerate(("good", "poor")))
    return with_ranks(good, 9) + with_ranks(poor, 0) + simulated(200, queries=60, seed=2)


@pytest.fixture(scope="module")
def books(sqlite_server, reports):
    return sqlite_server.new_collection().add(reports)


def test_a_setting_that_finds_nothing_is_not_kept_when_no_other_is_better(sqlite_server):
    alike = [with_counts(1, 2, 9, n % 2 == 0, f"q{query}") for query in range(60) for n in range(4)]
    collection = sqlite_server.new_collection().add(alike)
    for params in ({}, {"folds": 3}):
        answer = collection.get("recommendation", **params)
        assert (answer["verdict"], answer["patch"]) == ("no_useful_setting", None)
        assert "Do not rely on jaccard at 0.6, which misses 100% of relevant results" in decision_of(answer)[0]
        assert answer["verdict"] == "no_useful_setting" and "eep" not in answer["explanation"]


@pytest.mark.parametrize("rule", [{"rule": "youden"}, {"rule": "fnmr", "target": 0.01}])
def test_a_setting_that_accepts_nearly_everything_is_never_advised(sqlite_server, rule):
    # Only the worst tenth of the non-relevant results can be told apart.
    rows = [(1, 2, 9, True)] * 3 + [(1, 2, 9, False)] * 9 + [(0, 3, 9, False)]
    collection = sqlite_server.new_collection().add([with_counts(*row, f"q{n}") for n in range(60) for row in rows])
    answer = collection.get("recommendation", **rule)
    assert (answer["verdict"], answer["patch"]) == ("no_useful_setting", None)
    assert answer["candidate"] is not None and answer["engine_equivalent"] is None


def test_a_setting_worse_than_chance_is_not_kept(sqlite_server):
    collection = sqlite_server.new_collection().add(simulated(800, signal=-1.5))
    answer = collection.get("recommendation", measure="query_coverage", threshold=0.5)
    assert answer["verdict"] == "no_useful_setting" and not answer["chance_test"]["passed"]


def test_a_small_library_gets_advice_from_all_its_queries(sqlite_server):
    collection = sqlite_server.new_collection().add(simulated(500, queries=22))
    answer = collection.get("recommendation")
    assert (answer["verdict"], answer["folds"], answer["held_out"]["sample"]["queries"]) == ("switch", 5, 22)
    assert answer["rough"]
    few = sqlite_server.new_collection().add(simulated(500, queries=19)).get("recommendation")
    assert few["verdict"] == "insufficient_data" and "too few reports" in decision_of(few)[0]


def test_a_seed_deals_other_folds_but_proposes_the_same(books):
    answers = [books.get("recommendation", seed=seed) for seed in (0, 1, 2, 1)]
    assert len({each["measure_test"]["gain"] for each in answers}) == 3 and answers[1] == answers[3]
    assert all(each["candidate"] == answers[0]["candidate"] for each in answers)


def test_the_groups_are_those_of_equivalence_on_all_the_reports(books):
    answer = books.get("recommendation")
    every = [each["name"] for each in books.server.http.get("/v1/measures").json()["measures"][:-1]]
    assert answer["groups"] == books.get("equivalence", measures=",".join(every))["groups"]


def area_by_query(reports, key):
    lists, areas = defaultdict(list), defaultdict(list)
    for each in reports:
        lists[each["query"][0], each["engine"]].append(each)
    for (query, _), results in lists.items():
        pairs = [(key(a), key(b)) for a in results for b in results if a["relevant"] and not b["relevant"]]
        if pairs:
            areas[query].append(mean((a < b) + (a == b) / 2 for a, b in pairs))
    return [mean(each) for each in areas.values()]


@pytest.mark.parametrize(("engine", "reranking"), [("good", "worse"), ("poor", "better"), (None, "better")])
def test_reranking_and_filtering_equal_a_count_of_every_pair(books, reports, engine, reranking):
    answer = books.get("recommendation", measure="query_coverage", **({"engine": engine} if engine else {}))
    shown = [each for each in reports if "rank" in each and engine in (None, each["engine"])]
    before = area_by_query(shown, lambda each: each["rank"])
    after = area_by_query(shown, lambda each: (coverage_gap(each), each["rank"]))
    order = answer["engine_order"]
    assert (order["measure"], order["reranking"], order["queries"]) == ("query_coverage", reranking, len(before))
    assert (order["engine_area"], order["reranked_area"]) == pytest.approx((mean(before), mean(after)))
    assert order["interval"] == pytest.approx(tuple(stats.ttest_rel(after, before).confidence_interval()))
    assert ("Leave your search engine's order" in decision_of(answer)[1]) == (reranking == "worse")

    relevant = [each for each in shown if each["relevant"]]
    hidden = [each for each in shown if coverage_gap(each) > answer["threshold"] + 1e-12]
    answered = {each["query"][0] for each in relevant}
    still = {each["query"][0] for each in relevant if coverage_gap(each) <= answer["threshold"] + 1e-12}
    assert answer["filtering"] == {
        "relevant": len(relevant),
        "relevant_lost": sum(each["relevant"] for each in hidden),
        "non_relevant": len(shown) - len(relevant),
        "non_relevant_removed": sum(not each["relevant"] for each in hidden),
        "queries": len(answered),
        "queries_left_without": len(answered - still),
    }


def test_query_coverage_is_given_as_minimum_should_match(books):
    answer = books.get("recommendation")
    spec = f"-{round(100 * answer['threshold'])}%"
    assert answer["engine_equivalent"] == {"minimum_should_match": spec, "exact_up_to": 20}
    assert f'mm="{spec}"' in answer["explanation"]


def test_few_ranks_give_no_verdict_on_the_order(sqlite_server):
    reports = simulated(600)
    collection = sqlite_server.new_collection().add(reports)
    assert collection.get("recommendation")["engine_order"] is None
    collection.add([reports[0] | {"rank": 1}])
    answer = collection.get("recommendation")
    assert answer["engine_order"]["reranking"] == "too_few_queries" and "no reason to change" in decision_of(answer)[1]


def test_only_a_score_that_clearly_beats_the_counts_on_the_same_reports_is_the_best(sqlite_server):
    plain = with_score(with_ranks(simulated(900, signal=0.7), 0), "weak", 0.5)
    collection = sqlite_server.new_collection().add(plain)
    assert collection.get("recommendation")["best_score"] is None

    more = with_ranks(simulated(900, signal=0.7, seed=1), 0)
    collection.add(with_score(with_score(more, "good", 2.2), "strong", 3, seed=1))
    answer = collection.get("recommendation")
    best = answer["best_score"]
    assert (best["measure"], best["sample"]["reports"]) == ("score:strong", 900)
    (alone,) = collection.get("comparison", measures=f"score:strong,{best['counted_measure']}")["differences"]
    assert (best["difference"], *best["interval"]) == pytest.approx((alone["difference"], *alone["interval"]))
    assert best["auc"] - best["counted_auc"] == pytest.approx(best["difference"])
    assert answer["patch"]["measure"] == answer["measure"] == "query_coverage"
    assert "reranking by score:strong is worth a trial" in decision_of(answer)[1]

    own = collection.get("recommendation", measure="score:strong", threshold=-2)
    assert (own["verdict"], own["measure"], own["patch"]) == ("switch", "score:strong", None) and 1 < own[
        "threshold"
    ] < 2


def test_the_summarys_advice_begins_with_the_decision(sqlite_server, books):
    blocks = [" ".join(each.split()) for each in printed(sqlite_server, "summary", books.name).split("\n\n")]
    decision, *reasons = books.get("recommendation")["explanation"].split("\n\n")
    at = next(at for at, block in enumerate(blocks) if block.startswith("Recommendation: switch"))
    assert blocks[at].endswith(decision) and blocks[at + 1 : at + 1 + len(reasons)] == reasons
