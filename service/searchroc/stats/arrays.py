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


def in_order(values: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    """What `np.argsort` gives, and the sorted values. None may be NaN."""
    if values.dtype != np.float64:
        order = np.argsort(values, kind="stable" if values.itemsize <= 2 else None)
        return order, values.take(order)
    # Sorting numbers is several times quicker than sorting their places, so the places ride in the lowest bits.
    order, places = values.view(np.int64) >> 63, 2 ** len(values).bit_length() - 1
    order &= 2**63 - 1
    order ^= values.view(np.int64)  # as integers, these sort as the doubles do
    order &= ~places
    order |= np.arange(len(values))
    order.sort()
    order &= places
    ordered = values.take(order)
    # Only values that differ in those bits alone can be out of order, and a stable sort is quick on the rest.
    if (ordered[1:] < ordered[:-1]).any():
        mended = np.argsort(ordered, kind="stable")
        return order.take(mended), ordered.take(mended)
    return order, ordered


def distinct(values: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The distinct values in order, and which of them each is. Whole numbers that lie close together need no sort."""
    is_whole = len(values) and float(values[0]).is_integer()
    if is_whole and values.max().item() - (lowest := values.min()).item() <= 2 * len(values):  # NumPy's could overflow
        offsets = (values - lowest).astype(np.intp, copy=False)
        if values.dtype.kind != "f" or (offsets + lowest == values).all():
            is_held = np.zeros(offsets.max() + 1, bool)
            is_held[offsets] = True
            return np.flatnonzero(is_held) + lowest, (np.cumsum(is_held, dtype=np.int32) - 1).take(offsets)
    (order, ordered), which = in_order(values), np.empty(len(values), np.int32)
    which[order] = run_numbers(ordered)
    return ordered.take(run_starts(ordered)), which


def tally(slots: Ints, rows: int) -> Ints:
    """The (rows, 2) table of how many reports each slot holds. `stats.sample` says what a slot is."""
    counts = np.zeros(2 * rows, dtype=np.int64)
    for block in blocks(len(slots)):
        np.add.at(counts, slots[block].astype(np.intp), 1)
    return counts.reshape(rows, 2)
