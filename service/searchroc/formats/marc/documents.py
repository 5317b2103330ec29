"""Makes documents of MARC records, whatever form they came in, from fields chosen by tag and subfield."""

import html
import re
import unicodedata
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from operator import itemgetter
from typing import Any, Self

import pymarc

from searchroc.errors import Fault, InvalidInput
from searchroc.formats.catalogue import details, without_sorting_marks
from searchroc.formats.reading import Rows, validated
from searchroc.formats.upload import Upload
from searchroc.schemas.documents import Document
from searchroc.schemas.files import DocumentImportOptions

Subfields = list[tuple[str, str]]
"""Codes and values. A control field has one, with an empty code."""
Fields = list[tuple[str, Subfields]]
"""Each with its tag."""

OTHER_SCRIPT = "880"
_SELECTOR = re.compile(r"([0-9x]{3})([a-z0-9]*)")
_TAGS = [f"{number:03}" for number in range(1_000)]


@dataclass(frozen=True)
class MarcRecord:
    leader: str
    fields: Fields

    @classmethod
    def of(cls, record: pymarc.Record, tags: Container[str], decode: Callable[[Any], str] = str) -> Self:
        fields = []
        for field in record.fields:
            if (tag := field.tag.strip()) in tags:
                subfields = field.subfields if field.data is None else [("", field.data)]
                fields.append((tag, [(code, decode(value)) for code, value in subfields]))
        return cls(str(record.leader), fields)

    @property
    def is_unimarc(self) -> bool:
        """UNIMARC has its title in 200, which MARC 21 does not define."""
        tags = [tag for tag, _ in self.fields]
        return "200" in tags and "245" not in tags


class Selection:
    """The fields and subfields that a text such as `245ab,6XX` names."""

    def __init__(self, text: str, option: str = "") -> None:
        self.text = text
        self._places: dict[str, list[tuple[int, str]]] = {}
        """For each tag, the parts of the text that name it: their positions and their subfield codes."""
        for position, part in enumerate(text.lower().split(",")):
            match = _SELECTOR.fullmatch(re.sub(r"[\s$]", "", part))
            if not match:
                raise InvalidInput.at(option, "write tags with their subfields, such as `245ab` or `650a,651`")
            for tag in filter(re.compile(match[1].replace("x", ".")).match, _TAGS):
                self._places.setdefault(tag, []).append((position, match[2]))
        self.tags = set(self._places)

    def of(self, fields: Fields) -> list[Subfields]:
        """In the order of the text, and then of the record."""
        found = []
        for tag, subfields in fields:
            if tag in self.tags:
                for position, codes in self._places[tag]:
                    chosen = [pair for pair in subfields if pair[0] in codes] if codes else _words(tag, subfields)
                    found.append((position, chosen))
        return [chosen for _, chosen in sorted(found, key=itemgetter(0))] if found else []

    def values(self, fields: Fields) -> list[str]:
        return [value for subfields in self.of(fields) for _, value in subfields]


def _words(tag: str, subfields: Subfields) -> Subfields:
    """Without the numbered subfields, which hold links and sources, and the relator, such as "author"."""
    relator = "j" if tag.endswith("11") else "e"  # in a meeting's name, $e is a part of the meeting
    return [pair for pair in subfields if pair[0] != relator and not pair[0].isdigit()]


@dataclass(frozen=True)
class Dialect:
    """Where a family of MARC keeps each thing."""

    title: Selection
    fuller_title: Selection | None
    """For a record in which `title` finds nothing, as when an archive's papers have only a form and dates."""
    subjects: Selection
    subdivisions: str
    authors: Selection
    coded_data: Selection
    coded_year: slice
    imprint_date: Selection
    isbn: Selection
    summary: Selection
    title_separator: str = " "
    name_separator: str = " "
    """MARC 21 stores the punctuation between subfields, and UNIMARC leaves it to the reader."""


_DEFAULTS = DocumentImportOptions()
LINKS = Selection("856u3")
_MARC_21 = Dialect(
    title=Selection(_DEFAULTS.title_fields),
    fuller_title=Selection("245abfgknps"),
    subjects=Selection(_DEFAULTS.subject_fields),
    subdivisions="vxyz",
    authors=Selection("100a,110ab,111a,700a"),
    coded_data=Selection("008"),
    coded_year=slice(7, 11),
    imprint_date=Selection("264c,260c"),
    isbn=Selection("020a"),
    summary=Selection("520a"),
)
_UNIMARC = Dialect(
    title=Selection("200ae"),
    fuller_title=None,
    subjects=Selection("60X,610"),  # the rest of 6XX holds places of publication and class numbers
    subdivisions="jxyz",
    authors=Selection("700ab,701ab,710ab,711ab"),
    coded_data=Selection("100a"),
    coded_year=slice(9, 13),
    imprint_date=Selection("214d,210d"),
    isbn=Selection("010a"),
    summary=Selection("330a"),
    title_separator=" : ",
    name_separator=", ",
)


class FieldChoice:
    """The fields to read: those that the options name, and otherwise the usual ones of each record's dialect."""

    def __init__(self, options: DocumentImportOptions) -> None:
        self.id = Selection(options.id_field, "id_field")
        chosen: dict[str, Any] = {}
        if options.title_fields != _DEFAULTS.title_fields:
            chosen.update(title=Selection(options.title_fields, "title_fields"), fuller_title=None)
        if options.subject_fields != _DEFAULTS.subject_fields:
            chosen.update(subjects=Selection(options.subject_fields, "subject_fields"))
        self.marc_21, self.unimarc = replace(_MARC_21, **chosen), replace(_UNIMARC, **chosen)
        parts = [self.id, LINKS, *vars(self.marc_21).values(), *vars(self.unimarc).values()]
        self.tags = {"200", "245", OTHER_SCRIPT}.union(*(part.tags for part in parts if isinstance(part, Selection)))
        """No other field needs to be decoded."""
        self.essential_tags = self.id.tags | self.marc_21.title.tags | self.marc_21.subjects.tags | {"200"}
        """A byte that cannot be decoded spoils a record only in these."""


_NOT_BIBLIOGRAPHIC = frozenset("uvxyzw")  # the leader's types for holdings, authorities and classification
_CHARACTER_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{2,6};")
_INVISIBLE = re.compile("[\x88\x89\x98\x9c\u200e\u200f\u202a-\u202e]")  # marks for sorting and for direction
_CLOSING_PUNCTUATION = " /:;,="
_ISBD_SIGNS = frozenset(":;=/")
_ENDS_IN_INITIAL = re.compile(r"\b[^\W\d]\.$")


def marc_reader(
    records: Callable[[Upload[DocumentImportOptions], FieldChoice], Rows[MarcRecord]],
) -> Callable[[Upload[DocumentImportOptions]], Rows[Document]]:
    """Turns a reader of MARC records into a reader of documents."""

    def documents(upload: Upload[DocumentImportOptions]) -> Rows[Document]:
        choice = FieldChoice(upload.options)
        unimarc = others = deleted = 0
        for row in records(upload, choice):
            if isinstance(row, Fault):
                yield row
                continue
            number, record = row
            dialect = choice.unimarc if record.is_unimarc else choice.marc_21
            if record.leader[6:7] in _NOT_BIBLIOGRAPHIC and not _title(record.fields, dialect):
                others += 1
            else:
                # Real exports hold records whose status is stale, and indexers take them like the rest.
                deleted += record.leader[5:6] == "d"
                unimarc += dialect is choice.unimarc
                yield _document(number, record.fields, choice, dialect)
        reading = upload.reading
        if others:
            reading.left_out += others
            reading.note("rows_left_out", f"Holdings and authority records were left out: {others:,}.")
        if deleted:
            reading.note("layout_assumed", f"Records marked as deleted were read like the rest: {deleted:,}.")
        if unimarc:
            reading.note(
                "layout_assumed",
                f"Records that were read as UNIMARC: {unimarc:,}. Their titles came from {choice.unimarc.title.text} "
                f"and their subjects from {choice.unimarc.subjects.text}. Choose other fields with `title_fields` and "
                "`subject_fields`.",
            )

    return documents


def _document(number: int, fields: Fields, choice: FieldChoice, dialect: Dialect) -> tuple[int, Document] | Fault:
    headers = {"id": choice.id.text, "title": dialect.title.text, "keywords": dialect.subjects.text}
    if (identifier := next(filter(None, map(str.strip, choice.id.values(fields))), None)) is None:
        other = "001" if choice.id.text == "999c" else "999c"
        message = f"there is no id; say where it is with `id_field`, such as `id_field={other}`"
        return Fault(message, field="id", line=number, column=headers["id"])
    title, keywords = _title(fields, dialect), list(_terms(fields, dialect))
    if linked := _in_other_scripts(fields):
        # The title stays as catalogued, and its original script is one more keyword.
        original = _title(linked, dialect)
        keywords += [original if title else "", *_terms(linked, dialect)]
        title = title or original
    values = {"id": identifier, "title": title, "keywords": list(dict.fromkeys(filter(None, keywords)))}
    return validated(Document, number, values | _details(fields, dialect), headers)


def _in_other_scripts(fields: Fields) -> Fields:
    """The 880 fields, each under the tag that its $6 links it to."""
    others = (subfields for tag, subfields in fields if tag == OTHER_SCRIPT)
    return [(_plain(dict(subfields).get("6", ""))[:3], subfields) for subfields in others]


def _title(fields: Fields, dialect: Dialect) -> str:
    found = dialect.title.of(fields)
    if not any(found) and dialect.fuller_title:
        found = dialect.fuller_title.of(fields)
    parts: list[str] = []
    for code, value in chain.from_iterable(found):
        # Without ISBD punctuation, or with the colon in an unread $h, nothing else marks a subtitle.
        if code == "b" and parts and _ISBD_SIGNS.isdisjoint(parts[-1].rstrip()[-1:] + value.lstrip()[:1]):
            parts[-1] = _phrase(parts[-1:]) + " :"
        parts.append(value)
    return _phrase(parts, dialect.title_separator)


def _terms(fields: Fields, dialect: Dialect) -> Iterator[str]:
    """Each heading, and each of its subdivisions."""
    for subfields in dialect.subjects.of(fields):
        parts: list[str] = []
        for code, value in subfields:
            if parts and code in "a" + dialect.subdivisions:
                yield _phrase(parts)
                parts = []
            parts.append(value)
        yield _phrase(parts)


def _details(fields: Fields, dialect: Dialect) -> dict[str, object]:
    names = ([value for _, value in subfields] for subfields in dialect.authors.of(fields))
    # $3 marks a link to a part of the work, such as its cover or its table of contents.
    links = sorted(map(dict, LINKS.of(fields)), key=lambda link: "3" in link)
    coded_years = [data[dialect.coded_year] for data in dialect.coded_data.values(fields)]
    return details(
        author=[_phrase(parts, dialect.name_separator) for parts in names],
        year=coded_years + dialect.imprint_date.values(fields),
        isbn=dialect.isbn.values(fields),
        summary=map(_plain, dialect.summary.values(fields)),
        link=[link.get("u", "") for link in links],
    )


def _plain(text: str) -> str:
    if "&#" in text:  # how MARC-8 holds a character that it lacks; conversions to UTF-8 often leave these in
        text = _CHARACTER_REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(without_sorting_marks(text).split())


def _phrase(parts: list[str], separator: str = " ") -> str:
    """Without the punctuation that cataloguing rules put at its end."""
    if separator != " ":
        parts = [part.rstrip(_CLOSING_PUNCTUATION) for part in parts]
    text = _plain(separator.join(parts)).rstrip(_CLOSING_PUNCTUATION)
    return text[:-1] if text.endswith(".") and not _ENDS_IN_INITIAL.search(text[-3:]) else text
