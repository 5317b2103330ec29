from datetime import UTC, datetime, timedelta
from math import log2
from random import Random

import ir_measures
import pytest

from searchroc.catalogue.documents import delete_document
from searchroc.evaluation.runs import post_run
from searchroc.schemas.runs import NewRun
from tests.support.runs import SET, codes, grade


def answer(query, document_id, relevant, **fields):
    return {"query": query, "document_id": document_id, "relevant": relevant} | fields


@pytest.mark.parametrize("k", [1, 3, 10])
def test_random_runs_score_as_trec_eval_does(new_lab, k):
    random, ids = Random(k), [f"d{n}" for n in range(15)]
    qrels = {f"q{n}": {each: random.randrange(4) for each in random.sample(ids, 1 + n % 9)} for n in range(30)}
    lists = {query: random.sample(ids, random.randrange(13)) for query in [*qrels, "never judged"]}
    lab = new_lab(lists)
    lab.add(grade(query, each, value) for query, grades in qrels.items() for each, value in grades.items())
    run_id = lab.run("live", lists)
    run = lab.figures(run_id, k=k, unjudged="non_relevant")

    measures = [ir_measures.nDCG @ k, ir_measures.P(rel=2) @ k, ir_measures.RR(rel=2)]
    scores = {query: {each: -float(rank) for rank, each in enumerate(found)} for query, found in lists.items()}
    peer = ir_measures.calc_aggregate(measures, qrels, scores)
    assert [run.ndcg, run.precision, run.reciprocal_rank] == pytest.approx([peer[each] for each in measures])
    top = [each in qrels.get(query, ()) for query, found in lists.items() for each in found[:k]]
    assert (run.judged_queries, run.judged) == (30, pytest.approx(sum(top) / len(top)))

    whole = {query: grades for query, grades in qrels.items() if grades.keys() >= set(lists[query][:k])}
    empty = [query for query in lab.order if query in whole and not lists[query]]
    for query in empty[round(len(empty) * (len(whole) - len(empty)) / (30 - len(empty))) :]:
        del whole[query]  # the empty ones count in the same share as the others
    if not whole:
        assert lab.figures(run_id, k=k).ndcg is None
        return
    run, peer = lab.figures(run_id, k=k), ir_measures.calc_aggregate(measures, whole, scores)
    assert [run.ndcg, run.precision, run.reciprocal_rank] == pytest.approx([peer[each] for each in measures])
    assert (run.judged_queries, run.partly_judged_queries) == (len(whole), 30 - len(whole))


def test_one_query_is_one_id_where_both_have_one_and_else_one_wording(new_lab):
    with_ids = [{"query": "twin", "query_id": "1"}, {"query": "twin", "query_id": "2"}, {"query": "x", "query_id": "3"}]
    lab = new_lab(["C++", "C#", "soil salt", "salt soil", *with_ids])
    lab.add(
        [
            grade("c++", "a", 3),
            grade("  SOIL   salt", "a", 3, query_id="99"),
            grade("twin", "a", 3),
            grade("reworded", "b", 3, query_id="2"),
            grade("x", "a", 3, query_id="4"),
        ]
    )
    names = [*({"query": each} for each in ("C++", "C#", "soil salt", "salt soil")), *with_ids]
    lab.run("live", [each | {"documents": [{"id": "a"}, {"id": "b"}]} for each in names])
    seen = [[each.grade for each in lab.results(baseline="live", **name).baseline.results] for name in names]
    assert seen == [[3, None], [None, None], [3, None], [None, None], [3, None], [3, 3], [None, None]]


def test_a_query_has_one_standard_and_assumed_noes_are_no_judgements(new_lab):
    lab = new_lab(["staff", "readers", "assumed"])
    lab.add([answer(query, "a", said) for query in ("staff", "readers") for said in (True, True, True, False)])
    lab.add([grade("staff", "b", 1), answer("assumed", "a", False, from_run=True, rank=1)])
    lab.add([{"query": "assumed", "document": "a record without an id", "relevant": True}])
    run = lab.figures(lab.run("live", dict.fromkeys(lab.order, "ab")))
    shown = {query: lab.results(baseline="live", query=query) for query in lab.order}
    assert {query: (each.judged_by, [r.grade for r in each.baseline.results]) for query, each in shown.items()} == {
        "staff": ("staff", [None, 1]),
        "readers": ("readers", [0.75, None]),
        "assumed": (None, [None, None]),
    }
    assert (run.judged_queries, run.partly_judged_queries, run.ndcg) == (0, 2, None)
    assert "sparse_judgements" in codes(run)
    run = lab.figures(run.id, unjudged="non_relevant")
    assert (run.judged_queries, run.ndcg) == (2, pytest.approx((1 / log2(3) + 1) / 2))
    assert "few_queries" in codes(run)
    for unjudged, worst in (("skip", []), ("non_relevant", ["staff"])):
        assert [each.query for each in lab.queries(run.id, unjudged=unjudged).items] == worst


def test_retention_ends_readers_answers_but_not_staffs(new_lab):
    lab, old = new_lab(["a", "b"], retention_days=30), datetime.now(UTC) - timedelta(days=40)
    lab.add([answer("a", "d", True, reported_at=old), grade("b", "d", 3, reported_at=old)])
    assert lab.figures(lab.run("live", {"a": "x", "b": "d"})).ndcg == 1


def test_an_empty_query_scores_nothing_and_a_failed_one_has_no_score(new_lab):
    lab = new_lab(
        {"query": query, "count": count} for query, count in [("good", 9), ("empty", 2), ("failed", 5), ("bad", 7)]
    )
    lab.add(grade(query, "a", 3) for query in lab.order)
    lab.add([grade("bad", "z", 0)])
    timed = [("good", "a", 10), ("bad", "z", 30)]
    results = [{"query": query, "documents": [{"id": each}], "milliseconds": ms} for query, each, ms in timed]
    run = lab.figures(lab.run("live", [*results, {"query": "failed", "error": "HTTP 400", "milliseconds": 9000}]))
    assert (run.judged_queries, run.ndcg, run.empty, run.failed) == (3, pytest.approx(1 / 3), 0.25, 0.25)
    assert (run.latency.queries, run.latency.median, run.latency.slowest) == (2, 20, 30)
    assert [(each.query, each.outcome, each.score, each.error) for each in run.worst] == [
        ("bad", "judged", 0, None),
        ("failed", "failed", None, "HTTP 400"),
        ("empty", "empty", 0, None),
    ]
    assert "failed_queries" in codes(run)


def test_any_wanted_record_is_the_answer_and_weeding_leaves_a_query_out(new_lab, service):
    wanted = {"first": ("ab", "title"), "second": ("b", "title"), "deep": ("c", "typo"), "weeded": ("w", "typo")}
    lab = new_lab({"query": query, "wanted": list(ids), "kind": kind} for query, (ids, kind) in wanted.items())
    lab.catalogue(**dict.fromkeys("abcw", "a title"))
    run_id = lab.run("live", {"first": "bac", "second": "abc", "deep": "abc"})
    assert lab.figures(run_id, k=2).empty == 0.25

    delete_document(service, lab.name, "w")
    run = lab.figures(run_id, k=2)
    assert (run.known_items, run.left_out, run.empty, run.judged) == (3, 1, 0, 1)
    assert [run.found, run.found_first, run.reciprocal_rank] == pytest.approx([2 / 3, 1 / 3, (1 + 1 / 2 + 1 / 3) / 3])
    assert [(each.kind, each.known_items, each.found, each.found_first) for each in run.by_kind] == [
        ("title", 2, 1, 0.5),
        ("typo", 1, 0, 0),
    ]
    assert [(each.query, each.outcome, each.rank) for each in run.worst] == [("deep", "not_found", 3)]


def test_ids_of_another_form_are_shown_beside_the_catalogues(new_lab):
    lab = new_lab(["q"])
    lab.catalogue(b007="Soil")
    notes = {note.code: note.message for note in lab.figures(lab.run("live", {"q": ["7"]})).notes}
    assert "'7'" in notes["unmatched_ids"] and "'b007'" in notes["unmatched_ids"] and "sparse_judgements" in notes
    assert "unmatched_ids" not in codes(lab.figures(lab.run("live", {"q": ["b007"]})))


def test_the_history_follows_todays_judgements(new_lab):
    lab = new_lab(["q"])
    ids = [lab.run("live", {"q": found}, days_ago=age) for age, found in ((3, "a"), (2, "b"), (1, ""))]
    lab.run("other", {"q": "a"})
    for best, scores in (("a", [1, 0, 0]), ("b", [0, 1, 0])):
        lab.add(grade("q", each, 3 * (each == best), id=each) for each in "ab")
        runs = lab.history(engine="live").runs
        assert [(each.id, each.ndcg) for each in runs] == list(zip(ids, scores, strict=True))
    latest = lab.history(engine="live", limit=2)
    assert [(each.id, each.accepted) for each in latest.runs] == [(ids[1], False), (ids[2], False)]
    assert "cut_short" in codes(latest) and codes(lab.history(engine="lve")) == {"unknown_engine"}


def test_a_run_is_found_though_its_id_is_its_engines_name(new_lab):
    lab = new_lab(["gone"])
    results, yesterday = [{"query": "gone", "documents": [{"id": "a"}]}], datetime.now(UTC) - timedelta(days=1)
    post_run(lab.service, lab.name, SET, NewRun(id="live", engine="live", ran_at=yesterday, results=results))
    lost = lab.queries(lab.run("live", {"gone": ""}), show="lost")
    assert (lost.against.id, [each.query for each in lost.items]) == ("live", ["gone"])
    assert (lost.against.reference, lost.run.reference) == ("id:live", lost.run.id)
    compared = lab.compare(lost.against.reference, "live")
    assert (compared.baseline.id, compared.candidate.id) == ("live", lost.run.id)


def test_lost_queries_are_those_that_worked_in_the_accepted_run(new_lab):
    lab = new_lab([{"query": "item", "wanted": ["a"], "count": 1}, {"query": "gone", "count": 8}, "never", "fine"])
    lab.run("live", {"item": "a", "gone": "a", "fine": "a"}, days_ago=1)
    latest = lab.run("live", {"item": "b", "fine": "b"})
    assert [each.query for each in lab.queries(latest, show="lost").items] == ["gone", "item"]
    first = lab.queries(latest, show="empty", limit=1)
    second = lab.queries(latest, show="empty", limit=1, cursor=first.next)
    assert (first.total, first.items[0].query, second.items[0].query, second.next) == (2, "gone", "never", None)


def test_two_lists_stand_side_by_side_with_the_runs_title_where_the_catalogue_has_none(new_lab):
    lab = new_lab(["q", "other"])
    lab.catalogue(a="Catalogued")
    lab.run("live", [{"query": "q", "documents": [{"id": "a", "title": "Sent"}, {"id": "b", "title": "Only sent"}]}])
    lab.run("new", {"q": "ba"})
    shown = lab.results(baseline="live", candidate="new", query="Q")
    assert [(each.record.title, each.in_catalogue, each.other_rank) for each in shown.baseline.results] == [
        ("Catalogued", True, 2),
        ("Only sent", False, 1),
    ]
    assert (shown.changed, shown.overlap, shown.d_k, shown.candidate.wholly_judged) == (1, 1, 0, False)


def test_queries_outside_the_means_do_not_make_the_figures_too_low(new_lab):
    lab = new_lab(["judged", "unjudged"])
    lab.add([grade("judged", "a", 3)])
    run = lab.figures(lab.run("live", dict.fromkeys(lab.order, "a")))
    assert (run.judged, run.judged_in_means, "sparse_judgements" in codes(run)) == (0.5, 1, False)


def test_a_run_that_failed_throughout_asks_for_no_judging(new_lab):
    lab = new_lab(["rice"])
    assert "answered no query" in lab.figures(lab.run("live", {"rice": None})).notes[0].message


def test_judgements_of_good_records_alone_give_no_mean_over_the_queries_that_did_best(new_lab, books):
    lab = new_lab(f"query {n}" for n in range(40))
    lists = {query: "ab" if at < 6 else "xb" for at, query in enumerate(lab.order)}
    run = lab.run("live", lists)
    lab.add(grade(query, each, 3) for query in lab.order for each in "ab")
    figures = lab.figures(run)
    assert (figures.ndcg, figures.judged_queries, figures.partly_judged_queries) == (None, 0, 40)
    assert lab.figures(run, unjudged="non_relevant").judged_queries == 40
    books.add(
        [grade(q, each, 3, engine="e", rank=at) for q in lists for at, each in enumerate(lists[q], 1) if each != "x"]
    )
    (engine,) = books.get("engines")["engines"]
    assert (engine["ndcg"], engine["queries"], engine["partly_judged_queries"]) == (None, 0, 40)


def test_empty_queries_weigh_no_more_for_being_wholly_judged_at_no_cost(new_lab):
    lab = new_lab(f"query {n}" for n in range(40))
    run = lab.run("live", dict.fromkeys(lab.order[:32], "ab"))
    lab.add(grade(query, "a", 3) for query in lab.order)
    assert lab.figures(run).ndcg is None
    for whole in (8, 32):
        lab.add(grade(query, "b", 0) for query in lab.order[:whole])
        assert lab.figures(run).ndcg == pytest.approx(0.8)
