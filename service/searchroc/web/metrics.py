"""Prometheus metrics. Labels come from routes and from names that only staff can give."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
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

Gauge = tuple[str, str, float | None]
"""Its name after `searchroc_`, its description, and its value. One without a value is left out."""


def families(labels: list[str], subjects: Iterable[tuple[list[str], Iterable[Gauge]]]) -> list[GaugeMetricFamily]:
    """Each subject comes as the values of its labels, and its gauges."""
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
    "failed": "Share of queries that failed",
    "judged": "Share of the top 10 results that are judged",
}


def run_gauges(service: Service, collections: Iterable[CollectionRow]) -> list[GaugeMetricFamily]:
    engines = (each for collection in collections for each in watched_engines(service, collection))
    return families(
        _LABELS, (([getattr(each.check, label) for label in _LABELS], _run_gauges(each)) for each in engines)
    )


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
        recent = []
        for row in rows[:_MOST_COLLECTIONS]:
            with suppress(NotFound):  # deleted a moment ago
                recent.append(recent_figures(self._service, row))
        runs = run_gauges(self._service, [each.collection for each in recent])
        scrape = _Scrape(recent, runs, self._service.intake.reports_created)
        return generate_latest(self._registry) + generate_latest(scrape)


@dataclass(frozen=True)
class _Scrape(Collector):
    collections: list[Recent]
    runs: list[GaugeMetricFamily]
    reports_created: int

    def collect(self) -> Iterator[Metric]:
        yield CounterMetricFamily("searchroc_reports_stored", "Reports stored by this process.", self.reports_created)
        yield from families(["collection"], (([each.collection.name], _gauges(each)) for each in self.collections))
        yield from self.runs


def _gauges(recent: Recent) -> Iterator[Gauge]:
    yield "reports", "Scored reports in the collection.", recent.collection.scored_count
    yield "pending_reports", "Reports that wait for their document.", recent.collection.pending_count
    figures, last = recent.check.window, recent.check.last_report_at
    yield "last_report_timestamp_seconds", "When the latest report was made.", last.timestamp() if last else None
    yield "recent_reports", "Scored reports in the recent window.", figures.reports
    yield "search_is_worse", "1 if readers' answers fell, or the engine's order did.", recent.check.search_is_worse
    is_swayed = any(note.code.startswith("dominant_") for note in recent.check.notes)
    yield "recent_dominated", "1 if one query or reporter sways the recent figures.", is_swayed
    for name, subject in _FIGURES.items():
        low, high = getattr(figures, f"{name}_interval") or (None, None)
        yield f"recent_{name}", f"{subject} in the recent window.", getattr(figures, name)
        yield f"recent_{name}_low", f"{subject}: the low end of its 95% interval.", low
        yield f"recent_{name}_high", f"{subject}: the high end of its 95% interval.", high
