from itertools import combinations

import numpy as np
import pytest

from searchroc.stats.retrieval import Lists, identical, overlap_and_dk
from tests.support import oracles


def as_lists(rankings, k):
    return Lists.of(np.array([len(each) for each in rankings]), np.concatenate(rankings).astype(np.int64), k)


@pytest.mark.parametrize("k", [2, 5, 13])
def test_likeness_equals_a_count_of_every_pair(k):
    rng = np.random.default_rng(k)
    first, second = ([rng.permutation(16)[: rng.integers(1, 16)] for _ in range(60)] for _ in range(2))
    second[:5] = first[:5]
    overlaps, degrees = overlap_and_dk(as_lists(first, k), as_lists(second, k))
    tops = [(one[:k].tolist(), other[:k].tolist()) for one, other in zip(first, second, strict=True)]

    assert identical(as_lists(first, k), as_lists(second, k)).tolist() == [one == other for one, other in tops]
    assert overlaps == pytest.approx([len({*one} & {*other}) / max(len(one), len(other)) for one, other in tops])
    assert degrees == pytest.approx([degree_of(*each) for each in tops])


def degree_of(one, other):
    """A pair costs 1 if the lists oppose each other on it, or one lacks both."""
    union, penalties = sorted({*one, *other}), []
    for x, y in combinations(union, 2):
        gaps = [(top.index(x) if x in top else 99) - (top.index(y) if y in top else 99) for top in (one, other)]
        penalties.append(gaps[0] * gaps[1] <= 0)
    return 1 - np.mean(penalties) if penalties else 1


def test_full_lists_have_the_d_k_of_two_measures():
    rng = np.random.default_rng(0)
    first, second = rng.random((2, 20, 12))
    _, degrees = overlap_and_dk(*(as_lists(list(np.argsort(-each)), 5) for each in (first, second)))
    assert degrees == pytest.approx(
        [float(oracles.degree(a.tolist(), b.tolist(), k=5)) for a, b in zip(first, second, strict=True)]
    )


def test_an_empty_list_is_like_no_other():
    overlaps, degrees = overlap_and_dk(as_lists([[], [], []], 10), as_lists([[], [1], [1, 2]], 10))
    assert overlaps.tolist() == degrees.tolist() == [1, 0, 0]
