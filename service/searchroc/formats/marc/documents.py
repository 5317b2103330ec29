"""Makes documents of MARC records, whatever form they came in."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain

from searchroc.errors import Fault
from searchroc.formats.catalogue.details import details, without_sorting_marks
from searchroc.formats.marc.fields import LINKS, OTHER_SCRIPT, Dialect, FieldChoice, Fields, MarcRecord
from searchroc.formats.reading import Rows, validated
from searchroc.formats.upload import Upload
from searchroc.schemas.documents import Document
from searchroc.schemas.files import DocumentImportOptions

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
            elif record.leader[5:6] == "d":
                deleted += 1
            else:
                unimarc += dialect is choice.unimarc
                yield _document(number, record.fields, choice, dialect)
        reading = upload.reading
        if others:
            reading.left_out += others
            reading.note("rows_left_out", f"Holdings and authority records were left out: {others:,}.")
        reading.leave_out_deleted(deleted)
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
