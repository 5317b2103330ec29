"""Routes that import and export files, list imports and take one back."""

from fastapi.responses import StreamingResponse

from searchroc.api.transfers import received_files, upload_schema
from searchroc.imports import undo
from searchroc.imports.documents import import_document_file
from searchroc.imports.reports import import_report_file
from searchroc.reports import records
from searchroc.schemas.files import (
    DocumentImportOptions,
    ExportOptions,
    ImportPage,
    ImportSummary,
    ReportImportOptions,
    Undone,
    UndoParams,
)
from searchroc.schemas.reports import ImportId, PageParams
from searchroc.web.context import RequestContext
from searchroc.web.routing import InQuery, example, guarded_router, needs

router = guarded_router("/v1/collections/{name}", "Files")

_EXPORTS = {"jsonl": ("application/x-ndjson", "jsonl"), "csv": ("text/csv", "csv"), "trec": ("text/plain", "qrels")}


@router.post("/reports/import", openapi_extra=upload_schema("topics", "run"))
@needs("staff")
@example(body="query,document_id,relevant\ndiabetes diagnosis,doc-00001,yes\ncoral reefs,doc-00001,no\n")
async def import_reports(name: str, params: InQuery[ReportImportOptions], request: RequestContext) -> ImportSummary:
    """A table, JSON, TREC, BEIR, or judgements of Quepid, RRE or OpenSearch; all or nothing, and safe to repeat.

    TREC qrels go as multipart, with `topics` and optionally `run`. A staff key imports only with `origin=staff`.
    """
    async with received_files(request, "topics", "run") as (file, [topics, run]):
        return await request.run_import(import_report_file, name, params, file, topics, run, request.caller)


@router.post("/documents/import", openapi_extra=upload_schema())
@needs("admin")
@example(body="id,title,keywords\nexample-2,Coral reefs in warming seas,Corals; Climate\n")
async def import_documents(name: str, params: InQuery[DocumentImportOptions], request: RequestContext) -> ImportSummary:
    """A table, JSON, MARC 21, UNIMARC or Dublin Core, perhaps gzipped; all or nothing, and safe to repeat."""
    async with received_files(request) as (file, _):
        return await request.run_import(import_document_file, name, params, file, request.caller)


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type, _ in _EXPORTS.values()}}},
)
@needs("read")
def export_reports(name: str, params: InQuery[ExportOptions], request: RequestContext) -> StreamingResponse:
    """Every report, or those that meet the filters. CSV and JSON Lines import back into an equal collection."""
    media_type, extension = _EXPORTS[params.format]
    headers = {"Content-Disposition": f'attachment; filename="{name}.{extension}"'}
    return StreamingResponse(
        records.export_reports(request.service, name, params), headers=headers, media_type=media_type
    )


@router.get("/imports")
@needs("read")
def list_imports(name: str, params: InQuery[PageParams], request: RequestContext) -> ImportPage:
    """Of reports, documents, searches, query sets and runs; the latest first."""
    return undo.list_imports(request.service, name, params)


@router.delete("/imports/{id}")
@needs("staff")
@example(id=1, dry_run=True)
async def undo_import(name: str, id: ImportId, params: InQuery[UndoParams], request: RequestContext) -> Undone:
    """Removes what the import created and restores what it replaced, all or nothing. Staff may undo their own."""
    return await request.store(undo.undo_import, name, id, params, request.caller)
