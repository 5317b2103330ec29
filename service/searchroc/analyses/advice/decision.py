"""Proposes a measure and a threshold, tests them against the current ones, and seeks a better stored score."""

from dataclasses import dataclass, replace

import numpy as np

from searchroc.analyses.advice.contenders import Contenders, groups_of
from searchroc.analyses.advice.engine import engine_order
from searchroc.analyses.advice.folds import FEWEST_UNITS_FOR_FOLDS, Folds
from searchroc.analyses.cautions.figures import NEARLY_ALL
from searchroc.analyses.measured import Measured, measured, paired_areas, stored_measures
from searchroc.analyses.selection import Selected, select_all
from searchroc.schemas.decisions import Advice, BestScore, HeldOutTest, Setting
from searchroc.schemas.parameters import RecommendationParams
from searchroc.service import Service
from searchroc.stats import improvement
from searchroc.stats.arrays import Bools
from searchroc.stats.measures import MEASURES
from searchroc.stats.ranking import StoredScore
from searchroc.stats.rates import Errors, errors_at

SIGNIFICANCE = 0.05
# Factors on a p-value, which the calibration run checks. Each fold helps to choose for the others, so their gains go
# together more than the variance shows. And both the current measure and the candidate get a try against chance.
_SHARED_TRAINING, _TRIES_AGAINST_CHANCE = 2, 2


@dataclass(frozen=True)
class Trial:
    """A setting, and how it did on the tested reports."""

    setting: Setting
    matches: Bools
    errors: Errors
    chance_test: HeldOutTest
    is_extreme: bool
    """It finds next to nothing, or accepts nearly everything."""

    @property
    def is_useful(self) -> bool:
        return self.chance_test.passed and not self.is_extreme


@dataclass(frozen=True)
class Decision:
    verdict: Advice
    advised: Trial
    """The current setting, unless the verdict is `switch`."""
    current: Trial
    contenders: Contenders
    candidate: Trial | None
    retuned: Trial | None
    """The current measure, at the threshold that the rule gives it."""
    measure_test: HeldOutTest | None
    threshold_test: HeldOutTest | None


def decide(folds: Folds, current: Setting, params: RecommendationParams) -> Decision:
    tester, own = _Tester(folds, params), current.measure
    contenders = Contenders(groups_of(folds.selected, params.tolerance), folds.areas())
    best = contenders.best(own)
    retuned = tester.fitted(own)
    candidate = retuned if best == own else tester.fitted(best)
    in_force = now = tester.fixed(current)
    is_tuned = retuned is not None and folds.match_alike(own, retuned.setting.threshold, current.threshold)
    # A threshold that these reports would choose was probably adopted from them, and its own errors flatter it.
    if retuned and is_tuned:
        in_force = replace(retuned, setting=current)

    measure_test, new_measure = None, None
    if best != own and candidate:
        chosen = [replace(contenders, areas=folds.areas(fold)).best(own) for fold in range(len(folds))]
        measure_test = tester.test(folds.area_gain(chosen, folds.measures[own]))
        is_only_hope = not in_force.is_useful and not (retuned and retuned.is_useful)
        if candidate.is_useful and (measure_test.passed or (is_only_hope and tester.beat_chance(chosen))):
            new_measure = candidate

    # A threshold means nothing under another measure, so a new measure always brings its own.
    proposed = new_measure or retuned
    threshold_test = tester.against(proposed, now) if proposed else None
    should_move = not is_tuned and (not in_force.is_useful or (threshold_test and threshold_test.passed))
    new_threshold = retuned if retuned and retuned.is_useful and should_move else None
    advised = new_measure or new_threshold or in_force
    verdict: Advice = "switch" if advised is not in_force else "keep" if in_force.is_useful else "no_useful_setting"
    return Decision(verdict, advised, now, contenders, candidate or retuned, retuned, measure_test, threshold_test)


@dataclass(frozen=True)
class _Tester:
    folds: Folds
    params: RecommendationParams

    def test(self, gain: improvement.Gain, tries: int = 1) -> HeldOutTest:
        p_value = min(1.0, gain.p_value * tries * _SHARED_TRAINING)
        return HeldOutTest(gain=gain.value, p_value=p_value, passed=gain.value > 0 and p_value < SIGNIFICANCE)

    def fixed(self, setting: Setting) -> Trial:
        matches = self.folds.matches([(setting.measure, setting.threshold)] * len(self.folds))
        return self._trial(setting, matches)

    def fitted(self, measure: str) -> Trial | None:
        """At the rule's threshold; None if none meets the target."""
        if (threshold := self.folds.threshold(measure, self.params.rule, self.params.target)) is None:
            return None
        matches = self._out_of_fold([measure] * len(self.folds))
        return self._trial(Setting(measure=measure, threshold=threshold), matches)

    def beat_chance(self, measures: list[str]) -> bool:
        """With each fold's own measure, since the best of many looks better than chance by luck."""
        sample, (setting,) = self.folds.sample_of(self._out_of_fold(measures))
        return self.test(improvement.gain_over_chance(sample, setting), _TRIES_AGAINST_CHANCE).passed

    def against(self, new: Trial, current: Trial) -> HeldOutTest:
        sample, (first, second) = self.folds.sample_of(new.matches, current.matches)
        alike = self.folds.order_alike(new.setting.measure, current.setting.measure)
        rule, target = self.params.rule, self.params.target
        return self.test(improvement.rule_gain(sample, first, second, rule, target, on_one_curve=alike))

    def _out_of_fold(self, measures: list[str]) -> Bools:
        folds, rule, target = self.folds, self.params.rule, self.params.target
        return folds.matches([(name, folds.threshold(name, rule, target, at)) for at, name in enumerate(measures)])

    def _trial(self, setting: Setting, matches: Bools) -> Trial:
        sample, (tried,) = self.folds.sample_of(matches)
        chance_test = self.test(improvement.gain_over_chance(sample, tried), _TRIES_AGAINST_CHANCE)
        worst = max(*tried.rates(sample), self.folds.worse_rate(setting.measure, setting.threshold))
        errors = errors_at(sample, tried.ranking, tried.threshold)
        return Trial(setting, matches, errors, chance_test, worst > NEARLY_ALL)


def best_score(service: Service, name: str, params: RecommendationParams) -> BestScore | None:
    if not (scores := stored_measures(service, name)):
        return None
    selected = select_all(service, name, params, scores)
    # Each part is a copy, and goes after its turn, so that the rankings of many scores are never kept at once.
    parts = {score: replace(selected).having([score]) for score in scores}
    tried = [score for score in scores if min(parts[score].sample.units) >= FEWEST_UNITS_FOR_FOLDS]
    leader: tuple[_Contest, BestScore] | None = None
    for score in tried:
        contest = _Contest.of(parts.pop(score), score)
        if contest.score.area_alone <= max(0.5, contest.rival.area_alone):
            continue
        if (leader is None or contest.overtakes(leader[0])) and (found := _win(contest, len(tried), params.confidence)):
            leader = contest, found
    if leader is None:
        return None
    contest, found = leader
    return found.model_copy(update={"engine_order": engine_order(selected, contest.score.measure, params.confidence)})


@dataclass(frozen=True)
class _Contest:
    """A stored score against the best counted measure on its very reports, which can only count against the score."""

    part: Selected
    score: Measured
    rival: Measured

    @classmethod
    def of(cls, part: Selected, score: StoredScore) -> "_Contest":
        counted = (measured(part, each) for each in MEASURES.values())
        return cls(part, measured(part, score), max(counted, key=lambda each: each.area_alone))

    def overtakes(self, leader: "_Contest") -> bool:
        """On the reports that have both scores, since one may have had easier reports than the other."""
        shared = self.part.having([leader.score.measure])
        ours, theirs = (measured(shared, each.score.measure).area_alone for each in (self, leader))
        return (ours, self.score.area_alone) > (theirs, leader.score.area_alone)


def _win(contest: _Contest, tried: int, confidence: float) -> BestScore | None:
    part, areas = contest.part, paired_areas(contest.part, [contest.score.measure, contest.rival.measure])
    lead = areas.contrast(np.array([1.0, -1.0]))
    # Without a variance every query shows the same, and the sign test still applies.
    unanimous = 2 * 0.5 ** min(part.sample.units)
    p_value, p_chance = (unanimous if p is None else p for p in (lead.p_value(), areas.area(0).p_value(0.5)))
    if tried * max(p_value, p_chance) >= SIGNIFICANCE:
        return None
    return BestScore(
        measure=contest.score.measure.name,
        auc=contest.score.area_alone,
        counted_measure=contest.rival.measure.name,
        counted_auc=contest.rival.area_alone,
        difference=lead.value,
        interval=lead.interval(confidence, (-1, 1)),
        p_value=tried * p_value,
        sample=part.summary,
        engine_order=None,
    )
