"""Commands that list imports and reports, and take out those that do not belong."""

from typing import Any

import click

from searchroc.cli import calling
from searchroc.cli.calling import Client
from searchroc.cli.printing import exit_if_json, say, say_notes, say_table
from searchroc.schemas.files import IMPORTED, Import, UndoParams
from searchroc.schemas.reports import Erasure, PageParams, ReportPageParams, StoredReport
from searchroc.wording import counted, erased_text

_WIDEST_CELL = 40


@click.command("imports")
@click.argument("collection")
@calling.of(PageParams)
@calling.as_json
@calling.service(default_timeout=60)
def list_imports(client: Client, collection: str, as_json: bool, **options: Any) -> None:
    """List the imports, the latest first."""
    page = client.list_imports(collection, **options)
    exit_if_json(as_json, page)
    if page.items:
        header = ("id", "time (UTC)", "kind", "created", "replaced", "removed", "undo", "key", "label")
        say_table([header, *map(_import_row, page.items)], right=(0, 3, 4, 5))
        _say_next(page.next)
    else:
        say(f"{collection} has no imports to list.")


@click.command()
@click.argument("collection")
@click.argument("import_id", type=int)
@calling.of(UndoParams)
@calling.as_json
@calling.service(default_timeout=3600)
def undo(client: Client, collection: str, import_id: int, as_json: bool, **options: Any) -> None:
    """Take an import back.

    It removes what the import created and restores what it replaced, all or nothing. `searchroc imports` gives the ids.
    """
    undone = client.undo_import(collection, import_id, **options)
    exit_if_json(as_json, undone)
    counts = f"{counted(undone.removed, *IMPORTED[undone.kind])} removed, {undone.restored:,} restored"
    if undone.rescored:
        counts += f", {counted(undone.rescored, 'report')} scored again or pending again"
    say(f"Dry run, nothing changed: {counts}." if undone.dry_run else f"Undid import {undone.import_id}: {counts}.")
    say_notes(undone.notes)


@click.command("reports")
@click.argument("collection")
@calling.of(ReportPageParams)
@calling.as_json
@calling.service(default_timeout=60)
def list_reports(client: Client, collection: str, as_json: bool, **options: Any) -> None:
    """List reports, in order of arrival.

    Only those that meet every filter are listed.
    """
    page = client.list_reports(collection, **options)
    exit_if_json(as_json, page)
    if page.items:
        header = ("time (UTC)", "answer", "query", "document", "engine", "reporter", "key", "id")
        say_table([header, *map(_report_row, page.items)])
        _say_next(page.next)
    else:
        say("No reports were found.")


@click.command()
@click.argument("collection")
@calling.of(Erasure)
@calling.as_json
@calling.service(default_timeout=3600)
def erase(client: Client, collection: str, as_json: bool, **options: Any) -> None:
    """Erase the reports that meet every filter.

    With only --query, that wording also leaves counted searches, query sets and their runs.

    This cannot be undone. Try it with --dry-run first; `searchroc export` with the same filters keeps a copy.
    """
    answer = client.erase_reports(collection, **options)
    exit_if_json(as_json, answer)
    erased = erased_text(answer)
    say(f"Dry run, nothing changed: {erased} would be erased." if answer.dry_run else f"Erased {erased}.")


def _import_row(entry: Import) -> tuple[str, ...]:
    state = "undone" if entry.undone_at else "too old"
    return (
        str(entry.id),
        f"{entry.imported_at:%Y-%m-%d %H:%M}",
        entry.kind,
        *(f"{count:,}" for count in (entry.created, entry.replaced, entry.removed)),
        f"until {entry.undoable_until:%Y-%m-%d}" if entry.undoable_until else state,
        entry.key_id or "-",
        entry.label or " on ".join(filter(None, (entry.engine, entry.query_set))) or "-",
    )


def _report_row(report: StoredReport) -> tuple[str, ...]:
    cells = report.query, report.document_id or report.document, report.engine, report.reporter, report.key_id
    answer = "yes" if report.relevant else "no"
    return f"{report.reported_at:%Y-%m-%d %H:%M}", answer, *map(_cell, cells), report.id


def _cell(value: object) -> str:
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value or "-")
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 3]}..."


def _say_next(cursor: str | None) -> None:
    if cursor:
        say(f"There are more: add --cursor {cursor}")
