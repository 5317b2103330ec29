"""Which query set and runs the address of a page or plot names."""

from searchroc.dashboard.view import View
from searchroc.errors import InvalidInput
from searchroc.evaluation.runs import list_runs, run_named
from searchroc.evaluation.runs import summary_of as run_summary
from searchroc.schemas.base import EngineName, Input, Slug
from searchroc.schemas.run_parameters import OneOrTwoRuns, Scoring
from searchroc.schemas.runs import RunListOptions, RunSummary
from searchroc.storage import collections, query_sets


class OneSet(Input):
    query_set: Slug


class OneRunById(Input):
    run: Slug


class OneRun(OneSet):
    run: EngineName
    """An engine, for its latest run, or a run's id."""


SCORING = {"k": Scoring, "unjudged": Scoring}
ONE_RUN = {"query_set": OneRun, "run": OneRun}
TWO_RUNS = {"query_set": OneSet, "baseline": OneOrTwoRuns, "candidate": OneOrTwoRuns}


def chosen_set(view: View) -> str:
    if view.options.query_set is None:
        raise InvalidInput.at("query_set", "say which query set is meant, or start from the page Runs")
    return str(view.options.query_set)


def chosen_run(view: View) -> RunSummary:
    chosen = view.params(OneRun, query_set=chosen_set(view))
    with view.service.database.reading() as connection:
        query_set = query_sets.find(connection, collections.find(connection, view.name), chosen.query_set)
        return run_summary(connection, query_set, run_named(connection, query_set, chosen.run))


def runs_of(view: View, set_name: str) -> list[RunSummary]:
    """Latest first."""
    return list_runs(view.service, view.name, set_name, RunListOptions()).items


def latest_of_each_engine(runs: list[RunSummary]) -> list[RunSummary]:
    """The engine with the most runs comes first, since it is likely the live one. Retired ones come last."""
    by_engine: dict[str, list[RunSummary]] = {}
    for run in runs:
        by_engine.setdefault(run.engine, []).append(run)
    return [own[0] for own in sorted(by_engine.values(), key=lambda own: (own[0].retired, -len(own), own[-1].ran_at))]
