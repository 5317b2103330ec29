"""Starting the demo again on a later day."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import create_engine, text

from tests.support.app import App
from tests.support.server import Collection, ok

DAY = 86_400_000_000
TIMES = {"collections": "created_at", "imports": "imported_at", "query_sets": "created_at", "runs": "ran_at"}


def age(database_url, days):
    engine = create_engine(database_url)
    with engine.begin() as connection:
        for table, column in (TIMES | {"reports": "reported_at"}).items():
            connection.execute(text(f"UPDATE {table} SET {column} = {column} - {days * DAY}"))
    engine.dispose()


@pytest.mark.slow
def test_a_later_start_keeps_what_the_user_did_and_adds_the_days_since(new_demo):
    with new_demo() as first:
        demo = Collection(first, "demo")
        demo.post(id="mine", query="my own", document="answer", relevant=True)
        ok(demo.request("PUT", "query-sets/mine", json={"queries": [{"query": "my own"}]}), 201)
        ok(demo.request("PATCH", json={"measure": "ochiai"}))
        reports, runs = demo.get()["reports"], len(demo.get("query-sets/popular/runs")["items"])
    age(first.database_url, 3)
    with App(first.database_url, demo=True) as second:
        demo = Collection(second, "demo")
        assert demo.get("reports/mine")["query"] == "my own" and demo.get()["measure"] == "ochiai"
        assert demo.get("query-sets/mine")["runs"] == 0
        assert 150 < demo.get()["reports"] - reports < 1_000
        later = demo.get("query-sets/popular/runs")["items"]
        assert len(later) == runs + 3
        assert datetime.now(UTC) - datetime.fromisoformat(later[0]["ran_at"]) < timedelta(days=1)


def test_readers_and_runs_name_the_same_engines(demo_server):
    demo = Collection(demo_server, "demo")
    answered = {each["engine"] for each in demo.get("engines", origin="reader")["engines"]}
    assert answered - {"demo-page"} == {"live", "candidate"} <= set(demo.get("query-sets/popular")["engines"])
