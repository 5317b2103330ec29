"""A reader's words from the parameters of a request, whether a log's line or a table's cell holds them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote, unquote_to_bytes

from pydantic_core import from_json

# The first that has a value is taken. Where a front end rewrites Solr's `q`, `spellcheck.q` keeps what was typed.
USUAL_PARAMETERS = (
    *("lookfor", "lookfor0[]", "spellcheck.q", "q", "query", "querystring", "qu", "searcharg", "search_query"),
    *("searchterm", "searchterms", "search_term", "search_api_fulltext", "keyword", "keywords", "keys", "search"),
)
_MOST_PARAMETERS = 1_000
_PATH_CHARACTERS = 1_000
_PAGING = frozenset(["page", "p", "pg", "paged", "pageno", "spc.page", "start", "offset", "startindex", "startrecord"])
_OTHER_PATH = re.compile(
    r"\.(?:css|m?js|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|ttf|eot|pdf|rss|atom)$"
    r"|suggest|autocomplet|typeahead|/ajax/|/covers?/|/facets?\b|/page/(?!1\b)\d"
    r"|/record/.|fulldisplay|opac-detail"  # a record's page may carry the search that led to it
    r"|^null$|/(?:admin/(?:ping|luke)|update|replication|terms?|spell|mlt|morelikethis)\b",  # Solr's own work
    re.IGNORECASE,
)
# Solr's local parameters, and the index that Primo and Koha put before the words.
_SYNTAX = re.compile(
    r"^\{![^}]*\}|^\w+,(?:contains|exact|begins_with),|,AND$|\b[\w-]{2,20}(?:,(?:wrdl|phr|ext|rtrn)){1,3}[:=] ?"
)
# A request for every record or for one by its id, and a query that a front end has built with boosts.
_NOT_TYPED = re.compile(r'^\*(?::\*)?$|^\(?id:|\{!|[)"]\^\d')
_YAML_PAIR = re.compile(r"^:?([\w.]+): +([^!|>\s].*(?:\n +.*)*)", re.MULTILINE)
_QUERY_STRING = re.compile(r"(?:(?:GET |POST )?([^\s?]*)\?)?([\w.%\[\]-]+=[^\r\n]*?)(?: HTTP/[\d.]+)?")

Parameters = Mapping[str, str]
"""By name in lower case, and escaped as in a URL, since only the few that are read need decoding."""


def query_string(text: str) -> Parameters:
    parameters: dict[str, str] = {}
    # Koha and Evergreen also separate with semicolons.
    text = re.sub(r";(?=\w+=)", "&", text) if ";" in text else text
    for pair in text.split("&", _MOST_PARAMETERS):
        name, _, value = pair.partition("=")
        name = unquote(name).lower() if "%" in name else name.lower()
        if value:
            # The boxes of an advanced search share a name.
            parameters[name] = f"{parameters[name]}+{value}" if parameters.get(name, value) != value else value
    return parameters


def request_in(cell: str) -> tuple[str, Parameters] | None:
    """The path and parameters in a URL, a query string, a JSON object, or YAML as Blacklight stores it."""
    if cell.startswith("---") and "\n" in cell:
        return "", escaped({name: _yaml_text(" ".join(value.split())) for name, value in _YAML_PAIR.findall(cell)})
    if cell.startswith("{"):
        with suppress(ValueError):
            return "", escaped(from_json(cell))
    found = _QUERY_STRING.fullmatch(cell)
    return (found[1] or "", query_string(found[2])) if found else None


def _yaml_text(value: str) -> str:
    if value.startswith('"'):
        with suppress(ValueError):
            return str(from_json(value))
    return value[1:-1].replace("''", "'") if value.startswith("'") else value


def escaped(values: Mapping[str, object]) -> Parameters:
    plain = ((name, str(value)) for name, value in values.items() if isinstance(value, str | int))
    return {name.lower(): value.replace("%", "%25").replace("+", "%2B") for name, value in plain}


def query_parameter(parameters: Parameters, named: str | None) -> str | None:
    """The one that holds the query."""
    for name in (named.lower(),) if named else USUAL_PARAMETERS:
        if name in parameters:
            return name
    return None


def is_new_search(path: str, parameters: Parameters) -> bool:
    """Not a later page, an asset, a suggestion while typing, an engine's request to itself, or a query of a run."""
    for name in _PAGING.intersection(parameters):
        if parameters[name].isdecimal() and parameters[name].lstrip("0") not in ("", "1"):
            return False
    return not (
        parameters.get("event") in ("firstSearcher", "newSearcher")
        or parameters.get("rid") == "searchroc"
        or parameters.get("isshard") == "true"
        or parameters.get("rows") == "0"
        or parameters.get("cursormark", "*") not in ("*", "%2A")
        or _is_other_path(path[:_PATH_CHARACTERS])
    )


@lru_cache(maxsize=1_024)
def _is_other_path(path: str) -> bool:
    return bool(_OTHER_PATH.search(path))


def words_in(value: str) -> str:
    """What the reader typed, from a parameter's value. Blank if nothing."""
    written = unquote_to_bytes(value.replace("+", " "))
    try:
        words = written.decode()
    except UnicodeDecodeError:  # a browser sends a form in the encoding of its page
        words = written.decode("cp1252", errors="replace")
    words = without_syntax(words)
    return "" if _NOT_TYPED.search(words) else words


def without_syntax(query: str) -> str:
    return (_SYNTAX.sub("", query) if "," in query or "{" in query else query).strip()
