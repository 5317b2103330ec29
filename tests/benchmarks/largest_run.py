"""Runs at the limit, and runs as large as release 0.2.0 took: time and peak memory to store, check, compare, scrape.

python -m tests.benchmarks.largest_run
"""

import re
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
from sqlalchemy import update

from searchroc import limits
from searchroc.storage import tables
from searchroc.storage.database import Database
from searchroc.storage.runs import document_keys
from tests.support.server import Server, ok

QUERIES, MOST_MEGABYTES = 20_000, 2_000
DEPTH = limits.RUN_RESULTS // QUERIES


def trec_run(tag, shift, more=""):
    lines = (f"{query} Q0 d{query + at + shift} {at} {-at} {tag}\n" for query in range(QUERIES) for at in range(DEPTH))
    return "".join(lines) + more


def deepen(database_url):
    """Gives every stored run 1,000 results a query, as the earlier limit allowed."""
    keys = document_keys(f"d{number}" for number in range(QUERIES + 1_003))
    with closing(Database(database_url)) as database, database.writing() as connection:
        connection.execute(update(tables.runs).values(depth=1_000))
        for seq in (1, 2, 3):
            ranked = keys[np.add.outer(np.arange(QUERIES), np.arange(1_000) + seq)]
            packed = {"lengths": np.full(QUERIES, 1_000, "<i4").tobytes(), "document_keys": ranked.tobytes()}
            connection.execute(update(tables.run_rankings).where(tables.run_rankings.c.run_seq == seq).values(packed))


def measured(library, what, method, route, status=200, **options):
    process = psutil.Process(library.server.process.pid)
    started, used = time.monotonic(), sum(process.cpu_times()[:2])
    response = library.server.http.request(method, route if route[0] == "/" else f"{library.path}/{route}", **options)
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) // 1024
    seconds = f"{time.monotonic() - started:.1f} s, {sum(process.cpu_times()[:2]) - used:.1f} s of CPU"
    print(f"{what}: {response.status_code}, {seconds}, peak so far {peak:,} MB", flush=True)
    return response.status_code == status and peak < MOST_MEGABYTES


def use(library, depths):
    sides = {"baseline": "live", "candidate": "new"}
    for k in depths:
        yield measured(library, f"check, k={k}", "GET", "query-sets/s/check", params={"engine": "live", "k": k})
        yield measured(library, f"compare, k={k}", "GET", "query-sets/s/comparison", params=sides | {"k": k})
    yield measured(library, "scrape", "GET", "/metrics")


def main():
    with tempfile.TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/searchroc.db", forked=False) as server:
        library, route, results = server.new_collection(), "query-sets/s/runs/import", []
        server.http.timeout = None
        queries = [{"query": f"q{number}", "query_id": str(number)} for number in range(QUERIES)]
        ok(library.request("PUT", "query-sets/s", json={"queries": queries}), 201)
        judged = {"document": "a title", "relevant": True, "grade": 3}
        library.add([each | judged | {"document_id": f"d{at + 5}"} for at, each in enumerate(queries)])
        for shift, tag in enumerate(("live", "live", "new")):
            results.append(measured(library, "store", "POST", route, content=trec_run(tag, shift)))
        too_many = trec_run("live", 0, "0 Q0 more 1 1 live\n")
        results += [measured(library, "refuse", "POST", route, 422, content=too_many), *use(library, (10, 1_000))]
        server.stop()
        deepen(server.database_url)
        server.start()
        server.http.timeout = None
        print("With 20 million results in each run:")
        results += use(library, (10,))
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
