"""One query scored against one document, with no collection."""

from searchroc.descriptors.space import Space, is_vector
from searchroc.errors import InvalidInput
from searchroc.measures import counted_measures
from searchroc.reports.records import empty_side_notes
from searchroc.schemas.base import Note
from searchroc.schemas.reports import Counts, Descriptors
from searchroc.schemas.standalone import Pair, Similarity
from searchroc.stats.cells import Cells
from searchroc.stats.measures import MEASURES


def score_pair(pair: Pair) -> Similarity:
    length = next((len(side) for side in (pair.query, pair.document) if is_vector(side)), None)
    space = Space(pair.analyzer, pair.vocabulary, None if pair.vocabulary else length)
    query, document = space.describe(pair.query, "query"), space.describe(pair.document, "document")
    a, b, c = len(query & document), len(query - document), len(document - query)
    dimensions = pair.dimensions or space.fixed_dimensions or a + b + c
    if dimensions < a + b + c:
        raise InvalidInput.at("dimensions", f"the two have {a + b + c} descriptors between them; N cannot be less")
    notes = empty_side_notes(len(query), len(document))
    if not (pair.dimensions or space.fixed_dimensions):
        message = "N is taken as a + b + c, so d is 0 and type II measures mean little. Give `dimensions`."
        notes.append(Note(code="value_assumed", message=message))
    cells, measures = Cells.of([(a, b, c)], dimensions), counted_measures(pair.measures, list(MEASURES))
    return Similarity(
        descriptors=Descriptors(query=sorted(query), document=sorted(document)),
        dimensions=dimensions,
        counts=Counts(a=a, b=b, c=c, d=dimensions - a - b - c),
        similarities={each.name: each.similarities(cells)[0] for each in measures},
        dissimilarities={each.name: each.dissimilarities(cells)[0] for each in measures},
        notes=notes,
    )
