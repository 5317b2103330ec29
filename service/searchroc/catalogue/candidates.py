"""The catalogue's documents within a threshold of a query: Bouza and Li's C(+)."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, compress, count

import numpy as np
from pydantic_core import from_json
from sqlalchemy import Connection

from searchroc.catalogue.documents import check_has_catalogue
from searchroc.catalogue.words import Chunks, Postings
from searchroc.descriptors.space import Space
from searchroc.errors import InvalidInput
from searchroc.measures import counted_measure
from searchroc.reports.records import empty_side_notes
from searchroc.reports.scoring import dimensions_of, stored_descriptors
from searchroc.schemas.base import Note
from searchroc.schemas.documents import Candidate, Candidates, CandidateSearch
from searchroc.schemas.reports import Counts
from searchroc.service import Service
from searchroc.stats.arrays import Bools, Ints, run_starts
from searchroc.stats.cells import distinct_cells
from searchroc.stats.retrieval import ordinals
from searchroc.storage import collections, documents
from searchroc.storage.rows import CollectionRow, unpack_content


@dataclass(frozen=True)
class CatalogueIndex:
    """Documents are numbered in order of id."""

    version: tuple[int, ...]
    ids: list[str]
    sizes: Ints
    numbers: dict[str, int]
    """Of the descriptors."""
    postings: Postings

    @property
    def nbytes(self) -> int:
        return self.postings.nbytes + 80 * len(self.ids) + 130 * len(self.numbers)  # with Python's share, roughly

    def shared_with(self, query: set[str]) -> Ints:
        having = self.postings.of(self.numbers[term] for term in query & self.numbers.keys())
        return np.bincount(having, minlength=len(self.ids))


_WHOLE = b"\xfe"  # starts a text that is analysed whole, and stands for its spaces; UTF-8 has no such byte
_NO_WORD, _WORD, _ENDS_TITLE, _NEEDS_NEIGHBOURS = range(4)


class _Describer:
    """Gives what `Space.describe` does, but analyses each distinct subject heading and word of a title only once."""

    def __init__(self, space: Space) -> None:
        self._space, self._chunks = space, Chunks()
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._descriptors, self._ends, self._kinds = array("i"), array("q", [0]), array("b")  # of the chunks

    def pairs(self, contents: list[str]) -> Ints:
        """Each descriptor's number, packed with the position of each content that has it."""
        if self._space.by_chunks is None:
            records, chunks = self._read(contents, whole=True)
        else:
            entries = from_json(f"[{','.join(contents)}]", cache_strings=False)
            records, chunks = self._read([each[0] for each in entries], whole=False)
            is_done = self._has_independent_chunks(records, np.asarray(self._kinds)[chunks], len(entries))
            rest = [each[done:] for each, done in zip(entries, is_done.tolist(), strict=True)]
            owners = np.repeat(np.arange(len(rest)), list(map(len, rest)))
            texts, others = self._read(list(chain.from_iterable(rest)), whole=True)
            kept = is_done[records]
            records, chunks = np.append(records[kept], owners[texts]), np.append(chunks[kept], others)
        starts = np.asarray(self._ends)[chunks]
        sizes = np.asarray(self._ends)[chunks + 1] - starts
        descriptors = np.asarray(self._descriptors)[np.repeat(starts, sizes) + ordinals(sizes)]
        pairs = np.sort(Postings.packed(descriptors, np.repeat(records, sizes)))
        return pairs[run_starts(pairs)]

    @staticmethod
    def _has_independent_chunks(titles: Ints, kinds: Ints, size: int) -> Bools:
        """The rule of `describe_alone`."""
        is_independent, telling = np.zeros(size, bool), np.flatnonzero(kinds)
        first = telling[run_starts(titles[telling])]
        is_independent[titles[first]] = kinds[first] == _WORD
        is_independent[titles[kinds == _NEEDS_NEIGHBOURS]] = False
        return is_independent

    def _read(self, texts: list[str], *, whole: bool) -> tuple[Ints, Ints]:
        encoded, analyzer = list(map(str.encode, texts)), self._space.by_chunks
        owners, chunks, new = self._chunks.read(
            [_WHOLE + each.replace(b" ", _WHOLE) for each in encoded] if whole else encoded
        )
        found: Iterable[str] | None
        for chunk in new:
            if whole:
                text = chunk[1:].replace(_WHOLE, b" ").decode()
                found = analyzer(text) if analyzer else stored_descriptors(text, self._space)
            else:
                found = analyzer.describe_alone(chunk.decode()) if analyzer else None
            self._kinds.append(
                _NEEDS_NEIGHBOURS if found is None else _ENDS_TITLE if chunk[-1] in b":/" else bool(found)
            )
            self._descriptors.extend(map(self.numbers.__getitem__, found or ()))
            self._ends.append(len(self._descriptors))
        return owners, chunks


def _index(
    connection: Connection, collection: CollectionRow, space: Space, old: CatalogueIndex | None
) -> CatalogueIndex:
    version = (collection.id, collection.space_revision, collection.catalogue_revision)
    if old is not None and old.version == version:
        return old
    describer, ids, pairs, sizes = _Describer(space), list[str](), array("q"), array("q")
    for rows in documents.all_rows(connection, collection.id, details=False):
        own = describer.pairs([row[1] for row in rows])
        pairs.frombytes((own + len(ids)).tobytes())
        sizes.extend(np.bincount(own.astype(np.int32), minlength=len(rows)).tolist())
        ids += [row[0] for row in rows]
    postings = Postings(pairs)
    # A word of a title that was then analysed whole may be no descriptor, as in an HTML tag.
    numbers = dict(compress(describer.numbers.items(), postings.counts.tolist()))
    return CatalogueIndex(version, ids, np.asarray(sizes), numbers, postings)


def find_candidates(service: Service, name: str, search: CandidateSearch) -> Candidates:
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        space = service.spaces.of(connection, collection)
        check_has_catalogue(space)
        measure = counted_measure(search.measure or collection.measure)
        threshold = collection.threshold if search.threshold is None else search.threshold
        query = space.describe(search.query, "query")
        index: CatalogueIndex = service.cache.refresh(
            ("catalogue", name), lambda old: _index(connection, collection, space, old)
        )

        # Every document is scored: under a type II measure, one that shares nothing can still match.
        a = index.shared_with(query)
        b, c = len(query) - a, index.sizes - a
        dimensions, notes = _dimensions(collection, search, index, query, int((a + b + c).max(initial=0)))
        cells, which = distinct_cells(a, b, c, dimensions)
        ranking = measure.rank(cells)
        matching = np.flatnonzero(ranking.matches(threshold)[which])
        nearest = matching[np.argsort(ranking.levels[which[matching]], kind="stable")[: search.limit]]
        contents = documents.contents(connection, collection.id, [index.ids[at] for at in nearest])
    if not index.ids:
        notes = [Note(code="missing_records", message="The catalogue is empty. Import documents first.")]
    dissimilarities = ranking.dissimilarities
    return Candidates(
        measure=measure.name,
        threshold=threshold,
        dimensions=dimensions,
        descriptors=sorted(query),
        total=len(matching),
        items=[
            Candidate(
                id=index.ids[at],
                title=unpack_content(contents[index.ids[at]])[0],
                dissimilarity=dissimilarities[which[at]],
                counts=Counts(a=a[at], b=b[at], c=c[at], d=dimensions - a[at] - b[at] - c[at]),
            )
            for at in nearest
        ],
        notes=notes + empty_side_notes(len(query), 1),
    )


def _dimensions(
    collection: CollectionRow, search: CandidateSearch, index: CatalogueIndex, query: set[str], needed: int
) -> tuple[int, list[Note]]:
    """The collection's N, for which its threshold was chosen, unless a pair has more descriptors than that."""
    if search.dimensions is not None and search.dimensions < needed:
        raise InvalidInput.at("dimensions", f"the query and one document have {needed} descriptors; N cannot be less")
    if (dimensions := search.dimensions or dimensions_of(collection)) >= needed:
        return dimensions, []
    message = "The reports hold too few descriptors to give N, so it counts those of the catalogue and the query."
    return len(index.numbers.keys() | query), [Note(code="value_assumed", message=message)]
