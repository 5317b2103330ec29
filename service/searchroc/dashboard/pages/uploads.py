"""The forms that import records, judgements and searches; a collection's past imports, and taking one back."""

from typing import Any

from searchroc.dashboard.forms import Form, post
from searchroc.dashboard.page import page, previewed
from searchroc.dashboard.view import Context, View, page_path
from searchroc.evaluation.searches.recording import import_search_file
from searchroc.imports.documents import import_document_file
from searchroc.imports.reports import import_report_file
from searchroc.imports.undo import list_imports, undo_import
from searchroc.limits import UNDO_DAYS
from searchroc.schemas.base import Input
from searchroc.schemas.files import IMPORTED, DocumentImportOptions, ReportImportOptions, UndoParams
from searchroc.schemas.reports import ImportId, PageParams
from searchroc.schemas.searches import SearchImportOptions
from searchroc.web.context import RequestContext

_PAGE_SIZE = 20


@previewed("upload-catalogue", "manage", DocumentImportOptions)
def upload_catalogue(request: RequestContext, form: Form, name: str, options: DocumentImportOptions) -> object:
    return import_document_file(request.service, name, options, form.file("file"), request.caller)


@previewed("upload-judgements", "judge", ReportImportOptions)
def upload_judgements(request: RequestContext, form: Form, name: str, options: ReportImportOptions) -> object:
    topics, run = (form.file(part) if part in form.files else None for part in ("topics", "run"))
    return import_report_file(request.service, name, options, form.file("file"), topics, run, request.caller)


@previewed("upload-searches", "judge", SearchImportOptions)
def upload_searches(request: RequestContext, form: Form, name: str, options: SearchImportOptions) -> object:
    clicks = form.file("clicks") if "clicks" in form.files else None
    return import_search_file(request.service, name, options, form.file("file"), clicks, request.caller)


class _OneImport(Input):
    import_id: ImportId


@page("imports", {"cursor": PageParams}, shows="other")
def imports_page(view: View) -> Context:
    return {"answer": view.ask(list_imports, limit=_PAGE_SIZE), "days": UNDO_DAYS, "nouns": IMPORTED}


@post(page_path("{name}", "imports"), "judge", imports_page, heavy=True)
def undo(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    import_id, params = form.read(_OneImport).import_id, UndoParams(dry_run=form.is_preview)
    return {"undone": undo_import(request.service, name, import_id, params, request.caller)}
