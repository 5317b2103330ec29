"""A run that is accepted can be used. tests/benchmarks/largest_run.py measures that at full size."""

import tracemalloc
from contextlib import closing

import click
import numpy as np
import pytest
from sqlalchemy import update

from searchroc import limits
from searchroc.cli.run import store_run
from searchroc.storage import tables
from searchroc.storage.database import Database
from searchroc.storage.runs import document_keys
from tests.support.app import App
from tests.support.server import ok, refused


def test_a_run_past_the_limit_is_refused_before_the_rest_is_read(sqlite_url, monkeypatch):
    monkeypatch.setattr(limits, "RUN_RESULTS", 2)
    lines = "".join(f"1 Q0 b{at} {at} 1 live\n" for at in range(3)) + "a line that is never reached"
    with App(sqlite_url) as app:
        library = app.new_collection()
        library.import_file("query_id,query\n1,rice", "query-sets/s")
        assert "limit of 2 results" in refused(library.request("POST", "query-sets/s/runs/import", content=lines), 422)


def test_the_engine_is_not_asked_for_a_run_that_could_not_be_stored():
    with pytest.raises(click.ClickException, match="--depth 200 or less"):
        store_run("library", "s", None, [None] * 10_000, {}, depth=201)


@pytest.mark.slow
def test_a_larger_run_that_an_earlier_release_stored_is_scored_exactly_in_little_memory(sqlite_url):
    size, depth = 6_000, 1_000
    with App(sqlite_url) as app:
        library = app.new_collection()
        queries = [{"query": f"q{number}", "wanted": [f"d{number % depth}"]} for number in range(size)]
        ok(library.request("PUT", "query-sets/s", json={"queries": queries}), 201)
        ok(library.request("POST", "query-sets/s/runs", json={"id": "old", "engine": "live", "results": []}), 201)
        keys = np.tile(document_keys(f"d{number}" for number in range(depth)), size)
        with closing(Database(sqlite_url)) as database, database.writing() as connection:
            connection.execute(update(tables.runs).values(depth=depth))
            packed = {"lengths": np.full(size, depth, "<i4").tobytes(), "document_keys": keys.tobytes()}
            connection.execute(update(tables.run_rankings).values(packed))
        tracemalloc.start()
        try:
            figures, peak = library.get("runs/old"), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert figures["reciprocal_rank"] == pytest.approx(np.mean(1 / np.arange(1, depth + 1)))
    assert peak < 4 * keys.nbytes
