import io
from collections import Counter

import openpyxl
import pytest

from tests.evaluation.asking import imported, post_run, queries_in, send_queries
from tests.support.server import codes, ok, refused

# Made up, in the layouts of each product's export.
MATOMO = (
    "Label,Visits,Pageviews,Total time spent by visitors (in seconds),Bounce Rate,Metadata: segment\n"
    'soil salinity,1200,1300,88,0%,siteSearchKeyword==soil+salinity\n"rice, wild",3,9,4,0%,x\nOthers,5000,6000,1,0%,'
).encode("utf-16")
MATOMO_BY_DAY = (
    "date,label,nb_visits,nb_hits,nb_pages_per_search\n2026-03-01,soil salinity,1000,5,1.1\n"
    '2026-03-01,"rice, wild",3,5,1\n2026-03-02,Soil salinity,200,5,1\n'
)
MATOMO_JSON = '[{"label":"soil salinity","nb_visits":1200,"nb_hits":1},{"label":"rice, wild","nb_visits":"3"}]'
BANNER = "# ----------------------------------------\n# Library\n# 20260101-20260301\n# --------------------\n\n"
ANALYTICS_4 = (
    f"{BANNER}Search term,Event count,Total users\n,9203,700,Grand total\n(not set),8000,20\n,10,2\n"
    'soil salinity,1200,31\n"rice, wild",3,1\n\n# \n# Start date: 20260101\nNth day,Event count\n0000,12\n'
)
UNIVERSAL_ANALYTICS = (
    f"{BANNER}Search Term,Total Unique Searches,Results Pageviews / Search,% Search Exits\n"
    'soil salinity,"1,200",1.20,10.00%\n"rice, wild",3,1.00,0.00%\n(other),50,1,1%\n,"1,253",1.10,9.00%\n\n'
    'Day Index,Total Unique Searches\n1/1/26,600\n,"1,253"\n'
)


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        MATOMO,
        MATOMO_BY_DAY,
        MATOMO_JSON,
        ANALYTICS_4,
        UNIVERSAL_ANALYTICS,
        "Searches in March\n\nKeyword;Searches;Visits\nsoil salinity;1.200;7\nrice, wild;3;7\nTotal;1.203;14\n",
        "soil salinity\t1200\nrice, wild\t3\n",
        'soil salinity,1200\n"rice, wild",3\n',
        "   1200 soil salinity\n      3 rice, wild\n",
        workbook(["Site search"], [], ["Search term", "Count"], ["soil salinity", 1200], ["rice, wild", 3]),
    ],
    ids=range(10),
)
def test_every_form_of_a_search_log_gives_the_same_set(books, content):
    assert imported(books, content)[1] == {"soil salinity": 1200, "rice, wild": 3}


def test_a_list_keeps_every_line_as_it_was_typed(books):
    lines = ["soil", '"exact phrase"', "search, rescue", "keyword", "1984", "#metoo", "Smith, 1999", 'a "b', "Others"]
    summary, counts = imported(books, "\r\n".join(["# my queries", *lines, "", " "]))
    assert (summary["format"], counts) == ("list", dict.fromkeys(lines))


def test_a_list_with_a_heading(books):
    summary, counts = imported(books, 'Query\nrice, wild\n"soil, dry"\n')
    assert (codes(summary), set(counts)) == ({"rows_left_out"}, {"rice, wild", "soil, dry"})


def test_equal_wordings_merge_under_their_commonest_spelling(collection):
    summary, counts = imported(collection, "SOIL\nC++\nsoil\nc#\n soil \nc++\nwild rice\nrice  wild\n")
    assert counts == {"soil": 3, "C++": 2, "c#": 1, "wild rice": 1, "rice wild": 1}
    assert (summary["rows"], summary["merged"], summary["preview"][0]["query"]) == (8, 3, "soil")


@pytest.mark.parametrize(
    "content",
    [
        "id,time,query\n1,2026-03-01,soil\n2,2026-03-01,soil\n",
        "id,query\n1,soil\n2,Soil\n",
        "query_id,query,time\na,soil,2026-03-01\nb,soil,2026-03-01\n",
        '{"id": 1, "query": "soil"}\n{"id": 2, "query": "soil"}\n',
        '{"query_id": "a", "user_query": "soil"}\n{"query_id": "b", "user_query": "soil"}\n',
    ],
    ids=range(5),
)
def test_the_ids_of_a_log_s_rows_do_not_keep_them_apart(books, content):
    assert imported(books, content)[1] == {"soil": 2}
    assert queries_in(books)[0]["query_id"] is None


def test_a_bare_id_names_topics_if_no_wording_repeats_or_if_it_is_said_to(books):
    for content, params in [("1,soil\n2,rice", {}), ("1,soil\n2,soil", {"columns": "query_id=id"})]:
        imported(books, f"id,query\n{content}", **params)
        assert {each["query_id"] for each in queries_in(books)} == {"1", "2"}


def test_a_log_s_parameter_can_be_named(books):
    line = '192.0.2.9 - - [04/May/2026:10:00:00 +0000] "GET /find?words=peat+bogs HTTP/1.1" 200 51\n'
    assert "'words'" in refused(send_queries(books, line), 422)
    summary, counts = imported(books, line * 2, parameter="words")
    assert (summary["format"], counts) == ("access_log", {"peat bogs": 2})


@pytest.mark.parametrize(
    "content",
    [
        "51\tsoil salinity\n52\trice & beans\n53\tsoil salinity\n",
        "51 soil salinity\n52 rice & beans\n53 soil salinity\n",
        "51\tsoil salinity\tAgriculture\n52\trice & beans\tFood\n53\tsoil salinity\tGeology\n",
        "qid,query\n51,soil salinity\n52,rice & beans\n53,soil salinity\n",
        "".join(
            f"<top>\n<num> Number: 0{number}\n<title> Topic: {text}\n\n<desc> Description:\nMore.\n</top>\n"
            for number, text in [(51, "soil\n salinity"), (52, "rice & beans"), (53, "soil salinity")]
        ),
        '<topics><topic number="51"><query>soil salinity</query></topic><topic number="52">\n'
        '<query>rice &amp; beans</query></topic><topic number="53"><query>soil salinity</query></topic></topics>',
        '{"_id": "51", "text": "soil salinity", "metadata": {}}\n{"_id": "52", "text": "rice & beans"}\n'
        '{"_id": 53, "text": "soil salinity"}\n',
    ],
    ids=range(7),
)
def test_topics_keep_their_ids(books, content):
    assert imported(books, content)[0]["merged"] == 0
    found = {each["query_id"]: each["query"] for each in queries_in(books)}
    assert found == {"51": "soil salinity", "52": "rice & beans", "53": "soil salinity"}


def test_known_items_from_a_table_and_back_from_the_set_s_own_json(books):
    imported(books, "query,wanted,kind\nsoil,b1;b2,title\nSoil,b3,title\nrice,,\n")
    assert {each["query"]: each["wanted"] for each in queries_in(books)} == {"soil": ["b1", "b2", "b3"], "rice": None}
    ok(send_queries(books, books.request("GET", "query-sets/s").content, name="copy"))
    assert queries_in(books, "copy") == queries_in(books)


def test_min_count_applies_after_merging(books):
    summary, counts = imported(books, "query,count\nsoil,2\nrice,3\nSoil,2\n", min_count=4)
    assert (counts, summary["below_min_count"]) == ({"soil": 4}, 1)


def test_a_sample_is_in_proportion_to_the_counts_and_repeats(books):
    rows = [f"{kind} {number},{count}" for kind, count in (("busy", 9), ("rare", 1)) for number in range(5000)]
    summary, counts = imported(books, "\n".join(["query,count", *rows]), sample=400)
    # Without replacement, 89.7% are expected to be busy; the standard deviation is 6 queries.
    assert Counter(counts.values())[9] == pytest.approx(359, abs=18)
    assert (len(counts), summary["not_sampled"]) == (400, 9600)
    assert imported(books, "\n".join(["query,count", *rows[::-1]]), sample=400)[1] == counts


@pytest.mark.parametrize(
    ("content", "params", "cause"),
    [
        ("Bezeichnung,Besuche\nboden,31\nreis,3\nsalz,2\n", {}, "columns=query="),
        ("31\tsoil\n12\trice\n3\tsalt\n", {}, "may be an id, a count"),
        ("query,count\nsoil,many\n", {}, "line 2, column 'count'"),
        ("query,count\nsoil,2.5\n", {}, "whole number"),
        ("1\tsoil\n1\trice\n", {}, "The id '1' is given to different queries"),
        ("soil\n" + "x" * 2001, {}, "line 2"),
        ("query,count\nsoil,2\n", {"min_count": 5}, "the highest count is 2"),
        ("<html><body>Sign in</body></html>", {}, "XML or HTML"),
        ("1 0 a 1\n1 0 b 0\n2 0 c 1\n", {}, "qrels"),
        ("query,count\n", {}, "no queries"),
        ("", {}, "no queries"),
    ],
    ids=range(11),
)
def test_a_bad_or_doubtful_file_is_refused_with_its_cause(books, content, params, cause):
    assert cause in refused(send_queries(books, content, **params), 422)
    assert books.get("query-sets")["items"] == []


def test_options_settle_what_is_in_doubt(books):
    german = "Bezeichnung,Besuche\nboden,31\nreis,x\n"
    summary, counts = imported(books, german, columns="query=Bezeichnung,count=Besuche", on_error="skip")
    assert (counts, summary["errors"][0]["line"]) == ({"boden": 31}, 3)
    assert set(imported(books, "<b>soil\nquery\n", format="list")[1]) == {"<b>soil", "query"}


def test_a_dry_run_stores_nothing_and_is_refused_as_a_real_one(books):
    assert ok(send_queries(books, "soil\n", dry_run=True))["preview"][0]["query"] == "soil"
    assert books.get("query-sets")["items"] == []
    imported(books, "soil\n")
    assert ok(send_queries(books, "rice\n", dry_run=True))["replaced"]
    ok(post_run(books), 201)
    assert not ok(send_queries(books, "soil\n"))["replaced"]
    assert "keeps its queries" in refused(send_queries(books, "rice\n", dry_run=True), 409)


@pytest.mark.parametrize(
    "content", ['["soil", "a \\"b"]', '[\n "soil",\n "a \\"b"\n]', '{"queries": ["soil", "a \\"b"]}']
)
def test_a_json_list_of_strings_is_a_list_of_queries(books, content):
    assert set(imported(books, content)[1]) == {"soil", 'a "b'}


def test_a_run_sent_as_queries_is_told_where_it_belongs(books):
    assert "searchroc runs import" in send_queries(books, "1 Q0 a 1 1.5 bm25\n").json()["detail"]
