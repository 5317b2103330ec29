"""An alarm that rings only when readers' answers show that something got worse, and says what."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from searchroc.analyses.cautions.figures import FEWEST_UNITS, error_notes, units_text
from searchroc.analyses.cautions.selection import assumed_threshold_notes
from searchroc.analyses.measured import measured
from searchroc.analyses.monitoring.conditions import ABOUT_SEARCH, Tested, WeeklyAnswers, fall_tests, limit_tests
from searchroc.analyses.monitoring.trend import figures_of, notes_on, of_readers
from searchroc.analyses.selection import Selected, select_all
from searchroc.errors import InvalidInput
from searchroc.schemas.base import Note, duration_of
from searchroc.schemas.monitoring import Check, Condition
from searchroc.schemas.parameters import CheckParams
from searchroc.service import Service
from searchroc.stats.inference import holm
from searchroc.storage.rows import MICROS_A_DAY, to_micros
from searchroc.wording import counted, duration_text

Status = Literal["silent", "insufficient_data", "degraded", "ok"]

DEFAULT_WINDOW, DEFAULT_BASELINE = "7d", "90d"


def check(service: Service, name: str, params: CheckParams) -> Check:
    _check_choice(params)
    if params.from_ is None and params.last is None:
        params = params.model_copy(update={"last": DEFAULT_WINDOW})
    arrived = select_all(service, name, of_readers(params))
    assert arrived.start is not None
    baseline, end = params.baseline or DEFAULT_BASELINE, arrived.end or datetime.now(UTC)
    baseline_end = arrived.start - timedelta(microseconds=0 if params.last else 1)
    earlier = arrived.with_params(from_=None, last=baseline, to=baseline_end)
    window, before = arrived.having(arrived.measures), earlier.having(arrived.measures)
    now, then = figures_of(window, params.confidence), figures_of(before, params.confidence)
    answers, earlier_answers = _answers_until(arrived, end), _answers_until(earlier, baseline_end)

    tests = limit_tests(answers, params, now)
    notes = notes_on(answers, window) + assumed_threshold_notes(window) + _rate_limit_notes(window, params)
    if (held := len(earlier_answers.every)) >= max(1, params.min_reports) or params.baseline:
        tests += fall_tests(answers, earlier_answers, now, then, params.min_reports)
        notes += _pending_notes(window, before) + earlier_answers.flood_notes()
    else:
        length = duration_text(duration_of(baseline))
        message = f"The {length} before the window hold {counted(held, 'report')}: too few to compare with."
        notes.append(Note(code="no_baseline", message=message))
    # A better engine can lower the measure's AUC, so that fall counts only when it is asked for.
    chosen = set(params.conditions or (each.name for each in tests if each.name != "auc_fell"))
    tests = _with_failures_marked([each for each in tests if each.name in chosen], params)
    last_report = arrived.with_params(from_=None, last=None).last_report_at
    status, reasons = _silence(arrived, params, end, last_report) or _verdict(window, params, tests, answers)
    return Check(
        **window.echo(
            threshold=window.threshold, baseline=baseline, conditions=[Condition(**vars(each)) for each in tests]
        ),
        status=status,
        search_is_worse=status == "degraded" and any(each.failed and each.name in ABOUT_SEARCH for each in tests),
        reasons=reasons,
        last_report_at=last_report,
        window=now,
        before=then,
        notes=notes,
    )


def _answers_until(selected: Selected, end: datetime) -> WeeklyAnswers:
    """Weeks are counted back from the end, so that a window of seven days is one week."""
    last = to_micros(end)
    return WeeklyAnswers(selected, lambda times: (last - times).clip(0) // (7 * MICROS_A_DAY))


def _check_choice(params: CheckParams) -> None:
    if params.origin == "click":
        raise InvalidInput.at("origin", "clicks follow a result's rank more than its worth, so the check takes none")
    for name in params.conditions or ():
        if getattr(params, name, True) is None:
            raise InvalidInput.at("conditions", f"{name} needs its limit; give `{name}` too")


def _with_failures_marked(tests: list[Tested], params: CheckParams) -> list[Tested]:
    adjusted = holm([test.p_value for test in tests])
    return [
        replace(test, failed=p_value is not None and p_value <= params.false_alarm_rate)
        for test, p_value in zip(tests, adjusted, strict=True)
    ]


def _pending_notes(window: Selected, before: Selected) -> list[Note]:
    if not window.summary.pending and not before.summary.pending:
        return []
    message = (
        "Unlike the other figures, the tests of the share relevant and the order count pending reports: "
        f"{window.summary.pending:,} in the window and {before.summary.pending:,} before it."
    )
    return [Note(code="pending_reports", message=message)]


def _rate_limit_notes(window: Selected, params: CheckParams) -> list[Note]:
    if params.max_fmr is None and params.max_fnmr is None:
        return []
    notes = error_notes(window, measured(window).errors_at(window.threshold))
    return [note for note in notes if note.code in ("few_queries", "degenerate_threshold")]


def _silence(
    window: Selected, params: CheckParams, end: datetime, last_report: datetime | None
) -> tuple[Status, list[str]] | None:
    source = "" if params.engine is None else f" from the engine {params.engine!r}"
    if last_report is None:
        if window.params.origin == "reader" and window.with_params(from_=None, last=None, origin=None).last_report_at:
            return "silent", [f"No reader's report{source} has arrived, only staff judgements."]
        return "silent", [f"No report{source} has arrived."]
    quiet = max(timedelta(), min(end, datetime.now(UTC)) - last_report)
    if (
        quiet > duration_of(params.max_silence)
        if params.max_silence
        else not window.summary.reports + window.summary.pending
    ):
        allowed = f"more than the {params.max_silence} allowed" if params.max_silence else "before the window began"
        return "silent", [
            f"The last report{source} is {duration_text(quiet)} old ({last_report:%Y-%m-%d %H:%M} UTC), {allowed}."
        ]
    return None


def _verdict(
    window: Selected, params: CheckParams, tests: list[Tested], answers: WeeklyAnswers
) -> tuple[Status, list[str]]:
    needs_measure = not params.conditions or not set(params.conditions) <= set(ABOUT_SEARCH)
    arrived = answers.measured if needs_measure else answers.every
    reports = len(arrived.counted)
    enough = reports >= max(1, params.min_reports)
    if failed := [each for each in tests if each.failed and (enough or each.name in ABOUT_SEARCH)]:
        return "degraded", [each.sentence() for each in failed] + _meaning(window, failed)
    held = counted(reports, "report")
    if needs_measure and window.without_value:
        held += f" with {window.measure.name}"
    if flood := len(arrived) - reports:
        held += f", besides {flood:,} from a query or a reporter that dominates it"
    if not enough:
        pending = window.summary.pending if needs_measure else 0
        waiting = f" Another {pending:,} wait for their documents." if pending else ""
        needed = max(1, params.min_reports)
        return "insufficient_data", [f"The window holds {held}; a verdict needs {needed:,}.{waiting}"]
    if missing := [name for name in params.conditions or () if name not in {each.name for each in tests}]:
        lack = "reports with a rank and each answer" if missing == ["order_fell"] else "reports"
        return "insufficient_data", [f"{missing[0]} cannot be tested: the window or the baseline has too few {lack}."]
    if not tests:
        return "ok", [f"{held} arrived, but there is no limit or earlier period to judge them by."]
    untested = [each for each in tests if each.p_value is None]
    asked_for = [each for each in untested if params.baseline or params.conditions or not each.compares]
    if asked_for or len(untested) == len(tests):
        return "insufficient_data", [each.sentence() for each in asked_for or untested]
    # On so few units a test can hardly ever fail, so its silence about a figure that looks bad means nothing.
    if doubtful := [
        f"{each.sentence()} It rests on only {_units(window, each)}, too few to show whether that is real."
        for each in tests
        if each.units < FEWEST_UNITS and each.p_value is not None and each.looks_worse
    ]:
        return "insufficient_data", doubtful
    return "ok", [each.sentence() for each in tests]


def _meaning(window: Selected, failed: list[Tested]) -> list[str]:
    if any(each.name in ABOUT_SEARCH for each in failed) or not any("auc" in each.name for each in failed):
        return []
    basis = "word overlap" if window.measure.is_counted else window.measure.name
    return [f"That means that {basis} tells less about relevance. It does not show that readers find less."]


def _units(window: Selected, test: Tested) -> str:
    few_people = test.reports.sources < min(FEWEST_UNITS, len(test.reports))
    return counted(test.reports.sources, "reporter") if few_people else units_text(window, test.units)
