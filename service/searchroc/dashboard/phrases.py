"""Figures, reports and notes as pages and plots write them."""

import math
import re
from collections.abc import Iterable
from datetime import date, datetime

from markupsafe import Markup, escape
from rapidfuzz.distance import Prefix

from searchroc import limits, wording
from searchroc.descriptors.wordings import as_line
from searchroc.errors import Fault, SearchrocError
from searchroc.measures import AnyMeasure
from searchroc.schemas.base import Interval, Note
from searchroc.schemas.parameters import Selection
from searchroc.schemas.problems import FaultOut
from searchroc.schemas.reports import ContentOut

MISSING = "–"

_PAGES_OF_COMMANDS = {
    "`searchroc import-documents`": "Data › Catalogue",
    "`searchroc runs import`": "Data › Run",
    "`searchroc queries import` or `known-items`": "Data › Search log, or Known items",
    "`searchroc runs list`": "Runs",
    "`searchroc keys list`": "Keys",
    "POST /v1/collections": "Collections",
}
_SELECTION_NAMES = dict.fromkeys(("from", "to", "last"), "period") | {
    "engine": "engine",
    "max_rank": "ranks",
    "origin": "origin of answers",
    "dimensions": "N",
    "measure": "measure",
    "threshold": "threshold",
}


def percent(share: float | None) -> str:
    return MISSING if share is None else wording.percent(share)


def decimal(value: float | None, places: int = 3) -> str:
    """Takes more places rather than round to 0 or 1, where some measures put all their values."""
    if value is None:
        return MISSING
    if (gap := min(abs(value), abs(1 - value))) > 1e-12 and gap < 10**-places:
        places = 1 - math.floor(math.log10(gap))
    return f"{value:z.{places}f}".replace("-", "−")


def signed(value: float | None) -> str:
    return f"+{decimal(value)}" if value is not None and value > 0 else decimal(value)


def degree(value: float) -> str:
    """Rounded down, so that 1 means the very same order."""
    return "1" if value == 1 else f"{min(99, math.floor(value * 100 + 1e-9)) / 100:.2f}"


def percent_range(interval: Interval | None) -> str:
    return " to ".join(map(percent, interval)) if interval else "no interval"


def decimal_range(interval: Interval | None) -> str:
    return " to ".join(map(decimal, interval)) if interval else "no interval"


def day(moment: date) -> str:
    return f"{moment.day} {moment:%b %Y}"


def minute(moment: datetime) -> str:
    return f"{day(moment)}, {moment:%H:%M} UTC"


def content_text(content: ContentOut, longest: int = 300) -> str:
    if isinstance(content, str):
        text = content
    elif content and isinstance(content[0], int):
        text = f"vector {''.join(map(str, content))}"
    else:
        text = "; ".join(map(str, content))
    return as_line(text.strip() or "(empty)", longest)


def from_the_change(content: ContentOut, other: ContentOut, longest: int = 220) -> str:
    """A text that may be cut short, from a little before where it differs from another version."""
    text = content_text(content, limits.TEXT_CHARACTERS)
    same = Prefix.similarity(text, content_text(other, limits.TEXT_CHARACTERS))
    start = text.rfind(" ", 0, same - longest // 4) + 1 if same > longest // 2 else 0
    return ("… " if start else "") + as_line(text[start:], longest)


def sentence(detail: str) -> str:
    """An error's detail, which starts in lower case and has no full stop."""
    return f"{detail[:1].upper()}{detail[1:]}{'' if detail.endswith(('.', '?')) else '.'}"


def complaint_text(error: SearchrocError) -> Markup:
    """With each field at fault marked as a parameter, so that the page can give it its label."""
    detail = error.detail
    for name in {fault.field for fault in error.faults if fault.field}:
        detail = re.sub(rf"(^|; )({re.escape(name)})(?=[:,] )", r"\1`\2`", detail)
    for command, page in _PAGES_OF_COMMANDS.items():
        detail = detail.replace(command, f"the page {page}")
    return with_code(sentence(detail))


def with_code(text: str) -> Markup:
    """Messages name a parameter in backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def value_text(value: object) -> str:
    """Any field of a record."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else "; ".join(map(str, value)) if isinstance(value, list) else str(value)


def fault_text(fault: FaultOut) -> str:
    return str(Fault(**dict(fault)))


def threshold_of(threshold: float, measure: AnyMeasure) -> str:
    return wording.threshold_text(threshold, higher_is_better=measure.higher_is_better)


def scale_name(measure: AnyMeasure) -> str:
    if measure.is_counted:
        return f"Dissimilarity under {measure.name}"
    return f"{measure.name} ({'higher' if measure.higher_is_better else 'lower'} is better)"


def period_text(selection: Selection) -> str:
    start, end = selection.from_, selection.to
    if selection.last:
        units = {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week"}
        length = wording.counted(int(selection.last[:-1]), units[selection.last[-1]])
        return f"{length} to {day(end)}" if end else f"last {length}"
    if start:
        return f"{day(start)} to {day(end)}" if end else f"since {day(start)}"
    return f"until {day(end)}" if end else "all time"


def selection_parts(selection: Selection) -> list[str]:
    parts = [period_text(selection), f"engine {selection.engine}" if selection.engine else "all engines"]
    if selection.max_rank:
        parts.append(f"ranks 1 to {selection.max_rank:,}")
    if selection.dimensions:
        parts.append(f"N = {selection.dimensions:,}")
    return parts


def selection_names(fields: Iterable[str]) -> str:
    """The parts of the selection that these parameters set."""
    names = dict.fromkeys(name for field, name in _SELECTION_NAMES.items() if field in fields)
    return " or ".join(", ".join(names).rsplit(", ", 1))


def cautions(notes: Iterable[Note], already_shown: Iterable[Note] = ()) -> list[str]:
    """Simulated data has a label of its own."""
    seen = {note.message for note in already_shown}
    kept = (note.message for note in notes if note.code != "simulated_data" and note.message not in seen)
    return list(dict.fromkeys(kept))
