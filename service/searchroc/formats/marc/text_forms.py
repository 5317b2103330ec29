"""Records from MARC's text forms: MARCXML, MARC-in-JSON, and the MARCMaker text that MarcEdit saves as .mrk."""

import io
import json
import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any
from xml.sax.xmlreader import AttributesImpl, AttributesNSImpl

import pymarc

from searchroc.errors import Fault, InvalidInput
from searchroc.formats import bounds
from searchroc.formats.json_records import json_items, json_lines
from searchroc.formats.marc.documents import FieldChoice, MarcRecord, marc_reader
from searchroc.formats.reading import Rows, listed, shown
from searchroc.formats.upload import TextFile, Upload, too_long
from searchroc.formats.xml_records import RecordHandler, xml_records
from searchroc.schemas.files import DocumentImportOptions


@marc_reader
def marc_json_documents(upload: Upload[DocumentImportOptions], choice: FieldChoice) -> Rows[MarcRecord]:
    first_line = upload.text.head().strip().partition("\n")[0].strip()
    one_a_line = first_line.startswith("{") and first_line.endswith("}")
    for row in json_lines(upload.text) if one_a_line else json_items(upload.text):
        if isinstance(row, Fault):
            yield row
            continue
        try:
            [record] = pymarc.JSONReader(io.StringIO(json.dumps(row[1])))  # type: ignore[arg-type]
        except (pymarc.PymarcException, LookupError, TypeError, AttributeError, ValueError):
            cure = "it needs a `leader` of 24 characters, and `fields` with `ind1`, `ind2` and `subfields`"
            yield Fault(f"this is not MARC-in-JSON; {cure}", line=row[0])
        else:
            yield row[0], MarcRecord.of(record, choice.tags)


# An accent's mnemonic stands before its letter. Most other mnemonics are HTML's names for the same characters.
_ACCENTS = {
    **{"grave": "\u0300", "acute": "\u0301", "circ": "\u0302", "tilde": "\u0303", "macr": "\u0304", "breve": "\u0306"},
    **{"dot": "\u0307", "uml": "\u0308", "diaer": "\u0308", "ring": "\u030a", "dblac": "\u030b", "caron": "\u030c"},
    **{"dotb": "\u0323", "cedil": "\u0327", "ogon": "\u0328", "under": "\u0332", "llig": "\ufe20", "rlig": "\ufe21"},
}
_SIGNS = {"softsign": "ʹ", "hardsign": "ʺ", "mllhring": "ʻ", "mlrhring": "ʼ"}
_ACCENTED = re.compile(rf"((?:\{{(?:{'|'.join(_ACCENTS)})\}}){{1,4}})(\{{\w+\}}|[^{{])")
_MNEMONIC = re.compile(r"\{([A-Za-z]{2,12})\}")


def _spelled_out(text: str, unknown: set[str]) -> str:
    def character(mnemonic: re.Match[str]) -> str:
        name = mnemonic[1]
        found = _ACCENTS.get(name) or _SIGNS.get(name) or html5.get(f"{name};")
        if not found and len(unknown) < bounds.COLUMNS:
            unknown.add(mnemonic[0])
        return found or mnemonic[0]

    return _MNEMONIC.sub(character, _ACCENTED.sub(r"\2\1", text)) if "{" in text else text


def _record_texts(text: TextFile) -> Iterator[tuple[int, str]]:
    """Each record with its first line. pymarc's reader would hold the whole file."""
    lines: list[str] = []
    first = size = 0
    for number, line in text.lines():
        if not (line := line.strip()):
            continue
        line = "=LDR" + line[4:] if line.startswith("=000") else line
        if line.startswith("=LDR") and lines:
            yield first, "".join(lines)
            lines, size = [], 0
        first = first if lines else number
        if (size := size + len(line)) > bounds.RECORD_CHARACTERS:
            raise too_long(f"The record at line {first}")
        if line.startswith(("=LDR", "=00")):
            line = line.replace("\\", " ").ljust(30 if line.startswith("=LDR") else 6)
        lines.append(("\n" if line.startswith("=") else " ") + line)  # a long field may go on in the next line
    yield first, "".join(lines)


@marc_reader
def mrk_documents(upload: Upload[DocumentImportOptions], choice: FieldChoice) -> Rows[MarcRecord]:
    unknown: set[str] = set()
    for line, text in _record_texts(upload.text):
        try:
            [record] = pymarc.MARCMakerReader(io.StringIO(text.lstrip()))  # type: ignore[arg-type]
        except pymarc.PymarcException as error:
            cure = "write each field as in `=245  10$aTitle`, with two spaces after its tag"
            yield Fault(cure, line=line, value=shown(str(error).partition('"')[2][:-1]))
        else:
            yield line, MarcRecord.of(record, choice.tags, lambda value: _spelled_out(value, unknown))
    if unknown:
        upload.reading.note(
            "misread_text",
            f"These codes for characters are not known, and stay in the text: {listed(sorted(unknown))}. "
            "Save the file from MarcEdit as UTF-8, or as .mrc.",
        )


class _Handler(RecordHandler[pymarc.Record]):
    """Passes the elements on to pymarc."""

    def __init__(self) -> None:
        super().__init__()
        self.is_marc = False
        self._pymarc: Any = pymarc.XmlHandler()  # type: ignore[no-untyped-call]

    def start(self, name: str, attrs: AttributesImpl) -> None:
        self.is_marc = self.is_marc or name in ("controlfield", "datafield") or "MARC21" in "".join(attrs.values())
        # The space keeps pymarc from taking a datafield 001, as danMARC has, for a control field.
        tag = attrs.get("tag", "") + (" " if name == "datafield" else "")
        known: Any = {(None, "tag"): tag, (None, "code"): attrs.get("code", "")}
        self._pymarc.startElementNS((None, name), name, AttributesNSImpl(known, {}))

    def end(self, name: str, text: str) -> None:
        self._pymarc.characters(text.ljust(24)[:24] if name == "leader" else text)
        self._pymarc.endElementNS((None, name), name)
        if name == "record":
            self.records += [record for record in self._pymarc.records if record.fields]  # a wrapper's own has none
            self._pymarc.records.clear()


@marc_reader
def marcxml_documents(upload: Upload[DocumentImportOptions], choice: FieldChoice) -> Rows[MarcRecord]:
    handler = _Handler()
    for number, record in xml_records(upload, handler):
        yield number, MarcRecord.of(record, choice.tags)
    if not handler.is_marc and not handler.deleted:
        raise InvalidInput(
            "The XML holds no MARC records, nor Dublin Core near its start. "
            "Export the catalogue as MARCXML, MARC, Dublin Core or CSV."
        )
