"""The catalogue."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, Strict, StringConstraints

from searchroc import limits
from searchroc.schemas.base import (
    NO_CONTROLS,
    WEB_ADDRESS,
    Dimensions,
    Identifier,
    Input,
    MeasureName,
    Name,
    Note,
    Output,
    PageSize,
    Proportion,
    Text,
)
from searchroc.schemas.query_sets import QueryText
from searchroc.schemas.reports import Content, Counts, PageParams, Texts


def _split_keywords(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in value.split(";") if part.strip()]
    return value


Isbn = Annotated[str, StringConstraints(min_length=1, max_length=20, pattern=NO_CONTROLS)]
DETAIL_FIELDS = ("author", "year", "isbn", "summary", "link")
"""What a document keeps for known-item queries and for judges. None gives descriptors."""


class Document(Input):
    """A catalogue record."""

    id: Identifier | None = None
    """In a PUT it may be left out, since the path gives it."""
    title: Text = ""
    keywords: Annotated[Texts, BeforeValidator(_split_keywords, json_schema_input_type=Texts | str)] = Field(default=[])
    """Subject terms: a list, or one text separated by semicolons."""
    author: Text | None = None
    """Several are separated by semicolons."""
    year: Annotated[int, Strict(), Field(ge=1, le=9999)] | None = None
    isbn: Annotated[
        list[Isbn],
        Field(max_length=limits.ISBNS),
        BeforeValidator(_split_keywords, json_schema_input_type=list[Isbn] | str),
    ] = Field(default=[])
    """A list, or one text separated by semicolons."""
    summary: Text | None = None
    link: Annotated[str, StringConstraints(max_length=limits.LINK_CHARACTERS, pattern=WEB_ADDRESS)] | None = None
    """The record's page in the library's catalogue."""


class Record(Output):
    """A document as people see it."""

    id: str
    title: str
    keywords: list[str]
    author: str | None = None
    year: int | None = None
    isbn: list[str] = Field(default=[])
    summary: str | None = None
    link: str | None = None


class StoredDocument(Record):
    descriptors: list[str]


class Lookup(Input):
    ids: Annotated[list[Identifier], Field(max_length=limits.LOOKUP_IDS, fail_fast=True)]


class RecordList(Output):
    items: list[Record]


class CandidateSearch(Input):
    query: Content
    measure: MeasureName | None = None
    threshold: Annotated[Proportion, Strict()] | None = None
    dimensions: Annotated[Dimensions, Strict()] | None = None
    """Another N than the collection's."""
    limit: Annotated[PageSize, Strict()] = 100


class Candidate(Output):
    id: str
    title: str
    dissimilarity: float
    counts: Counts


class Candidates(Output):
    measure: str
    threshold: float
    dimensions: int
    descriptors: list[str]
    """The query's."""
    total: int
    """How many documents are within the threshold; `items` holds the nearest `limit`."""
    items: list[Candidate]
    notes: list[Note]


Cause = Literal["missed", "misspelt", "not_in_catalogue"]


class CausePage(PageParams):
    cause: Annotated[Cause, Name] | None = None
    """With `show=empty`: of each page, only the items with this cause. `total` and `next` are the whole list's."""


class MatchParams(Input):
    query: QueryText
    id: Identifier | None = None
    """Only this record, even if it has none of the words."""
    limit: Annotated[int, Field(ge=1, le=limits.LOOKUP_IDS)] = 10


class RecordMatch(Output):
    """A record against a query's words. These are in lower case, without accents, and match in any of their forms."""

    id: str
    title: str
    author: str | None
    year: int | None
    fields: dict[str, list[str]]
    """The words that each of `title`, `keywords`, `author`, `isbn`, `summary` and `year` holds."""
    missing: list[str]

    def __str__(self) -> str:
        parts = self.fields | ({"lacks": self.missing} if self.missing else {})
        fields = ", ".join(f"{field}: {' '.join(words)}" for field, words in parts.items())
        return f"{self.title} [{self.id}]" + (f" ({fields})" if fields else "")


class Diagnosis(Output):
    """Why a query finds nothing, by today's catalogue."""

    cause: Cause | None = None
    """`missed`: a record has the words, comes near, or is known to be right. `misspelt`: one has them after a small
    correction. It needs `show=empty` and a fitting catalogue. Wildcards, ranges, OR and a wording with results since
    have none."""
    corrected: str | None = None
    unknown_words: list[str] = Field(default=[])
    """For `not_in_catalogue`: those that no record has. There are none if records have them, but not together."""
    records: list[RecordMatch] = Field(default=[])
    """Up to three that it should find. For `not_in_catalogue`, the nearest, if it has most words or the author."""


class Matches(Output):
    collection: str
    items: list[RecordMatch]
    """Those with most of the words first."""
    diagnosis: Diagnosis | None
    """If an engine finds nothing for the query. Null with `id`, or without a catalogue."""
    notes: list[Note]
