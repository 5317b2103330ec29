"""Values from JSON Lines or a JSON document, and a run's results, one at a time so that they take little memory."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import Any

import ijson  # type: ignore[import-untyped]
from pydantic import ValidationError
from pydantic_core import from_json

from searchroc import limits
from searchroc.errors import Fault, InvalidInput, suggestion
from searchroc.formats import bounds
from searchroc.formats.reading import Model, Reading, Rows, listed, shown
from searchroc.formats.tables.headers import Layout, Matcher
from searchroc.formats.upload import BLOCK, TextFile, Upload, too_long
from searchroc.schemas.problems import explain
from searchroc.schemas.runs import NewRun, QueryResult, RunDocument

DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# Two common slips that ijson refuses: Python's NaN as a key's value, and a comma before the last bracket.
_NAN = re.compile(r'(?<=[^\s\\,:\[{]":)\s?NaN')
_LAST_COMMA = re.compile(r",(?=\s*\]\s*\Z)")


def json_values(upload: Upload[Any]) -> Rows[Any]:
    return json_lines(upload.text) if upload.reading.format == "jsonl" else json_items(upload.text)


def json_members(text: TextFile, keys: Container[str], *, deepest: int) -> Iterator[tuple[int, Any]]:
    """The items of the arrays under these keys, down to a depth. Of an object there, its pairs of key and value."""
    parser, depth = _Parser(text), 0
    for event, value in parser.events:
        parser.start_record()
        depth += DEPTH_CHANGE.get(event, 0)
        if event == "map_key" and value in keys and depth <= deepest and next(parser.events)[0] in DEPTH_CHANGE:
            while DEPTH_CHANGE.get((first := next(parser.events))[0]) != -1:
                number = parser.number
                is_pair = first[0] == "map_key"
                yield number, (first[1], parser.record(next(parser.events))) if is_pair else parser.record(first)


def json_items(text: TextFile) -> Iterator[tuple[int, Any]]:
    """Each item of an array, or each of a series of bare objects."""
    parser = _Parser(text)
    for first in parser.events:
        if first[0] not in ("start_array", "end_array"):
            yield parser.number, parser.record(first)


def json_lines(text: TextFile) -> Rows[Any]:
    for number, line in text.lines():
        if source := line.strip().lstrip("\ufeff").removesuffix(","):
            try:
                yield number, from_json(source.encode())
            except ValueError as error:
                cause = str(error).replace("line 1 column", "character")
                yield Fault(f"not valid JSON ({cause}); write one object a line", line=number, value=shown(source))


class _Parser:
    """Builds one record at a time from ijson's events. `ijson.items` would bound neither its size nor its depth."""

    def __init__(self, text: TextFile) -> None:
        self.number = 1
        self.events = self._events(text)
        self._blocks_in_record = 0

    def start_record(self) -> None:
        self._blocks_in_record = 0

    def record(self, first: tuple[str, Any]) -> Any:
        builder, depth = ijson.ObjectBuilder(), 0
        for event, value in chain([first], self.events):
            builder.event(event, float(value) if isinstance(value, Decimal) else value)
            if (depth := depth + DEPTH_CHANGE.get(event, 0)) > limits.JSON_NESTING:
                raise InvalidInput(f"Record {self.number} of the JSON is nested more than {limits.JSON_NESTING} deep.")
            if depth == 0:
                break
        self.number += 1
        self.start_record()
        return builder.value

    def _events(self, text: TextFile) -> Iterator[tuple[str, Any]]:
        try:
            yield from ijson.basic_parse(ijson.from_iter(self._blocks(text)), multiple_values=True)
        except InvalidInput:
            raise
        except (ijson.JSONError, ValueError, ArithmeticError):
            raise InvalidInput(
                f"The JSON is broken or cut short at record {self.number}. "
                "Write an array of objects, or one object a line, without comments."
            ) from None

    def _blocks(self, text: TextFile) -> Iterator[bytes]:
        held = ""
        for block in text.blocks():
            self._blocks_in_record += 1
            if self._blocks_in_record > 2 + bounds.RECORD_CHARACTERS // BLOCK:
                raise too_long(f"Record {self.number}")
            held = _NAN.sub("null", held + block)
            yield held[:-100].encode() or b" "
            held = held[-100:]  # a slip may span two blocks
        yield _LAST_COMMA.sub("", held).encode()


class ObjectReader:
    """Gives the fields of objects whose keys are spelt in any accepted way."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._ignored: dict[str, None] = {}
        self._columns: dict[str, list[str]] = {}
        self._never_seen = matcher.chosen_but_absent([])
        self._any_read = False
        self._layout = lru_cache(maxsize=64)(self._match)

    def _match(self, keys: tuple[str, ...]) -> tuple[Layout, dict[str, str], Fault | None]:
        layout = self._matcher.layout(keys)
        fault = layout.clash or self._matcher.misspelling(layout)
        self._any_read = True
        if self._never_seen:
            absent = self._matcher.chosen_but_absent(keys)
            self._never_seen = [key for key in self._never_seen if key in absent]
        if not fault and len(self._ignored) < bounds.COLUMNS:
            self._ignored.update(dict.fromkeys(map(shown, layout.ignored)))
            self._columns = (layout.columns | self._columns) if len(self._columns) < bounds.COLUMNS else self._columns
        return layout, layout.headers, fault

    def read(self, line: int, parsed: object) -> tuple[dict[str, object], dict[str, str]] | Fault:
        """An object's values and its own keys, both by field."""
        if not isinstance(parsed, dict):
            return Fault("must be a JSON object, in braces", line=line, value=shown(parsed))
        if len(parsed) > bounds.COLUMNS:
            return Fault(f"more than the limit of {bounds.COLUMNS:,} keys", line=line)
        layout, headers, fault = self._layout(tuple(parsed))
        cells = list(parsed.values())
        fault = fault or layout.disagreement(cells)
        return replace(fault, line=line) if fault else (layout.values(cells), headers)

    def finish(self, reading: Reading[Any]) -> None:
        if self._any_read and self._never_seen:
            raise InvalidInput.at("columns", f"no object has the key {listed(self._never_seen)}")
        reading.columns, reading.ignored_columns = self._columns, list(self._ignored)
        if self._ignored:
            reading.note("ignored_columns", f"These keys were left out: {listed(self._ignored)}.")


_MOST_EVENTS = 20 * limits.RUN_DEPTH  # twice what the longest valid result has
_NAMES = [*NewRun.model_fields, *QueryResult.model_fields, *RunDocument.__annotations__]


class JsonRun:
    def __init__(self, text: TextFile) -> None:
        blocks = ijson.from_iter(block.encode() for block in text.blocks())
        self._events = ijson.basic_parse(blocks, use_float=True)
        self._fields: dict[str, object] = {}

    def results(self) -> Iterator[QueryResult]:
        try:
            for event, key in self._events:
                if event == "map_key":
                    yield from self._under(key)
        except (ijson.JSONError, UnicodeError):
            raise InvalidInput("The JSON is broken or cut short. A run is one object, with its `results`.") from None

    def heading(self, **overrides: object) -> NewRun:
        """The run's other fields, once its results have been read."""
        return _validated(NewRun, self._fields | overrides, "")

    def _under(self, key: str) -> Iterator[QueryResult]:
        if key not in NewRun.model_fields:
            raise InvalidInput.at(shown(key), f"unknown name. {suggestion(key, NewRun.model_fields)}")
        first = next(self._events)
        if key != "results" or first[0] != "start_array":
            self._fields[key] = self._value(first, key)
            return
        self._fields[key] = []
        for number, start in enumerate(self._events):
            if start[0] == "end_array":
                return
            yield _validated(QueryResult, self._value(start, f"results[{number}]"), f"results[{number}]")

    def _value(self, first: tuple[str, Any], place: str) -> object:
        builder, depth, event = ijson.ObjectBuilder(), 0, first
        for _ in range(_MOST_EVENTS):
            builder.event(*event)
            if not (depth := depth + DEPTH_CHANGE.get(event[0], 0)):
                return builder.value
            event = next(self._events)
        raise InvalidInput.at(place, f"it is too large; the limit is {limits.RUN_DEPTH:,} documents for a query")


def _validated(model: type[Model], value: object, place: str) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        fault = explain(error.errors(include_url=False)[0], _NAMES)
        raise InvalidInput.at(".".join(filter(None, [place, fault.field])), fault.message) from None
