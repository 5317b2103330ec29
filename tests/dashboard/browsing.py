"""A browser that remembers what went wrong, and ways to read a page without one."""

import html
import re

import httpx

from searchroc.access.keys import create_key
from searchroc.storage.database import Database

ADMIN_KEY = "an-admin-key-for-the-dashboard-tests-0123456789"
PAGES = [
    "",
    "/threshold",
    "/measures",
    "/advice",
    "/trend",
    "/engines",
    "/queries",
    "/mismatches",
    "/synonyms",
    "/query",
    "/record",
    "/report",
]
DATA_PAGES = [
    *("/setup", "/upload-catalogue", "/upload-judgements", "/upload-queries", "/known-items", "/upload-run"),
    *("/widget", "/imports", "/reports"),
]


class Visitor:
    def __init__(self, page, origin):
        self.page, self.origin = page, origin
        self.complaints, self.requests = [], []
        page.on("console", lambda message: message.type == "error" and self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", lambda request: self.requests.append(request))

    def open(self, path):
        assert self.page.goto(self.origin + path).status == 200, path
        return self.page

    def sign_in(self, key):
        response = self.page.request.post(f"{self.origin}/sign-in", form={"key": key}, max_redirects=0)
        assert response.status == 303
        return self

    def assert_all_is_well(self):
        loading = "document.querySelector('[aria-busy=true]') || [...document.images].some(each => !each.complete)"
        self.page.wait_for_function(f"() => !({loading})")
        assert self.complaints == []
        assert [each.url for each in self.requests if not each.url.startswith(f"{self.origin}/")] == []
        assert self.page.evaluate("[...document.images].filter(each => !each.naturalWidth).map(each => each.src)") == []
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), self.page.url


def new_key(server, role, collection=None):
    database = Database(server.database_url, timeout=30)
    try:
        return create_key(database, role, collection)
    finally:
        database.close()


def words_of(response, status=200):
    assert response.status_code == status, response.text
    assert response.headers["content-type"].startswith("text/html")
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", re.sub("</?code>", "", response.text))).split())


def page_words(collection, page="", **params):
    """With the parts that the script loads afterwards."""
    http = collection.server.http
    response = http.get(f"/collections/{collection.name}{page}", params=params)

    def main_part(link):
        later = http.get(html.unescape(link[1])).raise_for_status().text
        return re.search(r"<section[^>]* data-main>.*?</section>|$", later, re.S)[0]

    whole = re.sub(r'<a href="([^"]*)" data-later>[^<]*</a>', main_part, response.text)
    return words_of(httpx.Response(response.status_code, html=whole))
