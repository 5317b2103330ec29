"""One-sided tests that one setting does better than another on the same reports."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from searchroc.stats.area import place
from searchroc.stats.curve import Rule
from searchroc.stats.inference import Estimate, effective_count
from searchroc.stats.ranking import Ranking
from searchroc.stats.rates import Rate, error_influence, errors_at
from searchroc.stats.sample import Influence, Sample


@dataclass(frozen=True)
class Setting:
    ranking: Ranking
    threshold: float

    def rates(self, sample: Sample) -> tuple[float, float]:
        errors = errors_at(sample.independent(), self.ranking, self.threshold)
        return errors.fmr.events / errors.fmr.total, errors.fnmr.events / errors.fnmr.total


@dataclass(frozen=True)
class Gain:
    value: float
    p_value: float


def _estimate(sample: Sample, gain: float, influence: Influence) -> Estimate:
    """Allows for clusters of unequal size. With equal ones it is the usual cluster-robust estimate."""
    deviations = sample.deviations(influence)
    if not sample.clustering or min(sample.units) < 2:
        return Estimate(gain, sample.variance(deviations), sample.degrees_of_freedom)
    sizes = sample.clustering.sizes
    # A large cluster pulls the mean towards itself, which hides part of its own deviation.
    restored = deviations * np.sqrt((1 - 1 / np.array(sample.units)) / (1 - sizes / sample.class_sizes))
    return Estimate(gain, sample.variance(restored), max(1.0, effective_count(sizes.sum(axis=1)) - 1))


def _gain(estimate: Estimate, units: int) -> Gain:
    if (p_value := estimate.p_above()) is None:
        # With no variance every unit shows the same gain, and the sign test still applies.
        p_value = 0.5**units if estimate.value > 1e-12 else 1.0
    return Gain(estimate.value, p_value)


def _test(sample: Sample, gain: float, influence: Influence) -> Gain:
    return _gain(_estimate(sample, gain, influence), min(sample.units))


def area_gain(folds: Sequence[tuple[Sample, Ranking, Ranking]]) -> Gain:
    """Of each fold's new ranking over its current one, as a mean weighted by the folds' sizes.

    Areas are compared within a fold, since folds may choose measures with different scales.
    """
    estimates, sizes, units = [], [], 0
    for sample, new, current in folds:
        if min(sample.units) >= 2:
            first, second = place(sample, new), place(sample, current)
            estimates.append(_estimate(sample, first.area - second.area, first.influence - second.influence))
            sizes.append(sample.relevant * sample.non_relevant / sum(sample.class_sizes))
            units += min(sample.units)
    if not estimates:
        return Gain(0.0, 1.0)
    weights = np.array(sizes) / sum(sizes)
    variances = weights**2 * [each.variance or 0 for each in estimates]
    # Satterthwaite's degrees of freedom.
    spread = float(np.sum(variances**2 / [each.degrees_of_freedom for each in estimates]))
    degrees_of_freedom = float(variances.sum()) ** 2 / spread if spread else np.inf
    value = float(weights @ [each.value for each in estimates])
    return _gain(Estimate(value, float(variances.sum()), degrees_of_freedom), units)


def gain_over_chance(sample: Sample, setting: Setting) -> Gain:
    """Youden's index. Needs reports of both classes."""
    influence = error_influence(setting.ranking, setting.threshold, fmr=-1, fnmr=-1)
    return _test(sample, 1 - sum(setting.rates(sample)), influence)


def _fall(sample: Sample, new: Setting, current: Setting, weights: tuple[float, float], sign: int = 1) -> Gain:
    """Tests that the weighted errors of `current` exceed `sign` times those of `new`."""
    after, before = (
        error_influence(each.ranking, each.threshold, fmr=weights[0], fnmr=weights[1]) for each in (new, current)
    )
    rates = zip(weights, current.rates(sample), new.rates(sample), strict=True)
    gain = sum(weight * (old - sign * rate) for weight, old, rate in rates)
    return _test(sample, gain, Influence(before.scores - sign * after.scores, weights))


def rule_gain(
    sample: Sample, new: Setting, current: Setting, rule: Rule, target: float | None, *, on_one_curve: bool
) -> Gain:
    """By the rule's own criterion. Needs reports of both classes. `on_one_curve`: only the thresholds differ."""
    if rule == "youden":
        return _fall(sample, new, current, (1, 1))
    fmr, fnmr = current.rates(sample)
    if rule == "equal_error":
        # The new gap is smaller in size only if it is smaller with either sign.
        weights = (1.0, -1.0) if fmr >= fnmr else (-1.0, 1.0)
        both = [_fall(sample, new, current, weights, sign) for sign in (1, -1)]
        return Gain(min(each.value for each in both), max(each.p_value for each in both))
    if target is None:
        raise ValueError(f"the rule {rule} needs a target")
    return _gain_under_cap(sample, new, current, rule, target, on_one_curve)


def _gain_under_cap(
    sample: Sample, new: Setting, current: Setting, rule: Rule, target: float, on_one_curve: bool
) -> Gain:
    """Meeting the target comes first; between two settings that meet it, the other error decides."""
    capped, other = ((1.0, 0.0), (0.0, 1.0)) if rule == "fmr" else ((0.0, 1.0), (1.0, 0.0))
    errors = (errors_at(sample, each.ranking, each.threshold) for each in (new, current))
    new_rate, current_rate = (each.fmr if rule == "fmr" else each.fnmr for each in errors)
    if current_rate.events / current_rate.total > target:
        nearer = _fall(sample, new, current, capped)
        if nearer.value > 0:
            return Gain(nearer.value, max(nearer.p_value, _p_misses(current_rate, target)))
    fewer = _fall(sample, new, current, other)
    if _p_misses(new_rate, target) < 0.05:
        return Gain(fewer.value, 1.0)
    if new_rate.events > current_rate.events and on_one_curve:
        # On one curve any step towards the cap lowers the other error. It is a gain only if there was room for it.
        return Gain(fewer.value, max(fewer.p_value, _p_has_room(current_rate, new_rate, target)))
    return fewer


def _p_misses(rate: Rate, target: float) -> float:
    p_value = rate.p_above(target)
    return 1.0 if p_value is None else p_value


def _p_has_room(rate: Rate, near_target: Rate, target: float) -> float:
    """Small when the true rate is below the target.

    A rate far below it has too few errors to show how they cluster, so one near it gives the effective size.
    """
    if (effective := near_target.effective_size()) is None:
        return 1.0
    size, degrees_of_freedom = effective
    room = target - rate.events / rate.total
    p_value = Estimate(room, target * (1 - target) / size, degrees_of_freedom).p_above()
    return float(room <= 0) if p_value is None else p_value
