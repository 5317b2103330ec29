"""A reload does most of its writing in short transactions before its one commit. Others write in between."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO

import pytest
from sqlalchemy import func, select, update

from searchroc.errors import Conflict
from searchroc.imports import documents
from searchroc.reports.erasure import apply_all_retention
from searchroc.schemas.files import DocumentImportOptions
from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.storage import collections, leftovers
from searchroc.storage.documents import all_contents, in_standby
from searchroc.storage.imports import begin_draft, has_draft
from searchroc.storage.leftovers import drop_leftovers
from searchroc.storage.rows import now_micros
from searchroc.storage.tables import documents as document_table
from searchroc.storage.tables import earlier_documents, imports
from tests.support.server import ok, refused


def records(numbers, word):
    return "id,title\n" + "".join(f"d{number},{word} {number}\n" for number in numbers)


def titles(collection):
    answers = (collection.request("GET", f"documents/d{number}") for number in range(30))
    return [answer.json()["title"] if answer.is_success else None for answer in answers]


@pytest.fixture
def service(server):
    with closing(Service(Settings(database_url=server.database_url))) as opened:
        yield opened


def load(service, collection, content, **options):
    file = BytesIO(content.encode())
    return documents.import_document_file(service, collection.name, DocumentImportOptions(**options), file)


def sweep(service, collection):
    with service.database.reading() as connection:
        row = collections.find(connection, collection.name)
    drop_leftovers(service.database, row)


def standby_size(service, collection):
    with service.database.reading() as connection:
        return connection.scalar(
            select(func.count()).where(in_standby(collections.find(connection, collection.name).id))
        )


@pytest.fixture(params=["in place", "by switch"])
def step_count(request, monkeypatch):
    """That `reload` takes: 3 for the earlier versions, 1 for removals, and for a switch 3 + 4 for the copy."""
    if request.param == "by switch":
        monkeypatch.setattr(documents, "MOST_CHANGES_IN_PLACE", 29)
    return 11 if request.param == "by switch" else 4


@pytest.fixture
def reload(books, service, monkeypatch, step_count):
    """Removes 5 records, replaces 15 and adds 10, calling `between` after each step of 7."""
    books.import_file(records(range(20), "old"), "documents")
    monkeypatch.setattr(leftovers, "ROWS_A_STEP", 7)

    def run(between):
        with monkeypatch.context() as meanwhile:
            meanwhile.setattr(leftovers, "checkpoint", lambda _: between())
            return load(service, books, records(range(5, 30), "new"), remove_missing=True)

    return run


def test_reports_pass_between_the_steps_and_see_nothing_of_it(books, reload, step_count):
    before, seen = (titles(books), books.get("imports")), []

    def between():
        books.post(query="old", document_id="d9", relevant=True)
        seen.append((titles(books), books.get("imports")))

    summary = reload(between)
    assert seen == [before] * step_count
    assert titles(books) == [None] * 5 + [f"new {number}" for number in range(5, 30)]
    latest = books.get("imports")["items"][0]
    assert (latest["id"], latest["format"], latest["replaced"], latest["removed"]) == (summary.import_id, "csv", 15, 5)
    undone = ok(books.request("DELETE", f"imports/{summary.import_id}"))
    assert (undone["restored"], undone["rescored"], titles(books)) == (20, 0, before[0])


@pytest.mark.parametrize("edits", [1, documents.TRIES])
def test_an_edit_between_the_steps_is_what_an_undo_restores(books, reload, step_count, edits):
    expected, taken = [f"edit {edits}", *titles(books)[1:]], []

    def between():
        taken.append(ok(books.request("PUT", "documents/d0", json={"title": f"edit {min(len(taken) + 1, edits)}"})))

    summary = reload(between)
    assert len(taken) == edits + (step_count if edits < documents.TRIES else 0)
    assert titles(books)[:6] == [None] * 5 + ["new 5"]
    ok(books.request("DELETE", f"imports/{summary.import_id}"))
    assert titles(books) == expected


def change_draft(service, collection, **values):
    with service.database.writing() as connection:
        own = imports.c.collection_id == collections.find(connection, collection.name).id
        connection.execute(update(imports).where(own, imports.c.kind.in_(["draft", "abandoned"])).values(**values))


def test_a_reload_whose_draft_another_displaced_starts_again(books, reload, service):
    before, rivals = titles(books), []

    def between():
        if not rivals:
            with service.database.writing() as connection:
                rivals.append(begin_draft(connection, collections.find(connection, books.name, lock=True)))
            change_draft(service, books, imported_at=0)  # and then the rival died

    summary = reload(between)
    with service.database.reading() as connection:
        assert not has_draft(connection, rivals[0].collection_id)
    sweep(service, books)
    ok(books.request("DELETE", f"imports/{summary.import_id}"))
    assert titles(books) == before


def test_a_second_reload_waits_for_the_first(books, reload, service, step_count):
    second, taken = [], []
    with ThreadPoolExecutor(1) as other:

        def between():
            if not second:
                second.append(other.submit(books.import_file, records(range(30), "second"), "documents"))
                time.sleep(0.5)  # time enough to get in the way
            taken.append(second[0].done())

        first = reload(between)
    assert taken == [False] * step_count and second[0].result()["import_id"] > first.import_id
    assert titles(books) == [f"second {number}" for number in range(30)]


def test_another_collection_that_took_the_name_meanwhile_is_left_alone(books, reload, server):
    def between():
        ok(books.request("PATCH", "", json={"name": f"{books.name}-old"}))
        ok(server.http.post("/v1/collections", json={"name": books.name}), 201)

    with pytest.raises(Conflict, match="redefined"):
        reload(between)
    assert titles(books) == [None] * 30


@pytest.mark.parametrize("was_killed", [False, True])
def test_a_reload_that_dies_shows_nowhere_and_its_copies_go(books, reload, service, step_count, was_killed):
    before, left = (titles(books), books.get("imports")), iter(range(step_count - 1, -1, -1))
    with pytest.raises(ZeroDivisionError):
        reload(lambda: 1 / next(left))
    if was_killed:
        change_draft(service, books, kind="draft", imported_at=now_micros() - 60_000_000)
    assert (titles(books), books.get("imports")) == before
    with service.database.reading() as connection:
        own = collections.find(connection, books.name).id
        copies = select(func.count(), func.max(earlier_documents.c.replaced_by))
        copies = copies.where(earlier_documents.c.collection_id == own)
        count, draft = connection.execute(copies).one()
    assert count == 20
    refused(books.request("DELETE", f"imports/{draft}"), 404)
    apply_all_retention(service)
    with service.database.reading() as connection:
        assert connection.scalar(copies) == standby_size(service, books) == 0


def test_a_sweep_between_the_steps_spares_what_the_reload_wrote(books, reload, service):
    before = titles(books)
    summary = reload(lambda: sweep(service, books))
    sweep(service, books)
    assert titles(books) == [None] * 5 + [f"new {number}" for number in range(5, 30)]
    assert not standby_size(service, books)
    ok(books.request("DELETE", f"imports/{summary.import_id}"))
    assert titles(books) == before


def test_what_a_dead_reload_wrote_is_no_part_of_the_next(books, reload, service, step_count, monkeypatch):
    left = iter(range(step_count - 1, -1, -1))
    with pytest.raises(ZeroDivisionError):
        reload(lambda: 1 / next(left))
    monkeypatch.setattr(documents, "MOST_CHANGES_IN_PLACE", 0)
    load(service, books, records([0], "next"))
    assert titles(books) == ["next 0"] + [f"old {number}" for number in range(1, 20)] + [None] * 10


def test_deleting_a_collection_deletes_both_its_catalogues(books, reload, service):
    reload(lambda: None)
    with service.database.reading() as connection:
        own = collections.find(connection, books.name).id
    ok(books.request("DELETE"), 204)
    with service.database.reading() as connection:
        assert not connection.scalar(select(func.count()).where(func.abs(document_table.c.catalogue_id) == own))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_switching_ends_as_writing_in_place_does(server, service, monkeypatch, seed):
    monkeypatch.setattr(leftovers, "ROWS_A_STEP", 4)

    def history(most_in_place):
        monkeypatch.setattr(documents, "MOST_CHANGES_IN_PLACE", most_in_place)
        books, chance, undoable = server.new_collection(analyzer="plain"), random.Random(seed), []
        for turn in range(12):
            books.post(query="red", document_id=f"d{chance.randrange(12)}", relevant=True)
            content = records(chance.sample(range(12), 8), chance.choice(["red", "blue"]))
            summary = load(service, books, content, remove_missing=chance.random() < 0.5)
            undoable.append(summary.import_id)
            yield summary.created, summary.replaced, summary.removed, summary.scored
            if chance.random() < 0.3:
                books.request(
                    "PUT", f"documents/d{chance.randrange(12)}", json={"title": f"e{turn}"}
                ).raise_for_status()
            if chance.random() < 0.5:
                sweep(service, books)
            if chance.random() < 0.5:
                undone = ok(books.request("DELETE", f"imports/{undoable.pop(chance.randrange(len(undoable)))}"))
                yield undone["removed"], undone["restored"], undone["rescored"]
            with service.database.reading() as connection:
                row = collections.find(connection, books.name)
                catalogue = list(all_contents(connection, row.id))
            assert len(catalogue) == row.document_count
            yield catalogue, [each["document"] for each in books.get("reports")["items"]]

    assert list(history(0)) == list(history(100))
