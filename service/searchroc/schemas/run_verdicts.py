"""Answers that set one run against another."""

from typing import Literal

from searchroc.schemas.base import Interval, Note, Output
from searchroc.schemas.documents import Record
from searchroc.schemas.query_sets import SetQuery
from searchroc.schemas.run_figures import NamedQuery, QueryOutcome, ScoredRun
from searchroc.schemas.runs import RunSummary, ScorePart

VerdictName = Literal["better", "no_clear_difference", "worse", "needs_judgements", "inconclusive"]
Metric = Literal["dcg", "reciprocal_rank"]
CheckStatus = Literal["degraded", "insufficient_data", "silent", "ok", "retired"]
"""Worst first."""
ConditionName = Literal["empty_or_failed_rose", "found_fell", "found_first_fell", "ndcg_fell"]


class Change(Output):
    """How far two runs' top k differ, over the queries that both answered. It needs no judgement."""

    changed: float | None
    """The share of queries whose results or order differ."""
    overlap: float | None
    """The mean share of the longer list's results that the other holds too."""
    d_k: float | None
    """Rifqi's degree of equivalence, averaged: 1 for the same order, 0 for the reverse or nothing shared."""


class PartVerdict(Output):
    """On the queries that need a judge, or on the known items."""

    verdict: VerdictName
    """Of the candidate."""
    explanation: str
    reasons: list[str]
    """The end of the explanation: what to know before acting, and what would help."""
    metric: Metric
    """Scaled DCG, from 0 to 1, or the reciprocal rank for known items."""
    queries: int
    """How many the verdict rests on. A sample's count in the set's order, up to the first that waits for a judge."""
    difference: float | None
    """The candidate's mean minus the baseline's."""
    interval: Interval | None
    """A sample's holds however often you look while judging."""
    p_value: float | None
    """Of the plain paired t test. It misleads if you stop judging when you like it, so the verdict does not use it."""
    wins: int
    """In a sample, like `losses` and `ties`, by the few results of each query that were judged."""
    losses: int
    ties: int
    left_out: int
    """Queries that the baseline failed, whose records are gone, or that a judge skipped."""
    skipped: int
    failed: int
    """Queries that the baseline failed."""
    candidate_failed: int
    """Queries that the baseline answered and the candidate failed. They score as empty ones."""
    candidate_empty: int
    """Queries for which only the candidate found nothing."""
    sample_size: int | None
    """How many results the sample picks. Null where every query's difference is known without one."""
    judgements_needed: int
    """The sample's results that still wait for a judge; 0 once there is a verdict."""
    held_up: int
    """Judged queries that do not count yet, because an earlier one waits for a judge."""
    unjudged_in_whole_lists: int
    """What `to-judge` with `whole_lists` offers, once the sample is spent without an answer; otherwise 0."""


class Verdict(PartVerdict):
    parts: list[PartVerdict]
    """Only for a set with both known items and other queries. The worse comes first, and gives the figures above."""


class QueryDifference(NamedQuery):
    metric: Metric
    baseline: float | None
    """Null, like `candidate`, unless the list is wholly judged."""
    candidate: float | None
    difference: float
    exact: bool
    """If not, the difference is a rough estimate from the sample's few results."""


class RunComparison(Change, Verdict):
    collection: str
    query_set: str
    baseline: RunSummary
    candidate: RunSummary
    k: int
    unjudged: str
    confidence: float
    margin: float
    rerank: str | None
    differences: list[QueryDifference]
    """In the set's order."""
    notes: list[Note]


class RunCondition(Output):
    name: ConditionName
    queries: int
    value: float
    """In the latest run, over those queries."""
    reference: float
    """In the accepted run."""
    worse: int
    """How many of the queries got worse."""
    better: int
    p_value: float | None
    """One-sided, before allowing for the number of conditions; null if no query changed."""
    failed: bool


class RunCheck(Change):
    collection: str
    query_set: str
    engine: str | None
    k: int
    unjudged: str
    max_silence: str
    max_change: float
    false_alarm_rate: float
    status: CheckStatus
    reasons: list[str]
    conditions: list[RunCondition]
    latest: ScoredRun | None
    accepted: ScoredRun | None
    """Null until a run finds something and fails on at most a tenth of its queries, or someone accepts one."""
    crowded_out: int
    """Known items that newer records pushed down, a few at a time. The conditions leave them out."""
    changed_since: str | None
    """The id of the run that the next three fields start from: the previous one, or the last before a sudden change."""
    unjudged_change: float | None
    """The mean of 1 − d_k, counting only the queries that are not wholly judged."""
    judgements_needed: int
    """The unjudged results of the queries that changed."""
    to_judge: list[NamedQuery]
    """The busiest of those queries; `to-judge` with the two runs' ids asks for their results."""
    lost: list[QueryOutcome]
    """The busiest queries that had results, or found their known item, and do not any more."""
    notes: list[Note]


class ShownResult(Output):
    rank: int
    document_id: str
    record: Record
    """From the catalogue, or else only the title that the run gave."""
    in_catalogue: bool
    score: float | None
    """The engine's own."""
    relevant: bool | None
    """Null if nobody judged it."""
    grade: float | None
    """Its gain in nDCG: the mean grade, or the share of readers who said yes."""
    other_rank: int | None
    """Its rank in the other run, at any depth."""
    parts: list[ScorePart]
    """Of its score, if the run was made with `--explain`."""


class ResultList(Output):
    run: RunSummary
    score: float | None
    """The query's nDCG, or the reciprocal rank of its known item."""
    wholly_judged: bool
    hits: int | None
    milliseconds: float | None
    error: str | None
    parsed_query: str | None
    results: list[ShownResult]
    missed: list[Record]
    """The 20 best of the records that are relevant or wanted, and that the run does not hold at any depth."""


class QueryResults(Change):
    collection: str
    query_set: str
    k: int
    query: SetQuery
    judged_by: Literal["wanted", "staff", "readers"] | None
    """The query's one standard; `staff` includes any graded judgement."""
    wanted: list[Record]
    baseline: ResultList | None
    candidate: ResultList | None
