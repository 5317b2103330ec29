"""Both error rates, at one threshold or at all of them, and where the reports lie on a measure's scale."""

from dataclasses import dataclass
from math import isnan
from typing import Any

import numpy as np

from searchroc.analyses.cautions.figures import empty_class_notes, error_notes, inference_notes, standard_notes
from searchroc.analyses.cautions.selection import assumed_threshold_notes, ignored_notes, selection_notes
from searchroc.analyses.measured import measured, paired, to_dissimilarity
from searchroc.analyses.selection import Selected, select, select_all
from searchroc.measures import AnyMeasure, any_measure
from searchroc.schemas.analyses import Analysis, Bandwidths, ErrorRates, PartRates, Rates, Roc, RocPoint
from searchroc.schemas.base import Note
from searchroc.schemas.parameters import ErrorRateParams, OneMeasure, OneSetting, RocParams
from searchroc.service import Service
from searchroc.stats.arrays import Floats, Ints, distinct, in_order
from searchroc.stats.curve import Curve, empirical_curve
from searchroc.stats.ranking import Histogram
from searchroc.stats.rates import Errors
from searchroc.stats.smoothing import KERNELS, SmoothedRoc


def roc(service: Service, name: str, params: RocParams) -> Roc:
    selected = select(service, name, params)
    histogram = measured(selected).histogram
    notes = selection_notes(selected) + empty_class_notes(selected.sample)
    points, bandwidths = [], None
    if params.kernel is None:
        curve = empirical_curve(histogram)
        notes += ignored_notes("without `kernel`", bandwidth=params.bandwidth)
        points = _points(curve, selected.measure, params.max_points) if len(curve.thresholds) else []
    elif selected.has_both_classes:
        smoothed = SmoothedRoc.fit(histogram, KERNELS[params.kernel], params.bandwidth)
        points, bandwidths = _points(smoothed.curve(), selected.measure, params.max_points), bandwidths_of(smoothed)
    return Roc(**selected.echo(), bandwidths=bandwidths, points=points, notes=notes)


def bandwidths_of(smoothed: SmoothedRoc) -> Bandwidths:
    return Bandwidths(relevant=smoothed.relevant.bandwidth, non_relevant=smoothed.non_relevant.bandwidth)


def _points(curve: Curve, measure: AnyMeasure, most: int) -> list[RocPoint]:
    """The rate of an empty class is null throughout."""
    no_fmr, no_fnmr = isnan(curve.fmr[0]), isnan(curve.fnmr[0])
    kept = curve.spread(most - 1)
    thresholds = to_dissimilarity(measure, curve.thresholds[kept])
    rows = zip(thresholds.tolist(), curve.fmr[kept].tolist(), curve.fnmr[kept].tolist(), strict=True)
    return [
        RocPoint(threshold=threshold, fmr=None if no_fmr else fmr, fnmr=None if no_fnmr else fnmr)
        for threshold, fmr, fnmr in [(None, 0.0, 1.0), *rows]
    ]


_DERIVED = (
    *("sensitivity", "specificity", "positive_predictive_value", "negative_predictive_value"),
    *("positive_likelihood_ratio", "negative_likelihood_ratio", "youden"),
)


def error_rates(service: Service, name: str, params: ErrorRateParams) -> ErrorRates:
    selected = select(service, name, params)
    errors = measured(selected).errors_at(selected.threshold)
    return ErrorRates(
        **selected.echo(threshold=selected.threshold),
        **rate_fields(errors, params.confidence),
        false_match_probability=params.candidates and errors.false_match_probability(params.candidates),
        notes=standard_notes(selected) + assumed_threshold_notes(selected) + error_notes(selected, errors),
    )


def part_rates(part: Selected, measure: AnyMeasure, threshold: float | None, confidence: float) -> PartRates:
    """On the training or the held-out part; all null without a threshold."""
    notes = inference_notes(part)
    if not part.summary.reports:
        notes.append(Note(code="no_reports", message="This part of the split holds no reports."))
    figures: dict[str, Any] = dict.fromkeys(Rates.model_fields)
    if threshold is not None:
        errors = measured(part, measure).errors_at(threshold)
        figures = rate_fields(errors, confidence) | {"threshold": threshold}
        notes += error_notes(part, errors)
    return PartRates(**figures, measure=measure.name, sample=part.summary, notes=notes)


def rate_fields(errors: Errors, confidence: float) -> dict[str, Any]:
    return {field: getattr(errors, field) for field in _DERIVED} | {
        "false_matches": errors.fmr.events,
        "false_non_matches": errors.fnmr.events,
        "fmr": errors.fmr.value,
        "fnmr": errors.fnmr.value,
        "fmr_interval": errors.fmr.interval(confidence),
        "fnmr_interval": errors.fnmr.interval(confidence),
    }


MOST_POINTS = 1500
_BINS = 20
_NARROWEST_RANGE = 1e-8  # keeps a bin far wider than the tolerance of a match


@dataclass(frozen=True)
class Distributions:
    analysis: Analysis
    measure: str
    threshold: float
    edges: Floats
    """Increasing, in the measure's own units. A bin includes its worse edge, and none straddles the threshold."""
    counts: Ints
    """Reports of each class in each bin."""


@dataclass(frozen=True)
class MeasurePoints:
    analysis: Analysis
    measures: tuple[str, str]
    points: Floats
    """Distinct pairs of values, the most frequent first."""
    counts: Ints
    """Reports of each class at each point."""


def distributions(service: Service, name: str, params: OneSetting) -> Distributions:
    selected = select(service, name, params)
    edges, counts = _binned(measured(selected).histogram, to_dissimilarity(selected.measure, selected.threshold))
    if selected.measure.higher_is_better:
        edges, counts = -edges[::-1], counts[::-1]
    notes = selection_notes(selected) + empty_class_notes(selected.sample) + assumed_threshold_notes(selected)
    return Distributions(
        Analysis(**selected.echo(), notes=notes), selected.measure.name, selected.threshold, edges, counts
    )


def _binned(histogram: Histogram, threshold: float) -> tuple[Floats, Ints]:
    if not len(histogram.values):
        return np.empty(0), np.empty((0, 2), np.int64)
    spread = float(np.ptp(histogram.values))
    size = float(np.abs(histogram.values).max()) if not histogram.tolerance else 1.0
    width = (spread if spread > _NARROWEST_RANGE * size else size or 1) / _BINS
    if abs(threshold - histogram.values[0]) > 1e10 * width:  # too far off to count bins from
        threshold = float(histogram.values[0])
    steps = np.ceil((histogram.values - threshold - histogram.tolerance) / width).astype(np.int64)
    if steps[0] and np.isclose(threshold + width * steps[0], histogram.values[0], rtol=0, atol=width / 1000):
        steps[steps == steps[0]] += 1  # or its bin would lie wholly below the least value
    counts = np.zeros((steps[-1] - steps[0] + 1, 2), np.int64)
    np.add.at(counts, steps - steps[0], histogram.counts)
    return threshold + width * np.arange(steps[0] - 1, steps[-1] + 1), counts


def measure_points(service: Service, name: str, params: OneMeasure, versus: str) -> MeasurePoints:
    first, second = select_all(service, name, params).measure, any_measure(versus, "versus")
    selected = select(service, name, params, [first, second])
    sample, rankings = paired(selected, [first, second])
    (across, columns), (up, rows) = (distinct(each.dissimilarities) for each in rankings)
    points, which = distinct(columns.astype(np.int64) * len(up) + rows)
    counts = np.column_stack([np.bincount(which, each, len(points)) for each in sample.counts.T]).astype(np.int64)
    # Ties go by chance, or points that are equally frequent would all come from one end of the scale.
    kept = in_order(np.random.default_rng(0).random(len(points)) - np.add(*counts.T))[0][:MOST_POINTS]
    notes = selection_notes(selected)
    if left_out := int(counts.sum() - counts[kept].sum()):
        message = f"Only {MOST_POINTS:,} points are shown, the most frequent first. Reports left out: {left_out:,}."
        notes.append(Note(code="cut_short", message=message))
    analysis = Analysis(**selected.echo(), notes=notes)
    columns, rows = np.divmod(points[kept], len(up))
    shown = np.column_stack([to_dissimilarity(first, across[columns]), to_dissimilarity(second, up[rows])])
    return MeasurePoints(analysis, (first.name, second.name), shown, counts[kept])
