"""Measures the service beside its peers, and prints the figures of docs/performance.md. Run it on an idle machine."""

import argparse
import os
import platform
import sqlite3
from contextlib import ExitStack, closing
from functools import cached_property, partial
from importlib.metadata import version

from tests.benchmarks.speed import analyses, asking, catalogue, everyday, growth, intake, pages, runs, searches, tuning
from tests.benchmarks.speed.bench import ReportBench
from tests.benchmarks.speed.tables import duration, side_by_side, targets_heading
from tests.benchmarks.speed.timing import seconds_of
from tests.support.postgres import Postgres
from tests.support.programs import find_program

LIBRARIES = ("numpy", "scipy", "scikit-learn", "pytrec_eval-terrier", "pymarc", "httpx", "fastapi")


class Session(ExitStack):
    """The parts that need a million reports on SQLite share one collection."""

    def __init__(self, scale):
        super().__init__()
        self._scale = scale

    def sized(self, full):
        return round(full * self._scale)

    @cached_property
    def reports(self):
        return self.enter_context(ReportBench(self.sized(1_000_000)))


def _intake(bench, database, single_reports_target):
    targets_heading(f"{database}, {bench.size:,} reports")
    intake.start_and_memory(bench)
    intake.single_reports(bench, single_reports_target)
    intake.importing(bench)


def _on_postgresql(session):
    with closing(Postgres()) as cluster, ReportBench(session.sized(1_000_000), cluster.new_database()) as bench:
        _intake(bench, "PostgreSQL on the same machine", 0.15)


def _growth_column(size, **shape):
    with ReportBench(size, **shape) as bench:
        return growth.measure(bench)


def _growth(session):
    tenth = session.sized(100_000)
    columns = {
        f"{tenth:,}": _growth_column(tenth),
        f"{session.reports.size:,}": growth.measure(session.reports),
    }
    side_by_side("Growth, on SQLite", "Reports", columns)


def _ten_million(session):
    size = session.sized(10_000_000)
    side_by_side("Growth, on SQLite", "Reports", {f"{size:,}": _growth_column(size)})


# They run in this order: `sqlite` and `pages` add many reports to the shared collection, so they use it last.
PARTS = {
    "counted": lambda session: analyses.counted(session.reports),
    "scores": lambda session: analyses.stored_score(session.reports),
    "ranking": lambda session: analyses.ranking(session.reports),
    "growth": _growth,
    "everyday": lambda session: everyday.everyday(session.reports),
    "sqlite": lambda session: _intake(session.reports, "SQLite", 0.2),
    "pages": lambda session: pages.pages(session.reports, session.sized(10_000)),
    "runs": lambda session: runs.runs(session.sized(10_000)),
    "meilisearch": lambda session: asking.asking(session.sized(10_000)),
    "tune": lambda session: tuning.tuning(session.sized(60)),
    "marc": lambda session: catalogue.marc(session.sized(500_000)),
    "postgresql": _on_postgresql,
    "causes": lambda session: catalogue.causes(session.sized(300_000)),
    "catalogue": lambda session: catalogue.catalogue(session.sized(2_000_000)),
    "searches": lambda session: searches.searches(session.sized(1_000_000)),
    "ten-million": _ten_million,
    "ten-million-searches": lambda session: searches.searches(session.sized(10_000_000)),
}
PROGRAMS = {"meilisearch": "meilisearch", "tune": "solr", "postgresql": "initdb"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--parts", nargs="+", choices=PARTS, default=PARTS.keys() - {"ten-million", "ten-million-searches"}
    )
    parser.add_argument("--scale", type=float, default=1, help="such as 0.01, to try the benchmark itself")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()},", end=" ")
    print(f"SQLite {sqlite3.sqlite_version},", ", ".join(f"{name} {version(name)}" for name in LIBRARIES))
    with Session(options.scale) as session:
        for name in filter(options.parts.__contains__, PARTS):
            if name in PROGRAMS and not find_program(PROGRAMS[name]):
                print(f"\nThe part `{name}` is left out, since {PROGRAMS[name]} is not installed.")
            else:
                print(f"\nThe part `{name}` took {duration(seconds_of(partial(PARTS[name], session)))}.", flush=True)


main()
