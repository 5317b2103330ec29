"""The simulated library's search: a page with the widget on it, and the same results as JSON for `searchroc run`."""

from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import JSONResponse

from searchroc.access.keys import DEMO_COLLECTION
from searchroc.collections import read_collection
from searchroc.dashboard.routing import render, router
from searchroc.dashboard.view import filled_in, parse
from searchroc.demo.catalogue import SAMPLE_QUERIES
from searchroc.demo.engine import Choice, search_demo
from searchroc.errors import Forbidden, NotFound
from searchroc.schemas.base import PageSize, Text
from searchroc.web.context import RequestContext
from searchroc.web.routing import GuardedRoute, needs

_ENGINE = "demo-page"


class _Search(Choice):
    q: Text = ""
    limit: PageSize = 10


@router.get("/demo")
@needs("view")
async def demo_page(request: RequestContext) -> Response:
    _check_is_open(request)
    keys_required = (await request.runtime.gate.known_keys()).required
    return await request.workload.analyse(_page, request, request.service.keys.demo_key if keys_required else None)


@needs("view")
async def demo_json(request: RequestContext, params: Annotated[_Search, Query()]) -> Response:
    _check_is_open(request)
    found = await request.analyse(search_demo, params.q, params.chosen(), params.limit)
    return JSONResponse(found.model_dump())


# Its caller is a program, so a refusal is a JSON problem and not a page.
router.add_api_route("/demo/search", demo_json, route_class_override=GuardedRoute)


def _check_is_open(request: RequestContext) -> None:
    if not request.service.settings.demo:
        raise NotFound("this search is part of the demo; start the service with `searchroc serve --demo`")
    if not request.caller.may_touch(DEMO_COLLECTION):
        raise Forbidden("this key is limited to another collection")


def _page(request: RequestContext, widget_key: str | None) -> Response:
    search = parse(_Search, filled_in(request.query_params))
    context = {
        "collection": read_collection(request.service, DEMO_COLLECTION),
        "query": search.q.strip(),
        "found": search_demo(request.service, search.q, search.chosen(), search.limit),
        "samples": SAMPLE_QUERIES,
        "engine": _ENGINE,
        "widget_key": widget_key,
    }
    return render(request, "demo.html", context)
