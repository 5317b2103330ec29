"""Importing a year's access log while readers answer, and the figures over it."""

import gzip
from datetime import date
from statistics import median

from tests.benchmarks.speed.bench import Bench
from tests.benchmarks.speed.load import waits_during
from tests.benchmarks.speed.tables import duration, heading, megabytes, row
from tests.benchmarks.speed.timing import peak_bytes, seconds_of, timed
from tests.support.search_logs import access_line, simulate
from tests.support.server import ok

_DAYS = 365


def _measure(bench, title, work):
    """On a new process, so that the peak is this work's."""
    idle = bench.restart()
    (answer, seconds), waits = waits_during(bench, lambda: timed(work))
    peak, waited = peak_bytes(bench.server) - idle, f"{duration(median(waits))}, {duration(max(waits))}"
    row(title, duration(seconds), megabytes(peak), waited, megabytes(bench.database_bytes()))
    return answer


def searches(size):
    """Every line is a search, which is the costly case. Over half of a day's searches have a wording of their own."""
    daily = -(-size // _DAYS)
    with Bench([{"query": "honey bees", "document": "Bees", "relevant": True}]) as bench:
        path, lines = bench.folder / "access.log.gz", daily * _DAYS
        with gzip.open(path, "wt", compresslevel=1) as file:
            file.writelines(map(access_line, simulate(date(2025, 1, 1), _DAYS, daily, wordings=size // 2)))
        columns = "Work", "Time", "Peak above idle", "A report's median and longest wait", "Database"
        heading(f"An access log of {lines:,} searches, on SQLite with the default limits", *columns)
        first = _measure(bench, "Importing it", lambda: bench.import_file(path, "searches"))
        assert first["created"] == lines == bench.collection.get("searches/trend")["total"]["searches"]
        for title, route, params in (
            ("The year's trend", "searches/trend", {"interval": "month"}),
            ("The year's popular wordings", "searches/queries", {}),
            ("The last month's rising ones", "searches/queries", {"show": "rising"}),
        ):
            seconds = seconds_of(lambda route=route, params=params: bench.collection.get(route, **params))
            row(title, duration(seconds), "", "", "")
        again = _measure(bench, "Importing it again", lambda: bench.import_file(path, "searches"))
        assert (again["created"], again["duplicates"]) == (0, lines)
        _measure(bench, "Undoing that", lambda: ok(bench.collection.request("DELETE", f"imports/{again['import_id']}")))
