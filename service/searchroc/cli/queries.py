"""Commands for what is asked and answered: query sets, their runs, and readers' searches with the report on them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from searchroc.cli import calling
from searchroc.cli.calling import connected
from searchroc.cli.loading import FILE, FILE_OR_STDIN, file_errors, show_import, source
from searchroc.cli.printing import fault_with_flags, progress_bar, say, say_json, say_notes
from searchroc.errors import Fault
from searchroc.schemas.base import Period
from searchroc.schemas.problems import FaultOut
from searchroc.schemas.query_sets import KnownItemOptions, MadeQuerySet, QueryImportOptions, SetQuery
from searchroc.schemas.runs import RunImportOptions, RunImportSummary, RunListOptions, RunSummary
from searchroc.schemas.searches import FromSearchesOptions, SearchImportOptions
from searchroc.wording import counted

_SET_ARGUMENTS = calling.together(click.argument("collection"), click.argument("query_set", metavar="SET"))


@click.group()
def queries() -> None:
    """Make and manage query sets: what to ask a search engine."""


@queries.command("import")
@_SET_ARGUMENTS
@click.argument("file", type=FILE_OR_STDIN)
@calling.of(QueryImportOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def import_queries(collection: str, query_set: str, file: str, as_json: bool, **options: Any) -> None:
    """Make a query set from a search log or a list.

    FILE is a server log, a plain list, TREC topics, or a table of queries and counts, such as the site-search report of
    Matomo or Google Analytics; - is standard input. Equal wordings merge.
    """
    with connected(options) as client, file_errors("read"), progress_bar("Sending", "Importing") as progress:
        made = client.import_queries(collection, query_set, source(file), progress=progress, **options)
    steps = {
        "merged with an equal one": made.merged,
        "below --min-count": made.below_min_count,
        "not in the sample": made.not_sampled,
        "bad and skipped": made.skipped,
    }
    read_as = ", ".join(filter(None, [made.format, made.encoding]))
    taken = "".join(f", {number:,} {step}" for step, number in steps.items() if number)
    detail = f"{counted(made.rows + made.skipped, 'row')} read (as {read_as}){taken}."
    _show_made(made, collection, detail, as_json, made.errors)


@queries.command("from-searches")
@_SET_ARGUMENTS
@calling.of(FromSearchesOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def from_searches(collection: str, query_set: str, as_json: bool, **options: Any) -> None:
    """Make a query set from the stored searches.

    They are those of `searchroc searches import`, and those that the catalogue sent; all, unless a period is given.
    """
    with connected(options) as client:
        made = client.queries_from_searches(collection, query_set, **options)
    _show_made(made, collection, "The most asked:", as_json)


@queries.command("known-items")
@_SET_ARGUMENTS
@calling.of(KnownItemOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def known_items(collection: str, query_set: str, as_json: bool, **options: Any) -> None:
    """Make a query set from the catalogue; it needs no judge.

    It asks for sampled records as a reader would: by title, without accents, by short title, by author and title,
    by ISBN, and with a typo. The same catalogue gives the same queries.
    """
    with connected(options) as client:
        made = client.make_known_items(collection, query_set, **options)
    kinds = ", ".join(f"{number:,} {kind}" for kind, number in made.kinds.items())
    _show_made(made, collection, f"By kind: {kinds}.", as_json)


@queries.command("list")
@click.argument("collection")
@calling.as_json
@calling.service(default_timeout=60)
def list_sets(collection: str, as_json: bool, **options: Any) -> None:
    """List a collection's query sets."""
    with connected(options) as client:
        found = client.list_query_sets(collection)
    if as_json:
        say_json(found)
        return
    if not found.items:
        say(f"{collection} has no query sets. Make one with `searchroc queries known-items` or `import`.")
    for each in found.items:
        known = f" ({counted(each.known_items, 'known item')})" if each.known_items else ""
        engines = f" of {', '.join(each.engines)}" if each.engines else ""
        say(f"{each.name}: {_queries(each.size)}{known}, {counted(each.runs, 'run')}{engines}")


@queries.command()
@_SET_ARGUMENTS
@calling.as_json
@calling.service(default_timeout=60)
def show(collection: str, query_set: str, as_json: bool, **options: Any) -> None:
    """Print a set's queries, in its shuffled order."""
    with connected(options) as client:
        found = client.get_query_set(collection, query_set)
    if as_json:
        say_json(found)
        return
    for query in found.queries:
        say(_line(query))


@queries.command()
@_SET_ARGUMENTS
@click.argument("query", required=False)
@click.option("--query-id", metavar="ID", help="Name the query by its id.")
@click.option("--undo", is_flag=True, help="Bring the query back to be judged.")
@calling.service(default_timeout=60)
def skip(collection: str, query_set: str, query: str | None, undo: bool, **options: Any) -> None:
    """Mark a query that cannot be judged, so that comparisons pass over it."""
    with connected(options) as client:
        marked = client.skip_query(collection, query_set, query, skipped=not undo, **options)
    say(f"{marked.query!r} {'is skipped' if marked.skipped else 'is to be judged again'}.")


@queries.command("delete")
@_SET_ARGUMENTS
@click.option("--with-runs", is_flag=True, help="Delete the set even though it has runs, and them too.")
@calling.service(default_timeout=600)
def delete_set(collection: str, query_set: str, with_runs: bool, **options: Any) -> None:
    """Delete a query set. Judgements stay."""
    with connected(options) as client:
        runs = len(client.list_runs(collection, query_set).items)
        if runs and not with_runs:
            raise click.ClickException(f"{query_set} has {counted(runs, 'run')}; add --with-runs to delete those too")
        client.delete_query_set(collection, query_set)
    say(f"Deleted {query_set}{' and its ' + counted(runs, 'run') if runs else ''}.")


def _queries(number: int) -> str:
    return counted(number, "query", "queries")


def _line(query: SetQuery) -> str:
    facts = [
        query.query_id and f"id {query.query_id}",
        query.count is not None and f"asked {counted(query.count, 'time')}",
        query.kind,
        query.wanted and (f"wants {query.wanted[0]}" if len(query.wanted) == 1 else f"{len(query.wanted)} records fit"),
        query.skipped and "skipped",
    ]
    told = ", ".join(fact for fact in facts if isinstance(fact, str))
    return f"{query.query}  ({told})" if told else query.query


def _show_made(made: MadeQuerySet, collection: str, detail: str, as_json: bool, bad: Iterable[FaultOut] = ()) -> None:
    if as_json:
        say_json(made)
        return
    verb = "Dry run, nothing stored: the query set" if made.dry_run else "The query set"
    holds = "would hold" if made.dry_run else "holds"
    instead = ", in place of its earlier ones" if made.replaced else ""
    say(f"{verb} {made.name} {holds} {_queries(made.size)}{instead}. {detail}")
    for query in made.preview:
        say(f"  {_line(query)}")
    if more := made.size - len(made.preview):
        say(f"  and {more:,} more")
    say_notes(made.notes)
    for fault in bad:
        say(f"Skipped {fault_with_flags(Fault(**dict(fault)))}")
    if not made.dry_run:
        say(f"Next, ask your engine: searchroc run {collection} {made.name} ENGINE.toml")


@click.group()
def searches() -> None:
    """Count what readers searched for, day by day."""


@searches.command("import")
@click.argument("collection")
@click.argument("file", type=FILE_OR_STDIN)
@click.option("--clicks", type=FILE, help="UBI: the events that go with the queries.")
@calling.of(SearchImportOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def import_searches(collection: str, file: str, as_json: bool, **options: Any) -> None:
    """Import a log of searches.

    FILE is Apache's, nginx's or Solr's log, UBI queries, or a table with a time, a query and perhaps the hits. It may
    be gzipped; - is standard input. Logs may overlap. No address, user or time of day is stored.
    """
    with connected(options) as client, file_errors("read"), progress_bar("Sending", "Importing") as progress:
        summary = client.import_searches(collection, source(file), progress=progress, **options)
    if as_json:
        say_json(summary)
        return
    counts = [counted(summary.created, "new search", "new searches"), f"{summary.duplicates:,} counted before"]
    if summary.replaced:
        counts.append(f"{summary.replaced:,} counted before that gained their hits or clicks")
    counts.append(f"{counted(summary.skipped, 'line')} skipped")
    show_import(summary, collection, f"{', '.join(counts)}; from {summary.start} to {summary.end}")


@click.command()
@click.argument("collection")
@calling.of(Period)
@click.option("--output", type=click.Path(dir_okay=False), default="report.html", show_default=True, help="The file.")
@calling.service(default_timeout=600)
def report(collection: str, output: str, **options: Any) -> None:
    """Write a page for the director.

    It is one HTML file, on a period against the period before. Without a period, it is about the last 90 days.
    """
    if Path(output).suffix.lower() in (".pdf", ".docx", ".doc"):
        raise click.UsageError(f"the report is HTML, so {output} would not open; print it to PDF from a browser")
    with connected(options) as client, file_errors("write", output):
        Path(output).write_text(client.director_report(collection, **options), encoding="utf-8")
    say(f"Wrote {output}. Open it in a browser to read or print it.")


_RUN_ARGUMENTS = calling.together(click.argument("collection"), click.argument("run_id", metavar="RUN"))


@click.group()
def runs() -> None:
    """Import and manage runs: what a search engine answered."""


@runs.command("import")
@_SET_ARGUMENTS
@click.argument("file", type=FILE_OR_STDIN)
@calling.of(RunImportOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def import_run(collection: str, query_set: str, file: str, as_json: bool, **options: Any) -> None:
    """Import a TREC run, or a run saved as JSON.

    A TREC run is ranked as trec_eval ranks it, and its topics are the set's query ids. It is all or nothing, and
    adds no report. - is standard input.
    """
    with connected(options) as client, file_errors("read"), progress_bar("Sending", "Importing") as progress:
        run = client.import_run(collection, query_set, source(file), progress=progress, **options)
    if as_json:
        say_json(run)
        return
    say(f"{'Dry run, nothing stored: a run' if run.dry_run else f'Stored the run {run.id}'} of {_facts(run)}.")
    for each in run.preview if run.dry_run else []:
        say(f"  {each.query}: {', '.join(each.documents) or 'nothing'}")
    say_notes(run.notes)


@runs.command("list")
@_SET_ARGUMENTS
@calling.of(RunListOptions)
@calling.as_json
@calling.service(default_timeout=60)
def list_runs(collection: str, query_set: str, as_json: bool, **options: Any) -> None:
    """List a query set's runs, latest first."""
    with connected(options) as client:
        found = client.list_runs(collection, query_set, **options)
    if as_json:
        say_json(found)
        return
    if not found.items:
        of_engine = f" of {options['engine']}" if options["engine"] else ""
        say(f"{query_set} has no runs{of_engine}. Make one with `searchroc run`.")
    for run in found.items:
        say(f"{run.id}  {_facts(run)}{'  (accepted)' if run.accepted else ''}{'  (retired)' if run.retired else ''}")


@runs.command()
@_RUN_ARGUMENTS
@calling.as_json
@calling.service(default_timeout=60)
def accept(collection: str, run_id: str, as_json: bool, **options: Any) -> None:
    """Make RUN the one that its engine's later runs are checked against.

    RUN is an id, as `searchroc runs list` shows.
    """
    with connected(options) as client:
        run = client.accept_run(collection, run_id)
    if as_json:
        say_json(run)
    else:
        say(f"Runs of {run.engine} on {run.query_set} are checked against {run.id}, of {run.ran_at:%Y-%m-%d}.")


@runs.command("delete")
@_RUN_ARGUMENTS
@calling.service(default_timeout=60)
def delete_run(collection: str, run_id: str, **options: Any) -> None:
    """Delete a run. Judgements stay.

    RUN is an id, as `searchroc runs list` shows.
    """
    with connected(options) as client:
        client.delete_run(collection, run_id)
    say(f"Deleted {run_id}.")


@runs.command()
@click.argument("collection")
@click.argument("engine")
@click.option("--undo", is_flag=True, help="Bring it back.")
@calling.service(default_timeout=60)
def retire(collection: str, engine: str, undo: bool, **options: Any) -> None:
    """Take an engine out of the overview, /metrics and the alarms. Its runs stay."""
    with connected(options) as client:
        done = client.retire_engine(collection, engine, retired=not undo)
    say(f"{done.engine} is {'retired' if done.retired else 'watched again'}. It keeps {counted(done.runs, 'run')}.")


def _facts(run: RunSummary | RunImportSummary) -> str:
    return (
        f"{run.engine}, {run.ran_at:%Y-%m-%d %H:%M} UTC: {counted(run.queries, 'query', 'queries')}, "
        f"{run.empty_queries:,} empty, {run.failed_queries:,} failed, up to {counted(run.depth, 'result')} each"
    )
