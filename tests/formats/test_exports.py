"""Exports read back unchanged, and run nothing in a spreadsheet."""

import csv
import io
from datetime import UTC, datetime
from typing import Any

from hypothesis import given, settings
from hypothesis import strategies as st

from searchroc import limits
from searchroc.formats.exports import write_reports, write_table
from searchroc.schemas.reports import Report
from tests.formats.samples import reports

AWKWARD = [
    *["", " ", " a ", "'", "'a", "=1+1", "+a", "-1", "@a", "\ta", "\r", "a\r\nb", '"', '="007"', "\ufeff"],
    *[
        "[]",
        '["a"]',
        "['a']",
        "[0,1]",
        "0110",
        "0 1",
        "#N/A",
        "NA",
        "1E+10",
        "query",
        "a;b",
        "\x85",
        "\u2028",
        "Ã©",
    ],
]
SCORE_NAMES = ["bm-25", "bm_25", "semantic"]
texts = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", exclude_characters="\x00"))
names = texts.filter(
    lambda text: 0 < len(text) <= 100 and text not in (".", "..") and min(text) >= " " and "\x7f" not in text
)
contents = texts | st.lists(texts, max_size=3) | st.lists(st.integers(0, 1), min_size=1, max_size=5)
stored_reports = st.builds(
    Report,
    id=names,
    query=contents,
    document=contents,
    relevant=st.booleans(),
    document_id=st.none() | names,
    query_id=st.none() | names,
    grade=st.none() | st.floats(-1e6, 1e6),
    rank=st.none() | st.integers(1, limits.RANK),
    score=st.none() | st.floats(allow_nan=False, allow_infinity=False),
    engine=st.none() | names,
    reporter=st.none() | names,
    reported_at=st.datetimes().map(lambda moment: moment.replace(year=2028, tzinfo=UTC)),
    from_run=st.booleans(),
    origin=st.sampled_from(["reader", "staff"]),
    scores=st.none() | st.dictionaries(st.sampled_from(SCORE_NAMES), st.floats(-1e100, 1e100), min_size=1),
)


def exported(rows: list[Report], format: str) -> bytes:
    return b"".join(write_reports(rows, format, SCORE_NAMES))


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(stored_reports, max_size=3), st.booleans())
def test_exports_read_back_equal_and_hold_no_formula(rows: list[Report], vectors: bool) -> None:
    assert reports(exported(rows, "jsonl"), vectors=vectors) == rows
    table = exported(rows, "csv")
    assert reports(table, vectors=vectors) == rows
    for row in csv.DictReader(io.StringIO(table.decode(), newline="")):
        cells = [cell for column, cell in row.items() if column.partition(":")[0] not in ("grade", "score")]
        assert not any(cell.startswith(tuple("=+-@\t\r ")) for cell in cells)


def test_every_awkward_text_and_the_largest_report_read_back() -> None:
    largest = ["\x01"] * limits.LIST_ENTRIES
    rows = [Report(query=content, document=content, relevant=True) for content in [*AWKWARD, largest]]
    rows.append(Report(query="pending", document_id="007", relevant=False))
    for format in ("csv", "jsonl"):
        assert reports(exported(rows, format), vectors=True) == rows


def test_an_export_of_release_0_1_0_reads_back() -> None:
    content = (
        "id,query,document,relevant,document_id,query_id,grade,rank,score,engine,reporter,reported_at,from_run\r\n"
        """r1,'=1+1,"[""Soils"",""Rice""]",true,007,,2.0,1,-1.5,koha,,2026-03-25T14:30:00Z,false\r\n"""
    )
    fields = {"document_id": "007", "grade": 2, "rank": 1, "score": -1.5, "engine": "koha"}
    moment = datetime(2026, 3, 25, 14, 30, tzinfo=UTC)
    expected = Report(id="r1", query="=1+1", document=["Soils", "Rice"], relevant=True, reported_at=moment, **fields)
    assert reports(content) == [expected]


def test_other_files_keep_their_apostrophes() -> None:
    assert reports("query,document,relevant\n'tis,'=1,yes")[0].document == "'=1"


def test_an_export_streams() -> None:
    report = Report(query="q" * 100, document="d", relevant=True, reported_at=datetime.now(UTC))
    rows = iter([report] * 5_000)
    assert 10_000 < len(next(write_reports(rows, "csv"))) < 100_000
    assert len(list(rows)) > 4_000


def test_qrels_hold_the_lower_median_of_each_pair() -> None:
    def answer(document_id: str, relevant: bool = True, **fields: Any) -> Report:
        return Report(query="q", query_id="1", document_id=document_id, relevant=relevant, **fields)

    rows = [
        *[answer("a", grade=grade) for grade in (3, 0, 2)],
        *[answer("b c", relevant) for relevant in (True, False)],
        *[answer("copied", grade=3, from_run=True)] * 3,
        answer("copied", grade=1),
        answer("assumed", relevant=False, from_run=True),
        answer("=x", grade=-2),
    ]
    assert exported(rows, "trec") == b"1 0 %3Dx 0\n1 0 a 2\n1 0 b%20c 0\n1 0 copied 1\n"


def test_qrels_take_each_judges_latest_grade_over_readers_answers_and_no_clicks() -> None:
    def answer(query_id: str, grade: int, origin: str, day: int = 1, **fields: Any) -> Report:
        fields |= {"query_id": query_id, "grade": grade, "origin": origin, "reported_at": f"2026-01-0{day}"}
        return Report(query="q", document_id="a", relevant=True, **fields)

    rows = [
        *[answer("1", grade, "staff", day, reporter="Maria") for grade, day in ((3, 2), (1, 1))],
        *[answer(query_id, 0, "reader") for query_id in "12"],
        *[answer(query_id, 40, "click") for query_id in "1223"],
    ]
    assert exported(rows, "trec") == b"1 0 a 3\n2 0 a 0\n"


def test_qrels_name_what_has_no_id_by_its_content() -> None:
    rows = [Report(query="rice", document=text, relevant=True) for text in ("a b", "c", "a b")]
    first, second = (line.split() for line in exported(rows, "trec").splitlines())
    assert first[0] == second[0] and first[2] != second[2]


def test_a_table_of_results() -> None:
    table = write_table(["=a", "b", "c", "d"], [[-0.5, None, ["-x", "y"], "@z"]])
    assert table == b"'=a,b,c,d\r\n-0.5,,'-x; y,'@z\r\n"
