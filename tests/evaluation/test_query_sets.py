import pytest
from sqlalchemy import func, select

from searchroc import limits
from searchroc.evaluation.query_sets import QueryIndex
from searchroc.storage import collections, tables
from searchroc.storage.database import Database
from searchroc.storage.query_sets import QueryRow
from tests.evaluation.asking import post_run, put_set, queries_in, ranked
from tests.support.server import ok, refused


def test_a_set_comes_back_as_it_was_put_and_can_be_copied(collection):
    full = {"query": "soil salinity", "query_id": "7", "count": 31, "wanted": ["b1042"], "kind": "title"}
    made = ok(put_set(collection, full, "C++", "C#", "salinity soil"), 201)
    assert (made["size"], made["known_items"], made["runs"]) == (4, 1, 0)
    assert full | {"skipped": False} in queries_in(collection)
    assert collection.get("query-sets")["items"] == [made]
    ok(put_set(collection, *queries_in(collection), name="copy"), 201)
    assert queries_in(collection, "copy") == queries_in(collection)


def test_the_order_is_shuffled_and_fixed(books):
    queries = [f"query {number}" for number in range(8)]
    for name, given in (("a", queries), ("b", queries[::-1])):
        ok(put_set(books, *given, name=name), 201)
        assert "".join(each["query"][-1] for each in queries_in(books, name)) == "16524703"


def test_a_set_with_runs_keeps_its_queries(collection):
    ok(put_set(collection, "coral"), 201)
    ok(put_set(collection, "soil", "rice"))
    run = ok(post_run(collection, ranked("soil", "a")), 201)
    assert "has 1 run" in refused(put_set(collection, "soil"), 409)
    assert ok(put_set(collection, "rice", "soil"))["engines"] == ["live"]
    ok(collection.request("DELETE", f"runs/{run['id']}"), 204)
    assert ok(put_set(collection, "soil"))["size"] == 1


@pytest.mark.parametrize(
    ("queries", "cause"),
    [
        (["Soil  salinity", "soil salinity "], "repeats queries[0]"),
        (["caf\u00e9", {"query": "cafe\u0301", "query_id": "1"}], "repeats queries[0]"),
        ([{"query": "a", "query_id": "1"}, {"query": "b", "query_id": 1}], "query_id '1'"),
        (["  "], "cannot be blank"),
        ([{"querry": "soil"}], "Did you mean 'query'?"),
        ([{"query": "soil", "count": -1}], "queries[0].count"),
        ([{"query": "soil", "wanted": []}], "queries[0].wanted"),
        (["x" * 2001], "limit of 2,000"),
        ([], "at least 1"),
    ],
)
def test_a_bad_set_is_refused_with_its_cause(books, queries, cause):
    assert cause in refused(put_set(books, *queries), 422)
    assert books.get("query-sets")["items"] == []


@pytest.mark.slow
def test_the_limit_of_queries(books):
    queries = [f"q{number}" for number in range(limits.SET_QUERIES + 1)]
    assert "limit of 100,000" in refused(put_set(books, *queries), 422)
    assert ok(put_set(books, *queries[1:]), 201)["size"] == limits.SET_QUERIES


def test_one_query_is_one_id_where_both_have_one_and_otherwise_one_wording():
    named = [("Soil", "1"), ("soil", "2"), ("rice  paddy", None), ("C++", "3")]
    index = QueryIndex(QueryRow(query, query_id, None, None, None) for query, query_id in named)
    assert index.find("anything", "2") == [1]
    assert index.find("soil", "9") == []
    assert index.find("SOIL", None) == [0, 1]
    assert index.find("Rice paddy", "9") == [2]
    assert index.find("paddy rice", None) == index.find("C#", None) == []


def test_a_query_is_skipped_and_brought_back(collection):
    def skip(**body):
        return collection.request("POST", "query-sets/s/skip", json=body)

    def skipped():
        return [each["query"] for each in queries_in(collection) if each["skipped"]]

    queries = ["asdf", {"query": "soil", "query_id": "1"}]
    ok(put_set(collection, *queries), 201)
    assert ok(skip(query="ASDF"))["skipped"]
    ok(put_set(collection, *queries))
    assert skipped() == ["asdf"]
    ok(skip(query_id="1"))
    ok(skip(query="asdf", skipped=False))
    assert skipped() == ["soil"]
    assert "no query 'rice'" in refused(skip(query="rice"), 422)
    assert "`query_id`" in refused(skip(), 422)


def test_an_unknown_set_suggests_a_known_one(books):
    ok(put_set(books, "soil", name="popular"), 201)
    assert "Did you mean 'popular'?" in refused(books.request("GET", "query-sets/populr"), 404)


@pytest.mark.parametrize("route", ["", "query-sets/s"])
def test_deleting_the_set_or_its_collection_leaves_no_row(server, collection, route):
    other = server.new_collection()
    for each in (collection, other):
        ok(put_set(each, "soil"), 201)
        ok(post_run(each, ranked("soil", "a")), 201)
    database = Database(server.database_url)
    with database.reading() as connection:
        ids = [collections.find(connection, each.name).id for each in (collection, other)]
    ok(collection.request("DELETE", route), 204)
    with database.reading() as connection:
        for table in (tables.query_sets, tables.set_queries, tables.runs, tables.run_rankings, tables.run_answers):
            counting = select(func.count()).select_from(table)
            assert [connection.scalar(counting.where(table.c.collection_id == each)) for each in ids] == [0, 1]
    database.close()
