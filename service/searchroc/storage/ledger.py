"""One transaction's changes to a collection's reports, with the counts and the log that follow from them."""

from collections import Counter

from sqlalchemy import Connection, delete, text

from searchroc.storage import collections
from searchroc.storage.bulk import chunks, insert_rows
from searchroc.storage.rows import CollectionRow, ReportRow, Stored, now_micros, pack_content, unpack_descriptors
from searchroc.storage.tables import changes, reports

# A snapshot more revisions behind than this is loaded afresh.
LOGGED_REVISIONS = 100_000

_ENTRIES = {"sqlite": "json_each(:uses)", "postgresql": "json_each_text(CAST(:uses AS json))"}
# Each takes its terms as one JSON object, and the row counts tell how N moved.
_USE_STATEMENTS = {
    dialect: (
        text(f"INSERT INTO descriptors SELECT :id, key, 0 FROM {entries} WHERE true ON CONFLICT DO NOTHING"),
        text(
            f"INSERT INTO descriptors SELECT :id, key, CAST(value AS bigint) FROM {entries} WHERE true "
            "ON CONFLICT (collection_id, term) DO UPDATE SET uses = descriptors.uses + excluded.uses"
        ),
        text(f"DELETE FROM descriptors WHERE collection_id = :id AND uses = 0 AND term IN (SELECT key FROM {entries})"),
    )
    for dialect, entries in _ENTRIES.items()
}


def terms_used_by(row: ReportRow) -> list[str]:
    if row.pending:
        return []
    return unpack_descriptors(row.query_descriptors) + unpack_descriptors(row.document_descriptors)


class Ledger:
    """Takes the collection's lock. Nothing reaches the database before `flush` or `finish`."""

    def __init__(self, connection: Connection, name: str) -> None:
        self.connection = connection
        self.collection = collections.find(connection, name, lock=True)
        self.uses: Counter[str] = Counter()
        self.now = now_micros()
        self._last_seq = self._flushed_seq = self.collection.last_seq
        self._scored, self._pending = self.collection.scored_count, self.collection.pending_count
        self._descriptors = self.collection.descriptor_count
        self._unwritten: dict[int, ReportRow | None] = {}
        self._logged: set[int] = set()

    def add(self, row: ReportRow) -> Stored:
        self._last_seq += 1
        return self._put(self._last_seq, row if row.reported_at is not None else row._replace(reported_at=self.now))

    def replace(self, old: Stored, row: ReportRow) -> Stored:
        self.remove(old)
        return self._put(old.seq, row)

    def remove(self, old: Stored) -> None:
        self._unwritten[old.seq] = None
        self._count(old.row, -1)
        self.uses.subtract(terms_used_by(old.row))

    def reserve(self, seqs: int, *, scored: int, pending: int) -> int:
        """Accounts for rows that the caller inserts itself, numbered after the seq returned."""
        self.flush()
        before = self._last_seq
        self._last_seq = self._flushed_seq = before + seqs
        self._scored += scored
        self._pending += pending
        return before

    def flush(self) -> None:
        collection_id, revision = self.collection.id, self.collection.revision + 1
        outdated = [seq for seq in self._unwritten if seq <= self._flushed_seq]
        for chunk in chunks(outdated):
            self.connection.execute(
                delete(reports).where(reports.c.collection_id == collection_id, reports.c.seq.in_(chunk))
            )
        unlogged = [(collection_id, revision, seq) for seq in outdated if seq not in self._logged]
        insert_rows(self.connection, changes, unlogged)
        self._logged.update(outdated)
        rows = [(collection_id, seq, *row) for seq, row in self._unwritten.items() if row is not None]
        insert_rows(self.connection, reports, rows)
        self._unwritten.clear()
        self._flushed_seq = self._last_seq
        self._flush_uses()

    def finish(self) -> CollectionRow:
        """Call once, last. Gives the collection as the commit will leave it."""
        self.flush()
        before = self.collection
        if self._logged:
            expired = changes.c.revision <= before.revision - LOGGED_REVISIONS
            self.connection.execute(delete(changes).where(changes.c.collection_id == before.id, expired))
        elif self._last_seq == before.last_seq:
            return before
        return collections.change(
            self.connection,
            before,
            revision=before.revision + 1,
            last_seq=self._last_seq,
            scored_count=self._scored,
            pending_count=self._pending,
            descriptor_count=self._descriptors,
        )

    def _put(self, seq: int, row: ReportRow) -> Stored:
        self._unwritten[seq] = row
        self._count(row, 1)
        self.uses.update(terms_used_by(row))
        return Stored(seq, row)

    def _count(self, row: ReportRow, step: int) -> None:
        if row.pending:
            self._pending += step
        else:
            self._scored += step

    def _flush_uses(self) -> None:
        introduce, adjust, retire = _USE_STATEMENTS[self.connection.dialect.name]
        for chunk in chunks(((term, step) for term, step in self.uses.items() if step), 50_000):
            parameters = {"id": self.collection.id, "uses": pack_content(dict(chunk))}
            counted = {"preserve_rowcount": True}
            self._descriptors += self.connection.execute(introduce, parameters, execution_options=counted).rowcount
            self.connection.execute(adjust, parameters)
            if any(step < 0 for _, step in chunk):
                self._descriptors -= self.connection.execute(retire, parameters).rowcount
        self.uses.clear()
