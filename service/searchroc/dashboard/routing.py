"""Routes whose answers and refusals are pages, which a browser will treat strictly."""

from collections.abc import Callable
from http import HTTPStatus
from inspect import getmembers, isfunction
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from searchroc import __version__, wording
from searchroc.dashboard import markup, phrases, receipts, verdicts
from searchroc.dashboard.plotting.sketch import PLOTS
from searchroc.dashboard.view import TICKET, address_of
from searchroc.errors import SearchrocError, TryLater, Unauthenticated
from searchroc.measures import any_measure
from searchroc.web.access import NOBODY, SESSION_COOKIE, Need, is_https
from searchroc.web.context import RequestContext
from searchroc.web.problems import status_of
from searchroc.web.routing import GuardedRoute, needs

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # With no-referrer, a browser would send the sign-in form with the Origin "null".
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
TEMPLATES = Environment(
    loader=PackageLoader("searchroc.dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
# Every function of these two modules is a filter.
TEMPLATES.filters |= dict(getmembers(wording, isfunction) + getmembers(phrases, isfunction))
TEMPLATES.filters |= {
    "number": "{:,}".format,
    "measure": any_measure,
    "choices": lambda names: [(name, name) for name in names],
}
TEMPLATES.globals |= {"PLOTS": PLOTS, "verdicts": verdicts}


def download_headers(filename: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{filename}"', "Cache-Control": "no-store"}


def set_cookie(request: RequestContext, response: Response, name: str, value: str, seconds: int) -> None:
    """An empty value removes it."""
    secure = is_https(request, request.service.settings.trusted_proxies)
    # Lax, so that a link in an email opens the page.
    response.set_cookie(name, value, max_age=seconds if value else 0, httponly=True, samesite="lax", secure=secure)


def render(request: RequestContext, template: str, context: dict[str, Any], status: int = 200) -> HTMLResponse:
    scheme = "https" if is_https(request, request.service.settings.trusted_proxies) else "http"
    site = {
        "origin": f"{scheme}://{request.headers.get('host', 'localhost')}",
        "has_demo": request.service.settings.demo,
        "has_keys": request.service.keys.seen_required,
        "signed_in": status != 401 and SESSION_COOKIE in request.cookies,
        "caller": getattr(request, "caller", NOBODY),  # a refused request has none
        "version": __version__,
    }
    # What a form that was sent leaves for its page.
    sent: dict[str, Any] = {"complaint": None, "entered": {}, "outcome": {}, "notice": ""}
    sent |= getattr(request.state, "sent", {})
    page = TEMPLATES.get_template(template).render(sent | context, site=site)
    address = getattr(request.state, "address", None) or _own_address(request)
    return HTMLResponse(markup.in_the_forms_words(markup.with_tokens(page, address)), status, _HEADERS)


def _own_address(request: RequestContext) -> str:
    return address_of(quote(request.scope["path"]), {**request.query_params, TICKET: None})


ShowPage = Callable[..., Response]
_HEADINGS = {
    403: "You cannot open this",
    404: "Not found",
    422: "Something in the address or the form is wrong",
    503: "Try again in a moment",
}


class PageRoute(GuardedRoute):
    def check_parameters(self, request: RequestContext) -> None:
        """A page checks its own, once it has dropped a form's empty fields."""

    def refuse(self, request: RequestContext, error: SearchrocError) -> Response:
        if isinstance(error, Unauthenticated):
            return sign_in_form(request, _way_back(request))
        status = status_of(error)
        context = {
            "heading": _HEADINGS.get(status, HTTPStatus(status).phrase),
            "detail": error.detail,
            "plain_path": quote(request.scope["path"]) if status == 422 and request.query_params else None,
        }
        response = render(request, "error.html", context, status)
        if isinstance(error, TryLater):
            response.headers["Retry-After"] = str(error.retry_after)
        return response


def _way_back(request: RequestContext) -> str:
    """The page that was asked for, or the one whose form was sent."""
    if request.method == "POST":
        return "/" + "".join(request.headers.get("referer", "").split("/", 3)[3:])
    query = request.scope["query_string"].decode("latin-1")
    return quote(request.scope["path"]) + (f"?{query}" if query else "")


def sign_in_form(request: RequestContext, destination: str, complaint: str | None = None) -> Response:
    response = render(request, "sign_in.html", {"destination": destination, "complaint": complaint}, 401)
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


# Every module in pages/ adds its routes here.
router = APIRouter(route_class=PageRoute, include_in_schema=False)


def get(path: str, need: Need = "view") -> Callable[[ShowPage], ShowPage]:
    """Serves a function of the request and the path's parameters, in a worker thread."""

    def add(show: ShowPage) -> ShowPage:
        @router.get(path)
        @needs(need)
        async def endpoint(request: RequestContext) -> Response:
            return await request.workload.analyse(_with_receipt, request, show)

        return show

    return add


def _with_receipt(request: RequestContext, show: ShowPage) -> Response:
    """The page, with the result of the form that led to it. A bookmark outlives that, and shows the page alone."""
    ticket = request.query_params.get(TICKET)
    receipt = receipts.awaited(request.service.database, ticket) if ticket else None
    if receipt is None or receipt.key_id != request.caller.key_id:
        return show(request, *request.path_params.values())
    if receipt.page:
        return HTMLResponse(receipt.page, headers=_HEADERS)
    complaint = SearchrocError(receipt.complaint, faults=receipt.faults) if receipt.complaint else None
    request.state.sent = {"complaint": complaint, "entered": receipt.entered, "notice": receipt.notice}
    response = show(request, *request.path_params.values())
    response.status_code = max(response.status_code, receipt.status)
    return response
