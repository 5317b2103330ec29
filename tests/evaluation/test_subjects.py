"""One query's page and route, and one record's page."""

import html
import re

from tests.analyses.failures.test_listing_routes import answers, catalogue
from tests.dashboard.browsing import page_words, words_of
from tests.support.server import ok, refused


def counts(given):
    return [given[who][answer] for who in ("readers", "staff") for answer in ("relevant", "non_relevant")]


def test_a_querys_results_tell_their_answers_apart_and_explain_their_scores(collection):
    salty = {"document": "Soils and salt", "document_id": "salt"}
    collection.add(answers("Salty SOILS", 2, 1, **salty, engine="a", rank=2, score=1.5))
    collection.add(answers("salty  soils", 1, 0, **salty, origin="staff", grade=3, scores={"semantic": 0.5}))
    collection.add(answers("salty soils", 0, 1, None, document_id="absent", from_run=True, rank=1))
    collection.add(answers("soils salty", 9, 9, **salty))
    answer = collection.get("query", query="salty soils")
    absent, salt = answer["items"]
    assert (counts(answer["answers"]), answer["answers"]["assumed"], answer["total"]) == ([2, 1, 1, 0], 1, 2)
    assert (counts(absent["answers"]), absent["versions"][0]["match"]) == ([0, 0, 0, 0], None)
    (version,) = salt["versions"]
    assert (version["match"]["shared"], version["match"]["missing"]) == (["soils"], ["salty"])
    assert (
        version["match"]["dissimilarity"]
        == collection.get(f"reports/{version['report_id']}")["dissimilarities"]["jaccard"]
    )
    assert (salt["placings"], version["scores"]) == ([{"engine": "a", "rank": 2, "score": 1.5}], {"semantic": 0.5})
    assert collection.get("query", report_id=version["report_id"], cursor=1)["items"] == [salt]
    assert collection.get("query", query="salty soils", limit=1)["next"] == "1"
    assert "Readers: 2 yes, 1 no Staff: 1 yes, 0 no , grade 3" in page_words(collection, "/query", query="salty soils")
    assert "0.667" in page_words(collection, "/report", id=version["report_id"], measure="score:semantic")
    assert "give `query`" in refused(collection.request("GET", "query"), 422)


def test_a_query_goes_by_its_id_where_both_sides_have_one(sqlite_server):
    reports = answers("soil", 1, 0, query_id="1") + answers("soil", 2, 0, query_id="2") + answers("soil", 4, 0)
    collection = sqlite_server.new_collection().add(reports + answers("earth", 8, 0, query_id="1"))
    asked = [{"query_id": "1"}, {"query": "soil", "query_id": "1"}, {"query": "soil"}, {"query_id": "3"}]
    assert [counts(collection.get("query", **each)["answers"])[0] for each in asked] == [9, 13, 7, 0]


def test_a_mend_shows_beside_the_answers_before_and_after_it(collection):
    catalogue(collection, "Automobiles")
    collection.add(answers("cars", 1, 2, None, document_id="d"))
    catalogue(collection, "Cars")
    assert collection.get("query", query="cars")["items"][0]["recatalogued"]["shared"] == ["cars"]
    collection.add(answers("cars", 4, 0, None, document_id="d"))
    (result,) = collection.get("query", query="cars")["items"]
    versions = [(each["match"]["document"], counts(each["answers"])[:2]) for each in result["versions"]]
    assert (versions, result["recatalogued"]) == ([("Cars", [4, 0]), ("Automobiles", [1, 2])], None)
    assert "dissimilarity 1.000: Automobiles Shares no word Lacks cars" in page_words(collection, "/record", id="d")


def test_the_pages_work_with_only_a_run_and_with_nothing(collection):
    assert "Nobody has answered on this query" in page_words(collection, "/query", query="soil")
    assert "holds no record with this id" in page_words(collection, "/record", id="b")
    queries = [{"query": "Soil", "query_id": "1"}, {"query": "the book", "wanted": ["b"]}]
    ok(collection.request("PUT", "query-sets/s", json={"queries": queries}), 201)
    for ids in (["b"], ["a", "b"]):
        results = [{"query_id": "1", "documents": [{"id": each, "title": f"Title {each}"} for each in ids]}]
        ok(collection.request("POST", "query-sets/s/runs", json={"engine": "live", "results": results}), 201)
    answer = collection.get("query", query_id="1")
    (run,) = answer["runs"]
    assert (answer["query"], [each["document_id"] for each in run["results"]]) == ("Soil", ["a", "b"])
    assert "Title b b 2 not judged" in page_words(collection, "/query", query="soil")
    record = page_words(collection, "/record", id="b")
    assert "Record b Title b" in record
    assert "the book asks for this record not found Soil 2" in record


def test_every_listed_query_and_record_opens_whatever_its_text(sqlite_server):
    collection = sqlite_server.new_collection()
    for query in ("<b>C++ & 100%#?", ["two", "terms"], "long " * 19_000):
        collection.add(answers(query, 2, 1, "<i>fish", document_id="a/b?c&<d>"))
    for page in ("queries", "mismatches", "synonyms"):
        text = sqlite_server.http.get(f"/collections/{collection.name}/{page}").text
        links = set(re.findall(r'href="([^"]*/(?:query|record)\?[^"]*)"', text))
        assert len(links) >= 3
        for link in links:
            response = sqlite_server.http.get(html.unescape(link))
            assert "Readers: 2 yes, 1 no" in words_of(response)
            assert not re.search("<[bid]>", response.text)
