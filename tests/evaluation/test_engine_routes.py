from random import Random

import ir_measures
import pytest
from ir_measures import AP, RR, P, nDCG
from scipy import stats
from sklearn.metrics import roc_auc_score

from tests.dashboard.browsing import page_words
from tests.support.server import codes, messages, ok, refused


def trec_files(seed, tag="run"):
    """Judgements are the same for every tag. Runs have tied scores, unjudged documents and missing queries."""
    random, documents = Random(seed), [f"d{number}" for number in range(25)]
    qrels = {
        f"q{query}": {each: random.choice([0, 0, 1, 2, 3]) for each in random.sample(documents, random.randint(1, 12))}
        for query in range(12)
    }
    random = Random(f"{seed}{tag}")
    run = {
        f"q{query}": {each: random.randint(0, 8) / 2 for each in random.sample(documents, random.randint(1, 20))}
        for query in range(1, 14)
    }
    files = {
        "file": "".join(f"{q} 0 {d} {grade}\n" for q, grades in qrels.items() for d, grade in grades.items()),
        "run": "".join(f"{q} Q0 {d} 0 {score} {tag}\n" for q, scores in run.items() for d, score in scores.items()),
        "topics": "".join(f"q{query}\ttopic {query}\n" for query in range(14)),
    }
    return qrels, run, files


def load(collection, files, **params):
    parts = {name: (name, text) for name, text in files.items()}
    return ok(collection.request("POST", "reports/import", files=parts, params=params))


@pytest.mark.parametrize("seed", range(12))
def test_ranking_metrics_agree_with_ir_measures(sqlite_server, seed):
    qrels, run, files = trec_files(seed)
    cut, k = 1 + seed % 2, [1, 5, 10][seed % 3]
    collection = sqlite_server.new_collection()
    load(collection, files, min_grade=cut, unjudged="non_relevant")
    (engine,) = collection.get("engines", k=k)["engines"]
    names = {
        "precision": P(rel=cut) @ k,
        "ndcg": nDCG @ k,
        "reciprocal_rank": RR(rel=cut),
        "average_precision": AP(rel=cut),
    }
    expected = ir_measures.calc_aggregate(names.values(), qrels, run)
    assert {name: engine[name] for name in names} == pytest.approx(
        {name: expected[each] for name, each in names.items()}, abs=1e-9
    )


@pytest.mark.parametrize("seed", range(4))
def test_ranking_metrics_cover_only_queries_without_an_unjudged_rank(sqlite_server, seed):
    qrels, run, files = trec_files(seed)
    collection, whole = sqlite_server.new_collection(), {}
    load(collection, files, min_grade=1)
    for query in qrels.keys() & run.keys():
        ranked = sorted(run[query], key=lambda each: (run[query][each], each), reverse=True)
        judged = [each in qrels[query] for each in ranked]
        if judged[0] and (judged[1:2] == [True] or not any(judged[1:])):
            whole[query] = qrels[query]
    (engine,) = collection.get("engines", k=2)["engines"]
    assert (engine["queries"], engine["partly_judged_queries"]) == (len(whole), len(qrels) - len(whole))
    expected = ir_measures.calc_aggregate([nDCG @ 2], whole, run)[nDCG @ 2] if whole else None
    assert engine["ndcg"] == pytest.approx(expected)


def test_two_runs_are_compared_by_a_paired_t_test(collection):
    by_query = {}
    for tag in ("old", "new"):
        qrels, run, files = trec_files(0, tag)
        load(collection, files, min_grade=1, unjudged="non_relevant")
        by_query[tag] = [each.value for each in sorted(ir_measures.iter_calc([AP], qrels, run))]
    new, old = collection.get("engines", against="old")["engines"]
    difference = next(each for each in new["differences"] if each["metric"] == "average_precision")
    expected = stats.ttest_rel(by_query["new"], by_query["old"])
    assert difference["p_value"] == pytest.approx(expected.pvalue)
    assert difference["interval"] == pytest.approx(list(expected.confidence_interval()))
    assert old["differences"] is None
    assert "Did you mean 'old'?" in refused(collection.request("GET", "engines", params={"against": "olde"}), 422)


def test_shares_and_areas_use_only_what_the_engine_showed(collection):
    qrels, run, files = trec_files(1)
    load(collection, files, min_grade=1)
    shown = [(qrels[q][d] >= 1, score) for q in run for d, score in run[q].items() if d in qrels.get(q, {})]
    answers, scores = zip(*shown, strict=True)
    (engine,) = collection.get("engines")["engines"]
    assert (engine["reports"], engine["share_relevant"]) == (len(shown), sum(answers) / len(shown))
    assert (engine["own_auc_basis"], engine["own_auc"]) == ("score", pytest.approx(roc_auc_score(answers, scores)))
    assert sum(each["reports"] for each in engine["by_rank"]) == len(shown)
    load(collection, files, min_grade=1, unjudged="non_relevant")
    shallow = collection.get("engines", max_rank=3)["engines"][0]
    assert shallow["average_precision"] == pytest.approx(ir_measures.calc_aggregate([AP @ 3], qrels, run)[AP @ 3])


def live(engine, document, rank, *answers):
    result = {"query": "soil", "document": document, "document_id": document, "engine": engine, "rank": rank}
    return [result | {"relevant": answer} for answer in answers]


def test_readers_answers_on_one_result_combine_by_majority(collection):
    collection.add(
        live("a", "fish", 1, False, False, True)
        + live("a", "rice", 5, True)
        + live("a", "rice", 2, False)  # a tie counts as relevant, and the latest rank stands
        + live("b", "soil", 1, True)
        + [each | {"query": "gap"} for each in live("b", "soil", 2, True)]
    )
    answer = collection.get("engines", k=4)
    a, b = answer["engines"]
    assert (a["precision"], a["reciprocal_rank"], a["judged"]) == (0.25, 0.5, 0.5)
    # Each also answers for the relevant document that only the other showed.
    assert (a["average_precision"], b["average_precision"]) == (0.25, 0.5)
    assert (a["share_relevant"], a["own_auc_basis"]) == (0.4, "rank")
    assert (b["queries"], b["partly_judged_queries"]) == (1, 1)
    said = messages(answer, "sparse_judgements")
    assert "judged much of the top" in said and "leave out the queries" in said and "few_queries" in codes(answer)


def test_two_results_that_claim_one_rank_cannot_push_precision_past_one(collection):
    collection.add(live("a", "fish", 1, True) + live("a", "rice", 1, True))
    assert collection.get("engines", k=1)["engines"][0]["precision"] == 1


def test_a_shared_rank_goes_to_the_later_answer_whatever_the_order_of_arrival(sqlite_server):
    old, new = live("a", "fish", 1, False)[0] | {"reported_at": "2026-01-01"}, live("a", "rice", 1, True)[0]
    for reports in ([old, new], [new, old]):
        assert sqlite_server.new_collection().add(reports).get("engines", k=1)["engines"][0]["precision"] == 1


def test_judgements_that_a_run_never_retrieved_are_pointed_out_where_they_count(sqlite_server):
    run = [each | {"from_run": True} for each in live("a", "soil", 1, True, False) + live("a", "rice", None, True)]
    collection = sqlite_server.new_collection().add(run)
    assert "unretrieved_judgements" in codes(collection.get("auc"))
    assert "readers saw" not in collection.get("recommendation")["explanation"]
    assert "unretrieved_judgements" not in codes(collection.get("auc", max_rank=10)) | codes(collection.get("engines"))


def searches(engine, count, *answers, wording="topic", **fields):
    return [
        {"query": f"{wording} {number}", "document": f"d{rank}", "document_id": f"{engine}{rank}", "relevant": answer}
        | {"engine": engine, "rank": rank}
        | fields
        for number in range(count)
        for rank, answer in enumerate(answers, 1)
    ]


def test_one_report_of_a_run_leaves_a_live_engines_pool_alone(sqlite_server):
    collection = sqlite_server.new_collection().add(live("a", "fish", 1, True) + live("b", "soil", 1, True))
    collection.add([live("a", "rice", 2, False)[0] | {"from_run": True}])
    assert collection.get("engines")["engines"][0]["average_precision"] == 0.5


def test_a_missing_comparison_says_why(sqlite_server):
    collection = sqlite_server.new_collection().add(searches("a", 3, True, False))
    assert "a is the only engine" in page_words(collection, "/engines")
    collection.add(searches("b", 3, True, wording="other") + searches("c", 1, True, query_id="0"))
    assert "nothing_to_compare" in codes(collection.get("engines", engine="a", against="a"))
    assert "a shares no ranked query with b. A comp" in page_words(collection, "/engines", engine="b", against="a")
    assert "Only one side's reports give" in page_words(collection, "/engines", engine="c", against="a")


def test_a_win_by_one_margin_on_every_query_is_tested_by_its_signs(sqlite_server):
    collection = sqlite_server.new_collection().add(searches("a", 40, True, False) + searches("b", 40, False, True))
    differences = {each["metric"]: each for each in collection.get("engines", against="b")["engines"][0]["differences"]}
    assert differences["reciprocal_rank"]["p_value"] == pytest.approx(stats.binomtest(40, 40).pvalue, abs=0)
    assert differences["precision"]["p_value"] is None
    assert "cannot be tested" not in page_words(collection, "/engines")


def test_positions_past_the_rank_filter_are_not_called_unjudged(sqlite_server):
    collection = sqlite_server.new_collection().add(searches("a", 2, *[True, False] * 5))
    answer = collection.get("engines", max_rank=5)
    assert (answer["engines"][0]["judged"], "sparse_judgements" in codes(answer)) == (1, False)
    assert "Precision at 5 0.600" in page_words(collection, "/engines", max_rank=5)


def test_sparse_judgements_do_not_lead_to_a_figure_that_rewards_returning_less(sqlite_server):
    collection = sqlite_server.new_collection().add(searches("a", 2, True))
    (note,) = [each for each in collection.get("engines")["notes"] if each["code"] == "sparse_judgements"]
    assert "compare the share" not in note["message"] + page_words(collection, "/engines")


@pytest.mark.parametrize("digits", [None, 0, 9])
@pytest.mark.parametrize("params", [{}, {"cluster": "reporter"}, {"cluster": "none"}])
def test_an_engines_own_area_is_the_area_of_its_ranks_or_scores(sqlite_server, params, digits):
    random = Random(0)
    reports = [
        {"query": f"q{int(random.paretovariate(0.7))}", "document": "d", "engine": "a", "rank": rank}
        | {"relevant": random.random() < 1 / rank, "reporter": random.choice([None, *"abcdef"])}
        | ({} if digits is None or rank == 8 else {"score": round(random.gauss(-rank, 2), digits)})
        for rank in random.choices(range(1, 9), k=300)
    ]
    collection = sqlite_server.new_collection().add(reports)
    (engine,), area = (
        collection.get("engines", **params)["engines"],
        collection.get("auc", measure="engine_rank" if digits is None else "engine_score", **params),
    )
    assert [engine["own_auc"], *engine["own_auc_interval"]] == pytest.approx([area["auc"], *area["interval"]])


@pytest.mark.slow
def test_figures_that_are_kept_between_calls_equal_fresh_ones_after_any_write(collection):
    random, ids = Random(1), []

    def report():
        result = live(random.choice("ab"), f"d{random.randrange(4)}", random.randint(1, 4), random.random() < 0.5)[0]
        named = {"query": f"q{random.randrange(6)}", "query_id": random.choice([None, "1", "2"])}
        return result | named | {"reported_at": f"2026-01-0{random.randint(1, 9)}"}

    ids += [collection.post(**report())["id"] for _ in range(20)]
    for step in range(24):
        if step % 6 == 4:
            ok(collection.request("PUT", f"reports/{random.choice(ids)}", json=report()))
        elif step % 6 == 5:
            ok(collection.request("DELETE", f"reports/{ids.pop(0)}"), 204)
        else:
            ids.append(collection.post(**report())["id"])
        period = {"to": f"2026-01-0{random.randint(6, 9)}"}
        kept = collection.get("engines", against="a", **period)
        collection.get("engines", k=3)  # other parameters, after which nothing is kept
        assert kept == collection.get("engines", against="a", **period)
