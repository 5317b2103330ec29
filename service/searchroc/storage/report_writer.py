"""One transaction's changes to a collection's reports, with the counts and the log that follow from them.

The counts include how often scored reports use each descriptor. The number of descriptors is N.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, delete, select, text

from searchroc.storage import collections
from searchroc.storage.bulk import chunks, insert_rows, joined
from searchroc.storage.rows import CollectionRow, ReportRow, Stored, now_micros, pack_content, unpack_descriptors
from searchroc.storage.tables import changes, reports

_TERMS_AT_ONCE = 50_000
_REPORTS_AT_ONCE = 250

# Each statement takes its terms as one JSON object, and its row count tells how N moved.
_ENTRIES = {"sqlite": "json_each(:uses)", "postgresql": "json_each_text(CAST(:uses AS json))"}
_INTRODUCE = "INSERT INTO descriptors SELECT :id, key, 0 FROM {} WHERE true ON CONFLICT DO NOTHING"
_ADJUST = (
    "INSERT INTO descriptors SELECT :id, key, CAST(value AS bigint) FROM {} WHERE true "
    "ON CONFLICT (collection_id, term) DO UPDATE SET uses = descriptors.uses + excluded.uses"
)
_RETIRE = "DELETE FROM descriptors WHERE collection_id = :id AND uses = 0 AND term IN (SELECT key FROM {})"


def terms_used_by(row: ReportRow) -> list[str]:
    if row.pending:
        return []
    return unpack_descriptors(row.query_descriptors) + unpack_descriptors(row.document_descriptors)


def uncounted_uses(connection: Connection, collection: CollectionRow) -> Counter[str]:
    c = reports.c
    statement = select(joined(c.query_descriptors, "\t"), joined(c.document_descriptors, "\t"))
    statement = statement.where(c.collection_id == collection.id, c.a.is_not(None))
    uses: Counter[str] = Counter()
    for after in range(collection.counted_seq, collection.last_seq, _REPORTS_AT_ONCE):
        for packed in connection.execute(statement.where(c.seq > after, c.seq <= after + _REPORTS_AT_ONCE)).one():
            uses.update(unpack_descriptors(packed))
    del uses[""]
    return uses


def introduce(connection: Connection, collection_id: int, terms: Iterable[str]) -> int:
    """Gives the new terms a row each, without counting their uses, and says how many they were."""
    return _run(connection, _INTRODUCE, collection_id, ((term, 0) for term in terms))


def count_uses(connection: Connection, collection_id: int, uses: Mapping[str, int]) -> int:
    """Applies changes in use, and gives the change in N. A change of 0 may cancel an uncounted use."""
    added = introduce(connection, collection_id, (term for term, step in uses.items() if step > 0))
    _run(connection, _ADJUST, collection_id, ((term, step) for term, step in uses.items() if step))
    return added - _run(connection, _RETIRE, collection_id, ((term, step) for term, step in uses.items() if step <= 0))


def _run(connection: Connection, sql: str, collection_id: int, uses: Iterable[tuple[str, int]]) -> int:
    statement = text(sql.format(_ENTRIES[connection.dialect.name])).execution_options(preserve_rowcount=True)
    return sum(
        connection.execute(statement, {"id": collection_id, "uses": pack_content(dict(chunk))}).rowcount
        for chunk in chunks(uses, _TERMS_AT_ONCE)
    )


# A snapshot more revisions behind than this is loaded afresh.
LOGGED_REVISIONS = 100_000

# Updating each descriptor's count of uses is slow, and only matters when a count may fall to 0. So a new report
# only adds its unknown descriptors; the counts are updated before a removal, or after this many reports.
_MOST_UNCOUNTED = 2_000
_USUAL_DESCRIPTORS = 100  # longer reports are counted at once, or one later write would pay for them all
_WORTH_PLANNING = 1_024


class ReportWriter:
    """Takes the collection's lock. Nothing reaches the database before `flush` or `finish`."""

    def __init__(self, connection: Connection, name: str) -> None:
        self.connection = connection
        self.collection = collections.find(connection, name, lock=True)
        self.uses: Counter[str] = Counter()
        self.now = now_micros()
        self._last_seq = self._flushed_seq = self.collection.last_seq
        self._scored, self._pending = self.collection.scored_count, self.collection.pending_count
        self._descriptors = self.collection.descriptor_count
        self._only_appends, self._counts_uses = True, False
        self._unwritten: dict[int, ReportRow | None] = {}
        self._logged: set[int] = set()

    def add(self, row: ReportRow) -> Stored:
        self._last_seq += 1
        self.uses.update(terms_used_by(row))
        return self._put(self._last_seq, row if row.reported_at is not None else row._replace(reported_at=self.now))

    def replace(self, old: Stored, row: ReportRow) -> Stored:
        if terms_used_by(row) == terms_used_by(old.row):
            self._count(old.row, -1)
        else:
            self.remove(old)
            self.uses.update(terms_used_by(row))
        return self._put(old.seq, row)

    def remove(self, old: Stored) -> None:
        self._unwritten[old.seq] = None
        self._only_appends = False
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
        if not self._counts_uses:
            self._counts_uses = True
            self.uses.update(uncounted_uses(self.connection, self.collection))
        self._write_rows()
        self._descriptors += count_uses(self.connection, self.collection.id, self.uses)
        self.uses.clear()

    def finish(self) -> CollectionRow:
        """Call once, last. Gives the collection as the commit will leave it."""
        before = self.collection
        if self._may_put_off_counting():
            self._write_rows()
            self._descriptors += introduce(self.connection, before.id, self.uses)
        else:
            self.flush()
        if self._last_seq >= _WORTH_PLANNING and self._last_seq.bit_length() > before.last_seq.bit_length():
            self._update_planner_statistics()
        counted_seq = self._last_seq if self._counts_uses else before.counted_seq
        if self._logged:
            expired = changes.c.revision <= before.revision - LOGGED_REVISIONS
            self.connection.execute(delete(changes).where(changes.c.collection_id == before.id, expired))
        elif self._last_seq == before.last_seq:
            moved = counted_seq != before.counted_seq
            return collections.change(self.connection, before, counted_seq=counted_seq) if moved else before
        return collections.change(
            self.connection,
            before,
            revision=before.revision + 1,
            last_seq=self._last_seq,
            counted_seq=counted_seq,
            scored_count=self._scored,
            pending_count=self._pending,
            descriptor_count=self._descriptors,
        )

    def _may_put_off_counting(self) -> bool:
        if self._counts_uses or not self._only_appends:
            return False
        added, uncounted = self._last_seq - self.collection.last_seq, self._last_seq - self.collection.counted_seq
        return uncounted < _MOST_UNCOUNTED and self.uses.total() <= _USUAL_DESCRIPTORS * added

    def _update_planner_statistics(self) -> None:
        """Each time a collection doubles. With stale statistics PostgreSQL thinks it empty, and uses no index."""
        if self.connection.dialect.name == "postgresql":
            self.connection.exec_driver_sql("ANALYZE (SKIP_LOCKED) reports (collection_id, seq, id)")

    def _write_rows(self) -> None:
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

    def _put(self, seq: int, row: ReportRow) -> Stored:
        self._unwritten[seq] = row
        self._count(row, 1)
        return Stored(seq, row)

    def _count(self, row: ReportRow, step: int) -> None:
        if row.pending:
            self._pending += step
        else:
            self._scored += step
