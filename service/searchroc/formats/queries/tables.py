"""Finds the table of searches in a report, which may have titles, footers and tables of other things."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, cast

from searchroc.errors import Fault, InvalidInput
from searchroc.formats import bounds
from searchroc.formats.queries.columns import QueryMatcher, Record, Records
from searchroc.formats.queries.summaries import without_summaries
from searchroc.formats.reading import Reading, listed
from searchroc.formats.tables.delimited import Grid
from searchroc.formats.tables.headers import Layout, name_key
from searchroc.formats.tables.table import Table, check_header, find_table
from searchroc.formats.upload import Upload

# What a database's client or Markdown draws around a table.
RULE = re.compile(r"[-+=|:─┼ ]*[-=─]{3}[-+=|:─┼ ]*|\(\d+ \w+\)|\d+ rows? in set.*")
_SEARCH = re.compile("search|such|recherch|busq|busca|ricerc|zoek|pesquis|sok|szuk")
_WORDS = re.compile("keyword|term|quer|mots?cle|begriff|wort|palabra|parol[ae]|woord|palavra|ord|slow")
_OTHER_REPORT = re.compile("result|risultat|ergebnis|wynik|engine|moteur|maschine|motor|[ck]ategor|pag[ei]|seite")
_EVERYONE = re.compile(r"\b(?:all[ae]?|tous|todos|tutti|wszyscy)\b", re.IGNORECASE)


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
    matcher, reading = QueryMatcher(upload.options.columns, needs_ids=upload.needs_ids), upload.reading
    table = cast(_ReportTable, find_table(upload, matcher, partial(_searches_table, upload=upload)))
    matcher.refuse_catalogue(table.layout)
    if table.doubt:
        raise InvalidInput(table.doubt)
    check_header(table, matcher, reading)
    headers = table.layout.headers
    if "count" in headers and headers["count"].lower() != "count":
        reading.note("count_column", f"The counts were read from the column {listed([headers['count']])}.")
    rows = replace(table, body=_own_rows(table, reading)).rows(reading)
    records = (
        row if isinstance(row, Fault) else Record(row[0], table.layout.values(row[1]), headers, row[1]) for row in rows
    )
    return without_summaries(records, reading)


def _filled(cells: list[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def headings(rows: list[list[str]], matcher: QueryMatcher) -> Iterator[_Heading]:
    """The rows that may begin a table: the first to name a query's column, and each after a gap or a title."""
    titles, is_after_gap, is_in_table = list[str](), True, False
    for row, cells in enumerate(rows):
        filled = _filled(cells)
        if filled and (is_after_gap or (not is_in_table and row < bounds.HEADER_ROWS)):
            layout = matcher.layout(cells[: bounds.COLUMNS + 1])
            is_named = not matcher.missing(layout) and not filled[0].startswith("# ")
            if is_named or (is_after_gap and len(filled) > 1 and not _has_digits(filled)):
                yield _Heading(row, layout, titles[-bounds.HEADER_ROWS :])
                is_in_table = is_named and len(filled) > 1
        if len(filled) > 1 and not filled[0].startswith("# "):
            titles, is_after_gap = [], False
        elif not filled or is_after_gap or filled[0].startswith("#"):
            titles += filled[:1]
            is_after_gap = True


def _has_digits(cells: list[str]) -> bool:
    return any(map(str.isdigit, "".join(cells)))


def _merit(heading: _Heading, matcher: QueryMatcher) -> tuple[int, ...]:
    """Whether the table is surely of searches; then what tells it from its neighbours."""
    layout, title = heading.layout, name_key("".join(heading.titles[-1:]))
    is_other = bool(_OTHER_REPORT.search(title))
    is_titled = bool(_SEARCH.search(title) and _WORDS.search(title))
    is_site_search = "nb_pages_per_search" in layout.names  # Matomo's, in any language
    is_sure = matcher.is_sure(layout) or ((is_titled or is_site_search) and not is_other)
    is_whole = any(map(_EVERYONE.search, heading.titles))
    return is_sure, not is_other, is_titled + is_site_search, is_whole


def _searches_table(grid: Grid, matcher: QueryMatcher, upload: Upload[Any]) -> Table | None:
    top = list(islice(grid, bounds.REPORT_ROWS))
    found = list(headings([cells for _, cells in top], matcher))
    usable = [each for each in found if not matcher.missing(each.layout)]
    # A title such as "Search terms" names the query's column too.
    usable = [each for each in usable if len(_filled(list(each.layout.names))) > 1] or usable[:1]
    wanted = upload.reading.format != "xlsx" and upload.options.sheet
    if wanted:
        usable = [each for each in usable if name_key(wanted) in map(name_key, each.titles)] or usable
    if not (best := max(usable, key=lambda each: _merit(each, matcher), default=next(iter(found), None))):
        return None
    doubt, titles = None, [title for each in usable for title in each.titles[-1:]]
    is_alone = sum(bool(each.titles) for each in found) < 2
    if wanted and name_key(wanted) not in map(name_key, best.titles):
        doubt = f"No table has the title {listed([wanted])}. Leave `sheet` out, or give a title as the file has it."
    elif usable and not (wanted or is_alone or _merit(best, matcher)[0]):
        doubt = f"No table is plainly one of searches. If one of {listed(titles)} is, name it with `sheet`."
    body = chain(top[best.row + 1 :], grid)
    is_first = not usable or best is usable[0]
    return _ReportTable(top[best.row][0], best.layout, body, titles=best.titles, is_first=is_first, doubt=doubt)


def _own_rows(table: _ReportTable, reading: Reading[Any]) -> Grid:
    """Up to the next table. After a gap, a line of one cell is a row only if the table's rows go on below it."""
    names, positions = _filled(list(table.layout.names)), table.layout.positions
    needs_figures = len(names) > 1 and ("count" in positions or "date" in positions)
    query_at, width = positions["query"][0], len(table.layout.names)
    held: list[tuple[int, list[str]]] = []
    is_after_gap = False
    if not table.is_first:
        message = f"Only the table on line {table.header_line:,} was read, under {listed(table.titles[-3:] or names)}."
        reading.note("other_tables", message)
    for line, cells in table.body:
        filled = _filled(cells)
        if not filled or (len(filled) == 1 and f"{filled[0]} ".startswith("# ")):
            is_after_gap = True
            held += [(line, cells)] if filled and len(held) < bounds.HEADER_ROWS else []
        elif RULE.fullmatch(filled[0]) and all(map(RULE.fullmatch, filled)):
            continue
        elif len(cells) > width and not cells[query_at].strip() and not _has_digits(filled[-1:]):
            continue  # Google Analytics names its total in a cell beyond the header
        elif is_after_gap and needs_figures and len(filled) == 1 and len(held) < bounds.HEADER_ROWS:
            held.append((line, cells))
        else:
            if is_after_gap:
                # A header comes again on each page of a report, under the same titles or none.
                is_retitled = any(_filled(each)[0] not in table.titles for _, each in held)
                if is_retitled if filled == names else needs_figures and not _has_digits(filled):
                    message = f"Another table begins on line {line:,}, with {listed(filled[:3])}. It was not read."
                    reading.note_once("other_tables", message)
                    return
                yield from _uncommented(held) if filled != names else ()
                held, is_after_gap = [], False
            yield line, cells
    if footer := _uncommented(held):
        reading.note_once("other_tables", f"The text below the table, from line {footer[0][0]:,}, was not read.")


def _uncommented(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    return [row for row in rows if not _filled(row[1])[0].startswith("#")]
