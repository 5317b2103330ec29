"""The backup and restore steps of docs/operations.md, run as they are written there."""

import os
import re
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from searchroc.errors import Conflict, IncompatibleDatabase, InvalidInput, NotFound
from searchroc.storage.database import Database
from searchroc.storage.migrate import back_up, migrate
from tests.compatibility import release
from tests.safety.helpers import report
from tests.safety.recount import assert_equals_recount
from tests.safety.traffic import Traffic
from tests.support.server import Server, environment, ok

pytestmark = pytest.mark.slow

PAGE = Path(__file__).parents[2] / "docs" / "operations.md"


def run_documented(heading, folder, programs=Path(sys.executable).parent, **variables):
    script = re.search(rf"### {heading}\n.*?```sh\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]
    variables = environment() | variables | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=variables, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


def back_up_under_load(server, take_backup):
    """A collection that is still during the backup, with its reports; and one that is being written to."""
    still, busy = server.new_collection(analyzer="plain"), server.new_collection(analyzer="plain")
    with Traffic([server], still.path, writers=1) as before:
        before.wait_for_rounds()
    busy.post(**report(query=["a"], document=["b"], document_id="ana's", reporter="ana"))
    with Traffic([server], busy.path, writers=1) as during:
        during.wait_for_rounds()
        take_backup()
    still.post(**report(document_id="too late"))
    return still, before.expected, busy


def assert_restored(still, expected, busy):
    assert_equals_recount(still, expected)
    assert ok(busy.request("POST", "erase", json={"reporter": "ana"})) == {"erased": 1}
    # Its counts agree with its rows only if the copy shows one moment.
    page, rows = {"next": 0}, []
    while page["next"] is not None:
        page = busy.get("reports", limit=1_000, cursor=page["next"])
        rows += page["items"]
    fields = ("query", "document", "relevant")
    assert_equals_recount(busy, {row["document_id"]: {field: row[field] for field in fields} for row in rows})
    still.post(**report())


def test_sqlite(sqlite_url, tmp_path):
    with Server(sqlite_url) as server:
        state = back_up_under_load(server, lambda: run_documented("Back up SQLite", tmp_path))
        server.stop(signal.SIGKILL)  # leaves a log behind, which must not be replayed onto the copy
        run_documented("Restore SQLite", tmp_path)
        server.restart()
        assert_restored(*state)


def test_postgresql(postgres, tmp_path):
    url = postgres.new_database()
    libpq = {"PGHOST": "127.0.0.1", "PGPORT": str(postgres.port), "PGUSER": "searchroc"}

    def run(heading):
        run_documented(heading, tmp_path, postgres.bin, PGDATABASE=url.rpartition("/")[2], **libpq)

    with Server(url) as server:
        state = back_up_under_load(server, lambda: run("Back up PostgreSQL"))
        server.stop()
        run("Restore PostgreSQL")
        server.database_url = postgres.url("searchroc_restored")
        server.restart()
        assert_restored(*state)


# Runs here what Compose would run in the database's container. The test itself stops and starts the service.
COMPOSE_WITHOUT_DOCKER = """#!/bin/sh
[ "$2" = exec ] || exit 0
shift 3
if [ "$1" = -e ]; then export "$2"; shift 2; fi
shift
exec "$@"
"""


def test_composes_recipe_restores_a_backup_from_before_an_upgrade(postgres, tmp_path):
    (tmp_path / "docker").write_text(COMPOSE_WITHOUT_DOCKER)
    (tmp_path / "docker").chmod(0o755)
    with psycopg.connect(postgres.url("postgres"), autocommit=True) as connection:
        connection.execute("CREATE DATABASE searchroc")
    url, dump = postgres.url("searchroc"), tmp_path / "searchroc.dump"

    def run(heading):
        programs = f"{tmp_path}{os.pathsep}{postgres.bin}"
        run_documented(heading, tmp_path, programs, PGHOST="127.0.0.1", PGPORT=str(postgres.port))

    def collections_at_start():
        with release.serve(url, release.recorded(url)["keys"]["admin"]) as server:
            names = {each["name"] for each in ok(server.http.get("/v1/collections"))["items"]}
            server.new_collection()
            server.stop()
        return names

    release.restore(url)
    run("Back up with Compose")
    backed_up, whole = collections_at_start(), dump.read_bytes()

    dump.write_bytes(whole[: len(whole) // 2])
    run("Restore with Compose")
    assert collections_at_start() > backed_up

    dump.write_bytes(whole)
    over_the_new_tables = [postgres.bin / "pg_restore", "--clean", "--if-exists", f"--dbname={url}", dump]
    subprocess.run(over_the_new_tables, check=True)
    with closing(Database(url)) as database, pytest.raises(IncompatibleDatabase, match="into an empty database"):
        migrate(database)
    run("Restore with Compose")
    assert collections_at_start() == backed_up


def test_a_backup_overwrites_nothing_and_invents_nothing(sqlite_url, tmp_path):
    copy = tmp_path / "copy.db"
    with closing(Database(sqlite_url)) as database:
        with pytest.raises(NotFound):
            back_up(database, copy)
        migrate(database)
        back_up(database, copy)
        assert copy.stat().st_mode & 0o777 == 0o600
        with pytest.raises(Conflict):
            back_up(database, copy)
    with pytest.raises(InvalidInput, match="pg_dump"):
        back_up(Database("postgresql://127.0.0.1/never-opened"), copy)
