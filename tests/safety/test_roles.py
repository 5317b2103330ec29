"""Every route refuses every key that should not reach it. The routes come from the application itself."""

import re

import pytest

from searchroc import api, dashboard
from searchroc.app import create_app
from searchroc.dashboard.routing import PageRoute
from searchroc.settings import Settings
from searchroc.web.routing import GuardedRoute
from tests.safety.helpers import bearer, client, new_key, report
from tests.support.server import ok, refused

C = "/v1/collections/{name}"
S = f"{C}/query-sets/{{query_set}}"

# The API explorer and its files, which hold no data.
UNGUARDED = {"/openapi.json", "/docs", "/docs/oauth2-redirect", "/static-offline-docs"}
# Any other GET needs a read key, and any other route an admin key. The dashboard's tests cover its forms.
EXCEPTIONS = {
    "public": {
        *("GET /healthz", "GET /readyz", "GET /widget.js", "GET /static/{file}"),
        *("GET /sign-in", "POST /sign-in", "POST /sign-out"),
    },
    "submit": {f"POST {C}/reports", f"PUT {C}/reports/{{id}}", f"POST {C}/searches"},
    "view": {"GET /demo/search", f"GET {C}/plots/{{plot}}.{{format}}"},
    "read": {
        *(f"POST {C}/{route}" for route in ("candidates", "documents/lookup")),
        *("POST /v1/similarity", "POST /v1/auc", "POST /v1/equivalence"),
    },
    "staff": {
        *(f"POST {C}/{route}" for route in ("reports/batch", "scores", "runs/{run_id}/accept", "engines/retire")),
        *(f"POST {S}/{route}" for route in ("import", "known-items", "skip", "runs", "runs/import")),
        *(f"POST {C}/reports/import", f"DELETE {C}/imports/{{id}}"),
        *(f"POST {C}/searches/import", f"POST {S}/from-searches"),
        *(f"PUT {S}", f"DELETE {C}/scores/{{score}}"),
    },
}
ADMITTED = {
    "submit": {"submit", "staff", "admin"},
    "view": {"read", "staff", "admin"},
    "read": {"read", "staff", "admin"},
    "staff": {"staff", "admin"},
    "admin": {"admin"},
}
ROLES = ("submit", "read", "staff", "admin")


def expected_need(name, route):
    usual = "view" if isinstance(route, PageRoute) else "read" if name.startswith("GET ") else "admin"
    return next((need for need, names in EXCEPTIONS.items() if name in names), usual)


GUARDED = {
    f"{method} {route.path_format}": route
    for router in (*api.ROUTERS, *dashboard.ROUTERS)
    for route in router.routes
    for method in route.methods
    if not (isinstance(route, PageRoute) and route.rule.need in ("judge", "manage"))
}
EXPECTED = {name: expected_need(name, route) for name, route in GUARDED.items()}
PROTECTED = sorted((name, need) for name, need in EXPECTED.items() if need != "public")


@pytest.fixture(scope="module")
def routes(tmp_path_factory):
    app = create_app(Settings(database_url=str(tmp_path_factory.mktemp("routes") / "searchroc.db")))
    app.state.runtime.service.close()
    return app.routes


@pytest.fixture(scope="module")
def keys(keyed_server):
    """By role, and the collection that the key is limited to."""
    return {(role, scope): new_key(keyed_server, role, scope) for role in ROLES for scope in (None, "mine")}


@pytest.fixture(scope="module")
def stranger(keyed_server):
    with client(keyed_server) as http:
        yield http


def status(http, route, collection, headers=None):
    """The collections do not exist, so a request that gets past the guard changes nothing."""
    method, pattern = route.split()
    path = re.sub(r"{\w+}", "x", pattern.replace("{name}", collection))
    return http.request(method, path, headers=headers).status_code


def test_only_the_api_explorer_is_unguarded(routes):
    assert {route.path for route in routes if not isinstance(route, GuardedRoute)} == UNGUARDED


def test_every_route_needs_what_is_expected():
    assert {name: route.rule.need for name, route in GUARDED.items()} == EXPECTED
    assert set().union(*EXCEPTIONS.values()) <= GUARDED.keys()


@pytest.mark.parametrize(("route", "need"), PROTECTED)
def test_a_route_admits_only_its_roles(stranger, keys, route, need):
    # From an address of its own, since wrong keys are rate limited.
    wrong = bearer("wrong") | {"X-Forwarded-For": f"192.0.2.{PROTECTED.index((route, need))}"}
    for headers in ({}, wrong, {"Authorization": f"Basic {keys['admin', None]}"}):
        assert status(stranger, route, "mine", headers) == 401
    for (role, scope), key in keys.items():
        for collection in ("mine", "theirs"):
            in_scope = scope in (None, collection) or "{name}" not in route
            answer = status(stranger, route, collection, bearer(key))
            if role in ADMITTED[need] and in_scope:
                assert answer in (200, 400, 404, 422), (role, scope, collection)
            else:
                assert answer == 403, (role, scope, collection)


@pytest.mark.parametrize("route", sorted(EXCEPTIONS["public"] - {"POST /sign-in"}))
def test_a_public_route_needs_no_key(stranger, route):
    assert status(stranger, route, "mine") != 401


def test_the_dashboards_cookie_opens_pages_and_nothing_else(keyed_server, stranger, keys):
    with client(keyed_server) as browser:
        assert "set-cookie" not in browser.post("/sign-in", data={"key": keys["submit", None]}).headers
        cookie = browser.post("/sign-in", data={"key": keys["admin", "mine"]}).headers["set-cookie"].split(";")[0]
    for route, need in PROTECTED:
        assert (status(stranger, route, "mine", {"Cookie": cookie}) != 401) == (need == "view"), route
    assert status(stranger, "GET /collections/{name}", "theirs", {"Cookie": cookie}) == 403
    key_id, expiry, signature = cookie.split(".")
    assert status(stranger, "GET /", "", {"Cookie": f"{key_id}.{int(expiry) + 1}.{signature}"}) == 401


def test_a_key_for_one_collection_learns_of_no_other(keyed_server, stranger):
    own, other = keyed_server.new_collection(), keyed_server.new_collection()
    for collection in (own, other):
        collection.post(**report())
    headers = bearer(new_key(keyed_server, "admin", own.name))
    for path in ("/v1/collections", "/metrics", "/"):
        text = stranger.get(path, headers=headers).text
        assert own.name in text and other.name not in text, path
    existing, absent = (stranger.get(path, headers=headers) for path in (other.path, "/v1/collections/absent"))
    assert refused(existing, 403) == refused(absent, 403)


def test_a_key_for_one_collection_cannot_make_or_take_another_name(keyed_server, stranger):
    own = keyed_server.new_collection()
    headers = bearer(new_key(keyed_server, "admin", own.name))
    refused(stranger.post("/v1/collections", json={"name": "taken"}, headers=headers), 403)
    refused(stranger.patch(own.path, json={"name": "taken"}, headers=headers), 403)
    ok(stranger.patch(own.path, json={"threshold": 0.5}, headers=headers))
