"""The `check` command, and the exit statuses by which a command tells a monitor its verdict."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, cast

import click
from click.exceptions import Exit
from pydantic import BaseModel

from searchroc.cli import calling
from searchroc.cli.calling import UNKNOWN, Client
from searchroc.cli.printing import say, say_json
from searchroc.errors import SearchrocError
from searchroc.schemas.monitoring import Check
from searchroc.schemas.parameters import CheckParams
from searchroc.schemas.run_parameters import RunCheckParams
from searchroc.schemas.run_verdicts import RunCheck

EXIT_STATUS = {"ok": 0, "silent": 1, "degraded": 2, "insufficient_data": UNKNOWN, "retired": 0}


@contextmanager
def _failing_as_unknown() -> Iterator[None]:
    """Click exits with 2 on a usage mistake and Python with 1 on a crash; here those are verdicts."""
    try:
        yield
    except Exit:
        raise
    except (Exception, KeyboardInterrupt) as error:
        with suppress(OSError):  # a full disk under the log may be the failure itself
            cause = error.detail if isinstance(error, SearchrocError) else repr(error)
            say(f"UNKNOWN: {error.format_message() if isinstance(error, click.ClickException) else cause}")
        raise Exit(UNKNOWN) from error


class Plugin(click.Command):
    """A command whose exit status is a verdict, so that any failure of its own exits as UNKNOWN."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failing_as_unknown():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failing_as_unknown():
            return super().invoke(ctx)


@click.command(cls=Plugin)
@click.argument("collection")
@calling.of(CheckParams)
@click.option("--query-set", metavar="SET", help="Check the engine's runs of this set, not the readers' reports.")
@calling.of(RunCheckParams, without=CheckParams.model_fields)
@click.option("--quiet", is_flag=True, help="Print nothing when all is well, so that cron sends no mail.")
@calling.as_json
@calling.service(default_timeout=30)
def check(client: Client, collection: str, query_set: str | None, quiet: bool, as_json: bool, **options: Any) -> None:
    """Tell whether search got worse.

    It compares readers' answers of the last 7 days with those of the 90 days before.

    With --query-set it compares the engine's latest run with its accepted one instead, and a run over 2 days old
    gives the status silent. That check takes only --engine, --k, --unjudged, --max-change, --max-silence and
    --false-alarm-rate.

    Exits with 0 for ok or retired, 1 for silent, 2 for degraded, and 3 for insufficient data, no answer or a mistake.
    """
    from searchroc.outgoing_http import within

    timeout = click.get_current_context().params["timeout"]
    ask: Callable[[], Check | RunCheck]
    if query_set is None:
        ask = partial(client.check, collection, **_only(CheckParams, options, "needs --query-set"))
    else:
        params = _only(RunCheckParams, options, "is about readers' reports, not --query-set")
        ask = partial(client.check_runs, collection, query_set, **params)
    try:
        # With its retries, since a monitor takes a late plugin for a fault.
        answer = cast(Check | RunCheck, within(timeout, ask))
    except TimeoutError:
        raise click.ClickException(f"{client.url} did not answer within {timeout} s (--timeout)") from None
    if not (quiet and EXIT_STATUS[answer.status] == 0):
        if as_json:
            say_json(answer)
        else:
            codes = ", ".join(dict.fromkeys(note.code for note in answer.notes))
            subject = collection if query_set is None else f"{collection}/{query_set}"
            line = f"{answer.status.upper()} {subject}: {' '.join(answer.reasons)}"
            say(f"{line} (notes: {codes})" if codes else line)
    raise Exit(EXIT_STATUS[answer.status])


def _only(model: type[BaseModel], options: dict[str, Any], otherwise: str) -> dict[str, Any]:
    for name, value in options.items():
        if value is not None and name not in model.model_fields:
            raise click.UsageError(f"--{name.strip('_').replace('_', '-')} {otherwise}")
    return calling.those_of(model, options)
