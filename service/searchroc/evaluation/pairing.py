"""Two runs of one query set, query by query."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from searchroc.evaluation.metrics import Scores
from searchroc.schemas.run_verdicts import Change
from searchroc.stats.arrays import Bools, Floats, Ints, run_starts
from searchroc.stats.retrieval import identical, overlap_and_dk


@dataclass(frozen=True)
class Paired:
    baseline: Scores
    candidate: Scores

    @classmethod
    def of(cls, baseline: Scores, candidate: Scores) -> Self:
        """Known items are looked for equally deep in both, so that a run gains nothing by asking for more results."""
        depth = max(baseline.k, min(baseline.depth, candidate.depth))
        return cls(replace(baseline, depth=depth), replace(candidate, depth=depth))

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
