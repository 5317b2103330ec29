"""Storing, finding, accepting and removing runs."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.errors import Conflict, Fault, InvalidInput, NotFound, suggestion
from searchroc.evaluation.query_sets import Faults, QueryIndex, position_in
from searchroc.formats.trec.runs import check_run_size
from searchroc.schemas.base import Note
from searchroc.schemas.runs import (
    BY_ID,
    NewRun,
    QueryResult,
    Retire,
    Retirement,
    RunList,
    RunListOptions,
    RunReceipt,
    RunSummary,
)
from searchroc.service import Service
from searchroc.storage import collections, imports, query_sets, runs
from searchroc.storage.query_sets import QueryRow, SetRow
from searchroc.storage.rows import MICROS_A_DAY, from_micros, now_micros, to_micros
from searchroc.storage.runs import Answer, PackedRun, RunPacker, RunRow
from searchroc.wording import counted

_PREVIEWED = 5


class RunBuilder:
    def __init__(self, query_set: SetRow, queries: list[QueryRow], *, skip_unknown: bool = False) -> None:
        self.query_set = query_set
        self.packer = RunPacker(query_set.size)
        self.first: list[tuple[QueryRow, Answer]] = []
        self._queries, self._index = queries, QueryIndex(queries)
        self._skip_unknown = skip_unknown
        self._unknown = self._results = 0
        self._faults = Faults()

    def add_results(self, results: Iterable[QueryResult]) -> None:
        for number, result in enumerate(results):
            self.add(result.query, result.query_id, _as_answer(result), Fault("", field=f"results[{number}]"))

    def add(self, query: str | None, query_id: str | None, answer: Answer, place: Fault) -> None:
        """`place` says where the answer stands, in case something is wrong with it."""
        if self._skip_unknown and not self._index.find(query, query_id):
            self._unknown += 1
            return
        try:
            position = position_in(self._index, self.query_set.name, query, query_id)
            self._check(position, answer, f"the query {query or query_id!r:.100}")
        except InvalidInput as error:
            self._faults.add(replace(place, message=error.detail))
            return
        self._results += len(answer.ids) + sum(
            map(len, answer.explanation["parts"].values() if answer.explanation else ())
        )
        check_run_size(self._results)
        self.packer.add(position, answer)
        if len(self.first) < _PREVIEWED:
            self.first.append((self._queries[position], answer))

    def finish(self) -> list[Note]:
        """Refuses the run if any answer was bad."""
        self._faults.fail_if_any()
        notes, size = [], self.query_set.size
        if self._unknown and not len(self.packer):
            raise InvalidInput(f"none of the run's queries is in the set {self.query_set.name!r}. Nothing was stored")
        if self._unknown:
            message = f"Left out, as not in the set: the results of {counted(self._unknown, 'query', 'queries')}."
            notes.append(Note(code="queries_left_out", message=message))
        if left_out := size - len(self.packer):
            message = f"The run leaves out {left_out:,} of the set's {size:,} queries. They count as empty."
            notes.append(Note(code="queries_left_out", message=message))
        return notes

    def _check(self, position: int, answer: Answer, named: str) -> None:
        if position in self.packer:
            raise InvalidInput(f"{named} is repeated; give each query one result")
        if len(set(answer.ids)) < len(answer.ids):
            repeated = Counter(answer.ids).most_common(1)[0][0]
            raise InvalidInput(f"the document {repeated!r} is repeated in the ranking for {named}; give it once")


def _as_answer(result: QueryResult) -> Answer:
    scores = [document.get("score") for document in result.documents]
    titles = [document.get("title") for document in result.documents]
    return Answer(
        ids=[document["id"] for document in result.documents],
        scores=scores if any(score is not None for score in scores) else None,
        titles=titles if any(titles) else None,
        hits=result.hits,
        milliseconds=result.milliseconds,
        error=result.error,
        explanation=result.explanation.model_dump(exclude_none=True) if result.explanation else None,
    )


def post_run(service: Service, name: str, set_name: str, new: NewRun, caller: Caller = LOCAL_OPERATOR) -> RunReceipt:
    answers = RunBuilder(*load_set(service, name, set_name))
    answers.add_results(new.results)
    notes, packed = answers.finish(), answers.packer.packed()
    run, import_id = store_run(service, name, answers.query_set, packed, new, key_id=caller.key_id, format="json")
    return RunReceipt(**dict(run), import_id=import_id, notes=notes)


def list_runs(service: Service, name: str, set_name: str, options: RunListOptions) -> RunList:
    with service.database.reading() as connection:
        query_set = query_sets.find(connection, collections.find(connection, name), set_name)
        found, engines = (
            runs.find_all(connection, query_set, options.engine),
            runs.count_by_engine(connection, query_set),
        )
    by_engine: dict[str, list[RunRow]] = {}
    for run in found:
        by_engine.setdefault(run.engine, []).append(run)
    accepted = {runs.accepted_among(each, query_set) for each in by_engine.values()}
    return RunList(items=[_described(query_set, run, engines, accepted=run in accepted) for run in reversed(found)])


def accept_run(service: Service, name: str, run_id: str) -> RunSummary:
    with service.database.writing() as connection:
        run = runs.find(connection, collections.find(connection, name, lock=True), run_id)
        query_set = query_sets.by_id(connection, run.set_id)
        runs.accept(connection, query_set, run)
        return summary_of(connection, query_set, run)


def retire_engine(service: Service, name: str, asked: Retire) -> Retirement:
    with service.database.writing() as connection:
        collection = collections.find(connection, name, lock=True)
        if not (count := runs.retire(connection, collection, asked.engine, retired=asked.retired)):
            advice = suggestion(asked.engine, engines) if (engines := runs.engines_of(connection, collection)) else ""
            raise NotFound(f"collection {name!r} has no run of an engine {asked.engine!r}. {advice}".strip())
    return Retirement(**dict(asked), runs=count)


def delete_run(service: Service, name: str, run_id: str) -> None:
    with service.database.deleting() as connection:
        runs.remove(connection, runs.find(connection, collections.find(connection, name, lock=True), run_id))


def run_named(connection: Connection, query_set: SetRow, engine_or_id: str) -> RunRow:
    """The latest run of this engine, or else the run with this id, which may follow `id:`."""
    found = runs.find_all(connection, query_set)
    by_id = [run for run in found if engine_or_id in (run.id, BY_ID + run.id)]
    matches = [run for run in found if run.engine == engine_or_id] or by_id
    if matches:
        return matches[-1]
    engines = sorted({run.engine for run in found})
    advice = suggestion(engine_or_id, engines) if engines else "It has no runs yet; make one with `searchroc run`."
    raise NotFound(f"the query set {query_set.name!r} has no engine or run {engine_or_id!r}. {advice}")


def summary_of(connection: Connection, query_set: SetRow, run: RunRow) -> RunSummary:
    accepted = runs.accepted_among(runs.find_all(connection, query_set, run.engine), query_set)
    engines = runs.count_by_engine(connection, query_set)
    return _described(query_set, run, engines, accepted=accepted is not None and accepted.seq == run.seq)


def load_set(service: Service, name: str, set_name: str) -> tuple[SetRow, list[QueryRow]]:
    with service.database.reading() as connection:
        query_set = query_sets.find(connection, collections.find(connection, name), set_name)
        return query_set, query_sets.queries_of(connection, query_set)


def time_of_run(ran_at: datetime | None) -> int:
    """Never later than now, or it would stay its engine's latest and hide a fault. A clock may be a time zone ahead."""
    now = now_micros()
    if ran_at is not None and to_micros(ran_at) > now + MICROS_A_DAY:
        raise InvalidInput.at("ran_at", f"{ran_at:%Y-%m-%d} is in the future; give the time when the engine was asked")
    return now if ran_at is None else min(now, to_micros(ran_at))


def store_run(
    service: Service, name: str, query_set: SetRow, packed: PackedRun, heading: NewRun, **described: str | None
) -> tuple[RunSummary, int]:
    """`heading` gives all but the results, and `described` what the list of imports shows. Gives the import's id."""
    ran_at = time_of_run(heading.ran_at)
    with service.database.writing() as connection:
        collection = collections.find(connection, name, lock=True)
        if query_sets.find(connection, collection, query_set.name).id != query_set.id:
            raise Conflict(f"the query set {query_set.name!r} was replaced while this run was read; run it again")
        entry = imports.begin(
            connection, collection, "run", None, query_set=query_set.name, engine=heading.engine, **described
        )
        imports.change(connection, entry, created=1)
        run = runs.create(
            connection, query_set, packed, run_id=heading.id, engine=heading.engine, ran_at=ran_at, import_id=entry.id
        )
        if heading.accept:
            runs.accept(connection, query_set, run)
        return summary_of(connection, query_set, run), entry.id


def _described(query_set: SetRow, run: RunRow, engines: Container[str], *, accepted: bool) -> RunSummary:
    return RunSummary(
        id=run.id,
        reference=BY_ID + run.id if run.id in engines else run.id,
        query_set=query_set.name,
        engine=run.engine,
        ran_at=from_micros(run.ran_at),
        accepted=accepted,
        retired=run.retired,
        queries=query_set.size,
        empty_queries=run.empty_queries,
        failed_queries=run.failed_queries,
        depth=run.depth,
    )
