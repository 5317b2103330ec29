"""The index of `candidates` splits many records at once, and must agree with describing each alone."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from searchroc.catalogue.candidates import _Describer
from searchroc.catalogue.words import Chunks
from searchroc.descriptors.space import Space
from searchroc.storage.rows import pack_content

SPACES = [*map(Space, ("english", "turkish", "unicode", "plain", "keyword")), Space("english", ["rice", "it", "c"])]
PIECES = [
    *("rice", "Rice", "It", "IT", "the", "The", "a", "A", "in", "C", "vitamin", "minor", "sharp", "Flat", "B-flat"),
    *("Irmak", "años", "日本の歴史", "U.S.A.", "0-14-044913-2", "electroencephalography", "&amp;", "<b>", "<a href=x>"),
    *(" ", " ", " ", " ", " : ", ": ", " / ", ",", "-", "&", "\t", "\u00a0", ""),
]
ENTRIES = st.lists(st.sampled_from(PIECES).flatmap(lambda each: st.sampled_from([each, f"{each} "])), max_size=7)
RECORDS = st.lists(st.lists(ENTRIES.map("".join), min_size=1, max_size=3), min_size=1, max_size=6)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(SPACES), st.lists(RECORDS, min_size=1, max_size=2))
@example(SPACES[0], [[["It : a novel"], ["The it: rice"], ["the"], ["Sonata in B flat minor"], ["vitamin A rice"]]])
@example(SPACES[0], [[[""]], [["rice <a href=x>rice"], ["rice\tC sharp minor"]]])
def test_each_record_has_the_descriptors_that_it_has_alone(space, blocks):
    describer = _Describer(space)
    for records in blocks:
        pairs = describer.pairs(list(map(pack_content, records))).tolist()
        names = list(describer.numbers)
        expected = [(at, term) for at, record in enumerate(records) for term in space.describe(record, "document")]
        assert sorted((pair % 2**32, names[pair >> 32]) for pair in pairs) == sorted(expected)


def test_chunks_that_differ_in_one_byte_or_in_length_get_different_numbers():
    chunks = {
        b"a" * at + byte + b"a" * rest for at in range(20) for rest in range(20) for byte in (b"b", b"\0", b"\xe1")
    }
    texts, numbers, new = Chunks().read(ordered := [*chunks, *chunks])
    assert [new[number] for number in numbers] == ordered
    assert (len(new), texts.tolist()) == (len(chunks), list(range(len(ordered))))
