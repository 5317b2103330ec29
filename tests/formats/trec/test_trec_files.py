"""Reports from TREC qrels, topics and runs."""

import re

import pytest

from searchroc.errors import InvalidInput
from searchroc.formats.trec.runs import trec_rankings
from searchroc.formats.upload import TextFile
from searchroc.schemas.reports import Report
from tests.formats.samples import (
    faults,
    notes,
    query_counts,
    query_reading,
    records,
    report_reading,
    reports,
    saved,
    upload,
    workbook,
)

TOPICS = "1\tsaline soils\n"
QRELS = "1 0 d10 2\n1 0 d9 0\n1 0 missed 1\n1 0 pooled -1\n"
RUN = "1 Q0 d10 1 5.0 bm25\n1 Q0 d9 2 5.0 bm25\n1 Q0 pooled 3 1 bm25\n1 Q0 new 4 7.5 bm25\n"


def test_qrels_alone() -> None:
    reading = report_reading(QRELS, topics=TOPICS, min_grade=1)
    found = records(reading)
    assert found[0] == Report(query="saline soils", query_id="1", document_id="d10", relevant=True, grade=2)
    assert ([report.relevant for report in found], reading.unjudged) == ([True, False, True], 1)


def test_a_run_ranks_by_score_then_id_descending_and_leaves_gaps() -> None:
    reading = report_reading(QRELS, topics=TOPICS, run=RUN, min_grade=1)
    found = records(reading)
    assert [(report.document_id, report.rank, report.score) for report in found] == [
        ("d10", 3, 5),
        ("d9", 2, 5),
        ("missed", None, None),
    ]
    assert {(report.engine, report.from_run) for report in found} == {("bm25", True)}
    assert (reading.format, reading.unjudged) == ("trec", 2)


def test_unjudged_results_may_count_as_non_relevant() -> None:
    reading = report_reading(QRELS, topics=TOPICS, run=RUN, min_grade=1, unjudged="non_relevant", engine="e")
    assumed = {(r.document_id, r.rank, r.relevant, r.engine) for r in records(reading) if r.grade is None}
    assert (assumed, reading.unjudged) == ({("new", 1, False, "e"), ("pooled", 4, False, "e")}, 0)


def test_bad_judgements_are_faults() -> None:
    found = faults(report_reading("1 0 a 1\n2 0 a 1\n1 0 b\n1 0 c x\n", topics=TOPICS))
    assert [(fault.line, fault.column) for fault in found] == [(2, "topic"), (3, None), (4, "grade")]


def test_a_grade_that_only_python_takes_for_a_number_is_a_fault() -> None:
    assert [fault.value for fault in faults(report_reading("1 0 a 1_0\n1 0 b 1\n", topics=TOPICS))] == ["1_0"]


@pytest.mark.parametrize(
    ("content", "files", "message"),
    [
        (QRELS, {}, "`topics`"),
        (QRELS, {"topics": TOPICS}, "`min_grade`"),
        (RUN, {"topics": TOPICS}, "is a TREC run"),
        (QRELS, {"topics": TOPICS + "1\tother\n"}, "earlier line"),
        (QRELS, {"topics": TOPICS, "run": QRELS}, "line 1, run"),
        (QRELS, {"topics": TOPICS, "run": RUN + RUN}, "already has this document"),
        (QRELS, {"topics": TOPICS, "run": RUN + "1 Q0 x 5 0 other"}, "tags"),
    ],
)
def test_refusals(content: str, files: dict[str, str], message: str) -> None:
    with pytest.raises(InvalidInput, match=message):
        reports(content, **files)


@pytest.mark.parametrize(
    ("topics", "left_out"),
    [
        ("query_id\tquery\tquery_class\n1\tsaline soils\tAgriculture\n", "query_class"),
        ("class\tQuery\tID\nAgriculture\tsaline soils\t1\n", "class"),
        ("1\tsaline soils\tAgriculture\n", "Agriculture"),
        ("1 saline soils\t\n", None),
        ('"1"\t"saline soils"\n', None),
        ('id,query\n1,"saline soils"\n', None),
        ("number,title\n1,saline soils\n", None),
        ("1\t\tsaline soils\n", None),
        ("1:saline soils\n", None),
        ("1:3:saline soils\n", None),
        ("<top>\n<num> Number: 001\n<title> saline soils\n<desc> Salt.\n</top>\n", None),
        ('<topics><topic number="1"><query>saline soils</query></topic></topics>', None),
        ('{"_id": "1", "text": "saline soils", "metadata": {}}\n', None),
        ('[{"query_id": 1, "query": "saline soils"}]', None),
        (saved(workbook(topics=[["Topics"], [], ["qid", "query"], [1, "saline soils"]])), None),
    ],
    ids=range(15),
)
def test_a_topic_is_its_text_alone(topics, left_out):
    reading = report_reading("1 0 d1 1\n", topics=topics)
    assert [report.query for report in records(reading)] == ["saline soils"]
    assert [left_out in message for message in notes(reading).values()] == [True] * bool(left_out)


def test_topics_with_a_colon_make_a_query_set_too():
    found = records(query_reading("701:salt marsh\n702:3:10 to yuma\n703:rice: a history\n"))
    assert [(each.query_id, each.query) for each in found] == [
        ("701", "salt marsh"),
        ("702", "3:10 to yuma"),
        ("703", "rice: a history"),
    ]
    assert query_counts("3:10 to yuma\nsalt marsh\n") == {"3:10 to yuma": 1, "salt marsh": 1}


def test_scores_that_tie_in_single_precision_rank_alike_as_reports_and_as_a_run():
    run = "1 Q0 a 1 20.0000002 e\n1 Q0 b 2 20.0000001 e\n1 Q0 c 3 21 e\n"
    as_reports = reports("1 0 a 1\n1 0 b 0\n1 0 c 0\n", topics=TOPICS, run=run)
    [as_run] = trec_rankings(TextFile.of(upload(run), None))[1]
    # trec_eval keeps a score in a C float, so b's id decides.
    assert [each.document_id for each in sorted(as_reports, key=lambda each: each.rank)] == as_run.ids == list("cba")


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_is_refused_as_a_run(separator):
    table = "Snapshot Name,Snapshot Time,Case ID,Query Text,Doc ID,Doc Position\nold,2026-05-01,3,salt marsh,d1,1\n"
    with pytest.raises(InvalidInput, match="a table, not a TREC run"):
        trec_rankings(TextFile.of(upload(table.replace(",", separator)), None))


def test_beir_s_qrels() -> None:
    content = "query-id\tcorpus-id\tscore\n1\td 1\t1\n1\td2\t0\n"
    reading = report_reading(content, topics=TOPICS)
    assert [(each.document_id, each.relevant) for each in records(reading)] == [("d 1", True), ("d2", False)]
    assert reading.format == "beir"
    with pytest.raises(InvalidInput, match="`topics`"):
        reports(content)


def test_beir_s_qrels_after_a_spreadsheet() -> None:
    saved = 'Test set\n\n"score";"Corpus-ID";"query-id";"judge"\n"1";"d1";"1";"ana"\n'
    assert reports(saved, topics=TOPICS) == reports("1 0 d1 1", topics=TOPICS)


def test_a_run_may_have_more_columns() -> None:
    options = {"topics": TOPICS, "min_grade": 1}
    assert reports(QRELS, run=RUN.replace("\n", " extra\n"), **options) == reports(QRELS, run=RUN, **options)


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ("1.0 Q0 d10 1 5 e", "no topic id.*'1.0'.*'1'"),
        ("1 Q0 D10 1 5 e", "no document id.*'D10'.*'d10'"),
        (RUN, "^$"),
    ],
)
def test_a_run_that_shares_no_id_with_the_qrels_is_noted(run: str, message: str) -> None:
    reading = report_reading(QRELS, topics=TOPICS, run=run, min_grade=1)
    assert records(reading) and re.search(message, notes(reading).get("unmatched_ids", ""))
