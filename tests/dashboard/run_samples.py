"""A query set with two runs, and a judge at the judging page."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support.server import ok

BOTH = {"query_set": "set", "baseline": "incumbent", "candidate": "challenger"}
HOSTILE = "<img src=x onerror=alert(1)>\"'&{{7*7}} =1+1 $x$ " + "w" * 150


def with_set(server, queries):
    collection = server.new_collection()
    queries = [each if isinstance(each, dict) else {"query": each} for each in queries]
    ok(collection.request("PUT", "query-sets/set", json={"queries": queries}), 201)
    collection.order = [each["query"] for each in collection.get("query-sets/set")["queries"]]
    return collection


def post_run(collection, engine, lists, **fields):
    """`lists` maps a query to its ids, which are the titles too, or to the error that it failed with."""
    results = [
        {"query": query}
        | ({"error": ids} if isinstance(ids, str) else {"documents": [{"id": i, "title": i} for i in ids]})
        for query, ids in lists.items()
    ]
    run = {"engine": engine, "results": results, **fields}
    return ok(collection.request("POST", "query-sets/set/runs", json=run), 201)["id"]


def with_two_runs(server, queries=4):
    """Each query has two results to judge: `poor`, which one engine gives, and `good`, which the other does."""
    collection = with_set(server, [f"topic {number}" for number in range(queries)])
    post_run(collection, "incumbent", dict.fromkeys(collection.order, ("poor",)))
    post_run(collection, "challenger", dict.fromkeys(collection.order, ("good",)))
    return collection


def address(collection, page, **params):
    return f"/collections/{collection.name}/{page}?{urlencode(params)}"


def grades(collection):
    reports = collection.get("reports", limit=1000)["items"]
    assert all(each["origin"] == "staff" and each["relevant"] == (each["grade"] >= 2) for each in reports)
    return sorted((each["query"], each["document_id"], each["grade"]) for each in reports)


class Judge:
    def __init__(self, visitor, collection, name="first", runs=BOTH):
        self.page = visitor.open(address(collection, "judge", **runs))
        self.page.get_by_label("Your name").fill(name)
        self.page.keyboard.press("Enter")
        self.status = self.page.locator("#saving")
        self.wait()

    def wait(self):
        """Until there is a result to judge, or the service says that none is left."""
        self.page.locator("#record article, #record #nothing-left").wait_for(state="attached")
        return self.page.locator("#record article").count()

    @property
    def shown(self):
        return self.page.locator("#query").text_content(), self.page.locator("#record h2").text_content()

    def press(self, key):
        """Gives the query and the title that it was pressed for."""
        shown = self.shown
        self.page.keyboard.press(str(key))
        return shown

    def grade_rightly(self):
        return self.press(3 if self.shown[1] == "good" else 0)

    def expect_saved(self, words):
        expect(self.status).to_have_text(f"{words} saved")
