"""A record's text on the pages, before and after a cataloguer changes it."""

import pytest

from tests.dashboard.browsing import page_words
from tests.support.server import codes, ok

SUBJECTS = [f"Heading{number} about something" for number in range(14)]
SHEET = "query,document_id,title,relevant\nsalinity,d1,Rice in deltas,yes\nsalinity,d9,Salinity maps,yes\n"


def put(collection, title, keywords):
    assert collection.request("PUT", "documents/d1", json={"title": title, "keywords": keywords}).is_success


@pytest.fixture
def library(sqlite_server):
    return sqlite_server.new_collection()


def test_a_sheet_s_title_names_a_catalogued_record_and_describes_any_other(library):
    put(library, "Rice in deltas", ["Salinity"])
    assert "missing_records" in codes(library.import_file(SHEET))
    first, second = library.get("reports")["items"]
    assert first["catalogued_as"] == ["Rice in deltas", "Salinity"] and first["counts"]["a"] == 1
    assert second["document"] == ["Salinity maps"]


def test_a_record_that_was_known_by_its_title_is_not_called_mended_or_counted_twice(library):
    library.import_file(SHEET)
    put(library, "Rice in deltas", ["Salinity"])
    words = page_words(library, "/mismatches")
    assert "Rice in deltas" in words and "Mended" not in words
    assert library.import_file(SHEET)["duplicates"] == 2


def test_a_change_at_the_end_of_a_long_record_is_shown(library):
    put(library, "Rice in deltas", [*SUBJECTS, "Floods"])
    library.post(query="salinity", document_id="d1", relevant=True)
    put(library, "Rice in deltas", [*SUBJECTS, "Salinity"])
    was, _, now = page_words(library, "/mismatches").partition("Was:")[2].partition("Is now:")
    assert "something; Floods" in was and "something; Salinity" in now and "Mended" in now
    words = page_words(library, "/query", query="salinity")
    assert "something; Floods" in words and "something; Salinity" in words


def test_a_change_that_keeps_the_counts_is_noticed(library):
    put(library, "Mercury", ["Planets"])
    library.post(query="mercury", document_id="d1", relevant=False)
    put(library, "Mercury", ["Poisons"])
    words = page_words(library, "/mismatches")
    assert "Is now: Mercury; Poisons" in words and "Mended" not in words
    library.post(query="mercury", document_id="d1", relevant=True)
    [result] = ok(library.request("GET", "query", params={"query": "mercury"}))["items"]
    shown = [(each["match"]["document"], each["answers"]["readers"]["relevant"]) for each in result["versions"]]
    assert shown == [("Mercury; Poisons", 1), ("Mercury; Planets", 0)]


def test_a_title_with_a_semicolon_is_whole(library):
    put(library, "Frankenstein; or, The modern Prometheus", ["Monsters"])
    library.post(query="frankenstein", document_id="d1", relevant=True)
    page = library.server.http.get(f"/collections/{library.name}/query?query=frankenstein").text
    assert "<bdi>Frankenstein; or, The modern Prometheus</bdi></a>" in page and "<bdi>Monsters</bdi>" in page


def test_the_study_has_every_measure_of_its_page(library):
    library.add([{"query": f"q{n}", "document": f"q{n % 7} x", "relevant": n % 3 == 0} for n in range(40)])
    measures = [each["name"] for each in ok(library.server.http.get("/v1/measures"))["measures"]]
    measures = [name for name in measures if not name.startswith("tversky")]
    study = page_words(library, "/measures").partition("The study")[2]
    assert len(measures) >= 16 and all(f" {name} " in study for name in measures)
    smoothed = page_words(library, "/measures", estimator="gaussian").partition("The study")[2]
    row = next(each for each in library.get("study", rule="youden")["rows"] if each["estimator"] == "gaussian")
    assert f"{row['measure']} {row['auc_trapezoid']:.3f} {row['auc_mann_whitney']:.3f}" in smoothed != study
