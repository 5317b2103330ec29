"""Listing, export and erasure by filter, and the ways in which an export or a sweep can be overtaken."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from searchroc.reports.erasure import apply_retention
from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.storage import collections
from tests.support.server import ok, refused


def report(name, query="soil salinity", day="2026-03-01", **fields):
    return {"id": name, "query": query, "document": "Rice", "relevant": True, "reported_at": day} | fields


REPORTS = [
    report("a", engine="live", reporter="ana", document_id="007"),
    report("b", " Soil  SALINITY", "2026-03-02T23:59:59Z", engine="new", reporter="bo", document_id="7"),
    report("c", "salinity soil", "2026-03-03", engine="live", query_id="q1", document=["Coral", "reefs"]),
    report("d", "C++", "2026-03-04", origin="staff", reporter="ana"),
    report("e", "C#", "2026-03-05"),
]


def ids(collection, **params):
    return "".join(each["id"] for each in collection.get("reports", **params)["items"])


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"from": "2026-03-02", "to": "2026-03-02"}, "b"),
        ({"last": "2d", "to": "2026-03-04T00:00:00Z"}, "bcd"),
        ({"engine": "live"}, "ac"),
        ({"query": "soil salinity"}, "ab"),
        ({"query": "c++"}, "d"),
        ({"query": "%"}, ""),
        ({"query_id": "q1"}, "c"),
        ({"document": "coral reefs"}, "c"),
        ({"document_id": "7"}, "b"),
        ({"reporter": "ana"}, "ad"),
        ({"reporter": "ana", "origin": "reader"}, "a"),
        ({"key_id": "none"}, ""),
    ],
)
def test_a_filter_means_the_same_reports_everywhere(collection, filters, expected):
    collection.add(REPORTS)
    assert ids(collection, **filters) == expected
    lines = collection.request("GET", "export", params=filters).text.splitlines()
    assert "".join(json.loads(line)["id"] for line in lines) == expected
    dry_run = ok(collection.request("POST", "erase", json=filters | {"dry_run": True}))
    assert dry_run == {"erased": len(expected), "dry_run": True} and ids(collection) == "abcde"
    assert ok(collection.request("POST", "erase", json=filters)) == {"erased": len(expected)}
    assert set(ids(collection)) == set("abcde") - set(expected)


def test_reports_are_found_by_their_import_and_by_a_shown_pseudonym(collection):
    collection.add(REPORTS)
    import_id = collection.import_file("id,query,document,relevant\nf,q,d,yes\nb,q,d,no\n")["import_id"]
    assert ids(collection, import_id=import_id) == "bf" and collection.get("reports/f")["import_id"] == import_id
    assert ids(collection, reporter=collection.get("reports/a")["reporter"]) == "ad"


@pytest.mark.parametrize(("newest_first", "expected"), [(False, ["ab", "ce"]), (True, ["ec", "ba"])])
def test_filtered_pages_follow_each_other(collection, newest_first, expected):
    params = {"origin": "reader", "limit": 2, "newest_first": newest_first}
    cursor = collection.add(REPORTS).get("reports", **params)["next"]
    assert [ids(collection, **params), ids(collection, **params, cursor=cursor)] == expected
    assert collection.get("reports", **params, cursor=cursor)["next"] is None


@pytest.mark.parametrize("body", [{}, {"dry_run": True}, {"engine": None}, {"query": ""}, {"engin": "live"}])
def test_an_erasure_without_a_filter_erases_nothing(sqlite_server, body):
    collection = sqlite_server.new_collection().add(REPORTS)
    refused(collection.request("POST", "erase", json=body), 422)
    assert ids(collection) == "abcde"


def test_retention_leaves_staff_judgements_alone(collection):
    old = (datetime.now(UTC) - timedelta(days=9)).isoformat()
    collection.add([report("a", day=old), report("b", day=old, origin="staff")])
    ok(collection.request("PATCH", json={"retention_days": 7}))
    assert ids(collection) == "b"


def test_a_sweep_that_began_before_retention_was_switched_off_erases_nothing(collection):
    collection.add([report("a", day="2001-01-01")])
    with closing(Service(Settings(database_url=collection.server.database_url))) as service:
        with service.database.reading() as connection:
            as_the_sweep_read_it = collections.find(connection, collection.name)._replace(retention_days=7)
        apply_retention(service, as_the_sweep_read_it)
    assert ids(collection) == "a"


@pytest.mark.slow
def test_an_export_breaks_off_when_its_collection_is_deleted(collection):
    # Larger than the sockets' buffers, so that the service is still reading when the collection goes.
    for _ in range(4):
        collection.add([{"query": "soil", "document": "rice" + " " * 8000, "relevant": True}] * 1500)
    with httpx.stream("GET", f"{collection.server.url}{collection.path}/export", trust_env=False) as response:
        pieces = response.iter_raw()
        next(pieces)
        ok(collection.request("DELETE"), 204)
        with pytest.raises(httpx.RemoteProtocolError):
            list(pieces)
