"""The rows that imports replaced or repeated, and the statements that put them back. Writes need the lock.

Undoing an import passes its rows on to a later one whose file held them too. Most reloads repeat nearly everything,
so such an import lists the rows that its file omits instead.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    CompoundSelect,
    Connection,
    FromClause,
    MetaData,
    Table,
    bindparam,
    case,
    delete,
    exists,
    false,
    func,
    insert,
    literal,
    select,
    tuple_,
    union,
    update,
)

from searchroc.storage import imports as import_log
from searchroc.storage import reports as stored_reports
from searchroc.storage.bulk import CHUNK, insert_rows, rows_within_bytes
from searchroc.storage.documents import active_id, in_catalogue
from searchroc.storage.imports import ImportRow, Kind
from searchroc.storage.query_sets import SetRow
from searchroc.storage.reports import ReportFilter
from searchroc.storage.rows import ReportRow, Stored, pack_scores, unpack_scores
from searchroc.storage.tables import (
    VERSION,
    Opaque,
    documents,
    earlier_documents,
    earlier_reports,
    imports,
    listed_rows,
    reports,
    scored_by_import,
)

Scores = dict[str, float]

UNSCORED: dict[str, Any] = dict.fromkeys(("a", "b", "c", "document", "document_descriptors"))
"""The columns of a report that waits for its document."""


def keep_reports(connection: Connection, entry: ImportRow, replaced: Sequence[Stored]) -> None:
    insert_rows(connection, earlier_reports, [(entry.id, entry.collection_id, seq, *row) for seq, row in replaced])


def kept_reports(connection: Connection, entry: ImportRow) -> Iterator[list[ReportRow]]:
    """The reports that this import replaced, a chunk at a time."""
    c, after = earlier_reports.c, ""
    statement = select(*(c[name] for name in ReportRow._fields)).where(_kept_for(entry, earlier_reports))
    while True:
        page = statement.where(c.id > after).order_by(c.id).limit(CHUNK)
        fitting = rows_within_bytes(connection, page, *stored_reports.texts_of(earlier_reports))
        if not (rows := connection.execute(page.limit(fitting)).all()):
            return
        yield [ReportRow(*row) for row in rows]
        after = rows[-1].id


def has_reports(connection: Connection, collection_id: int, which: ReportFilter) -> bool:
    in_collection = earlier_reports.c.collection_id == collection_id
    return bool(connection.scalar(select(exists().where(in_collection, *which.on(earlier_reports)))))


def erase_reports(connection: Connection, collection_id: int, which: ReportFilter) -> int:
    in_collection = earlier_reports.c.collection_id == collection_id
    return connection.execute(delete(earlier_reports).where(in_collection, *which.on(earlier_reports))).rowcount


def erase_versions_of(connection: Connection, collection_id: int, report_ids: Sequence[str]) -> None:
    erase_reports(connection, collection_id, ReportFilter({"id": report_ids}))


def change_scores(
    connection: Connection, collection_id: int, which: ColumnElement[bool], change: Callable[[str, Scores], Scores]
) -> None:
    """`change` takes a report's id and the scores of one of its earlier versions."""
    c, key = earlier_reports.c, tuple_(earlier_reports.c.id, earlier_reports.c.replaced_by)
    in_collection = c.collection_id == collection_id
    statement = select(c.id, c.replaced_by, c.scores).where(in_collection, which).order_by(c.id, c.replaced_by)
    one = in_collection & (c.id == bindparam("report")) & (c.replaced_by == bindparam("replacer"))
    after = ("", 0)
    while page := connection.execute(statement.where(key > after).limit(CHUNK)).all():
        changed = [
            {"report": report, "replacer": replacer, "scores": pack_scores(change(report, unpack_scores(scores)))}
            for report, replacer, scores in page
        ]
        connection.execute(update(earlier_reports).where(one), changed)
        after = (page[-1].id, page[-1].replaced_by)


def of_same_result(report_ids: Sequence[str]) -> ColumnElement[bool]:
    """The versions with the query and the document that the report has today, to which its scores apply too."""
    kept, today = earlier_reports.c, reports.c
    same = [today[name].is_not_distinct_from(kept[name]) for name in ("query", "document_id", "document")]
    return kept.id.in_(report_ids) & exists().where(
        today.collection_id == kept.collection_id, today.id == kept.id, *same
    )


def note_scorable(connection: Connection, collection_id: int) -> None:
    """Notes, for each pending report that is about to be scored, which import brought its document."""
    noted = scored_by_import.c
    source = select(reports.c.collection_id, documents.c.import_id, reports.c.seq).where(
        reports.c.collection_id == collection_id,
        reports.c.a.is_(None),
        in_catalogue(collection_id),
        documents.c.id == reports.c.document_id,
        documents.c.import_id.in_(select(imports.c.id).where(imports.c.is_kept)),
        ~exists().where(
            noted.collection_id == collection_id, noted.import_id == documents.c.import_id, noted.seq == reports.c.seq
        ),
    )
    connection.execute(insert(scored_by_import).from_select(noted.keys(), source))


def scored_against_documents_of(connection: Connection, entry: ImportRow) -> Iterator[list[Stored]]:
    """The reports that hold this import's text of their document, a chunk at a time."""
    return stored_reports.all_that(connection, entry.collection_id, *_scored_against(connection, entry, reports))


def pass_on_scored_reports(connection: Connection, entry: ImportRow, heir: ImportRow, ids: CompoundSelect[Any]) -> None:
    """Those scored against the documents with these ids, which are about to become a later import's."""
    noted = scored_by_import.c
    for table in (reports, earlier_reports):
        c = table.c
        is_noted = exists().where(
            noted.collection_id == c.collection_id, noted.import_id == heir.id, noted.seq == c.seq
        )
        scored = select(c.collection_id, literal(heir.id), c.seq).where(*_scored_against(connection, entry, table))
        passed = scored.where(c.document_id.in_(ids), ~is_noted).distinct()
        connection.execute(insert(scored_by_import).from_select(noted.keys(), passed))
    heirs = select(noted.seq).where(_written_by(heir, scored_by_import)).correlate(None)
    connection.execute(delete(scored_by_import).where(_written_by(entry, scored_by_import), noted.seq.in_(heirs)))


def unscore_kept_reports(connection: Connection, entry: ImportRow) -> None:
    """So that undoing an import of reports never brings back the text of an undone catalogue."""
    connection.execute(
        update(earlier_reports).where(*_scored_against(connection, entry, earlier_reports)).values(UNSCORED)
    )


def _scored_against(connection: Connection, entry: ImportRow, table: Table) -> list[ColumnElement[bool]]:
    c, noted = table.c, scored_by_import.c

    def has_text_in(versions: Table, which: ColumnElement[bool]) -> ColumnElement[bool]:
        same = (versions.c.id == c.document_id) & (versions.c.content == c.document)
        return exists().where(which, same)

    waited = c.seq.in_(select(noted.seq).where(_written_by(entry, scored_by_import)))
    since_replaced = _written_by(entry, earlier_documents) & earlier_documents.c.replaced_by.in_(
        _later_catalogues(connection, entry)
    )
    has_its_text = has_text_in(documents, _is_document_of(entry)) | has_text_in(earlier_documents, since_replaced)
    text_is_new = ~has_text_in(earlier_documents, _kept_for(entry, earlier_documents))
    came_after = (c.seq > entry.last_seq) & has_its_text & text_is_new
    return [c.collection_id == entry.collection_id, c.from_catalogue, c.a.is_not(None), waited | came_after]


def hand_over_to_later_imports(connection: Connection, entry: ImportRow) -> None:
    """Where a later import replaced this one's row, undoing that one must restore what stood before both."""
    of_reports = [name for name in ("seq", *ReportRow._fields) if name != "id"]
    table, restored = (earlier_reports, of_reports) if entry.kind == "reports" else (earlier_documents, list(VERSION))
    written_by_it, own = _written_by(entry, table), table.alias()
    values = {name: own.c[name] for name in restored}
    connection.execute(update(table).where(written_by_it, _kept_for(entry, own), own.c.id == table.c.id).values(values))
    connection.execute(delete(table).where(written_by_it))


def restore_documents(connection: Connection, entry: ImportRow) -> tuple[int, int, int]:
    """Counts the created documents that it removes, the replaced ones it restores, and the removed ones it restores."""
    kept, own = earlier_documents.c, _kept_for(entry, earlier_documents)
    written_by_it, same = _is_document_of(entry), documents.c.id == kept.id
    values = {name: kept[name] for name in VERSION}
    replaced = connection.execute(update(documents).where(written_by_it, own, same).values(values)).rowcount
    created = connection.execute(delete(documents).where(written_by_it)).rowcount
    return created, replaced, _restore_removed_documents(connection, entry) if entry.removed else 0


def _restore_removed_documents(connection: Connection, entry: ImportRow) -> int:
    kept, later, columns = earlier_documents.c, earlier_documents.alias(), ("id", *VERSION)
    removed = select(*kept[columns]).where(_kept_for(entry, earlier_documents), kept.was_removed)
    current = select(documents.c.import_id).where(in_catalogue(entry.collection_id), documents.c.id == kept.id)
    later_ids = _later_catalogues(connection, entry)
    later_versions = select(later.c.import_id).where(
        later.c.collection_id == entry.collection_id, later.c.replaced_by.in_(later_ids), later.c.id == kept.id
    )
    # A later import that created the document again counts as having replaced it.
    next_version = later_versions.order_by(later.c.replaced_by).limit(1)
    creator = case((later_versions.exists(), next_version.scalar_subquery()), else_=current.scalar_subquery())
    created_again = removed.add_columns(kept.collection_id, creator, false()).where(creator.in_(later_ids))
    filled = [*columns, "collection_id", "replaced_by", "was_removed"]
    connection.execute(insert(earlier_documents).from_select(filled, created_again))

    absent = removed.add_columns(active_id(entry.collection_id)).where(~current.exists(), ~later_versions.exists())
    put_back = insert(documents).from_select([*columns, "catalogue_id"], absent)
    return connection.execute(put_back.execution_options(preserve_rowcount=True)).rowcount


def _kept_for(entry: ImportRow, table: FromClause) -> ColumnElement[bool]:
    return (table.c.collection_id == entry.collection_id) & (table.c.replaced_by == entry.id)


def _written_by(entry: ImportRow, table: FromClause) -> ColumnElement[bool]:
    return (table.c.collection_id == entry.collection_id) & (table.c.import_id == entry.id)


def _is_document_of(entry: ImportRow) -> ColumnElement[bool]:
    return in_catalogue(entry.collection_id) & (documents.c.import_id == entry.id)


def _later_catalogues(connection: Connection, entry: ImportRow) -> list[int]:
    """Those that can still be undone. With their ids listed, a search of earlier documents uses the primary key."""
    later = import_log.undoable(connection, entry.collection_id, "documents", after=entry.id)
    return [each.id for each in later if each.created + each.replaced + each.removed]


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
    c, superseded = listed_rows.c, earlier.alias()

    def is_repeated(row_id: ColumnElement[str]) -> ColumnElement[bool]:
        is_listed = exists().where(c.collection_id == heir.collection_id, c.import_id == heir.id, c.id == row_id)
        return is_listed if heir.repeats_all_up_to is None else ~is_listed

    def was_replaced_since(versions: FromClause) -> ColumnElement[bool]:
        return _written_by(entry, versions) & (versions.c.replaced_by > heir.id) & is_repeated(versions.c.id)

    still_stands = in_collection & (stored.c.import_id == entry.id) & is_repeated(stored.c.id)
    passed = union(
        select(stored.c.id).where(still_stands), select(superseded.c.id).where(was_replaced_since(superseded))
    )
    if entry.kind == "documents":
        pass_on_scored_reports(connection, entry, heir, passed)
    originals = _kept_for(entry, earlier) & earlier.c.id.in_(passed)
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
