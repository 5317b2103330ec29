"""What the simulated staff did: they logged searches, added synonyms, ran queries every night, and began to judge."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from random import Random

from searchroc.demo.catalogue import UNANSWERABLE_QUERIES, Holding
from searchroc.demo.engine import CONFIGURATIONS, Found, SearchEngine
from searchroc.demo.simulation import PAGE_SIZE, Need, affinity_of, draw_need
from searchroc.formats.queries.searches import Search
from searchroc.schemas.judging import RELEVANT_GRADE, TOP_GRADE
from searchroc.schemas.reports import Report
from searchroc.schemas.runs import NewRun, QueryResult

LOGGED_QUERIES = 300
JUDGED_QUERIES = 40  # a few minutes of judging short of a verdict, which is left to whoever tries the demo
NIGHTS = 28
BROKEN_NIGHTS_AGO = (11, 10, 9)
_DEPTH = 20
_TIMEOUT_CHANCE = 0.002
_LEAST_AFFINITY_BY_GRADE = (0.5, 0.72, 0.9)

Findings = dict[str, dict[str, Found]]
"""For each configuration, what it finds for each query of a set, in the set's order."""


def simulate_log(asked_by_readers: set[str], random: Random) -> dict[str, Need]:
    """Queries that no reader has answered for, since the readers' answers are about other engines' results."""
    needs: dict[str, Need] = {}
    while len(needs) < LOGGED_QUERIES:
        need = draw_need(random, usual=0.85)
        if need.query not in asked_by_readers:
            needs.setdefault(need.query, need)
    return needs


def ask(engine: SearchEngine, queries: Sequence[str]) -> Findings:
    return {
        name: {query: engine.search(query, configuration, _DEPTH) for query in queries}
        for name, configuration in CONFIGURATIONS.items()
    }


def simulate_runs(answers: Findings, now: datetime, random: Random, latest_id: str | None) -> Iterator[NewRun]:
    """The live engine's for each night, of which three found it broken, and the candidate's for the last."""
    last_night = (now - timedelta(hours=3)).replace(hour=3, minute=0, second=0, microsecond=0)

    def run(engine: str, configuration: str, nights_ago: int) -> NewRun:
        # The runs that are compared and checked are spared time-outs.
        timeouts = _TIMEOUT_CHANCE if 0 < nights_ago < NIGHTS - 1 else 0
        results = [_result(query, found, timeouts, random) for query, found in answers[configuration].items()]
        run_id = latest_id if (engine, nights_ago) == ("live", 0) else None
        return NewRun(id=run_id, engine=engine, ran_at=last_night - timedelta(days=nights_ago), results=results)

    for nights_ago in reversed(range(NIGHTS)):
        yield run("live", "broken" if nights_ago in BROKEN_NIGHTS_AGO else "live", nights_ago)
    yield run("candidate", "candidate", 0)


def _result(query: str, found: Found, timeout_chance: float, random: Random) -> QueryResult:
    if random.random() < timeout_chance:
        return QueryResult(query=query, error="timed out after 20 s (simulated)")
    return QueryResult(
        query=query,
        documents=[{"id": each, "score": score} for each, score in found.scores.items()],
        hits=found.total,
        milliseconds=round(random.lognormvariate(3.4, 0.4), 1),
    )


def simulate_judgements(
    needs: dict[str, Need], answers: Findings, catalogue: Sequence[Holding], now: datetime, random: Random
) -> Iterator[Report]:
    """The first page of both configurations, for the first queries in the set's order."""
    holdings = {each.id: each for each in catalogue}
    for position, query in enumerate(list(answers["live"])[:JUDGED_QUERIES]):
        pages = (list(answers[name][query].scores)[:PAGE_SIZE] for name in ("live", "candidate"))
        for number, document_id in enumerate(sorted(set[str]().union(*pages)), 1):
            holding = holdings[document_id]
            impression = affinity_of(needs[query], holding) + 0.06 * holding.quality + random.gauss(0, 0.05)
            grade = sum(impression >= least for least in _LEAST_AFFINITY_BY_GRADE)
            yield Report(
                id=f"simulated-staff-{position + 1:02}-{number:02}",
                query=query,
                document_id=document_id,
                relevant=grade >= RELEVANT_GRADE,
                grade=grade,
                max_grade=TOP_GRADE,
                origin="staff",
                reporter=f"librarian-{position % 3 + 1}",
                reported_at=now - timedelta(minutes=4 * (JUDGED_QUERIES - position)),
            )


LOGGED_DAYS = 180
_SYNONYMS_DAYS_AGO, _IN_THE_NEWS_DAYS = 75, 14
_NEVER_FOUND = ("interlibrary loan form", "jstor", "renew my books")
_GIVEN_SYNONYMS = ("ebooks", "phd theses", "sdgs", "ww2", "gmo crops", "llms", "hiv aids", "ip law")
_HELD_BUT_NOT_FOUND = ("foliopuddle", "soil salinty")  # an author, and a typo
_IN_THE_NEWS = "volcanic ash"


def simulate_search_log(answered: Iterable[str], today: date, days: int) -> Iterator[Search]:
    """For the last `days`. Equal searches of a day come as one line, which is quicker to store."""
    random, popular = Random(1), [query for query, _ in Counter(answered).most_common(40)]
    click_chances = dict.fromkeys(UNANSWERABLE_QUERIES, 0.05)
    weights = {query: 1 / (place + 5) for place, query in enumerate(popular)}
    weights |= dict.fromkeys([*_GIVEN_SYNONYMS, *_NEVER_FOUND, *click_chances], 0.025)
    for days_ago in range(days):
        day, empty = (
            today - timedelta(days=days_ago),
            {*_NEVER_FOUND, *_GIVEN_SYNONYMS * (days_ago > _SYNONYMS_DAYS_AGO)},
        )
        weights[_IN_THE_NEWS] = 0.1 if days_ago < _IN_THE_NEWS_DAYS else 0.005
        count = round(random.gauss(1, 0.1) * (140 if day.weekday() >= 5 else 250))
        asked = random.choices(list(weights), list(weights.values()), k=count)
        outcomes = Counter(
            (each, each not in empty and random.random() < click_chances.get(each, 0.6)) for each in asked
        )
        for (query, clicked), times in outcomes.items():
            yield Search(day, query, times, query in empty, clicked, f"{query} {clicked}".encode())
        yield from (Search(day, query, 1, True, False, query.encode()) for query in _HELD_BUT_NOT_FOUND)
