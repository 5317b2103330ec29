"""Who may send each form, and from where. The forms come from the application itself."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from searchroc.dashboard.routing import router
from searchroc.web.access import DASHBOARD_ROLES
from tests.dashboard.browsing import ADMIN_KEY, new_key
from tests.dashboard.form_samples import JUDGEMENTS, add_run, with_catalogue, with_query_set
from tests.dashboard.report_samples import week_of_reports

C = "/collections/{name}"
GUARDED = [(method, route) for route in router.routes for method in route.methods if route.rule.need != "public"]
POSTS = sorted(route.path for route in router.routes if "POST" in route.methods)
ADMITTED = {"read": {"read", "staff", "admin"}, "staff": {"staff", "admin"}, "admin": {"admin"}}
# Each form: the page that holds it, where it posts, and the least role that may.
FORMS = [
    ("/collections", "/collections", "admin"),
    ("/keys", "/keys", "admin"),
    ("/keys", "/keys/revoke", "admin"),
    (f"{C}/advice", f"{C}/adopt", "admin"),
    (f"{C}/setup", f"{C}/adopt", "admin"),
    (f"{C}/upload-catalogue", f"{C}/upload-catalogue", "admin"),
    (f"{C}/upload-judgements", f"{C}/upload-judgements", "staff"),
    (f"{C}/reports?query=coral", f"{C}/reports", "admin"),
    (f"{C}/imports", f"{C}/imports", "staff"),
    (f"{C}/upload-queries", f"{C}/upload-queries", "staff"),
    (f"{C}/known-items", f"{C}/known-items", "staff"),
    (f"{C}/upload-searches", f"{C}/upload-searches", "staff"),
    (f"{C}/from-searches", f"{C}/from-searches", "staff"),
    (f"{C}/upload-run", f"{C}/upload-run", "staff"),
    (f"{C}/upload-run", f"{C}/accept-run", "staff"),
]


def filled(path, name="absent"):
    return re.sub(r"{\w+}", "x", path.replace("{name}", name))


@pytest.fixture(scope="module")
def busy(keyed, keys):
    collection = with_query_set(with_catalogue(keyed)).add(week_of_reports(1, 6))
    collection.request("PATCH", json={"threshold": 0.1})
    by_staff = {"params": {"origin": "staff"}, "headers": {"Authorization": f"Bearer {keys['staff']}"}}
    collection.request("POST", "reports/import", content=JUDGEMENTS, **by_staff).raise_for_status()
    add_run(collection, "2020-01-01")
    add_run(collection, "2020-01-02")
    return collection


def test_no_post_is_open_to_a_read_key_or_to_anyone():
    needs = {route.path: route.rule.need for route in router.routes if "POST" in route.methods}
    assert {path for path, need in needs.items() if need not in ("judge", "manage")} == {"/sign-in", "/sign-out"}


@pytest.mark.slow
def test_every_route_admits_only_its_roles_and_collections(service):
    for role, scope in [(None, None), ("read", None), ("staff", None), ("admin", None), ("admin", "another")]:
        with httpx.Client(base_url=service.url, trust_env=False, timeout=120) as browser:
            if role:
                browser.post("/sign-in", data={"key": new_key(service, role, scope)})
            for method, route in GUARDED:
                status = browser.request(method, filled(route.path)).status_code
                if role is None:
                    assert status == 401, route.path
                elif role not in ADMITTED[DASHBOARD_ROLES[route.rule.need]] or (scope and "{name}" in route.path):
                    assert status == 403, (role, scope, route.path)
                elif not scope:
                    assert status in (200, 303, 404, 409, 422), (role, route.path)


def test_an_admin_of_one_collection_makes_no_key_and_no_other_collection(service):
    headers = {"Authorization": f"Bearer {new_key(service, 'admin', 'own')}"}
    assert service.http.get("/keys", headers=headers).status_code == 403
    for path, form in {"/keys": {"role": "admin"}, "/keys/revoke": {"id": "x"}, "/collections": {"name": "x"}}.items():
        assert service.http.post(path, data=form, headers=headers).status_code == 403
    assert "sroc_" not in service.http.post("/keys/first", headers=headers).text


@pytest.mark.parametrize("path", POSTS)
def test_every_post_from_another_site_is_refused_with_keys_or_without(service, sqlite_server, path):
    for server in (service, sqlite_server):
        for headers in ({"Sec-Fetch-Site": "same-site"}, {"Origin": "http://127.0.0.1:1"}):
            refusal = server.http.post(filled(path), headers=headers)
            assert refusal.status_code == 403 and "sent from another site" in refusal.text


@pytest.mark.slow
@pytest.mark.parametrize("role", ADMITTED)
def test_a_role_sees_and_may_send_exactly_its_forms(visit, keyed, keys, busy, role):
    page = visit(keyed, keys[role]).page
    page.route("**/plots/**", lambda route: route.abort())
    for where, action, least in FORMS:
        address, allowed = filled(action, busy.name), role in ADMITTED[least]
        page.goto(keyed.url + filled(where, busy.name))
        assert bool(page.locator(f"form[method=post][action^='{address}']").count()) == allowed, action
        status = page.evaluate("async (address) => (await fetch(address, {method: 'POST'})).status", address)
        assert (status != 403) == allowed, action


def page_that_posts(site, server, name):
    """The site is another port of the same host, so the browser sends the cookie along."""
    form = f'<form method="post" action="{server.url}/collections"><input name="name" value="{name}">'
    return site.publish(f"{form}<button>Send</button></form>")


@pytest.mark.slow
@pytest.mark.parametrize("has_keys", [True, False])
def test_a_form_on_another_site_changes_nothing(visit, site, keyed, sqlite_server, has_keys):
    server = keyed if has_keys else sqlite_server
    page = visit(server, ADMIN_KEY if has_keys else None).page
    page.goto(page_that_posts(site, server, "planted"))
    page.get_by_role("button").click()
    expect(page.get_by_text("sent from another site")).to_be_visible()
    assert server.http.get("/v1/collections/planted").status_code == 404


@pytest.mark.slow
def test_a_form_sent_after_the_session_ended_leads_back_to_its_page(visit, service):
    page = visit(service, ADMIN_KEY).open("/keys")
    page.context.clear_cookies()
    page.get_by_role("button", name="Make the key").click()
    page.get_by_label("Your key").fill(ADMIN_KEY)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Make a key")).to_be_visible()
    assert page.url == f"{service.url}/keys"
