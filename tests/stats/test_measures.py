import doctest
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance

import searchroc.stats
from searchroc.errors import InvalidInput
from searchroc.stats.cells import Cells
from searchroc.stats.measures import MEASURES, find_measure
from tests.support import oracles

NAMES = [*MEASURES, "tversky:0.3:0.7", "tversky:0:1", "tversky:1000:0.000001"]
CLASSES = [
    ["jaccard", "dice", "sorensen", "anderberg", "sokal_sneath2", "tversky:0.5:0.5", "tversky:3:3"],
    ["simple_matching", "rogers_tanimoto", "sokal_sneath1"],
    ["yule_q", "yule_y"],
    ["tversky:0.1:0.3", "tversky:0.7:2.1"],
    ["query_coverage", "tversky:2:0"],
]
SMALL = list(product(range(6), repeat=3))
triples = st.lists(st.tuples(*[st.integers(0, 12) | st.integers(3000, 3003)] * 3), min_size=1, max_size=30)
spare = st.sampled_from([0, 1, 7, 3000, 9_990_000])


def cells_with_room(triples, spare):
    return Cells.of(triples, max(map(sum, triples)) + spare)


def exact_levels(name, triples, dimensions):
    values = [oracles.similarity(name, *each, dimensions - sum(each)) for each in triples]
    level_of = {value: level for level, value in enumerate(sorted(set(values), reverse=True))}
    return [level_of[value] for value in values], np.array(values, dtype=float)


@pytest.mark.parametrize("dimensions", [15, 16, 3000, 10_000_000])
@pytest.mark.parametrize("name", NAMES)
def test_values_and_ties_are_those_of_exact_arithmetic(name, dimensions):
    measure, cells = find_measure(name), Cells.of(SMALL, dimensions)
    levels, similarities = exact_levels(name, SMALL, dimensions)
    assert measure.rank(cells).levels.tolist() == levels
    assert measure.similarities(cells) == pytest.approx(similarities, abs=1e-15)
    assert measure.rank(cells).dissimilarities == pytest.approx(1 - similarities, abs=1e-15)
    singly = [measure.dissimilarity(*each, dimensions - sum(each)) for each in SMALL]
    assert singly == measure.dissimilarities(cells).tolist()


@given(st.sampled_from(NAMES), triples, spare)
def test_ties_stay_exact_for_long_documents(name, triples, spare):
    cells = cells_with_room(triples, spare)
    assert find_measure(name).rank(cells).levels.tolist() == exact_levels(name, triples, cells.dimensions)[0]


@given(st.sampled_from(CLASSES), triples, spare)
def test_order_equivalent_measures_rank_alike(names, triples, spare):
    first, *others = (find_measure(name).rank(cells_with_room(triples, spare)) for name in names)
    assert all(first.orders_like(other) for other in others)


@given(st.integers(1, 20), st.integers(0, 1000))
def test_all_measures_rank_alike_when_all_sets_have_one_size(size, spare):
    # Lerman's theorem
    cells = Cells.of([(a, size - a, size - a) for a in range(size + 1)], 2 * size + spare)
    for name in NAMES:
        assert find_measure(name).rank(cells).levels.tolist() == list(range(size, -1, -1)), name


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("jaccard", distance.jaccard),
        ("dice", distance.dice),
        ("ochiai", distance.cosine),
        ("russell_rao", distance.russellrao),
        ("simple_matching", distance.hamming),
        ("rogers_tanimoto", distance.rogerstanimoto),
        ("sokal_sneath2", distance.sokalsneath),
        ("yule_q", lambda u, v: distance.yule(u, v) / 2),
        ("correlation", lambda u, v: distance.correlation(u * 1.0, v * 1.0) / 2),
    ],
)
def test_dissimilarities_agree_with_scipy(name, peer):
    for u, v in np.random.default_rng(0).random((20, 2, 40)) < 0.4:
        counts = [int(each.sum()) for each in (u & v, u & ~v, ~u & v, ~u & ~v)]
        assert find_measure(name).dissimilarity(*counts) == pytest.approx(peer(u * 1, v * 1))


def test_zero_over_zero_is_one_only_for_identical_sets_that_are_not_empty():
    empty_document, both_full, nothing = (0, 2, 0, 3), (4, 0, 0, 0), (0, 0, 0, 0)
    assert MEASURES["yule_q"].dissimilarity(*empty_document) == 1
    assert MEASURES["correlation"].dissimilarity(*empty_document) == 0.5
    assert {measure.dissimilarity(*both_full) for measure in MEASURES.values()} == {0}
    assert MEASURES["jaccard"].dissimilarity(*nothing) == MEASURES["simple_matching"].dissimilarity(*nothing) == 1


@pytest.mark.parametrize(
    ("given_name", "name"),
    [("Cosine", "ochiai"), ("SOKAL-MICHENER", "simple_matching"), ("Tversky:.50:10.", "tversky:0.5:10")],
)
def test_names_ignore_case_and_spelling(given_name, name):
    assert find_measure(given_name).name == name


@pytest.mark.parametrize("name", ["tversky", "tversky:0:0", "tversky:-1:1", "tversky:nan:1", "tversky:1:1:1", ""])
def test_a_bad_name_is_refused(name):
    with pytest.raises(InvalidInput):
        find_measure(name)


def test_the_example_in_the_package_runs():
    assert tuple(doctest.testmod(searchroc.stats)) == (0, 4)
