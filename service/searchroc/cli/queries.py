"""Commands that make and manage query sets."""

from collections.abc import Iterable
from typing import Any

import click

from searchroc.cli import calling
from searchroc.cli.calling import Client
from searchroc.cli.loading import FILE_OR_STDIN, file_errors, source
from searchroc.cli.printing import exit_if_json, fault_with_flags, progress_bar, say, say_notes
from searchroc.errors import Fault
from searchroc.schemas.problems import FaultOut
from searchroc.schemas.query_sets import KnownItemOptions, MadeQuerySet, QueryImportOptions, SetQuery
from searchroc.schemas.searches import FromSearchesOptions
from searchroc.wording import counted


@click.group()
def queries() -> None:
    """Make and manage query sets: what to ask a search engine."""


@queries.command("import")
@calling.set_arguments
@click.argument("file", type=FILE_OR_STDIN)
@calling.of(QueryImportOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def import_queries(client: Client, collection: str, query_set: str, file: str, as_json: bool, **options: Any) -> None:
    """Make a query set from a search log or a list.

    FILE is a server log, a plain list, TREC topics, or a table of queries and counts, such as the site-search report of
    Matomo or Google Analytics; - is standard input. Equal wordings merge.
    """
    with file_errors("read"), progress_bar("Sending", "Importing") as progress:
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
@calling.set_arguments
@calling.of(FromSearchesOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def from_searches(client: Client, collection: str, query_set: str, as_json: bool, **options: Any) -> None:
    """Make a query set from the stored searches.

    They are those of `searchroc searches import`, and those that the catalogue sent; all, unless a period is given.
    """
    made = client.queries_from_searches(collection, query_set, **options)
    _show_made(made, collection, "The most asked:", as_json)


@queries.command("known-items")
@calling.set_arguments
@calling.of(KnownItemOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def known_items(client: Client, collection: str, query_set: str, as_json: bool, **options: Any) -> None:
    """Make a query set from the catalogue; it needs no judge.

    It asks for sampled records as a reader would: by title, without accents, by short title, by author and title,
    by ISBN, and with a typo. The same catalogue gives the same queries.
    """
    made = client.make_known_items(collection, query_set, **options)
    kinds = ", ".join(f"{number:,} {kind}" for kind, number in made.kinds.items())
    _show_made(made, collection, f"By kind: {kinds}.", as_json)


@queries.command("list")
@click.argument("collection")
@calling.as_json
@calling.service(default_timeout=60)
def list_sets(client: Client, collection: str, as_json: bool) -> None:
    """List a collection's query sets."""
    found = client.list_query_sets(collection)
    exit_if_json(as_json, found)
    if not found.items:
        say(f"{collection} has no query sets. Make one with `searchroc queries known-items` or `import`.")
    for each in found.items:
        known = f" ({counted(each.known_items, 'known item')})" if each.known_items else ""
        engines = f" of {', '.join(each.engines)}" if each.engines else ""
        say(f"{each.name}: {_queries(each.size)}{known}, {counted(each.runs, 'run')}{engines}")


@queries.command()
@calling.set_arguments
@calling.as_json
@calling.service(default_timeout=60)
def show(client: Client, collection: str, query_set: str, as_json: bool) -> None:
    """Print a set's queries, in its shuffled order."""
    found = client.get_query_set(collection, query_set)
    exit_if_json(as_json, found)
    for query in found.queries:
        say(_line(query))


@queries.command()
@calling.set_arguments
@click.argument("query", required=False)
@click.option("--query-id", metavar="ID", help="Name the query by its id.")
@click.option("--undo", is_flag=True, help="Bring the query back to be judged.")
@calling.service(default_timeout=60)
def skip(client: Client, collection: str, query_set: str, query: str | None, undo: bool, **options: Any) -> None:
    """Mark a query that cannot be judged, so that comparisons pass over it."""
    marked = client.skip_query(collection, query_set, query, skipped=not undo, **options)
    say(f"{marked.query!r} {'is skipped' if marked.skipped else 'is to be judged again'}.")


@queries.command("delete")
@calling.set_arguments
@click.option("--with-runs", is_flag=True, help="Delete the set even though it has runs, and them too.")
@calling.service(default_timeout=600)
def delete_set(client: Client, collection: str, query_set: str, with_runs: bool) -> None:
    """Delete a query set. Judgements stay."""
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
    exit_if_json(as_json, made)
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
