"""Runs: what one engine answered to a query set at one time."""

from datetime import datetime
from typing import Annotated, Literal, NotRequired, Self

from pydantic import Field, Strict, StrictBool, StringConstraints, model_validator, with_config
from typing_extensions import TypedDict

from searchroc import limits
from searchroc.schemas.base import NO_NUL, EngineName, Identifier, Input, Name, Note, Output, Slug, Text, Time
from searchroc.schemas.files import Labelled, OptionText
from searchroc.schemas.query_sets import QueryText, only_names


# A dictionary, not a model: a run may hold a million, and models would take several times the memory.
@with_config(Input.model_config)
class RunDocument(TypedDict):
    id: Identifier
    score: NotRequired[Annotated[float, Strict()] | None]
    """The engine's own score. It is kept, but the order of the documents is the ranking."""
    title: NotRequired[Text | None]
    """Shown where the catalogue lacks the record."""


BOOST, OTHER = "boost", "other"
_PartText = Annotated[str, StringConstraints(max_length=limits.PART_CHARACTERS, pattern=NO_NUL)]


class ScorePart(Input):
    """A result's parts add up to its score."""

    field: _PartText
    """The engine's field, or `boost` for a function, or `other` for what could not be read."""
    words: _PartText
    score: float = 0
    factor: float | None = None
    """Of a boost that multiplies. It is in the other parts' scores already."""


class Explanation(Input):
    parsed_query: Annotated[str, StringConstraints(max_length=limits.QUERY_CHARACTERS, pattern=NO_NUL)]
    parts: Annotated[
        dict[Identifier, Annotated[list[ScorePart], Field(max_length=limits.SCORE_PARTS, fail_fast=True)]],
        Field(max_length=limits.EXPLAINED_RESULTS),
    ]
    """By the ids of the top results."""


class QueryResult(Input):
    """The engine's answer to one query of the set."""

    query: QueryText | None = None
    query_id: Identifier | None = None
    documents: Annotated[
        list[Annotated[RunDocument, only_names(RunDocument.__annotations__)]],
        Field(max_length=limits.RUN_DEPTH, fail_fast=True),
    ] = Field(default=[])
    """Best first."""
    hits: Annotated[int, Strict(), Field(ge=0, le=10**15)] | None = None
    """How many records the engine found in all."""
    milliseconds: Annotated[float, Strict(), Field(ge=0, le=1e9)] | None = None
    error: (
        Annotated[str, StringConstraints(min_length=1, max_length=limits.ERROR_CHARACTERS, pattern=NO_NUL)] | None
    ) = None
    """Why the engine gave no answer. The query then counts as failed, not as empty."""
    explanation: Explanation | None = None

    @model_validator(mode="after")
    def _is_one_answer(self) -> Self:
        if self.query is None and self.query_id is None:
            raise ValueError("give `query` or `query_id`, to say which query this answers")
        if self.error is not None and self.documents:
            raise ValueError("a query that failed has no documents; give `error` or `documents`, not both")
        return self


class NewRun(Input):
    id: Slug | None = None
    """Made up unless given. An id that the collection has already is a 409, so a retry stores no second copy."""
    engine: EngineName
    ran_at: Time | None = None
    """Now, unless given."""
    results: Annotated[
        list[Annotated[QueryResult, only_names(QueryResult.model_fields)]],
        Field(max_length=limits.SET_QUERIES, fail_fast=True),
    ]
    """A query of the set that is left out counts as empty."""
    accept: StrictBool = False
    """Makes this the run that the engine's later runs are checked against."""


BY_ID = "id:"


class RunSummary(Output):
    id: str
    reference: str
    """Names this run where an engine may be named too: its id or, if an engine has that name, `id:` and its id."""
    query_set: str
    engine: str
    ran_at: datetime
    accepted: bool
    """Whether the engine's latest run is checked against this one."""
    retired: bool
    """Whether the engine is."""
    queries: int
    """The size of the set."""
    empty_queries: int
    failed_queries: int
    depth: int
    """The most documents that any query has."""


class Retire(Input):
    engine: EngineName
    retired: StrictBool = True
    """False brings it back."""


class Retirement(Output):
    engine: str
    retired: bool
    runs: int
    """How many it has, on all the query sets."""


class RunReceipt(RunSummary):
    import_id: int | None = None
    """For undoing it."""
    notes: list[Note]


class RunList(Output):
    items: list[RunSummary]
    """Latest first."""


class RunListOptions(Input):
    engine: EngineName | None = None
    """Only this engine's runs."""


class RunImportOptions(Labelled):
    engine: EngineName | None = None
    """It replaces the file's own name for the engine, such as a TREC run's tag."""
    ran_at: Time | None = None
    """When the engine was asked: now, unless this or the file says."""
    accept: bool = False
    """Make this the run that the engine's later runs are checked against."""
    unknown_queries: Annotated[Literal["fail", "skip"], Name] = "fail"
    """What to do with results for queries that the set does not hold."""
    encoding: OptionText | None = None
    """The file's encoding, such as `utf-8` or `cp1252`."""
    dry_run: bool = False
    """Check and count, but store nothing."""


class RankingPreview(Output):
    query: str
    query_id: str | None
    documents: list[str]
    """The ids of the first few."""


class RunImportSummary(Output):
    id: str | None
    """Null in a dry run."""
    import_id: int | None = None
    """For undoing it; null in a dry run."""
    query_set: str
    engine: str
    ran_at: datetime
    accepted: bool
    queries: int
    """The size of the set."""
    empty_queries: int
    failed_queries: int
    depth: int
    format: str
    dry_run: bool
    preview: list[RankingPreview]
    notes: list[Note]
