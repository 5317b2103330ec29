"""Makes a report of one row of a table or one loosely written JSON object: its relevance, fields and named scores."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from searchroc import limits
from searchroc.errors import Fault, InvalidInput
from searchroc.formats.reading import BadValue, Reading, Rows, fault_at, listed, refusal, validated
from searchroc.formats.tables.delimited import MARK
from searchroc.formats.tables.headers import SCORE_PREFIX
from searchroc.formats.tables.values import (
    AmbiguousDate,
    answer_in,
    at_time_of_day,
    cell_content,
    cell_id,
    cell_keywords,
    cell_text,
    evident_order,
    is_missing,
    parse_date,
    parse_flag,
    parse_number,
    parse_rank,
    split_keywords,
)
from searchroc.formats.upload import Upload
from searchroc.schemas.base import Rank
from searchroc.schemas.files import ReportImportOptions
from searchroc.schemas.judging import RELEVANT_GRADE, TOP_GRADE
from searchroc.schemas.reports import NamedScores, Report


class Judgement(NamedTuple):
    relevant: bool
    grade: float | None
    max_grade: float | None = None


_GRADE_WORD = re.compile(r"([^=]*[^=\s])\s*=\s*(-?\d{1,6}(?:\.\d+)?)\s*(?:,|$)", re.ASCII)
_CLICKS = re.compile(r"clic|klick|(?<![a-z])ctr(?![a-z])", re.IGNORECASE)


def _folded(word: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(word)).casefold().split())


class Relevance:
    """Reads judgements by the options `min_grade` and `grades`."""

    def __init__(self, upload: Upload[ReportImportOptions], decimal_comma: bool = False) -> None:
        options, self._reading = upload.options, upload.reading
        self._min_grade = options.min_grade
        self._decimal_comma = decimal_comma
        if _GRADE_WORD.sub("", options.grades or ""):
            raise InvalidInput.at("grades", "write word=number pairs, such as `grades=Exact=2,Partial=1,Irrelevant=0`")
        self._grades = {_folded(word): float(grade) for word, grade in _GRADE_WORD.findall(options.grades or "")}

    def of(self, line: int, values: Mapping[str, object], headers: Mapping[str, str]) -> Judgement | None:
        """A row's relevance and grade, or None if nobody judged it."""
        answer, grade = self._word_or_number(values, "relevant")
        if grade is not None and (self._min_grade is None or "grade" in values):
            if grade not in (0, 1):
                raise BadValue("relevant", "write yes or no, or 1 or 0; if these are grades, give `min_grade`")
            answer, grade = grade == 1, None
        if "grade" in values:
            word, grade = self._word_or_number(values, "grade")
            answer = word if answer is None else answer

        if grade is not None and self._min_grade is not None:
            return Judgement(grade >= self._min_grade, grade)
        if answer is not None:
            return Judgement(answer, grade)
        if grade is None:
            return None
        if _folded(values.get("origin")) == "staff":
            return Judgement(self._on_the_judges_scale(grade), grade, TOP_GRADE)
        if grade not in (0, 1):
            cure = "say with `min_grade` the lowest that counts as relevant, such as `min_grade=2`"
            raise refusal(fault_at(line, "grade", f"the file holds grades, so {cure}", values, headers))
        return Judgement(grade == 1, grade)

    def _on_the_judges_scale(self, grade: float) -> bool:
        """For a row that names staff as its origin, as the rows of a judging sheet do."""
        if grade not in range(TOP_GRADE + 1):
            raise BadValue("grade", f"write a whole grade from 0 to {TOP_GRADE}, or give `min_grade` for another scale")
        message = f"Staff grades count as relevant from {RELEVANT_GRADE}. For another scale, give `min_grade`."
        self._reading.note_once("staff_grades", message)
        return grade >= RELEVANT_GRADE

    def _word_or_number(self, values: Mapping[str, object], field: str) -> tuple[bool | None, float | None]:
        value = values.get(field)
        # Beside a column of grades, the words of `grades` are that column's.
        if self._grades and (field == "grade" or "grade" not in values) and _folded(value) in self._grades:
            return None, self._grades[_folded(value)]
        if is_missing(value):
            return None, None
        if (answer := answer_in(value)) is not None:
            return answer, None
        try:
            return None, parse_number(value, decimal_comma=self._decimal_comma)
        except ValueError as error:
            cure = "write yes or no, true or false, or 1 or 0" if field == "relevant" else str(error)
        if self._grades:
            cure = f"`grades` has only {listed(self._grades)}; add this word there"
        elif str(value).strip()[:1].isalpha():
            cure += ", or give each word its grade, as in `grades=Exact=2,Partial=1,Irrelevant=0`"
        raise BadValue(field, cure)


@lru_cache
def names_clicks(header: str) -> bool:
    return bool(_CLICKS.search(header))


def noting_clicks(rows: Rows[Report], reading: Reading[Report]) -> Rows[Report]:
    yield from rows
    headers = [*reading.columns.get("relevant", []), *reading.columns.get("grade", [])]
    if clicks := list(filter(names_clicks, headers)):
        reading.note(
            "position_bias",
            f"The judgements come from {listed(clicks)}, which looks like clicks. People click what stands at the top "
            "whatever its worth. So unless an `origin` is given, such rows are stored as clicks, and no verdict rests "
            "on them.",
        )


_SCORES: TypeAdapter[dict[str, float]] = TypeAdapter(NamedScores)


def named_scores(
    line: int, values: Mapping[str, object], reading: Reading[Report], decimal_comma: bool
) -> dict[str, float] | None:
    """A value that is no score is left out with a note, and does not spoil its row."""
    given = {field: value for field, value in values.items() if field.startswith(SCORE_PREFIX)}
    if isinstance(nested := values.get("scores"), dict):
        given = {SCORE_PREFIX + name: value for name, value in nested.items()} | given
    elif not is_missing(nested):
        reading.leave_out_value(line, "scores", nested, "write each score in a column named `score:NAME`")
    scores: dict[str, float] = {}
    for field, value in given.items():
        if is_missing(value):
            continue
        try:
            number = parse_number(value, decimal_comma=decimal_comma)
            scores = _SCORES.validate_python(scores | {field.removeprefix(SCORE_PREFIX): number})
        except ValueError:
            cure = f"a report takes up to {limits.SCORES_A_REPORT} plain numbers, named in letters, digits, - and _"
            reading.leave_out_value(line, field, value, cure)
    return scores or None


Converter = Callable[[Any], object]
_RANK: TypeAdapter[int] = TypeAdapter(Rank)
_NAMES = ("id", "document_id", "query_id", "engine", "reporter")


def cell_converters(*, vectors: bool, exported: bool) -> dict[str, Converter]:
    """How a table's text cells are read. A blank cell gives None."""

    def converter(read: Converter) -> Converter:
        def convert(cell: str) -> object:
            if exported and cell.startswith(MARK):
                return cell[1:]
            return read(cell) if cell.strip() else None

        return convert

    content = converter(partial(cell_content, vectors=vectors))
    return {
        **dict.fromkeys(_NAMES, converter(cell_id)),
        "query": content,
        "document": content,
        "title": converter(cell_text),
        "keywords": cell_keywords,
    }


# JSON says what is text and what is a list, so its values stand as they are.
_JSON_CONVERTERS: dict[str, Converter] = {
    **dict.fromkeys(_NAMES, lambda name: None if name == "" else name),
    "keywords": split_keywords,
}


class ReportBuilder:
    def __init__(
        self,
        upload: Upload[ReportImportOptions],
        converters: Mapping[str, Converter] = _JSON_CONVERTERS,
        decimal_comma: bool = False,
        *,
        is_sheet: bool = False,
    ) -> None:
        self._max_grade = TOP_GRADE if is_sheet else None
        self._options = options = upload.options
        self._reading = upload.reading
        self._relevance = Relevance(upload, decimal_comma)
        self._first_in_order: dict[str, str] = {}
        self._decimal_comma = decimal_comma
        self._converters = {
            **converters,
            "rank": _unless_missing(parse_rank),
            "score": _unless_missing(partial(parse_number, decimal_comma=decimal_comma)),
            "max_grade": _unless_missing(partial(parse_number, decimal_comma=decimal_comma)),
            "reported_at": _unless_missing(partial(parse_date, order=options.date_order)),
            "from_run": _unless_missing(parse_flag),
        }

    def reports(self, rows: Rows[dict[str, object]], headers: Mapping[str, str]) -> Rows[Report]:
        """Counts the unjudged rows, and leaves them out."""
        for row in rows:
            if built := row if isinstance(row, Fault) else self.build(row[0], row[1], headers):
                yield built
            else:
                self._reading.unjudged += 1

    def build(
        self, line: int, values: Mapping[str, object], headers: Mapping[str, str]
    ) -> tuple[int, Report] | Fault | None:
        """None if the row is unjudged."""
        try:
            judgement = self._relevance.of(line, values, headers)
            if judgement is None:
                return None
            fields = self._converted(line, values, headers)
            if "title" in fields or "keywords" in fields:
                _fold_into_document(fields)
            if "time_of_day" in fields:
                _fold_into_time(fields)
        except BadValue as error:
            return fault_at(line, error.field, str(error), values, headers)
        fields["relevant"], fields["grade"] = judgement.relevant, judgement.grade
        fields.setdefault("max_grade", self._options.max_grade or judgement.max_grade or self._max_grade)
        if self._options.engine:
            fields.setdefault("engine", self._options.engine)
        if not is_missing(position := fields.pop("doc_position", None)) and "rank" not in headers:
            fields["rank"] = self._rank_if_any(line, position, headers["doc_position"])
        is_click = names_clicks(headers.get("relevant") or headers.get("grade", ""))
        if "origin" in fields or self._options.origin or is_click:
            fields["origin"] = self._origin(line, fields.get("origin"), headers) or ("click" if is_click else None)
        if scored := [field for field in fields if field == "scores" or field.startswith(SCORE_PREFIX)]:
            given = {field: fields.pop(field) for field in scored}
            fields["scores"] = named_scores(line, given, self._reading, self._decimal_comma)
        if order := evident_order(values.get("reported_at")):
            self._watch_date_order(order, line, values["reported_at"])
        return validated(Report, line, fields, headers, values)

    def _rank_if_any(self, line: int, position: object, column: str) -> int | None:
        """Quepid's name for the rank. Another program may mean something else by it, so it spoils no row."""
        try:
            return _RANK.validate_python(parse_rank(position))
        except ValueError:
            self._reading.leave_out_value(line, column, position, "write a rank, from 1")
            return None

    def _origin(self, line: int, value: object, headers: Mapping[str, str]) -> str | None:
        if (origin := str(value).strip().lower()) in ("reader", "staff", "click"):
            return origin
        if not is_missing(value):
            self._reading.leave_out_value(line, headers["origin"], value, "write reader, staff or click")
        return self._options.origin

    def _watch_date_order(self, order: str, line: int, value: object) -> None:
        if order in self._first_in_order:
            return
        self._first_in_order[order] = f"line {line}, {listed([str(value)])},"
        if len(self._first_in_order) == 2:
            self._reading.note(
                "doubtful_dates",
                f"The dates are written in two ways: {self._first_in_order['day_first']} has the day first, and "
                f"{self._first_in_order['month_first']} the month. Each was read in the only way possible. "
                "Check them, or refuse one way with `date_order`.",
            )

    def _converted(self, line: int, values: Mapping[str, object], headers: Mapping[str, str]) -> dict[str, Any]:
        fields = {}
        for field, value in values.items():
            convert = self._converters.get(field)
            try:
                converted = convert(value) if convert else value
            except AmbiguousDate as error:
                raise refusal(fault_at(line, field, str(error), values, headers)) from None
            except ValueError as error:
                raise BadValue(field, str(error)) from None
            if converted is not None:
                fields[field] = converted
        return fields


def _unless_missing(parse: Converter) -> Converter:
    return lambda value: None if is_missing(value) else parse(value)


def _fold_into_time(fields: dict[str, Any]) -> None:
    if not is_missing(clock := fields.pop("time_of_day")):
        try:
            fields["reported_at"] = at_time_of_day(fields.get("reported_at"), clock)
        except ValueError as error:
            raise BadValue("time_of_day", str(error)) from None


def _fold_into_document(fields: dict[str, Any]) -> None:
    title, keywords = fields.pop("title", ""), fields.pop("keywords", [])
    if not isinstance(title, str):
        raise BadValue("title", "must be text")
    if not all(isinstance(keyword, str) for keyword in keywords):
        raise BadValue("keywords", "must be a list of strings, or text separated by semicolons")
    # Left to validation, this would be blamed on a `document` column that the file lacks.
    for field, text in (("title", title), ("keywords", "".join(keywords))):
        if "\x00" in text:
            raise BadValue(field, "text cannot hold a NUL character; remove it")
    if entries := [title, *keywords] if title else keywords:
        document = fields.get("document", [])
        fields["document"] = [*(document if isinstance(document, list) else [document]), *entries]
