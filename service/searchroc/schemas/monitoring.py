"""Answers about change over time."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from searchroc.schemas.analyses import InferredAnalysis
from searchroc.schemas.base import Interval, Output


class Figures(Output):
    """How search did over one stretch of time."""

    reports: int
    relevant: int
    non_relevant: int
    queries: int
    share_relevant: float | None
    share_relevant_interval: Interval | None
    auc: float | None
    auc_interval: Interval | None
    fmr: float | None
    fmr_interval: Interval | None
    fnmr: float | None
    fnmr_interval: Interval | None


class Period(Figures):
    start: date
    end: date
    """The period's last day."""


class Shift(Output):
    """A change that lasted three weeks or more. Repeated answers count for less in it."""

    at: date
    """The Monday of the first week at the new level."""
    figure: str
    """`share_relevant`; `order`, the area of the engine's own ranks; or `auc`, the area of the measure."""
    before: float
    after: float
    mended: bool | None
    """Whether a later rise made up for this fall; null for a rise."""


class Trend(InferredAnalysis):
    measure: str
    threshold: float
    interval: str
    periods: list[Period]
    shifts: list[Shift] = Field(default=[])


class Condition(Output):
    name: str
    value: float | None
    """In the window."""
    reference: float | None
    """The limit, or the baseline's value."""
    weighted_value: float | None = None
    """With repeated answers counting for less, as they do in the test."""
    weighted_reference: float | None = None
    p_value: float | None
    """One-sided, before allowing for the number of conditions; null if the data cannot test it."""
    failed: bool


class Check(InferredAnalysis):
    measure: str
    threshold: float
    baseline: str
    min_auc: float | None
    max_fmr: float | None
    max_fnmr: float | None
    min_reports: int
    max_silence: str | None
    false_alarm_rate: float
    status: Literal["silent", "insufficient_data", "degraded", "ok"]
    search_is_worse: bool = False
    """Whether it is `degraded` because readers say yes less often, or the engine's order got worse."""
    reasons: list[str]
    conditions: list[Condition]
    last_report_at: datetime | None
    window: Figures
    before: Figures
    """The baseline period."""


class Health(Output):
    status: Literal["ok"] = "ok"
    version: str
