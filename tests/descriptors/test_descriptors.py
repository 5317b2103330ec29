import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchroc.descriptors.analyzers import ANALYZER_NAMES, find_analyzer
from searchroc.descriptors.folding import words
from searchroc.descriptors.space import Space
from searchroc.descriptors.unicode_rules import FUNCTION_WORDS
from searchroc.errors import InvalidInput


@pytest.mark.parametrize(
    ("analyzer", "text", "descriptors"),
    [
        ("plain", "Wi-Fi®router™, 2.4_GHz", {"wi", "fi", "router", "2", "4", "ghz"}),
        ("plain", "Straße ﬁsh ＡＢＣ İstanbul", {"strasse", "fish", "abc", "istanbul"}),
        ("plain", ["हिन्दी भाषा", "the"], {"हिन्दी", "भाषा", "the"}),
        ("english", "The information systems of libraries", {"inform", "system", "librari"}),
        ("spanish", "la salinidad de los suelos", {"salin", "suel"}),
        ("keyword", " Saline  Soils ;RICE;; C++ ", {"saline soils", "rice", "c++"}),
        ("keyword", ["Soil; water", "Ecología"], {"soil; water", "ecologia"}),
    ],
)
def test_analyzers(analyzer, text, descriptors):
    assert find_analyzer(analyzer)(text) == descriptors


@pytest.mark.parametrize("analyzer", ANALYZER_NAMES)
def test_spellings_of_one_word_are_one_descriptor(analyzer):
    assert len(find_analyzer(analyzer)(["Ecología", "ECOLOGIA", unicodedata.normalize("NFD", "Ecología")])) == 1


@given(st.text(st.characters(exclude_categories=["Cs"])) | st.text(st.characters(max_codepoint=127)))
def test_words_follow_the_stated_rule_step_by_step(text):
    spaced = "".join(" " if unicodedata.category(each)[0] == "S" else each for each in text)
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", spaced).casefold())
    bare = [each for each in folded if not 0x300 <= ord(each) <= 0x36F]
    assert words(text) == "".join(each if unicodedata.category(each)[0] in "LNM" else " " for each in bare).split()


def test_function_words_are_listed_as_they_are_after_folding():
    assert all(words(word) == [word] for listed in FUNCTION_WORDS.values() for word in listed)


def test_text_and_vectors_meet_in_a_vocabulary():
    space = Space("english", ["Soils", "rice", "water"])
    assert space.describe("rice in a dry soil", "query") == space.describe([1, 1, 0], "query") == {"soil", "rice"}


def test_a_vocabulary_may_list_a_function_word():
    assert Space("english", ["a", "b", "canning"]).describe("a b c can", "query") == {"a", "b"}


@pytest.mark.parametrize(
    ("vocabulary", "complaint"),
    [(["soil", "Soils"], "are one descriptor"), (["saline soils"], "`keyword` analyzer"), (["?"], "remove it")],
)
def test_each_vocabulary_entry_must_be_a_descriptor_of_its_own(vocabulary, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        Space("english", vocabulary)
