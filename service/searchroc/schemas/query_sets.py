"""Query sets: what to ask a search engine."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, Strict, StringConstraints

from searchroc import limits
from searchroc.errors import suggestion
from searchroc.schemas.base import NO_CONTROLS, NO_NUL, Identifier, Input, Name, Note, Output
from searchroc.schemas.files import ImportOptions, Labelled, OptionText
from searchroc.schemas.problems import FaultOut

HELD_OUT = "-held-out"  # ends the name of a set that `tune` makes, whose runs serve one comparison


def _check_not_blank(query: str) -> str:
    if not query.strip():
        raise ValueError("a query cannot be blank")
    return query


def only_names(known: Iterable[str]) -> BeforeValidator:
    """For an object in a list. Pydantic would describe every unknown name, however many, and suggest none."""
    names = list(known)
    allowed = frozenset(names)

    def check(value: object) -> object:
        if isinstance(value, dict) and not allowed.issuperset(value):
            unknown = str(next(name for name in value if name not in allowed))
            raise ValueError(f"unknown name {unknown!r:.100}. {suggestion(unknown, names)}")
        return value

    return BeforeValidator(check)


QueryText = Annotated[
    str, StringConstraints(max_length=limits.QUERY_CHARACTERS, pattern=NO_NUL), AfterValidator(_check_not_blank)
]
QueryFormat = Literal["list", "trec", "access_log", "solr_log", "csv", "tsv", "xlsx", "jsonl", "json"]
Kind = Annotated[str, StringConstraints(min_length=1, max_length=64, pattern=NO_CONTROLS)]


class NewQuery(Input):
    query: QueryText
    """The words to send to the engine."""
    query_id: Identifier | None = None
    """Names the information need. Without it, the wording does, apart from letter case and spacing."""
    count: Annotated[int, Strict(), Field(ge=0, le=limits.QUERY_COUNT)] | None = None
    """How often readers asked it."""
    wanted: (
        Annotated[list[Identifier], Field(min_length=1, max_length=limits.WANTED_RECORDS, fail_fast=True)] | None
    ) = None
    """Makes it a known-item query: any one of these records is the right answer."""
    kind: Kind | None = None
    """A group for the known-item figures, such as `title` or `isbn`."""
    skipped: Annotated[bool, Strict()] = False
    """Lets a set be copied as it was read. A set whose queries stay the same keeps its own marks."""


class NewQuerySet(Input):
    queries: Annotated[
        list[Annotated[NewQuery, only_names(NewQuery.model_fields)]],
        Field(min_length=1, max_length=limits.SET_QUERIES, fail_fast=True),
    ]


class SetQuery(Output):
    query: str
    query_id: str | None
    count: int | None
    wanted: list[str] | None
    kind: str | None
    skipped: bool
    """A judge could not tell what it asks for."""


class QuerySetSummary(Output):
    name: str
    size: int
    """How many queries it holds."""
    known_items: int
    """How many of them have `wanted` records."""
    runs: int
    engines: list[str]
    """Those that have a run."""
    created_at: datetime
    import_id: int | None = None
    """Of the import that made it."""


class QuerySet(QuerySetSummary):
    queries: list[SetQuery]
    """In the set's fixed shuffled order."""


class QuerySetList(Output):
    items: list[QuerySetSummary]


class Skip(Input):
    """Names one query of a set, by either field."""

    query: QueryText | None = None
    query_id: Identifier | None = None
    skipped: Annotated[bool, Strict()] = True
    """False brings the query back to be judged."""


class LogOptions(ImportOptions):
    parameter: OptionText | None = None
    """The parameter that holds the query in a log's URLs, if it is none of the usual ones, such as `q` or `lookfor`."""


class SearchLogOptions(LogOptions):
    format: Annotated[Literal["access_log", "solr_log", "csv", "tsv", "xlsx", "jsonl", "json"], Name] | None = None
    """Told from the content unless given."""
    date_order: Annotated[Literal["day_first", "month_first"], Name] | None = None
    """How to read a date such as 03/04/2026."""


class SetOptions(Input):
    replace: bool = False
    """Replace a set of this name even if it has runs. They go with it, and an undo brings both back."""
    dry_run: bool = False
    """Make and show the queries, but store nothing."""


class QueryImportOptions(SetOptions, Labelled, LogOptions):
    format: Annotated[QueryFormat, Name] | None = None
    """Told from the content unless given. A `list` has one query on each line."""
    sample: Annotated[int, Field(ge=1, le=limits.SET_QUERIES)] | None = None
    """Keep this many queries, drawn in proportion to their counts. The same file gives the same ones."""
    min_count: Annotated[int, Field(ge=1, le=limits.QUERY_COUNT)] | None = None
    """Leave out queries that were asked less often than this."""


class KnownItemOptions(SetOptions):
    size: Annotated[int, Field(ge=1, le=limits.SET_QUERIES)] = 300
    """How many queries to make."""


class MadeQuerySet(Output):
    import_id: int | None = None
    """For undoing it; null in a dry run."""
    name: str
    dry_run: bool
    replaced: bool
    """Whether it takes the place of other queries under this name."""
    size: int
    """How many queries it holds."""
    kinds: dict[str, int]
    """How many are of each kind."""
    preview: list[SetQuery]
    """A few of them, the most asked first."""
    notes: list[Note]


class QueryImportSummary(MadeQuerySet):
    format: str
    encoding: str | None
    """How the file's bytes were read."""
    rows: int
    """Those that hold a query."""
    merged: int
    """Rows that repeat an earlier row's query."""
    below_min_count: int
    """Queries left out by `min_count`."""
    not_sampled: int
    """Queries left out by `sample`."""
    skipped: int
    """Bad rows left out under `on_error=skip`."""
    errors: list[FaultOut]
    """The first bad rows."""
