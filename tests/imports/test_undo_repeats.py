"""An undo spares what a later file repeated. The oracle is a collection that never had the undone imports."""

import random

import pytest

from tests.imports.recount import assert_recount_agrees, stored
from tests.support.server import codes, ok


def catalogue(numbers, title="Title"):
    return "id,title\n" + "".join(f"d{number},{title} {number}\n" for number in numbers)


def undo(collection, summary):
    return ok(collection.request("DELETE", f"imports/{summary['import_id']}"))


def test_undoing_a_partial_catalogue_keeps_what_the_full_one_holds(books):
    partial = books.import_file(catalogue([*range(100), 999]), "documents")
    books.post(id="r", query="title", document_id="d1", relevant=True)
    full = books.import_file(catalogue(range(300)), "documents")
    undone = undo(books, partial)
    assert (undone["removed"], undone["changed_since"], undone["rescored"]) == (1, 100, 0)
    assert codes(undone) == {"changed_since"} and books.get()["documents"] == 300
    undone = undo(books, full)
    assert (undone["removed"], undone["changed_since"], undone["rescored"]) == (300, 0, 1)
    assert (books.get()["documents"], books.get()["pending"]) == (0, 1)


def held(collection):
    answers = [collection.request("GET", f"documents/d{number}") for number in range(6)]
    titles = [each.json()["title"] if each.is_success else None for each in answers]
    return titles, sorted((each["id"], each["query"]) for each in stored(collection))


@pytest.mark.parametrize("seed", range(4))
def test_what_is_left_is_what_the_other_imports_give(books, seed):
    chance, files = random.Random(seed), []
    for _ in range(12):
        rows = {number: chance.choice("aab") for number in chance.sample(range(6), chance.choice([1, 2, 5]))}
        if chance.random() < 0.5:
            summary = books.import_file(
                "id,title\n" + "".join(f"d{n},{text}\n" for n, text in rows.items()), "documents"
            )
            files.append((summary, "documents", rows))
        else:
            lines = "".join(f"r{n},{text},d{n},yes\n" for n, text in rows.items())
            files.append((books.import_file("id,query,document_id,relevant\n" + lines), "reports", rows))
    while files:
        undo(books, files.pop(chance.randrange(len(files)))[0])
        titles, queries = (
            {n: text for _, kind, rows in files if kind == each for n, text in rows.items()}
            for each in ("documents", "reports")
        )
        assert held(books) == (
            [titles.get(n) for n in range(6)],
            sorted((f"r{n}", text) for n, text in queries.items()),
        )
    assert_recount_agrees(books)


def test_a_record_that_an_undo_brought_back_was_not_repeated_meanwhile(books):
    first = books.import_file(catalogue(range(4)), "documents")
    weeded = books.import_file(catalogue(range(3)), "documents", remove_missing=True)
    books.import_file(catalogue(range(3)), "documents")
    undo(books, weeded)
    assert undo(books, first)["removed"] == 1 and books.get()["documents"] == 3
