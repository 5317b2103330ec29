"""What a reader is given: a file that is read as if it were unpacked, using neither memory nor disk for that."""

import gzip
import io
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, BinaryIO, Generic, TypeVar, cast

from searchroc import limits
from searchroc.errors import InvalidInput, TooLarge
from searchroc.formats.reading import Reading
from searchroc.formats.text import TextFile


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
