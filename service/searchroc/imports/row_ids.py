"""The ids under which imported rows are stored. Stored data depends on these never changing."""

from hashlib import blake2b

from pydantic_core import to_json

from searchroc import limits
from searchroc.storage.rows import ReportRow
from searchroc.storage.staging import DerivedIds

DERIVED = "row-"
_MICROS_A_MINUTE = 60_000_000


def derived_ids(row: ReportRow, source: str | None) -> DerivedIds:
    former = None if row.origin == "reader" else derived_id(row, source, "reader")
    return DerivedIds(derived_id(row, source, row.origin), former)


def derived_id(row: ReportRow, source: str | None, origin: str) -> str:
    """The id of a row that has none: a hash of all its fields but the answer."""
    sent = None if row.from_catalogue else row.document
    fields = (source, row.query, sent, row.document_id, row.query_id, row.rank, row.engine, row.reporter)
    # A float's spelling in JSON could differ between library versions; its hexadecimal form cannot.
    identity: tuple[object, ...] = (
        *fields,
        row.reported_at,
        row.from_run,
        None if row.score is None else row.score.hex(),
    )
    if origin != "reader":  # so that a judge's row, a reader's and a click never replace one another
        identity += (origin,)
    # Files mostly run in order of time, so with the minute in front their ids enter the index in order too.
    minute = "" if row.reported_at is None else f"{row.reported_at // _MICROS_A_MINUTE & 0xFFFFFFF:07x}"
    return f"{DERIVED}{minute}{blake2b(to_json(identity), digest_size=10).hexdigest()}"


def scoped_id(own_id: str, source: str) -> str:
    """The id of a row that has its own, in a file with a source. The first colon always ends the source."""
    scoped = f"{source.replace('%', '%25').replace(':', '%3A')}:{own_id}"
    if len(scoped) <= limits.ID_CHARACTERS:
        return scoped
    return "long-" + blake2b(scoped.encode(), digest_size=10).hexdigest()
