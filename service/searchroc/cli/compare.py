"""Commands that compare two runs, and write the sheet of results that a comparison needs judged."""

import csv
import io
import shlex
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click
from click.exceptions import Exit

from searchroc.cli import calling
from searchroc.cli.calling import UNKNOWN, Client
from searchroc.cli.check import Plugin
from searchroc.cli.loading import file_errors
from searchroc.cli.printing import say, say_json, say_notes
from searchroc.schemas.run_parameters import QueueParams, RunComparisonParams
from searchroc.schemas.run_verdicts import Change, RunComparison
from searchroc.schemas.runs import RunSummary
from searchroc.wording import counted, duration_text, percent

_EXIT_STATUS = {"better": 0, "no_clear_difference": 0, "worse": 2}
_LISTED = 5


@click.command(cls=Plugin)
@calling.set_arguments
@click.argument("baseline")
@click.argument("candidate")
@calling.of(RunComparisonParams, without=("baseline", "candidate"))
@calling.as_json
@calling.service(default_timeout=120)
def compare(client: Client, collection: str, query_set: str, as_json: bool, **options: Any) -> None:
    """Tell whether CANDIDATE is better than BASELINE. Each is an engine, for its latest run, or a run's id.

    Exits with 0 for better or no clear difference, 2 for worse, and 3 if it cannot tell, or for a mistake.
    """
    answer = client.compare_runs(collection, query_set, **options)
    if as_json:
        say_json(answer)
    else:
        _describe(answer)
    raise Exit(_EXIT_STATUS.get(answer.verdict, UNKNOWN))


def _describe(answer: RunComparison) -> None:
    say(f"{answer.verdict.upper()} {answer.collection}/{answer.query_set}: {answer.explanation}")
    for line in _about_runs([answer.baseline, answer.candidate], answer, answer.k):
        say(line)
    for title, sign in (("Greatest losses", -1), ("Greatest wins", 1)):
        moved = [each for each in answer.differences if sign * each.difference >= 0.0005]
        listed = sorted(moved, key=lambda each: -sign * each.difference)[:_LISTED]
        if listed:
            say(f"{title}:" if all(each.exact for each in listed) else f"{title}, by the few results that were judged:")
        for each in listed:
            say(f"  {f'{each.difference:+.3f}' if each.exact else '?':>6}  {each.query:.100}")
    say_notes(answer.notes)
    whole_lists = any(each.unjudged_in_whole_lists for each in answer.parts or [answer])
    if answer.judgements_needed or whole_lists:
        runs = _pinned(answer.collection, answer.query_set, [answer.baseline, answer.candidate], answer.k)
        flag = "" if answer.judgements_needed else " --whole-lists"
        say(f"Judge on the dashboard, or on a sheet: searchroc to-judge {runs}{flag} --output sheet.csv")


def _about_runs(runs: list[RunSummary], change: Change | None, k: int) -> Iterator[str]:
    for run in runs:
        age = duration_text(max(datetime.now(UTC) - run.ran_at, timedelta()))
        size = counted(run.queries, "query", "queries")
        yield (
            f"{run.engine!r} ran on {run.ran_at:%Y-%m-%d %H:%M} UTC, {age} ago. It found nothing for "
            f"{run.empty_queries:,} of {size}, and failed on {run.failed_queries:,}."
        )
    if change and change.changed and change.overlap is not None and change.d_k is not None:
        yield (
            f"The top {k} changed for {percent(change.changed)} of the queries; the lists share "
            f"{percent(change.overlap)} of their results, and their d_k is {change.d_k:.2f}."
        )


def _pinned(collection: str, query_set: str, runs: list[RunSummary], k: int) -> str:
    """Arguments that name the runs by id, so that tonight's run cannot change what is being judged."""
    return shlex.join([collection, query_set, *(run.reference for run in runs), "--k", str(k)])


@click.command("to-judge")
@calling.set_arguments
@click.argument("baseline", metavar="RUN")
@click.argument("candidate", metavar="[OTHER_RUN]", required=False)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A new file; else the screen.")
@calling.of(QueueParams, without=("baseline", "candidate", "format"))
@calling.service(default_timeout=120)
def to_judge(client: Client, collection: str, query_set: str, output: Path | None, **options: Any) -> None:
    """Write the results that wait for a judge as a CSV sheet.

    Name one run, or two for the sample that compares them. Each is an engine, for its latest run, or a run's id.

    Fill in its grades, from 0 (useless) to 3 (just right), and import it with `searchroc import`.
    """
    # Without the judge's name, so that this look holds no query.
    looking: dict[str, Any] = options | {"judge": None, "limit": 1}
    queue = client.to_judge(collection, query_set, **looking)
    runs = {side: run for side, run in (("baseline", queue.baseline), ("candidate", queue.candidate)) if run}
    options.update({side: run.reference for side, run in runs.items()})
    sheet = client.to_judge_csv(collection, query_set, **options)
    for line in _about_runs(list(runs.values()), queue.change, queue.k) if queue.comparison else ():
        say(line, err=output is None)
    if output is None:
        click.echo(sheet.encode(), nl=False)
        return
    # Never over a sheet that holds an afternoon's grades.
    with file_errors("create", str(output)), output.open("xb") as file:
        file.write(sheet.encode())
    if results := len(list(csv.DictReader(io.StringIO(sheet, newline="")))):
        say(f"Wrote {counted(results, 'result')} to {output}. Fill in the column grade, from 0 to 3, then:")
        say(f"  {shlex.join(['searchroc', 'import', collection, str(output)])}")
        if queue.comparison:
            say(f"  searchroc compare {_pinned(collection, query_set, list(runs.values()), queue.k)}")
    else:
        say(f"No result is free to be judged, so {output} holds only the header.")
