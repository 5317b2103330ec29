"""The simulated library's log of searches. Staff once added some synonyms, and one subject is in the news."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from random import Random

from searchroc.demo.catalogue import UNANSWERABLE_QUERIES
from searchroc.formats.queries.searches import Search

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
