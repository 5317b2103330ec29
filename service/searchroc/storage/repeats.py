"""The stored rows that an import's file held too. Undoing the import that wrote them passes them on to this one.

Most reloads repeat nearly everything, so such an import lists the rows that its file omits instead.
"""

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    FromClause,
    MetaData,
    Table,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    union,
    update,
)

from searchroc.storage import imports as import_log
from searchroc.storage.catalogue_sides import in_catalogue
from searchroc.storage.earlier_versions import pass_on_scored_reports
from searchroc.storage.imports import ImportRow, Kind
from searchroc.storage.query_sets import SetRow
from searchroc.storage.tables import (
    Opaque,
    documents,
    earlier_documents,
    earlier_reports,
    imports,
    listed_rows,
    reports,
)

_LISTED = Table("staged_listed", MetaData(), Column("id", Opaque), prefixes=["TEMPORARY"])


def _tables(kind: Kind, collection_id: int) -> tuple[Table, ColumnElement[bool], Table]:
    """The stored rows' table, which of its rows are the collection's, and the table of their earlier versions."""
    if kind == "reports":
        return reports, reports.c.collection_id == collection_id, earlier_reports
    return documents, in_catalogue(collection_id), earlier_documents


class Repeats:
    """Found without the lock, on the connection that staged the file."""

    def __init__(self, connection: Connection, kind: Kind, collection_id: int, file: Table, *, is_most: bool) -> None:
        """`is_most` if the file is likely to hold most of the stored rows. It decides only which list is kept."""
        self._connection, c = connection, imports.c
        undoable = select(c.id).where(c.collection_id == collection_id, c.kind == kind, c.is_kept)
        latest = connection.scalar(undoable.with_only_columns(func.max(c.id)))
        self._all_up_to: int | None = latest if is_most else None
        _LISTED.create(connection, checkfirst=True)
        connection.execute(delete(_LISTED))
        if latest is None:
            return
        stored, in_collection, _ = _tables(kind, collection_id)
        at_stake = in_collection & stored.c.import_id.in_(undoable)
        if not is_most:
            ids = [select(file.c.id).where(exists().where(at_stake, stored.c.id == file.c.id))]
        else:
            ids = [select(stored.c.id).where(at_stake, ~exists().where(file.c.id == stored.c.id))]
            if kind == "documents":  # an undo may bring back those that an import removed
                kept = earlier_documents.c
                removed = select(kept.id).where(kept.collection_id == collection_id, kept.was_removed)
                ids.append(removed.where(~exists().where(file.c.id == kept.id)))
        connection.execute(insert(_LISTED).from_select(["id"], union(*ids)))

    def store(self, entry: ImportRow) -> None:
        """Needs the lock."""
        rows = select(literal(entry.collection_id), literal(entry.id), _LISTED.c.id)
        self._connection.execute(insert(listed_rows).from_select(listed_rows.c.keys(), rows))
        import_log.change(self._connection, entry, repeats_all_up_to=self._all_up_to)


def pass_on(connection: Connection, entry: ImportRow) -> None:
    """Before an undo. Each row that a later file repeated becomes the first such import's, with what it replaced."""
    c, listed = imports.c, listed_rows.c
    has_list = exists().where(listed.collection_id == c.collection_id, listed.import_id == c.id)
    later = select(imports).where(c.collection_id == entry.collection_id, c.kind == entry.kind, c.id > entry.id)
    later = later.where(c.is_kept, (c.repeats_all_up_to >= entry.id) | c.repeats_all_up_to.is_(None) & has_list)
    for heir in connection.execute(later.order_by(c.id)).all():
        _pass_to(connection, entry, ImportRow(*heir))


def _pass_to(connection: Connection, entry: ImportRow, heir: ImportRow) -> None:
    stored, in_collection, earlier = _tables(entry.kind, entry.collection_id)
    c, kept, superseded = listed_rows.c, earlier.c, earlier.alias()

    def is_repeated(row_id: ColumnElement[str]) -> ColumnElement[bool]:
        is_listed = exists().where(c.collection_id == heir.collection_id, c.import_id == heir.id, c.id == row_id)
        return is_listed if heir.repeats_all_up_to is None else ~is_listed

    def was_replaced_since(versions: FromClause) -> ColumnElement[bool]:
        own = (versions.c.collection_id == entry.collection_id) & (versions.c.import_id == entry.id)
        return own & (versions.c.replaced_by > heir.id) & is_repeated(versions.c.id)

    still_stands = in_collection & (stored.c.import_id == entry.id) & is_repeated(stored.c.id)
    passed = union(
        select(stored.c.id).where(still_stands), select(superseded.c.id).where(was_replaced_since(superseded))
    )
    if entry.kind == "documents":
        pass_on_scored_reports(connection, entry, heir, passed)
    originals = (kept.collection_id == entry.collection_id) & (kept.replaced_by == entry.id) & kept.id.in_(passed)
    replaced = connection.execute(update(earlier).where(originals).values(replaced_by=heir.id)).rowcount
    written = connection.execute(update(stored).where(still_stands).values(import_id=heir.id)).rowcount
    written += connection.execute(update(earlier).where(was_replaced_since(earlier)).values(import_id=heir.id)).rowcount
    import_log.change(connection, heir, created=heir.created + written - replaced, replaced=heir.replaced + replaced)


def _mark_of(query_set: SetRow) -> str:
    """Not its id, which changes when a query is erased from it."""
    return f"set of {query_set.created_at}"


def note_repeated_set(connection: Connection, entry: ImportRow, query_set: SetRow) -> None:
    connection.execute(
        insert(listed_rows).values(collection_id=entry.collection_id, import_id=entry.id, id=_mark_of(query_set))
    )


def first_to_repeat(connection: Connection, query_set: SetRow) -> ImportRow | None:
    """Of the later imports that are not undone."""
    c = listed_rows.c
    repeating = select(c.import_id).where(c.collection_id == query_set.collection_id, c.id == _mark_of(query_set))
    statement = (
        select(imports)
        .where(imports.c.kind == "query_set", imports.c.id.in_(repeating), imports.c.id != query_set.import_id)
        .order_by(imports.c.id)
    )
    row = connection.execute(statement).first()
    return None if row is None else ImportRow(*row)
