"""Rows of cells from an xlsx workbook, each cell as the text that it shows."""

import gzip
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache
from typing import IO, Any, BinaryIO

from openpyxl.cell.read_only import EmptyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import column_index_from_string

from searchroc.errors import Fault, InvalidInput, SearchrocError, TooLarge, suggestion
from searchroc.formats import bounds
from searchroc.formats.reading import shown
from searchroc.formats.tables.delimited import Grid
from searchroc.formats.tables.headers import Layout
from searchroc.formats.upload import BLOCK

_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")
_NEVER_MERGED = ("id", "relevant", "grade")


class _Uncalculated(str):
    """The blank that stands for a formula saved without its value."""


class _Merged(str):
    """The blank that stands in the lower rows of a merged cell."""

    text: str
    lines: range


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except SearchrocError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise InvalidInput(
            "The file is not an xlsx workbook, or is damaged, or declares XML entities. "
            "Open it in a spreadsheet program and save it again as xlsx or CSV."
        ) from error


def _check_size(file: BinaryIO, max_bytes: int) -> None:
    """The stated sizes can be trusted: zipfile reads no further than they say."""
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
    if len(parts) > bounds.WORKBOOK_PARTS:
        raise InvalidInput(f"The workbook has more than {bounds.WORKBOOK_PARTS:,} parts. Save it as CSV.")
    if sum(part.file_size for part in parts) > max_bytes:
        raise TooLarge(
            f"Unpacked, the workbook is larger than the limit of {max_bytes:,} bytes. Save it as CSV, or split it."
        )
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise zipfile.BadZipFile("other methods unpack without a bound")


def _opened(file: BinaryIO, *, data_only: bool) -> ExcelReader:
    """What `load_workbook` does, keeping the reader, which knows where each sheet's XML is."""
    reader = ExcelReader(file, read_only=True, data_only=data_only, keep_links=False)
    reader.read()
    return reader


def sheets(file: BinaryIO, wanted: str | None, max_bytes: int) -> dict[str, Grid]:
    """The wanted sheet, or else every visible one, by name."""
    if isinstance(file, gzip.GzipFile):  # zipfile would unpack it many times over
        raise InvalidInput("The file is a workbook compressed with gzip. Unpack it first.")
    with _refusing_damage():
        _check_size(file, max_bytes)
        values = _opened(file, data_only=True)
        paths = {sheet.name: part.target for sheet, part in values.parser.find_sheets()}
    found = values.wb.worksheets
    if wanted is None:
        chosen = [sheet for sheet in found if sheet.sheet_state == "visible"]
    else:
        chosen = [sheet for sheet in found if sheet.title.strip().casefold() == wanted.strip().casefold()]
        if not chosen:
            hint = suggestion(wanted, [sheet.title for sheet in found[: bounds.SHEETS]])
            raise InvalidInput.at("sheet", f"the workbook has no sheet {wanted!r}. {hint}")
    if len(chosen) > bounds.SHEETS:
        raise InvalidInput(f"The workbook has more than {bounds.SHEETS} sheets. Name one with `sheet`.")
    formulas = cache(lambda: _opened(file, data_only=False).wb)
    return {
        each.title: _rows(each, _formula_rows(formulas, each.title), values.archive.open(paths[each.title]))
        for each in chosen
    }


def _formula_rows(workbook: Callable[[], Any], title: str) -> Iterator[tuple[int, Any]]:
    """A second reading of the sheet, which goes only as far as a cell without a value calls for."""
    sheet = workbook()[title]
    sheet.reset_dimensions()
    yield from enumerate(sheet.iter_rows(), 1)


def _lacks_a_value(cell: Any) -> bool:
    """A formula that gives "" is saved with the type "str"."""
    return cell.value is None and not isinstance(cell, EmptyCell) and cell.data_type != "str"


def _merges(xml: IO[bytes]) -> dict[int, dict[int, int]]:
    """By first line and position, the last line of each merged cell. openpyxl lists none when it streams."""
    merges: dict[int, dict[int, int]] = {}
    held = b""
    while block := xml.read(BLOCK):
        held = held[-1_000:] + block  # a tag may span two blocks
        for column, first, last in _MERGE.findall(held):
            merges.setdefault(int(first), {})[column_index_from_string(column.decode()) - 1] = int(last)
    return merges


def _rows(sheet: Any, formula_rows: Iterator[tuple[int, Any]], xml: IO[bytes]) -> Grid:
    with _refusing_damage(), xml:
        merges = _merges(xml)
        merged: dict[int, _Merged] = {}
        sheet.reset_dimensions()  # some programs state too small a range, which would drop rows
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if line > bounds.SHEET_ROWS:
                raise InvalidInput(f"The sheet has more than {bounds.SHEET_ROWS:,} rows. Save it as CSV.")
            texts = [_shown_text(cell) for cell in cells[: bounds.COLUMNS]]
            if blanks := [position for position in range(len(texts)) if _lacks_a_value(cells[position])]:
                formulas = next(row for number, row in formula_rows if number == line)
                for position in blanks:
                    texts[position] = _Uncalculated() if formulas[position].data_type == "f" else ""
            merged = {position: cell for position, cell in merged.items() if line in cell.lines}
            for position, cell in merged.items() if any(texts) else ():
                texts += [""] * (position + 1 - len(texts))
                if texts[position] != cell.text:  # a merge may hide a value, and only an equal one can stay
                    texts[position] = cell
            for position, last in merges.get(line, {}).items():
                if position < len(texts) and texts[position]:
                    merged[position] = cell = _Merged()
                    cell.text, cell.lines = texts[position], range(line, last + 1)
            yield line, texts


def _shown_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "")  # how Excel stores the CR of a line break
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if type(value) is int and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return str(value)


def fill_merged_cells(
    line: int, cells: list[str], layout: Layout, read: Iterable[int], header_line: int
) -> Fault | None:
    """Fills in the merged cells among the columns that are `read`, or says why the row cannot be read."""
    own = {position: cells[position] for position in read if position < len(cells)}
    # A row that only continues merged cells is the lower part of one tall record.
    is_record = any(cell.strip() for position, cell in own.items() if position not in layout.optional)
    for position, cell in own.items():
        if isinstance(cell, _Uncalculated) and position not in layout.optional:
            message = "a formula was saved without its value; open the workbook in a spreadsheet program and save it"
        elif isinstance(cell, _Merged) and cell.lines.start > header_line and is_record:
            if layout.fields.get(position, "grade") not in _NEVER_MERGED:  # a judge's column has no field
                cells[position] = cell.text
                continue
            message = (
                f"merged with line {cell.lines.start}, so the rows could be one record or several. "
                "Unmerge the cell, and give each record one row with its own value"
            )
        else:
            continue
        return Fault(message, layout.fields.get(position), line, shown(layout.names[position].strip()))
    return None
