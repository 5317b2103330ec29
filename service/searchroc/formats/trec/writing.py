"""Reports as TREC qrels, which hold one whole grade for each query and document."""

import hashlib
import json
import math
import re
from collections.abc import Iterable, Iterator

from searchroc.formats.reading import scratch_database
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


def qrels_lines(reports: Iterable[Report]) -> Iterator[str]:
    with scratch_database() as database:
        database.execute("CREATE TABLE answers (topic TEXT, document TEXT, grade INT, by_staff INT, judge, time REAL)")
        database.executemany("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?)", _answers(reports))
        for topic, document, grade in database.execute(_LOWER_MEDIANS):
            yield f"{topic} 0 {document} {grade}\n"
