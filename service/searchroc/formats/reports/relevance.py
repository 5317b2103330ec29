"""Decides from an answer or a grade whether a document was relevant."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from searchroc.errors import InvalidInput
from searchroc.formats.reading import BadValue, Reading, Rows, fault_at, listed, refusal
from searchroc.formats.tables.values import answer_in, is_missing, parse_number
from searchroc.formats.upload import Upload
from searchroc.schemas.files import ReportImportOptions
from searchroc.schemas.judging import RELEVANT_GRADE, TOP_GRADE
from searchroc.schemas.reports import Report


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
