"""A query set and a run as files. The JSON of each imports back unchanged."""

from collections.abc import Iterator

from pydantic_core import to_json

from searchroc.evaluation.query_sets import read_query_set
from searchroc.formats.exports import write_items
from searchroc.schemas.query_sets import SetQuery
from searchroc.service import Service
from searchroc.storage import collections, query_sets, runs
from searchroc.storage.bulk import chunks
from searchroc.storage.query_sets import QueryRow
from searchroc.storage.rows import from_micros
from searchroc.storage.runs import BLOCK, Answer


def query_set_json(service: Service, name: str, set_name: str) -> bytes:
    return read_query_set(service, name, set_name).model_dump_json(include={"queries"}, exclude_none=True).encode()


def query_set_csv(service: Service, name: str, set_name: str) -> bytes:
    return write_items(SetQuery, read_query_set(service, name, set_name).queries)


def run_json(service: Service, name: str, run_id: str) -> Iterator[bytes]:
    """A few queries at a time, since a run may hold millions of results."""
    with service.database.reading() as connection:
        run = runs.find(connection, collections.find(connection, name), run_id)
        queries = query_sets.queries_of(connection, query_sets.by_id(connection, run.set_id))

    def parts() -> Iterator[bytes]:
        yield b'{"engine":%b,"ran_at":%b,"results":[\n' % (to_json(run.engine), to_json(from_micros(run.ran_at)))
        for positions in chunks(range(len(queries)), BLOCK):
            with service.database.reading() as connection:
                answers = runs.answers_of(connection, run, positions)
            results = (to_json(_result(queries[at], answers[at])) for at in positions)
            yield (b",\n" if positions[0] else b"") + b",\n".join(results)
        yield b"\n]}\n"

    return parts()


def _result(query: QueryRow, answer: Answer) -> dict[str, object]:
    absent = [None] * len(answer.ids)
    found = zip(answer.ids, answer.scores or absent, answer.titles or absent, strict=True)
    documents = [_given(id=each, score=score, title=title) for each, score, title in found]
    facts = _given(
        hits=answer.hits, milliseconds=answer.milliseconds, error=answer.error, explanation=answer.explanation
    )
    return _given(query=query.query, query_id=query.query_id, documents=documents) | facts


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}
