"""The to-do lists, a page for each query and each record, and engines side by side."""

from fastapi import Response

from searchroc.analyses.failures.mismatches import mismatches
from searchroc.analyses.failures.queries import failing_queries
from searchroc.analyses.failures.synonyms import synonyms, synonyms_file
from searchroc.analyses.monitoring.summary import engine_names
from searchroc.catalogue.causes import find_matches
from searchroc.dashboard.page import page
from searchroc.dashboard.pages.judging import judge_of
from searchroc.dashboard.routing import download_headers, get
from searchroc.dashboard.view import Context, View, filled_in, page_path, parse
from searchroc.evaluation.engine_figures import engines
from searchroc.evaluation.subjects import query_detail, record_detail
from searchroc.schemas.documents import MatchParams
from searchroc.schemas.parameters import (
    EngineParams,
    MismatchParams,
    OneRecord,
    QueryDetailParams,
    QueryParams,
    SynonymParams,
)
from searchroc.schemas.query_sets import QueryText
from searchroc.web.context import RequestContext

_PAGE_SIZE = 20
_NAMING_A_QUERY = ("query", "query_id", "report_id")


@page("queries", {"cursor": QueryParams}, shows="reports")
def queries_page(view: View) -> Context:
    return {"answer": view.ask(failing_queries, limit=_PAGE_SIZE), "page_size": _PAGE_SIZE}


@page("mismatches", {"cursor": MismatchParams, "kind": MismatchParams})
def mismatches_page(view: View) -> Context:
    return {"answer": view.ask(mismatches, limit=_PAGE_SIZE), "page_size": _PAGE_SIZE}


@page("synonyms", {"cursor": SynonymParams})
def synonyms_page(view: View) -> Context:
    return {"answer": view.ask(synonyms, limit=_PAGE_SIZE), "page_size": _PAGE_SIZE}


@get(page_path("{name}", "synonyms.txt"))
def synonyms_download(request: RequestContext, name: str) -> Response:
    answer = synonyms(request.service, name, parse(SynonymParams, filled_in(request.query_params)))
    headers = download_headers(f"{name}-synonyms.txt")
    return Response(synonyms_file(answer), headers=headers, media_type="text/plain")


@page("query", dict.fromkeys([*_NAMING_A_QUERY, "cursor"], QueryDetailParams) | {"find": QueryText}, shows="other")
def query_page(view: View) -> Context:
    is_named, find = view.given.keys() & _NAMING_A_QUERY, view.options.find
    return {
        "answer": view.ask(query_detail, limit=_PAGE_SIZE) if is_named else None,
        "page_size": _PAGE_SIZE,
        "found": find and find_matches(view.service, view.name, MatchParams(query=find)),
        "judge": judge_of(view.request),
    }


@page("record", {"id": OneRecord, "cursor": OneRecord}, shows="other")
def record_page(view: View) -> Context:
    return {"answer": view.options.id and view.ask(record_detail, limit=_PAGE_SIZE), "page_size": _PAGE_SIZE}


@page("engines", {"k": EngineParams, "against": EngineParams}, shows="reports")
def engines_page(view: View) -> Context:
    rivals = view.ask(engine_names, engine=None, max_rank=None)
    others = [engine for engine in rivals if engine != view.options.engine]
    against = view.options.against or (others[0] if len(rivals) > 1 else None)
    # Positions past "Down to rank" would all count as misses.
    k = view.options.k or min(EngineParams().k, view.options.max_rank or EngineParams().k)
    return {"answer": view.ask(engines, against=against, k=k), "rivals": sorted(rivals)}
