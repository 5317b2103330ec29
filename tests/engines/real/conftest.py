"""Real engines that hold the cystic fibrosis records. Each starts once."""

import csv

import pytest

from tests.cli.running import printed
from tests.support import search_engines

MEILISEARCH_KEY = "a-key-for-this-test-only"


@pytest.fixture(scope="session")
def folder(reference):
    return reference / "cystic-fibrosis"


@pytest.fixture(scope="session")
def records(folder):
    with (folder / "documents.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [{"id": row["document_id"], "title": row["title"], "keywords": row["keywords"].split("; ")} for row in rows]


@pytest.fixture(scope="session")
def zebra(records):
    with search_engines.zebra(records) as url:
        yield url


@pytest.fixture(scope="session")
def meilisearch(records):
    with search_engines.meilisearch(records, MEILISEARCH_KEY) as url, pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEILI_KEY", MEILISEARCH_KEY)
        yield url


@pytest.fixture(scope="session")
def solr(records):
    with search_engines.solr(records) as url:
        yield url


@pytest.fixture(scope="session")
def opensearch(records):
    with search_engines.opensearch(records) as url:
        yield url


@pytest.fixture(scope="session")
def unjudged(sqlite_server, folder):
    """The catalogue and its known items, with no judgement."""
    collection = sqlite_server.new_collection()
    printed(sqlite_server, "import-documents", collection.name, folder / "documents.csv")
    printed(sqlite_server, "queries", "known-items", collection.name, "known")
    return collection


@pytest.fixture(scope="session")
def judged(sqlite_server, folder):
    """The catalogue, the 99 questions and their judgements."""
    collection, topics = sqlite_server.new_collection(), folder / "queries.tsv"
    printed(sqlite_server, "import-documents", collection.name, folder / "documents.csv")
    printed(sqlite_server, "import", collection.name, folder / "qrels.txt", "--topics", topics, "--min-grade", 1)
    printed(sqlite_server, "queries", "import", collection.name, "questions", topics)
    return collection
