"""How many searched, found nothing and clicked, over time."""

from typing import TYPE_CHECKING

import numpy as np

from searchroc.dashboard.phrases import day
from searchroc.dashboard.plots.trend import label_dates
from searchroc.dashboard.plotting.sketch import BLUE, NARROW, ORANGE, Sketch, Source, as_percent, plot
from searchroc.dashboard.view import View
from searchroc.evaluation.searches.figures import search_trend
from searchroc.schemas.parameters import TrendParams

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHARES = (("share_empty", "Found nothing", ORANGE), ("share_clicked", "Led to a click", BLUE))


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
