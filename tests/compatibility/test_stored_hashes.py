"""These hashes are stored. If one changed, old reports would split from new ones and re-imports would double."""

import json
import sqlite3
from contextlib import closing

from tests.support.app import App

ROWS = [
    {"query": "Écologie des sols", "document": ['a"b', "rice"], "relevant": True, "score": 0.1, "rank": 2}
    | {"reporter": "jose\u0301", "reported_at": "2026-01-01"},
    {"query": "x", "query_id": "7", "document_id": "d", "relevant": False},
]


def test_ids_pseudonyms_and_query_keys_are_those_of_the_first_release(sqlite_url):
    with App(sqlite_url, reporter_secret="a secret") as server:
        collection = server.new_collection()
        collection.import_file("\n".join(map(json.dumps, ROWS)), source="branch")
        assert [(each["id"], each["reporter"]) for each in collection.get("reports")["items"]] == [
            ("row-1c16dc07df757e725043701255c", "hash:3e8bdf6e5aa620b3"),
            ("row-d19c948d9b7cbacad759", None),
        ]
        named = server.new_collection()
        named.import_file(f"id,query,document,relevant\n1,q,d,y\n{'x' * 500},q,d,y\n", source="a:b%")
        assert [each["id"] for each in named.get("reports")["items"]] == ["a%3Ab%25:1", "long-de1e7316e214d49eb6ca"]
    with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"))) as database:
        keys = [key for (key,) in database.execute("SELECT query_key FROM reports ORDER BY collection_id, seq")]
    assert keys[:2] == [9128638040485616372, 5571389196144292012]
