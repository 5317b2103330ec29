"""Engines' result lists, rebuilt from reports, and their ranking metrics."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searchroc.analyses.failures.judged import Judged, SelectedReports
from searchroc.stats.arrays import Bools, Floats, Ints, blocks, run_starts, sum_by
from searchroc.stats.retrieval import Judgements, RankingMetrics, distinct_positions, ranking_metrics
from searchroc.storage.columns import NOBODY

METRICS: list[Any] = [each.name for each in fields(RankingMetrics)]


@dataclass(frozen=True)
class EngineRankings:
    """One entry for each query that the engine served."""

    queries: Ints
    """Their numbers in the details, rising."""
    judged_in_top: Ints
    precision: Floats
    ndcg: Floats
    reciprocal_rank: Floats
    average_precision: Floats

    @property
    def arrays(self) -> list[NDArray[Any]]:
        return [getattr(self, each.name) for each in fields(self)]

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
        self.queries, self.pairs = int(judged.query[-1]) + 1, int(judged.pair[-1]) + 1
        self.engine, self.rank = judged.column("engine"), judged.column("rank")
        self.live, self.assumed = judged.column("from_run") == 0, judged.detail("origin") == NOBODY
        self.gains = np.where(np.isnan(judged.grade), judged.relevant, judged.grade)
        # A run is scored on every judged query, found or not; a live engine on those that it was seen to serve.
        self.serves = (self.live & (self.rank > 0)) | ~(self.live | self.assumed)

    def rank_engine(self, own: Bools, k: int, max_rank: int | None) -> EngineRankings:
        """`own` marks the engine's reports."""
        judged = self.judged
        served = _marked(judged.query, own & self.serves, self.queries)
        counts = served.take(judged.query)
        known = np.flatnonzero(counts & self._pool(own))
        pairs = judged.pair.take(known)
        readers = np.bincount(pairs, minlength=self.pairs)
        in_pool = np.flatnonzero(readers > 0)
        readers = readers.take(in_pool)
        pool = Judgements(
            queries=judged.query.take(judged.pair_starts.take(in_pool)),
            relevant=2 * sum_by(pairs, judged.relevant.take(known)).take(in_pool) >= readers,
            gains=sum_by(pairs, self.gains.take(known)).take(in_pool) / readers,
        )

        latest = self._lists(np.flatnonzero(counts & own & (self.rank > 0)))
        positions = distinct_positions(judged.query.take(latest), self.rank.take(latest))
        if max_rank is not None:
            latest, positions = latest[positions <= max_rank], positions[positions <= max_rank]
        place_in_pool = np.empty(self.pairs, np.intp)
        place_in_pool[in_pool] = np.arange(len(in_pool))
        every = ranking_metrics(pool, place_in_pool.take(judged.pair.take(latest)), positions, self.queries, k)
        in_top = latest[(positions <= k) & ~self.assumed.take(latest)]
        judged_in_top = np.bincount(judged.query.take(in_top), minlength=self.queries).astype(np.int32)
        return EngineRankings(self.numbers, judged_in_top, **vars(every)).where(served)

    def _pool(self, own: Bools) -> Bools:
        """The reports that say what is relevant.

        A run has its own copy of the judgements. On a query that it served live, an engine also answers for the
        documents that only other engines showed, or one that found a single good result would score as perfect.
        """
        query, pair = self.judged.query, self.judged.pair
        served_live = _marked(query, own & self.live, self.queries).take(query)
        return np.asarray(own | (self.live & served_live & ~_marked(pair, own, self.pairs).take(pair)))

    def _lists(self, ranked: Ints) -> Ints:
        """Each result's latest report, in order of query and rank. Of two that claim one rank, the later is first."""
        judged, backwards = self.judged, ranked[::-1]
        latest = backwards.take(run_starts(judged.pair.take(backwards)))[::-1]
        ranks = self.rank.take(latest)
        places = judged.query.take(latest) * (int(ranks.max(initial=0)) + 1) + ranks
        return latest.take(np.argsort(places * len(judged) - judged.recency.take(latest)))


def _marked(groups: Ints, marks: Bools, size: int) -> Bools:
    """For each group, whether any of its members is marked."""
    found = np.zeros(size, bool)
    found[groups.compress(marks)] = True
    return found
