"""The widget, and the dashboard's own static files."""

import re
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, Response
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from searchroc.web.context import RequestContext
from searchroc.web.routing import GuardedRoute, needs

_FILES = StaticFiles(packages=[("searchroc.dashboard", "static")])
_GZIP_REFUSED = re.compile(rb"gzip *; *q=0(?![.0]*[1-9])")  # which Starlette reads as an offer

# Every reader of the library fetches it, so its comments and indentation stay behind.
_WIDGET = re.sub(rb"(?m)^ +(//.*\n)?", b"", (Path(__file__).with_name("static") / "widget.js").read_bytes())
_WIDGET_HEADERS = {
    "ETag": f'"{sha256(_WIDGET).hexdigest()[:32]}"',
    "Cache-Control": "max-age=3600",
    "Cross-Origin-Resource-Policy": "cross-origin",
}


class _CompressedRoute(GuardedRoute):
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = _GZIP_REFUSED.search(dict(scope["headers"]).get(b"accept-encoding", b""))
        await (super().handle if refused else GZipMiddleware(super().handle))(scope, receive, send)


router = APIRouter(tags=["Widget"], route_class=_CompressedRoute, generate_unique_id_function=lambda route: route.name)


@router.get("/widget.js", response_class=Response, responses={200: {"content": {"text/javascript": {}}}})
@needs("public")
async def get_widget(request: RequestContext) -> Response:
    """The script that puts "Was this relevant? Yes / No" on each search result."""
    response = Response(_WIDGET, headers=_WIDGET_HEADERS, media_type="text/javascript")
    return (
        Response(None, 304, _WIDGET_HEADERS) if _FILES.is_not_modified(response.headers, request.headers) else response
    )


@router.get("/static/{file}", include_in_schema=False)
@needs("public")
async def get_static_file(file: str, request: RequestContext) -> Response:
    response = await _FILES.get_response(file, request.scope)
    response.headers["Cache-Control"] = "no-cache"
    return response
