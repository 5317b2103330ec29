"""The columns that few analyses need, read when asked so that they do not weigh on every snapshot."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Text, cast, func, select

from searchroc.stats.arrays import Bools, Floats, Ints
from searchroc.storage.bulk import joined
from searchroc.storage.tables import reports

_SEQS_AT_ONCE = 16_384


@dataclass(frozen=True)
class Details:
    found: Bools
    """False for a report deleted since the snapshot."""
    documents: Ints
    """Equal for reports on one document: by its id, or else by its descriptors."""
    grades: Floats
    scores: Floats
    """NaN where a report has none, as for `grades`."""


def _exact_text(connection: Connection, column: ColumnElement[Any]) -> ColumnElement[str]:
    # SQLite's cast keeps 15 digits, which could tie two scores; its quote keeps them all.
    sqlite = connection.dialect.name == "sqlite"
    return func.coalesce(func.nullif(func.quote(column), "NULL") if sqlite else cast(column, Text), "nan")


def read_details(connection: Connection, collection_id: int, seqs: Ints) -> Details:
    """In the order of `seqs`."""
    c = reports.c
    columns = (c.seq, func.coalesce(c.document_id, "\t" + c.document_descriptors))
    numbers = (_exact_text(connection, c.grade), _exact_text(connection, c.score))
    statement = select(*(joined(column, "\n") for column in (*columns, *numbers)))
    count = len(seqs)
    details = Details(np.zeros(count, bool), np.zeros(count, np.int64), np.empty(count), np.empty(count))
    order = np.argsort(seqs)
    wanted, done = seqs[order], 0
    while done < count:
        stop = int(np.searchsorted(wanted, wanted[done] + _SEQS_AT_ONCE))
        span = c.seq.between(int(wanted[done]), int(wanted[stop - 1]))
        texts = connection.execute(statement.where(c.collection_id == collection_id, span)).one()
        read, documents, grades, scores = list(texts)
        if read:
            stored = np.fromstring(read, dtype=np.int64, sep="\n")
            _, ours, theirs = np.intersect1d(wanted[done:stop], stored, assume_unique=True, return_indices=True)
            at = order[done:stop][ours]
            details.found[at] = True
            details.documents[at] = np.fromiter(map(hash, documents.split("\n")), np.int64, len(stored))[theirs]
            details.grades[at] = np.fromstring(grades, sep="\n")[theirs]
            details.scores[at] = np.fromstring(scores, sep="\n")[theirs]
        done = stop
    return details
