"""Routes that list imports and take one back."""

from typing import Annotated

from fastapi import Query

from searchroc.imports import undo
from searchroc.schemas.files import ImportPage, Undone, UndoParams
from searchroc.schemas.reports import ImportId, PageParams
from searchroc.web.context import RequestContext
from searchroc.web.routing import example, guarded_router, needs

router = guarded_router("/v1/collections/{name}", "Files")


@router.get("/imports")
@needs("read")
def list_imports(name: str, params: Annotated[PageParams, Query()], request: RequestContext) -> ImportPage:
    """Of reports, documents, searches, query sets and runs; the latest first."""
    return undo.list_imports(request.service, name, params)


@router.delete("/imports/{id}")
@needs("staff")
@example(id=1, dry_run=True)
async def undo_import(
    name: str, id: ImportId, params: Annotated[UndoParams, Query()], request: RequestContext
) -> Undone:
    """Removes what the import created and restores what it replaced, all or nothing. Staff may undo their own."""
    with request.workload.admitted():
        return await request.workload.run_import(undo.undo_import, request.service, name, id, params, request.caller)
