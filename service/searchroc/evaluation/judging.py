"""The results that wait for a judge, who works on which, and the grades that judges give."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from hashlib import blake2b
from typing import Self

import numpy as np
from anyio import to_thread
from pydantic import Field
from pydantic_core import to_json

from searchroc import limits
from searchroc.access.keys import Caller
from searchroc.descriptors.wordings import wording_of
from searchroc.errors import NotFound
from searchroc.evaluation import cautions
from searchroc.evaluation.comparison import evidence_on, stale_run_notes
from searchroc.evaluation.context import EvaluationContext, Run, context_of_set
from searchroc.evaluation.evidence import Evidence
from searchroc.evaluation.judgements import gains_of
from searchroc.evaluation.pairing import top_pairs
from searchroc.evaluation.results import shown_records, titles_in
from searchroc.evaluation.verdict import verdict_of
from searchroc.formats.exports import write_sheet
from searchroc.reports.records import delete_report, store_report
from searchroc.schemas.base import Identifier, Input
from searchroc.schemas.judging import RELEVANT_GRADE, TOP_GRADE, Agreement, Progress, Queue, QueueItem
from searchroc.schemas.query_sets import QueryText
from searchroc.schemas.reports import Report
from searchroc.schemas.run_parameters import QueueParams, RunComparisonParams
from searchroc.service import Service
from searchroc.stats.arrays import Bools, Floats, Ints, run_lengths, run_starts
from searchroc.stats.change import kappa
from searchroc.stats.retrieval import look_up, pair_keys, queries_of
from searchroc.storage import collections, reports
from searchroc.storage.columns import STAFF
from searchroc.storage.report_details import NONE
from searchroc.storage.rows import now_micros
from searchroc.storage.runs import document_keys

HOLD_MINUTES = 2
"""How long a query stays with a judge who neither answers nor asks again. The verdict may be waiting for it."""
SHEET_HOLD_MINUTES = 10
SECOND_OPINION_EVERY = 10

_MINUTE_MICROS = 60_000_000


@dataclass(frozen=True)
class JudgesAnswers:
    """Each named judge's latest answer on each result, in order of `pair_keys` and then of arrival."""

    pairs: Ints
    judges: Ints
    """Their pseudonyms."""
    times: Ints
    relevant: Bools
    gains: Floats

    @classmethod
    def of(cls, context: EvaluationContext) -> Self:
        details, answers = context.details, context.pool.answers
        named = (details["origin"][answers.rows] == STAFF) & (details["reporter"][answers.rows] != NONE)
        pairs, rows = answers.pairs[named], answers.rows[named]
        judges = details.numberings["reporter"].keys_by_number[details["reporter"][rows]]
        return cls(pairs, judges, details["time"][rows], details["relevant"][rows], gains_of(details, rows))

    def agreement(self) -> Agreement | None:
        """Between the first two judges of each result."""
        starts = run_starts(self.pairs)
        first = starts[run_lengths(starts, len(self.pairs)) > 1]
        if not len(first):
            return None
        return Agreement(
            results=len(first),
            same_relevance=np.mean(self.relevant[first] == self.relevant[first + 1]),
            same_grade=np.mean(self.gains[first] == self.gains[first + 1]),
            kappa=kappa(self.relevant[first], self.relevant[first + 1]),
        )

    def wanting_a_second_opinion(self, judge: int) -> Ints:
        """Of every tenth query, the results that one other judge has graded. The third shows agreement early."""
        starts = run_starts(self.pairs)
        once = starts[run_lengths(starts, len(self.pairs)) == 1]
        pairs: Ints = self.pairs[once[self.judges[once] != judge]]
        return pairs.compress(queries_of(pairs) % SECOND_OPINION_EVERY == 2)

    def being_judged_elsewhere(self, here: list[int]) -> Ints:
        """The queries lately answered by judges other than those `here`, whose holds must be on another replica."""
        lately, is_here = self.times > now_micros() - HOLD_MINUTES * _MINUTE_MICROS, np.isin(self.judges, here)
        return np.setdiff1d(queries_of(self.pairs[lately & ~is_here]), queries_of(self.pairs[lately & is_here]))


Holder = tuple[str | None, int]
"""A key's id and the pseudonym of a judge's name."""


@dataclass
class Holds:
    """The queries last given to each judge. They live in memory: losing them only has a query judged twice."""

    turn: threading.Lock = field(default_factory=threading.Lock)
    by_judge: dict[Holder, tuple[int, list[int]]] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        return sum(40 * len(positions) + 200 for _, positions in self.by_judge.values())

    def of_others(self, judge: Holder) -> dict[Holder, list[int]]:
        self.by_judge = {each: hold for each, hold in self.by_judge.items() if hold[0] > now_micros()}
        return {each: positions for each, (_, positions) in self.by_judge.items() if each != judge}

    def give(self, judge: Holder, positions: list[int], minutes: int = HOLD_MINUTES) -> None:
        self.by_judge = self.by_judge | {judge: (now_micros() + minutes * _MINUTE_MICROS, positions)}


def holds_on(context: EvaluationContext) -> Holds:
    def kept(old: Holds | None) -> Holds:
        return old or Holds()

    return context.service.cache.refresh(("holds", context.collection.name, context.query_set.id), kept)


def to_judge(service: Service, name: str, set_name: str, params: QueueParams, caller: Caller) -> Queue:
    with context_of_set(service, name, set_name) as context:
        sides = context.load_sides(params)
        shown = list({run.row.id: run for run in sides.values()}.values())
        comparison, change = None, None
        if len(shown) == 1:
            scores = context.score(shown[0], params.k)
            judgeable = scores.answered & ~context.queries.known_item
            every, skipped = top_pairs([scores], judgeable & ~context.skipped), judgeable & context.skipped
        else:
            asked = RunComparisonParams(
                baseline=shown[0].summary.reference, candidate=shown[1].summary.reference, k=params.k
            )
            evidence = evidence_on(context, shown[0], shown[1], asked)
            comparison, change = verdict_of(evidence), evidence[0].paired.change()
            every, skipped = _results_needed(evidence[0], whole_lists=params.whole_lists), evidence[0].skipped
        waiting = every[np.isnan(context.judgements.staff_gains(every))]
        answers = JudgesAnswers.of(context)
        given, held_by_others = _share_out(context, answers, every, waiting, params, caller)
        queries, unfinished = (len(run_starts(queries_of(pairs))) for pairs in (every, waiting))
        return Queue(
            **context.names,
            **{side: sides[side].summary if side in sides else None for side in ("baseline", "candidate")},
            k=params.k,
            whole_lists=params.whole_lists,
            judge=params.judge,
            total=len(waiting),
            items=_items(context, shown, given, params),
            progress=Progress(
                queries=queries,
                queries_judged=queries - unfinished,
                results=len(every),
                results_judged=len(every) - len(waiting),
                skipped=np.count_nonzero(skipped),
                held_by_others=held_by_others,
            ),
            agreement=answers.agreement(),
            change=change,
            comparison=comparison,
            notes=cautions.run_notes(context, shown) + stale_run_notes(shown),
        )


def _results_needed(evidence: Evidence, *, whole_lists: bool) -> Ints:
    if evidence.metric == "reciprocal_rank":
        return np.zeros(0, np.int64)
    if whole_lists:
        paired = evidence.paired
        return top_pairs([paired.baseline, paired.candidate], evidence.compared & ~paired.identical)
    return evidence.moves.pairs[evidence.picked]


def release_holds(service: Service, name: str, set_name: str, judge: str, caller: Caller) -> None:
    """A judge who leaves would otherwise keep the others, and so the verdict, waiting."""
    with context_of_set(service, name, set_name) as context:
        holds = holds_on(context)
        with holds.turn:
            holds.give((caller.key_id, service.pseudonyms.hash(judge)), [])


def queue_csv(queue: Queue) -> bytes:
    return write_sheet(queue.items, queue.judge)


def _share_out(
    context: EvaluationContext, answers: JudgesAnswers, every: Ints, waiting: Ints, params: QueueParams, caller: Caller
) -> tuple[Ints, int]:
    """The results to give this caller, and how many unfinished queries other judges have."""
    if params.judge is None:
        return _first_queries(waiting, params), 0
    judge, holds = context.service.pseudonyms.hash(params.judge), holds_on(context)
    unfinished = np.bincount(queries_of(waiting), minlength=len(context.queries)) > 0
    again = answers.wanting_a_second_opinion(judge)
    again = again[look_up(every, again)[1] & ~unfinished[queries_of(again)]]
    offered, taken = np.sort(np.concatenate([waiting, again])), np.zeros_like(unfinished)
    with holds.turn:
        others = holds.of_others((caller.key_id, judge))
        taken[answers.being_judged_elsewhere([judge, *(pseudonym for _, pseudonym in others)])] = True
        taken &= unfinished
        taken[[position for positions in others.values() for position in positions]] = True
        given = _first_queries(offered[~taken[queries_of(offered)]], params)
        if caller.has_role("staff"):  # whoever cannot answer must keep nobody waiting
            minutes = SHEET_HOLD_MINUTES if params.format == "csv" else HOLD_MINUTES
            holds.give((caller.key_id, judge), np.unique(queries_of(given)).tolist(), minutes)
    return given, int(np.count_nonzero(taken & unfinished))


def _first_queries(pairs: Ints, params: QueueParams) -> Ints:
    """Whole queries, as many as it takes to reach the limit."""
    starts = run_starts(queries_of(pairs))
    count = min(int(np.searchsorted(starts, params.most_results)), params.queries or len(starts))
    return pairs[: starts[count]] if count < len(starts) else pairs


def _items(context: EvaluationContext, shown: list[Run], pairs: Ints, params: QueueParams) -> list[QueueItem]:
    positions, chosen = np.unique(queries_of(pairs)).tolist(), []
    titles: dict[str, str] = {}
    answers = [context.answers(run, positions) for run in shown]
    for at in positions:
        own = titles_in((each[at] for each in answers), params.k)
        ids = sorted(own, key=partial(_place, at))
        _, waits = look_up(pairs, pair_keys(np.full(len(ids), at), document_keys(ids)))
        chosen += [(context.queries.rows[at], each) for each, wait in zip(ids, waits, strict=True) if wait]
        titles |= {each: title for each, title in own.items() if title}
    chosen = chosen[: params.most_results]
    records = shown_records(context, {each: titles.get(each) for _, each in chosen})
    return [QueueItem(query=row.query, query_id=row.query_id, **records[each]) for row, each in chosen]


def _place(position: int, document_id: str) -> bytes:
    """The same at every call, and blind to engine and rank."""
    return blake2b(f"{position} {document_id}".encode(), digest_size=8).digest()


class Judge(Input):
    judge: Identifier


class Grade(Judge):
    query: QueryText
    query_id: Identifier | None = None
    document_id: Identifier
    grade: int | None = Field(None, ge=0, le=TOP_GRADE)
    """Without one, the judge's earlier grade is taken back."""


async def store_grade(service: Service, name: str, given: Grade, caller: Caller) -> None:
    given = await to_thread.run_sync(_apart_from_namesakes, service, name, given, caller)
    assert given.grade is not None
    report = Report(
        **given.model_dump(exclude={"judge"}),
        relevant=given.grade >= RELEVANT_GRADE,
        reporter=given.judge,
        origin="staff",
        reported_at=datetime.now(UTC),  # so that it overrides this judge's earlier grade on a sheet
    )
    await store_report(service, name, report, caller, replacing=_report_id(service, given))


def withdraw_grade(service: Service, name: str, given: Grade, caller: Caller) -> None:
    """It is safe to repeat, and to send for a grade that never arrived."""
    with suppress(NotFound):
        delete_report(service, name, _report_id(service, _apart_from_namesakes(service, name, given, caller)))


def _apart_from_namesakes(service: Service, name: str, given: Grade, caller: Caller) -> Grade:
    """Whoever graded the result under this name with another key is another judge, whose grade must stand."""
    apart = given.model_copy(update={"judge": f"{caller.key_id} {given.judge}"[: limits.ID_CHARACTERS]})
    plain_id, apart_id = _report_id(service, given), _report_id(service, apart)
    with service.database.reading() as connection:
        stored = reports.by_id(connection, collections.find(connection, name).id, [plain_id, apart_id])
    is_taken = plain_id in stored and stored[plain_id].row.submitted_by != caller.key_id
    return apart if is_taken or apart_id in stored else given


def _report_id(service: Service, given: Grade) -> str:
    """One for each judge and result, so that a retry or a correction replaces. It hides the judge's name."""
    identity = service.pseudonyms.hash(given.judge), wording_of(given.query), given.query_id, given.document_id
    return f"judged-{blake2b(to_json(identity), digest_size=12).hexdigest()}"
