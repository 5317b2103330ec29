"""Who may send a judge's answer, and what a report keeps beside its text."""

import pytest

from tests.safety.helpers import ADMIN_KEY
from tests.support.app import App
from tests.support.server import ok, refused, run_command

READERS = {"query": "soil", "document": "Saline soils", "relevant": True}
JUDGED = READERS | {"origin": "staff", "grade": 3}


@pytest.mark.slow
def test_each_role_sends_only_its_own_kind_of_report(sqlite_url):
    with App(sqlite_url, admin_key=ADMIN_KEY) as server:
        collection = server.new_collection()
        keys = {
            role: run_command("keys", "create", "--role", role, database_url=sqlite_url).stdout.strip()
            for role in ("staff", "submit")
        }

        def send(role, method, route, body=None):
            return collection.request(method, route, json=body, headers={"Authorization": f"Bearer {keys[role]}"})

        readers_id = ok(send("submit", "POST", "reports", READERS), 201)["id"]
        judged_id = ok(send("staff", "POST", "reports", JUDGED), 201)["id"]
        assert "staff key" in refused(send("submit", "POST", "reports", JUDGED), 403)
        assert "`origin`" in refused(send("staff", "POST", "reports/batch", [JUDGED, READERS]), 403)
        assert "reader's report" in refused(send("staff", "PUT", f"reports/{readers_id}", JUDGED), 403)
        refused(send("staff", "DELETE", ""), 403)
        stored = ok(send("staff", "GET", "reports"))["items"]
        assert [(each["id"], each["origin"]) for each in stored] == [(readers_id, "reader"), (judged_id, "staff")]


def test_a_changed_answer_keeps_its_scores_but_another_result_does_not(collection):
    collection.post(id="r", **READERS, scores={"Semantic": 0.8, "bm25": -2})
    ok(collection.request("POST", "reports", json=READERS | {"id": "r"}))
    assert "scores" in refused(
        collection.request("POST", "reports", json=READERS | {"id": "r", "scores": {"bm25": 1}}), 409
    )
    ok(collection.request("PUT", "reports/r", json=READERS | {"relevant": False, "scores": {"bm25": 1}}))
    assert collection.get("reports/r")["scores"] == {"semantic": 0.8, "bm25": 1}
    ok(collection.request("PUT", "reports/r", json=READERS | {"document": "Coral reefs"}))
    assert collection.get("reports/r")["scores"] is None


def test_a_documents_details_are_kept_and_give_no_descriptors(collection):
    details = {
        "author": "Example, A.",
        "year": 1999,
        "isbn": ["9780306406157"],
        "summary": "Salt.",
        "link": "https://library.example/b1",
    }
    ok(collection.request("PUT", "documents/b1", json={"title": "Soils"} | details), 201)
    assert (
        collection.get("documents/b1")
        == {"id": "b1", "title": "Soils", "keywords": [], "descriptors": ["soil"]} | details
    )
    assert "https://" in refused(collection.request("PUT", "documents/b1", json={"link": "javascript:alert(1)"}), 422)
