"""An undo among replicas, kills, keys and the passing of time."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event, func, select, update

from searchroc import limits
from searchroc.access.keys import LOCAL_OPERATOR, create_key, list_keys
from searchroc.imports.undo import undo_import
from searchroc.reports.erasure import apply_all_retention
from searchroc.schemas.files import UndoParams
from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.storage.database import Database
from searchroc.storage.rows import MICROS_A_DAY
from searchroc.storage.tables import earlier_documents, earlier_reports, imports
from tests.support.server import Collection, Server, ok, refused

ROUTES = ("", "auc", "error-rates", "engines", "queries", "mismatches", "trend")
SHEET = "id,query,document,relevant\nr1,soil,rice,yes\n"


def rows(numbers, answer):
    lines = (f"r{n},q{n % 40} soil,d{n % 50},{'yes' if answer(n) else 'no'},{n % 9 + 1},2026-03-01\n" for n in numbers)
    return "id,query,document_id,relevant,rank,date\n" + "".join(lines)


def records(numbers, word):
    return "id,title\n" + "".join(f"d{n},q{n % 7} {word} w{n}\n" for n in numbers)


def everything(collection):
    return collection.request("GET", "export").content, [collection.get(route) for route in ROUTES]


def undo_route(summary):
    return f"imports/{summary['import_id']}"


def kept_rows(service, summary):
    with service.database.reading() as connection:
        counts = (
            select(func.count()).where(table.c.replaced_by == summary["import_id"])
            for table in (earlier_reports, earlier_documents)
        )
        return sum(connection.scalar(count) for count in counts)


@pytest.fixture
def service(server):
    """In this process, on the shared server's database."""
    with closing(Service(Settings(database_url=server.database_url))) as opened:
        yield opened


@pytest.fixture
def library(books):
    books.import_file(records(range(40), "soil"), "documents")
    books.import_file(rows(range(1500), lambda n: n % 3))
    return books


WRONG = {"reports": rows(range(1000, 2500), lambda n: n % 5), "documents": records(range(10, 50), "wrong")}


@pytest.mark.slow
def test_another_replica_shows_an_undo_at_once(library):
    before = everything(library)
    with Server(library.server.database_url) as replica:
        elsewhere = Collection(replica, library.name)
        for kind, content in WRONG.items():
            wrong = library.import_file(content, kind)
            assert everything(elsewhere) == everything(library) != before
            ok(library.request("DELETE", undo_route(wrong)))
            assert everything(elsewhere) == everything(library) == before


UNDO_AND_DIE = """
import os, signal, sys
from sqlalchemy import event
from searchroc.access.keys import LOCAL_OPERATOR
from searchroc.imports.undo import undo_import
from searchroc.schemas.files import UndoParams
from searchroc.service import Service
from searchroc.settings import Settings

url, name, import_id = sys.argv[1:]
service = Service(Settings(database_url=url))
event.listen(service.database.engine, "commit", lambda _: os.kill(os.getpid(), signal.SIGKILL))
undo_import(service, name, int(import_id), UndoParams(), LOCAL_OPERATOR)
"""


@pytest.mark.slow
@pytest.mark.parametrize("kind", WRONG)
def test_a_kill_at_the_last_moment_of_an_undo_leaves_none_of_it(library, kind):
    before = everything(library)
    wrong = library.import_file(WRONG[kind], kind)
    imported = everything(library)
    arguments = library.server.database_url, library.name, str(wrong["import_id"])
    assert subprocess.run([sys.executable, "-c", UNDO_AND_DIE, *arguments]).returncode == -signal.SIGKILL
    assert everything(library) == imported
    ok(library.request("DELETE", undo_route(wrong)))
    assert everything(library) == before


@pytest.mark.parametrize("kind", WRONG)
def test_an_undo_commits_once(library, service, kind):
    wrong, commits = library.import_file(WRONG[kind], kind), []
    event.listen(service.database.engine, "commit", commits.append)
    assert undo_import(service, library.name, wrong["import_id"], UndoParams(), LOCAL_OPERATOR).restored
    assert len(commits) == 1


def test_of_two_undos_at_once_one_is_refused(library):
    route = undo_route(library.import_file(WRONG["reports"]))
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda _: library.request("DELETE", route).status_code, range(2))) == [200, 409]


def test_a_reload_keeps_only_what_it_changed(books, service):
    assert kept_rows(service, books.import_file(records(range(100), "soil"), "documents")) == 0
    reload = records(range(1, 101), "soil").replace("w50", "changed")
    assert kept_rows(service, books.import_file(reload, "documents", remove_missing=True)) == 2


def test_an_old_import_cannot_be_undone_and_keeps_nothing(books, service):
    books.import_file(SHEET)
    old, recent = books.import_file(SHEET.replace("yes", "no")), books.import_file(SHEET)
    with service.database.writing() as connection:
        earlier = imports.c.imported_at - limits.UNDO_DAYS * MICROS_A_DAY
        connection.execute(update(imports).where(imports.c.id == old["import_id"]).values(imported_at=earlier))
    assert f"{limits.UNDO_DAYS} days" in refused(books.request("DELETE", undo_route(old)), 409)
    apply_all_retention(service)
    assert (kept_rows(service, old), kept_rows(service, recent)) == (0, 1)
    ok(books.request("DELETE", "reports/r1"), 204)
    assert kept_rows(service, recent) == 0


@pytest.mark.slow
def test_keys_are_shown_and_staff_touch_only_their_own(sqlite_url):
    with (
        Server(sqlite_url, admin_key="a-long-enough-admin-key-for-tests") as server,
        closing(Database(sqlite_url)) as database,
    ):
        books = server.new_collection()
        staff, public = (
            {"Authorization": f"Bearer {create_key(database, role, None, None)}"} for role in ("staff", "submit")
        )
        key_ids = {row.role: row.id for row in list_keys(database)}
        readers = books.import_file(SHEET)

        def send(**params):
            return books.request("POST", "reports/import", content=SHEET, params=params, headers=staff)

        assert "`origin`" in refused(send(source="judge"), 403)
        assert "reader's report" in refused(send(origin="staff"), 403)
        judged = ok(send(origin="staff", source="judge"))
        ok(
            books.request(
                "POST", "reports", json={"query": "spam", "document": "x", "relevant": False}, headers=public
            ),
            201,
        )
        assert [each["key_id"] for each in books.get("reports")["items"][1:]] == [key_ids["staff"], key_ids["submit"]]
        assert books.get("imports")["items"][0]["key_id"] == key_ids["staff"]

        refused(books.request("DELETE", undo_route(readers), headers=staff), 403)
        assert ok(books.request("DELETE", undo_route(judged), headers=staff))["removed"] == 1
        assert ok(books.request("POST", "erase", json={"key_id": key_ids["submit"]})) == {"erased": 1}
        assert [each["id"] for each in books.get("reports")["items"]] == ["r1"]
