"""Routes for what readers searched."""

from typing import Any

from fastapi import Response

from searchroc.api.transfers import CSV_TOO, download, received_files, upload_schema
from searchroc.evaluation.searches import figures, recording
from searchroc.schemas.searches import (
    NewSearch,
    SearchImportOptions,
    SearchImportSummary,
    SearchReceipt,
    SearchTrend,
    SearchTrendParams,
    WordingParams,
    Wordings,
)
from searchroc.web.context import RequestContext, answer
from searchroc.web.routing import InQuery, example, guarded_router, needs

router = guarded_router("/v1/collections/{name}", "Searches")


@router.post(
    "/searches",
    status_code=201,
    responses={
        201: {"model": SearchReceipt, "description": "Counted."},
        200: {"model": SearchReceipt, "description": "It was counted before: a retry, or a click that came later."},
    },
)
@needs("submit")
@example(body={"id": "example-1", "query": "soil salinity", "hits": 31, "clicked": False})
async def post_search(name: str, body: NewSearch, request: RequestContext) -> Response:
    """Counts one search, and answers once that is on disk. With an `id`, it is safe to retry for a week."""
    receipt, created = await recording.post_search(request.service, name, body)
    return answer(receipt, created=created)


@router.post("/searches/import", openapi_extra=upload_schema("clicks"))
@needs("staff")
@example(body="time,query,hits\n2026-03-02 10:15,soil salinity,31\n2026-03-02 10:17,corral reefs,0\n", dry_run=True)
async def import_searches(
    name: str, params: InQuery[SearchImportOptions], request: RequestContext
) -> SearchImportSummary:
    """A web server's or Solr's log, UBI queries, or a table with times; all or nothing, and logs may overlap.

    UBI's events go as the multipart `clicks`.
    """
    async with received_files(request, "clicks") as (file, [clicks]):
        return await request.run_import(recording.import_search_file, name, params, file, clicks, request.caller)


@router.get("/searches/trend")
@needs("read")
@example(interval="month")
async def get_search_trend(name: str, params: InQuery[SearchTrendParams], request: RequestContext) -> SearchTrend:
    """How many searched, found nothing and clicked, by day, week or month."""
    return await request.analyse(figures.search_trend, name, params)


@router.get("/searches/queries", response_model=Wordings, responses=CSV_TOO)
@needs("read")
@example(show="empty")
async def get_search_queries(name: str, params: InQuery[WordingParams], request: RequestContext) -> Any:
    """The wordings that are popular, find nothing, get few clicks, or are on the rise."""
    found = await request.analyse(figures.list_wordings, name, params)
    return download(figures.wordings_csv(found), found, f"{params.show}-searches") if params.format == "csv" else found
