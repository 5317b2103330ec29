import json
import random
import re
import unicodedata
from itertools import starmap
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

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
    "harbôur",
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
        "unaccented": lambda query, record: query in record["title"].replace(" :", "").replace("ô", "o"),
        "short_title": lambda query, record: record["title"].startswith(query),
        "author_title": lambda query, record: (record["author"][:-4] + " " + record["title"]).startswith(query),
        "isbn": lambda query, record: query in record["isbn"],
    }
    titles = {record["id"]: record["title"] for record in records}
    for each in queries_in(collection):
        if each["kind"] == "typo":
            words = titles[each["wanted"][0]].replace(" :", "").replace("ô", "o").split()
            typed = each["query"].replace("ô", "o")
            phrases = [" ".join(words[at : at + len(typed.split())]) for at in range(len(words))]
            [meant] = {phrase for phrase in phrases if OSA.distance(phrase, typed) == 1}
            each |= {"kind": "unaccented", "query": meant}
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
    assert [note["code"] for note in made["notes"]] == ["fewer_queries"] * 2 and "in several ways" in str(made["notes"])
    wanted = {each["query"]: each["wanted"] for each in queries_in(books)}
    assert wanted["The Ångström"] == ["first", "namesake", "second"]
    assert wanted["Lind The Ångström"] == wanted["0306406152"] == wanted["9780306406157"] == ["first", "second"]
    assert wanted["C++"] == ["plus"]


def test_a_typo_or_a_missing_accent_is_in_a_query_whose_other_words_cannot_find_the_record(books):
    titles = {f"common{n}": f"Northern history {n}" for n in range(60)} | {
        "rare": "A history of the northern Sámi herders and their history",
        "also": "Songs from northern Sami villages",
        "apart": "Sámi songs : northern history",
        "plain": "A history of northern weaving : history (and dyes)",
    }
    made_from(books, [{"id": name, "title": title} for name, title in titles.items()], size=1000)
    asked = {kind: [each for each in queries_in(books) if each["kind"] == kind] for kind in ("typo", "unaccented")}
    wanted = {each["query"]: each["wanted"] for each in asked["unaccented"]}
    assert wanted == {"northern sami": ["also", "rare"], "sami": ["also", "apart", "rare"]}
    assert max(len(each["query"].split()) for each in asked["typo"]) == 3
    [weaving] = [each["query"] for each in asked["typo"] if each["wanted"] == ["plain"]]
    assert re.fullmatch(r"northern w(?!eaving )\w+ history", weaving)


def test_a_catalogue_without_accents_gives_no_unaccented_query(books):
    made = made_from(books, [{"id": "b1", "title": "Soils : a guide, with maps"}])
    assert "unaccented" not in made["kinds"] and "`unaccented`" in made["notes"][0]["message"]


def wanted_from_marc(collection, *records):
    """Each record is its fields by tag, and a field its subfields as in `$aTitle$bSubtitle`."""

    def field(tag, text):
        parts = "".join(f'<subfield code="{each[0]}">{escape(each[1:])}</subfield>' for each in text.split("$")[1:])
        return f'<datafield tag="{tag}">{parts}</datafield>'

    written = [
        f'<record><controlfield tag="001">m{number}</controlfield>{"".join(starmap(field, each.items()))}</record>'
        for number, each in enumerate(records, 1)
    ]
    collection.import_file(f"<collection>{''.join(written)}</collection>", route="documents")
    ok(collection.request("POST", "query-sets/s/known-items"))
    return {each["query"]: each["wanted"] for each in queries_in(collection)}


@pytest.mark.parametrize(
    "title", ["$aMoorlicht$h[sound recording] :$ba novel /", "$aMoorlicht$bRoman", "$aMoorlicht.$bRoman"]
)
def test_a_subtitle_is_known_by_its_subfield_whatever_the_punctuation(books, title):
    assert wanted_from_marc(books, {245: title}, {245: "$aMoorlicht /"})["Moorlicht"] == ["m1", "m2"]


def test_no_query_holds_a_cataloguers_sorting_marks(books):
    books.import_file("id,title\nc1,¬Die¬ Nebelinsel\nc2,<<Das>> Moor", route="documents")
    wanted = wanted_from_marc(books, {100: "$aRied, Anna", 245: "$a<<Der>> Zauberwald"})
    assert {"Der Zauberwald", "Ried Der Zauberwald", "Die Nebelinsel", "Das Moor"} <= wanted.keys()
    assert set("<>¬").isdisjoint("".join(wanted))


def test_a_body_keeps_its_whole_name(books):
    wanted = wanted_from_marc(books, {110: "$aWorld Health Organization.", 245: "$aMalaria handbook /"})
    assert "World Health Organization Malaria handbook" in wanted


def test_a_title_that_very_many_records_share_is_not_asked_for(books):
    reports = [{"id": f"r{number}", "title": "Annual report"} for number in range(101)]
    made = made_from(books, [*reports, {"id": "one", "title": "Oak"}], dry_run=True)
    assert [each["query"] for each in made["preview"]] == ["Oak"]
    assert "fewer_queries" in codes(made) and "no query of these kinds" in str(made["notes"])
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
        ("J. Austen; A. N. Other", "Austen"),
        ("Jane Austen", "Jane Austen"),
        ("UN Women", "UN Women"),
        ("U.S. Geological Survey", "U.S. Geological Survey"),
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
