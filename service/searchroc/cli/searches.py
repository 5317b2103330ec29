"""Commands for readers' searches: importing a log, and the director's report on them."""

from pathlib import Path
from typing import Any

import click

from searchroc.cli import calling
from searchroc.cli.calling import Client
from searchroc.cli.loading import FILE, FILE_OR_STDIN, file_errors, show_import, source
from searchroc.cli.printing import exit_if_json, progress_bar, say
from searchroc.schemas.base import Period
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
def import_searches(client: Client, collection: str, file: str, as_json: bool, **options: Any) -> None:
    """Import a log of searches.

    FILE is Apache's, nginx's or Solr's log, UBI queries, or a table with a time, a query and perhaps the hits. It may
    be gzipped; - is standard input. Logs may overlap. No address, user or time of day is stored.
    """
    with file_errors("read"), progress_bar("Sending", "Importing") as progress:
        summary = client.import_searches(collection, source(file), progress=progress, **options)
    exit_if_json(as_json, summary)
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
def report(client: Client, collection: str, output: str, **options: Any) -> None:
    """Write a page for the director.

    It is one HTML file, on a period against the period before. Without a period, it is about the last 90 days.
    """
    if Path(output).suffix.lower() in (".pdf", ".docx", ".doc"):
        raise click.UsageError(f"the report is HTML, so {output} would not open; print it to PDF from a browser")
    with file_errors("write", output):
        Path(output).write_text(client.director_report(collection, **options), encoding="utf-8")
    say(f"Wrote {output}. Open it in a browser to read or print it.")
