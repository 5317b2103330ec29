"""Routes that store, list, accept and remove runs, and retire engines."""

from typing import Annotated

from fastapi import Query

from searchroc.api.transfers import received_files, upload_schema
from searchroc.evaluation import runs
from searchroc.evaluation.run_imports import import_run_file
from searchroc.schemas.base import Slug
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
from searchroc.web.context import RequestContext
from searchroc.web.routing import example, guarded_router, needs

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
    with request.workload.admitted():
        return await request.workload.run_import(runs.post_run, request.service, name, query_set, body, request.caller)


@router.get("/query-sets/{query_set}/runs")
@needs("read")
@example(query_set="popular")
def list_runs(
    name: str, query_set: Slug, params: Annotated[RunListOptions, Query()], request: RequestContext
) -> RunList:
    """Latest first."""
    return runs.list_runs(request.service, name, query_set, params)


@router.post("/query-sets/{query_set}/runs/import", openapi_extra=upload_schema())
@needs("staff")
@example(query_set="example-log", body='{"engine": "new", "results": [{"query": "coral reefs", "documents": []}]}')
async def import_run(
    name: str, query_set: Slug, params: Annotated[RunImportOptions, Query()], request: RequestContext
) -> RunImportSummary:
    """A TREC run, ranked as trec_eval ranks it, or a run's JSON as a file; all or nothing. It adds no report."""
    with request.workload.admitted():
        async with received_files(request) as (file,):
            assert file is not None
            return await request.workload.run_import(
                import_run_file, request.service, name, query_set, params, file, request.caller
            )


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
