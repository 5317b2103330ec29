"""Undoing imports. What a collection held before an import is the oracle for what it holds after the undo."""

import random

import pytest

from tests.imports.recount import assert_recount_agrees, stored
from tests.support.server import codes, ok, refused

COUNTS = ("removed", "restored", "changed_since", "rescored")
HEADER = "id,query,document_id,relevant,date\n"
CATALOGUE = "id,title\nd1,Saline soils\nd2,Rice farming\nd3,Coral reefs\n"
REPORTS = HEADER + "r1,soils,d1,yes,2026-03-01\nr2,soils,d2,no,2026-03-02\nr3,reefs,d4,yes,2026-03-03\n"


def state(collection):
    answers = [collection.request("GET", f"documents/d{n}") for n in range(1, 7)]
    documents = [each.json()["title"] if each.is_success else None for each in answers]
    export = collection.request("GET", "export").content
    return collection.get(), stored(collection), export, documents, collection.get("auc"), collection.get("queries")


def undo(collection, summary, **params):
    """The counts that are not 0. A dry run must foretell them and change nothing, and a recount must agree."""
    route, before = f"imports/{summary['import_id']}", state(collection)
    foretold = ok(collection.request("DELETE", route, params={"dry_run": True}))
    assert state(collection) == before
    undone = ok(collection.request("DELETE", route, params=params))
    assert foretold == undone | {"dry_run": True}
    assert_recount_agrees(collection)
    return {name: undone[name] for name in COUNTS if undone[name]}


def catalogued(collection):
    return {each["id"]: each["catalogued_as"] for each in stored(collection)}


@pytest.fixture
def library(books):
    books.import_file(CATALOGUE, "documents")
    books.import_file(REPORTS)
    return books


def test_an_undo_removes_what_was_created_and_restores_what_was_replaced(library):
    before = state(library)
    wrong = library.import_file(HEADER + "r1,other words,d3,no,2020-01-01\nr2,soils,d2,no,2026-03-02\nr9,x,d9,no,\n")
    assert state(library) != before
    assert undo(library, wrong) == {"removed": 1, "restored": 1}
    assert state(library) == before


def test_the_list_shows_each_import_and_whether_it_can_be_undone(library):
    assert library.import_file(REPORTS, dry_run=True)["import_id"] is None
    wrong = library.import_file(HEADER + "r1,soils,d1,no,\n", label="wrong.csv")
    undo(library, wrong)
    first = library.get("imports", limit=2)
    rest = library.get("imports", cursor=first["next"])
    shown = [
        (each["kind"], each["created"], each["replaced"], each["label"]) for each in first["items"] + rest["items"]
    ]
    assert shown == [("reports", 0, 1, "wrong.csv"), ("reports", 3, 0, None), ("documents", 3, 0, None)]
    undone, kept = first["items"]
    assert undone["id"] == wrong["import_id"] and undone["undone_at"] and undone["undoable_until"] is None
    assert kept["undoable_until"] > kept["imported_at"] and rest["next"] is None
    assert "already undone" in refused(library.request("DELETE", f"imports/{undone['id']}"), 409)
    assert "no import" in refused(library.server.new_collection().request("DELETE", f"imports/{kept['id']}"), 404)
    refused(library.request("DELETE", f"imports/{2**63}"), 422)
    assert library.get("imports", cursor="9" * 18)["items"][0] == undone


def test_what_was_edited_or_deleted_after_the_import_stays_so(library):
    wrong = library.import_file(HEADER + "r1,a,d1,no,\nr2,b,d1,no,\nr8,c,d1,no,\nr9,d,d1,no,\n")
    for edited in ("r1", "r8"):
        ok(library.request("PUT", f"reports/{edited}", json={"query": "mended", "document": "x", "relevant": True}))
    ok(library.request("DELETE", "reports/r2"), 204)
    assert undo(library, wrong) == {"removed": 1, "changed_since": 3}
    assert {each["id"]: each["query"] for each in stored(library)} == {"r1": "mended", "r3": "reefs", "r8": "mended"}


def test_a_report_is_still_its_import_s_after_the_catalogue_has_scored_it(books):
    reports = books.import_file(REPORTS)
    books.import_file(CATALOGUE, "documents")
    assert undo(books, reports) == {"removed": 3}


def test_a_later_import_keeps_its_rows(library):
    before = state(library)
    wrong = library.import_file(HEADER + "r1,wrong,d1,no,\nr8,wrong,d1,no,\nr9,wrong,d1,no,\n")
    later = library.import_file(HEADER + "r1,later,d1,no,\nr8,later,d1,no,\n")
    assert codes(ok(library.request("DELETE", f"imports/{wrong['import_id']}"))) == {"changed_since"}
    assert [each["query"] for each in stored(library)] == ["later", "soils", "reefs", "later"]
    assert undo(library, later) == {"removed": 1, "restored": 1}
    assert state(library) == before


def test_undoing_a_catalogue_restores_records_and_the_reports_that_it_scored(library):
    before = state(library)
    wrong = library.import_file("id,title\nd1,Wrong\nd2,Rice farming\nd4,Wrong too\n", "documents", remove_missing=True)
    assert [wrong[name] for name in ("created", "replaced", "removed", "duplicates", "scored")] == [1, 1, 1, 1, 1]
    assert "data_replaced" in codes(wrong) and state(library)[3] == [
        "Wrong",
        "Rice farming",
        None,
        "Wrong too",
        None,
        None,
    ]
    assert undo(library, wrong) == {"removed": 1, "restored": 2, "rescored": 1}
    assert state(library) == before


def test_reports_that_arrived_under_a_wrong_catalogue_get_the_restored_records(library):
    wrong = library.import_file("id,title\nd1,Wrong\nd2,Wrong\nd5,Wrong\n", "documents", remove_missing=True)
    library.add(
        [{"id": name, "query": "soils", "document_id": name, "relevant": True} for name in ("d1", "d2", "d3", "d5")]
    )
    library.import_file("id,title\nd2,Mended\n", "documents")
    assert undo(library, wrong) == {"removed": 1, "restored": 2, "changed_since": 1, "rescored": 3}
    arrived = {"d1": ["Saline soils"], "d2": ["Mended"], "d3": ["Coral reefs"], "d5": None}
    assert catalogued(library) == {"r1": ["Saline soils"], "r2": ["Rice farming"], "r3": None} | arrived


def test_a_record_edited_or_deleted_by_hand_stays_so(library):
    wrong = library.import_file("id,title\nd1,Wrong\nd2,Wrong\n", "documents", remove_missing=True)
    ok(library.request("PUT", "documents/d1", json={"title": "Mended"}))
    ok(library.request("DELETE", "documents/d2"), 204)
    ok(library.request("PUT", "documents/d3", json={"title": "Added"}), 201)
    assert undo(library, wrong) == {"changed_since": 3}
    assert state(library)[3][:3] == ["Mended", None, "Added"] and library.get()["documents"] == 2


@pytest.mark.parametrize(
    ("content", "cause"), [("id,title\n", "record"), ("id,title\nd1,Soils\n,No id\n", "`remove_missing` would remove")]
)
def test_a_file_that_is_not_whole_removes_nothing(library, content, cause):
    params = {"remove_missing": True, "on_error": "skip"}
    assert cause in refused(library.request("POST", "documents/import", content=content, params=params), 422)
    assert library.get()["documents"] == 3


@pytest.mark.parametrize("seed", range(6))
def test_imports_undone_in_any_order_leave_the_collection_as_it_was(library, seed):
    chance, before, summaries = random.Random(seed), state(library), []
    for step in range(10):
        some = chance.sample(range(1, 7), 3)
        if chance.random() < 0.6:
            records = "".join(f"d{n},Title {chance.choice(['a', 'b', step])}\n" for n in some)
            summaries.append(
                library.import_file("id,title\n" + records, "documents", remove_missing=chance.random() < 0.5)
            )
        else:
            rows = "".join(f"r{n},query {chance.randrange(2)},d{chance.randint(3, 5)},yes,\n" for n in some)
            summaries.append(library.import_file(HEADER + rows))
    for summary in chance.sample(summaries, len(summaries)):
        ok(library.request("DELETE", f"imports/{summary['import_id']}"))
    assert state(library) == before


def test_erasure_reaches_what_is_kept_for_an_undo(books):
    books.import_file(
        "id,query,document,relevant,reporter\nr1,private,x,yes,ana\nr2,secret,x,yes,\nr3,plain,x,yes,bo\n"
    )
    wrong = books.import_file("id,query,document,relevant,reporter\nr1,q,x,no,cy\nr2,secret,x,no,ana\nr3,q,x,no,cy\n")
    assert ok(books.request("POST", "erase", json={"reporter": "ana"})) == {"erased": 1}
    undo(books, wrong)
    assert [each["query"] for each in stored(books)] == ["plain"]


def test_retention_reaches_what_is_kept_by_its_own_date(books):
    books.import_file(HEADER + "old,private,d1,yes,2001-01-01\nrecent,soils,d1,yes,\n")
    wrong = books.import_file(HEADER + f"old,q,d1,no,{stored(books)[1]['reported_at']}\nrecent,q,d1,no,2001-01-01\n")
    ok(books.request("PATCH", json={"retention_days": 30}))
    assert [each["id"] for each in stored(books)] == ["old"]
    assert undo(books, wrong) == {"removed": 1, "restored": 1}
    assert [(each["id"], each["query"]) for each in stored(books)] == [("recent", "soils")]


def test_a_second_undated_sheet_is_told_of_source(books):
    books.import_file("query,document,relevant\nsoil,a,no\nsoil,b,yes\n")
    second = "query,document,relevant\nsoil,a,yes\nsoil,b,yes\n"
    summary = books.import_file(second)
    [message] = [note["message"] for note in summary["notes"] if note["code"] == "data_replaced"]
    assert "`source`" in message and "1 stored report" in message
    undo(books, summary)
    assert books.import_file(second, source="second")["created"] == 2
    assert [each["relevant"] for each in stored(books)] == [False, True, True, True]


@pytest.mark.parametrize("order", [1, -1])
def test_unmatched_ids_are_shown_beside_the_catalogue_s(books, order):
    files = [("id,title\n00123,Soils\n", "documents"), ("query,document_id,relevant\nsoil,123,yes\n", "reports")]
    _, summary = (books.import_file(*file) for file in files[::order])
    [message] = [note["message"] for note in summary["notes"] if note["code"] == "unmatched_ids"]
    assert "such as '123', and the catalogue has '00123'" in message


def test_scores_set_or_deleted_after_the_import_stay_so(library):
    def give(scores):
        ok(
            library.request(
                "POST", "scores", json={"reports": [{"id": each, "scores": scores} for each in ("r1", "r2")]}
            )
        )

    give({"deleted": 1, "changed": 1})
    wrong = library.import_file(HEADER + "r1,soils,d1,no,\nr2,other words,d2,no,\n")
    ok(library.request("DELETE", "scores/deleted"), 204)
    give({"changed": 2, "added": 2})
    assert undo(library, wrong) == {"restored": 2}
    # Those given to r2 were of another query.
    assert [each["scores"] for each in stored(library)] == [{"changed": 2, "added": 2}, {"changed": 1}, None]
