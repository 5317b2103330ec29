"""Matches a table's headers, or a JSON object's keys, to fields."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import LCSseq

from searchroc.errors import Fault, InvalidInput, suggestion
from searchroc.formats.reading import listed, shown
from searchroc.formats.tables.values import is_spreadsheet_error

IGNORE = "ignore"
SCORE_PREFIX = "score:"
_REPEATABLE = "keywords"
# How a name gives its field, best first.
_CHOSEN, _OWN_NAME, _SYNONYM, _WITH_HINT, _DUBLIN_CORE = range(5)
# Between the texts of several columns for one field. For other fields, such columns must agree.
_SEPARATORS = {"title": " : ", "document": " ", "summary": " ", "author": "; ", "isbn": ";", "keywords": ";"}
_NAMED_SCORE = re.compile(r"\s*score\s*:\s*([a-z0-9][a-z0-9_ -]{0,39}?)\s*", re.IGNORECASE | re.ASCII)
_DUBLIN_CORE_NAME = re.compile(r"\s*(?:dc|dcterms|dublin core)[.:_ ]+([\w.: ]+)(?:\[.*\])?\s*", re.IGNORECASE)
_LONGEST_NAME = 200
_DAY = re.compile("date|fecha")
_CLOCK = re.compile("(?:time|hora)(?:utc|hhmm|hhmmss|24h)?")


def name_key(name: str) -> str:
    """A name without its letter case, accents, spaces and punctuation."""
    folded = unicodedata.normalize("NFKD", name[:_LONGEST_NAME]).casefold()
    return "".join(filter(str.isalnum, folded)) or folded.strip()


@dataclass(frozen=True)
class Fields:
    """The fields of one kind of record."""

    synonyms: Mapping[str, str]
    """For each field, its other names, separated by commas."""
    required: Sequence[Sequence[str]]
    """A table needs one field of each group."""
    optional: Sequence[str] = ()
    """Fields whose columns never make a row or a header bad. `scores` stands for every `score:NAME` too."""
    unread: Sequence[str] = ()
    """Names that are left out without a note."""
    dublin_core: Mapping[str, str] | None = None
    """The field of each Dublin Core element."""


@dataclass(frozen=True)
class Layout:
    """Which name gives which field."""

    names: Sequence[str]
    fields: dict[int, str]
    unknown: list[int]
    """Positions of names that mean nothing here."""
    outranked: list[int]
    """Positions of synonyms whose field another name gives more exactly."""
    clash: Fault | None
    optional: Sequence[int] = ()
    dublin_core: Sequence[int] = ()

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in self.fields.items():
            positions.setdefault(name, []).append(position)
        return positions

    @property
    def columns(self) -> dict[str, list[str]]:
        return {name: [shown(self.names[each].strip()) for each in found] for name, found in self.positions.items()}

    @property
    def headers(self) -> dict[str, str]:
        return {field: self.names[position].strip() for position, field in self.fields.items()}

    @property
    def ignored(self) -> list[str]:
        return [self.names[position].strip() for position in sorted(self.unknown + self.outranked)]

    def values(self, cells: Sequence[object]) -> dict[str, object]:
        if self.dublin_core:
            cells = [_from_repository(cell) if at in self.dublin_core else cell for at, cell in enumerate(cells)]
        return {
            name: cells[found[0]] if len(found) == 1 else _combined(name, [cells[each] for each in found])
            for name, found in self.positions.items()
        }

    def disagreement(self, cells: Sequence[object]) -> Fault | None:
        """Several columns give a field that takes one value, and they differ."""
        if len(self.positions) == len(self.fields):
            return None
        for name, found in self.positions.items():
            if name not in _SEPARATORS and found[0] not in self.optional:
                given = _distinct([cells[each] for each in found])
                if len(given) > 1:
                    message = f"the columns {listed(self.columns[name])} differ: {listed(map(str, given))}; keep one"
                    return Fault(message, field=name)
        return None


def _from_repository(cell: object) -> object:
    """DSpace puts || between the values in a cell."""
    if not isinstance(cell, str):
        return cell
    return "" if is_spreadsheet_error(cell) else cell.replace("||", "; ")


def _distinct(cells: list[object]) -> list[object]:
    trimmed = (cell.strip() if isinstance(cell, str) else cell for cell in cells)
    return list({str(cell): cell for cell in trimmed if cell not in (None, "")}.values())


def _combined(name: str, cells: list[object]) -> object:
    if name == _REPEATABLE and all(isinstance(cell, str) for cell in cells):
        return ";".join(map(str, cells))
    given = _distinct(cells)
    if len(given) < 2 or name not in _SEPARATORS:
        return given[0] if given else cells[0]
    if name != _REPEATABLE and all(isinstance(cell, str) for cell in given):
        return _SEPARATORS[name].join(map(str, given))
    return [entry for cell in given for entry in (cell if isinstance(cell, list) else [cell])]


def _clocks_beside_a_day(
    names: Sequence[str], meanings: Mapping[int, tuple[int, str] | None]
) -> dict[int, tuple[int, str]]:
    """Alone, `time` is a whole moment. Beside `date` it is the time of day, unless `columns` says otherwise."""
    dating = [position for position, meaning in meanings.items() if meaning and meaning[1] == "reported_at"]
    if not any(_DAY.fullmatch(name_key(names[position].partition("(")[0])) for position in dating):
        return {}
    unchosen = (position for position, meaning in meanings.items() if not meaning or meaning[0] != _CHOSEN)
    return {position: (_SYNONYM, "time_of_day") for position in unchosen if _CLOCK.fullmatch(name_key(names[position]))}


class Matcher:
    """Knows the fields' names, and those that the `columns` option adds."""

    def __init__(self, fields: Fields, columns: str | None) -> None:
        self._required = fields.required
        self._optional = fields.optional
        self._dublin_core = fields.dublin_core or {}
        self._canonical = {name_key(field): field for field in fields.synonyms}
        self._unread = {name_key(name) for name in fields.unread}
        self._spellings = {
            name_key(name): (field, name.strip())
            for field, others in fields.synonyms.items()
            for name in [*others.split(","), field]
            if name
        }
        self._chosen = self._parse(columns) if columns else {}

    def _parse(self, columns: str) -> dict[str, tuple[str, str]]:
        chosen = {}
        known = [*self._canonical.values(), IGNORE]
        for pair in re.split(r",(?=\s*(?:score:[\w-]+|\w+)\s*=)", columns):
            field, _, header = (part.strip() for part in pair.partition("="))
            if not header:
                raise InvalidInput.at("columns", "write field=header pairs, such as `title=Main title`")
            if field.lower() not in known and not self._named_score(field):
                raise InvalidInput.at("columns", f"{field!r} is not a field. {suggestion(field, known)}")
            chosen[name_key(header)] = (self._named_score(field) or field.lower(), header)
        return chosen

    def _named_score(self, name: str) -> str | None:
        match = "scores" in self._optional and _NAMED_SCORE.fullmatch(name[:_LONGEST_NAME])
        return SCORE_PREFIX + match[1].lower().replace(" ", "_") if match else None

    def _is_optional(self, field: str) -> bool:
        return field in self._optional or field.startswith(SCORE_PREFIX)

    def _dublin_core_field(self, name: str) -> str | None:
        if not (match := _DUBLIN_CORE_NAME.fullmatch(name[:_LONGEST_NAME])):
            return None
        return self._dublin_core.get(match[1].strip().lower().replace("_", "."))

    def _meaning(self, name: str) -> tuple[int, str] | None:
        """How exactly the name gives its field, and that field."""
        key = name_key(name)
        if key in self._chosen:
            return _CHOSEN, self._chosen[key][0]
        if key in self._unread:
            return _OWN_NAME, IGNORE
        if key in self._canonical:
            return _OWN_NAME, self._canonical[key]
        if key in self._spellings:
            return _SYNONYM, self._spellings[key][0]
        if without_hint := self._spellings.get(name_key(name.partition("(")[0])):
            return _WITH_HINT, without_hint[0]
        if score := self._named_score(name):
            return _OWN_NAME, score
        if element := self._dublin_core_field(name):
            return _DUBLIN_CORE, element
        numbered = self._spellings.get(key.rstrip("0123456789"))
        return (_SYNONYM, numbered[0]) if numbered and numbered[0] in (_REPEATABLE, "author", "isbn") else None

    def layout(self, names: Sequence[str]) -> Layout:
        meanings = {position: self._meaning(name) for position, name in enumerate(names) if name.strip()}
        meanings |= _clocks_beside_a_day(names, meanings)
        ranked = sorted((meaning, position) for position, meaning in meanings.items() if meaning)
        best: dict[str, tuple[int, int]] = {}
        fields, outranked, clash = {}, [], None
        for (exactness, field), position in ranked:
            if field == IGNORE:
                continue
            best_exactness, best_position = best.setdefault(field, (exactness, position))
            joins_any = field in (_REPEATABLE, "author", "isbn") and best_exactness != _CHOSEN
            joins_equals = exactness == best_exactness and exactness in (_CHOSEN, _DUBLIN_CORE)
            if position == best_position or joins_any or joins_equals:
                fields[position] = field
            elif exactness > best_exactness or self._is_optional(field):
                outranked.append(position)
            else:
                rivals = listed([names[best_position], names[position]])
                cure = f"Rename one, or name one or both with `columns={field}=…`."
                clash = Fault(f"{rivals} both give `{field}`. {cure}", column=shown(names[position]))
        unknown = [position for position, meaning in meanings.items() if not meaning]
        optional = [position for position, field in fields.items() if self._is_optional(field)]
        dublin_core = [position for (exactness, _), position in ranked if exactness == _DUBLIN_CORE]
        return Layout(names, dict(sorted(fields.items())), unknown, outranked, clash, optional, dublin_core)

    def missing(self, layout: Layout) -> list[Sequence[str]]:
        given = set(layout.fields.values())
        return [group for group in self._required if given.isdisjoint(group)]

    def chosen_but_absent(self, names: Sequence[str]) -> list[str]:
        """Headers that `columns` names and that are not among `names`."""
        present = {name_key(name) for name in names}
        return [header for key, (_, header) in self._chosen.items() if key not in present]

    def misspelling(self, layout: Layout, among: Sequence[str] | None = None) -> Fault | None:
        """An unknown name that is a slip or two from a field that nothing else gives."""
        given = {*layout.fields.values(), *self._optional} - {_REPEATABLE}
        for position in layout.unknown:
            name = shown(layout.names[position].strip())
            key = name_key(name)
            for known, (field, spelling) in self._spellings.items():
                if field in given or len(known) < 4 or (among is not None and spelling not in among):
                    continue
                slips = 2 if known in self._canonical and len(known) >= 8 else 1
                if LCSseq.distance(key, known) <= slips:
                    return Fault(
                        f"unknown name. Did you mean {spelling!r}? Correct it, or say "
                        f"`columns={field}={name}` to use it or `columns={IGNORE}={name}` to leave it out.",
                        column=name,
                    )
        return None
