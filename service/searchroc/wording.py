"""Figures and names as they appear in sentences."""

from collections.abc import Callable
from datetime import timedelta
from decimal import ROUND_CEILING, Context, Decimal
from math import inf

from searchroc.schemas.base import Interval
from searchroc.schemas.reports import Erased
from searchroc.schemas.runs import ScorePart

_LONGEST_TYPED = 11


def percent(share: float) -> str:
    """Never rounds to 0% or 100% unless it is so."""
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def tenths_percent(share: float) -> str:
    """With one decimal."""
    return percent(share) if 0 < share < 0.0005 or 0.9995 <= share < 1 else f"{share:.1%}"


def percent_range(interval: Interval | None) -> str:
    return f" ({percent(interval[0])} to {percent(interval[1])})" if interval else ""


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def erased_text(answer: Erased) -> str:
    parts = [counted(answer.erased, "report")]
    if answer.searches:
        parts.append(counted(answer.searches, "search", "searches"))
    if answer.query_sets:
        parts.append(f"the query in {counted(answer.query_sets, 'query set')}")
    return listed(parts)


def score_rows(parts: list[ScorePart]) -> list[tuple[str, str, str]]:
    """A row for each field: its share of the score, its name, and its words with theirs. Factors come last."""
    total = sum(part.score for part in parts)
    by_field: dict[str, list[ScorePart]] = {}
    for part in parts:
        if part.score and total:
            by_field.setdefault(part.field, []).append(part)
    rows = []
    for field, own in sorted(by_field.items(), key=lambda item: -sum(part.score for part in item[1])):
        words = ", ".join(f"{part.words} {percent(part.score / total)}" for part in own) if own[1:] else own[0].words
        rows.append((percent(round(sum(part.score for part in own) / total, 9)), field, words))
    return rows + [(f"× {part.factor:.3g}", part.field, part.words) for part in parts if part.factor]


def apart(first: float, second: float, *, as_percent: bool) -> tuple[str, str]:
    """Two figures, with enough places that unequal ones do not read as equal."""
    forms: list[Callable[[float], str]] = [f"{{:.{places}f}}".format for places in (3, 4, 5, 6)]
    if as_percent:
        forms = [percent, *(f"{{:.{places}%}}".format for places in (1, 2, 3, 4))]
    form = next((each for each in forms if each(first) != each(second)), forms[0])
    return form(first), form(second)


def rounded_up(threshold: float, below: float = inf) -> float:
    """To four digits, with more near 1, and more again if it would otherwise reach `below`."""
    exact = Decimal(f"{threshold:.13g}")
    fewest = 4 - min(0, (1 - exact).adjusted() + 1) if exact < 1 else 4
    candidates = (float(Context(prec=digits, rounding=ROUND_CEILING).plus(exact)) for digits in range(fewest, 14))
    return next((each for each in candidates if each < below), threshold)


def threshold_text(threshold: float, *, higher_is_better: bool = False) -> str:
    """As it was typed, if it is short. Otherwise rounded so that the reports on it still match."""
    is_short = threshold == round(threshold, _LONGEST_TYPED)
    rounded = -rounded_up(-threshold) if higher_is_better else rounded_up(threshold)
    return f"{Decimal(repr(threshold if is_short else rounded)).normalize():f}"


def duration_text(length: timedelta) -> str:
    for unit, seconds in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if length.total_seconds() >= 2 * seconds:
            return counted(int(length.total_seconds() // seconds), unit)
    return counted(int(length.total_seconds()), "second")
