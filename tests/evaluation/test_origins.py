"""Whose answer a report is, what scale its grade has, and how a result's answers merge."""

import uuid
from datetime import UTC, datetime, timedelta

import pytest

from tests.dashboard.browsing import page_words
from tests.safety.helpers import bearer, new_key
from tests.support.app import App
from tests.support.runs import grade
from tests.support.server import codes, ok, refused

RESULT = {"query": "soil", "document": "soil", "document_id": "a", "relevant": True}
CLICKS = {"columns": "grade=clicks", "min_grade": 1, "origin": "click"}


def settled(collection, **filters):
    return [(each["origin"], each["max_grade"]) for each in collection.get("reports", **filters)["items"]]


def with_run(collection, *ids):
    """Gives the call that shows each result's merged grade."""
    ok(collection.request("PUT", "query-sets/s", json={"queries": [{"query": "soil"}]}), 201)
    run = {"id": "r", "engine": "live", "results": [{"query": "soil", "documents": [{"id": each} for each in ids]}]}
    ok(collection.request("POST", "query-sets/s/runs", json=run), 201)
    shown = {"baseline": "live", "query": "soil"}
    return lambda: [each["grade"] for each in collection.get("query-sets/s/results", **shown)["baseline"]["results"]]


def test_a_report_is_settled_on_arrival_and_exports_as_it_was_settled(collection):
    cases = [
        ({}, ("reader", None)),
        ({"grade": 2}, ("staff", 3)),
        ({"grade": 8}, ("staff", 8)),
        ({"grade": 2, "max_grade": 5}, ("staff", 5)),
        ({"grade": 5, "origin": "reader"}, ("reader", None)),
        ({"grade": 40, "origin": "click"}, ("click", None)),
        ({"origin": "staff"}, ("staff", None)),
        ({"from_run": True, "relevant": False, "rank": 1}, (None, None)),
    ]
    reports = [RESULT | {"id": str(number)} | sent for number, (sent, _) in enumerate(cases)]
    assert settled(collection.add(reports)) == [expected for _, expected in cases]
    assert ok(collection.request("POST", "reports/batch", json=reports))["duplicates"] == len(cases)
    assert "max_grade" in refused(collection.request("POST", "reports", json=reports[1] | {"max_grade": 4}), 409)
    assert "above the top" in refused(
        collection.request("POST", "reports", json=RESULT | {"grade": 4, "max_grade": 3}), 422
    )
    for format in ("csv", "jsonl"):
        exported, copy = (
            collection.request("GET", "export", params={"format": format}).content,
            collection.server.new_collection(),
        )
        copy.import_file(exported)
        assert settled(copy) == settled(collection)
        assert collection.import_file(exported)["duplicates"] == len(cases)

    counts = {
        origin: collection.get("auc", origin=origin)["sample"]["reports"] for origin in ("reader", "staff", "click")
    }
    assert (
        counts
        == {"reader": 2, "staff": 4, "click": 1}
        == {each: len(settled(collection, origin=each)) for each in counts}
    )
    assert collection.get("auc")["sample"]["reports"] == len(cases) - 1


def test_a_files_scale_is_its_highest_grade_unless_given(collection):
    table = "query,document_id,grade\nsoil,a,2\nsoil,b,{}\n"
    summary = collection.import_file(table.format(44), min_grade=2)
    assert "up to 44" in next(each["message"] for each in summary["notes"] if each["code"] == "staff_grades")
    assert collection.import_file(table.format(4), min_grade=2)["replaced"] == 2  # the slip is mended in both rows
    assert settled(collection) == [("staff", 4)] * 2
    assert collection.import_file(table.format(4), min_grade=2, origin="staff")["duplicates"] == 2
    collection.import_file(table.format(4), min_grade=2, max_grade=10)
    assert settled(collection) == [("staff", 10)] * 2
    too_high = collection.request(
        "POST", "reports/import", content=table.format(4), params={"min_grade": 2, "max_grade": 3}
    )
    assert "above the top" in refused(too_high, 422)


def test_grades_on_different_scales_are_averaged_as_shares_of_their_tops(new_lab):
    lab = new_lab(["q"])
    lab.add([grade("q", "a", 3), grade("q", "a", 0, max_grade=100), grade("q", "b", 60, max_grade=100)])
    assert lab.figures(lab.run("live", {"q": "ab"}), k=1).ndcg == pytest.approx(0.5 / 0.6)


def test_clicks_are_no_judgements_and_replace_none(collection):
    grades = with_run(collection, "a", "b")
    collection.import_file("query,document_id,grade\nsoil,a,0\n")
    assert collection.import_file("query,document_id,clicks\nsoil,a,40\nsoil,b,7\n", **CLICKS)["created"] == 2
    assert grades() == [0, None]
    assert collection.get("query-sets/s/to-judge", candidate="live")["total"] == 1


def test_clicks_alone_give_no_ranking_metrics_no_check_and_no_readers(sqlite_server):
    collection = sqlite_server.new_collection()
    rows = "".join(f"q{n},words,d{n},{n % 2},1,live\n" for n in range(40))
    collection.import_file(
        "query,document,document_id,clicked,rank,engine\n" + rows, columns="relevant=clicked", origin="click"
    )
    assert collection.get("engines")["engines"] == []
    (engine,) = collection.get("engines", origin="click")["engines"]
    assert (engine["share_relevant"], engine["queries"], engine["ndcg"]) == (0.5, 0, None)
    assert collection.get("check")["status"] == "silent"
    refused(collection.request("GET", "check", params={"origin": "click"}), 422)
    assert "clicks" in next(each["message"] for each in collection.get("auc")["notes"] if each["code"] == "no_reports")
    words = page_words(collection)
    assert "said no" not in words and "Readers found" not in words and "click" in words


def test_the_overview_tells_readers_from_judges_by_origin_alone(sqlite_server):
    today = datetime.now(UTC)
    rows = "".join(f"q{n},words,{5 if n > 20 else 1},{today - timedelta(days=n // 3):%F}\n" for n in range(90))
    table, readers, judges = (
        "query,document,grade,date\n" + rows,
        sqlite_server.new_collection(),
        sqlite_server.new_collection(),
    )
    readers.import_file(table, min_grade=4, origin="reader")
    assert "69 of 90 reports" in page_words(readers)
    judges.import_file(table, min_grade=4)
    judges.post(**RESULT)
    assert "1 of 1 report on" in page_words(judges)


def test_a_grade_from_a_submit_key_moves_no_ranking_metric(sqlite_url):
    with App(sqlite_url, admin_key="a key that is long enough") as app:
        collection, shown = app.new_collection(), RESULT | {"engine": "live"}
        collection.add([shown | {"rank": 1, "grade": 3}, shown | {"rank": 2, "document_id": "b", "grade": 2}])
        key = bearer(new_key(app, "submit"))
        for document_id in ("b", "unjudged"):
            report = shown | {"id": str(uuid.uuid4()), "rank": 1, "document_id": document_id, "grade": 100}
            ok(collection.request("POST", "reports", json=report, headers=key), 201)
        refused(collection.request("POST", "reports", json=RESULT | {"origin": "staff"}, headers=key), 403)
        ok(
            collection.request("POST", "reports", json=RESULT | {"grade": 3}, headers=bearer(new_key(app, "staff"))),
            201,
        )
        with_run(collection, "a", "b")
        assert collection.get("engines")["engines"][0]["ndcg"] == collection.get("runs/r")["ndcg"] == 1


def test_staff_are_not_taken_for_readers_for_an_engine_or_for_a_flood(sqlite_server):
    collection = sqlite_server.new_collection()
    collection.add([RESULT | {"query": f"asked {n}", "relevant": n > 0, "engine": "live"} for n in range(40)])
    judged = RESULT | {"relevant": False, "grade": 0, "reporter": "Maria"}
    collection.add([judged | {"query": f"judged {n % 20}", "document_id": f"d{n}"} for n in range(200)])
    assert [each["query"] for each in collection.get("queries")["items"]] == ["asked 0"]
    assert collection.get("queries", origin="staff")["total"] == 20
    assert [each["engine"] for each in collection.get("engines")["engines"]] == ["live"]
    assert "dominant_source" not in codes(collection.get("auc"))


def test_one_judges_later_grade_counts_whether_it_came_by_page_or_by_sheet(collection):
    grades = with_run(collection, "a")

    def on_sheet(value, judge="Maria"):
        collection.import_file(
            f"query,record_title,grade,reporter,document_id,origin\nsoil,x,{value},{judge},a,staff\n"
        )
        return grades()

    def on_page(value):
        given = {"judge": "Maria", "query": "soil", "document_id": "a", "grade": value}
        ok(collection.server.http.post(f"/collections/{collection.name}/judge-grade", data=given))
        return grades()

    assert [on_page(3), on_sheet(0), on_page(3), on_sheet(1), on_sheet(2, "Ben")] == [[3], [0], [3], [1], [1.5]]


def test_each_runs_copy_of_a_judgement_counts_once(new_lab):
    lab = new_lab(["q"])
    lab.add([*(grade("q", "a", 3, from_run=True, engine=each) for each in "xyz"), grade("q", "a", 0)])
    lab.run("live", {"q": "a"})
    assert lab.results(baseline="live", query="q").baseline.results[0].grade == 1.5
