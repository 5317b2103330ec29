"""Each kind's answers are read, and any other answer is a failure that names its cause, never an empty result."""

import pytest

from searchroc.engines.asking import ask_one
from searchroc.engines.engine import load_engine
from tests.engines.examples import adapted
from tests.engines.stand_in import JSON_API, Reply, hits, queries

SRU = 'kind = "sru"\n'
SIGN_IN_PAGE = "<!DOCTYPE html><html><head><title>Sign in &amp; search</title></head><body><br></body></html>"
MARC = """<record xmlns="http://www.loc.gov/MARC21/slim"><controlfield tag="001"> b1 </controlfield>
<datafield tag="245"><subfield code="a">Soils :</subfield><subfield code="b">a guide /</subfield>
<subfield code="c">by nobody</subfield></datafield>
<datafield tag="999"><subfield code="d">8</subfield><subfield code="c">7</subfield></datafield></record>"""
DUBLIN_CORE = '<dc xmlns:d="urn:dc"><d:title>Soils : a guide</d:title><d:identifier>d1</d:identifier></dc>'


def sru(*records, count=None, more="", namespace="http://www.loc.gov/zing/srw/"):
    listed = "".join(f"<record><recordData>{each}</recordData></record>" for each in records)
    total = f"<numberOfRecords>{len(records) if count is None else count}</numberOfRecords>"
    content = f"{total}<records>{listed}</records>{more}"
    return Reply(f'<searchRetrieveResponse xmlns="{namespace}">{content}</searchRetrieveResponse>')


def diagnostic(code, message):
    return f"<diagnostic><uri>info:srw/diagnostic/1/{code}</uri><message>{message}</message></diagnostic>"


def of_shards(clusters=None, **counts):
    shards, found = {"total": 5, "failed": 0} | counts, {"total": {"value": 1}, "hits": [{"_id": "b1"}]}
    return Reply({"timed_out": False, "_shards": shards, "_clusters": clusters, "hits": found})


def ask_example(stand_in, example, answer):
    stand_in.reply = Reply(answer)
    return ask_one(load_engine(adapted(example, stand_in.folder, stand_in.url)), queries("soil")[0], 20)


def read(result):
    assert result.error is None
    return [(each["id"], each["title"]) for each in result.documents], result.hits


def test_vufind_as_its_search_api_controller_answers(stand_in):
    answer = {"resultCount": 31, "records": [{"id": "b1", "title": "Soils"}], "status": "OK"}
    assert read(ask_example(stand_in, "vufind", answer)) == ([("b1", "Soils")], 31)
    assert read(ask_example(stand_in, "vufind", {"resultCount": 0, "status": "OK"})) == ([], 0)
    sent = {"lookfor": "soil", "limit": "20", "type": "AllFields", "field[]": ["id", "title"]}
    assert stand_in.requests[0].params == sent


@pytest.mark.parametrize("title", ["Soils", {"type": "document_value", "attributes": {"value": "Soils"}}])
def test_blacklight_as_its_catalog_view_answers(stand_in, title):
    answer = {"data": [{"id": "b1", "attributes": {"title": title}}], "meta": {"pages": {"total_count": 31}}}
    assert read(ask_example(stand_in, "blacklight", answer)) == ([("b1", "Soils")], 31)
    assert read(ask_example(stand_in, "blacklight", {"data": [], "meta": {"pages": {"total_count": 0}}})) == ([], 0)
    sent = {"q": "soil", "per_page": "20", "format": "json", "search_field": "all_fields"}
    assert stand_in.requests[0].params == sent


def test_blacklight_6_and_elasticsearch_6(stand_in):
    old = {"response": {"docs": [{"id": "b1", "title_display": "Soils"}], "pages": {"total_count": 31}}}
    assert read(ask_example(stand_in, "blacklight", old)) == ([("b1", "Soils")], 31)
    old = {"timed_out": False, "hits": {"total": 31, "hits": [{"_id": "b1", "_source": {"title": ["Soils"]}}]}}
    assert read(ask_example(stand_in, "opensearch", old)) == ([("b1", "Soils")], 31)


def test_odd_scores_and_titles_do_not_spoil_a_ranking(stand_in):
    stand_in.reply = Reply(
        '[{"id": 7, "s": "1.5", "t": "a\\u0000\\ud800b"}, {"id": ["x"], "s": NaN, "t": {}}, {"id": 9}]'
    )
    result = stand_in.ask(settings=JSON_API.replace('"hits"', '"@"') + 'score = "s"\ntitle = "t"', depth=2)
    assert result.documents == [{"id": "7", "score": 1.5, "title": "ab"}, {"id": "x", "score": None, "title": None}]


@pytest.mark.parametrize(
    ("reply", "settings", "identifier"),
    [
        (sru(MARC), "", "b1"),
        (sru(MARC), 'id = "999$c"', "7"),
        (sru(MARC, namespace="http://docs.oasis-open.org/ns/search-ws/sruResponse"), "", "b1"),
        (sru(MARC.replace("<", "&lt;")), "", "b1"),
        (sru(DUBLIN_CORE), 'id = "dc:identifier"\ntitle = "title"', "d1"),
    ],
    ids=["MARCXML", "Koha", "SRU 2.0", "packed as a string", "Dublin Core"],
)
def test_sru_records(stand_in, reply, settings, identifier):
    stand_in.reply = reply
    assert read(stand_in.ask(settings=SRU + settings)) == ([(identifier, "Soils : a guide")], 1)


def test_an_sru_warning_beside_its_records_fails_nothing(stand_in):
    stand_in.reply = sru(MARC, count=31, more=f"<diagnostics>{diagnostic(80, 'Sort not supported')}</diagnostics>")
    assert read(stand_in.ask(settings=SRU)) == ([("b1", "Soils : a guide")], 31)


def test_shards_that_were_skipped_as_needless_leave_an_answer_whole(stand_in):
    assert read(ask_example(stand_in, "opensearch", of_shards(successful=5, skipped=2).content)) == ([("b1", None)], 1)


def test_an_sru_result_without_a_first_record_is_empty(stand_in):
    stand_in.reply = sru(more=f"<diagnostics>{diagnostic(61, 'First record position out of range')}</diagnostics>")
    assert read(stand_in.ask(settings=SRU)) == ([], 0)


@pytest.mark.parametrize(
    ("settings", "reply", "cause"),
    [
        (JSON_API, Reply(SIGN_IN_PAGE), 'not JSON but an HTML page titled "Sign in & search"'),
        (JSON_API, Reply(""), "not JSON but empty"),
        (JSON_API, Reply("[" * 100_000), "not JSON"),
        (JSON_API, Reply({"results": [], "n": 0}), "finds no list in the answer, which has the fields results, n"),
        (JSON_API, Reply({"error": "index closed"}), "and says: index closed"),
        (JSON_API, Reply([{"id": 1}]), "which is a list"),
        (JSON_API, Reply({"hits": [{"id": 1}, {"key": 2}]}), "no id in result 2, which has the fields key"),
        (JSON_API, hits("a", "b", "a"), "'a' is repeated, as results 1 and 3"),
        (JSON_API, hits("x" * 501), "what `id` finds cannot be stored"),
        (JSON_API + 'hits = "n"', Reply({"hits": [], "n": 4}), "counts 4 hits, but its answer lists none"),
        (JSON_API + 'title = "abs(id)"', hits("a"), "JMESPath expression does not fit"),
        (JSON_API, Reply(SIGN_IN_PAGE, 401), "HTTP 401 (check `headers`"),
        (JSON_API, Reply("", 302, {"Location": "/login?session=1"}), "redirects to /login;"),
        (JSON_API, Reply("plain", headers={"Content-Encoding": "gzip"}), "cannot be unpacked"),
        (JSON_API, Reply(b" " * (32 * 2**20 + 1)), "over the limit of 32 MB"),
        (JSON_API, None, "the connection broke"),
        ('kind = "vufind"', Reply({"status": "ERROR", "statusMessage": "Invalid limit"}, 400), "400: Invalid limit"),
        ('kind = "solr"', Reply({"responseHeader": {"partialResults": True}, "response": {"docs": []}}), "only part"),
        ('kind = "elasticsearch"', Reply({"_shards": {"failed": 1}, "hits": {"hits": []}}), "only part"),
        ('kind = "elasticsearch"', of_shards(successful=3), "only part"),
        ('kind = "elasticsearch"', of_shards({"total": 2, "skipped": 1}, successful=5), "only part"),
        (SRU, sru(MARC, more=f"<diagnostics>{diagnostic(59, 'Partial results')}</diagnostics>"), "diagnostic 59"),
        (SRU, sru(MARC, count=3, more=f"<diagnostics>{diagnostic(2, 'Unavailable')}</diagnostics>"), "diagnostic 2"),
        (SRU, Reply(SIGN_IN_PAGE), "not SRU's list of results but an HTML page"),
        (SRU, Reply("<explainResponse/>"), "not SRU's list of results"),
        (SRU, Reply("<searchRetrieveResponse/>"), "neither records nor their number"),
        (SRU, sru(more=f"<diagnostics>{diagnostic(16, 'No index')}</diagnostics>"), "SRU diagnostic 16: No index"),
        (SRU, sru(MARC, diagnostic(64, "Unavailable")), "result 2 is an SRU diagnostic 64: Unavailable"),
        (SRU, sru(count=5), "counts 5 hits, but its answer lists none"),
        (SRU + 'id = "035a"', sru(MARC), "no id in result 1, which has 001, 245, 999"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else "",
)
def test_any_other_answer_is_a_failure_with_its_cause(stand_in, settings, reply, cause):
    stand_in.reply = reply
    result = stand_in.ask(settings=settings)
    assert cause in result.error and len(result.error) < 500
    assert result.documents == []
