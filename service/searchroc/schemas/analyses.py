"""Answers about one measure's errors and area, and about which measures rank alike."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from searchroc.schemas.base import Interval, Output
from searchroc.schemas.cautions import Cautioned


class Sample(Output):
    """What the figures rest on."""

    reports: int
    relevant: int
    non_relevant: int
    queries: int | None
    dimensions: int | None
    """N, the number of descriptors in all."""
    pending: int
    """Selected reports that wait for their document, and are left out."""


class Analysis(Cautioned):
    """The selection as it was applied, and the sample that it gave."""

    collection: str | None = None
    from_: datetime | None = Field(default=None, validation_alias="from", serialization_alias="from")
    to: datetime | None = None
    last: str | None = None
    engine: str | None = None
    max_rank: int | None = None
    origin: str | None = None
    dimensions: int | None = None
    sample: Sample


class InferredAnalysis(Analysis):
    confidence: float
    cluster: str


class Rates(Output):
    """The errors that one threshold makes on some reports."""

    threshold: float | None
    false_matches: int | None
    false_non_matches: int | None
    fmr: float | None
    """False match rate: the share of non-relevant reports that match."""
    fnmr: float | None
    """False non-match rate: the share of relevant reports that do not match."""
    fmr_interval: Interval | None
    fnmr_interval: Interval | None
    sensitivity: float | None
    specificity: float | None
    positive_predictive_value: float | None
    negative_predictive_value: float | None
    positive_likelihood_ratio: float | None
    negative_likelihood_ratio: float | None
    """This and the three before it are null where they would divide by zero."""
    youden: float | None
    """1 − FMR − FNMR: 0 is chance and 1 is perfect."""


class PartRates(Cautioned, Rates):
    """Error rates on the training or the held-out part."""

    measure: str
    sample: Sample


class ErrorRates(InferredAnalysis, Rates):
    measure: str
    candidates: int | None
    false_match_probability: float | None
    """The chance of at least one false match among `candidates` non-relevant documents."""


class Bandwidths(Output):
    relevant: float
    non_relevant: float


class RocPoint(Output):
    threshold: float | None
    """Null at the corner where nothing matches."""
    fmr: float | None
    fnmr: float | None


class Roc(InferredAnalysis):
    measure: str
    kernel: str | None
    bandwidth: float | None
    max_points: int
    bandwidths: Bandwidths | None
    points: list[RocPoint]


class PartialArea(Output):
    raw: float
    standardized: float
    """McClish's: 0.5 is chance and 1 is perfect."""


class Area(InferredAnalysis):
    measure: str | None
    method: str
    kernel: str | None
    bandwidth: float | None
    integration: str | None
    max_fmr: float | None
    null_area: float
    auc: float | None
    """The chance that a relevant report is nearer than a non-relevant one; ties count half."""
    standard_error: float | None
    interval: Interval | None
    grade: Literal["excellent", "good", "fair", "poor", "bad"] | None
    """Excellent from 0.9; good above 0.8, fair above 0.7, poor above 0.6."""
    p_value: float | None
    """Two-sided, against `null_area`."""
    u_statistic: float | None
    """Mann and Whitney's U."""
    within_query_auc: float | None
    """The mean unsmoothed area over the queries that have both answers; null if none has."""
    partial_auc: PartialArea | None
    bandwidths: Bandwidths | None


class Degrees(Output):
    """Which measures rank alike."""

    measures: list[str]
    k: int | None
    tolerance: float
    tie_penalty: float
    absence_penalty: float
    matrix: list[list[float]] | None
    """d_k, in the order of `measures`."""
    groups: list[list[str]] | None
    linkage: list[tuple[int, int, float, int]] | None
    """SciPy's layout: each row joins two clusters at a height of 1 − d_k, and gives the new size."""


class Equivalence(Analysis, Degrees):
    pass
