"""How search is doing and what to do next; then the engine's tests, readers' answers, what to fix, and the measure.

Whatever reads every report has a page of its own, whose main part the overview loads after the rest.
"""

from searchroc.analyses.advice.recommendation import recommendation
from searchroc.analyses.failures.queries import failing_queries
from searchroc.analyses.monitoring.check import check
from searchroc.analyses.monitoring.origins import origins
from searchroc.analyses.monitoring.summary import fitting_step, summary
from searchroc.analyses.monitoring.trend import readers_shifts, trend
from searchroc.dashboard.page import page, why_nothing_is_selected
from searchroc.dashboard.view import Context, View
from searchroc.evaluation.engine_figures import engines
from searchroc.evaluation.query_sets import list_query_sets
from searchroc.evaluation.run_figures import run_queries
from searchroc.evaluation.standing import standing
from searchroc.schemas.parameters import TrendParams
from searchroc.schemas.run_figures import RunQueries
from searchroc.schemas.run_parameters import RunQueryParams
from searchroc.schemas.run_verdicts import RunCheck

# The trend shows no threshold, and the area's own card has the other note.
_NOT_ABOUT_THE_TREND = ("degenerate_threshold", "area_below_chance")
_LISTED_QUERIES = 5
MOST_REPORTS_AT_ONCE = 200_000  # with more, the readers' alarm and worst queries load afterwards too


@page("overview", {"interval": TrendParams, "whole": bool}, shows="other")
def overview_page(view: View) -> Context:
    held, found = view.ask(origins), standing(view.service, view.name)
    has_reports = view.collection.reports or view.collection.pending
    is_whole = view.options.whole or view.collection.reports + view.collection.pending <= MOST_REPORTS_AT_ONCE
    return {
        "is_whole": is_whole,
        "selects_nothing": why_nothing_is_selected(view, with_pending=True) if has_reports else None,
        "standing": found,
        "query_sets": list_query_sets(view.service, view.name).items,
        "worst": _worst(view, found.checks),
        "origins": held,
        "readers": {"summary": view.ask(summary, origin="reader")} if held.readers.reports else None,
        "alarm": _alarm(view) if held.readers.reports and is_whole else None,
        "imported": view.ask(engines) if held.from_runs.reports and not held.readers.reports else None,
        "failing": view.ask(failing_queries, limit=_LISTED_QUERIES) if is_whole else None,
    }


@page("trend", {"interval": TrendParams})
def trend_page(view: View) -> Context:
    step = view.options.interval or view.ask(fitting_step)
    over_time = view.ask_once(trend, interval=step)
    return {
        "step": step,
        "shifts": over_time.shifts,
        "periods": [period for period in over_time.periods if period.reports],
        "notes": [note for note in over_time.notes if note.code not in _NOT_ABOUT_THE_TREND],
    }


@page("advice", {})
def advice_page(view: View) -> Context:
    # Advice starts from the setting in force, whichever measure is being looked at.
    return {"summary": view.ask(summary), "recommendation": view.ask_once(recommendation, measure=None)}


def _worst(view: View, checks: list[RunCheck]) -> RunQueries | None:
    """Short of a fault, the queries that readers ask matter more than those made from the catalogue."""
    latest = [(each.status != "degraded", bool(each.latest.known_items), each.latest) for each in checks if each.latest]
    params = RunQueryParams(limit=_LISTED_QUERIES)
    listed = (
        run_queries(view.service, view.name, run.id, params) for *_, run in sorted(latest, key=lambda each: each[:2])
    )
    return next((each for each in listed if each.total), None)


def _alarm(view: View) -> Context:
    # A fall that began before the period on show is still a fall.
    shifts = view.ask_once(readers_shifts, last=None, **{"from": None})
    return {"check": view.ask_once(check), "shifts": shifts}
