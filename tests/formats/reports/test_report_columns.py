"""Grades as words, origins, named scores, clicks, and times as other programs write them."""

from datetime import UTC, datetime

import pytest

from searchroc.errors import InvalidInput
from tests.formats.samples import faults, notes, records, report_reading, reports

LABELS = "query\tdocument_id\tlabel\nsoil\tb1\tExact\nsoil\tb2\t partial\nsoil\tb3\tIrrelevant\nsoil\tb4\t\n"
GRADES = "Exact=2, Partial=1,Irrelevant=0"


@pytest.mark.parametrize("header", ["label", "relevant"])
def test_grades_as_words(header):
    found = reports(LABELS.replace("label", header), grades=GRADES, min_grade=1)
    assert [(report.relevant, report.grade) for report in found] == [(True, 2), (True, 1), (False, 0)]


def test_a_word_without_a_grade_gets_the_cure():
    assert "`grades=Exact=2" in faults(report_reading(LABELS))[0].message
    [fault] = faults(report_reading(LABELS, grades="Exact=2", min_grade=1))
    assert fault.line == 3 and "only 'exact'" in fault.message
    for grades in ("Exact", "Exact=high", "Exact=2,Partial", "Exact=high,Partial=1"):
        with pytest.raises(InvalidInput, match="word=number"):
            reports(LABELS, grades=grades)


def test_a_word_may_hold_a_comma():
    assert reports('query,docid,rating\nq,1,"Yes, fully"', grades="No=0,Yes, fully=3", min_grade=2)[0].grade == 3


def test_an_answer_in_one_of_several_columns():
    reading = report_reading(
        "query,docid,A,B\nq,1,yes,\nq,2,,no\nq,3,no,no\nq,4,yes,no", columns="relevant=A,relevant=B"
    )
    *good, fault = reading.rows
    assert [report.relevant for _, report in good] == [True, False, False]
    assert fault.line == 5 and "'A', 'B' differ" in fault.message


def test_a_row_s_own_origin_wins_and_another_word_spoils_nothing():
    content = "query,docid,relevant,Origin\nq,1,y,Reader\nq,2,y,\nq,3,y,Spain\nq,4,y,staff\n"
    reading = report_reading(content, origin="staff")
    assert [report.origin for report in records(reading)] == ["reader", "staff", "staff", "staff"]
    assert "line 4" in notes(reading)["unread_values"]
    assert [report.origin for report in reports(content)] == ["reader", None, None, "staff"]


@pytest.mark.parametrize(
    ("content", "files"),
    [
        ('{"query": "q", "document": "d", "relevant": true}', {}),
        ("1 0 d 1", {"topics": "1\tq"}),
        ("query,docid,Ana\nq,1,1", {}),
    ],
)
def test_the_origin_option_holds_in_every_format(content, files):
    assert reports(content, origin="staff", **files)[0].origin == "staff"


def test_staff_rows_are_graded_from_0_to_3():
    content = "query,record_title,grade,document_id,origin\n'=q,Rice,1,a,staff\nq,Tea,2,b,staff\nq,,4,c,staff\n"
    reading = report_reading(content)
    (_, first), (_, second), fault = reading.rows
    assert (first.query, first.document, first.relevant, second.relevant, fault.line) == ("=q", None, False, True, 4)
    assert list(notes(reading)) == ["staff_grades"]


def test_named_scores():
    content = "query;docid;relevant;score;Score: BM25;score:semantic\nq;1;y;9;1,5;-0,25\nq;2;y;;;high\n"
    reading = report_reading(content)
    assert [(each.score, each.scores) for each in records(reading)] == [
        (9, {"bm25": 1.5, "semantic": -0.25}),
        (None, None),
    ]
    assert "'high'" in notes(reading)["unread_values"]
    assert reports("query,docid,relevant,Cos\nq,1,y,1", columns="score:semantic=Cos")[0].scores == {"semantic": 1}
    line = '{"Query": "q", "docid": 1, "relevant": 1, "scores": {"a": 1, "?": 2}, "score:b": "3"}'
    assert reports(line)[0].scores == {"a": 1, "b": 3}


@pytest.mark.parametrize(
    ("content", "options"),
    [("query,docid,rank,Clicked\nq,1,1,1", {"columns": "relevant=Clicked"}), ("query,docid,clicked\nq,1,1", {})],
)
def test_a_column_of_clicks_gives_clicks_unless_another_origin_is_given(content, options):
    reading = report_reading(content, **options)
    assert records(reading)[0].origin == "click" and "at the top" in notes(reading)["position_bias"]
    assert reports(content, origin="reader", **options)[0].origin == "reader"


def test_clicks_beside_real_answers_do_not():
    reading = report_reading("query,docid,relevant,clicks\nq,1,y,4")
    assert records(reading)[0].origin is None and "position_bias" not in notes(reading)


def test_quepid_s_detailed_csv_keeps_the_position():
    content = "Team Name,Case Name,Case ID,Query Text,Doc ID,Doc Position,Title,Rating\nT,C,4,soil,b1,3,Soils,1\n"
    assert [(each.rank, each.document) for each in reports(content)] == [(3, ["Soils"])]


@pytest.mark.parametrize("value", ["top shelf", "0", "2.5", "99999999999"])
def test_a_doc_position_that_is_no_rank_spoils_no_row(value):
    reading = report_reading(f"query,docid,relevant,Doc Position\nq,1,y,{value}")
    assert [each.rank for each in records(reading)] == [None] and "unread_values" in notes(reading)


def test_a_doc_position_gives_way_to_a_position():
    assert [each.rank for each in reports("query,docid,relevant,Doc Position,Position\nq,1,y,7,2\nq,2,y,8,")] == [
        2,
        None,
    ]


@pytest.mark.parametrize(
    "time", ["2:30:00 PM GMT+1", "2:30:00\u202fp.m. CET", "7:00:00 PM GMT+5:30", "9:30:00 AM GMT-4", "8:30:00 AM EST"]
)
def test_google_forms_times(time):
    content = f'"Timestamp","Search terms","Record id","Useful?"\n"2026/03/25 {time}","soil","b1","Yes"\n'
    assert reports(content)[0].reported_at == datetime(2026, 3, 25, 13, 30, tzinfo=UTC)


@pytest.mark.parametrize("cell", ["46106", "46106.604"])
def test_excel_s_serial_date_is_named(cell):
    assert "Excel's serial number" in faults(report_reading(f"query,docid,relevant,date\nq,1,y,{cell}"))[0].message


def test_two_orders_of_day_and_month_are_named():
    content = "query,docid,relevant,date\nq,1,y,25/03/2026\nq,2,y,26/03/2026\n"
    alike, mixed = report_reading(content), report_reading(content + "q,3,y,03/26/2026")
    assert records(alike) and not notes(alike)
    assert records(mixed) and "line 2, '25/03/2026', has the day first, and line 4" in notes(mixed)["doubtful_dates"]
