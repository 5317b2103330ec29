"""Tells apart the plain-text files of queries: a list, TREC topics, and a table with or without a header."""

import re
from collections.abc import Callable, Iterable
from itertools import islice, pairwise, takewhile
from typing import Any

from searchroc.errors import Fault, InvalidInput
from searchroc.formats import bounds
from searchroc.formats.queries.columns import QueryMatcher, Record, Records
from searchroc.formats.queries.tables import RULE, has_digits, headings, table_records, without_summaries
from searchroc.formats.reading import shown
from searchroc.formats.tables.delimited import SEPARATORS, top_rows
from searchroc.formats.trec.topics import WITH_COLON, topic_records
from searchroc.formats.upload import BLOCK, Upload

_COUNT_FIRST = re.compile(r" +(?P<count>\d+)[ \t](?P<query>.*)")  # as `sort | uniq -c` writes
_COUNT_LAST = re.compile(r"(?P<query>.*\S)(?: *\t *|[,;])(?P<count>\d+)\s*")
_NUMBERED = re.compile(r"(\d{1,12})\s+\S.*")
_TOPIC = re.compile(r"\S+ *\t.*")
_TIGHT = re.compile(r"(?!https?:|/|\{)[^,;|]*[,;|](?! )")  # people type a space after a comma, and programs do not
_DRAWN_COLUMNS = re.compile(r"--[ +]+--|─[┬┼]─")
_NUMBER_CELL = re.compile(r"[\d.,%:/ -]+")
_TITLE_LINES = 6  # above a table of one column
_TELLING_LINES = 3  # fewer may share a shape by chance


def text_records(upload: Upload[Any]) -> Records:
    head = upload.text.head()
    whole_lines = head.splitlines()[: -1 if len(head) >= BLOCK - 1 else None]
    return _reader_for(whole_lines, upload)(upload)


def listed_records(upload: Upload[Any]) -> Records:
    """Each line as it stands, so that commas and quotation marks stay part of the query."""
    upload.reading.format = "list"
    for number, line in upload.text.lines():
        if _is_content(line):
            yield Record(number, {"query": line.strip()}, {})


def _is_content(line: str) -> bool:
    """`# text` is a comment, but `#metoo` is a query."""
    return bool(line.strip()) and not f"{line.strip()} ".startswith(("# ", "``` "))


def _grids(lines: list[str]) -> list[list[list[str]]]:
    return [
        [cells for _, cells in top_rows("\n".join(lines[: bounds.REPORT_ROWS]), separator)] for separator in SEPARATORS
    ]


def _reader_for(head: list[str], upload: Upload[Any]) -> Callable[[Upload[Any]], Records]:
    matcher = QueryMatcher(None, is_topics=upload.is_topics)
    if upload.options.format or upload.options.columns or any(_has_header(grid, matcher) for grid in _grids(head)):
        return table_records
    if upload.is_topics:
        return topic_records
    if not (lines := list(islice(filter(_is_content, head), 2 * bounds.HEADER_ROWS))):
        return listed_records
    grids = _grids(lines)
    for cells in (cells for grid in grids if _most(len(each) > 1 for each in grid) for cells in grid[:_TITLE_LINES]):
        matcher.refuse_catalogue(matcher.layout(cells[: bounds.COLUMNS]))
    has_tabs = any(_most("\t" in line.strip() for line in part) for part in (lines, lines[_TELLING_LINES - 1 :]))
    # Above a table whose header is unknown, a title such as "Search terms" would pass for the heading of a list.
    if (heading := _heading_line(head, matcher)) and not has_tabs and not any(map(_has_number_column, grids)):
        return lambda upload: _under_a_heading(upload, heading)

    def all_fit(pattern: re.Pattern[str]) -> bool:
        return all(pattern.fullmatch(line) for line in lines)

    if all_fit(_COUNT_FIRST):
        return lambda upload: _counted(upload, _COUNT_FIRST)
    if all_fit(WITH_COLON) and len({line.partition(":")[0] for line in lines}) == len(lines) > 1:
        return topic_records
    if all_fit(_NUMBERED) and (len(lines) >= _TELLING_LINES or all_fit(_TOPIC)):
        numbers = [int(line.split()[0]) for line in lines]
        is_falling = all(first >= second for first, second in pairwise(numbers)) and len(lines) >= _TELLING_LINES
        is_counting = sum(second == first + 1 for first, second in pairwise(numbers)) >= len(lines) // 2
        if is_counting or (all_fit(_TOPIC) and not is_falling):
            return topic_records
        raise _unclear(lines[0], "Each line begins with a number, which may be an id, a count or part of the query")
    if all_fit(_COUNT_LAST) and (len(lines) > 1 or "\t" in lines[0]) and not any(map(_is_wide, grids)):
        return lambda upload: without_summaries(_counted(upload, _COUNT_LAST), upload.reading)
    if all_fit(_TOPIC) and all(re.match(r"\S*\d", line) for line in lines):
        return topic_records
    is_ruled = any(map(_DRAWN_COLUMNS.search, lines[:_TELLING_LINES]))
    is_tight = len(lines) >= _TELLING_LINES and _most(bool(_TIGHT.match(line)) for line in lines)
    if any(map(_has_number_column, grids)) or has_tabs or is_ruled or is_tight:
        raise _unclear(lines[0], "The file looks like a table, but no column has a name such as `query`")
    return listed_records


def _has_header(grid: list[list[str]], matcher: QueryMatcher) -> bool:
    """In a list, a line such as "search, rescue" names a column too; but the lines below it have no columns."""
    for row, layout, _ in headings(grid, matcher):
        # Beside a number and no other name, a word such as "text" is a query with its id or its count.
        is_row = len(layout.fields) == 1 and any(map(str.isdecimal, layout.names)) and not matcher.is_sure(layout)
        if len(layout.names) > 1 and not matcher.missing(layout) and not is_row:
            below = list(takewhile(any, grid[row + 1 : row + bounds.HEADER_ROWS]))
            if row == 0 or matcher.is_sure(layout):
                if len(layout.fields) > 1 or len(grid) == 1 or _most(len(each) > 1 for each in below):
                    return True
            elif _most(len(each) > 1 and has_digits(each) for each in below):
                return True
    return False


def _most(facts: Iterable[bool]) -> bool:
    return sum(1 if fact else -1 for fact in facts) > 0


def _heading_line(head: list[str], matcher: QueryMatcher) -> int | None:
    """The number of the line that heads a single column: the first, or one that a gap sets off from titles."""
    content = [at for at, line in enumerate(head) if _is_content(line)][:_TITLE_LINES]
    for at in reversed(content):
        layout = matcher.layout([head[at]])
        if not matcher.missing(layout) and (at == content[0] or (matcher.is_sure(layout) and not head[at - 1].strip())):
            return at + 1
    return None


def _is_wide(grid: list[list[str]]) -> bool:
    return all(len(cells) > 2 and _NUMBER_CELL.fullmatch(cells[-2]) for cells in grid)


def _has_number_column(grid: list[list[str]]) -> bool:
    with_number = (len(cells) > 1 and any(map(_NUMBER_CELL.fullmatch, cells)) for cells in grid)
    return len(grid) >= _TELLING_LINES and _most(with_number)


def _unclear(line: str, reason: str) -> InvalidInput:
    return InvalidInput(
        f"{reason}; the first line is {shown(line)!r}. Add a header row such as `query,count`, or name your own "
        "with `columns=query=…,count=…`. Say `format=list` if each line is one query, or `format=trec` for topics."
    )


def _under_a_heading(upload: Upload[Any], first: int) -> Records:
    """A table of one column. A spreadsheet quotes its cells, but a person may have typed bare commas."""
    lines = ((number, line.strip()) for number, line in upload.text.lines() if number >= first and _is_content(line))
    _, heading = next(lines)
    upload.reading.note("rows_left_out", f"Line {first}, {shown(heading)!r}, was read as a heading and not as a query.")
    for number, line in lines:
        if (query := _unquoted(line).strip()) and not RULE.fullmatch(line):
            yield Record(number, {"query": query}, {"query": heading})


def _counted(upload: Upload[Any], pattern: re.Pattern[str]) -> Records:
    upload.reading.note(
        "layout_assumed",
        "The file has no header, so the number on each line was read as how often its query was asked. "
        "If it is part of the query, say `format=list`.",
    )
    for number, line in upload.text.lines():
        if not _is_content(line):
            continue
        # `uniq -c` runs out of padding for a count of a million.
        if not (found := pattern.fullmatch(f" {line.rstrip()} ")):
            yield Fault("write a query and its count, as the other lines do", line=number, value=shown(line.strip()))
        elif query := found["query"].strip():
            written = _unquoted(query) if pattern is _COUNT_LAST else query
            yield Record(number, {"query": written, "count": found["count"]}, {})


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if is_quoted else cell
