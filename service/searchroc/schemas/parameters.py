"""What each analysis of reports may be asked. A field's docstring is also its help in the API and the command line."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from searchroc import limits
from searchroc.schemas.base import (
    CommaSeparated,
    Confidence,
    Dimensions,
    Duration,
    EngineName,
    Identifier,
    Input,
    MeasureName,
    MeasureNames,
    Name,
    Period,
    Proportion,
    Rank,
    Text,
)
from searchroc.schemas.reports import Origin, PageParams

Cluster = Annotated[Literal["query", "reporter", "none"], Name]
TableFormat = Annotated[Literal["json", "csv"], Name]


class Selection(Period):
    """Which of a collection's reports an analysis uses."""

    engine: EngineName | None = None
    """Only this engine's reports."""
    max_rank: Rank | None = None
    """Only reports with a rank up to this."""
    origin: Origin | None = None
    """Whose answers count. All but clicks, unless given; `trend`, `check` and `queries` take the readers'."""
    dimensions: Dimensions | None = None
    """Another N than the collection's."""


class Inference(Selection):
    confidence: Confidence = 0.95
    """The level of every interval."""
    cluster: Cluster = "query"
    """Which reports are not independent of each other."""


class OneMeasure(Inference):
    measure: MeasureName | None = None
    """Another measure than the collection's, or a stored one: `engine_score`, `engine_rank`, `score:NAME`."""


class OneSetting(OneMeasure):
    threshold: float | None = Field(None, ge=-1e100, le=1e100)
    """The greatest dissimilarity or rank that matches, or the least score. The collection's, or a score's median."""


Method = Annotated[Literal["trapezoid", "mann_whitney", "empirical_likelihood", "kernel"], Name]
Kernel = Annotated[Literal["uniform", "triangular", "epanechnikov", "quartic", "triweight", "cosine", "gaussian"], Name]
Integration = Annotated[Literal["mann_whitney", "trapezoid"], Name]
Bandwidth = Annotated[float, Field(gt=0, le=1e100)]


class ErrorRateParams(OneSetting):
    candidates: int | None = Field(None, ge=1, le=10**9)
    """L: also give the chance of a false match among this many non-relevant candidates."""


class RocParams(OneMeasure):
    kernel: Kernel | None = None
    """Smooths the curve."""
    bandwidth: Bandwidth | None = None
    """The kernel's standard deviation; Silverman's for each class, unless given."""
    max_points: int = Field(1000, ge=2, le=limits.ROC_POINTS)
    """A curve with more points is thinned to this many."""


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


Rule = Annotated[Literal["youden", "equal_error", "fmr", "fnmr"], Name]
Split = Annotated[Literal["query", "time"], Name]


class Targeted(Input):
    target: Proportion | None = None
    """The rate that the rules `fmr` and `fnmr` must not exceed."""


class HeldOut(Targeted):
    holdout: float = Field(0.3, ge=0, lt=1)
    """The share kept back to check the choice."""
    split: Split = "query"
    """Keep back whole queries, or the latest reports."""


class ThresholdParams(HeldOut, OneMeasure):
    rule: Rule = "youden"
    """How to choose a threshold."""
    kernel: Kernel | None = None
    """Choose on curves smoothed by this kernel."""


class StudyParams(HeldOut, Inference):
    measures: MeasureNames | None = None
    """The eight of Bouza and Li's Table 5.1, unless given."""
    threshold: float | None = Field(None, ge=-1e100, le=1e100)
    """A fixed threshold; the collection's, unless this or `rule` is given."""
    rule: Rule | None = None
    """Let each estimator choose its threshold."""
    format: TableFormat = "json"


class RecommendationParams(Grouping, Targeted, OneSetting):
    rule: Rule = "youden"
    """How to choose a threshold."""
    folds: int = Field(5, ge=2, le=10)
    """Deal the queries into this many groups, each of which tests what the others choose."""
    seed: int = Field(0, ge=0, lt=2**32)
    """Another number deals the queries differently."""


ConditionName = Annotated[
    Literal["share_relevant_fell", "order_fell", "auc_fell", "min_auc", "max_fmr", "max_fnmr"], Name
]


class TrendParams(OneSetting):
    interval: Annotated[Literal["day", "week", "month"], Name] = "week"
    """In UTC; weeks start on Monday."""


class CheckParams(OneSetting):
    conditions: Annotated[list[ConditionName], Field(min_length=1, max_length=6), CommaSeparated] | None = None
    """Those that count; unless given, all but `auc_fell`, which a better engine can cause."""
    min_auc: Proportion | None = None
    """The lowest acceptable area."""
    max_fmr: Proportion | None = None
    """The highest acceptable false match rate."""
    max_fnmr: Proportion | None = None
    """The highest acceptable false non-match rate."""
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


class ShortPage(PageParams):
    limit: int = Field(20, ge=1, le=100)


class SynonymParams(ShortPage, Selection):
    """Which reports, and which page of words."""


class SynonymsInFormat(SynonymParams):
    format: Annotated[Literal["json", "solr"], Name] = "json"
    """`solr` gives a synonyms file for a cataloguer to review."""


class QueryDetailParams(ShortPage, OneMeasure):
    query: Text | None = None
    """Letter case and spacing do not count."""
    query_id: Identifier | None = None
    report_id: Identifier | None = None
    """In place of those two: the query of this report."""

    @model_validator(mode="after")
    def _names_a_query(self) -> Self:
        if (self.query is None and self.query_id is None) == (self.report_id is None):
            raise ValueError("give `query` or `query_id`, or else `report_id`, to say which query is meant")
        return self


class OneRecord(ShortPage, OneMeasure):
    id: Identifier
