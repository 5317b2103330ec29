"""Which measure and threshold to use, and what they would do in the search engine."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from searchroc.analyses.advice import engine
from searchroc.analyses.advice.decision import Decision, Trial, best_score, decide
from searchroc.analyses.advice.explanation import explain
from searchroc.analyses.advice.folds import Folds, check_target, unmet_target_note
from searchroc.analyses.advice.threshold import held_out_notes
from searchroc.analyses.cautions.figures import direction_notes, empty_class_notes, error_notes, inference_notes
from searchroc.analyses.cautions.selection import assumed_threshold_notes, selection_notes
from searchroc.analyses.measured import measured, to_dissimilarity
from searchroc.analyses.roc.curve import part_rates, rate_fields
from searchroc.analyses.selection import Selected, select
from searchroc.measures import any_measure
from searchroc.schemas.analyses import PartRates
from searchroc.schemas.base import Note
from searchroc.schemas.decisions import Recommendation, Setting
from searchroc.schemas.parameters import RecommendationParams
from searchroc.service import Service
from searchroc.wording import rounded_up, threshold_text


def recommendation(service: Service, name: str, params: RecommendationParams) -> Recommendation:
    notes = check_target(params.rule, params.target)
    selected = select(service, name, params)
    folds, current = Folds(selected, params), Setting(measure=selected.measure.name, threshold=selected.threshold)
    notes += selection_notes(selected) + empty_class_notes(selected.sample) + assumed_threshold_notes(selected)

    if shortage := folds.shortage():
        notes.append(Note(code="insufficient_data", message=shortage))
        setting, found = current, _undecided(folds, current, params)
    else:
        # The stored scores are a question of their own, and NumPy lets the second core answer it meanwhile.
        with ThreadPoolExecutor(1) as beside:
            score = beside.submit(best_score, service, name, params)
            decision = decide(folds, current, params)
            setting, found = decision.advised.setting, _decided(folds, decision, params)
            found |= _in_the_engine(selected, decision, params) | {"best_score": score.result()}
        if decision.candidate is None:
            notes.append(unmet_target_note(params.rule, params.target))

    chosen = any_measure(setting.measure)
    in_sample = part_rates(selected, chosen, setting.threshold, params.confidence)
    found["held_out"] = _widened(found["held_out"], in_sample)
    notes += direction_notes(measured(selected, chosen))
    notes += held_out_notes(found["held_out"], params, is_a_part=False)
    answer = Recommendation(
        **selected.echo(**dict(setting), **found),
        rounded_threshold=_rounded(selected, setting),
        explanation="",
        in_sample=in_sample,
        patch=setting if setting != current and chosen.is_counted else None,
        current=current,
        notes=notes,
    )
    drifts = not selected.snapshot.collection.dimensions and chosen.drifts_with_dimensions
    paragraphs = explain(answer, shortage, threshold_drifts=drifts)
    return answer.model_copy(update={"explanation": "\n\n".join(paragraphs)})


def _widened(out_of_fold: PartRates, in_sample: PartRates) -> PartRates:
    """Where the curve is flat, the folds' thresholds can lie far from the advised one, with other errors."""
    spans = {}
    for field in ("fmr_interval", "fnmr_interval"):
        if (first := getattr(out_of_fold, field)) and (second := getattr(in_sample, field)):
            spans[field] = min(first[0], second[0]), max(first[1], second[1])
    return out_of_fold.model_copy(update=spans)


def _undecided(folds: Folds, current: Setting, params: RecommendationParams) -> dict[str, Any]:
    rates = part_rates(folds.selected, folds.selected.measure, current.threshold, params.confidence)
    unknown = ("retuned_held_out", "candidate", "groups", "interchangeable", "measure_test", "threshold_test")
    return {"verdict": "insufficient_data", "held_out": rates, "current_held_out": rates} | dict.fromkeys(unknown)


def _decided(folds: Folds, decision: Decision, params: RecommendationParams) -> dict[str, Any]:
    tested, cautions = folds.selected, inference_notes(folds.selected)

    def rates(trial: Trial) -> PartRates:
        figures = rate_fields(trial.errors, params.confidence) | dict(trial.setting)
        return PartRates(**figures, sample=tested.summary, notes=cautions + error_notes(tested, trial.errors))

    retuned = decision.retuned if decision.advised.setting.measure != decision.current.setting.measure else None
    return {
        "verdict": decision.verdict,
        "held_out": rates(decision.advised),
        "current_held_out": rates(decision.current),
        "retuned_held_out": retuned and rates(retuned),
        "candidate": decision.candidate and decision.candidate.setting,
        "groups": decision.contenders.groups,
        "interchangeable": decision.contenders.interchangeable_with(decision.advised.setting.measure),
        "measure_test": decision.measure_test,
        "threshold_test": decision.threshold_test,
        "chance_test": decision.advised.chance_test,
    }


def _in_the_engine(selected: Selected, decision: Decision, params: RecommendationParams) -> dict[str, Any]:
    setting = decision.advised.setting
    measure = any_measure(setting.measure)
    found: dict[str, Any] = {"engine_order": engine.engine_order(selected, measure, params.confidence)}
    if decision.advised.is_useful:
        found["filtering"] = engine.filtering(selected, measure, setting.threshold)
        found["engine_equivalent"] = engine.engine_equivalent(selected, measure, setting.threshold)
    return found


def _rounded(selected: Selected, setting: Setting) -> float:
    if float(threshold_text(setting.threshold)) == setting.threshold:
        return setting.threshold
    measure = any_measure(setting.measure)
    ranking, threshold = measured(selected, measure).ranking, to_dissimilarity(measure, setting.threshold)
    nearest_unmatched = ranking.dissimilarities[~ranking.matches(threshold)].min(initial=np.inf)
    rounded = rounded_up(threshold, below=nearest_unmatched - ranking.tolerance)
    return to_dissimilarity(measure, rounded if rounded + ranking.tolerance >= threshold else threshold)
