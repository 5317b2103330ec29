"""Records from binary MARC (ISO 2709).

pymarc's reader stops for good at a record whose length is wrong, and spends most of its time on fields that are not
wanted. So records and fields are cut out here, and pymarc decodes MARC-8.
"""

import codecs
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from typing import BinaryIO

import pymarc

from searchroc.errors import Fault, InvalidInput
from searchroc.formats import bounds
from searchroc.formats.marc.documents import FieldChoice, MarcRecord, Subfields, marc_reader
from searchroc.formats.reading import Rows
from searchroc.formats.upload import BLOCK, Upload, codec_named
from searchroc.schemas.files import DocumentImportOptions

_NONE = "\ufffe"  # how a decoding table marks a byte that means nothing
_ACCENTS = (
    "\u0309\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u0308\u030a\u0315\u0313\u030b\u031b\u030c"
    f"\u0327\u031c\u0326\u0328\u0325\u032e\u0323\u0324\u0332\u0333\u0329\u032d{_NONE}\u0360{_NONE}{_NONE}"
)
_TABLE = (
    "".join(map(chr, range(0xA0)))
    + "_¡„£$¥†§\u2032\u2018“«♭©℗®\u02bb\u02bc\u201a___‡·″\u2019”»♯\u02b9\u02ba¿".replace("_", _NONE)
    + _ACCENTS
    + "_ÆĐ___Ĳ_ŁØŒ_Þ____æđð_\u0131ĳ_łøœßþ___".replace("_", _NONE)
)
_ACCENTS_THEN_LETTER = re.compile("([\u0300-\u036f]{1,4})([^\x1f])")


def decode_iso_5426(data: bytes, errors: str) -> str:
    """An accent stands before its letter there, and after it in Unicode."""
    return _ACCENTS_THEN_LETTER.sub(r"\2\1", codecs.charmap_decode(data, errors, _TABLE)[0])


_MARC_8, _ISO_5426 = "marc-8", "iso-5426"
_OWN_ENCODINGS = {"marc8": _MARC_8, "iso5426": _ISO_5426}
# UNIMARC's 100 $a names two character sets at 26 and 28: ISO 646 is 01, ISO 5426 is 03, and the others are not Latin.
_OTHER_UNIMARC_SETS = re.compile(rb"\x1fa.{26}(?:..)?(?:0[24-9]|1[01]|50)", re.DOTALL)
_END_OF_RECORD = b"\x1d"
_PADDING = b" \t\r\n\x00\x1a"
_LEADER_BYTES, _ENTRY_BYTES = 24, 12
_DIRECTORY_ENTRY = re.compile(r"(...)([ \d]{4})([ \d]{5})")  # a field's tag, length and start
_SUBFIELD = re.compile("\x1f([^\x1f])([^\x1f]*)")
_PRINTABLE_ASCII = re.compile(rb"[\x1f-\x7e]*")
_LONG_NAME_OF_ANSEL = re.compile(rb"(?<=\x1b[(),-])!(?=E)")  # pymarc knows this character set only as E, not as !E
_TOO_LONG = f"longer than binary MARC's limit of {bounds.MARC_RECORD_BYTES:,} bytes"


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    """Each record's bytes."""
    file.seek(0)
    rest = file.read(len(codecs.BOM_UTF8)).removeprefix(codecs.BOM_UTF8)
    while len(rest) <= bounds.RECORD_CHARACTERS and (block := file.read(BLOCK)):
        *whole, rest = (rest + block).split(_END_OF_RECORD)
        yield from (chunk.lstrip(_PADDING) + _END_OF_RECORD for chunk in whole)
    if len(rest) > bounds.MARC_RECORD_BYTES:
        raise InvalidInput(f"A record is {_TOO_LONG} and has no end, or the file is not MARC. Export it as MARCXML.")
    if rest.strip(_PADDING):
        raise InvalidInput("The file ends inside a record, or is not binary MARC. Export or copy it again.")


def _raw_fields(chunk: bytes, tags: Container[str]) -> list[tuple[str, bytes]]:
    """Raises ValueError, with the cure, if the record is damaged."""
    if len(chunk) > bounds.MARC_RECORD_BYTES:
        raise ValueError(f"the record is {_TOO_LONG}; export it without its items, or as MARCXML")
    if chunk[:5] != b"%05d" % len(chunk):
        raise ValueError("the length is not what the leader states; export the record again")
    with suppress(ValueError):
        base = int(chunk[12:17])
        directory = chunk[_LEADER_BYTES : base - 1].decode("ascii")
        entries = _DIRECTORY_ENTRY.findall(directory)
        if entries and len(entries) * _ENTRY_BYTES == len(directory) and 0 < base < len(chunk):
            places = ((tag, base + int(start), int(length)) for tag, length, start in entries if tag in tags)
            return [(tag, chunk[start : start + length - 1]) for tag, start, length in places]
    raise ValueError("the leader or directory is damaged; export the record again")


def _decoded(data: bytes, encoding: str, errors: str) -> str:
    if encoding == _ISO_5426:
        return decode_iso_5426(data, errors)
    if encoding != _MARC_8:
        return data.decode(encoding, errors)
    if _PRINTABLE_ASCII.fullmatch(data):
        return data.decode()
    start, *subfields = _LONG_NAME_OF_ANSEL.sub(b"", data).split(b"\x1f")
    try:
        texts = (part[:1].decode("latin-1") + pymarc.marc8_to_unicode(part[1:], True) for part in subfields)
        return "\x1f".join([pymarc.marc8_to_unicode(start, True), *texts])
    except UnicodeError:
        if errors == "strict":
            raise
        return ""


def _is_utf_8_beyond_ascii(chunk: bytes) -> bool:
    """MARC-8 and ISO 5426 put an accent before an ASCII letter, which UTF-8 never allows."""
    return not chunk.isascii() and chunk.decode(errors="ignore").encode() == chunk


def _subfields(tag: str, text: str) -> Subfields:
    return [("", text)] if tag < "010" else _SUBFIELD.findall(text)


def _labelled_encoding(chunk: bytes, fields: dict[str, bytes]) -> str:
    """MARC 21 names it in the leader, and UNIMARC in field 100."""
    if chunk[9:10] == b"a":
        return "utf-8"
    if "200" not in fields or "245" in fields:
        return _MARC_8
    # Sets other than Latin cannot be read. Taken for UTF-8 they are refused, and not garbled.
    return "utf-8" if _OTHER_UNIMARC_SETS.search(fields.get("100", b"")) else _ISO_5426


def _parse(
    number: int, chunk: bytes, raw: list[tuple[str, bytes]], encoding: str, choice: FieldChoice
) -> tuple[int, MarcRecord] | Fault:
    try:
        fields = [
            (tag, _subfields(tag, _decoded(data, encoding, "strict" if tag in choice.essential_tags else "replace")))
            for tag, data in raw
        ]
    except UnicodeError:
        cure = "name the file's encoding with `encoding`, such as `marc-8`, `iso-5426`, `utf-8` or `cp1252`"
        return Fault(f"the text is not valid {encoding}; {cure}", line=number)
    return number, MarcRecord(chunk[:_LEADER_BYTES].decode("latin-1"), fields)


@marc_reader
def binary_marc_documents(upload: Upload[DocumentImportOptions], choice: FieldChoice) -> Rows[MarcRecord]:
    """Each record is read in the stated encoding, or else in its own."""
    stated, reading = upload.options.encoding, upload.reading
    if stated:
        stated = _OWN_ENCODINGS.get(re.sub("[-_ ]", "", stated.lower())) or codec_named(stated)
    used, mislabelled, is_noted = set(), 0, False
    for number, chunk in enumerate(_chunks(upload.file), 1):
        try:
            raw = _raw_fields(chunk, choice.tags)
        except ValueError as error:
            yield Fault(str(error), line=number)
            continue
        labelled = stated or _labelled_encoding(chunk, dict(raw))
        encoding = "utf-8" if not stated and labelled != "utf-8" and _is_utf_8_beyond_ascii(chunk) else labelled
        used.add(encoding)
        row = _parse(number, chunk, raw, encoding, choice)
        if not isinstance(row, Fault):
            mislabelled += encoding != labelled and labelled == _MARC_8
            if encoding != "utf-8" and not is_noted:
                texts = (value for _, subfields in row[1].fields for _, value in subfields)
                is_noted = reading.note_encoding(encoding, texts)
        yield row
    reading.encoding = ", ".join(sorted(used)) or None
    if mislabelled:
        reading.note(
            "misread_text",
            f"Records whose leader says MARC-8 but whose bytes are UTF-8 were read as UTF-8: "
            f"{mislabelled:,}. To decide yourself, say `encoding=utf-8` or `encoding=marc-8`.",
        )
