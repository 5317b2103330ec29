"""Answers about one run, and about an engine's runs over time."""

from typing import Literal

from searchroc.schemas.base import Interval, Note, Output
from searchroc.schemas.documents import Diagnosis
from searchroc.schemas.runs import RunSummary


class NamedQuery(Output):
    query: str
    query_id: str | None
    count: int | None
    """How often readers asked it."""


class KnownItemFigures(Output):
    known_items: int
    """The known-item queries that the engine answered, and whose wanted record is still in the catalogue."""
    found: float | None
    """The share with a wanted record in the top k."""
    found_interval: Interval | None
    found_first: float | None
    found_first_interval: Interval | None


class KindFigures(KnownItemFigures):
    kind: str | None


class Latency(Output):
    """In milliseconds, over the answered queries that were timed."""

    queries: int
    median: float
    p95: float
    slowest: float


class ScoredRun(KnownItemFigures, RunSummary):
    judged_queries: int
    """How many the ranking figures are means over: the known items, and those whose top k is wholly judged."""
    partly_judged_queries: int
    """Those with judgements that the ranking figures leave out. With `unjudged=non_relevant` there are none."""
    ndcg: float | None
    """Against the best order of the judged records; a relevant record that nobody judged is not missed."""
    ndcg_interval: Interval | None
    precision: float | None
    precision_interval: Interval | None
    reciprocal_rank: float | None
    """Over the whole list, not only the top k."""
    reciprocal_rank_interval: Interval | None
    judged: float | None
    """The share of the top k results that have a judgement."""
    judged_in_means: float | None
    """The same share, among the queries that the ranking figures are means over. It is 1 unless `unjudged` is given."""
    empty: float | None
    """The share of queries that found nothing."""
    empty_searches: float | None
    """The same share of readers' searches, by the queries' counts; null if the set has none."""
    failed: float | None
    """The share of queries that the engine did not answer."""
    left_out: int
    """Known-item queries whose wanted records have all left the catalogue. They are in no share or mean."""
    latency: Latency | None


class QueryOutcome(NamedQuery):
    kind: str | None
    outcome: Literal["failed", "empty", "not_found", "found", "judged", "unjudged"]
    """`found` and `not_found` say whether a known item is in the top k."""
    score: float | None
    """Its nDCG, if its top k is wholly judged, or the reciprocal rank of its known item."""
    rank: int | None
    """Of the first relevant or wanted result."""
    results: int
    error: str | None


class RunFigures(ScoredRun):
    collection: str
    k: int
    unjudged: str
    confidence: float
    by_kind: list[KindFigures]
    worst: list[QueryOutcome]
    """Of the failed and empty queries and the lowest-scoring quarter, the busiest."""
    notes: list[Note]


class RunHistory(Output):
    collection: str
    query_set: str
    engine: str | None
    k: int
    unjudged: str
    confidence: float
    runs: list[ScoredRun]
    """Earliest first, each scored against today's judgements."""
    notes: list[Note]


class ListedQuery(Diagnosis, QueryOutcome):
    pass


class RunQueries(Output):
    collection: str
    run: RunSummary
    against: RunSummary | None
    """For `show=lost`."""
    k: int
    show: str
    total: int
    items: list[ListedQuery]
    """Busiest first."""
    next: str | None
    notes: list[Note]
