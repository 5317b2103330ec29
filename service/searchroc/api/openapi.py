"""Completes FastAPI's OpenAPI document with roles, problem responses and examples."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from searchroc.schemas.cautions import NOTE_CODES
from searchroc.schemas.problems import Problem
from searchroc.web.access import DASHBOARD_ROLES
from searchroc.web.problems import MEDIA_TYPE
from searchroc.web.routing import GuardedRoute

DESCRIPTION = """Tells a library how well its search works, from test runs of its engine and people's judgements.

The examples work against `searchroc serve --demo`. Errors are RFC 9457 problems. A statistic that the data
cannot give is `null`, with the reason in `notes` or in the field's description. Read the notes before acting on a
figure; the schema `Note`, below, lists their codes.
"""

_PROBLEMS = {
    "4XX": "Refused; nothing was stored. `detail` names the cause and the cure.",
    "503": "The database is unavailable, or the service is busy. Send it again after `Retry-After` seconds.",
}


def describe(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(title=app.title, version=app.version, description=DESCRIPTION, routes=app.routes)
    schemas = document["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    problem = Problem.model_json_schema(ref_template="#/components/schemas/{model}", mode="serialization")
    schemas.update(problem.pop("$defs"), Problem=problem)
    meanings = (f"- `{code}`: {meaning}" for code, meaning in NOTE_CODES.items())
    schemas["Note"]["properties"]["code"]["description"] = "\n".join(["For scripts. One of these:\n", *meanings])
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for route in app.routes:
        if isinstance(route, GuardedRoute) and route.include_in_schema:
            for method in route.methods or ():
                _complete(document["paths"][route.path_format][method.lower()], route)
    return document


def _complete(operation: dict[str, Any], route: GuardedRoute) -> None:
    role = DASHBOARD_ROLES.get(route.rule.need, route.rule.need)
    if role != "public":
        operation["security"] = [{"key": []}]
        operation["description"] = f"{operation.get('description', '')}\n\nRole: `{role}`.".strip()
    operation["responses"].pop("422", None)
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    operation["responses"] |= {status: {"description": text, "content": content} for status, text in _PROBLEMS.items()}

    values = {"name": "demo"} | getattr(route.endpoint, "example", {})
    for parameter in operation.get("parameters", []):
        if parameter["name"] in values:
            parameter["example"] = values[parameter["name"]]
        if parameter["in"] == "query":
            _drop_null(parameter["schema"])
            if parameter["schema"].get("type") == "array":
                parameter["explode"] = False
    if "body" in values:
        next(iter(operation["requestBody"]["content"].values()))["example"] = values["body"]


def _drop_null(schema: dict[str, Any]) -> None:
    """A query string has no null: an optional parameter is left out."""
    options = [option for option in schema.get("anyOf", []) if option != {"type": "null"}]
    if len(options) == 1:
        del schema["anyOf"]
        schema.update(options[0])
