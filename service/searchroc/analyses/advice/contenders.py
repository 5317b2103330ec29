"""Which measures are interchangeable, and which one is worth a change."""

from dataclasses import dataclass

from searchroc.analyses.roc.equivalence import degrees_of
from searchroc.analyses.selection import Selected
from searchroc.measures import AnyMeasure
from searchroc.stats.equivalence import group
from searchroc.stats.measures import MEASURES

# Two measures can order nearly all pairs alike, and differ on the very pairs that matter.
SAME_AREA_WITHIN = 0.02


def measures_beside(current: AnyMeasure) -> dict[str, AnyMeasure]:
    return {**MEASURES, current.name: current}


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
