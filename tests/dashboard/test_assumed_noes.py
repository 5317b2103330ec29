"""An imported run's unjudged results are stored as noes that nobody gave."""

from tests.dashboard.browsing import page_words
from tests.support.server import ok


def test_the_overview_does_not_show_them_as_said(sqlite_server):
    collection = sqlite_server.new_collection()
    ok(collection.request("POST", "documents/import", content="id,title\na,rice\nb,coral\nc,soil\n"))
    run = "1 Q0 a 1 3 first\n1 Q0 b 2 2 first\n1 Q0 c 3 1 first\n"
    files = {"file": "1 0 a 1\n", "run": run, "topics": "1\trice\n"}
    ok(collection.request("POST", "reports/import", files=files, params={"unjudged": "non_relevant"}))
    assert "said no" not in page_words(collection)
    assert "Assumed no Yes" in page_words(collection, "/queries")
    collection.add([{"query": "rice", "query_id": "1", "document_id": "b", "relevant": False}])
    words = page_words(collection)
    assert "1 of 1 said no" in words and "assumed" not in words
