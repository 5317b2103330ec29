"""The catalogue."""

from typing import Annotated

from pydantic import BeforeValidator, Field, Strict, StringConstraints

from searchroc import limits
from searchroc.schemas.base import (
    NO_CONTROLS,
    WEB_ADDRESS,
    Dimensions,
    Identifier,
    Input,
    MeasureName,
    Note,
    Output,
    PageSize,
    Proportion,
    Text,
)
from searchroc.schemas.reports import Content, Counts, Texts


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
