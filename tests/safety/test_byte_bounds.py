"""Work and memory are bounded by bytes. tests.benchmarks.largest_requests tries the same at full size."""

import asyncio
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from select import select
from statistics import median

import psutil
import pytest

from searchroc import limits
from searchroc.settings import MEGABYTE
from tests.safety.helpers import (
    PATIENCE_SECONDS,
    assert_unavailable,
    bearer,
    client,
    new_key,
    report,
    unfinished_post,
    wait_until,
)
from tests.support.server import Server, ok, refused

PADDING = " " * 99_000  # makes a body large


@pytest.mark.slow
def test_a_page_of_long_reports_ends_early_and_the_next_goes_on(collection):
    longest = report(query="\N{GRINNING FACE}" * 99_990, document="a")
    names = [f"{number:02}" for number in range(25)]
    collection.add([longest | {"id": name} for name in names])
    first = collection.request("GET", "reports", params={"limit": 1_000})
    assert limits.PAGE_BYTES / 2 < len(first.content) < limits.PAGE_BYTES + 50_000
    second = collection.get("reports", limit=1_000, cursor=first.json()["next"])
    assert [each["id"] for each in first.json()["items"] + second["items"]] == names and second["next"] is None
    assert [json.loads(line)["id"] for line in collection.request("GET", "export").text.splitlines()] == names
    assert ok(collection.request("POST", "erase", json={"before": "2199-01-01"}))["erased"] == len(names)


@pytest.mark.slow
@pytest.mark.parametrize("words", [10_000, 1_000])
def test_long_reports_from_a_public_key_let_other_writers_pass(keyed_server, words):
    """Counted in reports, not in seconds: how many of them are stored while one usual report waits."""
    flooded, other, count = (
        keyed_server.new_collection(analyzer="plain"),
        keyed_server.new_collection(),
        200_000 // words,
    )
    texts = (" ".join(f"w{number}x{word}" for word in range(words)) for number in range(count))
    with client(keyed_server, headers=bearer(new_key(keyed_server, "submit"))) as page, ThreadPoolExecutor(90) as pool:
        flood = [pool.submit(page.post, f"{flooded.path}/reports", json=report(document=text)) for text in texts]
        overtaken = []
        while (before := flooded.get()["reports"]) < count and not all(each.done() for each in flood):
            ok(page.post(f"{other.path}/reports", json=report()), 201)
            overtaken.append(flooded.get()["reports"] - before)
        assert {each.result().status_code for each in flood} == {201}
    assert median(overtaken) <= count / 4  # the greatest would also count a pause of this test's own threads
    # The worst wait is for the largest commit, whose reports share their time.
    stored = map(json.loads, flooded.request("GET", "export").text.splitlines())
    assert max(Counter(each["reported_at"] for each in stored).values()) <= count / 10


def test_json_containers(sqlite_server):
    def detail(count):
        return refused(sqlite_server.http.post("/v1/auc", content="[" + "[]," * (count - 2) + "{}]"), 422)

    assert "objects and arrays" not in detail(limits.JSON_CONTAINERS)
    assert f"limit of {limits.JSON_CONTAINERS:,}" in detail(limits.JSON_CONTAINERS + 1)


def test_brackets_within_text_are_no_containers(sqlite_server):
    texts = ['\\"[{' * 20_000 + "\\", "[{" * 49_000]
    collection = sqlite_server.new_collection().add([report(query=text) for text in texts] * 10)
    assert collection.get()["reports"] == 20


@pytest.mark.parametrize(
    "bad", [{"relevant": "?"}, {"rank": 0}, {"relevent": True}, {"document": None}, {"id": "x" * 501}]
)
def test_a_large_body_is_refused_as_a_small_one_is(sqlite_server, bad):
    collection, body = sqlite_server.new_collection(), json.dumps([report(), report(**bad)])
    small, large = (collection.request("POST", "reports/batch", content=body + end).json() for end in ("", PADDING))
    assert small["status"] == 422 and large == small | {"request_id": large["request_id"]}


def test_very_many_faults_are_counted_and_not_described(sqlite_server):
    batch = [dict.fromkeys("abcdefghij", 0)] * limits.BATCH_REPORTS
    assert "120,000 faults" in refused(sqlite_server.new_collection().request("POST", "reports/batch", json=batch), 422)


def test_large_bodies_are_bounded_and_free_their_places(small_server):
    collection, body = small_server.new_collection(), json.dumps([report()]).encode().ljust(3 * MEGABYTE // 2)
    path = f"{collection.path}/reports/batch"

    with ExitStack() as stack:
        posts = [stack.enter_context(unfinished_post(small_server, path, body)) for _ in range(3)]
        for each in posts:
            each.send(body[:-1])
        # There are two places. Any of the three may be the last to reach for one, and only that one is answered.
        [last], _, _ = select(posts, [], [], PATIENCE_SECONDS)
        assert last(b"") == 503
        assert_unavailable(small_server.http.post(path, content=body), "busy")
        collection.add([report()])
        assert [each(b" ") for each in posts if each is not last] == [200, 200]
    refused(small_server.http.post(path, content=body[:-1] + b"?"), 400)


def test_a_queue_keeps_within_its_room_and_its_order():
    from searchroc.web.workload import ByteQueue

    inside, seen = [], []

    async def visit(queue, size):
        async with queue.turn(size):
            inside.append(size)
            seen.append(list(inside))
            await asyncio.sleep(0)
            inside.remove(size)

    async def all_at_once():
        queue = ByteQueue(10)
        await asyncio.gather(*(visit(queue, size) for size in (4, 6, 99, 1, 2)))

    asyncio.run(all_at_once())
    assert seen == [[4], [4, 6], [99], [1], [1, 2]]


@pytest.mark.slow
def test_many_large_bodies_take_the_memory_of_few(sqlite_url):
    scores = json.dumps({"relevant": [0.5] * 400_000, "non_relevant": [0.5] * 400_000, "higher_is_better": True})
    empty_objects = "[" + "{}," * (4 * MEGABYTE // 3 - 2) + "{}]"
    with Server(sqlite_url, forked=False, max_body_mb=4) as server, ThreadPoolExecutor(24) as pool:
        process, batch = psutil.Process(server.process.pid), f"{server.new_collection().path}/reports/batch"
        idle = peak = process.memory_info().rss
        requests = [("/v1/auc", scores), (batch, empty_objects)] * 12
        sent = [pool.submit(server.http.post, path, content=content) for path, content in requests]

        def all_answered():
            nonlocal peak
            peak = max(peak, process.memory_info().rss)
            return all(each.done() for each in sent)

        wait_until(all_answered)
    assert [each.result().status_code for each in sent] == [200, 422] * 12
    assert peak - idle < 200 * MEGABYTE
