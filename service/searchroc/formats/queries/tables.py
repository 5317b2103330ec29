"""Finds the table of searches in a report, and leaves out its titles, footers, totals and sums of the rare queries."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, cast

from searchroc.errors import Fault, InvalidInput
from searchroc.formats import bounds
from searchroc.formats.queries.columns import QueryMatcher, Record, Records, parse_count
from searchroc.formats.reading import Reading, listed
from searchroc.formats.tables.delimited import Grid
from searchroc.formats.tables.headers import Layout, name_key
from searchroc.formats.tables.table import Table, check_header, find_table
from searchroc.formats.upload import Upload

# Reports capitalise these, and few readers do.
_TOTAL = re.compile(
    r"(?=[A-ZÀ-Þ])(?i:(?:grand |sub-?)?tota(?:ls?|le|al|lt|ux)(?: g[eé]n[eé]rale?| geral)?|sum|summe|summa|suma|"
    r"gesamt(?:summe|ergebnis)?|insgesamt|eindtotaal|razem|ogółem|i alt|yhteensä|celkem|összesen|toplam) ?:?"
    r"|grand total|Итого|Всего|[合总總][计計]|합계"
)
_REST = re.compile(
    r"(?:All o|O)thers?|Autres|Andere|Sonstige|Weitere|Otr[oa]s|Outr[oa]s|Altr[eio]s?|Overige?|Anderen|Övriga|Andr[ae]|"
    r"Muut|Inne|Pozostałe|Ostatní|Egyéb|Diğer(?:leri)?|Другие|Інші|Άλλα|その他|其[他它]|기타|"
    r"Altres|Altele|Andet|Annet|Ostatné|Ostal[io]|Други|Прочие|Остальные|Muud|Kiti|Citi|Lainnya|Khác|אחרים|آخرون"
)
_PLACEHOLDER = re.compile(r"\((?:not set|other|not provided)\)", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\([^\W\d]+(?: [^\W\d]+)?\)")  # Google Analytics translates its placeholders
_MATOMO = ("label", "keyword", "nb_visits")
_NAMED_ROWS = 10
_SMALLEST_SUM = 10  # a smaller count may equal the sum of the others by chance

# What a database's client or Markdown draws around a table.
RULE = re.compile(r"(?=.*[-=─]{3})[-+=|:─┼ ]++|\(\d+ \w+\)|\d+ rows? in set.*")
_SEARCH = re.compile("search|such|recherch|busq|busca|ricerc|zoek|pesquis|sok|szuk")
_WORDS = re.compile("keyword|term|quer|mots?cle|begriff|wort|palabra|parol[ae]|woord|palavra|ord|slow")
_OTHER_REPORT = re.compile("result|risultat|ergebnis|wynik|engine|moteur|maschine|motor|[ck]ategor|pag[ei]|seite")
_EVERYONE = re.compile(r"\b(?:all[ae]?|tous|todos|tutti|wszyscy)\b", re.IGNORECASE)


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
        is_sum = count == self.total >= _SMALLEST_SUM and "date" not in last.cells
        stands_out = self.is_ranked and count > self.least and self.is_lower_case and _is_matomo(last)
        is_label = (not query.islower() and any(map(str.isalpha, query))) or bool(_TOTAL.fullmatch(query.title()))
        return self.rows > 1 and is_label and (is_sum or (stands_out and not query.islower()))


def without_summaries(records: Records, reading: Reading[Any]) -> Records:
    """A row with a count is held back until it is known whether it is the last of its table or period."""
    left_out: dict[str, None] = {}
    above, last = _Above(), None
    for record in chain(records, [None]):
        if isinstance(record, Record) and _is_named_as_summary(record, last):
            if len(left_out) < _NAMED_ROWS:
                left_out[record.cells["query"].strip()] = None
            continue
        if last:
            is_end = record is None or (isinstance(record, Record) and _period(record) != _period(last))
            if not (is_end and above.is_summed_up_by(last)):
                above.add(last)
                yield last
            elif len(left_out) < _NAMED_ROWS:
                left_out[str(last.cells["query"]).strip()] = None
            above = _Above() if is_end else above
        last = record if isinstance(record, Record) and "count" in record.cells else None
        if record and not last:
            yield record
    for query in left_out:
        message = f"The row {listed([query])} was left out, since it sums up other searches and is no query."
        reading.note("rows_left_out", message)


def _period(record: Record) -> object:
    return record.cells.get("date") if "date" in record.cells and _is_matomo(record) else None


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


class _Heading(NamedTuple):
    row: int
    layout: Layout
    titles: list[str]
    """The lines of one cell above it."""


@dataclass(frozen=True, kw_only=True)
class _ReportTable(Table):
    titles: list[str]
    is_first: bool
    """No table above it might have been read instead."""
    doubt: str | None
    """Why it may not be a table of searches at all."""


def table_records(upload: Upload[Any]) -> Records:
    matcher, reading = QueryMatcher(upload.options.columns, is_topics=upload.is_topics), upload.reading
    title = None if reading.format == "xlsx" else upload.options.sheet
    table = cast(_ReportTable, find_table(upload, matcher, partial(_searches_table, wanted=title)))
    matcher.refuse_catalogue(table.layout)
    if table.doubt:
        raise InvalidInput(table.doubt)
    check_header(table, matcher, reading)
    headers = table.layout.headers
    if "count" in headers and headers["count"].lower() != "count":
        reading.note("layout_assumed", f"The counts were read from the column {listed([headers['count']])}.")
    rows = replace(table, body=_own_rows(table, reading)).rows(reading)
    records = (
        row if isinstance(row, Fault) else Record(row[0], table.layout.values(row[1]), headers, row[1]) for row in rows
    )
    return without_summaries(records, reading)


def _filled(cells: Sequence[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def headings(rows: list[list[str]], matcher: QueryMatcher) -> Iterator[_Heading]:
    """The rows that may begin a table: the first to name a query's column, and each after a gap or a title."""
    titles, is_after_gap, is_in_table = list[str](), True, False
    for row, cells in enumerate(rows):
        filled = _filled(cells)
        if filled and (is_after_gap or (not is_in_table and row < bounds.HEADER_ROWS)):
            layout = matcher.layout(cells[: bounds.COLUMNS + 1])
            is_named = not matcher.missing(layout) and not filled[0].startswith("# ")
            if is_named or (is_after_gap and len(filled) > 1 and not has_digits(filled)):
                yield _Heading(row, layout, titles[-bounds.HEADER_ROWS :])
                is_in_table = is_named and len(filled) > 1
        if len(filled) > 1 and not filled[0].startswith("# "):
            titles, is_after_gap = [], False
        elif not filled or is_after_gap or filled[0].startswith("#"):
            titles += filled[:1]
            is_after_gap = True


def has_digits(cells: list[str]) -> bool:
    return any(map(str.isdigit, "".join(cells)))


def _names_searches(title: str) -> bool:
    return bool(_SEARCH.search(key := name_key(title)) and _WORDS.search(key))


def _merit(heading: _Heading, matcher: QueryMatcher) -> tuple[int, ...]:
    """Whether the table is surely of searches; then what tells it from its neighbours."""
    title = "".join(heading.titles[-1:])
    is_other = bool(_OTHER_REPORT.search(name_key(title)))
    signs = _names_searches(title) + ("nb_pages_per_search" in heading.layout.names)  # Matomo's, in any language
    if matcher.is_sure(heading.layout):
        return True, not is_other, 3, any(map(_EVERYONE.search, heading.titles))
    return bool(signs) and not is_other, not is_other, signs


def _searches_table(grid: Grid, matcher: QueryMatcher, wanted: str | None) -> Table | None:
    top = list(islice(grid, bounds.REPORT_ROWS))
    rows = [cells for _, cells in top]
    found = list(headings(rows, matcher))
    usable = [each for each in found if not matcher.missing(each.layout)]
    # A title such as "Search terms" names the query's column too.
    usable = [each for each in usable if len(_filled(each.layout.names)) > 1] or usable[:1]
    named = [each for each in usable if wanted and name_key(wanted) in map(name_key, each.titles)]
    if not (best := max(named or usable, key=lambda each: _merit(each, matcher), default=next(iter(found), None))):
        return None
    doubt = None
    if usable and not named and (wanted or _is_in_doubt(best, found, rows, matcher)):
        titles = listed(title for each in usable for title in each.titles[-1:]) or "none"
        doubt = f"It is not plain which table holds the searches. Their titles are {titles}; name one with `sheet`."
    body, is_first = chain(top[best.row + 1 :], grid), not usable or best is usable[0]
    return _ReportTable(top[best.row][0], best.layout, body, titles=best.titles, is_first=is_first, doubt=doubt)


def _is_in_doubt(best: _Heading, found: list[_Heading], rows: list[list[str]], matcher: QueryMatcher) -> bool:
    """A column such as `label` may be of anything, if the report has other tables."""
    if matcher.is_sure(best.layout) or not best.titles:
        return False
    others = [each for each in found if each.titles and _title(each.titles[-1]) != _title(best.titles[-1])]
    if (merit := _merit(best, matcher))[0]:
        return any(_merit(each, matcher) == merit for each in others)
    # An empty table leaves only its title.
    elsewhere = map(_filled, rows[: max(best.row - 2, 0)] + rows[best.row :])
    has_empty = any(rows[best.row - 1]) and any(len(each) == 1 and _names_searches(each[0]) for each in elsewhere)
    return has_empty or any(len(_filled(each.layout.names)) > 1 for each in others)


def _own_rows(table: _ReportTable, reading: Reading[Any]) -> Grid:
    """Up to the next table. After a gap, a line of one cell is a row only if the table's rows go on below it."""
    names, positions = _filled(list(table.layout.names)), table.layout.positions
    needs_figures = len(names) > 1 and ("count" in positions or "date" in positions)
    query_at, width = positions["query"][0], len(table.layout.names)
    held: list[tuple[int, list[str]]] = []
    is_after_gap = False
    if not table.is_first:  # this note covers whatever stands below the table too
        message = f"Only the table on line {table.header_line:,} was read, under {listed(table.titles[-3:] or names)}."
        reading.note("rows_left_out", message)
    for line, cells in table.body:
        filled = _filled(cells)
        if not filled or (len(filled) == 1 and f"{filled[0]} ".startswith("# ")):
            is_after_gap = True
            held += [(line, cells)] if filled and len(held) < bounds.HEADER_ROWS else []
        elif RULE.fullmatch(filled[0]) and all(map(RULE.fullmatch, filled)):
            continue
        elif len(cells) > width and not cells[query_at].strip() and not has_digits(filled[-1:]):
            continue  # Google Analytics names its total in a cell beyond the header
        elif is_after_gap and needs_figures and len(filled) == 1 and len(held) < bounds.HEADER_ROWS:
            held.append((line, cells))
        else:
            if is_after_gap:
                # A header comes again on each page of a report, under the same titles or none.
                is_retitled = not {_title(_filled(each)[0]) for _, each in held} <= set(map(_title, table.titles))
                if is_retitled if filled == names else needs_figures and not has_digits(filled):
                    if table.is_first:
                        message = f"Another table begins on line {line:,}, with {listed(filled[:3])}. It was not read."
                        reading.note("rows_left_out", message)
                    return
                yield from _uncommented(held) if filled != names else ()
                held, is_after_gap = [], False
            yield line, cells
    if table.is_first and (footer := _uncommented(held)):
        reading.note("rows_left_out", f"The text below the table, from line {footer[0][0]:,}, was not read.")


def _title(text: str) -> str:
    """Without a page's number. In a comment, Google Analytics gives the dates that tell its tables apart."""
    return text if text.startswith("#") else re.sub(r"\d+", "", text)


def _uncommented(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    return [row for row in rows if not _filled(row[1])[0].startswith("#")]
