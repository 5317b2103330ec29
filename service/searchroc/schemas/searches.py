"""What readers searched for: sending and importing searches, and the figures over time."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field, Strict

from searchroc import limits
from searchroc.schemas.base import Identifier, Input, Name, Note, Output, Period, Time
from searchroc.schemas.documents import CausePage, Diagnosis
from searchroc.schemas.files import ImportSummary, UndoableImportOptions
from searchroc.schemas.query_sets import QueryText, SearchLogOptions, SetOptions

Listing = Literal["popular", "empty", "unclicked", "rising"]


class NewSearch(Input):
    id: Identifier | None = None
    """A random UUID for each search. The same id and query again count once, and may add `hits` or a click."""
    query: QueryText
    hits: Annotated[int, Strict(), Field(ge=0)] | None = None
    """How many results the engine found."""
    clicked: Annotated[bool, Strict()] | None = None
    """If you track clicks, send false with every search, and the same search with true at its first click."""
    searched_at: Time | None = None
    """Now, unless given. Only its day in UTC is stored."""


class SearchReceipt(Output):
    id: str


class SearchImportOptions(SearchLogOptions, UndoableImportOptions):
    pass


class SearchImportSummary(ImportSummary):
    """It counts searches. `replaced` are stored ones that gained their hits or clicks; `skipped` are other lines."""

    start: date
    """The file's first day."""
    end: date


class FromSearchesOptions(SetOptions, Period):
    sample: Annotated[int, Field(ge=1, le=limits.SET_QUERIES)] | None = None
    """Keep this many queries, drawn in proportion to their counts. The same searches give the same ones."""
    min_count: Annotated[int, Field(ge=1, le=limits.QUERY_COUNT)] | None = None
    """Leave out queries that were asked less often than this."""


class SearchTrendParams(Period):
    interval: Annotated[Literal["day", "week", "month"], Name] | None = None
    """Unless given, one that suits the period's length. Weeks start on Monday."""


class WordingParams(CausePage, Period):
    show: Annotated[Listing, Name] = "popular"
    """`popular`: the most searched. `empty`: those that most often found nothing. `unclicked`: those that find
    something, but fall furthest short of the usual share of clicks. `rising`: those whose share of all searches grew
    beyond chance since the period before; the period is the latest 30 days of the log unless given."""
    format: Annotated[Literal["json", "csv"], Name] = "json"


class SearchFigures(Output):
    searches: int
    empty: int | None
    """Those that found nothing; null if the log does not say."""
    share_empty: float | None
    """Of the searches for which the log says it."""
    clicked: int | None
    """Those that led to a click; null if the log does not say."""
    share_clicked: float | None
    """Of the searches for which the log says it."""


class SearchPeriod(SearchFigures):
    start: date
    end: date
    """Its last day. The first and last periods are cut to the days asked for, or else to those of the log."""
    days_logged: int
    """Its days that have a search. Fewer than usual may mean that a log is missing."""


class SearchTrend(Output):
    collection: str
    interval: str
    total: SearchPeriod | None
    """All the periods together; null if there are none."""
    periods: list[SearchPeriod]
    notes: list[Note]


class _Query(Output):
    query: str


class Wording(SearchFigures, _Query):
    last_empty: date | None
    """The latest day of the period on which it found nothing."""
    last_found: date | None
    """The latest on which it found something."""
    searches_before: int | None
    """For `rising`: in the period of the same length before."""


class ListedWording(Diagnosis, Wording):
    pass


class Wordings(Output):
    collection: str
    show: str
    start: date | None
    end: date | None
    total: int
    """How many wordings the list has, on all its pages."""
    items: list[ListedWording]
    next: str | None
    notes: list[Note]
