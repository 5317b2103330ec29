"""Plots that set measures against each other."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.cluster import hierarchy

from searchroc.analyses.roc.comparison import comparison
from searchroc.analyses.roc.curve import measure_points
from searchroc.analyses.roc.equivalence import equivalence
from searchroc.dashboard.phrases import degree, scale_name
from searchroc.dashboard.plotting.sketch import BLUE, GREY, INK, NARROW, ORANGE, Sketch, intervals, legend_above, plot
from searchroc.dashboard.view import View
from searchroc.measures import any_measure
from searchroc.schemas.analyses import Equivalence
from searchroc.schemas.base import MeasureName
from searchroc.schemas.parameters import ComparisonParams, EquivalenceParams
from searchroc.stats.arrays import NON_RELEVANT, RELEVANT

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LABELS_WIDTH, _NARROWEST_NUMBERED_CELL = 115, 17  # pixels
_MARKS: dict[int, dict[str, Any]] = {
    RELEVANT: {"marker": "o", "facecolors": "none", "edgecolors": BLUE, "label": "Relevant"},
    NON_RELEVANT: {"marker": "x", "color": ORANGE, "label": "Non-relevant"},
}


@plot("areas", {"measures": ComparisonParams}, heights=(440, 600), aspect=1.2)
def areas(view: View) -> Sketch:
    answer = view.ask_once(comparison, measures=view.options.measures or view.compared_measures)
    title = f"Area of each measure, with {intervals(view)}"
    rows = sorted((each for each in answer.areas if each.auc is not None), key=lambda each: -(each.auc or 0))
    if not rows:
        return Sketch(title, answer, "An area needs both yes and no answers")

    def draw(axes: "Axes") -> None:
        for position, row in enumerate(rows):
            colour, marker = (ORANGE, "D") if row.measure == view.measure.name else (BLUE, "o")
            if row.interval:
                axes.hlines(position, *row.interval, color=colour, linewidth=2)
            axes.plot(row.auc or 0, position, marker, color=colour, markerfacecolor=colour if row.interval else "white")
        axes.axvline(0.5, color=GREY, linestyle=":", linewidth=1.2)
        axes.set_yticks(range(len(rows)), [row.measure for row in rows], color=INK)
        axes.set(xlabel="Area (0.5 is chance)", xlim=(axes.get_xlim()[0], 1.02), ylim=(len(rows) - 0.5, -0.5))

    return Sketch(title, answer, draw)


@plot("equivalence", dict.fromkeys(("measures", "k", "tolerance"), EquivalenceParams), heights=(460, 600), aspect=0.9)
def heat_map(view: View) -> Sketch:
    answer = view.ask_once(equivalence, measures=view.options.measures or view.compared_measures)
    title = f"Degrees of equivalence, {f'top {answer.k:,}' if answer.k else 'full ranking'}"
    if not answer.linkage:
        return Sketch(title, answer, "This needs reports, and two measures")

    def draw(tree: "Axes", grid: "Axes") -> None:
        _cells(grid, answer, _dendrogram(tree, answer), view.options.width)

    return Sketch(title, answer, draw, panels=(1, 3.6))


@plot("scatter", {"versus": MeasureName}, heights=(340, 460), aspect=0.8)
def scatter(view: View) -> Sketch:
    found = measure_points(view.service, view.name, view.options, view.versus)
    across, up = found.measures
    title = f"{up} against {across}"
    if not len(found.points):
        return Sketch(title, found.analysis, "No reports to plot")

    def draw(axes: "Axes") -> None:
        sizes = 16 + 150 * np.sqrt(found.counts / max(found.counts.max(), 200))
        for answer, style in _MARKS.items():
            held = found.counts[:, answer] > 0
            axes.scatter(
                found.points[held, 0], found.points[held, 1], s=sizes[held, answer], linewidths=1, alpha=0.75, **style
            )
        axes.set(xlabel=scale_name(any_measure(across)), ylabel=scale_name(any_measure(up)))
        axes.locator_params(nbins=4)
        legend_above(axes)

    return Sketch(title, found.analysis, draw)


def _dendrogram(axes: "Axes", answer: Equivalence) -> list[int]:
    """Gives the order of its leaves."""
    tree = hierarchy.dendrogram(np.array(answer.linkage, float), no_plot=True)
    for across, heights in zip(tree["icoord"], tree["dcoord"], strict=True):
        # SciPy puts the leaves at 5, 15, 25 and so on.
        axes.plot(np.array(across) / 10, heights, color=INK, linewidth=1.2, clip_on=False)
    axes.axhline(answer.tolerance, color=ORANGE, linestyle="--", linewidth=1.2, label=f"Tolerance {answer.tolerance:g}")
    axes.set(ylabel="1 − degree", ylim=(0, 1.1 * max(np.max(tree["dcoord"]), answer.tolerance, 0.01)))
    axes.grid(visible=False)
    axes.spines["bottom"].set_visible(False)
    legend_above(axes)
    return tree["leaves"] or []


def _cells(axes: "Axes", answer: Equivalence, order: list[int], width: int) -> None:
    matrix, names = np.array(answer.matrix)[np.ix_(order, order)], [answer.measures[index] for index in order]
    palest, narrow = min(float(matrix.min()), 0.5), width < NARROW
    axes.grid(visible=False)
    axes.pcolormesh(matrix, cmap="Blues", vmin=palest, vmax=1.05, edgecolors="white", linewidth=0.5)
    if (width - _LABELS_WIDTH) / len(names) >= _NARROWEST_NUMBERED_CELL:
        for row, column in np.ndindex(matrix.shape):
            value = float(matrix[row, column])
            text = degree(value).removeprefix("0") if narrow else degree(value)
            colour = "white" if (value - palest) / (1.05 - palest) > 0.62 else "black"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, size=8 if narrow else 10)
    middles, size = np.arange(len(names)) + 0.5, 8.5 if narrow else 10
    axes.set_xticks(middles, names, rotation=50, ha="right", rotation_mode="anchor", color=INK, size=size)
    axes.set_yticks(middles, names, color=INK, size=size)
    axes.set(xlim=(0, len(names)), ylim=(len(names), 0))
    axes.spines[:].set_visible(False)
