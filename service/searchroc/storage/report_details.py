"""What a snapshot leaves out: each report's document, wording, grade and score, and the words that it lacks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Integer, case, cast, func

from searchroc.descriptors.wordings import as_typed, wording_of
from searchroc.stats.arrays import Floats, Ints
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
from searchroc.storage.rows import CollectionRow, unpack_content, unpack_descriptors
from searchroc.storage.runs import document_keys
from searchroc.storage.tables import reports

NONE = -1
"""The number of a `query_id` or a reporter that a report lacks."""

_FLAGS = ("relevant", "never_expires", "has_document_id", "from_run")
_NUMBERED = ("wording", "query_id", "reporter", "grade", "max_grade")
_DTYPES = {
    **{"time": np.int64, "document": np.int64, "score": np.float64, "origin": np.int8},
    **dict.fromkeys(_NUMBERED, np.int32),
    **dict.fromkeys(_FLAGS, np.bool_),
}


@dataclass(frozen=True)
class ReportDetails:
    """Its columns, pending reports included, in order of `seq`:

    - `time`, `relevant`, `origin`, `never_expires` and `from_run`; `score`, the engine's own, or NaN;
    - `document`: the `document_keys` of its id or, unless `has_document_id`, of its descriptors;
    - `wording`, `query_id` and `reporter`: numbers from 0 that are equal for equal ones, or `NONE`.
    """

    collection: CollectionRow
    columns: ColumnStore
    numberings: dict[str, Numbering] = field(default_factory=lambda: dict.fromkeys(_NUMBERED, Numbering()))

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    @property
    def nbytes(self) -> int:
        return self.columns.nbytes + sum(numbering.nbytes for numbering in self.numberings.values())

    def grades(self, rows: Ints | slice = slice(None)) -> Floats:
        """NaN where a report has none. A scale has few grades, so they are kept as numbers too."""
        return self.numberings["grade"].keys_by_number.view(np.float64).take(self["grade"][rows])

    def max_grades(self, rows: Ints) -> Floats:
        """NaN but for staff grades."""
        return self.numberings["max_grade"].keys_by_number.view(np.float64).take(self["max_grade"][rows])

    def queries(self, rows: Ints) -> Ints:
        """Small numbers that last as the `lineage` does. A query is one `query_id`, or else one wording."""
        by_wording: Ints = 2 * self["wording"][rows]
        if not self.numberings["query_id"]:
            return by_wording
        ids = self["query_id"][rows]
        return np.where(ids == NONE, by_wording, 2 * ids + 1)

    def numbers_of(self, name: str, keys: Ints) -> Ints:
        """The numbers of some `text_keys` of wordings or query ids, or of pseudonyms; `NONE` if no report has one."""
        numbering = self.numberings[name]
        numbers = numbering.number(keys)[1]
        return np.where(numbers < len(numbering), numbers, NONE)


def text_keys(texts: Iterable[str]) -> Ints:
    """They hold within one process only."""
    return np.fromiter(map(hash, texts), np.int64)


def read_details(
    connection: Connection, collection: CollectionRow, old: ReportDetails | None, gap: Gap | None
) -> ReportDetails:
    if not (old and gap):
        room = ColumnStore.with_room_for(collection.scored_count + collection.pending_count, _DTYPES)
        old, gap = ReportDetails(collection, room), Gap()
    numberings = dict(old.numberings)
    chunks = _reader(connection.dialect.name).read(connection, collection, gap)
    return ReportDetails(collection, old.columns.updated(gap.changed, _parsed(chunks, numberings)), numberings)


@cache
def _reader(dialect: str) -> ColumnReader:
    c = reports.c
    flags = (c.relevant, NEVER_EXPIRES, c.document_id.is_not(None), c.from_run)
    return ColumnReader(
        c.reported_at,
        func.coalesce(c.document_id, "\t" + c.document_descriptors),
        c.query,
        func.coalesce(c.query_id, ""),
        func.coalesce(c.reporter, 0),
        exact_text(c.grade, dialect),
        exact_text(c.max_grade, dialect),
        exact_text(c.score, dialect),
        ORIGIN_NUMBER,
        *(cast(flag, Integer) for flag in flags),
    )


def _parsed(chunks: Iterable[list[str]], numberings: dict[str, Numbering]) -> Iterator[dict[str, NDArray[Any]]]:
    """Adds what is new to `numberings`."""
    for seqs, times, documents, queries, query_ids, reporters, grades, tops, scores, origins, *flags in chunks:
        keys = {
            "wording": _keys_by_line(queries, lambda packed: text_keys(map(_wording, packed))),
            "query_id": text_keys(query_ids.split("\n")),  # 0 for the empty text
            "reporter": integers(reporters),
            "grade": np.fromstring(grades, sep="\n").view(np.int64),
            "max_grade": np.fromstring(tops, sep="\n").view(np.int64),
        }
        values: dict[str, NDArray[Any]] = {
            "seq": integers(seqs),
            "time": integers(times),
            "document": _keys_by_line(documents, document_keys),
            "origin": integers(origins),
            "score": np.fromstring(scores, sep="\n"),
            **{name: np.frombuffer(text.encode(), "S1")[::2] == b"1" for name, text in zip(_FLAGS, flags, strict=True)},
        }
        for name, column in keys.items():
            given = column != 0 if name in ("query_id", "reporter") else slice(None)
            values[name] = np.full(len(column), NONE, np.int32)
            numberings[name], values[name][given] = numberings[name].number(column[given])
        yield values


def _keys_by_line(text: str, keys_of: Callable[[list[str]], Ints]) -> Ints:
    """Works on each distinct line once."""
    lines = text.split("\n")
    _, first, which = np.unique(text_keys(lines), return_index=True, return_inverse=True)
    return keys_of([lines[at] for at in first.tolist()])[which]


def _wording(packed_query: str) -> str:
    return wording_of(as_typed(unpack_content(packed_query)))


_LACKS_A_WORD = reports.c.relevant & (reports.c.b > 0)
_READER = ColumnReader(
    *(case((_LACKS_A_WORD, side), else_="") for side in (reports.c.query_descriptors, reports.c.document_descriptors))
)
_BYTES_A_WORD = 130


@dataclass(frozen=True)
class LackedWords:
    """One entry for each word that an accepted result lacks."""

    collection: CollectionRow
    seqs: Ints
    words: Ints
    numbers: dict[str, int]
    """Of the descriptors, from 0 in order. Later versions share it, and only add to it."""

    @property
    def nbytes(self) -> int:
        return self.seqs.nbytes + self.words.nbytes + _BYTES_A_WORD * len(self.numbers)


def read_lacked_words(
    connection: Connection, collection: CollectionRow, old: LackedWords | None, gap: Gap | None
) -> LackedWords:
    if not (old and gap):
        old, gap = LackedWords(collection, np.empty(0, np.int64), np.empty(0, np.int32), {}), Gap()
    kept = ~np.isin(old.seqs, gap.changed) if len(gap.changed) else slice(None)
    seqs, words, numbers = [old.seqs[kept]], [old.words[kept]], old.numbers
    for read, queries, documents in _READER.read(connection, collection, gap):
        lacked = [
            set(unpack_descriptors(query)).difference(unpack_descriptors(document)) if query else ()
            for query, document in zip(queries.split("\n"), documents.split("\n"), strict=True)
        ]
        seqs.append(np.repeat(integers(read), list(map(len, lacked))))
        words.append(np.array([numbers.setdefault(word, len(numbers)) for each in lacked for word in each], np.int32))
    return LackedWords(collection, np.concatenate(seqs), np.concatenate(words), numbers)
