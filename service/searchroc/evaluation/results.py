"""One query's result lists, side by side."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from searchroc.evaluation.context import EvaluationContext, Run, context_of_set
from searchroc.evaluation.metrics import Scores
from searchroc.evaluation.pairing import Paired
from searchroc.evaluation.query_sets import QueryIndex, described, position_in
from searchroc.schemas.documents import Record
from searchroc.schemas.run_parameters import ResultsParams
from searchroc.schemas.run_verdicts import QueryResults, ResultList, ShownResult
from searchroc.service import Service
from searchroc.stats.retrieval import look_up, queries_of
from searchroc.storage import documents, reports
from searchroc.storage.runs import Answer

_MOST_MISSED = 20
_OTHER = {"baseline": "candidate", "candidate": "baseline"}


def query_results(service: Service, name: str, set_name: str, params: ResultsParams) -> QueryResults:
    with context_of_set(service, name, set_name) as context:
        at = position_in(QueryIndex(context.queries.rows), set_name, params.query, params.query_id)
        row, loaded = context.queries.rows[at], context.load_sides(params)
        answers = {side: context.answers(run, [at])[at] for side, run in loaded.items()}
        scores = {side: context.score(run, params.k) for side, run in loaded.items()}
        change: dict[str, Any] = dict.fromkeys(("changed", "overlap", "d_k"))
        if len(scores) == 2:
            paired = Paired.of(**scores)
            scores = {"baseline": paired.baseline, "candidate": paired.candidate}
            change = dict(paired.change(np.arange(len(context.queries)) == at))
        lists = {
            side: _result_list(context, run, scores[side], at, answers[side], answers.get(_OTHER[side], Answer()))
            for side, run in loaded.items()
        }
        wanted = shown_records(context, dict.fromkeys(row.wanted or ()))
    standard = "wanted" if row.wanted else "staff" if context.judgements.by_staff[at] else "readers"
    return QueryResults(
        **context.names,
        **change,
        k=params.k,
        query=described(row._replace(skipped=bool(context.skipped[at]))),
        judged_by=standard if context.judgements.has_any[at] else None,
        wanted=[each["record"] for each in wanted.values()],
        baseline=lists.get("baseline"),
        candidate=lists.get("candidate"),
    )


def titles_in(answers: Iterable[Answer], k: int) -> dict[str, str | None]:
    """The top k ids of some answers, each with a title if any of them gives one."""
    titles: dict[str, str | None] = {}
    for answer in answers:
        for rank, document_id in enumerate(answer.ids[:k]):
            titles[document_id] = titles.get(document_id) or (answer.titles[rank] if answer.titles else None)
    return titles


def shown_records(context: EvaluationContext, titles: dict[str, str | None]) -> dict[str, dict[str, Any]]:
    """For each id, the fields that show its record: the catalogue's, or else the run's title."""
    held = documents.records(context.connection, context.collection.id, titles)
    return {
        document_id: {
            "document_id": document_id,
            "record": held.get(document_id) or Record(id=document_id, title=title or "", keywords=[]),
            "in_catalogue": document_id in held,
        }
        for document_id, title in titles.items()
    }


def _result_list(
    context: EvaluationContext, run: Run, scores: Scores, at: int, answer: Answer, other: Answer
) -> ResultList:
    places, judged = look_up(context.judgements.pairs, scores.top.pairs[scores.top.queries == at])
    place_of = dict(zip(np.flatnonzero(judged).tolist(), places.tolist(), strict=True))
    other_ranks = {document_id: rank for rank, document_id in enumerate(other.ids, 1)}
    known_item, judgements = context.queries.known_item[at], context.judgements
    explanation = answer.explanation or {}

    def judgement(place: int | None) -> dict[str, Any]:
        if known_item:
            return {"relevant": place is not None, "grade": None}
        if place is None:
            return {"relevant": None, "grade": None}
        return {"relevant": bool(judgements.relevant[place]), "grade": context.pool.grade(context.details, place)}

    results = [
        ShownResult(
            **shown,
            rank=index + 1,
            score=answer.scores[index] if answer.scores else None,
            **judgement(place_of.get(index)),
            other_rank=other_ranks.get(document_id),
            parts=explanation.get("parts", {}).get(document_id, []),
        )
        for index, (document_id, shown) in enumerate(shown_records(context, titles_in([answer], scores.k)).items())
    ]
    # Any one of a known item's records will do.
    right = [] if answer.error or (known_item and scores.first_relevant_rank[at]) else right_records(context, at)
    missed = [each for each in right if each not in answer.ids]
    return ResultList(
        run=run.summary,
        score=scores.score[at] if scores.has_score[at] else None,
        wholly_judged=bool(scores.wholly_judged[at]),
        hits=answer.hits,
        milliseconds=answer.milliseconds,
        error=answer.error,
        parsed_query=explanation.get("parsed_query"),
        results=results,
        missed=[each["record"] for each in shown_records(context, dict.fromkeys(missed[:_MOST_MISSED])).values()],
    )


def right_records(context: EvaluationContext, at: int) -> list[str]:
    """The ids of those that the query wants, or that are judged relevant to it, the best first."""
    if wanted := context.queries.rows[at].wanted:
        return list(wanted)
    judgements, answers = context.judgements, context.pool.answers
    if not judgements.has_any[at]:
        return []
    places = np.flatnonzero(judgements.relevant & (queries_of(judgements.pairs) == at))
    pairs = judgements.pairs[places[np.argsort(-judgements.gains[places], kind="stable")]]
    seqs = context.details["seq"][answers.rows[np.searchsorted(answers.pairs, pairs)]].tolist()
    rows = reports.by_seq(context.connection, context.collection.id, seqs)
    return [rows[seq].document_id or "" for seq in seqs if seq in rows]
