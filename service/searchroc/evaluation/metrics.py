"""The ranking metrics, as trec_eval defines them, and each query's scores in one run."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from searchroc.evaluation.judgements import Judgements, SetQueries
from searchroc.stats.arrays import Bools, Floats, Ints, sum_by
from searchroc.stats.retrieval import Lists, discounted_gain, look_up, places_in_runs, queries_of
from searchroc.storage.runs import Rankings

_RESULTS_AT_ONCE = 1_000_000
_FEW_LEFT_OUT = 0.1


@dataclass(frozen=True)
class RankingMetrics:
    """Of any result lists: a run's, or those that reports give. An unjudged result counts as non-relevant.

    Each metric has a value for each query, and is computed when it is first asked for.
    """

    judgements: Judgements
    lists: Lists
    k: int

    @cached_property
    def _places(self) -> tuple[Ints, Bools]:
        return look_up(self.judgements.pairs, self.lists.pairs)

    @property
    def judged(self) -> Bools:
        """For each result."""
        return self._places[1]

    @cached_property
    def _relevant(self) -> Bools:
        relevant = self.judged.copy()
        relevant[self.judged] = self.judgements.relevant[self._places[0]]
        return relevant

    @cached_property
    def precision(self) -> Floats:
        return np.asarray(self.lists.count(self._relevant & (self.lists.ranks <= self.k)) / self.k)

    @cached_property
    def ndcg(self) -> Floats:
        """The ideal ranking knows only the records that were judged."""
        queries, ranks = self.lists.queries[self.judged], self.lists.ranks[self.judged]
        gains, ideal = self.judgements.gains[self._places[0]] * (ranks <= self.k), self.judgements.ideal_gain(self.k)
        return np.asarray(discounted_gain(queries, ranks, gains, len(ideal)) / np.where(ideal > 0, ideal, 1))

    @cached_property
    def first_relevant_rank(self) -> Ints:
        """0 if there is none."""
        return self.lists.first_rank(self._relevant)

    @property
    def reciprocal_rank(self) -> Floats:
        return reciprocal(self.first_relevant_rank)

    @cached_property
    def average_precision(self) -> Floats:
        queries, size = self.lists.queries[self._relevant], len(self.lists.lengths)
        precisions = sum_by(queries, places_in_runs(queries) / self.lists.ranks[self._relevant], size)
        relevant = sum_by(queries_of(self.judgements.pairs), self.judgements.relevant, size)
        return np.asarray(precisions / np.maximum(relevant, 1))


@dataclass(frozen=True)
class Scores:
    """Unless said otherwise, an array has an entry for each query. An unjudged result counts as non-relevant."""

    queries: SetQueries
    judgements: Judgements
    rankings: Rankings
    k: int
    depth: int
    """How far down a known item is looked for."""
    unjudged: str = "skip"
    """With `non_relevant` a partly judged query has a score too."""

    @cached_property
    def top(self) -> Lists:
        return Lists.of(self.rankings.lengths, self.rankings.keys, self.k)

    @cached_property
    def _of_top(self) -> RankingMetrics:
        return RankingMetrics(self.judgements, self.top, self.k)

    @cached_property
    def judged(self) -> Bools:
        """For each of the top results. Those of a known item need no judge."""
        return self._of_top.judged | self.queries.known_item[self.top.queries]

    @cached_property
    def wholly_judged(self) -> Bools:
        return np.asarray(self.top.count(~self.judged) == 0)

    @cached_property
    def answered(self) -> Bools:
        return ~self.rankings.failed & ~self.queries.left_out & (self.queries.known_item | ~self.rankings.gone)

    @cached_property
    def counts_in_means(self) -> Bools:
        return self.answered & self.judgements.has_any

    @cached_property
    def has_score(self) -> Bools:
        """A partly judged query's score would tell how far the judging has come, not how good its results are."""
        return self.counts_in_means & (self.wholly_judged | (self.unjudged == "non_relevant"))

    @cached_property
    def in_means(self) -> Bools:
        """Those of the queries with a score that can stand for the partly judged ones too."""
        topics, kept = self.has_score & ~self.queries.known_item, self.has_score.copy()
        if not (partly := int(np.count_nonzero(self.counts_in_means & ~self.has_score))):
            return kept
        whole, empty = (np.flatnonzero(topics & each) for each in (self.top.lengths > 0, self.top.lengths == 0))
        if are_the_best(self.judgements.has_useless, len(whole), partly):
            return kept & ~topics
        # An empty list is wholly judged at no cost, so the same share of those counts as of the others.
        kept[empty[round(len(empty) * len(whole) / (len(whole) + partly)) :]] = False
        return kept

    @cached_property
    def ndcg(self) -> Floats:
        # Any one wanted record is the right answer, so a second edition adds nothing.
        known = np.divide(self.found, np.log2(self.wanted_rank + 1), out=np.zeros(len(self.found)), where=self.found)
        return np.where(self.queries.known_item, known, self._of_top.ndcg)

    @property
    def precision(self) -> Floats:
        return self._of_top.precision

    @cached_property
    def first_relevant_rank(self) -> Ints:
        """0 if there is none."""
        in_top = self._of_top.first_relevant_rank
        return in_top + self._first_relevant_rank((in_top == 0) * self.depth)

    @cached_property
    def wanted_rank(self) -> Ints:
        """0 if there is none, or the query is no known item."""
        return self._first_relevant_rank(self.queries.known_item * self.depth)

    @property
    def found(self) -> Bools:
        return (self.wanted_rank > 0) & (self.wanted_rank <= self.k)

    @property
    def found_first(self) -> Bools:
        return np.asarray(self.wanted_rank == 1)

    @cached_property
    def score(self) -> Floats:
        """What a verdict is about: nDCG, or the reciprocal rank of a known item."""
        return np.where(self.queries.known_item, reciprocal(self.wanted_rank), self.ndcg)

    def _first_relevant_rank(self, depths: Ints | int) -> Ints:
        """A part of the queries at a time, which bounds the memory that a deep run takes."""
        lengths, keys = self.rankings.lengths, self.rankings.keys
        parts = np.cumsum(np.minimum(lengths, depths)) // _RESULTS_AT_ONCE
        ranks = np.zeros(len(lengths), np.int64)
        for part in range(parts[-1] + 1):
            lists = Lists.of(lengths, keys, np.where(parts == part, depths, 0))
            ranks += RankingMetrics(self.judgements, lists, self.k).first_relevant_rank
        return ranks


def are_the_best(has_useless: Bools, wholly_judged: int, partly_judged: int) -> bool:
    """Whether the wholly judged queries are so because they did well, as where only good records are judged."""
    return not has_useless.any() and partly_judged > _FEW_LEFT_OUT * wholly_judged


def reciprocal(ranks: Ints) -> Floats:
    return np.asarray((ranks > 0) / np.maximum(ranks, 1))
