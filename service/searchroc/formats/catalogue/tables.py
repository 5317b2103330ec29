"""Documents from a table or from JSON objects, and signs that the wrong fields were read."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from searchroc.errors import Fault, InvalidInput
from searchroc.formats.catalogue.details import details
from searchroc.formats.json_records import ObjectReader, json_values
from searchroc.formats.reading import Reading, Rows, fault_at, listed, validated
from searchroc.formats.tables.column_names import DOCUMENT_FIELDS, REPORT_FIELDS
from searchroc.formats.tables.headers import Matcher
from searchroc.formats.tables.table import check_header, find_table
from searchroc.formats.tables.values import cell_id, cell_keywords, cell_text, is_missing, is_spreadsheet_error
from searchroc.formats.upload import Upload
from searchroc.schemas.documents import DETAIL_FIELDS, Document
from searchroc.schemas.files import DocumentImportOptions

Row = tuple[int, Document] | Fault
_CELL_READERS: dict[str, Callable[[Any], object]] = {"id": cell_id, "title": cell_text, "keywords": cell_keywords}
_DETAIL_CURES = {
    "year": "write a year of four digits",
    "isbn": "write an ISBN of 10 or 13 digits, in a column formatted as text",
    "link": "write an address that starts with http:// or https://",
}


def table_documents(upload: Upload[DocumentImportOptions]) -> Rows[Document]:
    matcher = Matcher(DOCUMENT_FIELDS, upload.options.columns)
    table = find_table(upload, matcher)
    _check_is_no_log(table.layout.names, upload)
    check_header(table, matcher, upload.reading)
    headers = table.layout.headers
    for row in table.rows(upload.reading):
        yield (
            row if isinstance(row, Fault) else _from_cells(row[0], table.layout.values(row[1]), headers, upload.reading)
        )


def json_documents(upload: Upload[DocumentImportOptions]) -> Rows[Document]:
    objects = ObjectReader(Matcher(DOCUMENT_FIELDS, upload.options.columns))
    is_first = True
    for row in json_values(upload):
        if isinstance(row, Fault):
            yield row
        else:
            if is_first and isinstance(row[1], dict):
                _check_is_no_log(list(row[1]), upload)
            is_first = False
            found = objects.read(*row)
            yield found if isinstance(found, Fault) else _document(row[0], *found, upload.reading)
    objects.finish(upload.reading)


def _check_is_no_log(names: Sequence[str], upload: Upload[DocumentImportOptions]) -> None:
    """Judgements and logs have ids and titles too, and would be stored as records."""
    queries = Matcher(REPORT_FIELDS, None).layout(names).columns.get("query")
    if queries and not upload.options.columns:
        raise InvalidInput(
            f"The file has the column {listed(queries)}, so it seems to hold judgements or searches, not a catalogue. "
            f"Import it as those. If it is a catalogue, say `columns=ignore={queries[0]}`."
        )


def _document(line: int, values: Mapping[str, object], headers: Mapping[str, str], reading: Reading[Document]) -> Row:
    given = {field: value for field, value in values.items() if value not in (None, "")}
    if "id" not in given:
        return fault_at(line, "id", "every document needs an id", given, headers)
    if written := {field: texts for field in DETAIL_FIELDS if (texts := _texts(given.pop(field, None)))}:
        given |= details(**written)
        for field in (field for field in written if field not in given):
            reading.leave_out_value(line, headers[field], values[field], _DETAIL_CURES.get(field, "write text"))
    return validated(Document, line, given, headers)


def _texts(value: object) -> list[str]:
    entries = value if isinstance(value, list) else [value]
    texts = (str(entry) for entry in entries if isinstance(entry, str | int | float))
    return [text for text in texts if not is_missing(text) and not is_spreadsheet_error(text)]


def _from_cells(line: int, cells: Mapping[str, object], headers: Mapping[str, str], reading: Reading[Document]) -> Row:
    values = {}
    for field, cell in cells.items():
        try:
            values[field] = _CELL_READERS[field](cell) if field in _CELL_READERS else cell
        except ValueError as error:
            return fault_at(line, field, str(error), cells, headers)
    is_bare = not values.get("title") and not values.get("keywords")
    if is_bare and str(values["id"]).lower() in ("total", "totals"):
        return fault_at(line, "id", "this is the table's footer, not a document; remove it", cells, headers)
    return _document(line, values, headers, reading)


def noting_missing_words(rows: Rows[Document], reading: Reading[Document]) -> Rows[Document]:
    """A few documents without words are normal; many, or no title at all, are not."""
    titled = untitled = empty = 0
    first_empty = ""
    for row in rows:
        if not isinstance(row, Fault):
            document = row[1]
            titled += bool(document.title)
            untitled += not document.title
            if not document.title and not document.keywords:
                empty += 1
                first_empty = first_empty or str(document.id)
        yield row
    if untitled and not titled:
        reading.note(
            "empty_text",
            "No record has a title. Say where the titles are: with `title_fields` in MARC, such as "
            "`title_fields=245ab`, or with `columns=title=HEADER` in a table or JSON.",
        )
    if empty:
        message = f"Documents with neither title nor keywords: {empty:,}. The first is {listed([first_empty])}."
        reading.note("empty_text", message)
