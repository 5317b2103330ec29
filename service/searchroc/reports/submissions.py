"""Posts, batches and replacements, checked one by one and committed together."""

import asyncio
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.access.pseudonyms import Pseudonyms
from searchroc.descriptors.space import Space
from searchroc.errors import Conflict, Forbidden, SearchrocError
from searchroc.reports.origins import was_migrated, with_max_grade
from searchroc.reports.scoring import (
    Spaces,
    as_replacement_of,
    catalogue_for,
    differences,
    score_report,
    without_future_date,
)
from searchroc.schemas.reports import Report
from searchroc.storage import reports
from searchroc.storage.database import Database
from searchroc.storage.group_commit import GroupWriter
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import CollectionRow, ReportRow, Stored


@dataclass(frozen=True, slots=True)
class Submission:
    """Reports that are stored all or not at all."""

    reports: Sequence[Report]
    is_batch: bool = False
    may_replace: bool = False
    caller: Caller = LOCAL_OPERATOR


@dataclass(frozen=True, slots=True)
class Accepted:
    collection: CollectionRow
    rows: list[ReportRow]
    """As stored."""
    created: list[bool]


class Intake:
    def __init__(self, database: Database, spaces: Spaces, pseudonyms: Pseudonyms) -> None:
        self._database, self._spaces, self._pseudonyms = database, spaces, pseudonyms
        self._writer = GroupWriter(self._commit)
        self.reports_created = 0
        """By this process, imports included."""

    async def submit(self, collection: str, submission: Submission) -> Accepted:
        """Returns once the commit is on disk."""
        future = self._writer.enqueue(collection, submission, weight=len(submission.reports))
        # After the other requests that arrived with this one, so that they share a commit.
        asyncio.get_running_loop().call_soon(self._writer.release)
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._writer.close()

    def _commit(self, name: str, submissions: Sequence[Submission]) -> list[Accepted | SearchrocError]:
        everything = [report for submission in submissions for report in submission.reports]
        results: list[tuple[list[ReportRow], list[bool]] | SearchrocError] = []
        with self._database.writing() as connection:
            ledger = ReportWriter(connection, name)
            space = self._spaces.of(connection, ledger.collection)
            catalogue = catalogue_for(connection, ledger.collection.id, everything)
            known = reports.by_id(connection, ledger.collection.id, {each.id for each in everything if each.id})
            for submission in submissions:
                try:
                    rows = self._check(submission, space, catalogue, known)
                except SearchrocError as error:
                    results.append(error)
                else:
                    results.append(_record(rows, ledger, known, submission))
            collection = ledger.finish()
        self.reports_created += collection.last_seq - ledger.collection.last_seq
        return [each if isinstance(each, SearchrocError) else Accepted(collection, *each) for each in results]

    def _check(
        self, submission: Submission, space: Space, catalogue: Mapping[str, str], known: Mapping[str, Stored]
    ) -> list[ReportRow]:
        """Raises before anything of the submission is recorded."""
        rows = []
        earlier: dict[str, ReportRow] = {}
        for index, report in enumerate(submission.reports):
            report_id = report.id or str(uuid.uuid4())
            try:
                row = score_report(report, report_id, space, self._pseudonyms, catalogue, submission.caller)
                submission.caller.check_may_send(row.origin)
                if submission.caller.is_public:
                    row = without_future_date(row)
                old = known[report_id].row if report_id in known else earlier.get(report_id)
                if old is None:
                    earlier[report_id] = with_max_grade(row)
                else:
                    _check_may_reuse_id(row, old, submission)
            except SearchrocError as error:
                raise _at_index(error, index) if submission.is_batch else error from None
            rows.append(row)
        return rows


def _check_may_reuse_id(new: ReportRow, old: ReportRow, submission: Submission) -> None:
    # Before comparing, so that the answer says nothing about another caller's report.
    caller = submission.caller
    if caller.is_public and caller.key_id != old.submitted_by:
        raise Forbidden("a submit key cannot use this id; make a new random UUID")
    if caller.role == "staff" and old.origin != "staff":
        raise Forbidden("a staff key cannot change a reader's report; use another id")
    if was_migrated(old) and new.origin == "reader" and new.grade is not None:
        new = new._replace(origin=old.origin)  # its first sending may have stated this too
    if not submission.may_replace and (fields := differences(new, old, is_public=caller.is_public)):
        # Every reader shares a submit key, so even its own reports are not described.
        what = "content" if caller.is_public else ", ".join(fields)
        raise Conflict(f"the id {new.id!r} is taken by a report with other {what}; use another id, or PUT to replace")


def _at_index(error: SearchrocError, index: int) -> SearchrocError:
    faults = [replace(fault, field=f"[{index}].{fault.field}") for fault in error.faults]
    return type(error)(f"{faults[0] if faults else f'[{index}]: {error.detail}'}. Nothing was stored", faults=faults)


def _record(
    rows: list[ReportRow], ledger: ReportWriter, known: dict[str, Stored], submission: Submission
) -> tuple[list[ReportRow], list[bool]]:
    created = []
    for row in rows:
        old = known.get(row.id)
        if old is None:
            known[row.id] = ledger.add(with_max_grade(row))
        elif submission.may_replace and differences(row, old.row, is_public=submission.caller.is_public):
            known[row.id] = ledger.replace(old, with_max_grade(as_replacement_of(row, old.row)))
        created.append(old is None)
    return [known[row.id].row for row in rows], created
