"""Simulated logs of searches, with the facts behind each line."""

import random
from datetime import date, datetime, time, timedelta
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import quote_plus

WORDS = "honey bees atlas world café river moon salt rice coral reef harbour lantern forest glass winter".split()  # noqa: SIM905


class Logged(NamedTuple):
    at: datetime
    address: str
    query: str
    hits: int


def simulate(first, days, daily, *, seed=1, wordings=300, share_empty=lambda day: 0.1):
    """In order of time. Wordings follow Zipf's law."""
    draw = random.Random(seed)
    weights, numbers = list(accumulate(1 / rank for rank in range(1, wordings + 1))), range(wordings)
    for day in (first + timedelta(days=offset) for offset in range(days)):
        midnight = datetime.combine(day, time())
        seconds = sorted(draw.choices(range(86_400), k=daily))
        for second, number in zip(seconds, draw.choices(numbers, cum_weights=weights, k=daily), strict=True):
            query = f"{WORDS[number % 16]} {WORDS[number // 16 % 16]} {number // 256 or ''}".strip()
            hits = 0 if draw.random() < share_empty(day) else draw.randint(1, 500)
            yield Logged(midnight + timedelta(seconds=second), f"203.0.113.{draw.randint(100, 254)}", query, hits)


def access_line(search):
    return (
        f'{search.address} - - [{search.at:%d/%b/%Y:%H:%M:%S} +0000] "GET /vufind/Search/Results?'
        f'lookfor={quote_plus(search.query)}&type=AllFields HTTP/1.1" 200 {4000 + search.hits} "-" '
        '"Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"\n'
    )


def solr_line(search):
    return (
        f"{search.at:%Y-%m-%d %H:%M:%S}.123 INFO  (qtp88-21) [c: s: r: x:biblio] o.a.s.c.S.Request webapp=/solr "
        f"path=/select params={{q={quote_plus(search.query)}&rows=20&client={search.address}}} hits={search.hits} "
        "status=0 QTime=4\n"
    )


def table(*rows, header="date,query,count,hits"):
    return "".join(f"{line}\n" for line in [header, *(",".join(map(str, row)) for row in rows)])


def days_ago(days):
    return date.today() - timedelta(days=days)  # noqa: DTZ011
