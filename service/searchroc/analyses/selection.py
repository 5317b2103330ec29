"""The reports that an analysis uses, and the sample that the statistics take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np

from searchroc.errors import InvalidInput
from searchroc.measures import AnyMeasure, any_measure
from searchroc.reports.erasure import retention_cutoff
from searchroc.reports.scoring import CLOCK_SKEW, dimensions_of
from searchroc.schemas import analyses
from searchroc.schemas.base import duration_of
from searchroc.schemas.parameters import Inference, Selection
from searchroc.service import Service
from searchroc.stats.arrays import NON_RELEVANT, RELEVANT, Bools, Floats, Ints, tally
from searchroc.stats.cells import Cells
from searchroc.stats.ranking import StoredScore
from searchroc.stats.sample import Clustering, Partition, Sample, answers_in, numbers_in, slots_of
from searchroc.storage import reports
from searchroc.storage.columns import CLICK, ORIGINS, READER, ColumnStore, Numbering
from searchroc.storage.report_details import ReportDetails, read_details
from searchroc.storage.rows import ReportRow, from_micros, to_micros
from searchroc.storage.snapshot import Snapshot

Rows = Bools | Ints | slice
EVERY = slice(None)


def _partition(slots: Ints, numbering: Numbering, counts: Ints | None = None) -> Partition:
    if counts is None and 16 * len(slots) < len(numbering):
        # Numbered afresh, so that a few reports cost little in a large collection.
        labels, numbers = np.unique(numbering.keys_by_number[numbers_in(slots)], return_inverse=True)
        local = slots_of(numbers, answers_in(slots))
        return Partition(local, np.arange(len(labels)), labels, tally(local, len(labels)))
    sizes = (tally(slots, len(numbering)) if counts is None else counts).take(numbering.numbers, axis=0)
    if (held := (sizes[:, NON_RELEVANT] | sizes[:, RELEVANT]) != 0).all():
        return Partition(slots, numbering.numbers, numbering.keys, sizes.astype(np.int64, copy=False))
    return Partition(
        slots, numbering.numbers[held], numbering.keys[held], sizes.compress(held, axis=0).astype(np.int64)
    )


@dataclass(frozen=True)
class Selected:
    service: Service
    snapshot: Snapshot
    params: Selection
    measures: Sequence[AnyMeasure]
    """Those that the analysis is about."""
    start: datetime | None
    end: datetime | None
    rows: Rows
    pending_rows: Rows
    without_value: int = 0
    """How many reports were left out because they lack a stored score."""

    def column(self, name: str) -> Ints:
        if name not in self.kept:
            self.kept[name] = self.snapshot.scored[name][self.rows]
        return np.asarray(self.kept[name])

    @cached_property
    def kept(self) -> dict[Any, Any]:
        """What one analysis has worked out from these reports, and may want again. Nobody may change it."""
        return {}

    def column_with_pending(self, name: str) -> Ints:
        """The scored reports, then the pending ones."""
        return np.concatenate([self.column(name), self.snapshot.pending[name][self.pending_rows]])

    def values(self, score: StoredScore) -> Floats:
        """Of one of the selection's measures; NaN where a report has none."""
        if score.name not in self.kept:
            self.kept[score.name] = self.snapshot.scored.values(score)[self.rows]
        return np.asarray(self.kept[score.name])

    def having(self, measures: Sequence[AnyMeasure]) -> "Selected":
        """The reports that have a value under each of these."""
        gaps = [np.isnan(self.values(each)) for each in measures if isinstance(each, StoredScore)]
        lacking = np.logical_or.reduce(gaps)
        if not (count := int(np.count_nonzero(lacking))):
            return self
        rows = self.part(np.flatnonzero(~lacking)).rows
        return replace(self, rows=rows, without_value=self.without_value + count)

    def part(self, kept: Bools | Ints) -> "Selected":
        """Some of these scored reports."""
        rows = kept if self.rows is EVERY else self._positions[kept]
        return replace(self, rows=rows, pending_rows=slice(0))

    def with_params(self, **changes: Any) -> "Selected":
        """Another selection from the same snapshot, with or without values under its measures."""
        return _select_from(self.service, self.snapshot, self.params.model_copy(update=changes), self.measures)

    @cached_property
    def _positions(self) -> Ints:
        return np.arange(self.snapshot.scored.length, dtype=np.int32)[self.rows]

    @property
    def cluster(self) -> str:
        return self.params.cluster if isinstance(self.params, Inference) else "none"

    @property
    def dimensions(self) -> int:
        return self.params.dimensions or dimensions_of(self.snapshot.collection)

    @cached_property
    def by_cell(self) -> Partition:
        counts = self.snapshot.cell_counts if self.rows is EVERY else None
        return _partition(self.column("cell_slot"), self.snapshot.cells, counts)

    @cached_property
    def by_query(self) -> Partition:
        counts = self.snapshot.query_counts if self.rows is EVERY else None
        return _partition(self.column("query_slot"), self.snapshot.queries, counts)

    @cached_property
    def cells(self) -> Cells:
        cells = self.snapshot.cells_of(self.by_cell.labels, self.dimensions)
        if (short := -int(cells.d.min(initial=0))) > 0:
            needed = self.dimensions + short
            raise InvalidInput.at("dimensions", f"one report alone has {needed} descriptors; N cannot be less")
        return cells

    @cached_property
    def cell_indices(self) -> Ints:
        """Each report's place in `cells`."""
        indices = np.zeros(self.by_cell.numbers.max(initial=0) + 1, np.int32)
        indices[self.by_cell.numbers] = np.arange(len(self.by_cell.numbers))
        return indices.take(numbers_in(self.by_cell.slots))

    @cached_property
    def sample(self) -> Sample:
        return self.sample_of(self.by_cell)

    def sample_of(self, cells: Partition) -> Sample:
        if not isinstance(self.params, Inference) or self.cluster == "none":
            return Sample(cells.sizes)
        return Sample(cells.sizes, Clustering(cells, self._clusters), adjusts_intervals=True)

    @cached_property
    def _clusters(self) -> Partition:
        if self.cluster == "query":
            return self.by_query
        slots = self.column("query_slot")
        numbering, numbers = Numbering().number(self.cluster_labels(slots, self.column("reporter")))
        return _partition(slots_of(numbers, answers_in(slots)), numbering)

    def cluster_labels(self, query_slots: Ints, reporters: Ints) -> Ints:
        """Each report's cluster; one without a reporter is clustered by its query."""
        labels: Ints = self.snapshot.queries.keys_by_number[numbers_in(query_slots)]
        if self.cluster == "reporter":
            labels[reporters >= 0] = self.snapshot.reporters.keys_by_number[reporters[reporters >= 0]]
        return labels

    @property
    def has_both_classes(self) -> bool:
        return min(self.sample.class_sizes) > 0

    @cached_property
    def summary(self) -> analyses.Sample:
        return analyses.Sample(
            reports=self.sample.relevant + self.sample.non_relevant,
            relevant=self.sample.relevant,
            non_relevant=self.sample.non_relevant,
            queries=len(self.by_query.labels),
            dimensions=self.cells.dimensions,
            pending=len(self.snapshot.pending["rank"][self.pending_rows]),
        )

    @property
    def measure(self) -> AnyMeasure:
        return self.measures[0]

    @property
    def threshold(self) -> float:
        return self.threshold_for(self.measure)

    def threshold_for(self, measure: AnyMeasure) -> float:
        """The one asked for, or else the collection's. That means nothing to a stored score, which takes its median."""
        given: float | None = getattr(self.params, "threshold", None)
        if given is not None:
            return given
        if isinstance(measure, StoredScore):
            return self.snapshot.median(measure) or 0.0
        return self.snapshot.collection.threshold

    @property
    def last_report_at(self) -> datetime | None:
        """Pending reports count, and those dated in the future do not."""
        times = self.column_with_pending("time")
        arrived = times[times <= to_micros(datetime.now(UTC) + CLOCK_SKEW)]
        return from_micros(arrived.max()) if len(arrived) else None

    def echo(self, **settled: Any) -> dict[str, Any]:
        """An answer's settings: the parameters, then what their defaults came to."""
        applied = {"collection": self.snapshot.collection.name, "from_": self.start, "to": self.end}
        measures = {"measure": self.measure.name, "measures": [each.name for each in self.measures]}
        sample = {"dimensions": self.dimensions, "sample": self.summary}
        return dict(self.params) | applied | measures | sample | settled

    def stored_rows(self, seqs: Ints) -> dict[int, ReportRow]:
        """Without those deleted since the snapshot."""
        with self.service.database.reading() as connection:
            return reports.by_seq(connection, self.snapshot.collection.id, seqs.tolist())


def select(service: Service, name: str, params: Selection, measures: Sequence[AnyMeasure] = ()) -> Selected:
    """The reports with a value under the given measures, or else the one that `params` names, or the collection's."""
    selected = select_all(service, name, params, measures)
    return selected.having(selected.measures)


def select_all(service: Service, name: str, params: Selection, measures: Sequence[AnyMeasure] = ()) -> Selected:
    """With the reports that lack a value too, for an analysis that is not all about the measure."""
    if not measures and (named := getattr(params, "measure", None)) is not None:
        measures = [any_measure(named)]
    snapshot = service.snapshot(name, [each for each in measures if isinstance(each, StoredScore)])
    measures = measures or [any_measure(snapshot.collection.measure)]
    counted = [each.name for each in measures if each.is_counted]
    if counted and not 0 <= (getattr(params, "threshold", None) or 0) <= 1:
        raise InvalidInput.at("threshold", f"for {counted[0]} it is a dissimilarity, from 0 to 1")
    return _select_from(service, snapshot, params, measures)


def _select_from(service: Service, snapshot: Snapshot, params: Selection, measures: Sequence[AnyMeasure]) -> Selected:
    start, end = params.from_, params.to
    expiry, earliest, latest = retention_cutoff(snapshot.collection), None, end
    if params.last:
        end = end or datetime.now(UTC)
        start, latest = end - duration_of(params.last), params.to or end + CLOCK_SKEW
    if start is not None:
        # A period of `last` leaves out its first instant, so that it and the one before do not overlap.
        earliest = to_micros(start) + bool(params.last)
    without_runs = params.origin == "reader" and snapshot.run_engines and has_live_readers(snapshot, params.engine)

    def rows_of(columns: ColumnStore) -> Rows:
        conditions: list[Bools] = [
            columns["origin"] == ORIGINS[params.origin] if params.origin else columns["origin"] != CLICK
        ]
        if expiry is not None:
            conditions.append((columns["time"] >= expiry) | (columns["never_expires"] == 1))
        if without_runs:  # a run's copies of judgements say nothing of how search did that week
            conditions.append(columns["from_run"] == 0)
        if earliest is not None:
            conditions.append(columns["time"] >= earliest)
        if latest is not None:
            conditions.append(columns["time"] <= to_micros(latest))
        if params.engine is not None:
            conditions.append(columns["engine"] == snapshot.engines.get(params.engine, -1))
        if params.max_rank is not None:
            conditions.append((columns["rank"] > 0) & (columns["rank"] <= params.max_rank))
        for condition in conditions[1:]:
            conditions[0] &= condition
        return EVERY if conditions[0].all() else np.flatnonzero(conditions[0])

    return Selected(
        service, snapshot, params, measures, start, end, rows_of(snapshot.scored), rows_of(snapshot.pending)
    )


def has_live_readers(snapshot: Snapshot, engine: str | None) -> bool:
    """Whether any reader's answer came otherwise than with an imported run."""

    def holds_any(columns: ColumnStore) -> bool:
        answered = (columns["from_run"] == 0) & (columns["origin"] == READER)
        if engine is not None:
            answered &= columns["engine"] == snapshot.engines.get(engine, -1)
        return bool(answered.any())

    return holds_any(snapshot.scored) or holds_any(snapshot.pending)


def details_of(service: Service, name: str) -> ReportDetails:
    """They hold every write that any replica has acknowledged."""
    return service.caught_up("details", name, read_details)
