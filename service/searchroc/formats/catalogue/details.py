"""A document's author, year, ISBNs, summary and link. What is unusable is left out, and never spoils the row."""

import re
from collections.abc import Iterable

from searchroc import limits
from searchroc.schemas.base import WEB_ADDRESS

_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", re.ASCII)
_ISBN = re.compile(r"(?<![\d.-])(?:97[89][- ]?)?(?:\d[- ]?){9}[\dX](?![\d-])", re.ASCII | re.IGNORECASE)
_LINK = re.compile(WEB_ADDRESS)
_NOT_SORTED = re.compile(r"<<([^\s<>][^<>]*)>>|¬([^\s¬][^¬]*)¬")


def without_sorting_marks(text: str) -> str:
    """Cataloguers mark the words that sorting skips, as in "<<Der>> Zauberwald"."""
    return _NOT_SORTED.sub(r"\1\2", text) if "<<" in text or "¬" in text else text


def details(
    author: Iterable[str] = (),
    year: Iterable[str] = (),
    isbn: Iterable[str] = (),
    summary: Iterable[str] = (),
    link: Iterable[str] = (),
) -> dict[str, object]:
    """Each argument holds the texts in which a record may have that detail, best first."""
    dated = _YEAR.search(" ".join(year))
    isbns = dict.fromkeys(number.replace(" ", "") for number in _ISBN.findall(";".join(isbn)))
    links = (text for text in map(str.strip, link) if len(text) <= limits.LINK_CHARACTERS and _LINK.match(text))
    found = {
        "author": _joined("; ", author),
        "year": dated and int(dated[0]),
        "isbn": list(isbns)[: limits.ISBNS],
        "summary": _joined(" ", summary),
        "link": next(links, None),
    }
    return {field: value for field, value in found.items() if value}


def _joined(separator: str, texts: Iterable[str]) -> str:
    distinct = dict.fromkeys(filter(None, map(str.strip, texts)))
    return separator.join(distinct).replace("\x00", "")[: limits.TEXT_CHARACTERS]
