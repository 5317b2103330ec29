"""A database that cannot serve is refused at the start, in one sentence."""

import re
import sqlite3
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import Engine, event, exc

from searchroc.errors import IncompatibleDatabase
from searchroc.storage.database import Database
from tests.support.app import App
from tests.support.server import ok, run_command


def administer(postgres, *statements):
    with psycopg.connect(postgres.url("postgres"), autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


def refusal(url):
    done = run_command("migrate", database_url=url)
    assert done.returncode == 1 and len(done.stderr.splitlines()) <= 2, done.stderr
    return done.stderr


def test_an_old_sqlite(sqlite_url, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 30, 1))
    with pytest.raises(IncompatibleDatabase, match=r"needs 3\.33 or later"):
        Database(sqlite_url)


def test_the_oldest_sqlite_that_is_admitted_is_sent_nothing_newer(sqlite_url, monkeypatch):
    """By SQLite's release notes, RETURNING, DROP COLUMN and MATERIALIZED came in 3.35, and the rest by 3.39."""
    newer = r"RETURNING|DROP COLUMN|MATERIALIZED|->|IS (NOT )?DISTINCT FROM|(RIGHT|FULL)( OUTER)? JOIN|unixepoch"
    monkeypatch.setattr(sqlite3.dbapi2, "sqlite_version_info", (3, 33, 0))  # where SQLAlchemy looks
    sent = set()

    def record(connection, cursor, statement, *_):
        sent.add(statement)

    event.listen(Engine, "before_cursor_execute", record)
    try:
        with App(sqlite_url) as app:
            library = app.new_collection()
            library.import_file("id,title\nb1,Rice", "documents")
            library.import_file("query,document_id,relevant\nrice,b1,yes")
            library.import_file("query_id,query\n1,rice\n2,soil", "query-sets/s")
            library.import_file("1 Q0 b1 1 1 live", "query-sets/s/runs")
            ok(library.request("POST", "erase", json={"query": "rice"}))
    finally:
        event.remove(Engine, "before_cursor_execute", record)
    assert any("INSERT INTO runs" in each for each in sent)
    assert [each for each in sent if re.search(newer, each)] == []


def test_a_faulty_statement_is_not_called_an_outage(sqlite_url):
    with closing(Database(sqlite_url)) as database, pytest.raises(exc.OperationalError), database.reading() as reading:
        reading.exec_driver_sql("SELECT FROM")


def test_sqlite_flushes_past_the_disks_cache(sqlite_url):
    with closing(Database(sqlite_url)) as database, database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


@pytest.mark.slow
def test_a_postgresql_user_who_does_not_own_the_database(postgres):
    url = postgres.new_database()
    administer(postgres, "CREATE ROLE guest LOGIN")
    with psycopg.connect(url) as connection:
        connection.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # the default since PostgreSQL 15
    assert "owner of the database" in refusal(url.replace("searchroc@", "guest@"))


@pytest.mark.slow
def test_a_postgresql_database_without_an_encoding(postgres):
    administer(postgres, "CREATE DATABASE unencoded ENCODING 'SQL_ASCII' TEMPLATE template0")
    assert "--encoding=UTF8" in refusal(postgres.url("unencoded"))
