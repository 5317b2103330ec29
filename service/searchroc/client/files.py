"""Calls that import and export files, list imports and take one back."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Unpack

import httpx

from searchroc.client.connection import Connection, Model, parse
from searchroc.client.encoding import (
    CountedBody,
    Destination,
    Download,
    Progress,
    Source,
    collection_path,
    given,
    item_path,
    rereadable,
    written_whole,
)
from searchroc.client.options import DocumentImportOptions, Paging, ReportFilters, ReportImportOptions, UndoOptions
from searchroc.schemas.files import ImportPage, ImportSummary, Undone

_FORMAT_OF_SUFFIX = {".csv": "csv", ".qrels": "trec", ".trec": "trec"}


class FileCalls(Connection):
    def import_reports(
        self,
        collection: str,
        file: Source,
        *,
        topics: Source | None = None,
        run: Source | None = None,
        progress: Progress | None = None,
        **options: Unpack[ReportImportOptions],
    ) -> ImportSummary:
        """Each file is a path, bytes, or a binary stream. TREC qrels go with `topics`, and optionally a `run`."""
        parts = given({"file": file, "topics": topics, "run": run})
        return self._upload(
            ImportSummary,
            collection_path(collection, "reports/import"),
            parts,
            labelled(options, run or file),
            progress,
        )

    def import_documents(
        self,
        collection: str,
        file: Source,
        *,
        progress: Progress | None = None,
        **options: Unpack[DocumentImportOptions],
    ) -> ImportSummary:
        """Loads or reloads the catalogue from a path, bytes, or a binary stream."""
        return self._upload(
            ImportSummary,
            collection_path(collection, "documents/import"),
            {"file": file},
            labelled(options, file),
            progress,
        )

    def export_reports(
        self,
        collection: str,
        file: Destination,
        *,
        format: str | None = None,
        progress: Progress | None = None,
        **filters: Unpack[ReportFilters],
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

    def _upload(
        self,
        model: type[Model],
        path: str,
        parts: Mapping[str, Source],
        options: Mapping[str, Any],
        progress: Progress | None,
    ) -> Model:
        with ExitStack() as stack:
            files = {name: (name, stack.enter_context(rereadable(source))) for name, source in parts.items()}
            request = self._request("POST", path, options, files=files, timeout=self._import_timeout)
            if progress and isinstance(request.stream, httpx.SyncByteStream):
                request.stream = CountedBody(request.stream, int(request.headers["content-length"]), progress)
            # A repeat would add nothing, but would call the rows that the first attempt stored duplicates.
            return parse(self._send(request, repeatable=False), model)


def labelled(options: Mapping[str, Any], file: Source) -> dict[str, Any]:
    name = Path(file).name if isinstance(file, str | os.PathLike) else ""
    return {"label": name if name and name.isprintable() else None} | given(options)


class ImportCalls(Connection):
    def list_imports(self, collection: str, **paging: Unpack[Paging]) -> ImportPage:
        """One page of the imports of reports and of documents, the latest first."""
        return self._get(ImportPage, collection_path(collection, "imports"), paging)

    def undo_import(self, collection: str, id: int, **options: Unpack[UndoOptions]) -> Undone:
        """Removes what the import created, and restores what it replaced."""
        path = item_path(collection, "imports", str(id))
        request = self._request("DELETE", path, options, timeout=self._import_timeout)
        return parse(self._send(request, repeatable=False), Undone)
