"""The catalogue's documents, the pending reports that wait for them, and why some wait in vain."""

from dataclasses import dataclass

from searchroc.descriptors.space import Space
from searchroc.errors import InvalidInput, NotFound
from searchroc.reports.scoring import scored_against, stored_descriptors
from searchroc.schemas.documents import DETAIL_FIELDS, Document, Lookup, Record, RecordList, StoredDocument
from searchroc.service import Service
from searchroc.storage import collections, documents, earlier_versions, reports
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import pack_content


def put_document(service: Service, name: str, document_id: str, document: Document) -> tuple[StoredDocument, bool]:
    """Also says whether the document is new."""
    if document.id not in (None, document_id):
        raise InvalidInput.at("id", "it differs from the id in the path; leave it out")
    with service.database.writing() as connection:
        writer = ReportWriter(connection, name)
        space = service.spaces.of(connection, writer.collection)
        check_has_catalogue(space)
        content, details = packed_document(document, space)
        existed = documents.put(connection, writer.collection, document_id, content, details)
        score_pending(writer, space, document_id)
        writer.finish()
    return _described(documents.as_record(document_id, content, details), space), not existed


def read_document(service: Service, name: str, document_id: str) -> StoredDocument:
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        record = documents.records(connection, collection.id, [document_id]).get(document_id)
        if record is None:
            raise _no_such_document(name, document_id)
        return _described(record, service.spaces.of(connection, collection))


def look_up_documents(service: Service, name: str, lookup: Lookup) -> RecordList:
    with service.database.reading() as connection:
        found = documents.records(connection, collections.find(connection, name).id, lookup.ids)
    return RecordList(items=[found[each] for each in dict.fromkeys(lookup.ids) if each in found])


def delete_document(service: Service, name: str, document_id: str) -> None:
    """Reports already scored against it stay as they are."""
    with service.database.deleting() as connection:
        if not documents.put(connection, collections.find(connection, name, lock=True), document_id, None):
            raise _no_such_document(name, document_id)


def check_has_catalogue(space: Space) -> None:
    if not space.takes_text:
        raise InvalidInput("a collection of bare vectors has no catalogue; give each report its document's vector")


def packed_document(document: Document, space: Space) -> tuple[str, str | None]:
    """Its content and its details. It is checked now, so that one past a limit is refused here and not in a report."""
    content = [document.title, *document.keywords]
    space.check(content, "title and keywords")
    details = {field: value for field in DETAIL_FIELDS if (value := getattr(document, field))}
    return pack_content(content), pack_content(details) if details else None


def score_pending(writer: ReportWriter, space: Space, document_id: str | None = None) -> int:
    """Scores the reports that waited for this document, or for any that the catalogue now holds."""
    writer.flush()
    if document_id is None:  # one that is put alone belongs to no import
        earlier_versions.note_scorable(writer.connection, writer.collection.id)
    scored = 0
    for waiting in reports.scorable(writer.connection, writer.collection.id, document_id):
        ids = {stored.row.document_id or "" for stored in waiting}
        contents = documents.contents(writer.connection, writer.collection.id, ids)
        described = {key: stored_descriptors(content, space) for key, content in contents.items()}
        for stored in waiting:
            key = stored.row.document_id or ""
            writer.replace(stored, scored_against(stored.row, contents[key], described[key]))
        writer.flush()
        scored += len(waiting)
    return scored


def _no_such_document(name: str, document_id: str) -> NotFound:
    return NotFound(f"collection {name!r} has no document {document_id!r}; check the id, and percent-encode it")


def _described(record: Record, space: Space) -> StoredDocument:
    descriptors = sorted(space.describe([record.title, *record.keywords], "document", is_stored=True))
    return StoredDocument(**dict(record), descriptors=descriptors)


_SHOWN = 5


@dataclass(frozen=True)
class UnmatchedIds:
    """A few ids from each side, by which a person sees how they differ."""

    in_reports: list[str]
    in_catalogue: list[str]


def unmatched_ids(service: Service, name: str) -> UnmatchedIds | None:
    """None unless there are both pending reports and a catalogue."""
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        if not (collection.pending_count and collection.document_count):
            return None
        awaited = reports.awaited_ids(connection, collection.id, _SHOWN)
        return UnmatchedIds(awaited, reports.first_document_ids(connection, collection.id, _SHOWN))
