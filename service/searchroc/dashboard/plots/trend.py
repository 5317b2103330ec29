"""Over time: the share relevant and the area, each with its band, and how many searched, found nothing and clicked."""

from datetime import date, timedelta
from typing import TYPE_CHECKING

import numpy as np

from searchroc.analyses.monitoring.summary import fitting_step, imported_run_notes
from searchroc.analyses.monitoring.trend import of_readers, trend
from searchroc.analyses.selection import select
from searchroc.dashboard.phrases import day
from searchroc.dashboard.plotting.sketch import BLUE, GREY, NARROW, ORANGE, Sketch, Source, as_percent, intervals, plot
from searchroc.dashboard.view import View
from searchroc.evaluation.searches.figures import search_trend
from searchroc.schemas.monitoring import Period, Shift
from searchroc.schemas.parameters import TrendParams

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHARES = (("share_empty", "Found nothing", ORANGE), ("share_clicked", "Led to a click", BLUE))


@plot("trend", {"interval": TrendParams}, heights=(380, 400))
def trend_plot(view: View) -> Sketch:
    step = view.options.interval or view.ask(fitting_step)
    answer = view.ask_once(trend, interval=step).model_copy()
    answer.notes = [note for note in answer.notes if note.code != "degenerate_threshold"]
    answer.notes += imported_run_notes(select(view.service, view.name, of_readers(view.options)))
    title = f"Search quality by {step}, with {intervals(view)}"
    if not answer.sample.reports:
        return Sketch(title, answer, "No reports to plot")

    def draw(share: "Axes", area: "Axes") -> None:
        _band(share, answer.periods, "share_relevant")
        share.set(title="Results judged relevant", ylim=(-0.03, 1.03))
        share.yaxis.set_major_formatter(as_percent)
        _band(area, answer.periods, "auc")
        area.axhline(0.5, color=GREY, linestyle=":", linewidth=1.2)
        area.annotate("chance", (1, 0.5), (0, 3), area.get_yaxis_transform(), "offset points", ha="right", color=GREY)
        area.set(title=f"Area of {answer.measure}", ylim=(max(-0.03, min(0.47, area.get_ylim()[0])), 1.02))
        _mark(share, answer.periods, [shift for shift in answer.shifts if shift.figure != "auc"])
        _mark(area, answer.periods, [shift for shift in answer.shifts if shift.figure == "auc"])
        label_dates(area, [period.start for period in answer.periods], step, 3 if view.options.width < NARROW else 7)

    return Sketch(title, answer, draw, panels=(1, 1))


def _band(axes: "Axes", periods: list[Period], field: str) -> None:
    """A period without a figure leaves a gap, and one without an interval is a hollow point off the line."""
    at = np.arange(len(periods))
    values = np.array([getattr(period, field) for period in periods], float)
    low, high = np.array([getattr(period, f"{field}_interval") or (None, None) for period in periods], float).T
    known = ~np.isnan(low)
    alone = known & ~np.pad(known, 1)[2:] & ~np.pad(known, 1)[:-2]
    axes.fill_between(at, low, high, color=BLUE, alpha=0.18, linewidth=0)
    axes.vlines(at[alone], low[alone], high[alone], color=BLUE, alpha=0.3, linewidth=6)
    marked = list(known if len(periods) <= 20 else alone)
    axes.plot(at, np.where(known, values, np.nan), color=BLUE, marker="o", markersize=4, markevery=marked)
    axes.plot(at[~known], values[~known], "o", color=GREY, markerfacecolor="white", markersize=4)
    axes.grid(axis="x", visible=False)


def _mark(axes: "Axes", periods: list[Period], shifts: list[Shift]) -> None:
    """A dashed line where each lasting change began. Neighbouring labels take turns at two heights."""
    edges = [each.toordinal() for each in (*(period.start for period in periods), periods[-1].end + timedelta(days=1))]
    for number, shift in enumerate(shifts):
        at = float(np.interp(shift.at.toordinal(), edges, np.arange(len(edges)) - 0.5))
        colour, side = ORANGE if shift.mended is False else GREY, 1 if at < len(periods) / 2 else -1
        label = ("order " if shift.figure == "order" else "") + ("rose" if shift.mended is None else "fell")
        axes.axvline(at, color=colour, linestyle="--", linewidth=1.2)
        place = (at, 0), (4 * side, 4 + 12 * (number % 2)), axes.get_xaxis_transform(), "offset points"
        axes.annotate(label, *place, ha="left" if side > 0 else "right", color=colour)


def label_dates(axes: "Axes", starts: list[date], step: str, most: int) -> None:
    stride = -(-len(starts) // most)
    ticks = range(stride // 2, len(starts), stride)
    labels = [f"{starts[tick]:%b %Y}" if step == "month" else day(starts[tick]) for tick in ticks]
    axes.set_xticks(ticks, labels)
    axes.tick_params(axis="x", length=3)
    axes.set_xlim(-0.5, len(starts) - 0.5)


@plot("searches", {"interval": TrendParams}, heights=(400, 420))
def searches_plot(view: View) -> Sketch:
    answer = view.ask(search_trend)
    title = f"Searches by {answer.interval}"
    source = f"{view.name}{' (simulated data)' if view.collection.simulated else ''}"
    if not (answer.total and answer.total.searches):
        return Sketch(title, Source(source, answer.notes), "No searches to plot")
    periods, shares = answer.periods, [each for each in _SHARES if getattr(answer.total, each[0]) is not None]

    def draw(volume: "Axes", *others: "Axes") -> None:
        # By the day, so that a period which the log covers only in part does not look like a fall.
        volume.bar(range(len(periods)), [each.searches / (each.days_logged or 1) for each in periods], color=BLUE)
        volume.set(title="Searches a day")
        for axes, (field, name, colour) in zip(others, shares, strict=True):
            values = np.array([getattr(each, field) for each in periods], float)
            axes.plot(values, color=colour, marker="o", markersize=4 if len(periods) <= 60 else 1.5)
            axes.set(title=name, ylim=(0, max(0.01, 1.15 * np.nanmax(values))))
            axes.yaxis.set_major_formatter(as_percent)
        for axes in (volume, *others):
            axes.grid(axis="x", visible=False)
        label_dates(axes, [each.start for each in periods], answer.interval, 3 if view.options.width < NARROW else 7)

    source += f" · {day(answer.total.start)} to {day(answer.total.end)} · {answer.total.searches:,} searches"
    return Sketch(title, Source(source, answer.notes), draw, panels=(1,) * (1 + len(shares)))
