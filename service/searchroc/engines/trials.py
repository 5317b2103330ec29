"""Asks a live engine the same queries under many values of its settings, and tells an outage from a bad value."""

import json
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from pathlib import Path

import numpy as np

from searchroc.engines.answers import Unreachable
from searchroc.engines.asking import Outcome, ask
from searchroc.engines.engine import Engine, engine_of
from searchroc.engines.engine_file import EngineFile
from searchroc.engines.transport import Transport
from searchroc.errors import SearchrocError
from searchroc.schemas.query_sets import SetQuery
from searchroc.stats.arrays import Floats

TOP = 10
Values = Mapping[str, str]
"""Of the settings, as they are sent."""
Rankings = list[list[str]]
"""For each query, the ids of its top results. A failed query has none."""


class Outage(SearchrocError):
    code = "outage"


class Refused(Exception):
    """The engine is well, but fails many queries under these values."""


class LiveEngine:
    """One transport serves every trial, so that `concurrency` and `per_second` hold between trials too."""

    def __init__(self, written: EngineFile, path: Path) -> None:
        self._with_values = partial(engine_of, written, path)
        self._live = self._with_values()
        self._transport = Transport(self._live)
        self._threads = ThreadPoolExecutor(self._live.concurrency)
        self._failing: set[str] = set()
        self._witness: tuple[SetQuery, list[str]] | None = None

    def close(self) -> None:
        self._transport.stop_waiting()
        self._threads.shutdown(cancel_futures=True)
        self._transport.close()

    def live_rankings(self, queries: Sequence[SetQuery]) -> Rankings:
        """Comes first, since the trials are checked against what it finds."""
        outcomes = self._gather(self._ask_live, queries, most_failures=len(queries) // 2)
        # Asked again only now, so that a passing fault cannot make the live values look poor.
        outcomes = [
            self._ask_live(query) if each.failure else each for query, each in zip(queries, outcomes, strict=True)
        ]
        self._failing = {query.query for query, each in zip(queries, outcomes, strict=True) if each.failure}
        rankings = list(map(_ids, outcomes))
        self._witness = max(zip(queries, rankings, strict=True), key=lambda pair: len(pair[1]))
        self._check_the_index()
        return rankings

    def rankings(self, values: Values, queries: Sequence[SetQuery]) -> Rankings:
        most_failures = len(queries) // 10 + sum(each.query in self._failing for each in queries)
        outcomes = self._gather(partial(self._ask_trial, self._with_values(values)), queries, most_failures)
        self._check_the_index()
        return list(map(_ids, outcomes))

    def _gather(
        self, asking: Callable[[SetQuery], Outcome], queries: Sequence[SetQuery], most_failures: int
    ) -> list[Outcome]:
        outcomes, failures = [], 0
        for outcome in self._threads.map(asking, queries):  # leaving it cancels the rest
            outcomes.append(outcome)
            failures += bool(outcome.failure)
            if failures > most_failures:
                raise Refused(outcome.result.error)
        return outcomes

    def _ask_live(self, query: SetQuery) -> Outcome:
        outcome = ask(self._live, self._transport, TOP, query)
        if outcome.failure is Unreachable:
            raise _outage(outcome)
        return outcome

    def _ask_trial(self, engine: Engine, query: SetQuery) -> Outcome:
        """A failure is the values' fault only if it comes twice, and the live values answer in between."""
        outcome = ask(engine, self._transport, TOP, query)
        if not outcome.failure or query.query in self._failing:
            return outcome
        if (control := self._ask_live(query)).failure:
            raise _outage(control)
        return ask(engine, self._transport, TOP, query)

    def _check_the_index(self) -> None:
        """An index that is being rebuilt answers without an error."""
        assert self._witness
        query, before = self._witness
        outcome = self._threads.submit(self._ask_live, query).result()
        if outcome.failure:
            raise _outage(outcome)
        if 2 * len(set(before) & set(_ids(outcome))) < len(before):
            raise Outage(f"the engine has lost most of its results for {query.query!r:.100}; is it being reindexed?")


def _ids(outcome: Outcome) -> list[str]:
    return [each["id"] for each in outcome.result.documents]


def _outage(outcome: Outcome) -> Outage:
    return Outage(f"the engine fails with its live values. For {outcome.result.query!r:.100}: {outcome.result.error}")


class Journal:
    """Keeps each measurement as it is made. The search is seeded, so after a stop it asks for the same ones again.

    A line holds a hash and some figures, and so no query and no secret.
    """

    def __init__(self, path: Path, circumstances: object) -> None:
        """What was measured under other `circumstances` is never used."""
        self._path, self._circumstances = path, json.dumps(circumstances)
        self._kept: dict[str, list[float]] = {}
        path.touch()
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, TypeError):  # a stop may cut a line short
                self._kept.update(json.loads(line))

    def measured(self, what: object, measure: Callable[[], Floats]) -> Floats:
        key = blake2b(json.dumps([self._circumstances, what]).encode(), digest_size=16).hexdigest()
        if key not in self._kept:
            self._kept[key] = measure().tolist()
            with self._path.open("a") as file:
                file.write("\n" + json.dumps({key: self._kept[key]}))
        return np.array(self._kept[key])

    def forget(self) -> None:
        self._kept.clear()
        self._path.write_bytes(b"")
