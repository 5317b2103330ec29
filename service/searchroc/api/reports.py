"""Routes for reports."""

from typing import Annotated, Any

from fastapi import Body, Response

from searchroc import limits
from searchroc.reports import erasure
from searchroc.reports import records as reports
from searchroc.schemas.base import Identifier
from searchroc.schemas.reports import (
    Acknowledgement,
    BatchReceipt,
    Erased,
    Erasure,
    Receipt,
    Replacement,
    Report,
    ReportDetail,
    ReportPage,
    ReportPageParams,
)
from searchroc.web.context import RequestContext, answer
from searchroc.web.routing import InQuery, example, guarded_router, needs

router = guarded_router("/v1/collections/{name}", "Reports")

_REPORT = {"query": "soil salinity rice", "document": ["Salt tolerance in rice", "Saline soils"], "relevant": True}
_BY_ID = {"query": "diabetes diagnosis", "document_id": "doc-00001", "relevant": True, "rank": 1, "engine": "live"}
_STORED: dict[int | str, dict[str, Any]] = {
    201: {"model": Receipt | Acknowledgement, "description": "Stored. A submit key is told the id alone."},
    200: {"model": Receipt | Acknowledgement, "description": "The id was known: a retry, or a replacement."},
}


@router.post("/reports", status_code=201, responses=_STORED)
@needs("submit")
@example(body={"id": "example-1", **_REPORT})
async def post_report(name: str, body: Report, request: RequestContext) -> Response:
    """Answers once the report is on disk. The same `id` again is a safe retry; with other content, a 409."""
    receipt, created = await reports.store_report(request.service, name, body, request.caller)
    return answer(receipt, created=created)


@router.put("/reports/{id:path}", responses=_STORED)
@needs("submit")
@example(id="example-2", body=_BY_ID)
async def put_report(
    name: str, id: Identifier, body: Report, params: InQuery[Replacement], request: RequestContext
) -> Response:
    """Creates or replaces a report. It keeps its first time unless `reported_at` is given."""
    receipt, created = await reports.store_report(
        request.service, name, body, request.caller, replacing=id, version=params.version
    )
    return answer(receipt, created=created)


@router.post("/reports/batch")
@needs("staff", large_body=True)
@example(body=[_REPORT, _BY_ID])
async def post_batch(
    name: str, body: Annotated[list[Report], Body(max_length=limits.BATCH_REPORTS)], request: RequestContext
) -> BatchReceipt:
    """Stores all the reports or none."""
    return await reports.store_batch(request.service, name, body, request.caller)


@router.get("/reports")
@needs("read")
def list_reports(name: str, params: InQuery[ReportPageParams], request: RequestContext) -> ReportPage:
    """Those that meet the filters, in order of arrival. Follow `next`: a page of large reports is shorter."""
    return reports.list_reports(request.service, name, params)


@router.get("/reports/{id:path}")
@needs("read")
@example(id="simulated-000001")
def get_report(name: str, id: Identifier, request: RequestContext) -> ReportDetail:
    """With its descriptors, its counts, and its dissimilarity under every measure."""
    return reports.read_report(request.service, name, id)


@router.delete("/reports/{id:path}", status_code=204)
@needs("admin")
@example(id="example-2")
def delete_report(name: str, id: Identifier, request: RequestContext) -> None:
    """The analyses reflect it at once."""
    reports.delete_report(request.service, name, id)


@router.post("/erase", response_model_exclude_defaults=True)
@needs("admin")
@example(body={"reporter": "a-reader-who-asked"})
def erase_reports(name: str, body: Erasure, request: RequestContext) -> Erased:
    """Erases the reports that meet every filter, for good. Filters go in the body to stay out of proxies' logs."""
    return erasure.erase_reports(request.service, name, body)
