import pytest

from searchroc.errors import InvalidInput
from tests.support.runs import codes, grade

GRADES = {"a": 3, "b": 1, "c": 0, "d": 0}


def two_runs(new_lab, size, live="cb", new="ab"):
    lab = new_lab(f"query {n}" for n in range(size))
    lab.run("live", dict.fromkeys(lab.order, live))
    lab.run("new", dict.fromkeys(lab.order, new))
    return lab


def judge(lab, queries, ids="abcd"):
    lab.add(grade(query, each, GRADES[each]) for query in queries for each in ids)


def test_a_clear_gain_is_better_one_way_and_worse_the_other(new_lab):
    lab = two_runs(new_lab, 40)
    judge(lab, lab.order[:12])
    answer, reverse = lab.compare(), lab.compare("new", "live")
    assert (answer.verdict, answer.queries, answer.wins, answer.judgements_needed) == ("better", 12, 12, 0)
    assert (reverse.verdict, reverse.losses, reverse.difference) == ("worse", 12, -answer.difference)
    assert 0 < answer.interval[0] < answer.difference < answer.interval[1]
    assert [each.query for each in answer.differences] == lab.order[:12]
    assert (answer.changed, answer.overlap) == (1, 0.5)


def test_judgements_of_one_engine_give_no_verdict(new_lab):
    lab = two_runs(new_lab, 40, live="bc", new="ad")
    judge(lab, lab.order, "bc")
    answer = lab.compare()
    assert (answer.verdict, answer.queries, answer.judgements_needed) == ("needs_judgements", 0, 80)
    assert answer.difference is None
    assert lab.compare(unjudged="non_relevant").verdict == "worse"


def test_only_the_queries_before_the_first_gap_count_and_skipped_or_failed_ones_are_no_gap(new_lab):
    lab = two_runs(new_lab, 30)
    judge(lab, [*lab.order[:3], *lab.order[5:]])
    answer = lab.compare()
    assert (answer.verdict, answer.queries, answer.judgements_needed) == ("needs_judgements", 3, 6)
    lab.skip(lab.order[3])
    assert lab.compare().queries == 3
    lab.run("new", dict.fromkeys(lab.order, "ab") | {lab.order[4]: None})
    answer = lab.compare()
    assert (answer.verdict, answer.queries, answer.skipped, answer.failed) == ("better", 28, 1, 1)


def test_readers_answers_do_not_fill_in_what_staff_left_unjudged(new_lab):
    lab = two_runs(new_lab, 20)
    lab.add({"query": query, "document_id": each, "relevant": True} for query in lab.order for each in "cb")
    judge(lab, lab.order, "a")
    assert (lab.compare().queries, lab.compare().judgements_needed) == (0, 40)


def test_identical_runs_need_no_judge(new_lab):
    answer = two_runs(new_lab, 5, new="cb").compare()
    assert (answer.verdict, answer.ties, answer.changed, answer.d_k) == ("no_clear_difference", 5, 0, 1)
    assert "the same top 10" in answer.explanation and answer.differences[0].baseline is None


@pytest.mark.parametrize(("alike", "verdict"), [(70, "needs_judgements"), (100, "no_clear_difference")])
def test_it_takes_many_ties_to_show_a_difference_within_the_margin(new_lab, alike, verdict):
    lab = two_runs(new_lab, 110)
    lab.run("new", dict.fromkeys(lab.order, "ab") | dict.fromkeys(lab.order[:alike], "cb"))
    assert (lab.compare().verdict, lab.compare(margin=0.01).verdict) == (verdict, "needs_judgements")


def test_with_everything_judged_and_nothing_settled_there_is_no_clear_difference(new_lab):
    lab = two_runs(new_lab, 4)
    judge(lab, lab.order)
    answer = lab.compare()
    assert (answer.verdict, answer.wins, answer.interval) == ("no_clear_difference", 4, (-1, 1))


def test_no_judgements_are_not_complete_ones(new_lab):
    assert two_runs(new_lab, 4).compare(unjudged="non_relevant").verdict == "needs_judgements"


def test_known_items_go_by_reciprocal_rank_to_the_depth_that_both_runs_have(new_lab):
    lab = new_lab({"query": f"title {n}", "wanted": ["w"]} for n in range(20))
    lab.run("live", dict.fromkeys(lab.order, "wx"))
    lab.run("new", dict.fromkeys(lab.order, "xw"))
    answer = lab.compare()
    assert (answer.verdict, answer.metric, answer.difference) == ("worse", "reciprocal_rank", -0.5)
    lab.run("shallow", dict.fromkeys(lab.order, "xy"))
    lab.run("deep", dict.fromkeys(lab.order, "xyw"))
    assert lab.compare("shallow", "deep", k=2).difference == 0


def test_a_set_that_needed_no_judging_is_settled_by_one_plain_look(new_lab):
    known, judged = new_lab({"query": f"q{n}", "wanted": ["a"]} for n in range(60)), new_lab(f"q{n}" for n in range(60))
    judge(judged, judged.order, "ac")
    for lab in (known, judged):
        lab.run("live", {query: "a" if at < 38 else "c" for at, query in enumerate(sorted(lab.order))})
        lab.run("new", {query: "c" if at < 38 else "a" for at, query in enumerate(sorted(lab.order))})
    answers = known.compare(), judged.compare(unjudged="non_relevant"), judged.compare()
    assert [each.verdict for each in answers] == ["worse", "worse", "no_clear_difference"]


def test_rerank_tries_the_judged_results_in_a_measures_order(new_lab):
    lab = two_runs(new_lab, 15, live="cba")
    lab.catalogue(a="query", b="query and other words", c="nothing shared")
    assert lab.compare("live", "live", rerank="jaccard").verdict == "needs_judgements"
    lab.add(grade(q, each, GRADES[each], scores={"odd": -GRADES[each]}) for q in lab.order for each in "abc")
    answer = lab.compare("live", "live", rerank="jaccard")
    assert (answer.verdict, answer.d_k, answer.differences[0].candidate) == ("better", 0, 1)
    assert lab.compare("live", "new", rerank="score:odd").differences[0].candidate == pytest.approx(0.7967, abs=1e-4)
    for name in ("jacard", "score:even"):
        with pytest.raises(InvalidInput, match="rerank"):
            lab.compare(rerank=name)


def test_with_complete_judgements_rerank_moves_the_unreported_results_too(new_lab):
    lab = two_runs(new_lab, 15, live="cxa")
    lab.catalogue(a="query", c="nothing shared")
    judge(lab, lab.order, "a")
    answer = lab.compare("live", "live", rerank="jaccard", unjudged="non_relevant")
    assert (answer.verdict, answer.difference) == ("better", 0.5) and "not_reranked" in codes(answer)


def test_a_verdict_says_at_once_that_it_leaves_out_the_candidates_failures(new_lab):
    lab = two_runs(new_lab, 30)
    judge(lab, lab.order)
    lab.run("new", dict.fromkeys(lab.order, "ab") | dict.fromkeys(lab.order[:12]))
    answer, reverse = lab.compare(), lab.compare("new", "live")
    assert (answer.verdict, answer.candidate_failed, reverse.candidate_failed, reverse.failed) == ("better", 12, 0, 12)
    assert "'live'. However, 'new' failed on 12 queries" in answer.explanation and "However" not in reverse.explanation


def test_a_run_cut_short_of_k_is_pointed_out(new_lab):
    lab = two_runs(new_lab, 12, live="cdab", new="cd")
    judge(lab, lab.order)
    (note,) = lab.compare(k=4).notes
    assert note.code == "shallow_run" and "'new' holds at most 2 results" in note.message
    assert not lab.compare(k=2).notes
