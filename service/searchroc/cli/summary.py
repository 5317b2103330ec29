"""The `summary` command: how well a collection's search works, on one screen."""

import shutil
import textwrap
from typing import Any

import click

from searchroc.cli import calling
from searchroc.cli.calling import Client
from searchroc.cli.printing import exit_if_json, printable, say, say_table, with_flags
from searchroc.schemas.analyses import Area, ErrorRates
from searchroc.schemas.base import Interval
from searchroc.schemas.decisions import Recommendation
from searchroc.schemas.monitoring import Check
from searchroc.schemas.parameters import AreaParams, ErrorRateParams, RecommendationParams
from searchroc.schemas.standing import Standing
from searchroc.wording import counted


@click.command()
@click.argument("collection")
@calling.of(RecommendationParams)
@calling.as_json
@calling.service(default_timeout=60)
def summary(client: Client, collection: str, as_json: bool, **options: Any) -> None:
    """Show how search is doing, what to do next, and advice on measures.

    The options concern the measures. With --threshold, it gives the error rates there.
    """
    area = client.auc(collection, **calling.those_of(AreaParams, options))
    rates = client.error_rates(collection, **calling.those_of(ErrorRateParams, options))
    advice = client.recommendation(collection, **options)
    standing, readers = client.standing(collection), client.check(collection)
    whole = {"standing": standing, "check": readers, "auc": area, "error_rates": rates, "recommendation": advice}
    exit_if_json(as_json, whole)
    _show_standing(standing, readers)
    say()
    if not (area.sample.reports or area.sample.pending):
        say("There are no reports in this selection, so there is no advice on measures.")
        return
    say("Measures: how searchroc scores the reports. Nothing here changes your engine.")
    _show_sample(rates)
    say()
    say(f"Recommendation: {_verdict(advice)}")
    for paragraph in advice.explanation.split("\n\n"):
        _show_paragraph(paragraph)
        say()
    shows_rates = options["threshold"] is not None
    say_table(_areas(area) + (_rates(rates) if shows_rates else []), right=(1,))
    if messages := dict.fromkeys(
        note.message for answer in (area, *[rates] * shows_rates, advice) for note in answer.notes
    ):
        say()
        say("Notes")
        for message in messages:
            _show_paragraph(f"- {with_flags(message)}", indent="  ")


def _show_standing(standing: Standing, readers: Check) -> None:
    is_worse = readers.search_is_worse and not any(check.status == "degraded" for check in standing.checks)
    _show_paragraph(
        "Readers' answers show that search has got worse."
        if is_worse
        else standing.headline or "No engine has been tested yet."
    )
    lines = [(f"{check.engine} on {check.query_set}", check.status, check.reasons) for check in standing.checks]
    lines += [("Readers' answers", readers.status, readers.reasons)] * bool(readers.last_report_at)
    for subject, status, reasons in lines:
        _show_paragraph(f"- {subject}: {status.replace('_', ' ')}. {with_flags(' '.join(reasons[:1]))}", indent="  ")
    for step in standing.steps:
        if step.name == standing.next:
            say()
            _show_paragraph(f"Next: {step.title.lower()}. {step.text}")
            say(f"  {step.command}")


def _show_sample(rates: ErrorRates) -> None:
    sample = rates.sample
    queries = counted(sample.queries or 0, "query", "queries")
    say(
        f"{rates.collection}: {counted(sample.reports, 'report')} on {queries}; {sample.relevant:,} relevant, "
        f"{sample.non_relevant:,} not; {sample.pending:,} more pending"
    )
    say(f"Measure {rates.measure}, N = {sample.dimensions or 0:,}")


def _row(label: str, value: float | None, interval: Interval | None, spec: str, remark: str) -> tuple[str, ...]:
    if value is None:
        return label, "-", "-", ""
    return label, format(value, spec), " to ".join(format(end, spec) for end in interval or ()) or "-", remark


def _areas(area: Area) -> list[tuple[str, ...]]:
    return [
        ("", "value", f"{100 * area.confidence:g}% interval", ""),
        _row("Area under the ROC curve", area.auc, area.interval, ".3f", "" if area.rough else area.grade or ""),
        _row("Area within queries", area.within_query_auc, None, ".3f", ""),
    ]


def _rates(rates: ErrorRates) -> list[tuple[str, ...]]:
    false_matches = f"{rates.false_matches or 0:,} of {rates.sample.non_relevant:,}"
    misses = f"{rates.false_non_matches or 0:,} of {rates.sample.relevant:,}"
    return [
        _row("False match rate", rates.fmr, rates.fmr_interval, ".1%", false_matches),
        _row("False non-match rate", rates.fnmr, rates.fnmr_interval, ".1%", misses),
    ]


def _verdict(advice: Recommendation) -> str:
    if advice.verdict not in ("switch", "keep"):
        return advice.verdict.replace("_", " ")
    # Every digit of the threshold, so that it can be sent back.
    return f"{advice.verdict} (measure {advice.measure}, threshold {advice.threshold})"


def _show_paragraph(text: str, indent: str = "") -> None:
    width = max(40, min(100, shutil.get_terminal_size().columns))
    for line in textwrap.wrap(printable(text), width, subsequent_indent=indent, break_on_hyphens=False):
        say(line)
