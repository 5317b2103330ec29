"""The reference page says what the code does."""

from pathlib import Path

from searchroc.formats.tables.column_names import DOCUMENT_FIELDS, REPORT_FIELDS
from searchroc.formats.tables.delimited import EXPORT_HEADER
from searchroc.schemas.documents import DETAIL_FIELDS
from searchroc.schemas.reports import Report

PAGE = (Path(__file__).parents[2] / "docs" / "file-formats.md").read_text(encoding="utf-8")


def test_every_synonym_is_listed() -> None:
    details = {field: DOCUMENT_FIELDS.synonyms[field] for field in DETAIL_FIELDS}
    for field, others in {**REPORT_FIELDS.synonyms, **details}.items():
        assert (f"- `{field}`: {others}\n" if others else f"`{field}`") in PAGE


def test_the_export_header_covers_a_report() -> None:
    assert {*EXPORT_HEADER, "scores"} == set(Report.model_fields) <= set(REPORT_FIELDS.synonyms)
