"""Cells that carry a query, cells that hold none, and addresses, which never come out."""

import re

import pytest

from searchroc.errors import InvalidInput
from tests.formats.samples import notes, query_counts, query_reading, records, report_reading, search_reading

YAML = '"--- !ruby/hash:ActiveSupport::HashWithIndifferentAccess\n{}\naction: index\n"'


def column(*cells, header="query"):
    return f"{header},branch\n" + "".join(f"{cell},east\n" for cell in cells)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ('query_desc,query_cgi,total\n"ti,phr: peat: a life",idx=ti&q=peat%3A%20a%20life,12\n', {}),
        ('query_desc,query_cgi\n"kw,wrdl: peat: a life",q=x\n', {"columns": "query=query_desc"}),
        (
            column(YAML.format("q: 'peat: a\n  life'"), YAML.format("f:\n  format:\n  - Book"), header="query_params"),
            {},
        ),
        (column(YAML.format(':q: ""peat: a life""'), header="saved"), {"columns": "query=saved"}),
        (column('"{""q"": ""peat: a life"", ""page"": 1}"', '"{""q"": ""other"", ""page"": 2}"'), {}),
        (column("/find?q=peat:+a+life", "/about", "/hours", header="Page path + query string"), {}),
        ("https://example.org/?lookfor=peat%3A+a+life\nhttps://example.org/?lookfor=other&page=2\n", {}),
        (column("/find?w=peat:+a+life", header="url"), {"parameter": "w"}),
        (
            '{"request": "GET /?q=peat:+a+life HTTP/1.1", "status": 200, "http_user_agent": "Firefox"}\n'
            '{"request": "GET /?q=other HTTP/1.1", "status": 404, "http_user_agent": "Firefox"}\n'
            '{"request": "GET /?q=other HTTP/1.1", "status": 200, "http_user_agent": "Googlebot/2.1"}\n',
            {},
        ),
    ],
    ids=range(9),
)
def test_the_words_are_taken_from_a_request(content, options):
    assert query_counts(content, **options) == {"peat: a life": 1}


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (column("203.0.113.7", "2001:db8::7"), "network or e-mail addresses"),
        (column("mo@example.org"), "network or e-mail addresses"),
        (column("https://example.org/a", "/b"), "web addresses"),
        (column("a=1&b=2"), "structured data"),
        (column('"{""match"": {""title"": ""peat""}}"'), "structured data"),
        (column(YAML.format("words: peat")), "structured data"),
        (column("SELECT title FROM biblio"), "SQL statements"),
        (column("Mozilla/5.0 (X11)"), "browsers' names"),
        (column("0b1c2d3e-0000-4000-8000-000000000001"), "identifiers"),
        (column("2026-05-01", "1/5/2026 10:00", "10:15"), "dates or times"),
        (column("12", "7", "0.5"), "numbers"),
        ("2026-05-14 10:00:01 203.0.113.7 GET /find q=peat 443\n", "a log's entries"),
        ("May 14 10:00:01 opac search: reader.example.org asked for peat\n", "a log's entries"),
        ("id,title,keywords\nb1,Peat,Bogs\n", "a catalogue"),
        ("id,title\nb1,Peat\nb2,Tides\n", "a catalogue"),
        ("Our books\n\nTítulo;Autor\nTurba;Ruiz\n", "a catalogue"),
        ("id,keywords\nb1,Peat; Bogs\nb2,Tides; Sea\nb3,Soil; Salt\n", "lists of subjects"),
        ('{"_id": "b1", "title": "Peat", "text": "On bogs."}\n', "a catalogue"),
        ("b1,Peat\nb2,Tides\nb3,Soil\n", "a table"),
        ('{"action_name": "click", "query_id": "a", "user_query": "peat"}\n', "events, not searches"),
        ('{"words": "peat"}\n', "it has 'words'"),
        ("Visits\nnb_visits,nb_actions\nlow,high\n", "a table"),
        ("Search terms\nMay 2026\nHakusana\tHaut\npeat\t31\ntides\t9\n", "a table"),
        ("query      count\n---------  -----\npeat bogs  12\n", "a table"),
        ("┌───────┬───────┐\n│ query │ count │\n├───────┼───────┤\n│ peat  │ 12    │\n", "a table"),
    ],
    ids=range(25),
)
def test_what_is_plainly_no_query_is_refused_with_what_it_seems_to_be(content, kind):
    with pytest.raises(InvalidInput, match=kind):
        query_counts(content)


@pytest.mark.parametrize(
    "queries",
    [
        ["9780140449136", "0-19-953556-6", "1984"],
        ["10.1000/182", "https://doi.org/10.1000/183"],
        ["e=mc2", "ti=peat and au=ruiz", "c++"],
        ["Ruiz, Ana", "Smith, John", "text, time"],
        ["636.7", "823.912", "std::vector", "John 3:16"],
        ["peat", "search, time", "tides", "soil"],
        ["peat", "title, author", "tides", "soil"],
        ["9/11", "<b>peat", "[sic]"],
    ],
    ids=range(8),
)
def test_unusual_queries_stay(queries):
    assert list(query_counts("\n".join(queries))) == queries


@pytest.mark.parametrize("address", ["203.0.113.77", "2001:db8::77", "::ffff:203.0.113.77", "mo@example.org"])
@pytest.mark.parametrize(
    "form",
    [
        "time,query\n2026-05-01,peat\n2026-05-01,bogs\n2026-05-01,from {}\n",
        "time,query,count\n{0},peat,{0}\n",
        "{0}\tpeat\n{0}\tbogs\n",
        "{0},2026-05-01,peat\n{0},2026-05-01,bogs\n{0},2026-05-01,soil\n",
        "ip,time,query\n{},2026-05-01,caf\udce9 au lait\n",
        '{{"user_query": "peat", "{0}": 1}}\n{{"ip": "{0}", cut\n',
        "x" * 75 + " {0}\t1\tb\n",
        "peat\nbogs\nsoil\nclient={0}:51234\n",
    ],
    ids=range(8),
)
def test_no_address_reaches_a_query_an_error_or_a_note(form, address):
    content = form.format(address).encode(errors="surrogateescape")
    for read in (query_reading, search_reading, report_reading):
        for options in ({}, {"encoding": "utf-8"}):
            try:
                reading = read(content, **options)
                rows = [
                    row[1][:5] if read is search_reading and isinstance(row, tuple) else row for row in reading.rows
                ]
                said = f"{rows} {notes(reading)}"
            except InvalidInput as error:
                said = f"{error.detail} {error.faults}"
            assert not re.search(r"203\.|113\.77|2001:|db8|mo@", said)


def test_a_header_alone_is_no_query():
    assert not query_counts("Team,Query Text,Notes\n")


def test_hits_are_not_taken_for_counts_in_silence():
    reading = query_reading("query,hits\npeat,31\n")
    assert [each.count for each in records(reading)] == [None] and "'hits'" in notes(reading)["layout_assumed"]
