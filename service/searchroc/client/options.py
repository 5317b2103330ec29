"""The routes' optional parameters, for type checkers. The service validates them, and None leaves one out.

Generated from the routes' models by `python -m tests.client.generate_options`; do not edit.
"""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Required, TypedDict

Content = str | Sequence[str] | Sequence[int]
Time = str | date
Duration = str | timedelta


class PeriodOptions(TypedDict, total=False):
    from_: Time | None
    to: Time | None
    last: Duration | None


class Selection(PeriodOptions, total=False):
    engine: str | None
    max_rank: int | None
    origin: str | None
    dimensions: int | None


class _Inference(Selection, total=False):
    confidence: float | None
    cluster: str | None


class MeasureOptions(_Inference, total=False):
    measure: str | None


class _AreaMethod(TypedDict, total=False):
    method: str | None
    kernel: str | None
    bandwidth: float | None
    integration: str | None
    max_fmr: float | None
    null_area: float | None


class AucOptions(MeasureOptions, _AreaMethod, total=False):
    pass


class CandidateOptions(TypedDict, total=False):
    measure: str | None
    threshold: float | None
    dimensions: int | None
    limit: int | None


class _OneSetting(MeasureOptions, total=False):
    threshold: float | None


class CheckOptions(_OneSetting, total=False):
    conditions: Sequence[str] | None
    min_auc: float | None
    max_fmr: float | None
    max_fnmr: float | None
    min_reports: int | None
    baseline: Duration | None
    max_silence: Duration | None
    false_alarm_rate: float | None


class CollectionChanges(TypedDict, total=False):
    name: str | None
    analyzer: str | None
    vocabulary: Sequence[str] | None
    dimensions: int | None
    measure: str | None
    threshold: float | None
    retention_days: int | None


class CollectionSettings(TypedDict, total=False):
    analyzer: str | None
    vocabulary: Sequence[str] | None
    dimensions: int | None
    measure: str | None
    threshold: float | None
    retention_days: int | None


class ComparisonOptions(_Inference, total=False):
    measures: Sequence[str] | None
    contrast: Sequence[float] | None


class _Degrees(TypedDict, total=False):
    tolerance: float | None
    measures: Sequence[str] | None
    k: int | None
    tie_penalty: float | None
    absence_penalty: float | None


class DegreeOptions(_Degrees, total=False):
    pass


class DocumentFields(TypedDict, total=False):
    title: str | None
    keywords: Sequence[str] | None
    author: str | None
    year: int | None
    isbn: Sequence[str] | None
    summary: str | None
    link: str | None


class _ImportOptions(TypedDict, total=False):
    encoding: str | None
    columns: str | None
    sheet: str | None
    dry_run: bool | None
    on_error: str | None


class DocumentImportOptions(_ImportOptions, total=False):
    label: str | None
    format: str | None
    id_field: str | None
    title_fields: str | None
    subject_fields: str | None
    remove_missing: bool | None


class EngineOptions(MeasureOptions, total=False):
    k: int | None
    against: str | None


class EquivalenceOptions(Selection, _Degrees, total=False):
    pass


class ReportFilters(PeriodOptions, total=False):
    engine: str | None
    query: str | None
    query_id: str | None
    document: str | None
    document_id: str | None
    reporter: str | None
    key_id: str | None
    origin: str | None
    import_id: int | None


class ErasureOptions(ReportFilters, total=False):
    before: Time | None
    dry_run: bool | None


class ErrorRateOptions(_OneSetting, total=False):
    candidates: int | None


class FromSearchesOptions(PeriodOptions, total=False):
    replace: bool | None
    dry_run: bool | None
    sample: int | None
    min_count: int | None


class RunOptions(TypedDict, total=False):
    k: int | None
    unjudged: str | None
    confidence: float | None


class HistoryOptions(RunOptions, total=False):
    engine: str | None
    limit: int | None


class KnownItemOptions(TypedDict, total=False):
    replace: bool | None
    dry_run: bool | None
    size: int | None


class MatchOptions(TypedDict, total=False):
    id: str | None
    limit: int | None


class MismatchOptions(MeasureOptions, total=False):
    kind: str | None
    max_dissimilarity: float | None


class Paging(TypedDict, total=False):
    limit: int | None
    cursor: str | None


class MismatchPageOptions(MismatchOptions, Paging, total=False):
    pass


class PlotOptions(MeasureOptions, total=False):
    width: int | None
    captions: bool | None
    measures: Sequence[str] | None
    k: int | None
    tolerance: float | None
    versus: str | None
    query_set: str | None
    run: str | None
    unjudged: str | None
    baseline: str | None
    candidate: str | None
    threshold: float | None
    id: str | None
    interval: str | None


class QueryDetailOptions(MeasureOptions, Paging, total=False):
    query: str | None
    query_id: str | None
    report_id: str | None


class QueryImportOptions(_ImportOptions, total=False):
    parameter: str | None
    label: str | None
    replace: bool | None
    format: str | None
    sample: int | None
    min_count: int | None


class QueryPageOptions(MeasureOptions, Paging, total=False):
    pass


class QueueOptions(TypedDict, total=False):
    k: int | None
    baseline: str | None
    candidate: str | None
    whole_lists: bool | None
    limit: int | None
    queries: int | None
    judge: str | None


class RecommendationOptions(_OneSetting, total=False):
    target: float | None
    tolerance: float | None
    rule: str | None
    folds: int | None
    seed: int | None


class ReportContent(TypedDict, total=False):
    query: Required[Content]
    document: Content | None
    relevant: Required[bool]
    document_id: str | None
    query_id: str | None
    grade: float | None
    max_grade: float | None
    rank: int | None
    score: float | None
    engine: str | None
    reporter: str | None
    reported_at: Time | None
    from_run: bool | None
    origin: str | None
    scores: Mapping[str, float] | None


class ReportFields(ReportContent, total=False):
    id: str | None


class ReportImportOptions(_ImportOptions, total=False):
    label: str | None
    format: str | None
    min_grade: float | None
    max_grade: float | None
    grades: str | None
    origin: str | None
    date_order: str | None
    unjudged: str | None
    source: str | None
    engine: str | None


class ReportPageOptions(ReportFilters, Paging, total=False):
    newest_first: bool | None


class ResultsOptions(TypedDict, total=False):
    k: int | None
    baseline: str | None
    candidate: str | None
    query: str | None
    query_id: str | None


class RocOptions(MeasureOptions, total=False):
    kernel: str | None
    bandwidth: float | None
    max_points: int | None


class RunCheckOptions(TypedDict, total=False):
    k: int | None
    unjudged: str | None
    engine: str | None
    max_silence: str | None
    max_change: float | None
    false_alarm_rate: float | None


class RunComparisonOptions(RunOptions, total=False):
    baseline: Required[str]
    candidate: Required[str]
    margin: float | None
    rerank: str | None


class RunImportOptions(TypedDict, total=False):
    label: str | None
    engine: str | None
    ran_at: Time | None
    accept: bool | None
    unknown_queries: str | None
    encoding: str | None
    dry_run: bool | None


class RunQueryOptions(Paging, total=False):
    k: int | None
    unjudged: str | None
    cause: str | None
    show: str | None
    against: str | None


class ScoreAucOptions(_AreaMethod, total=False):
    confidence: float | None


class ScoreOptions(Paging, total=False):
    missing: bool | None


class SearchFields(TypedDict, total=False):
    id: str | None
    query: Required[str]
    hits: int | None
    clicked: bool | None
    searched_at: Time | None


class SearchImportOptions(_ImportOptions, total=False):
    label: str | None
    parameter: str | None
    format: str | None
    date_order: str | None


class SearchTrendOptions(PeriodOptions, total=False):
    interval: str | None


class SimilarityOptions(TypedDict, total=False):
    analyzer: str | None
    vocabulary: Sequence[str] | None
    dimensions: int | None
    measures: Sequence[str] | None


class _HeldOut(TypedDict, total=False):
    target: float | None
    holdout: float | None
    split: str | None


class StudyOptions(_Inference, _HeldOut, total=False):
    measures: Sequence[str] | None
    threshold: float | None
    rule: str | None


class SynonymOptions(Selection, Paging, total=False):
    pass


class ThresholdOptions(MeasureOptions, _HeldOut, total=False):
    rule: str | None
    kernel: str | None


class TrendOptions(_OneSetting, total=False):
    interval: str | None


class UndoOptions(TypedDict, total=False):
    dry_run: bool | None


class WordingOptions(PeriodOptions, Paging, total=False):
    cause: str | None
    show: str | None
