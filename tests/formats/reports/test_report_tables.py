"""Reports from tables as people save them."""

from datetime import UTC, datetime

import pytest

from searchroc.errors import Fault, InvalidInput
from searchroc.schemas.reports import Report
from tests.formats.samples import faults, notes, records, report_reading, reports

PLAIN = "query,document_id,relevant,score\nmaíz,007,yes,1.5\nrice,7,no,-2\n"
EXPECTED = [
    Report(query="maíz", document_id="007", relevant=True, score=1.5),
    Report(query="rice", document_id="7", relevant=False, score=-2),
]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        ("\ufeff" + PLAIN).encode("utf-16-be"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", " , ").replace("\n", "\r\n"),
        "sep=;\n" + PLAIN.replace(",", ";").replace(".", ","),
        "Survey of 2026\nQuery:,all\n\n" + PLAIN + "\n,,,\n",
        PLAIN.replace("\nrice", "\nquery,document_id,relevant,score\nrice"),
        "Búsqueda;Record ID;Relevante (sí/no);SCORE\nmaíz;007;Sí;1,5\nrice;7;NO;−2\n",
        ',score,Useful?,docid,query\n0,1.5,TRUE,="007",maíz\n1,-2,0,7,rice',
    ],
)
def test_a_table_reads_alike_however_it_was_saved(content: str | bytes) -> None:
    assert reports(content) == EXPECTED


def test_accents_far_into_an_ascii_file_decide_its_encoding() -> None:
    content = "query,docid,relevant\n" + "rice,a long identifier,yes\n" * 6_000 + "maíz,1,no\n"
    for encoding in ("utf-8", "cp1252"):
        reading = report_reading(content.encode(encoding))
        assert (records(reading)[-1].query, reading.encoding) == ("maíz", encoding)


@pytest.mark.parametrize("padding", range(4))
def test_a_character_split_by_the_sample_is_still_utf_8(padding: int) -> None:
    query = "a" * padding + "😀" * 20_000
    assert reports(f"query,docid,relevant\n{query},1,no\n")[0].query == query


def test_mixed_encodings_get_a_message() -> None:
    content = (PLAIN + "rice,1,no,0\n" * 6_000).encode() + "maíz,1,no,0\n".encode("cp1252")
    with pytest.raises(InvalidInput, match="`encoding`"):
        reports(content)


def test_a_stated_encoding_is_obeyed_or_refused() -> None:
    assert reports("query,docid,relevant\nрис,1,1".encode("cp1251"), encoding="cp1251")[0].query == "рис"
    with pytest.raises(InvalidInput, match="not known"):
        reports(PLAIN, encoding="zlib")


def test_a_blank_rating_is_unjudged_rather_than_zero() -> None:
    reading = report_reading('\ufeffquery,docid,rating\n"rice, soil",007,1\nsoil,,\n')
    assert records(reading) == [Report(query="rice, soil", document_id="007", relevant=True, grade=1)]
    assert reading.unjudged == 1


def test_each_judge_is_a_reporter() -> None:
    reading = report_reading("query,docid,Frank,Grace,C\nsoil,d1,1.0,0.0,\nsoil\n")
    answers = [(report.reporter, report.relevant) for report in records(reading)]
    assert answers == [("Frank", True), ("Grace", False)]
    assert (reading.format, reading.unjudged) == ("quepid", 1)


def test_grades_need_a_cut_off_and_are_kept() -> None:
    content = "query,docid,rating\nsoil,a,1\nsoil,b,2\nsoil,c,3.0\n"
    with pytest.raises(InvalidInput, match=r"line 3.*`min_grade`"):
        reports(content)
    graded = [(report.relevant, report.grade) for report in reports(content, min_grade=2)]
    assert graded == [(False, 1), (True, 2), (True, 3)]
    assert reports(content.replace("rating", "relevant"), min_grade=2) == reports(content, min_grade=2)


def test_an_answer_stands_against_a_grade_unless_a_cut_off_is_given() -> None:
    content = "query,docid,relevant,grade\nsoil,a,no,3\n"
    assert not reports(content)[0].relevant
    assert reports(content, min_grade=2)[0].relevant


def test_title_and_keywords_make_the_document() -> None:
    content = "query,docid,Title,Subject 1,Subject 2,relevant\nq,1,[Map],Soils; Rice,Salt,y\nq,2,,,,n\n"
    assert [report.document for report in reports(content)] == [["[Map]", "Soils", "Rice", "Salt"], None]


@pytest.mark.parametrize("cell", ['["Soils", "Men\'s work"]', "['Soils', \"Men's work\"]"])
def test_a_list_in_a_cell(cell: str) -> None:
    assert reports(f"query\tdocument\trelevant\nq\t{cell}\ty")[0].document == ["Soils", "Men's work"]


def test_digits_are_a_vector_only_where_the_collection_takes_vectors() -> None:
    content = "query,document,relevant\n0110,1 0 0 1,1\n"
    assert reports(content, vectors=True) == [Report(query=[0, 1, 1, 0], document=[1, 0, 0, 1], relevant=True)]
    assert reports(content) == [Report(query="0110", document="1 0 0 1", relevant=True)]


def test_columns_are_mapped_and_unrelated_ones_noted() -> None:
    content = 'query,"Terms, typed",docid,OK?,Store,Branch\nold,rice,1,y,a,b\n'
    reading = report_reading(content, columns="query=Terms, typed,relevant=OK?,ignore=Store", engine="koha")
    assert records(reading) == [Report(query="rice", document_id="1", relevant=True, engine="koha")]
    assert "'query', 'Branch'" in notes(reading)["ignored_columns"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("query,docid,relevant,rnak\n", {}, "Did you mean 'rank'"),
        ("query,docid,relevnt\n", {}, "Did you mean 'relevant'"),
        ("query,title,keywrods,relevant\n", {}, "Did you mean 'keyword"),
        ("query,title,clicks\n", {}, "no column for `relevant` or `grade`"),
        ("query,docid,user,OK?\n", {}, "no column for `relevant` or `grade`"),
        ("query,docid,useful,helpful\n", {}, "both give `relevant`"),
        ("rice,1,yes\n", {}, "No header"),
        (PLAIN, {"columns": "rank=Place"}, "no column 'Place'"),
        (PLAIN, {"columns": "qery=Terms"}, "Did you mean 'query'"),
        (PLAIN + '"rice,1,no,0\nsoil,2,no,0\n', {}, "line 4 is not closed"),
        (PLAIN + '"rice,1,no,0\n"a, b",2,no,0\n', {}, "line 4 is not closed"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(content: str, options: dict[str, str], message: str) -> None:
    with pytest.raises(InvalidInput, match=message):
        reports(content, **options)


def test_faults_name_line_column_and_value_and_reading_goes_on() -> None:
    content = 'Query,Doc ID,Useful\n"two\nlines",1,y\nq,2,maybe\nq,9.78E+12,y\nq,a,b,y\n#N/A,3,y\n,3,y\nq,4,n\n'
    rows = list(report_reading(content).rows)
    assert [(row.line, row.column, row.value) if isinstance(row, Fault) else row[0] for row in rows] == [
        2,
        (4, "Useful", "maybe"),
        (5, "Doc ID", "9.78E+12"),
        (6, None, None),
        (7, "Query", "#N/A"),
        (8, "Query", ""),
        9,
    ]


def test_a_phrase_search_in_tab_separated_text_keeps_its_quotes() -> None:
    assert reports('query\tdocid\trelevant\n"dry rice" india\t1\ty\n')[0].query == '"dry rice" india'


@pytest.mark.parametrize(
    ("cell", "score"), [("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1\xa0234,5", 1234.5), ("NA", None)]
)
def test_numbers(cell: str, score: float | None) -> None:
    assert reports(f'query,docid,relevant,score\nq,1,y,"{cell}"')[0].score == score


@pytest.mark.parametrize(("column", "cell"), [("score", "1,234"), ("score", "NaN"), ("rank", "1.000")])
def test_a_doubtful_number_is_a_fault(column: str, cell: str) -> None:
    (fault,) = faults(report_reading(f'query,docid,relevant,{column}\nq,1,y,"{cell}"'))
    assert (fault.column, fault.value) == (column, cell)


def dated(cell: str) -> str:
    return f'query,docid,relevant,date\nq,1,y,"{cell}"'


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-25T15:30+01:00",
        "2026/3/25 14:30",
        "25.03.2026 14:30:00",
        "3/25/26 2:30 PM",
        "25 de marzo de 2026 14:30",
        "Mar 25, 2026, 14:30 UTC",
    ],
)
def test_dates(cell: str) -> None:
    assert reports(dated(cell))[0].reported_at == datetime(2026, 3, 25, 14, 30, tzinfo=UTC)


def test_the_order_of_day_and_month_is_never_guessed() -> None:
    with pytest.raises(InvalidInput, match=r"03/04/2026.*date_order=day_first"):
        reports(dated("03/04/2026"))
    for order, moment in [("day_first", "2026-04-03"), ("month_first", "2026-03-04")]:
        assert str(reports(dated("03/04/2026"), date_order=order)[0].reported_at).startswith(moment)
    assert faults(report_reading(dated("25/03/2026"), date_order="month_first"))


@pytest.mark.parametrize("cell", ["5 03 2026", "14:30 03/04/2026", "March 2026", "14:30", "25/03/2026 14:30 IST"])
def test_a_doubtful_or_partial_date_is_a_fault(cell: str) -> None:
    assert [fault.value for fault in faults(report_reading(dated(cell)))] == [cell]


@pytest.mark.parametrize(
    ("cell", "query"),
    [
        ('""salt marsh""', '"salt marsh"'),
        ('birds ""salt marsh""', 'birds "salt marsh"'),
        ('"salt marsh" birds', '"salt marsh" birds'),
        ('"""salt marsh"", birds"', '"salt marsh", birds'),
        ('"two """" marks"', 'two "" marks'),
        ('a 7" record', 'a 7" record'),
    ],
)
def test_quotation_marks_in_a_cell_however_they_are_written(cell, query):
    [report] = reports(f'title,query,relevant\n"Marsh, salt",{cell},yes\n')
    assert report.query == query and "Marsh, salt" in str(report.document)
