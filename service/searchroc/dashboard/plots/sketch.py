"""A plot whose figures are known and that is yet to be drawn, and the look that all plots share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from searchroc.schemas.analyses import Analysis

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import SubFigure

# After Okabe and Ito. Colour never tells two things apart alone: position, dashes or markers do too.
BLUE, ORANGE, INK, GREY, PALE = "#0072b2", "#c85400", "#1c2733", "#566270", "#e3e7ec"
SERIES = ((BLUE, "o", "-"), (ORANGE, "s", "--"), ("#00805e", "^", "-."), ("#a8508a", "D", ":"), (INK, "v", "-"))
NARROW = 480


@dataclass(frozen=True)
class Sketch:
    title: str
    analysis: Analysis
    draw: Callable[["SubFigure"], None]


def message(title: str, analysis: Analysis, text: str) -> Sketch:
    """In place of a plot that the data cannot give."""

    def draw(figure: "SubFigure") -> None:
        figure.text(0.5, 0.5, text, ha="center", va="center", color=GREY)

    return Sketch(title, analysis, draw)


def as_percent(value: float, _position: object = None) -> str:
    return f"{abs(value) * 100:.3g}%"


def legend_above(axes: "Axes", columns: int = 2) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderaxespad=0.2, borderpad=0)


def one_line(text: str) -> str:
    """Control characters would make an SVG file ill-formed."""
    return "".join(character if character.isprintable() else " " for character in text)
