"""Reads a ranking out of an engine's answer, in JSON or SRU, or else the engine's own words for refusing."""

import html
import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

import httpx
import jmespath
from jmespath.exceptions import JMESPathError

from searchroc.engines.engine_file import Fields
from searchroc.errors import InvalidInput

UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Answer:
    documents: list[dict[str, Any]]
    """Best first, each with an `id` and perhaps a `score` and a `title`."""
    hits: int | None


class QueryFailed(Exception):
    """The engine gave no ranking for one query. The message may quote the engine, and so hold a secret."""


class Unreachable(QueryFailed):
    """The engine is down or overloaded, whatever the query."""


class Unreadable(QueryFailed):
    """The answer does not have the shape that the engine file describes."""


# Where Solr, OpenSearch, VuFind, JSON:API, RFC 9457 and most others say what went wrong.
_REASON = jmespath.compile(
    "error.msg || error.root_cause[0].reason || error.reason || error.message || statusMessage"
    " || errors[0].detail || errors[0].message || detail || message || error"
)
_HTML = re.compile(r"<(!doctype html|html|head|body)\b", re.IGNORECASE)
_TITLE = re.compile(r"<title>([^<]*)<", re.IGNORECASE)
_ADVICE = {
    401: "check `headers`, or `username` and `password`",
    403: "check `headers`, and that this machine is allowed to search",
    404: "check `url`",
    405: "an engine file with a `body` sends POST, and one without sends GET",
}


def refusal(response: httpx.Response, content: bytes) -> str:
    """Why an answer with a status other than 200 was given."""
    status = f"HTTP {response.status_code}"
    if response.has_redirect_location:
        target = response.headers["Location"].partition("?")[0]
        return f"{status}: the engine redirects to {target}; if that is the search and no sign-in page, put it in `url`"
    if advice := _ADVICE.get(response.status_code):
        status += f" ({advice})"
    try:
        reason = _REASON.search(json.loads(content))
    except (ValueError, RecursionError):
        reason = None
    return f"{status}: {reason or described(content)}" if content.strip() else status


def described(content: bytes) -> str:
    text = content.decode(errors="replace").strip()
    if _HTML.search(text):
        title = _TITLE.search(text)
        return "an HTML page" + (f' titled "{html.unescape(title[1]).strip()}"' if title else "")
    return f'the text "{text}"' if text else "empty"


_PLAIN_PATH = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)
_LISTED_NAMES = 15


class JsonReader:
    def __init__(self, fields: Fields, incomplete: str | None) -> None:
        if not fields.documents:
            raise InvalidInput(
                '`documents` is missing; say where the answer lists its results, as in documents = "hits", '
                'or "@" if the answer is that list'
            )
        self._fields = fields
        self._documents = _finder("documents", fields.documents)
        self._id = _finder("id", fields.id)
        self._score = _finder("score", fields.score)
        self._title = _finder("title", fields.title)
        self._hits = _finder("hits", fields.hits)
        self._is_incomplete = _finder("kind", incomplete)

    def read(self, content: bytes) -> Answer:
        try:
            answer = json.loads(content)
        except (ValueError, RecursionError):
            raise Unreadable(f"the answer is not JSON but {described(content)}; check `url`") from None
        try:
            return self._answer(answer)
        except (JMESPathError, TypeError) as error:
            raise Unreadable(f"a JMESPath expression does not fit the answer: {error}") from None

    def _answer(self, answer: object) -> Answer:
        if self._is_incomplete(answer):
            raise QueryFailed("the engine gave only part of its results, since it ran out of time or lacks a shard")
        count = _number(self._hits(answer))
        hits = int(count) if count is not None and count >= 0 else None
        found = self._documents(answer)
        if found is None and hits == 0:  # VuFind, among others, leaves an empty list out
            found = []
        if not isinstance(found, list):
            raise Unreadable(
                f'`documents = "{self._fields.documents}"` finds no list in the answer, which {_shape(answer)}'
            )
        return Answer([self._document(rank, each) for rank, each in enumerate(found, 1)], hits)

    def _document(self, rank: int, found: object) -> dict[str, Any]:
        identifier, title = _first(self._id(found)), _first(self._title(found))
        if type(identifier) not in (str, int):
            raise Unreadable(f'`id = "{self._fields.id}"` finds no id in result {rank}, which {_shape(found)}')
        return {
            "id": str(identifier).strip(),
            "score": _number(self._score(found)),
            "title": str(title) if isinstance(title, str | int) else None,
        }


def _finder(setting: str, expression: str | None) -> Callable[[Any], Any]:
    if not expression:
        return lambda _: None
    if _PLAIN_PATH.fullmatch(expression):
        names = expression.split(".")

        def follow(value: Any) -> Any:
            """JMESPath's interpreter, run for each field of each result, would cost as much as the request."""
            for name in names:
                value = value.get(name) if isinstance(value, dict) else None
            return value

        return follow
    try:
        return jmespath.compile(expression).search
    except JMESPathError:
        raise InvalidInput(
            f"`{setting}` is not a JMESPath expression such as response.docs; "
            f"a name with other signs than letters, digits and _ needs quotes of its own: {setting} = '\"dc:title\"'"
        ) from None


def _first(value: object) -> object:
    """An index often holds a single value as a list."""
    return value[0] if isinstance(value, list) and value else value


def _number(value: object) -> float | None:
    try:
        number = float(value) if isinstance(value, str | int | float) else math.nan
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _shape(value: object) -> str:
    if isinstance(value, dict) and value:
        names = ", ".join(list(value)[:_LISTED_NAMES]) + (", …" if len(value) > _LISTED_NAMES else "")
        return f"has the fields {names}" + (f" and says: {value['error']}" if value.get("error") else "")
    if isinstance(value, list):
        return 'is a list; "@" stands for the whole of it'
    return 'is a single value; "@" stands for it' if isinstance(value, str | int | float) else "is empty"


_MARC_FIELD = re.compile(r"(\d{3})([a-z0-9]*)")
_ELEMENT_NAME = re.compile(r"(?:[\w.-]+:)?([^\W\d][\w.-]*)")
_FIRST_RECORD_OUT_OF_RANGE = "61"
_PARTIAL_RESULTS = ("58", "59")
_SYSTEM_ERRORS = ("1", "2")
_CLOSING_PUNCTUATION = " /:;,="


class SruReader:
    def __init__(self, fields: Fields) -> None:
        if fields.documents or fields.hits or fields.score:
            raise InvalidInput("an SRU answer has a fixed shape, so leave out `documents`, `hits` and `score`")
        self._fields = fields
        self._id = _element_finder("id", fields.id)
        self._title = _element_finder("title", fields.title) if fields.title else lambda _: []

    def read(self, content: bytes) -> Answer:
        root = _parsed(content)
        if root is None or _name(root) not in ("searchRetrieveResponse", "diagnostics"):
            raise Unreadable(f"the answer is not SRU's list of results but {described(content)}; check `url`")
        count = root.findtext("{*}numberOfRecords", "").strip()
        hits = int(count) if count.isdecimal() and len(count) < 16 else None
        records = root.findall("{*}records/{*}record")
        for diagnostic in (*root.iterfind("{*}diagnostics/{*}diagnostic"), *root.iterfind("{*}diagnostic")):
            if not _is_a_warning(_code(diagnostic), len(records), hits):
                raise QueryFailed(_explained(diagnostic))
        if hits is None and not records:
            raise Unreadable("the SRU answer has neither records nor their number")
        return Answer([self._document(rank, each) for rank, each in enumerate(records, 1)], hits)

    def _document(self, rank: int, record: Element) -> dict[str, Any]:
        data = record.find("{*}recordData")
        if (
            data is not None
            and len(data) == 0
            and (unpacked := _parsed((data.text or "").strip().encode())) is not None
        ):
            data.append(unpacked)  # the server packed the record as a string
        if (diagnostic := record.find("{*}recordData/{*}diagnostic")) is not None:
            raise Unreadable(f"result {rank} is an {_explained(diagnostic)}")
        if not (ids := self._id(record)):
            present = dict.fromkeys(each.get("tag") or _name(each) for each in record.iterfind("{*}recordData/*/*"))
            raise Unreadable(f'`id = "{self._fields.id}"` finds no id in result {rank}, which has {", ".join(present)}')
        return {"id": ids[0], "title": " ".join(self._title(record)).rstrip(_CLOSING_PUNCTUATION) or None}


def _parsed(content: bytes) -> Element | None:
    # Expat bounds the growth of entities, and ElementTree fetches no external ones.
    try:
        return fromstring(content)
    except (ParseError, ValueError, LookupError):
        return None


def _element_finder(setting: str, selector: str) -> Callable[[Element], list[str]]:
    """The texts of a record's first field with that MARC tag, or of its first element with that name."""
    if marc := _MARC_FIELD.fullmatch(re.sub(r"[\s$]", "", selector)):
        tag, codes = marc[1], set(marc[2])

        def in_marc(record: Element) -> list[str]:
            fields = (each for each in record.iter() if each.get("tag") == tag)
            chosen = ([part for part in each if not codes or part.get("code") in codes] or [each] for each in fields)
            return next(filter(None, map(_texts, chosen)), [])

        return in_marc
    if element := _ELEMENT_NAME.fullmatch(selector):
        return lambda record: _texts(record.findall(f".//{{*}}{element[1]}"))[:1]
    raise InvalidInput(f'write `{setting}` as a MARC field such as "001" or "999c", or an element such as "identifier"')


def _texts(elements: list[Element]) -> list[str]:
    return [text for each in elements if (text := (each.text or "").strip())]


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _code(diagnostic: Element) -> str:
    return diagnostic.findtext("{*}uri", "").strip().rpartition("/")[2]


def _is_a_warning(code: str, records: int, hits: int | None) -> bool:
    """Beside records a diagnostic is a remark, such as that a sort was ignored, unless some may be missing."""
    if not records:
        return hits == 0 and code == _FIRST_RECORD_OUT_OF_RANGE  # some servers say so of an empty result
    return code not in _PARTIAL_RESULTS and (code not in _SYSTEM_ERRORS or records == hits)


def _explained(diagnostic: Element) -> str:
    words = _texts([*diagnostic.iterfind("{*}message"), *diagnostic.iterfind("{*}details")])
    return ": ".join([f"SRU diagnostic {_code(diagnostic)}", *words])
