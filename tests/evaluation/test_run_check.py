import pytest

from searchroc.catalogue.documents import delete_document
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
    assert (check.status, check.judgements_needed, check.to_judge[0].query) == ("insufficient_data", 150, lab.order[0])
    assert lab.queue(check.accepted.id, check.latest.id).total == 150
    assert lab.check(unjudged="non_relevant").status == "degraded"


def test_a_reversed_list_without_judgements_is_not_ok(lab):
    assert tonight(lab, lab.order, TOP[::-1]).status == "insufficient_data"


def test_known_items_alarm_when_lost_or_demoted_but_not_when_weeded(new_lab, service):
    lab = new_lab({"query": f"title {n}", "wanted": [f"b{n}"]} for n in range(24))
    lab.catalogue(**{f"b{n}": "a title" for n in range(24)})
    found = {f"title {n}": [f"b{n}", "x"] for n in range(24)}
    lab.run("live", found, days_ago=1)
    lab.run("live", {query: ids[::-1] for query, ids in found.items()})
    assert failed(lab.check()) == ["found_first_fell"]
    lab.run("live", found | {f"title {n}": ["x"] * (n % 2) for n in range(12)})
    assert "found_fell" in failed(lab.check())
    for n in range(12):
        delete_document(service, lab.name, f"b{n}")
    assert (lab.check().status, lab.check().lost) == ("ok", [])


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
