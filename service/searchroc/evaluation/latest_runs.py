"""Where a query or a record stands in each engine's latest run of each query set."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from sqlalchemy import Connection

from searchroc.descriptors.wordings import wording_of
from searchroc.evaluation.judgements import SetQueries, current_queries
from searchroc.evaluation.results import query_results
from searchroc.evaluation.runs import summary_of
from searchroc.schemas.answered import QueryInRun, RecordInRun, RecordPlace
from searchroc.schemas.run_parameters import ResultsParams
from searchroc.schemas.runs import BY_ID
from searchroc.service import Service
from searchroc.storage import collections, query_sets, runs
from searchroc.storage.query_sets import QueryRow, SetRow
from searchroc.storage.report_details import text_keys
from searchroc.storage.rows import CollectionRow
from searchroc.storage.runs import RunRow, document_keys

_MOST_RUNS, _MOST_PLACES = 10, 10
_MOST_SEARCHED = 30  # runs, for a record


def query_in_runs(
    service: Service, name: str, query: str | None, query_id: str | None
) -> tuple[str | None, list[QueryInRun]]:
    """With its wording in the first set that has it."""
    with service.database.reading() as connection:
        latest = _latest_runs(service, connection, name)
        held = ((query_set, run, row) for query_set, run, queries in latest if (row := _find(queries, query, query_id)))
        found = list(islice(held, _MOST_RUNS))
    standings = []
    for query_set, run, row in found:
        params = ResultsParams(candidate=BY_ID + run.id, query=row.query, query_id=row.query_id)
        if results := query_results(service, name, query_set.name, params).candidate:
            standings.append(QueryInRun(**dict(results), known_item=row.wanted is not None))
    return found[0][2].query if found else None, standings


def _find(queries: SetQueries, query: str | None, query_id: str | None) -> QueryRow | None:
    """By `query_id` where both sides have one, and otherwise by wording."""
    found: list[int] = []
    if query_id is not None:
        found += np.flatnonzero(queries.query_ids == text_keys([query_id])).tolist()
    if query is not None:
        same = queries.wordings == text_keys([wording_of(query)])
        found += np.flatnonzero(same if query_id is None else same & ~queries.has_id).tolist()
    return queries.rows[found[0]] if found else None


def record_in_runs(service: Service, name: str, document_id: str) -> tuple[str | None, list[RecordInRun]]:
    """The runs that returned it or should have, with a title that one of them gave it."""
    title, standings, key = None, [], document_keys([document_id])[0]
    with service.database.reading() as connection:
        for query_set, run, queries in islice(_latest_runs(service, connection, name), _MOST_SEARCHED):
            rankings = runs.rankings_of(connection, run)
            hits = np.flatnonzero(rankings.keys == key)
            positions = np.searchsorted(rankings.starts, hits, "right") - 1
            ranks = dict(zip(positions.tolist(), (hits - rankings.starts[positions] + 1).tolist(), strict=True))
            wanting = {at for at, row in enumerate(queries.rows) if document_id in (row.wanted or ())}
            if not ranks and not wanting:
                continue
            if ranks and title is None:
                at, rank = next(iter(ranks.items()))
                titles = runs.answers_of(connection, run, [at])[at].titles
                title = titles[rank - 1] if titles else None
            order = sorted(wanting | ranks.keys(), key=lambda at: (at not in wanting, ranks.get(at, 0), at))
            places = [
                RecordPlace(query=row.query, query_id=row.query_id, rank=ranks.get(at), wanted=at in wanting)
                for at in order[:_MOST_PLACES]
                for row in [queries.rows[at]]
            ]
            standings.append(RecordInRun(run=summary_of(connection, query_set, run), total=len(order), places=places))
    return title, standings[:_MOST_RUNS]


def latest_runs(connection: Connection, collection: CollectionRow) -> list[tuple[SetRow, RunRow]]:
    """The most recent first."""
    sets = {each.id: each for each in query_sets.find_all(connection, collection)}
    latest = {(run.set_id, run.engine): run for each in sets.values() for run in runs.find_all(connection, each)}
    return [(sets[run.set_id], run) for run in sorted(latest.values(), key=lambda run: (-run.ran_at, -run.seq))]


def _latest_runs(service: Service, connection: Connection, name: str) -> Iterator[tuple[SetRow, RunRow, SetQueries]]:
    collection = collections.find(connection, name)
    for query_set, run in latest_runs(connection, collection):
        yield query_set, run, current_queries(service, connection, collection, query_set)
