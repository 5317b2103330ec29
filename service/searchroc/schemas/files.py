"""Options and summaries of imports and exports, the log of imports, and undoing one."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, JsonValue, StringConstraints

from searchroc.schemas.base import NO_CONTROLS, EngineName, Identifier, Input, Name, Note, Output
from searchroc.schemas.problems import FaultOut
from searchroc.schemas.reports import MaxGrade, Origin, ReportFilters

OptionText = Annotated[str, StringConstraints(min_length=1, max_length=1000, pattern=NO_CONTROLS)]
ReportFormat = Literal[
    "csv", "tsv", "xlsx", "jsonl", "json", "quepid", "trec", "beir", "quepid_json", "rre", "opensearch"
]
DocumentFormat = Literal["csv", "tsv", "xlsx", "jsonl", "json", "marcxml", "marc", "mrk", "marc_json", "dublin_core"]


class ImportOptions(Input):
    encoding: OptionText | None = None
    """The file's encoding, such as `utf-8`, `cp1252` or, for binary MARC, `marc-8`."""
    columns: OptionText | None = None
    """Maps fields to the file's own headers: `query=Search terms,relevant=Useful?`. A field may be named twice."""
    sheet: OptionText | None = None
    """The worksheet of an xlsx file."""
    dry_run: bool = False
    """Check and count, but store nothing."""
    on_error: Annotated[Literal["fail", "skip"], Name] = "fail"
    """`fail` stores nothing if any row is bad; `skip` keeps the good rows."""


class Labelled(Input):
    label: Identifier | None = None
    """Names this import in the list of imports. The command line and the client give the file's name unless told."""


class UndoableImportOptions(Labelled, ImportOptions):
    pass


class ReportImportOptions(UndoableImportOptions):
    format: Annotated[ReportFormat, Name] | None = None
    """Told from the content unless given."""
    min_grade: float | None = None
    """The lowest grade that counts as relevant."""
    max_grade: MaxGrade | None = None
    """The top of the staff grades' scale. Unless given, it is the file's highest grade, or 3 in a judging sheet."""
    grades: OptionText | None = None
    """The grade that each word stands for: `Exact=2,Partial=1,Irrelevant=0`."""
    origin: Origin | None = None
    """Whose answers these are, where a row does not say. Unless given, a column of clicks gives clicks,
    other grades are staff's, and the rest are readers'."""
    date_order: Annotated[Literal["day_first", "month_first"], Name] | None = None
    """How to read a date such as 03/04/2026."""
    unjudged: Annotated[Literal["skip", "non_relevant"], Name] = "skip"
    """What to do with documents that a TREC run retrieved and nobody judged."""
    source: Identifier | None = None
    """Marks this file's rows as distinct from any other file's. A row's own id is stored as `source:id`."""
    engine: EngineName | None = None
    """The engine of rows that name none; it replaces a TREC run's tag."""


class DocumentImportOptions(UndoableImportOptions):
    format: Annotated[DocumentFormat, Name] | None = None
    """Told from the content unless given."""
    id_field: OptionText = "001"
    """MARC: where the id is, such as `001` or `999c`. Dublin Core: `identifier`, in place of the OAI id."""
    title_fields: OptionText = "245ab"
    """MARC: comma-separated tags, each with its subfields. For UNIMARC the default is `200ae`."""
    subject_fields: OptionText = "6XX"
    """MARC: comma-separated tags, each with its subfields; X stands for any digit. For UNIMARC: `60X,610`."""
    remove_missing: bool = False
    """The file is the whole catalogue: remove the documents that it does not hold."""


class ImportSummary(Output):
    import_id: int | None = None
    """For undoing it; null in a dry run."""
    format: str
    encoding: str | None
    """How the file's bytes were read."""
    dry_run: bool
    created: int
    replaced: int
    removed: int = 0
    """Documents that `remove_missing` dropped."""
    duplicates: int
    """Rows that were already stored, unchanged."""
    pending: int
    """Reports created or replaced that wait for their document."""
    scored: int
    """Pending reports that a catalogue import has let into the analyses."""
    skipped: int
    """Rows left out: unjudged ones, holdings records, and bad ones under `on_error=skip`."""
    errors: list[FaultOut]
    """The first bad rows."""
    notes: list[Note]
    preview: list[dict[str, JsonValue]] = Field(default=[])
    """A few records as they were read, those with accents first. Each has its `line`, and long values are cut."""
    columns: dict[str, list[str]] = Field(default={})
    """For each field, the file's own headers or keys that gave it."""
    ignored_columns: list[str] = Field(default=[])


class ExportOptions(ReportFilters):
    format: Annotated[Literal["jsonl", "csv", "trec"], Name] = "jsonl"


IMPORTED = {
    "reports": ("report", "reports"),
    "documents": ("record", "records"),
    "searches": ("search", "searches"),
    "query_set": ("query set", "query sets"),
    "run": ("run", "runs"),
}
"""Each kind of import, and the words for one and for several of what it stores."""


class Import(Output):
    id: int
    kind: str
    """`reports`, `documents`, `searches`, `query_set` or `run`. The counts are of those."""
    query_set: str | None = None
    """The set that it made, or that its run is of."""
    engine: str | None = None
    """Of a run."""
    imported_at: datetime
    label: str | None
    """As given to the import. The command line and the client give the file's name."""
    format: str
    key_id: str | None
    """The id of the key that sent it, as `searchroc keys list` shows."""
    created: int
    replaced: int
    """Stored ones that it changed."""
    removed: int
    """Documents that `remove_missing` dropped."""
    undoable_until: datetime | None
    """Null once it is undone, or too old."""
    undone_at: datetime | None


class ImportPage(Output):
    items: list[Import]
    next: str | None


class UndoParams(Input):
    dry_run: bool = False
    """Count, but change nothing."""


class Undone(Output):
    import_id: int
    kind: str
    dry_run: bool
    removed: int
    """What the import had created."""
    restored: int
    """Those that it had replaced or removed, and that are as before it."""
    changed_since: int
    """Those that a later import repeated or replaced, or that were edited or erased. They stay as they are."""
    rescored: int
    """Reports that had been scored against its documents. They use the restored ones, or are pending again."""
    notes: list[Note]
