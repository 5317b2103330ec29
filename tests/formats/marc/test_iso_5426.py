"""UNIMARC in ISO 5426. YAZ, which Zebra and Koha read such records with, is the oracle."""

import ctypes
import ctypes.util

import pytest

from searchroc.formats.marc.binary import decode_iso_5426
from tests.formats.marc.samples import labelled_marc_8, made
from tests.formats.samples import document_reading, records
from tests.support.programs import missing

TITLE = b"\x88L'\x89\xc2et\xc2e fran\xd0cais : c\xfaur, No\xc8el, \xe8\xc2od\xc2z"


def unimarc(title, character_sets):
    coded = f"100 $a20260101d1999    m  y0frey{character_sets}    ba"
    return labelled_marc_8(made("001 b1", coded, "200 $a" + "~" * len(title)).as_marc()).replace(
        b"~" * len(title), title
    )


@pytest.mark.parametrize(
    ("character_sets", "options"), [("0103", {}), ("    ", {}), ("50  ", {"encoding": "ISO 5426"})]
)
def test_accents_are_read(character_sets, options):
    reading = document_reading(unimarc(TITLE, character_sets), **options)
    assert (records(reading)[0].title, reading.encoding) == ("L'été français : cœur, Noël, Łódź", "iso-5426")


def test_utf_8_that_is_labelled_iso_5426_is_read_as_utf_8():
    assert records(document_reading(unimarc("Été".encode(), "0103")))[0].title == "Été"


def test_a_character_set_that_cannot_be_read_is_refused_and_not_garbled():
    [fault] = document_reading(unimarc(b"\xd0\xcf\xde\xd7\xc1", "0104")).rows
    assert "name the file's encoding" in fault.message


def by_yaz(data):
    yaz = ctypes.CDLL(ctypes.util.find_library("yaz") or missing("YAZ is not installed"))
    yaz.yaz_iconv_open.restype = ctypes.c_void_p
    converter, output = ctypes.c_void_p(yaz.yaz_iconv_open(b"utf-8", b"iso5426")), ctypes.create_string_buffer(4000)
    source = map(ctypes.pointer, (ctypes.c_char_p(data), ctypes.c_size_t(len(data))))
    target = list(map(ctypes.pointer, (ctypes.c_void_p(ctypes.addressof(output)), ctypes.c_size_t(len(output)))))
    yaz.yaz_iconv(converter, *source, *target)
    yaz.yaz_iconv(converter, None, None, *target)
    yaz.yaz_iconv_close(converter)
    return output.value.decode()


def test_every_byte_means_what_it_does_to_yaz():
    data = b"".join(bytes([code]) + b"o" for code in range(0xA1, 0xFF))
    assert decode_iso_5426(data, "ignore") == by_yaz(data)
