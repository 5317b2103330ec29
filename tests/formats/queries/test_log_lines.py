"""Searches from the logs of Apache, nginx and Solr. The addresses are those reserved for documentation."""

import gzip
import random
from collections import Counter
from datetime import date
from urllib.parse import parse_qs, urlencode, urlsplit

import apachelogs
import pytest

from searchroc.errors import InvalidInput
from tests.formats.samples import notes, query_counts, query_reading, records, reports, search_reading

FIREFOX = "Mozilla/5.0 (Windows NT 10.0; rv:128.0) Gecko/20100101 Firefox/128.0"


def access(target, *, status=200, agent=FIREFOX, method="GET", host="203.0.113.7", day="14/May/2026"):
    return f'{host} - mo [{day}:23:40:01 -0700] "{method} {target} HTTP/1.1" {status} 512 "/?q=referrer" "{agent}"\n'


def solr(parameters, *, path="/select", outcome="hits=4 status=0", logger="o.a.s.c.S.Request"):
    start = "2026-05-14 08:00:01.250 INFO  (qtp7-31) [c: s: r: x:biblio t:null-9]"
    return f"{start} {logger} webapp=/solr path={path} params={{{parameters}}} {outcome} QTime=3\n"


@pytest.mark.parametrize(
    "line",
    [
        access("/catalog?q=peat+bogs&search_field=all"),
        access("/Search/Results?type=Title&lookfor=peat%20bogs&page=1", status=304),
        access("/Search/Results?lookfor0%5B%5D=peat&lookfor0%5B%5D=bogs"),
        access("/cgi-bin/koha/opac-search.pl?idx=kw;q=peat;idx=ti;q=bogs&offset=0"),
        access("/discovery/search?query=any,contains,peat%20bogs&tab=all"),
        access("https://example.org/search?Query=peat+bogs", host="2001:db8::7"),
        access("/?q=peat+bogs", agent="Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120.0"),
        'example.org:443 203.0.113.7 - - [14/May/2026:00:10:00 +0200] "GET /?q=peat+bogs HTTP/2.0" 200 9\n',
        '203.0.113.7 - - [2026-05-14T09:00:00+02:00] "GET /?q=peat+bogs HTTP/1.1" 200 9 "-" "-" "198.51.100.2" 0.03\n',
        solr("q=peat+bogs&start=0&rows=10"),
        solr("q=peat bogs&qf=title author"),
        solr("q={!edismax+qf%3D$all}peat+bogs", outcome="rid=host-3 hits=4 status=0"),
        solr("q=title:(peat+bogs)^750&spellcheck.q=peat+bogs").replace("webapp=/solr ", ""),
    ],
    ids=range(13),
)
def test_a_search_on_the_day_that_the_log_writes(line):
    [search] = records(search_reading(line))
    assert (search.day, search.query, search.count) == (date(2026, 5, 14), "peat bogs", 1)
    assert query_counts(gzip.compress(line.encode() * 2)) == {"peat bogs": 2}


@pytest.mark.parametrize(
    "line",
    [
        access("/?q=other&page=2"),
        access("/?offset=20&q=other"),
        access("/search/page/3?q=other"),
        access("/?q=other&pageNumber=2"),
        access("/?q=other&page%5Bnumber%5D=2"),
        access("/?lookfor=other&view=rss"),
        access("/_next/image?url=a&w=640&q=75"),
        access("/catalog/range_limit?q=other"),
        access("/?q=other", agent="ChatGPT-User/1.0"),
        access("/logo.png?q=80"),
        access("/AJAX/JSON?method=getACSuggestions&q=oth"),
        access("/Record/b12?lookfor=other"),
        access("/?q=&type=all"),
        access("/about"),
        access("/?q=other", status=301),
        access("/?q=other", status=403),
        access("/?q=other", method="HEAD"),
        access("/?q=other", agent="Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"),
        access("/?q=other", agent="curl/8.5.0"),
        access("/?q=other", agent="searchroc/0.3.0"),
        access("/?q=203.0.113.7"),
        access("/?q=mo%40example.org"),
        '203.0.113.7 - - [14/May/2026:10:00:00 +0000] "\\x16\\x03\\x01" 400 0 "-" "-"\n',
        "203.0.113.7 - - [14/May/2026:10:00:0\n",
        solr("q=other&start=20"),
        solr("q=other&rows=0&facet=true"),
        solr("q=other&distrib=false&isShard=true"),
        solr("q=static+warming&event=newSearcher", path="null"),
        solr("q=other&event=firstSearcher"),
        solr("q=other&rid=searchroc"),
        solr("q=*:*"),
        solr('q=id:"b12"'),
        solr("q=({!edismax+v%3D$words})"),
        solr("q=other", path="/suggest"),
        solr("q=other", path="/admin/ping"),
        solr("q=other:(", outcome="status=400"),
        solr("q=other", logger="o.a.s.c.S.SlowRequest slow:"),
        "2026-05-14 08:00:00.000 INFO  (main) [] o.e.j.s.Server Started\n\tat a.stack.Trace(Trace.java:1)\n",
    ],
    ids=range(38),
)
def test_other_lines_are_no_searches(line):
    search = solr("q=peat") if line.startswith("2026") else access("/?q=peat")
    reading = search_reading(line + search)
    assert ([each.query for each in records(reading)], reading.left_out) == (["peat"], line.count("\n"))
    assert "203.0" not in str(notes(reading))


@pytest.mark.parametrize(
    ("line", "query"),
    [
        (access("/?q=caf%E9"), "café"),
        (access("/?q=caf\\xc3\\xa9"), "café"),
        (access('/?q=\\"peat+bogs\\"'), '"peat bogs"'),
        (access("/?q=\\x22peat+bogs\\x22"), '"peat bogs"'),
        (access("/?q=100%+peat"), "100% peat"),
        (solr('q="café"+%26+c%2B%2B+{x}+a;b%3Dc&rows=10'), '"café" & c++ {x} a;b=c'),
        (solr("q=日本\u3000語"), "日本 語"),
    ],
)
def test_each_server_s_escapes(line, query):
    assert [each.query for each in records(search_reading(line))] == [query]


def test_solr_says_which_searches_found_nothing():
    log = solr("q=peat") + solr("q=paet", outcome="hits=0 status=0")
    assert [each.empty for each in records(search_reading(log))] == [False, True]
    assert records(search_reading(access("/?q=peat")))[0].empty is None


def test_a_random_log_agrees_with_apachelogs_and_urllib():
    chance = random.Random(5)
    lines = [
        access(
            "/find?" + urlencode({"sort": "year", "q": "w" + "".join(chance.choices('aé語 &=+%"\\;#?', k=6)) + "w"}),
            day=f"{chance.randint(1, 28):02}/{chance.choice(['Jan', 'Sep', 'Dec'])}/2025",
        )
        for _ in range(300)
    ]
    expected = Counter(
        (entry.request_time.date(), " ".join(parse_qs(urlsplit(entry.request_line.split()[1]).query)["q"][0].split()))
        for entry in apachelogs.parse_lines(apachelogs.COMBINED, lines)
    )
    assert Counter((each.day, each.query) for each in records(search_reading("".join(lines)))) == expected


def test_a_line_is_known_again_in_another_file_and_differs_from_another_reader_s():
    first, second = access("/?q=peat"), access("/?q=peat", host="203.0.113.8")
    [alone] = records(search_reading(first.rstrip()))
    other, again = records(search_reading((second + first).replace("\n", "\r\n")))
    assert alone.identity == again.identity != other.identity


def test_a_damaged_line_is_counted_and_never_quoted():
    reading = query_reading(access("/?q=peat").encode() + b"203.0.113.9 - mo \xe9\x81 [14/Ma\n")
    assert len(records(reading)) == 1
    [message] = notes(reading).values()
    assert "1 could not be read; the first is line 2" in message and "203.0" not in message and " mo " not in message


def test_a_log_without_a_known_parameter_names_those_that_it_has():
    log = access("/?words=peat&203.0.113.7=1&mo@example.org=1")
    with pytest.raises(InvalidInput, match=r"web server's log.* have 'words'\. Name"):
        query_counts(log)
    assert query_counts(log + access("/?q=other"), parameter="Words") == {"peat": 1}


def test_a_log_is_refused_as_a_list_or_as_reports():
    with pytest.raises(InvalidInput, match="a log's entries"):
        query_counts(access("/?q=peat", host="reader.example.org"), format="list")
    with pytest.raises(InvalidInput, match="a log of searches"):
        reports(access("/?q=peat"))
