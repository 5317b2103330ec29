"""Loading a large catalogue, loading it again while readers answer, and searching it."""

import json
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from statistics import median

import pymarc

from tests.benchmarks.speed import records
from tests.benchmarks.speed.bench import Bench
from tests.benchmarks.speed.load import waits_during
from tests.benchmarks.speed.tables import duration, heading, megabytes, row, share, target_row, targets_heading
from tests.benchmarks.speed.timing import peak_bytes, seconds_of, timed
from tests.support.planted import planted
from tests.support.server import ok

_COLUMNS = ("Time", "Peak above idle", "A report's median and longest wait", "Database")


def marc(size):
    with Bench() as bench:
        path = bench.folder / "records.mrc"
        length = records.write_marc(path, size) / size
        with path.open("rb") as file:
            read, theirs = timed(lambda: sum(record is not None for record in pymarc.MARCReader(file)))
        summary, ours = timed(lambda: bench.import_file(path, "documents"))
    assert summary["created"] == read == size
    targets_heading(f"{size:,} MARC records of {length:,.0f} bytes")
    share("Importing them", size / ours, "pymarc only reading them", size / theirs, 0.7)


def causes(size, count=1_000):
    """On a new process, so that the first answer includes reading the catalogue."""
    with Bench() as bench:
        path, collection = bench.folder / "records.jsonl", bench.collection
        records.write_lines(path, bench.folder / "unused.jsonl", size)
        bench.import_file(path, "documents")
        with path.open("rb") as file:
            known = planted([json.loads(line) for line in islice(file, 10_000)], count)
        queries = [{"query": query} for query in known]
        collection.request("PUT", "query-sets/empty", json={"queries": queries}).raise_for_status()
        run = {"engine": "live", "results": [each | {"documents": []} for each in queries]}
        route = f"runs/{ok(collection.request('POST', 'query-sets/empty/runs', json=run), 201)['id']}/queries"
        idle = bench.restart()
        targets_heading(f"Causes of {count:,} empty queries, against {size:,} records with summaries")
        for title in ("The first time", "Again"):
            answer, seconds = timed(lambda: collection.get(route, show="empty", limit=count))
            target_row(title, duration(seconds), "10 s", met=seconds < 10)
        right = sum(each["cause"] == known[each["query"]] for each in answer["items"])
        print(
            f"\n{right:,} are the planted ones. The peak was {megabytes(peak_bytes(bench.server) - idle)} above idle."
        )


def _load(bench, title, path, expected, **params):
    """On a new process, so that the peak is this import's."""
    idle = bench.restart()
    (summary, seconds), waits = waits_during(
        bench, lambda: timed(lambda: bench.import_file(path, "documents", **params))
    )
    assert (summary["created"], summary["replaced"]) == expected, summary
    path.unlink()
    peak, waited = peak_bytes(bench.server) - idle, f"{duration(median(waits))}, {duration(max(waits))}"
    row(title, duration(seconds), megabytes(peak), waited, megabytes(bench.database_bytes()))


def _searches(bench):
    def known_items():
        assert ok(bench.collection.request("POST", "query-sets/known/known-items"))["size"] == 300

    def candidates(report):
        return seconds_of(lambda: ok(bench.collection.request("POST", "candidates", json={"query": report["query"]})))

    idle = bench.restart()
    for title, seconds in {
        "300 known-item queries": lambda: seconds_of(known_items),
        "The first `candidates`": lambda: candidates(bench.live[0]),
        "Later ones": lambda: median(map(candidates, bench.live[1:6])),
    }.items():
        row(title, duration(seconds()), megabytes(peak_bytes(bench.server) - idle), "", "")


def _measure(size):
    with Bench([{"query": query, "document": query, "relevant": True} for query in records.queries(100)]) as bench:
        first, changed, revised = (bench.folder / name for name in ("first.mrc.gz", "changed.jsonl", "revised.jsonl"))
        with ProcessPoolExecutor(1) as other_core:
            # JSON Lines is quicker to read, and what reports wait for does not depend on the format.
            lines = other_core.submit(records.write_lines, changed, revised, size)
            unpacked = records.write_marc(first, size)
            lines.result()
        heading(f"A catalogue of {size:,} records, on SQLite with the default limits", "Work", *_COLUMNS)
        title = f"First load: {megabytes(unpacked)} of MARC, gzipped to {megabytes(first.stat().st_size)}"
        _load(bench, title, first, (size, 0))
        _load(bench, "Reload, all changed", changed, (0, size), remove_missing=True)
        _load(bench, "Reload, 1% changed", revised, (0, size // 100), remove_missing=True)
        _searches(bench)


def catalogue(size):
    _measure(size)
    _measure(size // 10)
