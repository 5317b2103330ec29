"""CORS, and the rate limit on the keys that browsers hold."""

from ipaddress import ip_network

import pytest
from starlette.requests import Request

from searchroc.web.access import client_network
from tests.safety.helpers import ADMIN_KEY, bearer, client, new_key, report
from tests.support.server import Server, ok, refused

ALLOW = "access-control-allow-origin"
RATE = 3


def preflight(server, origin):
    asked = {"Access-Control-Request-Method": "PUT", "Access-Control-Request-Headers": "authorization,content-type"}
    with client(server) as browser:
        return browser.options("/v1/collections/any/reports/1", headers={"Origin": origin} | asked)


def test_cors_is_closed_by_default(sqlite_server):
    for origin in ("https://library.example", "http://localhost:3000"):
        assert ALLOW not in preflight(sqlite_server, origin).headers


def test_a_listed_origin_may_post_and_read_refusals(keyed_server):
    origin = "https://library.example"
    allowed = preflight(keyed_server, origin)
    assert (allowed.status_code, allowed.headers[ALLOW]) == (200, origin)
    refusal = keyed_server.http.post("/v1/collections/any/reports", headers={"Origin": origin} | bearer("wrong"))
    assert (refusal.status_code, refusal.headers[ALLOW]) == (401, origin)
    assert "Retry-After" in refusal.headers["access-control-expose-headers"]
    # With credentials allowed, a listed site could use the dashboard's cookie.
    assert "access-control-allow-credentials" not in {**allowed.headers, **refusal.headers}


@pytest.mark.parametrize("origin", ["http://library.example", "https://library.example.org.example", "null"])
def test_any_other_origin_may_not(keyed_server, origin):
    assert ALLOW not in preflight(keyed_server, origin).headers
    assert ALLOW not in keyed_server.http.get("/v1/collections", headers={"Origin": origin}).headers


@pytest.fixture(scope="module")
def behind_proxy(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('proxied') / 'searchroc.db'}"
    with Server(url, admin_key=ADMIN_KEY, submit_rate_limit=RATE, trusted_proxies="127.0.0.1,10.0.0.0/8") as server:
        yield server


def test_a_submit_key_is_limited_for_each_client_address(behind_proxy):
    collection, key = behind_proxy.new_collection(), new_key(behind_proxy, "submit")

    def post(forwarded_for, key=key):
        headers = bearer(key) | {"X-Forwarded-For": forwarded_for}
        return collection.request("POST", "reports", json=report(), headers=headers)

    for _ in range(RATE):
        ok(post("192.0.2.1"), 201)
    # A client can write anything at the start of the header; each proxy appends what it saw.
    for forwarded_for in ("192.0.2.1", "198.51.100.7, 192.0.2.1", "192.0.2.1, 10.1.2.3"):
        limited = post(forwarded_for)
        assert f"limit of {RATE} requests" in refused(limited, 429)
        assert 1 <= int(limited.headers["retry-after"]) <= 60
    assert collection.get()["reports"] == RATE
    ok(post("192.0.2.2"), 201)
    for _ in range(RATE + 1):
        ok(post("192.0.2.1", ADMIN_KEY), 201)


def test_forwarded_addresses_are_not_believed_by_default(sqlite_url):
    with Server(sqlite_url, admin_key=ADMIN_KEY, submit_rate_limit=RATE) as server:
        collection, key = server.new_collection(), new_key(server, "submit")
        claims = [bearer(key) | {"X-Forwarded-For": f"192.0.2.{number}"} for number in range(RATE + 1)]
        statuses = [collection.request("POST", "reports", json=report(), headers=each).status_code for each in claims]
    assert statuses == [201] * RATE + [429]


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "expected"),
    [
        ("192.0.2.9", "198.51.100.7", "192.0.2.9"),
        ("10.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("::ffff:10.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("10.0.0.1", "198.51.100.7, unknown", "10.0.0.1"),
        ("10.0.0.1", "2001:db8:0:1:aaaa::5", "2001:db8:0:1::/64"),
    ],
)
def test_the_client_is_the_nearest_address_that_is_not_a_trusted_proxy(peer, forwarded_for, expected):
    request = Request({"type": "http", "client": (peer, 1), "headers": [(b"x-forwarded-for", forwarded_for.encode())]})
    assert client_network(request, [ip_network("10.0.0.0/8")]) == expected
