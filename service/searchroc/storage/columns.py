"""A collection's reports as arrays in memory, and reading what they lack. None is ever changed under a reader."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from sqlalchemy import ColumnElement, Connection, Select, Text, bindparam, case, cast, func, select

from searchroc.stats.arrays import Bools, Floats, Ints, blocks
from searchroc.stats.ranking import ENGINE_RANK, StoredScore
from searchroc.storage.bulk import chunks, joined
from searchroc.storage.report_writer import LOGGED_REVISIONS
from searchroc.storage.rows import CollectionRow
from searchroc.storage.tables import changes, reports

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


def _fill(room: NDArray[Any], values: NDArray[Any]) -> None:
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
class ColumnStore:
    """One entry for each report. Appending writes past the end that readers know, and any other change copies."""

    arrays: dict[str, NDArray[Any]]
    length: int = 0
    lineage: object = field(default_factory=object)
    """The same as long as reports are only added, so that every row keeps its place and its values."""

    @classmethod
    def with_room_for(cls, rows: int, dtypes: Mapping[str, DTypeLike]) -> "ColumnStore":
        # Pages that are never written cost no memory.
        room = rows + rows // 4 + 1024
        return cls({name: np.zeros(room, dtype) for name, dtype in {"seq": np.int64, **dtypes}.items()})

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.arrays[name][: self.length]

    def values(self, score: StoredScore) -> Floats:
        """NaN where a report has none."""
        return np.where(self["rank"] > 0, self["rank"], np.nan) if score == ENGINE_RANK else self[score.name]

    @property
    def nbytes(self) -> int:
        return self.length * sum(array.itemsize for array in self.arrays.values())

    def find(self, seqs: Ints) -> tuple[Ints, Bools]:
        """Each report's row, and whether it has one. Needs the rows in order of `seq`."""
        held, rows, found = self["seq"], np.zeros(len(seqs), np.int32), np.zeros(len(seqs), bool)
        if not self.length:
            return rows, found
        has_gaps = held[-1] - held[0] >= self.length
        for block in blocks(len(seqs)):
            places = np.searchsorted(held, seqs[block]) if has_gaps else seqs[block] - held[0]
            found[block] = held.take(places, mode="clip") == seqs[block]
            rows[block] = places * found[block]
        return rows, found

    def updated(self, changed: Ints, parts: Iterator[Mapping[str, NDArray[Any]]]) -> "ColumnStore":
        """Takes what a `ColumnReader` read for the `changed` reports and the new ones, and keeps the order."""
        store = self._copied(slice(None), self.length) if len(changed) else self
        rows, found = self.find(changed)
        kept = np.ones(self.length, bool)
        kept[rows[found]] = False
        for part in parts:
            rows, found = self.find(part["seq"])
            if found.all():
                kept[rows] = True
                for name, array in store.arrays.items():
                    array[rows] = part[name]
            else:
                store = store.appended(part, np.argsort(part["seq"], kind="stable"))
        return store.without(np.append(~kept, np.zeros(store.length - self.length, bool)))

    def appended(self, values: Mapping[str, NDArray[Any]], rows: Ints | Bools | slice = slice(None)) -> "ColumnStore":
        length = self.length + len(values["seq"][rows])
        roomy = self if length <= len(self.arrays["seq"]) else self._copied(slice(None), length)
        for name, array in roomy.arrays.items():
            _fill(array[self.length : length], values[name][rows])
        return ColumnStore(roomy.arrays, length, self.lineage)

    def without(self, removed: Bools) -> "ColumnStore":
        return self._copied(~removed, self.length) if removed.any() else self

    def _copied(self, rows: Bools | slice, room: int) -> "ColumnStore":
        empty = ColumnStore.with_room_for(room, {name: array.dtype for name, array in self.arrays.items()})
        return empty.appended({name: self[name] for name in self.arrays}, rows)


_ROWS_AT_ONCE = 8_192
_MOST_CHANGES = 100_000  # past this, loading afresh is quicker

_CHANGED = select(joined(changes.c.seq, "\n")).where(
    changes.c.collection_id == bindparam("collection_id"), changes.c.revision > bindparam("since")
)


def integers(text: str) -> Ints:
    return np.fromstring(text, dtype=np.int64, sep="\n")


def exact_text(column: ColumnElement[Any], dialect: str) -> ColumnElement[str]:
    """A double with all its digits, or `nan`. SQLite's cast keeps 15, which could tie two scores."""
    text = func.nullif(func.quote(column), "NULL") if dialect == "sqlite" else cast(column, Text)
    return func.coalesce(text, "nan")


@dataclass(frozen=True)
class Gap:
    """What a copy has to read: these replaced or deleted reports, and all after a seq. By default, everything."""

    changed: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    after: int = 0


def gap_between(connection: Connection, then: CollectionRow, now: CollectionRow) -> Gap | None:
    """None when the log cannot bridge the gap, or a restored backup took the collection back in time."""
    if not 0 < now.revision - then.revision < LOGGED_REVISIONS or now.last_seq < then.last_seq:
        return None
    seqs = np.unique(integers(connection.scalar(_CHANGED, {"collection_id": now.id, "since": then.revision}) or ""))
    return Gap(seqs[seqs <= then.last_seq], then.last_seq) if len(seqs) <= _MOST_CHANGES else None


class ColumnReader:
    """Reads chunks of reports as one text for each column, a value to a line: several times faster than rows.

    The first text holds the seqs. No column may be null or hold a line break.
    """

    def __init__(self, *columns: ColumnElement[Any]) -> None:
        seq, named = reports.c.seq, (column.label(f"column_{at}") for at, column in enumerate(columns))
        rows = select(seq, *named).where(reports.c.collection_id == bindparam("collection_id"))
        self._after = self._as_texts(rows.where(seq > bindparam("after")).order_by(seq).limit(_ROWS_AT_ONCE))
        self._among = self._as_texts(rows.where(seq.in_(bindparam("seqs", expanding=True))))

    @staticmethod
    def _as_texts(rows: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
        return select(*(joined(column, "\n") for column in rows.subquery().c))

    def read(self, connection: Connection, collection: CollectionRow, gap: Gap) -> Iterator[list[str]]:
        """Those of the changed reports that still exist, then the new ones."""
        after = gap.after
        for seqs in chunks(gap.changed.tolist()):
            texts = connection.execute(self._among, {"collection_id": collection.id, "seqs": seqs}).one()
            if texts[0]:
                yield [text or "" for text in texts]
        while after < collection.last_seq:
            texts = connection.execute(self._after, {"collection_id": collection.id, "after": after}).one()
            if not texts[0]:
                return
            yield [text or "" for text in texts]
            after = int(integers(texts[0]).max())
