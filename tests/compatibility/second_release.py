"""What release 0.2.0 was given to store, and was asked. A change takes effect only when `record_release` is run."""

from pathlib import Path

from tests.compatibility.made_up_library import CATALOGUE
from tests.support.server import Collection, ok

COMMIT = "360f2b6"
FIXTURES = Path(__file__).with_name("release_0_2_0")
COLLECTIONS = {"library": {}, "expiring": {"retention_days": 36_500}, "trec": {}}

_OLD = {"query": "posted", "relevant": True, "reported_at": "2025-03-01"}
POSTED = [
    ("admin", _OLD | {"id": "ungraded", "document_id": "d1", "reporter": "ana", "engine": "live", "rank": 1}),
    ("admin", _OLD | {"id": "graded", "document_id": "d2", "grade": 2}),
    ("admin", _OLD | {"id": "high", "document_id": "d3", "grade": 8}),
    ("admin", _OLD | {"id": "stated-reader", "document_id": "007", "grade": 5, "origin": "reader"}),
    ("staff", _OLD | {"id": "stated-staff", "document_id": "d1", "relevant": False, "origin": "staff"}),
    ("submit", _OLD | {"id": "7b0e5c1a-3f52-4d8e-9a41-6c2d8f0b1e37", "document_id": "d2", "grade": 100}),
]

# No row has an id. Some differ only in having a grade or an origin, which their stored ids must still tell apart.
GRADES = """query,document_id,relevant,grade,origin
rice,d1,yes,4,
rice,d1,yes,2,
rice,d1,no,,
rice,d1,yes,3,staff
rice,d2,no,0,
rice,d3,no,1,
"""
SHEET = "query,record_title,grade,reporter,document_id,origin\ncoral,x,2,Ben,d2,staff\ncoral,x,0,Ben,d1,staff\n"
CLICKS = "query,document_id,clicks\nclicked,d1,40\nclicked,d2,0\n"
CLICK_OPTIONS = {"columns": "grade=clicks", "min_grade": 1}
_TREC = {
    "file": "1 0 d1 2\n1 0 007 1\n2 0 d2 1\n2 0 d3 0\n",
    "topics": "1\tsaline rice\n2\tcoral fishing\n",
    "run": "1 Q0 d2 1 5.5 bm25\n1 Q0 d1 2 4 bm25\n2 Q0 d2 1 7 bm25\n2 Q0 007 2 3 bm25\n",
}
_FILES = [
    *((name, {"file": GRADES}, {}) for name in ("library", "expiring")),
    ("library", {"file": SHEET}, {}),
    ("library", {"file": CLICKS}, CLICK_OPTIONS),
    *((name, _TREC, {"min_grade": 1, "unjudged": "non_relevant"}) for name in ("trec", "expiring")),
]
CORRECTED = "id,query,document_id,grade\na,corrected,d1,{}\nb,corrected,d2,4\n"
_QUERIES = [{"query": "rice", "count": 7}, {"query": "coral", "query_id": "c"}, {"query": "café", "wanted": ["d3"]}]
_RUNS = {
    "first": ("live", {"rice": ["d2", "d1"], "coral": ["d2"], "café": ["d3"]}),
    "second": ("live", {"rice": ["d1", "d3"], "coral": ["d1", "d2"], "café": []}),
    "trial": ("new", {"rice": ["d1"], "coral": ["d2", "d1"], "café": ["d1", "d3"]}),
}


def fill(server, keys):
    for name, settings in COLLECTIONS.items():
        server.new_collection(name=name, **settings).import_file(CATALOGUE, "documents")
    post_reports(server, keys)
    import_files(server)
    library = Collection(server, "library")
    for grade in (3, 1):
        library.import_file(CORRECTED.format(grade), min_grade=2)
    library.post(id="waits", query="late", document_id="late", relevant=True, scores={"semantic": 0.25})
    scores = [
        {"id": each, "scores": {"semantic": value}} for each, value in (("ungraded", 0.75), ("stated-staff", 0.5))
    ]
    ok(library.request("POST", "scores", json={"reports": scores}))
    assert library.request("PUT", "query-sets/popular", json={"queries": _QUERIES}).is_success
    for day, (run_id, (engine, lists)) in enumerate(_RUNS.items(), 1):
        results = [{"query": query, "documents": [{"id": each} for each in ids]} for query, ids in lists.items()]
        run = {"id": run_id, "engine": engine, "ran_at": f"2025-03-0{day}", "results": results}
        ok(library.request("POST", "query-sets/popular/runs", json=run), 201)


def post_reports(server, keys):
    return [
        Collection(server, name).request("POST", "reports", json=report, headers=bearer(keys[role])).status_code
        for name in ("library", "expiring")
        for role, report in POSTED
    ]


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def import_files(server):
    return [
        ok(Collection(server, name).request("POST", "reports/import", files=parts, params=options))
        for name, parts, options in _FILES
    ]


_OF_EACH = ["", "/reports?limit=1000", "/auc", "/error-rates", "/imports", "/documents/d3"]
_OF_LIBRARY = [
    "/scores",
    "/auc?measure=score:semantic",
    "/query-sets/popular",
    "/query-sets/popular/runs",
    "/query-sets/popular/results?baseline=live&query=coral",
    *(f"/runs/{run_id}" for run_id in _RUNS),
]


def ask(server):
    routes = [name + route for name in COLLECTIONS for route in _OF_EACH] + ["library" + each for each in _OF_LIBRARY]
    return {route: ok(server.http.get(f"/v1/collections/{route}")) for route in [*routes, "trec/engines"]}
