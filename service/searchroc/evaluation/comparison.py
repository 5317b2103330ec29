"""Is the new configuration better?"""

from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np

from searchroc.evaluation import cautions
from searchroc.evaluation.context import EvaluationContext, Run, context_of_set
from searchroc.evaluation.evidence import Evidence, evidence_of
from searchroc.evaluation.pairing import Paired
from searchroc.evaluation.reranking import reranked
from searchroc.evaluation.verdict import verdict_of
from searchroc.schemas.base import Note
from searchroc.schemas.run_parameters import RunComparisonParams
from searchroc.schemas.run_verdicts import RunComparison
from searchroc.service import Service
from searchroc.wording import duration_text

_FAR_APART = timedelta(days=7)


def compare_runs(service: Service, name: str, set_name: str, params: RunComparisonParams) -> RunComparison:
    with context_of_set(service, name, set_name) as context:
        shown = [context.load_named(params.baseline), context.load_named(params.candidate)]
        notes = cautions.run_notes(context, shown) + cautions.depth_notes(shown, params.k) + stale_run_notes(shown)
        baseline, candidate = shown
        if params.rerank is not None:
            rankings, rerank_notes = reranked(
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
