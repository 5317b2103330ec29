"""A TREC run: its lines, and one ranking for each topic."""

import math
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from searchroc import limits
from searchroc.errors import Fault, InvalidInput, LimitExceeded
from searchroc.formats.reading import listed, refusal, shown
from searchroc.formats.upload import TextFile

_RUN_LINE = re.compile(r"\s*\S+\s+\S+\s+\S+\s+[-+]?\d")
_CELLS = re.compile(r"[,;|\t]")


class Ranking(NamedTuple):
    line: int
    """The first that names the topic."""
    topic: str
    ids: list[str]
    scores: list[float]


@dataclass(slots=True)
class _Topic:
    """A topic's lines may stand anywhere, so all are held; in this form they take less room than the file."""

    line: int
    ids: bytearray = field(default_factory=bytearray)
    scores: "array[float]" = field(default_factory=lambda: array("d"))


def run_lines(text: TextFile, file: str | None = None) -> Iterator[tuple[int, list[str], float]]:
    """Each line's number, fields and score. A bad line is never skipped, since it would move other documents up.

    As trec_eval does, it ignores what follows the tag. `file` names the run among the files of one upload.
    """
    first_tag = None
    for number, line in text.lines():
        if not (parts := line.split()) or parts[0].startswith("#"):
            continue
        if first_tag is None and not _RUN_LINE.match(line) and _CELLS.search(line):
            message = "the file is a table, not a TREC run; write `topic Q0 document rank score tag` on each line"
            raise bad_run_line(file, number, parts, message)
        if len(parts) < 6:
            qrels = "this looks like qrels, which are judgements. In a run, " if len(parts) == 4 else ""
            raise bad_run_line(file, number, parts, f"{qrels}write `topic Q0 document rank score tag` on each line")
        try:
            score = float(parts[4])
        except ValueError:
            score = math.nan
        if not math.isfinite(score):
            message = f"the score {shown(parts[4])!r} is no number; write `topic Q0 document rank score tag`"
            raise bad_run_line(file, number, parts, message)
        if parts[5] != (first_tag := first_tag or parts[5]):
            message = f"the tags {listed([first_tag, parts[5]])} differ; import each run on its own"
            raise bad_run_line(file, number, parts, message)
        yield number, parts, score


def trec_rankings(text: TextFile) -> tuple[str, Iterator[Ranking]]:
    """The run's tag, and its rankings."""
    topics: dict[str, _Topic] = {}
    tag = None
    for count, (number, parts, score) in enumerate(run_lines(text), 1):
        check_run_size(count)
        name, document, tag = parts[0], parts[2], parts[5]
        if len(document) > limits.ID_CHARACTERS or not document.isprintable():
            message = f"a document's id has no control characters, and a limit of {limits.ID_CHARACTERS} characters"
            raise bad_run_line(None, number, parts, message)
        topic = topics.get(name) or topics.setdefault(name, _Topic(number))
        if len(topics) > limits.SET_QUERIES:
            raise LimitExceeded(f"line {number}: the run has more topics than the limit of {limits.SET_QUERIES:,}")
        if len(topic.scores) == limits.RUN_DEPTH:
            raise LimitExceeded(
                f"line {number}: topic {shown(name)!r} has more than the limit of {limits.RUN_DEPTH:,} results"
            )
        topic.ids += f"{document} ".encode()
        topic.scores.append(score)
    if tag is None:
        raise InvalidInput("The file is empty; a run has `topic Q0 document rank score tag` on each line.")
    return tag, (_ranking(name, topics.pop(name)) for name in list(topics))


def check_run_size(results: int) -> None:
    if results > limits.RUN_RESULTS:
        raise LimitExceeded(
            f"the run has more than the limit of {limits.RUN_RESULTS:,} results; keep fewer for each query"
        )


def bad_run_line(file: str | None, number: int, parts: list[str], message: str) -> InvalidInput:
    return refusal(Fault(message, field=file, line=number, value=shown(" ".join(parts))))


def ranked(ids: Sequence[str], scores: Sequence[float]) -> list[tuple[str, float]]:
    """As trec_eval, which ignores the rank column: by score in single precision and then by id, both descending."""
    return [each[1:] for each in sorted(zip(array("f", scores), ids, scores, strict=True), reverse=True)]


def _ranking(name: str, topic: _Topic) -> Ranking:
    results = ranked(topic.ids.decode().split(), topic.scores)
    return Ranking(topic.line, name, [document for document, _ in results], [score for _, score in results])
