"""Searches from a web server's access log and from Solr's log. Their lines name readers, so none is ever quoted."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from searchroc import limits
from searchroc.errors import InvalidInput
from searchroc.formats.queries.columns import Record
from searchroc.formats.queries.parameters import is_new_search, query_parameter, query_string, words_in
from searchroc.formats.reading import listed
from searchroc.formats.upload import Upload

# Sites add fields of their own before and after, so only the time, the request and the status are looked for.
ACCESS_LINE = (
    r'\[(\d\d/\w{3}/\d{4}|\d{4}-\d\d-\d\d)[:T ][^\]\n]{5,30}\][^"\n]{1,200}"((?:[^"\\\n]++|\\.)*+)" +(\d{3})\b'
)
SOLR_LINE = r"\d\d:\d\d:\d\d\b.{0,300}?(?: o\.(?:a\.s|e\.j)\.\w| org\.apache\.solr\.| path=\S+ params=\{)"
_ACCESS = re.compile(ACCESS_LINE)
_SOLR_REQUEST = re.compile(r" path=(\S+) params=\{([^ ]*)\}(?: rid=\S+)?(?: hits=(\d+))?(?:.{0,200}? status=(-?\d+))?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ROBOT = re.compile(
    r"(?<!cu)bot\b|bot_|crawl|spider|slurp|scrap|https?://|headless|externalhit|externalagent|googleother|monitor|"
    r"nagios|check_http|pingdom|uptime|zabbix|blackbox|searchroc|python|^(?:curl|wget|java|go-http|libwww|ruby|node)",
    re.IGNORECASE,
)
_PARAMETER_NAME = re.compile(r"[a-z_][\w\[\]-]{0,30}")
_SUGGESTED_NAMES = 200
_HEADERS = {"date": "time"}


class _Request(NamedTuple):
    day: str
    path: str
    query_string: str
    is_wanted: bool
    """It succeeded, and came from no robot."""
    hits: str | None = None


def access_log_records(upload: Upload[Any]) -> Iterator[Record]:
    return _records(upload, _access_request, "a web server's log")


def solr_log_records(upload: Upload[Any]) -> Iterator[Record]:
    return _records(upload, _solr_request, "Solr's log")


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
    if not parameters:
        return _Request(day, path, "", False)
    if "\\" in parameters:  # both servers escape quotation marks and bytes beyond ASCII
        parameters = parameters.replace("\\x", "%").replace('\\"', '"')
    quoted = line[found.end() :].split('"', 4)  # the referrer, then the user agent
    is_reader = method in ("GET", "POST") and not (len(quoted) > 3 and is_robot(quoted[3][:500]))
    return _Request(day, path, parameters, is_reader and has_succeeded(status))


def _solr_request(line: str) -> _Request | None:
    if not (found := _SOLR_REQUEST.search(line)) or not (day := _DAY.search(line, 0, found.start())):
        return _Request("", "", "", False)  # the log holds Solr's other messages too
    path, parameters, hits, status = found.groups()
    is_repeat = line.find(" slow: ", 0, found.start() + 1) >= 0
    return _Request(day[0], path, parameters, status == "0" and not is_repeat, hits)


def _records(upload: Upload[Any], parse: Callable[[str], _Request | None], kind: str) -> Iterator[Record]:
    reading, named = upload.reading, upload.options.parameter
    used, others, unread, first_unread = Counter[str](), Counter[str](), 0, 0
    reading.notes.clear()  # that on the encoding quotes a line
    for number, line in upload.text.lines(errors="replace"):
        if not (line := line.strip()):
            continue
        if not (request := parse(line)):
            unread, first_unread = unread + 1, first_unread or number
        elif request.is_wanted:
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
        "log_lines",
        f"The file is {kind}. Searches: {counts}. Other lines, such as later pages and robots: {reading.left_out:,}."
        + (f" Of these, {unread:,} could not be read; the first is line {first_unread:,}." if unread else ""),
    )
