"""Answers about one query, or one record: its results, what people said of them, and why they score as they do."""

from datetime import datetime

from searchroc.schemas.analyses import Analysis
from searchroc.schemas.base import Output
from searchroc.schemas.documents import Record
from searchroc.schemas.reports import Counts
from searchroc.schemas.run_verdicts import ResultList
from searchroc.schemas.runs import RunSummary


class Answers(Output):
    relevant: int
    non_relevant: int
    grade: float | None
    """The mean of those that have one."""


class AnswersBySource(Output):
    readers: Answers
    staff: Answers
    """With the judgements that were imported with a run."""
    assumed: int
    """Noes that nobody gave: an imported run retrieved the result, and no judgement names it."""


class WordMatch(Output):
    """A record's text against a query. Texts are cut at 500 characters, and lists at 50 words."""

    document: str
    title: str
    """The start of `document`, before its keywords."""
    shared: list[str]
    """As the query spells them."""
    missing: list[str]
    counts: Counts
    dissimilarity: float


class ResultVersion(Output):
    """The reports on a result while its record had one text."""

    since: datetime
    until: datetime
    answers: AnswersBySource
    match: WordMatch | None
    """Null while the reports wait for the catalogue to hold the record."""
    scores: dict[str, float]
    """The named scores of its latest report."""
    report_id: str
    """Its latest report."""


class Placing(Output):
    """By an engine's latest report on the result."""

    engine: str | None
    rank: int | None
    score: float | None


class AnsweredResult(Output):
    query: str
    query_id: str | None
    document_id: str | None
    answers: AnswersBySource
    placings: list[Placing]
    """The five best."""
    versions: list[ResultVersion]
    """The latest first, and at most three."""
    recatalogued: WordMatch | None
    """The catalogue's text, if it has changed since the latest report."""


class AnsweredResults(Analysis):
    measure: str
    answers: AnswersBySource
    total: int
    items: list[AnsweredResult]
    next: str | None


class QueryInRun(ResultList):
    """A query's top ten in the latest run of one engine."""

    known_item: bool


class QueryDetail(AnsweredResults):
    """Its results are in order of their best rank."""

    query: str | None
    """Null if only a `query_id` was given, and nothing has it."""
    query_id: str | None
    runs: list[QueryInRun]


class RecordPlace(Output):
    query: str
    query_id: str | None
    rank: int | None
    """Null for a known-item query that did not find the record."""
    wanted: bool
    """Whether this is a known-item query for the record."""


class RecordInRun(Output):
    run: RunSummary
    total: int
    places: list[RecordPlace]
    """At most ten: known-item queries first, then the best ranks."""


class RecordDetail(AnsweredResults):
    """Its results are in order of their number of answers."""

    record: Record
    """From the catalogue, or else only a title that a run gave."""
    in_catalogue: bool
    runs: list[RecordInRun]
