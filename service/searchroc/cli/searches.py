"""`searchroc searches`: importing logs, and showing what readers searched."""

from typing import Any

import click

from searchroc.cli import calling
from searchroc.cli.calling import connected
from searchroc.cli.loading import FILE, FILE_OR_STDIN, file_errors, show_import, source
from searchroc.cli.printing import progress_bar, say_json
from searchroc.schemas.searches import SearchImportOptions
from searchroc.wording import counted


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
