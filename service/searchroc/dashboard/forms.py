"""Routes that take a form, and the fields that a form reads off the API's model."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

from anyio import to_thread
from fastapi import Response
from pydantic import BaseModel
from starlette.datastructures import FormData, UploadFile
from starlette.responses import RedirectResponse

from searchroc.dashboard.routing import ShowPage, router
from searchroc.dashboard.view import Model, parse
from searchroc.errors import Forbidden, InvalidInput, SearchrocError
from searchroc.schemas.base import field_names
from searchroc.settings import MEGABYTE
from searchroc.web.access import Need
from searchroc.web.bodies import keeping_on_disk
from searchroc.web.context import RequestContext
from searchroc.web.problems import status_of
from searchroc.web.routing import needs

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

    def destination(self, default: str) -> str:
        """The field `next`, if it is a page of this service."""
        return self.fields["next"] if _LOCAL_PATH.fullmatch(self.fields.get("next", "")) else default

    def read(self, model: type[Model], **changes: Any) -> Model:
        """The fields that `model` takes."""
        return parse(model, {name: self.fields[name] for name in field_names(model) if name in self.fields} | changes)

    def file(self, name: str) -> BinaryIO:
        if name not in self.files:
            raise InvalidInput("choose a file first")
        return self.files[name].file


def post(path: str, need: Need, page: ShowPage | None = None, *, heavy: bool = False) -> Callable[[Action], Action]:
    """Serves a function of the request, the form and the path's parameters, in a worker thread.

    After a mistake, `page` is shown again with the `complaint` and what was `entered`. A `heavy` form may carry
    files, and waits its turn among the imports.
    """

    def add(action: Action) -> Action:
        def respond(request: RequestContext, form: Form) -> Response:
            arguments, status = request.path_params.values(), 200
            try:
                outcome = action(request, form, *arguments)
            except SearchrocError as error:
                if page is None or isinstance(error, Forbidden):
                    raise
                outcome, status = {}, status_of(error)
                request.state.complaint = error
            if isinstance(outcome, Response):
                return outcome
            assert page is not None, "an action without a page must give a response"
            request.state.entered, request.state.outcome = form.fields, outcome
            response = page(request, *arguments)
            response.status_code = status
            return response

        @router.post(path)
        @needs(need)
        async def endpoint(request: RequestContext) -> Response:
            if not heavy:
                async with request.form(max_files=0, max_fields=_MOST_FIELDS) as data:
                    return await to_thread.run_sync(respond, request, Form.of(data))
            request.byte_limit = request.service.settings.max_file_mb * MEGABYTE
            with keeping_on_disk(), request.workload.admitted():
                async with request.form(max_files=_MOST_FILES, max_fields=_MOST_FIELDS) as data:
                    return await request.workload.run_import(respond, request, Form.of(data))

        return action

    return add


def see_other(address: str) -> Response:
    """After a change, so that reloading the next page does not repeat it."""
    return RedirectResponse(address, 303, {"Cache-Control": "no-store"})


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
