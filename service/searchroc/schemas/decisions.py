"""Answers that choose between measures and thresholds."""

from typing import Literal

from searchroc.schemas.analyses import InferredAnalysis, PartRates, Sample
from searchroc.schemas.base import Interval, Output


class MeasureArea(Output):
    measure: str
    auc: float | None
    standard_error: float | None
    interval: Interval | None


class Difference(Output):
    """The first area minus the second."""

    first: str
    second: str
    difference: float | None
    standard_error: float | None
    interval: Interval | None
    p_value: float | None
    adjusted_p_value: float | None
    """Holm's adjustment, over the distinct comparisons."""


class Contrast(Output):
    weights: list[float]
    estimate: float | None
    standard_error: float | None
    interval: Interval | None
    p_value: float | None


class OverallTest(Output):
    """The test that all the areas are equal."""

    statistic: float | None
    """Wald's."""
    degrees_of_freedom: int | None
    p_value: float | None


class Comparison(InferredAnalysis):
    measures: list[str]
    areas: list[MeasureArea]
    covariance: list[list[float]] | None
    differences: list[Difference]
    contrast: Contrast | None
    overall: OverallTest


class SplitAnalysis(InferredAnalysis):
    rule: str | None
    target: float | None
    holdout: float
    split: str


class ThresholdChoice(SplitAnalysis):
    measure: str
    kernel: str | None
    threshold: float | None
    training: PartRates
    """Errors on the reports that chose the threshold; they flatter it."""
    held_out: PartRates
    """Errors on reports that had no say: the ones to expect."""


class StudyRow(Output):
    estimator: str
    """`empirical_likelihood`, or a kernel."""
    measure: str
    auc_trapezoid: float | None
    """The areas use all the reports; the threshold and the predictions, the training part."""
    auc_mann_whitney: float | None
    threshold: float | None
    predicted_fmr: float | None
    predicted_fnmr: float | None
    held_out_fmr: float | None
    held_out_fnmr: float | None


class Study(SplitAnalysis):
    measures: list[str]
    threshold: float | None
    training_reports: int
    held_out_reports: int
    rows: list[StudyRow]


class Setting(Output):
    measure: str
    threshold: float


class HeldOutTest(Output):
    """A one-sided test, on reports that had no say in the choice."""

    gain: float | None
    p_value: float | None
    passed: bool


class EngineOrder(Output):
    """Whether sorting each query's results by a measure would beat the engine's own order."""

    measure: str
    reranking: Literal["better", "worse", "no_clear_difference", "too_few_queries"]
    queries: int
    """Those with both a relevant and a non-relevant result in one engine's list."""
    engines: int
    engine_area: float | None
    """How often the engine puts a relevant result above a non-relevant one, as a mean over the queries."""
    reranked_area: float | None
    """The same after sorting by the measure. Results that tie keep the engine's order."""
    difference: float | None
    interval: Interval | None


class Filtering(Output):
    """What hiding the results that do not match would do to those that have a rank."""

    relevant: int
    relevant_lost: int
    non_relevant: int
    non_relevant_removed: int
    queries: int
    """Those with a relevant result."""
    queries_left_without: int
    """Those that would lose every relevant result."""


class EngineEquivalent(Output):
    """Solr's `mm`, which is `minimum_should_match` in OpenSearch and Elasticsearch."""

    minimum_should_match: str
    exact_up_to: int
    """For queries of up to this many words, it asks for exactly as many as the setting does."""


class BestScore(Output):
    """A stored score that clearly beats the best counted measure, on the reports that have the score."""

    measure: str
    auc: float
    counted_measure: str
    counted_auc: float
    difference: float
    interval: Interval | None
    p_value: float
    """Two-sided, and multiplied by the number of scores tried."""
    sample: Sample
    engine_order: EngineOrder | None
    """Null without ranks, and for the engine's own score or rank."""


Advice = Literal["switch", "keep", "no_useful_setting", "insufficient_data"]


class Recommendation(InferredAnalysis):
    rule: str
    target: float | None
    tolerance: float
    folds: int
    seed: int
    verdict: Advice
    """`no_useful_setting` when the reports support no setting, the current one included."""
    measure: str
    """The measure to use: the current one unless the verdict is `switch`."""
    threshold: float
    rounded_threshold: float
    """A short decimal that matches the same reports."""
    explanation: str
    """In paragraphs with an empty line between them. The first is the decision, in two sentences."""
    held_out: PartRates
    """The errors to expect with `measure` and `threshold`.

    Each fold is judged at the threshold that the others chose. Those vary, so the intervals reach over `in_sample`'s.
    """
    in_sample: PartRates
    """The errors of exactly this setting on all the reports; they flatter it if they chose it."""
    patch: Setting | None
    """The body of the PATCH to the collection that adopts a `switch`."""
    current: Setting
    current_held_out: PartRates
    retuned_held_out: PartRates | None
    """When the measure changes: the errors of the current one at the threshold that the rule would give it."""
    candidate: Setting | None
    """What was proposed, before any test."""
    groups: list[list[str]] | None
    interchangeable: list[str] | None
    """The others in the group of `measure` whose area is within 0.02 of its own."""
    measure_test: HeldOutTest | None
    """That the candidate's area beats the current measure's."""
    threshold_test: HeldOutTest | None
    """That the proposed setting beats the current one by the rule's own criterion."""
    chance_test: HeldOutTest | None = None
    """That `measure` at `threshold` beats chance. Its gain is Youden's index."""
    engine_order: EngineOrder | None = None
    """Null unless reports have ranks."""
    filtering: Filtering | None = None
    """Null unless reports have ranks, and a setting is advised."""
    engine_equivalent: EngineEquivalent | None = None
    """Given when the advised measure is `query_coverage`."""
    best_score: BestScore | None = None
    """Never in `patch`: a collection's own measure is a counted one."""
