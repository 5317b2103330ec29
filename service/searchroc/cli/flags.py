"""Options that several commands share. Each is named as the route's parameter, and the service checks its value."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Any], Any]


def together(*options: Decorator) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def service(default_timeout: int) -> Callable[[Command], Command]:
    return together(
        click.option("--url", metavar="URL", help="The service.  [default: http://127.0.0.1:8000; env: SEARCHROC_URL]"),
        click.option("--key", metavar="KEY", help="An API key.  [env: SEARCHROC_KEY]"),
        click.option(
            "--timeout",
            type=click.IntRange(1, 86_400 * 7),
            default=default_timeout,
            metavar="SECONDS",
            help=f"How long to wait for an answer.  [default: {default_timeout}]",
        ),
    )


as_json = click.option("--json", "as_json", is_flag=True, help="Print the whole answer as JSON.")

analysis = together(
    click.option("--from", "from_", metavar="TIME", help="The earliest time, such as 2026-03-01."),
    click.option("--to", metavar="TIME", help="The latest time; a bare date includes that day."),
    click.option("--last", metavar="DURATION", help="A period that ends now, or at --to: 36h, 7d."),
    click.option("--engine", metavar="NAME", help="Only this engine's reports."),
    click.option("--max-rank", type=int, help="Only reports with a rank up to this."),
    click.option("--dimensions", type=int, help="Another N than the collection's."),
    click.option("--measure", metavar="NAME", help="Another measure than the collection's."),
    click.option("--threshold", type=float, help="Another threshold than the collection's."),
    click.option("--confidence", type=float, help="The level of every interval.  [default: 0.95]"),
    click.option("--cluster", metavar="query|reporter|none", help="Which reports go together.  [default: query]"),
)
