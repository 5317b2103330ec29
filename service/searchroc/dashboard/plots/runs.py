"""An engine's figures over time, and a comparison's wins and losses."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import numpy as np

from searchroc.dashboard.phrases import day
from searchroc.dashboard.plotting.sketch import (
    BLUE,
    GREY,
    NARROW,
    ORANGE,
    SERIES,
    Sketch,
    Source,
    as_percent,
    intervals,
    legend_above,
    plot,
)
from searchroc.dashboard.run_choice import ONE_RUN, SCORING, TWO_RUNS, chosen_run, chosen_set
from searchroc.dashboard.view import View
from searchroc.evaluation.comparison import compare_runs
from searchroc.evaluation.run_figures import run_history
from searchroc.schemas.base import Note
from searchroc.schemas.parameters import EquivalenceParams
from searchroc.schemas.run_figures import ScoredRun
from searchroc.schemas.run_parameters import HistoryParams, RunComparisonParams
from searchroc.stats.arrays import Floats
from searchroc.stats.change import TIE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# All plots share one route, so an option has one type: the widest. The analysis holds it to its own limits.
_SCORING = SCORING | {"k": EquivalenceParams}
_MOST_MARKED = 40
_MOST_BARS = 150
_METRICS = {"dcg": "scaled DCG", "reciprocal_rank": "reciprocal rank"}


def _source(view: View, notes: list[Note], *details: str) -> Source:
    collection = f"{view.name}{' (simulated data)' if view.collection.simulated else ''}"
    return Source(" · ".join([collection, f"query set {chosen_set(view)}", *details]), notes)


@plot("runs", ONE_RUN | _SCORING, heights=(400, 400))
def runs_plot(view: View) -> Sketch:
    chosen = chosen_run(view)
    history = run_history(view.service, view.name, chosen.query_set, view.params(HistoryParams, engine=chosen.engine))
    runs, k = history.runs, history.k
    panels = []
    if any(run.known_items for run in runs):
        panels.append({"found": f"Found in the top {k}", "found_first": "Found first"})
    if any(run.judged_queries > run.known_items for run in runs):
        # An unjudged result lowers nDCG, so a dip must be read beside the share that is judged.
        panels.append({"ndcg": f"nDCG of the top {k}", "judged": "Share of results judged"})
    panels.append({"empty": "Found nothing", "failed": "Failed"})

    def draw(*all_axes: "Axes") -> None:
        times = np.array([run.ran_at.timestamp() for run in runs])
        for axes, figures in zip(all_axes, panels, strict=True):
            _lines(axes, times, runs, figures)
            legend_above(axes, 1 if view.options.width < NARROW and axes is not all_axes[-1] else 2)
        top = all_axes[0]
        for time in times[[run.accepted for run in runs]]:
            for axes in all_axes:
                axes.axvline(time, color=GREY, linestyle=":", linewidth=1.2)
            shift, side = (4, "left") if time <= (times[0] + times[-1]) / 2 else (-4, "right")
            place = top.get_xaxis_transform()
            top.annotate("accepted run", (time, 0.08), (shift, 0), place, "offset points", ha=side, color=GREY)
        _label_times(all_axes[-1], times, 2 if view.options.width < NARROW else 6)

    title = f"Runs of “{chosen.engine}”, with {intervals(view)}"
    return Sketch(title, _source(view, history.notes), draw, panels=(*[1.8] * (len(panels) - 1), 1))


def _label_times(axes: "Axes", times: Floats, most: int) -> None:
    """Evenly spaced, and by the hour if days would repeat."""
    span = times[-1] - times[0]
    ticks = np.unique(times[0] + span * (np.arange(most) + 0.5) / most)
    if len(times) <= most and np.all(np.diff(times) >= span / most):
        ticks = np.unique(times)
    moments = [datetime.fromtimestamp(tick, UTC) for tick in ticks]
    by_hour = len({moment.date() for moment in moments}) < len(moments)
    axes.set_xticks(ticks, [f"{day(moment)}\n{moment:%H:%M}" if by_hour else day(moment) for moment in moments])
    axes.tick_params(axis="x", length=3)


def _lines(axes: "Axes", times: Floats, runs: list[ScoredRun], figures: dict[str, str]) -> None:
    for (field, label), (colour, marker, dashes) in zip(figures.items(), SERIES, strict=False):
        values = np.array([getattr(run, field) for run in runs], float)
        low, high = np.array([getattr(run, f"{field}_interval", None) or (None, None) for run in runs], float).T
        axes.fill_between(times, low, high, color=colour, alpha=0.15, linewidth=0)
        shape = marker if len(runs) <= _MOST_MARKED else ""
        axes.plot(times, values, color=colour, marker=shape, markersize=4, linestyle=dashes, label=label)
    top = max(axes.get_ylim()[1], 0.1) if "empty" in figures else 1
    axes.set_ylim(-0.04 * top, 1.04 * top)
    if "ndcg" not in figures:
        axes.yaxis.set_major_formatter(as_percent)
    axes.grid(axis="x", visible=False)


@plot("wins", TWO_RUNS | _SCORING, heights=(260, 300))
def wins_plot(view: View) -> Sketch:
    answer = compare_runs(view.service, view.name, chosen_set(view), view.params(RunComparisonParams))
    title = f"Where “{answer.candidate.engine}” wins and loses against “{answer.baseline.engine}”"
    source = _source(view, answer.notes, f"verdict: {answer.verdict.replace('_', ' ')}")
    if not any(each.wins + each.losses for each in answer.parts or [answer]):
        return Sketch(title, source, "No query is won or lost")
    if not all(each.exact for each in answer.differences):
        return Sketch(title, source, "A sample does not tell each query's difference")
    differences = np.sort([each.difference for each in answer.differences])
    metric = "score" if answer.parts else _METRICS[answer.metric]

    def draw(axes: "Axes") -> None:
        for kept, colour, label in ((differences < -TIE, ORANGE, "Loses"), (differences > TIE, BLUE, "Wins")):
            at, style = np.flatnonzero(kept), {"color": colour, "label": f"{label} {np.count_nonzero(kept):,}"}
            if len(differences) <= _MOST_BARS and len(at):
                axes.bar(at, differences[at], **style)  # type: ignore[arg-type]
            elif len(at):
                # One outline, with a step wherever the difference changes by a visible amount.
                heights, starts = np.unique(differences[at].round(3), return_index=True)
                axes.stairs(heights, np.append(at[starts], at[-1] + 1) - 0.5, fill=True, **style)  # type: ignore[arg-type]
        reach = 1.08 * np.abs(differences).max()
        axes.axhline(0, color=GREY, linewidth=1)
        axes.set(xlim=(-1, len(differences)), ylim=(-reach, reach), xticks=[])
        axes.set(xlabel="Queries, from loss to win", ylabel=f"Change in {metric}")
        legend_above(axes)

    return Sketch(title, source, draw)
