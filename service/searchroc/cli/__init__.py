"""The `searchroc` command.

A command imports the client, the database or the server only when it runs, to keep --help quick.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
from click.exceptions import NoArgsIsHelpError

from searchroc import __version__
from searchroc.cli import (
    administration,
    check,
    compare,
    corrections,
    explain,
    loading,
    queries,
    run,
    scores,
    searches,
    stored_runs,
    summary,
    tune,
    watch,
)
from searchroc.cli.calling import UNKNOWN
from searchroc.cli.printing import printable
from searchroc.errors import DatabaseUnavailable, SearchrocError


@contextmanager
def _mistakes_as_sentences(root: click.Context) -> Iterator[None]:
    try:
        yield
    except NoArgsIsHelpError:
        raise
    except click.ClickException as error:
        sentence = click.ClickException(printable(error.format_message()))
        # A mistake made before the command is known may be a monitor's, to which 2 means degraded.
        vars(sentence)["exit_code"] = error.exit_code if root.invoked_subcommand else UNKNOWN
        raise sentence from error
    except DatabaseUnavailable as error:
        # Unlike a caller of the API, an operator may see the driver's words, and has no request to send again.
        cause = f" ({error.driver_message})" if error.driver_message else ""
        raise click.ClickException(printable(error.reason + cause)) from error
    except SearchrocError as error:
        raise click.ClickException(printable(error.detail)) from error


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _mistakes_as_sentences(ctx):
            if args and (flag := args[0].partition("=")[0]) in ("--url", "--key"):
                raise click.UsageError(f"put {flag} after the command, as in: searchroc summary NAME {flag} ...")
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _mistakes_as_sentences(ctx):
            return super().invoke(ctx)


_COMMANDS = [
    administration.serve,
    administration.migrate,
    administration.keys,
    administration.backup,
    check.check,
    compare.compare,
    compare.to_judge,
    explain.explain,
    loading.create,
    loading.import_reports,
    loading.import_documents,
    loading.export,
    loading.reanalyze,
    queries.queries,
    searches.report,
    searches.searches,
    run.run,
    stored_runs.runs,
    scores.score,
    scores.scores,
    summary.summary,
    tune.tune,
    corrections.list_imports,
    corrections.undo,
    corrections.list_reports,
    corrections.erase,
    watch.watch,
]


@click.group(cls=_Commands, commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="searchroc")
def main() -> None:
    """Tells a library how well its search works.

    To look around, run `searchroc serve --demo` and open the address that it prints. The commands backup, keys and
    migrate open the database; the others call a service that is running.
    """
