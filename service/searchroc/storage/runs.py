"""Runs' rows and their results. A run never changes, so its `seq` may key a cache."""

import secrets
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json, to_json
from sqlalchemy import ColumnElement, Connection, Table, delete, exists, func, insert, select, update

from searchroc.errors import Conflict, NotFound
from searchroc.storage.bulk import chunks, insert_rows
from searchroc.storage.query_sets import SetRow
from searchroc.storage.query_sets import remove as remove_set
from searchroc.storage.rows import CollectionRow, now_micros
from searchroc.storage.tables import imports, query_sets, run_answers, run_rankings, runs

BLOCK = 16  # queries whose answers are compressed together; stored data depends on it
_FAILED = -1  # in place of a length


class Answer(NamedTuple):
    """What the engine answered to one query. Scores and titles match the ids, or are None when it gave none."""

    ids: Sequence[str] = ()
    scores: Sequence[float | None] | None = None
    titles: Sequence[str | None] | None = None
    hits: int | None = None
    milliseconds: float | None = None
    error: str | None = None
    explanation: dict[str, Any] | None = None


def document_keys(ids: Iterable[str]) -> NDArray[np.int64]:
    """A 64-bit hash of each id, so that runs and judgements are matched without their texts. It is stored data."""
    return np.frombuffer(b"".join([blake2b(each.encode(), digest_size=8).digest() for each in ids]), "<i8")


@dataclass(frozen=True, slots=True)
class Rankings:
    """All but `keys` have an entry for each query of the set, in its order. They are read-only."""

    lengths: NDArray[np.int64]
    """How many documents the query has; 0 if it is empty or failed."""
    failed: NDArray[np.bool_]
    milliseconds: NDArray[np.float64]
    """NaN where the run gives none."""
    keys: NDArray[np.int64]
    """The `document_keys` of the first query's ranking, then of the second's, and so on."""
    withdrawn: NDArray[np.int64] | int = 0
    """How many more documents the query has, which are not scored since records have left the catalogue."""

    def without(self, dropped: NDArray[np.bool_]) -> "Rankings":
        """`dropped` has an entry for each of the `keys`. The documents below them move up."""
        counts = np.bincount(
            np.searchsorted(self.starts, np.flatnonzero(dropped), "right") - 1, minlength=len(self.lengths)
        )
        return replace(self, lengths=self.lengths - counts, keys=self.keys[~dropped], withdrawn=self.withdrawn + counts)

    @property
    def gone(self) -> NDArray[np.bool_]:
        """The query had documents, and all are withdrawn."""
        return (self.lengths < 1) & (self.withdrawn > 0)

    @property
    def share_withdrawn(self) -> float:
        return float(np.sum(self.withdrawn) / max(1, np.sum(self.lengths + self.withdrawn)))

    @property
    def starts(self) -> NDArray[np.int64]:
        """Where each query's ranking begins in `keys`."""
        return np.cumsum(self.lengths) - self.lengths

    @property
    def empty(self) -> NDArray[np.bool_]:
        return ~self.failed & (self.lengths + self.withdrawn < 1)

    def counts(self) -> dict[str, int]:
        """What a list of runs shows, and so is kept in the run's own row."""
        empty, failed, depth = self.empty.sum(), self.failed.sum(), self.lengths.max()
        return {"empty_queries": int(empty), "failed_queries": int(failed), "depth": int(depth)}

    def packed(self) -> dict[str, bytes]:
        return {
            "lengths": np.where(self.failed, _FAILED, self.lengths).astype("<i4").tobytes(),
            "milliseconds": self.milliseconds.astype("<f8").tobytes(),
            "document_keys": self.keys.astype("<i8").tobytes(),
        }

    @classmethod
    def unpacked(cls, lengths: bytes, milliseconds: bytes, keys: bytes) -> Self:
        stored = np.frombuffer(lengths, "<i4").astype(np.int64)
        return cls(stored.clip(0), stored == _FAILED, np.frombuffer(milliseconds, "<f8"), np.frombuffer(keys, "<i8"))


class PackedRun(NamedTuple):
    rankings: Rankings
    blocks: list[bytes]
    """The answers, `BLOCK` queries to each."""


class RunPacker:
    """Takes answers in any order, and holds them as bytes. A query that gets none is empty."""

    def __init__(self, size: int) -> None:
        self._failed, self._milliseconds = np.zeros(size, np.bool_), np.full(size, np.nan)
        self._keys = [document_keys([])] * size
        self._answers: dict[int, bytes] = {}

    def __len__(self) -> int:
        return len(self._answers)

    def __contains__(self, position: int) -> bool:
        return position in self._answers

    def add(self, position: int, answer: Answer) -> None:
        self._failed[position] = answer.error is not None
        self._milliseconds[position] = answer.milliseconds
        self._keys[position] = document_keys(answer.ids)
        self._answers[position] = to_json(answer)

    def packed(self) -> PackedRun:
        lengths = np.array([len(keys) for keys in self._keys], np.int64)
        empty = to_json(Answer())
        answers = (self._answers.get(position, empty) for position in range(len(lengths)))
        blocks = [zlib.compress(b"[%b]" % b",".join(block), level=1) for block in chunks(answers, BLOCK)]
        return PackedRun(Rankings(lengths, self._failed, self._milliseconds, np.concatenate(self._keys)), blocks)


def pack_answers(answers: Sequence[Answer]) -> bytes:
    return zlib.compress(to_json(answers), level=1)


def unpack_answers(packed: bytes) -> list[Answer]:
    return [Answer(*fields) for fields in from_json(zlib.decompress(packed))]


class RunRow(NamedTuple):
    seq: int
    collection_id: int
    set_id: int
    id: str
    engine: str
    ran_at: int
    acceptance: int | None
    empty_queries: int
    failed_queries: int
    depth: int
    retired: bool
    import_id: int | None


def find(connection: Connection, collection: CollectionRow, run_id: str) -> RunRow:
    in_use = exists().where(query_sets.c.id == runs.c.set_id, query_sets.c.replaced_by.is_(None))
    statement = select(runs).where(runs.c.collection_id == collection.id, runs.c.id == run_id, in_use)
    row = connection.execute(statement).first()
    if row is None:
        raise NotFound(f"collection {collection.name!r} has no run {run_id!r}; `searchroc runs list` shows the ids")
    return RunRow(*row)


def made_by(connection: Connection, collection_id: int, import_id: int) -> RunRow:
    statement = select(runs).where(runs.c.collection_id == collection_id, runs.c.import_id == import_id)
    return RunRow(*connection.execute(statement).one())


def find_all(connection: Connection, query_set: SetRow, engine: str | None = None) -> list[RunRow]:
    """Earliest first; runs of one time in order of arrival."""
    statement = select(runs).where(_in(query_set)).order_by(runs.c.ran_at, runs.c.seq)
    if engine is not None:
        statement = statement.where(runs.c.engine == engine)
    return [RunRow(*row) for row in connection.execute(statement)]


def count_by_engine(connection: Connection, query_set: SetRow) -> dict[str, int]:
    statement = select(runs.c.engine, func.count()).where(_in(query_set)).group_by(runs.c.engine)
    return dict(sorted((engine, count) for engine, count in connection.execute(statement)))


def is_sound(run: RunRow, query_set: SetRow) -> bool:
    """Whether others may be checked against it without anyone's say: it found something, and few queries failed."""
    return run.depth > 0 and 10 * run.failed_queries <= query_set.size


def accepted_among(engine_runs: Sequence[RunRow], query_set: SetRow) -> RunRow | None:
    """Of one engine's runs, earliest first: the one accepted last, or else the first that is sound."""
    eligible = (run for run in engine_runs if run.acceptance or is_sound(run, query_set))
    return max(eligible, key=lambda run: run.acceptance or 0, default=None)


def rankings_of(connection: Connection, run: RunRow) -> Rankings:
    columns = run_rankings.c.lengths, run_rankings.c.milliseconds, run_rankings.c.document_keys
    return Rankings.unpacked(*connection.execute(select(*columns).where(_of(run_rankings, run))).one())


def answers_of(connection: Connection, run: RunRow, positions: Iterable[int]) -> dict[int, Answer]:
    """The ids, scores, titles and errors of the queries at these positions."""
    wanted = {int(position) for position in positions}
    statement = select(run_answers.c.block, run_answers.c.answers).where(_of(run_answers, run))
    return {
        position: answer
        for blocks in chunks(sorted({position // BLOCK for position in wanted}))
        for block, packed in connection.execute(statement.where(run_answers.c.block.in_(blocks)))
        for position, answer in enumerate(unpack_answers(packed), block * BLOCK)
        if position in wanted
    }


def create(
    connection: Connection,
    query_set: SetRow,
    packed: PackedRun,
    *,
    run_id: str | None,
    engine: str,
    ran_at: int,
    import_id: int,
) -> RunRow:
    taken = select(runs.c.seq).where(runs.c.collection_id == query_set.collection_id, runs.c.id == run_id)
    if connection.scalar(taken) is not None:
        raise Conflict(f"the run {run_id!r} is stored already, and never changes; only another run needs another id")
    rankings = packed.rankings
    of_engine = (runs.c.collection_id == query_set.collection_id) & (runs.c.engine == engine)
    statement = insert(runs).values(
        collection_id=query_set.collection_id,
        set_id=query_set.id,
        id=run_id or f"run-{secrets.token_hex(6)}",
        engine=engine,
        ran_at=ran_at,
        import_id=import_id,
        retired=connection.scalar(select(exists().where(of_engine, runs.c.retired))),
        **rankings.counts(),
    )
    key: Any = connection.execute(statement).inserted_primary_key
    run = RunRow(*connection.execute(select(runs).where(runs.c.seq == key[0])).one())
    connection.execute(
        insert(run_rankings), {"collection_id": run.collection_id, "run_seq": run.seq, **rankings.packed()}
    )
    insert_rows(connection, run_answers, [(run.collection_id, run.seq, *block) for block in enumerate(packed.blocks)])
    return run


def accept(connection: Connection, query_set: SetRow, run: RunRow) -> None:
    highest = connection.scalar(select(func.max(runs.c.acceptance)).where(_in(query_set))) or 0
    connection.execute(update(runs).where(runs.c.seq == run.seq).values(acceptance=highest + 1))


def engines_of(connection: Connection, collection: CollectionRow) -> list[str]:
    return sorted(connection.scalars(select(runs.c.engine).where(runs.c.collection_id == collection.id).distinct()))


def retire(connection: Connection, collection: CollectionRow, engine: str, *, retired: bool) -> int:
    """Gives the number of its runs."""
    of_engine = (runs.c.collection_id == collection.id) & (runs.c.engine == engine)
    return connection.execute(update(runs).where(of_engine).values(retired=retired)).rowcount


def remove(connection: Connection, run: RunRow) -> None:
    """That undoes its import."""
    own = update(imports).where(imports.c.id == run.import_id)
    connection.execute(own.values(is_kept=False, undone_at=now_micros()))
    for table in (run_answers, run_rankings):
        connection.execute(delete(table).where(_of(table, run)))
    connection.execute(delete(runs).where(runs.c.seq == run.seq))


def remove_with_set(connection: Connection, query_set: SetRow) -> None:
    for run in find_all(connection, query_set):
        remove(connection, run)
    remove_set(connection, query_set)


def _in(query_set: SetRow) -> ColumnElement[bool]:
    return (runs.c.collection_id == query_set.collection_id) & (runs.c.set_id == query_set.id)


def _of(table: Table, run: RunRow) -> ColumnElement[bool]:
    return (table.c.collection_id == run.collection_id) & (table.c.run_seq == run.seq)
