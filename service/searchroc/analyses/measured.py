"""The one way from selected reports to their values under a measure or a stored score.

The statistics see cells with counts. For counted measures a cell is a distinct (a, b, c), and for a stored
score a distinct value. They also take smaller to be better; what goes in and out here is in the measure's own units.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
from sqlalchemy import select

from searchroc import limits
from searchroc.analyses.selection import Selected, select_all
from searchroc.measures import AnyMeasure
from searchroc.reports.records import cursor_position
from searchroc.schemas.parameters import Selection
from searchroc.schemas.scores import ScoredText, ScoreInfo, ScoreList, ScorePage, ScoreParams
from searchroc.service import Service
from searchroc.stats.area import Area, area_of, estimate_area
from searchroc.stats.arrays import Floats, Ints, distinct, tally
from searchroc.stats.comparison import Areas
from searchroc.stats.curve import Rule, empirical_curve
from searchroc.stats.measures import MEASURES, Measure
from searchroc.stats.ranking import Histogram, Ranking, StoredScore
from searchroc.stats.rates import Errors, errors_at
from searchroc.stats.sample import Partition, Sample, answers_in, slots_of
from searchroc.stats.smoothing import Kernel, SmoothedRoc
from searchroc.storage.bulk import rows_within_bytes
from searchroc.storage.reports import among
from searchroc.storage.rows import unpack_content, unpack_scores
from searchroc.storage.tables import reports

Values = TypeVar("Values", float, Floats)


def to_dissimilarity(measure: AnyMeasure, values: Values) -> Values:
    """From the measure's own units to those of its `Ranking`, or back."""
    return measure.sign * values + 0.0  # never −0


@dataclass(frozen=True)
class Measured:
    """Reports under one measure: counted by cell, and the order in which the measure puts the cells."""

    measure: AnyMeasure
    cells: Partition
    sample: Sample
    ranking: Ranking

    @cached_property
    def histogram(self) -> Histogram:
        return self.ranking.histogram(self.sample.counts)

    @cached_property
    def area(self) -> Area | None:
        """None unless there are both answers."""
        return estimate_area(self.sample, self.ranking) if min(self.sample.class_sizes) else None

    @cached_property
    def area_alone(self) -> float:
        """Without its variance, for choosing among many measures."""
        return area_of(self.ranking, self.sample.counts)

    def errors_at(self, threshold: float) -> Errors:
        return errors_at(self.sample, self.ranking, to_dissimilarity(self.measure, threshold))

    def choose_threshold(self, rule: Rule, target: float | None, kernel: Kernel | None = None) -> float | None:
        """Among the observed values, or with a kernel between them too. None if none meets the target."""
        if kernel is None:
            curve = empirical_curve(self.histogram)
        else:
            bounds = (0, 1) if self.measure.is_counted else (self.histogram.values[0], np.inf)
            curve = SmoothedRoc.fit(self.histogram, kernel).candidates(bounds)
        index = curve.choose(rule, target)
        return None if index is None else to_dissimilarity(self.measure, float(curve.thresholds[index]))

    def independent(self) -> "Measured":
        """Without clusters, which is quicker where no interval is wanted."""
        return replace(self, sample=self.sample.independent())


def measured(selected: Selected, measure: AnyMeasure | None = None) -> Measured:
    """Under the selection's own measure, unless another is given. Reports without a value are left out."""
    measure = measure or selected.measure
    selected = selected.having([measure])
    if isinstance(measure, Measure):
        return Measured(measure, selected.by_cell, selected.sample, measure.rank(selected.cells))
    if ("measured", measure) not in selected.kept:
        by_report = ranking_of_reports(selected, measure)
        cells = _partition(selected, by_report.levels, len(by_report.values))
        ranking = replace(by_report, levels=cells.numbers)
        selected.kept["measured", measure] = Measured(measure, cells, selected.sample_of(cells), ranking)
    return cast(Measured, selected.kept["measured", measure])


def paired_areas(selected: Selected, measures: Sequence[AnyMeasure]) -> Areas:
    """On the reports that have every value. These must hold both answers."""
    selected = selected.having(measures)
    if not selected.sample.clustering:
        return Areas.of(*paired(selected, measures))

    # The clusters tie the areas together, so a counted measure keeps its few cells beside a score's many.
    def rank_alike(first: Measured, second: Measured) -> bool:
        if first.cells is second.cells:
            return first.ranking.orders_like(second.ranking)
        by_report = (ranking_of_reports(selected, each.measure) for each in (first, second))
        return len(first.ranking.values) == len(second.ranking.values) and Ranking.orders_like(*by_report)

    every = [measured(selected, each) for each in measures]
    firsts = [next(at for at, other in enumerate(every) if rank_alike(each, other)) for each in every]
    return Areas.of_firsts(firsts, [(each.sample, each.ranking) for each in every])


def paired(selected: Selected, measures: Sequence[AnyMeasure]) -> tuple[Sample, list[Ranking]]:
    """One sample, and each measure's ranking of its cells. Reports that lack any of the values are left out."""
    counted = [each for each in measures if isinstance(each, Measure)]
    if len(counted) == len(measures):
        return selected.sample, [each.rank(selected.cells) for each in counted]
    selected = selected.having(measures)
    stored = {each: ranking_of_reports(selected, each) for each in measures if not each.is_counted}
    cell = _crossed([each.levels for each in stored.values()] + ([selected.cell_indices] if counted else []))
    example = np.empty(int(cell.max(initial=-1)) + 1, np.intp)
    example[cell] = np.arange(len(cell))
    by_report = (stored.get(each) or ranking_of_reports(selected, each) for each in measures)
    sample = selected.sample_of(_partition(selected, cell, len(example)))
    return sample, [replace(each, levels=each.levels[example]) for each in by_report]


def ranking_of_reports(selected: Selected, measure: AnyMeasure) -> Ranking:
    """With each report as its own cell. All must have a value."""
    if isinstance(measure, Measure):
        by_cell = measure.rank(selected.cells)
        return replace(by_cell, levels=by_cell.levels.take(selected.cell_indices))
    # A stored score is exactly what was sent, and may be tiny, so nothing near a threshold counts as on it.
    if measure not in selected.kept:
        ranking = Ranking.of_scores(to_dissimilarity(measure, selected.values(measure)))
        selected.kept[measure] = replace(ranking, tolerance=0)
    return cast(Ranking, selected.kept[measure])


def _crossed(numberings: list[Ints]) -> Ints:
    """Numbers the reports from 0, alike only where they are alike in every one of these."""
    crossed, *others = numberings
    for other in others:
        if crossed.max(initial=-1) + 1 < len(crossed):
            crossed = distinct(crossed.astype(np.int64) * (int(other.max()) + 1) + other)[1]
    return crossed


def _partition(selected: Selected, cell: Ints, cells: int) -> Partition:
    slots, every = slots_of(cell, answers_in(selected.column("query_slot"))), np.arange(cells, dtype=np.int32)
    return Partition(slots, every, every, tally(slots, cells))


# They must fit in one comparison with the named measures, the collection's own and the one in view.
_MOST_OFFERED = limits.MEASURES - len(MEASURES) - 2


def list_scores(service: Service, name: str) -> ScoreList:
    snapshot = service.snapshot(name)
    items = [
        ScoreInfo(measure=each.name, description=each.description, higher_is_better=each.higher_is_better, reports=size)
        for each, size in snapshot.score_counts().most_common(limits.PAGE_ITEMS)
    ]
    return ScoreList(collection=name, reports=snapshot.scored.length, items=items)


def stored_measures(service: Service, name: str) -> list[StoredScore]:
    """Those to offer and compare: the ones that most reports have."""
    return [each for each, _ in service.snapshot(name).score_counts().most_common(_MOST_OFFERED)]


def reports_by_score(service: Service, name: str, key: str, params: ScoreParams) -> ScorePage:
    score = StoredScore.named(key)
    selected = select_all(service, name, Selection(), [score])
    seqs = selected.column("seq")[np.isnan(selected.values(score)) == params.missing]
    later = np.sort(seqs[seqs > cursor_position(params)])
    page = later[: params.limit]
    with service.database.reading() as connection:
        rows = select(reports).where(reports.c.collection_id == selected.snapshot.collection.id, among(page.tolist()))
        fitting = rows_within_bytes(connection, rows.order_by(reports.c.seq), reports.c.query, reports.c.document)
    page = page[:fitting]
    items = [
        ScoredText(
            id=row.id,
            query=unpack_content(row.query),
            document=unpack_content(row.document),
            score=unpack_scores(row.scores).get(key),
        )
        for _, row in sorted(selected.stored_rows(page).items())
        if row.document
    ]
    return ScorePage(total=len(seqs), items=items, next=str(page[-1]) if len(later) > len(page) else None)
