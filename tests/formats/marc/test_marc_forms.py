"""What is particular to binary MARC, to .mrk and to MARC-in-JSON."""

import json
import random

import pymarc
import pytest

from searchroc.errors import Fault, InvalidInput
from searchroc.schemas.documents import Document
from tests.formats.marc.samples import FORMS, binary, labelled_marc_8, made, record, with_title_bytes, xml
from tests.formats.samples import document_reading, documents, faults, notes, records, reports


def test_binary_records_read_as_pymarc_reads_them():
    chance = random.Random(1)

    def line():
        tag = chance.choice(["020", "100", "245", "500", "520", "600", "611", "650", "880", "952"])
        words = ("".join(chance.choices("ab é中.,:", k=chance.randint(0, 9))) for _ in range(chance.randint(1, 4)))
        return f"{tag} " + "".join(f"${chance.choice('abcexz26')}{word}" for word in words)

    content = FORMS["marc"](made(f"001 {number}", *(line() for _ in range(12))) for number in range(100))
    found = documents(content)
    assert found == documents(FORMS["marcxml"](pymarc.MARCReader(content))) and len(found) == 100


def test_another_code_page_under_a_marc_8_leader_is_quoted():
    content = with_title_bytes("Почвы дельты".encode("cp1251"))
    reading = document_reading(content)
    [garbled] = records(reading)
    assert "marc-8" in (note := notes(reading)["misread_text"]) and "`encoding`" in note and garbled.title[-2:] in note
    assert documents(content, encoding="cp1251")[0].title == "Почвы дельты"


@pytest.mark.parametrize("escape", [b"\x1b)!E", b"\x1b)E", b""])
def test_both_names_of_the_latin_character_set(escape):
    assert documents(with_title_bytes(escape + b"M\xe2exico"))[0].title == "México"


def test_unimarc_in_utf_8_is_not_called_mislabelled():
    reading = document_reading(labelled_marc_8(made("001 b1", "200 $aÉté").as_marc()))
    assert (records(reading)[0].title, list(notes(reading))) == ("Été", ["layout_assumed"])


def test_a_bad_byte_in_a_detail_spoils_no_record():
    content = made("001 b1", "245 $aSoils", "520 $aca~").as_marc().replace(b"~", b"\xe9")
    assert documents(content) == [Document(id="b1", title="Soils", summary="ca\ufffd")]


def test_an_oversize_record_spoils_no_other():
    oversize = b"99999" + binary()[5:-1] + b"\x1faitem\x1e" * 30_000 + b"\x1d"
    first, fault, third = document_reading(binary() + oversize + binary()).rows
    assert (first[0], fault.line, third[0]) == (1, 2, 3) and "99,999 bytes" in fault.message


def test_mrk_as_marcedit_and_people_write_it():
    content = (
        "=LDR  00000nam\\\\2200000 a 450 \n=001  \\b1\n\n"
        "=245  10$aM{acute}exico for {dollar}5,\n{Lstrok}{acute}od{acute}z, caf{eacute} {esc}\n"
        "=LDR  00000nam a2200000 a 4500\n=001  b2\n=245 10$aRice\n"
    )
    reading = document_reading(content)
    first, second = reading.rows
    assert first == (1, Document(id="b1", title="México for $5, Łódź, café {esc}"))
    assert (second.line, second.value) == (6, "=245 10$aRice")
    assert "'{esc}'" in notes(reading)["misread_text"]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("options", [{}, {"format": "json"}])
def test_marc_in_json_alone_or_in_an_array(indent, options):
    for value in (record().as_dict(), [record().as_dict()]):
        assert documents(json.dumps(value, indent=indent), **options) == documents(xml())


@pytest.mark.parametrize("bad", [{"leader": "short", "fields": []}, {"fields": 1}, 7, "text"])
def test_a_bad_json_record_spoils_no_other(bad):
    good = record().as_dict()
    rows = document_reading(json.dumps([good, bad, good])).rows
    assert [isinstance(row, Fault) for row in rows] == [False, True, False]


@pytest.mark.parametrize("form", FORMS)
def test_marc_is_named_when_sent_as_reports(form):
    with pytest.raises(InvalidInput, match="as documents"):
        reports(FORMS[form]([record()]))


def test_marcxml_that_pymarc_alone_would_refuse():
    content = (
        '<m:record><m:leader>00000nam</m:leader><m:datafield tag="001"><m:subfield code="a">7</m:subfield>'
        '</m:datafield><m:datafield tag="245"><m:subfield code="a">Ris</m:subfield></m:datafield></m:record>'
    )
    assert documents(content) == [Document(id="7", title="Ris")]
    assert faults(document_reading(content, id_field="999c"))
