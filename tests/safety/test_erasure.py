"""An erased wording is nowhere any more, and what is deleted leaves SQLite's files."""

import random
import re
import sqlite3
import time
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from searchroc.storage.database import Database
from searchroc.storage.tables import metadata
from tests.support.app import App
from tests.support.server import ok

SECRET = "Zyxwana diagnosis"
OTHERS = [f"query {number}" for number in range(40)]


def make_set(collection, queries, name="set", **params):
    collection.import_file("\n".join(["query", *queries]), f"query-sets/{name}", **params)


def post_run(collection, queries, run_id, name="set", **fields):
    """Some queries fail, with an error that quotes the last of them all. Each explanation quotes its own."""
    results = [
        {"query": query, "error": f"cannot parse '{queries[-1].upper()}'"}
        if query.endswith("3")
        else {"query": query, "documents": [{"id": f"{query[-2:].strip()}-{at}"} for at in range(len(query) % 5 + 1)]}
        for query in queries
    ]
    for result in results:
        parts = {each["id"]: [{"field": "title", "words": result["query"]}] for each in result.get("documents", [])}
        result["explanation"] = {"parsed_query": f"title:{result['query']}", "parts": parts}
    run = {"id": run_id, "engine": "live", "results": results, "ran_at": "2026-01-01"} | fields
    ok(collection.request("POST", f"query-sets/{name}/runs", json=run), 201)


def places_with_the_secret(database_url):
    """Reads every table, so one that is added later is read too."""
    with closing(Database(database_url)) as database, database.reading() as connection:
        rows = [(name, row) for name, table in metadata.tables.items() for row in connection.execute(select(table))]
    texts = ((name, zlib.decompress(row.answers) if name == "run_answers" else tuple(row)) for name, row in rows)
    return {name for name, text in texts if "zyxwana" in repr(text).lower()}


def in_files(database_url):
    file = Path(database_url.removeprefix("sqlite:///"))
    return b"".join(each.read_bytes() for each in file.parent.glob(f"{file.name}*"))


def test_one_command_erases_a_wording_everywhere(database_url):
    with App(database_url) as app:
        library, never_had_it = app.new_collection(), app.new_collection()
        for each, extra in ((library, [SECRET]), (never_had_it, [])):
            make_set(each, OTHERS[:3] + extra)
            post_run(each, OTHERS[:3] + extra, "replaced")
            make_set(each, OTHERS + extra, replace=True)
            post_run(each, OTHERS + extra, "first")
            post_run(each, OTHERS + extra, "second", accept=True)
        make_set(library, [SECRET], "alone")
        post_run(library, [SECRET], "of-it-alone", "alone")
        for answer in ("yes", "no"):
            library.import_file(f"id,query,document,relevant\nr,{SECRET},a title,{answer}")
        library.import_file(f"date,query\n2026-01-01,{SECRET}\n2026-01-01,rice", "searches")
        places = {"reports", "earlier_reports", "descriptors", "set_queries", "run_answers", "search_counts"}
        assert places_with_the_secret(database_url) == places

        def seen(collection):
            listed = collection.get("query-sets/set/runs")["items"]
            runs = [(each["id"], each["accepted"], each["queries"], each["failed_queries"]) for each in listed]
            results = [collection.get("query-sets/set/results", query=each, baseline="first") for each in OTHERS[::13]]
            shown = re.sub(r"'(collection|error|import_id)': [^,}]*", "", str(results))
            return collection.get("query-sets/set")["queries"], runs, collection.get("runs/first")["queries"], shown

        def erase(**more):
            return ok(library.request("POST", "erase", json={"query": f" {SECRET.lower()}"} | more))

        assert seen(library) != seen(never_had_it)
        assert erase(engine="another") == {"erased": 0}
        assert erase(dry_run=True) == {"erased": 1, "searches": 1, "query_sets": 3, "dry_run": True}
        assert places_with_the_secret(database_url) == places
        assert erase() == {"erased": 1, "searches": 1, "query_sets": 3}
        assert places_with_the_secret(database_url) == set()
        assert seen(library) == seen(never_had_it)
        if database_url.startswith("sqlite"):
            assert b"zyxwana" not in in_files(database_url).lower()

        for entry in library.get("imports")["items"]:
            if entry["undoable_until"]:
                ok(library.request("DELETE", f"imports/{entry['id']}"))
                assert places_with_the_secret(database_url) == set()


@pytest.mark.parametrize("route", ["reports/r", "documents/d", "query-sets/set", "runs/zyxwana", ""])
def test_what_is_deleted_leaves_sqlites_files(sqlite_url, route):
    with App(sqlite_url) as app:
        library = app.new_collection(analyzer="plain")
        if route.startswith("documents"):
            ok(library.request("PUT", route, json={"title": SECRET}), 201)
        elif route.startswith("query-sets"):
            make_set(library, [SECRET])
        elif route.startswith("runs"):
            make_set(library, ["rice"])
            post_run(library, ["rice"], "zyxwana")
        else:
            library.post(id="r", query=SECRET, document="a title", relevant=True)
        assert b"zyxwana" in in_files(sqlite_url).lower()
        ok(library.request("DELETE", route), 204)
        assert b"zyxwana" not in in_files(sqlite_url).lower()


def test_the_stray_copies_that_sqlite_leaves_go_within_a_day(sqlite_url, monkeypatch):
    chance = random.Random(1)
    keys = chance.sample(range(20_000), 20_000)
    gone = set(keys[::7])

    def left():
        return gone & set(map(int, re.findall(rb"<(\d+)>", in_files(sqlite_url))))

    with closing(Database(sqlite_url)) as database:
        with database.writing() as connection:
            connection.exec_driver_sql("CREATE TABLE texts (key INTEGER PRIMARY KEY, text TEXT) WITHOUT ROWID")
            rows = [(key, f"<{key}>" + "x" * chance.randint(20, 200)) for key in keys]
            connection.exec_driver_sql("INSERT INTO texts VALUES (?, ?)", rows)
        with database.deleting() as connection:
            connection.exec_driver_sql("DELETE FROM texts WHERE key = ?", [(key,) for key in gone])
        if not left():
            pytest.skip(f"SQLite {sqlite3.sqlite_version} left no stray copy")
    tomorrow = time.time() + 24 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    with closing(Database(sqlite_url)) as restarted:
        restarted.finish_deletions()
    assert left() == set()
