"""Which measure and threshold to use: proposed by the training part, and tested on the held-out part."""

from dataclasses import dataclass

import numpy as np

from searchroc.evaluation.analyses.cautions import empty_class_notes, selection_notes
from searchroc.evaluation.analyses.error_rates import part_rates
from searchroc.evaluation.analyses.explanation import explain
from searchroc.evaluation.analyses.holdout import Split, check_target, choose_threshold, split, unmet_target_note
from searchroc.evaluation.analyses.selection import Selected, select
from searchroc.evaluation.analyses.threshold import held_out_notes
from searchroc.evaluation.analyses.wording import counted
from searchroc.evaluation.measures import measure_named
from searchroc.evaluation.service import Service
from searchroc.schemas.base import Note
from searchroc.schemas.decisions import HeldOutTest, Recommendation, Setting
from searchroc.schemas.parameters import RecommendationParams
from searchroc.stats import improvement
from searchroc.stats.area import place
from searchroc.stats.equivalence import degrees, group
from searchroc.stats.measures import MEASURES, Measure

SIGNIFICANCE = 0.05
# With fewer independent units of an answer in a part, the tests' own error rate cannot be trusted.
FEWEST_UNITS = 10


@dataclass(frozen=True)
class _Outcome:
    setting: Setting
    groups: list[list[str]] | None = None
    candidate: Setting | None = None
    measure_test: HeldOutTest | None = None
    threshold_test: HeldOutTest | None = None


def recommendation(service: Service, name: str, params: RecommendationParams) -> Recommendation:
    notes = check_target(params.rule, params.target)
    selected = select(service, name, params)
    measure, parts = selected.measure(params.measure), split(selected, params)
    current = Setting(measure=measure.name, threshold=selected.threshold(params.threshold))
    notes += selection_notes(selected) + empty_class_notes(selected.sample)

    shortage = _shortage(parts)
    outcome = _Outcome(current) if shortage else _decide(parts, measure, current, params)
    if shortage:
        notes.append(Note(code="insufficient_data", message=shortage))
    elif outcome.candidate is None:
        notes.append(unmet_target_note(params.rule, params.target))
    setting = outcome.setting
    held_out = part_rates(parts.held_out, measure_named(setting.measure), setting.threshold, params.confidence)
    answer = Recommendation(
        **selected.echo(**dict(setting), **vars(outcome)),
        verdict="insufficient_data" if shortage else "keep" if setting == current else "switch",
        explanation="",
        held_out=held_out,
        patch=None if setting == current else setting,
        current=current,
        current_held_out=part_rates(parts.held_out, measure, current.threshold, params.confidence),
        notes=notes + held_out_notes(held_out),
    )
    drifts = not selected.snapshot.collection.dimensions and _scales_with_dimensions(measure_named(setting.measure))
    return answer.model_copy(update={"explanation": explain(answer, shortage, threshold_drifts=drifts)})


def _scales_with_dimensions(measure: Measure) -> bool:
    """Correlation uses N too, but settles as N grows."""
    return measure.uses_d and measure.name != "correlation"


def _shortage(parts: Split) -> str | None:
    for part, name in ((parts.held_out, "held-out"), (parts.training, "training")):
        if min(part.sample.units) < FEWEST_UNITS:
            unit = {"query": "queries", "reporter": "reporters", "none": "reports"}[part.cluster]
            no, yes = part.sample.units
            return (
                f"Each answer must come from at least {FEWEST_UNITS} {unit} in both parts; the {name} part has "
                f'{yes:,} with a "yes" and {no:,} with a "no", in {counted(part.summary.reports, "report")}.'
            )
    return None


def _best_measure(training: Selected, current: Measure, tolerance: float) -> tuple[Measure, list[list[str]]]:
    """The one with the greatest area, unless the current measure is interchangeable with it."""
    measures = list((MEASURES | {current.name: current}).values())
    rankings = [each.rank(training.cells) for each in measures]
    matrix = degrees(rankings, training.sample.counts.sum(axis=1).astype(np.float64))
    groups = [[measures[index].name for index in members] for members in group(matrix, tolerance).groups]
    best = measures[int(np.argmax([place(training.sample, ranking).area for ranking in rankings]))]
    together = any(best.name in members and current.name in members for members in groups)
    return current if together else best, groups


def _decide(parts: Split, measure: Measure, current: Setting, params: RecommendationParams) -> _Outcome:
    training, held_out = parts.training, parts.held_out

    def fitted(one: Measure) -> Setting | None:
        histogram = one.rank(training.cells).histogram(training.sample.counts)
        chosen = choose_threshold(histogram, params.rule, params.target)
        return None if chosen is None else Setting(measure=one.name, threshold=chosen)

    best, groups = _best_measure(training, measure, params.tolerance)
    now = improvement.Setting(measure.rank(held_out.cells), current.threshold)
    candidate, measure_test = fitted(best), None
    if best is not measure and candidate is not None:
        measure_test = _judged(improvement.area_gain(held_out.sample, best.rank(held_out.cells), now.ranking))
    changes_measure = measure_test is not None and measure_test.passed
    proposed = candidate if changes_measure else fitted(measure)
    if proposed is None:
        return _Outcome(current, groups, candidate, measure_test)

    ranking = best.rank(held_out.cells) if changes_measure else now.ranking
    new = improvement.Setting(ranking, proposed.threshold)
    threshold_test = _judged(improvement.rule_gain(held_out.sample, new, now, params.rule, params.target))
    # A threshold means nothing under another measure, so a new measure always brings its own.
    setting = proposed if changes_measure or threshold_test.passed else current
    return _Outcome(setting, groups, candidate or proposed, measure_test, threshold_test)


def _judged(gain: improvement.Gain) -> HeldOutTest:
    return HeldOutTest(gain=gain.value, p_value=gain.p_value, passed=gain.value > 0 and gain.p_value < SIGNIFICANCE)
