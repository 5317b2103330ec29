import csv
import io

import pytest

from tests.imports.recount import imported, stored

CATALOGUE = "id,title,keywords\n007,Saline soil,Rice; Salt\n"
REPORTS = [
    {"id": "10.1000/a.b", "query": "=SUM(A1)", "document": ["+soil", 'a "b", c'], "relevant": True, "grade": 2.5},
    {"id": "007", "query": ["soil", "rice"], "document_id": "007", "relevant": False, "rank": 3, "score": -0.1},
    {"id": "7", "query": "0110", "document": " two\r\nlines ", "relevant": True, "engine": "@bm25", "query_id": "-1"},
    {"query": "'quoted", "document_id": "later", "relevant": True, "reporter": "ana"},
    {"query": "NA", "document": "[1]", "relevant": False, "reported_at": "2026-03-04T05:06:07.000008+02:00"},
    {"query": "soil", "document": "rice", "relevant": False, "engine": "run", "from_run": True, "score": 1 / 3},
]


def exported(collection, format):
    return collection.request("GET", "export", params={"format": format}).raise_for_status().content


def as_scored(collection):
    """An export gives a catalogued document's text in the report itself."""
    reports = stored(collection)
    return [each | {"document": each["document"] or each["catalogued_as"], "catalogued_as": None} for each in reports]


@pytest.fixture
def filled(books):
    books.import_file(CATALOGUE, "documents")
    books.add(REPORTS).import_file("query,document,relevant\nsoil,rice,yes\nsoil,rice,yes\n")
    books.import_file("id,title\n007,Recatalogued\n", "documents")
    return books


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_an_export_imports_into_an_equal_collection(server, filled, format):
    copy = server.new_collection(analyzer="plain")
    assert imported(copy, exported(filled, format)) == {"created": 8, "pending": 1}
    assert as_scored(copy) == as_scored(filled)
    assert exported(copy, format) == exported(filled, format)
    assert copy.get("comparison") == filled.get("comparison") | {"collection": copy.name}
    assert imported(copy, "query,document,relevant\nsoil,rice,yes\n") == {"duplicates": 1}


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_an_export_adds_nothing_to_its_own_collection(filled, format):
    before = stored(filled)
    assert imported(filled, exported(filled, format)) == {"duplicates": 8}
    assert stored(filled) == before


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_a_restored_collection_knows_the_file_that_first_filled_it(server, books, format):
    original = "query,document_id,relevant\nsoil,007,yes\n"
    books.import_file(CATALOGUE, "documents")
    books.import_file(original)
    copy = server.new_collection(analyzer="plain")
    copy.import_file(exported(books, format))
    assert imported(copy, original) == {"duplicates": 1}
    assert imported(copy, original.replace("yes", "no")) == {"replaced": 1}
    assert as_scored(copy) == [each | {"relevant": False} for each in as_scored(books)]


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_vectors_come_back_as_vectors(server, format):
    first, copy = server.new_collection(dimensions=3), server.new_collection(dimensions=3)
    first.post(query=[0, 1, 1], document=[0, 0, 1], relevant=True)
    copy.import_file(exported(first, format))
    assert stored(copy) == stored(first)


def test_no_cell_runs_as_a_formula(filled):
    cells = [cell for row in csv.reader(io.StringIO(exported(filled, "csv").decode(), newline="")) for cell in row]
    assert {cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))} == {"-0.1"}


def test_qrels(books):
    books.import_file("query,query_id,document_id,grade\nsoil,1,007,2\nsoil,1,7,0\n", min_grade=1)
    assert sorted(exported(books, "trec").decode().splitlines()) == ["1 0 007 2", "1 0 7 0"]
