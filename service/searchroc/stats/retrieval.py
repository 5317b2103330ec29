"""Many queries' result lists in flat arrays, and the sums that ranking metrics and comparisons are made of."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from searchroc.stats.arrays import Bools, Floats, Ints, run_lengths, run_starts, sum_by
from searchroc.stats.equivalence import inversions

_DOCUMENT_BITS = 46  # leaves room for 131,072 queries; two of a query's 1,000 documents collide once in 10⁸


def pair_keys(queries: Ints, documents: Ints) -> Ints:
    """One number for each query with a document's hash. They sort by query."""
    return np.asarray(queries.astype(np.int64) << _DOCUMENT_BITS | documents & (2**_DOCUMENT_BITS - 1))


def queries_of(pairs: Ints) -> Ints:
    return pairs >> _DOCUMENT_BITS


def ordinals(lengths: Ints) -> Ints:
    """0, 1, 2… for each of these lengths in turn."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def look_up(known: Ints, keys: Ints) -> tuple[Ints, Bools]:
    """The places in the sorted `known` of the keys that it holds, and for each key whether it does."""
    places = np.searchsorted(known, keys)
    found = known.take(places, mode="clip") == keys if len(known) else np.zeros(len(keys), bool)
    return places[found], found


@dataclass(frozen=True)
class Lists:
    """`lengths` has an entry for each query; the rest one for each result, in order of query and rank."""

    lengths: Ints
    queries: Ints
    ranks: Ints
    pairs: Ints

    @classmethod
    def of(cls, lengths: Ints, documents: Ints, depths: Ints | int) -> Self:
        """The first `depths` results of lists whose documents' hashes follow one another."""
        kept = np.minimum(lengths, depths)
        queries, offsets = np.repeat(np.arange(len(lengths)), kept), ordinals(kept)
        starts = np.cumsum(lengths) - lengths
        return cls(kept, queries, offsets + 1, pair_keys(queries, documents[starts[queries] + offsets]))

    def count(self, marked: Bools) -> Ints:
        """For each query, how many of its results are marked."""
        return np.bincount(self.queries[marked], minlength=len(self.lengths))

    def first_rank(self, marked: Bools) -> Ints:
        """For each query, the rank of its first marked result, or 0."""
        queries, ranks = self.queries[marked], np.zeros(len(self.lengths), np.int64)
        first = np.diff(queries, prepend=-1) > 0
        ranks[queries[first]] = self.ranks[marked][first]
        return ranks


def discounted_gain(queries: Ints, ranks: Ints, gains: Floats, size: int) -> Floats:
    """trec_eval's DCG of each query."""
    return sum_by(queries, np.maximum(gains, 0) / np.log2(ranks + 1), size)


def ideal_gain(queries: Ints, gains: Floats, size: int, k: int) -> Floats:
    """The DCG at k of each query's judged documents, best first."""
    queries, gains = queries[gains > 0], gains[gains > 0]
    levels = np.unique(-gains)
    # One key sorts many times faster than two.
    queries, level = np.divmod(np.sort(queries * len(levels) + np.searchsorted(levels, -gains)), max(1, len(levels)))
    ranks = ordinals(np.bincount(queries, minlength=size)) + 1
    top = ranks <= k
    return discounted_gain(queries[top], ranks[top], -levels[level[top]], size)


def identical(first: Lists, second: Lists) -> Bools:
    """For each query, whether both hold the same documents in the same order."""
    same = first.lengths == second.lengths
    ours, theirs = same[first.queries], same[second.queries]
    same[first.queries[ours][first.pairs[ours] != second.pairs[theirs]]] = False
    return np.asarray(same)


def overlap_and_dk(first: Lists, second: Lists) -> tuple[Floats, Floats]:
    """For each query, the share of the longer list that both hold, and Rifqi's d_k.

    An empty list has nothing in common with any other, so d_k is 0 there even beside a single result.
    """
    order = np.argsort(second.pairs)
    places, in_second = look_up(second.pairs[order], first.pairs)
    queries, size = first.queries[in_second], len(first.lengths)
    first_ranks, second_ranks = first.ranks[in_second], second.ranks[order[places]]
    shared = np.bincount(queries, minlength=size)
    union = first.lengths + second.lengths - shared
    # Any two documents that are not shared cost 1: both are missing from one list, or the lists oppose each other.
    # A shared one costs 1 for each unshared one above it, and for each shared one that changes sides with it.
    above = sum_by(queries, first_ranks + second_ranks - 2, size) - 2 * _pairs(shared)
    bits = int(second_ranks.max(initial=0)).bit_length()
    crossed = inversions(queries.astype(np.int64) << bits | second_ranks, np.ones(len(queries)), bits, size)
    penalty = _pairs(union - shared) + above + crossed
    longer = np.maximum(first.lengths, second.lengths)
    degrees = np.where((union > 0) & (shared == 0), 0, 1 - penalty / np.maximum(_pairs(union), 1))
    return np.where(longer > 0, shared / np.maximum(longer, 1), 1), degrees


def _pairs(objects: Ints) -> Ints:
    return objects * (objects - 1) // 2


def places_in_runs(groups: Ints) -> Ints:
    """1, 2, 3… within each run of equal groups."""
    return ordinals(run_lengths(run_starts(groups), len(groups))) + 1


def distinct_positions(queries: Ints, ranks: Ints) -> Ints:
    """Pushes results that claim one rank down the list. Needs them in order of query and rank."""
    places = places_in_runs(queries)
    # Lifting each query above the one before restarts the running maximum.
    lift = queries.astype(np.int64) * (int(ranks.max(initial=0)) + len(ranks) + 1)
    return np.asarray(np.maximum.accumulate(ranks - places + lift) - lift + places)
