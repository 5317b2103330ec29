"""Each limit on a request, from just below and just above."""

import json
import threading
from datetime import date, timedelta
from types import SimpleNamespace

import psutil
import pytest

from searchroc import limits
from searchroc.errors import Busy, LimitExceeded
from searchroc.evaluation.runs import RunBuilder
from searchroc.schemas.runs import QueryResult
from searchroc.settings import MEGABYTE
from searchroc.storage.group_commit import GroupWriter
from searchroc.storage.query_sets import QueryRow
from tests.evaluation.asking import post_run, put_set, ranked
from tests.safety.helpers import raw_connection, report, unfinished_post
from tests.support.app import App
from tests.support.server import codes, ok, refused


@pytest.fixture(scope="module", autouse=True)
def stalled_upload(sqlite_server):
    """Begun first and looked at last, so that the other tests fill the wait."""
    with unfinished_post(sqlite_server, f"{sqlite_server.new_collection().path}/reports/import", b"never") as finish:
        yield finish


def one(collection, **fields):
    return collection.request("POST", "reports", json=report(**fields))


def alone(collection, route, **body):
    return collection.server.http.post(f"/v1/{route}", json=body)


def words(count):
    return [f"w{number}" for number in range(count)]


def days(count):
    return {"interval": "day", "from": "2000-01-01", "to": str(date(2000, 1, 1) + timedelta(count - 1))}


def with_set(collection):
    put_set(collection, "rice")
    return collection


def with_run(collection):
    post_run(with_set(collection), ranked("rice", "b1"))
    return collection


def explained(collection, results=1, parts=1, field="title"):
    part = {"field": field, "words": "rice"}
    explanation = {"parsed_query": "rice", "parts": dict.fromkeys(words(results), [part] * parts)}
    return post_run(with_set(collection), ranked("rice", *words(results)) | {"explanation": explanation})


def isbns(count):
    return [f"978{number:010}" for number in range(count)]


# For each limit, requests of a given size to a collection.
REQUESTS = [
    ("TEXT_CHARACTERS", lambda c, n: one(c, query=("é " * n)[:n])),
    ("TEXT_CHARACTERS", lambda c, n: one(c, document=["a", " " * (n - 1)])),
    ("TEXT_CHARACTERS", lambda c, n: c.request("PUT", "documents/1", json={"title": " " * n})),
    ("LIST_ENTRIES", lambda c, n: one(c, query=[""] * n)),
    ("LIST_ENTRIES", lambda c, n: alone(c, "similarity", query=[0] * n, document=[0] * n)),
    ("DESCRIPTORS", lambda c, n: one(c, query=words(n), document=words(n))),
    ("DESCRIPTORS", lambda c, n: c.request("PUT", "documents/1", json={"keywords": words(n)})),
    ("DESCRIPTOR_CHARACTERS", lambda c, n: one(c, query="".join(chr(0x20000 + 61 * i) for i in range(n)))),
    ("ID_CHARACTERS", lambda c, n: one(c, id="".join(chr(0x20000 + 61 * i) for i in range(n)))),
    ("ID_CHARACTERS", lambda c, n: c.request("PUT", f"reports/{'a' * n}", json=report())),
    ("ENGINE_CHARACTERS", lambda c, n: one(c, engine="e" * n)),
    ("RANK", lambda c, n: one(c, rank=n)),
    ("VOCABULARY", lambda c, n: c.request("PATCH", json={"vocabulary": words(n)})),
    ("DIMENSIONS", lambda c, n: c.request("GET", "auc", params={"dimensions": n})),
    ("BATCH_REPORTS", lambda c, n: c.request("POST", "reports/batch", json=[report()] * n)),
    ("PAGE_ITEMS", lambda c, n: c.request("GET", "reports", params={"limit": n})),
    (
        "MEASURES",
        lambda c, n: c.request("GET", "comparison", params={"measures": [f"tversky:1:{i}" for i in range(n)]}),
    ),
    ("SCORES", lambda c, n: alone(c, "auc", relevant=[1] * n, non_relevant=[0], higher_is_better=True)),
    ("VECTORS", lambda c, n: alone(c, "equivalence", vectors=[[i % 2, 1] for i in range(n)])),
    ("VECTOR_LENGTH", lambda c, n: alone(c, "equivalence", vectors=[[0] * n, [1] * n])),
    ("ENUMERATED_DIMENSIONS", lambda c, n: c.server.http.get(f"/v1/equivalence?dimensions={n}&measures=dice,ochiai")),
    ("ROC_POINTS", lambda c, n: c.request("GET", "roc", params={"max_points": n})),
    ("TREND_PERIODS", lambda c, n: c.request("GET", "trend", params=days(n))),
    ("ISBNS", lambda c, n: c.request("PUT", "documents/1", json={"title": "Rice", "isbn": isbns(n)})),
    (
        "LINK_CHARACTERS",
        lambda c, n: c.request(
            "PUT", "documents/1", json={"title": "Rice", "link": "https://a.example/".ljust(n, "a")}
        ),
    ),
    ("QUERY_CHARACTERS", lambda c, n: put_set(c, "a" * n)),
    ("QUERY_COUNT", lambda c, n: put_set(c, {"query": "rice", "count": n})),
    ("WANTED_RECORDS", lambda c, n: put_set(c, {"query": "rice", "wanted": words(n)})),
    ("RUN_DEPTH", lambda c, n: post_run(with_set(c), ranked("rice", *words(n)))),
    ("EXPLAINED_RESULTS", lambda c, n: explained(c, results=n)),
    ("SCORE_PARTS", lambda c, n: explained(c, parts=n)),
    ("PART_CHARACTERS", lambda c, n: explained(c, field="f" * n)),
    ("LOOKUP_IDS", lambda c, n: c.request("POST", "documents/lookup", json={"ids": words(n)})),
    ("ERROR_CHARACTERS", lambda c, n: post_run(with_set(c), {"query": "rice", "error": "e" * n})),
    (
        "RESULTS_TO_JUDGE",
        lambda c, n: with_run(c).request("GET", "query-sets/s/to-judge", params={"baseline": "live", "limit": n}),
    ),
]
TESTED_BY_NAME = {
    *("HEAD_BYTES", "BODY_SILENCE_SECONDS", "SINGLE_BODY_BYTES", "JSON_NESTING"),
    *("WAITING_REPORTS", "ENGINES", "LISTED_ERRORS"),
    *("SPELLINGS", "RUN_RESULTS", "FILE_SEARCHES", "WORDING_SEARCHES_A_DAY"),
    # In their subjects' own files:
    *("JSON_CONTAINERS", "PAGE_BYTES", "SCORES_A_REPORT", "UNDO_DAYS", "SET_QUERIES", "PACKING_RATIO"),
    *("ENGINE_FILE_BYTES", "ENGINE_CONCURRENCY", "ENGINE_ANSWER_BYTES", "ENGINE_WAIT_SECONDS"),
}
STORED = ("DESCRIPTORS", "DESCRIPTOR_CHARACTERS", "ID_CHARACTERS", "RANK")


def assert_bounded(server, name, send):
    collection, limit = server.new_collection(analyzer="plain"), getattr(limits, name)
    assert str(limit) in refused(send(collection, limit + 1), 422).replace(",", "")
    assert collection.get()["reports"] == collection.get()["documents"] == 0
    assert (accepted := send(collection, limit)).is_success, accepted.text


def test_every_limit_is_tried():
    assert {name for name, _ in REQUESTS} | TESTED_BY_NAME == {name for name in vars(limits) if name.isupper()}


@pytest.mark.parametrize(("name", "send"), REQUESTS)
def test_a_limit(sqlite_server, name, send):
    assert_bounded(sqlite_server, name, send)


@pytest.mark.slow
@pytest.mark.parametrize("server", ["postgresql"], indirect=True)
@pytest.mark.parametrize(("name", "send"), [each for each in REQUESTS if each[0] in STORED])
def test_postgresql_holds_what_a_limit_allows(server, name, send):
    assert_bounded(server, name, send)


def test_a_filter_takes_so_many_spellings_of_its_query(sqlite_server):
    def spelling(number):
        return "".join("aA"[int(bit)] for bit in f"{number:020b}")

    collection = sqlite_server.new_collection()
    ok(collection.request("POST", "reports/batch", json=[report(query=spelling(n)) for n in range(limits.SPELLINGS)]))
    assert ok(collection.request("GET", "reports", params={"query": spelling(0)}))["items"]
    ok(one(collection, query=spelling(limits.SPELLINGS)), 201)
    assert f"{limits.SPELLINGS:,}" in refused(collection.request("GET", "reports", params={"query": spelling(0)}), 422)


def test_a_run_takes_so_many_results(monkeypatch):
    monkeypatch.setattr(limits, "RUN_RESULTS", 2)
    queries = [QueryRow(query, None, None, None, None) for query in ("rice", "soil")]
    answers = RunBuilder(SimpleNamespace(name="s", size=2), queries)
    answers.add_results([QueryResult(**ranked("rice", "b1", "b2"))])
    with pytest.raises(LimitExceeded, match="limit of 2 results"):
        answers.add_results([QueryResult(**ranked("soil", "b1"))])


@pytest.mark.parametrize("name", ["FILE_SEARCHES", "WORDING_SEARCHES_A_DAY"])
def test_a_log_takes_so_many_searches(sqlite_url, monkeypatch, name):
    def send(collection, count):
        return collection.request("POST", "searches/import", content=f"date,query,count\n2026-01-01,rice,{count}")

    monkeypatch.setattr(limits, name, 7)
    with App(sqlite_url) as app:
        assert_bounded(app, name, send)


def as_sent(body, chunked):
    return (body[start : start + 50_000] for start in range(0, len(body), 50_000)) if chunked else body


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(
    ("route", "content", "limit"),
    [
        ("reports", report(), limits.SINGLE_BODY_BYTES),
        ("reports/batch", [report()], 2 * MEGABYTE),
        ("reports/import", [report()], 3 * MEGABYTE),
    ],
)
def test_body_size(small_server, route, content, limit, chunked):
    collection, body = small_server.new_collection(), json.dumps(content).encode()
    too_large = collection.request("POST", route, content=as_sent(body.ljust(limit + 1), chunked))
    assert f"limit of {limit // MEGABYTE} MB" in refused(too_large, 413)
    assert collection.request("POST", route, content=as_sent(body.ljust(limit), chunked)).is_success
    assert collection.get()["reports"] == 1


def test_the_parts_of_a_multipart_body_count_together(small_server):
    parts = dict.fromkeys(("file", "topics"), b" " * 2 * MEGABYTE)
    refused(small_server.new_collection().request("POST", "reports/import", files=parts), 413)


def first_status(server, sent):
    with raw_connection(server) as connection, connection.makefile("rb") as answer:
        connection.sendall(sent)
        return int(answer.readline().split()[1])


def test_a_declared_size_is_refused_before_the_body_is_sent(sqlite_server):
    head = b"POST /v1/auc HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n"
    assert first_status(sqlite_server, head) == 413


def test_a_compressed_body_is_not_unpacked(sqlite_server):
    response = sqlite_server.http.post("/v1/auc", content=b"\x1f\x8b", headers={"Content-Encoding": "gzip"})
    assert "compressed" in refused(response, 400)


@pytest.mark.parametrize(("excess", "status"), [(0, 200), (1, 431)])
def test_head_bytes(sqlite_server, excess, status):
    head = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nPadding: ".ljust(limits.HEAD_BYTES + excess - 4, b"a")
    assert first_status(sqlite_server, head + b"\r\n\r\n") == status


def test_json_nesting(sqlite_server):
    def detail(depth):
        return refused(sqlite_server.http.post("/v1/auc", content="[" * depth + "1" + "]" * depth), 422)

    assert "nested" not in detail(limits.JSON_NESTING)
    assert f"limit of {limits.JSON_NESTING}" in detail(limits.JSON_NESTING + 1)


def test_engines(sqlite_server):
    collection = sqlite_server.new_collection().add([report(engine=each) for each in words(limits.ENGINES)])
    all_of_them = collection.get("engines")
    collection.post(**report(engine="one more"))
    most_of_them = collection.get("engines")
    assert len(all_of_them["engines"]) == len(most_of_them["engines"]) == limits.ENGINES
    assert codes(most_of_them) > codes(all_of_them)


@pytest.mark.parametrize("bad", [limits.LISTED_ERRORS, limits.LISTED_ERRORS + 1])
def test_listed_errors(sqlite_server, bad):
    collection = sqlite_server.new_collection()
    batch = collection.request("POST", "reports/batch", json=[report(relevant="?")] * bad).json()
    summary = collection.import_file("query,document,relevant\n" + "a,b,?\n" * bad, on_error="skip")
    assert (len(batch["errors"]), len(summary["errors"]), summary["skipped"]) == (*[limits.LISTED_ERRORS] * 2, bad)


def test_waiting_reports():
    committing, may_finish = threading.Event(), threading.Event()

    def slow_commit(_, jobs):
        committing.set()
        may_finish.wait()
        return jobs

    writer = GroupWriter(slow_commit)
    writer.enqueue("c", "first")
    writer.release()
    committing.wait()
    waiting = writer.enqueue("c", "many", weight=limits.WAITING_REPORTS)
    with pytest.raises(Busy, match=f"{limits.WAITING_REPORTS:,}"):
        writer.enqueue("c", "one more")
    may_finish.set()
    writer.close()
    assert waiting.result(0) == "many"


@pytest.mark.parametrize(
    ("route", "make_body"),
    [
        pytest.param("reports", lambda: report(query="a" + "\u0f73" * 99_999), id="marks out of order"),
        pytest.param("reports/batch", lambda: [report(query=["a", *[1] * 99_999])] * 20, id="bad entries"),
        pytest.param("reports/batch", lambda: [dict.fromkeys(words(10_000), 0)] * 150, id="unknown names"),
    ],
)
def test_awkward_input_within_the_limits_is_cheap(sqlite_server, route, make_body):
    """Each once took tens of seconds. Processor time, unlike elapsed time, does not grow on a busy machine."""
    collection, process = sqlite_server.new_collection(), psutil.Process(sqlite_server.process.pid)
    before = process.cpu_times().user
    refused(collection.request("POST", route, json=make_body()), 422)
    assert process.cpu_times().user - before < 4
    ok(sqlite_server.http.get("/healthz"))


@pytest.mark.slow
def test_body_silence(stalled_upload):
    assert stalled_upload(b"") == 408
