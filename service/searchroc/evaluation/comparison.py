"""Is the new configuration better?"""

from dataclasses import replace
from typing import Any

import numpy as np

from searchroc.evaluation import cautions
from searchroc.evaluation.context import context_of_set
from searchroc.evaluation.pairing import Paired
from searchroc.evaluation.reranking import reranked
from searchroc.evaluation.verdict import evidence_of, verdict_of
from searchroc.schemas.base import Note
from searchroc.schemas.run_parameters import RunComparisonParams
from searchroc.schemas.run_verdicts import RunComparison
from searchroc.service import Service
from searchroc.stats.arrays import Ints


def compare_runs(service: Service, name: str, set_name: str, params: RunComparisonParams) -> RunComparison:
    with context_of_set(service, name, set_name) as context:
        baseline, candidate = context.load_named(params.baseline), context.load_named(params.candidate)
        notes = cautions.run_notes(context, [baseline, candidate]) + cautions.depth_notes(
            [baseline, candidate], params.k
        )
        if params.rerank is not None:
            rankings, rerank_notes = reranked(
                context, candidate, params.rerank, complete=params.unjudged == "non_relevant"
            )
            candidate, notes = replace(candidate, rankings=rankings), notes + rerank_notes
    paired = Paired.of(context.score(baseline, params.k), context.score(candidate, params.k))
    evidence = evidence_of(paired, context.skipped, params)
    verdict = verdict_of(paired, evidence, context.skipped, params)
    if params.unjudged == "non_relevant" and (unjudged := np.count_nonzero(~context.judgements.has_any)):
        message = f"{unjudged:,} of the {len(context.queries):,} queries have no judgement at all, and so no score."
        notes.append(Note(code="unjudged_queries", message=message))
    return RunComparison(
        **context.names,
        **dict(params) | {"baseline": baseline.summary, "candidate": candidate.summary},
        **dict(verdict),
        **dict(paired.change()),
        differences=_differences(paired, evidence.used),
        notes=notes,
    )


def _differences(paired: Paired, used: Ints) -> list[Any]:
    queries, judged = paired.baseline.queries, paired.baseline.judgements.has_any[used]
    scores = (
        np.where(judged, each.score[used], np.array(None)).tolist() for each in (paired.baseline, paired.candidate)
    )
    return [
        queries.named(at) | {"baseline": baseline, "candidate": candidate, "difference": difference}
        for at, difference, baseline, candidate in zip(
            used.tolist(), paired.differences[used].tolist(), *scores, strict=True
        )
    ]
