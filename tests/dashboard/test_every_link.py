"""Every link, form and plot keeps the selection, and no key is offered what it is refused."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from searchroc.dashboard.routing import router
from tests.dashboard.browsing import ADMIN_KEY, new_key, page_words, words_of
from tests.dashboard.crawling import Page, busy_library, crawl, parameters
from tests.support.app import App

SINCE = f"{datetime.now(UTC) - timedelta(days=30):%Y-%m-%d}"
SELECTION = {"from": SINCE, "engine": "live", "measure": "ochiai", "threshold": "0.4"}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with App(f"sqlite:///{tmp_path_factory.mktemp('links') / 'searchroc.db'}", admin_key=ADMIN_KEY) as app:
        yield busy_library(app)


@pytest.fixture(scope="module")
def pages(library):
    home = f"/collections/{library.name}"
    found = crawl(library.server.http, f"{home}?{'&'.join(map('='.join, SELECTION.items()))}")
    return [page for page in found if page.response.url.path.startswith(home) and "from" in page.response.url.params]


def keeps_the_selection(values):
    """A link may choose another measure, and then leaves the threshold behind."""
    kept = ("from", "engine", "threshold") if values.get("measure") == "ochiai" else ("from", "engine")
    return "measure" in values and all(name in values for name in kept) and values["from"] == SINCE


def test_the_links_lead_to_every_page(library, pages):
    declared = {route.path for route in router.routes if "GET" in route.methods and "{name}" in route.path}
    linked = {link["href"].partition("?")[0] for page in pages for link in page.links}
    assert {path.format(name=library.name) for path in declared} <= linked


def test_every_link_and_form_keeps_the_selection(library, pages):
    home, lost = f"/collections/{library.name}", set()
    for page in (page for page in pages if page.response.url.params["measure"] == "ochiai"):
        links = [link for link in page.links if link["href"].startswith(home)]
        ways = [
            (link["href"], parameters(link["href"])) for link in links if not {"data-reselects", "download"} & set(link)
        ]
        ways += [
            (form.action, parameters(form.fields["sent_from"]) if form.method == "post" else form.fields)
            for form in page.forms
        ]
        # The plot of one report says that it is among all the others.
        ways += [(plot, parameters(plot) | {"threshold": ""}) for plot in page.plots if "/report." not in plot]
        lost |= {(page.response.url.path, way) for way, values in ways if not keeps_the_selection(values)}
    assert lost == set()


def test_a_page_shows_the_period_or_says_that_it_does_not_use_it(pages):
    for page in pages:
        is_shown = any(form.method == "get" and "from" in form.fields for form in page.forms if "to" in form.fields)
        assert is_shown != ("does not use the chosen period" in page.response.text), page.response.url


def test_a_bookmark_keeps_its_measure_and_threshold_when_another_is_adopted(library):
    http, path = library.server.http, f"/collections/{library.name}/threshold"
    filters = Page(http.get(path, params={"threshold": "0.4"})).forms[0]
    bookmark = http.get(filters.action, params=filters.fields | {"last": "30d"})
    assert "With jaccard at 0.4" in words_of(bookmark)
    [adopt] = [
        each for each in Page(http.get(f"/collections/{library.name}/setup?last=7d")).forms if each.method == "post"
    ]
    adopted = http.post(adopt.action, data=adopt.fields | {"measure": "dice"}, follow_redirects=True)
    assert "now scores this collection with dice at 0.1" in words_of(adopted) and adopted.url.params["last"] == "7d"
    assert "With jaccard at 0.4" in words_of(http.get(bookmark.url))
    assert "With ochiai at 0.1" in words_of(http.get(filters.action, params=filters.fields | {"measure": "ochiai"}))
    library.request("PATCH", json={"measure": "jaccard"})


def test_a_report_is_explained_and_plotted_under_one_measure(library):
    report = library.get("reports", limit=1)["items"][0]["id"]
    page = Page(library.server.http.get(f"/collections/{library.name}/report?id={report}&measure=engine_rank"))
    assert "under jaccard" in page.response.text and "does not use the chosen measure" in page.response.text
    assert [parameters(plot)["measure"] for plot in page.plots] == ["jaccard"]


def test_a_period_without_reports_leaves_the_engine_s_tests_on_the_overview(library):
    words = page_words(library, to="2001-01-01")
    assert "“ live ” on core" in words and "No reports in this selection" in words


@pytest.mark.parametrize("role", ["read", pytest.param("staff", marks=pytest.mark.slow)])
def test_a_key_is_offered_nothing_that_it_is_refused(library, role):
    with App(library.server.database_url) as app:
        app.http.headers["Authorization"] = f"Bearer {new_key(app, role, library.name)}"
        for page in crawl(app.http, "/collections"):
            assert not re.search(r"To (upload|make|add|import)[^.<]*, sign in with", page.response.text), (
                page.response.url
            )


def test_a_key_for_another_collection_is_not_offered_the_demo(service):
    offered = [
        'href="/demo"' in service.http.get("/collections", headers={"Authorization": f"Bearer {key}"}).text
        for key in (new_key(service, "read", "another"), ADMIN_KEY)
    ]
    assert offered == [False, True]
