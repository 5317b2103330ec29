"""Reports from TREC's or BEIR's qrels, their topics and, optionally, a run."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from searchroc.errors import Fault, InvalidInput
from searchroc.formats.queries.columns import Records
from searchroc.formats.reading import Rows, listed, refusal, scratch_database, shown, validated
from searchroc.formats.reports.rows import Relevance
from searchroc.formats.tables.headers import Fields, Matcher
from searchroc.formats.tables.table import check_header, find_table
from searchroc.formats.tables.values import parse_number
from searchroc.formats.trec.runs import bad_run_line, ranked, run_lines
from searchroc.formats.trec.topics import content_lines
from searchroc.formats.upload import TextFile, Upload
from searchroc.schemas.files import ReportImportOptions
from searchroc.schemas.reports import Report

_BEIR_FIELDS = Fields(
    synonyms={"query_id": "", "document_id": "corpus id", "grade": "score"},
    required=[["query_id"], ["document_id"], ["grade"]],
)
_BEIR_COLUMN = re.compile(r"\bcorpus[-_ ]id\b", re.IGNORECASE)

Row = tuple[int, Report] | Fault
Qrels = Rows[list[str]]
"""Each line's topic, document and grade."""
_HEADERS = {"query_id": "topic", "query": "topic text", "document_id": "document"}
_TABLES = """
    CREATE TABLE topics (id TEXT PRIMARY KEY, text TEXT);
    CREATE TABLE first_judged (topic TEXT PRIMARY KEY, document TEXT);
    CREATE TABLE run (
        topic TEXT, document TEXT, score REAL, line INT, rank INT, judged INT, PRIMARY KEY (topic, document)
    ) WITHOUT ROWID;
"""


def _trec_rows(upload: Upload[ReportImportOptions]) -> Qrels:
    for number, line in content_lines(upload.text):
        if len(parts := line.split()) == 4:
            yield number, [parts[0], parts[2], parts[3]]
        else:
            yield Fault("write `topic 0 document grade` on each line", line=number, value=shown(line))


def _beir_rows(upload: Upload[ReportImportOptions]) -> Qrels:
    matcher = Matcher(_BEIR_FIELDS, upload.options.columns)
    table = find_table(upload, matcher)
    check_header(table, matcher, upload.reading)
    upload.reading.format = "beir"
    fields = ("query_id", "document_id", "grade")
    for row in table.records(upload.reading):
        yield row if isinstance(row, Fault) else (row[0], [str(row[1][field]).strip() for field in fields])


def trec_reports(upload: Upload[ReportImportOptions], topics: Records | None) -> Iterator[Row]:
    if topics is None:
        raise InvalidInput(
            "TREC qrels name their queries only by id. Send the queries' text too, as `topics`: "
            "TREC's topics, a table of ids and queries, or BEIR's queries.jsonl."
        )
    head = upload.text.head().splitlines()
    is_beir = upload.reading.format == "beir" or any(_BEIR_COLUMN.search(line) for line in head if line[:1] != "#")
    with scratch_database() as database:
        index = _Index(database, upload)
        index.load_topics(topics)
        if upload.run is not None:
            index.load_run(upload.text_of(upload.run, "`run`"))
        yield from index.judged(_beir_rows(upload) if is_beir else _trec_rows(upload))
        index.note_if_nothing_is_shared()
        yield from index.retrieved_but_unjudged()


class _Index:
    def __init__(self, database: sqlite3.Connection, upload: Upload[ReportImportOptions]) -> None:
        database.executescript(_TABLES)
        self._execute = database.execute
        self._options = upload.options
        self._reading = upload.reading
        self._engine = upload.options.engine
        self._has_run = False
        self._relevance = Relevance(upload)
        self._topic_text = lru_cache(maxsize=16)(self._look_up_topic)

    def load_topics(self, topics: Records) -> None:
        """A bad topic is never skipped, since it changes other lines' reports."""
        for row in topics:
            if isinstance(row, Fault):
                raise refusal(Fault(row.message, "topics", row.line, value=row.value))
            topic, text = (str(row.cells.get(field, "")).strip() for field in ("query_id", "query"))
            if not (topic and text):
                raise refusal(Fault("a topic needs an id and its text", "topics", row.line, value=shown(topic or text)))
            self._execute("INSERT OR IGNORE INTO topics VALUES (?, ?)", (topic, text))
            if self._look_up_topic(topic) != text:
                raise refusal(Fault("an earlier line has this id; keep one", "topics", row.line, value=shown(topic)))

    def load_run(self, run: TextFile) -> None:
        tag = None
        for number, parts, score in run_lines(run, "run"):
            tag = parts[5]
            try:
                self._execute("INSERT INTO run VALUES (?, ?, ?, ?, 0, 0)", (parts[0], parts[2], score, number))
            except sqlite3.IntegrityError:
                message = "the topic already has this document; keep one of the two lines"
                raise bad_run_line("run", number, parts, message) from None
        if tag is None:
            raise InvalidInput.at("run", "the file is empty; send a run with results, or none")
        for (topic,) in self._execute("SELECT DISTINCT topic FROM run").fetchall():
            ids, scores = zip(*self._execute("SELECT document, score FROM run WHERE topic = ?", (topic,)), strict=True)
            for rank, (document, _) in enumerate(ranked(ids, scores), 1):
                self._execute("UPDATE run SET rank = ? WHERE topic = ? AND document = ?", (rank, topic, document))
        self._engine = self._engine or tag
        self._has_run = True

    def judged(self, qrels: Qrels) -> Iterator[Row]:
        for row in qrels:
            if isinstance(row, Fault):
                yield row
                continue
            number, (topic, document, written) = row
            self._execute("INSERT OR IGNORE INTO first_judged VALUES (?, ?)", (topic, document))
            try:
                grade = parse_number(written)
            except ValueError:
                self._ranking(topic, document, judged=True)
                yield Fault("write a number, such as 0 or 2", "grade", number, "grade", shown(written))
                continue
            ranking = self._ranking(topic, document, judged=grade >= 0)
            if grade < 0:
                self._reading.unjudged += not ranking  # a retrieved one is dealt with after the qrels
            elif judgement := self._relevance.of(number, {"grade": written}, {}):
                yield self._report(number, topic, document, relevant=judgement[0], grade=grade, **ranking)

    def note_if_nothing_is_shared(self) -> None:
        """Ids that are spelt differently in the run and the qrels would pass for an engine that finds nothing."""
        if not self._has_run or self._execute("SELECT 1 FROM run WHERE judged").fetchone():
            return
        shared = self._execute("SELECT 1 FROM run JOIN first_judged USING (topic)").fetchone()
        column = "document" if shared else "topic"
        in_run, in_qrels = (
            listed(each for (each,) in self._execute(f"SELECT DISTINCT {column} FROM {table} LIMIT 3"))
            for table in ("run", "first_judged")
        )
        self._reading.note(
            "unmatched_ids",
            f"The run and the qrels share no {column} id, so the engine seems to find nothing relevant. "
            f"The run has {in_run}, and the qrels have {in_qrels or 'none'}. Spell the ids alike, and import again.",
        )

    def retrieved_but_unjudged(self) -> Iterator[Row]:
        unjudged = self._execute("SELECT line, topic, document, score, rank FROM run WHERE NOT judged")
        for number, topic, document, score, rank in unjudged:
            if self._options.unjudged == "skip":
                self._reading.unjudged += 1
                continue
            row = self._report(number, topic, document, relevant=False, score=score, rank=rank)
            yield replace(row, message=f"in `run`, {row.message}") if isinstance(row, Fault) else row

    def _ranking(self, topic: str, document: str, *, judged: bool) -> dict[str, object]:
        """The score and rank of a pair, if the run retrieved it. `judged` marks the pair as having a judgement."""
        pair = (topic, document)
        found = self._execute("SELECT score, rank FROM run WHERE topic = ? AND document = ?", pair)
        if (ranking := found.fetchone()) is None:
            return {}
        if judged:
            self._execute("UPDATE run SET judged = 1 WHERE topic = ? AND document = ?", pair)
        return {"score": ranking[0], "rank": ranking[1]}

    def _look_up_topic(self, topic: str) -> str | None:
        found = self._execute("SELECT text FROM topics WHERE id = ?", (topic,)).fetchone()
        return str(found[0]) if found else None

    def _report(self, number: int, topic: str, document: str, **fields: object) -> Row:
        if (query := self._topic_text(topic)) is None:
            return Fault("`topics` has no such id; add it there", "query_id", number, "topic", shown(topic))
        fields.update(query=query, query_id=topic, document_id=document, engine=self._engine, from_run=self._has_run)
        fields.update(origin=self._options.origin, max_grade=self._options.max_grade)
        return validated(Report, number, fields, _HEADERS)
