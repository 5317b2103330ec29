"""Imports that could overwrite, double or misdate reports say so, in a dry run too."""

from urllib.parse import quote

import pytest

from searchroc import limits
from searchroc.imports.notes import SAMPLE
from tests.imports.recount import imported, stored
from tests.support.server import ok

NORTH = "id,query,document,relevant\n1,soil,rice,yes\n2,coral,reef,no\n"
SOUTH = "id,query,document,relevant\n1,maize,corn,no\n2,coral,reef,yes\n"
DATED = "query,document_id,relevant,date\nsoil,a,yes,03/04/2026\ncoral,b,no,05/04/2026\n"
UNDATED = "query,document_id,relevant\nsoil,a,yes\ncoral,b,no\n"
RUN = "1 Q0 a 1 5.0 bm25\n1 Q0 b 2 4.0 bm25\n"
CHANGED_RUN = "1 Q0 b 1 7.0 bm25\n1 Q0 a 2 6.0 bm25\n"


def notes_of(collection, content, run=None, **params):
    """Imports a table or qrels, and gives the notes, which a dry run must foretell."""
    parts = {"file": content, "topics": "1\tsoil\n" if content[0] == "1" else None, "run": run}
    files = {name: (name, text) for name, text in parts.items() if text}
    foretold, summary = (
        ok(collection.request("POST", "reports/import", files=files, params=params | {"dry_run": dry_run}))
        for dry_run in (True, False)
    )
    assert foretold["notes"] == summary["notes"]
    return {note["code"]: note["message"] for note in summary["notes"]}


def qrels_notes(collection, run, **params):
    return notes_of(collection, "1 0 a 1\n1 0 b 0\n1 0 missed 1\n", run, **params)


def test_a_source_keeps_equal_ids_of_two_files_apart(books):
    assert imported(books, NORTH, source="north") == {"created": 2}
    assert imported(books, SOUTH, source="south") == {"created": 2}
    assert [each["id"] for each in stored(books)] == ["north:1", "north:2", "south:1", "south:2"]
    assert imported(books, NORTH.replace("soil", "salt"), source="north") == {"replaced": 1, "duplicates": 1}


def test_every_source_and_id_give_a_valid_id_of_their_own(books):
    long = "x" * (limits.ID_CHARACTERS - 1)
    pairs = [("a:b", "c"), ("a", "b:c"), ("a%3Ab", "c"), ("a", long + "1"), ("a", long + "2"), (long + "1", "c")]
    for source, own in pairs:
        assert imported(books, f"id,query,document,relevant\n{own},q,d,yes\n", source=source) == {"created": 1}
    for report in stored(books):
        assert books.get("reports/" + quote(report["id"], safe=""))["id"] == report["id"]
    assert imported(books, books.request("GET", "export").content) == {"duplicates": len(pairs)}


def test_replacing_an_unrelated_report_is_noted_but_a_changed_answer_is_not(books):
    notes_of(books, NORTH)
    assert "data_replaced" not in notes_of(books, NORTH.replace("yes", "no"))
    message = notes_of(books, SOUTH)["data_replaced"]
    assert "1 stored report " in message and "'1'" in message and "`source`" in message


@pytest.mark.parametrize(
    ("content", "first", "second"),
    [
        (UNDATED, {"engine": "kohha"}, {"engine": "koha"}),
        (UNDATED, {}, {"source": "north"}),
        (DATED, {"date_order": "month_first"}, {"date_order": "day_first"}),
        (NORTH, {}, {"source": "north"}),
        (NORTH, {"source": "nrth"}, {"source": "north"}),
    ],
)
def test_a_file_again_with_a_corrected_option_is_noted(books, content, first, second):
    assert "possible_copies" not in notes_of(books, content, **first)
    assert "2 of 2" in notes_of(books, content, **second)["possible_copies"]
    assert "possible_copies" not in notes_of(books, content, **second)


def test_a_file_again_with_dates_added_is_noted(books):
    notes_of(books, UNDATED)
    assert "2 of 2" in notes_of(books, DATED, date_order="day_first")["possible_copies"]


def test_new_answers_on_the_same_results_are_not_taken_for_copies(books):
    books.post(query="soil", document_id="a", relevant=True)
    for content in (
        UNDATED,
        UNDATED + "soil,a,no\n",
        "query,document_id,relevant,reader\nsoil,a,yes,ana\n",
        "query,document_id,relevant,date\nfish,c,yes,2026-01-05\n",
        "query,document_id,relevant,date\nfish,c,yes,2026-01-06\n",
    ):
        assert "possible_copies" not in notes_of(books, content)


def test_a_changed_answer_is_no_copy_of_an_equal_report_from_another_source(books):
    for source in ("north", "south"):
        notes_of(books, UNDATED, source=source)
    assert "possible_copies" not in notes_of(books, UNDATED.replace("yes", "no") + "fish,c,no\n", source="south")


def test_a_long_file_is_judged_by_a_sample(books):
    content = "query,document,relevant\n" + "".join(f"q{n},d,yes\n" for n in range(SAMPLE + 50))
    books.import_file(content)
    assert f"{SAMPLE:,} of a sample of {SAMPLE:,}" in notes_of(books, content, engine="koha")["possible_copies"]


@pytest.mark.parametrize(
    ("first", "second", "options", "expected"),
    [
        (RUN, CHANGED_RUN, {}, "2 of 2. A run"),
        (None, RUN, {}, "3 of 3. The same qrels"),
        (RUN, None, {}, "3 of 3. The same qrels"),
        (RUN, RUN, {"engine": "renamed"}, "2 of 3. Another"),
    ],
)
def test_qrels_stored_a_second_time_are_noted(books, first, second, options, expected):
    qrels_notes(books, first)
    assert expected in qrels_notes(books, second, **options)["possible_copies"]


def test_another_run_under_its_own_name_is_no_copy(books):
    qrels_notes(books, RUN)
    assert "possible_copies" not in qrels_notes(books, CHANGED_RUN, engine="tuned")


def test_only_rows_that_get_the_time_of_the_import_are_noted_as_undated(books):
    content = "query,document,relevant,date\nsoil,rice,yes,\ncoral,reef,no,2026-01-05\n"
    assert notes_of(books, content)["undated_reports"].startswith("The file gives no time for 1 new report.")
    assert set(notes_of(books, content.replace("yes", "no"))) == {"data_replaced"}


def test_rows_beyond_the_retention_are_noted(server):
    content = "query,document,relevant,date\nsoil,rice,yes,2001-01-05\ncoral,reef,no,2199-01-05\nfish,cod,no,\n"
    assert (
        "for 30 days, and the file has 1 older row."
        in (notes_of(server.new_collection(retention_days=30), content)["beyond_retention"])
    )
    assert "beyond_retention" not in notes_of(server.new_collection(), content)


def test_staff_rows_get_no_note_on_their_times(server):
    collection = server.new_collection(retention_days=30)
    content = "id,query,document,relevant,date,origin\n1,soil,rice,yes,2001-01-05,staff\n2,fish,cod,no,,staff\n"
    assert notes_of(collection, content) == {}
    assert collection.get("auc")["sample"]["reports"] == 2
    corrected = content.replace("cod,no", "cod,yes") + "3,coral,reef,no,,reader\n"
    assert notes_of(collection, corrected)["undated_reports"].startswith("The file gives no time for 1 new report.")


def test_one_pending_report_is_singular(books):
    assert "1 report." in notes_of(books, "query,document_id,relevant\nsoil,a,yes\n")["pending_reports"]
