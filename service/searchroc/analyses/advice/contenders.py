"""Which measures are interchangeable, and which one is worth a change."""

from collections.abc import Iterable
from dataclasses import dataclass

from searchroc.analyses.measured import to_dissimilarity
from searchroc.analyses.roc.equivalence import degrees_of
from searchroc.analyses.selection import Selected, select
from searchroc.measures import AnyMeasure
from searchroc.schemas.parameters import RecommendationParams
from searchroc.service import Service
from searchroc.stats.area import area_of, area_of_values
from searchroc.stats.equivalence import group
from searchroc.stats.measures import MEASURES, Measure
from searchroc.stats.sample import answers_in

# Two measures can order nearly all pairs alike, and differ on the very pairs that matter.
SAME_AREA_WITHIN = 0.02


def measures_beside(current: AnyMeasure) -> dict[str, AnyMeasure]:
    return {**MEASURES, current.name: current}


def areas_of(selected: Selected, measures: Iterable[AnyMeasure]) -> dict[str, float]:
    return {each.name: _area(selected, each) for each in measures}


def _area(selected: Selected, measure: AnyMeasure) -> float:
    if isinstance(measure, Measure):
        return area_of(measure.rank(selected.cells), selected.by_cell.sizes)
    values, relevant = (
        to_dissimilarity(measure, selected.values(measure)),
        answers_in(selected.column("query_slot")) == 1,
    )
    return area_of_values(values[relevant], values[~relevant])


def groups_of(selected: Selected, tolerance: float) -> list[list[str]]:
    """Of all the named measures and the selection's own. The answers play no part."""
    measures = measures_beside(selected.measure)
    names, matrix = list(measures), degrees_of(selected, list(measures.values()))
    return [[names[index] for index in members] for members in group(matrix, tolerance).groups]


@dataclass(frozen=True)
class Contenders:
    groups: list[list[str]]
    areas: dict[str, float]

    def interchangeable_with(self, name: str) -> list[str]:
        members = next(members for members in self.groups if name in members)
        alike = (each for each in members if abs(self.areas[each] - self.areas[name]) < SAME_AREA_WITHIN)
        return [each for each in alike if each != name]

    def best(self, current: str) -> str:
        """The one with the greatest area, unless the current measure is interchangeable with it."""
        name = max(self.areas, key=self.areas.__getitem__)
        return current if current in self.interchangeable_with(name) else name


def contenders(service: Service, name: str, params: RecommendationParams) -> Contenders:
    """The groups and interchangeable measures of the recommendation, for a page that needs no more of it."""
    selected = select(service, name, params)
    areas = areas_of(selected, measures_beside(selected.measure).values())
    return Contenders(groups_of(selected, params.tolerance), areas)
