"""A database that release 0.2.0 wrote, under today's service. Every migration must pass this."""

import time

import pytest
from sqlalchemy import text

from searchroc.storage.database import Database
from tests.compatibility import release, second_release
from tests.compatibility.comparing import differences, without
from tests.compatibility.second_release import CLICK_OPTIONS, CLICKS, FIXTURES, GRADES, POSTED, bearer
from tests.support.app import App
from tests.support.server import Collection, ok, refused


@pytest.fixture
def recorded(database_url):
    return release.recorded(database_url, FIXTURES)


@pytest.fixture
def upgraded(database_url, recorded):
    release.restore(database_url, FIXTURES)
    database = Database(database_url)
    with database.writing() as connection:  # so that the imports can be undone, however old the dump is
        connection.execute(text("UPDATE imports SET imported_at = :now"), {"now": time.time_ns() // 1000})
    database.close()
    with App(database_url) as app:
        app.http.headers.update(bearer(recorded["keys"]["admin"]))
        yield app


def settled(server, name, **filters):
    reports = Collection(server, name).get("reports", limit=1000, **filters)["items"]
    return [(each["origin"], each["max_grade"]) for each in reports]


READER, UNGRADED_STAFF, NOBODY = ("reader", None), ("staff", None), (None, None)


def test_it_opens_whole_with_every_report_settled(upgraded, recorded):
    changed = {"origin", "analyzer_version", "interval_method", "imported_at", "undoable_until"}
    expected = without(recorded["answers"], changed)
    assert list(differences(expected, second_release.ask(upgraded), 1e-9)) == []

    posted = [READER, ("staff", 3), ("staff", 8), ("staff", 5), UNGRADED_STAFF, READER]
    assert settled(upgraded, "library", query="posted") == posted
    assert settled(upgraded, "library", query="rice") == [*[("staff", 4)] * 2, READER, *[("staff", 4)] * 3]
    assert settled(upgraded, "library", query="coral") == [("staff", 3)] * 2  # a sheet, whose highest grade is 2
    assert all(top >= 4 for _, top in settled(upgraded, "library", query="corrected"))
    assert settled(upgraded, "trec") == [("staff", 2)] * 4 + [NOBODY] * 2

    expiring = Collection(upgraded, "expiring")
    assert [origin for origin, _ in settled(upgraded, "expiring")].count("staff") == 2  # those that stated it
    ok(expiring.request("PATCH", json={"retention_days": 1}))
    assert settled(upgraded, "expiring", query="posted") == [UNGRADED_STAFF]

    keys, library = recorded["keys"], Collection(upgraded, "library")
    ok(library.request("GET", "auc", headers=bearer(keys["read"])))
    refused(library.request("GET", "auc", headers=bearer(keys["plain_only"])), 401)  # it has no collection
    refused(library.request("GET", "auc", headers=bearer(keys["revoked"])), 401)
    ok(library.request("DELETE", f"imports/{library.get('imports')['items'][0]['id']}"))
    restored = library.get("reports/a")
    assert (restored["grade"], restored["origin"], restored["max_grade"]) == (3, "staff", 4)


def test_what_is_sent_again_adds_nothing_and_a_wrong_origin_can_be_corrected(upgraded, recorded):
    def everything():
        return [Collection(upgraded, name).get("reports", limit=1000) for name in second_release.COLLECTIONS]

    library = Collection(upgraded, "library")
    for replaced, stated in ((2, {}), (0, {"origin": "click"})):  # the column's name says that these are clicks
        summary = library.import_file(CLICKS, **CLICK_OPTIONS, **stated)
        assert (summary["created"], summary["replaced"]) == (0, replaced)
    assert settled(upgraded, "library", query="clicked") == [("click", None)] * 2

    before = everything()
    assert set(second_release.post_reports(upgraded, recorded["keys"])) == {200}
    assert {(each["created"], each["replaced"]) for each in second_release.import_files(upgraded)} == {(0, 0)}
    assert everything() == before

    others = library.import_file("query,document_id,grade\nrice,d2,0\nrice,d3,9\n", min_grade=1, origin="click")
    assert (others["created"], others["replaced"]) == (2, 0)  # other answers on the same results

    summary = library.import_file(GRADES, origin="reader")
    assert (summary["created"], summary["replaced"]) == (0, 4)
    report = POSTED[3][1]
    ok(library.request("PUT", f"reports/{report['id']}", json=report))
    assert library.get(f"reports/{report['id']}")["origin"] == "reader"
