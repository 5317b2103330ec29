"""A page for the director: how search did in one period against the period before, and what to fix next."""

import heapq
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import groupby
from typing import Any, Literal

import numpy as np
from sqlalchemy import Row, select

from searchroc import limits
from searchroc.analyses.failures.queries import failing_queries
from searchroc.analyses.monitoring.conditions import WeeklyAnswers
from searchroc.analyses.monitoring.trend import weeks_of
from searchroc.analyses.selection import select_all
from searchroc.descriptors.wordings import as_line
from searchroc.errors import InvalidInput, LimitExceeded
from searchroc.evaluation.searches.director_runs import KnownItems, ProvenChanges, known_items_of, proven_changes
from searchroc.evaluation.searches.figures import causes_of, days_of, interval_for, periods_of
from searchroc.schemas.base import Period
from searchroc.schemas.documents import Diagnosis
from searchroc.schemas.parameters import Inference, QueryParams
from searchroc.service import Service
from searchroc.stats.change import p_fell
from searchroc.stats.inference import critical_value, p_ratios_differ, wilson_bounds
from searchroc.storage import collections, searches
from searchroc.storage.rows import MICROS_A_DAY
from searchroc.storage.searches import Counts, Days
from searchroc.wording import counted, tenths_percent

_DEFAULT_DAYS = 90
_FALSE_CHANGE_RATE = 0.01  # for each of five findings, so that at most 1 report in 20 shows a change that is none
_FEWEST_WEEKS = 3
_WEIGHTS_MATTER = 0.03
_FIRST_OF_1970 = date(1970, 1, 1).toordinal()
FEWEST_SEARCHES = 5
"""The report is passed around, and a rare wording may point to a reader."""
_FIXES, _CONSIDERED, _LONGEST_WORDING = 3, 200, 80
_WELL_FOUND, _OFTEN_EMPTY = 0.9, 0.25
_CURES = {
    "missed": "A record has all or most of those words. Check which fields the engine searches, and how strictly.",
    "misspelt": "The catalogue has “{}”. Let the engine correct the spelling, or add a synonym.",
    "not_in_catalogue": "No record comes near. Consider a purchase, a synonym or a link to another service.",
    None: "Check whether it needs a synonym, a link to another service, or a purchase.",
}
_CRITICAL = critical_value(0.95)
_KINDS = {
    "title": "by their title",
    "unaccented": "without accents or punctuation",
    "short_title": "by the start of the title",
    "author_title": "by author and title",
    "isbn": "by ISBN",
    "typo": "with one typo",
}

Good = Literal["high", "low"] | None
"""None for the number of searches a day, the one figure that is no share."""


@dataclass(frozen=True)
class Finding:
    title: str
    sentence: str
    value: float
    before: float | None
    p_value: float | None
    """Of the difference between the two; None if there is too little to test."""
    series: list[tuple[Days, float | None]]
    """Through both periods."""
    good: Good

    def text_of(self, value: float) -> str:
        return tenths_percent(value) if self.good else f"{value:,.{0 if value >= 10 else 1}f}"

    @property
    def change(self) -> Literal["better", "worse", "more", "fewer"] | None:
        if self.before is None or self.p_value is None or self.p_value > _FALSE_CHANGE_RATE:
            return None
        rose = self.value > self.before
        if self.good is None:
            return "more" if rose else "fewer"
        return "better" if rose == (self.good == "high") else "worse"

    @property
    def comparison(self) -> str:
        if self.before is None:
            return "There is no figure for the period before."
        before = self.text_of(self.before)
        if self.change:
            return f"That is {'up' if self.value > self.before else 'down'} from {before} in the period before."
        doubt = "there is too little data to tell a change" if self.p_value is None else "there is no clear change"
        return f"It was {before} in the period before; {doubt}."


@dataclass(frozen=True)
class DirectorReport:
    collection: str
    simulated: bool
    days: Days
    before: Days
    findings: list[Finding]
    changes: ProvenChanges | None
    fixes: list[str]


def director_report(service: Service, name: str, params: Period) -> DirectorReport:
    days = _days_asked(params)
    if date.fromordinal((before := _period_before(days)).first).year < 1900:
        raise InvalidInput.at("from", "the period before it would begin before 1900; choose a later one")
    interval = interval_for(before.length + days.length)
    steps = periods_of(before, interval) + periods_of(days, interval)
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        daily = searches.by_day(connection, collection.id, Days(before.first, days.last))
    known = known_items_of(service, name, days, before, steps)
    findings = [
        *_of_searches(daily, days, before, steps),
        *([_of_known_items(known)] if known else []),
        *_of_readers(service, name, days, before, steps),
    ]
    changes = proven_changes(service, name, days, before)
    fixes = _fixes(service, name, days, before, known)
    return DirectorReport(name, collection.simulated, days, before, findings, changes, fixes)


def _days_asked(params: Period) -> Days:
    last = (params.to or datetime.now(UTC)).toordinal()
    if (days := days_of(params, Days(last + 1 - _DEFAULT_DAYS, last))) is None:
        raise InvalidInput.at("from", "it is in the future")
    if days.length > limits.TREND_PERIODS:
        raise LimitExceeded(f"the limit of a report's period is {limits.TREND_PERIODS:,} days")
    return days


def _period_before(days: Days) -> Days:
    """As many whole months, or else as many days."""
    start, after = date.fromordinal(days.first), date.fromordinal(days.last + 1)
    if start.day != 1 or after.day != 1:
        return days.before()
    first_month, month_after = (12 * each.year + each.month - 1 for each in (start, after))
    year, month = divmod(2 * first_month - month_after, 12)
    return Days(date(year, month + 1, 1).toordinal(), days.first - 1)


def _of_searches(daily: Mapping[int, Counts], days: Days, before: Days, steps: list[Days]) -> Iterator[Finding]:
    def finding(title: str, sentence: str, good: Good, parts: Callable[[Counts], tuple[int, int]]) -> Finding:
        """`parts` gives a day's numerator and denominator."""
        known = {day: pair for day, counts in daily.items() if (pair := parts(counts))[1]}

        def within(span: Days) -> dict[int, tuple[int, int]]:
            return {day: known[day] for day in range(span.first, span.last + 1) if day in known}

        def ratio(span: Days) -> float | None:
            pairs = within(span).values()
            return sum(part for part, _ in pairs) / sum(whole for _, whole in pairs) if pairs else None

        p_value = p_ratios_differ(_units(within(before)), _units(within(days)), are_shares=good is not None)
        series = [(step, ratio(step)) for step in steps]
        return Finding(title, sentence, ratio(days) or 0, ratio(before), p_value, series, good)

    logged = [counts for day, counts in daily.items() if day >= days.first]
    if not (total := searches.total(logged)).searches:
        return
    covered = "" if len(logged) == days.length else f", on the {counted(len(logged), 'day')} that the log covers"
    sentence = f"searches a day, or {total.searches:,} in all{covered}."
    yield finding("How many searched", sentence, None, lambda each: (each.searches, 1))
    if total.empty_known:
        sentence = f"of searches found nothing ({_of(total.empty, total.empty_known, total)})."
        yield finding("How many found nothing", sentence, "low", lambda each: (each.empty, each.empty_known))
    if total.clicked_known:
        sentence = f"of searches led to a click ({_of(total.clicked, total.clicked_known, total)})."
        yield finding("How many opened a result", sentence, "high", lambda each: (each.clicked, each.clicked_known))


def _of(part: int, known: int, total: Counts) -> str:
    return f"{part:,} of {known:,}" if known == total.searches else f"{part:,} of the {known:,} for which it is known"


def _units(daily: Mapping[int, tuple[int, int]]) -> list[tuple[int, int]]:
    """One reader, class or outage brings many like searches. So the units are weeks, or in a short log days."""
    weeks = [[daily[day] for day in week] for _, week in groupby(daily, lambda day: (day - 1) // 7)]
    if len(weeks) < _FEWEST_WEEKS:
        return list(daily.values())
    return [(sum(part for part, _ in week), sum(whole for _, whole in week)) for week in weeks]


def _of_known_items(known: KnownItems) -> Finding:
    now, before = known.now, known.before
    assert now.found is not None
    sentence = (
        f"of {counted(now.known_items, 'test search', 'test searches')} for a known title had it in the first {now.k} "
        f"results, on {now.ran_at.day} {now.ran_at:%B %Y}, with the engine “{now.engine}”."
    )
    title = "Whether known items are found"
    return Finding(title, sentence, now.found, before.found if before else None, known.p_value, known.series, "high")


def _of_readers(service: Service, name: str, days: Days, before: Days, steps: list[Days]) -> Iterator[Finding]:
    def answers_in(span: Days) -> WeeklyAnswers:
        params = Inference.model_validate({**span.as_period(), "origin": "reader"})
        return WeeklyAnswers(select_all(service, name, params), weeks_of)

    earlier, later = both = answers_in(before), answers_in(days)
    if not len(later.every):
        return
    old, new = (each.every.counted.share() if len(each.every.counted) else None for each in both)
    values = [float(each.every.relevant.mean()) if len(each.every) else None for each in both]
    weighed = [figure.value if figure else value for figure, value in zip((old, new), values, strict=True)]
    p_value = 2 * min(p_fell(old, new), p_fell(new, old)) if old and new else None
    # The test counts repeated answers for less. Where that tells another story, as in a flood, so does the page.
    plain, fair = np.array([values, weighed], float)
    disagree = p_value is not None and p_value <= _FALSE_CHANGE_RATE and np.diff(plain)[0] * np.diff(fair)[0] <= 0
    is_weighed = disagree or (np.abs(plain - fair) > _WEIGHTS_MATTER).any()
    before_value, value = weighed if is_weighed else values
    assert value is not None

    times = np.concatenate([each.selected.column_with_pending("time") for each in both])
    step = np.searchsorted([each.last for each in steps], times // MICROS_A_DAY + _FIRST_OF_1970)
    relevant = np.concatenate([earlier.every.relevant, later.every.relevant])
    weights = np.concatenate([earlier.every.weights, later.every.weights]) if is_weighed else np.ones(len(step))
    yes, every = (np.bincount(step, each, len(steps)) for each in (weights * relevant, weights))
    series = [(span, yes[at] / every[at] if every[at] else None) for at, span in enumerate(steps)]
    sentence = f"of {counted(len(later.every), 'answer')} from readers said that the result was relevant"
    sentence += ", with repeated answers counting for less." if is_weighed else "."
    yield Finding("What readers said", sentence, value, before_value, p_value, series, "high")


def _fixes(service: Service, name: str, days: Days, before: Days, known: KnownItems | None) -> list[str]:
    """The weakest kind of known item, then the wordings that let most searches down."""
    asked = QueryParams.model_validate({**days.as_period(), "origin": "reader", "limit": _CONSIDERED})
    failing = failing_queries(service, name, asked).items
    worst_last = (each for each in reversed(failing) if each.failure_lower_bound > 0.5)
    rejected = {searches.wording_key(as_line(each.query, 10_000)): each for each in worst_last}

    def complaint(now: Row[Any], usual_clicks: float) -> tuple[float, str]:
        """How many searches the wording let down, and the sentence."""
        answers, searched = rejected.pop(now.wording, None), f"was searched {now.searches:,} times"
        if _is_still_empty(now):
            past = f", against {now.empty_before:,} in the period before" if now.empty_known_before else ""
            return now.empty, f"found nothing {counted(now.empty, 'time')}{past}."
        if answers:
            return now.searches * answers.failure_lower_bound, (
                f"{searched}, and {answers.non_relevant:,} of readers' {answers.reports:,} answers said that its "
                "results were not relevant. Check what comes first."
            )
        share = now.clicked / now.clicked_known if now.clicked_known and 2 * now.empty <= now.empty_known else 1
        if share >= usual_clicks / 2 or wilson_bounds(share, now.clicked_known, _CRITICAL)[1] >= usual_clicks / 2:
            return 0, ""
        earlier = now.clicked_known_before and tenths_percent(now.clicked_before / now.clicked_known_before)
        past = f" ({earlier} in the period before)" if earlier else ""
        sentence = f"{searched}, but only {tenths_percent(share)} led to a click{past}. Check what comes first."
        return (usual_clicks - share) * now.clicked_known, sentence

    with service.database.reading() as connection:
        collection_id = collections.find(connection, name).id
        usual = searches.total_of(connection, collection_id, days).share_clicked or 0
        wordings = searches.by_wording(collection_id, days, before)
        often = connection.execute(select(wordings).where(wordings.c.searches >= FEWEST_SEARCHES))
        worst = heapq.nlargest(_FIXES, ((*complaint(row, usual), row.query, _is_still_empty(row)) for row in often))
        causes, _ = causes_of(service, connection, name, [query for *_, query, is_empty in worst if is_empty])
    fixes = list(_weakest_kind(known))
    for harm, said, query, is_empty in worst:
        why = causes.get(query, Diagnosis())
        cure = " " + _CURES[why.cause].format(as_line(why.corrected or "", _LONGEST_WORDING)) if is_empty else ""
        fixes += [f"“{as_line(query, _LONGEST_WORDING)}” {said}{cure}"] if harm else []
    if rejected:
        fixes.append(
            f"Readers rejected most results of {counted(len(rejected), 'query', 'queries')} that cannot be named here. "
            "The dashboard lists them under What to fix."
        )
    return fixes[:_FIXES]


def _is_still_empty(row: Row[Any]) -> bool:
    """One that has had results since is mended. One that mostly has them met an outage, or a narrow filter."""
    return bool(row.empty and row.empty >= _OFTEN_EMPTY * row.empty_known and (row.last_found or 0) <= row.last_empty)


def _weakest_kind(known: KnownItems | None) -> Iterator[str]:
    weak = [each for each in known.now.by_kind if (each.found_interval or (0, 1))[1] < _WELL_FOUND] if known else []
    if known and weak:
        found, kind = min((each.found or 0, each.kind or "") for each in weak)
        earlier = {each.kind: each.found for each in known.before.by_kind}.get(kind) if known.before else None
        past = "" if earlier is None else f", against {tenths_percent(earlier)} in the period before"
        how = f" searched {_KINDS[kind]}" if kind in _KINDS else f" of the kind “{kind}”" if kind else ""
        yield f"The engine finds {tenths_percent(found)} of known titles{how}{past}. Change how it matches them."
