"""The snippet that puts the widget on a library's search page, worked out from that page's address."""

import re
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import parse_qsl, urlsplit

from pydantic import Field

from searchroc.dashboard.page import page
from searchroc.dashboard.view import Context, View
from searchroc.schemas.base import EngineName, Text
from searchroc.settings import origin_of

# On page 2 the offset equals the page's size, which many addresses hold too. Page 3 tells them apart.
SAMPLE_WORD, SAMPLE_PAGE = "history", 3
# Whole names, such as page, pageNo or search_page. With brackets, as in books[page], a script does the paging.
_PAGE_NAME = re.compile(r"p|pg|(?!\w*per_?page)\w*page_?(no|nr|num|number)?", re.IGNORECASE)
_OFFSET_NAME = re.compile(r"(\w+_)?(start|offset|from|first|skip)_?(index|row|record)?", re.IGNORECASE)
_ANY_NAME = re.compile(".*")


@dataclass(frozen=True)
class SearchPage:
    """What an address shows of a site. Where it is unsure it says nothing, and the site's template must tell."""

    origin: str | None = None
    query_param: str | None = None
    page_param: str | None = None
    offset_param: str | None = None


@page("widget", {"address": Text, "page_size": Annotated[int, Field(ge=1, le=1000)], "ranker": EngineName}, "other")
def widget_page(view: View) -> Context:
    found = read_address(view.options.address or "", view.options.page_size)
    allowed = view.service.settings.cors_origins
    return {
        "found": found,
        "is_allowed": found.origin in allowed or "*" in allowed,
        "word": SAMPLE_WORD,
        "page": SAMPLE_PAGE,
    }


def read_address(address: str, page_size: int | None) -> SearchPage:
    """The address of page `SAMPLE_PAGE` of a search for `SAMPLE_WORD`."""
    try:
        parts = urlsplit(address.strip())
        origin = origin_of(address.strip()) if parts.netloc else None
    except ValueError:
        return SearchPage()
    parameters = parse_qsl(parts.query)

    def holding(value: object, usual_name: re.Pattern[str] = _ANY_NAME) -> str | None:
        names = {name for name, held in parameters if held.strip().lower() == str(value)}
        usual = [name for name in names if usual_name.fullmatch(name)]
        return usual[0] if len(usual) == 1 else None

    if page_size is None:
        return SearchPage(origin, holding(SAMPLE_WORD))
    page_param = holding(SAMPLE_PAGE, _PAGE_NAME)
    offset_param = None if page_param else holding((SAMPLE_PAGE - 1) * page_size, _OFFSET_NAME)
    return SearchPage(origin, holding(SAMPLE_WORD), page_param, offset_param)
