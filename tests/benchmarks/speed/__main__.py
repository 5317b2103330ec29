"""Measures the service beside its peers, and prints the tables of docs/performance.md. Run it on an idle machine."""

import argparse
import os
import platform
import tempfile
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from tests.benchmarks.speed import growth, targets
from tests.benchmarks.speed.bench import Bench
from tests.benchmarks.speed.timing import heading
from tests.support.postgres import Postgres
from tests.support.programs import find_program

PARTS = ["sqlite", "postgresql", "growth", "ten-million"]


@contextmanager
def bench_of(reports, database_url=None, **shape):
    with (
        tempfile.TemporaryDirectory(prefix="searchroc-benchmark-") as folder,
        Bench(database_url or f"sqlite:///{folder}/searchroc.db", Path(folder), reports, **shape) as bench,
    ):
        yield bench


def on_sqlite(reports):
    with bench_of(reports) as bench:
        heading(f"SQLite, {reports:,} reports", *targets.COLUMNS)
        targets.analyses(bench)
        targets.start_and_memory(bench)
        targets.single_reports(bench, 0.3)
        heading("Everyday work, on SQLite", "Work", "Time")
        targets.everyday(bench)
        heading("Imports, on SQLite", *targets.COLUMNS)
        targets.importing(bench, repeats=3)
        heading("Waiting, on SQLite, with 4 connections", "Work", "Time")
        targets.latency(bench)


def on_postgresql(reports):
    with closing(Postgres()) as cluster, bench_of(reports, cluster.new_database()) as bench:
        heading(f"PostgreSQL on the same machine, {reports:,} reports", *targets.COLUMNS)
        targets.start_and_memory(bench)
        targets.single_reports(bench, 0.2)
        targets.importing(bench)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS[:-1])
    parser.add_argument("--reports", type=int, default=1_000_000, help="fewer, to try the benchmark itself")
    options = parser.parse_args()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn", "fastapi"))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}")
    if "sqlite" in options.parts:
        on_sqlite(options.reports)
    if "postgresql" in options.parts:
        on_postgresql(options.reports) if find_program("initdb") else print("\nPostgreSQL is not installed.")
    shapes = {}
    if "growth" in options.parts:
        tenth, long = options.reports // 10, {"query_words": (1, 12), "document_words": (8, 500)}
        shapes = {f"{tenth:,}": (tenth, {}), f"{options.reports:,}": (options.reports, {})}
        shapes[f"{2 * tenth:,}, long documents"] = (2 * tenth, long)
    if "ten-million" in options.parts:
        shapes[f"{10 * options.reports:,}"] = (10 * options.reports, {})
    columns = {}
    for title, (reports, shape) in shapes.items():
        with bench_of(reports, **shape) as bench:
            columns[title] = growth.measure(bench)
    if columns:
        growth.show(columns)


main()
