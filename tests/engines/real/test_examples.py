"""The manual's engine files work against real engines, with only the address and field names changed."""

import os
import re

import httpx
import ir_measures
import pytest

from searchroc.engines.asking import ask_all, ask_one
from searchroc.engines.engine import load_engine
from tests.cli.running import answer, complaint
from tests.engines.examples import OPENSEARCH_TUNABLE, SOLR_FIELDS, SOLR_TUNABLE, adapted
from tests.engines.stand_in import queries

pytestmark = pytest.mark.slow


def ask_zebra(http, url, words):
    cql = 'cql.serverChoice any/relevant "{}"'.format(re.sub('[?"]', "", words))
    params = {"version": "1.1", "operation": "searchRetrieve", "recordSchema": "marcxml", "maximumRecords": 20}
    return re.findall(r'tag="001">(\d+)<', http.get(url, params=params | {"query": cql}).text)


def ask_meilisearch(http, url, words):
    key = {"Authorization": f"Bearer {os.environ['MEILI_KEY']}"}
    return [hit["id"] for hit in http.get(url, params={"q": words}, headers=key).json()["hits"]]


def ask_solr(http, url, words):
    params = {"q": words, "defType": "edismax", "qf": "title_t^2 keywords_t", "rows": 20}
    return [document["id"] for document in http.get(url, params=params).json()["response"]["docs"]]


def ask_opensearch(http, url, words):
    either = [{"match": {"title": {"query": words, "boost": 2}}}, {"match": {"keywords": words}}]
    found = http.post(url, json={"query": {"bool": {"should": either}}, "size": 20}).json()
    return [hit["_id"] for hit in found["hits"]["hits"]]


# For each engine: its example file, the field names to change in that, and a plain way to ask it.
ENGINES = {
    "zebra": ("sru", [], ask_zebra),
    "meilisearch": ("meilisearch", [], ask_meilisearch),
    "solr": ("solr", SOLR_TUNABLE, ask_solr),
    "opensearch": ("opensearch", OPENSEARCH_TUNABLE, ask_opensearch),
}


@pytest.fixture(
    params=[
        "zebra",
        "meilisearch",
        *(pytest.param(each, marks=pytest.mark.big_engines) for each in ("solr", "opensearch")),
    ]
)
def engine(request, tmp_path):
    """Its file, and a function that asks it without `searchroc.engines`."""
    example, renamed, ask = ENGINES[request.param]
    url = request.getfixturevalue(request.param)
    with httpx.Client(trust_env=False, timeout=120) as http:
        yield adapted(example, tmp_path, url, renamed), lambda words: ask(http, url, words)


def test_a_run_scores_as_ir_measures_scores_the_engines_own_answers(engine, judged, folder):
    file, ask_directly = engine
    stored = answer(judged.server, "run", judged.name, "questions", file)
    assert (stored["queries"], stored["failed_queries"], stored["depth"]) == (99, 0, 20)

    topics = dict(line.split("\t") for line in (folder / "queries.tsv").read_text().splitlines())
    rankings = {number: ask_directly(words) for number, words in topics.items()}
    assert stored["empty_queries"] == sum(not ids for ids in rankings.values())
    run = {number: {each: -rank for rank, each in enumerate(ids)} for number, ids in rankings.items() if ids}
    qrels = list(ir_measures.read_trec_qrels(str(folder / "qrels.txt")))
    expected = sum(each.value for each in ir_measures.iter_calc([ir_measures.nDCG @ 10], qrels, run)) / 99
    assert expected > 0
    assert judged.get(f"runs/{stored['id']}", unjudged="non_relevant")["ndcg"] == pytest.approx(expected, abs=1e-9)


def test_a_title_finds_its_record(engine, records):
    [result] = ask_all(load_engine(engine[0]), queries("Amylase content of mixed saliva in children"), 5)
    assert (result.documents[0]["id"], result.documents[0]["title"]) == ("2", records[1]["title"])
    assert result.hits >= len(result.documents)


def test_signs_in_a_query_are_text_and_an_unknown_word_is_empty(engine):
    awkward = ['amylase "', "amylase \\", "amylase & {depth}", "amylase ${rows}", "{!amylase}"]
    *results, nothing = ask_all(load_engine(engine[0]), queries(*awkward, "qqqqxxxxzzzz"), 50)
    assert all("2" in [document["id"] for document in each.documents] for each in results)
    assert (nothing.error, nothing.documents, nothing.hits) == (None, [], 0)


@pytest.mark.big_engines
def test_solr_takes_no_macro_and_no_parser_from_a_query(solr, tmp_path):
    file = adapted("solr", tmp_path, solr, SOLR_FIELDS)
    macro, plain = ask_all(load_engine(file), queries("${amylase}", "amylase"), 5)
    assert macro.hits == plain.hits > 0
    file = adapted("solr", tmp_path, solr, [('defType = "edismax"', 'df = "title_t"')])
    assert ask_one(load_engine(file), *queries("{!term f=id v=2}"), 5).documents == []


@pytest.mark.parametrize(
    ("name", "mistake", "cause"),
    [
        ("zebra", ("cql.serverChoice", "dc.title"), "SRU diagnostic 16: Unsupported index"),
        ("zebra", ("[params]", "[params]\nrecordSchema = 'mods'"), "SRU diagnostic 66: Unknown schema"),
        ("zebra", ('id = "001"', 'id = "999c"'), "which has leader, 001, 245, 650"),
        ("meilisearch", ("${MEILI_KEY}", "a-wrong-key"), "HTTP 403"),
        ("meilisearch", ('id = "id"', 'id = "record_id"'), "which has the fields id, title, keywords"),
        pytest.param(
            "solr", ("[params]", "[params]\nsort = 'x asc'"), "can't be found: x", marks=pytest.mark.big_engines
        ),
        pytest.param("opensearch", ("multi_match", "multimatch"), "unknown query", marks=pytest.mark.big_engines),
    ],
)
def test_a_mistake_in_the_file_is_named_and_nothing_is_stored(request, tmp_path, judged, name, mistake, cause):
    example, renamed, _ = ENGINES[name]
    file = adapted(example, tmp_path, request.getfixturevalue(name), [*renamed, mistake])
    before = judged.get("query-sets/questions/runs")
    assert cause in complaint(judged.server, "run", judged.name, "questions", file, "--name", "first-attempt")
    assert judged.get("query-sets/questions/runs") == before
