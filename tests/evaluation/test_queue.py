from functools import partial
from itertools import groupby

import pytest

from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.evaluation import judging
from tests.support.runs import SET, grade


@pytest.fixture
def lab(new_lab):
    lab = new_lab(f"query {n}" for n in range(20))
    lab.run("live", dict.fromkeys(lab.order, "abcd"))
    lab.run("new", dict.fromkeys(lab.order, "cdef"))
    lab.queue = partial(lab.queue, whole_lists=True)
    return lab


def by_query(queue):
    return {
        query: "".join(each.document_id for each in items) for query, items in groupby(queue.items, lambda i: i.query)
    }


def test_results_come_a_query_at_a_time_and_show_neither_engine_nor_rank(lab):
    listed = by_query(lab.queue(limit=120))
    assert list(listed) == lab.order and {"".join(sorted(ids)) for ids in listed.values()} == {"abcdef"}
    assert len(set(listed.values())) > 15 and by_query(lab.queue("new", "live", limit=120)) == listed
    assert by_query(lab.queue(limit=8)) == {lab.order[0]: listed[lab.order[0]], lab.order[1]: listed[lab.order[1]][:2]}
    assert list(by_query(lab.queue(queries=3))) == lab.order[:3]
    assert (lab.queue(candidate=None, k=3).total, lab.queue(candidate=None).comparison) == (60, None)


def test_only_what_needs_a_judge_is_listed(lab):
    graded, read, skipped, same, failed = lab.order[:5]
    lab.add([grade(graded, each, 0) for each in "abcde"] + [{"query": read, "document_id": "a", "relevant": True}])
    lab.skip(skipped)
    lab.run("new", dict.fromkeys(lab.order, "cdef") | {same: "abcd", failed: None})
    queue = lab.queue(limit=200)
    listed = by_query(queue)
    assert (list(listed), listed[graded], len(listed[read])) == ([graded, read, *lab.order[4:]], "f", 6)
    assert queue.total == len(queue.items) == 101
    progress = queue.progress
    assert (progress.queries, progress.results, progress.results_judged, progress.skipped) == (18, 106, 5, 1)


def test_two_runs_ask_for_a_sample_that_no_swap_rerun_or_skip_changes(new_lab):
    lab = new_lab(f"query {n}" for n in range(150))
    for engine, ids in (("live", "abcdefghij"), ("new", "jihgfklmno"), ("again", "jihgfklmno")):
        lab.run(engine, dict.fromkeys(lab.order, ids))
    queue = lab.queue(limit=1_000)
    sample = by_query(queue)
    assert queue.total == len(queue.items) == queue.comparison.judgements_needed == 300
    assert set("".join(sample.values())) == set("abcdefghijklmno") and len(set(sample.values())) > 10
    assert " ".join(list(sample.values())[:6]) == "aj ja cn ja cm ic"  # in any process, and after a restart
    assert by_query(lab.queue("again", "live", limit=1_000)) == sample
    lab.skip(lab.order[0])
    assert by_query(lab.queue(limit=1_000)) | {lab.order[0]: sample[lab.order[0]]} == sample
    lab.add(grade(item.query, item.document_id, 2) for item in queue.items)
    assert (lab.queue().items, lab.queue().total) == ([], 0)


def test_known_items_need_no_judge(new_lab):
    lab = new_lab([{"query": "a title", "wanted": ["a"]}])
    lab.run("live", {"a title": "ab"})
    assert lab.queue(candidate=None).items == []


def test_judges_share_the_queue_but_for_a_tenth_that_shows_their_agreement(lab):
    answered = {"one": [], "two": []}
    while any((queues := {judge: lab.queue(judge=judge, queries=1) for judge in answered})[j].items for j in answered):
        for judge, queue in queues.items():
            answered[judge] += by_query(queue)
            liked = "abc" if judge == "one" else "ab"
            lab.add(grade(i.query, i.document_id, 3 * (i.document_id in liked), reporter=judge) for i in queue.items)
    assert sorted(answered["one"] + answered["two"]) == sorted([*lab.order, lab.order[2], lab.order[12]])
    done = lab.queue(judge="three")
    assert (done.items, done.progress.queries_judged) == ([], 20)
    assert (done.agreement.results, done.agreement.same_relevance) == (12, pytest.approx(5 / 6))
    assert done.agreement.kappa == pytest.approx((5 / 6 - 37 / 72) / (1 - 37 / 72))


def test_a_query_goes_back_to_the_others_when_its_judge_stays_away(lab, monkeypatch):
    assert list(by_query(lab.queue(judge="one", queries=1))) == lab.order[:1]
    lab.add([grade(lab.order[1], "a", 1, reporter="on another replica")])
    queue = lab.queue(judge="two", queries=1)
    assert (list(by_query(queue)), queue.progress.held_by_others) == (lab.order[2:3], 2)
    later = judging.now_micros() + (judging.HOLD_MINUTES + 1) * 60_000_000
    monkeypatch.setattr(judging, "now_micros", lambda: later)
    assert list(by_query(lab.queue(judge="two", queries=2))) == lab.order[:2]


def test_a_judge_who_leaves_in_the_middle_of_a_query_hands_it_over_at_once(lab):
    first = lab.queue(judge="one", queries=1).items[0]
    lab.add([grade(first.query, first.document_id, 1, reporter="one")])
    assert list(by_query(lab.queue(judge="two", queries=1))) == lab.order[1:2]
    judging.release_holds(lab.service, lab.name, SET, "one", LOCAL_OPERATOR)
    assert list(by_query(lab.queue(judge="two", queries=1))) == lab.order[:1]


def test_whoever_cannot_answer_holds_no_query_and_namesakes_hold_their_own(lab):
    assert len(by_query(lab.queue(judge="one", format="csv", caller=Caller("read", "r")))) == 20
    for key_id, query in zip("ab", lab.order, strict=False):
        assert list(by_query(lab.queue(judge="Maria", queries=1, caller=Caller("staff", key_id)))) == [query]


def test_a_judge_who_answers_twice_does_not_agree_with_themselves(lab):
    lab.add(grade(lab.order[0], "a", value, reporter="one") for value in (0, 3))
    assert lab.queue().agreement is None
    lab.add([grade(lab.order[0], "a", 3, reporter="two")])
    assert lab.queue().agreement.same_grade == 1
