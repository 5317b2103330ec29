"""The route that serves every plot."""

from typing import Annotated, Any, Literal

from fastapi import Query, Response
from pydantic import Field

from searchroc.collections import read_collection
from searchroc.dashboard import plots  # noqa: F401 (fills PLOTS, whose names and options the route lists)
from searchroc.dashboard.phrases import cautions, selection_parts
from searchroc.dashboard.plotting.sketch import PLOTS, Source
from searchroc.dashboard.view import View, with_options
from searchroc.errors import InvalidInput
from searchroc.schemas.analyses import Analysis
from searchroc.schemas.parameters import OneMeasure
from searchroc.web.context import RequestContext
from searchroc.web.routing import example, guarded_router, needs
from searchroc.wording import counted

_MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}
_IMAGES: dict[int | str, dict[str, Any]] = {200: {"content": {kind: {} for kind in _MEDIA_TYPES.values()}}}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
}


class PlotParams(OneMeasure):
    width: int = Field(960, ge=300, le=2000)
    """In CSS pixels. A PNG has twice as many."""
    captions: bool = True
    """Draw the title, the selection and the cautions, so that the plot can stand alone."""


AnyPlotParams = with_options(PlotParams, {name: kind for each in PLOTS.values() for name, kind in each.options.items()})
router = guarded_router("/v1/collections/{name}", "Plots")


@router.get("/plots/{plot}.{format}", response_class=Response, responses=_IMAGES)
@needs("view")
@example(plot="roc", format="svg")
async def get_plot(
    name: str,
    plot: Literal[*PLOTS],  # type: ignore[valid-type]
    format: Literal["svg", "png"],
    params: Annotated[AnyPlotParams, Query()],  # type: ignore[valid-type]
    request: RequestContext,
) -> Response:
    """One of the dashboard's plots, for a report or a slide. The header X-Notes gives the codes of its notes."""
    for parameter in request.query_params:
        takers = [other for other, each in PLOTS.items() if parameter in each.options]
        if takers and plot not in takers:
            raise InvalidInput.at(parameter, f"it has no effect on this plot, only on {', '.join(takers)}")
    return await request.workload.analyse(_image, request, name, plot, format, params)


def _image(request: RequestContext, name: str, plot: str, format: str, params: PlotParams) -> Response:
    from searchroc.dashboard.plotting.canvas import paint  # matplotlib would slow every start-up

    sketch = PLOTS[plot].sketch(View(request, read_collection(request.service, name), plot, params, {}))
    captions = _captions(sketch.analysis, params) if params.captions else []
    image = paint(sketch, format, params.width, PLOTS[plot].height(params.width), captions)
    headers = _HEADERS | {"Content-Disposition": f'inline; filename="{name}-{plot}.{format}"'}
    if codes := ", ".join(dict.fromkeys(note.code for note in sketch.analysis.notes)):
        headers["X-Notes"] = codes
    return Response(image, headers=headers, media_type=_MEDIA_TYPES[format])


def _captions(analysis: Analysis | Source, params: PlotParams) -> list[str]:
    if isinstance(analysis, Source):
        return [analysis.text, *cautions(analysis.notes)]
    simulated = any(note.code == "simulated_data" for note in analysis.notes)
    source = f"{analysis.collection}{' (simulated data)' if simulated else ''}"
    # "Last 7 days" would not stay true on a slide.
    dated = params.model_copy(update={"last": None, "from_": analysis.from_, "to": analysis.to})
    size = counted(analysis.sample.reports, "scored report")
    return [" · ".join([source, *selection_parts(dated), size]), *cautions(analysis.notes)]
