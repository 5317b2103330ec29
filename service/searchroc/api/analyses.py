"""Routes that analyse a collection."""

from collections.abc import Callable
from typing import Annotated, Any, get_type_hints

from fastapi import Query, Response

from searchroc.analyses.advice import recommendation, study, threshold
from searchroc.analyses.failures import mismatches, queries, synonyms
from searchroc.analyses.monitoring import check, trend
from searchroc.analyses.roc import area, comparison, curve, equivalence
from searchroc.api.transfers import CSV_TOO, download
from searchroc.evaluation import engine_figures, subjects
from searchroc.schemas.analyses import Analysis
from searchroc.schemas.parameters import SynonymsInFormat
from searchroc.schemas.ranking import Synonyms
from searchroc.service import Service
from searchroc.web.context import RequestContext
from searchroc.web.routing import example, guarded_router, needs

router = guarded_router("/v1/collections/{name}", "Analyses")


def _add(
    route: str,
    analyse: Callable[[Service, str, Any], Analysis],
    description: str,
    as_csv: Callable[[Any], bytes] | None = None,
    **example_values: object,
) -> None:
    """The route takes the model of the use case's `params`, and answers with the model that it returns."""
    models = get_type_hints(analyse)
    parameters = models["params"]

    async def endpoint(name: str, params: Any, request: RequestContext) -> Analysis | Response:
        answer = await request.workload.analyse(analyse, request.service, name, params)
        return download(as_csv(answer), answer, route) if as_csv and params.format == "csv" else answer

    endpoint.__annotations__["params"] = Annotated[parameters, Query()]
    router.get(
        f"/{route}",
        name=f"get_{route.replace('-', '_')}",
        description=description,
        response_model=models["return"],
        responses=CSV_TOO if as_csv else None,
    )(needs("read")(example(**example_values)(endpoint)))


_add("error-rates", curve.error_rates, "False match and false non-match rates at a threshold.", threshold=0.8)
_add("roc", curve.roc, "Both error rates at every threshold, as observed or smoothed by a kernel.", max_points=20)
_add("auc", area.area, "The area under the ROC curve: how well the measure tells relevant results from the others.")
_add("equivalence", equivalence.equivalence, "The d_k matrix: which measures rank these reports alike.")
_add("comparison", comparison.comparison, "Several measures' areas on the same reports, and tests between them.")
_add("threshold", threshold.threshold, "A threshold chosen on a training part, with its errors on a held-out part.")
_add("study", study.study, "Bouza and Li's tables: each estimator with each measure.", study.study_csv, rule="youden")
_add("recommendation", recommendation.recommendation, "Which measure and threshold to use, checked on other reports.")
_add("trend", trend.trend, "Counts, area and error rates by day, week or month.")
_add("check", check.check, "Whether search got worse by more than chance explains, by default in 7 days.", min_auc=0.7)
_add(
    "engines", engine_figures.engines, "How well each engine itself ranks: precision, nDCG and more.", against="keyword"
)
_add("queries", queries.failing_queries, "The queries that fail readers most.", queries.queries_csv)
_add("mismatches", mismatches.mismatches, "Results on which readers and descriptors differ.", mismatches.mismatches_csv)
_add("query", subjects.query_detail, "One query's results, their answers and scores, and its runs.", query="water")


@router.get("/synonyms", response_model=Synonyms, responses={200: {"content": {"text/plain": {}}}})
@needs("read")
async def get_synonyms(name: str, params: Annotated[SynonymsInFormat, Query()], request: RequestContext) -> Any:
    """The query words that accepted results lack, the most costly first, with what those results say instead."""
    answer = await request.workload.analyse(synonyms.synonyms, request.service, name, params)
    return download(synonyms.synonyms_file(answer), answer, "synonyms", "txt") if params.format == "solr" else answer
