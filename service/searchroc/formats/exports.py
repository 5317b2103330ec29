"""Writes reports, qrels, tables and the judges' sheet. No cell runs as a formula."""

import csv
import hashlib
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice

from pydantic import BaseModel

from searchroc.formats.reading import scratch_database
from searchroc.formats.tables.delimited import EXPORT_HEADER, defused, escaped
from searchroc.formats.tables.headers import SCORE_PREFIX
from searchroc.schemas.judging import QueueItem
from searchroc.schemas.reports import Report

# White space would split a column, and the rest would start a formula or a comment.
_UNSAFE = re.compile(r"\s|^[=+\-@#]")
# Staff grades override readers' answers on a topic, and a judge's latest counts. Every run carries its own copy of a
# judgement, so those count as one judge for each grade.
_LOWER_MEDIANS = """
    SELECT topic, document, grade FROM (
        SELECT *,
            row_number() OVER (PARTITION BY topic, document ORDER BY grade) AS position,
            count(*) OVER (PARTITION BY topic, document) AS answers
        FROM (
            SELECT *, max(by_staff) OVER (PARTITION BY topic) AS has_staff,
                row_number() OVER (PARTITION BY topic, document, by_staff, judge ORDER BY time DESC, rowid DESC) AS age
            FROM answers
        )
        WHERE by_staff = has_staff AND (judge IS NULL OR age = 1)
    )
    WHERE position = (answers + 1) / 2 ORDER BY topic, document
"""


def _name(identifier: str | None, prefix: str, content: object) -> str:
    if identifier is None:
        return prefix + hashlib.blake2b(json.dumps(content).encode(), digest_size=8).hexdigest()
    return _UNSAFE.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), identifier)


def _answers(reports: Iterable[Report]) -> Iterator[tuple[object, ...]]:
    for report in reports:
        if report.origin == "click" or report.is_assumed:
            continue
        # A negative grade would mean unjudged.
        grade = int(report.relevant) if report.grade is None else max(math.floor(report.grade + 0.5), 0)
        topic = _name(report.query_id, "q-", report.query)
        by_staff, time = report.origin == "staff", report.reported_at and report.reported_at.timestamp()
        judge = report.reporter if by_staff and report.reporter else grade if report.from_run else None
        yield topic, _name(report.document_id, "d-", report.document), grade, by_staff, judge, time


def _qrels_lines(reports: Iterable[Report]) -> Iterator[str]:
    with scratch_database() as database:
        database.execute("CREATE TABLE answers (topic TEXT, document TEXT, grade INT, by_staff INT, judge, time REAL)")
        database.executemany("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?)", _answers(reports))
        for topic, document, grade in database.execute(_LOWER_MEDIANS):
            yield f"{topic} 0 {document} {grade}\n"


_CHUNK_LINES = 200


def write_reports(reports: Iterable[Report], format: str, score_names: Sequence[str] = ()) -> Iterator[bytes]:
    """UTF-8, in chunks. JSON Lines and CSV read back to equal reports. CSV has a column for each of `score_names`."""
    if format == "jsonl":
        lines: Iterator[str] = (report.model_dump_json(exclude_defaults=True) + "\n" for report in reports)
    else:
        lines = _csv_lines(reports, score_names) if format == "csv" else _qrels_lines(reports)
    return iter(lambda: "".join(islice(lines, _CHUNK_LINES)).encode(), b"")


def write_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A small CSV file for people to read."""
    return "".join(_csv_line(map(_table_cell, row)) for row in [header, *rows]).encode()


def write_items(model: type[BaseModel], items: Iterable[BaseModel]) -> bytes:
    """A table with a column for each of the model's fields."""
    return write_table(
        list(model.model_fields), ([getattr(item, name) for name in model.model_fields] for item in items)
    )


def _csv_lines(reports: Iterable[Report], score_names: Sequence[str]) -> Iterator[str]:
    yield _csv_line([*EXPORT_HEADER, *(SCORE_PREFIX + name for name in score_names)])
    for report in reports:
        values = [getattr(report, field) for field in EXPORT_HEADER]
        yield _csv_line(map(_report_cell, [*values, *map((report.scores or {}).get, score_names)]))


def _csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def _report_cell(value: object) -> str:
    if isinstance(value, str):
        return escaped(value)
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return _table_cell(value)


def _table_cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return defused("; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value))


RECORD_COLUMNS = ("record_title", "record_author", "record_year", "record_subjects", "record_summary", "record_link")
"""For the judge's eyes only. Their names keep an import from taking them for the document."""
SHEET_HEADER = ("query", *RECORD_COLUMNS, "grade", "reporter", "query_id", "document_id", "origin")


def write_sheet(items: Iterable[QueueItem], judge: str | None) -> bytes:
    def row(item: QueueItem) -> list[object]:
        record = item.record
        shown = (record.title, record.author, record.year, record.keywords, record.summary, record.link)
        names = (name and escaped(name) for name in (judge, item.query_id, item.document_id))
        return [escaped(item.query), *shown, None, *names, "staff"]

    return write_table(SHEET_HEADER, map(row, items))
