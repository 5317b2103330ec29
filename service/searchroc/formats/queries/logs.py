"""A reader's words from a request, in a server's log or a table's cell. A log names readers, so no line is quoted."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote, unquote_to_bytes

from pydantic_core import from_json

from searchroc import limits
from searchroc.errors import InvalidInput
from searchroc.formats.queries.columns import Record
from searchroc.formats.reading import listed
from searchroc.formats.upload import Upload

# The first that has a value is taken. Where a front end rewrites Solr's `q`, `spellcheck.q` keeps what was typed.
USUAL_PARAMETERS = (
    *("lookfor", "lookfor0[]", "spellcheck.q", "q", "query", "querystring", "qu", "searcharg", "search_query"),
    *("searchterm", "searchterms", "search_term", "search_api_fulltext", "keyword", "keywords", "keys", "search"),
)
_MOST_PARAMETERS = 1_000
_PATH_CHARACTERS = 1_000
_PAGING = re.compile(
    r"(?:current_?|spc\.)?(?:p|pg|paged?|seite|pagina|sida)(?:[_\[-]?(?:n[or]|num|number|index|offset)\]?)?"
    r"|(?:start|offset|skip)_?(?:index|record|row)?"
)
_OTHER_PATH = re.compile(
    r"\.(?:css|m?js|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|ttf|eot|pdf|rss|atom)$"
    r"|suggest|autocomplet|typeahead|opensearch\.|/ajax/|/covers?/|/facets?\b|range_limit|/page/(?!1\b)\d"
    r"|/record/.|fulldisplay|opac-detail"  # a record's page may carry the search that led to it
    r"|^null$|/(?:admin/(?:ping|luke)|update|replication|terms?|spell|mlt|morelikethis)\b",  # Solr's own work
    re.IGNORECASE,
)
# Solr's local parameters, and the index that Primo and Koha put before the words.
_SYNTAX = re.compile(
    r"^\{![^}]*\}|^\w+,(?:contains|exact|begins_with),|,AND$|\b[\w-]{2,20}(?:,(?:wrdl|phr|ext|rtrn)){1,3}[:=] ?"
)
# A request for every record or for one by its id, and a query that a front end has built with boosts.
_NOT_TYPED = re.compile(r'^\*(?::\*)?$|^\(?id:|^node/\d|\{!|[)"]\^\d')
_YAML_PAIR = re.compile(r"^:?([\w.]+): +([^!|>\s].*(?:\n +.*)*)", re.MULTILINE)
_QUERY_STRING = re.compile(r"(?:(?:GET |POST )?([^\s?]*)\?)?([\w.%\[\]-]+=[^\r\n]*?)(?: HTTP/[\d.]+)?")

Parameters = Mapping[str, str]
"""By name in lower case, and escaped as in a URL, since only the few that are read need decoding."""

# Sites add fields of their own before and after, so only the time, the request and the status are looked for.
ACCESS_LINE = (
    r'\[(\d\d/\w{3}/\d{4}|\d{4}-\d\d-\d\d)[:T ][^\]\n]{5,30}\][^"\n]{1,200}"((?:[^"\\\n]++|\\.)*+)" +(\d{3})\b'
)
SOLR_LINE = r"\d\d:\d\d:\d\d\b.{0,300}?(?: o\.(?:a\.s|e\.j)\.\w| org\.apache\.solr\.| path=\S+ params=\{)"
_ACCESS = re.compile(ACCESS_LINE)
_SOLR_REQUEST = re.compile(r" path=(\S+) params=\{(.*)\}(?: rid=\S+)?(?: hits=(\d+))?(?:.{0,200}? status=(-?\d+))?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ROBOT = re.compile(
    r"(?<!cu)bot\b|bot_|crawl|spider|slurp|scrap|https?://|headless|externalhit|externalagent|googleother|monitor|"
    r"chatgpt|-user/|archiver|fetcher|-google|healthcheck|probe|postman|apache-httpclient|"
    r"nagios|check_http|pingdom|uptime|zabbix|blackbox|searchroc|python|^(?:curl|wget|java|go-http|libwww|ruby|node)",
    re.IGNORECASE,
)
_PARAMETER_NAME = re.compile(r"[a-z_][\w\[\]-]{0,30}")
_SUGGESTED_NAMES = 200
_HEADERS = {"date": "time"}


def query_string(text: str) -> Parameters:
    parameters: dict[str, str] = {}
    # Koha and Evergreen also separate with semicolons.
    text = re.sub(r";(?=\w+=)", "&", text) if ";" in text else text
    for pair in text.split("&", _MOST_PARAMETERS):
        name, _, value = pair.partition("=")
        name = unquote(name).lower()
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
    return next(filter(parameters.__contains__, (named.lower(),) if named else USUAL_PARAMETERS), None)


def is_new_search(path: str, parameters: Parameters) -> bool:
    """Not a later page, an asset, a suggestion while typing, an engine's request to itself, or a query of a run."""
    for name, value in parameters.items():
        if value.isdecimal() and value.lstrip("0") not in ("", "1") and _PAGING.fullmatch(name):
            return False
    return not (
        parameters.get("event") in ("firstSearcher", "newSearcher")
        or parameters.get("rid") == "searchroc"
        or parameters.get("isshard") == "true"
        or parameters.get("rows") == "0"
        or parameters.get("format", parameters.get("view")) in ("rss", "rss2", "atom")  # a feed asks again and again
        or (parameters.get("q", "").isdecimal() and ("w" in parameters or "width" in parameters))  # an image's quality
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


class _Request(NamedTuple):
    day: str
    path: str
    query_string: str
    hits: str | None = None


_NO_SEARCH = _Request("", "", "")


@lru_cache(maxsize=4_096)
def is_robot(user_agent: str) -> bool:
    return bool(_ROBOT.search(user_agent))


def has_succeeded(status: str) -> bool:
    """A redirect is followed by the same request again."""
    return status.startswith("2") or status == "304"


def _access_request(line: str) -> _Request | None:
    if not (found := _ACCESS.search(line)):
        return None
    day, request, status = found.groups()
    method, _, target = request.rsplit(" HTTP/", 1)[0].partition(" ")
    path, _, parameters = target.partition("?")
    if not parameters or method not in ("GET", "POST") or not has_succeeded(status):
        return _NO_SEARCH
    if "\\" in parameters:  # both servers escape quotation marks and bytes beyond ASCII
        parameters = parameters.replace("\\x", "%").replace('\\"', '"')
    quoted = line[found.end() :].split('"', 4)  # the referrer, then the user agent
    return _NO_SEARCH if len(quoted) > 3 and is_robot(quoted[3][:500]) else _Request(day, path, parameters)


def _solr_request(line: str) -> _Request | None:
    found = _SOLR_REQUEST.match(line, line.find(" path="))
    if not found or not (day := _DAY.search(line, 0, found.start())):
        return _NO_SEARCH  # the log holds Solr's other messages too
    path, parameters, hits, status = found.groups()
    is_repeat = " slow: " in line[: found.start() + 1]
    return _Request(day[0], path, parameters, hits) if status == "0" and not is_repeat else _NO_SEARCH


LOGS = {"access_log": (_access_request, "a web server's log"), "solr_log": (_solr_request, "Solr's log")}


def log_records(upload: Upload[Any]) -> Iterator[Record]:
    reading, named = upload.reading, upload.options.parameter
    parse, kind = LOGS[reading.format]
    used, others, unread, first_unread = Counter[str](), Counter[str](), 0, 0
    reading.notes.clear()  # that on the encoding quotes a line
    for number, line in upload.text.lines(errors="replace"):
        if not (line := line.strip()):
            continue
        if not (request := parse(line)):
            unread, first_unread = unread + 1, first_unread or number
        elif request.query_string:
            parameters = query_string(request.query_string)
            if not used and len(others) < _SUGGESTED_NAMES:
                others.update(filter(_PARAMETER_NAME.fullmatch, parameters))
            if (name := query_parameter(parameters, named)) and is_new_search(request.path, parameters):
                words = words_in(parameters[name])
                if 0 < len(words) <= limits.QUERY_CHARACTERS and "\0" not in words:
                    used[name] += 1
                    cells = {"query": words, "count": 1, "date": request.day, "hits": request.hits}
                    yield Record(number, cells, _HEADERS, line)
                    continue
        reading.left_out += 1
    if not used:
        known = f" Its requests have {listed(name for name, _ in others.most_common(8))}." if others else ""
        raise InvalidInput(
            f"The file is {kind}, but holds no reader's search{f' under {listed([named])}' if named else ''}.{known} "
            "Name the parameter that holds the query with `parameter`."
        )
    counts = ", ".join(f"{count:,} in {listed([name])}" for name, count in used.most_common())
    reading.note(
        "rows_left_out",
        f"The file is {kind}. Searches: {counts}. Other lines, such as later pages and robots: {reading.left_out:,}."
        + (f" Of these, {unread:,} could not be read; the first is line {first_unread:,}." if unread else ""),
    )
