"""The results on one page of a list, each with its answers, its record today and the reason for its score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Any

import numpy as np
from sqlalchemy import bindparam, select

from searchroc import limits
from searchroc.analyses.cautions.selection import ignored_notes
from searchroc.analyses.failures.judged import Judged
from searchroc.analyses.selection import Selected, select_all
from searchroc.descriptors.space import Space, is_vector
from searchroc.descriptors.wordings import Speller, as_line, as_typed
from searchroc.measures import any_measure
from searchroc.reports.records import cursor_position, next_cursor
from searchroc.reports.scoring import scored_against, stored_descriptors
from searchroc.schemas.answered import AnsweredResult, Answers, AnswersBySource, Placing, ResultVersion, WordMatch
from searchroc.schemas.base import Note
from searchroc.schemas.parameters import OneMeasure
from searchroc.schemas.reports import Counts, PageParams
from searchroc.service import Service
from searchroc.stats.arrays import Ints
from searchroc.stats.cells import Cells
from searchroc.stats.measures import find_measure
from searchroc.storage import documents
from searchroc.storage.bulk import chunks, size_in_bytes
from searchroc.storage.columns import CLICK, NOBODY, READER, STAFF
from searchroc.storage.rows import ReportRow, from_micros, unpack_content, unpack_descriptors, unpack_scores
from searchroc.storage.tables import reports


def page_of_rows(selected: Selected, seqs: Ints, at_least: int = 1) -> list[ReportRow | None]:
    """As many of the first as fit in a page's bytes; None for one deleted since the snapshot."""
    c, wanted = reports.c, seqs.tolist()
    with selected.service.database.reading() as connection:
        size = size_in_bytes(connection, c.query, c.document, c.query_descriptors, c.document_descriptors)
        statement = select(c.seq, size).where(
            c.collection_id == selected.snapshot.collection.id, c.seq.in_(bindparam("seqs", expanding=True))
        )
        sizes = {seq: size for chunk in chunks(wanted) for seq, size in connection.execute(statement, {"seqs": chunk})}
    totals = accumulate(sizes.get(seq, 0) for seq in wanted)
    fitting = max(at_least, len(list(takewhile(lambda total: total <= limits.PAGE_BYTES, totals))))
    stored = selected.stored_rows(seqs[:fitting])
    return [stored.get(seq) for seq in wanted[:fitting]]


def groups_of_rows(selected: Selected, groups: list[Ints]) -> list[list[ReportRow | None]]:
    """The same for a list whose items show several reports each. It gives whole groups only."""
    rows = page_of_rows(selected, np.concatenate(groups), at_least=len(groups[0])) if groups else []
    ends = accumulate(map(len, groups))
    return [rows[end - len(group) : end] for group, end in zip(groups, ends, strict=True) if end <= len(rows)]


def _hashed_words(selected: Selected, seqs: Ints) -> Ints:
    """Of each report's document. Its counts would not do, since a mend may leave them as they were."""
    c, hashes = reports.c, dict[int, int]()
    statement = select(c.seq, c.document_descriptors).where(c.collection_id == selected.snapshot.collection.id)
    with selected.service.database.reading() as connection:
        for chunk in chunks(seqs.tolist()):
            hashes |= {seq: hash(words) for seq, words in connection.execute(statement.where(c.seq.in_(chunk)))}
    return np.array([hashes.get(seq, 0) for seq in seqs.tolist()], np.int64)


_RECORDS_AT_ONCE = 50


def select_by_words(service: Service, name: str, params: OneMeasure) -> tuple[Selected, list[Note]]:
    """For a list that is about words, so that a stored score gives way to the collection's measure."""
    stored = params.measure if params.measure is not None and not any_measure(params.measure).is_counted else None
    selected = select_all(service, name, params.model_copy(update={"measure": None}) if stored else params)
    return selected, ignored_notes("when it is a stored score, as this list is about words", measure=stored)


@dataclass(frozen=True)
class Catalogue:
    selected: Selected
    space: Space

    @classmethod
    def of(cls, selected: Selected) -> "Catalogue":
        with selected.service.database.reading() as connection:
            return cls(selected, selected.service.spaces.of(connection, selected.snapshot.collection))

    def rescored(self, rows: Sequence[ReportRow]) -> Iterator[ReportRow | None]:
        """Each report as it would be scored today, if the catalogue gives its record other descriptors."""
        collection = self.selected.snapshot.collection
        for some in chunks(rows, _RECORDS_AT_ONCE):
            ids = {row.document_id for row in some if row.document_id and collection.document_count}
            with self.selected.service.database.reading() as connection:
                contents = documents.contents(connection, collection.id, ids)
            yield from (self._rescored(row, contents.get(row.document_id or "")) for row in some)

    def _rescored(self, row: ReportRow, content: str | None) -> ReportRow | None:
        # A report that brought its own text says nothing of what the catalogue held then.
        if content is None or row.pending or not row.from_catalogue or content == row.document:
            return None
        today = scored_against(row, content, stored_descriptors(content, self.space))
        return None if today.document_descriptors == row.document_descriptors else today

    def cells_of(self, row: ReportRow) -> Cells:
        a, b, c = row.a or 0, row.b or 0, row.c or 0
        # A mend may bring words that no report has used, and that N does not count yet.
        return Cells.of([(a, b, c)], max(self.selected.dimensions, a + b + c))


_VERSIONS, _PLACINGS, _WORDS = 3, 5, 50
UNRANKED = np.iinfo(np.int32).max


class Answered:
    """`groups` gives each of the reports its result's number, from 0."""

    def __init__(self, judged: Judged, groups: Ints) -> None:
        self._judged, self._groups, self._selected = judged, groups, judged.source.selected
        self._catalogue = Catalogue.of(self._selected)
        self._speller = Speller(self._catalogue.space, self._selected.snapshot.collection.analyzer)
        self._seq, self._time = judged.column("seq"), judged.column("time")
        self._engine, self._rank, self._score = judged.column("engine"), judged.column("rank"), judged.detail("score")
        self._origin = judged.detail("origin")

    def answer_counts(self) -> Ints:
        return np.bincount(self._groups)

    def best_ranks(self) -> Ints:
        best = np.full(len(self.answer_counts()), UNRANKED, np.int32)
        np.minimum.at(best, self._groups, np.where(self._rank > 0, self._rank, UNRANKED))
        return best

    def page(self, params: PageParams, *keys: Ints) -> dict[str, Any]:
        """Fields of `AnsweredResults`, with the results in order of the keys, and then the latest first."""
        latest = np.zeros(len(keys[0]), np.int64)
        np.maximum.at(latest, self._groups, self._seq)
        first = cursor_position(params)
        page = np.lexsort((-latest, *reversed(keys)))[first : first + params.limit]
        versions = [self._versions(group) for group in page.tolist()]
        # The latest report of each version, which tells its texts.
        rows = groups_of_rows(self._selected, [self._seq[[own[0] for own in result]] for result in versions])
        shown = [
            (group, found)
            for group, result, stored in zip(page.tolist(), versions, rows, strict=False)
            if (found := [(own, row) for own, row in zip(result, stored, strict=True) if row])
        ]
        today = self._catalogue.rescored([found[0][1] for _, found in shown])
        return {
            "answers": self._answers(np.arange(len(self._judged))),
            "total": len(latest),
            "items": [self._result(*result, rescored) for result, rescored in zip(shown, today, strict=True)],
            "next": next_cursor(first + len(rows), len(latest)),
        }

    def _latest_first(self, group: int) -> Ints:
        entries = np.flatnonzero(self._groups == group)
        return entries[np.argsort(-self._judged.recency[entries])]

    def _versions(self, group: int) -> list[Ints]:
        """A result's reports by the words that its record had, everything latest first."""
        entries = self._latest_first(group)
        words = _hashed_words(self._selected, self._seq[entries]) if len(entries) > 1 else np.zeros(1, np.int64)
        firsts = np.sort(np.unique(words, return_index=True)[1])[:_VERSIONS]
        return [entries[words == each] for each in words[firsts]]

    def _result(self, group: int, versions: list[tuple[Ints, ReportRow]], today: ReportRow | None) -> AnsweredResult:
        entries, latest = self._latest_first(group), versions[0][1]
        return AnsweredResult(
            query=as_line(as_typed(unpack_content(latest.query))),
            query_id=latest.query_id,
            document_id=latest.document_id,
            answers=self._answers(entries),
            placings=self._placings(entries),
            versions=[
                ResultVersion(
                    since=from_micros(self._time[own[-1]]),
                    until=from_micros(self._time[own[0]]),
                    answers=self._answers(own),
                    match=None if row.pending else self._match(row),
                    scores=unpack_scores(row.scores),
                    report_id=row.id,
                )
                for own, row in versions
            ],
            recatalogued=today and self._match(today),
        )

    def _answers(self, entries: Ints) -> AnswersBySource:
        def of(some: Ints) -> Answers:
            yeses, grades = np.count_nonzero(self._judged.relevant[some]), self._judged.grade[some]
            grades = np.sort(grades[~np.isnan(grades)])
            return Answers(relevant=yeses, non_relevant=len(some) - yeses, grade=grades.mean() if len(grades) else None)

        origin = self._origin[entries]
        readers, staff = of(entries[(origin == READER) | (origin == CLICK)]), of(entries[origin == STAFF])
        return AnswersBySource(readers=readers, staff=staff, assumed=np.count_nonzero(origin == NOBODY))

    def _placings(self, entries: Ints) -> list[Placing]:
        names = {number: engine for engine, number in self._selected.snapshot.engines.items()}
        placed = entries[(self._rank[entries] > 0) | ~np.isnan(self._score[entries])]
        placings = [
            Placing(
                engine=names[self._engine[at]] or None,
                rank=self._rank[at] or None,
                score=None if np.isnan(self._score[at]) else self._score[at],
            )
            for at in placed[np.unique(self._engine[placed], return_index=True)[1]]
        ]
        return sorted(placings, key=lambda each: (each.rank or UNRANKED, each.engine or ""))[:_PLACINGS]

    def _match(self, row: ReportRow) -> WordMatch:
        asked, held = set(unpack_descriptors(row.query_descriptors)), unpack_descriptors(row.document_descriptors)
        query, cells = unpack_content(row.query), self._catalogue.cells_of(row)
        document = unpack_content(row.document or "")
        return WordMatch(
            document=as_line(document),
            title=as_line(document if isinstance(document, str) or is_vector(document) else document[:1]),
            shared=self._speller.spelled(asked.intersection(held), query)[:_WORDS],
            missing=self._speller.spelled(asked.difference(held), query)[:_WORDS],
            counts=Counts(a=cells.a[0], b=cells.b[0], c=cells.c[0], d=cells.d[0]),
            dissimilarity=find_measure(self._selected.measure.name).dissimilarities(cells)[0],
        )
