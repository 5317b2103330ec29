from datetime import UTC, datetime, timedelta

import pytest

from searchroc.dashboard import phrases
from tests.dashboard.browsing import PAGES, page_words, words_of
from tests.dashboard.report_samples import THREE, week_of_reports
from tests.support.app import App
from tests.support.server import Collection


@pytest.mark.parametrize(
    ("weeks", "status", "verdict"),
    [
        ([(30, 6), (1, 6)], "ok", "No clear decline"),
        ([(30, 7), (1, 3)], "degraded", "Search got worse"),
        ([(1, 6)], "ok", "Nothing to compare with yet"),
        ([(400, 6)], "silent", "No recent reports to judge by"),
        ([(30, 7), (1, 2, 2)], "insufficient_data", "Too few reports to tell"),
    ],
)
def test_a_change_is_stated_as_the_check_found_it(service, weeks, status, verdict):
    collection = service.new_collection().add([report for week in weeks for report in week_of_reports(*week)])
    check, words = collection.get("check"), page_words(collection)
    assert check["status"] == status
    assert f"Has search changed? {verdict} {' '.join(check['reasons'])}" in words
    assert "Simulated" not in words


def test_an_old_collection_offers_its_last_week_and_an_empty_period_says_so(service):
    collection = service.new_collection().add(week_of_reports(430, 7) + week_of_reports(400, 3))
    last_day = (datetime.now(UTC) - timedelta(days=400)).date().isoformat()
    assert f"?to={last_day}" in service.http.get(f"/collections/{collection.name}").text
    assert "Search got worse" in page_words(collection, to=last_day)
    for page in PAGES[: PAGES.index("/query")]:
        assert "No reports in this selection" in page_words(collection, page, last="7d")


def test_the_overview_gives_the_apis_figures_for_the_selection(service):
    demo, selection = Collection(service, "demo"), {"engine": "candidate", "last": "200d"}
    words = page_words(demo, measure="ochiai", **selection)
    area = demo.get("auc", measure="ochiai", **selection)
    sample, (low, high) = area["sample"], area["interval"]
    assert f"relevant {sample['relevant'] / sample['reports']:.0%} of the time" in words
    assert f"The area of ochiai is {area['auc']:.3f} ({low:.3f} to {high:.3f})" in words
    assert all(each in words for each in demo.get("recommendation", **selection)["explanation"].split("\n\n"))


def test_three_reports_get_no_verdict(service):
    words = page_words(service.new_collection().add(THREE))
    for admission in ("too early to say", "Too little to grade", "Too few reports to recommend", "no trend yet"):
        assert admission in words
    assert "The area of jaccard" not in words


def test_few_queries_give_a_range_and_a_caution(service):
    words = page_words(service.new_collection().add(week_of_reports(1, 6, queries=15)))
    assert "As a rough reading" in words and "Perhaps" in words and "only 15 queries" in words


def test_a_grade_spans_its_interval(service):
    demo = Collection(service, "demo")
    low, high = demo.get("auc", engine="candidate")["interval"]
    assert 0.7 < low < high < 0.8
    assert "relevance? Fair The area" in page_words(demo, engine="candidate")
    low, high = demo.get("auc")["interval"]
    assert 0.7 < low < 0.8 < high < 0.9
    assert "relevance? Fair to good The area" in page_words(demo)


def test_a_difference_between_measures_has_the_right_sign(service):
    demo = Collection(service, "demo")
    areas = {each["measure"]: each["auc"] for each in demo.get("comparison")["areas"]}
    words = page_words(demo, "/measures", measure="russell_rao")
    assert f"+{areas['jaccard'] - areas['russell_rao']:.3f} higher" in words  # listed before russell_rao
    assert f"+{areas['kulzinsky'] - areas['russell_rao']:.3f} higher" in words  # and after it


def test_sparse_judgements_qualify_a_difference_between_engines(service):
    words = page_words(Collection(service, "demo"), "/engines", against="live")
    assert "leave out the queries that have an unjudged result" in words and "higher, but see the caution" in words


def test_a_report_is_explained_by_its_descriptors(service):
    words = page_words(service.new_collection().add(THREE), "/report", id="a/1?")
    assert "under jaccard is 0.667" in words and "does not match , which contradicts" in words
    assert "Shared a = 1 soil Only in the query b = 1 salin Only in the document c = 1 rice" in words


def test_pages_of_a_list_follow_on(service):
    demo = Collection(service, "demo")
    words, items = page_words(demo, "/queries", cursor="20"), demo.get("queries", limit=21)["items"]
    assert "21 to 40 of" in words and f"“no” {items[20]['query']} {items[20]['non_relevant']}" in words


def test_pending_reports_ask_for_the_catalogue_and_still_list_queries(service):
    collection = service.new_collection().add([{"id": "p", "query": "rice", "document_id": "b1", "relevant": False}])
    assert "Import the catalogue to score 1 waiting report" in page_words(collection)
    assert "rice 1 0 100%" in page_words(collection, "/queries")
    assert "Not in the catalogue yet" in page_words(collection, "/report", id="p")
    assert "no engine named" in page_words(collection, "/engines")


def test_an_imported_run_is_not_passed_off_as_readers_answers(service):
    collection = service.new_collection().add([each | {"from_run": True} for each in week_of_reports(1, 6)])
    words = page_words(collection)
    assert "Readers found" not in words and "These are not readers' answers" in words


def test_an_empty_service_and_an_empty_collection_show_the_next_step(sqlite_url):
    with App(sqlite_url) as server:
        assert f"searchroc create catalogue --url {server.url}" in words_of(server.http.get(server.url))
        assert "--demo" in words_of(server.http.get("/demo"), 404)
        server.new_collection(name="books")
        assert "searchroc import-documents books" in words_of(server.http.get("/"))


@pytest.mark.parametrize(
    ("address", "status", "advice"),
    [
        ("demo?engin=keyword", 422, "Did you mean 'engine'?"),
        ("demo/threshold?measure=jacard", 422, "Did you mean 'jaccard'?"),
        ("demo/threshold?threshold=2", 422, "from 0 to 1"),
        ("demo?last=7d&last=8d", 422, "more than once"),
        ("demo?from=2026-02-01&to=2026-01-01", 422, "swap them"),
        ("demo/queries?cursor=x", 422, "cursor"),
        ("demo/report?id=nothing", 404, "no report 'nothing'"),
        ("demo?engine=candidat", 200, "Did you mean 'candidate'?"),
    ],
)
def test_a_mistake_in_the_address_is_a_page_that_names_it(service, address, status, advice):
    assert advice in words_of(service.http.get(f"/collections/{address}"), status)


def test_rounding_never_claims_a_perfect_figure():
    assert [phrases.decimal(each) for each in (1, 0.99996, 0.00004, -1e-17)] == [
        "1.000",
        "0.999960",
        "0.000040",
        "0.000",
    ]
    assert [phrases.degree(each) for each in (1, 0.9999, 0.95, 0.9499)] == ["1", "0.99", "0.95", "0.94"]
