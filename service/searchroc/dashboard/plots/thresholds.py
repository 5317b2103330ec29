"""Plots that show where a threshold cuts."""

from typing import TYPE_CHECKING

import numpy as np

from searchroc.analyses.roc.curve import Distributions, distributions, error_rates, roc
from searchroc.dashboard.phrases import content_text, scale_name, threshold_of
from searchroc.dashboard.plotting.sketch import BLUE, GREY, INK, ORANGE, Sketch, as_percent, legend_above, plot
from searchroc.dashboard.view import View
from searchroc.errors import InvalidInput
from searchroc.measures import AnyMeasure, any_measure, value_of
from searchroc.reports.records import read_report
from searchroc.schemas.analyses import ErrorRates
from searchroc.schemas.base import Identifier
from searchroc.schemas.parameters import ErrorRateParams
from searchroc.stats.arrays import NON_RELEVANT, RELEVANT, Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 5000
_SHARE_LIMITS = (-0.02, 1.02)


@plot("roc", {"threshold": ErrorRateParams}, heights=(320, 520), aspect=0.8)
def roc_curve(view: View) -> Sketch:
    rates, (_, fmr, fnmr) = _curve(view)
    title = f"ROC curve of {rates.measure}"
    if rates.fmr is None or rates.sensitivity is None:
        return Sketch(title, rates, "A curve needs both yes and no answers")
    chosen = rates.fmr, rates.sensitivity

    def draw(axes: "Axes") -> None:
        axes.fill_between(fmr, 1 - fnmr, color=BLUE, alpha=0.08, linewidth=0)
        axes.plot(fmr, 1 - fnmr, color=BLUE)
        label = f"Threshold {threshold_of(rates.threshold or 0, view.measure)}"
        axes.plot(*chosen, "o", color=INK, markersize=9, markeredgecolor="white", label=label, clip_on=False)
        axes.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1.2, label="Chance")
        axes.set(xlabel="Non-relevant results accepted (FMR)", ylabel="Relevant results kept (1 − FNMR)")
        axes.set(xlim=_SHARE_LIMITS, ylim=_SHARE_LIMITS)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(as_percent)
        legend_above(axes)

    return Sketch(title, rates, draw)


@plot("error-rates", {"threshold": ErrorRateParams}, heights=(320, 440), aspect=0.8)
def error_curves(view: View) -> Sketch:
    rates, (thresholds, fmr, fnmr) = _curve(view)
    title = f"Both error rates of {rates.measure} against the threshold"
    if not rates.sample.reports:
        return Sketch(title, rates, "No reports to plot")

    def draw(axes: "Axes") -> None:
        low, high = _padded(thresholds[1:].min(), thresholds[1:].max())
        strictest, loosest = (high, low) if view.measure.higher_is_better else (low, high)
        at = np.concatenate([[strictest], thresholds[1:], [loosest]])
        for values, colour, dashes, label in (
            (fnmr, BLUE, "-", "Relevant missed (FNMR)"),
            (fmr, ORANGE, "--", "Non-relevant accepted (FMR)"),
        ):
            axes.step(at, np.append(values, values[-1]), dashes, where="post", color=colour, label=label)
        axes.set(xlabel=f"Threshold on {rates.measure}", xlim=(low, high), ylim=(-0.02, 1.12))
        axes.set_yticks(np.linspace(0, 1, 6))
        axes.yaxis.set_major_formatter(as_percent)
        _mark_threshold(axes, rates.threshold or 0, view.measure)
        legend_above(axes, 1)

    return Sketch(title, rates, draw)


@plot("distributions", {"threshold": ErrorRateParams}, heights=(300, 340))
def both_distributions(view: View) -> Sketch:
    found = view.ask(distributions)
    title = f"Relevant and non-relevant results under {found.measure}"
    if not len(found.counts):
        return Sketch(title, found.analysis, "No reports to plot")
    return Sketch(title, found.analysis, lambda axes: _mirrored_bars(axes, found))


@plot("report", {"threshold": ErrorRateParams, "id": Identifier}, heights=(300, 340))
def one_report(view: View) -> Sketch:
    if view.options.id is None:
        raise InvalidInput.at("id", "this plot needs the id of a report")
    report, found = read_report(view.service, view.name, view.options.id), view.ask(distributions)
    record = report.document or report.catalogued_as or report.document_id or ""
    title = f"“{content_text(report.query, 120)}” and “{content_text(record, 120)}”"
    value = value_of(view.measure, report, view.options.dimensions)
    if value is None:
        return Sketch(title, found.analysis, "This report is pending" if report.pending else "It lacks this score")
    if not len(found.counts):
        return Sketch(title, found.analysis, "No reports to plot")
    return Sketch(title, found.analysis, lambda axes: _mirrored_bars(axes, found, value))


def _curve(view: View) -> tuple[ErrorRates, Floats]:
    """The rates at the threshold, and the curve as three rows: thresholds, FMR and FNMR."""
    points = view.ask(roc, max_points=_MOST_POINTS).points
    rows = np.array([(point.threshold, point.fmr, point.fnmr) for point in points], float).reshape(-1, 3).T
    return view.ask(error_rates), rows


def _mirrored_bars(axes: "Axes", found: Distributions, marked: float | None = None) -> None:
    shares, widths = found.counts / np.maximum(found.counts.sum(axis=0), 1), np.diff(found.edges)
    measure = any_measure(found.measure)
    middles = found.edges[:-1] + widths / 2
    axes.bar(middles, shares[:, RELEVANT], 0.92 * widths, color=BLUE, label="Relevant ↑")
    axes.bar(middles, -shares[:, NON_RELEVANT], 0.92 * widths, color=ORANGE, label="Non-relevant ↓")
    axes.axhline(0, color=GREY, linewidth=0.8)
    shown = [found.edges[0], found.edges[-1]]
    if marked is not None:
        shown.append(marked)
        axes.plot(marked, 0, "D", color=INK, markersize=10, markeredgecolor="white", label="This report", zorder=5)
    reach = 1.25 * shares.max()
    axes.set(xlabel=scale_name(measure), ylabel="Share of each answer")
    axes.set(xlim=_padded(min(shown), max(shown)), ylim=(-reach, reach))
    axes.yaxis.set_major_formatter(as_percent)
    axes.grid(axis="x", visible=False)
    _mark_threshold(axes, found.threshold, measure)
    legend_above(axes)


def _padded(low: float, high: float) -> tuple[float, float]:
    margin = 0.03 * (high - low) if high - low > 1e-9 else 0.05
    return low - margin, high + margin


def _mark_threshold(axes: "Axes", threshold: float, measure: AnyMeasure) -> None:
    """One that lies off the scale is pointed to, since stretching the scale would squash the reports."""
    low, high = axes.get_xlim()
    position, label = (threshold - low) / (high - low), f"threshold {threshold_of(threshold, measure)}"
    if 0 <= position <= 1:
        axes.axvline(threshold, color=INK, linewidth=1.2)
    else:
        position, label = (0, f"← {label}") if position < 0 else (1, f"{label} →")
    side, offset = ("right", -5) if position > 0.5 else ("left", 5)
    backing = {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 1.5}
    axes.annotate(
        label, (position, 0.98), (offset, 0), "axes fraction", "offset points", ha=side, va="top", bbox=backing
    )
    # Values that bunch together need long labels.
    axes.locator_params(axis="x", nbins=5 if high - low > 0.05 else 3)
