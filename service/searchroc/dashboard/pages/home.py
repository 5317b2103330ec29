"""The list of collections, and the steps that create and fill one."""

from urllib.parse import urlsplit

from fastapi import Response

from searchroc.collections import change_collection, create_collection, list_collections
from searchroc.dashboard.forms import Form, post, see_other
from searchroc.dashboard.page import page
from searchroc.dashboard.pages.overview import overview_page
from searchroc.dashboard.routing import get, render
from searchroc.dashboard.view import page_path, parse, progress
from searchroc.descriptors.analyzers import LANGUAGES
from searchroc.evaluation.query_sets import list_query_sets
from searchroc.schemas.collections import CollectionChange, NewCollection
from searchroc.schemas.decisions import Setting
from searchroc.web.context import RequestContext
from searchroc.wording import threshold_text


@get("/")
def home(request: RequestContext) -> Response:
    collections = list_collections(request.service, request.caller).items
    return overview_page(request, collections[0].name) if len(collections) == 1 else collections_page(request)


@get("/collections")
def collections_page(request: RequestContext) -> Response:
    collections = list_collections(request.service, request.caller).items
    runs = {
        each.name: sum(query_set.runs for query_set in list_query_sets(request.service, each.name).items)
        for each in collections
    }
    return render(request, "collections.html", {"collections": collections, "runs": runs, "languages": LANGUAGES})


@post("/collections", "manage", collections_page)
def create(request: RequestContext, form: Form) -> Response:
    created = create_collection(request.service, form.read(NewCollection), request.caller)
    return see_other(page_path(created.name, "setup"), f"The collection “{created.name}” is created.")


setup_page = page("setup", {}, shows="other")(progress)


@post(page_path("{name}", "adopt"), "manage", setup_page)
def adopt(request: RequestContext, form: Form, name: str) -> Response:
    """The form names the setting, so that what is adopted is what was read, even if the advice has moved since."""
    now = change_collection(request.service, name, parse(CollectionChange, dict(form.read(Setting))), request.caller)
    # Where the selection names a measure or a threshold, the adopted ones take their place.
    adopted = {field: getattr(now, field) for field in ("measure", "threshold") if field in form.selection}
    notice = f"searchroc now scores this collection with {now.measure} at {threshold_text(now.threshold)}."
    return see_other(form.link(urlsplit(form.sent_from).path, **adopted), f"{notice} Your search engine is unchanged.")
