"""How search is doing: the engine's tests, then readers' answers, what to fix, and last the measure."""

from dataclasses import dataclass

from searchroc.analyses.advice.recommendation import recommendation
from searchroc.analyses.failures.queries import failing_queries
from searchroc.analyses.monitoring.check import check
from searchroc.analyses.monitoring.origins import origins
from searchroc.analyses.monitoring.summary import fitting_step, summary
from searchroc.analyses.monitoring.trend import readers_shifts, trend
from searchroc.dashboard import verdicts
from searchroc.dashboard.page import page
from searchroc.dashboard.run_choice import latest_of_each_engine, runs_of
from searchroc.dashboard.view import Context, View
from searchroc.evaluation.check import check_runs
from searchroc.evaluation.engine_figures import engines
from searchroc.evaluation.query_sets import list_query_sets
from searchroc.evaluation.run_figures import run_queries
from searchroc.schemas.parameters import TrendParams
from searchroc.schemas.run_figures import RunQueries
from searchroc.schemas.run_parameters import RunCheckParams, RunQueryParams
from searchroc.schemas.run_verdicts import RunCheck
from searchroc.schemas.runs import RunSummary

# The trend shows no threshold, and the area's own card has the other note.
_NOT_ABOUT_THE_TREND = ("degenerate_threshold", "area_below_chance")
_CHECKED_ENGINES = 6  # each check reads two runs
_LISTED_QUERIES = 5


@dataclass(frozen=True)
class _Test:
    """One engine on one query set."""

    check: RunCheck
    rivals: list[RunSummary]
    """The set's other engines, if this is its main one."""


@page("overview", {"interval": TrendParams}, shows="anything")
def overview_page(view: View) -> Context:
    held = view.ask(origins)
    overall = view.ask(summary)
    return _tests(view) | {
        "origins": held,
        "readers": _readers(view) if held.readers.reports else None,
        "imported": view.ask(engines) if held.from_runs.reports and not held.readers.reports else None,
        "failing": view.ask(failing_queries, limit=_LISTED_QUERIES),
        "summary": overall,
        # Advice starts from the setting in force, whichever measure is being looked at.
        "recommendation": view.ask_once(recommendation, measure=None) if overall.figures.reports else None,
    }


def _tests(view: View) -> Context:
    """Each set's main engine, and any other whose latest run has an earlier one to be checked against."""
    query_sets = list_query_sets(view.service, view.name).items
    watched: list[tuple[RunSummary, list[RunSummary]]] = []
    for query_set in query_sets:
        if latest := latest_of_each_engine(runs_of(view, query_set.name)):
            watched += [(latest[0], latest[1:]), *((run, []) for run in latest[1:] if not run.accepted)]
    watched.sort(key=lambda each: each[0].ran_at, reverse=True)
    tests = [
        _Test(check_runs(view.service, view.name, run.query_set, RunCheckParams(engine=run.engine)), rivals)
        for run, rivals in watched[:_CHECKED_ENGINES]
    ]
    tests.sort(key=lambda test: (not verdicts.has_fallen(test.check), test.check.status == "silent"))
    # Short of a fault, the queries that readers ask matter more than those made from the catalogue.
    to_fix = sorted(
        (test.check for test in tests), key=lambda each: (not verdicts.has_fallen(each), _is_of_known_items(each))
    )
    return {
        "query_sets": query_sets,
        "tests": tests,
        "unchecked": len(watched) - len(tests),
        "worst": next((listed for checked in to_fix if (listed := _worst(view, checked)).total), None),
    }


def _is_of_known_items(checked: RunCheck) -> bool:
    return bool(checked.latest and checked.latest.known_items)


def _worst(view: View, checked: RunCheck) -> RunQueries:
    assert checked.latest is not None
    return run_queries(view.service, view.name, checked.latest.id, RunQueryParams(limit=_LISTED_QUERIES))


def _readers(view: View) -> Context:
    step = view.options.interval or view.ask(fitting_step)
    over_time = view.ask_once(trend, interval=step)
    # A fall that began before the period on show is still a fall.
    shifts = view.ask_once(readers_shifts, last=None, **{"from": None}) if over_time.from_ else over_time.shifts
    return {
        "summary": view.ask(summary, origin="reader"),
        "check": view.ask_once(check),
        "shifts": shifts,
        "step": step,
        "periods": [period for period in over_time.periods if period.reports],
        "trend_notes": [note for note in over_time.notes if note.code not in _NOT_ABOUT_THE_TREND],
    }
