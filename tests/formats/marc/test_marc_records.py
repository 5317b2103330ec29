"""Documents from MARC."""

import pytest

from searchroc.errors import Fault, InvalidInput
from searchroc.schemas.documents import Document
from tests.formats.marc.samples import binary, labelled_marc_8, xml
from tests.formats.samples import document_reading, documents, faults, notes, records

EXPECTED = Document(id="007", title="Ecología : suelos", keywords=["Soils", "Mexico", "Paz, O."])


@pytest.mark.parametrize(
    "content",
    [
        binary() + b"\r\n",
        xml(),
        b"<OAI-PMH><record><header/></record><record><metadata>%s</metadata></record></OAI-PMH>" % xml(),
        b'<?xml version="1.0" encoding="ISO-8859-1"?>' + xml().replace(b"&#237;", b"\xed"),
    ],
)
def test_marc_in_any_wrapping(content: bytes) -> None:
    assert documents(content) == [EXPECTED]


def test_marc_8() -> None:
    reading = document_reading(labelled_marc_8(binary().replace("í".encode(), b"\xe2i")))
    assert (records(reading), reading.encoding) == ([EXPECTED], "marc-8")


def test_utf_8_under_a_leader_that_says_marc_8() -> None:
    content = labelled_marc_8(binary())
    stated, unstated = document_reading(content, encoding="UTF8"), document_reading(content)
    assert records(stated) == records(unstated) == [EXPECTED]
    assert stated.encoding == unstated.encoding == "utf-8"
    assert list(notes(unstated)) == ["misread_text"]
    assert documents(content, encoding="marc-8") != [EXPECTED]


def test_the_fields_are_options() -> None:
    found = documents(xml(), id_field="999$c", title_fields="245a", subject_fields="65Xa")
    assert found == [Document(id="42", title="Ecología", keywords=["Soils"])]
    assert "`id_field`" in faults(document_reading(xml(), id_field="035a"))[0].message
    with pytest.raises(InvalidInput, match="title_fields"):
        documents(xml(), title_fields="title")


def test_a_damaged_record_spoils_no_other_and_a_deleted_one_is_noted() -> None:
    deleted = binary()[:5] + b"d" + binary()[6:]
    reading = document_reading(binary() + binary()[:40] + b"\x1d" + deleted + binary())
    assert [row.line if isinstance(row, Fault) else row for row in reading.rows] == [
        (1, EXPECTED),
        2,
        (3, EXPECTED),
        (4, EXPECTED),
    ]
    assert "marked as deleted" in notes(reading)["layout_assumed"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (binary() + binary()[:-5], "ends inside a record"),
        (xml()[:-5], "broken at line 1"),
        (b'<!DOCTYPE record [<!ENTITY a "b">]>' + xml(), "entities"),
        (b"<html><body>Sign in</body></html>", "no MARC records"),
        (b"<a>" * 100, "nested"),
        (b"title,keywords\nRice,Soils\n", "no column for `id`"),
    ],
)
def test_refusals(content: bytes, message: str) -> None:
    with pytest.raises(InvalidInput, match=message):
        documents(content)
