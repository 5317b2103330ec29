"""What tuning gains on real engines, by public judgements that it never sees. Run with -s for the figures."""

import csv
import time

import ir_measures
import pytest

from searchroc.engines.asking import ask_all
from searchroc.engines.engine import load_engine
from searchroc.schemas.query_sets import QuerySet
from tests.cli.running import printed, run
from tests.engines.examples import adapted
from tests.support import search_engines

pytestmark = [pytest.mark.big_engines, pytest.mark.parametrize("engine", ["solr", "opensearch"])]

# What follows a field's name.
UNSTEMMED, STEMMED = {"solr": "_t", "opensearch": ""}, {"solr": "_txt_en", "opensearch": ".english"}
HEAVY_TITLES = [("title = { value = 2,", "title = { value = 10,"), ("topic = { value = 1,", "topic = { value = 0.5,")]
ALL_WORDS = [('mm = { value = "1",', 'mm = { value = "100%",')]


def fields(title, subjects):
    return [("title^", f"title{title}^"), ("topic^", f"keywords{subjects}^")]


def poor_start(engine, start):
    """Each weighs titles twenty times as much as subjects, and counts only the best field."""
    weights = HEAVY_TITLES + ([("tie = { value = 1,", "tie = { value = 0,")] if engine == "opensearch" else [])
    if start == "unstemmed":
        choice = (
            f'analysis = {{ value = "{UNSTEMMED[engine]}", choices = ["{UNSTEMMED[engine]}", "{STEMMED[engine]}"] }}'
        )
        return [*weights, *fields("{analysis}", "{analysis}"), ("[settings]", f"[settings]\n{choice}")]
    return weights + fields(STEMMED[engine], STEMMED[engine]) + (ALL_WORDS if start == "all words" else [])


def held_out_ndcg(server, folder, file):
    """Before and after. The collection holds no judgement: ir_measures scores the engine's own answers."""
    books, output = server.new_collection(), file.with_name("tuned.toml")
    printed(server, "import-documents", books.name, folder / "documents.csv")
    printed(server, "queries", "import", books.name, "questions", folder / "queries.tsv")
    started = time.monotonic()
    result = run(server, "tune", books.name, "questions", file, "--output", output)
    seconds = time.monotonic() - started
    assert result.exit_code == 0, result.output
    queries = QuerySet(**books.get("query-sets/questions-held-out")).queries
    qrels = list(ir_measures.read_trec_qrels(str(folder / "qrels.txt")))

    def ndcg(path):
        answers = ask_all(load_engine(path), queries, 10)
        found = {each.query_id: {hit["id"]: -rank for rank, hit in enumerate(each.documents)} for each in answers}
        return sum(each.value for each in ir_measures.iter_calc([ir_measures.nDCG @ 10], qrels, found)) / len(queries)

    before, after = ndcg(file), ndcg(output if output.exists() else file)
    print(f"\n{result.stdout}nDCG@10 on {len(queries)} queries: {before:.3f} to {after:.3f}, in {seconds:.0f} s")
    return before, after


@pytest.mark.parametrize(("start", "least_gain"), [("unstemmed", 0.08), ("all words", 0.08), ("only weights", 0.02)])
def test_a_poor_start_gains_on_cystic_fibrosis(request, sqlite_server, folder, tmp_path, engine, start, least_gain):
    file = adapted(engine, tmp_path, request.getfixturevalue(engine), poor_start(engine, start))
    before, after = held_out_ndcg(sqlite_server, folder, file)
    assert after >= before + least_gain


def test_a_good_start_is_not_spoilt_on_cranfield(sqlite_server, reference, tmp_path, engine):
    """Its records have only titles, so the unstemmed ones stand in for subjects, which gives room to go wrong."""
    with (reference / "cranfield" / "documents.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    records = [{"id": row["document_id"], "title": row["title"], "keywords": [row["title"]]} for row in rows]
    with getattr(search_engines, engine)(records) as url:
        file = adapted(engine, tmp_path, url, fields(STEMMED[engine], UNSTEMMED[engine]))
        before, after = held_out_ndcg(sqlite_server, reference / "cranfield", file)
    assert after >= before - 0.01
