"""Setting and removing the named scores of stored reports, and of the versions that an undo would restore."""

from sqlalchemy import ColumnElement, Table

from searchroc import limits
from searchroc.errors import InvalidInput, LimitExceeded
from searchroc.schemas.scores import ScoreBatch, ScoresChanged
from searchroc.service import Service
from searchroc.storage import earlier_versions, reports
from searchroc.storage.bulk import chunks
from searchroc.storage.earlier_versions import Scores
from searchroc.storage.report_writer import ReportWriter
from searchroc.storage.rows import pack_scores, unpack_scores
from searchroc.storage.tables import earlier_reports
from searchroc.storage.tables import reports as reports_table


def set_scores(service: Service, name: str, batch: ScoreBatch) -> ScoresChanged:
    """All or none."""
    with service.database.writing() as connection:
        writer = ReportWriter(connection, name)
        stored = reports.by_id(connection, writer.collection.id, {each.id for each in batch.reports})
        sent: dict[str, dict[str, float]] = {}
        for index, each in enumerate(batch.reports):
            if each.id not in stored and not batch.skip_unknown:
                problem = f"no report has the id {each.id!r}; correct it, or give `skip_unknown=true`"
                raise InvalidInput.at(f"reports[{index}].id", problem)
            earlier = sent.setdefault(each.id, {})
            if any(earlier.setdefault(key, value) != value for key, value in each.scores.items()):
                raise InvalidInput.at(f"reports[{index}].scores", f"an earlier entry gives {each.id!r} another value")
        changed = 0
        for report_id, old in stored.items():
            scores = unpack_scores(old.row.scores) | sent[report_id]
            if len(scores) > limits.SCORES_A_REPORT:
                most = limits.SCORES_A_REPORT
                raise LimitExceeded(f"the report {report_id!r} would pass the limit of {most} scores; delete one first")
            if (packed := pack_scores(scores)) != old.row.scores:
                writer.replace(old, old.row._replace(scores=packed))
                changed += 1
        for ids in chunks(stored):
            versions = earlier_versions.of_same_result(ids)
            earlier_versions.change_scores(
                connection, writer.collection.id, versions, lambda report_id, old: _with_room(old, sent[report_id])
            )
        writer.finish()
    return ScoresChanged(changed=changed, unchanged=len(stored) - changed, unknown=len(sent) - len(stored))


def _with_room(old: Scores, new: Scores) -> Scores:
    return old | new if len(old | new) <= limits.SCORES_A_REPORT else old


def _without(scores: Scores, key: str) -> Scores:
    return {other: value for other, value in scores.items() if other != key}


def _has(table: Table, key: str) -> ColumnElement[bool]:
    return table.c.scores.contains(f'"{key}":', autoescape=True)


def delete_score(service: Service, name: str, key: str) -> None:
    """From every report, in one transaction, so that no old value is left beside those that replace it."""
    with service.database.writing() as connection:
        writer = ReportWriter(connection, name)
        for page in reports.all_that(connection, writer.collection.id, _has(reports_table, key)):
            for old in page:
                others = _without(unpack_scores(old.row.scores), key)
                writer.replace(old, old.row._replace(scores=pack_scores(others)))
            writer.flush()
        versions = _has(earlier_reports, key)
        earlier_versions.change_scores(connection, writer.collection.id, versions, lambda _, old: _without(old, key))
        writer.finish()
