"""Routes that store and manage runs, that score, compare and check them, and that list their results for judges."""

from typing import Any

from searchroc.api.transfers import CSV_TOO, download, received_files, upload_schema
from searchroc.evaluation import check, comparison, judging, results, run_figures, runs
from searchroc.evaluation.run_imports import import_run_file
from searchroc.evaluation.standing import standing
from searchroc.schemas import run_parameters as asked
from searchroc.schemas.base import Slug
from searchroc.schemas.judging import Queue
from searchroc.schemas.run_figures import RunFigures, RunHistory, RunQueries
from searchroc.schemas.run_verdicts import QueryResults, RunCheck, RunComparison
from searchroc.schemas.runs import (
    NewRun,
    Retire,
    Retirement,
    RunImportOptions,
    RunImportSummary,
    RunList,
    RunListOptions,
    RunReceipt,
    RunSummary,
)
from searchroc.schemas.standing import Standing
from searchroc.web.context import RequestContext
from searchroc.web.routing import InQuery, example, guarded_router, needs

router = guarded_router("/v1/collections/{name}", "Runs")

_RESULTS = [
    {"query": "soil salinity", "documents": [{"id": "doc-00001", "score": 7.1}], "hits": 212, "milliseconds": 14},
    {"query": "coral reefs", "error": "HTTP 400"},
]


@router.post("/query-sets/{query_set}/runs", status_code=201)
@needs("staff", large_body=True)
@example(query_set="example-log", body={"id": "example-run", "engine": "live", "results": _RESULTS})
async def post_run(name: str, query_set: Slug, body: NewRun, request: RequestContext) -> RunReceipt:
    """What one engine answered at one time; all or nothing. A run too large for a body goes to `runs/import`."""
    return await request.store(runs.post_run, name, query_set, body, request.caller)


@router.get("/query-sets/{query_set}/runs")
@needs("read")
@example(query_set="popular")
def list_runs(name: str, query_set: Slug, params: InQuery[RunListOptions], request: RequestContext) -> RunList:
    """Latest first."""
    return runs.list_runs(request.service, name, query_set, params)


@router.post("/query-sets/{query_set}/runs/import", openapi_extra=upload_schema())
@needs("staff")
@example(query_set="example-log", body='{"engine": "new", "results": [{"query": "coral reefs", "documents": []}]}')
async def import_run(
    name: str, query_set: Slug, params: InQuery[RunImportOptions], request: RequestContext
) -> RunImportSummary:
    """A TREC run, ranked as trec_eval ranks it, or a run's JSON as a file; all or nothing. It adds no report."""
    async with received_files(request) as (file, _):
        return await request.run_import(import_run_file, name, query_set, params, file, request.caller)


@router.post("/runs/{run_id}/accept")
@needs("staff")
@example(run_id="example-run")
def accept_run(name: str, run_id: Slug, request: RequestContext) -> RunSummary:
    """Makes this the run that its engine's later runs are checked against."""
    return runs.accept_run(request.service, name, run_id)


@router.post("/engines/retire")
@needs("staff")
@example(body={"engine": "new"})
def retire_engine(name: str, body: Retire, request: RequestContext) -> Retirement:
    """It keeps its runs, on every query set, and leaves the overview, `/metrics` and the alarms."""
    return runs.retire_engine(request.service, name, body)


@router.delete("/runs/{run_id}", status_code=204)
@needs("admin")
@example(run_id="example-run")
def delete_run(name: str, run_id: Slug, request: RequestContext) -> None:
    """If it was the accepted run, the one accepted before it, or else the engine's first sound one, takes its place."""
    runs.delete_run(request.service, name, run_id)


@router.get("/standing")
@needs("read")
async def get_standing(name: str, request: RequestContext) -> Standing:
    """How the library's search is doing, by every engine's check, and what to do next."""
    return await request.analyse(standing, name)


@router.get("/runs/{run_id}")
@needs("read")
@example(run_id="run-demo")
async def get_run(name: str, run_id: Slug, params: InQuery[asked.RunParams], request: RequestContext) -> RunFigures:
    """How good a run is by today's judgements, and its worst queries."""
    return await request.analyse(run_figures.run_figures, name, run_id, params)


@router.get("/runs/{run_id}/queries", response_model=RunQueries, responses=CSV_TOO)
@needs("read")
@example(run_id="run-demo", show="empty")
async def get_run_queries(
    name: str, run_id: Slug, params: InQuery[asked.RunQueryParams], request: RequestContext
) -> Any:
    """A run's worst, empty, failed or lost queries, busiest first."""
    answer = await request.analyse(run_figures.run_queries, name, run_id, params)
    return (
        download(run_figures.run_queries_csv(answer), answer, f"{run_id}-queries") if params.format == "csv" else answer
    )


@router.get("/query-sets/{query_set}/history")
@needs("read")
@example(query_set="popular", engine="live")
async def get_history(
    name: str, query_set: Slug, params: InQuery[asked.HistoryParams], request: RequestContext
) -> RunHistory:
    """The figures of a set's runs over time."""
    return await request.analyse(run_figures.run_history, name, query_set, params)


@router.get("/query-sets/{query_set}/comparison")
@needs("read")
@example(query_set="popular", baseline="live", candidate="candidate")
async def get_run_comparison(
    name: str, query_set: Slug, params: InQuery[asked.RunComparisonParams], request: RequestContext
) -> RunComparison:
    """Whether the candidate is better than the baseline. You may ask after every judgement."""
    return await request.analyse(comparison.compare_runs, name, query_set, params)


@router.get("/query-sets/{query_set}/check")
@needs("read")
@example(query_set="popular", engine="live")
async def get_run_check(
    name: str, query_set: Slug, params: InQuery[asked.RunCheckParams], request: RequestContext
) -> RunCheck:
    """Whether an engine's latest run is worse than its accepted one, by more than chance explains."""
    return await request.analyse(check.check_runs, name, query_set, params)


@router.get("/query-sets/{query_set}/results")
@needs("read")
@example(query_set="popular", baseline="live", candidate="candidate", query="wetlands decline Central America")
async def get_results(
    name: str, query_set: Slug, params: InQuery[asked.ResultsParams], request: RequestContext
) -> QueryResults:
    """One query's results in one or two runs, with their records and judgements."""
    return await request.analyse(results.query_results, name, query_set, params)


@router.get("/query-sets/{query_set}/to-judge", response_model=Queue, responses=CSV_TOO)
@needs("read")
@example(query_set="popular", baseline="live", candidate="candidate", limit=20)
async def get_to_judge(name: str, query_set: Slug, params: InQuery[asked.QueueParams], request: RequestContext) -> Any:
    """The results that wait for a judge. Answer each with a report that has `origin=staff` and a grade from 0 to 3."""
    answer = await request.analyse(judging.to_judge, name, query_set, params, request.caller)
    return download(judging.queue_csv(answer), answer, f"{query_set}-to-judge") if params.format == "csv" else answer
