"""Follows an engine from its accepted run to its latest, to tell a catalogue's slow growth from a sudden change."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from searchroc.evaluation.context import EvaluationContext, Run
from searchroc.evaluation.evidence import evidence_of
from searchroc.evaluation.metrics import Scores
from searchroc.evaluation.pairing import Paired
from searchroc.evaluation.verdict import verdict_of
from searchroc.schemas.run_parameters import RunCheckParams, RunComparisonParams
from searchroc.schemas.run_verdicts import VerdictName
from searchroc.stats.arrays import Bools, Floats, Ints
from searchroc.stats.retrieval import Lists
from searchroc.storage import runs
from searchroc.storage.runs import RunRow

# New records may rise above this share of the known items from one run to the next, or above three. More is a flood.
_MOST_CROWDED, _FEWEST_IN_A_FLOOD = 0.02, 4
_LEFT_UNJUDGED = 0.1  # of a change that counts as judged


@dataclass(frozen=True)
class Step:
    """From one run to a later one, by today's judgements."""

    earlier: Run
    paired: Paired
    skipped: Bools
    params: RunCheckParams

    @cached_property
    def _untold(self) -> Bools:
        """The queries that changed, and of which the judgements cannot say how."""
        paired, told = self.paired, self.paired.wholly_judged
        if self.params.unjudged == "non_relevant":
            told = told | paired.baseline.judgements.has_any
        return paired.answered & ~paired.identical & ~told

    @property
    def waiting(self) -> Bools:
        """For a judge. A skipped query does not wait, but neither does it settle anything."""
        return self._untold & ~self.skipped

    @cached_property
    def _distances(self) -> Floats:
        return _distances(self.paired, self.paired.answered)

    @property
    def unjudged_change(self) -> float:
        return float(self._distances[self._untold].sum())

    @cached_property
    def verdict(self) -> VerdictName | None:
        """That of the two runs' comparison. None if they differ too little to need one."""
        if self._distances.sum() <= self.params.max_change:
            return None
        params = RunComparisonParams(baseline="old", candidate="new", k=self.params.k, unjudged=self.params.unjudged)
        return verdict_of(evidence_of(self.paired, self.skipped, params)[:1]).verdict

    @property
    def is_settled(self) -> bool:
        """Small, or judged and not found worse."""
        if self.verdict in ("needs_judgements", "inconclusive"):
            return bool(self.unjudged_change <= _LEFT_UNJUDGED * self._distances.sum())
        return self.verdict != "worse"


def _distances(paired: Paired, answered: Bools) -> Floats:
    """Each query's part in the mean of 1 − d_k. Known items have none, since they need no judge."""
    among = answered & ~paired.baseline.queries.known_item
    return np.asarray((1 - paired.overlap_and_dk[1]) * among / among.sum()) if among.any() else np.zeros(len(among))


class Drift(NamedTuple):
    step: Step
    """To the latest run, from the last one that was settled: as a rule, the one before it."""
    crowded: Bools
    """The known items above which new records have risen, a few at a time."""
    was_judged: bool
    """Whether a large change was settled by judging it."""


def drift_of(context: EvaluationContext, rows: list[RunRow], params: RunCheckParams) -> Drift:
    """`rows` are the accepted run and those after it. A sudden change stays in view, since it is never settled."""
    key = "steps", context.collection.name, context.query_set.id, context.query_set.created_at, rows[0].engine, params.k
    known = context.service.cache.refresh(key, _StoredSteps.kept)

    @lru_cache(maxsize=2)
    def as_stored(row: RunRow) -> Scores:
        rankings = runs.rankings_of(context.connection, row)
        return Scores(context.queries, context.judgements, rankings, params.k, row.depth)

    def step(earlier: RunRow, later: RunRow) -> Step:
        first, second = context.load(earlier), context.load(later)
        paired = Paired.of(context.score(first, params.k), context.score(second, params.k))
        return Step(first, paired, context.skipped, params)

    settled, crowded = rows[0], np.zeros(len(context.queries), bool)
    was_judged = False
    for row in rows[1:]:
        if not runs.is_sound(row, context.query_set):
            continue
        if (settled.seq, row.seq) not in known:
            known[settled.seq, row.seq] = _stored_step(Paired(as_stored(settled), as_stored(row)))
        change, positions = known[settled.seq, row.seq]
        crowded[positions] = True
        if row == rows[-1]:
            break
        if change <= params.max_change:
            settled = row
        elif (large := step(settled, row)).is_settled:
            settled, was_judged = row, was_judged or large.verdict is not None
    last = step(settled, rows[-1])
    return Drift(last, crowded, was_judged or (last.verdict is not None and last.is_settled))


class _StoredSteps(dict[tuple[int, int], tuple[float, Ints]]):
    """By the two runs' `seq`. They take no account of judgements or weeding, and so hold for ever."""

    @staticmethod
    def kept(old: "_StoredSteps | None") -> "_StoredSteps":
        return old or _StoredSteps()

    @property
    def nbytes(self) -> int:
        return 400 * (len(self) + 1)


def _stored_step(paired: Paired) -> tuple[float, Ints]:
    """How much changed, and the positions of the crowded known items."""
    before, now = paired.baseline, paired.candidate
    earlier = Lists.of(before.rankings.lengths, before.rankings.keys, before.depth * (now.wanted_rank > 1))
    above = Lists.of(now.rankings.lengths, now.rankings.keys, np.maximum(now.wanted_rank - 1, 0))
    crowded = np.flatnonzero((before.wanted_rank > 0) & (above.count(~np.isin(above.pairs, earlier.pairs)) > 0))
    is_flood = len(crowded) >= _FEWEST_IN_A_FLOOD and len(crowded) > _MOST_CROWDED * now.queries.known_item.sum()
    change = _distances(paired, ~before.rankings.failed & ~now.rankings.failed).sum()
    return float(change), crowded[:0] if is_flood else crowded
