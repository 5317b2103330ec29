"""Searches by day, week or month, and lists of their wordings."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from itertools import groupby
from math import ceil
from typing import Any

import numpy as np
from scipy import special
from sqlalchemy import Connection, Row, func, select

from searchroc import limits
from searchroc.catalogue.causes import Catalogue, check_cause
from searchroc.errors import LimitExceeded
from searchroc.evaluation.cautions import why_no_causes
from searchroc.evaluation.latest_runs import latest_runs
from searchroc.formats.exports import write_items
from searchroc.reports.records import cursor_position, next_cursor
from searchroc.schemas.base import Note, Period, duration_of
from searchroc.schemas.documents import Diagnosis
from searchroc.schemas.searches import (
    ListedWording,
    SearchPeriod,
    SearchTrend,
    SearchTrendParams,
    Wording,
    WordingParams,
    Wordings,
)
from searchroc.service import Service
from searchroc.storage import collections, searches
from searchroc.storage.searches import Counts, Days

_RISING_DAYS = 30
_FEWEST_RISING = 5
_FALSE_RISES = 0.05  # the share of a list of rising wordings that chance may have put there


def days_of(period: Period, stored: Days | None) -> Days | None:
    """The whole days that the period touches. An open end is that of the stored searches. None if there are no days."""
    first, last = (moment and moment.toordinal() for moment in (period.from_, period.to))
    if period.last:
        last = last or datetime.now(UTC).toordinal()
        first = last + 1 - ceil(duration_of(period.last).total_seconds() / 86_400)
    first, last = first or (stored and stored.first), last or (stored and stored.last)
    return Days(first, last) if first and last and first <= last else None


def search_trend(service: Service, name: str, params: SearchTrendParams) -> SearchTrend:
    with service.database.reading() as connection:
        collection_id = collections.find(connection, name).id
        stored = searches.stored_days(connection, collection_id)
        days = days_of(params, stored)
        daily = searches.by_day(connection, collection_id, days) if days else {}
    interval = params.interval or interval_for(days.length if days else 0)
    spans = periods_of(days, interval) if days else []
    if len(spans) > limits.TREND_PERIODS:
        raise LimitExceeded(f"more than the limit of {limits.TREND_PERIODS:,} periods; choose a longer `interval`")
    return SearchTrend(
        collection=name,
        interval=interval,
        total=days and period_figures(daily, days),
        periods=[period_figures(daily, span) for span in spans],
        notes=[] if daily else [no_searches_note(stored)],
    )


def interval_for(days: int) -> str:
    return "day" if days <= 62 else "week" if days <= 400 else "month"


def periods_of(days: Days, interval: str) -> list[Days]:
    def start_of(day: int) -> int:
        when = date.fromordinal(day)
        return day - {"day": 0, "week": when.weekday(), "month": when.day - 1}[interval]

    periods = (list(period) for _, period in groupby(range(days.first, days.last + 1), start_of))
    return [Days(period[0], period[-1]) for period in periods]


def period_figures(daily: Mapping[int, Counts], days: Days) -> SearchPeriod:
    logged = [daily[day] for day in range(days.first, days.last + 1) if day in daily]
    start, end = map(date.fromordinal, days)
    return SearchPeriod(start=start, end=end, days_logged=len(logged), **_figures(searches.total(logged)))


def _figures(counts: Counts) -> dict[str, Any]:
    return {
        "searches": counts.searches,
        "empty": counts.empty if counts.empty_known else None,
        "share_empty": counts.share_empty,
        "clicked": counts.clicked if counts.clicked_known else None,
        "share_clicked": counts.share_clicked,
    }


def no_searches_note(stored: Days | None) -> Note:
    message = "No searches are stored. Import a log of them, or let the catalogue send each one."
    if stored:
        message = "This period has no searches. The stored ones are from {from} to {to}.".format(**stored.as_period())
    return Note(code="insufficient_data", message=message)


def list_wordings(service: Service, name: str, params: WordingParams) -> Wordings:
    check_cause(params.cause, params.show)
    first, is_rising = cursor_position(params), params.show == "rising"
    with service.database.reading() as connection:
        collection_id = collections.find(connection, name).id
        stored = searches.stored_days(connection, collection_id)
        days = days_of(params, stored)
        if days and is_rising and not (params.from_ or params.last):
            days = Days(days.last + 1 - _RISING_DAYS, days.last)
        page, rows, length = slice(first, first + params.limit), list[Row[Any]](), 0
        now = searches.total_of(connection, collection_id, days) if days else Counts()
        before = searches.total_of(connection, collection_id, days.before()) if days and is_rising else Counts()
        lacking = _lacking(params.show, now, before) if now.searches else no_searches_note(stored)
        if days and not lacking:
            if is_rising:
                rising = _rising(connection, collection_id, days, now.searches / (now.searches + before.searches))
                rows, length = rising[page], len(rising)
            else:
                rows, length = _ranked(connection, collection_id, days, params.show, now, page)
        items, notes = [_described(row, is_rising) for row in rows], [lacking] if lacking else []
        if params.show == "empty" and items:
            failing = [each.query for each in items if (each.last_found or date.min) <= (each.last_empty or date.max)]
            causes, notes = causes_of(service, connection, name, failing)
            items = [each.model_copy(update=dict(causes.get(each.query, {}))) for each in items]
    return Wordings(
        collection=name,
        show=params.show,
        start=days and date.fromordinal(days.first),
        end=days and date.fromordinal(days.last),
        total=length,
        items=[item for item in items if params.cause in (None, item.cause)],
        next=next_cursor(first + len(rows), length),
        notes=notes,
    )


def causes_of(
    service: Service, connection: Connection, name: str, queries: list[str]
) -> tuple[dict[str, Diagnosis], list[Note]]:
    """Or none, and why. A log has no records' ids, so the runs' tell whether the catalogue fits."""
    catalogue = Catalogue(service, connection, collection := collections.find(connection, name))
    notes = why_no_causes(connection, collection, [run for _, run in latest_runs(connection, collection)])
    return {query: catalogue.diagnose(query) for query in queries if not notes}, notes


def _lacking(show: str, now: Counts, before: Counts) -> Note | None:
    """Why a list cannot be made. Without this, an empty list would read as good news."""
    if show == "empty" and not now.empty_known:
        message = "The log does not say which searches found nothing. Solr's log does, and so does a table with hits."
    elif show == "unclicked" and not now.clicked_known:
        message = "The log does not say which searches led to a click. Import UBI queries with their events."
    elif show == "rising" and not before.searches:
        message = "The period before has no searches to compare with. Choose a shorter period, or import an older log."
    else:
        return None
    return Note(code="insufficient_data", message=message)


def _ranked(
    connection: Connection, collection_id: int, days: Days, show: str, overall: Counts, page: slice
) -> tuple[list[Row[Any]], int]:
    """A page of the list, and the whole list's length."""
    wordings = searches.by_wording(collection_id, days)
    c = wordings.c
    missed_clicks = c.clicked_known * (overall.share_clicked or 0.0) - c.clicked
    seldom_clicked = (c.clicked_known > 0) & ((missed_clicks > 0) | (c.clicked == 0))
    belongs, order = {
        "popular": (c.searches > 0, c.searches),
        "empty": (c.empty > 0, c.empty),
        "unclicked": (seldom_clicked & (2 * c.empty <= c.empty_known), missed_clicks),
    }[show]
    listed = select(wordings, func.count().over().label("length")).where(belongs)
    ordered = listed.order_by(order.desc(), c.searches.desc(), c.query)
    rows = list(connection.execute(ordered.slice(page.start, page.stop)))
    first = rows[0] if rows else connection.execute(listed.limit(1)).first()  # the page may lie past the end
    return rows, first.length if first else 0


def _rising(connection: Connection, collection_id: int, days: Days, later_share: float) -> list[Row[Any]]:
    """If a wording kept its share, each of its searches fell in the later period with the chance `later_share`.

    Those that this explains least come first, as far as Benjamini and Hochberg's rule allows.
    """
    wordings = searches.by_wording(collection_id, days, days.before())
    often = wordings.c.searches + wordings.c.searches_before >= _FEWEST_RISING
    rows: Sequence[Row[Any]] = connection.execute(select(wordings).where(often).order_by(wordings.c.query)).all()
    later, earlier = np.array([(row.searches, row.searches_before) for row in rows], np.int64).reshape(-1, 2).T
    p_values = special.bdtrc(later - 1, later + earlier, later_share)
    order = np.lexsort((-later, p_values))
    passing = np.flatnonzero(p_values[order] * len(rows) <= _FALSE_RISES * np.arange(1, len(rows) + 1))
    return [rows[place] for place in order[: passing.max(initial=-1) + 1]]


def _described(row: Row[Any], is_rising: bool) -> ListedWording:
    return ListedWording(
        query=row.query,
        **_figures(Counts(*(getattr(row, name) for name in Counts._fields))),
        last_empty=row.last_empty and date.fromordinal(row.last_empty),
        last_found=row.last_found and date.fromordinal(row.last_found),
        searches_before=row.searches_before if is_rising else None,
    )


def wordings_csv(answer: Wordings) -> bytes:
    return write_items(ListedWording if answer.show == "empty" else Wording, answer.items)
