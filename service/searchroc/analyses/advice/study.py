"""Bouza and Li's Tables 5.2 to 5.5 for a collection: every estimator with every measure."""

from collections.abc import Iterator, Sequence

from searchroc.analyses.advice.folds import Split, check_target, split, unmet_target_note
from searchroc.analyses.cautions.figures import below_chance_notes, standard_notes, threshold_notes
from searchroc.analyses.cautions.selection import assumed_threshold_notes
from searchroc.analyses.measured import measured, to_dissimilarity
from searchroc.analyses.roc.area import smoothing_notes
from searchroc.analyses.selection import Selected, select
from searchroc.errors import InvalidInput
from searchroc.formats.exports import write_items
from searchroc.measures import AnyMeasure, any_measures
from searchroc.schemas.base import Note
from searchroc.schemas.decisions import Study, StudyRow
from searchroc.schemas.parameters import StudyParams
from searchroc.service import Service
from searchroc.stats.curve import empirical_curve
from searchroc.stats.measures import BOUZA_LI_MEASURES
from searchroc.stats.smoothing import KERNELS, SmoothedRoc
from searchroc.wording import listed

ESTIMATORS = ("empirical_likelihood", *KERNELS)


def study(service: Service, name: str, params: StudyParams, estimators: Sequence[str] = ESTIMATORS) -> Study:
    if params.rule and params.threshold is not None:
        raise InvalidInput.at("threshold", "give a fixed `threshold` or a `rule` that chooses one, not both")
    notes = check_target(params.rule, params.target)
    selected = select(service, name, params, any_measures(params.measures, BOUZA_LI_MEASURES))
    parts = split(selected, params)
    fixed = None if params.rule else selected.threshold
    columns = [list(_rows_for(measure, selected, parts, params, estimators)) for measure in selected.measures]
    rows = [row for same_estimator in zip(*columns, strict=True) for row in same_estimator]
    notes += standard_notes(selected) + parts.notes
    if not params.rule:
        notes += assumed_threshold_notes(selected)
    if selected.has_both_classes:
        notes += _measure_notes(columns, selected, fixed)
    if params.rule and parts.training.has_both_classes and any(row.threshold is None for row in rows):
        notes.append(unmet_target_note(params.rule, params.target, "Where it is null, no threshold"))
    return Study(
        **selected.echo(threshold=fixed),
        training_reports=parts.training.summary.reports,
        held_out_reports=parts.held_out.summary.reports,
        rows=rows,
        notes=notes,
    )


def study_csv(answer: Study) -> bytes:
    return write_items(StudyRow, answer.rows)


def _rows_for(
    measure: AnyMeasure, selected: Selected, parts: Split, params: StudyParams, estimators: Sequence[str]
) -> Iterator[StudyRow]:
    whole = measured(selected, measure).independent()
    training, held_out = (measured(each, measure).independent() for each in (parts.training, parts.held_out))
    for estimator in estimators:
        kernel = KERNELS.get(estimator)
        by_trapezoid = by_pairs = None
        if selected.has_both_classes and kernel:
            smoothed = SmoothedRoc.fit(whole.histogram, kernel)
            by_trapezoid, by_pairs = smoothed.curve().area(), smoothed.pairwise_area()
        elif selected.has_both_classes:
            by_trapezoid = empirical_curve(whole.histogram, tolerance=0).area()
            by_pairs = whole.area_alone

        chosen = None if params.rule else selected.threshold_for(measure)
        predicted: tuple[float | None, float | None] = None, None
        if parts.training.has_both_classes:
            chosen = training.choose_threshold(params.rule, params.target, kernel) if params.rule else chosen
            if chosen is not None and kernel:
                predicted = SmoothedRoc.fit(training.histogram, kernel).errors_at(to_dissimilarity(measure, chosen))
            elif chosen is not None:
                errors = training.errors_at(chosen)
                predicted = errors.fmr.value, errors.fnmr.value
        real = None if chosen is None else held_out.errors_at(chosen)
        yield StudyRow(
            estimator=estimator,
            measure=measure.name,
            auc_trapezoid=by_trapezoid,
            auc_mann_whitney=by_pairs,
            threshold=chosen,
            predicted_fmr=predicted[0],
            predicted_fnmr=predicted[1],
            held_out_fmr=real and real.fmr.value,
            held_out_fnmr=real and real.fnmr.value,
        )


def _measure_notes(columns: list[list[StudyRow]], selected: Selected, fixed: float | None) -> list[Note]:
    notes, degenerate, areas = [], [], {}
    for measure, rows in zip(selected.measures, columns, strict=True):
        reports = measured(selected, measure)
        areas[measure.name] = exact = reports.area_alone
        farthest = max((row.auc_mann_whitney or 0 for row in rows), key=lambda area: abs(area - exact))
        if farthest != exact and reports.area:
            notes += smoothing_notes(farthest, reports.area, f"the area of {measure.name}")
        if fixed is not None and threshold_notes(reports.independent().errors_at(selected.threshold_for(measure))):
            degenerate.append(measure.name)
    if degenerate:
        message = f"The fixed threshold puts nearly all reports on one side under {listed(degenerate)}."
        notes.append(Note(code="degenerate_threshold", message=f"{message} Choose a rule to let each have its own."))
    return below_chance_notes(areas) + notes
