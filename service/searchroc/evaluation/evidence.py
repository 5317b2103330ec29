"""What two runs' queries say of their difference: every query's own, where that is known, or else a sample's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from searchroc.evaluation.metrics import Scores
from searchroc.evaluation.pairing import Paired
from searchroc.schemas.base import Interval
from searchroc.schemas.run_parameters import RunComparisonParams
from searchroc.schemas.run_verdicts import Metric
from searchroc.stats.arrays import Bools, Floats, Ints, sum_by
from searchroc.stats.sampling import Moves, Sample, discounts, offsets_of
from searchroc.stats.sequential import betting_interval, single_look_interval, unseen_change


@dataclass(frozen=True)
class Evidence:
    """On one kind of a set's queries. Unless said otherwise, an array has an entry for each query of the set."""

    paired: Paired
    params: RunComparisonParams
    metric: Metric
    """Which tells the kind: known items, or the queries that need a judge."""
    skipped_in_set: Bools

    @cached_property
    def among(self) -> Bools:
        """The queries of this kind."""
        return np.asarray(self.paired.baseline.queries.known_item == (self.metric == "reciprocal_rank"))

    @cached_property
    def _comparable(self) -> Bools:
        """A query that the candidate failed has an empty list, and is scored on that."""
        candidate = self.paired.candidate
        return self.among & self.paired.baseline.answered & (candidate.answered | candidate.rankings.failed)

    @cached_property
    def skipped(self) -> Bools:
        return self._comparable & self.skipped_in_set

    @cached_property
    def compared(self) -> Bools:
        return self._comparable & ~self.skipped_in_set

    @cached_property
    def moves(self) -> Moves:
        """Skipped queries stay in, so that a skip cannot change the sample of the others."""
        return Moves.of(self.paired.baseline.top, self.paired.candidate.top, self.params.k, self._comparable)

    @cached_property
    def complete(self) -> bool:
        """Whether the judgements are a test collection's, in which a result that is not listed is not relevant."""
        judged = self.compared & self.paired.baseline.judgements.has_any
        return self.params.unjudged == "non_relevant" and bool(judged.any())

    @cached_property
    def scores(self) -> tuple[Floats, Floats]:
        """The baseline's and the candidate's: scaled DCG, or a known item's reciprocal rank. NaN where unknown."""
        return self._score(self.paired.baseline), self._score(self.paired.candidate)

    def _score(self, run: Scores) -> Floats:
        if self.metric == "reciprocal_rank":
            return run.score
        return sum_by(
            run.top.queries, discounts(run.k)[run.top.ranks - 1] * self._gains(run.top.pairs), len(self.among)
        )

    def _gains(self, pairs: Ints) -> Floats:
        gains = self.paired.baseline.judgements.gains_of(pairs)
        return np.nan_to_num(gains) if self.complete else gains

    @cached_property
    def differences(self) -> Floats:
        """NaN where unknown. A result that kept its rank needs no judgement."""
        if self.metric == "reciprocal_rank":
            return self.paired.differences
        return self.moves.total(self.moves.weights * self._gains(self.moves.pairs))

    @cached_property
    def is_sampled(self) -> bool:
        """A reranking has no sample, since its lists change with every judgement."""
        return self.params.rerank is None and bool(np.isnan(self.differences[self.compared]).any())

    @cached_property
    def sample(self) -> Sample:
        baseline, candidate = self.paired.baseline, self.paired.candidate
        return Sample.of(self.moves, offsets_of(baseline.queries.sample_keys, baseline.top, candidate.top))

    @cached_property
    def picked(self) -> Bools:
        """For each result that moved, whether the sample asks for its grade."""
        return (self.sample.picks > 0) & self.compared[self.moves.queries]

    @cached_property
    def _staff_gains(self) -> Floats:
        """Readers answer on the live engine's results alone, and by a standard of their own."""
        return self.paired.baseline.judgements.staff_gains(self.moves.pairs)

    @cached_property
    def waiting(self) -> Bools:
        """For each result that moved, whether it is picked and has no grade yet."""
        return self.picked & np.isnan(self._staff_gains)

    @cached_property
    def used(self) -> Ints:
        """The positions of the queries that the verdict rests on."""
        if self.is_sampled:
            # Which of the later queries happen to be judged may depend on their results, so they are no fair sample.
            return np.flatnonzero(self.compared & ~np.logical_or.accumulate(self.moves.total(self.waiting) > 0))
        known = self.paired.baseline.judgements.has_any if self.complete else ~np.isnan(self.differences)
        return np.flatnonzero(self.compared & known)

    @property
    def unjudged(self) -> int:
        """How many queries changed, yet count for nothing and are in no sample."""
        changed = self.compared & ~self.paired.identical
        return 0 if self.is_sampled else int(np.count_nonzero(changed) - np.count_nonzero(changed[self.used]))

    @property
    def held_up(self) -> int:
        """How many queries have all their picks graded, but come after one that does not."""
        finished = (self.moves.total(self.picked) > 0) & (self.moves.total(self.waiting) == 0)
        return int(np.count_nonzero(finished) - np.count_nonzero(finished[self.used]))

    @cached_property
    def estimates(self) -> Floats:
        """Of each used query's difference. A sample's is right on average, and rough for any one query."""
        if not self.is_sampled:
            return self.differences[self.used]
        return self.sample.scale * self.sample.estimates(np.nan_to_num(self._staff_gains))[self.used]

    @cached_property
    def is_exact(self) -> Bools:
        """For each used query, whether its own difference is known, by the standard that the verdict goes by."""
        if not self.is_sampled:
            return np.ones(len(self.used), bool)
        return np.asarray(self.moves.total(np.isnan(self._staff_gains))[self.used] == 0)

    @cached_property
    def changes(self) -> Floats:
        """The most that is known of each used query's difference."""
        return np.where(self.is_exact, self.differences[self.used], self.estimates)

    @cached_property
    def interval(self) -> Interval | None:
        if not len(self.used):
            return None
        if not self.is_sampled:
            return single_look_interval(self.estimates, self.params.confidence)
        scale = self.sample.scale
        low, high = betting_interval(self.estimates / scale, self.params.confidence)
        unseen = unseen_change(scale, int(self.compared.sum()), self.params.confidence)
        return max(scale * low - unseen, -1), min(scale * high + unseen, 1)

    @cached_property
    def unseen(self) -> float:
        """How far the mean could be moved by queries that were skipped, or that a reranking could not try in full.

        Judges can skip only queries that changed, so without this they could skip their way to no difference.
        """
        reach = np.abs(self.differences) if self.metric == "reciprocal_rank" else self.moves.reach
        untried = self.compared & ~self.paired.wholly_judged & (self.params.rerank is not None and not self.complete)
        return float(reach[self.skipped].sum() + untried.sum()) / max(1, int(self._comparable.sum()))


def evidence_of(paired: Paired, skipped: Bools, params: RunComparisonParams) -> list[Evidence]:
    """On the queries that need a judge, and then on the known items, as far as the set has either."""
    kinds = np.unique(paired.baseline.queries.known_item)
    return [Evidence(paired, params, "reciprocal_rank" if known else "dcg", skipped) for known in kinds]
