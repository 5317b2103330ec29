"""The four counts that every binary similarity measure is a function of."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from searchroc.stats.arrays import Floats, Ints, distinct


@dataclass(frozen=True)
class Cells:
    """Triples of descriptor counts, out of `dimensions`: shared (a), query only (b), document only (c)."""

    a: Ints
    b: Ints
    c: Ints
    dimensions: int

    @classmethod
    def of(cls, triples: Sequence[tuple[int, int, int]] | Ints, dimensions: int) -> "Cells":
        a, b, c = np.asarray(triples, dtype=np.int64).reshape(-1, 3).T
        return cls(a, b, c, dimensions)

    @property
    def d(self) -> Ints:
        return self.dimensions - self.a - self.b - self.c

    def __len__(self) -> int:
        return len(self.a)


def distinct_cells(a: Ints, b: Ints, c: Ints, dimensions: int) -> tuple[Cells, Ints]:
    """The distinct triples in order, and which of them each given triple is."""
    side = int(max(b.max(initial=0), c.max(initial=0))) + 1
    codes, which = distinct((a.astype(np.int64) * side + b) * side + c)
    return Cells(codes // side**2, codes // side % side, codes % side, dimensions), which


def pairs_of_vectors(vectors: Ints) -> tuple[Cells, Floats]:
    """The cells of all pairs of rows, the earlier row as the query, and how many pairs each holds."""
    bits = vectors.astype(np.float32)  # exact far past any allowed length, and multiplied by BLAS
    first, second = np.triu_indices(len(bits), k=1)
    shared = (bits @ bits.T)[first, second].astype(np.int64)
    sizes = vectors.sum(axis=1)
    cells, which = distinct_cells(shared, sizes[first] - shared, sizes[second] - shared, bits.shape[1])
    return cells, np.bincount(which).astype(np.float64)


def pairs_of_all_vectors(dimensions: int) -> tuple[Cells, Floats]:
    """The same for all distinct pairs of {0,1}^p, counted rather than listed.

    Neither vector of a pair is the query, so each of its two orientations counts half.
    """
    p = dimensions
    triples = [(a, b, c) for a in range(p + 1) for b in range(p - a + 1) for c in range(p - a - b + 1) if b + c]
    pairs = [comb(p, a) * comb(p - a, b) * comb(p - a - b, c) / 2 for a, b, c in triples]
    return Cells.of(triples, p), np.array(pairs)
