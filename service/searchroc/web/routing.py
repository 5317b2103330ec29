"""Routes that cannot be declared without saying who may reach them."""

import re
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar, get_type_hints

from fastapi import APIRouter, Query
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response

from searchroc.errors import InvalidInput, NotFound, SearchrocError, suggestion
from searchroc.schemas.base import SLUG, field_names
from searchroc.settings import MEGABYTE
from searchroc.web.access import Need
from searchroc.web.context import RequestContext
from searchroc.web.problems import invalid, problem_for
from searchroc.web.workload import JsonBody, Sender

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])
Params = TypeVar("Params")
InQuery = Annotated[Params, Query()]
"""An endpoint's `params`: a model that is read from the query string."""

_LISTS = ("measures", "contrast", "conditions")


@dataclass(frozen=True)
class AccessRule:
    need: Need
    large_body: bool


def needs(need: Need, *, large_body: bool = False) -> Callable[[Endpoint], Endpoint]:
    return _marking("rule", AccessRule(need, large_body))


def example(**values: object) -> Callable[[Endpoint], Endpoint]:
    """The parameters and `body` that the API explorer offers. They must work against the demo, and not harm it."""
    return _marking("example", values)


def _marking(name: str, value: object) -> Callable[[Endpoint], Endpoint]:
    def mark(endpoint: Endpoint) -> Endpoint:
        setattr(endpoint, name, value)
        return endpoint

    return mark


class GuardedRoute(APIRoute):
    """Checks the caller before it reads a byte of the body.

    An endpoint takes its query string as the model `params`, and its JSON as `body`.
    """

    @property
    def rule(self) -> AccessRule:
        rule: AccessRule = vars(self.endpoint)["rule"]
        return rule

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        run_endpoint, rule = super().get_route_handler(), self.rule

        async def handle(incoming: Request) -> Response:
            request = RequestContext(incoming)
            try:
                request.caller = await request.runtime.gate.admit(request, rule.need)
                if "name" in request.path_params and not re.fullmatch(SLUG, request.path_params["name"]):
                    raise NotFound("there is no such collection; a name has only lower-case letters, digits, - and _")
                if request.scope["query_string"] and rule.need != "public":
                    self.check_parameters(request)
                async with AsyncExitStack() as held:
                    if self.body_field:
                        await self._read_json(request, held)
                    return await run_endpoint(request)
            except (SearchrocError, RequestValidationError) as error:
                error.__traceback__ = None  # or a reference cycle keeps the body until the next garbage collection
                return self.refuse(request, error if isinstance(error, SearchrocError) else self._explained(error))

        return handle

    def check_parameters(self, request: RequestContext) -> None:
        for name in request.query_params:
            if name not in self._parameters:
                raise InvalidInput.at(name[:100], f"unknown parameter. {suggestion(name, self._parameters)}")
            if name not in _LISTS and len(request.query_params.getlist(name)) > 1:
                raise InvalidInput.at(name, "it is given more than once; keep one")

    def refuse(self, request: RequestContext, error: SearchrocError) -> Response:
        return problem_for(request.scope, error)

    def _explained(self, error: RequestValidationError) -> SearchrocError:
        return invalid([{**each, "loc": _place(each["loc"])} for each in error.errors()], self._body.fields)

    async def _read_json(self, request: RequestContext, held: AsyncExitStack) -> None:
        if self.rule.large_body:
            request.byte_limit = request.service.settings.max_body_mb * MEGABYTE
        sender: Sender = "public" if request.caller.is_public else "reader" if self.rule.need == "read" else "writer"
        await request.read_json(self._body, held, sender=sender, optional=self._body_is_optional)

    @cached_property
    def _body(self) -> JsonBody:
        return JsonBody(get_type_hints(self.endpoint, include_extras=True).get("body", None))

    @cached_property
    def _body_is_optional(self) -> bool:
        return signature(self.endpoint).parameters["body"].default is not Parameter.empty

    @cached_property
    def _parameters(self) -> list[str]:
        return field_names(get_type_hints(self.endpoint).get("params"))


def _place(location: tuple[str | int, ...]) -> tuple[str | int, ...]:
    """Without FastAPI's first step. Alone, its "query" would read as the report's field of that name."""
    return location if location == ("body",) else location[1:]


def guarded_router(prefix: str, tag: str) -> APIRouter:
    return APIRouter(
        prefix=prefix, tags=[tag], route_class=GuardedRoute, generate_unique_id_function=lambda route: route.name
    )
