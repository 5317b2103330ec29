"""The stored reports, chosen by filters, and one report's score explained by its descriptors."""

from typing import Any

from fastapi import Response
from starlette.responses import StreamingResponse

from searchroc.dashboard.forms import Form, post
from searchroc.dashboard.page import page
from searchroc.dashboard.routing import download_headers, get
from searchroc.dashboard.view import Context, View, filled_in, page_path, parse
from searchroc.errors import InvalidInput
from searchroc.measures import any_measure, value_of
from searchroc.reports.erasure import erase_reports
from searchroc.reports.records import count_reports, export_reports, list_reports, read_report
from searchroc.schemas.base import Identifier, Period, field_names
from searchroc.schemas.files import ExportOptions
from searchroc.schemas.reports import Erasure, ReportFilters, ReportPageParams
from searchroc.stats.measures import MEASURES
from searchroc.web.context import RequestContext

_PAGE_SIZE = 25
_OWN_FILTERS = [name for name in ReportFilters.model_fields if name not in Period.model_fields]


@page("reports", dict.fromkeys([*_OWN_FILTERS, "cursor"], ReportPageParams), shows="other")
def reports_page(view: View) -> Context:
    return {
        "answer": view.ask(list_reports, limit=_PAGE_SIZE, newest_first=True),
        "total": count_reports(view.service, view.name, view.params(ReportFilters)),
    }


@get(page_path("{name}", "export"))
def export(request: RequestContext, name: str) -> Response:
    options = parse(ExportOptions, filled_in(request.query_params))
    headers = download_headers(f"{name}.{options.format}")
    return StreamingResponse(export_reports(request.service, name, options), 200, headers, "application/octet-stream")


@post(page_path("{name}", "reports"), "manage", reports_page, heavy=True)
def erase(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    """The filters are in the address. It erases only if they still select as many reports as the dry run said."""
    filters = {
        name: value for name, value in filled_in(request.query_params).items() if name in field_names(ReportFilters)
    }
    if not filters:
        raise InvalidInput("choose at least one filter, to say which reports to erase")
    dry_run = erase_reports(request.service, name, parse(Erasure, filters | {"dry_run": True}))
    if form.is_preview or form.fields.get("expected") != str(dry_run.erased):
        return {"erased": dry_run, "has_changed": not form.is_preview}
    return {"erased": erase_reports(request.service, name, parse(Erasure, filters))}


@page("report", {"id": Identifier}, shows="other")
def report_page(view: View) -> Context:
    report = None if view.options.id is None else read_report(view.service, view.name, view.options.id)
    # Descriptors do not explain a stored score.
    is_explained = any_measure(view.options.measure or view.collection.measure).is_counted
    measure = view.measure if is_explained else any_measure(view.collection.measure)
    chosen = view.threshold if is_explained else None
    threshold = view.collection.threshold if chosen is None else chosen
    if report is None or (dissimilarity := value_of(measure, report)) is None:
        return {"report": report}
    query, document = set(report.descriptors.query), set(report.descriptors.document or [])
    return {
        "report": report,
        "shared": sorted(query & document),
        "query_only": sorted(query - document),
        "document_only": sorted(document - query),
        "measure": measure,
        "dissimilarity": dissimilarity,
        "matches": measure.matches(dissimilarity, threshold),
        "threshold": threshold,
        "measures": MEASURES,
    }
