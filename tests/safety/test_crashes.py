"""No acknowledged report is lost, and none counts twice, whatever dies."""

import json
import signal
import socket
from contextlib import closing

import pytest

from tests.safety.helpers import assert_unavailable, client, report, unfinished_post, wait_until
from tests.safety.recount import assert_equals_recount
from tests.safety.traffic import Traffic
from tests.support.postgres import Postgres
from tests.support.programs import need_program
from tests.support.server import Server, ok

pytestmark = pytest.mark.slow


def test_kill_9_five_times_during_mixed_writes(database_url):
    with Server(database_url) as server:
        collection = server.new_collection(analyzer="plain")
        with Traffic([server], collection.path) as traffic:
            for _ in range(5):
                traffic.wait_for_rounds()
                server.restart(signal.SIGKILL)
            traffic.wait_for_rounds()
        assert traffic.resent >= 5
        assert_equals_recount(collection, traffic.expected)


@pytest.fixture
def own_postgres():
    need_program("initdb")
    with closing(Postgres()) as cluster:
        yield cluster


def test_postgresql_crashes_and_restarts_under_a_running_service(own_postgres):
    with Server(own_postgres.new_database()) as server:
        collection = server.new_collection(analyzer="plain")
        with Traffic([server], collection.path) as traffic:
            for mode in ("immediate", "fast"):
                traffic.wait_for_rounds()
                own_postgres.stop(mode)
                try:
                    assert_unavailable(collection.request("POST", "reports", json=report(document_id="refused")))
                    assert_unavailable(collection.request("GET", "auc"))
                    assert_unavailable(server.http.get("/readyz"))
                    ok(server.http.get("/healthz"))
                finally:
                    own_postgres.start()
            traffic.wait_for_rounds()
        assert traffic.resent >= 2
        ok(server.http.get("/readyz"))
        assert_equals_recount(collection, traffic.expected)


def is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.settings["port"])) == 0


def test_sigterm_finishes_the_requests_that_were_accepted(sqlite_url):
    with Server(sqlite_url) as server:
        collection = server.new_collection()
        one, many = json.dumps(report()).encode(), b"query,document,relevant\n" + b"rice,paddy,yes\n" * 2_000
        with (
            client(server) as idle,
            unfinished_post(server, f"{collection.path}/reports", one) as finish_report,
            unfinished_post(server, f"{collection.path}/reports/import", many) as finish_import,
        ):
            ok(idle.get("/healthz"))  # its connection stays open, and must not hold the service up
            server.process.terminate()
            wait_until(lambda: not is_listening(server))
            assert (finish_report(), finish_import()) == (201, 200)
            assert server.process.wait(120) == 0
        assert "Traceback" not in server.log
        server.restart()
        assert collection.get()["reports"] == 2_001
