"""Whose answers a selection holds. Only readers' answers say how search does from day to day."""

from dataclasses import dataclass

import numpy as np

from searchroc.analyses.selection import select_all
from searchroc.schemas.parameters import Selection
from searchroc.service import Service
from searchroc.stats.arrays import Bools
from searchroc.stats.sample import answers_in, numbers_in
from searchroc.storage.columns import READER, STAFF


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
    from_runs: Tally
    """Imported with a TREC run: a copy of each judgement for each run, and perhaps assumed noes."""


def origins(service: Service, name: str, params: Selection) -> Origins:
    selected = select_all(service, name, params)
    column = selected.column_with_pending
    slots, from_run = column("query_slot"), column("from_run") == 1
    origin = column("origin")

    def tally(rows: Bools) -> Tally:
        own = slots[rows]
        return Tally(len(own), int(answers_in(own).sum()), int(np.count_nonzero(np.bincount(numbers_in(own)))))

    return Origins(tally(~from_run & (origin == READER)), tally(~from_run & (origin == STAFF)), tally(from_run))
