"""Documents from a table, JSON or Dublin Core, and the details that MARC's share with them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from xml.sax.xmlreader import AttributesImpl

from searchroc import limits
from searchroc.errors import Fault, InvalidInput
from searchroc.formats.json_records import ObjectReader, json_values
from searchroc.formats.reading import Reading, Rows, fault_at, listed, validated
from searchroc.formats.tables.column_names import DOCUMENT_FIELDS, REPORT_FIELDS
from searchroc.formats.tables.headers import Matcher
from searchroc.formats.tables.table import check_header, find_table
from searchroc.formats.tables.values import cell_id, cell_keywords, cell_text, is_missing, is_spreadsheet_error
from searchroc.formats.upload import Upload
from searchroc.formats.xml_records import RecordHandler, xml_records
from searchroc.schemas.base import WEB_ADDRESS
from searchroc.schemas.documents import DETAIL_FIELDS, Document
from searchroc.schemas.files import DocumentImportOptions

_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", re.ASCII)
_ISBN = re.compile(r"(?<![\d.-])(?:97[89][- ]?)?(?:\d[- ]?){9}[\dX](?![\d-])", re.ASCII | re.IGNORECASE)
_LINK = re.compile(WEB_ADDRESS)
_NOT_SORTED = re.compile(r"<<([^\s<>][^<>]*)>>|¬([^\s¬][^¬]*)¬")


def without_sorting_marks(text: str) -> str:
    """Cataloguers mark the words that sorting skips, as in "<<Der>> Zauberwald"."""
    return _NOT_SORTED.sub(r"\1\2", text) if "<<" in text or "¬" in text else text


def details(
    author: Iterable[str] = (),
    year: Iterable[str] = (),
    isbn: Iterable[str] = (),
    summary: Iterable[str] = (),
    link: Iterable[str] = (),
) -> dict[str, object]:
    """Each argument holds the texts in which a record may have that detail, best first."""
    dated = _YEAR.search(" ".join(year))
    isbns = dict.fromkeys(number.replace(" ", "") for number in _ISBN.findall(";".join(isbn)))
    links = (text for text in map(str.strip, link) if len(text) <= limits.LINK_CHARACTERS and _LINK.match(text))
    found = {
        "author": _joined("; ", author),
        "year": dated and int(dated[0]),
        "isbn": list(isbns)[: limits.ISBNS],
        "summary": _joined(" ", summary),
        "link": next(links, None),
    }
    return {field: value for field, value in found.items() if value}


def _joined(separator: str, texts: Iterable[str]) -> str:
    distinct = dict.fromkeys(filter(None, map(str.strip, texts)))
    return separator.join(distinct).replace("\x00", "")[: limits.TEXT_CHARACTERS]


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
    for row in table.records(upload.reading):
        yield row if isinstance(row, Fault) else _from_cells(*row, headers, upload.reading)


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


_ELEMENTS = {"title", "alternative", "subject", "creator", "date", "issued", "identifier", "description", "abstract"}
_HEADER_ID = "header"
Elements = defaultdict[str, list[str]]


class _Handler(RecordHandler[Elements]):
    """A record is whatever element holds Dublin Core's elements, since repositories name it in many ways."""

    with_markup = frozenset(_ELEMENTS)

    def __init__(self) -> None:
        super().__init__()
        self._elements: Elements = defaultdict(list)
        self._header_id = ""
        self._record_depth = 0

    def start(self, name: str, attrs: AttributesImpl) -> None:
        if name == "record":
            self._header_id = ""

    def end(self, name: str, text: str) -> None:
        if name == "identifier" and "header" in self.parents:
            self._header_id = text.strip()
        elif name in _ELEMENTS and "about" not in self.parents:
            self._elements[name] += [words] if (words := " ".join(text.split())) else []
            self._record_depth = self._record_depth or len(self.parents)
        elif len(self.parents) < self._record_depth:
            self._elements[_HEADER_ID] += [self._header_id] if self._header_id else []
            self.records.append(self._elements)
            self._elements, self._record_depth = defaultdict(list), 0


def dublin_core_documents(upload: Upload[DocumentImportOptions]) -> Rows[Document]:
    """The id is the one in OAI-PMH's header, unless there is none or `id_field` says `identifier`."""
    handler, number = _Handler(), 0
    own_id = upload.options.id_field.lower().endswith("identifier")
    for number, elements in xml_records(upload, handler):
        identifiers = elements["identifier"]
        if not (ids := identifiers if own_id else elements[_HEADER_ID] or identifiers):
            yield Fault("there is no identifier; every document needs one", "id", number, "identifier")
            continue
        title, *other_titles = elements["title"] or [""]
        keywords = list(dict.fromkeys([*elements["subject"], *other_titles, *elements["alternative"]]))
        found = details(
            author=elements["creator"],
            # A repository lists the moment of deposit among the dates; the day of publication has no time.
            year=elements["issued"] or sorted(elements["date"], key=lambda date: ":" in date),
            isbn=[each for each in identifiers if "isbn" in each.lower() or each.startswith(("978", "979"))],
            summary=elements["abstract"] or elements["description"],
            link=identifiers,
        )
        yield validated(Document, number, {"id": ids[0], "title": title, "keywords": keywords, **found}, {})
    if not number and not handler.deleted:
        raise InvalidInput("The XML holds no Dublin Core records. Harvest with the metadata prefix oai_dc.")
