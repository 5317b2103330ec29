import csv
import io

import pytest

from tests.dashboard.browsing import page_words
from tests.support.server import codes


def answers(query, yes, no, document="anything", **fields):
    return [{"query": query, "document": document, "relevant": each} | fields for each in [True] * yes + [False] * no]


def test_one_no_does_not_outrank_forty(collection):
    collection.add(answers("once", 0, 1) + answers("=often", 10, 40) + answers("fine", 30, 2) + answers("best", 9, 0))
    first = collection.get("queries", limit=2)
    rest = collection.get("queries", cursor=first["next"])
    assert [(each["query"], each["non_relevant"]) for each in first["items"] + rest["items"]] == [
        ("=often", 40),
        ("once", 1),
        ("fine", 2),
    ]
    assert (first["total"], rest["next"]) == (3, None)
    assert "\n=often" not in collection.request("GET", "queries", params={"format": "csv"}).text


def test_mismatches_are_where_most_readers_contradict_the_descriptors(collection):
    collection.add(
        answers("cars", 3, 1, "automobiles", document_id="synonym")
        + answers("cars", 1, 0, "vehicles")
        + answers("cars", 1, 5, "fish", document_id="one careless yes")
        + answers("jaguar speed", 0, 4, "jaguar speed records", document_id="homonym")
        + answers("jaguar speed", 0, 9, "jaguar habitats", document_id="half a match")
        + answers("?!", 2, 0, "fish", document_id="no query")
    )
    items = collection.get("mismatches")["items"]
    assert [(each["kind"], each["document_id"], each["relevant"], each["non_relevant"]) for each in items] == [
        ("rejected_close_match", "homonym", 0, 4),
        ("accepted_without_overlap", "synonym", 3, 1),
        ("accepted_without_overlap", None, 1, 0),
    ]
    assert collection.get(f"reports/{items[1]['report_id']}")["relevant"] is True
    table = collection.request("GET", "mismatches", params={"format": "csv", "kind": "rejected_close_match"})
    (row,) = csv.DictReader(io.StringIO(table.content.decode("utf-8-sig")))
    assert (row["document"], row["a"], row["c"]) == ("jaguar speed records", "2", "1")


def test_a_query_is_one_id_or_else_one_wording(collection):
    collection.add(answers("animation", 0, 3) + answers(" ANIMATION", 0, 1) + answers("animals", 1, 0))
    collection.add(answers("history of art", 0, 2) + answers("art of history", 5, 0))
    collection.add(answers("first try", 1, 0, query_id="7") + answers("second try", 0, 1, query_id="7"))
    items = collection.get("queries")["items"]
    assert [(each["query"], each["relevant"], each["non_relevant"]) for each in items] == [
        (" ANIMATION", 0, 4),
        ("history of art", 0, 2),
        ("second try", 1, 1),
    ]


def catalogue(collection, title):
    assert collection.request("PUT", "documents/d", json={"title": title}).is_success


def test_a_mended_record_is_marked_and_leaves_the_list_with_its_next_answer(collection):
    catalogue(collection, "Automobiles")
    collection.add(answers("cars", 3, 0, None, document_id="d"))
    catalogue(collection, "Motor vehicles")
    assert [each.get("mended_as", "") for each in collection.get("mismatches")["items"]] == [None]
    catalogue(collection, "Automobiles and cars")
    assert [each["mended_as"] for each in collection.get("mismatches")["items"]] == [["Automobiles and cars"]]
    assert "Is now: Automobiles and cars" in page_words(collection, "/mismatches")
    assert collection.get("synonyms")["items"][0]["mended"] == 1
    collection.add(answers("cars", 1, 0, None, document_id="d"))
    assert collection.get("mismatches")["total"] == 0


def test_assumed_noes_are_not_shown_as_anybodys(collection):
    collection.add(answers("soil", 0, 1, id="assumed", from_run=True, rank=1))
    collection.add(answers("soil", 0, 2, from_run=True, rank=2, grade=0))
    answer = collection.get("queries")
    assert "sparse_judgements" in codes(answer)
    assert [(each["non_relevant"], each["assumed"]) for each in answer["items"]] == [(3, 1)]
    assert "No Assumed no Yes Share of “no” soil 2 1 0" in page_words(collection, "/queries")
    assert "None: assumed not relevant" in page_words(collection, "/report", id="assumed")


@pytest.mark.slow
def test_pages_of_long_texts_end_early_and_lose_nothing(collection):
    for number in range(24):
        collection.add(answers(f"q{number} " + "😀" * 99_000, 0, 1, f"q{number}"))
    for route in ("queries", "mismatches"):
        first = collection.get(route, limit=1000)
        rest = collection.get(route, limit=1000, cursor=first["next"] or "0")
        assert 0 < len(first["items"]) < 24
        assert len({each["query"] for each in first["items"] + rest["items"]}) == 24
