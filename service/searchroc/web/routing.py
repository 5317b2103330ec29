"""Routes that cannot be declared without saying who may reach them."""

import re
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_args, get_type_hints

from fastapi import APIRouter
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response

from searchroc import limits
from searchroc.errors import InvalidInput, NotFound, SearchrocError, suggestion
from searchroc.schemas.base import SLUG
from searchroc.settings import MEGABYTE
from searchroc.web.access import Need
from searchroc.web.call import Call
from searchroc.web.problems import invalid, problem_for

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

_LISTS = ("measures", "contrast")


@dataclass(frozen=True)
class Terms:
    need: Need
    large_body: bool
    direct: type[BaseModel] | None
    """The body's model, for a busy endpoint that takes only `name`, `body` and `call`, and gives a response."""


def needs(
    need: Need, *, large_body: bool = False, direct: type[BaseModel] | None = None
) -> Callable[[Endpoint], Endpoint]:
    def mark(endpoint: Endpoint) -> Endpoint:
        vars(endpoint)["terms"] = Terms(need, large_body, direct)
        return endpoint

    return mark


class GuardedRoute(APIRoute):
    """Checks the caller before it reads a byte of the body.

    An endpoint takes its query string as the model `params`, and its JSON as `body`.
    """

    @property
    def terms(self) -> Terms:
        terms: Terms = vars(self.endpoint)["terms"]
        return terms

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        run_endpoint, terms = super().get_route_handler(), self.terms

        async def handle(request: Request) -> Response:
            call = Call(request)
            try:
                call.caller = await call.runtime.gate.admit(call, terms.need)
                if "name" in call.path_params and not re.fullmatch(SLUG, call.path_params["name"]):
                    raise NotFound("there is no such collection; a name has only lower-case letters, digits, - and _")
                if call.scope["query_string"] and terms.need != "public":
                    self.check_parameters(call)
                if self.body_field:
                    await self._read_json(call)
                if terms.direct and (body := _if_valid(terms.direct, await call.json())):
                    # FastAPI's gathering of the arguments would cost a quarter of the request.
                    response: Response = await self.endpoint(call.path_params["name"], body, call)
                    return response
                return await run_endpoint(call)
            except RequestValidationError as error:
                complaints = [{**each, "loc": _place(each["loc"])} for each in error.errors()]
                return self.refuse(call, invalid(complaints, self._body_fields))
            except SearchrocError as error:
                return self.refuse(call, error)

        return handle

    def check_parameters(self, call: Call) -> None:
        for name in call.query_params:
            if name not in self._parameters:
                raise InvalidInput.at(name[:100], f"unknown parameter. {suggestion(name, self._parameters)}")
            if name not in _LISTS and len(call.query_params.getlist(name)) > 1:
                raise InvalidInput.at(name, "it is given more than once; keep one")

    def refuse(self, call: Call, error: SearchrocError) -> Response:
        return problem_for(call.scope, error)

    async def _read_json(self, call: Call) -> None:
        if self.terms.large_body:
            call.byte_limit = call.service.settings.max_body_mb * MEGABYTE
        self._refuse_surplus_names(await call.json())
        # `curl -d` labels JSON as a form. No cookie authorizes a write, so the label guards nothing.
        headers = call.scope["headers"]
        headers[:] = [header for header in headers if header[0] != b"content-type"]
        headers.append((b"content-type", b"application/json"))

    def _refuse_surplus_names(self, body: object) -> None:
        """Pydantic would describe every unknown name, which for millions takes minutes and gigabytes."""
        known = self._body_fields
        for index, record in enumerate(body[: limits.BATCH_REPORTS] if isinstance(body, list) else [body]):
            if known and isinstance(record, dict) and len(record) > len(known):
                name = next(name for name in record if name not in known)
                place = "" if record is body else f"[{index}]."
                raise InvalidInput.at(place + name[:100], f"unknown name. {suggestion(name, known)}")

    @cached_property
    def _body_fields(self) -> list[str]:
        return self._fields("body")

    @cached_property
    def _parameters(self) -> list[str]:
        return self._fields("params")

    def _fields(self, argument: str) -> list[str]:
        hint = get_type_hints(self.endpoint).get(argument)
        models = [each for each in (*get_args(hint), hint) if isinstance(each, type) and issubclass(each, BaseModel)]
        return [field.alias or name for model in models for name, field in model.model_fields.items()]


def _if_valid(model: type[BaseModel], body: object) -> BaseModel | None:
    try:
        return model.model_validate(body)
    except ValidationError:
        return None


def _place(location: tuple[str | int, ...]) -> tuple[str | int, ...]:
    """Without FastAPI's first step. Alone, its "query" would read as the report's field of that name."""
    return location if location == ("body",) else location[1:]


def guarded_router(prefix: str, tag: str) -> APIRouter:
    return APIRouter(
        prefix=prefix, tags=[tag], route_class=GuardedRoute, generate_unique_id_function=lambda route: route.name
    )
