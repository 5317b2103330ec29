"""Array types, and the few array idioms that several topics share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

# The two columns of every per-class table.
NON_RELEVANT, RELEVANT = 0, 1

# Short enough that a block's temporaries stay in the processor's cache.
BLOCK = 1 << 15


def blocks(length: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, length, BLOCK))


def sum_by(groups: Ints, values: NDArray[Any], size: int = 0) -> Floats:
    """The sum of the values in each group, for at least `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def run_starts(values: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    changed = np.ones(len(values), dtype=bool)
    changed[1:] = values[1:] != values[:-1]
    return np.flatnonzero(changed)


def run_numbers(values: NDArray[Any]) -> Ints:
    """0 for the first run of equal values, 1 for the next, and so on."""
    numbers = np.zeros(len(values), np.intp)
    np.cumsum(values[1:] != values[:-1], out=numbers[1:])
    return numbers


def run_lengths(starts: Ints, length: int) -> Ints:
    return np.diff(starts, append=length)


def distinct(values: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The distinct values in order, and which of them each is. Whole numbers that lie close together need no sort."""
    if len(values) and float(values[0]).is_integer() and np.ptp(values) <= 2 * len(values):
        lowest = values.min()
        offsets = (values - lowest).astype(np.intp, copy=False)
        if values.dtype.kind != "f" or (offsets + lowest == values).all():
            is_held = np.zeros(offsets.max() + 1, bool)
            is_held[offsets] = True
            return np.flatnonzero(is_held) + lowest, (np.cumsum(is_held, dtype=np.int32) - 1).take(offsets)
    order, which = np.argsort(values), np.empty(len(values), np.int32)
    ordered = values.take(order)
    which[order] = run_numbers(ordered)
    return ordered.take(run_starts(ordered)), which


def tally(slots: Ints, rows: int) -> Ints:
    """The (rows, 2) table of how many reports each slot holds. `stats.sample` says what a slot is."""
    counts = np.zeros(2 * rows, dtype=np.int64)
    for block in blocks(len(slots)):
        np.add.at(counts, slots[block].astype(np.intp), 1)
    return counts.reshape(rows, 2)
