"""A withdrawn record leaves both runs and the judgements. A catalogue that is mostly gone is no all-clear."""

from io import BytesIO

import pytest

from searchroc.catalogue.documents import delete_document
from searchroc.imports.documents import import_document_file
from searchroc.schemas.files import DocumentImportOptions
from tests.support.runs import grade

QUERIES = [f"query {n}" for n in range(40)]
RECORDS = {query: [f"{query}-{rank}" for rank in range(25)] for query in QUERIES}
EVERY_RECORD = {each for ids in RECORDS.values() for each in ids}
BEST = {RECORDS[query][0] for query in QUERIES[:30]}


def reload(lab, ids):
    export = "id,title\n" + "".join(f"{each},A title\n" for each in ids)
    import_document_file(lab.service, lab.name, DocumentImportOptions(remove_missing=True), BytesIO(export.encode()))


def run_on(lab, held, depth=20):
    return lab.run("live", {query: [each for each in ids if each in held][:depth] for query, ids in RECORDS.items()})


@pytest.fixture
def lab(new_lab):
    lab = new_lab(QUERIES)
    reload(lab, EVERY_RECORD)
    lab.add(grade(query, each, 1 if rank else 3) for query, ids in RECORDS.items() for rank, each in enumerate(ids))
    return lab


@pytest.mark.parametrize("depth", [10, 20])
def test_weeding_judged_records_is_no_fall_in_the_check_or_in_a_comparison(lab, depth):
    before, after = run_on(lab, EVERY_RECORD, depth), run_on(lab, EVERY_RECORD - BEST, depth)
    assert (lab.check().status, lab.compare(before, after).verdict) == ("degraded", "worse")
    reload(lab, EVERY_RECORD - BEST)
    comparison = lab.compare(before, after)
    assert (lab.check().status, comparison.changed, comparison.wins, comparison.losses) == ("ok", 0, 0, 0)
    assert lab.figures(after).ndcg == pytest.approx(1)
    shown = lab.results(baseline=before, candidate=after, query=QUERIES[0]).baseline.results
    assert [(each.document_id, each.grade) for each in shown[:2]] == [(each, 1) for each in RECORDS[QUERIES[0]][1:3]]
    reload(lab, EVERY_RECORD)
    assert lab.check().status == "degraded"


def test_a_record_that_the_catalogue_never_held_is_not_withdrawn(new_lab):
    lab = new_lab(QUERIES)
    reload(lab, ["of another system"])
    run_on(lab, EVERY_RECORD)
    run_on(lab, RECORDS[QUERIES[0]])
    assert lab.check().status == "degraded"


def test_a_query_whose_records_are_all_withdrawn_is_left_out(lab):
    held = EVERY_RECORD - {each for query in QUERIES[:3] for each in RECORDS[query]}
    before, after = run_on(lab, EVERY_RECORD), run_on(lab, held)
    reload(lab, held)
    assert (lab.check().status, lab.check().lost, lab.check().conditions[0].queries) == ("ok", [], 37)
    assert (lab.figures(before).empty, lab.compare(before, after).left_out) == (0, 3)


def test_a_truncated_export_does_not_pass_for_weeding(lab):
    held = {each for ids in RECORDS.values() for each in ids[::10]}
    run_on(lab, EVERY_RECORD)
    run_on(lab, held)
    reload(lab, held)
    assert lab.check().status == "insufficient_data" and "90% of a run's results" in lab.check().reasons[0]


def test_a_fifth_of_the_known_items_may_be_weeded_and_no_more(new_lab):
    lab = new_lab({"query": f"title {n}", "wanted": [f"b{n}"]} for n in range(50))
    reload(lab, [f"b{n}" for n in range(50)])
    for first in (0, 10):
        lab.run("live", {f"title {n}": [f"b{n}"] for n in range(first, 50)})
    for n in range(10):
        delete_document(lab.service, lab.name, f"b{n}")
    assert (lab.check().status, lab.check().lost) == ("ok", [])
    delete_document(lab.service, lab.name, "b10")
    assert lab.check().status == "insufficient_data"
    assert lab.check().reasons[0].startswith("11 of the 50 known items have left the catalogue")
    assert lab.check().reasons[0].endswith("Check that its export is whole, or remake the set.")
