"""Asks an engine a set's queries, and gives up on one that answers none."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from pydantic import ValidationError

from searchroc.engines.answers import UNSTORABLE, Answer, QueryFailed, Unreadable
from searchroc.engines.engine import Engine
from searchroc.engines.explaining import explain
from searchroc.engines.transport import Transport
from searchroc.errors import SearchrocError, TryLater
from searchroc.schemas.query_sets import SetQuery
from searchroc.schemas.runs import QueryResult
from searchroc.wording import counted

FIRST_QUERIES = 10
BATCH_QUERIES = 100
_ERROR_CHARACTERS = 400
_TITLE_CHARACTERS = 500


class RunAbandoned(SearchrocError):
    code = "run_abandoned"


@dataclass(frozen=True, slots=True)
class Outcome:
    result: QueryResult
    failure: type[QueryFailed] | None = None


def ask_all(engine: Engine, queries: Sequence[SetQuery], depth: int) -> Generator[QueryResult]:
    """A result for each query, in order. They go in batches, so that a hopeless run ends after a few requests."""
    edges = [0, *range(FIRST_QUERIES, len(queries), BATCH_QUERIES), len(queries)]
    has_read_a_document = False
    with closing(Transport(engine)) as transport, ThreadPoolExecutor(engine.concurrency) as threads:
        try:
            for start, end in pairwise(edges):
                batch = []
                for outcome in threads.map(partial(ask, engine, transport, depth), queries[start:end]):
                    batch.append(outcome)
                    has_read_a_document = has_read_a_document or bool(outcome.result.documents)
                    yield outcome.result
                _stop_if_hopeless(batch, start == 0, has_read_a_document)
        finally:
            transport.stop_waiting()
            threads.shutdown(cancel_futures=True)


def ask_one(engine: Engine, query: SetQuery, depth: int) -> QueryResult:
    with closing(Transport(engine)) as transport:
        return ask(engine, transport, depth, query).result


def _stop_if_hopeless(batch: list[Outcome], is_first: bool, has_read_a_document: bool) -> None:
    failures = [each for each in batch if each.failure]
    unreadable = [each for each in batch if each.failure is Unreadable]
    if is_first and len(failures) == len(batch):
        finding = f"the first {len(batch)} queries all failed" if len(batch) > 1 else "the only query failed"
    elif not has_read_a_document and len(unreadable) >= FIRST_QUERIES / 2:
        # An empty answer reads well even with a wrong `id`, so it proves nothing.
        finding, failures = "no result could be read from the engine's answers", unreadable
    elif len(batch) == BATCH_QUERIES and len(failures) == len(batch):
        finding = f"the engine stopped answering: {BATCH_QUERIES} queries in a row failed"
    else:
        return
    example = failures[0].result
    raise RunAbandoned(f"{finding}. For {example.query!r}: {example.error}")


def ask(engine: Engine, transport: Transport, depth: int, query: SetQuery) -> Outcome:
    try:
        content, milliseconds = transport.fetch(*engine.request.fill(query.query, depth))
        result = _result(query, engine.read(content), depth, milliseconds)
        if engine.explains:
            with suppress(QueryFailed, TryLater):
                result.explanation = explain(engine, transport, query.query, depth)
        return Outcome(result)
    except QueryFailed as failure:
        # Hidden before it is cut, since half a secret would not be recognised.
        error = " ".join(UNSTORABLE.sub("", engine.secrets.hide(str(failure))).split())
        error = error if len(error) <= _ERROR_CHARACTERS else error[:_ERROR_CHARACTERS] + "…"
        return Outcome(QueryResult(query=query.query, query_id=query.query_id, error=error), type(failure))


def _result(query: SetQuery, answer: Answer, depth: int, milliseconds: float) -> QueryResult:
    documents = answer.documents[:depth]
    if answer.hits and not documents:
        raise Unreadable(f"the engine counts {counted(answer.hits, 'hit')}, but its answer lists none")
    ranks: dict[str, int] = {}
    for rank, document in enumerate(documents, 1):
        if (earlier := ranks.setdefault(document["id"], rank)) != rank:
            raise Unreadable(
                f"the document {document['id']!r} is repeated, as results {earlier} and {rank}; "
                "`id` must name a field that differs for every record"
            )
        if title := document["title"]:
            document["title"] = UNSTORABLE.sub("", title[:_TITLE_CHARACTERS])
    measured = {"documents": documents, "hits": answer.hits, "milliseconds": round(milliseconds, 1)}
    try:
        return QueryResult.model_validate({"query": query.query, "query_id": query.query_id} | measured)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Unreadable(f"what `{fault['loc'][-1]}` finds cannot be stored: {fault['msg']}") from None
