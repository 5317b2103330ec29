"""A database that release 0.1.0 wrote, under today's service. Every migration must pass this."""

import pytest

from searchroc.descriptors import space
from tests.compatibility import questions, release
from tests.compatibility.comparing import differences, without
from tests.compatibility.made_up_library import CATALOGUE, COLLECTIONS, SUBMITTED
from tests.compatibility.questions import export, rows_of
from tests.support.app import App
from tests.support.server import Collection, codes, ok, refused

_RANKING_METRICS = {"queries", "precision", "ndcg", "reciprocal_rank", "average_precision"}


@pytest.fixture
def recorded(database_url):
    return release.recorded(database_url)


@pytest.fixture
def upgraded(database_url, recorded):
    release.restore(database_url)
    with release.serve(database_url, recorded["keys"]["admin"]) as server:
        yield server


@pytest.mark.parametrize("ask", questions.QUESTIONS)
def test_under_the_releases_word_rules_the_answers_are_the_releases(database_url, recorded, ask, monkeypatch):
    monkeypatch.setattr(space, "find_analyzer", release.analyzer)
    release.restore(database_url)
    with App(database_url) as upgraded:
        upgraded.http.headers["Authorization"] = f"Bearer {recorded['keys']['admin']}"
        answers = ask(upgraded)
    # Computed figures may be summed in another order; stored values may not move at all.
    tolerance = 0 if ask is questions.records else 1e-9
    expected = recorded["answers"][ask.__name__]
    if ask is questions.figures:
        # `english` has readers' grades, which count as yes or no. The run and the tables have ranks that nobody judged.
        for name in COLLECTIONS:
            engines = expected[f"{name}/engines?k=3"]["engines"]
            for at, engine in enumerate(engines):
                if name in ("english", "trec") or engine["engine"] is None:
                    engines[at] = without(engine, _RANKING_METRICS)
    assert list(differences(expected, answers, tolerance)) == []


def test_the_upgrade_gives_the_figures_of_a_new_collection_and_says_that_they_moved(upgraded, recorded):
    def figures(collection):
        area = collection.get("auc", measure="simple_matching")
        counts = [each["counts"] for each in collection.get("reports", limit=1000)["items"]]
        return area["auc"], area["standard_error"], area["dimensions"], counts

    moved = set()
    for name, files in recorded["exports"].items():
        original, fresh = Collection(upgraded, name), upgraded.new_collection(**COLLECTIONS[name])
        fresh.import_file(files["jsonl"])
        assert figures(original) == figures(fresh), name
        if "reanalyzed" in codes(original.get("auc")):
            moved.add(name)
    assert moved == {"english"}


def test_the_releases_exports_import_unchanged(upgraded, recorded):
    for name, files in recorded["exports"].items():
        rows, original = rows_of(files["jsonl"]), Collection(upgraded, name)
        assert list(differences(rows, rows_of(export(original, "jsonl")))) == [], name
        for format, content in files.items():
            copy = upgraded.new_collection(**COLLECTIONS[name])
            assert copy.import_file(content)["created"] == len(rows), (name, format)
            assert list(differences(rows, rows_of(export(copy, "jsonl")))) == [], (name, format)
            assert original.import_file(content)["duplicates"] == len(rows), (name, format)


def test_the_catalogue_imported_again_is_all_duplicates(upgraded):
    summary = Collection(upgraded, "trec").import_file(CATALOGUE, "documents")
    assert (summary["created"], summary["replaced"], summary["duplicates"]) == (0, 0, 4)


def test_each_key_keeps_its_rights(upgraded, recorded):
    def send(key, method, path, body=None):
        headers = {"Authorization": f"Bearer {recorded['keys'][key]}"}
        return upgraded.http.request(method, f"/v1/collections{path}", json=body, headers=headers)

    ok(send("admin", "POST", "", {"name": "another"}), 201)
    ok(send("read", "GET", "/english/auc"))
    refused(send("read", "POST", "/english/reports", SUBMITTED), 403)
    ok(send("submit", "POST", "/plain/reports", SUBMITTED), 201)
    ok(send("submit", "PUT", f"/english/reports/{SUBMITTED['id']}", SUBMITTED | {"relevant": False}))  # its own
    refused(send("submit", "GET", "/english/auc"), 403)
    ok(send("plain_only", "GET", "/plain/auc"))
    refused(send("plain_only", "GET", "/english/auc"), 403)
    refused(send("revoked", "GET", "/english/auc"), 401)
