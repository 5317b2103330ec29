"""Listing and downloading a query set and its runs."""

from tests.dashboard.browsing import page_words
from tests.dashboard.run_samples import HOSTILE, post_run, with_set


def test_a_set_and_a_run_are_listed_and_download_as_files_that_import_back(sqlite_server):
    queries = [{"query": f"topic {number}", "count": number + 1} for number in range(60)]
    queries += [{"query": "=1+1", "count": 99, "query_id": "f", "wanted": ["a", "b"], "kind": "title"}]
    collection = with_set(sqlite_server, queries)
    run = post_run(collection, "live", {"topic 1": ["a", HOSTILE], "topic 2": "HTTP 500"})
    words = page_words(collection, "/query-set", query_set="set")
    assert "=1+1 title topic 59 60" in words and "1 to 50 of 61" in words and "59 found nothing, 1 failed" in words
    assert "topic 0 1" in page_words(collection, "/query-set", query_set="set", cursor=50)

    def download(file, **params):
        return sqlite_server.http.get(f"/collections/{collection.name}/{file}", params=params).content

    assert b"\n'=1+1,f,99,a; b,title" in download("query-set-file", query_set="set", format="csv")
    collection.import_file(download("query-set-file", query_set="set", format="json"), "query-sets/copy")
    assert collection.get("query-sets/copy")["queries"] == collection.get("query-sets/set")["queries"]
    copy = collection.import_file(download("run.json", run=run), "query-sets/copy/runs")
    assert download("run.json", run=copy["id"]) == download("run.json", run=run)
    assert (copy["failed_queries"], copy["depth"]) == (1, 2)
