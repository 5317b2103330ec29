"""What the imports of reports and of documents share: counting rows, and dealing with bad ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from searchroc import limits
from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.errors import Conflict, Fault, InvalidInput, SearchrocError
from searchroc.formats.reading import Reading
from searchroc.schemas.base import Note
from searchroc.schemas.files import ImportOptions, ImportSummary
from searchroc.schemas.problems import FaultOut
from searchroc.storage import imports
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import CollectionRow

T = TypeVar("T")


def check_not_redefined(now: CollectionRow, as_read: CollectionRow) -> None:
    if (now.id, now.space_revision) != (as_read.id, as_read.space_revision):
        raise Conflict("the collection was redefined while the file was read. Nothing was stored; import it again")


@dataclass
class Tally:
    options: ImportOptions
    caller: Caller = LOCAL_OPERATOR
    import_id: int | None = None
    created: int = 0
    replaced: int = 0
    removed: int = 0
    duplicates: int = 0
    pending: int = 0
    scored: int = 0
    bad: int = 0
    faults: list[Fault] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def good_rows(self, reading: Reading[T]) -> Iterator[tuple[int, T]]:
        for row in reading.rows:
            if isinstance(row, Fault):
                self.reject(row)
            else:
                yield row

    def reject(self, fault: Fault) -> None:
        self.bad += 1
        if len(self.faults) < limits.LISTED_ERRORS:
            self.faults.append(fault)
        elif self.options.on_error == "fail":
            self.fail_if_bad()

    def reject_line(self, line: int, error: SearchrocError) -> None:
        fault = error.faults[0] if error.faults else Fault(error.detail)
        self.reject(replace(fault, line=line, column=fault.field))

    def fail_if_bad(self) -> None:
        if not self.bad or self.options.on_error == "skip":
            return
        faults = sorted(self.faults, key=lambda fault: fault.line or 0)
        count = f"Over {len(faults)}" if self.bad > len(faults) else self.bad
        others = f" {count} rows are bad in all." if self.bad > 1 else ""
        raise InvalidInput(
            f"{str(faults[0]).rstrip('.')}.{others} Nothing was stored; mend the file, or keep the good rows "
            "with `on_error=skip`",
            faults=faults,
        )

    def begin_writing(
        self,
        writer: ReportWriter,
        as_read: CollectionRow,
        kind: imports.Kind,
        draft: imports.ImportRow | None = None,
        **described: str | None,
    ) -> imports.ImportRow:
        """Enters the import in the log, unless the collection is no longer the one that the file was read for."""
        check_not_redefined(writer.collection, as_read)
        entry = imports.begin(writer.connection, writer.collection, kind, draft, key_id=self.caller.key_id, **described)
        self.import_id = entry.id
        return entry

    def summary(self, reading: Reading[Any]) -> ImportSummary:
        return ImportSummary(
            import_id=self.import_id,
            removed=self.removed,
            format=reading.format,
            encoding=reading.encoding,
            dry_run=self.options.dry_run,
            created=self.created,
            replaced=self.replaced,
            duplicates=self.duplicates,
            pending=self.pending,
            scored=self.scored,
            skipped=self.bad + reading.unjudged + reading.left_out,
            errors=[FaultOut.model_validate(each) for each in sorted(self.faults, key=lambda fault: fault.line or 0)],
            notes=[*reading.notes, *self.notes],
            preview=reading.preview,
            columns=reading.columns,
            ignored_columns=reading.ignored_columns,
        )
