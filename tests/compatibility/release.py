"""Earlier releases, 0.1.0 unless another is named: their source, from git history, and the files that they wrote."""

import gzip
import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import psycopg
import Stemmer

from searchroc.descriptors.analyzers import find_analyzer
from searchroc.descriptors.unicode_rules import FUNCTION_WORDS
from tests.support.programs import missing, need_program
from tests.support.server import Server

COMMIT = "bbbe7df"
FIXTURES = Path(__file__).with_name("release_0_1_0")


def unpack(folder, commit=COMMIT):
    """Returns the folder to put first on Python's path."""
    command = [need_program("git"), "archive", commit, "service", "migrations"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True)
    if archive.returncode:
        missing(f"commit {commit} is not in this copy's git history")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder / "service"


def analyzer(name, *, keep_function_words=False):
    """The release's `english` stemmed the words of `plain`."""
    if name != "english":
        return find_analyzer(name)
    dropped = set() if keep_function_words else FUNCTION_WORDS[name]
    return lambda text: set(Stemmer.Stemmer(name).stemWords(list(find_analyzer("plain")(text) - dropped)))


def kind_of(database_url):
    return database_url.partition(":")[0]


def restore(database_url, fixtures=FIXTURES):
    """Into an empty database."""
    dump = (fixtures / f"{kind_of(database_url)}.sql").read_text(encoding="utf-8")
    if kind_of(database_url) == "sqlite":
        with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"))) as connection:
            connection.executescript(dump)
    else:
        with psycopg.connect(database_url) as connection:
            connection.execute(dump)


def recorded(database_url, fixtures=FIXTURES):
    """The keys, exports and answers that go with a dump. Each dump has its own secret and times."""
    return json.loads(gzip.decompress((fixtures / f"{kind_of(database_url)}.json.gz").read_bytes()))


def serve(database_url, key, *, forked=True):
    """The key is not a setting, so it works only if the database holds it. A fork runs today's code."""
    server = Server(database_url, forked=forked)
    server.http.headers["Authorization"] = f"Bearer {key}"
    return server
