import pytest

from searchroc.errors import InvalidInput
from tests.support.runs import grade

TOP = "abcdefghij"


@pytest.fixture
def lab(new_lab):
    lab = new_lab(f"query {n}" for n in range(40))
    lab.run("live", dict.fromkeys(lab.order, TOP), days_ago=5)
    return lab


def tonight(lab, changed, ids, **options):
    lab.run("live", dict.fromkeys(lab.order, TOP) | dict.fromkeys(changed, ids), **options)
    return lab.check(engine="live")


def failed(check):
    return [each.name for each in check.conditions if each.failed]


@pytest.mark.parametrize("ids", ["", None])
def test_empty_or_failed_queries_alarm_until_the_run_is_accepted(lab, ids):
    for _ in range(2):
        check = tonight(lab, lab.order[:20], ids)
        assert (check.status, failed(check), len(check.lost)) == ("degraded", ["empty_or_failed_rose"], 20)
    assert "from 0% to 50%" in check.reasons[0]
    assert tonight(lab, lab.order[:20], ids, accept=True).status == "ok"


def test_an_unchanged_engine_or_one_failed_query_is_ok(lab):
    assert tonight(lab, [], TOP).status == "ok"
    assert tonight(lab, lab.order[:1], None).status == "ok"


def test_a_lower_ndcg_alarms_wherever_the_judged_queries_stand(lab):
    lab.add(grade(query, each, 3 * (each == "a")) for query in lab.order[-12:] for each in TOP)
    check = tonight(lab, lab.order, TOP[::-1])
    assert (check.status, failed(check), check.conditions[-1].queries) == ("degraded", ["ndcg_fell"], 12)


def test_much_unjudged_change_asks_for_judgements_and_little_does_not(lab):
    lab.add(grade(query, each, 3 * (each == "a")) for query in lab.order for each in TOP)
    assert tonight(lab, lab.order, TOP[:9] + "z").status == "ok"
    check = tonight(lab, lab.order[:30], "vwxyz")
    assert (check.status, check.judgements_needed, check.to_judge[0].query) == ("insufficient_data", 160, lab.order[0])
    assert lab.queue(check.changed_since, check.latest.id, whole_lists=True).total == 160
    assert lab.check(unjudged="non_relevant").status == "degraded"


def test_a_reversed_list_without_judgements_is_not_ok(lab):
    assert tonight(lab, lab.order, TOP[::-1]).status == "insufficient_data"


def known_items(new_lab, size):
    lab = new_lab({"query": f"title {n}", "wanted": [f"b{n}"]} for n in range(size))
    return lab, {f"title {n}": [f"b{n}", "x"] for n in range(size)}


def test_known_items_alarm_when_lost_or_demoted(new_lab):
    lab, found = known_items(new_lab, 24)
    lab.run("live", found, days_ago=1)
    lab.run("live", {query: ids[::-1] for query, ids in found.items()})
    assert failed(lab.check()) == ["found_first_fell"]
    lab.run("live", found | {f"title {n}": ["x"] * (n % 2) for n in range(12)})
    assert "found_fell" in failed(lab.check())


@pytest.mark.parametrize(("a_night", "pushed", "status"), [(3, 12, "ok"), (12, 12, "degraded"), (3, 15, "degraded")])
def test_new_records_may_push_down_a_few_known_items_at_a_time_and_a_tenth_in_all(new_lab, a_night, pushed, status):
    lab, found = known_items(new_lab, 120)
    for so_far in range(0, pushed + 1, a_night):
        lab.run("live", found | {f"title {n}": [f"new{n}", f"b{n}", "x"] for n in range(so_far)})
    check = lab.check()
    assert (check.status, check.crowded_out) == (status, pushed if status == "ok" else 0)
    assert ("Not counted: 12 known items" in " ".join(check.reasons)) == (status == "ok")


def test_known_items_that_vanish_one_at_a_time_do_alarm(new_lab):
    lab, found = known_items(new_lab, 120)
    for so_far in range(11):
        lab.run("live", found | {f"title {n}": [f"new{n}", "x"] for n in range(so_far)})
    assert lab.check().status == "degraded"


def test_a_bad_first_run_is_not_accepted_and_nothing_is_ok_until_a_sound_one_is(new_lab):
    lab, found = known_items(new_lab, 100)
    for failures, status in ((99, "insufficient_data"), (100, "degraded"), (11, "insufficient_data")):
        lab.run("live", found | dict.fromkeys(lab.order[:failures]))
        check = lab.check()
        assert (check.status, check.accepted, check.latest.accepted) == (status, None, False)
        assert f"failed on {failures} of 100 queries" in check.reasons[0] and "HTTP 500" in check.reasons[0]
    assert lab.queries(check.latest.id, show="lost").total == 0
    sound = lab.run("live", found | dict.fromkeys(lab.order[:10]))
    assert (lab.check().status, lab.check().accepted.id) == ("ok", sound)


def test_an_accepted_run_that_finds_almost_nothing_is_no_all_clear(new_lab):
    lab, found = known_items(new_lab, 100)
    for _ in range(2):
        lab.run("live", dict.fromkeys(found, "x") | {"title 0": ["b0"]})
        assert lab.check().status == "insufficient_data" and "on 1 of 100 queries" in lab.check().reasons[0]


def test_an_outage_is_degraded_however_small_the_set(new_lab):
    lab = new_lab("ab")
    lab.run("live", dict.fromkeys("ab", "x"))
    lab.run("live", dict.fromkeys("ab"))
    assert lab.check().status == "degraded"


def test_a_run_that_fails_on_over_a_tenth_is_not_ok_however_small_the_set(lab):
    assert tonight(lab, lab.order[:4], None).status == "ok"
    check = tonight(lab, lab.order[:5], None)
    assert check.status == "insufficient_data" and "failed on 5 of 40" in check.reasons[0]
    assert tonight(lab, lab.order[:5], None, accept=True).status == "ok"


def test_a_run_dated_ahead_hides_no_later_one(lab):
    tonight(lab, [], TOP, days_ago=-22 / 24)
    assert tonight(lab, lab.order, "").status == "degraded"


def test_an_ok_names_what_it_watched_and_says_when_that_is_not_ndcg(lab):
    lab.add(grade(query, each, 3) for query in lab.order[:9] for each in TOP)
    reasons = tonight(lab, [], TOP).reasons
    assert reasons[0] == "The share of empty or failed queries is 0% on 40 queries, as in the accepted run."
    assert reasons[1] == "nDCG is not watched: it needs 10 queries whose top 10 are all judged, and has 9 of 40."
    lab.add(grade(lab.order[9], each, 3) for each in TOP)
    assert lab.check().reasons[1] == "nDCG@10 is 1.000 on 10 judged queries, as in the accepted run."


def test_queries_that_never_had_results_do_not_pass_for_a_watch_on_ndcg(lab):
    lab.add(grade(query, "z", 3) for query in lab.order)
    assert "nDCG is not watched" in " ".join(tonight(lab, lab.order[:12], "", accept=True).reasons)


def test_an_ok_says_how_many_judged_queries_have_drifted_out_of_sight(lab):
    lab.add(grade(query, each, 3) for query in lab.order for each in TOP)
    assert "nDCG has lost sight of 3 queries" in " ".join(tonight(lab, lab.order[:3], TOP.upper()).reasons)


def test_empty_queries_are_also_given_as_a_share_of_the_searches(new_lab):
    lab = new_lab([{"query": "a", "count": 6}, {"query": "b", "count": 3}, {"query": "c", "count": 1}, "d"])
    figures = lab.figures(lab.run("live", {"a": "", "b": "x", "c": "x", "d": "x"}))
    assert (figures.empty, figures.empty_searches) == (0.25, 0.6)
    assert "25% of the queries find nothing, and they are 60% of the searches." in lab.check().reasons


@pytest.fixture
def junk(new_lab):
    """An engine whose results have turned to junk on 15 of 100 judged queries."""
    lab = new_lab(f"query {n}" for n in range(100))
    lab.add(grade(query, each, 3) for query in lab.order for each in TOP)
    tonight(lab, [], TOP, days_ago=1)
    assert tonight(lab, lab.order[:15], TOP.upper()).status == "insufficient_data"
    return lab


def test_junk_keeps_alarming_even_across_an_outage_until_it_is_mended_or_accepted(junk):
    tonight(junk, junk.order, None)
    for _ in range(2):
        check = tonight(junk, junk.order[:15], TOP.upper())
        assert (check.status, check.changed_since) == ("insufficient_data", check.accepted.id)
    assert "The results of 15 of 100 queries changed" in check.reasons[0]
    assert tonight(junk, [], TOP).status == "ok"
    assert tonight(junk, junk.order[:15], TOP.upper(), accept=True).status == "ok"


def test_skipping_the_junk_is_not_judging_it(junk):
    for query in junk.order[:15]:
        junk.skip(query)
    assert (junk.check().status, junk.check().to_judge) == ("insufficient_data", [])


@pytest.mark.parametrize(("value", "status"), [(0, "degraded"), (3, "ok")])
def test_judging_a_change_settles_it_but_judging_part_of_it_does_not(junk, value, status):
    junk.add(grade(query, each, value) for query in junk.order[:6] for each in TOP.upper())
    assert junk.check().status != "ok"
    junk.add(grade(query, each, value) for query in junk.order[6:15] for each in TOP.upper())
    assert tonight(junk, junk.order[:15], TOP.upper()).status == status


def test_judging_the_comparisons_sample_is_enough(lab):
    check = tonight(lab, lab.order, TOP.upper())
    sample = lab.queue(check.changed_since, check.latest.id, limit=1000).items
    lab.add(grade(each.query, each.document_id, 3 * each.document_id.isupper()) for each in sample)
    assert len(sample) < check.judgements_needed and lab.check().status == "ok"
    assert "Accept the latest run" in tonight(lab, lab.order, TOP.upper()).reasons[-1]
    lab.add(
        grade(each.query, each.document_id, 3 * each.document_id.islower(), reporter=name)
        for each in sample
        for name in "abcde"
    )
    assert lab.check().status == "degraded"


def test_results_that_are_replaced_a_few_at_a_time_raise_no_alarm(lab):
    for so_far in range(2, 41, 2):
        check = tonight(lab, lab.order[:so_far], TOP.upper())
    assert (check.status, check.changed, check.unjudged_change) == ("ok", 1, pytest.approx(0.05))


def test_a_large_fall_on_too_few_queries_is_not_ok(new_lab):
    lab = new_lab("abcdef")
    lab.run("live", dict.fromkeys("abcdef", "x"), days_ago=1)
    lab.run("live", dict.fromkeys("abc", "x"))
    assert lab.check(max_change=1).status == "insufficient_data"


def test_an_old_run_or_none_is_silent_and_several_engines_need_a_name(lab):
    assert [lab.check(**each).status for each in ({}, {"max_silence": "1w"})] == ["silent", "ok"]
    unknown = lab.check(engine="lve")
    assert unknown.status == "silent" and "Did you mean 'live'?" in unknown.reasons[0]
    lab.run("new", {})
    assert lab.check(engine="new").status == "insufficient_data"
    with pytest.raises(InvalidInput, match="say which"):
        lab.check()
