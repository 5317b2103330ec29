"""The parts of tuning that need no model: the split, the guard, the score, and the test of language."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from searchroc.engines.trials import Journal
from searchroc.engines.tuning import Catalogue, Guard, ModelJudge, is_identifier, reads_as_english, split
from searchroc.schemas.documents import Record
from tests.engines.stand_in import queries


def record(id, title="", **details):
    return Record(**{"id": id, "title": title, "keywords": []} | details)


def catalogue(*records):
    return Catalogue(lambda ids: [each for each in records if each.id in ids])


def test_identifiers_are_told_from_subjects():
    identifiers = ["978-0-14-143951-8", "isbn: 014143951X", "issn number 0028-083x", "QA76.73 .P98", "823 AUS", "?"]
    assert all(map(is_identifier, [*identifiers, "doi 10.1000/journal.of.soil", "https://example.org/a/book"]))
    assert not any(map(is_identifier, ["covid 19", "orwell 1984", "second world war 1939-1945", "三体", "c++"]))


@pytest.mark.parametrize(("size", "expected"), [(41, 25), (1_000, 200)])
def test_the_split_is_by_a_hash_and_holds_identifiers_and_shared_wordings_out(size, expected):
    kept_out = queries(*(f"978000000000{number}" for number in range(8)), "soil", "Soil")
    whole = queries(*(f"subject {number}" for number in range(size))) + kept_out
    tuned_on, held_out = split(whole)
    assert len(tuned_on) == expected and tuned_on == split(whole[::-1])[0]
    assert held_out == [each for each in whole if each not in tuned_on] and held_out[-10:] == kept_out


def test_the_score_is_the_dcg_of_cosines_and_each_whole_record_is_embedded_once():
    texts = []

    def documents(new):
        texts.extend(new)
        return np.array([[0.6, 0.8] if text.startswith("A") else [1, 0] for text in new])

    embedder = SimpleNamespace(queries=lambda _: np.array([[1, 0], [0, 1], [1, 0]]), documents=documents)
    records = catalogue(record("a", "A title.", author="Roe", keywords=["x", "y"], summary="Why."), record("b", "B"))
    judge = ModelJudge(queries("one", "two", "none"), records, embedder)
    assert judge.scores([["a", "lacking", "b"], ["b", "a"], []]) == pytest.approx([0.6 + 1 / 2, 0.8 / math.log2(3), 0])
    assert judge.scores([["a"], [], []]) == pytest.approx([0.6, 0, 0]) and not judge.scores([[], [], []]).any()
    assert texts == ["A title. Roe. x. y. Why", "B"]


def known_items(**sizes):
    [query] = queries("q")
    return [
        query.model_copy(update={"wanted": ["a"], "kind": kind}) for kind, size in sizes.items() for _ in range(size)
    ]


def test_any_record_by_an_author_answers_the_name():
    records = catalogue(record("a", author="Zola, Émile"), record("b", author="Roe, J.; Zola, E."), record("c", "Zola"))
    guard = Guard(known_items(title=1), records)
    assert [each.query for each in guard.queries] == ["q", "Zola"]
    assert guard.scores([["b", "c", "a"], ["c", "b"]]).tolist() == [1 / 3, 1 / 2]
    assert guard.scores([["b"], ["c", "lacking"]]).tolist() == [0, 0]


@pytest.mark.parametrize(
    ("lost", "won", "harm"),
    [
        ([0], [], None),
        ([0, 1, 2, 3], [50, 51, 52, 53, 54, 55], "searches by isbn"),
        ([0, 1, 2], [3, 4], None),
        ([0, 1, 50, 51, 100, 101], [], "known items"),
    ],
    ids=["one item", "one kind, though another gains", "noise", "a little of each kind"],
)
def test_what_the_guard_calls_harm(lost, won, harm):
    guard = Guard(known_items(isbn=50, title=50, typo=50), catalogue())
    live, trial = np.ones(150), np.ones(150)
    live[won], trial[lost] = 0, 0
    assert guard.harm(live, trial) == harm


@pytest.mark.parametrize(
    ("titles", "is_english"),
    [
        (["The history of rice", "Les misérables", "Coral reefs and their fish", "Soil science"], True),
        (["Histoire de la France", "Les misérables", "Le rouge et le noir", "The history of rice"], False),
        (["Война и мир", "История России", "Lord of light"], False),
        (["Sejarah nasional Indonesia", "Bumi manusia"], False),
    ],
)
def test_english_is_told_by_its_small_words(titles, is_english):
    assert reads_as_english(record("a", each) for each in titles) == is_english


def test_a_journal_survives_a_torn_line_and_keeps_to_its_circumstances(tmp_path):
    path = tmp_path / "progress"
    Journal(path, "a").measured("first", lambda: np.array([0.1]))
    path.write_text(path.read_text() + '\n{"torn": [0.')
    Journal(path, "a").measured("second", lambda: np.array([0.2]))
    assert [Journal(path, "a").measured(each, None)[0] for each in ("first", "second")] == [0.1, 0.2]
    assert Journal(path, "b").measured("first", lambda: np.array([0.3])) == [0.3]
