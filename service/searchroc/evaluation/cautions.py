"""What to know before acting on a run's figures."""

from itertools import islice

import numpy as np
from sqlalchemy import Connection

from searchroc.analyses.cautions.figures import FEW_UNITS
from searchroc.analyses.cautions.selection import simulated_notes
from searchroc.catalogue.causes import NO_CATALOGUE
from searchroc.errors import suggestion
from searchroc.evaluation.context import EvaluationContext, Run
from searchroc.schemas.base import Note
from searchroc.schemas.run_figures import ScoredRun
from searchroc.schemas.run_parameters import Scoring
from searchroc.storage import documents, runs
from searchroc.storage.rows import CollectionRow
from searchroc.storage.runs import Rankings, RunRow
from searchroc.wording import counted, listed

_QUERIES_SAMPLED, _IDS_A_QUERY, _IDS_SHOWN = 16, 10, 3


def figure_notes(run: ScoredRun, params: Scoring) -> list[Note]:
    notes = []
    if run.failed == 1:
        message = "The engine answered no query, so there are no ranking figures."
        notes.append(Note(code="failed_queries", message=message))
    elif not run.judged_queries and not run.partly_judged_queries:
        message = (
            "No answered query has a judgement or a wanted record, so there are no ranking figures. "
            "Judge some results, or make known-item queries, which need no judge."
        )
        notes.append(Note(code="sparse_judgements", message=message))
    elif 0 < run.judged_queries < FEW_UNITS:
        message = f"The ranking figures rest on {counted(run.judged_queries, 'query', 'queries')}, and are rough."
        notes.append(Note(code="few_queries", message=message))
    if run.partly_judged_queries:
        message = (
            f"The ranking figures leave out {counted(run.partly_judged_queries, 'query', 'queries')}, since too little "
            f"of the top {params.k} is judged. Judge the rest or, if the judgements are complete, as a test "
            "collection's are, give `unjudged=non_relevant`."
        )
        notes.append(Note(code="sparse_judgements", message=message))
    if run.judged_queries and None in (run.ndcg_interval, run.precision_interval, run.reciprocal_rank_interval):
        notes.append(Note(code="no_interval", message="A figure that is the same for every query has no interval."))
    return notes


def run_notes(context: EvaluationContext, shown: list[Run]) -> list[Note]:
    notes = simulated_notes(context.collection)
    if left_out := int(context.queries.left_out.sum()):
        message = (
            f"{counted(left_out, 'known-item query is', 'known-item queries are')} left out, "
            "because the catalogue holds none of the wanted records."
        )
        notes.append(Note(code="missing_records", message=message))
    for run in {run.row.id: run for run in shown}.values():
        if failed := run.row.failed_queries:
            message = (
                f"{run.row.engine!r} failed to answer {failed:,} of "
                f"{counted(len(context.queries), 'query', 'queries')}. "
                "That run's own figures describe only the others."
            )
            notes.append(Note(code="failed_queries", message=message))
        notes += _id_notes(context.connection, context.collection, run.row, run.rankings)
    return notes


def depth_notes(shown: list[Run], k: int) -> list[Note]:
    """Lists that mostly end at one length were cut there."""
    notes = []
    for run in {run.row.id: run for run in shown}.values():
        depth, lengths = run.row.depth, run.rankings.lengths
        if depth < k and 2 * np.count_nonzero(lengths == depth) > np.count_nonzero(lengths) > 0:
            message = (
                f"The run of {run.row.engine!r} holds at most {counted(depth, 'result')} a query, but the top {k} "
                f"are scored, and the missing ones count against it. Set `k` to {depth}, or run it with more depth."
            )
            notes.append(Note(code="shallow_run", message=message))
    return notes


def no_runs_note(context: EvaluationContext, engine: str | None) -> Note:
    if engines := list(runs.count_by_engine(context.connection, context.query_set)):
        message = f"The query set has no run of the engine {engine!r}. {suggestion(engine or '', engines)}"
        return Note(code="unknown_engine", message=message)
    return Note(code="insufficient_data", message="The query set has no run yet; make one with `searchroc run`.")


def why_no_causes(connection: Connection, collection: CollectionRow, rows: list[RunRow]) -> list[Note]:
    """Causes need a catalogue. If there are runs, one of them must have its ids, or it may be another library's."""
    if not collection.document_count:
        return [NO_CATALOGUE]
    notes = []
    for row in rows:
        if not (notes := _id_notes(connection, collection, row, runs.rankings_of(connection, row))):
            break
    return [Note(code=note.code, message=f"No cause can be given. {note.message}") for note in notes]


def _id_notes(connection: Connection, collection: CollectionRow, run: RunRow, rankings: Rankings) -> list[Note]:
    """The set's order is shuffled, so its first queries are a fair sample."""
    if not collection.document_count:
        return []
    answers = runs.answers_of(connection, run, np.flatnonzero(rankings.lengths)[:_QUERIES_SAMPLED])
    ids = list(dict.fromkeys(each for answer in answers.values() for each in answer.ids[:_IDS_A_QUERY]))
    held = documents.contents(connection, collection.id, ids)
    if 2 * len(held) >= len(ids):
        return []
    unknown = [repr(each) for each in ids if each not in held][:_IDS_SHOWN]
    catalogued = islice(documents.all_contents(connection, collection.id), _IDS_SHOWN)
    message = (
        f"The catalogue holds only {len(held)} of {counted(len(ids), 'sampled id')} that {run.engine!r} returned. "
        f"The engine gave {listed(unknown)}; the catalogue has {listed([repr(each) for each, _ in catalogued])}. "
        "Check that both take their ids from the same field."
    )
    return [Note(code="unmatched_ids", message=message)]
