"""The sample of moved results against the method done slowly, a point at a time."""

from itertools import chain
from math import ceil, log2

import numpy as np
import pytest
from scipy import stats

from searchroc.stats.retrieval import Lists
from searchroc.stats.sampling import Moves, Sample, offsets_of
from searchroc.stats.sequential import betting_interval

K, RECORDS = 5, 9


def lists_of(rankings):
    return Lists.of(np.array([len(each) for each in rankings]), np.array([*chain(*rankings)], np.int64), K)


def moves_of(baseline, candidate):
    return Moves.of(lists_of(baseline), lists_of(candidate), K, np.ones(len(baseline), bool))


def drawn(seed, size):
    """Lists of every length, from empty to past k, of which every fourth pair is identical; and the records' gains."""
    rng = np.random.default_rng(seed)
    baseline, candidate = (
        [rng.permutation(RECORDS)[: rng.integers(K + 3)].tolist() for _ in range(size)] for _ in "ab"
    )
    candidate[3::4] = baseline[3::4]
    return baseline, candidate, rng.integers(4, size=RECORDS) / 3


def discount(ranking, record):
    total = sum(1 / log2(rank + 1) for rank in range(1, K + 1))
    return 1 / log2(ranking.index(record) + 2) / total if record in ranking[:K] else 0


def gains_of(moves, gains):
    return gains[moves.pairs % 64]


@pytest.mark.parametrize(("seed", "size"), [(0, 1), (1, 8), (2, 60), (3, 300)])
def test_over_all_offsets_x_averages_the_difference_in_scaled_dcg_over_the_scale(seed, size):
    baseline, candidate, gains = drawn(seed, size)
    moves, steps = moves_of(baseline, candidate), 1_000
    samples = [Sample.of(moves, np.full(size, (step + 0.5) / steps)) for step in range(steps)]
    x = np.array([each.estimates(gains_of(moves, gains)) for each in samples])
    differences = [
        sum((discount(new, record) - discount(old, record)) * gains[record] for record in range(RECORDS))
        for old, new in zip(baseline, candidate, strict=True)
    ]
    assert x.mean(axis=0) * samples[0].scale == pytest.approx(differences, abs=3 / steps)
    assert np.abs(x).max() <= 1 + 1e-12 and not x[:, 3::4].any()


@pytest.mark.parametrize(("seed", "size", "points"), [(4, 8, 10), (5, 60, 4), (6, 300, 1)])
def test_each_point_picks_the_risen_and_the_fallen_result_under_it(seed, size, points):
    baseline, candidate, gains = drawn(seed, size)
    offsets, rows = np.random.default_rng(seed).random(size), []
    for old, new in zip(baseline, candidate, strict=True):
        weights = [(discount(new, record) - discount(old, record), record) for record in range(RECORDS)]
        longest_first = sorted(weights, key=lambda each: -abs(each[0]))
        rows.append([[(abs(w), record) for w, record in longest_first if w * sign > 0] for sign in (1, -1)])
    reaches = [max(sum(w for w, _ in row) for row in both) for both in rows]
    assert min(ceil(100 * max(reaches) / sum(reaches)), 10) == points

    def gain_under(point, row):
        for length, record in row:
            if (point := point - length) < 0:
                return gains[record]
        return 0

    expected = []
    for offset, (risen, fallen) in zip(offsets, rows, strict=True):
        places = [(offset + j) * max(reaches) / points for j in range(points)]
        expected.append(sum(gain_under(each, risen) - gain_under(each, fallen) for each in places) / points)
    moves = moves_of(baseline, candidate)
    assert Sample.of(moves, offsets).estimates(gains_of(moves, gains)) == pytest.approx(expected)


def test_swapping_the_engines_picks_the_same_results_and_mirrors_the_interval():
    baseline, candidate, gains = drawn(7, 200)
    picked, intervals = [], []
    for sides in ((baseline, candidate), (candidate, baseline)):
        sample = Sample.of(moves_of(*sides), offsets_of(np.arange(200), *map(lists_of, sides)))
        picked.append(sample.moves.pairs[sample.picks > 0].tolist())
        intervals.append(betting_interval(sample.estimates(gains_of(sample.moves, gains)), 0.95))
    assert picked[0] == picked[1] and intervals[0] == (-intervals[1][1], -intervals[1][0])


@pytest.mark.parametrize("rankings", [[[], []], [[1, 2], [3]]])
def test_nothing_is_picked_where_nothing_moved(rankings):
    sample = Sample.of(moves_of(rankings, rankings), np.zeros(2))
    assert (len(sample.picks), sample.scale, sample.estimates(np.zeros(0)).tolist()) == (0, 0, [0, 0])


def test_offsets_are_even_and_follow_the_query_and_its_lists_but_not_its_place():
    same = lists_of([[1, 2]] * 2_000), lists_of([[2, 3]] * 2_000)
    offsets = offsets_of(np.arange(2_000), *same)
    assert stats.kstest(offsets, "uniform").pvalue > 0.01
    assert offsets_of(np.arange(2_000)[::-1], *same).tolist() == offsets[::-1].tolist()
    assert offsets_of(np.arange(1), lists_of([[2, 1]]), lists_of([[2, 3]]))[0] != offsets[0]
    assert offsets[0] == pytest.approx(0.2121452643)  # pinned: another hash would waste the judging under way
