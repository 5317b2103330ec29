"""Makes a page of a collection from one function, and the template that has the page's name."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

from fastapi import Response

from searchroc.analyses.cautions.selection import selection_notes
from searchroc.analyses.selection import Selected, select
from searchroc.collections import read_collection
from searchroc.dashboard.routing import ShowPage, get, render
from searchroc.dashboard.view import Context, Filters, View, filled_in, page_path, parse, progress, with_options
from searchroc.errors import InvalidInput
from searchroc.schemas.base import field_names
from searchroc.web.access import Need
from searchroc.web.context import RequestContext

Shows = Literal["scores", "reports", "anything", "other"]


def page(
    slug: str, options: dict[str, Any], shows: Shows = "scores", need: Need = "view", on_mistake: str = ""
) -> Callable[[Callable[[View], Context]], ShowPage]:
    """`options` are what the address takes besides the filters; see `with_options`.

    When the selection has no scored reports, or no reports at all, a page that `shows` them says so instead.
    One that shows "anything" has something to show as soon as there is a run.
    `on_mistake` is the template for a wrong address, where a page has filters of its own.
    """
    model = with_options(Filters, options)

    def add(gather: Callable[[View], Context]) -> ShowPage:
        @get(page_path("{name}", slug), need)
        def show(request: RequestContext, name: str) -> Response:
            given, collection = filled_in(request.query_params), read_collection(request.service, name)
            view = View(request, collection, slug, model(), given)
            try:
                view = replace(view, options=parse(model, given))
                template, context = _instead(view, shows) or (f"{slug}.html", gather(view))
            except InvalidInput as error:
                if not (on_mistake or (shows != "other" and _is_about_filters(error))):
                    raise
                # The form stays on show with what was entered, so that one field can be mended.
                context = {"view": replace(view, options=model()), "complaint": error}
                return render(request, on_mistake or "wrong_filters.html", context, 422)
            return render(request, template, {"view": view} | context)

        return show

    return add


def _instead(view: View, shows: Shows) -> tuple[str, Context] | None:
    """The template and context that take the place of a page with nothing to show."""
    if shows == "other":
        return None
    with_pending = shows != "scores"

    def count(selected: Selected) -> int:
        return selected.summary.reports + (selected.summary.pending if with_pending else 0)

    if not view.collection.reports and not (with_pending and view.collection.pending):
        steps = progress(view)
        has_runs = any(each.runs for each in steps["query_sets"])
        return None if shows == "anything" and has_runs else ("setup.html", steps)
    if count(selected := view.ask(select)):
        return None
    notes = selection_notes(selected, pending_counts=with_pending)
    return "nothing_selected.html", {"notes": notes, "at_any_rank": count(view.ask(select, max_rank=None))}


def _is_about_filters(error: InvalidInput) -> bool:
    """A fault without a field is about two of them, such as the ends of the period."""
    return bool(error.faults) and all(fault.field in (None, *field_names(Filters)) for fault in error.faults)
