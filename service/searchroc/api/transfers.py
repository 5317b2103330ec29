"""Receives files onto disk, and sends analyses as files."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, BinaryIO, Protocol

from fastapi import Response
from starlette.datastructures import FormData, UploadFile

from searchroc.errors import InvalidInput, suggestion
from searchroc.schemas.base import Note
from searchroc.settings import MEGABYTE
from searchroc.web.context import RequestContext
from searchroc.web.workload import keeping_on_disk

_Files = tuple[BinaryIO, list[BinaryIO | None]]


def upload_schema(*extra_parts: str) -> dict[str, Any]:
    binary = {"type": "string", "format": "binary"}
    parts = {
        "type": "object",
        "required": ["file"],
        "properties": dict.fromkeys(("file", *extra_parts), binary),
    }
    content = {
        "text/plain": {"schema": {"type": "string"}},
        "application/octet-stream": {"schema": binary},
        "multipart/form-data": {"schema": parts},
    }
    return {"requestBody": {"required": True, "content": content}}


@asynccontextmanager
async def received_files(request: RequestContext, *extra_parts: str) -> AsyncIterator[_Files]:
    """The part `file`, or the raw body; then each extra part, or None. The request is admitted meanwhile."""
    request.byte_limit = request.service.settings.max_file_mb * MEGABYTE
    with request.workload.admitted(), keeping_on_disk():
        if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            async with request.form(max_files=10, max_fields=10) as form:
                yield _files_of(form, ("file", *extra_parts))
        else:
            with tempfile.TemporaryFile() as file:
                async for chunk in request.stream():
                    file.write(chunk)
                file.seek(0)
                yield file, [None for _ in extra_parts]


def _files_of(form: FormData, names: tuple[str, ...]) -> _Files:
    files: dict[str, BinaryIO] = {}
    for name, part in form.multi_items():
        if name not in names:
            raise InvalidInput.at(
                name[:100], f"unknown part; options go in the query string. {suggestion(name, names)}"
            )
        if isinstance(part, UploadFile) and name not in files:
            files[name] = part.file
        elif part != "":  # a browser sends a file input that was left empty as empty text
            raise InvalidInput.at(name, f"send it once, as a file: curl -F {name}=@PATH")
    if "file" not in files:
        raise InvalidInput.at("file", "this part is required: curl -F file=@PATH")
    return files["file"], [files.get(name) for name in names[1:]]


CSV_TOO: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}


class Noted(Protocol):
    notes: list[Note]

    @property
    def collection(self) -> str | None: ...


def download(table: bytes, answer: Noted, title: str, extension: str = "csv") -> Response:
    """A table has no place for notes or a cursor, so they go in headers."""
    headers = {
        "Content-Disposition": f'attachment; filename="{answer.collection}-{title}.{extension}"',
        "X-Notes": ", ".join(dict.fromkeys(note.code for note in answer.notes)),
        "X-Next": getattr(answer, "next", None) or "",
    }
    media_type = "text/csv" if extension == "csv" else "text/plain"
    return Response(table, headers={key: value for key, value in headers.items() if value}, media_type=media_type)
