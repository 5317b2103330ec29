"""Undoing query sets and runs."""

import itertools

import pytest

from tests.dashboard.browsing import ADMIN_KEY, new_key
from tests.support.app import App
from tests.support.server import codes, ok, refused

CATALOGUE = "id,title\n" + "".join(
    f"d{n},{word} of the northern coast\n" for n, word in enumerate(["Birds", "Fish", "Ferns"])
)


def log(collection, *queries, **params):
    return collection.import_file("query\n" + "\n".join(queries), "query-sets/log", **params)


def run(collection, query_set="log", **fields):
    return ok(
        collection.request("POST", f"query-sets/{query_set}/runs", json={"engine": "live", "results": [], **fields}),
        201,
    )


def undo(collection, summary, **params):
    return ok(collection.request("DELETE", f"imports/{summary['import_id']}", params=params))


def sets(collection):
    names = [each["name"] for each in collection.get("query-sets")["items"]]
    return {name: sorted(each["query"] for each in collection.get(f"query-sets/{name}")["queries"]) for name in names}


def test_sets_and_runs_are_listed_and_undone(books):
    assert log(books, "soil", dry_run=True)["import_id"] is None
    made = log(books, "soil", label="log.csv")
    first, second = run(books, results=[{"query": "soil", "documents": [{"id": "1"}]}]), run(books, accept=True)
    listed = [
        (each["kind"], each["query_set"], each["engine"], each["label"]) for each in books.get("imports")["items"]
    ]
    assert listed == [("run", "log", "live", None)] * 2 + [("query_set", "log", None, "log.csv")]
    assert undo(books, second)["removed"] == 1
    assert [(each["id"], each["accepted"]) for each in books.get("query-sets/log/runs")["items"]] == [
        (first["id"], True)
    ]
    foretold = undo(books, made, dry_run=True)
    assert "also removes 1 run" in foretold["notes"][0]["message"] and sets(books) == {"log": ["soil"]}
    assert undo(books, made) == foretold | {"dry_run": False} and sets(books) == {}
    assert all(each["undone_at"] for each in books.get("imports")["items"])


def test_a_replaced_set_comes_back_with_its_runs(books):
    log(books, "soil")
    earlier = run(books)
    assert "`replace=true`" in refused(books.request("POST", "query-sets/log/import", content="query\nwrong"), 409)
    wrong = log(books, "wrong", replace=True)
    assert sets(books) == {"log": ["wrong"]} and books.get("query-sets/log")["runs"] == 0
    refused(books.request("GET", f"runs/{earlier['id']}"), 404)
    assert undo(books, wrong)["restored"] == 1
    assert sets(books) == {"log": ["soil"]} and books.get(f"runs/{earlier['id']}")["query_set"] == "log"


def test_sets_undone_in_any_order_leave_the_latest_of_the_others(books):
    for order in itertools.islice(itertools.permutations(range(4)), 0, None, 3):
        left = {at: (log(books, query), query) for at, query in enumerate(["soil", "reefs", "reefs", "soil"])}
        for at in order:
            undo(books, left.pop(at)[0])
            assert sets(books) == ({"log": [left[max(left)][1]]} if left else {}), order


def test_deleting_a_set_takes_the_ones_that_it_replaced(books):
    first, second = log(books, "private"), log(books, "soil")
    ok(books.request("DELETE", "query-sets/log"), 204)
    for summary in (first, second):
        assert "already undone" in refused(books.request("DELETE", f"imports/{summary['import_id']}"), 409)
    assert undo(books, log(books, "reefs"))["restored"] == 0 and sets(books) == {}


@pytest.mark.parametrize("is_repeated", [False, True])
def test_known_items_go_with_the_catalogue_that_they_were_made_from(books, is_repeated):
    wrong = books.import_file(CATALOGUE, "documents")
    for _ in range(2):
        ok(books.request("POST", "query-sets/items/known-items"))
    run(books, "items")
    if is_repeated:
        books.import_file(CATALOGUE, "documents")
    assert ("also_undone" in codes(undo(books, wrong))) != is_repeated
    assert ("items" in sets(books)) == is_repeated


def test_staff_neither_drop_nor_undo_away_another_key_s_runs(sqlite_url):
    with App(sqlite_url, admin_key=ADMIN_KEY) as app:
        books = app.new_collection()
        staff = {"headers": {"Authorization": f"Bearer {new_key(app, 'staff')}"}}
        made = ok(books.request("POST", "query-sets/log/import", content="query\nsoil", **staff))
        theirs = run(books)
        refused(books.request("POST", "query-sets/log/import?replace=true", content="query\nreefs", **staff), 403)
        for summary in (made, theirs):
            refused(books.request("DELETE", f"imports/{summary['import_id']}", **staff), 403)
        undo(books, theirs)
        assert ok(books.request("DELETE", f"imports/{made['import_id']}", **staff))["removed"] == 1
