"""Temporary tables that hold an import of reports or documents until the whole file is known to be good.

They keep memory flat, and leave the collection unlocked while the file is read. The list of what a catalogue changes
is made before the collection is locked too, so a reload need hold the lock only to write what changed.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Double,
    Integer,
    MetaData,
    Select,
    Subquery,
    Table,
    Text,
    and_,
    case,
    cast,
    delete,
    exists,
    func,
    insert,
    literal,
    null,
    or_,
    select,
    true,
    tuple_,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite

from searchroc.storage.bulk import CHUNK, chunks, insert_rows
from searchroc.storage.database import Database, checkpoint
from searchroc.storage.documents import active_id, in_catalogue, in_standby, standby_id
from searchroc.storage.earlier_versions import Repeats
from searchroc.storage.imports import ImportRow
from searchroc.storage.leftovers import LargeWrite, deletion, insertion
from searchroc.storage.report_writer import ReportWriter, terms_used_by
from searchroc.storage.reports import IS_PENDING, awaited_ids, count, page
from searchroc.storage.rows import CollectionRow, ReportRow, Stored, pack_content, unpack_content
from searchroc.storage.tables import VERSION, Opaque, documents, earlier_documents, removed_documents, reports

_GOLDEN_STEP = 2_654_435_769  # 2³² over the golden ratio
REPORT_TABLES = MetaData()
_reports = Table(
    "staged_reports",
    REPORT_TABLES,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("derived", Boolean),
    Column("former_id", reports.c.id.type),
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
_LACKS_SCALE = (_reports.c.origin == "staff") & _reports.c.grade.is_not(None) & _reports.c.max_grade.is_(None)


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


def _index_ids(connection: Connection, table: Table) -> None:
    connection.exec_driver_sql(f"CREATE INDEX {table.name}_id ON {table.name} (id, position)")
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"ANALYZE {table.name}")


def _suffixes(alike: list[ColumnElement[Any]], order: list[ColumnElement[Any]]) -> Subquery:
    """-1, -2 and so on, for the rows with derived ids that are alike."""
    ordinal = cast(func.row_number().over(partition_by=alike, order_by=order), Text)
    return select(_reports.c.position, ("-" + ordinal).label("suffix")).where(_reports.c.derived).subquery()


class DerivedIds(NamedTuple):
    own: str
    former: str | None
    """Unless it is a reader's row: the id that it had in release 0.2.0, if it was imported without an origin."""


class RowCounts(NamedTuple):
    scored: int
    pending: int
    undated: int
    expired: int


class StagedReports:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._positions = self._spills = 0
        self._has_former_ids = False
        self._uses: Counter[str] = Counter()

    def add(self, rows: Sequence[tuple[DerivedIds | None, ReportRow]], terms: list[str]) -> None:
        """A row that has no id comes with those derived from its fields. `terms` are those that the rows use."""
        self._uses.update(terms)
        self._spill_if_many()
        numbered = [
            (position, ids is not None, ids and ids.former, ids.own if ids else row.id, *row[1:])
            for position, (ids, row) in enumerate(rows, self._positions + 1)
        ]
        insert_rows(self._connection, _reports, numbered)
        self._positions += len(rows)
        self._has_former_ids = self._has_former_ids or any(ids and ids.former for ids, _ in rows)

    def settle_ids(self, collection: CollectionRow) -> bool:
        """Gives the second row with a derived id the suffix -2, and so on. Says whether any id may still repeat."""
        c = _reports.c
        _index_ids(self._connection, _reports)
        plain, repeats = func.coalesce(c.former_id, c.id), False
        if self._has_former_ids and self._has_repeats(plain):
            # Rows that state no origin were once readers' rows, and were counted together with those.
            is_apart = c.origin_stated & c.former_id.is_not(None)
            suffixes = _suffixes([plain, is_apart], [c.position])
            own = case((c.former_id.is_(None), c.id + suffixes.c.suffix), else_=c.id)
            self._rename(suffixes, id=own, former_id=c.former_id + suffixes.c.suffix)
        if self._has_repeats(c.id):
            suffixes, repeats = _suffixes([c.id], [c.origin_stated.desc(), c.position]), True
            self._rename(suffixes, id=c.id + suffixes.c.suffix)
        if self._has_former_ids and collection.last_seq:
            repeats |= self._take_former_ids(collection.id)
        return repeats

    def _has_repeats(self, name: ColumnElement[str]) -> bool:
        repeated = select(name).group_by(name).having(func.count() > 1)
        return self._connection.execute(repeated.limit(1)).first() is not None

    def _rename(self, suffixes: Subquery, **names: ColumnElement[str]) -> None:
        repeated = (_reports.c.position == suffixes.c.position) & (suffixes.c.suffix != "-1")
        self._connection.execute(update(_reports).where(repeated).values(**names))

    def _take_former_ids(self, collection_id: int) -> bool:
        """An upgrade changes origins but no ids, so a file's rows may be stored under their former ones.

        A row that states another origin than the stored one corrects it only if the file repeats every stored answer.
        Otherwise these are someone else's answers on the same results.
        """
        c, stored = _reports.c, reports.c
        former = (stored.collection_id == collection_id) & (stored.id == c.former_id)
        migrated = former & stored.origin_stated.is_(None)
        differs = stored.grade.is_distinct_from(c.grade) | (stored.relevant != c.relevant)
        is_same_file = not self._connection.scalar(select(exists().where(migrated, differs)))
        is_its_own = (stored.origin == c.origin) | stored.origin_stated.is_(None) & (~c.origin_stated | is_same_file)
        has_own_id = exists().where(stored.collection_id == collection_id, stored.id == c.id)
        taken = update(_reports).where(exists().where(former, is_its_own), ~(c.origin_stated & has_own_id))
        return self._connection.execute(taken.values(id=c.former_id)).rowcount > 0

    def top_of_scale(self) -> float | None:
        """The highest of the staff grades that state no scale, if there are any; 1 if none is above 0."""
        highest: float | None = self._connection.scalar(select(func.max(_reports.c.grade)).where(_LACKS_SCALE))
        return None if highest is None else highest if highest > 0 else 1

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

    def repeats(self, collection: CollectionRow) -> Repeats:
        """Before the rows that are stored already are dropped."""
        stored = collection.scored_count + collection.pending_count
        known = exists().where(reports.c.collection_id == collection.id, reports.c.id == _reports.c.id)
        counting = select(func.count()).select_from(_reports).where(known)
        is_most = 0 < stored < 2 * self._positions and 2 * self._connection.execute(counting).scalar_one() > stored
        return Repeats(self._connection, "reports", collection.id, _reports, is_most=is_most)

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
        """Rows dated before `cutoff` are expired. Only readers' times matter to alarms."""
        c = _reports.c
        old = literal(0) if cutoff is None else func.count().filter(c.origin != "staff", c.reported_at < cutoff)
        timeless = func.count().filter(c.origin == "reader", c.reported_at.is_(None))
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
        ids = select(_reports.c.document_id).where(_reports.c.a.is_(None)).distinct()
        return list(self._connection.scalars(ids.order_by(_reports.c.document_id).limit(limit)))

    def move_into(self, writer: ReportWriter, import_id: int, max_grade: float | None) -> tuple[int, int]:
        """Stores every row left, in the file's order, and counts the scored and the pending."""
        scored, pending, _, _ = self.count()
        if scored or pending:
            first = writer.reserve(self._positions, scored=scored, pending=pending)
            for position in range(self._spills):
                spilled = select(_spilled_uses.c.uses).where(_spilled_uses.c.position == position)
                writer.uses.update(unpack_content(self._connection.execute(spilled).scalar_one()))
                writer.flush()
            writer.uses.update(self._uses)
            values = {name: _reports.c[name] for name in ReportRow._fields} | {
                "collection_id": literal(writer.collection.id),
                "import_id": literal(import_id),
                "seq": cast(_reports.c.position, reports.c.seq.type) + first,
                "reported_at": func.coalesce(_reports.c.reported_at, writer.now),
                "max_grade": case((_LACKS_SCALE, cast(max_grade, Double)), else_=_reports.c.max_grade),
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


DOCUMENT_TABLES = MetaData()
_documents = Table(
    "staged_documents",
    DOCUMENT_TABLES,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("id", Opaque),
    Column("content", Text),
    Column("details", Text),
    prefixes=["TEMPORARY"],
)
_changes = Table(
    "staged_changes",
    DOCUMENT_TABLES,
    Column("id", Opaque, primary_key=True),
    Column("is_stored", Boolean),
    Column("content", Text),  # null for a document to remove
    Column("details", Text),
    prefixes=["TEMPORARY"],
    sqlite_with_rowid=False,
)
_IN_FILE = exists().where(_documents.c.id == reports.c.document_id)


class Changes(NamedTuple):
    created: int
    replaced: int
    removed: int


class StagedDocuments:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.rows_read = 0

    def add(self, rows: Sequence[tuple[str, str, str | None]]) -> None:
        numbered = [(position, *row) for position, row in enumerate(rows, self.rows_read + 1)]
        insert_rows(self._connection, _documents, numbered)
        self.rows_read += len(rows)

    def drop_superseded(self) -> int:
        """Keeps the last record with each id."""
        _index_ids(self._connection, _documents)
        later = _documents.alias()
        followed = exists().where(later.c.id == _documents.c.id, later.c.position > _documents.c.position)
        return self._connection.execute(delete(_documents).where(followed)).rowcount

    def find_changes(self, collection_id: int, *, remove_missing: bool) -> Changes:
        new, old, c, execute = _documents.c, documents.c, _changes.c, self._connection.execute
        execute(delete(_changes))
        paired = _documents.outerjoin(documents, and_(in_catalogue(collection_id), old.id == new.id))
        differs = or_(old.content.is_distinct_from(new.content), old.details.is_distinct_from(new.details))
        changed = select(new.id, old.id.is_not(None), new.content, new.details).select_from(paired).where(differs)
        execute(insert(_changes).from_select(c.keys(), changed.order_by(new.id)))
        if remove_missing:
            missing = and_(in_catalogue(collection_id), ~exists().where(new.id == old.id))
            execute(insert(_changes).from_select(c.keys(), select(old.id, true(), null(), null()).where(missing)))
        if self._connection.dialect.name == "postgresql":
            self._connection.exec_driver_sql(f"ANALYZE {_changes.name}")
        total, stored, written = execute(
            select(func.count(), func.count().filter(c.is_stored), func.count(c.content))
        ).one()
        return Changes(created=total - stored, replaced=stored - (total - written), removed=total - written)

    def repeats(self, collection: CollectionRow, changes: Changes) -> Repeats:
        is_most = 2 * (self.rows_read - changes.created) > collection.document_count
        return Repeats(self._connection, "documents", collection.id, _documents, is_most=is_most)

    def count_awaited(self, collection_id: int) -> int:
        """The pending reports that name these documents."""
        return count(self._connection, collection_id, IS_PENDING, _IN_FILE)

    def ids_still_awaited(self, collection_id: int, limit: int) -> list[str]:
        """Some that pending reports name, and the file lacks."""
        return awaited_ids(self._connection, collection_id, limit, ~_IN_FILE)

    def first_ids(self, limit: int) -> list[str]:
        return list(self._connection.scalars(select(_documents.c.id).order_by(_documents.c.position).limit(limit)))

    def apply(self, entry: ImportRow, changes: Changes) -> None:
        """Writes what `find_changes` found into the active catalogue. Needs the lock."""
        c, execute = _changes.c, self._connection.execute
        if changes.removed:
            removed = documents.c.id.in_(select(c.id).where(c.content.is_(None)))
            execute(delete(documents).where(in_catalogue(entry.collection_id), removed))
        dialect = sqlite if self._connection.dialect.name == "sqlite" else postgresql
        upsert = dialect.insert(documents).from_select(documents.c.keys(), _new(active_id(entry.collection_id), entry))
        values = {name: upsert.excluded[name] for name in VERSION}
        execute(upsert.on_conflict_do_update(index_elements=documents.primary_key, set_=values))


def keeping_earlier_versions(entry: ImportRow) -> LargeWrite:
    """Of the documents that the changes replace or remove."""
    c = _changes.c
    # An outer join makes SQLite look each change up, where it might scan the catalogue for an inner one.
    paired = _changes.outerjoin(documents, and_(in_catalogue(entry.collection_id), documents.c.id == c.id))
    key = literal(entry.id), c.content.is_(None), literal(entry.collection_id), c.id
    old = select(*key, *documents.c[VERSION]).select_from(paired).where(c.is_stored)
    return insertion(earlier_documents, old, c.id)


def noting_removals(entry: ImportRow) -> LargeWrite:
    c, noted = _changes.c, removed_documents.c
    is_noted = exists().where(noted.collection_id == entry.collection_id, noted.id == c.id)
    removed = select(literal(entry.collection_id), c.id).where(c.content.is_(None), ~is_noted)
    return insertion(removed_documents, removed, c.id)


def writing_the_standby(entry: ImportRow) -> list[LargeWrite]:
    """The whole catalogue as the changes will leave it."""
    c, standby = documents.c, standby_id(entry.collection_id)
    stored = select(standby, c.id, *c[VERSION]).where(in_catalogue(entry.collection_id))
    unchanged = stored.where(~exists().where(_changes.c.id == c.id))
    return [
        deletion(documents, in_standby(entry.collection_id)),
        # A step counts the documents that it passes over too, or one might scan the whole catalogue.
        insertion(documents, unchanged, c.id)._replace(rows=stored),
        insertion(documents, _new(standby, entry), _changes.c.id),
    ]


def _new(catalogue_id: ColumnElement[int], entry: ImportRow) -> Select[*tuple[Any, ...]]:
    c = _changes.c
    return select(catalogue_id, c.id, c.content, c.details, literal(entry.id)).where(c.content.is_not(None))
