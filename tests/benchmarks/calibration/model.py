"""Simulated libraries, in which the reports on one query resemble each other."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from searchroc.stats.arrays import Floats, Ints
from tests.benchmarks.calibration.population import Population
from tests.benchmarks.calibration.reports import Reports, new_query_keys

DIMENSIONS = 5_000
_POPULATION_SIZE = 2_000_000


@dataclass(frozen=True)
class Library:
    """A result's hidden closeness to its query sets the share of the query's words that it has.

    A document's length is noise, so a measure that ignores length is truly better than Jaccard.
    """

    separation: float = 1.8
    """How much closer relevant results are, in standard deviations of a report's own noise."""
    query_effect: float = 0.8
    """The standard deviation, between queries, of closeness, of separation and of the log odds of a yes."""

    def draw(self, rng: np.random.Generator, queries: Ints) -> Reports:
        """One report for each entry of `queries`, which are numbered from 0 and new in every draw."""
        return self.draw_with(rng, queries, self.separation)

    def draw_with(self, rng: np.random.Generator, queries: Ints, separation: Floats | float) -> Reports:
        count = int(queries.max()) + 1
        offset, ease, generosity = rng.normal(0, self.query_effect, (3, count))[:, queries]
        relevant = rng.random(len(queries)) < expit(generosity - 0.4)
        closeness = offset + (separation + ease) * (relevant - 0.5) + rng.normal(size=len(queries))
        counts = self._counts(rng, closeness, queries, count)
        return Reports(counts, relevant, new_query_keys(rng, count)[queries], DIMENSIONS)

    def _counts(self, rng: np.random.Generator, closeness: Floats, queries: Ints, count: int) -> Ints:
        query_length = rng.integers(4, 10, count)[queries]
        document_length = 9 + rng.integers(0, 8, count)[queries] + rng.integers(0, 12, len(queries))
        shared = np.rint(query_length * expit(0.8 * closeness)).astype(np.int64)
        return np.column_stack([shared, query_length - shared, document_length - shared])


@dataclass(frozen=True)
class TieredLibrary(Library):
    """Every measure has the same true area, though they rank differently.

    Closeness picks one of three tiers, which all measures put in the same order. Inside a tier they
    disagree, but there the counts have nothing to do with relevance.
    """

    def _counts(self, rng: np.random.Generator, closeness: Floats, queries: Ints, count: int) -> Ints:
        tier = np.digitize(closeness, [-0.7, 0.7])[:, None]
        within = rng.integers(0, 3, (count, 3))[queries] + rng.integers(0, 3, (len(queries), 3))
        return np.array([1, 11, 11]) + tier * np.array([5, -5, -5]) + within


@dataclass(frozen=True)
class EqualLengthLibrary(Library):
    """All queries have one length and all documents another, so all measures rank alike."""

    def _counts(self, rng: np.random.Generator, closeness: Floats, queries: Ints, count: int) -> Ints:
        shared = np.rint(30 * expit(0.8 * closeness)).astype(np.int64)
        return np.column_stack([shared, 30 - shared, 60 - shared])


@cache
def population_of(library: Library, size: int = _POPULATION_SIZE) -> Population:
    """Every report has a query of its own, which leaves an error of about 0.0005 in the true figures."""
    return Population(library.draw(np.random.default_rng(0), np.arange(size)))


def with_area(library: Library, area: float) -> Library:
    def excess(separation: float) -> float:
        return population_of(replace(library, separation=separation), _POPULATION_SIZE // 5).area() - area

    return replace(library, separation=brentq(excess, 0.5, 3, xtol=2e-3))


def even_queries(queries: int, reports_each: int = 20) -> Ints:
    return np.repeat(np.arange(queries), reports_each)


def zipf_queries(rng: np.random.Generator, queries: int, reports: int) -> Ints:
    """The k-th most popular query is asked in proportion to 1/k."""
    weights = 1 / np.arange(1, queries + 1)
    return rng.permutation(np.repeat(np.arange(queries), rng.multinomial(reports, weights / weights.sum())))
