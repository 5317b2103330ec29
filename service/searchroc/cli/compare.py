"""The commands that decide between two runs: `compare`, and `to-judge` for the sheet that it may ask for."""

import csv
import io
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.exceptions import Exit

from searchroc.cli import calling
from searchroc.cli.calling import UNKNOWN, connected
from searchroc.cli.check import Plugin
from searchroc.cli.loading import file_errors
from searchroc.cli.printing import say, say_json, say_notes
from searchroc.schemas.run_parameters import QueueParams, RunComparisonParams
from searchroc.wording import counted, percent

if TYPE_CHECKING:
    from searchroc.schemas.run_verdicts import RunComparison

_EXIT_STATUS = {"better": 0, "no_clear_difference": 0, "worse": 2, "needs_judgements": UNKNOWN}
_LISTED = 5


@click.command(cls=Plugin)
@click.argument("collection")
@click.argument("query_set", metavar="SET")
@click.argument("baseline")
@click.argument("candidate")
@calling.of(RunComparisonParams, without=("baseline", "candidate"))
@calling.as_json
@calling.service(default_timeout=120)
def compare(collection: str, query_set: str, as_json: bool, **options: Any) -> None:
    """Tell whether CANDIDATE is better than BASELINE. Each is an engine, for its latest run, or a run's id.

    Exits with 0 for better or no clear difference, and 2 for worse. Exits with 3 if it needs judgements, if the
    candidate failed more queries than could be compared, or for a mistake.
    """
    with connected(options) as client:
        answer = client.compare_runs(collection, query_set, **options)
    if as_json:
        say_json(answer)
    else:
        _describe(answer)
    raise Exit(_exit_status(answer))


def _exit_status(answer: "RunComparison") -> int:
    # A verdict passes over failed queries, but a build must not pass a candidate that hardly answered.
    hardly_answered = answer.candidate_failed > answer.queries
    return _EXIT_STATUS[answer.verdict] or (UNKNOWN if hardly_answered else 0)


def _describe(answer: "RunComparison") -> None:
    say(f"{answer.verdict.upper()} {answer.collection}/{answer.query_set}: {answer.explanation}")
    if answer.changed and answer.overlap is not None and answer.d_k is not None:
        say(
            f"The top {answer.k} changed for {percent(answer.changed)} of the queries; the lists share "
            f"{percent(answer.overlap)} of their results, and their d_k is {answer.d_k:.2f}."
        )
    for title, sign in (("Greatest losses:", -1), ("Greatest wins:", 1)):
        moved = [(sign * each.difference, each) for each in answer.differences if sign * each.difference >= 0.0005]
        if moved:
            say(title)
        for _, each in sorted(moved, key=lambda pair: -pair[0])[:_LISTED]:
            say(f"  {each.difference:+.3f}  {each.query:.100}")
    say_notes(answer.notes)
    if answer.judgements_needed:
        names = f"{answer.collection} {answer.query_set} {answer.baseline.id} {answer.candidate.id}"
        say(f"For a sheet to fill in: searchroc to-judge {names} --k {answer.k} --output sheet.csv")


@click.command("to-judge")
@click.argument("collection")
@click.argument("query_set", metavar="SET")
@click.argument("baseline", metavar="RUN")
@click.argument("candidate", metavar="[OTHER_RUN]", required=False)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A new file; else the screen.")
@calling.of(QueueParams, without=("baseline", "candidate", "format"))
@calling.service(default_timeout=120)
def to_judge(collection: str, query_set: str, output: Path | None, **options: Any) -> None:
    """Write the results that wait for a judge as a CSV sheet.

    Name one run, or two that are being compared. Each is an engine, for its latest run, or a run's id.

    Fill in its grades, from 0 (useless) to 3 (just right), and import it with `searchroc import`.
    """
    with connected(options) as client:
        sheet = client.to_judge_csv(collection, query_set, **options)
    if output is None:
        click.echo(sheet.encode(), nl=False)
        return
    # Never over a sheet that holds an afternoon's grades.
    with file_errors("create", str(output)), output.open("xb") as file:
        file.write(sheet.encode())
    if results := len(list(csv.DictReader(io.StringIO(sheet, newline="")))):
        say(f"Wrote {counted(results, 'result')} to {output}. Fill in the column grade, from 0 to 3, then:")
        say(f"  {shlex.join(['searchroc', 'import', collection, str(output)])}")
    else:
        say(f"No result is free to be judged, so {output} holds only the header.")
