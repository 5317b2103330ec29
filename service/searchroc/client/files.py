"""Calls that import and export files, list imports and take one back."""

import io
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Unpack

import httpx

from searchroc.client import options as accepted
from searchroc.client.connection import Connection, Model, parse, read_whole
from searchroc.client.encoding import collection_path, given, item_path
from searchroc.schemas.files import ImportPage, ImportSummary, Undone

_FORMAT_OF_SUFFIX = {".csv": "csv", ".qrels": "trec", ".trec": "trec"}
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


class FileCalls(Connection):
    def import_reports(
        self,
        collection: str,
        file: Source,
        *,
        topics: Source | None = None,
        run: Source | None = None,
        progress: Progress | None = None,
        **options: Unpack[accepted.ReportImportOptions],
    ) -> ImportSummary:
        """Each file is a path, bytes, or a binary stream. TREC qrels go with `topics`, and optionally a `run`."""
        parts = given({"file": file, "topics": topics, "run": run})
        return self._upload(ImportSummary, collection_path(collection, "reports/import"), parts, options, progress)

    def import_documents(
        self,
        collection: str,
        file: Source,
        *,
        progress: Progress | None = None,
        **options: Unpack[accepted.DocumentImportOptions],
    ) -> ImportSummary:
        """Loads or reloads the catalogue from a path, bytes, or a binary stream."""
        path = collection_path(collection, "documents/import")
        return self._upload(ImportSummary, path, {"file": file}, options, progress)

    def export_reports(
        self,
        collection: str,
        file: Destination,
        *,
        format: str | None = None,
        progress: Progress | None = None,
        **filters: Unpack[accepted.ReportFilters],
    ) -> int:
        """Writes every report that meets the filters to a path or a binary stream, and returns the number of bytes.

        A path gets the whole export or stays as it was. Its suffix gives the format, unless `format` does.
        """
        route, restartable = collection_path(collection, "export"), False
        with ExitStack() as stack:
            if isinstance(file, str | os.PathLike):
                path = Path(file)
                format = format or _FORMAT_OF_SUFFIX.get(path.suffix.lower())
                restartable = path.is_file() or not path.exists()  # a pipe or a device must not be replaced
                file = stack.enter_context(written_whole(path) if restartable else path.open("wb"))
            download = Download(file, progress, restartable=restartable)
            request = self._request("GET", route, {"format": format, **filters})
            return self._exchange(request, download.receive, download.may_repeat)

    def list_imports(self, collection: str, **paging: Unpack[accepted.Paging]) -> ImportPage:
        """One page of the imports of reports and of documents, the latest first."""
        return self._get(ImportPage, collection_path(collection, "imports"), paging)

    def undo_import(self, collection: str, id: int, **options: Unpack[accepted.UndoOptions]) -> Undone:
        """Removes what the import created, and restores what it replaced."""
        path = item_path(collection, "imports", str(id))
        return parse(self._send("DELETE", path, options=options, repeatable=False, slow=True), Undone)

    def _upload(
        self,
        model: type[Model],
        path: str,
        parts: Mapping[str, Source],
        options: Mapping[str, Any],
        progress: Progress | None,
    ) -> Model:
        named = parts.get("run") or parts["file"]
        label = Path(named).name if isinstance(named, str | os.PathLike) else ""
        options = {"label": label if label and label.isprintable() else None} | given(options)
        with ExitStack() as stack:
            files = {name: (name, stack.enter_context(rereadable(source))) for name, source in parts.items()}
            request = self._request("POST", path, options, files=files, timeout=self._import_timeout)
            if progress and isinstance(request.stream, httpx.SyncByteStream):
                request.stream = CountedBody(request.stream, int(request.headers["content-length"]), progress)
            # A repeat would add nothing, but would call the rows that the first attempt stored duplicates.
            return parse(self._exchange(request, read_whole, lambda: False), model)
