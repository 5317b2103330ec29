"""Small explanation trees, and the commands against a stand-in for Solr."""

from dataclasses import replace

import pytest

from searchroc import limits
from searchroc.engines import explaining
from searchroc.engines.asking import ask_one
from searchroc.engines.engine import load_engine
from searchroc.engines.secrets import Secrets
from searchroc.wording import score_rows
from tests.cli.running import answer, complaint, printed
from tests.engines.stand_in import Reply, hits, queries
from tests.support.server import ok

SOLR = 'kind = "solr"\nparams = { qf = "title^{title}" }\n[settings]\ntitle = { value = 2, from = 1, to = 9 }\n'


def parts_of(tree, score):
    return explaining.parts_of(tree, score, Secrets())


def node(value, description, *details):
    return {"value": value, "description": description, "details": list(details)}


def term(value, text):
    return node(value, f"weight({text} in 7) [SchemaSimilarity], result of:", node(value, "score(freq=1.0)"))


TIED = node(4.5, "max plus 0.25 times others of:", term(2, "topic:soil"), term(4, "title:soil"))
SOIL = [("title", "soil", 4, None), ("topic", "soil", 0.5, None)]
CAPPED = node(3, "min of:", node(3, "function score, score mode [sum]"), node(3.4e38, "maxBoost"))


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (TIED, SOIL),
        (node(4, "max of:", *TIED["details"]), [SOIL[0], ("topic", "soil", 0, None)]),
        (node(7.5, "sum of", TIED, CAPPED), [SOIL[0], ("boost", "function score", 3, None), SOIL[1]]),
        (node(4.5, "sum of:", TIED, node(0, "match on required clause, product of:", term(9, "type:book"))), SOIL),
        (node(3, "sum of:", term(1, "title:soil"), term(2, "title:soil")), [("title", "soil", 3, None)]),
        (
            node(9, "product of:", TIED, node(2, "float(loans)=2.0")),
            [("title", "soil", 8, None), ("topic", "soil", 1, None), ("boost", "float(loans)", 0, 2)],
        ),
        (term(2, 'title:"soil in 3) acid"~2'), [("title", '"soil in 3) acid"~2', 2, None)]),
        (term(2, "Synonym(title:flu title:influenza)"), [("title", "(flu influenza)", 2, None)]),
        (term(2, "CombinedFieldQuery((topic title^2.0)(soil))"), [("topic+title", "soil", 2, None)]),
        (term(2, "title:" + "x" * 500), [("title", "x" * 99 + "…", 2, None)]),
        (node(2, "title:soi*^2.0"), [("title", "soi*", 2, None)]),
        (
            node(6.5, "sum of:", TIED, node(2, "a neural model", term(2, "title:soil"))),
            [SOIL[0], ("other", "a neural model", 2, None), SOIL[1]],
        ),
        (node(7, "sum of:", TIED), [("other", "sum of:", 7, None)]),
    ],
)
def test_a_tree_becomes_parts(tree, expected):
    assert [(each.field, each.words, each.score, each.factor) for each in parts_of(tree, tree["value"])] == expected


@pytest.mark.parametrize(
    "tree",
    ["4.5 = sum of:", None, {}, node("NaN", "sum of:"), node(3, None), node(3, "max plus much times others of:", TIED)],
)
def test_an_unknown_shape_is_other(tree):
    assert [(each.field, each.score) for each in parts_of(tree, 3)] == [("other", 3)]


def test_what_the_tree_leaves_out_is_other():
    assert score_rows(parts_of(TIED, 10)) == [("55%", "other", ""), ("40%", "title", "soil"), ("5%", "topic", "soil")]


def test_many_parts_are_cut_short_and_still_add_up():
    parts = parts_of(node(5050, "sum of:", *(term(n, f"title:w{n}") for n in range(1, 101))), 5050)
    assert (len(parts), sum(each.score for each in parts)) == (limits.SCORE_PARTS, 5050)
    assert [each.words for each in parts[:2]] == ["smaller parts", "w100"]


def test_a_secret_in_the_search_is_hidden(stand_in, monkeypatch):
    monkeypatch.setenv("TENANT", "hush-hush")
    stand_in.reply = like_solr
    engine = load_engine(stand_in.engine_file('kind = "solr"\nparams = { q = "{query} ${TENANT}" }'))
    explanation = ask_one(replace(engine, explains=True), *queries("soil"), 5).explanation.model_dump_json()
    assert "soil ${TENANT}" in explanation
    assert "hush" not in explanation


def like_solr(request):
    word = request.params["q"]
    found = {"response": {"numFound": 1, "docs": [{"id": "b1", "score": 4.5, "title": "Soil"}]}}
    if "debug" not in request.params:
        return Reply(found)
    tree = node(4.5, TIED["description"], term(2, f"topic:{word}"), term(4, f"title:{word}"))
    debug = {"parsedquery_toString": f"(title:{word} | topic:{word})~0.25", "explain": {"its-own-key": tree}}
    return Reply("no debugging", 403) if word == "rice" else Reply(found | {"debug": debug})


@pytest.fixture
def library(sqlite_server, stand_in):
    stand_in.reply = like_solr
    collection = sqlite_server.new_collection()
    collection.import_file("id,title,keywords\nb1,Soil,farming\nb2,Coral reefs,sea\n", "documents")
    ok(collection.request("PUT", "query-sets/set", json={"queries": [{"query": q} for q in ("<b>soil", "rice")]}), 201)
    return collection


def test_explain_prints_a_short_table(library, stand_in):
    path = stand_in.engine_file(SOLR)
    assert printed(library.server, "explain", library.name, path, "soil", "--set", "title=5").splitlines() == [
        "The engine found 1 record for 'soil'.",
        "It searched for: (title:soil | topic:soil)~0.25",
        "",
        "1. Soil [b1], score 4.5",
        "   89%   title   soil",
        "   11%   topic   soil",
    ]
    assert {each.params["qf"] for each in stand_in.requests} == {"title^5"}
    assert "HTTP 403" in complaint(library.server, "explain", library.name, path, "rice")
    assert "QUERY" in complaint(library.server, "explain", library.name, path, " ")


def test_another_engine_has_only_the_catalogue_to_tell(library, stand_in):
    stand_in.reply, command = hits("b1"), [library.server, "explain", library.name, stand_in.engine_file()]
    told = printed(*command, "soil reefs")
    assert "title matches soil; nothing matches reefs" in told
    assert "gives no explanation" in told
    record = answer(*command, "soil reefs", "--record", "b2")["record"]
    assert (record["rank"], record["held"], record["catalogue"]["missing"]) == (None, None, ["soil"])
    stand_in.reply = hits()
    assert "looks misspelt: 'coral'" in printed(*command, "corral")
    assert "gives no explanation" in printed(library.server, "run", library.name, "set", command[-1], "--explain")


def test_a_run_stores_explanations_for_the_lists_and_not_for_judges(library, stand_in):
    stored = answer(library.server, "run", library.name, "set", stand_in.engine_file(SOLR), "--explain")
    assert stored["failed_queries"] == 0
    assert [note["message"] for note in stored["notes"] if note["code"] == "not_explained"] == [
        "The engine did not explain 1 query, such as 'rice'. `searchroc explain` shows why."
    ]

    def page(name, **params):
        params |= {"query_set": "set", "baseline": "live"}
        response = library.server.http.get(f"/collections/{library.name}/{name}", params=params, follow_redirects=True)
        assert response.status_code == 200
        return response.text

    lists = page("results", query="<b>soil")
    assert "(title:&lt;b&gt;soil | topic:&lt;b&gt;soil)~0.25" in lists
    assert "89%" in lists
    assert "<b>" not in lists
    queue = library.request("GET", "query-sets/set/to-judge", params={"baseline": "live"}).text
    assert "b1" in queue
    assert "topic" not in queue + page("judge")

    exported = library.server.http.get(f"/collections/{library.name}/run.json", params={"run": stored["id"]})
    [explained] = [each for each in exported.json()["results"] if "explanation" in each]
    assert explained["explanation"]["parts"]["b1"][0] == {"field": "title", "words": "<b>soil", "score": 4}


def test_parts_count_towards_the_size_of_a_run(library, stand_in, monkeypatch):
    monkeypatch.setattr(limits, "RUN_RESULTS", 2)
    explanation = {"parsed_query": "", "parts": {"b1": [{"field": "title", "words": "rice", "score": 1}] * 2}}
    results = [{"query": "rice", "documents": [{"id": "b1"}], "explanation": explanation}]
    refused = library.request("POST", "query-sets/set/runs", json={"engine": "live", "results": results})
    assert refused.json()["code"] == "limit_exceeded"
    command = ["run", library.name, "set", stand_in.engine_file(SOLR), "--depth", 1, "--explain"]
    assert "smaller set" in complaint(library.server, *command)
    assert stand_in.requests == []
