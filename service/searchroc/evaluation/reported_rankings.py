"""Engines' result lists, rebuilt from reports, and their ranking metrics."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searchroc.analyses.failures.judged import Judged, SelectedReports
from searchroc.evaluation.judgements import merge
from searchroc.evaluation.metrics import RankingMetrics, are_the_best
from searchroc.stats.arrays import Bools, Floats, Ints, blocks, run_starts
from searchroc.stats.retrieval import Lists, distinct_positions, pair_keys
from searchroc.storage.columns import NOBODY, READER, STAFF

METRICS: list[Any] = ["precision", "ndcg", "reciprocal_rank", "average_precision"]


@dataclass(frozen=True)
class EngineRankings:
    """One entry for each query that the engine served."""

    queries: Ints
    """Their numbers in the details, rising."""
    judged_in_top: Ints
    has_gap: Bools
    """Whether a rank in the top k, above the last reported one, lacks a judgement."""
    is_empty: Bools
    """Whether an imported run has judgements of it, and no rank in them."""
    has_useless: Bools
    """Whether any result for it, of any engine, was judged to be of no use."""
    precision: Floats
    ndcg: Floats
    reciprocal_rank: Floats
    average_precision: Floats

    @property
    def arrays(self) -> list[NDArray[Any]]:
        return [getattr(self, each.name) for each in fields(self)]

    @property
    def wholly_judged(self) -> "EngineRankings":
        """Where a run's unjudged results were left out, a list that seems empty may have held only such results."""
        whole = ~self.has_gap & ~(self.is_empty & self.has_gap.any())
        return self.where(whole & (not are_the_best(self.has_useless, int(whole.sum()), int(self.has_gap.sum()))))

    def where(self, kept: Bools | Ints) -> "EngineRankings":
        return EngineRankings(*(array[kept] for array in self.arrays))


@dataclass(frozen=True)
class _Kept:
    """The last rankings of a collection. A query's metrics hold until its selected reports change."""

    basis: object
    """The details' lineage and the parameters."""
    was_selected: Bools
    """For each row of the details."""
    by_engine: dict[str, EngineRankings]

    @property
    def nbytes(self) -> int:
        return self.was_selected.nbytes + sum(array.nbytes for each in self.by_engine.values() for array in each.arrays)


def rank_engines(
    reports: SelectedReports, engines: set[str], k: int, max_rank: int | None
) -> dict[str, EngineRankings]:
    details, snapshot = reports.details, reports.selected.snapshot
    # A write between the reading of the two may have changed a report in one of them only.
    is_in_step = details.collection.revision == snapshot.collection.revision
    basis = (details.columns.lineage if is_in_step else object(), engines, k, max_rank)
    is_selected = np.zeros(details.columns.length, bool)
    is_selected[reports.rows] = True

    def update(old: _Kept | None) -> _Kept:
        parts: dict[str, list[EngineRankings]] = {engine: [] for engine in engines}
        changed: Ints = np.empty(0, np.int32)
        stale, earlier = np.full(len(reports), bool(engines)), {}
        if old is not None and old.basis == basis and len(old.was_selected) <= len(is_selected):
            was_selected = np.pad(old.was_selected, (0, len(is_selected) - len(old.was_selected)))
            changed, earlier = details.queries(np.flatnonzero(was_selected != is_selected)), old.by_engine
            for some in blocks(len(reports)):
                stale[some] = np.isin(reports.queries(some), changed)
        for block in map(_Block, reports.judged_in_blocks(stale)):
            for engine, found in parts.items():
                if (own := block.engine == snapshot.engines[engine]).any():
                    found.append(block.rank_engine(own, k, max_rank))
        return _Kept(
            basis, is_selected, {each: _joined(earlier.get(each), changed, parts.pop(each)) for each in engines}
        )

    return reports.selected.service.cache.refresh(("rankings", snapshot.collection.name), update).by_engine


def _joined(earlier: EngineRankings | None, changed: Ints, fresh: list[EngineRankings]) -> EngineRankings:
    """The earlier entries but those of the `changed` queries, and the fresh ones."""
    parts = fresh if earlier is None else [earlier, *fresh]
    queries = np.concatenate([part.queries for part in parts])
    order = np.argsort(queries, kind="stable")
    if earlier is not None:
        order = order[(order >= len(earlier.queries)) | ~np.isin(queries[order], changed)]
    return EngineRankings(*(np.concatenate(each)[order] for each in zip(*(part.arrays for part in parts), strict=True)))


class _Block:
    """Every report on some queries."""

    def __init__(self, judged: Judged) -> None:
        self.judged, self.numbers = judged, judged.source.queries(judged.position[run_starts(judged.query)])
        self.queries, self.pairs = len(self.numbers), pair_keys(judged.query, judged.pair)
        self.judgements = merge(judged.source.details, judged.rows, self.pairs, self.queries)[1]
        self.engine, self.rank = judged.column("engine"), judged.column("rank")
        self.origin = judged.detail("origin")
        self.assumed = self.origin == NOBODY
        # A run is scored on every judged query, found or not; a live engine on those that it was seen to serve.
        self.serves = np.where(judged.detail("from_run"), ~self.assumed, self.rank > 0)

    def rank_engine(self, own: Bools, k: int, max_rank: int | None) -> EngineRankings:
        """`own` marks the engine's reports. Every engine's reports, and staff's, say what is relevant."""
        query = self.judged.query
        served = np.bincount(query[own & self.serves], minlength=self.queries) > 0
        ranked = served.take(query) & own & (self.rank > 0)
        # Where staff gave the ranks too, a reader cannot put another result among them.
        ranked_by_staff = np.bincount(query[ranked & (self.origin == STAFF)], minlength=self.queries) > 0
        latest = self._lists(np.flatnonzero(ranked & ~(ranked_by_staff.take(query) & (self.origin == READER))))
        positions = distinct_positions(query.take(latest), self.rank.take(latest))
        lengths = np.zeros(self.queries, np.int64)
        np.maximum.at(lengths, query.take(latest), positions)
        if max_rank is not None:
            latest, positions = latest[positions <= max_rank], positions[positions <= max_rank]
        lists = Lists(lengths, query.take(latest), positions, self.pairs.take(latest))
        metrics, in_top = RankingMetrics(self.judgements, lists, k), positions <= k
        # Whoever imported a run with assumed noes has said that its judgements are complete.
        answered = lists.count(in_top & (metrics.judged | self.assumed.take(latest)))
        return EngineRankings(
            queries=self.numbers,
            judged_in_top=lists.count(in_top & metrics.judged).astype(np.int32),
            has_gap=answered < np.minimum(lengths, min(k, max_rank or k)),
            is_empty=lengths == 0,
            has_useless=self.judgements.has_useless,
            **{metric: getattr(metrics, metric) for metric in METRICS},
        ).where(served)

    def _lists(self, ranked: Ints) -> Ints:
        """Each result's latest report, in order of query and rank. Of two that claim one rank, the later is first."""
        judged, backwards = self.judged, ranked[::-1]
        latest = backwards.take(run_starts(judged.pair.take(backwards)))[::-1]
        ranks = self.rank.take(latest)
        places = judged.query.take(latest) * (int(ranks.max(initial=0)) + 1) + ranks
        return latest.take(np.argsort(places * len(judged) - judged.recency.take(latest)))
