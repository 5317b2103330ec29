import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from textwrap import wrap

from sqlalchemy import text

from searchroc.descriptors.analyzers import RULES
from searchroc.descriptors.space import Space
from searchroc.descriptors.unicode_rules import FUNCTION_WORDS
from searchroc.storage.database import Database
from tests.support.app import App
from tests.support.server import Collection, codes, ok, refused, run_command

INPUTS = Path(__file__).parents[1] / "descriptors" / "inputs"
TITLES = ["Mills of Łódź", "C++ primer", "C# primer", "中国历史地图集", "Saline soils", "It"]
REPORTS = [
    {"id": f"{query}-{at}", "query": query, "document": title, "relevant": at % 2 == 0, "reported_at": "2026-03-01"}
    for query in ("Lodz mills", "C++", "C#", "中国历史", "soil")
    for at, title in enumerate(TITLES)
] + [{"id": "waits", "query": "Łódź", "document_id": "b1", "relevant": True, "reported_at": "2026-03-01"}]


def as_other_rules_left_it(database_url, collection):
    """`english` by name, with the descriptors of the analyzer that it was made with."""
    with closing(Database(database_url)) as database, database.writing() as connection:
        statement = (
            "UPDATE collections SET analyzer = 'english', rules_stamp = 1, space_revision = 1 WHERE name = :name"
        )
        connection.execute(text(statement), {"name": collection.name})


def figures(collection):
    area = collection.get("auc", measure="simple_matching")
    reports = sorted(collection.get("reports", limit=1000)["items"], key=lambda each: each["id"])
    return area["auc"], area["standard_error"], area["sample"], reports


def test_a_reanalyzed_collection_equals_a_new_one(server):
    old, new = server.new_collection(analyzer="plain").add(REPORTS), server.new_collection().add(REPORTS)
    before = figures(old)
    would = ok(old.request("POST", "reanalyze", json={"analyzer": "english", "dry_run": True}))
    assert figures(old) == before != figures(new)

    assert ok(old.request("POST", "reanalyze", json={"analyzer": "english"})) == would | {"dry_run": False}
    for each in (old, new):
        ok(each.request("PUT", "documents/b1", json={"title": "Lodz"}), 201)
    assert figures(old) == figures(new) and old.get("reports/waits")["counts"]["a"] == 1
    assert ok(old.request("POST", "reanalyze"))["changed"] == 0


def test_an_upgrade_that_changes_the_rules_reanalyzes_and_says_so(database_url, caplog):
    with App(database_url) as before:
        old, same = (before.new_collection(analyzer=each).add(REPORTS) for each in ("plain", "english"))
        expected = figures(same)
        assert figures(old) != expected
    for each in (old, same):
        as_other_rules_left_it(database_url, each)

    with App(database_url) as after:
        old, same = Collection(after, old.name), Collection(after, same.name)
        assert figures(old) == figures(same) == expected
        assert "reanalyzed" in codes(old.get("auc")) - codes(same.get("auc"))
    assert [old.name in each.message for each in caplog.records if each.levelname == "WARNING"] == [True]


def test_the_rules_name_the_libraries_that_descriptors_depend_on():
    assert all(version(library) in RULES for library in ("pystemmer", "icu4py"))


def test_a_change_of_our_own_rules_comes_with_a_new_revision():
    """If this fails, raise _RULES_REVISION, so that stored reports are reanalyzed, and put both new values here."""
    texts = [file.read_text(encoding="utf-8") for file in sorted(INPUTS.glob("*.csv"))]
    described = [sorted(Space(name).describe(each, "query")) for name in ("unicode", "plain") for each in texts]
    dropped = {language: sorted(listed) for language, listed in FUNCTION_WORDS.items()}
    assert (RULES.partition(",")[0], zlib.crc32(repr((described, dropped)).encode())) == ("rules 3", 2145582492)


def test_a_replica_with_other_rules_stores_nothing(sqlite_url):
    with App(sqlite_url) as replica:
        collection = replica.new_collection()
        as_other_rules_left_it(sqlite_url, collection)
        assert "other rules" in refused(collection.request("POST", "reports", json=REPORTS[0]), 503)


def test_an_upgrade_opens_what_the_new_rules_would_refuse(sqlite_url):
    ideographs = "".join(chr(0x20000 + at) for at in range(10_500))
    with App(sqlite_url) as before:
        long = before.new_collection(analyzer="plain")
        entries = wrap(ideographs, 100)
        long.post(id="long", query=ideographs[0], document=" ".join(entries), relevant=True)
        ok(long.request("PUT", "documents/b1", json={"title": "Characters", "keywords": entries}), 201)
        twins = before.new_collection(analyzer="plain", vocabulary=["soil", "soils", "rice"])
        twins.post(id="vector", query=[1, 0, 1], document=[0, 1, 1], relevant=True)
        stored = twins.get("reports")["items"]
        assert long.get("reports/long")["counts"]["a"] == 0
    for each in (long, twins):
        as_other_rules_left_it(sqlite_url, each)
    with App(sqlite_url) as after:
        long, twins = Collection(after, long.name), Collection(after, twins.name)
        assert twins.get("reports")["items"] == stored
        twins.post(query="rice", document="soils", relevant=True)
        assert long.get("reports/long")["counts"]["a"] == 1
        assert long.post(query=ideographs[0], document_id="b1", relevant=True)["counts"]["a"] == 1
        assert len(long.get("documents/b1")["descriptors"]) > 10_000
        assert ok(long.request("POST", "reanalyze"))["changed"] == 0
        refused(long.request("PUT", "documents/b2", json={"title": "Characters", "keywords": entries}), 422)


def test_reports_that_arrive_meanwhile_get_the_new_rules(server):
    many = [each | {"id": f"{copy}-{each['id']}"} for copy in range(30) for each in REPORTS]
    collection = server.new_collection(analyzer="plain").add(many)
    with ThreadPoolExecutor() as pool:
        work = pool.submit(collection.request, "POST", "reanalyze", json={"analyzer": "unicode"})
        ids = [collection.post(query="Lodz", document="Łódź", relevant=True)["id"] for _ in range(20)]
    ok(work.result())
    assert [collection.get(f"reports/{id}")["counts"]["a"] for id in ids] == [1] * 20


def test_one_report_that_does_not_suit_the_analyzer_changes_nothing(collection):
    collection.add([*REPORTS, {"id": "long", "query": "soil", "document": "soil " * 200, "relevant": True}])
    before = figures(collection)
    assert "'long'" in refused(collection.request("POST", "reanalyze", json={"analyzer": "keyword"}), 422)
    assert figures(collection) == before and collection.get()["analyzer"] == "english"


def test_the_command_says_what_changed(sqlite_server):
    collection = sqlite_server.new_collection(analyzer="plain").add(REPORTS[:1])
    done = run_command("reanalyze", collection.name, "--analyzer", "unicode", "--url", sqlite_server.url)
    assert done.stdout == "The analyzer is unicode. It gave 1 report other descriptors.\n"
