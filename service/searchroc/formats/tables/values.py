"""Values and dates as people type them. Each function raises ValueError with the reason, and none guesses."""

import math
import re
import unicodedata
from contextlib import suppress
from datetime import datetime, time
from functools import lru_cache
from typing import Any

from dateutil import parser
from pydantic_core import from_json

from searchroc.schemas.base import parse_time

_ANSWERS = {
    **dict.fromkeys(["yes", "y", "true", "t", "relevant", "sí", "si", "s", "verdadero", "relevante"], True),
    **dict.fromkeys(["oui", "vrai", "ja", "wahr", "sim"], True),
    **dict.fromkeys(["no", "n", "false", "f", "not relevant", "non relevant", "irrelevant"], False),
    **dict.fromkeys(["falso", "no relevante", "irrelevante", "non", "faux", "nein", "falsch", "não"], False),
}
_MISSING = {"", "na", "n/a", "null", "\\n"}
_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_ONE_GROUP = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([ ,.'])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_LONGEST_NUMBER = 400
_BITS = re.compile(r"[01]+|[01](?:[ ,;]+[01])+")
_QUOTED = re.compile(r""""[^"\\]*"|'[^'\\]*'""")
_PYTHON_LIST = re.compile(rf"\[(?:{_QUOTED.pattern})(?:, ?(?:{_QUOTED.pattern}))*\]")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|N/D|NAME\?|¡?(?:REF|VALUE|VALOR|DIV/0|NUM|NULL|SPILL)!)")
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def is_missing(value: object) -> bool:
    """For numbers, answers and dates only: as a query or an id, `NA` is text."""
    return value is None or (isinstance(value, str) and value.strip().lower() in _MISSING)


def answer_in(value: object) -> bool | None:
    """The yes or no that a word means; None for anything else, numbers included."""
    if isinstance(value, str):
        return _ANSWERS.get(unicodedata.normalize("NFKC", value).strip().lower().replace("-", " "))
    return value if isinstance(value, bool) else None


def parse_flag(value: object) -> bool:
    answer = answer_in(value)
    if answer is None and value not in (0, 1, "0", "1"):
        raise ValueError("write true or false")
    return value in (1, "1") if answer is None else answer


def parse_number(value: object, *, decimal_comma: bool = False) -> float:
    """`decimal_comma` says that 1,234 is a little over one, where it would otherwise be in doubt."""
    text = str(value).strip()
    if len(text) > _LONGEST_NUMBER:
        raise ValueError("write a number, such as 12.5")
    if not _PLAIN_NUMBER.fullmatch(text):
        text = _plain_spelling(text, decimal_comma)
    if not math.isfinite(number := float(text)):
        raise ValueError("must be a finite number")
    return number


def _plain_spelling(text: str, decimal_comma: bool) -> str:
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if "," in text and _ONE_GROUP.fullmatch(text) and not decimal_comma:
        decimal, whole = text.replace(",", "."), text.replace(",", "")
        raise ValueError(f"the comma could mark decimals or thousands; write {decimal} or {whole}")
    if _PLAIN_NUMBER.fullmatch(pointed := text.replace(",", ".")):
        return pointed
    if grouped := _GROUPED.fullmatch(text):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    raise ValueError("write a number, such as 12.5 or -3")


def parse_rank(value: object) -> int:
    if isinstance(value, str) and _ONE_GROUP.fullmatch(value.strip()):
        raise ValueError("write a whole number without a separator, such as 1000")
    number = parse_number(value)
    if not number.is_integer():
        raise ValueError("write a whole number, from 1")
    return int(number)


def is_spreadsheet_error(cell: str) -> bool:
    return "#" in cell and bool(_SPREADSHEET_ERROR.fullmatch(cell.strip()))


def cell_text(cell: str) -> str:
    text = cell.strip()
    if is_spreadsheet_error(text):
        raise ValueError("this is a spreadsheet's error; repair the formula or clear the cell")
    return text


def cell_id(cell: str) -> str:
    text = cell_text(cell)
    if "+" in text and _ROUNDED_ID.fullmatch(text):
        raise ValueError("a spreadsheet has rounded this id; format the column as text and enter it again")
    # ="007" is how some exports keep a spreadsheet from dropping the zeros.
    protected = text.startswith("=") and _TEXT_FORMULA.fullmatch(text)
    return protected[1] if protected else text


def cell_content(cell: str, *, vectors: bool) -> object:
    """Text, a list of strings in brackets, or, where `vectors` allows, a vector."""
    text = cell_text(cell)
    if vectors and _BITS.fullmatch(text):
        return [int(bit) for bit in text if bit in "01"]
    if text.startswith("[") and text.endswith("]"):
        try:
            entries = from_json(text.encode())
        except ValueError:
            if _PYTHON_LIST.fullmatch(text):  # as pandas writes a list
                return [quoted[1:-1] for quoted in _QUOTED.findall(text)]
            return text  # cataloguers put supplied titles in brackets
        if all(isinstance(entry, str) for entry in entries):
            return entries
        if all(entry in (0, 1) for entry in entries) or (vectors and len(entries) > 1):
            return entries
    return text


def split_keywords(value: object) -> list[object]:
    if isinstance(value, str):
        return [part.strip() for part in value.split(";") if part.strip()]
    if value is None or isinstance(value, list):
        return value or []
    raise ValueError("must be a list of strings, or text separated by semicolons")


def cell_keywords(cell: str) -> list[object]:
    return split_keywords(cell_content(cell, vectors=False))


_SPANISH_MONTHS = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
_DEFAULTS = (parse_time("2000-01-01"), parse_time("2004-03-03"))
_THREE_NUMBERS = re.compile(r"\d+([-/.])\d+\1\d+(?![\d:])")
_YEAR_FIRST = re.compile(r"\d{4}[-/.]")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d")
# dateutil would take GMT+1 for an hour behind GMT, and refuse the Spanish "de".
_NOISE = re.compile(r"(?:GMT|UTC)(?=[-+])|\bDE\b")
_EXCEL_SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")
# Hours from UTC, for the names that Google Forms writes. The American ones mean what RFC 5322 says.
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_CURE = "write a date such as 2026-03-01, 2026-03-01 14:30 or 2026-03-01 14:30+01:00"


class _Calendar(parser.parserinfo):
    MONTHS: Any = [  # noqa: RUF012
        (*english, english[1][:4], spanish, spanish[:3], spanish[:4])
        for english, spanish in zip(parser.parserinfo.MONTHS, _SPANISH_MONTHS.split(), strict=True)
    ]

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Two digits mean the same year whenever the file is read."""
        return year if century_specified or year > 99 else year + (2000 if year < 69 else 1900)


_PARSER = parser.parser(_Calendar())


class AmbiguousDate(ValueError):
    """Either of the first two numbers could be the month."""


def parse_date(value: object, order: str | None) -> datetime:
    if _EXCEL_SERIAL.fullmatch(str(value).strip()):
        raise ValueError("this looks like Excel's serial number for a date; format the column as dates and save again")
    if not isinstance(value, str):
        raise ValueError(_CURE)
    with suppress(ValueError):
        return parse_time(value.strip())
    text = unicodedata.normalize("NFKC", value[:100]).strip().upper()
    text = _NOISE.sub("", re.sub(r"([AP])\. ?M\.?", r"\1M", text))
    if re.search(r"[ ,T](?:1[3-9]|2\d):", text):
        text = text.replace("PM", "")  # as in 14:30 PM
    if not (numbers := _YEAR_LAST.match(text)):
        moment = _parsed(text, day_first=False)
        if not _YEAR_FIRST.match(text) and moment != _parsed(text, day_first=True):
            raise ValueError(_CURE)
        return moment
    first, second = int(numbers[1]), int(numbers[2])
    if order is None and first != second and 1 <= first <= 12 and 1 <= second <= 12:
        raise AmbiguousDate(
            "the day or the month could come first; say `date_order=day_first` or `date_order=month_first`"
        )
    day_first = order == "day_first" if order else first > 12
    day, month = (first, second) if day_first else (second, first)
    if day > 31 or month > 12:  # dateutil would try the numbers in another order
        raise ValueError(f"no such day{f' with `date_order={order}`' if order else ''}; {_CURE}")
    return _parsed(text, day_first=day_first)


def evident_order(value: object) -> str | None:
    """`day_first` or `month_first`, for a date in numbers that can be read in only one way."""
    numbers = isinstance(value, str) and _YEAR_LAST.match(value.strip())
    if not numbers or max(int(numbers[1]), int(numbers[2])) <= 12:
        return None
    return "day_first" if int(numbers[1]) > 12 else "month_first"


@lru_cache(maxsize=1_024)
def _parsed(text: str, *, day_first: bool) -> datetime:
    """dateutil fills in a missing day, month or year from a default, so a date is whole if two defaults agree on it."""
    defaults = _DEFAULTS[:1] if _THREE_NUMBERS.match(text) else _DEFAULTS
    with suppress(ValueError, ArithmeticError):
        first, *others = (_PARSER.parse(text, each, dayfirst=day_first, tzinfos=_offset) for each in defaults)
        if all(other == first for other in others):
            return parse_time(first)
    raise ValueError(_CURE)


def _offset(zone: str | None, seconds: int | None) -> int:
    if zone and seconds is None and zone not in _ZONES:
        raise ValueError("an abbreviation such as IST names several time zones")
    return _ZONES.get(zone or "", 0) * 3_600 if seconds is None else seconds


def at_time_of_day(day: datetime | None, clock: object) -> datetime:
    """Joins the values of a date column and a time column."""
    if day is None:
        raise ValueError("a time of day needs a date beside it")
    if day.time() != time():
        raise ValueError("the date has a time already; leave this column out with `columns=ignore=HEADER`")
    # Without its colon, 12 would pass for noon, though it may be the seconds that an answer took.
    if isinstance(clock, str) and ":" in clock.strip()[:3]:
        with suppress(ValueError):
            return parse_date(f"{day:%Y-%m-%d} {clock.strip()}", None)
    raise ValueError("write a time of day, such as 14:30, or leave this column out with `columns=ignore=HEADER`")
