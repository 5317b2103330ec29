"""Every form that the pages hold is sent twice. It takes effect once, and both answers show its result."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from searchroc.dashboard.routing import router
from searchroc.reports.erasure import apply_all_retention
from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.storage import receipts
from tests.dashboard.browsing import ADMIN_KEY, new_key, words_of
from tests.dashboard.crawling import SEARCHES, Page, busy_library, crawl
from tests.dashboard.form_samples import RUN, SEARCH_LOG
from tests.support.app import App
from tests.support.server import ok

JUDGED = "query,document_id,grade,relevant\nsaline rice,004,3,yes\n"
FILES = {
    "upload-catalogue": "id,title\n009,Tides\n",
    "upload-judgements": "query,document_id,relevant\ncoral,001,no\n",
    "upload-queries": SEARCH_LOG,
    "upload-run": RUN,
    "upload-searches": SEARCHES.replace("coral", "tides"),
    "judge-sheet": JUDGED,
}
# Only the judging page's script sends these, and its own tests repeat them.
SCRIPTED = {"judge-next", "judge-leave", "judge-grade"}
STORE_NOTHING = {"judge-name", "judge-download"}
REMOVING = ("reports", "imports", "delete-run", "delete-set")


def contents(app):
    with closing(sqlite3.connect(app.database_url.removeprefix("sqlite:///"))) as database:
        return [line for line in database.iterdump() if '"receipts"' not in line]


def slug(action):
    return urlsplit(action).path.rpartition("/")[2]


def send(http, form, **changes):
    fields = form.fields | dict.fromkeys(form.blank, "typed") | changes
    files = {name: ("upload.txt", FILES[slug(form.action)]) for name in form.files}
    return http.post(form.action.partition("#")[0], data=fields, files=files or None)


def posts_on(page):
    return [form for form in page.forms if form.method == "post"]


def sent_twice(app, form):
    """Gives the page that follows, and whether anything was stored."""
    before = contents(app)
    first = send(app.http, form)
    after = contents(app)
    second = send(app.http, form)
    if slug(form.action) in STORE_NOTHING:
        assert first.status_code in (200, 303) and first.content == second.content
        return None, True
    assert contents(app) == after, form.action
    assert first.status_code == second.status_code == 303 and first.headers["location"] == second.headers["location"]
    shown, reloaded = (app.http.get(first.headers["location"]) for _ in range(2))
    assert words_of(shown) == words_of(reloaded) and contents(app) == after
    assert ('success"' if after != before else 'preview"') in shown.text, form.action
    return Page(shown), after != before


@pytest.mark.slow
def test_every_form_takes_effect_once_and_confirms_it(sqlite_url):
    with App(sqlite_url, admin_key=ADMIN_KEY) as app:
        home = f"/collections/{busy_library(app).name}"
        new_key(app, "read")
        pages = list(crawl(app.http, home, "/collections", f"{home}/reports?query=coral"))
        forms = {slug(form.action): form for page in reversed(pages) for form in posts_on(page)}
        for name in sorted(
            forms, key=lambda name: (REMOVING.index(name) if name in REMOVING else -1, name != "upload-run")
        ):
            form = forms[name]
            if name == "adopt":
                form.fields["threshold"] = "0.9"
            page, stored = sent_twice(app, form)
            if not stored:
                [confirmation] = [each for each in posts_on(page) if each.fields.get("step") == "store"]
                assert sent_twice(app, confirmation)[1], name
    declared = {slug(route.path) for route in router.routes if "POST" in route.methods}
    assert declared - forms.keys() == SCRIPTED | {"sign-in", "sign-out", "first"}


def test_two_replicas_that_get_one_form_at_once_make_one_key(database_url):
    with App(database_url, admin_key=ADMIN_KEY) as first, App(database_url, admin_key=ADMIN_KEY) as second:
        [form] = posts_on(Page(first.http.get("/keys")))
        with ThreadPoolExecutor() as pool:
            answers = list(pool.map(lambda app: send(app.http, form), (first, second, first)))
        [address] = {answer.headers["location"] for answer in answers}
        shown = words_of(second.http.get(address))
        [key] = [word for word in shown.split() if word.startswith("sroc_")]
        assert words_of(first.http.get("/keys")).count("read for all collections") == 1
        ok(first.http.get("/v1/collections", headers={"Authorization": f"Bearer {key}"}))
        # Neither another admin who has the address nor a copy of the database gives the key.
        other = {"Authorization": f"Bearer {new_key(first, 'admin')}"}
        assert key not in words_of(first.http.get(address, headers=other))
        if database_url.startswith("sqlite"):
            with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"))) as database:
                [(digest, sealed)] = database.execute("SELECT digest, sealed FROM receipts").fetchall()
            assert key.encode() not in sealed and not sealed[16:].startswith(b"x\x9c") and digest not in address


@pytest.mark.parametrize("removal", ["erasure", "collection", "time"])
def test_a_receipt_outlives_neither_an_erasure_nor_its_time(sqlite_url, monkeypatch, removal):
    with App(sqlite_url) as app:
        library = app.new_collection()
        [form] = posts_on(Page(app.http.get(f"/collections/{library.name}/upload-judgements")))
        assert "coral" in words_of(app.http.get(send(app.http, form).headers["location"]))
        if removal == "erasure":
            ok(library.request("POST", "erase", json={"query": "coral"}))
        elif removal == "collection":
            ok(library.request("DELETE"), 204)
        else:
            monkeypatch.setattr(receipts, "now_micros", lambda: 2**62)
            with closing(Service(Settings(database_url=sqlite_url))) as service:
                apply_all_retention(service)
    with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"))) as database:
        assert database.execute("SELECT * FROM receipts").fetchall() == []


def test_the_second_click_on_the_first_key_signs_in_and_shows_it(sqlite_url):
    with App(sqlite_url) as app:
        [form] = posts_on(Page(app.http.get("/keys")))
        send(app.http, form)
        app.http.cookies.clear()  # the browser drops the first click's answer
        assert send(app.http, form, once="guessed").status_code == 401
        shown = words_of(app.http.get(send(app.http, form).headers["location"]))
        assert "Your new admin key" in shown and "sroc_" in shown and shown.count("admin for all collections") == 1


@pytest.mark.parametrize(
    ("page", "typed", "complaint"),
    [
        ("upload-catalogue", {"columns": "Record no"}, "“Columns”: write field=header pairs"),
        ("upload-catalogue", {"columns": "ignore=id"}, "say which one it is with id=… under “Columns”"),
        ("upload-queries", {"min_count": "99"}, "“Min count”: none of the 2 queries"),
        ("upload-queries", {"query_set": "My Set"}, "“Name of the query set”: use lower-case"),
        ("known-items", {"size": "30"}, "load one with the page Data › Catalogue first"),
        ("setup", {"threshold": "7"}, "“Threshold”: "),
    ],
)
def test_a_mistake_stays_on_its_page_in_the_form_s_words(sqlite_server, page, typed, complaint):
    http, path = sqlite_server.http, f"/collections/{sqlite_server.new_collection().name}/{page}"
    [form] = posts_on(Page(http.get(path, params={"last": "7d"})))
    shown = http.get(send(http, form, **typed).headers["location"])
    assert shown.url.path == path and shown.url.params["last"] == "7d" and complaint in words_of(shown, 422)
    assert posts_on(Page(shown))[0].fields.items() >= typed.items()
