"""Bytes to text, a bounded piece at a time."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import BinaryIO, Self

import chardet

from searchroc.errors import InvalidInput
from searchroc.formats import bounds
from searchroc.formats.reading import shown, without_addresses

BLOCK = 65_536
_BOM = "\ufeff"
_ENCODINGS = ["utf-8", "utf-16", "cp1252"]
# Programs often declare UTF-16 for text that is saved otherwise, so only a byte-order mark says that.
_XML_DECLARATION = re.compile(r"""\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!(?i:utf-16)["'])([\w.-]+)""")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_NOT_FOR_FILES = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "utf-7"}


def codec_named(name: str) -> str:
    try:
        codec = codecs.lookup(name).name
        if codec not in _NOT_FOR_FILES:
            "a".encode(codec)  # refuses codecs that are not for text, such as zlib
            return codec
    except (LookupError, ValueError):
        pass
    raise InvalidInput.at("encoding", f"{shown(name)!r} is not known; try utf-8, cp1252 or utf-16")


def encoding_of(file: BinaryIO) -> str:
    """UTF-8, UTF-16 or Windows-1252."""
    file.seek(0)
    while (block := file.read(BLOCK)) and block.isascii():
        pass  # an accent far into a file decides as much as an early one
    found = chardet.detect(block + file.read(BLOCK), max_bytes=BLOCK + 4, include_encodings=_ENCODINGS)
    return codec_named(found["encoding"] or "cp1252")


def too_long(what: str) -> InvalidInput:
    return InvalidInput(
        f"{what} is longer than the limit of {bounds.RECORD_CHARACTERS:,} characters. "
        "Check that the file is of the right kind and is not damaged."
    )


@dataclass(frozen=True)
class TextFile:
    """Each reading starts from the top, and leaves the file open."""

    file: BinaryIO
    encoding: str
    label: str = "the file"

    @classmethod
    def of(cls, file: BinaryIO, encoding: str | None, label: str = "the file") -> Self:
        text = cls(file, codec_named(encoding) if encoding else encoding_of(file), label)
        declared = not encoding and text.encoding != "utf-16" and _XML_DECLARATION.match(text.head())
        return cls(file, codec_named(declared[1]), label) if declared else text

    def head(self) -> str:
        """The beginning, good enough to tell the format by."""
        with self._stream(errors="replace") as stream:
            return stream.read(BLOCK).lstrip(_BOM)

    def blocks(self, errors: str = "strict") -> Iterator[str]:
        with self._stream(errors) as stream:
            block = stream.read(BLOCK).lstrip(_BOM)
            while block:
                yield block
                block = stream.read(BLOCK)

    def lines(self, errors: str = "strict") -> Iterator[tuple[int, str]]:
        """Numbered lines, with their ends."""
        longest = bounds.RECORD_CHARACTERS
        with self._stream(errors) as stream:
            number = 0
            while line := stream.readline(longest + 1):
                number += 1
                if len(line) > longest:
                    raise too_long(f"Line {number} of {self.label}")
                yield number, line.lstrip(_BOM) if number == 1 else line

    @contextmanager
    def _stream(self, errors: str = "strict") -> Iterator[io.TextIOWrapper]:
        try:
            with self._opened(errors, newline="") as stream:
                yield stream
        except UnicodeError as error:
            raise self._undecodable(error) from None

    @contextmanager
    def _opened(self, errors: str, newline: str | None) -> Iterator[io.TextIOWrapper]:
        self.file.seek(0)
        stream = io.TextIOWrapper(self.file, self.encoding, errors, newline)
        try:
            yield stream
        finally:
            with suppress(ValueError):  # the owner may have closed the file already
                stream.detach()

    def _first_undecodable_line(self) -> str:
        number = 1
        with suppress(UnicodeError), self._opened("surrogateescape", newline=None) as stream:
            while block := stream.read(BLOCK):
                if found := _UNDECODED_BYTE.search(block):
                    number += block.count("\n", 0, found.start())
                    return f" on line {number}"
                number += block.count("\n")
        return ""

    def _undecodable(self, error: UnicodeError) -> InvalidInput:
        place = ""
        if isinstance(error, UnicodeDecodeError):
            before, after = (
                without_addresses(part.decode("ascii", errors="replace"))
                for part in (error.object[max(error.start - 100, 0) : error.start], error.object[error.start :][:100])
            )
            place = f",{self._first_undecodable_line()} near {before[-30:] + after[:30]!r}"
        return InvalidInput(
            f"Part of {self.label} is not valid {self.encoding}{place}. "
            "Save it as UTF-8, or name its encoding with `encoding`, such as `encoding=cp1252`."
        )
