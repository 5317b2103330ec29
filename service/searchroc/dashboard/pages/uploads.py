"""The forms that take a file, a collection's past imports, and taking one back."""

from typing import Any

from searchroc.dashboard.forms import Form, option_fields, post
from searchroc.dashboard.page import page
from searchroc.dashboard.view import Context, View, page_path
from searchroc.imports.documents import import_document_file
from searchroc.imports.reports import import_report_file
from searchroc.imports.undo import list_imports, undo_import
from searchroc.limits import UNDO_DAYS
from searchroc.schemas.base import Input
from searchroc.schemas.files import IMPORTED, DocumentImportOptions, ReportImportOptions, UndoParams
from searchroc.schemas.reports import ImportId, PageParams
from searchroc.web.context import RequestContext


@page("upload-catalogue", {}, shows="other", form_for="admin")
def catalogue_page(_view: View) -> Context:
    return {"options": option_fields(DocumentImportOptions)}


@post(page_path("{name}", "upload-catalogue"), "manage", catalogue_page, heavy=True)
def upload_catalogue(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    options = form.read(DocumentImportOptions, dry_run=form.is_preview, label=form.label)
    return {"summary": import_document_file(request.service, name, options, form.file("file"), request.caller)}


@page("upload-judgements", {}, shows="other", form_for="staff")
def judgements_page(_view: View) -> Context:
    return {"options": option_fields(ReportImportOptions)}


@post(page_path("{name}", "upload-judgements"), "judge", judgements_page, heavy=True)
def upload_judgements(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    options = form.read(ReportImportOptions, dry_run=form.is_preview, label=form.label)
    topics, run = (form.file(part) if part in form.files else None for part in ("topics", "run"))
    return {
        "summary": import_report_file(request.service, name, options, form.file("file"), topics, run, request.caller)
    }


_PAGE_SIZE = 20


class _OneImport(Input):
    import_id: ImportId


@page("imports", {"cursor": PageParams}, shows="other")
def imports_page(view: View) -> Context:
    return {"answer": view.ask(list_imports, limit=_PAGE_SIZE), "days": UNDO_DAYS, "nouns": IMPORTED}


@post(page_path("{name}", "imports"), "judge", imports_page, heavy=True)
def undo(request: RequestContext, form: Form, name: str) -> dict[str, Any]:
    import_id, params = form.read(_OneImport).import_id, UndoParams(dry_run=form.is_preview)
    return {"undone": undo_import(request.service, name, import_id, params, request.caller)}
