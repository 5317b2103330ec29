"""A session has its key's role, and the database says whether it is open."""

import httpx
import pytest
from sqlalchemy import func, select, update

from searchroc.access import keys as sessions
from searchroc.access.keys import KeyRing, create_key
from searchroc.settings import Settings
from searchroc.storage.database import Database
from searchroc.storage.migrate import migrate
from searchroc.storage.rows import now_micros
from searchroc.storage.tables import sessions as table
from tests.dashboard.browsing import ADMIN_KEY
from tests.support.app import App


@pytest.fixture
def database(database_url):
    opened = Database(database_url)
    migrate(opened)
    yield opened
    opened.close()


def known(database, admin_key=ADMIN_KEY):
    return KeyRing(database, Settings(admin_key=admin_key)).load()


def test_a_session_has_the_role_and_collection_of_its_key(database):
    key = create_key(database, "staff", "books")
    token = sessions.open_session(database, known(database), key)
    caller = sessions.session_caller(database, known(database), token)
    assert (caller.role, caller.collection) == ("staff", "books")


def test_a_session_ends_when_it_expires_or_the_admin_key_of_the_settings_changes(database):
    token = sessions.open_session(database, known(database), ADMIN_KEY)
    assert sessions.session_caller(database, known(database), token).role == "admin"
    assert sessions.session_caller(database, known(database, f"another-{ADMIN_KEY}"), token) is None
    with database.writing() as connection:
        assert token.rpartition(".")[2] not in str(connection.execute(select(table)).all())
        connection.execute(update(table).values(expires_at=now_micros()))
    assert sessions.session_caller(database, known(database), token) is None


def test_a_key_keeps_only_its_newest_sessions(database, monkeypatch):
    monkeypatch.setattr(sessions, "SESSIONS_OF_A_KEY", 3)
    keys = known(database)
    tokens = [sessions.open_session(database, keys, ADMIN_KEY) for _ in range(5)]
    assert [bool(sessions.session_caller(database, keys, each)) for each in tokens] == [False] * 2 + [True] * 3
    with database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(table)) == 3


@pytest.mark.slow
def test_signing_out_holds_against_a_copied_cookie_on_every_replica(database_url):
    def status(server, token):
        return httpx.get(server.url, headers={"Cookie": f"searchroc_session={token}"}, trust_env=False).status_code

    with (
        App(database_url, admin_key=ADMIN_KEY) as first,
        App(database_url, admin_key=ADMIN_KEY) as second,
        httpx.Client(base_url=first.url, trust_env=False) as browser,
    ):
        colleague = first.http.post("/sign-in", data={"key": ADMIN_KEY}).cookies["searchroc_session"]
        copied = browser.post("/sign-in", data={"key": ADMIN_KEY}).cookies["searchroc_session"]
        assert status(first, copied) == status(second, copied) == 200
        assert browser.post("/sign-out").status_code == 303
        assert status(first, copied) == status(second, copied) == 401
        assert status(second, colleague) == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://name-before-the-proxy.example"}, 303),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "roc.example", "Origin": "http://roc.example"}, 303),
        ({"X-Forwarded-Host": "roc.example", "Origin": "http://roc.example"}, 303),
        ({"Host": "roc.example", "Origin": "http://roc.example:8080"}, 403),
        ({"Host": "roc.example", "Origin": "http://opac.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_the_guard_reads_where_a_form_came_from(service, headers, status):
    assert service.http.post("/sign-out", headers=headers).status_code == status
