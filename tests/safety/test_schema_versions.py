"""The migrations, and databases that this version must leave alone."""

from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from searchroc.errors import IncompatibleDatabase
from searchroc.storage.database import Database
from searchroc.storage.migrate import SCHEMA_REVISION, migrate, migrations_folder, stored_revision
from searchroc.storage.tables import metadata
from tests.support.server import run_command

# What Alembic's comparison does not see: collations, partial indexes, primary keys and table options.
DEFINITIONS = {
    "sqlite": ["SELECT sql FROM sqlite_master WHERE tbl_name <> 'alembic_version' AND sql IS NOT NULL"],
    "postgresql": [
        "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename <> 'alembic_version'",
        "SELECT concat_ws(' ', table_name, ordinal_position, column_name, data_type, collation_name, column_default) "
        "FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> 'alembic_version'",
    ],
}


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as opened:
        yield opened


def definitions(connection):
    """SQLite spaces a column that was added later otherwise."""
    rows = (row for query in DEFINITIONS[connection.dialect.name] for row in connection.exec_driver_sql(query))
    return {text and "".join(text.split()) for (text,) in rows}


def test_the_stated_revision_is_the_only_head():
    assert ScriptDirectory(str(migrations_folder())).get_heads() == [SCHEMA_REVISION]


def test_the_migrations_build_exactly_the_schema_that_the_code_uses(database):
    migrate(database)
    with database.writing() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, metadata) == []
        migrated = definitions(connection)
        metadata.drop_all(connection)
        metadata.create_all(connection)
        assert migrated == definitions(connection)


def test_a_database_from_a_newer_version_is_refused_unchanged(database, database_url):
    migrate(database)
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    done = run_command("serve", port=0, database_url=database_url)
    assert done.returncode == 1 and "newer searchroc" in done.stderr and "Traceback" not in done.stderr
    with database.reading() as connection:
        assert stored_revision(connection) == "9999"


def test_another_programs_database_is_refused_unchanged(database):
    with database.writing() as connection:
        connection.exec_driver_sql("CREATE TABLE reports (title text)")
    with pytest.raises(IncompatibleDatabase, match="another program"):
        migrate(database)
    with database.reading() as connection:
        assert inspect(connection).get_table_names() == ["reports"]


def test_commits_wait_for_the_disk(database):
    """Killing a process cannot show this, since the operating system's cache outlives it."""
    if not database.is_sqlite:
        with database.writing() as connection:
            connection.exec_driver_sql(f"ALTER DATABASE {database.url.database} SET synchronous_commit = off")
        database.close()
    query, durable = ("PRAGMA synchronous", 2) if database.is_sqlite else ("SHOW synchronous_commit", "on")
    with database.writing() as connection:
        assert connection.exec_driver_sql(query).scalar() == durable
