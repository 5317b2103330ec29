"""Local files as the bodies of requests and answers, a piece at a time."""

import io
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import httpx

Source = str | os.PathLike[str] | bytes | IO[bytes]
Destination = str | os.PathLike[str] | IO[bytes]
Progress = Callable[[int, int | None], None]
"""Is told the bytes moved so far, and the total if it is known."""


@contextmanager
def rereadable(source: Source) -> Iterator[IO[bytes]]:
    """A retry sends the file again from its start, which a pipe cannot do; so streams are copied to disk."""
    if isinstance(source, bytes):
        yield io.BytesIO(source)
    elif isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            if Path(source).is_file():
                yield file
            else:
                with rereadable(file) as copy:
                    yield copy
    else:
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(source, copy)
            copy.seek(0)
            yield copy


class CountedBody(httpx.SyncByteStream):
    def __init__(self, body: Iterable[bytes], total: int, progress: Progress) -> None:
        self._body, self._total, self._progress = body, total, progress

    def __iter__(self) -> Iterator[bytes]:
        sent = 0
        for chunk in self._body:
            yield chunk
            sent += len(chunk)
            self._progress(sent, self._total)


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """What is written takes the name only once it is complete and on disk."""
    path = path.resolve()  # a link stays a link
    partial = path.with_name(f".searchroc-{secrets.token_hex(6)}.part")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class Download:
    """Copies an answer to a file. Only a file of our own can be emptied for a second attempt."""

    def __init__(self, file: IO[bytes], progress: Progress | None, *, restartable: bool) -> None:
        self._file, self._progress, self._restartable = file, progress, restartable
        self._written = 0

    def may_repeat(self) -> bool:
        return self._restartable or not self._written

    def receive(self, response: httpx.Response) -> int:
        if self._written:
            self._written = self._file.seek(0)
            self._file.truncate()
        for chunk in response.iter_bytes():
            self._file.write(chunk)
            self._written += len(chunk)
            if self._progress:
                self._progress(self._written, None)
        self._file.flush()
        return self._written
