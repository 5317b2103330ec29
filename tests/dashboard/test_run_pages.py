"""The pages about runs, from no data to a verdict."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import page_words, words_of
from tests.dashboard.run_samples import BOTH, HOSTILE, address, post_run, with_set, with_two_runs
from tests.dashboard.test_plot_routes import plot, text_of
from tests.support.runs import grade
from tests.support.server import Collection

YESTERDAY = (datetime.now(UTC) - timedelta(days=1)).isoformat()


def test_without_a_set_or_a_run_the_page_says_what_to_do(sqlite_server):
    assert "There is no query set yet" in page_words(sqlite_server.new_collection(), "/runs")
    collection = with_set(sqlite_server, ["rice"])
    assert f"searchroc run {collection.name} set engine.toml" in page_words(collection, "/runs")
    for page in ("engine", "comparison", "judge", "judge-sheet"):
        runs = {"query_set": "set", "run": "live"} if page == "engine" else BOTH
        assert "no runs yet" in words_of(sqlite_server.http.get(address(collection, page, **runs)), 404)
        assert "which query set" in words_of(sqlite_server.http.get(address(collection, page)), 422)


def test_one_run_that_found_nothing_is_no_all_clear_and_needs_no_judge(sqlite_server):
    collection = with_set(sqlite_server, ["rice", "coral"])
    post_run(collection, "live", {})
    assert "Cannot tell yet" in page_words(collection, "/runs")
    assert "Found nothing 100%" in page_words(collection, "/engine", query_set="set", run="live")
    assert "Nothing here needs a judge" in page_words(collection, "/judge", query_set="set", candidate="live")
    assert "Found nothing" in text_of(plot(collection, "runs.svg", query_set="set", run="live"))
    post_run(collection, "other", {"rice": ["a"]})
    assert "Nothing to check yet" in page_words(collection, "/engine", query_set="set", run="other")


def test_a_broken_engine_alarms_and_lists_its_queries_until_it_is_accepted(visit, keyed, keys):
    collection = with_set(keyed, [{"query": f"title {n}", "wanted": [str(n)], "kind": f"k{n % 2}"} for n in range(30)])
    whole = {f"title {n}": [str(n)] for n in range(30)}
    post_run(collection, "live", whole, ran_at=YESTERDAY)
    post_run(collection, "live", whole | {f"title {n}": [] for n in range(0, 24, 2)} | {"title 1": "HTTP 500"})
    engine = {"query_set": "set", "run": "live"}
    assert "Search has got worse" in page_words(collection, "/runs")
    assert "k0 15 20%" in page_words(collection, "/engine", **engine)
    for show, words in {"empty": "1 to 12 of 12", "failed": "title 1 Failed: HTTP 500", "lost": "of 13"}.items():
        assert words in page_words(collection, "/engine", **engine, show=show)

    assert "Accept this run" not in visit(keyed, keys["read"]).open(address(collection, "engine", **engine)).content()
    page = visit(keyed, keys["staff"]).open(address(collection, "engine", **engine))
    page.get_by_role("button", name="Accept this run").click()
    expect(page.locator(".verdict")).to_have_text("Nothing to check yet")


def test_unjudged_change_leads_to_judging_and_names_no_route(sqlite_server):
    collection = with_set(sqlite_server, ["rice", "coral"])
    post_run(collection, "live", {"rice": ["a"], "coral": ["b"]}, ran_at=YESTERDAY)
    post_run(collection, "live", {"rice": ["c"], "coral": ["d"]})
    text = page_words(collection, "/engine", query_set="set", run="live")
    assert "judgements do not tell" in text and "Judge what changed" in text and "to-judge" not in text


@pytest.mark.parametrize(
    ("queries", "good", "poor", "words"),
    [
        (30, 3, 0, "“challenger” is better than “incumbent” On these queries it is the one to use."),
        (30, 0, 3, "“challenger” is worse than “incumbent” Keep “incumbent”."),
        (3, 3, 0, "A set of 3 queries is too small to tell. Try one of about 1,000."),
        (160, 2, 2, "Any difference is too small to matter"),
    ],
)
def test_the_comparison_begins_with_its_verdict(sqlite_server, queries, good, poor, words):
    collection = with_two_runs(sqlite_server, queries)

    def text(page, **params):
        return page_words(collection, page, **BOTH, **params).replace("“ ", "“").replace(" ”", "”")

    assert f"0 of at most {2 * queries} results judged" in text("/comparison") and "Judge the results" in text(
        "/comparison"
    )
    collection.add([grade(q, *each) for q in collection.order for each in (("good", good), ("poor", poor))])
    assert words in text("/comparison") and words in text("/judge") and "The sample is judged" in text("/judge")
    assert f"grade {poor} Only here" in text("/results", query="topic 1")
    label = "No query is won" if good == poor else f"{'Wins' if good else 'Loses'} {queries}"
    assert label in text_of(plot(collection, "wins.svg", **BOTH))


def test_the_plots_stand_alone(service):
    demo = Collection(service, "demo")
    text = text_of(plot(demo, "runs.svg", query_set="popular", run="live"))
    assert "demo (simulated data) · query set popular" in text and "Share of results judged" in text
    assert plot(demo, "wins.png", query_set="popular", baseline="live", candidate="candidate").content[:4] == b"\x89PNG"


def test_hostile_text_stays_text_and_fits_a_phone(visit, sqlite_server):
    engine, queries = HOSTILE[:60], [f"{HOSTILE} {number}" for number in range(3)]
    collection = with_set(sqlite_server, [*queries, {"query": "known", "wanted": [HOSTILE], "kind": engine}])
    post_run(collection, "live", {queries[0]: [HOSTILE], queries[1]: ["a"]})
    post_run(collection, engine, {queries[0]: [HOSTILE]}, ran_at=YESTERDAY)
    post_run(collection, engine, {queries[0]: ["a", HOSTILE], queries[2]: HOSTILE})
    collection.add([grade(q, *each) for q in queries for each in (("a", 0), (HOSTILE, 3))])
    both, visitor = {"query_set": "set", "baseline": "live", "candidate": engine}, visit(sqlite_server)
    visitor.page.set_viewport_size({"width": 360, "height": 640})
    pages = {"runs": {}, "engine": {"query_set": "set", "run": engine}, "results": both | {"query": queries[0]}}
    for slug, params in (pages | dict.fromkeys(("comparison", "judge", "judge-sheet"), both)).items():
        page = visitor.open(address(collection, slug, **params))
        assert engine in page.locator("main").inner_text() and not page.locator("img[onerror]").count()
        visitor.assert_all_is_well()


def test_a_candidate_that_fails_is_not_the_one_to_use(sqlite_server):
    collection = with_two_runs(sqlite_server, queries=40)
    collection.add([grade(query, *each) for query in collection.order for each in (("good", 3), ("poor", 0))])
    post_run(collection, "challenger", dict.fromkeys(collection.order, ("good",)) | {"topic 0": "HTTP 500"})
    words = words_of(sqlite_server.http.get(address(collection, "comparison", **BOTH)))
    assert "failed on 1 of the 40 queries" in words and "is better than" not in words and "the one to use" not in words
    for page in ("comparison", "judge", "judge-sheet"):
        assert "verdict good" not in sqlite_server.http.get(address(collection, page, **BOTH)).text


@pytest.mark.parametrize("page", ["/comparison", "/judge", "/judge-sheet"])
def test_both_runs_are_described_before_anyone_judges(sqlite_server, page):
    collection = with_two_runs(sqlite_server, queries=100)
    lists = dict.fromkeys(collection.order, ("good",)) | dict.fromkeys(collection.order[:62], ())
    post_run(collection, "old", lists | {collection.order[-1]: "HTTP 500"}, ran_at="2024-03-05T03:00:00Z")
    words = page_words(collection, page, **BOTH | {"candidate": "old"})
    assert "5 Mar 2024, 03:00 UTC 62 of 100 1 " in words and "differ for 100% of the queries" in words
