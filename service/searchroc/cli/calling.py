"""Gives a command its client, and turns the client's errors into sentences."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from searchroc.cli.printing import with_flags

if TYPE_CHECKING:
    from searchroc.client import Client, ClientError


@contextmanager
def connected(options: dict[str, Any]) -> Iterator["Client"]:
    """Takes the service's flags out of `options`, which leaves the route's parameters."""
    from searchroc.client import Client, ClientError

    url, key, timeout = options.pop("url"), options.pop("key"), options.pop("timeout")
    if url == "":  # an unset shell variable must not send the data to the default service
        raise click.ClickException("--url is empty; give the service's address")
    try:
        with Client(url, key, timeout=timeout, import_timeout=timeout) as client:
            yield client
    except ClientError as error:
        raise click.ClickException(_sentence(error)) from error
    except UnicodeEncodeError as error:
        raise click.ClickException("an argument is not valid text; check the terminal's encoding") from error


def _sentence(error: "ClientError") -> str:
    if error.code == "unauthenticated":
        return f"{error.detail.partition(', sent as')[0]}; give one with --key or SEARCHROC_KEY"
    if error.code == "internal_error":
        return f"{error.detail}: {getattr(error, 'request_id', None)}"
    return with_flags(error.detail)
