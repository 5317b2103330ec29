"""Temporary tables that hold an import until the whole file is known to be good.

They keep memory flat, and leave the collection unlocked while the file is read.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Integer,
    MetaData,
    Table,
    Text,
    cast,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    tuple_,
    update,
)
from sqlalchemy.exc import OperationalError

from searchroc.storage.bulk import CHUNK, chunks, insert_rows
from searchroc.storage.database import Database
from searchroc.storage.descriptors import terms_used_by
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.reports import page
from searchroc.storage.rows import ReportRow, Stored, pack_content, unpack_content
from searchroc.storage.tables import reports

_GOLDEN_STEP = 2_654_435_769  # 2³² over the golden ratio
REPORT_TABLES = MetaData()
_reports = Table(
    "staged_reports",
    REPORT_TABLES,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("derived", Boolean),
    *(Column(name, reports.c[name].type) for name in ReportRow._fields),
    prefixes=["TEMPORARY"],
)
# Changes in the uses of descriptors, each a JSON object, for a file with too many distinct ones to hold in memory.
_spilled_uses = Table(
    "staged_uses",
    REPORT_TABLES,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("uses", Text),
    prefixes=["TEMPORARY"],
)
MOST_TERMS_HELD = 100_000


@contextmanager
def staging_connection(database: Database, tables: MetaData) -> Iterator[Connection]:
    with database.connect() as connection:
        try:
            with database.reading(connection):
                tables.create_all(connection, checkfirst=False)
                if database.is_sqlite:  # the index of ids may be written in no order, so it pays to keep it at hand
                    connection.exec_driver_sql("PRAGMA main.cache_size=-24000")
                    connection.exec_driver_sql("PRAGMA wal_autocheckpoint=0")
            yield connection
            checkpoint(connection)
        finally:
            connection.invalidate()  # closing it drops the tables and frees their space


def checkpoint(connection: Connection) -> None:
    """Copies SQLite's log into the database. A commit would do so itself, while reports still wait for their turn."""
    if connection.dialect.name == "sqlite":
        with suppress(OperationalError), connection.begin():  # a failure only leaves the copying to a later commit
            connection.exec_driver_sql("PRAGMA main.wal_checkpoint(PASSIVE)").all()


def index_ids(connection: Connection, table: Table) -> None:
    connection.exec_driver_sql(f"CREATE INDEX {table.name}_id ON {table.name} (id, position)")
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"ANALYZE {table.name}")


class RowCounts(NamedTuple):
    scored: int
    pending: int
    undated: int
    expired: int


class StagedReports:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._positions = self._spills = 0
        self._uses: Counter[str] = Counter()

    def add(self, rows: Sequence[tuple[str | None, ReportRow]], terms: list[str]) -> None:
        """A row that has no id comes with one derived from its fields. `terms` are those that the rows use."""
        self._uses.update(terms)
        self._spill_if_many()
        numbered = [
            (position, derived is not None, derived or row.id, *row[1:])
            for position, (derived, row) in enumerate(rows, self._positions + 1)
        ]
        insert_rows(self._connection, _reports, numbered)
        self._positions += len(rows)

    def number_repeats(self) -> bool:
        """Gives the second row with a derived id the suffix -2, and so on. Says whether any id repeated."""
        c = _reports.c
        index_ids(self._connection, _reports)
        repeated = select(c.id).group_by(c.id).having(func.count() > 1)
        if self._connection.execute(repeated.limit(1)).first() is None:
            return False
        ordinal = func.row_number().over(partition_by=c.id, order_by=c.position).label("ordinal")
        numbers = select(c.position, ordinal).where(c.derived, c.id.in_(repeated)).subquery()
        renamed = update(_reports).values(id=c.id + "-" + cast(numbers.c.ordinal, Text))
        self._connection.execute(renamed.where(c.position == numbers.c.position, numbers.c.ordinal > 1))
        return True

    def superseded(self) -> Iterator[list[tuple[Stored, Stored]]]:
        """Each row that a later one with its id follows, and that next row. The earlier may then be dropped."""
        following = func.lead(_reports.c.position).over(partition_by=_reports.c.id, order_by=_reports.c.position)
        links = select(_reports.c.position, following.label("following")).subquery()
        pairs = self._connection.execute(
            select(links).where(links.c.following.is_not(None)).order_by(links.c.position)
        ).all()
        for chunk in chunks(pairs, CHUNK // 2):
            rows = self._fetch([position for pair in chunk for position in pair])
            yield [(Stored(first, rows[first]), Stored(second, rows[second])) for first, second in chunk]

    def already_stored(self, collection_id: int) -> Iterator[list[Stored]]:
        """The rows whose id the collection has, with their positions, a chunk at a time."""
        known = exists().where(reports.c.collection_id == collection_id, reports.c.id == _reports.c.id)
        statement = select(_reports.c.id, _reports.c.position).where(known).order_by(_reports.c.id).limit(CHUNK)
        after = ""
        while found := self._connection.execute(statement.where(_reports.c.id > after)).all():
            yield [Stored(*entry) for entry in self._fetch([position for _, position in found]).items()]
            after = found[-1][0]

    def sample(self, size: int) -> list[Stored]:
        """Spread evenly over the rows that are left."""
        position = _reports.c.position
        scattered = cast(position, BigInteger) * _GOLDEN_STEP % 2**32
        chosen = self._connection.scalars(select(position).order_by(scattered).limit(size))
        return [Stored(*entry) for entry in self._fetch(list(chosen)).items()]

    def stored_on_the_same_results(
        self, collection_id: int, rows: Sequence[Stored], after: int, limit: int
    ) -> list[Stored]:
        """Reports on these rows' queries and documents, found in one forward pass, which the disk reads ahead of."""
        staged_key, stored_key = (
            (table.c.query_key, func.coalesce(table.c.document_id, table.c.document)) for table in (_reports, reports)
        )
        results = select(*staged_key).where(_reports.c.position.in_([position for position, _ in rows]))
        same = tuple_(*stored_key).in_(results)
        if self._connection.dialect.name == "postgresql":
            same = same.is_(True)  # a hash lookup; a join could loop while the table's statistics are stale
        return page(self._connection, collection_id, same, after=after, limit=limit)

    def drop(self, rows: Sequence[Stored]) -> None:
        self._uses.subtract(Counter(term for _, row in rows for term in terms_used_by(row)))
        self._spill_if_many()
        self._connection.execute(delete(_reports).where(_reports.c.position.in_([position for position, _ in rows])))

    def count(self, cutoff: int | None = None) -> RowCounts:
        """Rows dated before `cutoff` are expired. Staff's times matter to neither alarms nor retention."""
        c = _reports.c
        old = literal(0) if cutoff is None else func.count().filter(~c.from_staff, c.reported_at < cutoff)
        timeless = func.count().filter(~c.from_staff, c.reported_at.is_(None))
        statement = select(func.count(), func.count(c.a), timeless, old)
        total, scored, undated, expired = self._connection.execute(statement).one()
        return RowCounts(scored, total - scored, undated, expired)

    def any_catalogued(self) -> bool:
        """Whether some row found its document in the catalogue."""
        return bool(
            self._connection.scalar(select(exists().where(_reports.c.from_catalogue, _reports.c.a.is_not(None))))
        )

    def missing_document_ids(self, limit: int) -> list[str]:
        """Some that the pending rows name."""
        c = _reports.c
        return list(
            self._connection.scalars(
                select(c.document_id).where(c.a.is_(None)).distinct().order_by(c.document_id).limit(limit)
            )
        )

    def move_into(self, ledger: ReportWriter, import_id: int) -> tuple[int, int]:
        """Stores every row left, in the file's order, and counts the scored and the pending."""
        scored, pending, _, _ = self.count()
        if scored or pending:
            first = ledger.reserve(self._positions, scored=scored, pending=pending)
            for position in range(self._spills):
                spilled = select(_spilled_uses.c.uses).where(_spilled_uses.c.position == position)
                ledger.uses.update(unpack_content(self._connection.execute(spilled).scalar_one()))
                ledger.flush()
            ledger.uses.update(self._uses)
            values = {name: _reports.c[name] for name in ReportRow._fields} | {
                "collection_id": literal(ledger.collection.id),
                "import_id": literal(import_id),
                "seq": cast(_reports.c.position, reports.c.seq.type) + first,
                "reported_at": func.coalesce(_reports.c.reported_at, ledger.now),
            }
            source = select(*values.values()).order_by(_reports.c.position)
            self._connection.execute(insert(reports).from_select(list(values), source))
        return scored, pending

    def _spill_if_many(self) -> None:
        if len(self._uses) > MOST_TERMS_HELD:
            insert_rows(self._connection, _spilled_uses, [(self._spills, pack_content(dict(self._uses)))])
            self._uses.clear()
            self._spills += 1

    def _fetch(self, positions: list[int]) -> dict[int, ReportRow]:
        columns = (_reports.c[name] for name in ReportRow._fields)
        statement = select(_reports.c.position, *columns).where(_reports.c.position.in_(positions))
        return {row[0]: ReportRow._make(row[1:]) for row in self._connection.execute(statement)}
