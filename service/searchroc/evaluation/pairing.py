"""Two runs of one query set, query by query."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from searchroc import limits
from searchroc.evaluation.metrics import Scores
from searchroc.schemas.run_verdicts import Change
from searchroc.stats.arrays import Bools, Floats, Ints, run_starts
from searchroc.stats.retrieval import identical, ordinals, overlap_and_dk
from searchroc.storage.runs import Rankings


@dataclass(frozen=True)
class Paired:
    baseline: Scores
    candidate: Scores

    @classmethod
    def of(cls, baseline: Scores, candidate: Scores) -> Self:
        """Known items are looked for equally deep in both, so that a run gains nothing by asking for more results."""
        depth = max(baseline.k, min(baseline.depth, candidate.depth))
        sides, ends = (baseline, candidate), np.minimum(_known_length(baseline), _known_length(candidate))
        return cls(*(replace(side, rankings=_cut(side.rankings, ends), depth=depth) for side in sides))

    @cached_property
    def answered(self) -> Bools:
        return self.baseline.answered & self.candidate.answered

    @cached_property
    def identical(self) -> Bools:
        return identical(self.baseline.top, self.candidate.top)

    @cached_property
    def wholly_judged(self) -> Bools:
        return self.baseline.wholly_judged & self.candidate.wholly_judged

    @cached_property
    def differences(self) -> Floats:
        return self.candidate.score - self.baseline.score

    @cached_property
    def overlap_and_dk(self) -> tuple[Floats, Floats]:
        """Each query's overlap and d_k."""
        return overlap_and_dk(self.baseline.top, self.candidate.top)

    def change(self, among: Bools | bool = True) -> Change:
        kept = self.answered & among
        if not kept.any():
            return Change(changed=None, overlap=None, d_k=None)
        overlap, degrees = self.overlap_and_dk
        return Change(changed=np.mean(~self.identical[kept]), overlap=overlap[kept].mean(), d_k=degrees[kept].mean())

    def judgements_needed(self, among: Bools) -> int:
        return len(unjudged_pairs([self.baseline, self.candidate], among))


def _known_length(scores: Scores) -> Ints:
    """Nobody knows what would have followed in a full list that lost a withdrawn record, so both lists end there."""
    lengths, withdrawn = scores.rankings.lengths, scores.rankings.withdrawn
    return np.where((withdrawn > 0) & (lengths + withdrawn >= scores.depth), lengths, limits.RUN_DEPTH)


def _cut(rankings: Rankings, ends: Ints) -> Rankings:
    if (rankings.lengths <= ends).all():
        return rankings
    return rankings.without(ordinals(rankings.lengths) >= np.repeat(ends, rankings.lengths))


def top_pairs(runs: list[Scores], among: Bools) -> Ints:
    """The distinct results of these queries, sorted."""
    return _distinct([run.top.pairs[among[run.top.queries]] for run in runs])


def unjudged_pairs(runs: list[Scores], among: Bools) -> Ints:
    """Those that have no staff or graded judgement. Once staff begin on a query, readers' answers do not count."""
    by_staff = runs[0].judgements.by_staff
    return _distinct(
        [run.top.pairs[among[run.top.queries] & ~(run.judged & by_staff[run.top.queries])] for run in runs]
    )


def _distinct(parts: list[Ints]) -> Ints:
    pairs = np.sort(np.concatenate(parts))
    return pairs[run_starts(pairs)]
