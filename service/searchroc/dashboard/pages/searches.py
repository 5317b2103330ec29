"""What readers searched, over time and by wording, and the director's report on it."""

from datetime import date
from importlib.resources import files
from itertools import groupby

from fastapi import Response
from starlette.responses import HTMLResponse

from searchroc import limits
from searchroc.dashboard.page import page
from searchroc.dashboard.routing import TEMPLATES, download_headers, get
from searchroc.dashboard.view import Context, Model, View, filled_in, page_path, parse
from searchroc.evaluation.searches.director import FEWEST_SEARCHES, DirectorReport, Finding, director_report
from searchroc.evaluation.searches.figures import list_wordings, search_trend, wordings_csv
from searchroc.schemas.base import Period, field_names
from searchroc.schemas.searches import SearchTrendParams, WordingParams
from searchroc.service import Service
from searchroc.web.context import RequestContext
from searchroc.web.routing import InQuery, example, guarded_router, needs

_PAGE_SIZE = 20

router = guarded_router("/v1/collections/{name}", "Searches")


@page("searches", {"interval": SearchTrendParams, "show": WordingParams, "cursor": WordingParams}, shows="other")
def searches_page(view: View) -> Context:
    page_size = limits.PAGE_ITEMS if view.options.show == "empty" else _PAGE_SIZE  # these are grouped by cause
    return {
        "trend": view.ask(search_trend),
        "answer": view.ask(list_wordings, limit=page_size),
        "page_size": page_size,
    }


@get(page_path("{name}", "searches.csv"))
def wordings_download(request: RequestContext, name: str) -> Response:
    answer = list_wordings(request.service, name, params := _asked(request, WordingParams, limit=limits.PAGE_ITEMS))
    headers = download_headers(f"{name}-{params.cause or answer.show}-searches.csv")
    return Response(wordings_csv(answer), headers=headers, media_type="text/csv")


def _asked(request: RequestContext, model: type[Model], **fixed: object) -> Model:
    """A link carries the whole selection, of which a file takes only a part."""
    given = filled_in(request.query_params)
    return parse(model, {key: given[key] for key in field_names(model) if key in given} | fixed)


@page("director", {}, shows="other")
def director_page(view: View) -> Context:
    return _context(view.ask(director_report))


@get(page_path("{name}", "director.html"))
def director_download(request: RequestContext, name: str) -> Response:
    return report_file(request.service, name, _asked(request, Period))


@router.get("/director-report", response_class=HTMLResponse)
@needs("read")
@example(last="90d")
async def get_director_report(name: str, params: InQuery[Period], request: RequestContext) -> Response:
    """One HTML file for a director, on a period against the period before. It is the last 90 days unless given."""
    return await request.analyse(report_file, name, params)


def report_file(service: Service, name: str, period: Period) -> Response:
    context = _context(director_report(service, name, period))
    style = files("searchroc.dashboard").joinpath("static", "director.css").read_text(encoding="utf-8")
    text = TEMPLATES.get_template("director_file.html").render(context, style=style)
    return HTMLResponse(text, headers=download_headers(f"{name}-search-report.html"))


def _context(report: DirectorReport) -> Context:
    lines = [_lines(report, finding) for finding in report.findings]
    return {"report": report, "lines": lines, "date_of": date.fromordinal, "fewest_searches": FEWEST_SEARCHES}


def _lines(report: DirectorReport, finding: Finding) -> Context:
    """Its plot, in a square from 0 to 1. The scale starts at zero, so that a small change looks small."""
    highest = max(value or 0 for _, value in finding.series) or 0.01
    top = next(
        step * 10.0**power for power in range(-3, 12) for step in (1, 2, 4, 6, 8) if step * 10.0**power >= highest
    )
    start, length = report.before.first, report.before.length + report.days.length
    lines = []
    for (is_before, is_gap), steps in groupby(finding.series, lambda s: (s[0].first < report.days.first, s[1] is None)):
        points = [(((span.first + span.last + 1) / 2 - start) / length, (value or 0) / top) for span, value in steps]
        if not is_gap:
            lines.append(("before" if is_before else "now", points))
    label = f"{top * 100:g}%" if finding.good else f"{top:,.0f}"
    return {"lines": lines, "top": label, "divide": report.before.length / length}
