"""Routes that score, compare and check runs, and that list their results for judges."""

from collections.abc import Callable
from typing import Annotated, Any, get_type_hints

from fastapi import Path, Query

from searchroc.api.transfers import CSV_TOO, download
from searchroc.evaluation import check, comparison, judging, results, run_figures
from searchroc.schemas.base import Slug
from searchroc.service import Service
from searchroc.web.context import RequestContext
from searchroc.web.routing import example, guarded_router, needs

router = guarded_router("/v1/collections/{name}", "Runs")

_EXAMPLE_SUBJECTS = {"run_id": "run-demo", "query_set": "popular"}
_TWO_RUNS: dict[str, Any] = {"baseline": "live", "candidate": "candidate"}


def _add(
    path: str,
    analyse: Callable[[Service, str, str, Any], Any],
    description: str,
    as_csv: Callable[[Any], bytes] | None = None,
    **example_values: object,
) -> None:
    """The path names one run or one query set, and the use case's annotations give the models."""
    models, subject_name = get_type_hints(analyse), next(each for each in _EXAMPLE_SUBJECTS if each in path)

    async def endpoint(name: str, subject: str, params: Any, request: RequestContext) -> Any:
        answer = await request.workload.analyse(analyse, request.service, name, subject, params)
        title = f"{subject}-{path.rpartition('/')[2]}"
        return download(as_csv(answer), answer, title) if as_csv and params.format == "csv" else answer

    parameters = models["params"]
    endpoint.__annotations__.update(
        subject=Annotated[Slug, Path(alias=subject_name)], params=Annotated[parameters, Query()]
    )
    router.get(
        path,
        name=analyse.__name__,
        description=description,
        response_model=models["return"],
        responses=CSV_TOO if as_csv else None,
    )(needs("read")(example(**_EXAMPLE_SUBJECTS, **example_values)(endpoint)))


_add("/runs/{run_id}", run_figures.run_figures, "How good a run is by today's judgements, and its worst queries.")
_add(
    "/runs/{run_id}/queries",
    run_figures.run_queries,
    "A run's worst, empty, failed or lost queries, busiest first.",
    run_figures.run_queries_csv,
    show="empty",
)
_add(
    "/query-sets/{query_set}/history", run_figures.run_history, "The figures of a set's runs over time.", engine="live"
)
_add(
    "/query-sets/{query_set}/comparison",
    comparison.compare_runs,
    "Whether the candidate is better than the baseline. You may ask after every judgement.",
    **_TWO_RUNS,
)
_add(
    "/query-sets/{query_set}/check",
    check.check_runs,
    "Whether an engine's latest run is worse than its accepted one, by more than chance explains.",
    engine="live",
)
_add(
    "/query-sets/{query_set}/results",
    results.query_results,
    "One query's results in one or two runs, with their records and judgements.",
    **_TWO_RUNS,
    query="wetlands decline Central America",
)
_add(
    "/query-sets/{query_set}/to-judge",
    judging.to_judge,
    "The results that wait for a judge. Answer each with a report that has `origin=staff` and a grade from 0 to 3.",
    judging.queue_csv,
    **_TWO_RUNS,
    limit=20,
)
