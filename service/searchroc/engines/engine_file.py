"""An engine file as it is written, and what each kind of engine assumes."""

import json
import math
import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, JsonValue, Strict, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from searchroc import limits
from searchroc.errors import InvalidInput, suggestion
from searchroc.schemas.base import EngineName, Input, Name, Slug
from searchroc.schemas.files import DocumentImportOptions


@dataclass(frozen=True)
class Fields:
    """Where an answer holds each thing: JMESPath for JSON, and MARC tags or element names for SRU."""

    documents: str | None = None
    id: str = "id"
    score: str | None = None
    title: str | None = None
    hits: str | None = None


def _sends_nothing(_: Fields) -> dict[str, Any]:
    return {}


@dataclass(frozen=True)
class Kind:
    fields: Fields
    params: Callable[[Fields], Mapping[str, Any]] = _sends_nothing
    body: Mapping[str, Any] = field(default_factory=dict)
    incomplete: str | None = None
    """JMESPath that is true of an answer which the engine cut short, though its status is 200."""


def _stored_fields(fields: Fields) -> list[str] | None:
    """The record's own fields that are read, if that is plain to see. Whole records would burden the engine."""
    expressions = [each for each in (fields.id, fields.score, fields.title) if each]
    names = [re.fullmatch(r"(\w+)(?:\[\d+\]|\.\w+)*", each) for each in expressions]
    return [name[1] for name in names if name] if all(names) else None


def _solr_params(fields: Fields) -> dict[str, Any]:
    returned = ",".join(_stored_fields(fields) or ["*", "score"])
    # Solr logs the request's id, which keeps a run's queries from passing for readers' searches.
    return {"q": "{query}", "rows": "{depth}", "wt": "json", "fl": returned, "rid": "searchroc"}


def _vufind_params(fields: Fields) -> dict[str, Any]:
    return {"lookfor": "{query}", "limit": "{depth}", "field[]": _stored_fields(fields) or []}


def _blacklight_params(_: Fields) -> dict[str, Any]:
    return {"q": "{query}", "per_page": "{depth}", "format": "json"}


def _sru_params(_: Fields) -> dict[str, Any]:
    return {
        "version": "1.2",
        "operation": "searchRetrieve",
        "query": 'cql.serverChoice all/relevant "{query}"',
        "maximumRecords": "{depth}",
        "recordSchema": "marcxml",
    }


_OPENSEARCH = Kind(
    # Elasticsearch before version 7 gives the total as a bare number.
    Fields("hits.hits", "_id", "_score", "_source.title", "hits.total.value || hits.total"),
    body={"query": {"simple_query_string": {"query": "{query}"}}, "size": "{depth}"},
    # A shard that no node holds is neither successful nor failed.
    incomplete="timed_out || _shards.failed > `0` || _shards.successful < _shards.total"
    " || _clusters.skipped > `0` || _clusters.partial > `0` || _clusters.failed > `0`",
)

KINDS = {
    "json": Kind(Fields(title="title")),
    "solr": Kind(
        Fields("response.docs", "id", "score", "title", "response.numFound"),
        _solr_params,
        incomplete="responseHeader.partialResults",
    ),
    "opensearch": _OPENSEARCH,
    "elasticsearch": _OPENSEARCH,
    "vufind": Kind(Fields("records", "id", None, "title", "resultCount"), _vufind_params),
    "blacklight": Kind(
        # From version 7 the answer follows JSON:API; before that it is under `response`.
        Fields(
            documents="not_null(data, response.docs)",
            title="attributes.title.attributes.value || attributes.title || title_display",
            hits="meta.pages.total_count || response.pages.total_count",
        ),
        _blacklight_params,
    ),
    "sru": Kind(Fields(id="001", title="245ab"), _sru_params),
}


Value = bool | int | float | str
SETTING_NAME = r"[^\W\d][\w-]*"


def as_sent(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class Setting(Input):
    """Something that may change: any number in a range, or one of some choices."""

    value: Value
    low: Annotated[float, Strict()] | None = Field(default=None, alias="from")
    high: Annotated[float, Strict()] | None = Field(default=None, alias="to")
    log: bool = False
    """From 1 to 10 is as far as from 0.1 to 1, which suits a boost."""
    choices: list[Value] | None = None

    @model_validator(mode="after")
    def _holds_its_value(self) -> Self:
        if self.choices is not None:
            if self.log or (self.low, self.high) != (None, None):
                raise ValueError("give either `choices`, or `from` and `to`")
            if len(self.choices) < 2 or len(set(map(as_sent, self.choices))) < len(self.choices):
                raise ValueError("`choices` needs two or more, each given once")
        elif self.low is None or self.high is None:
            raise ValueError("say what it may be, with `from` and `to`, or with `choices`")
        elif self.low >= self.high:
            raise ValueError("`from` must be less than `to`")
        elif self.log and self.low <= 0:
            raise ValueError("with `log`, `from` must be above 0")
        self.value = self.read(as_sent(self.value))
        return self

    def read(self, text: str) -> Value:
        """The value that a text stands for, if it is allowed."""
        number = math.nan
        with suppress(ValueError):
            number = float(text)
        if self.choices:
            spelt_so = [each for each in self.choices if as_sent(each) == text]
            if found := spelt_so or [each for each in self.choices if each == number]:
                return found[0]
            raise ValueError(f"the value is none of its choices: {', '.join(map(as_sent, self.choices))}")
        assert self.low is not None and self.high is not None
        if not self.low <= number <= self.high:
            raise ValueError(f"the value must be a number in its range, from {self.low:g} to {self.high:g}")
        return int(number) if number.is_integer() else number


class WatchTable(Input):
    collection: Slug
    query_sets: Annotated[list[Slug], Field(min_length=1)]
    schedule: str
    """As for cron."""
    notify: list[str]
    """Apprise's addresses."""
    catalogue: str | None = None
    """An export of the whole catalogue, relative to the engine file. It is reloaded before each round."""
    catalogue_options: DocumentImportOptions = DocumentImportOptions()


class EngineFile(Input):
    name: EngineName
    kind: Annotated[str, Name]
    url: str
    params: dict[str, Any] = Field(default={})
    body: dict[str, JsonValue] | None = None
    """Sent by POST. A table, or a text that holds JSON."""
    headers: dict[str, str] = Field(default={})
    username: str | None = None
    password: str = ""
    ca_file: str | None = None
    """Certificates to trust instead of the usual ones, relative to the engine file."""
    documents: str | None = None
    id: str | None = None
    score: str | None = None
    title: str | None = None
    hits: str | None = None
    concurrency: Annotated[int, Strict(), Field(ge=1, le=limits.ENGINE_CONCURRENCY)] = 4
    per_second: Annotated[float, Field(ge=0.01)] | None = None
    timeout: Annotated[float, Field(gt=0, le=3_600)] = 20
    settings: dict[str, Setting] = Field(default={})
    """Each is filled in where its `{name}` stands."""
    watch: WatchTable | None = None

    def values(self, changes: Mapping[str, str]) -> dict[str, Value]:
        """Of every setting: the file's own, unless `changes` has another."""
        values = {name: setting.value for name, setting in self.settings.items()}
        for name, text in changes.items():
            if name not in values:
                raise InvalidInput(f"its [settings] have no `{name}`. {suggestion(name, values) if values else ''}")
            try:
                values[name] = self.settings[name].read(text)
            except ValueError as error:
                raise InvalidInput(f"{name}={text}: {error}") from None
        return values

    @field_validator("settings")
    @classmethod
    def _usable_names(cls, settings: dict[str, Setting]) -> dict[str, Setting]:
        for name in settings:
            if name in ("query", "depth") or not re.fullmatch(SETTING_NAME, name):
                raise ValueError(f"{name!r} cannot name a setting; use a word of your own, such as title_boost")
        return settings

    @field_validator("kind")
    @classmethod
    def _known_kind(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError(f'{kind!r} is unknown. {suggestion(kind, KINDS)} For any other JSON API, write "json"')
        return kind

    @field_validator("params")
    @classmethod
    def _plain_values(cls, params: dict[str, Any]) -> dict[str, Any]:
        for name, value in params.items():
            if isinstance(value, dict) and value:
                raise ValueError(f'put a name with a dot in quotes, as in "{name}.{next(iter(value))}"')
            if not all(isinstance(each, str | int | float) for each in (value if isinstance(value, list) else [value])):
                raise ValueError(f"put the value of {name!r} in quotes")
        return params

    @field_validator("body", mode="before")
    @classmethod
    def _pasted_json(cls, body: object) -> object:
        try:
            return json.loads(body) if isinstance(body, str) else body
        except json.JSONDecodeError as error:
            raise ValueError(f'the text is not JSON ({error}); "{{query}}" and "{{depth}}" need quotes too') from None


def parse_engine_file(path: Path) -> EngineFile:
    """No message quotes a key's value, which may be a password."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.ENGINE_FILE_BYTES + 1)
        if len(content) > limits.ENGINE_FILE_BYTES:
            raise InvalidInput(f"it is over the limit of {limits.ENGINE_FILE_BYTES:,} bytes; is it the engine file?")
        return EngineFile.model_validate(tomllib.loads(content.decode("utf-8-sig")))
    except OSError as error:
        raise InvalidInput(f"it cannot be read ({error.strerror})") from None
    except UnicodeDecodeError:
        raise InvalidInput("it is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise InvalidInput(f'it is not valid TOML: {error}. Each line should read like: kind = "solr"') from None
    except RecursionError:
        raise InvalidInput("it is nested too deeply") from None
    except ValidationError as error:
        raise InvalidInput("; ".join(dict.fromkeys(map(_fault, error.errors()[:5])))) from None


def _fault(error: ErrorDetails) -> str:
    place = error["loc"]
    is_setting = place[0] == "settings" and len(place) > 1
    key = ".".join(map(str, place[: 3 if is_setting or place[0] == "watch" else 2]))
    if is_setting and error["type"] in ("model_type", "extra_forbidden"):
        return (
            f"`{key}`: a setting reads like {{ value = 2, from = 0.1, to = 10 }}, or has `choices`. "
            "The file's other keys go above [settings]"
        )
    if error["type"] == "missing":
        return f"`{key}` is missing"
    if error["type"] == "extra_forbidden" and len(place) > 1:
        nearest = suggestion(str(place[-1]), (WatchTable if len(place) == 2 else DocumentImportOptions).model_fields)
        return f"there is no key `{key}`. {nearest} The engine's own keys go above [watch]"
    if error["type"] == "list_type":
        return f'`{key}`: write a list, as in {place[-1]} = ["…"]'
    if error["type"] == "string_pattern_mismatch" and place[0] == "watch":
        return f"`{key}`: a name has only lower-case letters, digits, - and _"
    if error["type"] == "extra_forbidden":
        nearest = suggestion(key, EngineFile.model_fields)
        return f"there is no key `{key}`. {nearest} The engine's own parameters go in `params`"
    if error["type"] == "string_type":
        return f"`{key}`: write a text, in quotes"
    return f"`{key}`: {error['msg'].removeprefix('Value error, ')}"
