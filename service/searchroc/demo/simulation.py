"""A simulated academic library: its catalogue, its readers' queries, and 320 days of their answers.

How useful a work is depends on the topics behind the query and the record, never on their words. A
similarity measure sees only the words, so it predicts the readers' answers as imperfectly as in life.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from random import Random

from searchroc.demo.catalogue import (
    DISCIPLINES,
    UNANSWERABLE_QUERIES,
    Concept,
    Discipline,
    Holding,
    choose_wording,
    simulate_catalogue,
)
from searchroc.schemas.documents import Document
from searchroc.schemas.reports import Report

ENGINES = ("live", "candidate")  # as in the runs: one goes by words, the other by meaning
PAGE_SIZE = 10


@dataclass(frozen=True, slots=True)
class Result:
    document_id: str
    score: float
    usefulness: float
    """The log-odds that an average reader accepts it."""


@dataclass(frozen=True, slots=True)
class Search:
    query: str
    pages: dict[str, list[Result]]
    """Each engine's first page, which never changes."""


@dataclass(frozen=True, slots=True)
class Need:
    """A query, and what its reader is really after."""

    query: str
    discipline: Discipline
    subject: Concept
    aspect: Concept | None = None
    setting: Concept | None = None
    answerable: bool = True


_Shelves = dict[tuple[str, Concept | None], list[Holding]]


def simulate_searches(count: int, catalogue: list[Holding], random: Random) -> list[Search]:
    """Searches with distinct queries, the most popular first."""
    shelves: _Shelves = defaultdict(list)
    discipline_of = {subject: each for each in DISCIPLINES for subject in each.subjects}
    for holding in catalogue:
        shelves["subject", holding.subject].append(holding)
        shelves["aside", holding.aside].append(holding)
        shelves[discipline_of[holding.subject].name, None].append(holding)

    by_query: dict[str, Need] = {}
    while len(by_query) < count - len(UNANSWERABLE_QUERIES):
        need = draw_need(random, usual=0.95)
        by_query.setdefault(need.query, need)
    needs = list(by_query.values())
    subject_named = {subject[0]: subject for subject in discipline_of}
    for position, (query, name) in enumerate(UNANSWERABLE_QUERIES.items(), 1):
        subject = subject_named[name]
        needs.insert(12 * position, Need(query, discipline_of[subject], subject, answerable=False))
    return [_search(need, shelves, random) for need in needs]


def draw_need(random: Random, *, usual: float) -> Need:
    """Each part is in the cataloguer's wording with probability `usual`."""
    discipline = random.choice(DISCIPLINES)
    subject = random.choice(discipline.subjects)
    aspect = random.choice(discipline.aspects) if random.random() < 0.75 else None
    setting = random.choice(discipline.settings) if random.random() < 0.45 else None
    parts = [choose_wording(each, random, usual=usual) for each in (subject, aspect, setting) if each]
    query = " ".join(part.removeprefix("the ") for part in parts)
    return Need(query, discipline, subject, aspect, setting)


def _search(need: Need, shelves: _Shelves, random: Random) -> Search:
    query_words = need.query.lower().split()
    ease = random.gauss(0, 0.5)
    results: dict[str, list[Result]] = {engine: [] for engine in ENGINES}
    for holding in _candidates(need, shelves, random):
        affinity = affinity_of(need, holding)
        usefulness = 11 * (affinity - 0.58) + 0.4 * holding.quality + ease if need.answerable else -4.5
        overlap = sum(word in holding.text for word in query_words) / len(query_words)
        keyword_score = 4 + 4 * overlap + 12 * random.random()
        semantic_score = 0.2 + 0.4 * affinity + 0.35 * random.random()
        results["live"].append(Result(holding.id, round(keyword_score, 3), usefulness))
        results["candidate"].append(Result(holding.id, round(semantic_score, 4), usefulness))
    pages = {engine: sorted(found, key=lambda result: -result.score)[:PAGE_SIZE] for engine, found in results.items()}
    return Search(need.query, pages)


def _candidates(need: Need, shelves: _Shelves, random: Random) -> list[Holding]:
    """Works that an engine might return: on the subject, touching it, or just shelved nearby."""
    on_subject = shelves["subject", need.subject]
    close = [each for each in on_subject if each.aspect is need.aspect or each.setting is need.setting]
    drawn = [
        *random.choices(close or on_subject, k=6),
        *random.choices(on_subject, k=2),
        *random.choices(shelves["aside", need.subject], k=2),
        *random.choices(shelves[need.discipline.name, None], k=12),
    ]
    return list({holding.id: holding for holding in drawn}.values())


def affinity_of(need: Need, holding: Holding) -> float:
    """The share of the need that the work meets, from 0 to 1."""
    coverage = 1.0 if holding.subject is need.subject else 0.55 if holding.aside is need.subject else 0.3
    # A reader who names no aspect or setting still has one in mind, so is met only in part.
    if holding.aspect is not need.aspect:
        coverage *= 0.65 if need.aspect else 0.82
    if holding.setting is not need.setting:
        coverage *= 0.78 if need.setting else 0.9
    return coverage


DOCUMENTS = 31_000
DAYS = 320
FEWEST_DAILY_REPORTS = 67
MOST_DAILY_REPORTS = 249
REPORTS = 50_000
QUERIES = 2_200
READERS = 900


@dataclass(frozen=True)
class Simulation:
    catalogue: list[Holding]
    reports: list[Report]
    """The readers', oldest first. Each names its document by id."""

    @property
    def documents(self) -> list[Document]:
        return [each.record for each in self.catalogue]


@dataclass(frozen=True, slots=True)
class _Reader:
    id: str
    leniency: float
    carelessness: float
    """How often the answer is a toss of a coin."""

    def accepts(self, usefulness: float, random: Random) -> bool:
        if random.random() < self.carelessness:
            return random.random() < 0.5
        return random.random() < 1 / (1 + math.exp(-usefulness - self.leniency))


def simulate(today: datetime, seed: int = 1) -> Simulation:
    """The library as it stands at the moment `today`. The date moves the reports' times and nothing else."""
    random = Random(seed)
    catalogue = simulate_catalogue(DOCUMENTS, random)
    searches = simulate_searches(QUERIES, catalogue, random)
    readers = [
        _Reader(f"reader-{number:04}", random.gauss(0, 0.5), random.betavariate(1, 24))
        for number in range(1, READERS + 1)
    ]
    times = list(_report_times(today.astimezone(UTC), Random(seed)))
    return Simulation(catalogue, _reports(times, searches, readers, random))


def _report_times(now: datetime, random: Random) -> Iterator[datetime]:
    last_midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    midnights = [last_midnight - timedelta(days=days_ago) for days_ago in reversed(range(DAYS))]
    for midnight, count in zip(midnights, _daily_counts(midnights, random), strict=True):
        seconds = min(now - midnight, timedelta(days=1)).total_seconds()
        for share in sorted(random.triangular(0, 1, 0.6) for _ in range(count)):
            yield midnight + timedelta(seconds=int(share * seconds))


def _daily_counts(days: list[datetime], random: Random) -> list[int]:
    def allowed(count: float) -> int:
        return min(max(round(count), FEWEST_DAILY_REPORTS), MOST_DAILY_REPORTS)

    counts = [allowed(random.gauss(1, 1 / 6) * (100 if day.weekday() >= 5 else 180)) for day in days]
    while missing := REPORTS - sum(counts):
        index = random.randrange(len(counts))
        counts[index] = allowed(counts[index] + (1 if missing > 0 else -1))
    return counts


def _reports(times: list[datetime], searches: list[Search], readers: list[_Reader], random: Random) -> list[Report]:
    # Every report is drawn from the same distributions, so search quality does not drift.
    asked = random.choices(searches, cum_weights=_long_tail(len(searches), head=15), k=len(times))
    askers = random.choices(readers, cum_weights=_long_tail(len(readers), head=60), k=len(times))
    ranks = random.choices(range(1, PAGE_SIZE + 1), cum_weights=_long_tail(PAGE_SIZE, head=4), k=len(times))
    reports = []
    for number, (time, search, reader, rank) in enumerate(zip(times, asked, askers, ranks, strict=True), 1):
        engine = random.choice(ENGINES)
        result = search.pages[engine][rank - 1]
        reports.append(
            Report(
                id=f"simulated-{number:06}",
                query=search.query,
                document_id=result.document_id,
                relevant=reader.accepts(result.usefulness, random),
                rank=rank,
                score=result.score,
                engine=engine,
                reporter=reader.id,
                reported_at=time,
            )
        )
    return reports


def _long_tail(size: int, *, head: int) -> list[float]:
    """Cumulative Zipf-Mandelbrot weights; a larger `head` evens out the most frequent."""
    return list(accumulate(1 / (head + position) for position in range(size)))
