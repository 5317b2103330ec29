"""Each kind of file, given to each import that is for another kind."""

import json

import pytest

from tests.support.server import ok, refused

JUDGED = [{"id": "1", "query": "coral", "document_id": "d1", "title": "Coral reefs", "relevant": "yes"}]
FILES = {
    "catalogue": ("documents", "id,title,keywords\nd1,Coral reefs,Corals\nd2,Saline soils,Soil\n"),
    "catalogue as JSON": ("documents", '{"id": "d1", "title": "Coral reefs"}\n{"id": "d2", "title": "Soils"}\n'),
    "judgements": ("reports", "id,query,document_id,title,relevant\n1,coral,d1,Coral reefs,yes\n"),
    "judgements by record": ("reports", "Search terms,Record id,Title,Useful\ncoral,d1,Coral reefs,yes\n"),
    "judgements as JSON": ("reports", json.dumps(JUDGED)),
    "qrels": ("reports", "1 0 d1 1\n1 0 d2 0\n"),
    "log": ("queries", "query,count\ncoral,31\nsoil,12\n"),
    "log with clicked titles": ("queries", "id,query,title\n1,coral,Coral reefs\n2,soil,Saline soils\n"),
    "list": ("queries", "coral reefs\nsaline soils\n"),
    "run": ("run", "1 Q0 d1 1 2.5 live\n1 Q0 d2 2 1.5 live\n"),
    "run as JSON": ("run", json.dumps({"engine": "live", "results": [{"query_id": "1", "documents": [{"id": "d1"}]}]})),
}
ROUTES = {
    "documents": "documents/import",
    "reports": "reports/import",
    "queries": "query-sets/searches/import",
    "run": "query-sets/core/runs/import",
}
# Judgements hold queries, so they may rightly give a query set.
WRONG = [(name, route) for name, (kind, _) in FILES.items() for route in ROUTES if route != kind]
WRONG = [(name, route) for name, route in WRONG if not (name.startswith("judgements") and route == "queries")]


@pytest.fixture(scope="module")
def library(sqlite_server):
    collection = sqlite_server.new_collection()
    ok(collection.request("PUT", "query-sets/core", json={"queries": [{"query": "coral", "query_id": "1"}]}), 201)
    return collection


@pytest.mark.parametrize(("name", "route"), WRONG)
def test_a_file_of_another_kind_is_refused(library, name, route):
    before = library.get("imports")
    assert refused(library.request("POST", ROUTES[route], content=FILES[name][1]), 422)
    assert library.get("imports") == before


def test_a_catalogue_with_a_column_named_query_can_still_be_imported(library):
    content = "id,title,query\nd1,Coral reefs,see the cataloguer\n"
    assert "`columns=ignore=query`" in refused(library.request("POST", "documents/import", content=content), 422)
    assert library.import_file(content, "documents", columns="ignore=query", dry_run=True)["created"] == 1
