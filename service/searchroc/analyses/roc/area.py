"""The area under the ROC curve by each of the four methods, over all reports or within queries.

It needs a sort of the reports, which would cost more than the rest of an analysis. So for a whole
collection each query's area is kept, and only the queries with changed reports are sorted again.
"""

from typing import Any

import numpy as np

from searchroc.analyses.cautions.figures import FEW_UNITS, area_notes, empty_class_notes, standard_notes
from searchroc.analyses.cautions.selection import ignored_notes
from searchroc.analyses.measured import measured
from searchroc.analyses.roc.curve import bandwidths_of
from searchroc.analyses.selection import select
from searchroc.analyses.within_queries import within_query_area
from searchroc.schemas import analyses
from searchroc.schemas.base import Note
from searchroc.schemas.parameters import AreaOptions, AreaParams
from searchroc.schemas.standalone import ScoreArea, ScoredSample
from searchroc.service import Service
from searchroc.stats.area import Area, estimate_area, grade
from searchroc.stats.curve import Curve, empirical_curve, standardize
from searchroc.stats.likelihood import Likelihood
from searchroc.stats.ranking import Ranking
from searchroc.stats.sample import Sample, from_scores
from searchroc.stats.smoothing import KERNELS, SmoothedRoc

_FIGURES = ("auc", "standard_error", "interval", "grade", "p_value", "u_statistic", "partial_auc", "bandwidths")


def area(service: Service, name: str, params: AreaParams) -> analyses.Area:
    selected = select(service, name, params)
    reports, notes = measured(selected), standard_notes(selected)
    figures = _figures(reports.sample, reports.ranking, params, params.confidence, notes)
    within = within_query_area(selected)
    return analyses.Area(**selected.echo(**figures), within_query_auc=within, notes=notes)


def area_of_scores(scores: ScoredSample) -> ScoreArea:
    sign = -1 if scores.higher_is_better else 1
    sample, ranking = from_scores(sign * np.array(scores.relevant), sign * np.array(scores.non_relevant))
    notes = empty_class_notes(sample)
    if not any(sample.class_sizes):
        notes.append(Note(code="no_reports", message="No scores were given."))
    elif 0 < min(sample.class_sizes) < FEW_UNITS:
        message = f"With fewer than {FEW_UNITS} scores in a class, the interval may be too narrow."
        notes.append(Note(code="few_queries", message=message))
    figures = _figures(sample, ranking, scores, scores.confidence, notes)
    m, n = sample.relevant, sample.non_relevant
    summary = analyses.Sample(reports=m + n, relevant=m, non_relevant=n, queries=None, dimensions=None, pending=0)
    return ScoreArea(
        **dict(scores) | figures,
        measure=None,
        cluster="none",
        within_query_auc=None,
        sample=summary,
        notes=notes,
    )


def smoothing_notes(smoothed: float, empirical: Area, subject: str = "the area") -> list[Note]:
    if abs(smoothed - empirical.value) <= max(empirical.standard_error or 0, 0.001):
        return []
    beyond = ", more than its standard error" if empirical.standard_error else ""
    message = (
        f"Smoothing moves {subject} from {empirical.value:.3f} to {smoothed:.3f}{beyond}. "
        "Values that bunch together do not suit a kernel; trust the unsmoothed area."
    )
    return [Note(code="smoothing_bias", message=message)]


def _figures(
    sample: Sample, ranking: Ranking, options: AreaOptions, confidence: float, notes: list[Note]
) -> dict[str, Any]:
    """The answer's figures and the settled kernel options. Adds to `notes`."""
    figures: dict[str, Any] = dict.fromkeys(_FIGURES)
    kernel, integration = options.kernel or "gaussian", options.integration or "mann_whitney"
    if options.method == "kernel":
        figures |= {"kernel": kernel, "integration": integration}
    else:
        unused = {field: getattr(options, field) for field in ("kernel", "bandwidth", "integration")}
        notes += ignored_notes("without `method=kernel`", **unused)
        figures |= dict.fromkeys(unused)
    if not min(sample.class_sizes):
        return figures

    curve: Curve | None
    empirical = estimate_area(sample, ranking)
    notes += area_notes(sample, empirical.value, has_interval=empirical.standard_error is not None)
    if options.method == "kernel":
        smoothed = SmoothedRoc.fit(ranking.histogram(sample.counts), KERNELS[kernel], options.bandwidth)
        curve = smoothed.curve()
        value = curve.area() if integration == "trapezoid" else smoothed.pairwise_area()
        figures["bandwidths"] = bandwidths_of(smoothed)
        message = "A smoothed area has no interval or p-value; the other methods give them."
        notes += [Note(code="no_interval", message=message), *smoothing_notes(value, empirical)]
    else:
        needs_curve = options.method == "trapezoid" or options.max_fmr is not None
        curve = empirical_curve(ranking.histogram(sample.counts), tolerance=0) if needs_curve else None
        value = curve.area() if curve and options.method == "trapezoid" else empirical.value
        figures |= {"standard_error": empirical.standard_error, "u_statistic": empirical.placements.u_statistic}
        if options.method == "empirical_likelihood":
            figures |= _by_likelihood(sample, empirical, options.null_area, confidence, notes)
        else:
            figures |= {"interval": empirical.interval(confidence), "p_value": empirical.p_value(options.null_area)}
    return figures | {"auc": value, "grade": grade(value), "partial_auc": _partial(curve, options.max_fmr)}


def _by_likelihood(
    sample: Sample, area: Area, null_area: float, confidence: float, notes: list[Note]
) -> dict[str, Any]:
    likelihood = Likelihood.of(sample, area)
    if likelihood is None:
        if area.standard_error is not None:
            message = "Empirical likelihood has no interval when all relevant reports place alike. Use mann_whitney."
            notes.append(Note(code="no_interval", message=message))
        return {}
    p_value = likelihood.p_value(null_area)
    if p_value is None:
        message = (
            f"Empirical likelihood cannot test an area of {null_area:g}, which lies outside the range of the "
            "relevant reports' placements. Use mann_whitney for a p-value."
        )
        notes.append(Note(code="no_interval", message=message))
    return {"interval": likelihood.interval(confidence), "p_value": p_value}


def _partial(curve: Curve | None, max_fmr: float | None) -> analyses.PartialArea | None:
    if curve is None or max_fmr is None:
        return None
    raw = curve.area(max_fmr)
    return analyses.PartialArea(raw=raw, standardized=standardize(raw, max_fmr))
