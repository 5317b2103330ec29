"""The simulated library's search engine, in each of its configurations."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from math import log
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from sqlalchemy import Connection

from searchroc.access.keys import DEMO_COLLECTION
from searchroc.demo.catalogue import DISCIPLINES
from searchroc.errors import NotFound
from searchroc.schemas.base import Input, Output, Proportion
from searchroc.schemas.documents import Document, Record
from searchroc.service import Service
from searchroc.stats.arrays import Floats
from searchroc.storage import collections, documents
from searchroc.storage.rows import CollectionRow

_WORD = re.compile(r"\w+")
_IGNORED = frozenset({"a", "an", "and", "for", "from", "in", "of", "on", "the", "with"})
_LONGEST_QUERY = 40


@dataclass(frozen=True)
class Configuration:
    weights: dict[str, float]
    """The fields that are searched, and what a word counts in each."""
    knows_synonyms: bool = False
    corrects_spelling: bool = False
    words_needed: float = 0.66
    """The share of a query's words that a record must hold."""


_LIVE = Configuration({"title": 2, "keywords": 0.2, "author": 1})
CONFIGURATIONS = {
    "live": _LIVE,
    "candidate": Configuration({"title": 2, "keywords": 0.7, "author": 2}, knows_synonyms=True, corrects_spelling=True),
    "broken": replace(_LIVE, weights={"keywords": 0.2, "author": 1}),
}
"""`broken` is the live one after a reindexing that lost the titles."""


_Weight = Annotated[float, Field(ge=0, le=1_000)] | None


class Choice(Input):
    """A configuration, and changes to it. A field with the weight 0 is not searched."""

    configuration: Literal["live", "candidate", "broken"] = "live"
    title: _Weight = None
    keywords: _Weight = None
    author: _Weight = None
    words_needed: Proportion | None = None
    knows_synonyms: bool | None = None

    def chosen(self) -> Configuration:
        start, given = CONFIGURATIONS[self.configuration], self.model_dump(exclude_none=True)
        weights = {field: weight for field, usual in start.weights.items() if (weight := given.get(field, usual))}
        rest = {name: given[name] for name in ("words_needed", "knows_synonyms") if name in given}
        return replace(start, weights=weights, **rest)


@dataclass(frozen=True)
class Found:
    total: int
    scores: dict[str, float]
    """By record id, best first."""


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.lower()) if word not in _IGNORED]


_THESAURUS = {
    f" {' '.join(_words(concept[-1]))} ": f" {' '.join(_words(concept[0]))} "
    for each in DISCIPLINES
    for concept in (*each.subjects, *each.aspects)
}


def _as_headings(words: list[str]) -> list[str]:
    text = f" {' '.join(words)} "
    for synonym, heading in _THESAURUS.items():
        text = text.replace(synonym, heading)
    return text.split()


class SearchEngine:
    """Sums the query's words by their rarity, with a bias to short fields, as BM25 does."""

    def __init__(self, records: Sequence[Document | Record]) -> None:
        self._ids = [str(each.id) for each in records]
        self._fields = {
            "title": _Field([each.title for each in records]),
            "keywords": _Field([" ".join(each.keywords) for each in records]),
            "author": _Field([each.author or "" for each in records]),
        }
        self._vocabulary = {word for field in self._fields.values() for word in field.postings}

    def search(self, query: str, configuration: Configuration, limit: int) -> Found:
        words = _words(query)[:_LONGEST_QUERY]
        if configuration.corrects_spelling:
            words = [word if word in self._vocabulary else self._nearest(word) for word in words]
        scores = self._scores(words, configuration)
        if configuration.knows_synonyms and (headings := _as_headings(words)) != words:
            scores = np.maximum(scores, self._scores(headings, configuration))
        matching = np.flatnonzero(scores)
        best = matching[np.argsort(-scores[matching], kind="stable")[:limit]]
        return Found(len(matching), {self._ids[at]: round(float(scores[at]), 3) for at in best})

    def _scores(self, words: list[str], configuration: Configuration) -> Floats:
        """0 for a record that holds too few of the words."""
        scores, words_held = np.zeros(len(self._ids)), np.zeros(len(self._ids), np.int16)
        for word in dict.fromkeys(words):
            holds_it = np.zeros(len(self._ids), bool)
            for name, weight in configuration.weights.items():
                field = self._fields[name]
                if (holders := field.postings.get(word)) is not None:
                    scores[holders] += weight * log(1 + len(self._ids) / len(holders)) * field.brevity[holders]
                    holds_it[holders] = True
            words_held += holds_it
        return np.where(words_held >= configuration.words_needed * len(set(words)), scores, 0)

    def _nearest(self, word: str) -> str:
        alike = (each for each in self._vocabulary if each[0] == word[0] and abs(len(each) - len(word)) <= 1)
        return next(iter(get_close_matches(word, alike, n=1, cutoff=0.8)), word)


class _Field:
    def __init__(self, texts: list[str]) -> None:
        holders = defaultdict(list)
        lengths = []
        for number, text in enumerate(texts):
            words = set(_WORD.findall(text.lower())) - _IGNORED
            lengths.append(len(words))
            for word in words:
                holders[word].append(number)
        self.postings = {word: np.array(numbers, np.int32) for word, numbers in holders.items()}
        self.brevity = 1 / (0.7 + 0.06 * np.array(lengths))


_BYTES_A_RECORD = 200


class ScoredRecord(Record):
    score: float


class SearchResults(Output):
    total: int
    results: list[ScoredRecord]


@dataclass(frozen=True)
class _Indexed:
    version: tuple[int, int]
    engine: SearchEngine
    nbytes: int


def search_demo(service: Service, query: str, configuration: Configuration, limit: int) -> SearchResults:
    with service.database.reading() as connection:
        collection = collections.find(connection, DEMO_COLLECTION)
        if not collection.simulated:
            raise NotFound("the simulated collection was replaced by a real one, which the demo does not search")
        if not query.strip():
            return SearchResults(total=0, results=[])
        key = ("demo search", DEMO_COLLECTION)
        indexed: _Indexed = service.cache.refresh(key, lambda old: _index(connection, collection, old))
        found = indexed.engine.search(query, configuration, limit)
        records = documents.records(connection, collection.id, found.scores)
    results = [ScoredRecord(**dict(records[each]), score=score) for each, score in found.scores.items()]
    return SearchResults(total=found.total, results=results)


def _index(connection: Connection, collection: CollectionRow, old: _Indexed | None) -> _Indexed:
    version = (collection.id, collection.catalogue_revision)
    if old is not None and old.version == version:
        return old
    records = [documents.as_record(*row) for rows in documents.all_rows(connection, collection.id) for row in rows]
    return _Indexed(version, SearchEngine(records), _BYTES_A_RECORD * len(records))
