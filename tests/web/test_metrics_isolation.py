"""One collection's failure never takes /metrics down, and never passes unseen."""

from contextlib import closing

from searchroc.storage.database import Database
from tests.support.app import App
from tests.support.server import ok


def test_a_damaged_run_leaves_the_other_figures_standing(sqlite_url):
    with App(sqlite_url) as app:
        for name in ("damaged", "sound"):
            library = app.new_collection(name=name)
            library.post(query="rice", document="Rice", relevant=True)
            ok(library.request("PUT", "query-sets/s", json={"queries": [{"query": "rice"}]}), 201)
            run = {"engine": "live", "results": [{"query": "rice", "documents": [{"id": "b1"}]}]}
            ok(library.request("POST", "query-sets/s/runs", json=run), 201)
        with closing(Database(sqlite_url)) as database, database.writing() as connection:
            connection.exec_driver_sql("UPDATE run_rankings SET lengths = x'00' WHERE collection_id = 1")
        response = app.http.get("/metrics")
    assert response.status_code == 200
    assert set(response.text.splitlines()) >= {
        'searchroc_collection_failed{collection="damaged"} 1.0',
        'searchroc_reports{collection="damaged"} 1.0',
        'searchroc_collection_failed{collection="sound"} 0.0',
        'searchroc_runs{collection="sound",engine="live",query_set="s"} 1.0',
    }
