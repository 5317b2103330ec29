"""`searchroc explain`: why a query's results rank as they do, and why a record is not among them."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from searchroc import limits
from searchroc.cli import calling
from searchroc.cli.calling import Client
from searchroc.cli.printing import exit_if_json, say, say_notes, say_table
from searchroc.cli.run import NO_EXPLANATION, engine_file_argument, set_option
from searchroc.schemas.base import Note, Output
from searchroc.schemas.documents import Diagnosis, RecordMatch
from searchroc.schemas.query_sets import QueryText
from searchroc.schemas.runs import BOOST, OTHER, ScorePart
from searchroc.wording import counted, score_rows

if TYPE_CHECKING:
    from searchroc.engines.engine import Engine
    from searchroc.engines.transport import Transport

_OTHERS_DEPTH = 100  # VuFind and Blacklight give no more
_MOST_WORDS = 30  # each is a request
_NAMES_A_FIELD = re.compile(r"\w:\S|CombinedField")
_WORD = re.compile(r"(?:\w+:(?=\w))?\w+(?:['’.-]\w+)*\*?")


class Result(Output):
    id: str
    title: str | None = None
    rank: int | None = None
    score: float | None = None
    parts: list[ScorePart] = []  # noqa: RUF012
    catalogue: RecordMatch | None = None


class SoughtRecord(Result):
    held: bool | None = None
    """By the engine. Null if it cannot be asked."""
    filtered_out: bool = False
    words: dict[str, list[str] | None] = {}  # noqa: RUF012
    """The engine's fields in which each word of the query matches. Null for a word that the engine ignores."""


class Explained(Output):
    query: str
    parsed_query: str | None = None
    hits: int | None
    looked_at: int
    """How many results were read."""
    results: list[Result]
    record: SoughtRecord | None = None
    diagnosis: Diagnosis | None = None
    notes: list[Note] = []  # noqa: RUF012


@click.command()
@click.argument("collection")
@engine_file_argument
@click.argument("query")
@click.option("--record", metavar="ID", help="Explain this record, which may rank low or be missing.")
@set_option
@calling.as_json
@calling.service(default_timeout=120)
def explain(
    client: Client,
    collection: str,
    engine_file: Path,
    query: str,
    record: str | None,
    changes: dict[str, str],
    as_json: bool,
) -> None:
    """Show why a query's results rank as they do.

    Solr and OpenSearch tell how they parsed QUERY, and what share of each score each field and word gave. For other
    engines, it shows where the catalogue has the words. Nothing is stored.
    """
    from searchroc.engines.answers import QueryFailed
    from searchroc.engines.engine import load_engine
    from searchroc.engines.transport import Transport

    query = calling.valid_text("QUERY", query, QueryText)
    engine = load_engine(engine_file, changes)
    with closing(Transport(engine)) as transport:
        matches = client.matches(collection, query, id=record)
        try:
            answer = _ask(engine, transport, query, record)
        except QueryFailed as failure:
            raise click.ClickException(f"the query {query!r} failed: {engine.secrets.hide(str(failure))}") from None
        answer.notes += matches.notes
        answer.diagnosis = None if answer.looked_at else matches.diagnosis
        for result in [answer.record] if answer.record else answer.results:
            result.catalogue = next(iter(client.matches(collection, query, id=result.id).items), None)
    exit_if_json(as_json, answer)
    _show(answer)


def _ask(engine: "Engine", transport: "Transport", query: str, record: str | None) -> Explained:
    from searchroc.engines import explaining
    from searchroc.engines.answers import Answer

    def found_by(engine: "Engine", depth: int = limits.EXPLAINED_RESULTS) -> Answer:
        return engine.read(transport.fetch(*engine.request.fill(query, depth))[0])

    explains = engine.request.kind in explaining.EXPLAINING_KINDS
    depth = limits.EXPLAINED_RESULTS if record is None else limits.RUN_DEPTH if explains else _OTHERS_DEPTH
    found = found_by(engine, depth)
    ranked = [Result(**each, rank=rank) for rank, each in enumerate(found.documents[:depth], 1)]
    answer = Explained(query=query, hits=found.hits, looked_at=len(ranked), results=ranked[: limits.EXPLAINED_RESULTS])
    if record is not None:
        listed = next((dict(each) | {"held": True} for each in ranked if each.id == record), {"id": record})
        answer.record = SoughtRecord(**listed)
    if not explains:
        answer.notes.append(Note(code="not_explained", message=NO_EXPLANATION))
        return answer
    explanation = explaining.explain(engine, transport, query, depth)
    answer.parsed_query = explanation.parsed_query
    for result in answer.results:
        result.parts = explanation.parts.get(result.id, [])
    if not (sought := answer.record):
        return answer

    held = found_by(explaining.narrowed(engine, sought.id, bare=True, any_query=True)).documents
    sought.title = next((each["title"] for each in held if each["id"] == sought.id), sought.title)
    sought.held = sought.held or any(each["id"] == sought.id for each in held)
    if sought.held:
        alone, bare = explaining.narrowed(engine, sought.id), explaining.narrowed(engine, sought.id, bare=True)
        own = explaining.explain(alone, transport, query, depth).parts
        sought.parts = own.get(sought.id, [])
        score = sum(part.score for part in sought.parts)
        if sought.score is None and sought.id in own:
            sought.score = score
        elif sought.score and not math.isclose(sought.score, score, rel_tol=1e-4):
            # Alone it is the first result, and so gets a reranking that its real place may not.
            sought.parts.append(ScorePart(field=OTHER, words="not reranked at this rank", score=sought.score - score))
        sought.filtered_out = sought.id not in own and bool(found_by(bare).documents)
        # Each word alone, since only the engine knows what its stemming and synonyms make of it.
        words = [word for word in dict.fromkeys(_WORD.findall(query)) if word not in ("AND", "OR", "NOT")]
        for word in words[:_MOST_WORDS]:
            of_word = explaining.explain(bare, transport, word, depth)
            fields = [part.field for part in of_word.parts.get(sought.id, []) if part.field != BOOST]
            if sought.id in of_word.parts:
                sought.words[word] = list(dict.fromkeys(fields)) or [OTHER]
            else:
                sought.words[word] = [] if _NAMES_A_FIELD.search(of_word.parsed_query) else None
    return answer


def _show(answer: Explained) -> None:
    hits = answer.looked_at if answer.hits is None else answer.hits
    say(f"The engine found {counted(hits, 'record') if hits else 'nothing'} for {answer.query!r}.")
    if answer.parsed_query:
        say(f"It searched for: {answer.parsed_query}")
    for result in [answer.record] if answer.record else answer.results:
        say()
        title = result.title or (result.catalogue and result.catalogue.title) or "(no title)"
        score = "" if result.score is None else f", score {result.score:.4g}"
        say(f"{f'{result.rank}. ' if result.rank else ''}{title} [{result.id}]{score}")
        say_table([("", *row) for row in score_rows(result.parts)], right={1})
        if isinstance(result, SoughtRecord):
            say(_standing(result, answer.looked_at, hits))
            where = {word: ", ".join(each) or "no match" for word, each in result.words.items() if each is not None}
            say_table([("", word, where.get(word, "ignored by the engine")) for word in result.words])
        if answer.record or answer.parsed_query is None:
            say(f"   {_in_catalogue(result.catalogue)}")
    for line in _diagnosis_lines(answer.diagnosis or Diagnosis()):
        say(line)
    say_notes(answer.notes)


def _standing(record: SoughtRecord, looked_at: int, hits: int) -> str:
    if record.rank:
        return f"It is at rank {record.rank:,}."
    if record.held is False:
        return "The engine does not hold this record. Check its id, and that it was indexed."
    if record.filtered_out:
        return "It matches the query, but a filter in the search leaves it out."
    if record.held and record.score is None:
        return "The engine holds it, but it does not match the query."
    return f"It is not among the first {looked_at:,} results." if hits > looked_at else "It is not among the results."


def _in_catalogue(match: RecordMatch | None) -> str:
    if match is None:
        return "The catalogue lacks this record."
    places = [f"{field} matches {', '.join(words)}" for field, words in match.fields.items()]
    places += [f"nothing matches {', '.join(match.missing)}"] if match.missing else []
    return f"In the catalogue, {'; '.join(places) or 'no word of the query counts'}."


def _diagnosis_lines(diagnosis: Diagnosis) -> Iterator[str]:
    if diagnosis.cause == "missed":
        fit = "come near" if any(record.missing for record in diagnosis.records) else "have all the words"
        yield f"It missed these records, which {fit}. --record ID shows why."
    elif diagnosis.cause == "misspelt":
        yield f"The query looks misspelt: {diagnosis.corrected!r} would find these records."
    elif diagnosis.cause:
        lacking = ", ".join(diagnosis.unknown_words) or "all the words"
        yield f"No record in the catalogue has {lacking}." + (" This one comes nearest." if diagnosis.records else "")
    yield from (f"   {record}" for record in diagnosis.records)
