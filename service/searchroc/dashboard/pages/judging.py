"""The judging page, what its script posts, and the sheet that can take its place."""

from typing import Any
from urllib.parse import quote, unquote

from anyio import from_thread
from fastapi import Response
from starlette.responses import JSONResponse

from searchroc import limits
from searchroc.collections import read_collection
from searchroc.dashboard.forms import Form, option_fields, post, see_other
from searchroc.dashboard.markup import TOKEN_FIELD
from searchroc.dashboard.page import page
from searchroc.dashboard.routing import download_headers, render, set_cookie
from searchroc.dashboard.run_choice import TWO_RUNS, OneSet, chosen_set
from searchroc.dashboard.view import Context, Filters, View, page_path, parse
from searchroc.evaluation.judging import Grade, Judge, queue_csv, release_holds, store_grade, to_judge, withdraw_grade
from searchroc.evaluation.query_sets import read_query_set, skip_query
from searchroc.imports.reports import import_report_file
from searchroc.schemas.base import Input
from searchroc.schemas.files import ImportOptions, ReportImportOptions
from searchroc.schemas.judging import Queue
from searchroc.schemas.query_sets import Skip
from searchroc.schemas.run_parameters import QueueParams
from searchroc.web.access import JUDGE_COOKIE
from searchroc.web.context import RequestContext

_JUDGE_SECONDS = 12 * 3600
_QUERIES_AHEAD = 3  # more would keep them from the other judges
_MOST_SKIPPED = 200
_QUEUE = TWO_RUNS | {"k": QueueParams, "whole_lists": QueueParams}


class _Skipping(Input):
    skipped: bool


def judge_of(request: RequestContext) -> str | None:
    """Judges may share a key, or have none, so each browser keeps a name, until it signs out or takes another key."""
    key_id, _, name = request.cookies.get(JUDGE_COOKIE, "").partition(".")
    return unquote(name) if name and key_id == (request.caller.key_id or "") else None


def _context(view: View, queue: Queue) -> Context:
    """Runs go by id from here on, so that tonight's run cannot change a queue under its judges."""
    ids = {side: run.reference for side, run in (("baseline", queue.baseline), ("candidate", queue.candidate)) if run}
    address = {"query_set": queue.query_set, **ids, "k": queue.k} | (
        {"whole_lists": "true"} if queue.whole_lists else {}
    )
    return {"view": view, "queue": queue, "address": address, "judge": judge_of(view.request)}


def _looked_at(view: View) -> Context:
    """Without a judge, so that looking holds no query."""
    queue = to_judge(view.service, view.name, chosen_set(view), view.params(QueueParams, limit=1), view.request.caller)
    return _context(view, queue)


def _saved() -> Response:
    """The script believes nothing else: a proxy's page may come with the status 200 too."""
    return JSONResponse({"saved": True}, headers={"Cache-Control": "no-store"})


@page("judge", _QUEUE, shows="other")
def judging_page(view: View) -> Context:
    return _looked_at(view)


@post(page_path("{name}", "judge-name"), "judge")
def name_judge(request: RequestContext, form: Form, name: str) -> Response:
    """Without a name, the browser forgets the one that it has."""
    typed = " ".join(form.fields.get("judge", "").split())
    response = see_other(form.destination(page_path(name, "runs")))
    value = typed and f"{request.caller.key_id or ''}.{quote(parse(Judge, {'judge': typed}).judge, safe='')}"
    set_cookie(request, response, JUDGE_COOKIE, value, _JUDGE_SECONDS)
    return response


@post(page_path("{name}", "judge-next"), "judge")
def next_queries(request: RequestContext, form: Form, name: str) -> Response:
    params = form.read(QueueParams, judge=form.read(Judge).judge, queries=_QUERIES_AHEAD, limit=limits.RESULTS_TO_JUDGE)
    queue = to_judge(request.service, name, form.read(OneSet).query_set, params, request.caller)
    view = View(request, read_collection(request.service, name), "judge", Filters(), {})
    return render(request, "judge-next.html", _context(view, queue))


@post(page_path("{name}", "judge-leave"), "judge")
def leave(request: RequestContext, form: Form, name: str) -> Response:
    release_holds(request.service, name, form.read(OneSet).query_set, form.read(Judge).judge, request.caller)
    return Response(status_code=204)


@post(page_path("{name}", "judge-grade"), "judge")
def grade(request: RequestContext, form: Form, name: str) -> Response:
    given = form.read(Grade)
    if given.grade is None:
        withdraw_grade(request.service, name, given, request.caller)
    else:
        from_thread.run(store_grade, request.service, name, given, request.caller)
    notice = "Your grade is taken back." if given.grade is None else "Your grade is stored."
    return see_other(None, notice) if TOKEN_FIELD in form.fields else _saved()


@post(page_path("{name}", "judge-skip"), "judge")
def skip(request: RequestContext, form: Form, name: str) -> Response:
    change = form.read(Skip, skipped=form.read(_Skipping).skipped)
    skip_query(request.service, name, form.read(OneSet).query_set, change)
    return see_other(None, "The query will be judged again.") if TOKEN_FIELD in form.fields else _saved()


@page("skipped", _QUEUE, shows="other")
def skipped_page(view: View) -> Context:
    queries = read_query_set(view.service, view.name, chosen_set(view)).queries
    skipped = [each for each in queries if each.skipped]
    return {"skipped": skipped[:_MOST_SKIPPED], "total": len(skipped)}


@page("judge-sheet", _QUEUE, shows="other")
def sheet_page(view: View) -> Context:
    return _looked_at(view) | {"options": option_fields(ImportOptions), "most_rows": limits.RESULTS_TO_JUDGE}


@post(page_path("{name}", "judge-download"), "judge")
def download_sheet(request: RequestContext, form: Form, name: str) -> Response:
    set_name = form.read(OneSet).query_set
    queue = to_judge(request.service, name, set_name, form.read(QueueParams, format="csv"), request.caller)
    headers = download_headers(f"{set_name}-to-judge.csv")
    return Response(queue_csv(queue), headers=headers, media_type="text/csv")


@post(page_path("{name}", "judge-sheet"), "judge", sheet_page, heavy=True)
def upload_sheet(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    file = form.file("file")
    options = form.read(ReportImportOptions, dry_run=form.is_preview, origin="staff", label=form.files["file"].filename)
    return {"summary": import_report_file(request.service, name, options, file, caller=request.caller)}
