"""Reports as judgements of a query's documents. These need no descriptors, so pending reports count."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searchroc.analyses.selection import Selected, details_of
from searchroc.stats.arrays import Bools, Floats, Ints, blocks, run_numbers, run_starts
from searchroc.stats.sample import answers_in
from searchroc.storage.report_details import ReportDetails

_REPORTS_AT_ONCE = 16_384


def was_shown(from_run: Bools | Ints, ranks: Ints) -> Bools:
    """All but a run's copies of judgements on documents that it never retrieved."""
    return np.asarray((from_run == 0) | (ranks > 0))


@dataclass(frozen=True)
class SelectedReports:
    """A selection with its reports' details. A position counts its scored reports, and then its pending ones."""

    selected: Selected
    details: ReportDetails
    rows: Ints
    """Each position's row in the details."""
    _columns: dict[str, Ints] = field(default_factory=dict)

    @classmethod
    def of(cls, selected: Selected) -> "SelectedReports":
        snapshot = selected.snapshot
        details = details_of(selected.service, snapshot.collection.name)
        scored, has_scored = details.columns.find(selected.column("seq"))
        pending, has_pending = details.columns.find(snapshot.pending["seq"][selected.pending_rows])
        if has_scored.all() and has_pending.all():
            return cls(selected, details, np.concatenate([scored, pending]) if len(pending) else scored)
        # Some were deleted since the snapshot.
        still_pending = np.arange(snapshot.pending.length)[selected.pending_rows][has_pending]
        left = replace(selected.part(np.flatnonzero(has_scored)), pending_rows=still_pending)
        return cls(left, details, np.concatenate([scored[has_scored], pending[has_pending]]))

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, name: str) -> Ints:
        """One of the snapshot's, by position."""
        if name not in self._columns:
            has_pending = self.selected.summary.pending
            self._columns[name] = (self.selected.column_with_pending if has_pending else self.selected.column)(name)
        return self._columns[name]

    def detail(self, name: str, positions: Ints | slice = slice(None)) -> NDArray[Any]:
        return self.details[name][self.rows[positions]]

    def queries(self, positions: Ints | slice = slice(None)) -> Ints:
        return self.details.queries(self.rows[positions])

    def judged(self, positions: Ints) -> "Judged":
        # By time, and then by arrival.
        positions = positions[np.argsort(self.rows[positions])]
        return Judged.of(self, positions[np.argsort(self.column("time")[positions], kind="stable")])

    def judged_in_blocks(self, kept: Bools) -> Iterator["Judged"]:
        """Some whole queries at a time, so that the work needs little memory and stays in the processor's cache."""
        keys = np.flatnonzero(kept)
        for block in blocks(len(keys)):
            keys[block] |= self.queries(keys[block]).astype(np.int64) << 32
        keys.sort()
        cuts = np.unique(np.searchsorted(keys, keys[::_REPORTS_AT_ONCE] >> 32 << 32))
        for part in np.split(keys, cuts[1:]) if len(keys) else ():
            yield self.judged(part & (2**32 - 1))


@dataclass(frozen=True)
class Judged:
    """Some reports, in order of query, document and time."""

    source: SelectedReports
    position: Ints
    query: Ints
    pair: Ints
    """Like `query`, a number from 0 that rises along the entries."""
    recency: Ints
    """From 0, and greater for a later report."""

    @classmethod
    def of(cls, source: SelectedReports, positions: Ints) -> "Judged":
        """The reports must come earliest first."""
        rows = source.rows.take(positions)
        queries = source.details.queries(rows).astype(np.int64)
        bits = 63 - int(queries.max(initial=1)).bit_length()
        keys = queries << bits | source.details["document"].take(rows) & (2**bits - 1)
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        return cls(source, positions[order].astype(np.intp), run_numbers(keys >> bits), run_numbers(keys), order)

    def __len__(self) -> int:
        return len(self.position)

    def column(self, name: str) -> Ints:
        return self.source.column(name).take(self.position)

    def detail(self, name: str) -> NDArray[Any]:
        return self.source.details[name].take(self.rows)

    @cached_property
    def rows(self) -> Ints:
        """Their rows in the details."""
        return self.source.rows.take(self.position).astype(np.intp)

    @cached_property
    def pair_starts(self) -> Ints:
        return run_starts(self.pair)

    @cached_property
    def relevant(self) -> Bools:
        return np.asarray(answers_in(self.column("query_slot")) == 1)

    @cached_property
    def grade(self) -> Floats:
        return self.source.details.grades(self.rows)
