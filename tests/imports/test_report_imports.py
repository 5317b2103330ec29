import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from searchroc.storage.bulk import CHUNK
from tests.formats.samples import saved, workbook
from tests.imports.recount import assert_recount_agrees, imported, stored
from tests.support.server import codes, ok, refused

HEADER = "query,document,relevant\n"
ROWS = HEADER + "soil rice,saline soil,yes\ncoral,reef fish,no\n"
TREC = {
    "file": "1 0 a 2\n1 0 b 0\n1 0 missed 1\n",
    "topics": "1\tsoil rice\n",
    "run": "1 Q0 a 1 5.0 bm25\n1 Q0 new 2 9.0 bm25\n1 Q0 b 3 5.0 bm25\n",
}


def fields(collection, *names):
    return [tuple(report[name] for name in names) for report in stored(collection)]


def import_trec(collection, **params):
    files = {name: (name, content) for name, content in TREC.items()}
    return ok(collection.request("POST", "reports/import", files=files, params={"min_grade": 1} | params))


def test_a_file_again_adds_nothing_and_a_changed_answer_replaces(books):
    assert imported(books, ROWS) == {"created": 2}
    first = fields(books, "id", "reported_at")
    assert imported(books, ROWS) == {"duplicates": 2}
    assert imported(books, ROWS.replace("yes", "no")) == {"replaced": 1, "duplicates": 1}
    assert fields(books, "relevant") == [(False,), (False,)]
    assert sorted(fields(books, "id", "reported_at")) == sorted(first)


def test_the_same_rows_in_another_format_or_order_add_nothing(books):
    imported(books, ROWS)
    table = [["Search terms", "Result", "Useful?"], ["coral", "reef fish", "no"], ["soil rice", "saline soil", "sí"]]
    objects = [{"query": query, "document": document, "relevant": said != "no"} for query, document, said in table[1:]]
    for content in (saved(workbook(Answers=table)), json.dumps(objects), "\n".join(map(json.dumps, objects))):
        assert imported(books, content) == {"duplicates": 2}


def test_rows_that_repeat_within_a_file_each_count(books):
    row = "soil,rice,yes\n"
    assert imported(books, HEADER + row * 2 + "soil,rice,no\n") == {"created": 3}
    assert imported(books, HEADER + row * 2 + "soil,rice,no\n" + row) == {"created": 1, "duplicates": 3}
    assert imported(books, HEADER + row) == {"duplicates": 1}


def test_repeats_are_counted_across_a_long_file(books):
    content = HEADER + "soil,rice,yes\n" * (CHUNK + 1)
    assert books.import_file(content)["created"] == CHUNK + 1
    assert books.import_file(content)["duplicates"] == CHUNK + 1


def test_a_source_keeps_equal_rows_of_two_files_apart(books):
    for source in ({}, {"source": "north"}, {"source": "south"}):
        assert imported(books, ROWS, **source) == {"created": 2}
    assert imported(books, ROWS, source="north") == {"duplicates": 2}


def test_the_last_row_with_an_id_wins(books):
    content = "id," + HEADER + "r,soil,rice,yes\nr,soil,rice,yes\nr,coral,reef,no\ns,soil,fish,yes\n"
    assert imported(books, content) == {"created": 2, "replaced": 1, "duplicates": 1}
    assert fields(books, "id", "query", "relevant") == [("r", "coral", False), ("s", "soil", True)]
    before = stored(books)
    assert "created" not in imported(books, content)
    assert stored(books) == before
    assert imported(books, "id," + HEADER + "r,soil,fish,no\n") == {"replaced": 1}
    assert books.get("auc")["sample"]["dimensions"] == 2


def test_one_file_imported_twice_at_once_counts_once(books):
    content = HEADER + "".join(f"q{n},d{n % 7},yes\n" for n in range(500))
    with ThreadPoolExecutor(2) as pool:
        summaries = list(pool.map(books.import_file, [content] * 2))
    assert sorted((each["created"], each["duplicates"]) for each in summaries) == [(0, 500), (500, 0)]
    assert_recount_agrees(books)


def test_a_late_bad_row_undoes_everything(books):
    imported(books, ROWS)
    before = stored(books)
    content = ROWS.replace("yes", "no") + "new,words,yes\n" * CHUNK + "q,d,perhaps\n"
    detail = refused(books.request("POST", "reports/import", content=content), 422)
    assert f"line {CHUNK + 4}, column 'relevant', value 'perhaps'" in detail
    assert stored(books) == before
    assert_recount_agrees(books)


def test_skipping_keeps_the_good_rows_and_the_mended_file_adds_the_rest(books):
    content = ROWS + "unseen,words,perhaps\n"
    assert imported(books, content, on_error="skip") == {"created": 2, "skipped": 1}
    [error] = books.import_file(content, on_error="skip")["errors"]
    assert (error["line"], error["column"], error["value"]) == (4, "relevant", "perhaps")
    assert imported(books, content.replace("perhaps", "no")) == {"created": 1, "duplicates": 2}


def test_a_quepid_file_with_a_byte_order_mark_and_an_unjudged_row(books):
    content = '\ufeffquery,docid,rating\n"rice, soil",007,1\nsoil,,\n'
    assert imported(books, content) == {"created": 1, "pending": 1, "skipped": 1}
    assert fields(books, "query", "document_id", "relevant") == [("rice, soil", "007", True)]


def test_a_quepid_file_with_a_column_for_each_judge(books):
    assert imported(books, "query,docid,A,B,C\nsoil,d1,1.0,0.0,\n") == {"created": 2, "pending": 2}
    assert fields(books, "relevant") == [(True,), (False,)]
    assert ok(books.request("POST", "erase", json={"reporter": "A"})) == {"erased": 1}
    assert fields(books, "relevant") == [(False,)]


def test_grades_need_a_cut_off_and_are_kept(books):
    content = "query,document,grade\nq,a,1\nq,b,2\nq,c,3\n"
    for on_error in ("fail", "skip"):
        response = books.request("POST", "reports/import", content=content, params={"on_error": on_error})
        assert "min_grade" in refused(response, 422)
    assert imported(books, content, min_grade=2) == {"created": 3}
    assert fields(books, "grade", "relevant") == [(1, False), (2, True), (3, True)]
    assert imported(books, content, min_grade=3) == {"replaced": 1, "duplicates": 2}


def test_vectors_in_a_table(server):
    vectors = server.new_collection(dimensions=4)
    vectors.import_file(HEADER + "0110,0 1 0 1,yes\n")
    assert fields(vectors, "counts") == [({"a": 1, "b": 1, "c": 1, "d": 1},)]
    assert "line 2" in refused(vectors.request("POST", "reports/import", content=HEADER + "110,0101,yes\n"), 422)


@pytest.mark.parametrize(("unjudged", "assumed"), [("skip", set()), ("non_relevant", {("new", 1, 9, None, False)})])
def test_a_trec_run(books, unjudged, assumed):
    assert import_trec(books, unjudged=unjudged)["skipped"] == 1 - len(assumed)
    judged = {("b", 2, 5, 0, False), ("a", 3, 5, 2, True), ("missed", None, None, 1, True)}
    assert set(fields(books, "document_id", "rank", "score", "grade", "relevant")) == judged | assumed
    assert set(fields(books, "engine", "query_id", "query")) == {("bm25", "1", "soil rice")}
    assert import_trec(books, unjudged=unjudged)["duplicates"] == 3 + len(assumed)


def test_an_analysis_across_several_runs_says_so(books):
    books.import_file("id,title\na,soil\nb,coral\nmissed,rice\n", "documents")
    import_trec(books)
    assert "mixed_engines" not in codes(books.get("auc"))
    assert import_trec(books, engine="other")["created"] == 3
    assert "mixed_engines" in codes(books.get("auc"))
    assert "mixed_engines" not in codes(books.get("auc", engine="other"))
