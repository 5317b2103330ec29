"""Short ways to put a set, post a run, and read back what was stored."""

from searchroc.storage import collections, query_sets, runs
from searchroc.storage.database import Database
from tests.support.server import ok


def put_set(collection, *queries, name="s"):
    body = {"queries": [{"query": each} if isinstance(each, str) else each for each in queries]}
    return collection.request("PUT", f"query-sets/{name}", json=body)


def post_run(collection, *results, name="s", **fields):
    return collection.request("POST", f"query-sets/{name}/runs", json={"engine": "live", "results": results} | fields)


def ranked(query, *ids):
    return {"query": query, "documents": [{"id": each} for each in ids]}


def send_queries(collection, content, name="s", **params):
    return collection.request("POST", f"query-sets/{name}/import", content=content, params=params)


def send_run(collection, content, name="s", **params):
    return collection.request("POST", f"query-sets/{name}/runs/import", content=content, params=params)


def queries_in(collection, name="s"):
    return collection.get(f"query-sets/{name}")["queries"]


def imported(collection, content, **params):
    """The summary, and each query's count."""
    summary = ok(send_queries(collection, content, **params))
    return summary, {each["query"]: each["count"] for each in queries_in(collection)}


def stored_run(collection, run_id):
    """The run's arrays, and its answers by the query's id or else its text, in the set's order."""
    database = Database(collection.server.database_url)
    with database.reading() as connection:
        run = runs.find(connection, collections.find(connection, collection.name), run_id)
        queries = query_sets.queries_of(connection, query_sets.by_id(connection, run.set_id))
        answers = runs.answers_of(connection, run, range(len(queries)))
        rankings = runs.rankings_of(connection, run)
    database.close()
    return rankings, {query.query_id or query.query: answers[at] for at, query in enumerate(queries)}
