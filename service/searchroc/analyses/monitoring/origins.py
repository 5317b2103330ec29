"""Whose answers a selection holds. Only readers' answers say how search does from day to day."""

from dataclasses import dataclass

import numpy as np

from searchroc.analyses.selection import Selected, details_of, select_all
from searchroc.schemas.parameters import Selection
from searchroc.service import Service
from searchroc.stats.arrays import Bools
from searchroc.stats.sample import answers_in, numbers_in


@dataclass(frozen=True)
class Tally:
    """Pending reports count."""

    reports: int
    relevant: int
    queries: int


@dataclass(frozen=True)
class Origins:
    readers: Tally
    judges: Tally
    """Staff, and whoever graded a test collection."""
    from_runs: Tally
    """Imported with a TREC run: a copy of each judgement for each run, and perhaps assumed noes."""


def origins(service: Service, name: str, params: Selection) -> Origins:
    selected = select_all(service, name, params)
    column = selected.column_with_pending
    slots, from_run = column("query_slot"), column("from_run") == 1
    judged = (column("from_staff") == 1) | _is_test_collection(selected)

    def tally(rows: Bools) -> Tally:
        own = slots[rows]
        return Tally(len(own), int(answers_in(own).sum()), int(np.count_nonzero(np.bincount(numbers_in(own)))))

    return Origins(tally(~from_run & ~judged), tally(~from_run & judged), tally(from_run))


def _is_test_collection(selected: Selected) -> bool:
    """Its judgements are imported with no origin, but all have a grade, which the widget never sends."""
    scored = selected.snapshot.scored
    latest = scored["seq"][(scored["from_staff"] == 0) & (scored["from_run"] == 0)][-1:]
    if any(row.grade is None for row in selected.stored_rows(latest).values()):
        return False  # the usual case, which then needs no details in memory
    details = details_of(selected.service, selected.snapshot.collection.name)
    return bool(np.all(details["staff"] | details["assumed"] | ~np.isnan(details.grades())))
