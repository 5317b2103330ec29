"""Python values as the paths, query strings and bodies of requests."""

import re
import uuid
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any
from urllib.parse import quote

from pydantic_core import PydanticSerializationError, to_json

from searchroc.client.errors import ClientError
from searchroc.schemas.base import SLUG

_UNITS = {"d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1)}


def collection_path(collection: str, route: str = "") -> str:
    return f"/v1/collections/{_slug(collection, 'name a collection')}/{route}".removesuffix("/")


def set_path(collection: str, query_set: str, route: str = "") -> str:
    return collection_path(collection, f"query-sets/{_slug(query_set, 'name a query set')}/{route}")


def run_path(collection: str, run_id: str, route: str = "") -> str:
    return collection_path(collection, f"runs/{_slug(run_id, 'be the id of a run')}/{route}")


def _slug(text: str, purpose: str) -> str:
    # The service routes on the decoded path, so even an encoded slash would reach another route.
    if not re.fullmatch(SLUG, text):
        raise ClientError(f"{text!r} cannot {purpose}; use lower-case letters, digits, - and _")
    return text


def item_path(collection: str, route: str, item_id: str) -> str:
    # A URL drops dot segments: deleting the report `..` would delete its collection.
    if item_id in (None, "", ".", ".."):
        raise ClientError(f"{item_id!r} cannot be an id")
    return collection_path(collection, f"{route}/{quote(str(item_id), safe='')}")


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def identified(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The id is made before the first attempt, so that the service knows a retry for what it is."""
    return {"id": str(uuid.uuid4())} | given(fields)


def query_string(options: Mapping[str, Any]) -> dict[str, str]:
    return {name: _as_text(value) for name, value in as_body(options).items()}


def as_body(options: Mapping[str, Any]) -> dict[str, Any]:
    """With `from_` and a length of time spelled as the service reads them."""
    return {
        "from" if name == "from_" else name: _as_text(value) if isinstance(value, timedelta) else value
        for name, value in given(options).items()
    }


def _as_text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case date():
            return value.isoformat()
        case timedelta():
            whole = (f"{value // length}{unit}" for unit, length in _UNITS.items() if not value % length)
            return next(whole, f"{round(value.total_seconds())}s")
        case list() | tuple():
            return ",".join(map(_as_text, value))
    return str(value)


def json_body(value: object) -> bytes:
    """NaN goes as it is, to be refused: as null it would pass for a value left out."""
    try:
        return to_json(value, inf_nan_mode="constants", fallback=_as_plain)
    except PydanticSerializationError as error:
        raise ClientError(f"the request cannot be written as JSON: {error}") from error


def _as_plain(value: Any) -> Any:
    """NumPy's and pandas' values, known without importing either."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"it holds a {type(value).__name__}")
    return value.tolist()
