"""Prometheus metrics. Labels come from routes and from names that only staff can give."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from searchroc.access.keys import Caller
from searchroc.analyses.monitoring.summary import Recent, recent_figures
from searchroc.errors import NotFound
from searchroc.evaluation.check import Watched, watched_engines
from searchroc.service import Service
from searchroc.storage import collections
from searchroc.storage.rows import CollectionRow

logger = logging.getLogger(__name__)

Gauge = tuple[str, str, float | None]
"""Its name after `searchroc_`, its description, and its value. One without a value is left out."""
Subject = tuple[list[str], list[Gauge]]
"""The values of its labels, and its gauges."""


def families(labels: list[str], subjects: Iterable[Subject]) -> list[GaugeMetricFamily]:
    by_name: dict[str, GaugeMetricFamily] = {}
    for label_values, gauges in subjects:
        for name, description, value in gauges:
            if value is not None:
                family = GaugeMetricFamily(f"searchroc_{name}", description, labels=labels)
                by_name.setdefault(name, family).add_metric(label_values, value)
    return list(by_name.values())


_LABELS = ["collection", "query_set", "engine"]
_RUN_FIGURES = {
    "ndcg": "nDCG at 10",
    "precision": "Precision at 10",
    "reciprocal_rank": "Mean reciprocal rank",
    "found": "Share of known items in the top 10",
    "found_first": "Share of known items at rank 1",
    "empty": "Share of queries that found nothing",
    "empty_searches": "Share of readers' searches that found nothing",
    "failed": "Share of queries that failed",
    "judged": "Share of the top 10 results that are judged",
}


def _run_gauges(watched: Watched) -> Iterator[Gauge]:
    check = watched.check
    if (run := check.latest) is None:
        return
    yield "runs", "Runs of the query set on the engine.", watched.runs
    yield "run_timestamp_seconds", "When the latest run was made.", run.ran_at.timestamp()
    yield "run_degraded", "1 if the latest run is worse than the accepted one.", int(check.status == "degraded")
    yield "run_insufficient_data", "1 if the check cannot tell.", int(check.status == "insufficient_data")
    yield "run_changed", "Share of queries whose top 10 differs from the accepted run's.", check.changed
    for name, subject in _RUN_FIGURES.items():
        yield f"run_{name}", f"{subject}, in the latest run.", getattr(run, name)
    if run.latency:
        yield "run_latency_median_seconds", "The engine's median time to answer.", run.latency.median / 1000
        yield "run_latency_p95_seconds", "The time within which it answered 95% of queries.", run.latency.p95 / 1000


_MOST_COLLECTIONS = 100
_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_FIGURES = {
    "auc": "Area under the ROC curve",
    "fmr": "False match rate",
    "fnmr": "False non-match rate",
    "share_relevant": "Share of results found relevant",
}


class Metrics:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        labels = ["method", "route"]
        self._requests = Counter(
            "searchroc_http_requests", "Requests answered.", [*labels, "status"], registry=registry
        )
        self._latency = Histogram(
            "searchroc_http_request_duration_seconds", "Time to answer.", labels, buckets=_BUCKETS, registry=registry
        )

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._latency.labels(method, route).observe(seconds)

    def exposition(self, caller: Caller) -> bytes:
        with self._service.database.reading() as connection:
            rows = [row for row in collections.find_all(connection) if caller.may_touch(row.name)]
        scrape = _Scrape(self._service, rows[:_MOST_COLLECTIONS])
        return generate_latest(self._registry) + generate_latest(scrape)


@dataclass(frozen=True)
class _Scrape(Collector):
    service: Service
    collections: list[CollectionRow]

    def collect(self) -> Iterator[Metric]:
        stored = self.service.intake.reports_created
        yield CounterMetricFamily("searchroc_reports_stored", "Reports stored by this process.", stored)
        of_collections: list[Subject] = []
        of_runs: list[Subject] = []
        for row in self.collections:
            failures: list[Exception] = []
            with _isolated(row, failures):
                of_collections.append(([row.name], list(_gauges(recent_figures(self.service, row)))))
            with _isolated(row, failures):
                for each in watched_engines(self.service, row):
                    of_runs.append(([getattr(each.check, label) for label in _LABELS], list(_run_gauges(each))))
            failed = "collection_failed", "1 if some of its figures could not be computed.", bool(failures)
            of_collections.append(([row.name], [failed]))
        yield from families(["collection"], of_collections)
        yield from families(_LABELS, of_runs)


@contextmanager
def _isolated(collection: CollectionRow, failures: list[Exception]) -> Iterator[None]:
    """One collection's failure must not silence the alarms of the others."""
    try:
        with suppress(NotFound):  # deleted a moment ago
            yield
    except Exception as error:
        logger.exception("the metrics of the collection %s failed", collection.name)
        failures.append(error)


def _gauges(recent: Recent) -> Iterator[Gauge]:
    yield "reports", "Scored reports in the collection.", recent.collection.scored_count
    yield "pending_reports", "Reports that wait for their document.", recent.collection.pending_count
    figures, last = recent.check.window, recent.check.last_report_at
    yield "last_report_timestamp_seconds", "When the latest report was made.", last.timestamp() if last else None
    yield "recent_reports", "Scored reports in the recent window.", figures.reports
    yield "search_is_worse", "1 if readers' answers fell, or the engine's order did.", recent.check.search_is_worse
    is_swayed = any(note.code == "dominant_source" for note in recent.check.notes)
    yield "recent_dominated", "1 if one query or reporter sways the recent figures.", is_swayed
    for name, subject in _FIGURES.items():
        low, high = getattr(figures, f"{name}_interval") or (None, None)
        yield f"recent_{name}", f"{subject} in the recent window.", getattr(figures, name)
        yield f"recent_{name}_low", f"{subject}: the low end of its 95% interval.", low
        yield f"recent_{name}_high", f"{subject}: the high end of its 95% interval.", high
