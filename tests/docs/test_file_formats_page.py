"""The reference page says what the code does."""

from pathlib import Path
from typing import get_args

from searchroc.formats.tables.column_names import DOCUMENT_FIELDS, REPORT_FIELDS
from searchroc.formats.tables.delimited import EXPORT_HEADER
from searchroc.schemas.documents import DETAIL_FIELDS
from searchroc.schemas.files import DocumentFormat, ReportFormat
from searchroc.schemas.query_sets import QueryFormat
from searchroc.schemas.reports import Report

PAGE = (Path(__file__).parents[2] / "docs" / "file-formats.md").read_text(encoding="utf-8")


def test_every_synonym_is_listed() -> None:
    details = {field: DOCUMENT_FIELDS.synonyms[field] for field in DETAIL_FIELDS}
    for field, others in {**REPORT_FIELDS.synonyms, **details}.items():
        assert (f"- `{field}`: {others}\n" if others else f"`{field}`") in PAGE


def test_every_format_is_listed() -> None:
    formats = get_args(ReportFormat) + get_args(DocumentFormat) + get_args(QueryFormat)
    assert [name for name in formats if f"`{name}`" not in PAGE] == []


def test_the_export_header_is_listed_and_covers_a_report() -> None:
    assert ",".join(EXPORT_HEADER) in PAGE
    assert {*EXPORT_HEADER, "scores"} == set(Report.model_fields) <= set(REPORT_FIELDS.synonyms)
