"""Which measures rank alike: over a collection's reports, given vectors, or all of {0,1}^p."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from searchroc import limits
from searchroc.analyses.cautions.selection import selection_notes
from searchroc.analyses.measured import paired, ranking_of_reports
from searchroc.analyses.selection import Selected, select
from searchroc.errors import InvalidInput, LimitExceeded
from searchroc.measures import AnyMeasure, any_measures, counted_measures
from searchroc.schemas.analyses import Equivalence
from searchroc.schemas.base import Note
from searchroc.schemas.parameters import EquivalenceOptions, EquivalenceParams
from searchroc.schemas.standalone import AllPairsParams, PairEquivalence, VectorSample
from searchroc.service import Service
from searchroc.stats.arrays import Floats
from searchroc.stats.cells import Cells, pairs_of_all_vectors, pairs_of_vectors
from searchroc.stats.equivalence import Penalties, degree_of_objects, degrees, group
from searchroc.stats.measures import RIFQI_MEASURES

_FEW_CELLS = 10


def equivalence(service: Service, name: str, params: EquivalenceParams) -> Equivalence:
    selected = select(service, name, params, any_measures(params.measures, RIFQI_MEASURES))
    matrix = degrees_of(selected, selected.measures, params.k, Penalties(params.tie_penalty, params.absence_penalty))
    notes = selection_notes(selected)
    if sum(each.is_counted for each in selected.measures) > 1:
        notes += _variety_notes(len(selected.cells))
    figures = _figures(selected.measures, matrix if selected.summary.reports else None, params)
    return Equivalence(**selected.echo(**figures), notes=notes)


def degrees_of(
    selected: Selected, measures: Sequence[AnyMeasure], k: int | None = None, penalties: Penalties | None = None
) -> Floats:
    """The matrix of d_k. Pairs of counted measures are compared by cell, and only the others report by report."""
    selected = selected.having(measures)
    counted = [index for index, each in enumerate(measures) if each.is_counted]
    sample, rankings = paired(selected, [measures[index] for index in counted])
    matrix = np.ones((len(measures), len(measures)))
    weights = sample.counts.sum(axis=1).astype(np.float64)
    matrix[np.ix_(counted, counted)] = degrees(rankings, weights, k=k, penalties=penalties)
    stored = {at: ranking_of_reports(selected, each).levels for at, each in enumerate(measures) if not each.is_counted}
    degree = partial(degree_of_objects, k=k, penalties=penalties)
    for first, second in combinations(stored, 2):
        matrix[first, second] = matrix[second, first] = degree(stored[first], stored[second])
    for at, ranking in zip(counted, rankings, strict=True) if stored else ():
        twin = counted[[each.orders_like(ranking) for each in rankings].index(True)]
        levels = ranking.levels.take(selected.cell_indices)
        for other, own in stored.items():
            matrix[at, other] = matrix[other, at] = degree(own, levels) if twin == at else matrix[twin, other]
    return matrix


def equivalence_of_all_pairs(params: AllPairsParams) -> PairEquivalence:
    return _of_pairs(*pairs_of_all_vectors(params.dimensions), comb(2**params.dimensions, 2), params)


def equivalence_of_vectors(sample: VectorSample) -> PairEquivalence:
    length = len(sample.vectors[0])
    if length > limits.VECTOR_LENGTH:
        raise LimitExceeded(f"vectors: longer than the limit of {limits.VECTOR_LENGTH:,} positions")
    for index, vector in enumerate(sample.vectors):
        if len(vector) != length or not vector:
            expected = f"the first has {length}" if length else "it needs at least 1"
            raise InvalidInput.at(f"vectors[{index}]", f"the vector's length is {len(vector)}, but {expected}")
    return _of_pairs(*pairs_of_vectors(np.array(sample.vectors, np.int8)), comb(len(sample.vectors), 2), sample)


def _of_pairs(cells: Cells, weights: Floats, pairs: int, options: EquivalenceOptions) -> PairEquivalence:
    measures = counted_measures(options.measures, RIFQI_MEASURES)
    penalties = Penalties(options.tie_penalty, options.absence_penalty)
    matrix = degrees((each.rank(cells) for each in measures), weights, k=options.k, penalties=penalties)
    figures = dict(options) | _figures(measures, matrix if len(cells) else None, options)
    return PairEquivalence(**figures | {"dimensions": cells.dimensions}, pairs=pairs, notes=_variety_notes(len(cells)))


def _figures(measures: Sequence[AnyMeasure], matrix: Floats | None, options: EquivalenceOptions) -> dict[str, Any]:
    names = [each.name for each in measures]
    if matrix is None:
        return {"measures": names, "matrix": None, "groups": None, "linkage": None}
    grouping = group(matrix, options.tolerance)
    return {
        "measures": names,
        "matrix": matrix.tolist(),
        "groups": [[names[index] for index in members] for members in grouping.groups],
        "linkage": grouping.linkage.tolist(),
    }


def _variety_notes(cells: int) -> list[Note]:
    if not 0 < cells < _FEW_CELLS:
        return []
    message = f"Distinct combinations of counts: only {cells}. Measures that agree on so few may differ on more."
    return [Note(code="few_queries", message=message)]
