"""Routes that take a form, each safe to send twice, and the fields that a form reads off the API's model.

A page gives its forms a token. A form that carries one is carried out once, and is answered with a redirection to a
page that shows its receipt. So a double click, a reload and Back all show the one result.
"""

import hashlib
import re
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO
from urllib.parse import parse_qsl, urlsplit

from anyio import to_thread
from fastapi import Request, Response
from pydantic import BaseModel
from starlette.datastructures import URL, FormData, UploadFile
from starlette.responses import RedirectResponse

from searchroc.dashboard import receipts
from searchroc.dashboard.markup import PAGE_FIELD, TOKEN_FIELD
from searchroc.dashboard.receipts import Receipt
from searchroc.dashboard.routing import PageRoute, ShowPage, router
from searchroc.dashboard.view import TICKET, Model, address_of, parse, selection_in
from searchroc.errors import DatabaseUnavailable, Forbidden, InvalidInput, SearchrocError
from searchroc.schemas.base import field_names
from searchroc.settings import MEGABYTE
from searchroc.web.access import Need
from searchroc.web.context import RequestContext
from searchroc.web.problems import status_of
from searchroc.web.routing import needs
from searchroc.web.workload import keeping_on_disk

_MOST_FIELDS, _MOST_FILES = 100, 5
# Browsers read "//host" and "/\host" as another site, and drop tabs and line breaks before they do.
_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]{0,4000}")

# A response, or facts for the form's page, whose template finds them in `outcome`.
Action = Callable[..., Response | dict[str, Any]]


@dataclass(frozen=True)
class Form:
    """What was filled in. A browser sends the empty fields too."""

    fields: dict[str, str]
    files: dict[str, UploadFile]

    @classmethod
    def of(cls, data: FormData) -> "Form":
        fields = {name: value for name, value in data.items() if isinstance(value, str) and value}
        files = {name: part for name, part in data.items() if isinstance(part, UploadFile) and part.filename}
        return cls(fields, files)

    @property
    def is_preview(self) -> bool:
        """Only the button under a preview stores."""
        return self.fields.get("step") != "store"

    def destination(self, default: str, field: str = "next") -> str:
        """The address in the field, if it is a page of this service."""
        return self.fields[field] if _LOCAL_PATH.fullmatch(self.fields.get(field, "")) else default

    @property
    def sent_from(self) -> str:
        return self.destination("/", PAGE_FIELD)

    @property
    def selection(self) -> dict[str, str]:
        """That of the page which held the form."""
        return selection_in(dict(parse_qsl(urlsplit(self.sent_from).query)))

    def link(self, path: str, **options: Any) -> str:
        return address_of(path, self.selection | options)

    def ticket(self, action: URL) -> str | None:
        """The same for a form that is sent again unchanged. A script's request has none, and is safe by itself."""
        if TOKEN_FIELD not in self.fields:
            return None
        files = [(name, file.filename, file.size) for name, file in self.files.items()]
        sent = ascii((action.path, action.query, sorted(self.fields.items()), files))
        return hashlib.sha256(sent.encode()).hexdigest()[:32]

    def read(self, model: type[Model], **changes: Any) -> Model:
        """The fields that `model` takes."""
        return parse(model, {name: self.fields[name] for name in field_names(model) if name in self.fields} | changes)

    @property
    def label(self) -> str | None:
        """For the list of imports."""
        return self.fields.get("label") or (self.files["file"].filename if "file" in self.files else None)

    def file(self, name: str) -> BinaryIO:
        if name not in self.files:
            raise InvalidInput("choose a file first")
        return self.files[name].file


class _SeeOther(RedirectResponse):
    address: str | None
    notice: str


def see_other(address: str | None, notice: str = "") -> Response:
    """After a change, which the `notice` confirms. Without an address, it leads back to the form's page."""
    response = _SeeOther(address or "/", 303, {"Cache-Control": "no-store"})
    response.address, response.notice = address, notice
    return response


def post(
    path: str, need: Need, page: ShowPage | None = None, *, heavy: bool = False, signs_in: bool = False
) -> Callable[[Action], Action]:
    """Serves a function of the request, the form and the path's parameters, in a worker thread.

    A `heavy` form may carry files, and waits its turn among the imports. One that `signs_in` may be repeated by a
    browser that has not got its session yet.
    """

    def add(action: Action) -> Action:
        def act(request: RequestContext, form: Form) -> Response:
            outcome = action(request, form, *request.path_params.values())
            return outcome if isinstance(outcome, Response) else shown(request, form, outcome=outcome)

        def shown(request: RequestContext, form: Form, **state: Any) -> Response:
            assert page is not None, "an action without a page must give a response"
            request.state.sent = {"entered": form.fields, **state}
            return page(request, *request.path_params.values())

        def respond(request: RequestContext, form: Form) -> Response:
            # Signing in and out are safe twice as they are, and a stranger must not fill the database with receipts.
            if need != "public" and (ticket := form.ticket(request.url)):
                return _act_once(request, form, ticket, act)
            try:
                return act(request, form)
            except SearchrocError as error:
                if page is None or isinstance(error, Forbidden):
                    raise
                response = shown(request, form, complaint=error)
                response.status_code = status_of(error)
                return response

        @needs(need)
        async def endpoint(request: RequestContext) -> Response:
            if not heavy:
                async with request.form(max_files=0, max_fields=_MOST_FIELDS) as data:
                    return await to_thread.run_sync(respond, request, Form.of(data))
            request.byte_limit = request.service.settings.max_file_mb * MEGABYTE
            with keeping_on_disk(), request.workload.admitted():
                async with request.form(max_files=_MOST_FILES, max_fields=_MOST_FIELDS) as data:
                    return await request.workload.run_import(respond, request, Form.of(data))

        route = _SigningInRoute if signs_in else PageRoute
        router.add_api_route(path, endpoint, methods=["POST"], route_class_override=route)
        return action

    return add


def _act_once(
    request: RequestContext, form: Form, ticket: str, act: Callable[[RequestContext, Form], Response]
) -> Response:
    responses: list[Response] = []

    def receipt_of_acting() -> Receipt | None:
        """None for a download, which changes nothing."""
        try:
            responses.append(response := act(request, form))
        except SearchrocError as error:
            mistake = {"complaint": error.detail, "faults": error.faults, "entered": form.fields}
            return Receipt(address=form.sent_from, key_id=request.caller.key_id, status=status_of(error), **mistake)
        cookies = response.headers.getlist("set-cookie")
        receipt = Receipt(address=form.sent_from, key_id=request.caller.key_id, cookies=cookies)
        if isinstance(response, _SeeOther):
            receipt.address, receipt.notice = response.address or form.sent_from, response.notice
        elif response.media_type == "text/html":
            receipt.page = bytes(response.body).decode()
        else:
            return None
        return receipt

    request.state.address = form.sent_from
    try:
        receipt = receipts.once(request.service.database, ticket, receipt_of_acting)
    except DatabaseUnavailable:
        if not responses:
            raise
        receipt = None  # the deed is done, so its result must be shown even without a receipt
    return _towards(receipt, ticket) if receipt else responses[0]


def _towards(receipt: Receipt, ticket: str) -> Response:
    response = see_other(str(URL(receipt.address).include_query_params(**{TICKET: ticket})))
    response.raw_headers += [(b"set-cookie", cookie.encode("latin-1")) for cookie in receipt.cookies]
    return response


class _SigningInRoute(PageRoute):
    """The first click makes a key necessary, and the browser drops its answer. The second is known by its token."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        guarded = super().get_route_handler()

        async def handle(incoming: Request) -> Response:
            if (response := await guarded(incoming)).status_code != 401:
                return response
            request = RequestContext(incoming)
            with suppress(SearchrocError):
                async with request.form(max_files=0, max_fields=_MOST_FIELDS) as data:
                    ticket = Form.of(data).ticket(request.url)
                if ticket and (found := await to_thread.run_sync(receipts.awaited, request.service.database, ticket)):
                    return _towards(found, ticket)
            return response

        return handle


@dataclass(frozen=True)
class OptionField:
    name: str
    hint: str
    kind: str
    """A type of JSON Schema, such as `boolean`."""
    choices: list[str]
    default: Any

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()


def option_fields(model: type[BaseModel]) -> list[OptionField]:
    """Without `dry_run`, for which a form has its own button."""
    fields = []
    for name, schema in model.model_json_schema()["properties"].items():
        given = schema.get("anyOf", [schema])[0]  # the other alternative is null
        hint = schema.get("description", "")
        fields.append(OptionField(name, hint, given.get("type", ""), given.get("enum", []), schema.get("default")))
    return [each for each in fields if each.name != "dry_run"]
