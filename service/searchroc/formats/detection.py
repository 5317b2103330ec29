"""Tells a file's format from its content, since an upload has no name."""

import re
from typing import BinaryIO

from searchroc.errors import InvalidInput
from searchroc.formats.text import TextFile

_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old Excel (.xls) or password-protected workbook. Save it as plain xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"\xfd7zXZ": "compressed with xz. Unpack it first",
    b"%PDF-": "a PDF. Send the table itself, as CSV or xlsx",
    b"SQLite format 3": "an SQLite database. Export its table as CSV",
    b"PAR1": "in Parquet format. Save it as CSV or JSON Lines",
}
_MARC_LEADER = re.compile(rb"(\xef\xbb\xbf)?\s*\d{5}[a-z ][ -~]{6}\d{5}[ -~]{7}\w{3}\d{9}")
_PREAMBLE = re.compile(r"\s*(?:(?:```|//)[^\r\n]*\s*)*")
_JSON_DOCUMENT = re.compile(r"\[\s*[{\]]|\{[ \t]*[\r\n]")
_QRELS_LINE = re.compile(r"\S+\s+(?:Q0|[\d.]+)\s+\S+\s+-?[\d.]+")
_RUN_LINE = re.compile(r"\S+\s+(?:Q0|0)\s+\S+\s+\d+\s+[-+\d.eE]+\s+\S+")


def binary_format(file: BinaryIO) -> str | None:
    """`xlsx`, `marc`, or None for what may be text."""
    file.seek(0)
    start = file.read(64)
    for signature, advice in _UNREADABLE.items():
        if start.startswith(signature):
            raise InvalidInput(f"The file is {advice}.")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "xlsx"
    return "marc" if _MARC_LEADER.match(start) else None


def text_format(text: TextFile) -> str:
    """`empty`, `jsonl`, `json`, `xml`, `trec`, `run`, or else `csv`, whatever its separator."""
    head = text.head()
    if not head.strip() and not any(block.strip() for block in text.blocks()):
        return "empty"
    if "\x00" in head[:8]:
        raise InvalidInput(
            "The file is not text in a known encoding. If it is UTF-16 without a byte-order mark, "
            "say `encoding=utf-16-le`; otherwise save it as CSV in UTF-8."
        )
    body = _PREAMBLE.sub("", head, count=1)
    if _JSON_DOCUMENT.match(body):
        return "json"
    if body.startswith("{"):
        return "jsonl"
    if re.match(r"<[?!\w]", body):
        return "xml"
    first_lines = [line.strip() for line in body.splitlines()[:5] if line.strip()]
    for name, pattern in (("trec", _QRELS_LINE), ("run", _RUN_LINE)):
        if first_lines and all(pattern.fullmatch(line) for line in first_lines):
            return name
    return "csv"
