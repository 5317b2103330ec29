"""Degrees of order-equivalence, d_k (Rifqi, Lesot and Detyniecki), and the groups they form."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from itertools import combinations
from math import comb

import numpy as np
from scipy.cluster import hierarchy

from searchroc.stats.arrays import Floats, Ints, run_lengths, run_starts, sum_by
from searchroc.stats.ranking import Ranking


@dataclass(frozen=True)
class Penalties:
    tie: float = 0.5
    absence: float = 1.0


@dataclass(frozen=True)
class Grouping:
    groups: list[list[int]]
    linkage: Floats


def _pairs(objects: float) -> float:
    return max(0.0, objects * (objects - 1) / 2)


def inversions(levels: Ints, weights: Floats, bits: int, lists: int = 1) -> Floats:
    """For each list, Σ w_i·w_j over i < j with levels[i] > levels[j], in one pass for each bit of the levels.

    The lists follow one another, and the bits of `levels` above the lowest `bits` number them.
    """
    total = np.zeros(lists)
    for bit in reversed(range(bits if len(levels) else 0)):
        # Objects that agree on all higher bits are adjacent, and still in their first order.
        starts = run_starts(levels >> (bit + 1))
        high = (levels >> bit) & 1 == 1
        high_weights = weights * high
        high_before = np.cumsum(high_weights) - high_weights
        high_before -= np.repeat(high_before[starts], run_lengths(starts, len(levels)))
        total += sum_by(levels[starts] >> bits, np.add.reduceat((weights - high_weights) * high_before, starts), lists)
        order = np.concatenate([np.flatnonzero(~high), np.flatnonzero(high)])
        levels, weights = levels[order], weights[order]
    return total


def _pairs_tied_only_in(levels: Ints, weights: Floats, missing: int) -> float:
    """Among the listed objects, given as distinct pairs of levels: these tie in `levels` alone."""
    listed = levels < missing
    totals = sum_by(levels[listed], weights[listed])
    return float((weights[listed] * (totals[levels[listed]] - weights[listed])).sum()) / 2


def _degree(first: Ints, second: Ints, weights: Floats, missing: int, penalties: Penalties) -> float:
    """Levels are capped at `missing`, which stands for absence from the top k."""
    listed = (first < missing) | (second < missing)
    codes, which = np.unique((first.astype(np.int64) * (missing + 1) + second)[listed], return_inverse=True)
    first, second, weights = (codes // (missing + 1), codes % (missing + 1), sum_by(which, weights[listed]))
    if not (pairs := _pairs(weights.sum())):
        return 1.0
    absent = sum(_pairs(weights[levels == missing].sum()) for levels in (first, second))
    # A pair tied in one list and wholly missing from the other is already counted as absent.
    tied = sum(_pairs_tied_only_in(levels, weights, missing) for levels in (first, second))
    inverted = float(inversions(second, weights, int(second.max()).bit_length())[0])
    penalty = inverted + penalties.tie * tied + penalties.absence * absent
    return min(1.0, max(0.0, 1 - penalty / pairs))


def _unweighted_inversions(levels: Ints, bits: int) -> int:
    """For one long list without weights, where counting from positions and a histogram is several times quicker."""
    sizes, prefixes, total = np.bincount(levels, minlength=1 << bits), np.zeros(1, np.intp), 0
    levels = levels.astype(np.min_scalar_type(1 << bits))
    for bit in reversed(range(bits)):
        is_high = levels & (1 << bit) != 0
        low, high = np.flatnonzero(~is_high), np.flatnonzero(is_high)
        # Every pair with the high one first, less those whose higher bits differ. `prefixes` has those bits in order.
        lows, highs = sizes.reshape(-1, 2, 1 << bit).sum(axis=2)[prefixes].T
        total += int(low.sum()) - comb(len(low), 2) - int(lows @ (np.cumsum(highs) - highs))
        levels = np.concatenate([levels.take(low), levels.take(high)])
        prefixes = np.concatenate([2 * prefixes, 2 * prefixes + 1])
    return total


def degree_of_objects(first: Ints, second: Ints, *, k: int | None = None, penalties: Penalties | None = None) -> float:
    """d_k from each object's level in two rankings, where few objects tie. No level may be empty."""
    penalties, missing = penalties or Penalties(), min(k or len(first), len(first))
    if k is not None:
        listed = (first < missing) | (second < missing)
        first, second = np.minimum(first[listed], missing), np.minimum(second[listed], missing)
    if len(first) < 2:
        return 1.0
    # The cost follows the bits of the second's levels.
    first, second = sorted((first, second), key=np.max, reverse=True)
    bits = int(second.max()).bit_length()
    codes = np.sort(first.astype(np.int64, copy=False) << bits | second)
    starts = run_starts(codes)
    both, distinct = run_lengths(starts, len(codes)), codes[starts]
    tied = absent = 0
    for levels, of_distinct in ((first, distinct >> bits), (second, distinct & (1 << bits) - 1)):
        sizes = np.bincount(levels)
        tied += _pairs_within(sizes[:missing]) - _pairs_within(both[of_distinct < missing])
        absent += _pairs_within(sizes[missing:])
    inverted = _unweighted_inversions(codes & (1 << bits) - 1, bits)
    return max(0.0, 1 - (inverted + penalties.tie * tied + penalties.absence * absent) / comb(len(codes), 2))


def _pairs_within(sizes: Ints) -> int:
    return int(sizes @ (sizes - 1)) // 2


def degrees(
    rankings: Iterable[Ranking], weights: Floats, *, k: int | None = None, penalties: Penalties | None = None
) -> Floats:
    """The matrix of d_k. `weights` counts the objects in each cell; the top k holds k distinct values."""
    held = weights > 0
    missing = min(k or len(weights), len(weights))
    # Measures that rank alike are kept and computed once.
    lists: list[Ints] = []
    twins, index_of = [], dict[bytes, int]()
    for each in rankings:
        levels = np.minimum(np.unique(each.levels[held], return_inverse=True)[1], missing).astype(np.int32)
        twins.append(index_of.setdefault(blake2b(levels.data).digest(), len(lists)))
        if twins[-1] == len(lists):
            lists.append(levels)
    matrix, weights = np.ones((len(lists), len(lists))), weights[held]
    for i, j in combinations(range(len(lists)), 2):
        matrix[i, j] = matrix[j, i] = _degree(lists[i], lists[j], weights, missing, penalties or Penalties())
    return matrix[np.ix_(twins, twins)]


def group(matrix: Floats, tolerance: float) -> Grouping:
    """Complete linkage on 1 − d_k, cut at `tolerance`."""
    if len(matrix) < 2:
        return Grouping([[0]], np.empty((0, 4)))
    linkage = hierarchy.linkage(1 - matrix[np.triu_indices(len(matrix), k=1)], "complete")
    members: dict[int, list[int]] = {}
    for index, label in enumerate(hierarchy.fcluster(linkage, tolerance + 1e-12, "distance")):
        members.setdefault(int(label), []).append(index)
    return Grouping(list(members.values()), linkage)
