"""Commands that open the database itself."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from searchroc.cli.printing import say

if TYPE_CHECKING:
    from searchroc.access.keys import Role
    from searchroc.settings import Settings
    from searchroc.storage.database import Database

database_option = click.option(
    "--database",
    metavar="URL",
    help="sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME.  [default: sqlite:///searchroc.db; "
    "env: SEARCHROC_DATABASE_URL]",
)


def _settings(**flags: Any) -> "Settings":
    from pydantic import ValidationError

    from searchroc.settings import Settings

    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise click.ClickException(f"SEARCHROC_{str(first['loc'][0]).upper()}: {first['msg']}") from error


@contextmanager
def _opened(url: str | None, *, migrated: bool = True) -> Iterator["Database"]:
    from searchroc.storage.database import Database
    from searchroc.storage.migrate import migrate

    settings = _settings(database_url=url)
    with closing(Database(settings.database_url, timeout=settings.database_timeout)) as database:
        if migrated:
            migrate(database)
        yield database


@click.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="0 picks a free one.  [default: 8000]")
@database_option
@click.option("--demo", is_flag=True, default=None, help="Load a simulated collection named demo.")
def serve(host: str | None, port: int | None, database: str | None, demo: bool | None) -> None:
    """Run the service and its dashboard."""
    settings = _settings(host=host, port=port, database_url=database, demo=demo)
    from searchroc.cli import server

    server.serve(settings)


@click.command()
@database_option
def migrate(database: str | None) -> None:
    """Create or upgrade the database. `serve` does this too."""
    from searchroc.catalogue.reanalysis import reanalyze_after_upgrade
    from searchroc.storage.migrate import SCHEMA_REVISION

    with _opened(database) as opened:
        reanalyze_after_upgrade(opened)
        click.echo(f"The database is at schema {SCHEMA_REVISION}.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@database_option
def backup(file: Path, database: str | None) -> None:
    """Copy a SQLite database to FILE, even while it is in use."""
    from searchroc.storage.migrate import back_up

    with _opened(database, migrated=False) as opened:
        try:
            back_up(opened, file)
        except OSError as error:
            raise click.ClickException(f"cannot write {file}: {error.strerror}") from error
    click.echo(f"Copied to {file}.")


@click.group()
def keys() -> None:
    """Create, list and revoke API keys."""


@keys.command("create")
@click.option(
    "--role",
    required=True,
    type=click.Choice(["admin", "staff", "read", "submit"]),
    help="submit sends readers' answers from a public page; read sees everything; staff also judges and stores runs; "
    "admin may do anything.",
)
@click.option("--collection", metavar="NAME", help="Limit the key to one collection.")
@click.option("--label", help="A reminder of who holds it.")
@database_option
def create_key(role: "Role", collection: str | None, label: str | None, database: str | None) -> None:
    """Print a new key. It is stored hashed, and cannot be shown again."""
    from searchroc.access import keys
    from searchroc.storage import collections

    with _opened(database) as opened:
        with opened.reading() as connection:
            names = {row.name for row in collections.find_all(connection)}
        is_first = not keys.list_keys(opened)
        click.echo(keys.create_key(opened, role, collection, label))
    if is_first and not names:
        # Most often the command was run in another folder than the service.
        where = Path(opened.url.database or "").resolve() if opened.is_sqlite else opened.url
        click.echo(
            f"Note: the key is in {where}, which is empty. If the service has another, give --database.", err=True
        )
    if collection is not None and collection not in names:
        click.echo(f"Note: this database has no collection {collection!r} yet.", err=True)
    if is_first and role != "admin":
        click.echo("Note: every request now needs a key. Make an admin key too.", err=True)


@keys.command("list")
@database_option
def list_keys(database: str | None) -> None:
    """Show each key's id, role and collection."""
    from searchroc.access import keys
    from searchroc.storage.rows import from_micros

    with _opened(database) as opened:
        rows = keys.list_keys(opened)
    say(f"{'id':10}{'role':8}{'collection':20} {'created':12}{'state':9}label")
    for row in rows:
        created, state = f"{from_micros(row.created_at):%Y-%m-%d}", "revoked" if row.revoked_at else "active"
        say(f"{row.id:10}{row.role:8}{row.collection or '(all)':20} {created:12}{state:9}{row.label or ''}".rstrip())


@keys.command("revoke")
@click.argument("key", metavar="ID")
@database_option
def revoke_key(key: str, database: str | None) -> None:
    """Stop a key from working, by its id or the key itself."""
    from searchroc.access import keys

    with _opened(database) as opened:
        click.echo(f"Revoked {keys.revoke_key(opened, key).id}.")
