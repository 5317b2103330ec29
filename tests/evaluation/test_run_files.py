import gzip
import json
import random

import ir_measures
import pytest

from tests.evaluation.asking import post_run, put_set, send_queries, send_run, stored_run
from tests.support.server import codes, ok, refused

TOPICS = "1\tsoil\n2\trice\n"
RUN = "1 Q0 a 1 1.5 bm25\n2 Q0 c 1 3 bm25\n1 Q0 b 2 2.5 bm25\n"


@pytest.fixture
def books(books):
    ok(send_queries(books, TOPICS))
    return books


def test_a_trec_run_is_ranked_as_trec_eval_ranks_it(books):
    chance = random.Random(2)
    scores = {each: chance.choice([-1, 0, 2.5, 10]) for each in ["9", "10", "a", "B", "é", "z", "a1", "007"]}
    scores |= {"x": 1.00000001, "y": 1.0}  # equal in single precision
    run = ok(send_run(books, "".join(f"1 Q0 {each} 1 {score} bm25\n" for each, score in scores.items())))
    ranking = stored_run(books, run["id"])[1]["1"].ids
    assert sorted(ranking) == sorted(scores)
    for rank, document in enumerate(ranking, 1):
        [found] = ir_measures.pytrec_eval.iter_calc([ir_measures.RR], {"1": {document: 1}}, {"1": scores})
        assert found.value == pytest.approx(1 / rank)
    assert (run["engine"], run["empty_queries"], codes(run)) == ("bm25", 1, {"queries_left_out"})
    assert books.get()["reports"] == books.get()["pending"] == 0


def test_a_dry_run_shows_rankings_and_stores_nothing(books):
    run = ok(send_run(books, RUN, dry_run=True, engine="new", ran_at="2026-03-01"))
    assert (run["id"], run["engine"], run["ran_at"]) == (None, "new", "2026-03-01T00:00:00Z")
    assert run["preview"][0] == {"query": "soil", "query_id": "1", "documents": ["b", "a"]}
    assert books.get("query-sets/s/runs")["items"] == []


def test_a_run_may_be_compressed(books):
    assert ok(send_run(books, gzip.compress(RUN.encode())))["depth"] == 2


def test_a_run_as_windows_saves_it(books):
    run = ok(send_run(books, f"# bm25\n\n{RUN}".replace(" ", "\t").replace("\n", "\r\n").encode("utf-16")))
    assert stored_run(books, run["id"])[1]["1"].ids == ["b", "a"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (RUN + "3 Q0 a 1 1 bm25\n", "line 4: the set 's' has no query with the query_id '3'"),
        (RUN + "1 Q0 a 3 0.5 bm25\n", "document 'a' is repeated"),
        (RUN + "1 Q0 d 3 0.5 other\n", "the tags 'bm25', 'other' differ"),
        (RUN + "1 Q0 d 3 nan bm25\n", "the score 'nan' is no number"),
        (RUN + "1 Q0 d 3\x00 0.5", "line 4"),
        ("1 0 a 2\n", "looks like qrels"),
        ("".join(f"1 Q0 d{each} 1 1 bm25\n" for each in range(1001)), "limit of 1,000"),
        ("\n", "empty"),
        ('{"engine": "a", "results": [{"query": "soil"}', "cut short"),
        ('{"engine": "a", "ran_att": 1, "results": []}', "Did you mean 'ran_at'?"),
        ('{"results": []}', "engine: this is required"),
        ('{"engine": "a"}', "results: this is required"),
        ('{"engine": "a", "results": [{"query": "soil", "hits": "x"}]}', "results[0].hits"),
        ('{"engine": "a", "results": [' + "[" * 30_000, "too large"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_whole_with_its_cause(books, content, cause):
    assert cause in refused(send_run(books, content), 422)
    assert books.get("query-sets/s/runs")["items"] == []


def test_topics_that_the_set_lacks_can_be_left_out(books):
    run = ok(send_run(books, RUN + "3 Q0 a 1 1 bm25\n", unknown_queries="skip"))
    assert (run["empty_queries"], codes(run)) == (0, {"queries_left_out"})
    assert "none of the run's queries" in refused(send_run(books, "3 Q0 a 1 1 bm25\n", unknown_queries="skip"), 422)


def test_a_trec_run_needs_a_set_with_ids(books):
    ok(put_set(books, "soil", name="plain"), 201)
    assert "topics file" in refused(send_run(books, RUN, name="plain"), 422)


def test_a_json_file_gives_the_run_that_posting_it_would(books):
    results = [
        {"query": "soil", "documents": [{"id": "é", "score": 0.1, "title": "Sols"}], "hits": 3, "milliseconds": 2.5},
        {"query_id": "2", "error": "HTTP 400"},
    ]
    posted = ok(post_run(books, *results), 201)
    content = json.dumps({"results": results, "engine": "live", "ran_at": "2026-03-01T03:00:00Z"}, indent=1)
    run = ok(send_run(books, content, accept=True))
    assert (run["format"], run["ran_at"], run["accepted"]) == ("json", "2026-03-01T03:00:00Z", True)
    assert stored_run(books, run["id"])[1] == stored_run(books, posted["id"])[1]


def test_what_follows_the_tag_is_ignored_as_by_trec_eval(books):
    run = ok(send_run(books, RUN.replace("bm25", "bm25 remark")))
    assert (run["engine"], stored_run(books, run["id"])[1]["1"].ids) == ("bm25", ["b", "a"])
