"""The `searchroc` command. Heavy imports wait until a command runs, so that --help answers at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
from click.exceptions import NoArgsIsHelpError

from searchroc import __version__
from searchroc.cli import administration, check, loading, summary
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
        vars(sentence)["exit_code"] = error.exit_code if root.invoked_subcommand else check.UNKNOWN
        raise sentence from error
    except SearchrocError as error:
        raise click.ClickException(printable(_for_an_operator(error))) from error


def _for_an_operator(error: SearchrocError) -> str:
    """Unlike a caller of the API, an operator may see the driver's words, and has no request to send again."""
    if not isinstance(error, DatabaseUnavailable):
        return error.detail
    cause = str(error.__cause__ or "").partition("\n")[0]
    return error.detail.partition("; send the request")[0] + (f" ({cause})" if cause else "")


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _mistakes_as_sentences(ctx):
            if args and (flag := args[0].partition("=")[0]) in ("--url", "--key"):
                raise click.UsageError(f"put {flag} after the command, as in: searchroc summary NAME {flag} ...")
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _mistakes_as_sentences(ctx):
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="searchroc")
def main() -> None:
    """Tells a library how well its search works, from readers' relevance reports."""


for _command in (*administration.COMMANDS, *loading.COMMANDS, summary.summary, check.check):
    main.add_command(_command)
