"""Routes for query sets."""

from fastapi import Response

from searchroc.api.transfers import received_files, upload_schema
from searchroc.evaluation import query_sets
from searchroc.evaluation.known_items import making
from searchroc.evaluation.query_imports import import_query_file, queries_from_searches
from searchroc.schemas.base import Slug
from searchroc.schemas.query_sets import (
    KnownItemOptions,
    MadeQuerySet,
    NewQuerySet,
    QueryImportOptions,
    QueryImportSummary,
    QuerySet,
    QuerySetList,
    QuerySetSummary,
    SetQuery,
    Skip,
)
from searchroc.schemas.searches import FromSearchesOptions
from searchroc.web.context import RequestContext, answer
from searchroc.web.routing import InQuery, example, guarded_router, needs

router = guarded_router("/v1/collections/{name}/query-sets", "Query sets")


@router.get("")
@needs("read")
def list_query_sets(name: str, request: RequestContext) -> QuerySetList:
    """By name, without their queries."""
    return query_sets.list_query_sets(request.service, name)


@router.put(
    "/{query_set}",
    responses={
        200: {"model": QuerySetSummary, "description": "Replaced, or the same as before."},
        201: {"model": QuerySetSummary, "description": "Created."},
    },
)
@needs("staff", large_body=True)
@example(query_set="example", body={"queries": [{"query": "soil salinity", "count": 31}, {"query": "coral reefs"}]})
async def put_query_set(name: str, query_set: Slug, body: NewQuerySet, request: RequestContext) -> Response:
    """What to ask a search engine. A set that has runs keeps its queries: other ones are a 409."""
    stored, created = await request.store(query_sets.put_query_set, name, query_set, body, request.caller)
    return answer(stored, created=created)


@router.get("/{query_set}")
@needs("read")
@example(query_set="popular")
async def get_query_set(name: str, query_set: Slug, request: RequestContext) -> QuerySet:
    """With its queries, in the set's fixed shuffled order."""
    return await request.analyse(query_sets.read_query_set, name, query_set)


@router.delete("/{query_set}", status_code=204)
@needs("admin")
@example(query_set="example")
def delete_query_set(name: str, query_set: Slug, request: RequestContext) -> None:
    """With all its runs. Judgements are reports, and stay."""
    query_sets.delete_query_set(request.service, name, query_set)


@router.post("/{query_set}/import", openapi_extra=upload_schema())
@needs("staff")
@example(query_set="example-log", body="query,count\nsoil salinity,31\ncoral reefs,12\n")
async def import_queries(
    name: str, query_set: Slug, params: InQuery[QueryImportOptions], request: RequestContext
) -> QueryImportSummary:
    """Makes the set from a plain list, TREC topics, or a table such as a site-search report. Equal wordings merge."""
    async with received_files(request) as (file, _):
        return await request.run_import(import_query_file, name, query_set, params, file, request.caller)


@router.post("/{query_set}/from-searches")
@needs("staff")
@example(query_set="example-searches", last="90d", sample=30)
async def make_from_searches(
    name: str, query_set: Slug, params: InQuery[FromSearchesOptions], request: RequestContext
) -> MadeQuerySet:
    """Makes the set from the stored searches of a period, or from all of them."""
    return await request.store(queries_from_searches, name, query_set, params, request.caller)


@router.post("/{query_set}/known-items")
@needs("staff")
@example(query_set="example-items", size=30)
async def make_known_items(
    name: str, query_set: Slug, params: InQuery[KnownItemOptions], request: RequestContext
) -> MadeQuerySet:
    """Makes the set from the catalogue: queries for sampled records, whose right answers need no judge."""
    return await request.store(making.make_known_items, name, query_set, params, request.caller)


@router.post("/{query_set}/skip")
@needs("staff")
@example(query_set="example-log", body={"query": "coral reefs"})
def skip_query(name: str, query_set: Slug, body: Skip, request: RequestContext) -> SetQuery:
    """Marks a query that a judge cannot make sense of, so that a comparison passes over it; or undoes that."""
    return query_sets.skip_query(request.service, name, query_set, body)
