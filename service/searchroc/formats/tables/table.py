"""Finds the table in a CSV file or a workbook: its separator or sheet, its header, its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from searchroc.errors import Fault, InvalidInput
from searchroc.formats import bounds
from searchroc.formats.reading import Reading, Rows, listed, refusal, shown
from searchroc.formats.tables.delimited import SEPARATORS, Grid, delimited_rows, top_rows
from searchroc.formats.tables.headers import Layout, Matcher
from searchroc.formats.tables.workbook import fill_merged_cells, sheets
from searchroc.formats.upload import Upload

_CODE_FENCE = "```"  # around a table that was pasted from a chat or a wiki


@dataclass(frozen=True)
class Table:
    header_line: int
    layout: Layout
    body: Grid
    separator: str | None = None
    """None in a workbook."""

    def rows(self, reading: Reading[Any]) -> Rows[list[str]]:
        """The rows that hold something, each at least as wide as the header."""
        header = list(self.layout.names)
        width = len(header)
        unnamed = [position for position, name in enumerate(header) if not name.strip()]
        named_width = 1 + max(position for position, name in enumerate(header) if name.strip())
        unnamed_values = False
        read = [*self.layout.fields, *(self.layout.unknown if is_judge_layout(self.layout) else ())]
        for line, cells in self.body:
            if not self.separator and (fault := fill_merged_cells(line, cells, self.layout, read, self.header_line)):
                yield fault
                continue
            if "".join(cells).strip() in ("", _CODE_FENCE) or cells == header:
                continue
            if len(cells) > width and "".join(cells[named_width:]).strip():
                if self.separator:
                    cure = f"Put quotation marks around a value that holds {self.separator!r}."
                    yield Fault(f"{len(cells)} cells under {named_width} headers. {cure}", line=line)
                    continue
                unnamed_values = True
            cells += [""] * (width - len(cells))
            if unnamed and any(cells[position].strip() for position in unnamed):
                unnamed_values = True
            fault = self.layout.disagreement(cells)
            yield replace(fault, line=line) if fault else (line, cells)
        if unnamed_values:
            reading.note("unread_values", "Values in columns without a header were left out.")

    def records(self, reading: Reading[Any]) -> Rows[dict[str, object]]:
        """Each row's values, by field."""
        return (row if isinstance(row, Fault) else (row[0], self.layout.values(row[1])) for row in self.rows(reading))


def _fit(table: Table | None, matcher: Matcher) -> tuple[bool, int]:
    return (not matcher.missing(table.layout), len(table.layout.fields)) if table else (False, 0)


def _is_usable(table: Table, matcher: Matcher) -> bool:
    return not matcher.missing(table.layout) or is_judge_layout(table.layout)


def _find_header(grid: Grid, matcher: Matcher) -> Table | None:
    """The row that names the most fields. If it is usable, `grid` continues with the row below it."""
    best = None
    for line, cells in islice(grid, bounds.HEADER_ROWS):
        table = Table(line, matcher.layout(cells[: bounds.COLUMNS + 1]), grid)
        if _fit(table, matcher) > _fit(best, matcher):
            best = table
        if _is_usable(table, matcher):
            return table
    return best


def is_judge_layout(layout: Layout) -> bool:
    """Whether the header is Quepid's: query, docid, then a column for each judge."""
    first = [name.strip().lower() for name in layout.names[:2]]
    return (
        first == ["query", "docid"]
        and [at for at in layout.fields if at not in layout.optional] == [0, 1]
        and bool(layout.unknown)
    )


def _alternatives(fields: Sequence[str]) -> str:
    return " or ".join(f"`{field}`" for field in fields)


Finder = Callable[[Grid, Matcher], Table | None]


def find_table(upload: Upload[Any], matcher: Matcher, find: Finder = _find_header) -> Table:
    table = (_in_workbook if upload.reading.format == "xlsx" else _in_text)(upload, matcher, find)
    if table is None:
        needed = "; ".join(_alternatives(group) for group in matcher.missing(matcher.layout([])))
        raise InvalidInput(
            f"No header was found in the first {bounds.HEADER_ROWS} rows. A table needs these columns: {needed}. "
            "Add a header row, or map your own headers with `columns`, as in `columns=title=Main title`."
        )
    return table


def _in_text(upload: Upload[Any], matcher: Matcher, find: Finder) -> Table | None:
    """The table under the separator that gives the best header."""
    head = upload.text.head()

    def merit(separator: str) -> tuple[bool, int, bool]:
        table = find(top_rows(head, separator), matcher)
        return *_fit(table, matcher), bool(table and len(table.layout.names) > 1)

    separator = max("\t" if upload.options.format == "tsv" else SEPARATORS, key=merit)
    if upload.options.format is None and separator == "\t":
        upload.reading.format = "tsv"
    table = find(delimited_rows(upload.text, separator), matcher)
    return table and replace(table, separator=separator)


def _in_workbook(upload: Upload[Any], matcher: Matcher, find: Finder) -> Table | None:
    """The table of the first sheet that has one."""
    grids = sheets(upload.file, upload.options.sheet, upload.max_bytes)
    tables = {name: table for name, grid in grids.items() if (table := find(grid, matcher))}
    usable = [name for name, table in tables.items() if _is_usable(table, matcher)]
    if len(usable) > 1:
        message = f"Only the sheet {listed(usable[:1])} was read. Import {listed(usable[1:])} with `sheet`."
        upload.reading.note("rows_left_out", message)
    return tables[usable[0]] if usable else max(tables.values(), key=lambda table: _fit(table, matcher), default=None)


def check_header(table: Table, matcher: Matcher, reading: Reading[Any]) -> None:
    """Refuses a header that is ambiguous, misspelt or incomplete, and notes the columns left out."""
    layout = table.layout
    if len(layout.names) > bounds.COLUMNS:
        raise InvalidInput(f"The table has more than {bounds.COLUMNS:,} columns. Remove those not needed.")
    found = listed(name.strip() for name in layout.names if name.strip())
    if absent := matcher.chosen_but_absent(layout.names):
        raise InvalidInput.at("columns", f"the file has no column {listed(absent)}; its header has {found}")
    if fault := layout.clash or matcher.misspelling(layout):
        raise refusal(replace(fault, line=table.header_line))
    if missing := matcher.missing(layout):
        raise InvalidInput(
            f"The header on line {table.header_line} has no column for {_alternatives(missing[0])}; it has "
            f"{found}. Add the column, or say which one it is with `columns={missing[0][0]}=…`."
        )
    reading.columns, reading.ignored_columns = layout.columns, [shown(name) for name in layout.ignored]
    if layout.ignored:
        reading.note("ignored_columns", f"These columns were left out: {listed(layout.ignored)}.")
