"""A database that is locked or full, and a service that is busy. Going down is in test_crashes."""

import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import psycopg
import pytest

from searchroc.settings import MEGABYTE
from tests.safety.helpers import assert_unavailable, report, unfinished_post, wait_until
from tests.support.server import Server, ok

pytestmark = pytest.mark.slow

FILE = b"query,document,relevant\nrice,paddy,yes\n"


@contextmanager
def locked_by_another_program(server):
    if server.database_url.startswith("sqlite"):
        connection = sqlite3.connect(server.database_url.removeprefix("sqlite:///"), timeout=60)
        connection.execute("BEGIN IMMEDIATE")
    else:
        connection = psycopg.connect(server.database_url)
        connection.execute("SELECT * FROM collections FOR UPDATE")
    with closing(connection):
        yield


def assert_a_lock_refuses_writes_until_it_ends(server):
    collection = server.new_collection()
    collection.post(**report(id="before"))
    writes = [
        lambda: collection.request("POST", "reports", json=report()),
        lambda: collection.request("POST", "reports/import", content=FILE),
        lambda: collection.request("DELETE", "reports/before"),
    ]
    with locked_by_another_program(server):
        for write in writes:
            assert_unavailable(write())
        assert collection.get("auc")["sample"]["reports"] == 1
    assert [write().status_code for write in writes] == [201, 200, 204]
    assert collection.get("auc")["sample"]["reports"] == 2


def test_locked_sqlite(small_server):
    assert_a_lock_refuses_writes_until_it_ends(small_server)


def test_locked_postgresql(postgres):
    with Server(postgres.new_database(), database_timeout=0.02) as server:
        assert_a_lock_refuses_writes_until_it_ends(server)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit a running process's files")
def test_a_full_disk(sqlite_url):
    def batch(number):
        reports = [report(id=f"{number}-{each}", document=f"word{each} " * 100) for each in range(100)]
        return collection.request("POST", "reports/batch", json=reports)

    with Server(sqlite_url) as server:
        collection, pid = server.new_collection(), server.process.pid
        usual = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (MEGABYTE, usual[1]))
        stored = next(number for number in range(100) if batch(number).status_code != 200)
        assert stored > 0
        assert_unavailable(batch(stored))
        too_large_to_keep = FILE + b"\n" * 2 * MEGABYTE
        assert_unavailable(collection.request("POST", "reports/import", content=too_large_to_keep))
        assert_unavailable(collection.request("POST", "reports/import", files={"file": too_large_to_keep}))
        assert_unavailable(collection.request("POST", "reports/import", content=FILE + b"a,b,no\n" * 5_000))
        assert collection.get("auc")["sample"]["reports"] == 100 * stored

        resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)
        assert ok(batch(stored))["created"] == 100
        assert collection.get("auc")["sample"]["reports"] == collection.get()["reports"] == 100 * (stored + 1)


def test_heavy_requests_are_bounded_and_leave_room_for_reports(small_server):
    collection = small_server.new_collection()
    path = f"{collection.path}/reports/import"
    with unfinished_post(small_server, path, FILE) as finish_first:
        collection.get("auc")
        with unfinished_post(small_server, path, FILE) as finish_second:
            assert_unavailable(busy := collection.request("GET", "auc"), "busy")
            assert "limit of 2" in busy.json()["detail"]
            collection.post(**report())
            ok(small_server.http.get("/readyz"))
            assert (finish_first(), finish_second()) == (200, 200)
    assert collection.get("auc")["sample"]["reports"] == 2


def test_an_upload_that_is_cut_off_stores_nothing_and_frees_its_place(small_server):
    collection = small_server.new_collection()
    for _ in range(2):
        with unfinished_post(small_server, f"{collection.path}/reports/import", FILE):
            pass
    wait_until(lambda: small_server.log.count("import 499") == 2)
    assert collection.get("auc")["sample"]["reports"] == 0


def test_reports_and_health_checks_are_answered_during_an_import_and_analyses(server, collection):
    rows = "".join(f"query {number % 999},title {number},{number % 2}\n" for number in range(15_000))
    with ThreadPoolExecutor(3) as threads:
        importing = threads.submit(collection.import_file, "query,document,relevant\n" + rows)
        analysing = [threads.submit(server.http.get, "/v1/equivalence?dimensions=40") for _ in range(2)]
        posted = 0
        while not all(each.done() for each in (importing, *analysing)):
            collection.post(**report())
            ok(server.http.get("/readyz"))
            posted += 1
    assert all(each.result().is_success for each in analysing)
    assert posted > 1 and collection.get("auc")["sample"]["reports"] == 15_000 + posted


def test_writes_that_wait_for_a_lock_leave_connections_for_health_checks(database_url):
    waiting = 30  # more than the pool of connections
    with Server(database_url, database_timeout=100) as server, ThreadPoolExecutor(waiting) as threads:
        collection = server.new_collection().add([report(id=number) for number in range(waiting)])
        with locked_by_another_program(server):
            deletions = [threads.submit(collection.request, "DELETE", f"reports/{each}") for each in range(waiting)]
            wait_until(lambda: psutil.Process(server.process.pid).num_threads() > waiting)
            for _ in range(20):
                ok(server.http.get("/readyz"))
            assert collection.get("auc")["sample"]["reports"] == waiting
        assert {each.result().status_code for each in deletions} == {204}


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit a running process's files")
def test_a_disk_that_fills_just_after_an_import_leaves_reads_working(sqlite_url):
    """The import closes its connection. Over the three imports, it closes every one that the pool had."""
    with Server(sqlite_url) as server:
        collection, pid = server.new_collection(), server.process.pid
        for number in range(3):
            collection.import_file(FILE, source=number)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, resource.prlimit(pid, resource.RLIMIT_FSIZE)[1]))
        assert collection.get("auc")["sample"]["reports"] == 3
        ok(server.http.get("/readyz"))
        assert_unavailable(collection.request("POST", "reports", json=report()))
