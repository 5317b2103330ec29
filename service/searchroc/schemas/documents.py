"""The catalogue."""

from typing import Annotated

from pydantic import BeforeValidator, Field, Strict

from searchroc.schemas.base import (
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


class Document(Input):
    """A catalogue record."""

    id: Identifier | None = None
    """In a PUT it may be left out, since the path gives it."""
    title: Text = ""
    keywords: Annotated[Texts, BeforeValidator(_split_keywords, json_schema_input_type=Texts | str)] = Field(default=[])
    """Subject terms: a list, or one text separated by semicolons."""


class StoredDocument(Output):
    id: str
    title: str
    keywords: list[str]
    descriptors: list[str]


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
