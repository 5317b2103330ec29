"""Options and summaries of imports and exports."""

from typing import Annotated, Literal

from pydantic import StringConstraints

from searchroc.schemas.base import NO_CONTROLS, EngineName, Identifier, Input, Name, Note, Output
from searchroc.schemas.problems import FaultOut

OptionText = Annotated[str, StringConstraints(min_length=1, max_length=1000, pattern=NO_CONTROLS)]


class ImportOptions(Input):
    encoding: OptionText | None = None
    """The file's encoding, such as `utf-8`, `cp1252` or, for binary MARC, `marc-8`."""
    columns: OptionText | None = None
    """Maps fields to the file's own headers: `query=Search terms,relevant=Useful?`."""
    sheet: OptionText | None = None
    """The worksheet of an xlsx file."""
    dry_run: bool = False
    """Check and count, but store nothing."""
    on_error: Annotated[Literal["fail", "skip"], Name] = "fail"
    """`fail` stores nothing if any row is bad; `skip` keeps the good rows."""


class ReportImportOptions(ImportOptions):
    format: Annotated[Literal["csv", "tsv", "xlsx", "jsonl", "json", "quepid", "trec"], Name] | None = None
    """Told from the content unless given."""
    min_grade: float | None = None
    """The lowest grade that counts as relevant."""
    date_order: Annotated[Literal["day_first", "month_first"], Name] | None = None
    """How to read a date such as 03/04/2026."""
    unjudged: Annotated[Literal["skip", "non_relevant"], Name] = "skip"
    """What to do with documents that a TREC run retrieved and nobody judged."""
    source: Identifier | None = None
    """Marks this file's rows as distinct from any other file's. A row's own id is stored as `source:id`."""
    engine: EngineName | None = None
    """The engine of rows that name none; it replaces a TREC run's tag."""


class DocumentImportOptions(ImportOptions):
    format: Annotated[Literal["csv", "tsv", "xlsx", "jsonl", "json", "marcxml", "marc"], Name] | None = None
    """Told from the content unless given."""
    id_field: OptionText = "001"
    """MARC: where the id is, such as `001` or `999c`."""
    title_fields: OptionText = "245ab"
    """MARC: comma-separated tags, each with its subfields."""
    subject_fields: OptionText = "6XX"
    """MARC: comma-separated tags, each with its subfields; X stands for any digit."""


class ImportSummary(Output):
    format: str
    encoding: str | None
    """How the file's bytes were read."""
    dry_run: bool
    created: int
    replaced: int
    duplicates: int
    """Rows that were already stored, unchanged."""
    pending: int
    """Reports created or replaced that wait for their document."""
    scored: int
    """Pending reports that a catalogue import has let into the analyses."""
    skipped: int
    """Rows left out: unjudged ones, and bad ones under `on_error=skip`."""
    errors: list[FaultOut]
    """The first bad rows."""
    notes: list[Note]


class ExportOptions(Input):
    format: Annotated[Literal["jsonl", "csv", "trec"], Name] = "jsonl"
