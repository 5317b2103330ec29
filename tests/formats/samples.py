"""Small files, and short ways to read them."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import openpyxl

from searchroc.errors import Fault
from searchroc.formats.queries.searches import Search, read_searches
from searchroc.formats.readers import read_documents, read_queries, read_reports
from searchroc.formats.reading import Reading
from searchroc.formats.upload import Upload
from searchroc.schemas.documents import Document
from searchroc.schemas.files import DocumentImportOptions, ReportImportOptions
from searchroc.schemas.query_sets import NewQuery, QueryImportOptions, SearchLogOptions
from searchroc.schemas.reports import Report

T = TypeVar("T")
MAX_BYTES = 1_000_000


def upload(content: str | bytes) -> io.BytesIO:
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def report_reading(
    content: str | bytes,
    *,
    topics: str | bytes | None = None,
    run: str | bytes | None = None,
    vectors: bool = False,
    **options: Any,
) -> Reading[Report]:
    return read_reports(
        upload(content),
        ReportImportOptions(**options),
        topics=None if topics is None else upload(topics),
        run=None if run is None else upload(run),
        vectors=vectors,
        max_bytes=MAX_BYTES,
    )


def document_reading(content: str | bytes, **options: Any) -> Reading[Document]:
    return read_documents(upload(content), DocumentImportOptions(**options), max_bytes=MAX_BYTES)


def query_reading(content: str | bytes, **options: Any) -> Reading[NewQuery]:
    return read_queries(Upload(upload(content), QueryImportOptions(**options), MAX_BYTES))


def search_reading(content: str | bytes, clicks: str | bytes | None = None, **options: Any) -> Reading[Search]:
    events = None if clicks is None else upload(clicks)
    return read_searches(upload(content), SearchLogOptions(**options), clicks=events, max_bytes=MAX_BYTES)


def query_counts(content: str | bytes, **options: Any) -> Counter[str]:
    counts = Counter[str]()
    for each in records(query_reading(content, **options)):
        counts[each.query] += each.count or 1
    return counts


def records(reading: Reading[T]) -> list[T]:
    """The records of a file that has no bad row."""
    rows = list(reading.rows)
    assert [row for row in rows if isinstance(row, Fault)] == []
    return [row[1] for row in rows if not isinstance(row, Fault)]


def faults(reading: Reading[T]) -> list[Fault]:
    return [row for row in reading.rows if isinstance(row, Fault)]


def reports(content: str | bytes, **options: Any) -> list[Report]:
    return records(report_reading(content, **options))


def documents(content: str | bytes, **options: Any) -> list[Document]:
    return records(document_reading(content, **options))


def notes(reading: Reading[T]) -> dict[str, str]:
    """For each code, the messages of its notes."""
    codes = [note.code for note in reading.notes]
    return {code: " ".join(note.message for note in reading.notes if note.code == code) for code in codes}


def workbook(**sheets: Iterable[Sequence[object]]) -> openpyxl.Workbook:
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    return book


def saved(book: openpyxl.Workbook) -> bytes:
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
