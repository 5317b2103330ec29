"""What a reader is given: a file that is unpacked and decoded a bounded piece at a time."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, BinaryIO, Generic, Self, TypeVar, cast

import chardet

from searchroc import limits
from searchroc.errors import InvalidInput, TooLarge
from searchroc.formats import bounds
from searchroc.formats.reading import Reading, shown, without_addresses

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


class _BoundedGzip(gzip.GzipFile):
    def __init__(self, file: BinaryIO, max_bytes: int) -> None:
        super().__init__(fileobj=file, mode="rb")
        self._max_bytes = max_bytes

    def read(self, size: int | None = -1) -> bytes:
        return self._checked(super().read, size)

    def read1(self, size: int = -1) -> bytes:
        return self._checked(super().read1, size)

    def _checked(self, read: Callable[..., bytes], size: int | None) -> bytes:
        try:
            block = read(size)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InvalidInput("The gzip file is damaged or cut short. Pack or copy it again.") from None
        if self.tell() > self._max_bytes:
            raise TooLarge(f"Unpacked, the file is larger than the limit of {self._max_bytes:,} bytes. Split it.")
        return block


def unpacked(file: BinaryIO, max_bytes: int) -> BinaryIO:
    """The file itself, unless it is packed with gzip."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    is_packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    return cast(BinaryIO, _BoundedGzip(file, max(max_bytes, limits.PACKING_RATIO * size))) if is_packed else file


Options = TypeVar("Options")


@dataclass
class Upload(Generic[Options]):
    file: BinaryIO
    options: Options
    """An import's options: at least `format`, `encoding` and `sheet`."""
    max_bytes: int
    """The most that a packed file may unpack to."""
    vectors: bool = False
    """Whether a cell such as 0110 is a vector."""
    topics: BinaryIO | None = None
    run: BinaryIO | None = None
    is_topics: bool = False
    """Whether the file was sent as the topics of qrels, so that each query has an id."""
    reading: Reading[Any] = field(default_factory=lambda: Reading("", None, iter(())))
    """Where the reader leaves its notes."""

    def __post_init__(self) -> None:
        self.file = unpacked(self.file, self.max_bytes)

    @cached_property
    def text(self) -> TextFile:
        text = self.text_of(self.file, "`topics`" if self.is_topics else "the file")
        self.reading.encoding = text.encoding
        return text

    def text_of(self: "Upload[Any]", file: BinaryIO, label: str) -> TextFile:
        """Of the file, or of one that was sent with it."""
        text = TextFile.of(file if file is self.file else unpacked(file, self.max_bytes), self.options.encoding, label)
        if text.encoding not in ("utf-8", "utf-8-sig"):
            self.reading.note_encoding(text.encoding, text.blocks(errors="replace"), label)
        return text
