"""Reads what a copy in memory lacks: the reports that the change log names, and the new ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Select, Text, bindparam, cast, func, select

from searchroc.stats.arrays import Ints
from searchroc.storage.bulk import chunks, joined
from searchroc.storage.report_writer import LOGGED_REVISIONS
from searchroc.storage.rows import CollectionRow
from searchroc.storage.tables import changes, reports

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
