"""Documents from tables."""

import json

import pytest

from searchroc import limits
from searchroc.schemas.documents import Document
from tests.formats.samples import document_reading, documents, notes, records, saved, workbook


def test_a_table_with_keywords_in_several_columns() -> None:
    content = 'biblionumber;Title;keywords;Subject 2;Shelf\n007;Rice;"Soils; Salt";Asia;1999\n8;;;;\n'
    reading = document_reading(content)
    assert records(reading) == [
        Document(id="007", title="Rice", keywords=["Soils", "Salt", "Asia"]),
        Document(id="8"),
    ]
    assert set(notes(reading)) == {"ignored_columns", "empty_text"}


def test_details_from_columns() -> None:
    content = (
        "id,title,Author 1,Author 2,Year,ISBN,Abstract,URL\n1,Rice,Li,Roy,c1999.,0 19 852663 6,Wet.,http://a.org/1\n"
    )
    details = {"author": "Li; Roy", "year": 1999, "isbn": ["0198526636"], "summary": "Wet.", "link": "http://a.org/1"}
    assert documents(content) == documents(json.dumps({"id": 1, "title": "Rice", **details}))
    assert documents(content) == [Document(id="1", title="Rice", **details)]


@pytest.mark.parametrize(
    ("header", "cells", "is_noted"),
    [
        ("year", "n.d.", True),
        ("isbn", "9.78E+12", True),
        ("link", "javascript:alert(1)", True),
        ("author", "#N/A", False),
        ("url,permalink", ",", False),
        ("years,autor", ",", False),
        ("dc.subject", "#REF!", False),
    ],
)
def test_a_detail_never_makes_a_row_bad(header: str, cells: str, is_noted: bool) -> None:
    reading = document_reading(f"id,title,{header}\n1,Rice,{cells}\n")
    assert records(reading) == [Document(id="1", title="Rice")]
    assert ("unread_values" in notes(reading)) == is_noted


def test_odd_details_in_json_and_in_a_workbook() -> None:
    line = json.dumps({"id": 1, "title": "Rice", "author": {"name": "Li"}, "year": True, "summary": "a" * 200_000})
    assert documents(line) == [Document(id="1", title="Rice", summary="a" * limits.TEXT_CHARACTERS)]
    book = workbook(data=[["id", "title", "year", "author"], [1, "Rice", "=1+1", "Li"]])
    assert documents(saved(book)) == [Document(id="1", title="Rice", author="Li")]


def test_a_title_in_several_columns() -> None:
    content = "id,Main,Sub\n1,Rice,a history\n2,,Birds\n3,Tea,Tea\n"
    found = documents(content, columns="title=Main,title=Sub")
    assert [document.title for document in found] == ["Rice : a history", "Birds", "Tea"]


def test_beir_s_corpus() -> None:
    reading = document_reading('{"_id": "d1", "title": "", "text": "On salt.", "metadata": {}}')
    assert records(reading) == [Document(id="d1", summary="On salt.")]
    assert "`columns=title=HEADER`" in notes(reading)["empty_text"]
