"""The demo shows what testing an engine gives, and its own search can be run."""

from datetime import UTC, datetime, timedelta

import pytest

from searchroc.demo.catalogue import SAMPLE_QUERIES
from searchroc.engines.asking import ask_all
from searchroc.engines.engine import load_engine
from tests.cli.running import answer
from tests.engines.examples import adapted
from tests.engines.stand_in import queries
from tests.support.server import Collection, ok, refused

pytestmark = pytest.mark.slow


@pytest.fixture
def demo(demo_server):
    return Collection(demo_server, "demo")


@pytest.mark.parametrize("query_set", ["popular", "known-items"])
def test_the_live_engine_has_four_weeks_of_runs_with_a_fault_that_was_mended(demo, query_set):
    runs = demo.get(f"query-sets/{query_set}/runs", engine="live")["items"]
    assert len(runs) == 28
    assert timedelta() <= datetime.now(UTC) - datetime.fromisoformat(runs[0]["ran_at"]) < timedelta(hours=25)
    assert demo.get(f"query-sets/{query_set}/check", engine="live")["status"] == "ok"
    assert demo.get(f"runs/{runs[10]['id']}")["ndcg"] < demo.get(f"runs/{runs[0]['id']}")["ndcg"] - 0.1


def test_the_comparison_is_begun_and_left_for_the_visitor_to_judge(demo):
    comparison = demo.get("query-sets/popular/comparison", baseline="live", candidate="candidate")
    assert comparison["verdict"] == "needs_judgements" and comparison["wins"] > comparison["losses"] > 0
    [item] = demo.get("query-sets/popular/to-judge", baseline="live", candidate="candidate", limit=1)["items"][:1]
    record = demo.get(f"documents/{item['document_id']}")
    assert record["author"] and record["year"] and "simulated" in record["summary"]


@pytest.mark.parametrize(("example", "engine"), [("demo", "live"), ("demo-candidate", "candidate")])
def test_running_an_example_file_repeats_the_stored_run(demo, tmp_path, example, engine):
    before = demo.get("query-sets/popular/runs", engine=engine)["items"][0]
    file = adapted(example, tmp_path, f"{demo.server.url}/demo/search")
    new = answer(demo.server, "run", "demo", "popular", file)
    comparison = demo.get("query-sets/popular/comparison", baseline=before["id"], candidate=new["id"])
    ok(demo.request("DELETE", f"runs/{new['id']}"), 204)
    assert (new["engine"], new["failed_queries"], comparison["changed"]) == (engine, 0, 0)


def test_the_broken_configuration_raises_the_alarm_that_the_page_promises(demo, tmp_path):
    file = adapted("demo", tmp_path, f"{demo.server.url}/demo/search", [('tion = "live"', 'tion = "broken"')])
    new = answer(demo.server, "run", "demo", "known-items", file)
    status = demo.get("query-sets/known-items/check", engine="live")["status"]
    ok(demo.request("DELETE", f"runs/{new['id']}"), 204)
    assert status == "degraded"


def test_only_the_candidate_knows_synonyms_and_forgives_typos(demo, tmp_path):
    def titles(example):
        engine = load_engine(adapted(example, tmp_path, f"{demo.server.url}/demo/search"))
        results = ask_all(engine, queries("mucoviscidosis", "malarria"), 1)
        return [" ".join(document["title"].lower() for document in each.documents) for each in results]

    assert titles("demo")[1] == "" and "cystic" not in titles("demo")[0]
    synonym, typo = titles("demo-candidate")
    assert "cystic fibrosis" in synonym and "malaria" in typo


def test_the_page_and_the_json_are_one_search(demo_server):
    for query in SAMPLE_QUERIES:
        results = ok(demo_server.http.get("/demo/search", params={"q": query}))["results"]
        page = demo_server.http.get("/demo", params={"q": query}).text
        assert len(results) == 10 and all(f'data-searchroc-id="{each["id"]}"' in page for each in results)


def test_a_wrong_request_is_refused_in_json(demo_server, sqlite_server):
    assert "'candidate'" in refused(demo_server.http.get("/demo/search?q=rice&configuration=new"), 422)
    assert "--demo" in refused(sqlite_server.http.get("/demo/search?q=rice"), 404)
