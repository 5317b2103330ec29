"""Commands that create a collection, and move files in and out of it."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from searchroc.cli import flags
from searchroc.cli.calling import connected
from searchroc.cli.printing import counted, progress_bar, say, say_json, say_notes, with_flags
from searchroc.errors import Fault

if TYPE_CHECKING:
    from searchroc.schemas.files import ImportSummary

_FILE = click.Path(exists=True, dir_okay=False)
_FILE_OR_STDIN = click.Path(exists=True, dir_okay=False, allow_dash=True)

_import_flags = flags.together(
    click.option("--encoding", metavar="NAME", help="Such as utf-8, cp1252 or marc-8, if it is not recognised."),
    click.option("--columns", metavar="FIELD=HEADER,...", help="Which of the file's headers give which fields."),
    click.option("--sheet", metavar="NAME", help="The worksheet of an xlsx file."),
    click.option("--dry-run", is_flag=True, help="Check and count, but store nothing."),
    click.option("--on-error", metavar="fail|skip", help="skip keeps the good rows of a bad file.  [default: fail]"),
    flags.as_json,
    flags.service(default_timeout=3600),
)


@click.command()
@click.argument("name")
@click.option("--analyzer", metavar="NAME", help="plain, keyword, or a language.  [default: english]")
@click.option("--vocabulary", type=_FILE, help="A fixed list of descriptors: UTF-8, one on each line.")
@click.option("--dimensions", type=int, help="The length of the vectors, for a collection of bare vectors.")
@click.option("--measure", metavar="NAME", help="The measure of every analysis.  [default: jaccard]")
@click.option("--threshold", type=float, help="The greatest dissimilarity that matches.  [default: 0.6]")
@click.option("--retention-days", type=int, help="Erase reports older than this.")
@flags.as_json
@flags.service(default_timeout=60)
def create(name: str, vocabulary: str | None, as_json: bool, **options: Any) -> None:
    """Create a collection."""
    terms = None if vocabulary is None else _terms(vocabulary)
    with connected(options) as client:
        made = client.create_collection(name, vocabulary=terms, **options)
    if as_json:
        say_json(made.model_dump(mode="json"))
    else:
        say(f"Created {made.name}: analyzer {made.analyzer}, measure {made.measure}, threshold {made.threshold}.")


@click.command("import")
@click.argument("collection")
@click.argument("file", type=_FILE_OR_STDIN)
@click.option("--format", metavar="NAME", help="csv, tsv, xlsx, jsonl, json, quepid or trec, if it is not recognised.")
@click.option("--min-grade", type=float, help="The lowest grade that counts as relevant.")
@click.option("--topics", type=_FILE, help="TREC: the queries' text.")
@click.option("--run", type=_FILE, help="TREC: an engine's results.")
@click.option("--unjudged", metavar="skip|non_relevant", help="TREC: results that nobody judged.  [default: skip]")
@click.option("--engine", metavar="NAME", help="The engine of rows that name none; it replaces a run's tag.")
@click.option("--source", metavar="NAME", help="Keeps this file's rows and ids apart from any other file's.")
@click.option("--date-order", metavar="day_first|month_first", help="How to read 03/04/2026.")
@_import_flags
def import_reports(collection: str, file: str, as_json: bool, **options: Any) -> None:
    """Import reports from FILE, or from standard input with -.

    It is all or nothing, and importing a file again adds nothing.
    """
    with connected(options) as client, _file_errors("read"), progress_bar("Sending", "Importing") as progress:
        summary = client.import_reports(collection, _source(file), progress=progress, **options)
    _show_import(summary, "report", as_json)


@click.command("import-documents")
@click.argument("collection")
@click.argument("file", type=_FILE_OR_STDIN)
@click.option("--format", metavar="NAME", help="csv, tsv, xlsx, jsonl, json, marcxml or marc, if it is not recognised.")
@click.option("--id-field", metavar="TAG", help="MARC: where the id is, such as 999c.  [default: 001]")
@click.option("--title-fields", metavar="TAGS", help="MARC: where the title is.  [default: 245ab]")
@click.option("--subject-fields", metavar="TAGS", help="MARC: where the subjects are.  [default: 6XX]")
@_import_flags
def import_documents(collection: str, file: str, as_json: bool, **options: Any) -> None:
    """Import the catalogue from FILE, or from standard input with -.

    It is all or nothing. Reports that waited for these documents are scored; others do not change.
    """
    with connected(options) as client, _file_errors("read"), progress_bar("Sending", "Importing") as progress:
        summary = client.import_documents(collection, _source(file), progress=progress, **options)
    _show_import(summary, "document", as_json)


@click.command()
@click.argument("collection")
@click.argument("file", type=click.Path(dir_okay=False, readable=False, allow_dash=True), default="-")
@click.option("--format", metavar="jsonl|csv|trec", help="[default: csv for .csv, trec for .qrels, else jsonl]")
@flags.service(default_timeout=600)
def export(collection: str, file: str, format: str | None, **options: Any) -> None:
    """Export every report to FILE, or to a pipe.

    FILE gets the whole export, or stays as it was.
    """
    if file == "-" and sys.stdout.isatty():
        raise click.UsageError("name a FILE, or pipe the export: readers' text is not safe to show on a terminal")
    if Path(file).suffix.lower() in (".xlsx", ".xls", ".gz", ".zip"):
        raise click.UsageError(f"an export is plain text, so {file} would not open; end the name with .csv or .jsonl")
    target = "the export" if file == "-" else file
    with (
        _unwinding_when_stopped(),
        connected(options) as client,
        _file_errors("write", target),
        progress_bar("Receiving") as progress,
    ):
        destination = sys.stdout.buffer if file == "-" else file
        size = client.export_reports(collection, destination, format=format, progress=progress)
    if file != "-" and Path(file).is_file():
        say(f"Wrote {counted(size, 'byte')} to {file}.")


def _source(file: str) -> str | IO[bytes]:
    return sys.stdin.buffer if file == "-" else file


def _terms(file: str) -> list[str]:
    try:
        with _file_errors("read"):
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
def _file_errors(verb: str, file: str | None = None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # click ends quietly, as `| head` expects
    except OSError as error:
        raise click.ClickException(f"cannot {verb} {file or error.filename or 'the file'}: {error.strerror}") from error


def _show_import(summary: "ImportSummary", noun: str, as_json: bool) -> None:
    if as_json:
        say_json(summary.model_dump(mode="json"))
        return
    counts = [
        f"{counted(summary.created, noun)} created",
        f"{summary.replaced:,} replaced",
        counted(summary.duplicates, "duplicate"),
        f"{summary.skipped:,} skipped",
        f"{summary.pending:,} pending" if noun == "report" else f"{counted(summary.scored, 'pending report')} scored",
    ]
    read_as = ", ".join(filter(None, [summary.format, summary.encoding]))
    say(f"{'Dry run, nothing stored: ' if summary.dry_run else ''}{', '.join(counts)} (read as {read_as}).")
    for fault in summary.errors:
        say(f"Skipped {with_flags(str(Fault(**dict(fault))))}")
    say_notes(summary.notes)


COMMANDS = [create, import_reports, import_documents, export]
