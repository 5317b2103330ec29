"""Turns an engine file into an engine that can be asked: its request, and how a query is put into it."""

import base64
import json
import re
import ssl
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote

import httpx

from searchroc import __version__
from searchroc.engines.answers import Answer, JsonReader, SruReader
from searchroc.engines.engine_file import KINDS, SETTING_NAME, EngineFile, Fields, Value, as_sent, parse_engine_file
from searchroc.engines.secrets import Secrets
from searchroc.errors import InvalidInput

QUERY, DEPTH = "{query}", "{depth}"
_SETTING = re.compile(rf"(?<!\$)\{{({SETTING_NAME})\}}")  # ${NAME} is a variable
_CQL_SPECIAL = re.compile(r'["\\*?^]')
_CQL_STRING_OR_QUERY = re.compile(r'("(?:\\.|[^"\\])*")|\{query\}')
_quoted = lru_cache(1024)(partial(quote, safe=""))  # most of a request is the same for every query


@dataclass(frozen=True)
class RequestTemplate:
    kind: str
    address: str
    """The URL up to its query string."""
    params: list[tuple[str, str]]
    body: dict[str, Any] | None

    def fill(self, query: str, depth: int) -> tuple[str, dict[str, Any] | None]:
        """The URL, and the JSON to post if there is any."""
        params = self.params
        if self.kind == "sru":
            query = _CQL_SPECIAL.sub(r"\\\g<0>", query)
        if self.kind == "solr":
            # Solr would expand ${x} as a macro, and let {!x} at the start choose another parser.
            params = [*params, ("expandMacros", "false")] if "${" in query else params
            query = query.replace("{!", r"\{\!", 1) if query.lstrip().startswith("{!") else query

        def filled(text: str, query: str = query) -> str:
            # The query goes in last, so that nothing in it is taken for a placeholder.
            return text.replace(DEPTH, str(depth)).replace(QUERY, query)

        url = filled(self.address, _quoted(query).replace(".", "%2E"))  # `..` would climb the path
        if params:
            url += "?" + "&".join([f"{_quoted(name)}={_quoted(filled(value))}" for name, value in params])
        return url, map_texts(self.body, lambda text: depth if text == DEPTH else filled(text))


def quote_cql_terms(cql: str) -> str:
    """Puts quotes around a bare `{query}`, whose words CQL would take for operators."""
    return _CQL_STRING_OR_QUERY.sub(lambda found: found[1] or f'"{QUERY}"', cql)


def map_texts(value: Any, change: Callable[[str], object]) -> Any:
    """A copy of nested tables and lists, with every text value changed."""
    if isinstance(value, dict):
        return {name: map_texts(each, change) for name, each in value.items()}
    if isinstance(value, list):
        return [map_texts(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


def named_texts(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Every text value in nested tables and lists, with the name that it stands under."""
    if isinstance(value, dict):
        for inner_name, each in value.items():
            yield from named_texts(each, inner_name)
    elif isinstance(value, list):
        for each in value:
            yield from named_texts(each, name)
    elif isinstance(value, str):
        yield name, value


_URL = re.compile(r"(?P<origin>[^/]*//[^/?#]*)(?P<path>[^?#]*)\??(?P<query>[^#]*)")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


@dataclass(frozen=True)
class Engine:
    name: str
    origin: httpx.URL = field(repr=False)
    request: RequestTemplate = field(repr=False)
    headers: httpx.Headers = field(repr=False)
    certificates: ssl.SSLContext | None
    read: Callable[[bytes], Answer]
    secrets: Secrets
    concurrency: int
    per_second: float | None
    timeout: float
    fields: Fields
    explains: bool = False
    """Whether each query is asked a second time, for the reasons of its scores."""

    def shown_request(self, query: str, depth: int) -> list[str]:
        """The lines of a request as it is sent, but for its secrets."""
        url, body = self.request.fill(query, depth)
        lines = [f"{'GET' if body is None else 'POST'} {url}"]
        lines += [f"{name.decode()}: {value.decode()}" for name, value in self.headers.raw]
        lines += [] if body is None else [json.dumps(body, ensure_ascii=False)]
        return [self.secrets.hide(line) for line in lines]


def load_engine(path: Path, changes: Mapping[str, str] | None = None) -> Engine:
    """`changes` gives some settings other values, as they are typed."""
    return engine_of(read_engine_file(path), path, changes)


def read_engine_file(path: Path) -> EngineFile:
    with naming_the_file(path, Secrets()):
        return parse_engine_file(path)


def engine_of(written: EngineFile, path: Path, changes: Mapping[str, str] | None = None) -> Engine:
    secrets = Secrets()
    with naming_the_file(path, secrets):
        return _engine(_with_values(written, written.values(changes or {})), path.parent, secrets)


@contextmanager
def naming_the_file(path: Path, secrets: Secrets) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"the engine file {path} cannot be used: {secrets.hide(error.detail)}") from None


def _with_values(written: EngineFile, values: Mapping[str, Value]) -> EngineFile:
    """Before the secrets and the query go in, so that nothing in them is taken for a setting."""
    used = {
        name for _, text in named_texts([written.url, written.params, written.body]) for name in _SETTING.findall(text)
    }
    if unused := [name for name in values if name not in used]:
        raise InvalidInput(f"the setting `{unused[0]}` is never used; put {{{unused[0]}}} in `url`, `params` or `body`")

    def in_text(text: str, escape: Callable[[str], str] = str) -> str:
        return _SETTING.sub(lambda found: escape(as_sent(values[found[1]])) if found[1] in values else found[0], text)

    def in_json(text: str) -> Value:
        alone = _SETTING.fullmatch(text)
        return values.get(alone[1], text) if alone else in_text(text)

    url = in_text(written.url, lambda value: quote(value, safe=""))
    filled = {"url": url, "params": map_texts(written.params, in_text), "body": map_texts(written.body, in_json)}
    return written.model_copy(update=filled)


def _engine(written: EngineFile, folder: Path, secrets: Secrets) -> Engine:
    sent = written.model_dump(include={"params", "body", "headers", "username", "password"})
    file = written.model_copy(update=map_texts(sent, secrets.expand))
    kind = KINDS[file.kind]
    fields = replace(kind.fields, **file.model_dump(include=set(asdict(kind.fields)), exclude_none=True))
    origin, path, in_url = _split_url(file.url, secrets)
    address = str(origin.copy_with(userinfo=b"")).rstrip("/") + path
    request = _request(file, fields, address, in_url)
    headers = _headers(file, origin)
    for name, value in (*request.params, *named_texts(request.body)):
        secrets.add_parameter(name, value)
    for name, value in headers.items():
        secrets.add_header(name, value)
    return Engine(
        file.name,
        origin,
        request,
        headers,
        _certificates(folder / file.ca_file) if file.ca_file else None,
        SruReader(fields).read if file.kind == "sru" else JsonReader(fields, kind.incomplete).read,
        secrets,
        file.concurrency,
        file.per_second,
        file.timeout,
        fields,
    )


def _split_url(written: str, secrets: Secrets) -> tuple[httpx.URL, str, list[tuple[str, str]]]:
    """The query string is split before its variables are expanded, so that a key may hold `+` or `&`."""
    url, _, query_string = written.strip().partition("?")
    url = secrets.expand(url)
    parts = _URL.match(url)
    try:
        origin = httpx.URL(parts["origin"] if parts and url.isprintable() else "")
    except httpx.InvalidURL:
        origin = httpx.URL()
    if not (parts and origin.scheme in ("http", "https") and origin.host and 0 < (origin.port or 1) < 2**16):
        raise InvalidInput("write `url` as a whole address, such as http://127.0.0.1:8983/solr/biblio/select")
    if QUERY in parts["origin"]:
        raise InvalidInput("{query} cannot be part of the host's name in `url`")
    params = parse_qsl(parts["query"], keep_blank_values=True)
    if params:  # these came with a variable that holds the whole URL
        for value in (parts["path"], *(value for _, value in params if not _placeholders(value))):
            secrets.add(value)
    written_params = parse_qsl(query_string.partition("#")[0], keep_blank_values=True)
    return origin, parts["path"], params + [(name, secrets.expand(value)) for name, value in written_params]


def _request(file: EngineFile, fields: Fields, address: str, in_url: list[tuple[str, str]]) -> RequestTemplate:
    kind = KINDS[file.kind]
    params = [(name, value) for name, value in in_url if name not in file.params] + _pairs(file.params)
    placed = _placeholders([address, [value for _, value in params], file.body])

    def still_needed(assumed: Mapping[str, Any], given: Container[str]) -> dict[str, Any]:
        """Not what the file sets itself, nor a second place for the query or the depth."""
        return {name: each for name, each in assumed.items() if name not in given and not _placeholders(each) & placed}

    params += _pairs(still_needed(kind.params(fields), {*dict(in_url), *file.params}))
    body = file.body
    if kind.body:
        body = (body or {}) | still_needed(kind.body, body or {})
    if file.kind == "sru":
        params = [(name, quote_cql_terms(value) if name == "query" else value) for name, value in params]
    if QUERY not in _placeholders([address, [value for _, value in params], body]):
        raise InvalidInput(
            'nothing says where the query goes; put "{query}" in `params` or `body`, as in params = { q = "{query}" }'
        )
    return RequestTemplate(file.kind, address, params, body)


def _placeholders(value: object) -> set[str]:
    return {each for _, text in named_texts(value) for each in (QUERY, DEPTH) if each in text}


def _pairs(params: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A list repeats its parameter, so an empty one leaves it out."""
    return [
        (name, as_sent(each))
        for name, value in params.items()
        for each in (value if isinstance(value, list) else [value])
    ]


def _headers(file: EngineFile, origin: httpx.URL) -> httpx.Headers:
    accepted = "application/xml, text/xml, */*" if file.kind == "sru" else "application/json"
    headers = httpx.Headers({"User-Agent": f"searchroc/{__version__}", "Accept": accepted})
    if file.password and file.username is None:
        raise InvalidInput("`password` needs a `username`")
    if file.username is not None or origin.userinfo:
        login = f"{file.username or origin.username}:{file.password or origin.password}"
        headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    for position, (name, value) in enumerate(file.headers.items(), 1):
        if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
            raise InvalidInput(f"entry {position} of `headers` holds a character that no header may, such as an accent")
        headers[name] = value.strip()
    return headers


def _certificates(path: Path) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=path)
    except OSError as error:
        raise InvalidInput(f"`ca_file` {path} cannot be read as PEM certificates ({error.strerror})") from None
