"""Whose answer a report is, and the scale of its grade. Both are settled here, on arrival, and stored."""

from searchroc.schemas.judging import TOP_GRADE
from searchroc.schemas.reports import Report
from searchroc.storage.rows import ReportRow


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
