"""Why a query found nothing, and grading a record that no engine returned."""

import csv
import io
import json
import random
import re
from html import unescape
from math import log2

import pytest

from tests.dashboard.browsing import page_words
from tests.support.planted import planted
from tests.support.search_logs import days_ago
from tests.support.server import codes, ok, refused

RECORDS = [
    {"id": "hp", "title": "Harry Potter and the philosopher’s stone", "author": "Rowling, J. K.", "year": 1997},
    {"id": "cien", "title": "Cien años de soledad", "author": "García Márquez, Gabriel", "isbn": "978-0-06-088328-7"},
    {"id": "lotr", "title": "The hobbit", "author": "Tolkien, John Ronald Reuel", "isbn": "0261102214"},
    {"id": "war", "title": "The things they carried", "author": "O'Brien, Tim", "keywords": ["Vietnam War", "U.S.A."]},
    {"id": "rice", "title": "Salt tolerance in <i>rice</i>", "summary": "A database of paddy trials in Bangladesh."},
    {"id": "it", "title": "It", "author": "King, Stephen"},
    {"id": "vit", "title": "Vitamin C and influenza", "author": "Müller, Søren"},
    {"id": "ru", "title": "Война и мир", "author": "Толстой, Лев"},
    {"id": "jp", "title": "日本の歴史"},
    {"id": "bare"},
]


def stocked(server, records=RECORDS, **settings):
    collection = server.new_collection(**settings)
    collection.import_file("".join(json.dumps(each) + "\n" for each in records), "documents")
    return collection


def run_of(collection, queries, found=None):
    """Only the queries in `found` have results. The earlier a query, the more it was asked."""
    rows = [each if isinstance(each, dict) else {"query": each} for each in queries]
    rows = [row | {"count": len(rows) - at} for at, row in enumerate(rows)]
    collection.request("PUT", "query-sets/set", json={"queries": rows}).raise_for_status()
    results = [
        {"query": row["query"], "documents": [{"id": each} for each in (found or {}).get(row["query"], [])]}
        for row in rows
    ]
    return ok(collection.request("POST", "query-sets/set/runs", json={"engine": "live", "results": results}), 201)["id"]


def empty(collection, run, **params):
    return collection.get(f"runs/{run}/queries", show="empty", limit=1000, **params)


@pytest.fixture(scope="module")
def library(sqlite_server):
    return stocked(sqlite_server)


@pytest.mark.parametrize(
    ("query", "record"),
    [
        ("gabriel garcia marquez", "cien"),
        ("G. García-Márquez", "cien"),
        ("J.K. Rowling", "hp"),
        ("rowling jk philosophers stone 1997", "hp"),
        ("Joanne Rowling books", "hp"),
        ("J. R. R. Tolkien", "lotr"),
        ("books by Tim O Brien", "war"),
        ("author:obrien usa", "war"),
        ("soren muller", "vit"),
        ("ISBN 0-06-088328-6", "cien"),
        ("978 0 261 10221 7", "lotr"),
        ("the paddy trial of rice", "rice"),
        ("it", "it"),
        ("ЛЕВ ТОЛСТОЙ", "ru"),
        ("歴史", "jp"),
        ("hobbit 2nd ed. pdf", "lotr"),
        ("Tolkien paperback", "lotr"),
        ("newest books written by Stephen King", "it"),
        ("tolkien the hobbit with large colour illustrations", "lotr"),
        ("does salt tolerance of paddy rice in Bangladesh vary", "rice"),
    ],
)
def test_what_the_library_holds_is_missed(library, query, record):
    found = library.get("matches", query=query)["diagnosis"]
    assert (found["cause"], [each["id"] for each in found["records"]]) == ("missed", [record])


@pytest.mark.parametrize(
    ("query", "corrected"),
    [
        ("tolkein", "tolkien"),
        ("J.K. Rowlng", "jk rowling"),
        ("hary poter and the stone", "harry potter and the stone"),
        ("salt tolerance ib rice", "salt tolerance in rice"),
        ("bangaldes", "bangladesh"),
        ("harrypotter", "harry potter"),
        ("paddy data base", "paddy database"),
        ("mueller", "muller"),
        ("hobit third edition", "hobbit"),
        ("толстои", "толстой"),
    ],
)
def test_a_small_correction_is_shown(library, query, corrected):
    assert library.get("matches", query=query)["diagnosis"]["corrected"] == corrected


@pytest.mark.parametrize(
    ("query", "unknown", "nearest"),
    [
        ("sourdough baking", ["sourdough", "baking"], []),
        ("tolkien john silmarillion", ["silmarillion"], ["lotr"]),
        ("tolkien silmarillion 2nd edition", ["silmarillion"], ["lotr"]),
        ("rowling harry potter chamber of secrets", ["chamber", "secrets"], ["hp"]),
        ("john ronald reuel tolkien silmarillion", ["silmarillion"], ["lotr"]),
        ("rowling casual vacancy", ["casual", "vacancy"], ["hp"]),
        ("the pdf", ["pdf"], []),
        ("hobbit rice", [], []),
        ("vitamin D", ["d"], []),
        ("Q. Tolkien", ["q"], ["lotr"]),
        ("9780261102224", ["9780261102224"], []),
    ],
)
def test_the_rest_is_not_in_the_catalogue(library, query, unknown, nearest):
    found = library.get("matches", query=query)["diagnosis"]
    assert (found["cause"], found["unknown_words"]) == ("not_in_catalogue", unknown)
    assert [each["id"] for each in found["records"]] == nearest


@pytest.mark.parametrize("query", ["???", "hobb*", "hobbit OR sourdough", "word " * 300])
def test_what_words_cannot_settle_has_no_cause(library, query):
    assert library.get("matches", query=query)["diagnosis"]["cause"] is None


def test_a_record_says_which_field_has_which_word(library):
    [item] = library.get("matches", query="Rice paddies in China", id="rice")["items"]
    assert (item["fields"], item["missing"]) == ({"title": ["rice"], "summary": ["paddies"]}, ["china"])
    assert library.get("matches", query="rice", id="bare")["items"][0]["missing"] == ["rice"]
    assert library.get("matches", query="rice", id="gone")["items"] == []
    assert [each["id"] for each in library.get("matches", query="king vietnam war")["items"]] == ["war", "it"]
    assert [each["id"] for each in library.get("matches", query="lotr")["items"]] == ["lotr"]


def names_and_accents():
    """Simulated books by authors with model-chosen names."""
    chance = random.Random(1)
    surnames = "Dvořák Müller Núñez Šimůnek Çelik Åberg Lefèvre Kovács Wałęsa Guðmundsdóttir O'Connor Nguyễn Brontë"
    forenames = "François Zoë Jürgen Inés Małgorzata Björn Seán Renée Antonín Gülşen Hélène João Ştefan"
    words = "société éducation géographie révolution économía canción niños größe märchen théâtre coração história"
    return [
        {
            "id": str(number),
            "title": " ".join(chance.sample(words.split(), 3)).capitalize(),
            "author": f"{chance.choice(surnames.split())}, {chance.choice(forenames.split())}",
        }
        for number in range(100)
    ]


@pytest.mark.parametrize("name", ["cranfield", "cystic-fibrosis", "names"])
def test_nine_in_ten_planted_causes_are_right(sqlite_server, request, name):
    if name == "names":
        records = names_and_accents()
    else:
        with (request.getfixturevalue("reference") / name / "documents.csv").open(encoding="utf-8") as file:
            records = [{"id": row.pop("document_id"), **row} for row in csv.DictReader(file)]
    library, causes = stocked(sqlite_server, records), planted(records, 450)
    given = {each["query"]: each["cause"] for each in empty(library, run_of(library, causes))["items"]}
    for cause in set(causes.values()):
        own = [given[query] for query in causes if causes[query] == cause]
        assert own.count(cause) >= 0.9 * len(own)


def sheet(response):
    return list(csv.DictReader(io.StringIO(response.raise_for_status().text)))


def downloads(collection, page, **params):
    text = collection.server.http.get(f"/collections/{collection.name}/{page}", params=params).text
    links = re.findall(r'href="([^"]+)">Download this group', text)
    return [sheet(collection.server.http.get(unescape(link))) for link in links]


QUERIES = ["sourdough", "tolkein", "rowling", "hobbit", "stephen king"]


def test_a_runs_empty_queries_are_grouped_with_a_sheet_each(sqlite_server):
    library = stocked(sqlite_server)
    run = run_of(library, QUERIES, {"hobbit": ["lotr"]})
    assert [each["cause"] for each in empty(library, run)["items"]] == ["not_in_catalogue", "misspelt", *["missed"] * 2]
    assert [each["query"] for each in empty(library, run, cause="missed")["items"]] == ["rowling", "stephen king"]
    refused(library.request("GET", f"runs/{run}/queries", params={"cause": "missed"}), 422)

    words = page_words(library, "/engine", query_set="set", run=run, show="empty")
    assert re.search("Missed by.*rowling.*In author.*stephen king.*Misspelt.*tolkien.*No record has: sourdough", words)
    missed, [misspelt], [absent] = downloads(library, "engine", query_set="set", run=run, show="empty")
    assert [row["records"] for row in missed][1:] == ["It [it] (author: stephen king)"]
    assert (misspelt["corrected"], absent["unknown_words"]) == ("tolkien", "sourdough")

    ok(library.request("PUT", "documents/bread", json={"title": "Sourdough"}), 201)
    assert empty(library, run)["items"][0]["cause"] == "missed"


def logged(library):
    lines = [f"{days_ago(3)},{query},0\n" * (9 - at) for at, query in enumerate(QUERIES[:3])]
    library.import_file("time,query,hits\n" + "".join(lines), "searches")
    return library.get("searches/queries", show="empty")


def test_the_log_and_the_directors_report_have_the_same_causes(sqlite_server):
    library = stocked(sqlite_server)
    assert [each["cause"] for each in logged(library)["items"]] == ["not_in_catalogue", "misspelt", "missed"]
    groups = downloads(library, "searches", show="empty")
    assert [row["query"] for [row] in groups] == ["rowling", "tolkein", "sourdough"]
    report = library.request("GET", "director-report").text
    assert re.search("sourdough.*a purchase.*tolkein.*has “tolkien”.*rowling.*which fields", report, re.DOTALL)
    library.import_file(f"time,query,hits\n{days_ago(1)},sourdough,4\n", "searches")
    assert library.get("searches/queries", show="empty")["items"][0]["cause"] is None


@pytest.mark.parametrize("code", ["missing_records", "unmatched_ids"])
def test_without_a_fitting_catalogue_it_says_why_there_is_no_cause(sqlite_server, code):
    library = stocked(sqlite_server) if code == "unmatched_ids" else sqlite_server.new_collection()
    run = run_of(library, QUERIES, {"hobbit": ["b1", "b2"]})
    for answer in (empty(library, run), logged(library)):
        assert ({each["cause"] for each in answer["items"]}, list(codes(answer))) == ({None}, [code])
    for page, params in (("engine", {"query_set": "set", "run": run}), ("searches", {})):
        assert re.search("No cause can be given.*tolkein", page_words(library, f"/{page}", show="empty", **params))


def test_a_record_that_only_comes_near_is_shown_with_what_it_lacks(sqlite_server):
    library = stocked(sqlite_server)
    listed = {"query_set": "set", "run": run_of(library, ["tolkien hobbit atlas"]), "show": "empty"}
    assert re.search("right book.*The hobbit.*Lacks: atlas", page_words(library, "/engine", **listed))
    [[row]] = downloads(library, "engine", **listed)
    assert row["records"] == "The hobbit [lotr] (title: hobbit, author: tolkien, lacks: atlas)"


def test_a_wanted_record_is_never_to_be_bought(sqlite_server):
    library = stocked(sqlite_server)
    [item] = empty(library, run_of(library, [{"query": "bilbo", "wanted": ["lotr"]}]))["items"]
    assert (item["cause"], item["records"][0]["missing"]) == ("missed", ["bilbo"])


def test_a_record_that_no_engine_showed_is_graded_and_counts_as_missed(server):
    library = stocked(server)
    run = run_of(library, ["grain", "flu"], {"grain": ["hp"]})
    library.post(query="grain", document_id="hp", grade=2, max_grade=3, relevant=True, origin="staff")
    page = f"/collections/{library.name}"

    def grade(query, find, value):
        """Sends the page's form, with its first record."""
        form = server.http.get(f"{page}/query", params={"query": query, "find": find}).text.split("judge-grade")[1]
        fields = reversed(re.findall(r'name="(\w+)" value="([^"]*)"', form.split("</form>")[0]))
        filled = {name: unescape(given) for name, given in fields} | {"grade": value, "judge": "Sam"}
        assert server.http.post(f"{page}/judge-grade", data=filled).status_code == 303
        return library.get("query-sets/set/results", candidate="live", query=query)["candidate"]

    graded = grade("grain", "paddy", "3")
    assert graded["score"] == pytest.approx(2 / (3 + 2 / log2(3)))
    assert [each["id"] for each in graded["missed"]] == ["rice"]
    for where, params in (("query", {}), ("results", {"query_set": "set", "candidate": "live"})):
        assert re.search("Missed ?: .*Salt tolerance", page_words(library, f"/{where}", query="grain", **params))
    taken_back = grade("grain", "paddy", "")
    assert (taken_back["score"], taken_back["missed"]) == (1, [])

    assert empty(library, run)["items"][0]["cause"] == "not_in_catalogue"
    assert grade("flu", "influenza", "2")["score"] == 0
    assert empty(library, run)["items"][0]["cause"] == "missed"
