"""TREC topics: an id and its text on each line, or between tags."""

import html
import re
from collections.abc import Iterator
from typing import Any

from searchroc.errors import Fault, InvalidInput
from searchroc.formats import bounds
from searchroc.formats.queries.columns import Record, Records
from searchroc.formats.reading import listed, shown
from searchroc.formats.upload import TextFile, Upload, too_long

_HEADERS = {"query_id": "topic", "query": "topic text"}
# The Terabyte and Million Query tracks put a colon after the id, and in 2009 a priority and another colon.
WITH_COLON = re.compile(r"(\d{1,12}):(?:[1-4]:(?!\d\d\b))?(.*\S.*)")
_QUOTED = re.compile(r'"([^"]*)"\t"(.*)"')
_QRELS = re.compile(r"\s*(?:\S+[ \t]+Q?0[ \t]+\S+[ \t]+-?\d+[ \t]*(?:[\r\n]+|\Z)){2}")
_START = re.compile(r"(?=<top(?:ic)?[\s>])", re.IGNORECASE)
# The older topics are SGML, whose tags are never closed, so no XML parser reads them.
_NUMBER = re.compile(r"""<num>\s*+(?:Number:\s*+)?([^\s<]+)|\b(?:number|id)=["']([^"'<]+)""", re.IGNORECASE)
_TEXT = re.compile(r"<(?:title|query)>\s*+(?:Topic:)?([^<]*)", re.IGNORECASE)


def content_lines(text: TextFile) -> Iterator[tuple[int, str]]:
    """Without blank lines and comments."""
    for number, line in text.lines():
        if (content := line.strip()) and not content.startswith("#"):
            yield number, content


def topic_records(upload: Upload[Any]) -> Records:
    upload.reading.format = "trec"
    head = upload.text.head()
    if _QRELS.match(head):
        raise InvalidInput("The file is TREC qrels, which are judgements. The queries are in the topics file.")
    if not head.lstrip().startswith("<"):
        return _on_lines(upload)
    if not _START.search(head):
        raise InvalidInput(
            "The file is XML or HTML, but holds no TREC topics. If it is a catalogue, import it as documents. "
            "Save queries as CSV, or say `format=list` if it has one on each line."
        )
    return _between_tags(upload.text)


def _on_lines(upload: Upload[Any]) -> Records:
    example = ""
    for number, content in content_lines(upload.text):
        if found := _QUOTED.fullmatch(content):
            parts = [part.replace('""', '"') for part in found.groups()]
        elif "\t" not in content and (found := WITH_COLON.fullmatch(content)):
            parts = list(found.groups())
        else:
            topic, *rest = content.split(maxsplit=1)  # a space may stand for the first tab
            parts = [topic, *(part for text in rest for part in text.split("\t"))]
        if len(parts) < 2:
            yield Fault("write a topic's id, a tab and its text on each line", line=number, value=shown(content))
        else:
            if len(parts) > 2 and not example:
                example = f"Line {number}, {listed([content])}, gave the query {listed(parts[1:2])}."
            yield Record(number, {"query_id": parts[0], "query": parts[1]}, _HEADERS)
    if example:
        upload.reading.note("ignored_columns", f"The topics' further columns were left out. {example}")


def _between_tags(text: TextFile) -> Records:
    start, parts, characters = 0, list[str](), 0
    for number, line in text.lines():
        rest_of_last, *begun = _START.split(line)
        parts.append(rest_of_last)
        if (characters := characters + len(line)) > bounds.RECORD_CHARACTERS:
            raise too_long(f"The topic at line {start}")
        for part in begun:
            if start:
                yield _topic(start, "".join(parts))
            start, parts, characters = number, [part], len(part)
    yield _topic(start, "".join(parts))


def _topic(line: int, source: str) -> Record | Fault:
    number, text = _NUMBER.search(source), _TEXT.search(source)
    if not (number and text):
        return Fault("a topic needs a number, and a <title> or <query>", line=line, value=shown(source))
    # Topic 051 is 51 in its qrels and runs.
    query_id = re.sub(r"^0+(?=\d+$)", "", number[1]) if number[1] else number[2]
    return Record(line, {"query_id": query_id, "query": html.unescape(" ".join(text[1].split()))}, _HEADERS)
