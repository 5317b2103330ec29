import random

import numpy as np
import pytest

from searchroc.storage.runs import Answer, document_keys
from tests.evaluation.asking import post_run, put_set, ranked, stored_run
from tests.support.server import codes, ok, refused


def test_a_run_is_stored_whole(collection):
    ok(put_set(collection, "soil salinity", "c++", 'a "b', "left out"), 201)
    documents = [{"id": "b2", "score": 1, "title": "Saline soils"}, {"id": 7, "score": 7.1}]
    run = ok(
        post_run(
            collection,
            {"query": "Soil  Salinity", "documents": documents, "hits": 212, "milliseconds": 14},
            {"query": "c++", "documents": []},
            {"query": 'a "b', "error": "HTTP 400"},
            ran_at="2026-03-01T03:00:00Z",
        ),
        201,
    )
    assert (run["queries"], run["empty_queries"], run["failed_queries"], run["depth"]) == (4, 2, 1, 2)
    assert codes(run) == {"queries_left_out"}
    rankings, answers = stored_run(collection, run["id"])
    assert answers["soil salinity"] == Answer(["b2", "7"], [1, 7.1], ["Saline soils", None], 212, 14)
    assert answers['a "b'].error == "HTTP 400"
    assert rankings.failed.tolist() == [query == 'a "b' for query in answers]
    assert rankings.empty.tolist() == [query in ("c++", "left out") for query in answers]
    assert rankings.milliseconds[~np.isnan(rankings.milliseconds)].tolist() == [14]
    assert collection.get()["reports"] == collection.get()["pending"] == 0


def test_the_arrays_and_the_answers_agree_with_what_was_posted(collection):
    chance = random.Random(1)
    posted = {f"q{n}": [f"d{each}" for each in chance.sample(range(2000), chance.randrange(6))] for n in range(70)}
    posted["deep"] = [f"d{each}" for each in range(1000)]
    ok(put_set(collection, *posted), 201)
    run = ok(post_run(collection, *(ranked(query, *ids) for query, ids in posted.items())), 201)
    rankings, answers = stored_run(collection, run["id"])
    assert {query: answer.ids for query, answer in answers.items()} == posted
    for query, start, length in zip(answers, rankings.starts, rankings.lengths, strict=True):
        assert rankings.keys[start : start + length].tolist() == document_keys(posted[query]).tolist()


def test_a_document_s_key_is_stored_data_and_never_changes():
    assert document_keys(["1"]).tolist() == [8518482412311870710]


@pytest.mark.parametrize(
    ("results", "fields", "cause"),
    [
        ([ranked("coral")], {}, "results[1]: the set 's' has no query 'coral'"),
        ([{"query_id": "9"}], {}, "no query with the query_id '9'"),
        ([ranked("rice")], {}, "2 queries of the set 's' read 'rice'"),
        ([ranked("SOIL")], {}, "the query 'SOIL' is repeated"),
        ([{"query_id": "1", "documents": [{"id": "a"}, {"id": "b"}, {"id": "a"}]}], {}, "document 'a' is repeated"),
        ([{"documents": []}], {}, "give `query` or `query_id`"),
        ([ranked("rice", "a") | {"error": "HTTP 500"}], {}, "not both"),
        ([{"query_id": "1", "documents": [{"id": "a", "titel": "A"}]}], {}, "Did you mean 'title'?"),
        ([{"query_id": "1", "documents": [{"id": "a", "score": "high"}]}], {}, "results[1].documents[0].score"),
        ([ranked("rice", *map(str, range(1001)))], {}, "limit of 1,000"),
        ([], {"ran_at": "2126-03-01"}, "in the future"),
        ([], {"engine": ""}, "engine"),
    ],
)
def test_a_bad_run_is_refused_whole_with_its_cause(books, results, fields, cause):
    ok(put_set(books, "soil", {"query": "rice", "query_id": "1"}, {"query": "rice", "query_id": "2"}), 201)
    assert cause in refused(post_run(books, ranked("soil", "a"), *results, **fields), 422)
    assert books.get("query-sets/s/runs")["items"] == []


def test_a_score_must_be_finite(books):
    ok(put_set(books, "soil"), 201)
    body = '{"engine": "live", "results": [{"query": "soil", "documents": [{"id": "a", "score": NaN}]}]}'
    assert "finite" in refused(books.request("POST", "query-sets/s/runs", content=body), 422)


def test_two_runs_never_merge_and_an_id_is_taken_once(collection):
    ok(put_set(collection, "soil"), 201)
    ids = {ok(post_run(collection, ranked("soil", "a"), ran_at="2026-03-01"), 201)["id"] for _ in range(2)}
    assert len(ids) == 2
    assert ok(post_run(collection, id="monday"), 201)["id"] == "monday"
    assert "never changes" in refused(post_run(collection, id="monday"), 409)


def test_the_accepted_run_is_the_first_until_another_is_named(collection):
    def listed(**params):
        items = collection.get("query-sets/s/runs", **params)["items"]
        return [run["id"] + "*" * run["accepted"] for run in items]

    ok(put_set(collection, "soil"), 201)
    for run_id, engine, day in (("b", "live", 2), ("a", "live", 1), ("c", "live", 3), ("n", "new", 4)):
        ok(post_run(collection, ranked("soil", "b1"), id=run_id, engine=engine, ran_at=f"2026-03-0{day}"), 201)
    assert listed() == ["n*", "c", "b", "a*"]
    assert ok(post_run(collection, id="d", accept=True), 201)["accepted"]
    assert ok(collection.request("POST", "runs/b/accept"))["accepted"]
    assert listed(engine="live") == ["d", "c", "b*", "a"]
    ok(collection.request("DELETE", "runs/b"), 204)
    assert listed() == ["d*", "n*", "c", "a"]


def test_a_run_is_not_found_through_another_collection(sqlite_server, books):
    ok(put_set(books, "soil"), 201)
    ok(post_run(books, id="mine"), 201)
    other = sqlite_server.new_collection()
    assert "no run 'mine'" in refused(other.request("DELETE", "runs/mine"), 404)
    assert "no run 'mine'" in refused(other.request("POST", "runs/mine/accept"), 404)
