"""What each analysis of runs may be asked."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from searchroc import limits
from searchroc.schemas.base import (
    Confidence,
    Duration,
    EngineName,
    Identifier,
    Input,
    MeasureName,
    Name,
    PageSize,
    Proportion,
)
from searchroc.schemas.documents import CausePage
from searchroc.schemas.parameters import TableFormat
from searchroc.schemas.query_sets import QueryText

Unjudged = Annotated[Literal["skip", "non_relevant"], Name]
Shown = Annotated[Literal["worst", "empty", "failed", "lost"], Name]


class TopResults(Input):
    k: int = Field(10, ge=1, le=limits.RUN_DEPTH)
    """How many of each query's first results count."""


class Scoring(TopResults):
    unjudged: Unjudged = "skip"
    """With `non_relevant` the judgements count as complete, as a test collection's are."""


class RunParams(Scoring):
    confidence: Confidence = 0.95
    """The level of every interval."""


class HistoryParams(RunParams):
    engine: EngineName | None = None
    """Only this engine's runs."""
    limit: PageSize = 400
    """How many of the latest runs."""


class RunQueryParams(CausePage, Scoring):
    show: Shown = "worst"
    """`lost` queries had results, or found their known item, in the run `against`, and do not in this one."""
    against: EngineName | None = None
    """An engine or a run's id; this engine's accepted run, unless given."""
    format: TableFormat = "json"


class RunComparisonParams(RunParams):
    baseline: EngineName
    """An engine, for its latest run, or a run's id."""
    candidate: EngineName
    """An engine, for its latest run, or a run's id."""
    margin: Proportion = 0.02
    """A difference that is shown to be smaller than this needs no more judging."""
    rerank: MeasureName | None = None
    """Try the candidate's judged results in this measure's order."""


class RunCheckParams(Scoring):
    engine: EngineName | None = None
    """Needed when the set has runs of several engines."""
    max_silence: Duration = "2d"
    """A latest run that is older than this is `silent`."""
    max_change: Proportion = 0.1
    """More change than this from one run to the next, from 0 (none) to 1 (every result), must be judged."""
    false_alarm_rate: float = Field(0.01, ge=1e-6, le=0.2)
    """The chance that a check calls an equally good run degraded, over all its conditions."""


class OneOrTwoRuns(TopResults):
    baseline: EngineName | None = None
    """An engine, for its latest run, or a run's id."""
    candidate: EngineName | None = None
    """Like `baseline`. Either may be given alone."""

    @model_validator(mode="after")
    def _names_a_run(self) -> Self:
        if self.baseline is None and self.candidate is None:
            raise ValueError("give `baseline`, `candidate` or both: each an engine or a run's id")
        return self


class ResultsParams(OneOrTwoRuns):
    query: QueryText | None = None
    query_id: Identifier | None = None

    @model_validator(mode="after")
    def _names_a_query(self) -> Self:
        if self.query is None and self.query_id is None:
            raise ValueError("give `query` or `query_id`, to say which query is meant")
        return self


class QueueParams(OneOrTwoRuns):
    whole_lists: bool = False
    """With two runs, every result of the lists that differ, instead of the verdict's sample."""
    limit: int | None = Field(None, ge=1, le=limits.RESULTS_TO_JUDGE)
    """The most results: 100 unless given, or 1,000 for a sheet."""
    queries: PageSize | None = None
    """The most queries."""
    judge: Identifier | None = None
    """The `reporter` that the answers will carry. Judges who give it get different queries, but for a small overlap."""
    format: TableFormat = "json"

    @property
    def most_results(self) -> int:
        return self.limit or (1_000 if self.format == "csv" else 100)
