"""Makes a collection's page, or a page that is only a form, from one function and the template of its name."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

from fastapi import Response

from searchroc.analyses.cautions.selection import selection_notes
from searchroc.analyses.selection import Selected, select
from searchroc.collections import read_collection
from searchroc.dashboard.forms import Form, option_fields, post
from searchroc.dashboard.routing import ShowPage, get, render
from searchroc.dashboard.view import (
    FORM_PAGES,
    Context,
    Filters,
    Model,
    View,
    filled_in,
    page_path,
    parse,
    progress,
    with_options,
)
from searchroc.errors import InvalidInput
from searchroc.measures import any_measure
from searchroc.schemas.base import Period, field_names
from searchroc.web.access import DASHBOARD_ROLES, Need
from searchroc.web.context import RequestContext

Shows = Literal["scores", "reports", "other"]


def page(
    slug: str, options: dict[str, Any], shows: Shows = "scores"
) -> Callable[[Callable[[View], Context]], ShowPage]:
    """`options` are what the address takes besides the selection; see `with_options`.

    When the selection has no scored reports, or no reports at all, a page that `shows` them says so instead.
    """
    model = with_options(Filters, options)

    def add(gather: Callable[[View], Context]) -> ShowPage:
        @get(page_path("{name}", slug))
        def show(request: RequestContext, name: str) -> Response:
            typed, collection = filled_in(request.query_params), read_collection(request.service, name)

            def shown(given: dict[str, str], status: int = 200, **mistake: Any) -> Response:
                given = _with_its_measure(given, collection.measure)
                view = View(request, collection, slug, parse(model, given), given)
                template, context = _instead(view, shows) or (f"{slug}.html", gather(view))
                frame = {"view": view, "typed": typed if mistake else given, "unused": view.filters.keys() - view.used}
                return render(request, template, frame | context | mistake, status)

            try:
                return shown(typed)
            except InvalidInput as error:
                # The page stays, without what is wrong, and its forms keep what was typed.
                if wrong := _fields_at_fault(error) & typed.keys() & {*field_names(model), "threshold_of"}:
                    with suppress(InvalidInput):
                        rest = {field: value for field, value in typed.items() if field not in wrong}
                        return shown(rest, 422, complaint=error, entered=typed, ignored=True)
                raise

        return show

    return add


def previewed(
    slug: str, need: Need, model: type[Model], gather: Callable[[View], Context] = lambda _: {}
) -> Callable[[Callable[[RequestContext, Form, str, Model], object]], ShowPage]:
    """A page that is only a form with the model's options, and that is offered only to those who may send it.

    The function stores what was sent, or makes a dry run for the preview, and gives the summary to show.
    """
    FORM_PAGES[slug] = DASHBOARD_ROLES[need]

    @page(slug, {}, shows="other")
    def show(view: View) -> Context:
        return {"options": option_fields(model)} | gather(view)

    def add(store: Callable[[RequestContext, Form, str, Model], object]) -> ShowPage:
        @post(page_path("{name}", slug), need, show, heavy=True)
        def send(request: RequestContext, form: Form, name: str) -> Context:
            label = {"label": form.label} if "label" in model.model_fields else {}
            return {"summary": store(request, form, name, form.read(model, dry_run=form.is_preview, **label))}

        return show

    return add


def _with_its_measure(given: dict[str, str], default_measure: str) -> dict[str, str]:
    """A threshold means something only with its measure, so links hold both.

    The form that can change the measure names the earlier one as `threshold_of`.
    """
    rest = {name: value for name, value in given.items() if name not in ("threshold", "threshold_of")}
    measure = given.get("measure") or given.get("threshold_of") or default_measure
    if "threshold" in given and any_measure(given.get("threshold_of", measure)).name == any_measure(measure).name:
        return rest | {"measure": measure, "threshold": given["threshold"]}
    return rest


def _fields_at_fault(error: InvalidInput) -> set[str]:
    """A fault without a field is about the two ends of the period."""
    return {name for fault in error.faults for name in ([fault.field] if fault.field else field_names(Period))}


def _instead(view: View, shows: Shows) -> tuple[str, Context] | None:
    """The template and context that take the place of a page with nothing to show."""
    if shows == "other":
        return None
    with_pending = shows != "scores"
    if not view.collection.reports and not (with_pending and view.collection.pending):
        return "setup.html", progress(view)
    found = why_nothing_is_selected(view, with_pending=with_pending)
    return ("nothing_selected.html", {"found": found}) if found else None


def why_nothing_is_selected(view: View, *, with_pending: bool) -> Context | None:
    """None if the selection holds reports."""

    def count(selected: Selected) -> int:
        return selected.summary.reports + (selected.summary.pending if with_pending else 0)

    if count(selected := view.ask(select)):
        return None
    notes = selection_notes(selected, pending_counts=with_pending)
    at_any_rank, clicks = (count(view.ask(select, **other)) for other in ({"max_rank": None}, {"origin": "click"}))
    return {"notes": notes, "at_any_rank": at_any_rank, "clicks": clicks}
