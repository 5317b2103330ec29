import json
import re

from tests.analyses.failures.test_listing_routes import answers
from tests.dashboard.browsing import page_words
from tests.support.server import ok, refused

TOPICS = ["repairs", "history", "design", "safety"]


def words(collection, **params):
    items = collection.get("synonyms", **params)["items"]
    return [(each["word"], each["reports"], [other["phrase"] for other in each["instead"]]) for each in items]


def solr_rules(text):
    """As Lucene's SolrSynonymParser reads them: a backslash makes the next character plain."""

    def terms(side):
        return [re.sub(r"\\(.)", r"\1", term).strip() for term in re.findall(r"(?:\\.|[^\\,])+", side)]

    lines = [line for line in text.splitlines() if line and not line.startswith("#")]
    return [list(map(terms, re.fullmatch(r"((?:\\.|[^\\=])+)=>((?:\\.|[^\\=])+)", line).groups())) for line in lines]


def test_the_costliest_word_is_first_as_typed_with_what_its_records_say_instead(collection):
    for topic in TOPICS:
        collection.add(answers(f"Lorries {topic}", 2, 1, [f"Heavy trucks: {topic}", "textbooks"], document_id=topic))
        collection.add(answers(f"soil {topic}", 1, 0, [f"Soil {topic}", "textbooks"]))
    collection.add(answers("universities", 1, 0, "Colleges", engine="b") + answers("rejected", 0, 20))
    assert words(collection) == [("Lorries", 8, ["Heavy trucks"]), ("universities", 1, ["Colleges"])]
    assert words(collection, engine="b") == words(collection, cursor=1) == [("universities", 1, ["Colleges"])]
    first = collection.get("synonyms", limit=1)
    assert (first["total"], first["next"], first["items"][0]["queries"]) == (2, "1", 4)
    assert words(collection, cursor=9) == []
    assert "Lorries Instead Heavy trucks in 4 of 4" in page_words(collection, "/synonyms")
    assert "limit" in refused(collection.request("GET", "synonyms", params={"limit": 101}), 422)


def test_the_list_follows_new_changed_and_deleted_reports(collection):
    assert words(collection) == []
    report = {"id": "r", "query": "cars", "document": "automobiles", "relevant": True}
    collection.post(**report)
    assert words(collection) == [("cars", 1, ["automobiles"])]
    ok(collection.request("PUT", "reports/r", json=report | {"query": "autos"}))
    collection.add(answers("ships", 2, 0, "boats"))
    assert words(collection) == [("ships", 2, ["boats"]), ("autos", 1, ["automobiles"])]
    ok(collection.request("DELETE", "reports/r"), 204)
    assert words(collection) == [("ships", 2, ["boats"])]


def test_no_term_can_change_the_meaning_of_the_solr_file(sqlite_server):
    collection, typed, said = sqlite_server.new_collection(analyzer="keyword"), "#a, b=>c\\", "x,\ny => z"
    for topic in TOPICS:
        collection.add(answers([typed, topic], 1, 0, [said, topic]))
    collection.add(answers("once", 1, 0, "little evidence"))
    text = collection.request("GET", "synonyms", params={"format": "solr"}).text
    assert solr_rules(text) == [[[typed], [typed, "x, y => z"]]]
    assert "\n# once => once, little evidence\n" in text
    assert sqlite_server.http.get(f"/collections/{collection.name}/synonyms.txt").text == text


def test_cf_and_cystic_fibrosis_come_first(sqlite_server, reference):
    reports = list(map(json.loads, (reference / "cystic-fibrosis/reports.jsonl").read_text().splitlines()))
    for analyzer in ("english", "plain"):
        (word, _, instead), *others = words(sqlite_server.new_collection(analyzer=analyzer).add(reports))
        assert (word, instead[0].lower()) == ("CF", "cystic fibrosis")
        assert not any("cystic fibrosis" in " ".join(each[2]).lower() for each in others)


def test_a_word_that_only_travels_with_a_costlier_one_gets_no_rule(sqlite_server):
    collection = sqlite_server.new_collection()
    for topic in TOPICS:
        for query in (f"flu {topic}", f"seasonal flu {topic}"):
            collection.add(answers(query, 1, 0, ["influenza", topic]))
    assert solr_rules(collection.request("GET", "synonyms", params={"format": "solr"}).text) == [
        [["flu"], ["flu", "influenza"]]
    ]
