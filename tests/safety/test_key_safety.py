"""Keys are safe with no care from the operator."""

from contextlib import closing

import pytest
from pydantic import ValidationError

from searchroc.settings import Settings
from searchroc.storage.database import Database
from tests.compatibility import release, second_release
from tests.safety.helpers import ADMIN_KEY, bearer, client, new_key
from tests.support.app import App
from tests.support.server import Server, ok, refused, run_command


def test_a_collections_keys_end_with_it(keyed_server):
    library, other = keyed_server.new_collection(), keyed_server.new_collection()
    key, others_key = (bearer(new_key(keyed_server, "read", each.name)) for each in (library, other))
    ok(library.request("GET", headers=key))
    ok(library.request("DELETE"), 204)
    refused(keyed_server.new_collection(name=library.name).request("GET", headers=key), 401)
    ok(other.request("GET", headers=others_key))


def test_an_upgrade_revokes_the_keys_of_collections_deleted_before_it(database_url):
    release.restore(database_url, second_release.FIXTURES)
    keys = release.recorded(database_url, second_release.FIXTURES)["keys"]
    with closing(Database(database_url)) as database, database.writing() as connection:
        connection.exec_driver_sql("UPDATE api_keys SET collection = 'deleted' WHERE collection = 'plain'")
    with App(database_url) as app:
        refused(app.http.get("/v1/collections", headers=bearer(keys["plain_only"])), 401)
        ok(app.http.get("/v1/collections", headers=bearer(keys["read"])))


def test_keys_follow_a_renamed_collection(keyed_server):
    library = keyed_server.new_collection()
    key = bearer(new_key(keyed_server, "read", library.name))
    ok(library.request("PATCH", json={"name": f"{library.name}-new"}))
    ok(keyed_server.http.get(f"{library.path}-new", headers=key))
    refused(keyed_server.new_collection(name=library.name).request("GET", headers=key), 403)


def test_a_short_admin_key_is_refused_at_the_start_and_not_repeated(sqlite_url):
    done = run_command("serve", admin_key="hunter2", database_url=sqlite_url, port=0)
    assert done.returncode and "SEARCHROC_ADMIN_KEY" in done.stderr and "20 characters" in done.stderr
    with pytest.raises(ValidationError) as raised:
        Settings(admin_key="hunter2" + " " * 20)
    assert "hunter2" not in done.stderr + str(raised.value)


def test_wrong_keys_are_limited_and_right_ones_are_not_locked_out(sqlite_url):
    with Server(sqlite_url, admin_key=ADMIN_KEY, trusted_proxies="127.0.0.1") as server, client(server) as http:
        statuses = [http.get("/v1/collections", headers=bearer(f"typo-{n}")).status_code for n in range(31)]
        assert statuses == [401] * 30 + [429]
        in_the_form = http.post("/sign-in", data={"key": "typo"})
        assert in_the_form.status_code == 429 and int(in_the_form.headers["retry-after"]) > 0

        ok(http.get("/v1/collections", headers=bearer(ADMIN_KEY)))
        assert http.post("/sign-in", data={"key": ADMIN_KEY}).status_code == 303
        refused(http.get("/v1/collections", headers=bearer("typo") | {"X-Forwarded-For": "192.0.2.1"}), 401)


@pytest.mark.parametrize(
    ("typed", "sent_by_browsers"),
    [
        ("https://library.example:443", "https://library.example"),
        ("HTTP://Library.Example:80/search?q=rice", "http://library.example"),
        ("https://library.example:80/", "https://library.example:80"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("http://[::1]:3000", "http://[::1]:3000"),
        ("capacitor://localhost", "capacitor://localhost"),
        ("*", "*"),
    ],
)
def test_an_origin_is_matched_however_it_is_typed(typed, sent_by_browsers):
    assert Settings(cors_origins=f" {typed}, ").cors_origins == [sent_by_browsers]


def test_an_origin_that_could_never_match_is_refused():
    with pytest.raises(ValidationError, match="write it like https://"):
        Settings(cors_origins="library.example:8080")
