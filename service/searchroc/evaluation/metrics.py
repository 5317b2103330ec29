"""Each query's scores in one run, as trec_eval defines them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from searchroc.evaluation.judgements import Judgements, SetQueries
from searchroc.stats.arrays import Bools, Floats, Ints
from searchroc.stats.retrieval import Lists, discounted_gain, look_up
from searchroc.storage.runs import Rankings


@dataclass(frozen=True)
class Scores:
    """Unless said otherwise, an array has an entry for each query. An unjudged result counts as non-relevant."""

    queries: SetQueries
    judgements: Judgements
    rankings: Rankings
    k: int
    depth: int
    """How far down a known item is looked for."""

    @cached_property
    def top(self) -> Lists:
        return Lists.of(self.rankings.lengths, self.rankings.keys, self.k)

    @cached_property
    def _judgements_of_top(self) -> tuple[Ints, Bools]:
        return look_up(self.judgements.pairs, self.top.pairs)

    @cached_property
    def judged(self) -> Bools:
        """For each of the top results. Those of a known item need no judge."""
        return self._judgements_of_top[1] | self.queries.known_item[self.top.queries]

    @cached_property
    def wholly_judged(self) -> Bools:
        return np.asarray(self.top.count(~self.judged) == 0)

    @cached_property
    def answered(self) -> Bools:
        return ~self.rankings.failed & ~self.queries.left_out

    @cached_property
    def counts_in_means(self) -> Bools:
        return self.answered & self.judgements.has_any

    @cached_property
    def ndcg(self) -> Floats:
        places, judged = self._judgements_of_top
        top, ideal = self.top, self.judgements.ideal_gain(self.k)
        gain = discounted_gain(top.queries[judged], top.ranks[judged], self.judgements.gains[places], len(ideal))
        # Any one wanted record is the right answer, so a second edition adds nothing.
        known = np.divide(self.found, np.log2(self.wanted_rank + 1), out=np.zeros(len(ideal)), where=self.found)
        return np.where(self.queries.known_item, known, np.divide(gain, np.where(ideal > 0, ideal, 1)))

    @cached_property
    def precision(self) -> Floats:
        return np.asarray(self.top.count(self._relevant(self.top)) / self.k)

    @cached_property
    def first_relevant_rank(self) -> Ints:
        """0 if there is none."""
        return self._first_relevant_rank(self.depth)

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
        lists = Lists.of(self.rankings.lengths, self.rankings.keys, depths)
        return lists.first_rank(self._relevant(lists))

    def _relevant(self, lists: Lists) -> Bools:
        places, relevant = look_up(self.judgements.pairs, lists.pairs)
        relevant[relevant] = self.judgements.relevant[places]
        return relevant


def reciprocal(ranks: Ints) -> Floats:
    return np.asarray((ranks > 0) / np.maximum(ranks, 1))
