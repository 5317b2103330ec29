"""Which measures do best, which are interchangeable, and what a threshold costs."""

from typing import Annotated, Literal

from searchroc.analyses.advice.contenders import Contenders
from searchroc.analyses.advice.study import ESTIMATORS, study
from searchroc.analyses.roc.comparison import comparison
from searchroc.analyses.roc.curve import error_rates, measure_points, roc
from searchroc.analyses.roc.equivalence import equivalence
from searchroc.dashboard import verdicts
from searchroc.dashboard.page import page
from searchroc.dashboard.phrases import threshold_of
from searchroc.dashboard.view import Context, View
from searchroc.schemas.analyses import ErrorRates
from searchroc.schemas.base import MeasureName, Name
from searchroc.schemas.decisions import Comparison
from searchroc.schemas.parameters import EquivalenceParams, OneMeasure, StudyParams
from searchroc.stats.smoothing import KERNELS

_StudyRule = Annotated[Literal["youden", "equal_error", "fixed"], Name]
_ESTIMATORS = {each: f"{each.capitalize()} kernel" if each in KERNELS else "Unsmoothed" for each in ESTIMATORS}
_Estimator = Annotated[Literal[*ESTIMATORS], Name]  # type: ignore[valid-type]
_OF_THE_HEAT_MAP = dict.fromkeys(("k", "tolerance"), EquivalenceParams)
_MOST_STOPS = 200


@page("measures", _OF_THE_HEAT_MAP | {"versus": MeasureName, "rule": _StudyRule, "estimator": _Estimator})
def measures_page(view: View) -> Context:
    compared = view.ask_once(comparison, measures=view.compared_measures)
    alike = view.ask_once(equivalence, measures=view.compared_measures)
    groups = (view.ask(equivalence, measures=view.compared_measures, k=None) if alike.k else alike).groups
    areas = {each.measure: 0.5 if each.auc is None else each.auc for each in compared.areas}
    rule = None if view.options.rule == "fixed" else view.options.rule or "youden"
    of_study = view.params(StudyParams, rule=rule, measures=view.compared_measures)
    return {
        "comparison": compared,
        "areas": sorted(compared.areas, key=lambda each: -(each.auc or 0)),
        "gaps": _gaps(compared, view.measure.name),
        "equivalence": alike,
        "interchangeable": groups and Contenders(groups, areas).interchangeable_with(view.measure.name),
        "scatter": measure_points(view.service, view.name, view.params(OneMeasure), view.versus),
        "study": study(view.service, view.name, of_study, [view.options.estimator or ESTIMATORS[0]]),
        "estimators": _ESTIMATORS,
    }


def _gaps(compared: Comparison, reference: str) -> dict[str, tuple[float, str]]:
    """How far each other measure's area is above the reference's, and what to make of that."""
    gaps = {}
    for each in compared.differences:
        if each.difference is not None and reference in (each.first, each.second):
            other, gap = (each.first, each.difference) if each.second == reference else (each.second, -each.difference)
            gaps[other] = gap, verdicts.difference(gap, each.adjusted_p_value, doubtful=compared.rough)
    return gaps


@page("threshold", {})
def threshold_page(view: View) -> Context:
    rates = view.ask(error_rates, threshold=view.threshold)
    threshold = _spelled(view, rates)
    # The slider stops at observed values, since some measures use only a sliver of the scale.
    points = view.ask(roc, max_points=_MOST_STOPS).points
    observed = {threshold_of(point.threshold, view.measure) for point in points if point.threshold is not None}
    others = {stop for stop in observed if float(stop) != float(threshold)}
    stops = sorted({*others, threshold}, key=float, reverse=view.measure.higher_is_better)
    return {"rates": rates, "threshold": threshold, "stops": stops, "stop": stops.index(threshold)}


def _spelled(view: View, rates: ErrorRates) -> str:
    """As the other pages round it, unless that would match other reports."""
    exact = rates.threshold or 0.0
    short = threshold_of(exact, view.measure)
    rounded = rates if float(short) == exact else view.ask(error_rates, threshold=float(short))
    return short if (rounded.fmr, rounded.fnmr) == (rates.fmr, rates.fnmr) else repr(exact)
