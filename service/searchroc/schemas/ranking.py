"""Answers about the engines themselves, and what to fix."""

from typing import Literal

from searchroc.schemas.analyses import Analysis, InferredAnalysis
from searchroc.schemas.base import Interval, Output
from searchroc.schemas.reports import ContentOut, Counts


class RankShare(Output):
    rank: int
    reports: int
    share_relevant: float
    interval: Interval | None


class EngineDifference(Output):
    """This engine's mean minus that of `against`, over the queries that are wholly judged for both."""

    metric: Literal["precision", "ndcg", "reciprocal_rank", "average_precision"]
    queries: int
    difference: float | None
    interval: Interval | None
    p_value: float | None
    """By the paired t test, or by the sign test when the difference is the same on every query."""
    adjusted_p_value: float | None
    """Holm's adjustment, over all the differences in the answer."""


class EngineFigures(Output):
    engine: str | None
    """Null for the reports that name none."""
    reports: int
    """On results that the engine showed."""
    share_relevant: float | None
    share_relevant_interval: Interval | None
    by_rank: list[RankShare]
    own_auc: float | None
    """The area of the engine's own score, or of its rank."""
    own_auc_interval: Interval | None
    own_auc_basis: Literal["score", "rank"] | None
    measure_auc: float | None
    """The area of the collection's measure on the results that the engine showed."""
    measure_auc_interval: Interval | None
    queries: int
    """How many the ranking metrics are means over: those judged at every rank, down to k or the last reported."""
    partly_judged_queries: int
    """The engine's other queries, which the ranking metrics leave out."""
    precision: float | None
    precision_interval: Interval | None
    ndcg: float | None
    """Against the best order of the judged records; a relevant record that nobody judged is not missed."""
    ndcg_interval: Interval | None
    reciprocal_rank: float | None
    reciprocal_rank_interval: Interval | None
    average_precision: float | None
    average_precision_interval: Interval | None
    judged: float | None
    """The share of the top k positions, or of those down to `max_rank`, that somebody judged."""
    differences: list[EngineDifference] | None


class Engines(InferredAnalysis):
    measure: str
    k: int
    against: str | None
    engines: list[EngineFigures]


class FailingQuery(Output):
    query: ContentOut
    """As it was last reported."""
    query_id: str | None
    reports: int
    relevant: int
    non_relevant: int
    share_relevant: float
    failure_lower_bound: float
    """The share of "no" is at least this, by Wilson's interval; the list is ordered by it."""
    assumed: int = 0
    """How many of `non_relevant` nobody gave: an imported run retrieved those results, and no judgement names them."""
    report_id: str | None = None
    """Its latest report."""


class FailingQueries(InferredAnalysis):
    total: int
    items: list[FailingQuery]
    next: str | None


class Mismatch(Output):
    """A query and a document on which at least half the readers contradict the measure."""

    kind: Literal["accepted_without_overlap", "rejected_close_match"]
    report_id: str
    """The latest report that contradicts it."""
    query: ContentOut
    document_id: str | None
    document: ContentOut
    relevant: int
    """Readers who said yes."""
    non_relevant: int
    counts: Counts
    dissimilarity: float
    query_id: str | None = None
    mended_as: list[str] | None = None
    """The catalogue's title and keywords, if they have changed so that this is a mismatch no more."""
    changed_to: list[str] | None = None
    """The same, if they have changed and it is still a mismatch."""


class Mismatches(InferredAnalysis):
    measure: str
    kind: str | None
    max_dissimilarity: float | None
    total: int
    items: list[Mismatch]
    next: str | None


class Alternative(Output):
    phrase: str
    records: int
    """How many of the examined records say it."""


class SynonymExample(Output):
    query: str
    query_id: str | None
    document: str
    document_id: str | None
    report_id: str


class Synonym(Output):
    """A word that people searched for, and that the results which they accepted lack."""

    word: str
    """As people typed it."""
    reports: int
    """The yeses on results that lack it; the list is ordered by this."""
    without_overlap: int
    """Those of them on results that share no word at all with the query."""
    queries: int
    examined: int
    """How many of those records were read to find `instead`."""
    mended: int
    """How many of the examined records have the word in the catalogue by now."""
    instead: list[Alternative]
    """What at least a third of them say and other records mostly do not, or what the word is the initials of."""
    example: SynonymExample


class Synonyms(Analysis):
    total: int
    items: list[Synonym]
    next: str | None
