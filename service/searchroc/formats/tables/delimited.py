"""Rows of cells from CSV and its relatives, and the apostrophe that marks a cell as plain text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from searchroc.errors import InvalidInput
from searchroc.formats import bounds
from searchroc.formats.tables.headers import SCORE_PREFIX
from searchroc.formats.tables.values import cell_content, cell_id
from searchroc.formats.upload import TextFile, too_long

SEPARATORS = ",;\t|"
Grid = Iterator[tuple[int, list[str]]]
"""Rows of cells, each with its line."""
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')

# The module's limit is process-wide, and below the size of a valid report.
csv.field_size_limit(max(csv.field_size_limit(), bounds.RECORD_CHARACTERS))


def top_rows(head: str, separator: str) -> Grid:
    """A forgiving look at the first rows, to try a separator."""
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    return enumerate(reader, 1)


def delimited_rows(text: TextFile, separator: str) -> Grid:
    """Each row with the number of its first line."""
    row_lines: list[str] = []
    first_line = 1
    ended = False

    def feed() -> Iterator[str]:
        nonlocal ended
        characters = 0
        for _, line in text.lines():
            characters = characters + len(line) if row_lines else len(line)
            if characters > bounds.RECORD_CHARACTERS:
                raise too_long(f"The row at line {first_line}, where a quotation mark may be left open,")
            row_lines.append(line)
            yield line
        ended = True

    # Strict, because a stray quotation mark would otherwise swallow the rows after it unnoticed.
    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            cells = next(reader)
            is_in_doubt = len(row_lines) == 1 and separator != "\t" and '""' in row_lines[0] and '""' in " ".join(cells)
            yield first_line, _loosely_quoted(row_lines[0], separator) if is_in_doubt else cells
        except StopIteration:
            return
        except csv.Error:
            if ended or len(row_lines) > 1:
                raise InvalidInput(
                    f"A quotation mark in the row at line {first_line} is not closed properly. Close it, "
                    'or write a mark that belongs to the text twice, as in "a 7"" record".'
                ) from None
            yield first_line, _loosely_quoted(row_lines[0], separator)
        first_line += len(row_lines)
        row_lines.clear()


def _loosely_quoted(line: str, separator: str) -> list[str]:
    """The cells of a line with quotation marks in a cell that they do not enclose, such as a typed phrase search."""
    if separator == "\t":
        return line.rstrip("\r\n").split("\t")
    cell = rf"[{separator}] *((?:{_QUOTED.pattern})?[^{separator}]*)"
    return [_unquoted(each, is_padded=separator == "|") for each in re.findall(cell, separator + line.rstrip("\r\n"))]


def _unquoted(cell: str, *, is_padded: bool) -> str:
    """Quepid doubles quotation marks without enclosing the cell. A database's client pads cells, and does neither."""
    if _QUOTED.fullmatch(cell if is_padded else cell.rstrip()):
        return cell.rstrip()[1:-1].replace('""', '"')
    return cell if '"' in cell.replace('""', "") else cell.replace('""', '"')


MARK = "'"
EXPORT_HEADER = (
    "id",
    "query",
    "document",
    "relevant",
    "document_id",
    "query_id",
    "grade",
    "rank",
    "score",
    "engine",
    "reporter",
    "reported_at",
    "from_run",
    "origin",
    "max_grade",
)
"""An export's columns, before those of its named scores. Earlier releases wrote one or two fewer."""

FORMULA_STARTS = tuple("=+-@＝＋－＠")


def is_export_header(names: Sequence[str]) -> bool:
    """The mark is removed only under an export's header, so other files keep their apostrophes."""
    plain = tuple(name for name in names if not name.startswith(SCORE_PREFIX))
    return plain in (EXPORT_HEADER, EXPORT_HEADER[:-1], EXPORT_HEADER[:-2])


def defused(text: str) -> str:
    """Text that no spreadsheet runs as a formula."""
    return MARK + text if text.startswith(FORMULA_STARTS) or text[:1].isspace() else text


def escaped(text: str) -> str:
    """Text that also reads back unchanged, in any collection."""
    try:
        unchanged = cell_id(text) == text == cell_content(text, vectors=True)
    except ValueError:
        unchanged = False
    return defused(text) if text and unchanged and not text.startswith(MARK) else MARK + text
