"""Routes for collections."""

from searchroc import collections
from searchroc.catalogue import reanalysis
from searchroc.schemas.collections import (
    Collection,
    CollectionChange,
    CollectionList,
    NewCollection,
    Reanalysis,
    ReanalysisOptions,
)
from searchroc.web.context import RequestContext
from searchroc.web.routing import example, guarded_router, needs

router = guarded_router("/v1/collections", "Collections")


@router.post("", status_code=201)
@needs("admin", large_body=True)
@example(body={"name": "example", "analyzer": "english"})
def create_collection(body: NewCollection, request: RequestContext) -> Collection:
    """A collection is one catalogue with its reports."""
    return collections.create_collection(request.service, body, request.caller)


@router.get("")
@needs("read")
def list_collections(request: RequestContext) -> CollectionList:
    """Those that the key may read, by name."""
    return collections.list_collections(request.service, request.caller)


@router.get("/{name}")
@needs("read")
def get_collection(name: str, request: RequestContext) -> Collection:
    """Its settings, and how many reports and documents it holds."""
    return collections.read_collection(request.service, name)


@router.patch("/{name}")
@needs("admin", large_body=True)
@example(name="example", body={"measure": "ochiai", "threshold": 0.7})
def update_collection(name: str, body: CollectionChange, request: RequestContext) -> Collection:
    """Adopts a measure and threshold, or sets how long reports are kept."""
    return collections.change_collection(request.service, name, body, request.caller)


@router.delete("/{name}", status_code=204)
@needs("admin")
@example(name="example")
def delete_collection(name: str, request: RequestContext) -> None:
    """With all its reports and documents. It cannot be undone."""
    collections.delete_collection(request.service, name)


@router.post("/{name}/reanalyze")
@needs("admin")
@example(body={"analyzer": "unicode", "dry_run": True})
async def reanalyze(name: str, request: RequestContext, body: ReanalysisOptions | None = None) -> Reanalysis:
    """Applies the newest rules for words, or another analyzer, to every stored report; all or nothing."""
    return await request.store(reanalysis.reanalyze, name, body or ReanalysisOptions())
