"""The overview, for each kind of data that a library may have."""

import re
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from searchroc.dashboard import verdicts
from tests.dashboard.browsing import page_words
from tests.dashboard.report_samples import week_of_reports
from tests.support.runs import grade
from tests.support.server import Collection, ok

QUERIES = [f"topic{number}" for number in range(40)]


def html_of(collection, page=""):
    return collection.server.http.get(f"/collections/{collection.name}{page}").text


def headline(collection):
    return re.search(r"<h1>(.*?)</h1>", html_of(collection), re.S)[1]


def weeks(*stretches):
    """Each stretch is a number of weeks and the yeses in ten. The last ends yesterday."""
    levels = [level for length, level in stretches for _ in range(length)]
    return [each for ago, level in enumerate(reversed(levels)) for each in week_of_reports(1 + 7 * ago, level, 21)]


def with_known_items(service):
    collection = service.new_collection()
    queries = [{"query": query, "wanted": [query]} for query in QUERIES]
    assert collection.request("PUT", "query-sets/titles", json={"queries": queries}).is_success
    return collection


def post_run(collection, found, hours_ago=0, engine="live"):
    results = [{"query": query, "documents": [{"id": query}]} for query in QUERIES[:found]]
    ran_at = (datetime.now(UTC) - timedelta(hours=hours_ago)).isoformat()
    run = {"engine": engine, "ran_at": ran_at, "results": results}
    ok(collection.request("POST", "query-sets/titles/runs", json=run), 201)


def import_trec_run(collection, engine):
    """Each query has thirty relevant documents, and three of them are in the run's top ten."""
    qrels = "".join(f"{query} 0 r{number} 1\n" for query in range(20) for number in range(30))
    top = ["r0", "r1", "r2", *(f"n{number}" for number in range(7))]
    run = "".join(
        f"{query} Q0 {each} {rank} {11 - rank} {engine}\n" for query in range(20) for rank, each in enumerate(top, 1)
    )
    topics = "".join(f"{query}\tsubject{query}\n" for query in range(20))
    files = {"file": qrels, "run": run, "topics": topics}
    ok(collection.request("POST", "reports/import", files=files, params={"unjudged": "non_relevant"}))


def test_runs_alone_give_the_engines_figures_and_then_its_alarm(service):
    collection = with_known_items(service)
    assert headline(collection) == "No engine has been tested yet."
    post_run(collection, 38, hours_ago=2)
    words = page_words(collection)
    assert headline(collection) == "The engine “live” found 38 of 40 known items in its top 10."
    assert "Nothing to check yet" in words and "topic39 found nothing" in words and "Ask your readers" in words
    assert "What do readers say" not in words and "threshold" not in words

    post_run(collection, 20)
    reason = collection.get("query-sets/titles/check")["reasons"][0]
    assert headline(collection).startswith("Search has got worse") and reason in page_words(collection)
    assert "20 that found nothing" in page_words(collection)


def test_the_alarm_of_a_second_engine_is_not_hidden_by_the_first(service):
    collection = with_known_items(service)
    for engine, runs in {"live": (40, 40, 40), "branch": (40, 10)}.items():
        for number, found in enumerate(runs):
            post_run(collection, found, 5 - number, engine)
    assert "worse" in headline(collection) and "branch" in headline(collection)


def test_the_demo_leads_with_its_engine_and_ends_with_the_measure(service):
    words = page_words(Collection(service, "demo"))
    questions = [
        "What to do next",
        "do on its tests?",
        "What do readers say?",
        "What should be fixed?",
        "Which measure and threshold?",
    ]
    assert sorted(questions, key=words.index) == questions


def test_the_steps_lead_from_the_catalogue_to_watching(sqlite_server):
    collection = sqlite_server.new_collection()

    def next_step():
        standing = collection.get("standing")
        [step] = [each for each in standing["steps"] if each["name"] == standing["next"]] or [None]
        assert step is None or f"{step['title']} Next {step['text']}" in page_words(collection)
        return step and step["command"].split()[1]

    assert next_step() == "import-documents"
    collection.import_file("id,title\n" + "".join(f"{query},On {query}\n" for query in QUERIES), "documents")
    assert next_step() == "queries"
    queries = [{"query": query, "wanted": [query]} for query in QUERIES]
    ok(collection.request("PUT", "query-sets/titles", json={"queries": queries}), 201)
    assert next_step() == "run"
    post_run(collection, 10, hours_ago=30)
    assert next_step() == "check" and "“live” fails 30 queries" in page_words(collection)
    post_run(collection, 40, hours_ago=30, engine="tuned")
    assert next_step() == "watch" and "“tuned” is better than “live” on titles" in page_words(collection)
    post_run(collection, 10, hours_ago=1)
    assert next_step() is None
    post_run(collection, 0)
    assert next_step() == "check" and headline(collection).startswith("Search has got worse")


def test_the_steps_verdict_follows_each_new_grade(sqlite_server):
    collection, queries = sqlite_server.new_collection(), [{"query": query} for query in QUERIES]
    ok(collection.request("PUT", "query-sets/topics", json={"queries": queries}), 201)
    for engine in ("live", "tuned"):
        results = [each | {"documents": [{"id": engine}]} for each in queries]
        ok(collection.request("POST", "query-sets/topics/runs", json={"engine": engine, "results": results}), 201)

    def confirming():
        return next(each["text"] for each in collection.get("standing")["steps"] if each["name"] == "confirm")

    assert confirming().startswith("Judge a sample")
    for engine, value in (("live", 3), ("tuned", 0)):
        judged = {"document_id": engine, "grade": value, "relevant": value > 1, "origin": "staff"}
        collection.add([each | judged for each in queries])
    assert confirming().startswith("“tuned” is worse")


def test_the_demo_asks_for_the_judging_that_it_is_short_of(service):
    [step] = [each for each in Collection(service, "demo").get("standing")["steps"] if each["name"] == "confirm"]
    assert step["command"] == "searchroc compare demo popular live candidate" and step["text"].startswith("Judge")


def test_a_loss_on_one_set_is_not_hidden_by_a_later_run_of_another(sqlite_server):
    collection = with_known_items(sqlite_server)
    post_run(collection, 40, hours_ago=2)
    post_run(collection, 5, hours_ago=1, engine="tuned")
    ok(collection.request("PUT", "query-sets/log", json={"queries": [{"query": "soil"}]}), 201)
    for engine in ("live", "tuned"):
        results = [{"query": "soil", "documents": [{"id": engine}]}]
        ok(collection.request("POST", "query-sets/log/runs", json={"engine": engine, "results": results}), 201)
    assert "“tuned” is worse than “live” on titles" in page_words(collection)
    assert re.search(r"query_set=titles[^>]*>See the comparison", html_of(collection))
    post_run(collection, 5)
    assert "“tuned” is worse" not in page_words(collection)


def test_the_run_that_tuning_left_behind_is_no_test_of_the_live_engine(sqlite_server):
    collection = with_known_items(sqlite_server)
    ok(collection.request("PUT", "query-sets/log-held-out", json={"queries": [{"query": "soil"}]}), 201)
    ok(collection.request("POST", "query-sets/log-held-out/runs", json={"engine": "live", "results": []}), 201)
    post_run(collection, 38)
    assert headline(collection) == "The engine “live” found 38 of 40 known items in its top 10."


def test_the_overview_leaves_the_slow_analyses_for_later(sqlite_server):
    collection = sqlite_server.new_collection().add(weeks((4, 6)))
    assert "Which measure" not in html_of(collection) and "/plots/" not in html_of(collection)
    words = page_words(collection)
    assert "It does not change your search engine" in words and "Switch" not in words and "figures as a table" in words


def test_staff_judgements_are_not_readers_answers(service):
    judged = [grade(query, "b1", 3, document="Soil") for query in QUERIES]
    collection = service.new_collection().add(judged)
    words = page_words(collection)
    assert "40 judgements on 40 queries, of which 40 say relevant" in words
    assert "Readers found" not in words and "Has search changed" not in words
    assert "360 of 600 reports on 60 queries said yes" in page_words(collection.add(week_of_reports(1, 6)))


def test_a_test_collections_judgements_are_not_readers_answers(service):
    graded = [each | {"grade": int(each["relevant"])} for each in week_of_reports(1, 6)]
    words = page_words(service.new_collection().add(graded))
    assert "600 judgements on 60 queries" in words and "Readers found" not in words


def test_imported_runs_show_their_precision_and_no_share_of_their_copies(service):
    collection = service.new_collection()
    for engine in ("first", "second", "third"):
        import_trec_run(collection, engine)
    words = page_words(collection)
    for engine in ("first", "second", "third"):
        assert f"{engine} 20 0.300" in words
    assert "81%" not in words and "said yes" not in words and "said no" not in words


def test_an_imported_run_neither_joins_readers_answers_nor_raises_their_alarm(service):
    collection = service.new_collection().add(week_of_reports(30, 6) + week_of_reports(1, 6))
    collection.add([each | {"from_run": True, "relevant": False, "rank": 1} for each in week_of_reports(1, 6)])
    assert collection.get("check")["status"] == "ok"
    words = page_words(collection)
    assert "720 of 1,200 reports" in words and "leaves out 600 reports of imported runs" in words


def test_pending_reports_alone_show_their_answers_and_the_way_on(service):
    waiting = [{"query": "rice", "document_id": f"b{number}", "relevant": number == 0} for number in range(3)]
    words = page_words(service.new_collection().add(waiting))
    assert "Import the catalogue to score 3 waiting reports" in words
    assert "1 of 3 waiting reports on 1 query said yes" in words and "rice 2 of 3 said no" in words


@pytest.mark.parametrize("period", [{}, {"last": "14d"}], ids=["all time", "after the fall"])
def test_an_old_fall_is_told_until_it_is_mended(service, period):
    collection = service.new_collection().add(weeks((8, 7), (16, 3)))
    assert collection.get("check", **period)["status"] == "ok"
    words = page_words(collection, **period)
    assert "no recovery shows" in words and "found relevant fell from 70% to 30%" in words
    assert "No clear decline" not in words and "got worse" in headline(collection)


def test_a_mended_fall_is_history_and_the_plot_marks_both_changes(service):
    collection = service.new_collection().add(weeks((6, 7), (6, 3), (6, 7)))
    words = page_words(collection)
    assert "No clear decline" in words and "and later recovered" in words and "got worse" not in words
    labels = re.findall(r">([^<]+)</text>", collection.request("GET", "plots/trend.svg").text)
    assert "fell" in labels and "rose" in labels


def test_an_old_fall_of_the_area_is_neither_worse_search_nor_all_clear(service):
    blurred = [
        each | {"document": "other survey"} if number % 20 < 10 else each for number, each in enumerate(weeks((16, 6)))
    ]
    earlier = [each for ago in range(16, 24) for each in week_of_reports(1 + 7 * ago, 6, 21)]
    words = page_words(service.new_collection().add(earlier + blurred))
    assert "Word overlap tells less" in words and "No clear decline" not in words and "got worse" not in words


def test_stray_dates_do_not_squeeze_the_plot(service):
    reports = weeks((4, 6))
    strays = [reports[0] | {"reported_at": f"{year}-01-02T00:00:00Z"} for year in (1970, 2199)]
    collection = service.new_collection().add(reports + strays)
    drawn = collection.request("GET", "plots/trend.svg", params={"captions": False}).text
    years = {int(year) for year in re.findall(r" (\d{4})</text>", drawn)}
    assert years and all(abs(year - datetime.now(UTC).year) <= 1 for year in years)


def test_the_overview_and_measures_name_the_same_interchangeable_measures(service):
    demo = Collection(service, "demo")
    advised = demo.get("recommendation")
    shown = re.search(r'id="interchangeable">(.*?)\.<', html_of(demo, f"/measures?measure={advised['measure']}"))[1]
    assert re.split(", | and ", shown) == (advised["interchangeable"] or ["No other measure"])
    assert not advised["interchangeable"] or f"interchangeable with {shown}" in page_words(demo)


def test_the_heat_map_and_the_study_hold_the_adopted_measure(service):
    collection = service.new_collection(measure="query_coverage").add(week_of_reports(1, 6))
    assert "query_coverage" in collection.request("GET", "plots/equivalence.svg").text
    assert "query_coverage" in html_of(collection, "/measures").partition('id="study"')[2]


def test_a_new_report_or_setting_shows_at_once(service):
    collection = service.new_collection().add(week_of_reports(30, 7))
    assert "No recent reports" in page_words(collection)
    assert "Search got worse" in page_words(collection.add(week_of_reports(1, 3)))
    ok(collection.request("PATCH", json={"measure": "ochiai", "threshold": 0.123}))
    assert collection.get("recommendation")["explanation"].split("\n\n")[0] in page_words(collection)


@pytest.mark.parametrize(
    ("interval", "text"), [((0.55, 0.95), "Too little to grade"), ((0.65, 0.85), "Perhaps poor to good")]
)
def test_an_interval_over_most_grades_gets_none(interval, text):
    summary = SimpleNamespace(figures=SimpleNamespace(auc_interval=interval, queries=10), rough=True)
    assert verdicts.separation(summary).text == text


def test_a_listed_query_leads_on_to_the_engine_that_missed_it(service):
    collection = with_known_items(service)
    post_run(collection, 38)
    link = re.search(r'href="([^"]*/engine\?[^"]*)"', html_of(collection, "/query?query=topic39"))[1]
    assert service.http.get(link.replace("&amp;", "&")).status_code == 200


@pytest.mark.parametrize("query", [["soil", "rice"], "soil rice " * 8_000], ids=["list", "long"])
def test_a_failing_query_that_no_address_can_hold_leads_to_its_results(service, query):
    collection = service.new_collection().add([{"query": query, "document": "coral reefs", "relevant": False}])
    link = re.search(r'href="([^"]*/query\?[^"]*)"', html_of(collection))[1]
    assert "coral reefs" in service.http.get(link.replace("&amp;", "&")).text
