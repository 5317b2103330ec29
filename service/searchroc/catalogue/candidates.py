"""The catalogue's documents within a threshold of a query: Bouza and Li's C(+)."""

from array import array
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from searchroc.catalogue.documents import check_has_catalogue
from searchroc.descriptors.space import Space
from searchroc.errors import InvalidInput
from searchroc.measures import counted_measure
from searchroc.reports.records import empty_side_notes
from searchroc.reports.scoring import dimensions_of
from searchroc.schemas.base import Note
from searchroc.schemas.documents import Candidate, Candidates, CandidateSearch
from searchroc.schemas.reports import Counts
from searchroc.service import Service
from searchroc.stats.arrays import Ints
from searchroc.stats.cells import distinct_cells
from searchroc.storage import collections, documents
from searchroc.storage.rows import CollectionRow, unpack_content


@dataclass(frozen=True)
class CatalogueIndex:
    """Documents are numbered in order of id."""

    version: tuple[int, ...]
    ids: list[str]
    sizes: Ints
    postings: dict[str, "array[int]"]
    nbytes: int

    def shared_with(self, query: set[str]) -> Ints:
        shared = np.zeros(len(self.ids), np.int64)
        for term in query & self.postings.keys():
            shared[np.asarray(self.postings[term])] += 1
        return shared


def _index(
    connection: Connection, collection: CollectionRow, space: Space, old: CatalogueIndex | None
) -> CatalogueIndex:
    version = (collection.id, collection.space_revision, collection.catalogue_revision)
    if old is not None and old.version == version:
        return old
    ids, sizes = [], []
    postings: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
    for number, (document_id, content) in enumerate(documents.all_contents(connection, collection.id)):
        descriptors = space.describe(unpack_content(content), "document")
        for term in descriptors:
            postings[term].append(number)
        ids.append(document_id)
        sizes.append(len(descriptors))
    nbytes = 4 * sum(sizes) + 80 * len(ids) + 200 * len(postings)  # with Python's share, roughly
    return CatalogueIndex(version, ids, np.array(sizes, np.int64), dict(postings), nbytes)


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
        notes = [Note(code="empty_catalogue", message="The catalogue is empty. Import documents first.")]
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
    return len(index.postings.keys() | query), [Note(code="dimensions_assumed", message=message)]
