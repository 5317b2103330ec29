"""The reports and documents that imports replaced, and the statements that put them back. All need the lock."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Connection,
    FromClause,
    Table,
    bindparam,
    case,
    delete,
    exists,
    false,
    insert,
    literal,
    select,
    tuple_,
    update,
)

from searchroc.storage import reports as stored_reports
from searchroc.storage.bulk import CHUNK, insert_rows, rows_within_bytes
from searchroc.storage.catalogue_sides import id_in_use, in_catalogue
from searchroc.storage.imports import ImportRow
from searchroc.storage.reports import ReportFilter
from searchroc.storage.rows import ReportRow, Stored, pack_scores, unpack_scores
from searchroc.storage.tables import (
    VERSION,
    documents,
    earlier_documents,
    earlier_reports,
    imports,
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
    heirs = select(noted.seq).where(noted.collection_id == entry.collection_id, noted.import_id == heir.id)
    own = (noted.collection_id == entry.collection_id) & (noted.import_id == entry.id)
    connection.execute(delete(scored_by_import).where(own, noted.seq.in_(heirs.correlate(None))))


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

    waited = c.seq.in_(select(noted.seq).where(noted.collection_id == entry.collection_id, noted.import_id == entry.id))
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

    absent = removed.add_columns(id_in_use(entry.collection_id)).where(~current.exists(), ~later_versions.exists())
    put_back = insert(documents).from_select([*columns, "catalogue_id"], absent)
    return connection.execute(put_back.execution_options(preserve_rowcount=True)).rowcount


def _kept_for(entry: ImportRow, table: FromClause) -> ColumnElement[bool]:
    return (table.c.collection_id == entry.collection_id) & (table.c.replaced_by == entry.id)


def _written_by(entry: ImportRow, table: Table) -> ColumnElement[bool]:
    return (table.c.collection_id == entry.collection_id) & (table.c.import_id == entry.id)


def _is_document_of(entry: ImportRow) -> ColumnElement[bool]:
    return in_catalogue(entry.collection_id) & (documents.c.import_id == entry.id)


def _later_catalogues(connection: Connection, entry: ImportRow) -> list[int]:
    """Those that can still be undone. With their ids listed, a search of earlier documents uses the primary key."""
    c = imports.c
    later = select(c.id).where(c.collection_id == entry.collection_id, c.id > entry.id, c.is_kept)
    return list(connection.scalars(later.where(c.kind == "documents", c.created + c.replaced + c.removed > 0)))
