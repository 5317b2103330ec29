"""Gives a command its client and its flags, which are made from the routes' own parameter models."""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import wraps
from typing import Any, Literal, TypeAlias, TypeVar, get_args, get_origin

import click
from pydantic import BaseModel, TypeAdapter, ValidationError

import searchroc
from searchroc.cli.printing import fault_with_flags, with_flags
from searchroc.schemas.base import plain_types

Client: TypeAlias = "searchroc.Client"  # named in quotes, since loading it would slow --help
Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Any], Any]

UNKNOWN = 3
"""The exit status by which a monitoring plugin says that it could not tell."""


@contextmanager
def connected(url: str | None, key: str | None, timeout: int) -> Iterator[Client]:
    """Its failures become sentences that name the command's flags."""
    if url == "":  # an unset shell variable must not send the data to the default service
        raise click.ClickException("--url is empty; give the service's address")
    try:
        with searchroc.Client(url, key, timeout=timeout, import_timeout=timeout) as client:
            yield client
    except searchroc.ClientError as error:
        raise click.ClickException(_sentence(error, has_key=bool(key))) from error
    except UnicodeEncodeError as error:
        raise click.ClickException("an argument is not valid text; check the terminal's encoding") from error


def _sentence(error: "searchroc.ClientError", has_key: bool) -> str:
    if error.code == "unauthenticated":
        return f"{error.detail if has_key else 'this needs a key'}; give one with --key or SEARCHROC_KEY"
    if error.code == "internal_error":
        return f"{error.detail}: {getattr(error, 'request_id', None)}"
    if error.faults and all(fault.line is None for fault in error.faults):  # in the flags, not in a file
        return "; ".join(fault_with_flags(fault).rstrip(".") for fault in error.faults[:3])
    return with_flags(error.detail)


def together(*options: Decorator) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def service(default_timeout: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds the service's flags, and passes the command a client in their place, as its first argument."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @service_flags(default_timeout)
        @wraps(command)
        def with_client(url: str | None, key: str | None, timeout: int, **options: Any) -> None:
            with connected(url, key, timeout) as client:
                command(client, **options)

        return with_client

    return decorate


def service_flags(default_timeout: int) -> Callable[[Command], Command]:
    """Those of `connected`, for a command that connects anew after each long wait for an engine."""
    return together(
        click.option("--url", metavar="URL", help="The service.  [default: http://127.0.0.1:8000; env: SEARCHROC_URL]"),
        click.option("--key", metavar="KEY", envvar="SEARCHROC_KEY", help="An API key.  [env: SEARCHROC_KEY]"),
        click.option(
            "--timeout",
            type=click.IntRange(1, 86_400 * 7),
            default=default_timeout,
            metavar="SECONDS",
            help=f"How long to wait for searchroc to answer.  [default: {default_timeout}]",
        ),
    )


set_arguments = together(click.argument("collection"), click.argument("query_set", metavar="SET"))
as_json = click.option("--json", "as_json", is_flag=True, help="Print the whole answer as JSON.")


def of(model: type[BaseModel], *, without: Container[str] = ()) -> Callable[[Command], Command]:
    """A flag for each field. One that is not typed arrives as None, and so leaves the default to the service."""
    return together(*(_flag(name, model) for name in model.model_fields if name not in without))


def those_of(model: type[BaseModel], options: dict[str, Any]) -> dict[str, Any]:
    """For a command that calls several routes: the options that this one takes."""
    return {name: value for name, value in options.items() if name in model.model_fields}


def valid_text(label: str, text: str, kind: Any) -> str:
    """For a text that reaches an engine before the service could refuse it."""
    try:
        return TypeAdapter[str](kind).validate_python(text)
    except ValidationError as error:
        raise click.UsageError(f"{label}: {error.errors()[0]['msg']}") from None


def _help(name: str, model: type[BaseModel]) -> str:
    """The field's description, in which the model's other fields go by their flags."""
    text = model.model_fields[name].description or ""
    for other in model.model_fields.keys() - {name}:
        text = text.replace(f"`{other}`", f"--{other.replace('_', '-')}")
    return text.replace("`", "")


def _flag(name: str, model: type[BaseModel]) -> Decorator:
    field, text = model.model_fields[name], _help(name, model)
    flag, kinds = (field.alias or name).replace("_", "-"), plain_types(field.annotation)
    if kinds == [bool]:
        spelling = f"--{flag}/--no-{flag}" if field.default else f"--{flag}"
        return click.option(spelling, name, is_flag=True, default=None, help=text)
    if field.default is not None and not field.is_required():
        text += f"  [default: {field.default}]"
    number = kinds[0] if kinds in ([int], [float]) else None
    choices = "|".join(str(choice) for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind))
    metavar = "TIME" if kinds == [datetime] else choices or None
    return click.option(f"--{flag}", name, type=number, metavar=metavar, required=field.is_required(), help=text)
