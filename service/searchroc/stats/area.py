"""The area under the empirical ROC curve, by Mann and Whitney's placements."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from searchroc.stats.arrays import (
    BLOCK,
    NON_RELEVANT,
    RELEVANT,
    Floats,
    Ints,
    blocks,
    in_order,
    run_lengths,
    run_starts,
    sum_by,
)
from searchroc.stats.inference import Estimate
from searchroc.stats.ranking import Ranking
from searchroc.stats.sample import Clustering, Influence, Partition, Sample, answers_in, numbers_in, slots_of

Grade = Literal["excellent", "good", "fair", "poor", "bad"]


@dataclass(frozen=True)
class Placements:
    """For each cell and class, the share of the other class that a report there is rightly ordered with."""

    influence: Influence
    u_statistic: float
    area: float

    @property
    def of_relevant(self) -> Floats:
        return self.influence.scores[:, RELEVANT] * self.influence.scale[RELEVANT]


@dataclass(frozen=True)
class Area(Estimate):
    placements: Placements = field(kw_only=True)
    deviations: Floats = field(kw_only=True)


def place(sample: Sample, ranking: Ranking) -> Placements:
    """Needs reports of both classes."""
    m, n = sample.relevant, sample.non_relevant
    counts = ranking.by_level(sample.counts)
    # Doubled, so that ties counting half stay whole numbers.
    twice_below = 2 * np.cumsum(counts, axis=0) - counts
    twice = np.column_stack([twice_below[:, RELEVANT], 2 * n - twice_below[:, NON_RELEVANT]])
    twice_u = int(twice[:, RELEVANT] @ counts[:, RELEVANT])
    influence = Influence(ranking.by_cell(twice).astype(np.float64), (1 / (2 * m), 1 / (2 * n)))
    return Placements(influence, twice_u / 2, twice_u / (2 * m * n))


def area_of(ranking: Ranking, counts: Ints) -> float:
    """The area alone, for choosing among many rankings; 0.5 unless the counts hold both classes."""
    others, relevant = ranking.by_level(counts).T
    pairs = int(others.sum()) * int(relevant.sum())
    return int(others @ (2 * relevant.cumsum() - relevant)) / (2 * pairs) if pairs else 0.5


def estimate_area(sample: Sample, ranking: Ranking) -> Area:
    """P(relevant is nearer) + P(tie)/2, with its variance. Needs reports of both classes."""
    placements = place(sample, ranking)
    deviations = sample.deviations(placements.influence)
    variance = sample.variance(deviations)
    jackknife = sample.jackknife([deviations])
    return Area(
        placements.area,
        variance,
        sample.degrees_of_freedom,
        adjusted=jackknife.area(0, placements.area) if jackknife else None,
        placements=placements,
        deviations=deviations,
    )


def estimate_area_of_reports(dissimilarities: Floats | Ints, clusters: Partition) -> Estimate:
    """As `estimate_area`, where most reports have a value of their own: one sort, and no table of cells."""
    order, ordered = in_order(dissimilarities)
    slots = clusters.slots.take(order)
    answers = answers_in(slots)
    # Twice the relevant reports before each report, and twice all reports before it, with ties counting half.
    relevant = np.cumsum(answers, dtype=np.int32)
    twice_relevant, twice_all = 2 * relevant - answers, np.arange(1, 2 * len(slots), 2, dtype=np.int32)
    if (ordered[1:] == ordered[:-1]).any():
        ties = run_starts(ordered)
        sizes, before = run_lengths(ties, len(slots)), (relevant - answers).take(ties)
        twice_relevant = np.repeat(before + relevant.take(ties + sizes - 1), sizes)
        twice_all = np.repeat(2 * ties + sizes, sizes)
    n, m = (int(clusters.sizes[:, answer].sum()) for answer in (NON_RELEVANT, RELEVANT))
    twice = twice_relevant + answers * (2 * n - twice_all)
    totals = sum_by(slots, twice, 2 * int(clusters.numbers.max()) + 2).reshape(-1, 2).take(clusters.numbers, axis=0)
    twice_u = totals[:, RELEVANT].sum()
    deviations = (totals - clusters.sizes * (twice_u / np.array([n, m]))) / (2 * m * n)
    sample, area = (
        Sample(np.array([[n, m]]), Clustering(clusters, clusters), adjusts_intervals=True),
        float(twice_u / (2 * m * n)),
    )
    jackknife = sample.jackknife([deviations])
    return Estimate(
        area,
        sample.variance(deviations),
        sample.degrees_of_freedom,
        adjusted=jackknife.area(0, area) if jackknife else None,
    )


def grade(area: float) -> Grade:
    area = round(area, 12)  # the methods differ by rounding, and must agree on a boundary
    if area >= 0.9:
        return "excellent"
    return "good" if area > 0.8 else "fair" if area > 0.7 else "poor" if area > 0.6 else "bad"


def areas_within(levels: Ints, group_slots: Ints, groups: int) -> Floats:
    """Each group's own area, from each report's level; NaN where it lacks a class."""
    bits = int(levels.max(initial=0)).bit_length() + 1
    # A key is a slot of the pair (group, level), so sorting orders each group's reports by level.
    keys: Ints = np.empty(len(levels), dtype=np.int32 if groups << bits < 2**31 else np.int64)
    for block in blocks(len(keys)):
        own = group_slots[block].astype(keys.dtype)
        keys[block] = numbers_in(own) << bits | slots_of(levels[block], answers_in(own))
    keys.sort()
    # Whole groups at a time, so that the temporaries stay small.
    cuts = np.unique(np.searchsorted(keys, keys[::BLOCK] >> bits << bits))
    areas = np.full(groups, np.nan)
    for part in np.split(keys, cuts[1:]) if len(keys) else []:
        edges, before = np.append(run_starts(numbers_in(part)), len(part)), np.zeros(len(part) + 1, np.int64)
        np.cumsum(answers_in(part), out=before[1:])
        # For each run of ties: the relevant reports before it and up to its end, and its non-relevant ones.
        below = before.take(edges)
        others, owners = np.diff(edges - below), part.take(edges[:-1]) >> bits
        firsts = run_starts(owners)
        bounds = np.append(firsts, len(owners))
        m = np.diff(below.take(bounds))
        n = np.diff(edges.take(bounds)) - m
        twice_u = np.add.reduceat(others * (below[:-1] + below[1:]), firsts) - 2 * n * below.take(firsts)
        areas[owners.take(firsts)] = twice_u / np.where(m * n > 0, 2 * m * n, np.nan)
    return areas
