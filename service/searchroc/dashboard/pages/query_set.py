"""One query set's queries and runs, to read, download or delete."""

from types import SimpleNamespace
from typing import Literal

from fastapi import Response
from starlette.responses import StreamingResponse

from searchroc.dashboard.forms import Form, post, see_other
from searchroc.dashboard.page import page
from searchroc.dashboard.routing import download_headers, get
from searchroc.dashboard.run_choice import OneRunById, OneSet, chosen_set, runs_of
from searchroc.dashboard.view import Context, View, filled_in, page_path, parse
from searchroc.evaluation.exports import query_set_csv, query_set_json, run_json
from searchroc.evaluation.query_sets import delete_query_set, read_query_set
from searchroc.evaluation.runs import delete_run
from searchroc.reports.records import cursor_position, next_cursor
from searchroc.schemas.reports import PageParams
from searchroc.web.context import RequestContext

_PAGE_SIZE = 50


@page("query-set", {"query_set": OneSet, "cursor": PageParams}, shows="other")
def query_set_page(view: View) -> Context:
    query_set = read_query_set(view.service, view.name, chosen_set(view))
    first = cursor_position(view.params(PageParams))
    items = sorted(query_set.queries, key=lambda each: -(each.count or 0))[first : first + _PAGE_SIZE]
    listed = SimpleNamespace(items=items, total=query_set.size, next=next_cursor(first + len(items), query_set.size))
    return {"query_set": query_set, "listed": listed, "page_size": _PAGE_SIZE, "runs": runs_of(view, query_set.name)}


class _SetFile(OneSet):
    format: Literal["csv", "json"]


@get(page_path("{name}", "query-set-file"))
def download_set(request: RequestContext, name: str) -> Response:
    asked = parse(_SetFile, filled_in(request.query_params))
    content = (query_set_csv if asked.format == "csv" else query_set_json)(request.service, name, asked.query_set)
    return Response(content, 200, download_headers(f"{asked.query_set}.{asked.format}"), "application/octet-stream")


@get(page_path("{name}", "run.json"))
def download_run(request: RequestContext, name: str) -> Response:
    run_id = parse(OneRunById, filled_in(request.query_params)).run
    content = run_json(request.service, name, run_id)
    return StreamingResponse(content, headers=download_headers(f"{run_id}.json"), media_type="application/json")


@post(page_path("{name}", "delete-run"), "manage")
def remove_run(request: RequestContext, form: Form, name: str) -> Response:
    delete_run(request.service, name, form.read(OneRunById).run)
    return see_other(None, "The run is deleted.")


@post(page_path("{name}", "delete-set"), "manage")
def remove_set(request: RequestContext, form: Form, name: str) -> Response:
    delete_query_set(request.service, name, set_name := form.read(OneSet).query_set)
    return see_other(form.link(page_path(name, "runs")), f"The query set “{set_name}” is deleted, with its runs.")
