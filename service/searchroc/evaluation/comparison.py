"""Is the new configuration better? It may be a run, or a run's judged results in a measure's order."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np

from searchroc.errors import InvalidInput
from searchroc.evaluation import cautions
from searchroc.evaluation.context import EvaluationContext, Run, context_of_set
from searchroc.evaluation.evidence import Evidence, evidence_of
from searchroc.evaluation.judgements import reports_on
from searchroc.evaluation.pairing import Paired
from searchroc.evaluation.verdict import verdict_of
from searchroc.measures import AnyMeasure, any_measure
from searchroc.reports.scoring import dimensions_of, stored_descriptors
from searchroc.schemas.base import Note
from searchroc.schemas.run_parameters import RunComparisonParams
from searchroc.schemas.run_verdicts import RunComparison
from searchroc.service import Service
from searchroc.stats.arrays import Bools, Floats, Ints
from searchroc.stats.cells import Cells
from searchroc.stats.measures import Measure
from searchroc.stats.ranking import ENGINE_RANK, ENGINE_SCORE, StoredScore
from searchroc.stats.retrieval import Lists, look_up, pair_keys
from searchroc.storage import documents, reports
from searchroc.storage.bulk import chunks
from searchroc.storage.rows import ReportRow, unpack_scores
from searchroc.storage.runs import Rankings
from searchroc.wording import counted, duration_text


def _reranked(context: EvaluationContext, run: Run, name: str, *, complete: bool) -> tuple[Rankings, list[Note]]:
    """The judged results trade places, at any depth. The others stay put, and ties keep the engine's order.

    If the judgements are `complete`, every result of a judged query counts as judged.
    """
    measure = any_measure(name, "rerank")
    lists = Lists.of(run.rankings.lengths, run.rankings.keys, run.row.depth)
    whole = context.judgements.has_any if complete else context.queries.known_item
    judged = look_up(context.judgements.pairs, lists.pairs)[1] | whole[lists.queries]
    values = np.full(len(judged), np.nan)
    values[judged] = _as_reported(context, lists.pairs[judged], measure)
    unreported = judged & np.isnan(values)
    if isinstance(measure, Measure) and unreported.any() and context.collection.document_count:
        values[unreported] = _as_catalogued(context, run, lists, unreported, measure)

    moving, notes = np.flatnonzero(~np.isnan(values)), []
    if judged.any() and not len(moving):
        cure = "import the catalogue" if measure.is_counted else "check the name, and store that score first"
        raise InvalidInput.at("rerank", f"no judged result of {run.row.engine!r} has a value under {name}; {cure}")
    if without := np.count_nonzero(judged) - len(moving):
        among = counted(int(judged.sum()), "judged result")
        message = f"Under {name} there is no value for {without:,} of {among}; those kept their places."
        notes.append(Note(code="missing_scores", message=message))
    keys = run.rankings.keys.copy()
    keys[moving] = keys[moving[np.lexsort((values[moving], lists.queries[moving]))]]
    return replace(run.rankings, keys=keys), notes


def _as_reported(context: EvaluationContext, pairs: Ints, measure: AnyMeasure) -> Floats:
    """Smaller is more similar. Each value is that of the result's latest report that has one, or NaN."""
    details, order = context.details, np.argsort(pairs)
    rows, positions = reports_on(details, context.queries, details["has_document_id"])
    places, found = look_up(pairs[order], pair_keys(positions, details["document"][rows]))
    values = np.full(len(pairs), np.nan)
    for chunk in chunks(sorted(zip(details["seq"][rows[found]].tolist(), order[places].tolist(), strict=True))):
        stored = reports.by_seq(context.connection, context.collection.id, {seq for seq, _ in chunk})
        held = [(at, stored[seq]) for seq, at in chunk if seq in stored]
        if isinstance(measure, StoredScore):
            known = {at: measure.sign * score for at, row in held if (score := _stored(measure, row)) is not None}
            values[list(known)] = list(known.values())
        else:
            cells = {at: (row.a, row.b, row.c) for at, row in held if not row.pending}
            values[list(cells)] = _dissimilarities(context, measure, np.array(list(cells.values())))
    return values


def _stored(measure: StoredScore, row: ReportRow) -> float | None:
    return {ENGINE_SCORE: row.score, ENGINE_RANK: row.rank}.get(measure, unpack_scores(row.scores).get(measure.key))


def _as_catalogued(context: EvaluationContext, run: Run, lists: Lists, chosen: Bools, measure: Measure) -> Floats:
    """For results that have no report: from the query's text and the catalogue, or NaN."""
    space = context.service.spaces.of(context.connection, context.collection)
    positions, ranks = lists.queries[chosen].tolist(), lists.ranks[chosen].tolist()
    answers = context.answers(run, positions)
    ids = [answers[at].ids[rank - 1] for at, rank in zip(positions, ranks, strict=True)]
    contents = documents.contents(context.connection, context.collection.id, set(ids))
    records = {each: stored_descriptors(content, space) for each, content in contents.items()}
    queries = {at: space.describe(context.queries.rows[at].query, "query", is_stored=True) for at in answers}
    sides = [(queries[at], records[each]) for at, each in zip(positions, ids, strict=True) if each in records]
    cells = np.array([(len(query & record), len(query - record), len(record - query)) for query, record in sides])
    values = np.full(len(ids), np.nan)
    values[[each in records for each in ids]] = _dissimilarities(context, measure, cells)
    return values


def _dissimilarities(context: EvaluationContext, measure: Measure, cells: Ints) -> Floats:
    """N is at least what the catalogue's records need, though no report may have used their words."""
    if not len(cells):
        return np.empty(0)
    dimensions = max(dimensions_of(context.collection), int(cells.sum(axis=1).max()))
    return measure.dissimilarities(Cells.of(cells, dimensions))


_FAR_APART = timedelta(days=7)


def compare_runs(service: Service, name: str, set_name: str, params: RunComparisonParams) -> RunComparison:
    with context_of_set(service, name, set_name) as context:
        shown = [context.load_named(params.baseline), context.load_named(params.candidate)]
        notes = cautions.run_notes(context, shown) + cautions.depth_notes(shown, params.k) + stale_run_notes(shown)
        baseline, candidate = shown
        if params.rerank is not None:
            rankings, rerank_notes = _reranked(
                context, candidate, params.rerank, complete=params.unjudged == "non_relevant"
            )
            candidate, notes = replace(candidate, rankings=rankings), notes + rerank_notes
    evidence = evidence_on(context, baseline, candidate, params)
    if params.unjudged == "non_relevant" and (unjudged := np.count_nonzero(~context.judgements.has_any)):
        message = f"{unjudged:,} of the {len(context.queries):,} queries have no judgement at all, and so no score."
        notes.append(Note(code="sparse_judgements", message=message))
    differences = {at: fields for each in evidence for at, fields in _differences(each).items()}
    return RunComparison(
        **context.names,
        **dict(params) | {"baseline": baseline.summary, "candidate": candidate.summary},
        **dict(verdict_of(evidence)),
        **dict(evidence[0].paired.change()),
        differences=[differences[at] for at in sorted(differences)],
        notes=notes,
    )


def evidence_on(
    context: EvaluationContext, baseline: Run, candidate: Run, params: RunComparisonParams
) -> list[Evidence]:
    """Its sentences name the runs by their engines, where those tell them apart."""
    if baseline.row.engine != candidate.row.engine:
        params = params.model_copy(update={"baseline": baseline.row.engine, "candidate": candidate.row.engine})
    paired = Paired.of(context.score(baseline, params.k), context.score(candidate, params.k))
    return evidence_of(paired, context.skipped, params)


def stale_run_notes(shown: list[Run]) -> list[Note]:
    """An engine's name stands for its latest run, which is an old one if today's was not stored."""
    earlier, later = (pick((run.summary for run in shown), key=lambda run: run.ran_at) for pick in (min, max))
    if earlier.engine == later.engine or (gap := later.ran_at - earlier.ran_at) <= _FAR_APART:
        return []
    message = (
        f"The run of {earlier.engine!r} is {duration_text(gap)} older than that of {later.engine!r}, "
        "so they may have searched different catalogues. Run it again."
    )
    return [Note(code="stale_run", message=message)]


def _differences(evidence: Evidence) -> dict[int, Any]:
    """By the query's position."""
    queries, used = evidence.paired.baseline.queries, evidence.used
    scores = (
        np.where(np.isnan(each[used]) | ~evidence.is_exact, np.array(None), each[used]) for each in evidence.scores
    )
    columns = (each.tolist() for each in (used, *scores, evidence.changes, evidence.is_exact))
    return {
        at: queries.named(at)
        | {"metric": evidence.metric, "baseline": old, "candidate": new, "difference": difference, "exact": exact}
        for at, old, new, difference, exact in zip(*columns, strict=True)
    }
