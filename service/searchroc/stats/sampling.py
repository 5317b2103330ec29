"""Which results to judge, so that a few from each query estimate the difference between two engines without bias.

A query's difference in scaled DCG is Σ weight·gain over the results that moved. Each is picked with a chance in
proportion to its weight, by systematic sampling, and queries that changed little mostly get no pick at all.
"""

from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import NDArray

from searchroc.stats.arrays import Bools, Floats, Ints, run_lengths, run_starts, sum_by
from searchroc.stats.retrieval import Lists, pair_keys, queries_of

# Queries differ more than the results within one, so a query gets several points only where few queries changed.
_POINTS_WANTED, _MOST_POINTS = 100, 10


def discounts(k: int) -> Floats:
    """DCG's discounts for the ranks 1 to k, scaled to sum to 1."""
    unscaled = 1 / np.log2(np.arange(2, k + 2))
    return np.asarray(unscaled / unscaled.sum())


@dataclass(frozen=True)
class Moves:
    """The results whose rank differs between two engines' lists, in order of their `pair_keys`."""

    pairs: Ints
    weights: Floats
    """The discount in the candidate minus that in the baseline: positive for a result that rose."""
    size: int
    """How many queries there are."""

    @classmethod
    def of(cls, baseline: Lists, candidate: Lists, k: int, among: Bools) -> Self:
        by_rank = discounts(k)
        pairs = np.concatenate([baseline.pairs, candidate.pairs])
        signed = np.concatenate([-by_rank[baseline.ranks - 1], by_rank[candidate.ranks - 1]])
        order = np.argsort(pairs)
        starts = run_starts(pairs[order])
        pairs, weights = pairs[order[starts]], np.add.reduceat(signed[order], starts)
        moved = (weights != 0) & among[queries_of(pairs)]
        return cls(pairs[moved], weights[moved], len(among))

    @cached_property
    def queries(self) -> Ints:
        return queries_of(self.pairs)

    @cached_property
    def reach(self) -> Floats:
        """The most by which each query's scaled DCG can differ: the weight that rose or that fell, if greater."""
        return np.maximum(self.total(self.weights.clip(min=0)), self.total(-self.weights.clip(max=0))).clip(max=1)

    def total(self, values: Floats | Bools) -> Floats:
        """For each query, the sum of its moved results' values."""
        return sum_by(self.queries, values, self.size)


@dataclass(frozen=True)
class Sample:
    moves: Moves
    picks: Ints
    """For each moved result, how many points fall on it."""
    points: int
    """How many each query has."""
    scale: float
    """The greatest reach of any query."""

    @classmethod
    def of(cls, moves: Moves, offsets: Floats) -> Self:
        """A query's points are evenly spaced over the scale, and shifted by its offset, from 0 to 1, of one space."""
        if not len(moves.pairs):
            return cls(moves, np.zeros(0, np.int64), 1, 0)
        scale = float(moves.reach.max())
        # Rounded, so that the last bit of a sum cannot add a point.
        points = min(ceil(round(_POINTS_WANTED * scale / moves.reach.sum(), 9)), _MOST_POINTS)
        picks = np.zeros(len(moves.pairs), np.int64)
        for row in (np.flatnonzero(moves.weights > 0), np.flatnonzero(moves.weights < 0)):
            # Longest first, so that a point tends to pick two results of like rank, whose gains cancel best.
            laid = row[np.lexsort((-np.abs(moves.weights[row]), moves.queries[row]))]
            queries, lengths = moves.queries[laid], np.abs(moves.weights[laid]) * points / scale
            starts, ends = run_starts(queries), np.cumsum(lengths)
            ends -= np.repeat((ends - lengths)[starts], run_lengths(starts, len(laid)))
            passed = np.ceil(ends - offsets[queries]).clip(0, points).astype(np.int64)
            picks[laid] = np.diff(passed, prepend=0)
            picks[laid[starts]] = passed[starts]
        return cls(moves, picks, points, scale)

    def estimates(self, gains: Floats) -> Floats:
        """From each moved result's gain, each query's x: between −1 and 1, and on average its difference ÷ scale."""
        return self.moves.total(np.sign(self.moves.weights) * self.picks * gains) / self.points


def offsets_of(query_keys: Ints, first: Lists, second: Lists) -> Floats:
    """A number in [0, 1) for each query, from its hash and its two lists. It is the same with the lists swapped."""
    keys = query_keys.astype(np.uint64)
    both = _list_hashes(first) + _list_hashes(second)
    return np.asarray((_scrambled(_scrambled(keys) + both) >> 11) / 2**53)


def _list_hashes(lists: Lists) -> NDArray[np.uint64]:
    # The rank takes the place of the query's position, which is another in a larger set.
    sums = np.zeros(len(lists.lengths), np.uint64)
    np.add.at(sums, lists.queries, _scrambled(pair_keys(lists.ranks, lists.pairs).astype(np.uint64)))
    return _scrambled(sums)


def _scrambled(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser. Another hash would pick other results, and so waste the judging under way."""
    keys = (keys ^ keys >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ keys >> 27) * np.uint64(0x94D049BB133111EB)
    return np.asarray(keys ^ keys >> 31)
