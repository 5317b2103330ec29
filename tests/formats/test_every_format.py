"""What every format shares: gzip, the preview, and the note on text that is not UTF-8."""

import gzip
import random
import tracemalloc
from typing import get_args

import pytest

from searchroc.errors import InvalidInput, TooLarge
from searchroc.formats.readers import FORMATS
from searchroc.formats.reading import PREVIEW_RECORDS
from searchroc.schemas.files import DocumentFormat, ReportFormat
from tests.formats.marc.samples import FORMS, made, record
from tests.formats.samples import (
    MAX_BYTES,
    document_reading,
    documents,
    notes,
    records,
    report_reading,
    reports,
    saved,
    upload,
    workbook,
)

TABLE = "query,document,relevant\n" + "rice,Rice,yes\n" * 20 + "educación rural,México,no\n"


def packed(content):
    return gzip.compress(upload(content).read())


def test_the_option_names_every_reader():
    assert {name for name, each in FORMATS.items() if each.reports} == set(get_args(ReportFormat))
    assert {name for name, each in FORMATS.items() if each.documents} == set(get_args(DocumentFormat))


@pytest.mark.parametrize("form", FORMS)
def test_a_packed_catalogue(form):
    content = FORMS[form]([record()])
    assert documents(packed(content)) == documents(content)


def test_packed_judgements():
    assert reports(packed(TABLE.encode("utf-16"))) == reports(TABLE)
    assert reports(packed("1 0 d 1"), topics=packed("1\tq"), run=packed("1 Q0 d 1 2 e"))[0].rank == 1


def test_only_a_file_that_packs_as_real_ones_do_may_unpack_past_the_limit():
    chance = random.Random(1)
    rows = "".join(f"{number},{chance.randbytes(500).hex()}\n" for number in range(1_200))
    assert len(rows) > MAX_BYTES and len(documents(packed("id,title\n" + rows))) == 1_200
    with pytest.raises(TooLarge, match="1,000,000 bytes"):
        documents(packed("id,title\n" + "\n" * MAX_BYTES))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (packed(TABLE)[:-9], "cut short"),
        (packed(packed(TABLE)), "twice"),
        (packed(saved(workbook(data=[["query"]]))), "Unpack it"),
        (packed(b"reports.csv".ljust(257, b"\x00") + b"ustar\x0000"), "tar archive"),
    ],
)
def test_what_cannot_be_unpacked_is_named(content, message):
    with pytest.raises(InvalidInput, match=message):
        reports(content)


@pytest.mark.parametrize("form", FORMS)
def test_memory_does_not_grow_with_a_packed_catalogue(form):
    chance = random.Random(1)
    content = packed(FORMS[form](made(f"001 {n}", f"520 $a{chance.randbytes(4_000).hex()}") for n in range(600)))
    tracemalloc.start()
    try:
        count = sum(1 for _ in document_reading(content).rows)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 600 and peak < 2_000_000


def test_the_preview_shows_accents_first():
    reading = report_reading(TABLE)
    assert len(records(reading)) == 21 and len(reading.preview) == PREVIEW_RECORDS
    assert reading.preview[:2] == [
        {"line": 22, "query": "educación rural", "document": "México", "relevant": False},
        {"line": 2, "query": "rice", "document": "Rice", "relevant": True},
    ]
    assert not notes(reading)


def test_the_preview_is_short_names_no_reader_and_says_which_column_gave_what():
    reading = report_reading(f"Search terms,docid,useful,user,Branch\n{'é' * 900},1,y,ana,north\n" * 20)
    assert len(records(reading)) == 20
    assert reading.preview[0] == {"line": 2, "query": "é" * 200 + "…", "relevant": True, "document_id": "1"}
    assert (reading.columns["query"], reading.ignored_columns) == (["Search terms"], ["Branch"])


@pytest.mark.parametrize(
    ("content", "quoted"),
    [
        (TABLE.encode("cp1252"), "cp1252, which gave 'educación rural,México,no'"),
        (TABLE.encode("utf-16"), "utf-16, which gave 'educación"),
        (TABLE.encode() + b"caf\xe9,Tea,no\n", "cp1252, which gave 'educaciÃ³n"),
    ],
)
def test_text_that_was_not_read_as_utf_8_is_quoted(content, quoted):
    reading = report_reading(content)
    assert records(reading) and quoted in (note := notes(reading)["misread_text"]) and "`encoding`" in note


def test_so_is_that_of_the_topics():
    reading = report_reading("1 0 d 1", topics="1\tmaíz".encode("cp1252"))
    assert records(reading) and "`topics` was read as cp1252" in notes(reading)["misread_text"]


def test_a_stray_byte_in_utf_8_is_named_by_its_line():
    with pytest.raises(InvalidInput, match="on line 23"):
        reports(TABLE.encode() + b"caf\xe9,Tea,no\n", encoding="utf-8")
