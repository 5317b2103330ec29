"""Posts, batches and replacements, checked one by one and committed together."""

import asyncio
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.access.pseudonyms import Pseudonyms
from searchroc.descriptors.space import Space
from searchroc.errors import Conflict, Forbidden, SearchrocError
from searchroc.reports.scoring import (
    Spaces,
    as_replacement_of,
    catalogue_for,
    differences,
    score_report,
    was_migrated,
    with_max_grade,
    without_future_date,
)
from searchroc.schemas.reports import Report
from searchroc.storage import credentials, reports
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
    version: int | None = None
    """Of a replacement. One that is lower than the stored report's came late, and is dropped."""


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
            writer = ReportWriter(connection, name)
            space = self._spaces.of(connection, writer.collection)
            catalogue = catalogue_for(connection, writer.collection.id, everything)
            known = reports.by_id(connection, writer.collection.id, {each.id for each in everything if each.id})
            for submission in submissions:
                try:
                    rows = self._check(connection, submission, space, catalogue, known)
                except SearchrocError as error:
                    results.append(error)
                else:
                    results.append(_record(rows, writer, known, submission))
            collection = writer.finish()
        self.reports_created += collection.last_seq - writer.collection.last_seq
        return [each if isinstance(each, SearchrocError) else Accepted(collection, *each) for each in results]

    def _check(
        self,
        connection: Connection,
        submission: Submission,
        space: Space,
        catalogue: Mapping[str, str],
        known: Mapping[str, Stored],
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
                    _check_may_reuse_id(connection, row, old, submission)
            except SearchrocError as error:
                raise _at_index(error, index) if submission.is_batch else error from None
            rows.append(row if submission.version is None else row._replace(version=submission.version))
        return rows


def _check_may_reuse_id(connection: Connection, new: ReportRow, old: ReportRow, submission: Submission) -> None:
    # Before comparing, so that the answer says nothing about another caller's report.
    caller = submission.caller
    # A search page whose key was replaced must still be able to change its readers' answers.
    is_foreign = caller.is_public and caller.key_id != old.submitted_by
    if is_foreign and not credentials.is_revoked_submit_key(connection, old.submitted_by):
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


def _supersedes(new: ReportRow, old: ReportRow, caller: Caller) -> bool:
    if new.version is not None and new.version != old.version:
        return new.version > (old.version or 0)
    return bool(differences(new, old, is_public=caller.is_public))


def _record(
    rows: list[ReportRow], writer: ReportWriter, known: dict[str, Stored], submission: Submission
) -> tuple[list[ReportRow], list[bool]]:
    created = []
    for row in rows:
        old = known.get(row.id)
        if old is None:
            known[row.id] = writer.add(with_max_grade(row))
        elif submission.may_replace and _supersedes(row, old.row, submission.caller):
            known[row.id] = writer.replace(old, with_max_grade(as_replacement_of(row, old.row)))
        created.append(old is None)
    return [known[row.id].row for row in rows], created
