"""A live engine is asked gently, a hopeless run ends early, and no secret gets out."""

import base64
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from searchroc.engines.asking import RunAbandoned, ask_one
from searchroc.engines.engine import load_engine
from searchroc.errors import InvalidInput, TryLater
from tests.engines.stand_in import JSON_API, Reply, Trickle, hits, queries
from tests.support.programs import free_port

SECRET = 'Zq7/x+9 "w&k'


def number_of(request):
    return int(request.params["q"])


def test_results_come_in_order_and_a_failure_spoils_no_other(stand_in):
    stand_in.reply = lambda request: [hits(number_of(request)), hits(), Reply("", 500)][number_of(request) % 3]
    results = stand_in.ask_many(120)
    assert [each.query for each in results] == [str(number) for number in range(120)]
    assert [each.documents[0]["id"] for each in results[::3]] == [each.query for each in results[::3]]
    assert {(each.error, len(each.documents)) for each in results[1::3]} == {(None, 0)}
    assert {each.error for each in results[2::3]} == {"HTTP 500"}
    assert len(stand_in.requests) == 120


def test_as_many_ask_at_once_as_the_file_says_and_no_more(stand_in):
    together, askers = threading.Barrier(2, timeout=30), threading.Semaphore(2)

    def reply(_):
        if not askers.acquire(blocking=False):
            return Reply("", 500)
        together.wait()
        askers.release()
        return hits("b1")

    stand_in.reply = reply
    assert not any(each.error for each in stand_in.ask_many(20, JSON_API + "concurrency = 2"))


def test_requests_keep_to_the_rate_in_the_file(stand_in):
    started = time.monotonic()
    stand_in.ask_many(5, JSON_API + "per_second = 20")
    assert time.monotonic() - started >= 0.2


def test_retry_after_is_waited_out_and_not_counted_as_latency(stand_in):
    times = []

    def reply(_):
        times.append(time.monotonic())
        return hits("b1") if len(times) > 1 else Reply("", 429, {"Retry-After": "1"})

    stand_in.reply = reply
    result = stand_in.ask()
    assert result.error is None and times[1] - times[0] >= 1
    assert result.milliseconds <= (time.monotonic() - times[0] - 1) * 1000 + 0.1


@pytest.mark.parametrize(
    "wait", ["3600", format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)], ids=["seconds", "date"]
)
def test_an_engine_that_wants_a_long_rest_gets_it(stand_in, wait):
    stand_in.reply = Reply("", 503, {"Retry-After": wait})
    with pytest.raises(TryLater, match="asks not to be searched"):
        stand_in.ask_many(500)
    assert len(stand_in.requests) <= 4


def test_a_query_that_stays_refused_fails_after_three_attempts(stand_in):
    stand_in.reply = Reply("", 429, {"Retry-After": "0"})
    assert stand_in.ask().error == "HTTP 429" and len(stand_in.requests) == 3


def test_a_slow_answer_is_a_time_out_and_is_not_asked_for_again(stand_in):
    finished = threading.Event()
    stand_in.reply = lambda _: finished.wait(30) and hits("b1")
    assert "timed out after 0.2 s" in stand_in.ask(settings=JSON_API + "timeout = 0.2").error
    finished.set()
    assert len(stand_in.requests) <= 1


def test_the_timeout_covers_headers_that_come_a_byte_at_a_time(stand_in):
    stand_in.reply = Trickle()
    assert "timed out after 0.2 s" in stand_in.ask(settings=JSON_API + "timeout = 0.2").error
    stand_in.reply.finished.set()


def test_a_socks_proxy_is_used_and_an_unknown_kind_is_named(stand_in, monkeypatch):
    for name in ("all_proxy", "http_proxy", "no_proxy", "HTTP_PROXY", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    stand_in.url = "http://engine.invalid"  # only the proxy would look it up
    with socket.create_server(("127.0.0.1", 0)) as proxy, ThreadPoolExecutor() as threads:
        proxy.settimeout(30)
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.getsockname()[1]}")
        asking = threads.submit(stand_in.ask)
        with proxy.accept()[0] as connection:
            assert connection.recv(3) == b"\x05\x01\x00"  # the greeting of SOCKS 5
        assert "cannot connect to engine.invalid" in asking.result().error
    monkeypatch.setenv("ALL_PROXY", "socks4://ann:hunter2@127.0.0.1")
    with pytest.raises(InvalidInput, match=r"^ALL_PROXY[^@]*$"):
        stand_in.ask()


def test_an_engine_that_is_not_running_is_named(stand_in):
    stand_in.url = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(RunAbandoned, match=r"cannot connect to 127\.0\.0\.1:\d+ \(Connection refused\)"):
        stand_in.ask_many(3)


@pytest.mark.parametrize(
    ("reply", "finding", "requests"),
    [
        (Reply("", 400), "the first 10 queries all failed", 10),
        (lambda request: Reply({"hits": [{"key": 1}] * (number_of(request) % 2)}), "no result could be read", 10),
        (lambda request: hits("b1") if number_of(request) < 10 else Reply("", 502), "stopped answering", 110),
        (lambda request: hits("b1") if number_of(request) < 10 else Reply("", 500), "stopped answering", 110),
    ],
)
def test_a_hopeless_run_ends_early(stand_in, reply, finding, requests):
    stand_in.reply = reply
    with pytest.raises(RunAbandoned, match=finding):
        stand_in.ask_many(1_000)
    assert len(stand_in.requests) == requests


def test_an_index_that_has_lost_its_records_gives_a_run_to_alarm_on(stand_in):
    stand_in.reply = hits()
    assert len(stand_in.ask_many(30)) == 30


@pytest.mark.parametrize(
    ("settings", "path"),
    [
        ("headers = { Authorization = 'Bearer ${SECRET}' }", "/"),
        (f"headers = {{ X-Tenant = '{SECRET}' }}", "/"),
        (f"headers = {{ Authorization = 'Basic {base64.b64encode(b'ann:' + SECRET.encode()).decode()}' }}", "/"),
        (f"username = 'ann'\npassword = '{SECRET}'", "/"),
        ("body = { anything = ['${SECRET}'] }", "/"),
        (f"body = {{ login = {{ password = '{SECRET}' }} }}", "/"),
        ("", "/?apikey=Zq7%2Fx%2B9+%22w%26k"),
        ("", "/?who=${SECRET}"),
        ("", "/${SECRET}/search"),
    ],
)
@pytest.mark.parametrize("status", [200, 400])
def test_a_secret_is_in_no_error_and_no_shown_request(stand_in, monkeypatch, settings, path, status):
    monkeypatch.setenv("SECRET", SECRET)
    engine = load_engine(stand_in.engine_file(JSON_API + settings, path))
    shown = engine.shown_request("soil", 20)
    for padding in ("", "." * 355):  # the second puts the secret across the place where an error is cut
        stand_in.reply = lambda sent, padding=padding: Reply({"error": f"{padding} {SECRET} {sent}"}, status)
        shown.append(ask_one(engine, queries("soil")[0], 20).error)
    assert "soil" in shown[0] and "soil" in shown[-2]
    assert not any(part in text for text in shown for part in ("Zq7", "w&k", "w%26k", "YW5uOl"))


def test_a_password_in_the_url_is_sent_but_not_shown(stand_in):
    stand_in.url = stand_in.url.replace("//", "//ann:hunter%402@")
    stand_in.reply = Reply("wrong password hunter@2", 401)
    assert "hunter" not in stand_in.ask().error + str(load_engine(stand_in.engine_file()).shown_request("soil", 20))
    assert stand_in.requests[0].headers["Authorization"] == f"Basic {base64.b64encode(b'ann:hunter@2').decode()}"
