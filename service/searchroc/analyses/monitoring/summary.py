"""A selection at a glance, and each collection's recent figures for monitoring."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Literal

import numpy as np

from searchroc import limits
from searchroc.analyses.cautions.figures import area_notes, standard_notes
from searchroc.analyses.monitoring.check import check
from searchroc.analyses.monitoring.conditions import ABOUT_SEARCH
from searchroc.analyses.monitoring.trend import figures_of, of_readers, span_of
from searchroc.analyses.selection import Selected, select
from searchroc.schemas.base import Note
from searchroc.schemas.cautions import is_rough
from searchroc.schemas.monitoring import Check, Figures
from searchroc.schemas.parameters import CheckParams, OneSetting, Selection
from searchroc.service import Service
from searchroc.storage.rows import MICROS_A_DAY, CollectionRow

Step = Literal["day", "week", "month"]

_LONGEST_IN_DAYS, _LONGEST_IN_WEEKS = 35, 550


@dataclass(frozen=True)
class Summary:
    figures: Figures
    last_report_at: datetime | None
    notes: list[Note]
    area_notes: list[Note]

    @property
    def rough(self) -> bool:
        return is_rough(self.notes + self.area_notes)


def summary(service: Service, name: str, params: OneSetting) -> Summary:
    selected = select(service, name, params)
    figures = figures_of(selected, params.confidence)
    notes, about_area = standard_notes(selected) + imported_run_notes(selected), []
    if figures.auc is not None:
        about_area = area_notes(selected.sample, figures.auc, has_interval=figures.auc_interval is not None)
    return Summary(figures, selected.last_report_at, notes, about_area)


def imported_run_notes(selected: Selected) -> list[Note]:
    if not selected.snapshot.run_engines or not selected.column("from_run").any():
        return []
    message = (
        "Some reports were imported with a run, so the share relevant here is not the engine's precision; the "
        "engines' own figures give that."
    )
    return [Note(code="imported_run", message=message)]


def fitting_step(service: Service, name: str, params: Selection) -> Step:
    """The length of period that gives a trend a readable number of points."""
    selected = select(service, name, of_readers(params))
    first, last = span_of(selected, selected.column("time")) or (0, 0)
    days = (last - first) // MICROS_A_DAY
    return "day" if days <= _LONGEST_IN_DAYS else "week" if days <= _LONGEST_IN_WEEKS else "month"


def engine_names(service: Service, name: str, params: Selection) -> list[str]:
    """Those that the selected reports name, the busiest first."""
    selected = select(service, name, params)
    known = selected.snapshot.engines
    sizes = np.bincount(selected.column_with_pending("engine"), minlength=len(known))
    present = [engine for engine, number in known.items() if engine and sizes[number]]
    return sorted(present, key=lambda engine: (-sizes[known[engine]], engine))[: limits.ENGINES]


@dataclass(frozen=True)
class Recent:
    collection: CollectionRow
    check: Check


def recent_figures(service: Service, collection: CollectionRow) -> Recent:
    window = f"{service.settings.metrics_window_days}d"
    params = CheckParams.model_validate({"last": window, "conditions": list(ABOUT_SEARCH)})
    compute = partial(check, service, collection.name, params)
    return Recent(collection, service.cache.remembered(("recent", collection.name), collection, compute))
