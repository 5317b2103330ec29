"""Stored records as plain tuples, and the encodings of their columns."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

MICROS_A_DAY = 86_400_000_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class CollectionRow(NamedTuple):
    id: int
    name: str
    analyzer: str
    dimensions: int | None
    measure: str
    threshold: float
    retention_days: int | None
    simulated: bool
    created_at: int
    space_revision: int
    revision: int
    catalogue_revision: int
    last_seq: int
    counted_seq: int
    scored_count: int
    pending_count: int
    descriptor_count: int
    document_count: int
    rules_stamp: int
    catalogue_side: int
    reanalyzed_at: int | None
    reanalyzed_reports: int | None


class ReportRow(NamedTuple):
    """The columns of `reports` after `collection_id` and `seq`, in order."""

    id: str
    relevant: bool
    reported_at: int | None
    """None, before it is stored, when the caller gave no time."""
    a: int | None
    b: int | None
    c: int | None
    query_key: int
    reporter: int | None
    engine: str | None
    rank: int | None
    from_run: bool
    grade: float | None
    score: float | None
    document_id: str | None
    query_id: str | None
    submitted_by: str | None
    from_catalogue: bool
    query: str
    document: str | None
    query_descriptors: str
    document_descriptors: str | None
    assumed: bool
    scores: str | None
    import_id: int | None
    origin: str
    origin_stated: bool | None
    max_grade: float | None
    """None, before it is stored, when the caller gave no scale."""
    version: int | None = None

    @property
    def pending(self) -> bool:
        return self.a is None


class Stored(NamedTuple):
    seq: int
    row: ReportRow


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + int(micros) * _MICROSECOND


def now_micros() -> int:
    return to_micros(datetime.now(UTC))


def pack_content(content: object) -> str:
    return to_json(content).decode()


def unpack_content(packed: str) -> Any:
    return from_json(packed)


def pack_scores(scores: Mapping[str, float] | None) -> str | None:
    return pack_content(dict(sorted(scores.items()))) if scores else None


def unpack_scores(packed: str | None) -> dict[str, float]:
    return from_json(packed) if packed else {}


def pack_descriptors(descriptors: Iterable[str]) -> str:
    return "\t".join(sorted(descriptors))


def unpack_descriptors(packed: str | None) -> list[str]:
    return packed.split("\t") if packed else []
