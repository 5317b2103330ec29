"""The `summary` command: how well a collection's search works, on one screen."""

import shutil
import textwrap
from typing import Any

import click

from searchroc.cli import calling
from searchroc.cli.calling import connected
from searchroc.cli.printing import printable, say, say_json, say_table, with_flags
from searchroc.schemas.analyses import Area, ErrorRates
from searchroc.schemas.base import Interval
from searchroc.schemas.decisions import Recommendation
from searchroc.schemas.parameters import AreaParams, ErrorRateParams, RecommendationParams
from searchroc.wording import counted


@click.command()
@click.argument("collection")
@calling.of(RecommendationParams)
@calling.as_json
@calling.service(default_timeout=60)
def summary(collection: str, as_json: bool, **options: Any) -> None:
    """Show the recommendation, the area and the error rates."""
    with connected(options) as client:
        area = client.auc(collection, **calling.those_of(AreaParams, options))
        rates = client.error_rates(collection, **calling.those_of(ErrorRateParams, options))
        advice = client.recommendation(collection, **options)
    if as_json:
        say_json({"auc": area, "error_rates": rates, "recommendation": advice})
        return
    _show_sample(rates)
    say()
    say(f"Recommendation: {_verdict(advice)}")
    for paragraph in advice.explanation.split("\n\n"):
        _show_paragraph(paragraph)
        say()
    say("With the current setting")
    say_table(_figures(area, rates), right=(1,))
    if messages := dict.fromkeys(note.message for answer in (area, rates, advice) for note in answer.notes):
        say()
        say("Notes")
        for message in messages:
            _show_paragraph(f"- {with_flags(message)}", indent="  ")


def _show_sample(rates: ErrorRates) -> None:
    sample = rates.sample
    queries = counted(sample.queries or 0, "query", "queries")
    say(
        f"{rates.collection}: {counted(sample.reports, 'report')} on {queries}; {sample.relevant:,} relevant, "
        f"{sample.non_relevant:,} not; {sample.pending:,} more pending"
    )
    say(f"Measure {rates.measure}, threshold {rates.threshold}, N = {sample.dimensions or 0:,}")


def _figures(area: Area, rates: ErrorRates) -> list[tuple[str, ...]]:
    def row(label: str, value: float | None, interval: Interval | None, spec: str, remark: str) -> tuple[str, ...]:
        if value is None:
            return label, "-", "-", ""
        return label, format(value, spec), " to ".join(format(end, spec) for end in interval or ()) or "-", remark

    false_matches = f"{rates.false_matches or 0:,} of {rates.sample.non_relevant:,}"
    misses = f"{rates.false_non_matches or 0:,} of {rates.sample.relevant:,}"
    return [
        ("", "value", f"{100 * rates.confidence:g}% interval", ""),
        row("Area under the ROC curve", area.auc, area.interval, ".3f", "" if area.rough else area.grade or ""),
        row("Area within queries", area.within_query_auc, None, ".3f", ""),
        row("False match rate", rates.fmr, rates.fmr_interval, ".1%", false_matches),
        row("False non-match rate", rates.fnmr, rates.fnmr_interval, ".1%", misses),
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
