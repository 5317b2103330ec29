"""Turns a report into the row that is stored. Whose answer it is, and its scale, are settled here, on arrival."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from hashlib import blake2b

from sqlalchemy import Connection

from searchroc.access.keys import Caller
from searchroc.access.pseudonyms import Pseudonyms
from searchroc.descriptors.analyzers import RULES_STAMP
from searchroc.descriptors.space import Space
from searchroc.errors import Busy, InvalidInput
from searchroc.schemas.base import Note
from searchroc.schemas.judging import TOP_GRADE
from searchroc.schemas.reports import Report
from searchroc.storage import collections, documents
from searchroc.storage.rows import (
    CollectionRow,
    ReportRow,
    now_micros,
    pack_content,
    pack_descriptors,
    pack_scores,
    to_micros,
    unpack_content,
    unpack_descriptors,
    unpack_scores,
)
from searchroc.wording import counted


def origin_of(report: Report, *, is_public: bool) -> str:
    """Anyone can copy a submit key from a search page, so a grade that comes with one is a reader's."""
    return report.origin or ("staff" if (report.grade is not None or report.is_assumed) and not is_public else "reader")


def with_max_grade(row: ReportRow, of_file: float | None = None) -> ReportRow:
    """A staff grade that does not state the top of its scale takes its file's, or else that of the judging page."""
    if row.origin != "staff" or row.grade is None or row.max_grade is not None:
        return row
    return row._replace(max_grade=of_file or max(TOP_GRADE, row.grade))


def was_migrated(row: ReportRow) -> bool:
    """Whether an upgrade settled its origin and scale, without knowing what its sender had stated."""
    return row.origin_stated is None


def with_settled_origin(new: ReportRow, old: ReportRow) -> ReportRow:
    """A migrated grade that is sent again, stating no origin, keeps the one that the upgrade gave it."""
    if was_migrated(old) and not new.origin_stated and new.origin == "staff" and (old.grade is not None or old.assumed):
        return new._replace(origin=old.origin, origin_stated=None, max_grade=old.max_grade and new.max_grade)
    return new


def catalogue_for(connection: Connection, collection_id: int, reports: Iterable[Report]) -> dict[str, str]:
    """The stored content of the documents that these reports name and do not give."""
    ids = {report.document_id for report in reports if report.document is None and report.document_id}
    return documents.contents(connection, collection_id, ids)


def query_key(query_id: str | None, packed_descriptors: str) -> int:
    """The same in every process and release, since it keeps a query on its side of a held-out split."""
    identity = packed_descriptors if query_id is None else "\0" + query_id
    return int.from_bytes(blake2b(identity.encode(), digest_size=8).digest(), signed=True)


def score_report(
    report: Report,
    report_id: str,
    space: Space,
    pseudonyms: Pseudonyms,
    catalogue: Mapping[str, str],
    caller: Caller,
    terms: list[str] | None = None,
) -> ReportRow:
    """The descriptors that a scored row uses are added to `terms`, which spares unpacking them again."""
    query = space.describe(report.query, "query")
    packed_query = pack_descriptors(query)
    document: set[str] | None = None
    if report.document is not None:
        content: str | None = pack_content(report.document)
        document = space.describe(report.document, "document")
    elif not space.takes_text:
        raise InvalidInput.at("document", "a collection of bare vectors has no catalogue; send the document's vector")
    elif (content := catalogue.get(report.document_id or "")) is not None:
        document = stored_descriptors(content, space)
    a = b = c = None
    if document is not None:
        a = len(query & document)
        b, c = len(query) - a, len(document) - a
        if terms is not None:
            terms += query
            terms += document
    origin = origin_of(report, is_public=caller.is_public)
    return ReportRow(
        report_id,
        report.relevant,
        None if report.reported_at is None else to_micros(report.reported_at),
        a,
        b,
        c,
        query_key(report.query_id, packed_query),
        None if report.reporter is None else pseudonyms.hash(report.reporter),
        report.engine,
        report.rank,
        report.from_run,
        report.grade,
        report.score,
        report.document_id,
        report.query_id,
        caller.key_id,
        report.document is None,
        pack_content(report.query),
        content,
        packed_query,
        None if document is None else pack_descriptors(document),
        report.is_assumed,
        pack_scores(report.scores),
        None,
        origin,
        report.origin is not None,
        report.max_grade if origin == "staff" and report.grade is not None else None,
    )


def scored_against(row: ReportRow, content: str, document: set[str]) -> ReportRow:
    query = set(unpack_descriptors(row.query_descriptors))
    shared = len(query & document)
    return row._replace(
        a=shared,
        b=len(query) - shared,
        c=len(document) - shared,
        document=content,
        document_descriptors=pack_descriptors(document),
    )


def stored_descriptors(content: str, space: Space) -> set[str]:
    """Of a record in the catalogue."""
    return space.describe(unpack_content(content), "document", is_stored=True)


def redescribed(row: ReportRow, space: Space, *, within_limits: bool = False) -> ReportRow:
    """With the descriptors that `space` gives its stored texts."""
    describe = partial(space.describe, is_stored=not within_limits)
    packed_query = pack_descriptors(describe(unpack_content(row.query), "query"))
    row = row._replace(query_descriptors=packed_query, query_key=query_key(row.query_id, packed_query))
    if row.document is None:
        return row
    return scored_against(row, row.document, describe(unpack_content(row.document), "document"))


_SENT_FIELDS = (
    "query",
    "relevant",
    "document_id",
    "query_id",
    "grade",
    "rank",
    "score",
    "engine",
    "reporter",
    "from_run",
    "origin",
)


def differences(new: ReportRow, old: ReportRow, *, is_public: bool = False) -> list[str]:
    """The fields that the caller sent otherwise. A time, document, scale or score that it left out never counts."""
    new = with_settled_origin(new, old)
    fields = [name for name in _SENT_FIELDS if getattr(new, name) != getattr(old, name)]
    # If a submit key's text could equal the catalogue's, the answer would confirm a guess at it.
    if not new.from_catalogue and (new.document != old.document or (is_public and old.from_catalogue)):
        fields.append("document")
    if new.reported_at not in (None, old.reported_at):
        fields.append("reported_at")
    if new.max_grade not in (None, old.max_grade):
        fields.append("max_grade")
    if new.scores and not unpack_scores(new.scores).items() <= unpack_scores(old.scores).items():
        fields.append("scores")
    return fields


def as_replacement_of(new: ReportRow, old: ReportRow) -> ReportRow:
    """`new` as it replaces `old`. Unless it gives its own, it keeps the time, and a same result's text and scores."""
    new = with_settled_origin(new, old)
    if new.from_catalogue and old.document and new.document_id == old.document_id:
        new = scored_against(new, old.document, set(unpack_descriptors(old.document_descriptors)))
        new = new._replace(from_catalogue=old.from_catalogue)
    if old.scores and (new.query, new.document_id, new.document) == (old.query, old.document_id, old.document):
        new = new._replace(scores=pack_scores(unpack_scores(old.scores) | unpack_scores(new.scores)))
    if new.version is None:
        new = new._replace(version=old.version)
    if new.reported_at is None and new.origin == "staff" and new.reporter and new.grade != old.grade:
        return new._replace(reported_at=now_micros())  # of a judge's grades on one result, the latest counts
    return new if new.reported_at is not None else new._replace(reported_at=old.reported_at)


def syntax_notes(count: int, example: object) -> list[Note]:
    """`count` reports are ones that `Space.misreads`, and `example` is the query of one."""
    message = (
        f"Search syntax or HTML was read as plain words in {counted(count, 'report')}, such as the one on the query "
        f"{example!r:.80}, so word overlap may be wrong there. No analyzer expands a wildcard or a range. For other "
        "syntax and for HTML, reanalyze the collection with a language or `unicode`."
    )
    return [Note(code="misread_text", message=message)] if count else []


CLOCK_SKEW = timedelta(minutes=5)
"""A report stamped by a clock that runs this far ahead still counts as made now."""


def without_future_date(row: ReportRow) -> ReportRow:
    """For a submit key. A reader's clock may be wrong, so the answer is kept, as if it had come with no time."""
    if row.reported_at is not None and row.reported_at > to_micros(datetime.now(UTC) + CLOCK_SKEW):
        return row._replace(reported_at=None)
    return row


_MOST_KEPT = 64


class Spaces:
    def __init__(self) -> None:
        self._built: dict[tuple[int, int, int], Space] = {}

    def of(self, connection: Connection, collection: CollectionRow) -> Space:
        key = (collection.id, collection.created_at, collection.space_revision)
        if (space := self._built.get(key)) is None:
            if len(self._built) >= _MOST_KEPT:
                self._built.clear()
            if collection.rules_stamp != RULES_STAMP:
                raise Busy(
                    "another replica splits text into words by other rules; install the same versions of searchroc "
                    "and its libraries on all of them, and restart this one"
                )
            vocabulary = collections.vocabulary_of(connection, collection)
            space = self._built[key] = Space(collection.analyzer, vocabulary, collection.dimensions, is_stored=True)
        return space


def dimensions_of(collection: CollectionRow) -> int:
    """N: the number of descriptors that a query or document could have."""
    return collection.dimensions or collection.descriptor_count
