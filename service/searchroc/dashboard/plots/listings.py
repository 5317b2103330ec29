"""Plots of engines and of queries, whose labels are other people's text."""

from typing import TYPE_CHECKING

import numpy as np

from searchroc.analyses.cautions.figures import inference_notes
from searchroc.analyses.failures.queries import failing_queries
from searchroc.analyses.selection import select
from searchroc.dashboard.phrases import content_text
from searchroc.dashboard.plotting.sketch import (
    INK,
    NARROW,
    ORANGE,
    SERIES,
    Sketch,
    as_percent,
    intervals,
    legend_above,
    one_line,
    plot,
)
from searchroc.dashboard.view import View
from searchroc.evaluation.engine_figures import engines
from searchroc.schemas.base import Note

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DEEPEST_RANK, _QUERIES = 20, 10
_PIXELS_A_LETTER = 8
_ABOUT_RANKING_METRICS = ("sparse_judgements", "no_interval")


@plot("engines", {}, heights=(320, 360))
def share_by_rank(view: View) -> Sketch:
    answer = view.ask(engines)
    answer.notes = [note for note in answer.notes if note.code not in _ABOUT_RANKING_METRICS]
    answer.notes += inference_notes(select(view.service, view.name, view.options))
    title = f"Results judged relevant at each rank, with {intervals(view)}"
    ranked = [each for each in answer.engines if each.by_rank and each.by_rank[0].rank <= _DEEPEST_RANK]
    shown = sorted(ranked, key=lambda each: -each.reports)[: len(SERIES)]
    if not shown:
        return Sketch(title, answer, f"No report has a rank from 1 to {_DEEPEST_RANK}")
    if len(shown) < len(ranked):
        answer.notes.append(Note(code="cut_short", message=f"Only the {len(shown)} busiest engines are drawn."))

    def draw(axes: "Axes") -> None:
        lines = []
        for index, (engine, (colour, marker, dashes)) in enumerate(zip(shown, SERIES, strict=False)):
            points = [each for each in engine.by_rank if each.rank <= _DEEPEST_RANK]
            at = np.array([each.rank for each in points]) + 0.1 * (index - (len(shown) - 1) / 2)
            low, high = np.array([each.interval or (None, None) for each in points], float).T
            shares, known = np.array([each.share_relevant for each in points]), ~np.isnan(low)
            axes.vlines(at, low, high, color=colour, alpha=0.45, linewidth=1.5)
            lines += axes.plot(at, np.where(known, shares, np.nan), marker + dashes, color=colour, markersize=4.5)
            axes.plot(at[~known], shares[~known], marker, color=colour, markerfacecolor="white", markersize=4.5)
        deepest = max(each.rank for engine in shown for each in engine.by_rank if each.rank <= _DEEPEST_RANK)
        axes.set_xticks(range(1, deepest + 1, 2 if deepest > 10 and view.options.width < NARROW else 1))
        axes.set(xlabel="Rank", ylabel="Judged relevant", xlim=(0.5, deepest + 0.5), ylim=(-0.03, 1.03))
        axes.yaxis.set_major_formatter(as_percent)
        axes.grid(axis="x", visible=False)
        room = (view.options.width - 110) // _PIXELS_A_LETTER
        # The space keeps a name that starts with "_" in the legend.
        labels = [f" {one_line(_without_middle(each.engine or 'no engine named', room))}" for each in shown]
        legend_above(axes, max(1, room // (max(map(len, labels)) + 8)), handles=lines, labels=labels)

    return Sketch(title, answer, draw)


@plot("queries", {}, heights=(440, 440))
def worst_queries(view: View) -> Sketch:
    answer = view.ask(failing_queries, limit=_QUERIES)
    title = "The queries that fail readers most"
    if not answer.items:
        return Sketch(title, answer, "No query has had a “no”")

    def draw(axes: "Axes") -> None:
        rows, assumed = range(len(answer.items)), any(item.assumed for item in answer.items)
        bounds, shares = np.array([(item.failure_lower_bound, 1 - item.share_relevant) for item in answer.items]).T
        axes.barh(rows, bounds, 0.3, color=ORANGE, label="At least")
        axes.barh(
            rows, shares, 0.3, color=ORANGE, alpha=0.3, label="As answered or assumed" if assumed else "As answered"
        )
        for position, item in enumerate(answer.items):
            query = one_line(content_text(item.query, view.options.width // _PIXELS_A_LETTER - 14))
            label = f"({item.non_relevant:,} of {item.reports:,})  {query}"  # counts first: the query may be cut off
            axes.text(0, position - 0.22, label, color=INK, va="bottom", in_layout=False)
        axes.set(xlabel="Share of answers that were “no”", xlim=(0, 1), ylim=(_QUERIES - 0.6, -0.8), yticks=[])
        axes.xaxis.set_major_formatter(as_percent)
        axes.grid(visible=False)
        axes.spines["left"].set_visible(False)
        legend_above(axes)

    return Sketch(title, answer, draw)


def _without_middle(name: str, longest: int) -> str:
    """Engines' names often differ only at the end."""
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[-(longest // 2 - 1) :]}"
