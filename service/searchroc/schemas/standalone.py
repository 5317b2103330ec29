"""Requests and answers that need no collection."""

from typing import Annotated, Literal

from pydantic import Field, Strict, StrictBool

from searchroc import limits
from searchroc.schemas.analyses import Area, Degrees
from searchroc.schemas.base import Confidence, Dimensions, Input, MeasureNames, Note, Output
from searchroc.schemas.collections import AnalyzerName, Vocabulary
from searchroc.schemas.parameters import AreaOptions, EquivalenceOptions
from searchroc.schemas.reports import Content, Counts, Descriptors, Vector

Scores = Annotated[
    list[Annotated[float, Strict(), Field(ge=-1e100, le=1e100)]],
    Field(max_length=limits.SCORES, fail_fast=True),
]


class MeasureInfo(Output):
    name: str
    aliases: list[str]
    formula: str
    """Of the similarity; the dissimilarity is 1 minus it."""
    type: Literal["I", "II"]
    """Type II measures use d, and so depend on N."""
    description: str


class MeasureList(Output):
    measures: list[MeasureInfo]


class Pair(Input):
    query: Content
    document: Content
    analyzer: AnalyzerName = "english"
    vocabulary: Vocabulary | None = None
    dimensions: Annotated[Dimensions, Strict()] | None = None
    """N. Unless given: the length of the vocabulary or the vectors, or else a + b + c."""
    measures: MeasureNames | None = None
    """Every named measure, unless given."""


class Similarity(Output):
    descriptors: Descriptors
    dimensions: int
    counts: Counts
    similarities: dict[str, float]
    dissimilarities: dict[str, float]
    notes: list[Note]


class ScoredSample(AreaOptions):
    """Scores from any source, taken as independent."""

    relevant: Scores
    non_relevant: Scores
    higher_is_better: StrictBool
    """Whether relevant results should score higher. It is never guessed."""
    confidence: Confidence = 0.95


class ScoreArea(Area):
    higher_is_better: bool


class AllPairsParams(EquivalenceOptions):
    dimensions: int = Field(10, ge=1, le=limits.ENUMERATED_DIMENSIONS)
    """p: the objects are all distinct pairs of vectors in {0,1}^p."""


class VectorSample(EquivalenceOptions):
    vectors: list[Vector] = Field(min_length=2, max_length=limits.VECTORS)
    """Of one length. In each pair, the earlier vector is the query."""


class PairEquivalence(Degrees):
    dimensions: int
    pairs: int
    notes: list[Note]
