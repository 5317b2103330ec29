"""`searchroc run` against a real service and a stand-in engine."""

import json
import shlex

import pytest

from tests.cli.running import answer, complaint, printed, run
from tests.client.relay import Relay, lose_answer, pass_on
from tests.engines.stand_in import JSON_API, Reply, StandIn, hits
from tests.support.server import ok

QUERIES = {"queries": [{"query": "soil", "query_id": "1"}, {"query": "c++"}, {"query": 'a "b'}]}
SECRET = "Zq7-very-secret"
WITH_SECRET = JSON_API + 'title = "title"\nhits = "total"\nheaders = { Authorization = "Bearer ${ENGINE_KEY}" }'


def reply(request):
    return {
        "soil": Reply({"hits": [{"id": "b1", "title": "Soils\x1b[2J"}, {"id": "b2"}], "total": 2}),
        "c++": hits(),
        'a "b': Reply(f"bad quote, {request.headers.get('Authorization')}", 400),
    }[request.params["q"]]


@pytest.fixture
def engine(tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_KEY", SECRET)
    monkeypatch.chdir(tmp_path)
    with StandIn(tmp_path) as server:
        server.reply = reply
        yield server
        server.shutdown()


@pytest.fixture
def library(sqlite_server):
    collection = sqlite_server.new_collection()
    ok(collection.request("PUT", "query-sets/popular", json=QUERIES), 201)
    return collection


def arguments(library, engine, *flags):
    return library.server, "run", library.name, "popular", engine.engine_file(WITH_SECRET), *flags


def stored(library):
    return library.get("query-sets/popular/runs")["items"]


def test_a_run_is_stored_with_its_empty_and_failed_queries_and_no_secret(library, engine):
    output = printed(*arguments(library, engine))
    [only] = stored(library)
    assert f"Stored the run {only['id']} of live: 3 queries, 1 empty, 1 failed." in output
    assert "HTTP 400" in output
    assert "c++" in library.server.http.get(output.split("See what fails, and why: ")[1].strip()).text
    figures = json.dumps(library.get(f"runs/{only['id']}"))
    assert "bad quote, Bearer ${ENGINE_KEY}" in figures and SECRET not in figures + output
    assert engine.requests[0].headers["Authorization"] == f"Bearer {SECRET}"
    assert [path.name for path in engine.folder.iterdir()] == ["engine.toml"]


def test_only_the_first_run_and_one_with_accept_become_the_accepted_one(library, engine):
    engine.reply = Reply({"hits": [{"id": "b1"}], "total": 1})
    receipts = [answer(*arguments(library, engine, *flags)) for flags in ([], [], ["--accept"])]
    assert [each["accepted"] for each in receipts] == [True, False, True]


def test_depth_cuts_a_longer_list_and_a_shorter_one_gets_a_note(library, engine):
    engine.reply = Reply({"hits": [{"id": number} for number in range(10)], "total": 500})
    cut, short = (answer(*arguments(library, engine, "--depth", depth)) for depth in (3, 50))
    assert (cut["depth"], short["depth"]) == (3, 10)
    assert ["shallow_run" in json.dumps(each["notes"]) for each in (cut, short)] == [False, True]


def test_a_dry_run_shows_one_request_and_stores_nothing(library, engine):
    engine.reply = Reply({"hits": [{"id": "b1", "title": "Soils\x1b[2J"}], "total": 31})
    output = printed(*arguments(library, engine, "--dry-run"))
    assert f"GET {engine.url}{engine.requests[0].target}\n" in output
    assert "Authorization: Bearer ${ENGINE_KEY}" in output
    assert "Read 1 result of 31" in output and r"1. id b1  Soils\x1b[2J" in output

    engine.reply = Reply("<html>")
    failure = run(*arguments(library, engine, "--dry-run"))
    assert failure.exit_code == 1 and "GET " in failure.stdout and "an HTML page" in failure.stderr
    assert len(engine.requests) == 2 and stored(library) == []


def test_when_every_query_of_a_first_attempt_fails_nothing_is_stored(library, engine):
    engine.reply = Reply("<html><title>Sign in</title></html>")
    assert 'an HTML page titled "Sign in"' in complaint(*arguments(library, engine))
    assert stored(library) == []


@pytest.mark.parametrize("outage", [Reply("", 500), Reply("", 503, {"Retry-After": "3600"})])
def test_an_outage_is_stored_after_a_few_requests_and_is_degraded_that_night(library, engine, outage):
    ok(library.request("PUT", "query-sets/popular", json={"queries": [{"query": f"q{n}"} for n in range(40)]}))
    engine.reply = hits("b1")
    printed(*arguments(library, engine))
    engine.reply, engine.requests = outage, []
    assert "with 40 of 40 queries failed" in complaint(*arguments(library, engine, "--accept"))
    assert len(engine.requests) <= 10
    assert [(each["failed_queries"], each["accepted"]) for each in stored(library)] == [(40, False), (0, True)]
    assert run(library.server, "check", library.name, "--query-set", "popular").exit_code == 2


def test_an_engines_error_blames_its_file_and_not_the_flags_for_the_service(library, engine):
    engine.reply = lambda request: hits("b1") if request.params["q"] == "soil" else Reply("", 404)
    output = printed(*arguments(library, engine))
    assert "HTTP 404 (check 'url')" in output and "--url" not in output


def test_a_saved_run_that_was_stored_after_all_is_not_stored_twice(library, engine):
    with Relay(library.server) as relay:
        relay.mishaps += [pass_on, pass_on, lose_answer]
        advice = complaint(relay, *arguments(library, engine)[1:]).partition("store it with: searchroc ")[2]
    assert "is stored already" in complaint(library.server, *shlex.split(advice))
    assert len(stored(library)) == 1


def test_the_engine_is_not_asked_for_an_unknown_set(library, engine):
    assert "Did you mean 'popular'?" in complaint(library.server, "run", library.name, "populr", engine.engine_file())
    assert engine.requests == []


def test_a_run_that_cannot_be_posted_is_saved_with_the_command_that_stores_it(library, engine):
    def delete_the_set_meanwhile(request):
        library.request("DELETE", "query-sets/popular")
        return reply(request)

    printed(*arguments(library, engine))
    engine.reply = delete_the_set_meanwhile
    message = complaint(*arguments(library, engine, "--accept"))
    [saved] = engine.folder.glob("searchroc-run-*.json")
    assert SECRET not in saved.read_text() and saved.stat().st_mode & 0o077 == 0

    ok(library.request("PUT", "query-sets/popular", json=QUERIES), 201)
    engine.reply = reply
    first = answer(*arguments(library, engine))
    printed(library.server, *shlex.split(message.partition("store it with: searchroc ")[2]))
    [rescued] = [each for each in stored(library) if each["id"] != first["id"]]
    assert (rescued["empty_queries"], rescued["failed_queries"], rescued["accepted"]) == (1, 1, True)
