"""The forms that make a query set, and that add a run to one or accept it."""

from typing import Any

from fastapi import Response

from searchroc.dashboard.forms import Form, option_fields, post, see_other
from searchroc.dashboard.page import page
from searchroc.dashboard.phrases import minute
from searchroc.dashboard.run_choice import OneRunById, OneSet
from searchroc.dashboard.view import Context, View, page_path
from searchroc.evaluation.known_items.making import make_known_items
from searchroc.evaluation.query_imports import import_query_file
from searchroc.evaluation.query_sets import list_query_sets
from searchroc.evaluation.run_imports import import_run_file
from searchroc.evaluation.runs import accept_run, list_runs, retire_engine
from searchroc.schemas.base import EngineName, Input
from searchroc.schemas.query_sets import KnownItemOptions, QueryImportOptions
from searchroc.schemas.runs import Retire, RunImportOptions, RunListOptions
from searchroc.web.context import RequestContext

_LATEST_RUNS = 20


@page("upload-queries", {}, shows="other", form_for="staff")
def queries_page(_view: View) -> Context:
    return {"options": option_fields(QueryImportOptions)}


@post(page_path("{name}", "upload-queries"), "judge", queries_page, heavy=True)
def upload_queries(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    set_name, options = (
        form.read(OneSet).query_set,
        form.read(QueryImportOptions, dry_run=form.is_preview, label=form.label),
    )
    return {"summary": import_query_file(request.service, name, set_name, options, form.file("file"), request.caller)}


@page("known-items", {}, shows="other", form_for="staff")
def known_items_page(_view: View) -> Context:
    return {"options": option_fields(KnownItemOptions)}


@post(page_path("{name}", "known-items"), "judge", known_items_page, heavy=True)
def known_items(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    set_name, options = form.read(OneSet).query_set, form.read(KnownItemOptions, dry_run=form.is_preview)
    return {"summary": make_known_items(request.service, name, set_name, options, request.caller)}


@page("upload-run", {}, shows="other", form_for="staff")
def run_page(view: View) -> Context:
    sets = [each.name for each in list_query_sets(view.service, view.name).items]
    runs = [run for each in sets for run in list_runs(view.service, view.name, each, RunListOptions()).items]
    runs.sort(key=lambda run: run.ran_at, reverse=True)
    return {"options": option_fields(RunImportOptions), "query_sets": sets, "runs": runs[:_LATEST_RUNS]}


@post(page_path("{name}", "upload-run"), "judge", run_page, heavy=True)
def upload_run(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    set_name, options = (
        form.read(OneSet).query_set,
        form.read(RunImportOptions, dry_run=form.is_preview, label=form.label),
    )
    return {"summary": import_run_file(request.service, name, set_name, options, form.file("file"), request.caller)}


@post(page_path("{name}", "accept-run"), "judge", run_page)
def accept(request: RequestContext, form: Form, name: str) -> Response:
    run = accept_run(request.service, name, form.read(OneRunById).run)
    return see_other(None, f"The run of {minute(run.ran_at)} is accepted. “{run.engine}” is checked against it.")


class _Retiring(Input):
    retiring: EngineName
    undo: bool = False


@post(page_path("{name}", "retire-engine"), "judge", run_page)
def retire(request: RequestContext, form: Form, name: str) -> Response:
    asked = form.read(_Retiring)
    retire_engine(request.service, name, Retire(engine=asked.retiring, retired=not asked.undo))
    outcome = "watched again" if asked.undo else "retired. Its runs stay, but it raises no alarm"
    return see_other(None, f"“{asked.retiring}” is {outcome}.")
