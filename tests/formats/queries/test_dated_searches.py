"""Dated searches from tables and from User Behavior Insights (schema 1.3.0), with their clicks."""

import gzip
import json
from datetime import date, datetime

import pytest

from searchroc.errors import InvalidInput
from tests.formats.samples import faults, records, saved, search_reading, workbook

DAY = date(2026, 5, 14)


def lines(*objects):
    return "".join(json.dumps(each) + "\n" for each in objects)


def search(query_id, words="peat", **more):
    return {"query_id": query_id, "client_id": "c", "user_query": words, "timestamp": "2026-05-14T10:00:00Z"} | more


def event(query_id, action):
    return {"action_name": action, "query_id": query_id, "timestamp": "2026-05-14T10:00:09Z", "event_attributes": {}}


def found(content, clicks=None, **options):
    return [each[:5] for each in records(search_reading(content, clicks, **options))]


@pytest.mark.parametrize(
    "time",
    [
        "2026-05-14",
        "2026-05-14T23:59:00.5-07:00",
        "2026-05-14 00:10:00 UTC",
        "20260514",
        "14.05.2026 09:30",
        "5/14/26 9:30 PM",
        "14/May/2026:09:30:00 +0200",
        "Thu May 14 09:30:00 CEST 2026",
        "1778751000",
        "1778751000000",
    ],
)
def test_the_day_is_the_one_that_is_written(time):
    assert found(f"Query,Hits,Timestamp\npeat  bogs,0,{time}\n") == [(DAY, "peat bogs", 1, True, None)]


@pytest.mark.parametrize(
    ("content", "rest"),
    [
        ("time,date,query\n09:30,2026-05-14,peat\n", (1, None, None)),
        ("date,query,results,clicked\n2026-05-14,peat,1.204,yes\n", (1, False, True)),
        ("date,query,hits,clicks\n2026-05-14,peat,NULL,0\n", (1, None, False)),
        ("date,query,searches,clicks\n2026-05-14,peat,9,2\n2026-05-14,bogs,0,0\n", (9, None, None)),
        ("date,query,searches,clicks\n2026-05-14,peat,9,0\n", (9, None, None)),
        ("date,query,searches,clicked\n2026-05-14,peat,9,yes\n", (9, None, True)),
        ("query_cgi,total,time\nq=peat,0,2026-05-14 09:30:00\n", (1, True, None)),
        ('{"2026-05-14": [{"label": "peat", "nb_visits": 3, "nb_hits": 0}], "2026-05-15": []}', (3, None, None)),
        (
            saved(workbook(log=[["When", "Query", "Hits"], [datetime.fromisoformat("2026-05-14 09:00"), "peat", 0]])),
            (1, True, None),
        ),
    ],
    ids=range(9),
)
def test_what_a_table_does_not_say_is_unknown(content, rest):
    assert found(content) == [(DAY, "peat", *rest)]


def test_bad_rows_are_faults():
    table = "date,query,hits\n04/05/2026,a,1\n,b,1\n2026-05-14,c,many\n2026-05-14,#REF!,1\n2026-05-14,,1\n"
    assert [(each.line, each.column) for each in faults(search_reading(table))] == [
        (2, "date"),
        (3, "date"),
        (4, "hits"),
        (5, "query"),
    ]
    assert "3 cells" in faults(search_reading("date,query\n2026-05-14,a,b\n", format="csv"))[0].message
    assert found("date,query\n04/05/2026,a\n", date_order="day_first")[0][0] == date(2026, 5, 4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("query,count\npeat,3\n", "does not say when"), ("peat\n", "does not say when"), ("", "no searches")],
)
def test_a_file_without_dates_is_refused(content, cause):
    with pytest.raises(InvalidInput, match=cause):
        found(content)


def test_ubi_s_hits_and_later_pages():
    queries = lines(
        search("a", query_response_hit_ids=["b1"], query='{"match": {}}'),
        search("b", query_response_hit_ids=[]),
        search("c", query_attributes={"page": 1}),
        search("d", query_attributes={"page": 2}),
        search("e", ""),
    )
    assert found(queries) == [(DAY, "peat", 1, empty, None) for empty in (False, True, None)]


EVENTS = [event("c", "click"), event("a", "impression"), event("c", "view"), event("b", "click_through")]


@pytest.mark.parametrize(
    "events",
    [
        lines(*EVENTS, event("c", "click"), event("unknown", "click"), event(None, "page_exit")),
        gzip.compress(json.dumps(EVENTS).encode()),
        json.dumps({"hits": {"hits": [{"_id": "x", "_source": each} for each in EVENTS]}}, indent=1),
        "query_id;action_name\n" + "".join(f"{each['query_id']};{each['action_name']}\n" for each in EVENTS),
    ],
    ids=range(4),
)
def test_clicks_are_joined_by_query_id(events):
    queries = lines(*map(search, "abcd"), search(None))
    assert [each[4] for each in found(queries, events)] == [False, True, True, False, None]


@pytest.mark.parametrize(("events_a_day", "clicked"), [(1, False), (10, None)])
def test_a_day_whose_events_are_missing_is_not_one_without_clicks(events_a_day, clicked):
    queries = lines(search("a"), search("b"), search("c", timestamp="2026-05-15T10:00:00Z"))
    assert [each[4] for each in found(queries, lines(event("a", "click")) * events_a_day)] == [True, False, clicked]


def test_one_file_may_hold_both():
    both = lines(EVENTS[0], search("c"), EVENTS[1] | {"user_query": "peat"}, search("a"))
    assert [each[4] for each in found(both, both)] == [True, False]


def test_a_search_is_known_again_in_another_export():
    [plain] = records(search_reading(lines(search("c"))))
    wrapped = json.dumps([{"_score": 1, "_source": search(query_id)} for query_id in "ca"])
    again, other = records(search_reading(wrapped, lines(*EVENTS)))
    assert plain.identity == again.identity != other.identity


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        (lines(search("a")), "no User Behavior Insights events"),
        ("", "no User Behavior Insights events"),
        (lines(event("other", "click")), "no event has the `query_id`"),
        (lines(event("a", "result_click")), "the file has 'result_click'"),
        (lines(event("a", "click")) + "{cut", "line 2"),
    ],
    ids=range(5),
)
def test_events_that_would_pass_for_no_clicks_are_refused(events, cause):
    with pytest.raises(InvalidInput, match=f"clicks: .*{cause}"):
        found(lines(search("a")), events)
