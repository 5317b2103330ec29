import json
import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchroc.evaluation.known_items import kinds as habits
from tests.evaluation.asking import queries_in
from tests.support.server import codes, ok, refused

KINDS = ["title", "unaccented", "short_title", "author_title", "isbn", "typo"]
WORDS = [
    "salinity",
    "coral",
    "rivers",
    "history",
    "granite",
    "weaving",
    "harbour",
    "lantern",
    "orchard",
    "glacier",
    "pottery",
    "meadows",
]


def made_from(collection, records, **params):
    collection.import_file("\n".join(map(json.dumps, records)), route="documents")
    return ok(collection.request("POST", "query-sets/s/known-items", params=params))


def made_up_catalogue(size):
    chance = random.Random(3)
    return [
        {
            "id": f"b{number}",
            "title": f"{' '.join(chance.choices(WORDS, k=2))} : {chance.choice(WORDS)}",
            "author": f"{chance.choice(['Okafor', 'Lind', 'Sato'])}, A.",
            "isbn": [f"978{chance.randrange(size):010}"],
        }
        for number in range(size)
    ]


def test_every_record_that_fits_is_wanted_as_a_plain_search_of_the_catalogue_finds(collection):
    records = made_up_catalogue(600)
    made = made_from(collection, records, size=120)
    assert (made["kinds"], made["notes"]) == (dict.fromkeys(KINDS, 20), [])
    fits = {
        "title": lambda query, record: record["title"] == query,
        "unaccented": lambda query, record: record["title"].replace(" :", "") == query,
        "short_title": lambda query, record: record["title"].startswith(query),
        "author_title": lambda query, record: (record["author"][:-4] + " " + record["title"]).startswith(query),
        "isbn": lambda query, record: query in record["isbn"],
    }
    titles = {record["id"]: record["title"] for record in records}
    for each in queries_in(collection):
        if each["kind"] == "typo":
            meant = titles[each["wanted"][0]]
            assert each["query"] != meant
            each |= {"kind": "title", "query": meant}
        assert each["wanted"] == sorted(record["id"] for record in records if fits[each["kind"]](each["query"], record))


def test_the_same_catalogue_gives_the_same_set_in_any_order_and_database(collection, books):
    records = made_up_catalogue(100)
    made_from(collection, records, size=30)
    made_from(books, records[::-1], size=30)
    assert queries_in(collection) == queries_in(books)


def test_editions_are_wanted_and_other_works_are_not(books):
    records = [
        {"id": "first", "title": "The Ångström /", "author": "Lind, Eva", "isbn": ["0-306-40615-2"]},
        {"id": "second", "title": "ANGSTROM : a life", "author": "Eva Lind; Sato, K.", "isbn": ["9780306406157"]},
        {"id": "namesake", "title": "Ångström", "author": "Okafor, N."},
        {"id": "longer", "title": "Ångström units : tables"},
        {"id": "plus", "title": "C++"},
        {"id": "sharp", "title": "C#"},
    ]
    made = made_from(books, records)
    assert codes(made) == {"fewer_queries", "records_repeated"}
    wanted = {each["query"]: each["wanted"] for each in queries_in(books)}
    assert wanted["The Ångström"] == wanted["the angstrom"] == ["first", "namesake", "second"]
    assert wanted["Lind The Ångström"] == wanted["0306406152"] == wanted["9780306406157"] == ["first", "second"]
    assert wanted["C++"] == ["plus"]


def test_a_title_that_very_many_records_share_is_not_asked_for(books):
    reports = [{"id": f"r{number}", "title": "Annual report"} for number in range(101)]
    made = made_from(books, [*reports, {"id": "one", "title": "Oak"}], dry_run=True)
    assert [each["query"] for each in made["preview"]] == ["Oak"]
    assert "kinds_left_out" in codes(made)
    assert books.get("query-sets")["items"] == []


def test_a_catalogue_that_gives_no_query_is_refused(books):
    assert "import-documents" in refused(books.request("POST", "query-sets/s/known-items"), 422)
    books.import_file("id,title,keywords\n1,...,Soil\n", route="documents")
    assert "no titles or ISBNs" in refused(books.request("POST", "query-sets/s/known-items"), 422)


@pytest.mark.parametrize(
    ("title", "typed"),
    [
        ("Łódź — İstanbul\u2019s Straße", "lodz istanbuls strasse"),
        ("L'Étranger, C++ & #1", "l etranger c++ 1"),
        ("Ocherki po istorii T\ufe20s\ufe21ari\u02b9", "ocherki po istorii tsari"),
        ("Tiếng Việt", "tieng viet"),
        ("Ёлка и йод!", "елка и йод"),
        ("Ελληνικά ΟΔΟΣ", "ελληνικα οδος"),
        ("تَارِيخ الأدب", "تاريخ الأدب"),
        ("בְּרֵאשִׁית", "בראשית"),
        ("हिन्दी साहित्य।", "हिन्दी साहित्य"),
        ("น้ำ", "น้ำ"),
        ("がっこう、한국어", "がっこう 한국어"),
    ],
)
def test_plain_typing_drops_only_what_a_reader_of_that_script_would(title, typed):
    for form in ("NFC", "NFD"):
        assert " ".join(habits.plain_words(unicodedata.normalize(form, title))) == typed


@pytest.mark.parametrize(
    ("title", "short"),
    [
        ("Saline soils : a guide", "Saline soils"),
        ("红楼梦\uff1a研究", "红楼梦"),
        ("A study of the salt marshes of northern Europe", "A study of the salt marshes"),
        ("War and peace", None),
        ("3:10 to Yuma", None),
    ],
)
def test_short_titles(title, short):
    assert habits.shortened(title) == short


@pytest.mark.parametrize(
    ("authors", "surname"),
    [
        ("García Márquez, Gabriel, 1927-2014", "García Márquez"),
        ("Jane Austen; A. N. Other", "Austen"),
        ("Austen JA", "Austen"),
        ("曹雪芹", "曹雪芹"),
        ("Royal Society of Chemistry (Great Britain)", "Royal Society of Chemistry"),
    ],
)
def test_surnames(authors, surname):
    assert habits.surname(authors) == surname


@given(st.sampled_from(["Saline soils of 1984", "Война и мирные", "हिन्दी साहित्य", "Bookkeeper"]), st.integers(0, 2**64))
def test_a_typo_is_one_slip_that_spares_the_first_letter(title, chance):
    typed = habits.with_typo(title, chance)
    dropped = {title[:at] + title[at + 1 :] for at in range(1, len(title))}
    doubled = {title[: at + 1] + title[at:] for at in range(1, len(title))}
    swapped = {title[:at] + title[at + 1] + title[at] + title[at + 2 :] for at in range(1, len(title) - 1)}
    assert typed in (dropped | doubled | swapped) - {title}
    assert len(typed.split()) == len(title.split())


@pytest.mark.parametrize("title", ["红楼梦研究资料", "한국어교육학개론", "Oak 1939-1945"])
def test_no_typo_where_no_engine_could_forgive_it(title):
    assert habits.with_typo(title, 5) is None
