"""Figures and names as they appear in sentences."""

from datetime import timedelta
from decimal import ROUND_CEILING, Context, Decimal

from searchroc.schemas.base import Interval


def percent(share: float) -> str:
    """Never rounds to 0% or 100% unless it is so."""
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def percent_range(interval: Interval | None) -> str:
    return f" ({percent(interval[0])} to {percent(interval[1])})" if interval else ""


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def threshold_text(threshold: float) -> str:
    """Rounded up, and with digits to spare near 1, so that typing it in matches the same reports."""
    exact = Decimal(repr(round(threshold, 13)))
    digits = 4 - min(0, (1 - exact).adjusted() + 1) if exact < 1 else 4
    return f"{Context(prec=digits, rounding=ROUND_CEILING).plus(exact).normalize():f}"


def duration_text(length: timedelta) -> str:
    for unit, seconds in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if length.total_seconds() >= 2 * seconds:
            return counted(int(length.total_seconds() // seconds), unit)
    return counted(int(length.total_seconds()), "second")
