"""Finds the dashboard's pages, links and forms by following them, in a collection where each has something to show."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit

from tests.dashboard.form_samples import JUDGEMENTS, add_run, with_catalogue, with_query_set
from tests.dashboard.report_samples import week_of_reports
from tests.support.server import ok

SEARCHES = "time,query,hits\n" + f"{datetime.now(UTC):%Y-%m-%d} 00:00,coral,2\n" * 6


def busy_library(server):
    collection = with_query_set(with_catalogue(server))
    answers = week_of_reports(1, 6) + week_of_reports(9, 6, queries=4)
    answers.append({"query": "bleaching", "document_id": "002", "relevant": True})
    collection.add([each | {"engine": "live", "rank": 1} for each in answers])
    ok(collection.request("PATCH", json={"threshold": 0.1}))
    collection.import_file(JUDGEMENTS, origin="staff")
    collection.import_file(SEARCHES, "searches")
    add_run(collection, None)
    add_run(collection, None)
    other = {"engine": "new", "results": [{"query_id": "1", "documents": [{"id": "003"}, {"id": "004"}]}]}
    ok(collection.request("POST", "query-sets/core/runs", json=other), 201)
    ok(collection.request("POST", "query-sets/core/skip", json={"query_id": "2"}))
    return collection


@dataclass
class Form:
    action: str
    method: str
    fields: dict = field(default_factory=dict)
    blank: list = field(default_factory=list)
    """The required fields that have no value."""
    files: list = field(default_factory=list)


class Page(HTMLParser):
    """Its forms, its links' attributes, and the addresses of its plots."""

    def __init__(self, response):
        super().__init__()
        self.response, self.forms, self.links, self.plots = response, [], [], []
        self._form = self._select = None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, value = given.get("name"), given.get("value") or ""
        if tag == "form":
            self._form = Form(given["action"], given.get("method", "get"))
            self.forms.append(self._form)
        elif tag == "a":
            self.links.append(given)
        elif tag == "img" and "/plots/" in given["src"]:
            self.plots.append(given["src"])
        elif tag == "select":
            self._select = name
        elif tag == "option" and (self._select not in self._form.fields or "selected" in given):
            self._form.fields[self._select] = value
        elif tag in ("input", "button") and name and self._form:
            if given.get("type") == "file":
                self._form.files += [name] * ("required" in given)
            elif given.get("type") not in ("checkbox", "radio") or "checked" in given:
                self._form.fields[name] = value
                self._form.blank += [name] * ("required" in given and not value)

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None


def parameters(address):
    return dict(parse_qsl(urlsplit(address).query))


def crawl(http, *starts):
    """Each page as the first links to it ask for it, in up to two ways."""
    waiting, seen = list(starts), defaultdict(set)
    while waiting:
        address = waiting.pop(0)
        ways, way = seen[urlsplit(address).path], frozenset(parameters(address))
        if way in ways or len(ways) == 2:
            continue
        ways.add(way)
        response = http.get(address)
        assert response.status_code == 200, (address, response.text[-1000:])
        if response.headers["content-type"].startswith("text/html") and "content-disposition" not in response.headers:
            yield (page := Page(response))
            onward = (link for link in page.links if "data-reselects" not in link)
            waiting += [link["href"] for link in onward if link["href"].startswith(("/collections/", "/keys", "/demo"))]
