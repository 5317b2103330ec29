"""The words of their queries that accepted results lack, in memory. It takes 12 bytes for each."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, case

from searchroc.stats.arrays import Ints
from searchroc.storage.column_reader import ColumnReader, Gap, integers
from searchroc.storage.rows import CollectionRow, unpack_descriptors
from searchroc.storage.tables import reports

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
