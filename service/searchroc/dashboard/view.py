"""One collection as a page or plot looks at it: what its address selects, and what to ask the analyses."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast, get_type_hints
from urllib.parse import urlencode

from pydantic import BaseModel, ValidationError, create_model
from starlette.datastructures import QueryParams

from searchroc.analyses.measured import stored_measures
from searchroc.analyses.monitoring.summary import engine_names
from searchroc.catalogue.documents import unmatched_ids
from searchroc.errors import InvalidInput
from searchroc.evaluation.query_sets import list_query_sets
from searchroc.measures import AnyMeasure, any_measure
from searchroc.schemas.base import field_names
from searchroc.schemas.collections import Collection
from searchroc.schemas.parameters import OneMeasure, OneSetting, Selection
from searchroc.service import Service
from searchroc.stats.measures import MEASURES
from searchroc.web.context import RequestContext
from searchroc.web.problems import invalid

Model = TypeVar("Model", bound=BaseModel)


def with_options(base: type[Model], options: dict[str, Any]) -> type[Model]:
    """`base` with more optional fields. Each is given by its type, or by the API's model that defines it."""
    fields: dict[str, Any] = {}
    for name, source in options.items():
        kind = source.model_fields[name].rebuild_annotation() if hasattr(source, "model_fields") else source
        fields[name] = (kind | None, None)
    # This class has no source, and searching the callers' files for its docstrings would slow every start.
    return create_model(base.__name__, __base__=base, __cls_kwargs__={"use_attribute_docstrings": False}, **fields)


# The selection: what stays in the address from page to page, through every link, form and plot.
Filters = with_options(Selection, {"measure": OneMeasure, "threshold": OneSetting})

TICKET = "done"
"""The parameter that names the receipt of a form."""


def selection_in(values: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in values.items() if name in field_names(Filters)}


def filled_in(query: QueryParams) -> dict[str, str]:
    """Without the empty fields, which a form sends too."""
    for name in query:
        if len(query.getlist(name)) > 1:
            raise InvalidInput.at(name[:100], "it is given more than once; keep one")
    return {name: value for name, value in query.items() if value and name != TICKET}


def parse(model: type[Model], values: dict[str, Any]) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise invalid(error.errors(), field_names(model)) from None


Answer = TypeVar("Answer")

Context = dict[str, Any]

FORM_PAGES: dict[str, str] = {}
"""The pages that are only a form, and the role that each needs."""


@dataclass(frozen=True)
class View:
    request: RequestContext
    collection: Collection
    page: str
    options: Any
    """The filters, and the options that the page or plot declares. One that is not given is None."""
    given: dict[str, str]
    """The options as the address spells them."""
    used: set[str] = field(default_factory=set)
    """The options that have been read, so that a page can say which it does not use."""

    @property
    def service(self) -> Service:
        return self.request.service

    @property
    def name(self) -> str:
        return self.collection.name

    def ask(self, analysis: Callable[[Service, str, Any], Answer], **changes: Any) -> Answer:
        """Runs a use case with those of the options that its `params` takes."""
        return analysis(self.service, self.name, self.params(get_type_hints(analysis)["params"], **changes))

    def ask_once(self, analysis: Callable[[Service, str, Any], Answer], **changes: Any) -> Answer:
        """Like `ask`, for an analysis that reads every report. The answer is shared: do not change it."""
        params = self.params(get_type_hints(analysis)["params"], **changes)
        key, inputs = ("answer", self.name, analysis.__name__), (self.service.snapshot(self.name).collection, params)
        return self.service.cache.remembered(key, inputs, lambda: analysis(self.service, self.name, params))

    def params(self, model: type[Model], **changes: Any) -> Model:
        """A change to None restores the model's default."""
        values, taken = self.options.model_dump(by_alias=True), set(field_names(model))
        if isinstance(self.options, Filters):
            values["threshold"] = None  # most analyses take one and show nothing of it, so a page asks for it
        self.used.update(name for name in taken - changes.keys() if values.get(name) is not None)
        values |= changes
        return parse(model, {name: value for name, value in values.items() if name in taken and value is not None})

    @cached_property
    def measure(self) -> AnyMeasure:
        self.used.add("measure")
        return any_measure(self.options.measure or self.collection.measure)

    @property
    def threshold(self) -> float | None:
        """The chosen one, which belongs to the chosen measure."""
        self.used.add("threshold")
        return cast(float | None, self.options.threshold)

    @property
    def counted_measures(self) -> list[str]:
        return list(dict.fromkeys([*MEASURES, self.collection.measure]))

    @cached_property
    def stored_scores(self) -> list[str]:
        return [each.name for each in stored_measures(self.service, self.name)]

    @property
    def measure_names(self) -> list[str]:
        """Those to choose from."""
        return list(dict.fromkeys([*self.counted_measures, *self.stored_scores, self.measure.name]))

    @property
    def compared_measures(self) -> list[str]:
        """A stored score joins only while it is in view, since the reports that lack it leave the whole comparison."""
        return list(dict.fromkeys([*self.counted_measures, self.measure.name]))

    @property
    def versus(self) -> str:
        """For a scatter plot: by default a measure that ranks differently, so that there is something to see."""
        contrasting = "jaccard" if self.measure.name in ("ochiai", "kulczynski2") else "ochiai"
        return self.options.versus or (contrasting if self.measure.is_counted else self.collection.measure)

    @cached_property
    def engine_names(self) -> list[str]:
        return sorted(engine_names(self.service, self.name, Selection()))

    @property
    def filters(self) -> dict[str, str]:
        return selection_in(self.given)

    def path(self, page: str) -> str:
        """Without the selection, for a form whose fields hold it."""
        return page_path(self.name, page)

    def link(self, page: str, **options: Any) -> str:
        """To any page, with the same selection."""
        return address_of(self.path(page), _changed(self.filters, options))

    def here(self, **changes: Any) -> str:
        return address_of(self.path(self.page), _changed(self.given, changes))

    def unselected(self) -> str:
        return self.here(**dict.fromkeys(self.filters))

    def offers(self, page: str) -> bool:
        """False for a page that is only a form which the caller may not send."""
        return self.request.caller.has_role(FORM_PAGES.get(page, "read"))

    def plot_link(self, plot: str, format: str, **options: Any) -> str:
        """Most plots refuse a threshold, so a page passes it to those that show one."""
        selection = {name: value for name, value in self.filters.items() if name != "threshold"}
        return address_of(f"/v1/collections/{self.name}/plots/{plot}.{format}", selection | options)


def _changed(values: dict[str, str], changes: dict[str, Any]) -> dict[str, Any]:
    """A threshold is left behind with its measure."""
    keeps_measure = changes.get("measure", values.get("measure")) == values.get("measure")
    return values | ({} if keeps_measure else {"threshold": None}) | changes


def page_path(collection: str, page: str) -> str:
    return f"/collections/{collection}" + ("" if page == "overview" else f"/{page}")


def address_of(path: str, values: dict[str, Any]) -> str:
    query = urlencode({name: value for name, value in values.items() if value is not None})
    return f"{path}?{query}" if query else path


def progress(view: View) -> Context:
    return {
        "unmatched": unmatched_ids(view.service, view.name),
        "query_sets": list_query_sets(view.service, view.name).items,
    }
