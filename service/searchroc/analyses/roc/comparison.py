"""Several measures' areas on the same reports, and whether they differ."""

from typing import Any

import numpy as np

from searchroc.analyses.cautions.figures import below_chance_notes, near_limit_notes, standard_notes
from searchroc.analyses.measured import paired_areas
from searchroc.analyses.selection import select
from searchroc.errors import InvalidInput
from searchroc.measures import any_measures
from searchroc.schemas.base import Interval, Note
from searchroc.schemas.decisions import Comparison, Contrast, Difference, MeasureArea, OverallTest
from searchroc.schemas.parameters import ComparisonParams
from searchroc.service import Service
from searchroc.stats.comparison import Areas
from searchroc.stats.inference import Estimate
from searchroc.stats.measures import BOUZA_LI_MEASURES
from searchroc.stats.sample import Sample

_UNTESTED = OverallTest(statistic=None, degrees_of_freedom=None, p_value=None)


def comparison(service: Service, name: str, params: ComparisonParams) -> Comparison:
    measures = any_measures(params.measures, BOUZA_LI_MEASURES)
    names = [each.name for each in measures]
    if params.contrast is not None and len(params.contrast) != len(names):
        raise InvalidInput.at("contrast", f"give one weight for each of the {len(names)} measures")
    selected = select(service, name, params, measures)
    notes = standard_notes(selected)
    if selected.has_both_classes:
        figures = _figures(paired_areas(selected, measures), names, params)
        notes += _notes(selected.sample, figures)
    else:
        unknown = [MeasureArea(measure=each, auc=None, standard_error=None, interval=None) for each in names]
        figures = {"areas": unknown, "covariance": None, "differences": [], "contrast": None, "overall": _UNTESTED}
    return Comparison(**selected.echo(**figures), notes=notes)


def _figures(areas: Areas, names: list[str], params: ComparisonParams) -> dict[str, Any]:
    def spread(estimate: Estimate, bounds: Interval) -> dict[str, Any]:
        return {"standard_error": estimate.standard_error, "interval": estimate.interval(params.confidence, bounds)}

    contrast = None
    if params.contrast is not None:
        weights = np.array(params.contrast)
        found = areas.contrast(weights)
        bounds = float(weights[weights < 0].sum()), float(weights[weights > 0].sum())
        contrast = Contrast(
            weights=params.contrast, estimate=found.value, p_value=found.p_value(), **spread(found, bounds)
        )
    overall = areas.test_equality()
    return {
        "areas": [
            MeasureArea(measure=name, auc=areas.area(index).value, **spread(areas.area(index), (0, 1)))
            for index, name in enumerate(names)
        ],
        "covariance": None if areas.covariance is None else areas.covariance.tolist(),
        "differences": [
            Difference(
                first=names[first],
                second=names[second],
                difference=found.value,
                p_value=found.p_value(),
                adjusted_p_value=adjusted,
                **spread(found, (-1, 1)),
            )
            for first, second, found, adjusted in areas.differences()
        ],
        "contrast": contrast,
        "overall": OverallTest(**vars(overall)) if overall else _UNTESTED,
    }


def _notes(sample: Sample, figures: dict[str, Any]) -> list[Note]:
    notes = []
    parts = [*figures["areas"], *figures["differences"], *filter(None, [figures["contrast"]])]
    if any(part.interval is None for part in parts) or figures["overall"].p_value is None:
        message = "Where an interval or p-value is missing, the reports are too few or show no variation to judge by."
        notes.append(Note(code="no_interval", message=message))
    areas = {each.measure: each.auc for each in figures["areas"]}
    most_extreme = max(areas.values(), key=lambda area: abs(area - 0.5))
    return notes + below_chance_notes(areas) + near_limit_notes(sample, most_extreme)
