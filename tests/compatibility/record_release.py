"""Has a release write its fixtures again: `python -m tests.compatibility.record_release 0.2.0`.

It needs git history, PostgreSQL and the release's dependencies. Run it to add data or questions, never to mend a test.
"""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.compatibility import release, second_release
from tests.compatibility.comparing import lasting
from tests.compatibility.made_up_library import COLLECTIONS, fill
from tests.compatibility.questions import QUESTIONS, export
from tests.support.postgres import Postgres
from tests.support.programs import need_program
from tests.support.server import Collection, run_command


def record(new_database):
    url = new_database()
    keys = make_keys(url)
    with release.serve(url, keys["admin"], forked=False) as server:
        fill(server, keys["submit"])
        exports = {
            name: {format: export(Collection(server, name), format) for format in ("jsonl", "csv")}
            for name in COLLECTIONS
        }
    (release.FIXTURES / f"{release.kind_of(url)}.sql").write_text(dump(url), encoding="utf-8")
    answers = {}
    for ask in QUESTIONS:  # some of them write, so each gets a copy of its own
        release.restore(copy := new_database())
        with release.serve(copy, keys["admin"], forked=False) as server:
            answers[ask.__name__] = lasting(ask(server))
    write_answers(release.FIXTURES, url, keys=keys, exports=exports, answers=answers)


def record_second(new_database):
    url = new_database()
    keys = make_keys(url, "staff")
    with release.serve(url, keys["admin"], forked=False) as server:
        second_release.fill(server, keys)
        answers = lasting(second_release.ask(server))
    second_release.FIXTURES.mkdir(exist_ok=True)
    (second_release.FIXTURES / f"{release.kind_of(url)}.sql").write_text(dump(url), encoding="utf-8")
    write_answers(second_release.FIXTURES, url, keys=keys, answers=answers)


def write_answers(folder, url, **recorded):
    text = json.dumps(recorded, ensure_ascii=False, indent=1)
    (folder / f"{release.kind_of(url)}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def make_keys(url, *more_roles):
    def command(*arguments):
        done = run_command("keys", *arguments, "--database", url)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    roles = ("admin", "read", "submit", *more_roles)
    keys = {role: command("create", "--role", role, "--label", "Made up") for role in roles}
    keys["plain_only"] = command("create", "--role", "read", "--collection", "plain")
    keys["revoked"] = command("create", "--role", "admin")
    command("revoke", keys["revoked"])
    return keys


def dump(url):
    if release.kind_of(url) == "sqlite":
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            return "\n".join(connection.iterdump()) + "\n"
    command = [need_program("pg_dump"), "--no-owner", "--rows-per-insert=1000", url]
    lines = subprocess.check_output(command, encoding="utf-8").splitlines()
    # Backslash commands are psql's, and the settings differ between versions of PostgreSQL.
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "\\", "SET ")))


def main(version):
    commit, write = {"0.1.0": (release.COMMIT, record), "0.2.0": (second_release.COMMIT, record_second)}[version]
    with tempfile.TemporaryDirectory() as folder, closing(Postgres()) as postgres:
        os.environ["PYTHONPATH"] = str(release.unpack(Path(folder), commit))  # every `searchroc` below is its own
        write(lambda: f"sqlite:///{tempfile.mkdtemp(dir=folder)}/searchroc.db")
        write(postgres.new_database)


if __name__ == "__main__":
    main(sys.argv[1])
