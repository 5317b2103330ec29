"""A collection's reports as a few arrays, and how they catch up with the database."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, ColumnElement, Connection, Integer, cast, func

from searchroc import limits
from searchroc.stats.arrays import Ints
from searchroc.stats.cells import Cells
from searchroc.stats.ranking import ENGINE_RANK, ENGINE_SCORE, StoredScore
from searchroc.stats.sample import numbers_in, slots_of
from searchroc.storage.columns import (
    NEVER_EXPIRES,
    ORIGIN_NUMBER,
    ColumnReader,
    ColumnStore,
    Gap,
    Numbering,
    exact_text,
    integers,
)
from searchroc.storage.rows import CollectionRow, unpack_content
from searchroc.storage.tables import reports

Key = TypeVar("Key", bound=Hashable)

_COUNT_BITS = 16  # above the limit on descriptors
_ORIGINS = 4
_FLAGS = ("relevant", "from_run", "never_expires", "has_engine_score")
DTYPES = {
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
"""Slots are those of `stats.sample`. A report without a reporter has −1, and without a rank or an engine 0."""


@cache
def _reader(dialect: str, with_engine_score: bool) -> ColumnReader:
    c = reports.c
    # The cell and the flags come as one number, since each column read costs time. A pending report's cell is −1.
    cell = (cast(c.a, BigInteger) * 2**_COUNT_BITS + c.b) * 2**_COUNT_BITS + c.c
    code: ColumnElement[int] = func.coalesce(cell, -1)
    for flag in (c.relevant, c.from_run, NEVER_EXPIRES, c.score.is_not(None)):
        code = code * 2 + cast(flag, Integer)
    return ColumnReader(
        c.reported_at,
        code * _ORIGINS + ORIGIN_NUMBER,
        c.query_key,
        func.coalesce(c.reporter, 0),
        func.coalesce(c.rank, 0),
        func.coalesce(c.engine, ""),
        func.coalesce(c.scores, ""),
        *([exact_text(c.score, dialect)] if with_engine_score else []),
    )


def _no_counts() -> Ints:
    return np.zeros((0, 2), np.int32)


@dataclass(frozen=True)
class Snapshot:
    collection: CollectionRow
    scored: ColumnStore
    pending: ColumnStore
    cells: Numbering = field(default_factory=Numbering)
    queries: Numbering = field(default_factory=Numbering)
    reporters: Numbering = field(default_factory=Numbering)
    engines: dict[str, int] = field(default_factory=lambda: {"": 0})
    score_keys: dict[tuple[str, ...], int] = field(default_factory=lambda: {(): 0})
    """Numbers each combination of named scores that a report has had."""
    loaded_scores: frozenset[StoredScore] = frozenset()
    """Those with a column of values. A score gets one when an analysis first asks for it."""
    run_engines: frozenset[int] = frozenset()
    """Those that have, or had, a run's copy of some judgements."""
    cell_counts: Ints = field(default_factory=_no_counts)
    query_counts: Ints = field(default_factory=_no_counts)
    query_revisions: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """When each query's scored reports last changed, so that what is derived from them can be kept."""
    derived: dict[Any, Any] = field(default_factory=dict)
    """Shared with the later snapshots that number things as this one does."""

    @property
    def nbytes(self) -> int:
        parts = (self.scored, self.pending, self.cells, self.queries, self.reporters)
        return sum(part.nbytes for part in parts) + self.query_counts.nbytes + self.query_revisions.nbytes

    def score_counts(self) -> Counter[StoredScore]:
        """How many scored reports have each stored score that any has."""
        named: Counter[str] = Counter()
        for keys, reports_with in zip(self.score_keys, np.bincount(self.scored["score_keys"]).tolist(), strict=False):
            named.update(dict.fromkeys(keys, reports_with))
        counts = Counter({StoredScore.named(key): named[key] for key in sorted(named)})
        counts[ENGINE_SCORE] = int(np.count_nonzero(self.scored["has_engine_score"]))
        counts[ENGINE_RANK] = int(np.count_nonzero(self.scored["rank"]))
        return +counts

    def median(self, score: StoredScore) -> float | None:
        """Of all the scored reports, and a value that one of them has."""
        if score not in self._medians:
            values = self.scored.values(score)
            values = values[~np.isnan(values)]
            self._medians[score] = float(np.quantile(values, 0.5, method="nearest")) if len(values) else None
        return self._medians[score]

    @cached_property
    def _medians(self) -> dict[StoredScore, float | None]:
        return {}

    def cells_of(self, keys: Ints, dimensions: int) -> Cells:
        mask = 2**_COUNT_BITS - 1
        return Cells(keys >> 2 * _COUNT_BITS, keys >> _COUNT_BITS & mask, keys & mask, dimensions)


def read_snapshot(
    connection: Connection,
    collection: CollectionRow,
    old: Snapshot | None,
    gap: Gap | None,
    scores: frozenset[StoredScore],
) -> Snapshot:
    if old and gap:
        snapshot = _without_reports(_writable_copy(old, collection), gap.changed)
    else:
        if old and len(both := scores | old.loaded_scores) <= limits.MEASURES:
            scores = both
        dtypes = DTYPES | {each.name: np.float64 for each in scores}
        sizes = collection.scored_count, collection.pending_count
        scored, pending = (ColumnStore.with_room_for(size, dtypes) for size in sizes)
        snapshot = Snapshot(collection, scored, pending, loaded_scores=scores)
    reader = _reader(connection.dialect.name, ENGINE_SCORE in snapshot.loaded_scores)
    for texts in reader.read(connection, collection, gap or Gap()):
        snapshot = _with_reports(snapshot, texts)
    return snapshot


def _writable_copy(old: Snapshot, collection: CollectionRow) -> Snapshot:
    return replace(
        old,
        collection=collection,
        engines=dict(old.engines),
        score_keys=dict(old.score_keys),
        cell_counts=old.cell_counts.copy(),
        query_counts=old.query_counts.copy(),
        query_revisions=old.query_revisions.copy(),
    )


def _add_to_counts(snapshot: Snapshot, cell_slots: Ints, query_slots: Ints, step: int) -> None:
    np.add.at(snapshot.cell_counts.reshape(-1), cell_slots, np.int32(step))
    np.add.at(snapshot.query_counts.reshape(-1), query_slots, np.int32(step))
    snapshot.query_revisions[numbers_in(query_slots)] = snapshot.collection.revision


def _without_reports(snapshot: Snapshot, seqs: Ints) -> Snapshot:
    if not len(seqs):
        return snapshot
    scored, pending = snapshot.scored, snapshot.pending
    gone = np.isin(scored["seq"], seqs)
    _add_to_counts(snapshot, scored["cell_slot"][gone], scored["query_slot"][gone], -1)
    return replace(snapshot, scored=scored.without(gone), pending=pending.without(np.isin(pending["seq"], seqs)))


def _padded(array: Ints, length: int) -> Ints:
    if length == len(array):
        return array
    return np.concatenate([array, np.zeros((length - len(array), *array.shape[1:]), array.dtype)])


def _numbered(keys: list[Key], numbers: dict[Key, int]) -> Ints:
    """Adds the new keys to `numbers`."""
    for key in set(keys) - numbers.keys():
        numbers[key] = len(numbers)
    return np.fromiter(map(numbers.__getitem__, keys), np.int32, len(keys))


def _score_columns(snapshot: Snapshot, named: str, engine_scores: str = "") -> dict[str, NDArray[Any]]:
    lines = named.split("\n")
    rows = np.flatnonzero([bool(line) for line in lines] if named.strip() else [])
    scores = unpack_content(f"[{','.join(filter(None, lines))}]")
    columns: dict[str, NDArray[Any]] = {"score_keys": np.zeros(len(lines), np.int32)}
    columns["score_keys"][rows] = _numbered(list(map(tuple, scores)), snapshot.score_keys)
    for score in snapshot.loaded_scores:
        if score == ENGINE_SCORE:
            columns[score.name] = np.fromstring(engine_scores, sep="\n")
        else:
            key, columns[score.name] = score.key, np.full(len(lines), np.nan)
            columns[score.name][rows] = [each.get(key, np.nan) for each in scores]
    return columns


def _with_reports(snapshot: Snapshot, texts: list[str]) -> Snapshot:
    """`texts` is a chunk from `_reader`: the seqs, and then its columns in order."""
    seq, time, cell_key, query_key, reporter_key, rank = map(integers, texts[:6])
    engine_names, *score_texts = texts[6:]
    engine, flags = _numbered(engine_names.split("\n"), snapshot.engines), {}
    cell_key, flags["origin"] = np.divmod(cell_key, _ORIGINS)
    for name in reversed(_FLAGS):
        cell_key, flags[name] = np.divmod(cell_key, 2)
    relevant, scored, named = flags.pop("relevant"), cell_key >= 0, reporter_key != 0

    cell, reporter = np.zeros(len(seq), np.int32), np.full(len(seq), -1, np.int32)
    cells, cell[scored] = snapshot.cells.number(cell_key[scored])
    reporters, reporter[named] = snapshot.reporters.number(reporter_key[named])
    queries, query = snapshot.queries.number(query_key)
    values: dict[str, NDArray[Any]] = {
        **{"seq": seq, "time": time, "reporter": reporter, "rank": rank, "engine": engine},
        **{"cell_slot": slots_of(cell, relevant), "query_slot": slots_of(query, relevant)},
        **flags,
        **_score_columns(snapshot, *score_texts),
    }
    grown = replace(
        snapshot,
        scored=snapshot.scored.appended(values, scored),
        pending=snapshot.pending.appended(values, ~scored),
        cells=cells,
        queries=queries,
        reporters=reporters,
        run_engines=snapshot.run_engines.union(np.unique(engine[flags["from_run"] == 1]).tolist()),
        cell_counts=_padded(snapshot.cell_counts, len(cells)),
        query_counts=_padded(snapshot.query_counts, len(queries)),
        query_revisions=_padded(snapshot.query_revisions, len(queries)),
    )
    _add_to_counts(grown, values["cell_slot"][scored], values["query_slot"][scored], 1)
    return grown
