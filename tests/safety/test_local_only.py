"""Until a key exists, only this machine's own programs are answered."""

import re
import sqlite3
from contextlib import closing

import pytest
from starlette.requests import Request

from searchroc.web.access import why_not_local
from tests.safety.helpers import bearer, client, report
from tests.support.server import Server, ok, refused, run_command

# These names are only ever the values of headers; every connection is to 127.0.0.1.
FOREIGN = [
    ({"Host": "rebound.example"}, "Host"),
    ({"Host": "localhost.rebound.example:8000"}, "Host"),
    ({"Host": "127.0.0.1.rebound.example"}, "Host"),
    ({"Host": "["}, "Host"),
    ({"Origin": "https://elsewhere.example"}, "Origin"),
    ({"Origin": "null"}, "Origin"),
    ({"Origin": "http://localhost:4000"}, "Origin"),
    ({"Origin": "https://library.example"}, "Origin"),  # on the allow list, but not on this machine
    ({"X-Forwarded-For": "127.0.0.1"}, "proxy"),
    ({"Forwarded": "for=192.0.2.1"}, "proxy"),
    ({"X-Real-IP": "192.0.2.1"}, "proxy"),
    ({"Via": "1.1 proxy"}, "proxy"),
]


@pytest.mark.parametrize(("headers", "reason"), FOREIGN)
def test_a_foreign_request_is_refused(small_server, headers, reason):
    collection = small_server.new_collection()
    assert reason in refused(collection.request("POST", "reports", json=report(), headers=headers), 403)
    for path in ("/v1/collections", "/metrics", "/healthz"):
        refused(small_server.http.get(path, headers=headers), 403)
    assert collection.get()["reports"] == 0


def test_local_requests_are_answered(small_server):
    hosts = [{"Host": host} for host in ("localhost:8000", "[::1]:8000", "127.0.0.1")]
    for headers in (*hosts, {"Origin": small_server.url}, {"Origin": "http://localhost:3000"}):
        ok(small_server.http.get("/v1/collections", headers=headers))


@pytest.mark.parametrize(("peer", "is_local"), [("192.0.2.1", False), ("::ffff:127.0.0.1", True), ("::1", True)])
def test_a_local_host_header_does_not_make_another_machine_local(peer, is_local):
    request = Request({"type": "http", "client": (peer, 1), "headers": [(b"host", b"localhost")]})
    assert (why_not_local(request, []) is None) == is_local


def test_the_first_key_closes_the_service_and_revoking_it_does_not_open_it(sqlite_url, tmp_path):
    with Server(sqlite_url) as server:
        ok(server.http.get("/v1/collections"))
        printed = run_command("keys", "create", "--role", "read", database_url=sqlite_url)
        assert re.fullmatch(r"\S{40,}\n", printed.stdout)
        assert str(tmp_path / "searchroc.db") in printed.stderr
        key = printed.stdout.strip()
        assert server.http.get("/v1/collections").headers["www-authenticate"] == "Bearer"
        ok(server.http.get("/v1/collections", headers=bearer(key) | {"Host": "library.example", "Via": "1.1 proxy"}))
        ok(server.http.get("/healthz", headers={"Host": "library.example"}))

        listing = run_command("keys", "list", database_url=sqlite_url).stdout
        with closing(sqlite3.connect(tmp_path / "searchroc.db")) as connection:
            assert key[-32:] not in listing + "".join(connection.iterdump())
        key_id, role = listing.splitlines()[1].split()[:2]
        assert role == "read"
        assert run_command("keys", "revoke", key_id, database_url=sqlite_url).returncode == 0
        for headers in (bearer(key), {}):
            refused(server.http.get("/v1/collections", headers=headers), 401)


def test_bound_to_another_address_it_needs_a_key_and_writes_none_to_its_log(sqlite_url):
    with Server(sqlite_url, host="0.0.0.0") as server, client(server) as http:
        refused(http.get("/v1/collections"), 401)
        advised = re.search(r"searchroc (keys create .*)", server.log)[1].split()
        key = run_command(*advised, database_url=sqlite_url).stdout.strip()
        ok(http.post("/v1/collections", json={"name": "first"}, headers=bearer(key)), 201)
        assert "sroc_" not in server.log
