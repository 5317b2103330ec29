"""The `searchroc` command. Heavy imports wait until a command runs, so that --help answers at once."""

from typing import Any

import click

from searchroc import __version__
from searchroc.cli import administration
from searchroc.errors import SearchrocError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """A user's mistake is a sentence, not a traceback."""
        try:
            return super().invoke(ctx)
        except SearchrocError as error:
            cause = (
                f" ({str(error.__cause__).splitlines()[0]})"
                if error.code == "database_unavailable" and error.__cause__
                else ""
            )
            raise click.ClickException(error.detail.partition("; send the request")[0] + cause) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="searchroc")
def main() -> None:
    """Tells a library how well its search works, from readers' relevance reports."""


for _command in administration.COMMANDS:
    main.add_command(_command)
