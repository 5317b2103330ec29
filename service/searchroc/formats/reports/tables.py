"""Reports from a table with one answer a row or, as Quepid writes it, a column for each judge."""

import re
from collections.abc import Iterable
from dataclasses import replace

from searchroc.errors import Fault, InvalidInput
from searchroc.formats.exports import RECORD_COLUMNS
from searchroc.formats.reading import Rows, listed, refusal, shown
from searchroc.formats.reports.rows import ReportBuilder, cell_converters
from searchroc.formats.tables.column_names import REPORT_FIELDS
from searchroc.formats.tables.delimited import is_export_header
from searchroc.formats.tables.headers import Matcher
from searchroc.formats.tables.table import Table, check_header, find_table, is_judge_layout
from searchroc.formats.tables.values import parse_number
from searchroc.formats.upload import Upload
from searchroc.schemas.files import ReportImportOptions
from searchroc.schemas.reports import Report

_NOT_A_NAME = re.compile(
    r"\b(?:year|month|day|week|average|avg|mean|median|total|sum|count|number|votes|clicks|views|loans|copies|pages"
    r"|edition|volume|price|consensus|majority|overall|final|agreement|confidence|notes?|comments?"
    r"|remarks?|año|mes|promedio|media|suma|notas?|comentarios?)\b"
)
_HIGHEST_RATING = 10


def _judges_reports(
    upload: Upload[ReportImportOptions], table: Table, matcher: Matcher, builder: ReportBuilder
) -> Rows[Report]:
    layout, reading, stated = table.layout, upload.reading, upload.options.format == "quepid"
    judges = {position: layout.names[position].strip() for position in layout.unknown}
    if not stated:
        _check_names(table, matcher, judges.values())
    as_one_judge = replace(layout, fields={**layout.fields, layout.unknown[0]: "grade"}, unknown=[])
    check_header(replace(table, layout=as_one_judge), matcher, reading)
    reading.columns["grade"] = [shown(judge) for judge in judges.values()]
    reading.note(
        "layout_assumed",
        f"Each of these columns was read as one judge's ratings: {listed(judges.values())}. "
        "Leave out any that is not with `columns=ignore=HEADER`.",
    )
    if upload.options.format is None and table.separator:
        reading.format = "quepid"
    headers = {position: {**layout.headers, "grade": judge} for position, judge in judges.items()}
    for row in table.rows(reading):
        if isinstance(row, Fault):
            yield row
            continue
        line, cells = row
        shared = layout.values(cells)
        judged = False
        for position, judge in judges.items():
            if cells[position] and not stated:
                _check_rating(cells[position], judge, line)
            values = {**shared, "grade": cells[position], "reporter": judge}
            if built := builder.build(line, values, headers[position]):
                judged = True
                yield built
        reading.unjudged += not judged


def _check_names(table: Table, matcher: Matcher, judges: Iterable[str]) -> None:
    # Only these two are suspected, since Frank and Grace are judges rather than slips for rank and grade.
    if slip := matcher.misspelling(table.layout, among=["rating", "relevant"]):
        raise refusal(replace(slip, line=table.header_line))
    for name in judges:
        if _NOT_A_NAME.search(name.casefold().replace("_", " ")):
            raise _no_judge("this is unlike a judge's name", name, table.header_line, None)


def _check_rating(cell: str, name: str, line: int) -> None:
    """Stops the whole file, since the column's other values would pass for ratings."""
    try:
        rating = parse_number(cell)
    except ValueError:
        return  # a blank, a word or a bad row
    if not rating.is_integer() or abs(rating) > _HIGHEST_RATING:
        raise _no_judge(f"a judge's rating is a whole number up to {_HIGHEST_RATING}", name, line, shown(cell))


def _no_judge(reason: str, name: str, line: int, value: str | None) -> InvalidInput:
    name = shown(name)
    message = (
        f"each column after query and docid is read as a judge's ratings, but {reason}. Leave the column out with "
        f"`columns=ignore={name}`, use it alone with `columns=grade={name}`, or say `format=quepid` if all are judges."
    )
    return refusal(Fault(message, line=line, column=name, value=value))


def table_reports(upload: Upload[ReportImportOptions]) -> Rows[Report]:
    options, reading = upload.options, upload.reading
    matcher = Matcher(REPORT_FIELDS, options.columns)
    table = find_table(upload, matcher)
    is_sheet = RECORD_COLUMNS[0] in table.layout.names
    converters = cell_converters(vectors=upload.vectors, exported=is_sheet or is_export_header(table.layout.names))
    builder = ReportBuilder(upload, converters, decimal_comma=table.separator == ";", is_sheet=is_sheet)
    if is_judge_layout(table.layout):
        return map(_explained, _judges_reports(upload, table, matcher, builder))
    check_header(table, matcher, reading)
    headers = table.layout.headers
    if "id" in headers and "title" in headers and "document_id" not in headers:
        reading.note(
            "layout_assumed",
            f"The column {listed([headers['id']])} was read as each report's own id. If it holds the "
            f"catalogue's ids, say `columns=document_id={headers['id']}`.",
        )
    return map(_explained, builder.reports(table.records(reading), headers))


def _explained(row: tuple[int, Report] | Fault) -> tuple[int, Report] | Fault:
    """A blank query may mean "as above", as when merged cells are saved as CSV, but it may as well be missing."""
    if isinstance(row, Fault) and row.field == "query" and row.value == "":
        return replace(row, message="every row needs its query; fill it down, or import merged cells as xlsx")
    return row
