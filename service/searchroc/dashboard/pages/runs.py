"""The pages about runs: every query set, one engine, a comparison, and one query's result lists."""

from fastapi import Response

from searchroc import limits
from searchroc.dashboard.page import page
from searchroc.dashboard.routing import download_headers, get
from searchroc.dashboard.run_choice import (
    ONE_RUN,
    SCORING,
    TWO_RUNS,
    OneRunById,
    chosen_run,
    chosen_set,
    latest_of_each_engine,
    runs_of,
)
from searchroc.dashboard.view import Context, View, filled_in, page_path, parse
from searchroc.evaluation.check import check_runs
from searchroc.evaluation.comparison import compare_runs
from searchroc.evaluation.query_sets import list_query_sets
from searchroc.evaluation.results import query_results
from searchroc.evaluation.run_figures import run_figures, run_queries, run_queries_csv
from searchroc.reports.records import cursor_position
from searchroc.schemas.reports import PageParams
from searchroc.schemas.run_parameters import (
    ResultsParams,
    RunCheckParams,
    RunComparisonParams,
    RunParams,
    RunQueryParams,
)
from searchroc.schemas.run_verdicts import RunCheck
from searchroc.schemas.runs import RunSummary
from searchroc.stats.change import TIE
from searchroc.web.context import RequestContext

_PAGE_SIZE = 20
_CHECKED_ENGINES = 8  # of a set; each check reads two runs
_LISTED_RUNS = 60


def _check(view: View, run: RunSummary) -> RunCheck:
    return check_runs(view.service, view.name, run.query_set, view.params(RunCheckParams, engine=run.engine))


@page("runs", SCORING, shows="other")
def sets_page(view: View) -> Context:
    sets = []
    for query_set in list_query_sets(view.service, view.name).items:
        latest = latest_of_each_engine(runs_of(view, query_set.name))
        checks = [_check(view, run) for run in latest[:_CHECKED_ENGINES]]
        sets.append({"summary": query_set, "checks": checks, "others": latest[_CHECKED_ENGINES:]})
    return {"sets": sets}


@page("engine", ONE_RUN | SCORING | {"show": RunQueryParams, "cursor": PageParams}, shows="other")
def engine_page(view: View) -> Context:
    run = chosen_run(view)
    runs = runs_of(view, run.query_set)
    query_set = next(each for each in list_query_sets(view.service, view.name).items if each.name == run.query_set)
    page_size = limits.PAGE_ITEMS if view.options.show == "empty" else _PAGE_SIZE  # these are grouped by cause
    return {
        "needs_judges": query_set.known_items < query_set.size,
        "run": run_figures(view.service, view.name, run.id, view.params(RunParams)),
        "check": _check(view, run),
        "listed": run_queries(view.service, view.name, run.id, view.params(RunQueryParams, limit=page_size)),
        "page_size": page_size,
        "own_runs": [each for each in runs if each.engine == run.engine],
        "most_runs": _LISTED_RUNS,
        "rivals": [each for each in latest_of_each_engine(runs) if each.engine != run.engine],
    }


@get(page_path("{name}", "empty-queries.csv"))
def empty_queries_download(request: RequestContext, name: str) -> Response:
    given = filled_in(request.query_params)
    wanted = {field: given.get(field) for field in ("cause", "cursor")} | {"show": "empty", "limit": limits.PAGE_ITEMS}
    run, params = parse(OneRunById, {"run": given.get("run")}).run, parse(RunQueryParams, wanted)
    answer = run_queries(request.service, name, run, params)
    headers = download_headers(f"{name}-{params.cause or 'empty'}-queries.csv")
    return Response(run_queries_csv(answer), headers=headers, media_type="text/csv")


@page("comparison", TWO_RUNS | SCORING | {"cursor": PageParams}, shows="other")
def comparison_page(view: View) -> Context:
    answer = compare_runs(view.service, view.name, chosen_set(view), view.params(RunComparisonParams))
    ordered = sorted(answer.differences, key=lambda each: each.difference)
    losses = [each for each in ordered if each.difference < -TIE]
    wins = [each for each in reversed(ordered) if each.difference > TIE]
    first = cursor_position(view.params(PageParams))
    runs = runs_of(view, answer.query_set)
    return {
        "answer": answer,
        "losses": losses[first : first + _PAGE_SIZE],
        "wins": wins[first : first + _PAGE_SIZE],
        "most_moved": max(len(losses), len(wins)),
        "first": first,
        "page_size": _PAGE_SIZE,
        "runs": [answer.baseline, answer.candidate, *latest_of_each_engine(runs), *runs[:_LISTED_RUNS]],
    }


@page("results", TWO_RUNS | SCORING | {"query": ResultsParams, "query_id": ResultsParams}, shows="other")
def results_page(view: View) -> Context:
    return {"answer": query_results(view.service, view.name, chosen_set(view), view.params(ResultsParams))}
