"""A real service that can also analyse reports which were never stored, since storing is the slow part."""

from pathlib import Path

import numpy as np

from searchroc.access.keys import LOCAL_OPERATOR
from searchroc.collections import create_collection
from searchroc.schemas.collections import NewCollection
from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.stats.arrays import tally
from searchroc.stats.sample import answers_in, numbers_in, slots_of
from searchroc.storage.columns import ColumnStore, Numbering
from searchroc.storage.snapshot import DTYPES, Snapshot
from tests.benchmarks.calibration.reports import Reports

HELD = "in-memory"
_CELL_KEY_WEIGHTS = np.array([2**32, 2**16, 1])


class MemoryService(Service):
    """The collection `HELD` has the reports last given to `hold`; any other is a stored one."""

    def __init__(self, folder: Path) -> None:
        super().__init__(Settings(database_url=f"sqlite:///{folder / 'calibration.db'}"))
        self.create(HELD)
        self._held = self._empty = super().snapshot(HELD)

    def create(self, name: str, analyzer: str = "plain") -> None:
        create_collection(self, NewCollection(name=name, analyzer=analyzer), LOCAL_OPERATOR)

    def snapshot(self, name: str, scores=()) -> Snapshot:
        return self._held if name == HELD else super().snapshot(name, scores)

    def hold(self, reports: Reports) -> None:
        cells, cell_numbers = Numbering().number(reports.counts @ _CELL_KEY_WEIGHTS)
        queries, query_numbers = Numbering().number(reports.query_keys)
        cell_slots, query_slots = slots_of(cell_numbers, reports.relevant), slots_of(query_numbers, reports.relevant)
        columns = {"seq": np.arange(1, len(reports) + 1), "time": reports.times, "rank": reports.ranks}
        columns |= {"reporter": reports.reporters}
        columns |= {"cell_slot": cell_slots, "query_slot": query_slots}
        columns = dict.fromkeys(DTYPES, 0) | columns
        columns = {name: np.broadcast_to(values, len(reports)) for name, values in columns.items()}
        self._held = Snapshot(
            self._empty.collection._replace(descriptor_count=reports.dimensions, scored_count=len(reports)),
            ColumnStore.with_room_for(len(reports), DTYPES).appended(columns),
            self._empty.pending,
            cells=cells,
            queries=queries,
            reporters=Numbering().number(np.arange(np.max(reports.reporters) + 1))[0],
            cell_counts=tally(cell_slots, len(cells)),
            query_counts=tally(query_slots, len(queries)),
            query_revisions=np.zeros(len(queries), np.int64),
        )

    def stored_reports(self, name: str, max_rank: int | None = None) -> Reports:
        """In order of arrival."""
        snapshot = self.snapshot(name)
        scored, dimensions = snapshot.scored, snapshot.collection.descriptor_count
        rows = np.argsort(scored["seq"])
        if max_rank:
            rows = rows[(scored["rank"][rows] > 0) & (scored["rank"][rows] <= max_rank)]
        cell_slots, query_slots = scored["cell_slot"][rows], scored["query_slot"][rows]
        cells = snapshot.cells_of(snapshot.cells.keys_by_number[numbers_in(cell_slots)], dimensions)
        query_keys = snapshot.queries.keys_by_number[numbers_in(query_slots)]
        return Reports(
            np.column_stack([cells.a, cells.b, cells.c]), answers_in(cell_slots) == 1, query_keys, dimensions
        )
