"""Text on its way to a terminal. Much of it quotes files and readers, so none is trusted."""

import json
import re
import shlex
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
from pydantic_core import to_jsonable_python

from searchroc.errors import Fault, respelled

if TYPE_CHECKING:
    from searchroc.schemas.base import Note

# Control characters, line separators, direction overrides, and the surrogates of undecodable file names.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """On one line, with whatever a terminal would obey spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(text: str = "", *, err: bool = False) -> None:
    encoding = getattr(sys.stderr if err else sys.stdout, "encoding", None) or "utf-8"
    click.echo(printable(text).encode(encoding, "backslashreplace").decode(encoding), err=err)


def say_json(value: object) -> None:
    click.echo(json.dumps(to_jsonable_python(value), indent=2))


def exit_if_json(as_json: bool, answer: object) -> None:
    """With --json the answer is all that a command prints."""
    if as_json:
        say_json(answer)
        raise click.exceptions.Exit


def say_table(rows: Sequence[Sequence[str]], *, right: Container[int] = ()) -> None:
    """`right` holds the positions of the columns that align to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.rjust(widths[at]) if at in right else cell.ljust(widths[at]) for at, cell in enumerate(row))
        say("   ".join(cells).rstrip())


def say_notes(notes: Iterable["Note"]) -> None:
    for note in notes:
        say(f"Note: {with_flags(note.message)}")


def with_flags(message: str) -> str:
    """The service names parameters, such as `min_grade=2`; the user of this command types --min-grade 2."""
    return respelled(message, _as_flag)


def fault_with_flags(fault: Fault) -> str:
    return str(fault.respelled(_as_flag))


def _as_flag(parameter: str, value: str | None) -> str | None:
    flag = "--" + parameter.replace("_", "-")
    if not any(flag in each.opts for each in click.get_current_context().command.params):
        return None
    return f"{flag} {shlex.quote(value)}" if value else flag


@contextmanager
def progress_bar(moving: str, afterwards: str = "") -> Iterator[Callable[[int, int | None], None] | None]:
    """Only on a terminal: in a log or in cron's mail a bar is noise."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, SpinnerColumn, TextColumn

    columns = SpinnerColumn(), TextColumn("{task.description}"), BarColumn(), DownloadColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(moving, total=None)

        def advance(done: int, total: int | None) -> None:
            # One short of the total, since a finished task would stop the spinner while the service works.
            bar.update(
                task, completed=done, total=total and total + 1, description=afterwards if done == total else moving
            )

        yield advance
