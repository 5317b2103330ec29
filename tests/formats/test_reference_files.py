"""Public data sets, read whole."""

import os
from pathlib import Path

import pytest

from tests.formats.samples import documents, reports

FOLDER = os.environ.get("SEARCHROC_REFERENCE_DATA", "")
pytestmark = pytest.mark.skipif(not FOLDER, reason="SEARCHROC_REFERENCE_DATA is not set")


def data(name: str) -> bytes:
    return (Path(FOLDER) / name).read_bytes()


def test_quepid_ratings_against_their_catalogue() -> None:
    found = reports(data("chorus/quepid-ratings.csv"), min_grade=2)
    catalogued = {document.id for document in documents(data("chorus/documents.csv"))}
    assert len(found) == 3_668
    assert sum(report.document_id not in catalogued for report in found) == 210


def test_both_forms_of_marc_give_the_same_documents() -> None:
    found = documents(data("marc/records.xml"))
    assert len(found) == 30 and all(document.title for document in found)
    assert found == documents(data("marc/records.mrc"))


def test_a_real_marc_8_record() -> None:
    assert documents(data("marc/one-marc8.mrc"))[0].title.startswith("Por uma outra globalização")


def test_a_run_with_its_judgements_gives_the_published_reports() -> None:
    found = reports(
        data("cystic-fibrosis/qrels.txt"),
        topics=data("cystic-fibrosis/queries.tsv"),
        run=data("cystic-fibrosis/run.txt"),
        min_grade=1,
        unjudged="non_relevant",
    )
    published = reports(data("cystic-fibrosis/reports.jsonl"))
    assert {(r.query, r.document_id, r.score, r.relevant) for r in found if r.rank} == {
        (r.query, r.document_id, r.score, r.relevant) for r in published
    }
