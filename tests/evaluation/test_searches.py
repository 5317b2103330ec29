"""Searches over time: overlapping logs, undo, posts, privacy, and the lists."""

import csv
import gzip
import io
import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from pathlib import Path

import psycopg
import pytest
from scipy import stats
from sqlalchemy import func, select, update

from searchroc.access.keys import LOCAL_OPERATOR
from searchroc.collections import create_collection
from searchroc.errors import DatabaseUnavailable
from searchroc.evaluation.searches import recording
from searchroc.evaluation.searches.figures import search_trend
from searchroc.reports.erasure import apply_all_retention
from searchroc.schemas.collections import NewCollection
from searchroc.schemas.searches import SearchImportOptions, SearchTrendParams
from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.storage import searches
from searchroc.storage.tables import imports, search_counts
from tests.support.app import App
from tests.support.search_logs import access_line, days_ago, simulate, solr_line, table
from tests.support.server import codes, ok, refused


@pytest.fixture
def library(sqlite_server):
    return sqlite_server.new_collection()


def load(collection, content, **params):
    return collection.import_file(content, "searches", **params)


def total(collection, **params):
    return collection.get("searches/trend", **params)["total"] or {"searches": 0}


def listed(collection, show="popular", field="searches", **params):
    return [(each["query"], each[field]) for each in collection.get("searches/queries", show=show, **params)["items"]]


@pytest.mark.slow
def test_a_year_of_overlapping_logs_equals_a_plain_count(collection):
    def share_empty(day):
        return 0.2 if day < date(2025, 7, 1) else 0.05

    servers = [list(simulate(date(2025, 1, 1), 365, 8, seed=seed, share_empty=share_empty)) for seed in (1, 2)]
    servers[0] = sorted(servers[0] + servers[0][5::50])  # equal lines, none of them at a file's edge
    files = [log[start : start + 1500] for log in servers for start in range(0, len(log), 1000)]
    for file in files + files[::-1]:
        load(collection, "".join(map(solr_line, file)))
    everything = servers[0] + servers[1]
    periods = collection.get("searches/trend", interval="month")["periods"]
    assert [each["start"] for each in periods] == [f"2025-{month:02}-01" for month in range(1, 13)]
    for month, period in enumerate(periods, 1):
        hits = [each.hits for each in everything if each.at.month == month]
        assert (period["searches"], period["share_empty"]) == (len(hits), hits.count(0) / len(hits))
        assert period["share_clicked"] is None
    assert dict(listed(collection, limit=1000)) == Counter(each.query for each in everything)
    assert dict(listed(collection, "empty", "empty", limit=1000)) == Counter(e.query for e in everything if not e.hits)


def test_undoing_in_any_order_leaves_what_the_other_files_hold(collection):
    draw = random.Random(1)
    lines = [solr_line(each) for each in simulate(date(2025, 3, 1), 3, 6, wordings=3)]
    files = [Counter(draw.choices(lines, k=15)) for _ in range(6)]
    live = {}

    def expected():
        return [line for line in lines for _ in range(max((file[line] for file in live.values()), default=0))]

    for file in files:
        before = len(expected())
        summary = load(collection, "".join(file.elements()))
        live[summary["import_id"]] = file
        assert (summary["created"], summary["duplicates"]) == (new := len(expected()) - before, 15 - new)
    for import_id in draw.sample(sorted(live), len(live)):
        before = len(expected())
        del live[import_id]
        undone = ok(collection.request("DELETE", f"imports/{import_id}"))
        assert undone["removed"] == before - len(expected()) and undone["changed_since"] >= 0
        listing = collection.get("imports")["items"]
        assert sum(each["created"] for each in listing if not each["undone_at"]) == len(expected())
        assert total(collection)["searches"] == len(expected())
        assert (total(collection).get("empty") or 0) == sum("hits=0 " in line for line in expected())


def test_files_sent_at_once_count_once(collection):
    log = "".join(map(solr_line, simulate(date(2025, 3, 1), 20, 100)))
    with ThreadPoolExecutor(2) as pool:
        summaries = list(pool.map(lambda _: load(collection, log), range(2)))
    assert sorted(each["created"] for each in summaries) == [0, 2000] and total(collection)["searches"] == 2000


def test_clicks_can_be_added_to_queries_and_taken_back(library):
    queries = "".join(
        json.dumps({"query_id": f"q{number}", "user_query": "bees", "timestamp": "2026-02-01T10:00:00Z"}) + "\n"
        for number in range(4)
    )
    click = json.dumps({"action_name": "click", "query_id": "q1", "timestamp": "2026-02-01T10:00:09Z"}) + "\n"
    load(library, queries)
    assert total(library)["share_clicked"] is None
    files = {"file": ("queries", queries), "clicks": ("events", click * 2)}
    second = ok(library.request("POST", "searches/import", files=files))
    assert (second["created"], second["replaced"]) == (0, 4)
    assert (total(library)["searches"], total(library)["share_clicked"]) == (4, 0.25)
    ok(library.request("DELETE", f"imports/{second['import_id']}"))
    assert (total(library)["searches"], total(library)["share_clicked"]) == (4, None)


def test_a_share_is_of_the_searches_for_which_it_is_known(library):
    load(library, table(("2026-02-01", "bees", 3, 0), ("2026-02-01", "Bees", 1, 9)))
    other = load(library, "".join(map(access_line, simulate(date(2026, 2, 1), 1, 20))))
    assert (total(library)["searches"], total(library)["share_empty"]) == (24, 0.75)
    assert "possible_copies" in codes(other)


def test_periods_are_cut_to_the_days_asked_for_and_show_gaps(library):
    load(library, table(("2026-01-30", "a", 1, 1), ("2026-01-31", "a", 2, 1), ("2026-03-02", "a", 4, 1)))
    periods = library.get("searches/trend", interval="month", to="2026-03-05", **{"from": "2026-01-31"})["periods"]
    assert [(each["start"], each["end"], each["searches"], each["days_logged"]) for each in periods] == [
        ("2026-01-31", "2026-01-31", 2, 1),
        ("2026-02-01", "2026-02-28", 0, 0),
        ("2026-03-01", "2026-03-05", 4, 1),
    ]
    weeks = library.get("searches/trend", interval="week")["periods"]
    assert [each["start"] for each in weeks[:2]] == ["2026-01-30", "2026-02-02"]
    assert library.get("searches/trend")["interval"] == "day"
    assert total(library, last="2d", to="2026-02-01")["searches"] == 2
    assert codes(library.get("searches/trend", last="7d", to="2020-01-01")) == {"insufficient_data"}
    assert "limit" in refused(library.request("GET", "searches/trend?interval=day&from=1990-01-01"), 422)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (table(("2026-02-01", "bees", 1, 1), ("2190-01-01", "atlas", 1, 1)), "future"),
        (table(("2026-02-01", "bees", 1, 1), ("2026-02-02", "atlas", 2 * 10**6, 1)), "limit"),
        (table(("2026-02-01", "bees", 10**11, 1)), "limit"),
        ("honey bees\nworld atlas\n", "date"),
    ],
    ids=["future", "a day's limit", "a file's limit", "undated"],
)
def test_a_bad_file_stores_nothing(library, content, reason):
    assert reason in refused(library.request("POST", "searches/import", content=content), 422)
    assert total(library)["searches"] == 0 and not library.get("imports")["items"]


def test_a_dry_run_counts_and_stores_nothing(library):
    load(library, table(("2026-02-01", "bees", 2, 1)))
    summary = load(library, table(("2026-02-01", "bees", 2, 1), ("2026-02-03", "atlas", 3, 1)), dry_run=True)
    assert (summary["created"], summary["duplicates"], summary["end"]) == (3, 2, "2026-02-03")
    assert total(library)["searches"] == 2


def test_an_import_that_dies_shows_nothing_and_is_swept(sqlite_url, monkeypatch):
    def write_then_fail(*arguments):
        count_new(*arguments)
        raise DatabaseUnavailable("down", "")

    def stored_rows():
        with service.database.reading() as connection:
            return connection.scalar(select(func.count()).select_from(search_counts))

    def import_once():
        file = io.BytesIO(table(("2026-02-01", "bees", 2, 1)).encode())
        recording.import_search_file(service, "books", SearchImportOptions(), file)

    def age_and_sweep():
        with service.database.writing() as connection:
            connection.execute(update(imports).values(imported_at=0))
        apply_all_retention(service)

    with closing(Service(Settings(database_url=sqlite_url))) as service:
        create_collection(service, NewCollection(name="books"), LOCAL_OPERATOR)
        count_new = recording._count_new
        with monkeypatch.context() as dying, pytest.raises(DatabaseUnavailable):
            dying.setattr(recording, "_count_new", write_then_fail)
            dying.setattr(searches, "drop_draft", lambda *_: None)
            import_once()
        assert stored_rows() == 1 and search_trend(service, "books", SearchTrendParams()).total is None
        age_and_sweep()
        assert stored_rows() == 0
        for _ in range(3):
            import_once()
        age_and_sweep()  # rows that only repeat others go once they cannot be undone
        assert stored_rows() == 1 and search_trend(service, "books", SearchTrendParams()).total.searches == 2


def test_a_posted_search_is_safe_to_retry_and_may_gain_a_click(collection):
    def post(status, **search):
        return ok(collection.request("POST", "searches", json={"query": "Honey  bees", **search}), status)

    post(201, id="a", hits=3, clicked=False, searched_at=str(days_ago(1)))
    post(200, id="a", clicked=True)  # after midnight
    post(200, id="a", hits=3, clicked=False)  # a late retry
    made_up = post(201, hits=0, clicked=False, searched_at="2190-01-01")["id"]
    post(200, id=made_up, hits=0)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: collection.request("POST", "searches", json={"id": n // 2, "query": "x"}), range(20)))
    assert "address" in refused(collection.request("POST", "searches", json={"query": "jo@example.org"}), 422)
    days = collection.get("searches/trend", interval="day")["periods"]
    assert [(day["searches"], day["share_empty"], day["share_clicked"]) for day in days] == [(1, 0, 1), (11, 1, 0)]


def test_the_lists(library):
    times = {("bees", 5, "yes"): 60, ("bees", 5, "no"): 30, ("atlas", 5, "no"): 20, ("=corral", 0, "no"): 9}
    rows = [("2026-02-01", *row) for row in Counter(times | {("moon", 0, "no"): 2}).elements()]
    load(library, table(*rows, ("2026-02-03", "Moon", 4, "yes"), header="date,query,hits,clicked"))
    assert listed(library) == [("bees", 90), ("atlas", 20), ("=corral", 9), ("moon", 3)]
    assert listed(library, "empty", "last_found") == [("=corral", None), ("moon", "2026-02-03")]
    assert listed(library, "unclicked", "share_clicked") == [("atlas", 0)]
    page = library.get("searches/queries", limit=3)
    assert page["total"] == 4 and listed(library, cursor=page["next"]) == [("moon", 3)]
    assert library.get("searches/queries", cursor=9)["total"] == 4
    sheet = library.request("GET", "searches/queries", params={"show": "empty", "format": "csv"}).text
    assert [row["query"] for row in csv.DictReader(io.StringIO(sheet))] == ["'=corral", "moon"]


@pytest.mark.parametrize("show", ["empty", "unclicked", "rising"])
def test_a_list_that_the_log_cannot_give_says_so(library, show):
    load(library, table(("2026-02-01", "bees", 9), header="date,query,count"))
    assert codes(library.get("searches/queries", show=show)) == {"insufficient_data"}


def test_rising_wordings_are_those_that_scipy_finds(library):
    earlier = Counter(each.query for each in simulate(date(2026, 1, 1), 1, 3000))
    later = Counter(each.query for each in simulate(date(2026, 2, 1), 1, 6000, seed=2))  # twice as busy
    later.update({"eclipse": 40, "honey honey": 300, "comet": 4})
    rows = [
        (day, query, count, 1)
        for day, counts in (("2026-01-15", earlier), ("2026-02-20", later))
        for query, count in counts.items()
    ]
    load(library, table(*rows))
    tested = [query for query, count in (earlier + later).items() if count >= 5]
    share = later.total() / (earlier + later).total()
    p_values = [stats.binom.sf(later[query] - 1, later[query] + earlier[query], share) for query in tested]
    expected = {query for query, p in zip(tested, stats.false_discovery_control(p_values), strict=True) if p <= 0.05}
    assert dict(listed(library, "rising")).keys() == expected == {"eclipse", "honey honey"}
    assert listed(library, "rising", "searches_before")[0] == ("eclipse", 0)


def test_a_query_set_from_the_latest_searches(collection):
    rows = [(days_ago(100), "old", 50), (days_ago(3), "cats AND dogs", 7), (days_ago(2), "cats and dogs", 1)]
    load(collection, table(*rows, (days_ago(1), "moon", 1), header="date,query,count"))
    ok(collection.request("POST", "query-sets/asked/from-searches", params={"last": "90d"}))
    queries = collection.get("query-sets/asked")["queries"]
    assert {each["query"]: each["count"] for each in queries} == {"cats AND dogs": 8, "moon": 1}
    assert ok(collection.request("POST", "query-sets/few/from-searches", params={"sample": 2}))["size"] == 2
    assert "no searches" in refused(collection.request("POST", "query-sets/none/from-searches?to=2020-01-01"), 422)


def test_no_address_reaches_postgresql_s_files(postgres):
    with App(url := postgres.new_database()) as server:
        library, log = server.new_collection(), list(simulate(days_ago(9), 9, 5))
        log.append(log[0]._replace(query="a rare wording"))
        for line in (access_line, solr_line):
            load(library, "".join(map(line, [*log, log[0]._replace(query="from 203.0.113.9")])))
        ok(library.request("POST", "searches", json={"id": "session-4711", "query": "bees"}), 201)
    with psycopg.connect(url) as connection:
        connection.execute("CHECKPOINT")
        [number] = connection.execute("SELECT oid FROM pg_database WHERE datname = current_database()").fetchone()
    stored = b"".join(path.read_bytes() for path in (postgres.folder / f"data/base/{number}").iterdir())
    assert b"a rare wording" in stored
    assert not any(text in stored for text in (b"203.0.113.", b"Firefox", b"session-4711"))


def test_no_address_is_stored_and_erased_wordings_leave_the_files(sqlite_url):
    def files():
        database = Path(sqlite_url.removeprefix("sqlite:///"))
        return b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))

    with App(sqlite_url) as server:
        library = server.new_collection()
        log = list(simulate(days_ago(40), 40, 5))
        log += [log[0]._replace(query="Long Expired"), log[-1]._replace(query="Jane Roe's illness")]
        load(library, gzip.compress("".join(map(access_line, log)).encode()))
        ok(library.request("POST", "searches", json={"id": "session-4711", "query": "jane roe's  illness"}), 201)
        assert all(text in files() for text in (b"Long Expired", b"Jane Roe", b"jane roe"))
        assert not any(text in files() for text in (b"203.0.113.", b"Firefox", b"session-4711"))

        erasure = {"query": "JANE ROE'S ILLNESS"}
        assert ok(library.request("POST", "erase", json=erasure | {"dry_run": True}))["searches"] == 2
        assert ok(library.request("POST", "erase", json=erasure))["searches"] == 2
        assert total(library)["searches"] == 201 and b"jane roe" not in files().lower()

        ok(library.request("PATCH", json={"retention_days": 10}))
        assert total(library)["searches"] == 9 * 5 and b"Long Expired" not in files()
        again = load(library, "".join(map(access_line, log[:-1])))
        assert "beyond_retention" in codes(again) and total(library)["searches"] == 9 * 5
