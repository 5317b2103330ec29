"""What readers searched, over time; importing a log, and making a query set from it."""

from typing import Any

from fastapi import Response

from searchroc import limits
from searchroc.dashboard.forms import Form, option_fields, post
from searchroc.dashboard.page import page
from searchroc.dashboard.routing import download_headers, get
from searchroc.dashboard.run_choice import OneSet
from searchroc.dashboard.view import Context, View, filled_in, page_path, parse
from searchroc.evaluation.query_imports import queries_from_searches
from searchroc.evaluation.searches.figures import fitting_interval, list_wordings, search_trend, wordings_csv
from searchroc.evaluation.searches.recording import import_search_file
from searchroc.schemas.base import field_names
from searchroc.schemas.searches import FromSearchesOptions, SearchImportOptions, SearchTrendParams, WordingParams
from searchroc.web.context import RequestContext

_PAGE_SIZE = 20


@page("searches", {"interval": SearchTrendParams, "show": WordingParams, "cursor": WordingParams}, shows="other")
def searches_page(view: View) -> Context:
    page_size = limits.PAGE_ITEMS if view.options.show == "empty" else _PAGE_SIZE  # these are grouped by cause
    return {
        "trend": view.ask(search_trend, interval=view.options.interval or view.ask(fitting_interval)),
        "answer": view.ask(list_wordings, limit=page_size),
        "page_size": page_size,
    }


@get(page_path("{name}", "searches.csv"))
def wordings_download(request: RequestContext, name: str) -> Response:
    given = {key: value for key, value in filled_in(request.query_params).items() if key in field_names(WordingParams)}
    answer = list_wordings(request.service, name, params := parse(WordingParams, given | {"limit": limits.PAGE_ITEMS}))
    headers = download_headers(f"{name}-{params.cause or answer.show}-searches.csv")
    return Response(wordings_csv(answer), headers=headers, media_type="text/csv")


@page("upload-searches", {}, shows="other", form_for="staff")
def upload_page(_view: View) -> Context:
    return {"options": option_fields(SearchImportOptions)}


@post(page_path("{name}", "upload-searches"), "judge", upload_page, heavy=True)
def upload_searches(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    options = form.read(SearchImportOptions, dry_run=form.is_preview, label=form.label)
    clicks = form.file("clicks") if "clicks" in form.files else None
    return {"summary": import_search_file(request.service, name, options, form.file("file"), clicks, request.caller)}


@page("from-searches", {}, shows="other", form_for="staff")
def set_page(_view: View) -> Context:
    return {"options": option_fields(FromSearchesOptions)}


@post(page_path("{name}", "from-searches"), "judge", set_page, heavy=True)
def make_set(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    set_name, options = form.read(OneSet).query_set, form.read(FromSearchesOptions, dry_run=form.is_preview)
    return {"summary": queries_from_searches(request.service, name, set_name, options, request.caller)}
