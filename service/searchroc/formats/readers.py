"""The table of formats: how each is told from its content, since an upload has no name, and what reads it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

from searchroc.errors import InvalidInput
from searchroc.formats.catalogue import dublin_core_documents, json_documents, noting_missing_words, table_documents
from searchroc.formats.marc.binary import binary_marc_documents
from searchroc.formats.marc.text_forms import marc_json_documents, marcxml_documents, mrk_documents
from searchroc.formats.queries.columns import Records
from searchroc.formats.queries.logs import ACCESS_LINE, SOLR_LINE, log_records
from searchroc.formats.queries.records import json_records, queries_from, searched_words
from searchroc.formats.queries.tables import table_records
from searchroc.formats.queries.text import listed_records, text_records
from searchroc.formats.reading import Reading, Rows, numbered_by_record, previewed
from searchroc.formats.reports.json import json_reports, opensearch_reports, quepid_json_reports, rre_reports
from searchroc.formats.reports.rows import noting_clicks
from searchroc.formats.reports.tables import table_reports
from searchroc.formats.trec.qrels import trec_reports
from searchroc.formats.trec.topics import topic_records
from searchroc.formats.upload import Upload
from searchroc.schemas.documents import Document
from searchroc.schemas.files import DocumentImportOptions, ReportImportOptions
from searchroc.schemas.query_sets import NewQuery, QueryImportOptions
from searchroc.schemas.reports import Report

Reader = Callable[[Upload[Any]], Rows[Any]]


@dataclass(frozen=True)
class Format:
    start: bytes | str | None
    """A pattern for how the file begins: bytes for a binary format, and None if `format` must name it."""
    reports: Reader | None = None
    documents: Reader | None = None
    queries: Callable[[Upload[Any]], Records] | None = None
    otherwise: str = ""
    """What to say when the file is sent where it has no reader. It follows "The file is"."""
    counts_records: bool = False
    """Whether a row's number counts records rather than lines."""
    answers_to: tuple[str, ...] = ()
    """Other values of `format` that a file of this format is read under."""


def _containing(start: str, *patterns: str) -> str:
    return f"(?={start})" + "".join(f"(?=(?s:.*?){pattern})" for pattern in patterns)


def _first_lines(pattern: str) -> str:
    """Five lines, or all of a shorter file, have the pattern. A space in it stands for any spaces and tabs."""
    line = pattern.replace(" ", r"[^\S\r\n]+") + r"[^\S\r\n]*(?:[\r\n]\s*|\Z)"
    return rf"(?:{line}){{5}}|(?:{line})+\Z"


def _qrels_reports(upload: Upload[Any]) -> Rows[Report]:
    return trec_reports(upload, None if upload.topics is None else _topics(upload.topics, upload))


def _topics(file: BinaryIO, qrels: Upload[Any]) -> Records:
    """Whatever gives a query set its ids."""
    upload = Upload(file, QueryImportOptions(encoding=qrels.options.encoding), qrels.max_bytes, is_topics=True)
    try:
        yield from query_records(upload)
    except InvalidInput as error:
        raise InvalidInput.at("topics", error.detail) from None
    qrels.reading.notes += upload.reading.notes


_MARC = "made of MARC records. Import it as documents"
_JUDGEMENTS = "made of judgements. Import it as reports"
_LOG = "a log of searches. Import it as searches, or as queries"
_JSON = ("json", "jsonl")

# The first format whose `start` fits is taken.
FORMATS = {
    "xlsx": Format(rb"PK\x03\x04|PK\x05\x06", table_reports, table_documents, table_records, answers_to=("quepid",)),
    "marc": Format(
        rb"(\xef\xbb\xbf)?\s*\d{5}[a-z ][ -~]{6}\d{5}[ -~]{7}\w{3}\d{9}",
        documents=binary_marc_documents,
        otherwise=_MARC,
        counts_records=True,
    ),
    "xls": Format(
        rb"\xd0\xcf\x11\xe0", otherwise="an old Excel (.xls) or password-protected workbook. Save it as xlsx or CSV"
    ),
    "gzip": Format(rb"\x1f\x8b", otherwise="compressed with gzip twice. Unpack it first"),
    "tar": Format(rb"(?s:.{257})ustar[ \x00]", otherwise="a tar archive. Send the file that is in it"),
    "xz": Format(rb"\xfd7zXZ", otherwise="compressed with xz. Unpack it first"),
    "pdf": Format(rb"%PDF-", otherwise="a PDF. Send the table itself, as CSV or xlsx"),
    "sqlite": Format(rb"SQLite format 3", otherwise="an SQLite database. Export its table as CSV"),
    "parquet": Format(rb"PAR1", otherwise="in Parquet format. Save it as CSV or JSON Lines"),
    "mrk": Format(r"=(?:LDR|000) ", documents=mrk_documents, otherwise=_MARC),
    "marc_json": Format(
        _containing(r"[\[{]", r'"leader"\s*:', r'"fields"\s*:\s*\[\s*\{\s*"\w{3}"\s*:'),
        documents=marc_json_documents,
        otherwise=_MARC,
        counts_records=True,
        answers_to=_JSON,
    ),
    "opensearch": Format(
        _containing(r"\{", r'"judgmentRatings"\s*:'),
        opensearch_reports,
        otherwise=_JUDGEMENTS,
        counts_records=True,
        answers_to=_JSON,
    ),
    "rre": Format(
        _containing(r"\{", r'"placeholders"\s*:', r'"relevant_documents"\s*:'),
        rre_reports,
        otherwise=_JUDGEMENTS,
        counts_records=True,
        answers_to=_JSON,
    ),
    "quepid_json": Format(
        _containing(r"\{", r'"(?:queries|query_doc_pairs)"\s*:\s*\[\s*\{', r'"(?:ratings|judgements)"\s*:'),
        quepid_json_reports,
        otherwise=_JUDGEMENTS,
        counts_records=True,
        answers_to=(*_JSON, "quepid"),
    ),
    "json": Format(
        r'\[\s*[{\]]|\{[ \t]*[\r\n]|\[\s*"(?:[^"\\\r\n]|\\.)*+"\s*(?:,|\]\s*\Z)',
        json_reports,
        json_documents,
        json_records,
        counts_records=True,
    ),
    "jsonl": Format(r"\{", json_reports, json_documents, json_records),
    "dublin_core": Format(
        _containing(r"<[?!\w](?!(?s:.*?)(?:control|data)field\b)", r"(?:<dc(?:terms)?:|/oai_dc/|purl\.org/dc/)"),
        documents=dublin_core_documents,
        otherwise="Dublin Core. Import it as documents",
        counts_records=True,
    ),
    "marcxml": Format(
        r"<[?!\w]",
        documents=marcxml_documents,
        queries=topic_records,
        otherwise="XML or HTML. Import MARCXML as documents; save reports as CSV, xlsx or JSON Lines",
        counts_records=True,
    ),
    "beir": Format(
        r'(?i:[",;\t ]*(?:query[-_]id|corpus[-_]id|score)){3}["\t ]*(?:[\r\n]|\Z)',
        _qrels_reports,
        otherwise=_JUDGEMENTS,
        answers_to=("trec",),
    ),
    "trec": Format(
        _first_lines(r"\S+ (?:Q0|[\d.]+) \S+ -?[\d.]+"),
        _qrels_reports,
        queries=topic_records,
        otherwise="TREC qrels, not a catalogue. Import it as reports",
    ),
    "run": Format(
        _first_lines(r"\S+ (?:Q0|0) \S+ \d+ [-+\d.eE]+ \S+(?: \S+)?"),
        otherwise="a TREC run. Store it as a run of a query set, with `searchroc runs import`; "
        "or send the qrels as the file, with this one as `run`, and the `topics`",
    ),
    "access_log": Format(rf"(?:.*\n){{0,4}}?.{{0,400}}?{ACCESS_LINE}", queries=log_records, otherwise=_LOG),
    "solr_log": Format(rf"(?:.*\n){{0,20}}?.{{0,60}}?{SOLR_LINE}", queries=log_records, otherwise=_LOG),
    "csv": Format("", table_reports, table_documents, text_records),
    "tsv": Format(None, table_reports, table_documents, text_records),
    "quepid": Format(None, table_reports),
    "list": Format(None, queries=listed_records),
}
_PREAMBLE = re.compile(r"\s*(?:(?:```|//)[^\r\n]*\s*)*")  # a code fence or a comment, as when text is pasted


def read_reports(
    file: BinaryIO,
    options: ReportImportOptions,
    *,
    topics: BinaryIO | None = None,
    run: BinaryIO | None = None,
    vectors: bool,
    max_bytes: int,
) -> Reading[Report]:
    reading = _read(Upload(file, options, max_bytes, vectors, topics, run), "reports")
    if options.origin != "click":
        reading.rows = noting_clicks(reading.rows, reading)
    return reading


def read_documents(file: BinaryIO, options: DocumentImportOptions, *, max_bytes: int) -> Reading[Document]:
    """Every document has an id."""
    reading = _read(Upload(file, options, max_bytes), "documents")
    reading.rows = noting_missing_words(reading.rows, reading)
    return reading


def read_queries(upload: Upload[Any]) -> Reading[NewQuery]:
    rows = queries_from(query_records(upload), upload.reading)
    upload.reading.rows = numbered_by_record(rows) if upload.reading.format == "json" else rows
    return upload.reading


def query_records(upload: Upload[Any]) -> Records:
    format = _settled_format(upload, "queries")
    return searched_words(format.queries(upload), upload) if format and format.queries else iter(())


def _read(upload: Upload[Any], kind: str) -> Reading[Any]:
    if format := _settled_format(upload, kind):
        rows = getattr(format, kind)(upload)
        upload.reading.rows = previewed(numbered_by_record(rows) if format.counts_records else rows, upload.reading)
    return upload.reading


def _settled_format(upload: Upload[Any], kind: str) -> Format | None:
    """`kind` names the column of the table of formats whose reader is wanted. None for an empty file."""
    reading, stated = upload.reading, upload.options.format
    if (found := format_of(upload)) is None:
        reading.format = stated or "jsonl"  # which is how an empty collection is exported
        reading.note("empty_file", "The file is empty.")
        return None
    is_binary = isinstance(FORMATS[found].start, bytes)
    if stated in FORMATS[found].answers_to:
        stated = found
    if not getattr(FORMATS[found], kind) and (is_binary or stated in (None, found, "trec")):
        raise InvalidInput(f"The file is {FORMATS[found].otherwise}.")
    if is_binary and stated not in (None, found):
        raise InvalidInput.at("format", f"the file is {found}, not {stated}; leave `format` out")
    if upload.topics is not None or upload.run is not None:
        if is_binary or stated not in (None, "trec", "beir"):
            raise InvalidInput("`topics` and `run` go only with TREC qrels. Send this file without them.")
        stated = stated or "trec"
    reading.format = stated or found
    return FORMATS[reading.format]


def format_of(upload: Upload[Any]) -> str | None:
    return _binary_format(upload.file) or _text_format(upload)


def _binary_format(file: BinaryIO) -> str | None:
    file.seek(0)
    head = file.read(512)
    fitting = (name for name, each in FORMATS.items() if isinstance(each.start, bytes) and re.match(each.start, head))
    return next(fitting, None)


def _text_format(upload: Upload[Any]) -> str | None:
    """None for an empty file."""
    head = upload.text.head()
    if not head.strip() and not any(block.strip() for block in upload.text.blocks()):
        return None
    if "\x00" in head[:8]:
        raise InvalidInput(
            "The file is not text in a known encoding. If it is UTF-16 without a byte-order mark, "
            "say `encoding=utf-16-le`; otherwise save it as CSV in UTF-8."
        )
    head = _PREAMBLE.sub("", head, count=1)
    return next(name for name, each in FORMATS.items() if isinstance(each.start, str) and re.match(each.start, head))
