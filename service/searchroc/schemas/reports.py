"""Readers' reports."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    Discriminator,
    Field,
    Strict,
    StrictBool,
    StringConstraints,
    Tag,
    WithJsonSchema,
    model_validator,
)

from searchroc import limits
from searchroc.schemas.base import (
    SLUG,
    EngineName,
    Identifier,
    Input,
    Name,
    Note,
    Output,
    OverLimit,
    PageSize,
    Period,
    Rank,
    Text,
    Time,
)

LARGEST_IMPORT_ID = 2**31 - 1


def _check_bits(values: list[Any]) -> list[int]:
    for position, value in enumerate(values):
        if value not in (0, 1):
            raise ValueError(f"a vector holds only 0 and 1, but position {position} is {value!r:.40}")
    return [int(value) for value in values]


def _check_total_length(entries: list[str]) -> list[str]:
    if sum(map(len, entries)) > limits.TEXT_CHARACTERS:
        raise OverLimit(f"longer in all than the limit of {limits.TEXT_CHARACTERS:,} characters")
    return entries


def _kind_of_content(value: object) -> str | None:
    if isinstance(value, str):
        return "<text>"
    if isinstance(value, list):
        return "<list>" if not value or isinstance(value[0], str) else "<vector>"
    return None


Texts = Annotated[
    list[Text], Field(max_length=limits.LIST_ENTRIES, fail_fast=True), AfterValidator(_check_total_length)
]
Vector = Annotated[
    list[Any],
    Field(max_length=limits.LIST_ENTRIES),
    AfterValidator(_check_bits),
    WithJsonSchema({"type": "array", "items": {"type": "integer", "enum": [0, 1]}, "minItems": 1}),
]
Content = Annotated[
    Annotated[Text, Tag("<text>")] | Annotated[Texts, Tag("<list>")] | Annotated[Vector, Tag("<vector>")],
    Discriminator(
        _kind_of_content,
        custom_error_type="content_type",
        custom_error_message="must be text, a list of strings, or a vector of 0 and 1",
    ),
]
ContentOut = str | list[str] | list[int]
Origin = Annotated[Literal["reader", "staff", "click"], Name]
MaxGrade = Annotated[float, Field(gt=0, le=1e6)]
ImportId = Annotated[int, Field(ge=1, le=LARGEST_IMPORT_ID)]
ScoreName = Annotated[str, StringConstraints(max_length=40, pattern=SLUG), Name]
ScoreValue = Annotated[float, Strict(), Field(ge=-1e100, le=1e100)]
NamedScores = Annotated[dict[ScoreName, ScoreValue], Field(max_length=limits.SCORES_A_REPORT)]


class Report(Input):
    """An answer to "was this result relevant?"."""

    id: Identifier | None = None
    """Makes a retry safe. With a submit key it must be a random UUID."""
    query: Content
    """Text, a list of strings, or a binary vector."""
    document: Content | None = None
    """Like `query`. Leave it out to take the document from the catalogue."""
    relevant: StrictBool
    document_id: Identifier | None = None
    query_id: Identifier | None = None
    """Names the information need. Without it, equal descriptor sets are one query."""
    grade: Annotated[float, Strict(), Field(ge=-1e6, le=1e6)] | None = None
    """A graded judgement. Staff's gives the gain in nDCG: the grade over `max_grade`."""
    max_grade: Annotated[MaxGrade, Strict()] | None = None
    """The top of a staff grade's scale. Unless given it is 3, or the grade if that is higher."""
    rank: Annotated[Rank, Strict()] | None = None
    """The result's position, from 1."""
    score: Annotated[float, Strict()] | None = None
    """The engine's own score; higher is better."""
    engine: EngineName | None = None
    reporter: Identifier | None = None
    """Who answered. It is stored as a keyed hash."""
    reported_at: Time | None = None
    """Now, unless given."""
    from_run: StrictBool = False
    """Marks a TREC run's own copy of a judgement. Without a rank, the run did not retrieve it."""
    origin: Origin | None = None
    """Who answered. Unless given, it is `staff` for a grade sent without a submit key, and otherwise `reader`."""
    scores: NamedScores | None = None
    """Other scores of this result, by name; higher is better. Each is the measure `score:NAME`."""

    @property
    def is_assumed(self) -> bool:
        """A result of an imported run that no judgement names. It is nobody's answer, but is kept as its file is."""
        return self.from_run and self.grade is None and not self.relevant

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.document is None and self.document_id is None:
            raise ValueError("give `document`, or the `document_id` of a catalogue record")
        if self.max_grade is not None and (self.grade or 0) > self.max_grade:
            raise ValueError(f"the grade {self.grade:g} is above the top of its scale; correct it, or `max_grade`")
        return self


class Replacement(Input):
    version: Annotated[int, Field(ge=1, le=2**53)] | None = None
    """Raise it with each change. A request with a lower one than is stored came late, and changes nothing."""


class Counts(Output):
    a: int
    """Descriptors in both query and document."""
    b: int
    """In the query only."""
    c: int
    """In the document only."""
    d: int
    """In neither."""


class Descriptors(Output):
    query: list[str]
    document: list[str] | None
    """Null while the report is pending."""


class Acknowledgement(Output):
    """All that a submit key is told."""

    id: str


class Receipt(Acknowledgement):
    pending: bool
    """True until the catalogue holds the report's document."""
    counts: Counts | None
    measure: str
    dissimilarity: float | None
    notes: list[Note]


class BatchReceipt(Output):
    created: int
    duplicates: int
    pending: int
    """How many of those created wait for their document."""


class StoredReport(Output):
    id: str
    query: ContentOut
    document: ContentOut | None
    """As it was sent."""
    catalogued_as: list[str] | None
    """The title and keywords that the report was scored against, if they came from the catalogue."""
    relevant: bool
    document_id: str | None
    query_id: str | None
    grade: float | None
    max_grade: float | None
    """The top of a staff grade's scale."""
    rank: int | None
    score: float | None
    engine: str | None
    reporter: str | None
    """The keyed hash of the name that was sent."""
    reported_at: datetime
    from_run: bool
    origin: str | None
    """`reader`, `staff` or `click`; null for the assumed no of an imported run, which is nobody's answer."""
    scores: dict[str, float] | None = None
    key_id: str | None = None
    """The id of the key that sent it, as `searchroc keys list` shows."""
    pending: bool
    counts: Counts | None


class ReportDetail(StoredReport):
    import_id: int | None = None
    """The import that last wrote it."""
    descriptors: Descriptors
    dissimilarities: dict[str, float] | None
    """Under every named measure."""
    notes: list[Note]


class PageParams(Input):
    limit: PageSize = 100
    """The most items on a page."""
    cursor: Annotated[str, Field(max_length=18)] | None = None
    """The `next` of the page before."""


class ReportFilters(Period):
    """Only the reports that meet every filter given."""

    engine: EngineName | None = None
    """Only this engine's reports."""
    query: Annotated[Text, Field(min_length=1)] | None = None
    """Only this wording, apart from letter case and spacing."""
    query_id: Identifier | None = None
    """Only reports with this `query_id`."""
    document: Annotated[Text, Field(min_length=1)] | None = None
    """Only reports with this whole text as their document, apart from letter case and spacing."""
    document_id: Identifier | None = None
    """Only reports on this record."""
    reporter: Identifier | None = None
    """Only this reporter's: the name as it was sent, or its `hash:...` as it is shown."""
    key_id: Identifier | None = None
    """Only those sent with the key that has this id."""
    origin: Origin | None = None
    """Only readers' reports, staff judgements or clicks."""
    import_id: ImportId | None = None
    """Only those that this import wrote, and nothing has replaced since."""


class ReportPageParams(PageParams, ReportFilters):
    newest_first: bool = False
    """Start with the report that arrived last."""


class ReportPage(Output):
    items: list[StoredReport]
    next: str | None


class Erasure(ReportFilters):
    """Which reports to erase: those that meet every filter given."""

    before: Time | None = None
    """Only reports from before this time."""
    dry_run: StrictBool = False
    """Count, but erase nothing."""

    @model_validator(mode="after")
    def _selects_something(self) -> Self:
        if all(value is None for field, value in self if field != "dry_run"):
            raise ValueError("give at least one filter, such as `reporter`, `before`, `key_id` or `query`")
        return self


class Erased(Output):
    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    erased: int
    searches: int = 0
    """Counted searches that had the `query`; given only if there were any."""
    query_sets: int = 0
    """Sets that lost the `query`, in their runs too; given only if there were any."""
    dry_run: bool = False
    """Given only in the answer to a dry run, which erased nothing."""
