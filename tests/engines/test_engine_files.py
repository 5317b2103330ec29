"""An engine file becomes the right request, or a message that names its mistake."""

import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchroc.engines.engine import RequestTemplate, load_engine
from searchroc.errors import InvalidInput
from tests.engines.examples import EXAMPLES
from tests.engines.stand_in import JSON_API, Request

AWKWARD = ['a "b', "{depth} {query}", "${HOME} $${X}", "R&D=1 + 50% #2?", "back\\slash", "C++ é 漢字", "a\nb", "../.."]
START = 'name = "live"\nurl = "http://127.0.0.1:1/search"\n'
SOLR = START + 'kind = "solr"\n'


@pytest.mark.parametrize("query", AWKWARD)
def test_a_query_stays_text_in_the_url_and_in_json(stand_in, query):
    body = 'body = { match = [{ text = "in {query}" }], size = "{depth}", exact = true }\n'
    assert stand_in.ask(query, JSON_API + body, depth=7).error is None
    [request] = stand_in.requests
    assert request.params == {"q": query, "limit": "7"}
    assert request.body == {"match": [{"text": f"in {query}"}], "size": 7, "exact": True}


@given(st.text(min_size=1))
def test_any_query_is_one_parameter(query):
    url, _ = RequestTemplate("json", "http://127.0.0.1/", [("q", "{query}"), ("n", "{depth}")], None).fill(query, 5)
    assert Request(url, {}, None).params == {"q": query, "n": "5"}


@pytest.mark.parametrize(("query", "segment"), [("..", "%2E%2E"), ("a/b?c", "a%2Fb%3Fc")])
def test_a_query_in_the_path_stays_one_segment(stand_in, query, segment):
    stand_in.ask(query, 'kind = "json"\ndocuments = "hits"', path="/find/{query}/top")
    assert stand_in.requests[0].target == f"/find/{segment}/top"


@pytest.mark.parametrize("cql", ['dc.title all "{query}"', "dc.title all {query}"])
def test_a_query_is_one_term_in_cql(stand_in, cql):
    stand_in.ask('a" or b* ^c? \\', f"kind = 'sru'\nparams = {{ query = '{cql}' }}")
    assert stand_in.requests[0].params["query"] == r'dc.title all "a\" or b\* \^c\? \\"'


def test_the_files_own_parameters_override_a_presets_wherever_they_stand(stand_in):
    settings = 'kind = "solr"\nid = "bib"\nparams = { qq = "{query}", fq = ["a:1", "b:2"], sow = false, wt = [] }'
    stand_in.ask("soil", settings, path="/select?rows=5&df=all+text")
    expected = {"rows": "5", "df": "all text", "qq": "soil", "fq": ["a:1", "b:2"], "sow": "false"}
    assert stand_in.requests[0].params == expected | {"fl": "bib,score,title", "rid": "searchroc"}


def test_variables_and_a_password_reach_the_engine(stand_in, monkeypatch):
    monkeypatch.setenv("PASSWORD", "pa:ss wörd\n")
    stand_in.ask(settings=JSON_API + 'username = "ann"\npassword = "${PASSWORD}"\nheaders = { X-Macro = "$${kept}" }')
    headers = stand_in.requests[0].headers
    assert base64.b64decode(headers["Authorization"].removeprefix("Basic ")).decode() == "ann:pa:ss wörd"
    assert headers["X-Macro"] == "${kept}"


def test_a_file_from_notepad_reads_the_same(tmp_path):
    (tmp_path / "plain").write_text(SOLR)
    (tmp_path / "notepad").write_bytes(SOLR.replace("solr", "Solr").replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_engine(tmp_path / "notepad").request == load_engine(tmp_path / "plain").request


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.name)
def test_every_example_asks_for_the_query_and_the_depth(example, monkeypatch):
    monkeypatch.setenv("MEILI_KEY", "a key")
    request = " ".join(load_engine(example).shown_request("xylophone", 37))
    assert request.count("xylophone") == request.count("37") == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "`name` is missing; `kind` is missing; `url` is missing"),
        (START + "kind = solr", "not valid TOML: Invalid value (at line 3"),
        (SOLR.encode("utf-16"), "save it as UTF-8"),
        (SOLR + "#" * 2**20, "over the limit"),
        (SOLR + "body = " + "[" * 5_000, "nested too deeply"),
        (START + 'kind = "sorl"', "Did you mean 'solr'?"),
        (SOLR + "parms = {}", "Did you mean 'params'?"),
        (SOLR + 'qf = "title"', "go in `params`"),
        (SOLR + "params = { q.op = 'AND' }", 'as in "q.op"'),
        (SOLR + "params = { since = 2026-01-01 }", "'since' in quotes"),
        (SOLR + "params = { q = '{qeury}' }", "nothing says where the query goes"),
        (SOLR + "body = '{\"size\": {depth}}'", "is not JSON"),
        (SOLR + "concurrency = 500", "`concurrency`: Input should be less than or equal to 32"),
        (SOLR + "headers = { Authorization = '${NOT_SET_ANYWHERE}' }", "${NOT_SET_ANYWHERE}, but that environment"),
        (SOLR + 'headers = { Key = "a\\nb" }', "entry 1 of `headers`"),
        (SOLR + "password = 'hunter2'", "needs a `username`"),
        (SOLR + "ca_file = 'engine.toml'", "cannot be read as PEM"),
        (SOLR + "id = 'dc:id'", "`id` is not a JMESPath expression"),
        (SOLR.replace("http://", ""), "write `url` as a whole address"),
        (SOLR.replace(":1/", ":99999/"), "write `url` as a whole address"),
        (SOLR.replace("127.0.0.1", "{query}"), "host's name"),
        (START + "kind = 'json'\nparams = { q = '{query}' }", "`documents` is missing"),
        (START + "kind = 'sru'\nid = 1", "`id`: write a text, in quotes"),
        (START + "kind = 'sru'\nid = '//x'", 'such as "001"'),
        (START + "kind = 'sru'\ndocuments = 'x'", "leave out `documents`"),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, text, cause):
    path = tmp_path / "engine.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(InvalidInput) as refusal:
        load_engine(path)
    assert cause in refusal.value.detail and str(path) in refusal.value.detail


def test_a_variable_may_be_the_whole_url_or_one_value_in_it(stand_in, monkeypatch):
    monkeypatch.setenv("ADDRESS", f"{stand_in.url}/select?who=hunter2")
    monkeypatch.setenv("TICKET", "a+b&c=")
    stand_in.url = "${ADDRESS}"
    stand_in.ask(path="?ticket=${TICKET}")
    assert stand_in.requests[0].params == {"who": "hunter2", "ticket": "a+b&c=", "q": "soil", "limit": "20"}
    assert "hunter2" not in str(load_engine(stand_in.engine_file(path="")).shown_request("soil", 20))
