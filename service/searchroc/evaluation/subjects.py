"""All that is known of one query, or of one record."""

import numpy as np

from searchroc.analyses.cautions.selection import selection_notes
from searchroc.analyses.failures.answered import Answered, select_by_words
from searchroc.analyses.failures.judged import SelectedReports
from searchroc.descriptors.wordings import as_line, as_typed, wording_of
from searchroc.evaluation.latest_runs import query_in_runs, record_in_runs
from searchroc.reports.records import read_report
from searchroc.schemas.answered import QueryDetail, RecordDetail
from searchroc.schemas.base import Note
from searchroc.schemas.documents import Record
from searchroc.schemas.parameters import OneRecord, QueryDetailParams
from searchroc.service import Service
from searchroc.stats.arrays import Bools
from searchroc.storage import documents
from searchroc.storage.report_details import NONE, ReportDetails, text_keys
from searchroc.storage.runs import document_keys

# The other notes are about the whole selection's figures.
_APT_NOTES = ("simulated_data", "unknown_engine", "mixed_engines")


def query_detail(service: Service, name: str, params: QueryDetailParams) -> QueryDetail:
    query, query_id = params.query, params.query_id
    if params.report_id is not None:
        report = read_report(service, name, params.report_id)
        query, query_id = as_typed(report.query), report.query_id
    selected, notes = select_by_words(service, name, params)
    reports = SelectedReports.of(selected)
    judged = reports.judged(np.flatnonzero(_on_query(reports.details, query, query_id).take(reports.rows)))
    # Its reports with and without the id are on the same results.
    answered = Answered(judged, np.unique(judged.detail("document"), return_inverse=True)[1])
    page = answered.page(params, answered.best_ranks(), -answered.answer_counts())
    set_wording, runs = query_in_runs(service, name, query, query_id)
    if query is None:
        query = page["items"][0].query if page["items"] else set_wording
    settled = reports.selected.echo(query=query and as_line(query, 2_000), query_id=query_id)
    return QueryDetail(**settled, **page, runs=runs, notes=_notes(reports) + notes)


def _on_query(details: ReportDetails, query: str | None, query_id: str | None) -> Bools:
    """By `query_id` where both sides have one, and otherwise by wording."""

    def has(column: str, text: str | None) -> Bools:
        if text is None or (number := details.numbers_of(column, text_keys([text]))[0]) == NONE:
            return np.zeros(details.columns.length, bool)
        return np.asarray(details[column] == number)

    by_wording = has("wording", query and wording_of(query))
    return by_wording if query_id is None else has("query_id", query_id) | by_wording & (details["query_id"] == NONE)


def record_detail(service: Service, name: str, params: OneRecord) -> RecordDetail:
    selected, notes = select_by_words(service, name, params)
    reports = SelectedReports.of(selected)
    on_record = reports.details["document"] == document_keys([params.id])[0]
    judged = reports.judged(np.flatnonzero(on_record.take(reports.rows)))
    answered = Answered(judged, judged.pair)
    with service.database.reading() as connection:
        record = documents.records(connection, selected.snapshot.collection.id, [params.id]).get(params.id)
    title, runs = record_in_runs(service, name, params.id)
    return RecordDetail(
        **reports.selected.echo(),
        **answered.page(params, -answered.answer_counts()),
        record=record or Record(id=params.id, title=title or "", keywords=[]),
        in_catalogue=record is not None,
        runs=runs,
        notes=_notes(reports) + notes,
    )


def _notes(reports: SelectedReports) -> list[Note]:
    return [note for note in selection_notes(reports.selected, pending_counts=True) if note.code in _APT_NOTES]
