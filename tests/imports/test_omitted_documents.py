"""A report sent again with only its document's id keeps the text that it was scored against."""

import pytest

from tests.imports.recount import assert_recount_agrees, stored
from tests.safety.helpers import bearer, new_key, random_id
from tests.support.app import App
from tests.support.server import ok, refused

BARE = {"id": "r", "query": "soil", "document_id": "d", "relevant": True}


def test_a_retry_may_leave_the_text_out_but_not_change_it(books):
    books.post(**BARE, document="saline soil")
    assert not ok(books.request("POST", "reports", json=BARE))["pending"]
    assert "document" in refused(books.request("POST", "reports", json=BARE | {"document": "reef"}), 409)
    assert "document_id" in refused(books.request("POST", "reports", json=BARE | {"document_id": "e"}), 409)


def test_a_put_keeps_the_text_only_of_the_same_document(books):
    books.post(**BARE, document="saline soil")
    ok(books.request("PUT", "reports/r", json=BARE | {"query": "saline soil rice", "relevant": False}))
    [report] = stored(books)
    assert (report["document"], report["catalogued_as"], report["relevant"]) == ("saline soil", None, False)
    assert_recount_agrees(books)
    assert ok(books.request("PUT", "reports/r", json=BARE | {"document_id": "e"}))["pending"]


@pytest.fixture
def keyed_server(sqlite_url):
    with App(sqlite_url) as server:
        server.http.headers.update(bearer(new_key(server, "admin")))
        yield server


def test_a_submit_key_cannot_confirm_a_guess_at_the_catalogue(keyed_server):
    library, key = keyed_server.new_collection(), bearer(new_key(keyed_server, "submit"))
    library.import_file("id,title\nd,Saline soil\n", "documents")
    own = BARE | {"id": random_id()}
    for status in (201, 200):
        assert ok(library.request("POST", "reports", json=own, headers=key), status) == {"id": own["id"]}
    right, wrong = (
        refused(library.request("POST", "reports", json=own | {"document": [title]}, headers=key), 409)
        for title in ("Saline soil", "Coral reefs")
    )
    assert right == wrong
