"""Collections: one catalogue with its reports."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, Strict, StrictBool, StringConstraints

from searchroc import limits
from searchroc.schemas.base import Dimensions, Input, MeasureName, Name, Output, Proportion, Slug, Text

AnalyzerName = Annotated[str, StringConstraints(max_length=40), Name]
Vocabulary = Annotated[list[Text], Field(min_length=1, max_length=limits.VOCABULARY, fail_fast=True)]
RetentionDays = Annotated[int, Strict(), Field(ge=1, le=36_500)]


class NewCollection(Input):
    name: Slug
    analyzer: AnalyzerName = "english"
    """How text becomes descriptors: a language such as `english`, or `unicode`, `keyword` or `plain`."""
    vocabulary: Vocabulary | None = None
    """A fixed list of descriptors. Other words are ignored, and position i of a vector is entry i."""
    dimensions: Annotated[Dimensions, Strict()] | None = None
    """The length of the vectors in a collection of bare binary vectors."""
    measure: MeasureName = "jaccard"
    """The default of every analysis."""
    threshold: Annotated[Proportion, Strict()] = 0.6
    """The greatest dissimilarity that counts as a match; the default of every analysis."""
    retention_days: RetentionDays | None = None
    """Reports older than this are erased."""


class CollectionChange(Input):
    """The fields to change. The first four are fixed once there are reports."""

    name: Slug | None = None
    analyzer: AnalyzerName | None = None
    vocabulary: Vocabulary | None = None
    dimensions: Annotated[Dimensions, Strict()] | None = None
    measure: MeasureName | None = None
    threshold: Annotated[Proportion, Strict()] | None = None
    retention_days: RetentionDays | None = None


class Collection(Output):
    name: str
    analyzer: str
    vocabulary: list[str] | None
    dimensions: int | None
    measure: str
    threshold: float
    retention_days: int | None
    simulated: bool
    """True for the demo, whose reports come from no real reader."""
    created_at: datetime
    reports: int
    """Scored reports."""
    pending: int
    """Reports that wait for their document."""
    documents: int


class CollectionList(Output):
    items: list[Collection]


class ReanalysisOptions(Input):
    analyzer: AnalyzerName | None = None
    """The collection's own, unless given."""
    dry_run: StrictBool = False
    """Count the reports that would change, but change nothing."""


class Reanalysis(Output):
    analyzer: str
    changed: int
    """Reports whose descriptors are not what they were."""
    dry_run: bool
