"""Reports and documents from xlsx files."""

import io
import zipfile
from collections.abc import Callable
from datetime import UTC, datetime

import pytest

from searchroc.errors import InvalidInput, TooLarge
from searchroc.schemas.documents import Document
from tests.formats.samples import (
    MAX_BYTES,
    documents,
    notes,
    records,
    report_reading,
    reports,
    saved,
    workbook,
)

ROWS = [["query", "docid", "relevant"], ["rice", 7, True], ["soil", 8, False]]


def with_sheet_changed(change: Callable[[bytes], bytes]) -> bytes:
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(saved(workbook(data=ROWS)))) as source,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if "sheet1" in name else source.read(name))
    return result.getvalue()


def test_cells_are_read_as_they_show() -> None:
    moment = datetime(2026, 3, 4, 14, 30, tzinfo=UTC)
    rows = [
        ["Survey"],
        [],
        [None, "Query", "Doc ID", "Relevant", "Date", "Score"],
        [None, 1984, 7.0, True, moment.replace(tzinfo=None), 1.234],
        [None, "rice", 7, 0],
    ]
    book = workbook(data=rows)
    book["data"]["C5"].number_format = "000"
    first, second = reports(saved(book))
    assert (first.query, first.document_id, first.reported_at, first.score) == ("1984", "7", moment, 1.234)
    assert (second.document_id, second.relevant) == ("007", False)


def test_the_first_sheet_with_a_table_is_read_and_the_others_named() -> None:
    content = saved(workbook(notes=[["Read me"]], march=ROWS, april=ROWS[:2]))
    reading = report_reading(content)
    assert (len(records(reading)), reading.format, reading.encoding) == (2, "xlsx", None)
    assert "'april'" in notes(reading)["rows_left_out"]
    assert len(reports(content, sheet="April")) == 1
    with pytest.raises(InvalidInput, match="Did you mean 'april'"):
        reports(content, sheet="apirl")


def test_a_catalogue() -> None:
    content = saved(workbook(data=[["ID", "Título", "Materias"], [7, "Maíz", "Suelos; Sal"]]))
    assert documents(content) == [Document(id="7", title="Maíz", keywords=["Suelos", "Sal"])]


def test_an_understated_range_loses_no_row() -> None:
    assert len(reports(with_sheet_changed(lambda xml: xml.replace(b"A1:C3", b"A1:C2")))) == 2


def test_the_unpacked_size_is_bounded() -> None:
    with pytest.raises(TooLarge, match="1,000,000 bytes"):
        reports(with_sheet_changed(lambda xml: xml + b" " * MAX_BYTES))


@pytest.mark.parametrize(
    "change", [lambda xml: b'<!DOCTYPE worksheet [<!ENTITY a "b">]>' + xml, lambda xml: xml[:-200]]
)
def test_entities_and_damage_are_refused(change: Callable[[bytes], bytes]) -> None:
    with pytest.raises(InvalidInput, match="damaged"):
        reports(with_sheet_changed(change))
