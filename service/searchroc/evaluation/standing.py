"""How a library's search is doing, and what to do next. The overview and `summary` both begin with it."""

from collections import Counter
from functools import partial
from shlex import join

from searchroc.evaluation.check import standing_checks
from searchroc.evaluation.comparison import compare_runs
from searchroc.evaluation.context import version_of_judgements
from searchroc.schemas.query_sets import HELD_OUT
from searchroc.schemas.run_figures import ScoredRun
from searchroc.schemas.run_parameters import RunComparisonParams
from searchroc.schemas.run_verdicts import RunCheck
from searchroc.schemas.standing import Standing, Step, StepName
from searchroc.service import Service
from searchroc.storage import collections, query_sets, runs
from searchroc.storage.rows import MICROS_A_DAY, CollectionRow
from searchroc.storage.runs import RunRow
from searchroc.wording import counted

_TITLES: dict[StepName, str] = {
    "catalogue": "Load the catalogue",
    "ask": "Ask the engine",
    "failures": "See what fails, and why",
    "tune": "Tune",
    "confirm": "Confirm",
    "watch": "Watch",
}
_VERDICTS = {
    "better": "“{new}” is better than “{old}” on {set}. Put its settings into your engine.",
    "worse": "“{new}” is worse than “{old}” on {set}. Keep what you have.",
    "no_clear_difference": "“{new}” and “{old}” do about as well on {set}.",
    "needs_judgements": "Judge a sample of results, to learn whether “{new}” is better than “{old}”.",
    "inconclusive": "It is still open whether “{new}” is better than “{old}”. The comparison says what would help.",
}
_Progress = tuple[bool, str, list[str]]
"""Whether a step is done, its text, and the words of its command."""


def standing(service: Service, name: str) -> Standing:
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        sets = {each.name: runs.find_all(connection, each) for each in query_sets.find_all(connection, collection)}
    counts = {set_name: Counter(run.engine for run in own if not run.retired) for set_name, own in sets.items()}
    # The engine with the most runs is likely the live one; of equals, the one that ran first.
    main = {set_name: count.most_common(1)[0][0] for set_name, count in counts.items() if count}
    checks, trials = list[RunCheck](), list[ScoredRun]()
    for check in standing_checks(service, name):
        if (run := check.latest) is None or run.query_set not in main:
            continue  # stored or deleted a moment ago
        is_main = main[run.query_set] == run.engine
        checks += [check] * (is_main or counts[run.query_set][run.engine] > 1)
        trials += [run] * (not is_main)
    checks = [each for each in checks if each.status == "degraded" or not each.query_set.endswith(HELD_OUT)] or checks
    checks.sort(key=lambda check: _urgency(check, is_main=main[check.query_set] == check.engine))
    trials.sort(key=lambda run: run.ran_at, reverse=True)
    verdicts = {
        run.id: _verdict(service, collection, main[run.query_set], run, sets[run.query_set])
        for run in trials
        if run.engine == trials[0].engine
    }
    # Of the newest trial's runs, a loss on any set comes first, and then the sets that staff judge.
    trials.sort(key=lambda run: (run.id not in verdicts, verdicts.get(run.id) != "worse", bool(run.known_items)))

    lead = checks[0].latest if checks else None
    days = {run.ran_at // MICROS_A_DAY for run in sets[lead.query_set] if run.engine == lead.engine} if lead else ()
    progress = {
        "catalogue": _catalogue(collection),
        "ask": _ask(name, lead, list(sets)),
        "failures": _failures(name, checks[0] if checks else None, has_moved_on=bool(trials)),
        "tune": _tune(
            name, trials, next((each for each in checks if each.latest and not each.latest.known_items), None)
        ),
        "confirm": _confirm(name, trials[0] if trials else None, main, verdicts),
        "watch": _watch(is_watched=len(days) > 1 and checks[0].status != "silent"),
    }
    steps = [
        Step(name=step, title=title, done=done, text=text, command=join(["searchroc", *words]))
        for step, title in _TITLES.items()
        for done, text, words in [progress[step]]
    ]
    is_broken = bool(checks) and checks[0].status in ("degraded", "insufficient_data")
    return Standing(
        collection=name,
        headline=_headline(checks[0]) if checks else None,
        checks=checks,
        trials=list(trials),
        steps=steps,
        next="failures" if is_broken else next((step.name for step in steps if not step.done), None),
    )


def _urgency(check: RunCheck, *, is_main: bool) -> tuple[bool, ...]:
    """A fault of any engine, then the main engine's worst. Known items come first, since they need no judge."""
    has_known_items = bool(check.latest and check.latest.known_items)
    return (
        check.status != "degraded",
        not is_main,
        check.status != "insufficient_data",
        check.status == "silent",
        not has_known_items,
    )


def _headline(check: RunCheck) -> str:
    """From the figures that need no judge, since a mean over a few judged queries would mislead."""
    run = check.latest
    assert run is not None
    if check.status == "degraded":
        return f"Search has got worse: “{run.engine}” fails its test on {run.query_set}."
    subject = f"On {run.ran_at.day} {run.ran_at:%b %Y} the" if check.status == "silent" else "The"
    subject += f" engine “{run.engine}”"
    if run.failed_queries == run.queries:
        return f"{subject} answered no query in its latest run."
    if check.status == "insufficient_data":
        return f"The test of “{run.engine}” on {run.query_set} cannot tell whether search is well."
    if run.known_items:
        found = f"{round((run.found or 0) * run.known_items):,} of {counted(run.known_items, 'known item')}"
        return f"{subject} found {found} in its top {check.k}."
    answered = run.queries - run.empty_queries - run.failed_queries
    return f"{subject} had results for {answered:,} of {counted(run.queries, 'query', 'queries')}."


def _catalogue(collection: CollectionRow) -> _Progress:
    size = collection.document_count
    text = f"It holds {counted(size, 'record')}." if size else "Upload an export of your records, as MARC or a table."
    return size > 0, text, ["import-documents", collection.name, "records.mrc"]


def _ask(name: str, lead: ScoredRun | None, set_names: list[str]) -> _Progress:
    if not set_names:
        text = "Make known-item queries from the catalogue, or upload a search log, and put them to your engine."
        return False, text, ["queries", "known-items", name, "known-items"]
    set_name = lead.query_set if lead else set_names[0]
    text = f"“{lead.engine}” has answered {set_name}." if lead else f"Put the queries of {set_name} to your engine."
    return lead is not None, text, ["run", name, set_name, "live.toml"]


def _failures(name: str, check: RunCheck | None, *, has_moved_on: bool) -> _Progress:
    if check is None or (run := check.latest) is None:
        return False, "Each query that fails is listed, with the reason.", ["check", name, "--query-set", "SET"]
    words = ["check", name, "--query-set", run.query_set, "--engine", run.engine]
    if check.status in ("degraded", "insufficient_data"):
        return False, f"Find out what happened to “{run.engine}” on {run.query_set}. Mend it, or accept the run.", words
    missed = round((1 - (run.found or 0)) * run.known_items)
    if failing := max(missed, run.empty_queries + run.failed_queries):
        text = f"On {run.query_set}, “{run.engine}” fails {counted(failing, 'query', 'queries')}. Each has its reason."
        return has_moved_on, text, words
    return True, f"“{run.engine}” fails no query of {run.query_set}.", words


def _tune(name: str, trials: list[ScoredRun], on_topics: RunCheck | None) -> _Progress:
    text = f"“{trials[0].engine}” has been tried." if trials else "Let searchroc try other settings of your engine."
    return (
        bool(trials),
        text,
        ["tune", name, on_topics.query_set if on_topics else "SET", "live.toml", "--output", "tuned.toml"],
    )


def _confirm(name: str, trial: ScoredRun | None, main: dict[str, str], verdicts: dict[str, str]) -> _Progress:
    if trial is None:
        text = "Staff judge a sample of results, which shows whether the new settings are better."
        return False, text, ["compare", name, "SET", "live", "tuned"]
    verdict, baseline = verdicts[trial.id], main[trial.query_set]
    text = _VERDICTS[verdict].format(new=trial.engine, old=baseline, set=trial.query_set)
    words = ["compare", name, trial.query_set, baseline, trial.engine]
    return verdict not in ("needs_judgements", "inconclusive"), text, words


def _verdict(service: Service, collection: CollectionRow, baseline: str, trial: ScoredRun, of_set: list[RunRow]) -> str:
    """It is remembered until the set's judgements or runs change."""
    params = RunComparisonParams(baseline=baseline, candidate=trial.id)
    compare = partial(compare_runs, service, collection.name, trial.query_set, params)
    key = ("confirm", collection.name, trial.query_set)
    inputs = version_of_judgements(service, collection.name, trial.query_set), params, of_set
    return service.cache.remembered(key, inputs, lambda: compare().verdict)


def _watch(*, is_watched: bool) -> _Progress:
    text = "The engine is asked day after day." if is_watched else "Ask the engine each night, and be told of a fault."
    return is_watched, text, ["watch", "live.toml"]
