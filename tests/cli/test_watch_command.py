"""`searchroc watch` against a real service, a stand-in engine and a webhook."""

import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta

import click
import pytest

from searchroc.cli.watch import watch
from searchroc.cli.watcher import Watcher
from searchroc.engines.watching import load_watch_file
from tests.cli.running import printed, run
from tests.cli.watching import TOKEN, receiving, watch_table
from tests.client.relay import closed_port
from tests.engines.stand_in import JSON_API, Reply, StandIn, hits
from tests.support.server import environment, ok

WORSE, WELL, UNCHECKED = "Search has got worse", "Search is well again", "Search could not be checked"
NOON = datetime(2031, 1, 6, 12, tzinfo=UTC)


def healthy(request):
    return hits(request.params["q"].split()[0])


@pytest.fixture
def receiver(tmp_path, monkeypatch):
    with receiving(tmp_path) as server:
        monkeypatch.setenv("ALARM_URL", server.address)
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("TZ", "UTC")
        yield server


@pytest.fixture
def engine(tmp_path):
    with StandIn(tmp_path) as server:
        server.reply = healthy
        yield server
        server.shutdown()


@pytest.fixture
def library(sqlite_server):
    collection = sqlite_server.new_collection()
    queries = [{"query": f"b{n} <!channel>", "wanted": [f"b{n}"], "count": n + 1} for n in range(12)]
    ok(collection.request("PUT", "query-sets/known", json={"queries": queries}), 201)
    return collection


@pytest.fixture
def file(library, engine, receiver):
    return engine.engine_file(JSON_API + watch_table(library.name, "known"))


def once(service, target, *flags):
    result = run(service, "watch", target, "--once", *flags)
    assert TOKEN not in result.output
    return result.exit_code


@pytest.fixture
def started(library, file, tmp_path):
    """Each call is a restart, which gives the function that takes a step at a given time."""

    def start(url=library.server.url):
        options = {"url": url, "key": None, "timeout": 30}
        return Watcher(load_watch_file(file), tmp_path / "state", None, options).step

    with click.Context(watch):
        yield start


def runs_in(library):
    return library.get("query-sets/known/runs")["items"]


def test_one_message_when_search_breaks_and_one_when_it_is_mended(library, engine, receiver, file):
    assert (once(library.server, file), receiver.take()) == (0, [])
    engine.reply = hits("another")
    assert [once(library.server, file), once(library.server, file)] == [2, 2]
    [alarm] = receiver.take()
    assert (alarm["title"], alarm["type"]) == (f"{WORSE}: live in {library.name}", "failure")
    cause, busiest, *others, link = alarm["message"].splitlines()
    assert "found in the top 10 fell from 100% to 0%" in cause
    assert busiest == "- 'b11 ‹!channel›': its record left the top 10" and len(others) == 4
    assert "Its record is missing" in library.server.http.get(link).text

    engine.reply = healthy
    assert [once(library.server, file), once(library.server, file)] == [0, 0]
    assert receiver.titles() == [WELL]


def test_an_outage_gives_its_cause_and_a_link_that_people_can_reach(library, engine, receiver, file):
    once(library.server, file)
    engine.reply = Reply("index is locked", 500)
    assert once(library.server, file, "--dashboard", "https://searchroc.example/") == 2
    [alarm] = receiver.take()
    assert "HTTP 500" in alarm["message"] and "\nhttps://searchroc.example/collections/" in alarm["message"]


def test_its_own_failures_are_messages_too(library, engine, receiver, file):
    with closed_port() as url:
        assert once(url, file) == 3
    assert "cannot reach" in receiver.take()[0]["message"]
    engine.reply = Reply("", 404)
    assert once(library.server, file) == 3
    assert "Nothing was stored" in receiver.take()[0]["message"] and runs_in(library) == []


def test_an_unknown_set_stops_no_other_and_a_fall_outranks_it(library, engine, receiver):
    file = engine.engine_file(JSON_API + watch_table(library.name, "knwon", "known"))
    assert (once(library.server, file), receiver.titles()) == (3, [UNCHECKED])
    engine.reply = hits()
    assert (once(library.server, file), receiver.titles()) == (2, [WORSE])


def test_the_catalogue_is_reloaded_first_and_a_truncated_export_is_no_all_clear(library, engine, receiver, tmp_path):
    table = watch_table(library.name, "known", catalogue="export.csv") + 'catalogue_options = { columns = "id=no" }'
    file = engine.engine_file(JSON_API + table)
    assert once(library.server, file) == 3 and "export.csv" in receiver.take()[0]["message"]
    for records, status, words in ((12, 0, "OK"), (11, 0, None), (2, 3, "Check that its export is whole")):
        (tmp_path / "export.csv").write_text("no,title\n" + "".join(f"b{n},Title\n" for n in range(records)))
        assert once(library.server, file) == status
        assert [words in each["message"] for each in receiver.take()] == ([True] if words else [])


def test_a_retired_engine_is_not_asked_and_its_alarm_ends(library, engine, receiver, file):
    once(library.server, file)
    engine.reply = hits()
    once(library.server, file)
    printed(library.server, "runs", "retire", library.name, "live")
    assert (once(library.server, file), len(runs_in(library))) == (0, 2)
    assert receiver.titles() == [WORSE, "The engine is retired, and its alarms have ended"]


def test_a_restart_neither_skips_a_night_nor_repeats_a_round_or_a_message(library, engine, receiver, started):
    started()(NOON)
    engine.reply = hits()
    assert started()(NOON + timedelta(hours=14, minutes=59, seconds=30)) == 30
    assert len(runs_in(library)) == 1
    for hours in (20, 21):  # it was down at 3 am
        started()(NOON + timedelta(hours=hours))
    assert (len(runs_in(library)), receiver.titles()) == (2, [WORSE])


def test_a_lasting_fault_gets_a_reminder_each_week(engine, receiver, started):
    step = started()
    step(NOON)
    engine.reply = hits()
    sent = {day: (step(NOON + timedelta(days=day)), receiver.titles())[1] for day in (1, 7, 8, 9, 14, 15)}
    assert sent == {1: [WORSE], 7: [], 8: [f"Reminder. {WORSE}"], 9: [], 14: [], 15: [f"Reminder. {WORSE}"]}


def test_a_round_that_did_not_reach_the_service_stays_due(library, receiver, started):
    with closed_port() as url:
        assert started(url)(NOON) == 300
    started()(NOON + timedelta(minutes=5))
    assert (len(runs_in(library)), receiver.titles()) == (1, [UNCHECKED, WELL])


def test_a_message_is_sent_again_only_to_the_address_that_did_not_take_it(library, engine, receiver, started, tmp_path):
    with receiving(tmp_path) as second:
        engine.engine_file(JSON_API + watch_table(library.name, "known", notify=["${ALARM_URL}", second.address]))
        started()(NOON)
        engine.reply, second.reply = hits(), Reply("", 400)
        assert started()(NOON + timedelta(days=1)) == 300 and second.take()
        second.reply = Reply("ok")
        for minutes in (5, 10):
            started()(NOON + timedelta(days=1, minutes=minutes))
        assert (receiver.titles(), second.titles(), len(runs_in(library))) == ([WORSE], [WORSE], 2)


def test_a_file_that_is_broken_later_is_a_message_and_costs_no_night(library, receiver, started, file):
    step = started()
    file.write_text("name =")
    step(NOON)
    assert "not valid TOML" in receiver.take()[0]["message"] and len(runs_in(library)) == 1


def test_the_schedule_goes_by_the_local_clock(file, monkeypatch):
    monkeypatch.setenv("TZ", "Europe/Helsinki")
    assert load_watch_file(file).next_round(NOON) == datetime(2031, 1, 7, 1, tzinfo=UTC)


def test_an_engine_that_hangs_holds_up_no_other(library, engine, receiver, file, tmp_path):
    def until_the_other_has_told(request):
        return healthy(request) if told.wait(30) else Reply("", 500)

    told = threading.Event()
    with StandIn(tmp_path) as dead:
        dead.reply, engine.reply = Reply("", 404), until_the_other_has_told
        receiver.reply = lambda _: told.set() or Reply("ok")
        (tmp_path / "later.toml").write_text(file.read_text().replace(engine.url, dead.url).replace("live", "other"))
        (tmp_path / "unwatched.toml").write_text('name = "tuned"\nkind = "solr"\nurl = "${UNSET}"')
        assert once(library.server, tmp_path) == 3
        dead.shutdown()
    assert [(each["engine"], each["failed_queries"]) for each in runs_in(library)] == [("live", 0)]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"schedule": "0 25 * * *"}, "`watch.schedule`: bad hour"),
        ({"notify": [f"https://127.0.0.1/{TOKEN}"]}, "entry 1 of `watch.notify` is no address"),
        ({"notify": f"json://127.0.0.1/{TOKEN}"}, "`watch.notify`: write a list"),
        ({"notify": ["${UNSET_URL}"]}, "${UNSET_URL}, but that environment variable is empty"),
        ({"query_sets": []}, "`watch.query_sets`"),
        ({"catalog": "export.mrc"}, "Did you mean 'catalogue'?"),
    ],
)
def test_a_broken_file_is_refused_at_the_start_with_its_name_and_cause(engine, receiver, keys, cause):
    file = engine.engine_file(JSON_API + watch_table("library", "known", **keys))
    result = run(engine, "watch", file.parent)
    assert result.exit_code == 3 and str(file) in result.output and cause in result.output
    assert TOKEN not in result.output and engine.requests == []


def test_nothing_to_watch_is_no_all_clear(engine, receiver):
    assert once(engine, engine.engine_file()) == once(engine, engine.folder) == 3


def test_a_trial_message_says_whether_it_was_taken_and_nothing_is_run(engine, receiver, file):
    sent = run(engine, "watch", file, "--test-notification")
    assert (sent.exit_code, receiver.titles(), engine.requests) == (0, ["Trial message"], [])
    receiver.reply = Reply(TOKEN, 403)
    refused = run(engine, "watch", file, "--test-notification")
    assert refused.exit_code == 3 and "entry 1 of `notify` (JSON) did not take" in refused.output
    assert TOKEN not in sent.output + refused.output


@pytest.mark.slow
def test_left_running_it_keeps_to_its_schedule_and_ends_when_told(library, engine, receiver):
    file = engine.engine_file(JSON_API + watch_table(library.name, "known", schedule="* * * * * *"))  # each second
    command = [sys.executable, "-m", "searchroc", "watch", file.parent, "--url", library.server.url]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 120
            while not receiver.requests and time.monotonic() < deadline:
                engine.reply = hits() if runs_in(library) else healthy
                time.sleep(0.1)
        finally:
            process.send_signal(signal.SIGINT)
    assert (process.returncode, receiver.titles()) == (0, [WORSE])
