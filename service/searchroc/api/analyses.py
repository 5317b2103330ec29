"""Routes that analyse a collection."""

from typing import Any

from searchroc.analyses.advice import recommendation, study, threshold
from searchroc.analyses.failures import mismatches, queries, synonyms
from searchroc.analyses.monitoring import check, trend
from searchroc.analyses.roc import area, comparison, curve, equivalence
from searchroc.api.transfers import CSV_TOO, download
from searchroc.evaluation import engine_figures, subjects
from searchroc.schemas import parameters as asked
from searchroc.schemas.analyses import Area, Equivalence, ErrorRates, Roc
from searchroc.schemas.answered import QueryDetail
from searchroc.schemas.decisions import Comparison, Recommendation, Study, ThresholdChoice
from searchroc.schemas.monitoring import Check, Trend
from searchroc.schemas.ranking import Engines, FailingQueries, Mismatches, Synonyms
from searchroc.web.context import RequestContext
from searchroc.web.routing import InQuery, example, guarded_router, needs

router = guarded_router("/v1/collections/{name}", "Analyses")


@router.get("/error-rates")
@needs("read")
@example(threshold=0.8)
async def get_error_rates(name: str, params: InQuery[asked.ErrorRateParams], request: RequestContext) -> ErrorRates:
    """False match and false non-match rates at a threshold."""
    return await request.analyse(curve.error_rates, name, params)


@router.get("/roc")
@needs("read")
@example(max_points=20)
async def get_roc(name: str, params: InQuery[asked.RocParams], request: RequestContext) -> Roc:
    """Both error rates at every threshold, as observed or smoothed by a kernel."""
    return await request.analyse(curve.roc, name, params)


@router.get("/auc")
@needs("read")
async def get_auc(name: str, params: InQuery[asked.AreaParams], request: RequestContext) -> Area:
    """The area under the ROC curve: how well the measure tells relevant results from the others."""
    return await request.analyse(area.area, name, params)


@router.get("/equivalence")
@needs("read")
async def get_equivalence(name: str, params: InQuery[asked.EquivalenceParams], request: RequestContext) -> Equivalence:
    """The d_k matrix: which measures rank these reports alike."""
    return await request.analyse(equivalence.equivalence, name, params)


@router.get("/comparison")
@needs("read")
async def get_comparison(name: str, params: InQuery[asked.ComparisonParams], request: RequestContext) -> Comparison:
    """Several measures' areas on the same reports, and tests between them."""
    return await request.analyse(comparison.comparison, name, params)


@router.get("/threshold")
@needs("read")
async def get_threshold(name: str, params: InQuery[asked.ThresholdParams], request: RequestContext) -> ThresholdChoice:
    """A threshold chosen on a training part, with its errors on a held-out part."""
    return await request.analyse(threshold.threshold, name, params)


@router.get("/study", response_model=Study, responses=CSV_TOO)
@needs("read")
@example(rule="youden")
async def get_study(name: str, params: InQuery[asked.StudyParams], request: RequestContext) -> Any:
    """Bouza and Li's tables: each estimator with each measure."""
    answer = await request.analyse(study.study, name, params)
    return download(study.study_csv(answer), answer, "study") if params.format == "csv" else answer


@router.get("/recommendation")
@needs("read")
async def get_recommendation(
    name: str, params: InQuery[asked.RecommendationParams], request: RequestContext
) -> Recommendation:
    """Which measure and threshold to use, checked on other reports."""
    return await request.analyse(recommendation.recommendation, name, params)


@router.get("/trend")
@needs("read")
async def get_trend(name: str, params: InQuery[asked.TrendParams], request: RequestContext) -> Trend:
    """Counts, area and error rates by day, week or month."""
    return await request.analyse(trend.trend, name, params)


@router.get("/check")
@needs("read")
@example(min_auc=0.7)
async def get_check(name: str, params: InQuery[asked.CheckParams], request: RequestContext) -> Check:
    """Whether search got worse by more than chance explains, by default in 7 days."""
    return await request.analyse(check.check, name, params)


@router.get("/engines")
@needs("read")
@example(against="live")
async def get_engines(name: str, params: InQuery[asked.EngineParams], request: RequestContext) -> Engines:
    """How well each engine itself ranks: precision, nDCG and more."""
    return await request.analyse(engine_figures.engines, name, params)


@router.get("/queries", response_model=FailingQueries, responses=CSV_TOO)
@needs("read")
async def get_queries(name: str, params: InQuery[asked.QueryParams], request: RequestContext) -> Any:
    """The queries that fail readers most."""
    answer = await request.analyse(queries.failing_queries, name, params)
    return download(queries.queries_csv(answer), answer, "queries") if params.format == "csv" else answer


@router.get("/mismatches", response_model=Mismatches, responses=CSV_TOO)
@needs("read")
async def get_mismatches(name: str, params: InQuery[asked.MismatchParams], request: RequestContext) -> Any:
    """Results on which readers and descriptors differ."""
    answer = await request.analyse(mismatches.mismatches, name, params)
    return download(mismatches.mismatches_csv(answer), answer, "mismatches") if params.format == "csv" else answer


@router.get("/query")
@needs("read")
@example(query="water")
async def get_query(name: str, params: InQuery[asked.QueryDetailParams], request: RequestContext) -> QueryDetail:
    """One query's results, their answers and scores, and its runs."""
    return await request.analyse(subjects.query_detail, name, params)


@router.get("/synonyms", response_model=Synonyms, responses={200: {"content": {"text/plain": {}}}})
@needs("read")
async def get_synonyms(name: str, params: InQuery[asked.SynonymsInFormat], request: RequestContext) -> Any:
    """The query words that accepted results lack, the most costly first, with what those results say instead."""
    answer = await request.analyse(synonyms.synonyms, name, params)
    return download(synonyms.synonyms_file(answer), answer, "synonyms", "txt") if params.format == "solr" else answer
