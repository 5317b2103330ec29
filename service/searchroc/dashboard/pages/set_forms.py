"""The forms that make a query set, add a run to one, accept a run, and retire an engine."""

from fastapi import Response

from searchroc.dashboard.forms import Form, post, see_other
from searchroc.dashboard.page import previewed
from searchroc.dashboard.phrases import minute
from searchroc.dashboard.run_choice import OneRunById, OneSet, runs_of
from searchroc.dashboard.view import Context, View, page_path
from searchroc.evaluation.known_items.making import make_known_items
from searchroc.evaluation.query_imports import import_query_file, queries_from_searches
from searchroc.evaluation.query_sets import list_query_sets
from searchroc.evaluation.run_imports import import_run_file
from searchroc.evaluation.runs import accept_run, retire_engine
from searchroc.schemas.base import EngineName, Input
from searchroc.schemas.query_sets import KnownItemOptions, QueryImportOptions
from searchroc.schemas.runs import Retire, RunImportOptions
from searchroc.schemas.searches import FromSearchesOptions
from searchroc.web.context import RequestContext

_LATEST_RUNS = 20


@previewed("upload-queries", "judge", QueryImportOptions)
def upload_queries(request: RequestContext, form: Form, name: str, options: QueryImportOptions) -> object:
    set_name = form.read(OneSet).query_set
    return import_query_file(request.service, name, set_name, options, form.file("file"), request.caller)


@previewed("from-searches", "judge", FromSearchesOptions)
def from_searches(request: RequestContext, form: Form, name: str, options: FromSearchesOptions) -> object:
    return queries_from_searches(request.service, name, form.read(OneSet).query_set, options, request.caller)


@previewed("known-items", "judge", KnownItemOptions)
def known_items(request: RequestContext, form: Form, name: str, options: KnownItemOptions) -> object:
    return make_known_items(request.service, name, form.read(OneSet).query_set, options, request.caller)


def _sets_and_latest_runs(view: View) -> Context:
    sets = [each.name for each in list_query_sets(view.service, view.name).items]
    runs = sorted((run for each in sets for run in runs_of(view, each)), key=lambda run: run.ran_at, reverse=True)
    return {"query_sets": sets, "runs": runs[:_LATEST_RUNS]}


@previewed("upload-run", "judge", RunImportOptions, _sets_and_latest_runs)
def upload_run(request: RequestContext, form: Form, name: str, options: RunImportOptions) -> object:
    set_name = form.read(OneSet).query_set
    return import_run_file(request.service, name, set_name, options, form.file("file"), request.caller)


@post(page_path("{name}", "accept-run"), "judge", upload_run)
def accept(request: RequestContext, form: Form, name: str) -> Response:
    run = accept_run(request.service, name, form.read(OneRunById).run)
    return see_other(None, f"The run of {minute(run.ran_at)} is accepted. “{run.engine}” is checked against it.")


class _Retiring(Input):
    retiring: EngineName
    undo: bool = False


@post(page_path("{name}", "retire-engine"), "judge", upload_run)
def retire(request: RequestContext, form: Form, name: str) -> Response:
    asked = form.read(_Retiring)
    retire_engine(request.service, name, Retire(engine=asked.retiring, retired=not asked.undo))
    outcome = "watched again" if asked.undo else "retired. Its runs stay, but it raises no alarm"
    return see_other(None, f"“{asked.retiring}” is {outcome}.")
