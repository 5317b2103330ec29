"""The queue of results that wait for a judge."""

from searchroc.schemas.base import Note, Output
from searchroc.schemas.documents import Record
from searchroc.schemas.run_verdicts import Change, Verdict
from searchroc.schemas.runs import RunSummary

TOP_GRADE = 3
RELEVANT_GRADE = 2
"""The lowest of a judge's grades that counts as relevant."""


class QueueItem(Output):
    query: str
    query_id: str | None
    document_id: str
    record: Record
    """From the catalogue, or else only the title that a run gave."""
    in_catalogue: bool


class Progress(Output):
    """Over the results that need a judge, and their queries. With two runs those are the sample's."""

    queries: int
    queries_judged: int
    results: int
    results_judged: int
    skipped: int
    """Queries that a judge skipped."""
    held_by_others: int
    """Unfinished queries that another judge is working on."""


class Agreement(Output):
    """Over the results of the set's queries that two named judges graded."""

    results: int
    same_relevance: float
    """The share that both put on one side of relevant."""
    same_grade: float
    kappa: float | None
    """Agreement on relevance beyond chance: 1 is perfect and 0 is none. Null if all answers are alike."""


class Queue(Output):
    collection: str
    query_set: str
    baseline: RunSummary | None
    candidate: RunSummary | None
    k: int
    whole_lists: bool
    judge: str | None
    total: int
    """The results that have no staff judgement."""
    items: list[QueueItem]
    """A query at a time, in the set's order, and shuffled within it."""
    progress: Progress
    agreement: Agreement | None
    change: Change | None
    comparison: Verdict | None
    """So far, when two runs are given."""
    notes: list[Note]
