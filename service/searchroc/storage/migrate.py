"""Brings a database to this version's schema, and makes a consistent copy of a live SQLite database."""

from pathlib import Path

from sqlalchemy import Connection, exc, inspect, text

from searchroc.errors import Conflict, IncompatibleDatabase, InvalidInput, NotFound
from searchroc.storage.database import Database
from searchroc.storage.tables import metadata

_ADVISORY_LOCK = 0x5EA2C420C
_DUPLICATE_TABLE = "42P07"


def migrations_folder() -> Path:
    package = Path(__file__).parents[1]
    installed = package / "migrations"
    return installed if installed.is_dir() else package.parents[1] / "migrations"


# The newest migration. Reading it off the files' names spares an up-to-date start from loading Alembic.
SCHEMA_REVISION = max(file.name for file in migrations_folder().glob("versions/[0-9]*.py")).partition("_")[0]


def stored_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def migrate(database: Database) -> None:
    """In one transaction and under a lock, so replicas may start together."""
    with database.reading() as connection:
        if stored_revision(connection) == SCHEMA_REVISION:
            return
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config()
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with database.writing() as connection:
        if not database.is_sqlite:
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _ADVISORY_LOCK})
        found = stored_revision(connection)
        if found is not None and found not in known:
            raise IncompatibleDatabase(
                f"the database has schema {found!r}, from a newer searchroc than this one "
                f"(schema {SCHEMA_REVISION}); upgrade searchroc. Nothing was changed"
            )
        if found is None and (taken := set(inspect(connection).get_table_names()) & set(metadata.tables)):
            raise IncompatibleDatabase(
                f"the database has another program's table {min(taken)!r}; give searchroc a database of its own"
            )
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except exc.ProgrammingError as error:
            if getattr(error.orig, "sqlstate", None) != _DUPLICATE_TABLE:
                raise
            raise IncompatibleDatabase(
                "the database has tables newer than its schema, as when an old backup is restored over it; "
                "restore the backup into an empty database. Nothing was changed"
            ) from error


def back_up(database: Database, destination: Path) -> None:
    """The copy appears under its name only once it is whole."""
    if not database.is_sqlite:
        raise InvalidInput("this command copies SQLite databases; back up PostgreSQL with pg_dump")
    if not Path(str(database.url.database)).is_file():
        raise NotFound(f"there is no database at {database.url.database}; name it with --database")
    if destination.exists():
        raise Conflict(f"{destination} exists; remove it or choose another name")
    partial = destination.with_name(destination.name + ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)  # it holds what readers searched for
    try:
        with database.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(partial),))
        partial.replace(destination)
    finally:
        partial.unlink(missing_ok=True)
