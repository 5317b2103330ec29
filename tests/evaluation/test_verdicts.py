from math import log2

import numpy as np
import pytest

from searchroc.catalogue.documents import delete_document
from searchroc.errors import InvalidInput
from tests.support.runs import codes, grade

GRADES = {"a": 3, "b": 1, "c": 0, "d": 0}
FIRST, SECOND = (1 / log2(rank + 1) / sum(1 / log2(each + 1) for each in range(1, 11)) for rank in (1, 2))
GOOD, POOR = "ABCDEFGHIJ", "klmnopqrst"


def two_runs(new_lab, size, live="cb", new="ab"):
    lab = new_lab(f"query {n}" for n in range(size))
    lab.run("live", dict.fromkeys(lab.order, live))
    lab.run("new", dict.fromkeys(lab.order, new))
    return lab


def known_items(new_lab, size, **runs):
    lab = new_lab({"query": f"title {n}", "wanted": ["w"]} for n in range(size))
    for engine, ids in runs.items():
        lab.run(engine, dict.fromkeys(lab.order, ids))
    return lab


def judge(lab, queries, ids="abcd"):
    lab.add(grade(query, each, GRADES[each]) for query in queries for each in ids)


def judge_queue(lab, **params):
    """Capitals are just right, and the rest useless."""
    items = lab.queue(**{"limit": 5_000} | params).items
    lab.add(grade(item.query, item.document_id, 3 * item.document_id.isupper()) for item in items)
    return items


def test_a_clear_gain_shows_in_a_few_results_and_is_a_loss_the_other_way(new_lab):
    lab = two_runs(new_lab, 200, POOR, GOOD)
    assert (lab.compare().verdict, lab.compare().judgements_needed) == ("needs_judgements", 400)
    assert len(judge_queue(lab, queries=12)) == 24
    answer, reverse = lab.compare(), lab.compare("new", "live")
    assert (answer.verdict, answer.metric, answer.queries, answer.judgements_needed) == ("better", "dcg", 12, 0)
    assert (reverse.verdict, reverse.losses, reverse.difference) == ("worse", 12, -answer.difference)
    assert 0 < answer.interval[0] < answer.difference == pytest.approx(1)
    assert reverse.interval == (-answer.interval[1], -answer.interval[0])
    assert [(each.query, each.exact, each.baseline) for each in answer.differences] == [
        (query, False, None) for query in lab.order[:12]
    ]


def test_the_sample_estimates_the_difference_that_the_whole_lists_show(new_lab):
    lab, rng = new_lab(f"query {n}" for n in range(200)), np.random.default_rng(0)
    for engine, records in (("live", GOOD[:4] + POOR), ("new", GOOD + POOR[:6])):
        lab.run(engine, {query: rng.permutation(list(records))[: rng.integers(5, 12)].tolist() for query in lab.order})
    sample = judge_queue(lab)
    sampled = lab.compare()
    rest = judge_queue(lab, whole_lists=True)
    whole = lab.compare()
    assert len(sample) == sampled.sample_size < len(rest) / 4 and whole.sample_size is None
    assert sampled.interval[0] < whole.interval[0] < whole.difference < whole.interval[1] < sampled.interval[1]
    assert sampled.difference == pytest.approx(whole.difference, abs=0.08)


def test_wholly_judged_lists_are_scored_by_scaled_dcg_with_a_plain_yes_as_two_thirds(new_lab):
    lab = two_runs(new_lab, 3, "ba", "ay")
    lab.add(grade(query, "a", 4, max_grade=5) for query in lab.order)
    lab.add({"query": q, "document_id": "y", "relevant": True, "origin": "staff"} for q in lab.order)
    judge(lab, lab.order, "b")
    first = lab.compare().differences[0]
    assert (first.baseline, first.candidate) == pytest.approx((FIRST / 3 + 0.8 * SECOND, 0.8 * FIRST + SECOND * 2 / 3))
    assert first.exact and first.difference == pytest.approx(first.candidate - first.baseline)


def test_judgements_of_one_engine_give_no_verdict(new_lab):
    lab = two_runs(new_lab, 40, live="bc", new="ad")
    judge(lab, lab.order, "bc")
    answer = lab.compare()
    assert (answer.verdict, answer.queries, answer.judgements_needed) == ("needs_judgements", 0, 80)
    assert answer.difference is None
    assert lab.compare(k=2, unjudged="non_relevant").verdict == "worse"


def test_only_the_queries_before_the_first_gap_count_and_a_skipped_one_is_no_gap(new_lab):
    lab = two_runs(new_lab, 200, POOR, GOOD)
    items = lab.queue(queries=20).items
    lab.add(grade(i.query, i.document_id, 3 * i.document_id.isupper()) for i in items if i.query != lab.order[3])
    answer = lab.compare()
    assert (answer.verdict, answer.queries, answer.held_up) == ("needs_judgements", 3, 16)
    assert "holds up 16 judged after it" in answer.explanation
    lab.skip(lab.order[3])
    answer = lab.compare()
    assert (answer.verdict, answer.queries, answer.skipped, answer.left_out) == ("better", 19, 1, 1)


def test_readers_answers_decide_only_where_they_tell_every_difference(new_lab):
    lab = two_runs(new_lab, 60, "ca", "ac")

    def answers(queries):
        return ({"query": q, "document_id": each, "relevant": each == "a"} for q in queries for each in "ac")

    lab.add(answers(lab.order[:-1]))
    assert (lab.compare().verdict, lab.compare().queries) == ("needs_judgements", 0)
    lab.add(answers(lab.order[-1:]))
    assert (lab.compare().verdict, lab.compare().difference) == ("better", pytest.approx((FIRST - SECOND) * 2 / 3))
    judge(lab, lab.order[:1], "a")
    assert (lab.compare().verdict, lab.compare().queries) == ("needs_judgements", 0)


@pytest.mark.parametrize(("size", "verdict"), [(100, "inconclusive"), (200, "no_clear_difference")])
def test_identical_runs_need_no_judge_but_enough_queries(new_lab, size, verdict):
    answer = two_runs(new_lab, size, new="cb").compare()
    assert (answer.verdict, answer.ties, answer.changed, answer.d_k) == (verdict, size, 0, 1)
    assert "the same top 10" in answer.explanation and answer.differences[0].baseline is None
    assert answer.interval == pytest.approx((-3 / size, 3 / size), rel=0.02)


def test_small_moves_in_a_large_set_are_shown_to_be_within_the_margin(new_lab):
    lab = two_runs(new_lab, 400, GOOD, "ABCDEFGHJI")
    answer = lab.compare()
    assert (answer.verdict, answer.interval) == ("needs_judgements", None)
    judge_queue(lab, queries=1)
    answer = lab.compare()
    assert (answer.verdict, answer.queries) == ("no_clear_difference", 1)
    reach = FIRST * (1 / log2(10) - 1 / log2(11))
    assert answer.interval[1] == pytest.approx(reach + 3 * (1 - reach) / 400, abs=1e-4)


def test_a_spent_sample_is_inconclusive_and_the_whole_lists_can_still_tell(new_lab):
    lab = two_runs(new_lab, 100, POOR, "uvwxyz012A")
    lab.run("new", dict.fromkeys(lab.order, "uvwxyz012A") | dict.fromkeys(lab.order[:40], "uvwxyz0123"))
    judge_queue(lab)
    answer = lab.compare()
    assert (answer.verdict, answer.judgements_needed, answer.unjudged_in_whole_lists) == ("inconclusive", 0, 1_800)
    assert "about 1,000" in answer.explanation and "whole lists, which takes 1,800 more" in answer.explanation
    assert lab.queue().items == [] and lab.queue(whole_lists=True).total == 1_800
    judge_queue(lab, whole_lists=True)
    assert lab.compare().verdict == "better"


def test_running_out_of_queries_is_never_no_clear_difference(new_lab):
    lab = two_runs(new_lab, 4)
    judge(lab, lab.order)
    answer = lab.compare()
    assert (answer.verdict, answer.wins, answer.unjudged_in_whole_lists) == ("inconclusive", 4, 0)


def test_a_streak_of_small_gains_is_not_yet_better(new_lab):
    """It may be ten queries in eleven, of a candidate that loses everything on the rest."""
    lab = two_runs(new_lab, 110, GOOD[:9] + "k", GOOD)
    lab.run("new", dict.fromkeys(lab.order, GOOD) | dict.fromkeys(lab.order[-7:], ""))
    judge_queue(lab, whole_lists=True, queries=30)
    assert lab.compare().verdict == "needs_judgements"


def test_no_judgements_are_not_complete_ones(new_lab):
    assert two_runs(new_lab, 4).compare(unjudged="non_relevant").verdict == "needs_judgements"


def test_complete_judgements_of_some_queries_say_nothing_of_the_others_that_changed(new_lab):
    lab = two_runs(new_lab, 200, "ab", "ab")
    judge(lab, lab.order[:160], "a")
    assert lab.compare(unjudged="non_relevant").verdict == "no_clear_difference"
    lab.run("new", dict.fromkeys(lab.order[:160], "ab"))
    answer = lab.compare(unjudged="non_relevant")
    assert answer.verdict == "inconclusive" and "40 queries that changed and are not judged" in answer.explanation


def test_known_items_go_by_reciprocal_rank_to_the_depth_that_both_runs_have(new_lab):
    lab = known_items(new_lab, 20, live="wx", new="xw", shallow="xy", deep="xyw")
    answer = lab.compare()
    assert (answer.verdict, answer.metric, answer.difference) == ("worse", "reciprocal_rank", -0.5)
    assert lab.compare("shallow", "deep", k=2).difference == 0


def test_every_kind_of_known_difference_gets_the_same_single_look(new_lab):
    known, judged = new_lab({"query": f"q{n}", "wanted": ["a"]} for n in range(60)), new_lab(f"q{n}" for n in range(60))
    judge(judged, judged.order, "ac")
    for lab in (known, judged):
        lab.run("live", {query: "a" if at < 39 else "c" for at, query in enumerate(sorted(lab.order))})
        lab.run("new", {query: "c" if at < 39 else "a" for at, query in enumerate(sorted(lab.order))})
    answers = known.compare(k=1), judged.compare(k=1, unjudged="non_relevant"), judged.compare(k=1)
    assert [(each.verdict, each.interval) for each in answers] == [("worse", pytest.approx(answers[0].interval))] * 3


@pytest.mark.parametrize(("known", "verdicts"), [("xw", ["worse", "better"]), ("wx", ["inconclusive", "better"])])
def test_a_mixed_set_gets_a_verdict_on_each_kind_and_stands_by_the_worse(new_lab, known, verdicts):
    titles = [f"title {n}" for n in range(30)]
    lab = new_lab([*(f"query {n}" for n in range(100)), *({"query": each, "wanted": ["w"]} for each in titles)])
    lab.run("live", dict.fromkeys(lab.order, POOR) | dict.fromkeys(titles, "wx"))
    lab.run("new", dict.fromkeys(lab.order, GOOD) | dict.fromkeys(titles, known))
    assert not {item.query for item in judge_queue(lab)} & set(titles)
    answer = lab.compare()
    assert [(each.verdict, each.queries) for each in answer.parts] == list(zip(verdicts, (30, 100), strict=True))
    assert (answer.verdict, answer.metric, len(answer.differences)) == (verdicts[0], "reciprocal_rank", 130)
    assert answer.explanation.startswith("Known items: ") and "Judged queries: The candidate" in answer.explanation


def test_rerank_tries_the_judged_results_in_a_measures_order(new_lab):
    lab = two_runs(new_lab, 200, live="cba")
    lab.catalogue(a="query", b="query and other words", c="nothing shared")
    unjudged = lab.compare("live", "live", rerank="jaccard")
    assert unjudged.verdict == "inconclusive" and "Judge the whole lists" in unjudged.explanation
    lab.add(grade(q, each, GRADES[each], scores={"odd": -GRADES[each]}) for q in lab.order for each in "abc")
    answer = lab.compare("live", "live", rerank="jaccard")
    assert (answer.verdict, answer.d_k) == ("better", 0)
    assert answer.differences[0].candidate == pytest.approx(FIRST + SECOND / 3)
    assert lab.compare("live", "new", rerank="score:odd").differences[0].candidate == pytest.approx(FIRST / 3 + SECOND)
    for name in ("jacard", "score:even"):
        with pytest.raises(InvalidInput, match="rerank"):
            lab.compare(rerank=name)


def test_with_complete_judgements_rerank_moves_the_unreported_results_too(new_lab):
    lab = two_runs(new_lab, 40, live="cxa")
    lab.catalogue(a="query", c="nothing shared")
    judge(lab, lab.order, "a")
    answer = lab.compare("live", "live", rerank="jaccard", unjudged="non_relevant")
    assert (answer.verdict, answer.difference) == ("better", pytest.approx(FIRST / 2))
    assert "missing_scores" in codes(answer)


def test_a_run_cut_short_of_k_is_pointed_out(new_lab):
    lab = two_runs(new_lab, 12, live="cdab", new="cd")
    judge(lab, lab.order)
    (note,) = lab.compare(k=4).notes
    assert note.code == "shallow_run" and "'new' holds at most 2 results" in note.message
    assert not lab.compare(k=2).notes


# No false pass


@pytest.mark.parametrize(
    ("failures", "verdict"), [(2, "better"), (3, "inconclusive"), (15, "inconclusive"), (70, "worse")]
)
def test_a_failed_query_scores_as_an_empty_one_and_over_two_in_a_hundred_cannot_pass(new_lab, failures, verdict):
    lab = known_items(new_lab, 100, live="xw")
    for engine, answer in (("new", None), ("empty", "")):
        lab.run(engine, dict.fromkeys(lab.order, "w") | dict.fromkeys(lab.order[:failures], answer))
    failing, empty = lab.compare(), lab.compare(candidate="empty")
    assert (failing.verdict, failing.candidate_failed, failing.queries) == (verdict, failures, 100)
    assert (failing.difference, failing.interval) == (empty.difference, empty.interval)
    assert (f"failed on {failures} of the 100 queries" in failing.explanation) == (failures > 2)


def test_nobody_is_asked_to_judge_a_candidate_that_cannot_pass(new_lab):
    lab = two_runs(new_lab, 100, POOR, GOOD)
    lab.run("new", dict.fromkeys(lab.order, GOOD) | dict.fromkeys(lab.order[-15:]))
    assert (lab.compare().verdict, lab.compare().judgements_needed) == ("inconclusive", 0)
    judge_queue(lab)
    assert lab.compare().verdict == "inconclusive" and lab.compare().interval[0] > 0


@pytest.mark.parametrize(("failures", "verdict"), [(30, "better"), (31, "inconclusive"), (297, "inconclusive")])
def test_with_over_a_tenth_left_out_only_worse_stands(new_lab, failures, verdict):
    lab = known_items(new_lab, 300, new="w", poor="x")
    lab.run("live", dict.fromkeys(lab.order, "xw") | dict.fromkeys(lab.order[:failures]))
    answer = lab.compare()
    assert (answer.verdict, answer.failed, answer.left_out) == (verdict, failures, failures)
    assert lab.compare(candidate="poor").verdict == ("worse" if failures < 297 else "inconclusive")


def test_known_items_whose_records_are_gone_compare_nothing(new_lab):
    lab = known_items(new_lab, 300, live="w", new="w")
    lab.catalogue(other="The ids have changed")
    answer = lab.compare()
    assert (answer.verdict, answer.queries, answer.left_out) == ("inconclusive", 0, 300)
    assert "300 queries whose records are gone" in answer.explanation


def test_what_a_truncated_catalogue_leaves_of_two_runs_does_not_make_them_alike(new_lab):
    lab = two_runs(new_lab, 200, "abcd", "axyz")
    lab.catalogue(**dict.fromkeys("abcdxyz", "A title"))
    for document_id in "bcdxyz":
        delete_document(lab.service, lab.name, document_id)
    assert lab.compare().verdict == "inconclusive" and "75% of a run's results have left" in lab.compare().explanation


def test_two_runs_that_find_nothing_are_not_alike_in_any_useful_way(new_lab):
    for lab in (two_runs(new_lab, 300, "", ""), known_items(new_lab, 300, live="x", new="y")):
        assert lab.compare().verdict == "inconclusive" and "Neither run found" in lab.compare().explanation


def test_skipping_the_queries_that_changed_does_not_make_the_runs_alike(new_lab):
    lab = two_runs(new_lab, 300, GOOD, GOOD)
    lab.run("new", dict.fromkeys(lab.order, GOOD) | dict.fromkeys(lab.order[:12], POOR))
    for query in lab.order[:12]:
        lab.skip(query)
    answer = lab.compare()
    assert (answer.verdict, answer.skipped) == ("inconclusive", 12) and "Bring back" in answer.explanation


def test_empty_queries_and_an_old_run_are_told_before_any_judging(new_lab):
    lab = new_lab(f"query {n}" for n in range(99))
    live = lab.run("live", dict.fromkeys(lab.order, POOR), days_ago=60)
    new = lab.run("new", dict.fromkeys(lab.order, GOOD) | dict.fromkeys(lab.order[:62], ""))
    answer = lab.compare(live, new)
    assert (answer.verdict, answer.candidate_empty) == ("needs_judgements", 62)
    assert "'new' found nothing for 62 queries where 'live' had results" in answer.explanation
    assert [note.code for note in answer.notes] == [note.code for note in lab.queue().notes] == ["stale_run"]
    assert "'live' is 60 days older" in answer.notes[0].message
