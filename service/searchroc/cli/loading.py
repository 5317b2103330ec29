"""Commands that create or reanalyse a collection, and move files in and out of it."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import click

from searchroc import limits
from searchroc.cli import calling
from searchroc.cli.calling import Client
from searchroc.cli.printing import exit_if_json, fault_with_flags, progress_bar, say, say_notes
from searchroc.errors import Fault
from searchroc.schemas.collections import NewCollection, ReanalysisOptions
from searchroc.schemas.files import DocumentImportOptions, ImportSummary, ReportImportOptions
from searchroc.schemas.reports import ReportFilters
from searchroc.wording import counted

_RECORDS_SHOWN = 3
FILE = click.Path(exists=True, dir_okay=False)
FILE_OR_STDIN = click.Path(exists=True, dir_okay=False, allow_dash=True)


@click.command()
@click.argument("name")
@calling.of(NewCollection, without=("name", "vocabulary"))
@click.option("--vocabulary", type=FILE, help="A fixed list of descriptors: UTF-8, one on each line.")
@calling.as_json
@calling.service(default_timeout=60)
def create(client: Client, name: str, vocabulary: str | None, as_json: bool, **options: Any) -> None:
    """Create a collection."""
    terms = None if vocabulary is None else _terms(vocabulary)
    made = client.create_collection(name, vocabulary=terms, **options)
    exit_if_json(as_json, made)
    say(f"Created {made.name}: analyzer {made.analyzer}, measure {made.measure}, threshold {made.threshold}.")


@click.command("import")
@click.argument("collection")
@click.argument("file", type=FILE_OR_STDIN)
@calling.of(ReportImportOptions)
@click.option("--topics", type=FILE, help="TREC: the queries' text.")
@click.option("--run", type=FILE, help="TREC: an engine's results.")
@calling.as_json
@calling.service(default_timeout=3600)
def import_reports(client: Client, collection: str, file: str, as_json: bool, **options: Any) -> None:
    """Import readers' answers or staff judgements.

    FILE holds a table, JSON or TREC qrels; - is standard input. It is all or nothing, importing a file again adds
    nothing, and `searchroc undo` takes an import back.
    """
    with file_errors("read"), progress_bar("Sending", "Importing") as progress:
        summary = client.import_reports(collection, source(file), progress=progress, **options)
    _show_import(summary, collection, "report", as_json)


@click.command("import-documents")
@click.argument("collection")
@click.argument("file", type=FILE_OR_STDIN)
@calling.of(DocumentImportOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def import_documents(client: Client, collection: str, file: str, as_json: bool, **options: Any) -> None:
    """Import the catalogue.

    FILE holds MARC, Dublin Core, a table or JSON; - is standard input. It is all or nothing. Reports that waited for
    these documents are scored; others do not change.
    """
    with file_errors("read"), progress_bar("Sending", "Importing") as progress:
        summary = client.import_documents(collection, source(file), progress=progress, **options)
    _show_import(summary, collection, "document", as_json)


@click.command()
@click.argument("collection")
@click.argument("file", type=click.Path(dir_okay=False, readable=False, allow_dash=True), default="-")
@click.option("--format", metavar="jsonl|csv|trec", help="[default: csv for .csv, trec for .qrels, else jsonl]")
@calling.of(ReportFilters)
@calling.service(default_timeout=600)
def export(client: Client, collection: str, file: str, format: str | None, **options: Any) -> None:
    """Export reports to FILE, or to a pipe.

    Without a filter it is every report. FILE gets the whole export, or stays as it was.
    """
    if file == "-" and sys.stdout.isatty():
        raise click.UsageError("name a FILE, or pipe the export: readers' text is not safe to show on a terminal")
    if Path(file).suffix.lower() in (".xlsx", ".xls", ".gz", ".zip"):
        raise click.UsageError(f"an export is plain text, so {file} would not open; end the name with .csv or .jsonl")
    target = "the export" if file == "-" else file
    with _unwinding_when_stopped(), file_errors("write", target), progress_bar("Receiving") as progress:
        destination = sys.stdout.buffer if file == "-" else file
        size = client.export_reports(collection, destination, format=format, progress=progress, **options)
    if file != "-" and Path(file).is_file():
        say(f"Wrote {counted(size, 'byte')} to {file}.")


def source(file: str) -> str | IO[bytes]:
    return sys.stdin.buffer if file == "-" else file


def _terms(file: str) -> list[str]:
    try:
        with file_errors("read"):
            lines = Path(file).read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise click.ClickException(f"{file} is not UTF-8; save it again in that encoding") from error
    return [line.strip() for line in lines if line.strip()]


@contextmanager
def _unwinding_when_stopped() -> Iterator[None]:
    """SIGTERM acts as Ctrl-C does, so that a stopped export removes its partial file."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def file_errors(verb: str, file: str | None = None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # click ends quietly, as `| head` expects
    except OSError as error:
        raise click.ClickException(f"cannot {verb} {file or error.filename or 'the file'}: {error.strerror}") from error


def _show_import(summary: ImportSummary, collection: str, noun: str, as_json: bool) -> None:
    exit_if_json(as_json, summary)
    counts = [
        f"{counted(summary.created, noun)} created",
        f"{summary.replaced:,} replaced",
        counted(summary.duplicates, "duplicate"),
        f"{summary.skipped:,} skipped",
        f"{summary.pending:,} pending" if noun == "report" else f"{counted(summary.scored, 'pending report')} scored",
    ]
    if summary.removed:
        counts.insert(2, f"{summary.removed:,} removed")
    show_import(summary, collection, ", ".join(counts))


def show_import(summary: ImportSummary, collection: str, counts: str) -> None:
    read_as = ", ".join(filter(None, [summary.format, summary.encoding]))
    say(f"{'Dry run, nothing stored: ' if summary.dry_run else ''}{counts} (read as {read_as}).")
    for record in summary.preview[:_RECORDS_SHOWN]:
        fields = (f"{name} {value!r}" for name, value in record.items() if name != "line")
        say(f"Read at line {record['line']}: {', '.join(fields)}")
    for fault in summary.errors:
        say(f"Skipped {fault_with_flags(Fault(**dict(fault)))}")
    say_notes(summary.notes)
    if summary.import_id and (summary.created or summary.replaced or summary.removed):
        say(f"To take it back within {limits.UNDO_DAYS} days: searchroc undo {collection} {summary.import_id}")


@click.command()
@click.argument("collection")
@calling.of(ReanalysisOptions)
@calling.as_json
@calling.service(default_timeout=3600)
def reanalyze(client: Client, collection: str, as_json: bool, **options: Any) -> None:
    """Split the stored reports into words with another analyzer.

    It is all or nothing. Figures can move, so ask for a new recommendation afterwards.
    """
    done = client.reanalyze(collection, **options)
    exit_if_json(as_json, done)
    reports = counted(done.changed, "report")
    if done.dry_run:
        say(f"Dry run, nothing changed: {done.analyzer} would give {reports} other descriptors.")
    else:
        say(f"The analyzer is {done.analyzer}. It gave {reports} other descriptors.")
