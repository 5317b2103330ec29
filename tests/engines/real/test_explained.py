"""Explanations of real engines, against the scores that those give to simpler queries."""

import json
import re
import shlex

import pytest

from searchroc.engines.asking import ask_one
from searchroc.engines.engine import load_engine
from tests.cli.running import answer, printed
from tests.docs.transcripts import blocks, pattern_of
from tests.engines.examples import EXAMPLES
from tests.engines.stand_in import queries

pytestmark = pytest.mark.big_engines

WORDS = {"query": "{query}", "fields": ["title^2", "keywords"]}
TIED = {"multi_match": WORDS | {"tie_breaker": 0.3}}
PHRASE = {"match_phrase": {"title": {"query": "{query}", "boost": 3}}}
FUNCTIONS = [{"filter": {"match": {"keywords": "human"}}, "weight": 2}, {"script_score": {"script": "0.3"}}]
CHILDREN = {"match": {"keywords": "child"}}
SOLR_SEARCHES = {
    "best field": {},
    "tie": {"tie": 0.3},
    "phrases": {"tie": 0.1, "pf": "title_t^3", "pf2": "title_t keywords_t", "ps": 2},
    "added": {"bf": "log(sum(2,termfreq(title_t,sweat)))^2", "bq": "keywords_t:human^5"},
    "multiplied": {"tie": 0.3, "pf": "title_t^3", "bf": "0.5", "boost": "recip(termfreq(title_t,of),1,1,2)"},
}
OPENSEARCH_SEARCHES = {
    "tie": {"query": TIED},
    "cross fields": {"query": {"multi_match": WORDS | {"type": "cross_fields", "tie_breaker": 0.2}}},
    "combined fields": {"query": {"combined_fields": WORDS}},
    "phrases": {"query": {"bool": {"must": TIED, "should": PHRASE, "filter": CHILDREN}}},
    "rescored": {"query": TIED, "rescore": {"query": {"rescore_query": PHRASE, "query_weight": 0.7}}},
    "demoted": {"query": {"boosting": {"positive": TIED, "negative": CHILDREN, "negative_boost": 0.9}}},
    "facets": {"query": TIED, "post_filter": CHILDREN, "aggs": {"children": {"filter": CHILDREN}}},
    "query string": {"query": {"query_string": WORDS}},
    **{
        mode: {"query": {"function_score": {"query": TIED, "functions": FUNCTIONS, "boost_mode": mode}}}
        for mode in ("multiply", "sum", "avg", "max", "replace")
    },
}


def solr_file(folder, url, **params):
    lines = [f"{name} = {json.dumps(value)}" for name, value in ({"qf": "title_t^2 keywords_t"} | params).items()]
    return written(folder, "solr", url, "\n".join(['title = "title_t"\n[params]\ndefType = "edismax"', *lines]))


def opensearch_file(folder, url, **body):
    return written(folder, "opensearch", url, f"body = '''{json.dumps(body)}'''")


def written(folder, kind, url, rest):
    path = folder / "engine.toml"
    path.write_text(f'name = "live"\nkind = "{kind}"\nurl = "{url}"\n{rest}\n', encoding="utf-8")
    return path


def scores(path, query):
    return {each["id"]: each["score"] for each in ask_one(load_engine(path), *queries(query), 1000).documents}


@pytest.fixture
def explained(sqlite_server, unjudged):
    return lambda path, *arguments: answer(sqlite_server, "explain", unjudged.name, path, *arguments)


def check_sums(explained, path):
    for query in ("sweat test", "pseudomonas aeruginosa infection in children", 'swea* tesst~1 "cystic fibrosis"'):
        found = explained(path, query)
        assert len(found["results"]) == 10
        assert "title" in found["parsed_query"]
        for result in found["results"]:
            assert sum(part["score"] for part in result["parts"]) == pytest.approx(result["score"], rel=1e-5)
            assert [part for part in result["parts"] if part["field"] == "other"] == []


@pytest.mark.parametrize("search", SOLR_SEARCHES)
def test_solrs_parts_add_up_to_its_score(explained, solr, tmp_path, search):
    check_sums(explained, solr_file(tmp_path, solr, **SOLR_SEARCHES[search]))


@pytest.mark.parametrize("search", OPENSEARCH_SEARCHES)
def test_opensearchs_parts_add_up_to_its_score(explained, opensearch, tmp_path, search):
    check_sums(explained, opensearch_file(tmp_path, opensearch, **OPENSEARCH_SEARCHES[search]))


def test_each_of_solrs_parts_is_what_its_clause_scores_alone(explained, solr, tmp_path):
    path = solr_file(tmp_path, solr, tie=0.3, pf="title_t^3", bf="0.5", boost="4")
    top = explained(path, "sweat test")["results"][0]

    def alone(field, words):
        return scores(solr_file(tmp_path, solr, qf=field), words)[top["id"]]

    assert {(part["field"], part["words"]): part["factor"] or part["score"] for part in top["parts"]} == pytest.approx(
        {
            ("title_t", "sweat"): 4 * 2 * alone("title_t", "sweat"),
            ("title_t", "test"): 4 * 2 * alone("title_t", "test"),
            ("keywords_t", "sweat"): 4 * 0.3 * alone("keywords_t", "sweat"),
            ("title_t", '"sweat test"'): 4 * 3 * alone("title_t", '"sweat test"'),
            ("boost", "const(0.5)"): 4 * 0.5,
            ("boost", "const(4)"): 4,
        },
        rel=1e-5,
    )


def test_solrs_reranking_is_other(explained, solr, tmp_path):
    top = explained(solr_file(tmp_path, solr, rq="{!rerank reRankQuery=title_t:test}"), "sweat")["results"][0]
    assert [(part["field"], part["score"]) for part in top["parts"]] == [("other", pytest.approx(top["score"]))]


def test_a_record_below_the_reranked_ones_keeps_its_real_score(explained, opensearch, tmp_path):
    path = opensearch_file(
        tmp_path, opensearch, query=TIED, rescore={"window_size": 3, "query": {"rescore_query": TIED}}
    )
    record, score = list(scores(path, "sweat").items())[40]
    found = explained(path, "sweat", "--record", record)["record"]
    assert [found["score"], sum(part["score"] for part in found["parts"])] == pytest.approx([score, score])


def test_the_manual_follows_a_query_to_its_fix(sqlite_server, unjudged, solr, tmp_path):
    path = solr_file(tmp_path, solr, qf="title_{form}^2 keywords_{form}", mm="100%")
    path.write_text(path.read_text() + '[settings]\nform = { value = "t", choices = ["t", "txt_en"] }')
    missed = answer(sqlite_server, "explain", unjudged.name, path, "sweat tests limitations")["diagnosis"]
    assert (missed["cause"], missed["records"][0]["id"]) == ("missed", "811")
    why, fix = blocks((EXAMPLES.parent / "fixing.md").read_text(encoding="utf-8"), "text")
    for command, shown in (block.split("\n", 1) for block in (why, fix)):
        told = printed(sqlite_server, "explain", unjudged.name, path, *shlex.split(command)[5:])
        assert re.fullmatch(pattern_of(shown), told), told


@pytest.fixture(params=["solr", "opensearch"])
def stemming(request, tmp_path):
    """Writes the file of a search that needs every word, favours records on humans, and may have a filter."""
    url = request.getfixturevalue(request.param)

    def write(only="human"):
        if request.param == "solr":
            fixed = {"fq": f"keywords_t:{only}", "bq": "keywords_t:human"}
            return solr_file(tmp_path, url, qf="title_txt_en^2 keywords_txt_en", mm="100%", **fixed)
        words = {"query": "{query}", "fields": ["title.english^2", "keywords.english"], "type": "cross_fields"}
        clauses = {"filter": [{"match": {"keywords": only}}], "should": {"match": {"keywords": "human"}}}
        return opensearch_file(
            tmp_path, url, query={"bool": {"must": {"multi_match": words | {"operator": "and"}}} | clauses}
        )

    return write


def test_a_record_that_ranks_low_has_its_rank_and_parts(explained, stemming):
    record, score = list(scores(stemming(), "sweat").items())[40]
    found = explained(stemming(), "sweat", "--record", record)["record"]
    assert (found["rank"], found["held"], found["filtered_out"]) == (41, True, False)
    assert sum(part["score"] for part in found["parts"]) == pytest.approx(score, rel=1e-5)


def test_a_missing_record_says_why(explained, stemming, sqlite_server, unjudged):
    found = explained(stemming(), "the sweat tests zebra", "--record", "811")["record"]
    assert (found["rank"], found["score"], found["held"], found["filtered_out"]) == (None, None, True, False)
    fields = {word: each and sorted(name[:5] for name in each) for word, each in found["words"].items()}
    assert fields == {"the": None, "sweat": ["keywo", "title"], "tests": ["title"], "zebra": []}

    def told(path, record):
        return printed(sqlite_server, "explain", unjudged.name, path, "sweat test", "--record", record)

    assert "a filter in the search leaves it out" in told(stemming(only="rats"), "811")
    assert "does not hold this record" in told(stemming(), 'no "such" record')


def test_a_run_keeps_what_explain_shows(explained, stemming, sqlite_server, unjudged):
    path = stemming()
    unjudged.request("PUT", "query-sets/sweat", json={"queries": [{"query": "sweat test"}]})
    stored = answer(sqlite_server, "run", unjudged.name, "sweat", path, "--explain")
    listed = unjudged.get("query-sets/sweat/results", baseline=stored["id"], query="sweat test")
    shown = explained(path, "sweat test")
    assert listed["baseline"]["parsed_query"] == shown["parsed_query"]
    assert [each["parts"] for each in listed["baseline"]["results"]] == [each["parts"] for each in shown["results"]]
