"""Base models, the field types that several of them share, and reading a model's fields."""

import re
from datetime import UTC, date, datetime, time, timedelta
from types import NoneType, UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    StringConstraints,
    WithJsonSchema,
    model_validator,
)

from searchroc import limits

NO_NUL = r"^[^\x00]*$"
NO_CONTROLS = r"^[^\x00-\x1f\x7f]*$"
SLUG = r"^[a-z0-9][a-z0-9_-]*$"
WEB_ADDRESS = r"^[Hh][Tt][Tt][Pp][Ss]?://[^\x00-\x20\x7f]+$"
_BARE_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DURATION = re.compile(r"(\d{1,6})([smhdw])", re.ASCII)
_UNIT_SECONDS = {"w": 604_800, "d": 86_400, "h": 3_600, "m": 60, "s": 1}
_LONGEST = timedelta(days=36_500)


class Input(BaseModel):
    """Something a caller sends: a misspelt field is an error, never ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Output(BaseModel):
    """Something the service answers: an older client ignores fields that a newer service adds."""

    model_config = ConfigDict(
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        validate_by_name=True,
        serialize_by_alias=True,
        json_schema_serialization_defaults_required=True,
    )


class OverLimit(ValueError):
    """Raised by a validator, so that the problem's code is `limit_exceeded`."""


def _as_identifier(value: object) -> object:
    if value in (".", ".."):
        raise ValueError("an id cannot be '.' or '..', which browsers drop from a path")
    return str(value) if type(value) is int else value


def _as_name(value: object) -> object:
    return value.strip().lower().replace("-", "_") if isinstance(value, str) else value


def _as_list(value: object) -> object:
    """A query string gives one comma-separated text, or several."""
    texts = [value] if isinstance(value, str) else value
    if isinstance(texts, list) and all(isinstance(text, str) for text in texts):
        return [part.strip() for text in texts for part in text.split(",")]
    return value


def parse_time(value: object) -> datetime:
    """An ISO 8601 time in UTC. A number is refused, since its unit would be a guess."""
    if isinstance(value, str):
        # An unescaped + in a query string arrives as a space.
        spelled = re.sub(r"(?<=:\d\d) (?=\d\d:?\d\d$)", "+", value) if " " in value else value
        try:
            value = datetime.fromisoformat(spelled.upper())
        except ValueError:
            value = None
    elif type(value) is date:
        value = datetime.combine(value, time())
    if not isinstance(value, datetime):
        raise ValueError("write an ISO 8601 time, such as 2026-03-01 or 2026-03-01T14:30:00Z")
    if not 1900 <= value.year < 2200:
        raise ValueError("the year must be from 1900 to 2199")
    return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


def _parse_end(value: object) -> datetime:
    whole_day = type(value) is date or (isinstance(value, str) and _BARE_DATE.fullmatch(value))
    return parse_time(value) + (timedelta(days=1, microseconds=-1) if whole_day else timedelta())


def duration_of(text: str) -> timedelta:
    match = _DURATION.fullmatch(text)
    length = timedelta(seconds=int(match[1]) * _UNIT_SECONDS[match[2]]) if match else timedelta()
    if not timedelta() < length <= _LONGEST:
        raise ValueError("write a duration of up to 100 years, such as 30m, 36h, 7d or 2w")
    return length


def _check_duration(value: object) -> str:
    text = str(value).strip().lower()
    duration_of(text)
    return text


_TIME_SCHEMA: dict[str, Any] = {"type": "string", "format": "iso-8601"}
_WRITE_TIME = PlainSerializer(lambda moment: moment.isoformat().replace("+00:00", "Z"), str, "json")

Name = BeforeValidator(_as_name)
CommaSeparated = BeforeValidator(_as_list)
Identifier = Annotated[
    str,
    StringConstraints(min_length=1, max_length=limits.ID_CHARACTERS, pattern=NO_CONTROLS),
    BeforeValidator(_as_identifier),
]
Slug = Annotated[str, StringConstraints(max_length=64, pattern=SLUG)]
Text = Annotated[str, StringConstraints(max_length=limits.TEXT_CHARACTERS, pattern=NO_NUL)]
EngineName = Annotated[str, StringConstraints(min_length=1, max_length=limits.ENGINE_CHARACTERS, pattern=NO_CONTROLS)]
MeasureName = Annotated[str, StringConstraints(max_length=64)]
MeasureNames = Annotated[list[MeasureName], Field(min_length=1, max_length=limits.MEASURES), CommaSeparated]
Time = Annotated[datetime, PlainValidator(parse_time), _WRITE_TIME, WithJsonSchema(_TIME_SCHEMA)]
EndTime = Annotated[datetime, PlainValidator(_parse_end), _WRITE_TIME, WithJsonSchema(_TIME_SCHEMA)]
Duration = Annotated[str, BeforeValidator(_check_duration)]
Proportion = Annotated[float, Field(ge=0, le=1)]
Confidence = Annotated[float, Field(ge=0.5, le=0.9999)]
Dimensions = Annotated[int, Field(ge=1, le=limits.DIMENSIONS)]
Rank = Annotated[int, Field(ge=1, le=limits.RANK)]
PageSize = Annotated[int, Field(ge=1, le=limits.PAGE_ITEMS)]
Interval = tuple[float, float]


class Note(Output):
    """Something to know before acting on the figures."""

    code: str
    """For scripts: one of `cautions.NOTE_CODES`."""
    message: str
    """For people; the wording may change."""


class Period(Input):
    from_: Time | None = Field(None, alias="from")
    """The earliest time, such as 2026-03-01."""
    to: EndTime | None = None
    """The latest time; a bare date includes that day."""
    last: Duration | None = None
    """A period that ends now, or at `to`: `36h`, `7d`."""

    @model_validator(mode="after")
    def _is_one_period(self) -> Self:
        if self.from_ and self.last:
            raise ValueError("`from` and `last` both set the start of the period; give one of them")
        if self.from_ and self.to and self.from_ > self.to:
            raise ValueError("`from` is after `to`; swap them")
        return self


def plain_types(annotation: Any) -> list[Any]:
    """The types that a field accepts, apart from None and without their constraints."""
    if get_origin(annotation) is Annotated:
        return plain_types(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [plain for member in get_args(annotation) for plain in plain_types(member)]
    return [] if annotation is NoneType else [annotation]


def field_names(annotation: object) -> list[str]:
    """Those of a model, or of the model that a list or an optional type holds."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [field.alias or name for name, field in annotation.model_fields.items()]
    return [name for inner in get_args(annotation) for name in field_names(inner)]
