"""The arrays that a snapshot is made of. None is ever changed under a reader."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import case

from searchroc.stats.arrays import Bools, Floats, Ints
from searchroc.stats.ranking import ENGINE_RANK, StoredScore
from searchroc.storage.tables import reports

READER, STAFF, CLICK, NOBODY = range(4)
"""Who answered, in a column `origin`. The assumed noes of an imported run are nobody's answer."""
ORIGINS = {"reader": READER, "staff": STAFF, "click": CLICK}
ORIGIN_NUMBER = case(
    (reports.c.origin == "click", CLICK),
    (reports.c.assumed, NOBODY),
    (reports.c.origin == "staff", STAFF),
    else_=READER,
)
NEVER_EXPIRES = reports.c.origin == "staff"

_DTYPES = {
    "seq": np.int64,
    "time": np.int64,
    "cell_slot": np.int32,
    "query_slot": np.int32,
    "engine": np.int32,
    "from_run": np.int8,
    "origin": np.int8,
    "never_expires": np.int8,
    "has_engine_score": np.int8,
    "score_keys": np.int32,
    "reporter": np.int32,
    "rank": np.int32,
}


def fill(room: NDArray[Any], values: NDArray[Any]) -> None:
    """Zeros are not written over zeros, so a column that a collection does not use costs no memory."""
    if values.any() or room.any():
        room[:] = values


@dataclass(frozen=True)
class Numbering:
    """Gives 64-bit keys small numbers that never change. `numbers` lists them in order of key."""

    keys: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    numbers: Ints = field(default_factory=lambda: np.empty(0, np.int32))

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def nbytes(self) -> int:
        return self.keys.nbytes + self.numbers.nbytes

    def number(self, keys: Ints) -> tuple["Numbering", Ints]:
        """A numbering that knows these keys too, and their numbers."""
        distinct, which = np.unique(keys, return_inverse=True)
        at = np.searchsorted(self.keys, distinct)
        known = at < len(self)
        known[known] = self.keys[at[known]] == distinct[known]
        numbers = np.empty(len(distinct), np.int32)
        numbers[known] = self.numbers[at[known]]
        if known.all():
            return self, numbers[which]
        new = ~known
        numbers[new] = len(self) + np.arange(np.count_nonzero(new))
        grown = Numbering(np.insert(self.keys, at[new], distinct[new]), np.insert(self.numbers, at[new], numbers[new]))
        return grown, numbers[which]

    @cached_property
    def keys_by_number(self) -> Ints:
        keys = np.empty_like(self.keys)
        keys[self.numbers] = self.keys
        return keys


@dataclass(frozen=True)
class Columns:
    """One entry for each report, in no particular order.

    Slots are those of `stats.slots`. A report without a reporter has −1, and without a rank or an engine 0.
    Appending writes past the end that readers know.
    """

    arrays: dict[str, NDArray[Any]]
    length: int = 0

    @classmethod
    def with_room_for(cls, reports: int, scores: Iterable[str] = ()) -> "Columns":
        """`scores` names the stored scores that get a column too."""
        dtypes = _DTYPES | dict.fromkeys(scores, np.float64)
        # Pages that are never written cost no memory.
        return cls({name: np.zeros(reports + reports // 4 + 1024, dtype) for name, dtype in dtypes.items()})

    def __getitem__(self, name: str) -> Ints:
        return self.arrays[name][: self.length]

    def values(self, score: StoredScore) -> Floats:
        """NaN where a report has none."""
        if score == ENGINE_RANK:
            return np.where(self["rank"] > 0, self["rank"], np.nan)
        return self.arrays[score.name][: self.length]

    @property
    def nbytes(self) -> int:
        return self.length * sum(array.itemsize for array in self.arrays.values())

    def appended(self, values: dict[str, NDArray[Any]]) -> "Columns":
        length = self.length + len(values["seq"])
        roomy = self if length <= len(self.arrays["seq"]) else self._copied(length)
        for name, array in roomy.arrays.items():
            fill(array[self.length : length], values[name])
        return Columns(roomy.arrays, length)

    def without(self, removed: Bools) -> "Columns":
        """A copy in which the last reports fill the gaps."""
        length = self.length - int(np.count_nonzero(removed))
        if length == self.length:
            return self
        gaps, fillers = np.flatnonzero(removed[:length]), length + np.flatnonzero(~removed[length:])
        copy = self._copied(self.length)
        for array in copy.arrays.values():
            array[gaps] = array[fillers]
        return Columns(copy.arrays, length)

    def _copied(self, room: int) -> "Columns":
        return Columns.with_room_for(room, self.arrays.keys() - _DTYPES).appended(
            {name: self[name] for name in self.arrays}
        )
