"""What tuning gains on real engines, by public judgements that it never sees. Run with -s for the figures."""

import csv
import time

import ir_measures
import pytest

from searchroc.engines.asking import ask_all
from searchroc.engines.engine import load_engine
from searchroc.schemas.query_sets import QuerySet
from tests.cli.running import printed, run
from tests.engines.examples import OPENSEARCH_TUNABLE, SOLR_TUNABLE, adapted
from tests.support import search_engines

pytestmark = pytest.mark.big_engines

HEAVY_TITLES = [("title = { value = 2,", "title = { value = 10,"), ("topic = { value = 1,", "topic = { value = 0.5,")]
STEMMED = [("title^{title} topic^", "title_txt_en^{title} keywords_txt_en^"), SOLR_TUNABLE[1]]
STEMMING_OFF = [
    ("title^{title} topic^", "title_{analysis}^{title} keywords_{analysis}^"),
    ("[settings]", '[settings]\nanalysis = { value = "t", choices = ["t", "txt_en"] }'),
    SOLR_TUNABLE[1],
]
BEST_FIELD = [("tie = { value = 1,", "tie = { value = 0,")]
ALL_WORDS = [('mm = { value = "1",', 'mm = { value = "100%",')]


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


@pytest.mark.parametrize(
    ("name", "start", "least_gain"),
    [
        pytest.param("solr", STEMMED + ALL_WORDS, 0.08, id="solr, all words"),
        pytest.param("solr", STEMMING_OFF, 0.08, id="solr, unstemmed"),
        pytest.param("solr", STEMMED, 0.02, id="solr, only the weights are off"),
        pytest.param("opensearch", OPENSEARCH_TUNABLE + BEST_FIELD + ALL_WORDS, 0.08, id="opensearch, all words"),
        pytest.param("opensearch", OPENSEARCH_TUNABLE + BEST_FIELD, 0.02, id="opensearch, only the weights are off"),
    ],
)
def test_a_poor_start_gains_on_cystic_fibrosis(request, sqlite_server, folder, tmp_path, name, start, least_gain):
    """Every start weighs titles twenty times as much as subjects."""
    file = adapted(name, tmp_path, request.getfixturevalue(name), start + HEAVY_TITLES)
    before, after = held_out_ndcg(sqlite_server, folder, file)
    assert after >= before + least_gain


@pytest.mark.parametrize(
    ("name", "changes"), [("solr", STEMMED), ("opensearch", OPENSEARCH_TUNABLE)], ids=["solr", "opensearch"]
)
def test_a_good_start_is_not_spoilt_on_cranfield(sqlite_server, reference, tmp_path, name, changes):
    """Its records have only titles, so a second analysis of them stands in for subjects, and gives room to go wrong."""
    with (reference / "cranfield" / "documents.csv").open(encoding="utf-8") as file:
        records = [
            {"id": row["document_id"], "title": row["title"], "keywords": [row["title"]]}
            for row in csv.DictReader(file)
        ]
    unstemmed = [("keywords_txt_en^", "keywords_t^")] if name == "solr" else []
    with getattr(search_engines, name)(records) as url:
        file = adapted(name, tmp_path, url, changes + unstemmed)
        before, after = held_out_ndcg(sqlite_server, reference / "cranfield", file)
    assert after >= before - 0.01
