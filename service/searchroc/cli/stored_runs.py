"""Commands that import, list, accept and delete stored runs, and retire an engine."""

from typing import Any

import click

from searchroc.cli import calling
from searchroc.cli.calling import Client
from searchroc.cli.loading import FILE_OR_STDIN, file_errors, source
from searchroc.cli.printing import exit_if_json, progress_bar, say, say_notes
from searchroc.schemas.runs import RunImportOptions, RunImportSummary, RunListOptions, RunSummary
from searchroc.wording import counted

_RUN_ARGUMENTS = calling.together(click.argument("collection"), click.argument("run_id", metavar="RUN"))


@click.group()
def runs() -> None:
    """Import and manage runs: what a search engine answered."""


@runs.command("import")
@calling.set_arguments
@click.argument("file", type=FILE_OR_STDIN)
@calling.of(RunImportOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def import_run(client: Client, collection: str, query_set: str, file: str, as_json: bool, **options: Any) -> None:
    """Import a TREC run, or a run saved as JSON.

    A TREC run is ranked as trec_eval ranks it, and its topics are the set's query ids. It is all or nothing, and
    adds no report. - is standard input.
    """
    with file_errors("read"), progress_bar("Sending", "Importing") as progress:
        run = client.import_run(collection, query_set, source(file), progress=progress, **options)
    exit_if_json(as_json, run)
    say(f"{'Dry run, nothing stored: a run' if run.dry_run else f'Stored the run {run.id}'} of {_facts(run)}.")
    for each in run.preview if run.dry_run else []:
        say(f"  {each.query}: {', '.join(each.documents) or 'nothing'}")
    say_notes(run.notes)


@runs.command("list")
@calling.set_arguments
@calling.of(RunListOptions)
@calling.as_json
@calling.service(default_timeout=60)
def list_runs(client: Client, collection: str, query_set: str, as_json: bool, **options: Any) -> None:
    """List a query set's runs, latest first."""
    found = client.list_runs(collection, query_set, **options)
    exit_if_json(as_json, found)
    if not found.items:
        of_engine = f" of {options['engine']}" if options["engine"] else ""
        say(f"{query_set} has no runs{of_engine}. Make one with `searchroc run`.")
    for run in found.items:
        say(f"{run.id}  {_facts(run)}{'  (accepted)' if run.accepted else ''}{'  (retired)' if run.retired else ''}")


@runs.command()
@_RUN_ARGUMENTS
@calling.as_json
@calling.service(default_timeout=60)
def accept(client: Client, collection: str, run_id: str, as_json: bool) -> None:
    """Make RUN the one that its engine's later runs are checked against.

    RUN is an id, as `searchroc runs list` shows.
    """
    run = client.accept_run(collection, run_id)
    exit_if_json(as_json, run)
    say(f"Runs of {run.engine} on {run.query_set} are checked against {run.id}, of {run.ran_at:%Y-%m-%d}.")


@runs.command("delete")
@_RUN_ARGUMENTS
@calling.service(default_timeout=60)
def delete_run(client: Client, collection: str, run_id: str) -> None:
    """Delete a run. Judgements stay.

    RUN is an id, as `searchroc runs list` shows.
    """
    client.delete_run(collection, run_id)
    say(f"Deleted {run_id}.")


@runs.command()
@click.argument("collection")
@click.argument("engine")
@click.option("--undo", is_flag=True, help="Bring it back.")
@calling.service(default_timeout=60)
def retire(client: Client, collection: str, engine: str, undo: bool) -> None:
    """Take an engine out of the overview, /metrics and the alarms. Its runs stay."""
    done = client.retire_engine(collection, engine, retired=not undo)
    say(f"{done.engine} is {'retired' if done.retired else 'watched again'}. It keeps {counted(done.runs, 'run')}.")


def _facts(run: RunSummary | RunImportSummary) -> str:
    return (
        f"{run.engine}, {run.ran_at:%Y-%m-%d %H:%M} UTC: {counted(run.queries, 'query', 'queries')}, "
        f"{run.empty_queries:,} empty, {run.failed_queries:,} failed, up to {counted(run.depth, 'result')} each"
    )
