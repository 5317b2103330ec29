"""Python values and local files as the paths, query strings and bodies of requests."""

import io
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

import httpx
from pydantic_core import PydanticSerializationError, to_json

from searchroc.client.errors import ClientError
from searchroc.schemas.base import SLUG

_UNITS = {"d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1)}


def collection_path(collection: str, route: str = "") -> str:
    # The service routes on the decoded path, so even an encoded slash would reach another route.
    if not re.fullmatch(SLUG, collection):
        raise ClientError(f"{collection!r} cannot name a collection; use lower-case letters, digits, - and _")
    return f"/v1/collections/{collection}/{route}".removesuffix("/")


def item_path(collection: str, route: str, item_id: str) -> str:
    # A URL drops dot segments: deleting the report `..` would delete its collection.
    if item_id in (None, "", ".", ".."):
        raise ClientError(f"{item_id!r} cannot be an id")
    return collection_path(collection, f"{route}/{quote(str(item_id), safe='')}")


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def query_string(options: Mapping[str, Any]) -> dict[str, str]:
    return {name: _as_text(value) for name, value in as_body(options).items()}


def as_body(options: Mapping[str, Any]) -> dict[str, Any]:
    """With `from_` and a length of time spelled as the service reads them."""
    return {
        "from" if name == "from_" else name: _as_text(value) if isinstance(value, timedelta) else value
        for name, value in given(options).items()
    }


def _as_text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case date():
            return value.isoformat()
        case timedelta():
            whole = (f"{value // length}{unit}" for unit, length in _UNITS.items() if not value % length)
            return next(whole, f"{round(value.total_seconds())}s")
        case list() | tuple():
            return ",".join(map(_as_text, value))
    return str(value)


def json_body(value: object) -> bytes:
    """NaN goes as it is, to be refused: as null it would pass for a value left out."""
    try:
        return to_json(value, inf_nan_mode="constants", fallback=_as_plain)
    except PydanticSerializationError as error:
        raise ClientError(f"the request cannot be written as JSON: {error}") from error


def _as_plain(value: Any) -> Any:
    """NumPy's and pandas' values, known without importing either."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"it holds a {type(value).__name__}")
    return value.tolist()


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
