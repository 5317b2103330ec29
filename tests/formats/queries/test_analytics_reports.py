"""Finding the table of searches in a report, without its titles and totals. The reports are made up."""

import json
from itertools import permutations

import pytest

from searchroc.errors import InvalidInput
from tests.formats.samples import notes, query_counts, query_reading, records, saved, workbook

RIGHT = {"peat bogs": 40, "tide tables": 7}
ROWS = "peat bogs,40\ntide tables,7\n"


def banner(*titles):
    return "".join(f"# {title}\n" for title in ("-" * 20, *titles, "-" * 20))


def matomo(title, rows):
    return f"{title}\nlabel,nb_visits\n{rows}\n"


@pytest.mark.parametrize(
    "content",
    [
        f"Search terms\nMay 2026\n\nSearch term,Searches\n{ROWS}",
        f"Queries\nQuery,Frequency\n{ROWS}".replace(",", "\t"),
        f"Zoektermen,,\n,,\nZoekterm,Zoekopdrachten,\n{ROWS},,\nTotaal,47,\n".replace(",", ";"),
        f"{banner('Search query')}\nSearch query,Event count\n{ROWS}",
        f"{banner('Bücherei')}Suchbegriff,Ereignisanzahl\n,47,Gesamtsumme\n(nicht festgelegt),90\n{ROWS}",
        f"{banner('Biblioteca')}Termine di ricerca,Conteggio eventi\n{ROWS},47,Totale complessivo\n",
        f"query,count\nGesamt,47\n{ROWS}",
        f"query,count\n{ROWS}Jumla,47\n",
        f"query,count\n{ROWS}Otros,3\n",
        f"query,count\n{ROWS}\nPrinted on 1 June 2026\n",
        "Top searches, page 1\n\nquery,count\npeat bogs,40\n\nquery,count\ntide tables,7\n",
        "Page 1\nquery,count\npeat bogs,40\n\nPage 2\nquery,count\ntide tables,7\n",
        f"label,nb_visits\nAndere,900\n{ROWS}",
        f"label,nb_visits\n{ROWS}Mengine,900\n",
        "label,nb_visits\nLainnya,900\n" + ROWS,
        f"query,count\n{ROWS}total,47\n",
        f"Suchbegriff,Anzahl\nИтого,47\n{ROWS}",
        '{"2026-05": [{"label": "peat bogs", "nb_visits": 40}, {"label": "tide tables", "nb_visits": 3}, '
        '{"label": "Mengine", "nb_visits": 90}], "2026-06": [{"label": "tide tables", "nb_visits": 4}]}',
        f"label,nb_visits\n{ROWS}دیگران,900\n",
        f"Bezeichnung,Suchbegriff,Suchanfragen\n,{ROWS[:-1].replace(chr(10), chr(10) + ',')}",
        "   query     | count\n-------------+------\n peat bogs   |    40\n tide tables |     7\n(2 Zeilen)\n",
        "+---+---+\n| query | count |\n+---+---+\n| peat bogs | 40 |\n| tide tables | 7 |\n+---+---+\n2 rows in set\n",
        "| query | count |\n|:---|---:|\n| peat bogs | 40 |\n| tide tables | 7 |\n",
        '{"query": "peat bogs", "count": 40.0}\n{"query": "tide tables", "count": 7.0}\n',
        '{"2026-05": [{"label": "peat bogs", "nb_visits": 39}], "2026-06": [], "2026-07": '
        '[{"label": "tide tables", "nb_visits": 7}, {"label": "peat bogs", "nb_visits": 1}]}',
        json.dumps([{"label": label, "nb_visits": count} for label, count in (RIGHT | {"Altri": 90}).items()]),
        saved(workbook(report=[["Search terms"], [], ["Search term", "Searches"], *RIGHT.items(), ["Total", 47]])),
    ],
    ids=range(27),
)
def test_only_the_searches_are_read(content):
    assert query_counts(content) == RIGHT


@pytest.mark.parametrize(
    ("searches", "others"),
    [
        ("Site Search Keywords", ["Keywords", "Search Keywords with No Results", "Search Engines"]),
        ("Suchbegriffe (interne Suche)", ["Gerätetyp", "Suchbegriffe ohne Ergebnisse", "Suchkategorien"]),
        ("Mots-clés de recherche sur le site", ["Mots-clés", "Pays", "Pages suivant une recherche"]),
    ],
)
def test_a_mailed_report_in_any_order(searches, others):
    long = "".join(f"row {number},5\n" for number in range(60))
    tables = [matomo(searches, ROWS), *(matomo(title, long) for title in others[:2]), f"{others[2]}\nNo data\n\n"]
    for order in permutations(tables):
        reading = query_reading("".join(order))
        assert {each.query: each.count for each in records(reading)} == RIGHT
        assert "rows_left_out" in notes(reading)


def test_matomo_s_own_column_marks_the_table_in_an_unknown_language():
    report = matomo("Laitetyyppi", "tietokone,9\n") + f"Hakusanat\nlabel,nb_visits,nb_pages_per_search\n{ROWS}"
    assert query_counts(report) == RIGHT


@pytest.mark.parametrize(
    "report",
    [
        matomo("Laitetyyppi", "tietokone,9\n") + matomo("Hakusanat", ROWS),
        "Visits Summary\nnb_visits,nb_actions\n9,20\n\n" + matomo("Hakusanat", ROWS),
        "Site Search Keywords\nNo data available\n\n" + matomo("Hakusanat", ROWS),
        matomo("Hakusanat", ROWS) + "Site Search Keywords\nNo data available\n",
    ],
    ids=range(4),
)
def test_a_report_with_no_plain_table_of_searches_is_refused_until_one_is_named(report):
    with pytest.raises(InvalidInput, match=r"'Hakusanat'.*`sheet`"):
        query_counts(report)
    assert query_counts(report, sheet="hakusanat") == RIGHT


def test_two_tables_that_fit_alike_are_refused():
    with pytest.raises(InvalidInput, match="`sheet`"):
        query_counts(matomo("Suchbegriffe", "bücherei,9\n") + matomo("Suchbegriffe (interne Suche)", ROWS))


def test_of_a_comparison_only_the_whole_is_read():
    whole = f"# Tous les utilisateurs\nTerme de recherche,Nombre d'événements\n{ROWS}\n"
    part = "# Trafic mobile\nTerme de recherche,Nombre d'événements\npeat bogs,11\n\n"
    for report in (whole + part, part + whole):
        reading = query_reading(banner("Médiathèque") + report)
        assert {each.query: each.count for each in records(reading)} == RIGHT
        assert "rows_left_out" in notes(reading)


@pytest.mark.parametrize(
    "counts",
    [
        {"Dune": 47, **RIGHT},
        {**RIGHT, "others": 3},
        {**RIGHT, "total": 47 + 1},
        {**RIGHT, "Summa": 2},
        {**RIGHT, "Dune": 90},
        {"a": 2, "b": 1, "Dune": 3},
        {"Others": 50, **RIGHT},
    ],
    ids=range(7),
)
def test_a_query_that_resembles_a_total_stays(counts):
    assert query_counts("query,count\n" + "".join(f"{query},{count}\n" for query, count in counts.items())) == counts


def test_a_first_query_that_resembles_a_header_stays():
    assert query_counts(f"keywords,50\n{ROWS}") == {"keywords": 50, **RIGHT}
    assert query_counts("1\ttext\n2\tpeat\n") == {"text": 1, "peat": 1}


def test_a_row_that_is_left_out_is_named():
    reading = query_reading(f"label,nb_visits\n{ROWS}Mengine,900\n")
    assert len(records(reading)) == 2 and "'Mengine'" in notes(reading)["rows_left_out"]


def test_quepid_s_count_is_of_hits():
    export = "Count,Query Text,Case ID,Case Name\n5120,peat bogs,3,Books\n0,tide tables,3,Books\n"
    assert [each.count for each in records(query_reading(export))] == [None, None]
    assert query_counts(export, columns="count=Count")["peat bogs"] == 5120


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"name": "n", "querySetQueries": [{"queryText": query} for query in RIGHT]}, indent=1),
        json.dumps({"hits": {"total": {"value": 2}, "hits": [{"_source": {"user_query": query}} for query in RIGHT]}}),
        "".join(f'{{"index": {{"_index": "ubi"}}}}\n{{"user_query": "{each}", "query": "{{}}"}}\n' for each in RIGHT),
        "    query\n-------------\n peat bogs\n tide tables\n(2 rows)\n",
        "Town library\nMay\n\nSearch term\npeat bogs\ntide tables\n",
    ],
    ids=range(5),
)
def test_queries_without_counts(content):
    assert query_counts(content) == dict.fromkeys(RIGHT, 1)


def test_a_database_client_s_quotation_marks_belong_to_the_query():
    assert query_counts(' query | count\n---+---\n "peat bogs" |  4\n') == {'"peat bogs"': 4}


def test_an_unread_table_is_noted_beside_an_unread_sheet():
    table = [["query", "count"], ["peat bogs", 40], ["tide tables", 7]]
    reading = query_reading(saved(workbook(may=[*table, [], ["page", "views"], ["/help", 3]], june=table)))
    assert {each.query: each.count for each in records(reading)} == RIGHT
    assert "Only the sheet 'may'" in (said := notes(reading)["rows_left_out"]) and "Another table begins" in said
