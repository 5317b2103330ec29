"""What each analysis may be asked."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from searchroc import limits
from searchroc.schemas.base import (
    CommaSeparated,
    Confidence,
    Dimensions,
    Duration,
    EndTime,
    EngineName,
    Input,
    MeasureName,
    MeasureNames,
    Name,
    Proportion,
    Rank,
    Time,
)
from searchroc.schemas.reports import PageParams

Cluster = Annotated[Literal["query", "reporter", "none"], Name]
Method = Annotated[Literal["trapezoid", "mann_whitney", "empirical_likelihood", "kernel"], Name]
Kernel = Annotated[Literal["uniform", "triangular", "epanechnikov", "quartic", "triweight", "cosine", "gaussian"], Name]
Integration = Annotated[Literal["mann_whitney", "trapezoid"], Name]
Rule = Annotated[Literal["youden", "equal_error", "fmr", "fnmr"], Name]
Split = Annotated[Literal["query", "time"], Name]
TableFormat = Annotated[Literal["json", "csv"], Name]
Bandwidth = Annotated[float, Field(gt=0, le=1e100)]


class Selection(Input):
    """Which of a collection's reports an analysis uses."""

    from_: Time | None = Field(None, alias="from")
    """The earliest time."""
    to: EndTime | None = None
    """The latest time; a bare date includes that day."""
    last: Duration | None = None
    """A period that ends now, or at `to`: `36h`, `7d`."""
    engine: EngineName | None = None
    max_rank: Rank | None = None
    """Only reports with a rank up to this."""
    dimensions: Dimensions | None = None
    """Another N than the collection's."""

    @model_validator(mode="after")
    def _is_one_period(self) -> Self:
        if self.from_ and self.last:
            raise ValueError("`from` and `last` both set the start of the period; give one of them")
        if self.from_ and self.to and self.from_ > self.to:
            raise ValueError("`from` is after `to`; swap them")
        return self


class Inference(Selection):
    confidence: Confidence = 0.95
    """The level of every interval."""
    cluster: Cluster = "query"
    """Which reports are not independent of each other."""


class OneMeasure(Inference):
    measure: MeasureName | None = None
    """The collection's, unless given."""


class OneSetting(OneMeasure):
    threshold: Proportion | None = None
    """The greatest dissimilarity that matches; the collection's, unless given."""


class ErrorRateParams(OneSetting):
    candidates: int | None = Field(None, ge=1, le=10**9)
    """L: also give the chance of a false match among this many non-relevant candidates."""


class RocParams(OneMeasure):
    kernel: Kernel | None = None
    """Smooths the curve."""
    bandwidth: Bandwidth | None = None
    """The kernel's standard deviation; Silverman's for each class, unless given."""
    max_points: int = Field(1000, ge=2, le=limits.ROC_POINTS)


class AreaOptions(Input):
    method: Method = "mann_whitney"
    kernel: Kernel | None = None
    """For `method=kernel`; `gaussian` unless given."""
    bandwidth: Bandwidth | None = None
    """For `method=kernel`: the kernel's standard deviation; Silverman's for each class, unless given."""
    integration: Integration | None = None
    """For `method=kernel`; `mann_whitney` unless given."""
    max_fmr: float | None = Field(None, ge=1e-6, le=1)
    """Also give the partial area up to this false match rate."""
    null_area: float = Field(0.5, gt=0, lt=1)
    """The area that `p_value` tests against."""


class AreaParams(AreaOptions, OneMeasure):
    pass


class Grouping(Input):
    tolerance: Proportion = 0.05
    """Measures share a group when every d_k between them is at least 1 minus this."""


class EquivalenceOptions(Grouping):
    measures: MeasureNames | None = None
    """The ten of Rifqi's Table I, unless given."""
    k: int | None = Field(None, ge=1, le=10**9)
    """Compare only the objects with the k highest distinct similarities."""
    tie_penalty: Proportion = 0.5
    absence_penalty: Proportion = 1.0


class EquivalenceParams(EquivalenceOptions, Selection):
    pass


class ComparisonParams(Inference):
    measures: MeasureNames | None = None
    """The eight of Bouza and Li's Table 5.1, unless given."""
    contrast: (
        Annotated[list[Annotated[float, Field(ge=-1e6, le=1e6)]], Field(max_length=limits.MEASURES), CommaSeparated]
        | None
    ) = None
    """One weight for each measure, such as `1,-0.5,-0.5`."""


class HeldOut(Input):
    target: Proportion | None = None
    """The rate that the rules `fmr` and `fnmr` must not exceed."""
    holdout: float = Field(0.3, ge=0, lt=1)
    """The share kept back to check the choice."""
    split: Split = "query"
    """Keep back whole queries, or the latest reports."""


class ThresholdParams(HeldOut, OneMeasure):
    rule: Rule = "youden"
    kernel: Kernel | None = None
    """Choose on curves smoothed by this kernel."""


class StudyParams(HeldOut, Inference):
    measures: MeasureNames | None = None
    """The eight of Bouza and Li's Table 5.1, unless given."""
    threshold: Proportion | None = None
    """A fixed threshold; the collection's, unless this or `rule` is given."""
    rule: Rule | None = None
    """Let each estimator choose its threshold."""
    format: TableFormat = "json"


class RecommendationParams(Grouping, HeldOut, OneSetting):
    rule: Rule = "youden"


class TrendParams(OneSetting):
    interval: Annotated[Literal["day", "week", "month"], Name] = "week"
    """In UTC; weeks start on Monday."""


class CheckParams(OneSetting):
    min_auc: Proportion | None = None
    max_fmr: Proportion | None = None
    max_fnmr: Proportion | None = None
    min_reports: int = Field(30, ge=0, le=10**9)
    """Fewer reports in the window are `insufficient_data`."""
    baseline: Duration | None = None
    """The length of the period before the window to compare with; `90d` unless given."""
    max_silence: Duration | None = None
    """How long without a report is `silent`; the whole window unless given."""
    false_alarm_rate: float = Field(0.01, ge=1e-6, le=0.2)
    """The chance that a check calls an unchanged engine degraded, over all its conditions."""


class EngineParams(OneMeasure):
    k: Rank = 10
    """The depth of precision and nDCG."""
    against: EngineName | None = None
    """Test every other engine against this one."""


class QueryParams(PageParams, OneMeasure):
    format: TableFormat = "json"


class MismatchParams(PageParams, OneMeasure):
    kind: Annotated[Literal["accepted_without_overlap", "rejected_close_match"], Name] | None = None
    """Both, unless given."""
    max_dissimilarity: Proportion | None = None
    """How close a rejected match must be. By default it has the whole query, or a Jaccard of 0.75."""
    format: TableFormat = "json"
