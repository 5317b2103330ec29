"""A test context: one query set with today's judgements, on which its runs are scored."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from sqlalchemy import Connection

from searchroc.analyses.selection import details_of
from searchroc.evaluation.judgements import Judgements, Pool, SetQueries, current_queries, pool_of
from searchroc.evaluation.metrics import Scores
from searchroc.evaluation.runs import run_named, summary_of
from searchroc.schemas.run_parameters import OneOrTwoRuns
from searchroc.schemas.runs import RunSummary
from searchroc.service import Service
from searchroc.stats.arrays import Bools
from searchroc.storage import collections, query_sets, runs
from searchroc.storage.query_sets import SetRow
from searchroc.storage.report_details import ReportDetails
from searchroc.storage.rows import CollectionRow
from searchroc.storage.runs import Answer, Rankings, RunRow


@dataclass(frozen=True)
class Run:
    row: RunRow
    summary: RunSummary
    rankings: Rankings


@dataclass(frozen=True)
class EvaluationContext:
    """All that scoring a run needs: its set's queries, today's judgements of them, and an open transaction."""

    service: Service
    connection: Connection
    collection: CollectionRow
    query_set: SetRow
    queries: SetQueries
    skipped: Bools
    details: ReportDetails
    pool: Pool

    @property
    def judgements(self) -> Judgements:
        return self.pool.judgements

    @property
    def names(self) -> dict[str, str]:
        """What every answer begins with."""
        return {"collection": self.collection.name, "query_set": self.query_set.name}

    def load(self, row: RunRow) -> Run:
        return Run(row, summary_of(self.connection, self.query_set, row), self.rankings_of(row))

    def rankings_of(self, row: RunRow) -> Rankings:
        """Without the withdrawn records, so that weeding is no difference between two runs."""
        rankings = runs.rankings_of(self.connection, row)
        withdrawn = self.queries.is_withdrawn(rankings.keys)
        return rankings.without(withdrawn) if withdrawn.any() else rankings

    def answers(self, run: Run, positions: Iterable[int]) -> dict[int, Answer]:
        """They match the run's rankings."""
        answers = runs.answers_of(self.connection, run.row, positions)
        if not np.any(run.rankings.withdrawn):
            return answers
        return {at: self._without_withdrawn(answer) for at, answer in answers.items()}

    def _without_withdrawn(self, answer: Answer) -> Answer:
        kept = ~self.queries.is_withdrawn(runs.document_keys(answer.ids))
        lists: dict[str, Any] = {name: getattr(answer, name) for name in ("ids", "scores", "titles")}
        lists = {name: each and list(compress(each, kept)) for name, each in lists.items()}
        return answer._replace(**lists)

    def load_named(self, engine_or_id: str) -> Run:
        return self.load(run_named(self.connection, self.query_set, engine_or_id))

    def load_sides(self, params: OneOrTwoRuns) -> dict[str, Run]:
        """Under `baseline` and `candidate`, those that are given."""
        named = {"baseline": params.baseline, "candidate": params.candidate}
        return {side: self.load_named(name) for side, name in named.items() if name is not None}

    def score(self, run: Run, k: int, unjudged: str = "skip") -> Scores:
        return Scores(self.queries, self.judgements, run.rankings, k, run.row.depth, unjudged)


def version_of_judgements(service: Service, name: str, set_name: str) -> object:
    """It stays equal until the set's judgements, skipped queries or catalogue change. Most reports change none."""
    with context_of_set(service, name, set_name) as context:
        token = context.judgements.derived.setdefault("version", object())
        return token, context.skipped.tobytes(), context.collection.catalogue_revision


@contextmanager
def context_of_set(service: Service, name: str, set_name: str) -> Iterator[EvaluationContext]:
    with _context(service, name, lambda connection, found: query_sets.find(connection, found, set_name)) as context:
        yield context


@contextmanager
def context_of_run(service: Service, name: str, run_id: str) -> Iterator[tuple[EvaluationContext, Run]]:
    def find_set(connection: Connection, collection: CollectionRow) -> SetRow:
        return query_sets.by_id(connection, runs.find(connection, collection, run_id).set_id)

    with _context(service, name, find_set) as context:
        yield context, context.load(runs.find(context.connection, context.collection, run_id))


@contextmanager
def _context(
    service: Service, name: str, find_set: Callable[[Connection, CollectionRow], SetRow]
) -> Iterator[EvaluationContext]:
    """One transaction, so that a run cannot be deleted while it is read."""
    details = details_of(service, name)
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        query_set = find_set(connection, collection)
        queries = current_queries(service, connection, collection, query_set)
        skipped = np.zeros(len(queries), bool)
        skipped[query_sets.skipped_positions(connection, query_set)] = True
        key = ("judgements", name, query_set.id, query_set.created_at)
        pool: Pool = service.cache.refresh(key, lambda old: pool_of(details, queries, old))
        yield EvaluationContext(service, connection, collection, query_set, queries, skipped, details, pool)
