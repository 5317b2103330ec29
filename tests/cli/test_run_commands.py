"""From two runs to a verdict and an alarm, as a librarian would go."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from searchroc.cli import main
from tests.support.app import App
from tests.support.server import ok, refused

QUERIES = ["=1+1", "'tis", "007", '["a"]', *(f"query {n}" for n in range(46))]


def post_run(collection, engine, ids):
    results = [{"query": query, "documents": [{"id": each, "title": "@title"} for each in ids]} for query in QUERIES]
    return ok(collection.request("POST", "query-sets/log/runs", json={"engine": engine, "results": results}), 201)


@pytest.fixture
def server(database_url):
    """Not the shared one: a scrape covers only 100 collections."""
    with App(database_url) as own:
        yield own


@pytest.fixture
def searchroc(collection):
    ok(collection.request("PUT", "query-sets/log", json={"queries": [{"query": each} for each in QUERIES]}), 201)
    post_run(collection, "live", ["-1", "01"])
    post_run(collection, "new", ["good", "01"])

    def run(command, *arguments):
        done = CliRunner().invoke(
            main, [command, collection.name, *map(str, arguments), "--url", collection.server.url]
        )
        return done.exit_code, done.output

    return run


def test_a_filled_in_sheet_imports_as_staff_grades_and_settles_the_comparison(searchroc, collection, tmp_path):
    status, said = searchroc("compare", "log", "live", "new")
    assert status == 3 and said.startswith("NEEDS_JUDGEMENTS") and "searchroc to-judge" in said
    ids = " ".join(collection.get("query-sets/log/runs", engine=each)["items"][0]["id"] for each in ("live", "new"))
    assert f"log {ids} --k 10 --output" in said

    sheet = tmp_path / "sheet.csv"
    status, said = searchroc("to-judge", "log", "live", "new", "--output", sheet, "--judge", "a judge")
    assert status == 0 and "Wrote 100 results" in said and f"searchroc import {collection.name} {sheet}" in said
    assert f"searchroc compare {collection.name} log {ids}" in said and "The top 10 changed for 100%" in said
    rows = list(csv.DictReader(io.StringIO(sheet.read_text())))
    assert len(rows) == 100 and not any(cell.startswith(("=", "@", "-")) for row in rows for cell in row.values())
    with sheet.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"grade": 3 if row["document_id"] == "good" else 1} for row in rows)
    assert searchroc("to-judge", "log", "live", "--output", sheet)[0] == 1

    assert searchroc("import", sheet)[0] == 0
    stored = collection.get("reports")["items"]
    assert {(each["origin"], each["grade"], each["relevant"]) for each in stored} == {
        ("staff", 3, True),
        ("staff", 1, False),
    }
    assert collection.get("query-sets/log/to-judge", baseline="live", candidate="new")["total"] == 0
    assert "only the header" in searchroc("to-judge", "log", "live", "new", "--output", tmp_path / "rest.csv")[1]
    status, said = searchroc("compare", "log", "live", "new")
    assert status == 0 and said.startswith("BETTER") and "Greatest wins" in said
    status, said = searchroc("compare", "log", "new", "live", "--json")
    assert (status, json.loads(said)["verdict"]) == (2, "worse")


@pytest.mark.parametrize(("failures", "status"), [(1, 0), (2, 3), (50, 2)])
def test_a_candidate_that_fails_does_not_pass_a_build(searchroc, collection, failures, status):
    answers = [{"query": query, "document_id": each, "origin": "staff"} for query in QUERIES for each in ("good", "-1")]
    collection.add([each | {"relevant": True, "grade": 3 if each["document_id"] == "good" else 1} for each in answers])
    results = [{"query": query, "error": "timed out"} for query in QUERIES[:failures]]
    results += [{"query": query, "documents": [{"id": "good"}]} for query in QUERIES[failures:]]
    ok(collection.request("POST", "query-sets/log/runs", json={"engine": "broken", "results": results}), 201)
    exited, said = searchroc("compare", "log", "live", "broken", "--k", "1", "--json")
    assert (exited, json.loads(said)["candidate_failed"]) == (status, failures)


def test_compare_tells_of_each_run_before_it_asks_for_judgements(searchroc, collection):
    results = [{"query": query, "documents": [{"id": "good"}] * (at >= 31)} for at, query in enumerate(QUERIES)]
    ran_at = datetime.now(UTC) - timedelta(days=60, hours=1)
    run = {"engine": "old", "results": results, "ran_at": ran_at.isoformat()}
    ok(collection.request("POST", "query-sets/log/runs", json=run), 201)
    status, said = searchroc("compare", "log", "live", "old")
    before_asking = said[: said.index("to-judge")]
    assert status == 3 and f"'old' ran on {ran_at:%Y-%m-%d %H:%M} UTC, 60 days ago" in before_asking
    assert "It found nothing for 31 of 50 queries, and failed on 0" in before_asking


def test_a_mistake_exits_with_3(searchroc, collection):
    for arguments, cause in [
        (("compare", "log", "live", "nwe"), "no engine or run 'nwe'"),
        (("compare", "log", "live"), "CANDIDATE"),
        (("check", "--query-set", "log"), "--engine"),
        (("check", "--query-set", "log", "--min-auc", "0.7"), "--min-auc"),
        (("check", "--k", "5"), "--k needs --query-set"),
    ]:
        status, said = searchroc(*arguments)
        assert status == 3 and said.startswith("UNKNOWN") and cause in said
    assert "`baseline`" in refused(collection.request("GET", "query-sets/log/to-judge"), 422)


def test_the_check_and_the_gauges_follow_the_latest_run(searchroc, collection):
    def gauge(name):
        labels = f'{{collection="{collection.name}",engine="live",query_set="log"}}'
        lines = collection.server.http.get("/metrics").text.splitlines()
        return next(float(line.split()[-1]) for line in lines if line.startswith(f"searchroc_run_{name}{labels}"))

    check = ("check", "--query-set", "log", "--engine", "live")
    assert (searchroc(*check, "--quiet"), gauge("degraded")) == ((0, ""), 0)
    broken = post_run(collection, "live", [])
    status, said = searchroc(*check)
    assert (status, gauge("degraded"), gauge("empty")) == (2, 1, 1)
    assert said.startswith(f"DEGRADED {collection.name}/log: ") and said.count("\n") == 1
    table = collection.request("GET", f"runs/{broken['id']}/queries", params={"show": "lost", "format": "csv"})
    assert len(table.text.splitlines()) == 1 + len(QUERIES)
    post_run(collection, "live", ["other"])
    assert (searchroc(*check)[0], gauge("insufficient_data")) == (3, 1)
