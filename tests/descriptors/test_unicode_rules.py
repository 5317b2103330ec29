import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchroc.descriptors.analyzers import find_analyzer
from searchroc.descriptors.space import Space

ANY_TEXT = st.text(st.characters(exclude_categories=["Cs"]))


def asked(query, analyzer="english"):
    return Space(analyzer).describe(query, "query")


def catalogued(document, analyzer="english"):
    return Space(analyzer).describe(document, "document")


@pytest.mark.parametrize(
    ("analyzer", "typed", "written"),
    [
        ("english", "Gogol", "Gogolʹ"),
        ("english", "Quran", "Qurʼan"),
        ("english", "Qur'an", "Qurʾān"),
        ("english", "Tsvetaeva Gorkii", "T︠S︡vetaeva, Gorʹkiĭ"),
        ("english", "Hawaii", "Hawaiʻi"),
        ("english", "Lodz Soren oeuvres Thordur Dang", "Łódź Søren Œuvres Þórður Đặng"),
        ("turkish", "ışık istanbul", "IŞIK İSTANBUL"),
        ("turkish", "isik", "Işık"),
        ("turkish", "Türkiye", "Türkiye'nin"),
        ("english", "שלום", "שָׁלוֹם"),
        ("english", "احمد كتاب 12", "أَحْمَد كِتَـــاب ١٢"),
        ("greek", "οδυσσεασ", "ΟΔΥΣΣΈΑΣ"),
        ("russian", "детская новый елка", "детской новая ёлка"),
        ("portuguese", "informacao", "informações"),
        ("spanish", "educacion", "educaciones"),
        ("french", "histoire societe", "L’histoire des sociétés"),
        ("english", "obrien", "O’Brien"),
        ("english", "farmer", "farmer's"),
        ("english", "usa", "U.S.A."),
        ("english", "IT security", "I.T. security"),
        ("english", "9780306406157", "978-0-306-40615-7"),
        ("english", "9780306406157", "0-306-40615-2"),
        ("english", "080442957x", "ISBN0-8044-2957-X"),
        ("english", "C# minor", "C♯ minor"),
        ("english", "B-flat major", "B♭ major"),
        ("english", "F sharp minor", "F♯ minor"),
        ("english", "vitamin a deficiency", "Vitamin A deficiency"),
        ("english", "sonata in a minor", "Sonatas, A minor"),
        ("english", "1990s", "The 1990's"),
        ("unicode", 'צה"ל', "צה״ל"),
        ("unicode", "צהל", "צה״ל"),
        ("unicode", "colleccio", "Col·lecció"),
        ("unicode", "مصطفي ايران كتاب", "مصطفى ایران کتاب"),
        ("english", "soil+water", "soil, water"),
        ("english", "history", "A history"),
        ("english", "soil study", "Soils: A study"),
        ("english", "hyphenation", "hy\u00adphen\u00adation"),
        ("unicode", "ABC 12 カタログ", "ＡＢＣ １２ ｶﾀﾛｸﾞ"),
        ("english", "soils", '<span class="highlight">Soil</span>s'),
        ("english", "soil water café", "Soil<br/>water &amp; caf&eacute;"),
    ],
)
def test_what_a_reader_types_is_what_was_catalogued(analyzer, typed, written):
    assert asked(typed, analyzer) == catalogued(written, analyzer) != set()


@pytest.mark.parametrize(
    ("analyzer", "texts"),
    [
        ("english", ["C", "C++", "C#", "C♭"]),
        ("english", ["vitamin", "vitamin A", "vitamin C"]),
        ("english", ["Sonata in A minor", "A minor sonata"]),
        ("english", ["guidelines", "WHO guidelines"]),
        ("english", ["It", "The Who", "A"]),
        ("english", ["Doctor Who", "doctor"]),
        ("english", ["free will", "free"]),
        ("russian", ["война", "воин"]),
        ("unicode", ["カード", "ガード"]),
        ("unicode", ["ป่า", "ปา"]),
        ("english", ["vector<int>", "vector"]),
    ],
)
def test_what_differs_in_meaning_stays_apart(analyzer, texts):
    found = {frozenset(catalogued(text, analyzer)) for text in texts}
    assert len(found) == len(texts) and frozenset() not in found


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("中国历史", "中国历史地图集"),
        ("歴史", "日本の歴史を学ぶ"),
        ("ไทย", "ประวัติศาสตร์ไทย"),
        ("It", ["It", "Horror"]),
        ("it", "It : a novel"),
        ("The Who", "The Who: a biography"),
        ("It", "It / Stephen King"),
        ("doctor who", "Doctor Who and the Daleks"),
    ],
)
def test_a_title_holds_its_query(query, title):
    assert set() < asked(query) < catalogued(title)


@pytest.mark.parametrize(
    ("query", "meaning"),
    [
        ("title:soils", "soils"),
        ('ti,wrdl: soils AND au="Lodz"', "soils Lodz"),
        ("title_t:soils author_facet:Lodz", "soils Lodz"),
        ("cats NOT dogs", "cats"),
        ('cats -dogs -"guinea pigs" NOT (mice OR rats)', "cats"),
        ('+soil^2 OR "rice paddy"~3', "soil rice paddy"),
        ("well-being 1939-1945", "well being 1939 1945"),
        ("TO HAVE AND HAVE NOT LOST", "not lost"),
        ("Subject: a history", "subject history"),
    ],
)
def test_an_engines_syntax_gives_no_words(query, meaning):
    assert asked(query) == catalogued(meaning)


def test_what_is_not_understood_is_known():
    english, plain = Space("english"), Space("plain")
    assert english.misreads("salin*", "Soils") and not english.misreads("title:soils?", "<b>Soils</b>")
    assert plain.misreads("title:soils", None) and plain.misreads("soils", ["<b>Soils</b>"])
    assert not plain.misreads("Soils of Mars", "Soils: a < b")


def test_a_stored_vocabulary_keeps_a_dimension_for_each_entry_whatever_the_rules_make_of_it():
    space = Space("english", ["Łódź", "Lodz", "中国历史", "soil"], is_stored=True)
    assert space.fixed_dimensions == len(space.describe([1, 1, 1, 1], "query")) == 4
    assert space.describe("Lodz", "query") == space.describe([1, 1, 0, 0], "query")
    assert space.describe("中国历史地图集", "query") == space.describe([0, 0, 1, 0], "query")
    assert space.describe("中国", "query") == set()
    assert Space("english", ["中国历史", "soil"]).fixed_dimensions == 2


@given(ANY_TEXT)
def test_any_text_gives_descriptors_that_can_be_stored(text):
    assert all(each and "\t" not in each and "\n" not in each for each in find_analyzer("english")(text))


@given(st.text(st.characters(categories=["Ll", "Lu", "Zs"], max_codepoint=0x52F)))
def test_composed_and_decomposed_accents_are_one(text):
    analyze = find_analyzer("unicode")
    assert analyze(unicodedata.normalize("NFD", text)) == analyze(unicodedata.normalize("NFC", text))
