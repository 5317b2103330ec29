"""Tells a report's totals, and its sums of the rare queries, from queries."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from searchroc.errors import Fault
from searchroc.formats.queries.columns import Record, Records, parse_count
from searchroc.formats.reading import Reading, listed

# Reports capitalise these, and few readers do.
_TOTAL = re.compile(
    r"(?=[A-ZÀ-Þ])(?i:(?:grand |sub-?)?tota(?:ls?|le|al|lt|ux)(?: g[eé]n[eé]rale?| geral)?|sum|summe|summa|suma|"
    r"gesamt(?:summe|ergebnis)?|insgesamt|eindtotaal|razem) ?:?|grand total"
)
_REST = re.compile(
    r"(?:All o|O)thers?|Autres|Andere|Sonstige|Weitere|Otr[oa]s|Outr[oa]s|Altr[eio]s?|Overige?|Anderen|Övriga|Andr[ae]|"
    r"Muut|Inne|Pozostałe|Ostatní|Egyéb|Diğer(?:leri)?|Другие|Інші|Άλλα|その他|其[他它]|기타"
)
_PLACEHOLDER = re.compile(r"\((?:not set|other|not provided)\)", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\([^\W\d]+(?: [^\W\d]+)?\)")  # Google Analytics translates its placeholders
_MATOMO = ("label", "keyword", "nb_visits")
_SMALLEST_SUM = 10  # a smaller count may equal the sum of the others by chance


@dataclass
class _Above:
    """What the rows so far have in common."""

    rows: int = 0
    total: int = 0
    least: float = float("inf")
    is_ranked: bool = True
    is_lower_case: bool = True

    def add(self, record: Record) -> None:
        count, query = _count(record), str(record.cells.get("query"))
        self.rows, self.total = self.rows + 1, self.total + count
        self.is_ranked, self.least = self.is_ranked and count <= self.least, count
        self.is_lower_case = self.is_lower_case and query == query.lower()

    def is_summed_up_by(self, last: Record) -> bool:
        """In any language: the last row equals the sum, or breaks both Matomo's order and its lower case."""
        count, query = _count(last), str(last.cells.get("query")).strip()
        if _REST.fullmatch(query):
            return True
        if self.rows < 2 or query.islower() or not any(map(str.isalpha, query)) or "date" in last.cells:
            return False
        stands_out = self.is_ranked and count > self.least and self.is_lower_case
        return count == self.total >= _SMALLEST_SUM or (stands_out and _is_matomo(last))


def without_summaries(records: Records, reading: Reading[Any]) -> Records:
    left_out: dict[str, None] = {}
    above, last = _Above(), None
    for record in records:
        if isinstance(record, Record) and _is_named_as_summary(record, last):
            if len(left_out) < 10:
                left_out[record.cells["query"].strip()] = None
            continue
        if last:
            above.add(last)
            yield last
        if last := None if isinstance(record, Fault) or "count" not in record.cells else record:
            continue
        yield record
    if last and above.is_summed_up_by(last):
        left_out[str(last.cells["query"]).strip()] = None
    elif last:
        yield last
    for query in left_out:
        message = f"The row {listed([query])} was left out, since it sums up other searches and is no query."
        reading.note("summary_rows", message)


def _is_named_as_summary(record: Record, previous: Record | None) -> bool:
    if not isinstance(query := record.cells.get("query"), str):
        return False
    query = query.strip()
    if "count" not in record.cells:
        return bool(_PLACEHOLDER.fullmatch(query))
    if _TOTAL.fullmatch(query):
        return not previous or _count(record) >= _count(previous)
    return bool(_IN_BRACKETS.fullmatch(query) or (_REST.fullmatch(query) and _is_matomo(record)))


def _is_matomo(record: Record) -> bool:
    """Matomo lowers the case of what readers type, so a capital marks a word of its own."""
    return any(header.lower() in _MATOMO for header in record.headers.values())


def _count(record: Record) -> int:
    with suppress(ValueError):
        return parse_count(record.cells["count"]) or 0
    return 0
