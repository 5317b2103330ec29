"""Making and revoking keys, and signing in with one."""

from typing import Annotated

from fastapi import Response
from pydantic import StringConstraints

from searchroc.access.keys import (
    SESSION_SECONDS,
    Role,
    close_session,
    create_first_key,
    create_key,
    list_keys,
    open_session,
    revoke_key,
)
from searchroc.collections import list_collections
from searchroc.dashboard.forms import Form, post, see_other
from searchroc.dashboard.routing import get, render, router, set_cookie, sign_in_form
from searchroc.errors import Conflict, Forbidden
from searchroc.schemas.base import NO_CONTROLS, Input, Slug
from searchroc.storage.rows import from_micros
from searchroc.web.access import JUDGE_COOKIE, SESSION_COOKIE
from searchroc.web.context import RequestContext
from searchroc.web.routing import needs

_REFUSED_KEY = "That key does not open the dashboard. It may be mistyped or revoked, or have the role submit."


@post("/sign-in", "public")
def sign_in(request: RequestContext, form: Form) -> Response:
    destination = form.destination("/")
    response = see_other(destination)
    if start_session(request, response, form.fields.get("key", "").strip()):
        return response
    request.runtime.gate.count_wrong_key(request)
    return sign_in_form(request, destination, _REFUSED_KEY)


@router.get("/sign-in")
@needs("public")
async def return_from_sign_in() -> Response:
    """The address stays in the browser's bar after a refused key. Any page shows the form when it is needed."""
    return see_other("/")


@post("/sign-out", "public")
def sign_out(request: RequestContext, _form: Form) -> Response:
    _end_session(request)
    response = see_other("/")
    set_cookie(request, response, SESSION_COOKIE, "", 0)
    response.delete_cookie(JUDGE_COOKIE)  # or the next person would judge under this one's name
    return response


def start_session(request: RequestContext, response: Response, key: str) -> bool:
    """Whether the key may sign in. The browser's earlier session ends, since nobody could sign out of it."""
    if token := open_session(request.service.database, request.service.keys.load(), key):
        _end_session(request)
        set_cookie(request, response, SESSION_COOKIE, token, SESSION_SECONDS)
    return token is not None


def _end_session(request: RequestContext) -> None:
    close_session(request.service.database, request.service.keys.load(), request.cookies.get(SESSION_COOKIE, ""))


class _NewKey(Input):
    role: Role
    collection: Slug | None = None
    label: Annotated[str, StringConstraints(max_length=200, pattern=NO_CONTROLS)] | None = None


@get("/keys", "manage")
def keys_page(request: RequestContext) -> Response:
    _check_is_unlimited(request)
    context = {
        "keys": [(key, from_micros(key.created_at)) for key in list_keys(request.service.database)],
        "collections": [each.name for each in list_collections(request.service, request.caller).items],
    }
    return render(request, "keys.html", context)


@post("/keys", "manage", keys_page)
def make_key(request: RequestContext, form: Form) -> dict[str, str]:
    _check_is_unlimited(request)
    if request.caller.key_id is None:
        raise Conflict("make the admin key first, or this key would lock you out")
    new = form.read(_NewKey)
    return {"key": create_key(request.service.database, new.role, new.collection, new.label), "role": new.role}


@post("/keys/first", "manage", keys_page, signs_in=True)
def make_first_key(request: RequestContext, _form: Form) -> Response:
    """Signs this browser in with it, so that whoever made it is not shut out by it."""
    key = None if request.caller.key_id else create_first_key(request.service.database, "the first key")
    if key is None:
        raise Conflict("the first key has been made already")
    request.caller = request.service.keys.load().caller_for(key) or request.caller
    request.state.sent = {"outcome": {"key": key, "role": "admin"}}
    response = keys_page(request)
    start_session(request, response, key)
    return response


@post("/keys/revoke", "manage", keys_page)
def revoke(request: RequestContext, form: Form) -> Response:
    _check_is_unlimited(request)
    key_id = form.fields.get("id", "")
    if key_id == request.caller.key_id:
        raise Conflict("you are signed in with this key; sign in with another admin key to revoke it")
    return see_other("/keys", f"The key {revoke_key(request.service.database, key_id).id} is revoked.")


def _check_is_unlimited(request: RequestContext) -> None:
    if request.caller.collection is not None:
        raise Forbidden("keys are managed with an admin key that is not limited to one collection")
