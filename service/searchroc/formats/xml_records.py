"""Records from an XML file, one at a time, bare or wrapped as by OAI-PMH and SRU."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import chain
from typing import Any, Generic, TypeVar
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser

from searchroc.errors import InvalidInput
from searchroc.formats import bounds
from searchroc.formats.reading import Reading, shown
from searchroc.formats.upload import Upload, too_long

T = TypeVar("T")


class RecordHandler(ContentHandler, ABC, Generic[T]):
    """A format says what to do at an element's `start` and `end`, and adds to `records`.

    Namespaces are ignored, since records cut from a larger file often lack theirs.
    """

    with_markup: frozenset[str] = frozenset()
    """The elements whose text includes that of any within them, such as a word in italics."""

    def __init__(self) -> None:
        super().__init__()
        self.records: list[T] = []
        self.parents: list[str] = []
        self.headers = self.deleted = 0
        self.has_next_page = False
        self._text: list[str] = []

    @abstractmethod
    def start(self, name: str, attrs: AttributesImpl) -> None: ...

    @abstractmethod
    def end(self, name: str, text: str) -> None: ...

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        if len(self.parents) >= bounds.XML_DEPTH:
            raise InvalidInput(f"The XML is nested more than {bounds.XML_DEPTH} deep. Send plain MARCXML.")
        name = name.rpartition(":")[2]
        if name == "header":
            self.headers += 1
            self.deleted += attrs.get("status") == "deleted"
        if name in self.with_markup or self.with_markup.isdisjoint(self.parents):
            self._text = []
        self.start(name, attrs)
        self.parents.append(name)

    def characters(self, content: str) -> None:
        self._text.append(content)

    def endElement(self, _name: str) -> None:
        name, text = self.parents.pop(), "".join(self._text)
        if name in ("resumptionToken", "nextRecordPosition"):
            self.has_next_page = text.strip() not in ("", "0")
        elif name == "error" and self.parents == ["OAI-PMH"]:
            raise InvalidInput(f"The file holds the repository's error, and no records: {shown(text.strip())!r}.")
        self.end(name, text)


def xml_records(upload: Upload[Any], handler: RecordHandler[T]) -> Iterator[tuple[int, T]]:
    parser: Any = create_parser()
    parser.setContentHandler(handler)
    number = since_last_record = 0
    blocks = upload.text.blocks()
    try:
        for block in chain([next(blocks).lstrip()], blocks, [None]):
            headers = handler.headers
            if block is None:
                parser.close()
            else:
                parser.feed(block)
                since_last_record = (
                    0 if handler.records or handler.headers > headers else since_last_record + len(block)
                )
            if since_last_record > bounds.RECORD_CHARACTERS:
                raise too_long(f"Record {number + 1}")
            yield from enumerate(handler.records, number + 1)
            number += len(handler.records)
            handler.records.clear()
    except DefusedXmlException:
        raise InvalidInput("The XML declares entities, which are never expanded. Remove its DOCTYPE.") from None
    except SAXParseException as error:
        raise InvalidInput(
            f"The XML is broken at line {error.getLineNumber()}: {error.getMessage()}. Export it again."
        ) from None
    _note_the_harvest(handler, upload.reading)


def _note_the_harvest(handler: RecordHandler[Any], reading: Reading[Any]) -> None:
    if handler.has_next_page:
        reading.note(
            "incomplete_harvest",
            "The file is one page of a longer list: it ends with a resumptionToken or a nextRecordPosition. "
            "Fetch the other pages and import them too.",
        )
    if handler.deleted:  # a withdrawn record would make a known item that no engine can find
        reading.left_out += handler.deleted
        message = f"Records marked as deleted were left out: {handler.deleted:,}. Any that were imported earlier stay"
        reading.note("rows_left_out", f"{message} in the catalogue, unless you give `remove_missing`.")
