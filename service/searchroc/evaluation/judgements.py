"""How a result's answers merge into one judgement, and a query set as arrays, with today's judgements of it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from sqlalchemy import Connection

from searchroc.descriptors.wordings import wording_of
from searchroc.evaluation.query_sets import hash_of
from searchroc.reports.erasure import retention_cutoff
from searchroc.schemas.judging import RELEVANT_GRADE, TOP_GRADE
from searchroc.service import Service
from searchroc.stats.arrays import Bools, Floats, Ints, run_lengths, run_starts
from searchroc.stats.retrieval import ideal_gain, look_up, ordinals, pair_keys, queries_of
from searchroc.storage import documents, query_sets
from searchroc.storage.columns import READER, STAFF
from searchroc.storage.query_sets import QueryRow, SetRow
from searchroc.storage.report_details import NONE, ReportDetails, text_keys
from searchroc.storage.rows import CollectionRow
from searchroc.storage.runs import document_keys

UNGRADED_YES = RELEVANT_GRADE / TOP_GRADE
"""The gain of a plain yes: that of the lowest relevant grade on the judging page."""

_BYTES_A_QUERY = 400


@dataclass(frozen=True)
class SetQueries:
    """The arrays have an entry for each query, in the set's order. A row's `skipped` may be out of date."""

    rows: list[QueryRow]
    wordings: Ints
    query_ids: Ints
    has_id: Bools
    counts: Ints
    known_item: Bools
    wanted: Ints
    """The `pair_keys` of the wanted records."""
    left_out: Bools
    """Known items whose wanted records have all left the catalogue."""
    withdrawn: Ints = field(default_factory=lambda: document_keys([]))
    """The sorted `document_keys` of the records that have left the catalogue. They are in no run or judgement."""
    catalogue_revision: int | None = None

    @classmethod
    def of(cls, rows: list[QueryRow]) -> Self:
        wanted = np.array([len(row.wanted or ()) for row in rows])
        keys = document_keys(record for row in rows for record in row.wanted or ())
        return cls(
            rows=rows,
            wordings=text_keys(wording_of(row.query) for row in rows),
            query_ids=text_keys(row.query_id or "" for row in rows),
            has_id=np.array([row.query_id is not None for row in rows]),
            counts=np.array([row.searches or 0 for row in rows]),
            known_item=wanted > 0,
            wanted=pair_keys(np.repeat(np.arange(len(rows)), wanted), keys),
            left_out=np.zeros(len(rows), bool),
        )

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def nbytes(self) -> int:
        return len(self) * _BYTES_A_QUERY + 10 * self.wanted.nbytes + self.withdrawn.nbytes

    @cached_property
    def sample_keys(self) -> Ints:
        """They decide which results are judged, so unlike `wordings` they are the same in every process."""
        return np.array([hash_of(row, b"results to judge") for row in self.rows], np.uint64)

    def is_withdrawn(self, keys: Ints) -> Bools:
        return look_up(self.withdrawn, keys)[1]

    def named(self, position: int) -> dict[str, Any]:
        """The fields of a `NamedQuery`."""
        row = self.rows[position]
        return {"query": row.query, "query_id": row.query_id, "count": row.searches}


def current_queries(
    service: Service, connection: Connection, collection: CollectionRow, query_set: SetRow
) -> SetQueries:
    def update(old: SetQueries | None) -> SetQueries:
        queries = old or SetQueries.of(query_sets.queries_of(connection, query_set))
        if queries.catalogue_revision == collection.catalogue_revision:
            return queries
        left_out = _weeded(connection, collection, queries.rows)
        withdrawn = np.sort(document_keys(documents.withdrawn_ids(connection, collection.id)))
        return replace(
            queries, left_out=left_out, withdrawn=withdrawn, catalogue_revision=collection.catalogue_revision
        )

    # The time tells this set from one that took its id after a backup was restored.
    return service.cache.refresh(("queries", collection.name, query_set.id, query_set.created_at), update)


def _weeded(connection: Connection, collection: CollectionRow, rows: list[QueryRow]) -> Bools:
    """None is, in a collection that keeps no catalogue."""
    if not collection.document_count:
        return np.zeros(len(rows), bool)
    held = documents.contents(connection, collection.id, {record for row in rows for record in row.wanted or ()})
    return np.array([row.wanted is not None and held.keys().isdisjoint(row.wanted) for row in rows])


@dataclass(frozen=True)
class CountedReports:
    """The reports that count, in order of their `pair_keys`. `rows` index the details that they came from."""

    pairs: Ints
    rows: Ints


@dataclass(frozen=True)
class Judgements:
    """One entry for each judged or wanted document of a query, in order of their `pair_keys`."""

    pairs: Ints
    gains: Floats
    """From 0 to 1."""
    relevant: Bools
    """By at least half of the answers."""
    by_staff: Bools
    """For each query: whether staff judged any of its results, so that readers' answers are left out."""
    has_any: Bools
    """For each query."""
    derived: dict[Any, Any] = field(default_factory=dict)
    """What was computed from these judgements, and holds as long as they do."""

    @property
    def has_useless(self) -> Bools:
        """For each query: whether a result has the lowest grade, or readers' no."""
        queries = queries_of(self.pairs)
        useless = np.where(self.by_staff[queries], self.gains == 0, ~self.relevant)
        return np.bincount(queries[useless], minlength=len(self.has_any)) > 0

    def gains_of(self, pairs: Ints) -> Floats:
        """NaN for a result that is not judged."""
        places, judged = look_up(self.pairs, pairs)
        gains = np.full(len(pairs), np.nan)
        gains[judged] = self.gains[places]
        return gains

    def staff_gains(self, pairs: Ints) -> Floats:
        """NaN for a result that staff have not judged."""
        return np.where(self.by_staff[queries_of(pairs)], self.gains_of(pairs), np.nan)

    def ideal_gain(self, k: int) -> Floats:
        if ("ideal", k) not in self.derived:
            self.derived["ideal", k] = ideal_gain(queries_of(self.pairs), self.gains, len(self.has_any), k)
        return np.asarray(self.derived["ideal", k])

    def equals(self, other: "Judgements") -> bool:
        names = ("pairs", "gains", "relevant", "by_staff")
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in names)


def merge(details: ReportDetails, rows: Ints, pairs: Ints, queries: int) -> tuple[CountedReports, Judgements]:
    """Merges reports, each given with its `pair_keys`, into one judgement for each result.

    Staff grades override readers' answers on a query. Clicks and assumed noes are no judgements.
    """
    origins, positions = details["origin"].take(rows), queries_of(pairs)
    by_staff = np.bincount(positions[origins == STAFF], minlength=queries) > 0
    counts = np.flatnonzero(origins == np.where(by_staff, STAFF, READER).take(positions))
    order = counts.take(np.argsort(pairs.take(counts), kind="stable"))
    answers = _once_a_judge(details, CountedReports(pairs.take(order), rows.take(order)))

    starts = run_starts(answers.pairs)
    sizes, judged = run_lengths(starts, len(answers.pairs)), answers.pairs.take(starts)
    gains = np.add.reduceat(gains_of(details, answers.rows), starts) / sizes
    relevant = 2 * np.add.reduceat(details["relevant"].take(answers.rows), starts, dtype=np.int64) >= sizes
    has_any = np.bincount(queries_of(judged), minlength=queries) > 0
    return answers, Judgements(judged, gains, relevant, by_staff, has_any)


def gains_of(details: ReportDetails, rows: Ints) -> Floats:
    """Each report's own. Only a staff grade has a scale, so any other answer counts as its yes or no."""
    graded = np.maximum(details.grades(rows), 0) / details.max_grades(rows)
    return np.where(np.isnan(graded), UNGRADED_YES * details["relevant"].take(rows), graded)


def _once_a_judge(details: ReportDetails, answers: CountedReports) -> CountedReports:
    """Keeps a named judge's latest answer on a result, and one of the equal copies that imported runs bring."""
    pairs, rows = answers.pairs, answers.rows
    named = (details["origin"].take(rows) == STAFF) & (details["reporter"].take(rows) != NONE)
    repeatable = np.flatnonzero(named | details["from_run"].take(rows))
    if len(run_starts(pairs[repeatable])) == len(repeatable):
        return answers
    own = rows[repeatable]
    judges = np.where(named[repeatable], details["reporter"][own], NONE - details["grade"][own])
    order = np.lexsort((own, details["time"][own], judges, pairs[repeatable]))
    is_followed = (np.diff(pairs[repeatable[order]]) == 0) & (np.diff(judges[order]) == 0)
    earlier = repeatable[order[:-1][is_followed]]
    return CountedReports(np.delete(pairs, earlier), np.delete(rows, earlier))


@dataclass(frozen=True)
class Pool:
    answers: CountedReports
    judgements: Judgements
    revision: int
    expired: int
    """How many reports were past the retention period."""
    catalogue_revision: int | None

    @property
    def nbytes(self) -> int:
        return 16 * len(self.answers.pairs) + 17 * len(self.judgements.pairs)

    def grade(self, details: ReportDetails, place: int) -> float:
        """One of the judgements as people read it: its gain on the widest of its scales, or else its share of yeses."""
        tops = details.max_grades(self.answers.rows[self.answers.pairs == self.judgements.pairs[place]])
        scale = 1 / UNGRADED_YES if np.isnan(tops).all() else np.nanmax(tops)
        return round(float(self.judgements.gains[place] * scale), 12)


def pool_of(details: ReportDetails, queries: SetQueries, old: Pool | None) -> Pool:
    """Keeps the `old` judgements, and so what was derived from them, unless the reports changed them."""
    cutoff = retention_cutoff(details.collection)
    expired = np.zeros(details.columns.length, bool) if cutoff is None else details["time"] < cutoff
    expired &= ~details["never_expires"]
    version = details.collection.revision, int(np.count_nonzero(expired)), queries.catalogue_revision
    if old is not None and (old.revision, old.expired, old.catalogue_revision) == version:
        return old

    rows, positions = reports_on(details, queries, details["has_document_id"] & ~expired)
    needs_judging = ~queries.known_item[positions] & ~queries.is_withdrawn(details["document"][rows])
    rows, positions = rows[needs_judging], positions[needs_judging]
    answers, judgements = merge(details, rows, pair_keys(positions, details["document"][rows]), len(queries))
    judgements = _with_wanted(judgements, queries)
    return Pool(answers, old.judgements if old and old.judgements.equals(judgements) else judgements, *version)


def _with_wanted(judged: Judgements, queries: SetQueries) -> Judgements:
    wanted = np.sort(queries.wanted)
    places = np.searchsorted(judged.pairs, wanted)
    return Judgements(
        pairs=np.insert(judged.pairs, places, wanted),
        gains=np.insert(judged.gains, places, 1),
        relevant=np.insert(judged.relevant, places, True),
        by_staff=judged.by_staff,
        has_any=judged.has_any | queries.known_item,
    )


def reports_on(details: ReportDetails, queries: SetQueries, usable: Bools) -> tuple[Ints, Ints]:
    """Reports, with the positions of their queries: by `query_id` where both sides have one, else by wording."""
    wordings, ids = details.numbers_of("wording", queries.wordings), details.numbers_of("query_id", queries.query_ids)
    with_id, without_id = (np.flatnonzero(usable & ((details["query_id"] != NONE) == has)) for has in (True, False))
    matches = [
        _join(with_id, details["query_id"], ids),
        _join(with_id, details["wording"], np.where(queries.has_id, NONE, wordings)),
        _join(without_id, details["wording"], wordings),
    ]
    return np.concatenate([rows for rows, _ in matches]), np.concatenate([positions for _, positions in matches])


def _join(rows: Ints, of_reports: Ints, of_queries: Ints) -> tuple[Ints, Ints]:
    """Each of the rows with every query that has its number. Queries with different ids may share a wording."""
    positions = np.argsort(of_queries)[np.count_nonzero(of_queries == NONE) :]
    if not len(positions):
        return rows[:0], positions
    numbers = of_reports[rows]
    sizes = np.bincount(of_queries[positions], minlength=numbers.max(initial=0) + 1)
    first, repeats = (np.cumsum(sizes) - sizes)[numbers], sizes[numbers]
    if sizes.max() == 1:
        return rows[repeats > 0], positions[first[repeats > 0]]
    return np.repeat(rows, repeats), positions[np.repeat(first, repeats) + ordinals(repeats)]
