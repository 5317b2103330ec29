"""Simulated reports for the benchmark, written as JSON Lines, with their counts kept for the peers."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import product

import numpy as np

from searchroc.descriptors.analyzers import find_analyzer
from searchroc.stats.cells import Cells

WORDS = 20_000
REPORTS_A_QUERY = 10
DAYS = 320


@dataclass
class Written:
    counts: np.ndarray
    relevant: np.ndarray

    @property
    def cells(self):
        return Cells.of(self.counts, WORDS)

    @property
    def distinct_cells(self):
        return len(np.unique(self.counts @ [1 << 32, 1 << 16, 1]))


def _vocabulary(random):
    """Made-up words, each with an English stem of its own."""
    syllables = ["".join(each) for each in product("bdfgklmnprstvz", "aiou")]
    spelled = ("".join(each) + ending for each in product(syllables, repeat=3) for ending in ("n", "ks", "ting"))
    by_stem = {find_analyzer("english")(word).pop(): word for word in spelled}
    return random.choice(list(by_stem.values()), WORDS, replace=False).astype(object)


class Workload:
    def __init__(self, reports, *, query_words=(1, 8), document_words=(4, 30)):
        self._random = random = np.random.default_rng(0)
        self._words, self._document_words = _vocabulary(random), document_words
        # Word frequencies fall off as in natural text.
        self._cumulative = np.cumsum(1 / (np.arange(WORDS) + 50))
        lengths = random.integers(*query_words, reports // REPORTS_A_QUERY, endpoint=True)
        distinct = {}
        for length in lengths:
            while (words := frozenset(self._draw(length))) in distinct:
                length += 1
            distinct[words] = sorted(words)
        self._queries = list(distinct.values())
        self._effects = random.normal(0, 0.8, len(self._queries))

    def _draw(self, count):
        return self._words[
            np.searchsorted(self._cumulative, self._random.random(count) * self._cumulative[-1])
        ].tolist()

    def reports(self, count):
        """Each with its counts."""
        random, start = self._random, datetime.now(UTC) - timedelta(days=DAYS)
        for first in range(0, count, 10_000):
            size = min(10_000, count - first)
            asked = (first + random.permutation(size)) * 7919 % len(self._queries)
            overlap, noise = random.beta(1.2, 1.2, size), random.normal(size=size)
            lengths = random.integers(*self._document_words, size, endpoint=True)
            filler, used = self._draw(int(lengths.sum())), 0
            for offset, (number, share, luck, length) in enumerate(
                zip(asked.tolist(), overlap.tolist(), noise.tolist(), lengths.tolist(), strict=True)
            ):
                query = self._queries[number]
                words = query[: min(length, round(share * len(query)))]
                words = words + filler[used : used + length - len(words)]
                used += length
                a = len(set(query).intersection(words))
                report = {
                    "query": " ".join(query),
                    "document": [" ".join(words[:8]).capitalize(), " ".join(words[8:])],
                    "relevant": bool(3 * (a / len(query) - 0.5) + self._effects[number] + luck > 0),
                    "document_id": f"doc-{(first + offset) * 31 % 1_000_003}",
                    "rank": 1 + offset % 10,
                    "engine": ("keyword", "semantic")[offset % 2],
                    "reported_at": (start + timedelta(days=DAYS * (first + offset) / count)).isoformat(
                        timespec="seconds"
                    ),
                }
                yield report, (a, len(query) - a, len(set(words)) - a)

    def live_reports(self, count):
        return [
            {key: value for key, value in report.items() if key != "reported_at"} for report, _ in self.reports(count)
        ]

    def write(self, path, count):
        written = Written(np.empty((count, 3), np.int64), np.empty(count, bool))
        with path.open("w") as file:
            for index, (report, counts) in enumerate(self.reports(count)):
                file.write(json.dumps(report) + "\n")
                written.counts[index], written.relevant[index] = counts, report["relevant"]
        return written
