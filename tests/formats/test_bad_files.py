"""Whatever the bytes, reading ends in records, faults or a sentence, and holds little in memory."""

import gzip
import random
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pytest

from searchroc.errors import InvalidInput, TooLarge
from searchroc.formats import bounds
from searchroc.formats.readers import read_documents, read_reports
from searchroc.formats.reading import Reading
from searchroc.schemas.files import DocumentImportOptions, ReportImportOptions
from tests.formats.marc.samples import binary, labelled_marc_8, record, xml
from tests.formats.samples import (
    document_reading,
    documents,
    report_reading,
    reports,
    saved,
    upload,
    workbook,
)

OBJECT = b'{"id":"1","Query":"q","title":"t","keywords":["k"],"grade":1,"rank":2,"date":"2026-03-25"}'
TABLE = b'id,query,title,relevant,score,date\n1,"q, r",t,yes,1.5,25/03/2026 2:30 pm\n'
SEEDS = [
    TABLE,
    TABLE.decode().encode("utf-16"),
    OBJECT + b"\n" + OBJECT,
    b"[%s,%s]" % (OBJECT, OBJECT),
    b"1 0 a 1\n1 0 b 0\n",
    binary(),
    labelled_marc_8(binary("Soils")),
    xml(),
    gzip.compress(TABLE, mtime=0),
    str(record()).encode(),
    record().as_json().encode(),
    b"<r><dc:title>t</dc:title><dc:identifier>1</dc:identifier></r>",
    b'{"queries":[{"query":"q","ratings":{"a":1}}]}',
    b'{"judgmentRatings":[{"query":"q","ratings":[{"docId":"a","rating":"1"}]}]}',
    b'{"queries":[{"placeholders":{"$query":"q"},"relevant_documents":{"1":["a"]}}]}',
    saved(workbook(data=[["id", "query", "title", "relevant"], [1, "q", "t", True]])),
]
PIECES = [b"", b"\x00", b"\xff", b"\x1b", b"\x1f", b'"', b"\n", b"\r", b",", b"[", b"{", b"9" * 400, b"null"]


def damaged(content: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(len(content))
        content = content[:place] + chance.choice([*PIECES, chance.randbytes(1)]) + content[place + 1 :]
    return content


@pytest.mark.parametrize("seed", range(len(SEEDS)))
def test_damage_never_crashes_a_reader(seed: int) -> None:
    chance = random.Random(seed)
    readers: list[Callable[[bytes], Reading[Any]]] = [
        report_reading,
        document_reading,
        lambda content: report_reading(content, topics=content, run="1 Q0 a 1 1 x"),
    ]
    for _ in range(60):
        content = damaged(SEEDS[seed], chance)
        for read in readers:
            with suppress(InvalidInput, TooLarge):
                for row in read(content).rows:
                    str(row).encode()


@pytest.mark.parametrize("start", [b"", b"id,title\n1,Rice\n", b'{"id":"', b'[{"id":"', b"<record>", binary()])
def test_a_record_without_end_is_refused_before_it_is_all_held(start: bytes) -> None:
    file = upload(start + b"a" * 4 * bounds.RECORD_CHARACTERS)
    with pytest.raises(InvalidInput, match=r"4,000,000|99,999"):
        list(read_documents(file, DocumentImportOptions(), max_bytes=1).rows)
    assert file.tell() < 3 * bounds.RECORD_CHARACTERS


def test_a_row_of_endless_quoted_lines_is_refused() -> None:
    with pytest.raises(InvalidInput, match="limit"):
        reports(TABLE + b'"%s\n",' % (b"a" * 1_000) * 5_000)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xd0\xcf\x11\xe0", "old Excel"),
        (b"\x1f\x8b", "gzip"),
        (TABLE.decode().encode("utf-16-le"), "UTF-16"),
    ],
)
def test_the_wrong_kind_of_file_is_named(content: bytes, message: str) -> None:
    for read in (reports, documents):
        with pytest.raises(InvalidInput, match=message):
            read(content)


@pytest.mark.parametrize(
    ("start", "row", "end"),
    [(b"query,docid,relevant\n", b"%s,1,y\n", b""), (b"[", b'{"query":"%s","docid":1,"useful":1},', b"]")],
)
def test_memory_does_not_grow_with_the_file(start: bytes, row: bytes, end: bytes) -> None:
    file = upload(start + row % (b"q" * 5_000) * 2_000 + end)
    tracemalloc.start()
    try:
        count = sum(1 for _ in read_reports(file, ReportImportOptions(), vectors=False, max_bytes=1).rows)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 2_000 and peak < 3_000_000
    assert not file.closed
