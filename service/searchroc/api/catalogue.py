"""Routes for the catalogue."""

from fastapi import Response

from searchroc.catalogue import documents as catalogue
from searchroc.catalogue.candidates import find_candidates
from searchroc.catalogue.causes import find_matches
from searchroc.schemas.base import Identifier
from searchroc.schemas.documents import (
    Candidates,
    CandidateSearch,
    Document,
    Lookup,
    Matches,
    MatchParams,
    RecordList,
    StoredDocument,
)
from searchroc.web.context import RequestContext, answer
from searchroc.web.routing import InQuery, example, guarded_router, needs

router = guarded_router("/v1/collections/{name}", "Catalogue")


@router.put(
    "/documents/{id:path}",
    responses={
        200: {"model": StoredDocument, "description": "Replaced."},
        201: {"model": StoredDocument, "description": "Created."},
    },
)
@needs("admin")
@example(id="example-1", body={"title": "Salt tolerance in rice", "keywords": ["Saline soils", "Rice"]})
def put_document(name: str, id: Identifier, body: Document, request: RequestContext) -> Response:
    """Scores the reports that waited for it. Reports already scored do not change."""
    document, created = catalogue.put_document(request.service, name, id, body)
    return answer(document, created=created)


@router.get("/documents/{id:path}")
@needs("read")
@example(id="doc-00001")
def get_document(name: str, id: Identifier, request: RequestContext) -> StoredDocument:
    """With its descriptors."""
    return catalogue.read_document(request.service, name, id)


@router.post("/documents/lookup")
@needs("read")
@example(body={"ids": ["doc-00001", "doc-00002"]})
def look_up_documents(name: str, body: Lookup, request: RequestContext) -> RecordList:
    """The records with these ids, in their order. Ids that the catalogue lacks are left out."""
    return catalogue.look_up_documents(request.service, name, body)


@router.delete("/documents/{id:path}", status_code=204)
@needs("admin")
@example(id="example-1")
def delete_document(name: str, id: Identifier, request: RequestContext) -> None:
    """Reports already scored against it do not change."""
    catalogue.delete_document(request.service, name, id)


@router.post("/candidates")
@needs("read")
@example(body={"query": "soil salinity rice", "threshold": 0.7, "limit": 5})
async def candidates(name: str, body: CandidateSearch, request: RequestContext) -> Candidates:
    """The documents within the threshold of a query, nearest first."""
    return await request.analyse(find_candidates, name, body)


@router.get("/matches")
@needs("read")
@example(query="soil salinity rice", limit=3)
async def get_matches(name: str, params: InQuery[MatchParams], request: RequestContext) -> Matches:
    """The records that have a query's words, in any field, and why an engine might find none."""
    return await request.analyse(find_matches, name, params)
