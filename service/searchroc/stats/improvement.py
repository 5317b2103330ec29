"""One-sided tests that one setting does better than another on the same reports."""

from dataclasses import dataclass

from searchroc.stats.area import place
from searchroc.stats.curve import Rule
from searchroc.stats.inference import Estimate
from searchroc.stats.ranking import Ranking
from searchroc.stats.rates import error_influence, errors_at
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


def _test(sample: Sample, gain: float, influence: Influence) -> Gain:
    estimate = Estimate(gain, sample.variance(sample.deviations(influence)), sample.degrees_of_freedom)
    if (p_value := estimate.p_above()) is None:
        # With no variance every unit shows the same gain, and the sign test still applies.
        p_value = 0.5 ** min(sample.units) if gain > 1e-12 else 1.0
    return Gain(gain, p_value)


def area_gain(sample: Sample, new: Ranking, current: Ranking) -> Gain:
    first, second = place(sample, new), place(sample, current)
    return _test(sample, first.area - second.area, first.influence - second.influence)


def _fall(sample: Sample, new: Setting, current: Setting, weights: tuple[float, float], sign: int = 1) -> Gain:
    """Tests that the weighted errors of `current` exceed `sign` times those of `new`."""
    after, before = (
        error_influence(each.ranking, each.threshold, fmr=weights[0], fnmr=weights[1]) for each in (new, current)
    )
    rates = zip(weights, current.rates(sample), new.rates(sample), strict=True)
    gain = sum(weight * (old - sign * rate) for weight, old, rate in rates)
    return _test(sample, gain, Influence(before.scores - sign * after.scores, weights))


def rule_gain(sample: Sample, new: Setting, current: Setting, rule: Rule, target: float | None) -> Gain:
    """By the rule's own criterion. Needs reports of both classes."""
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
    capped, other = ((1.0, 0.0), (0.0, 1.0)) if rule == "fmr" else ((0.0, 1.0), (1.0, 0.0))

    def p_misses(setting: Setting) -> float:
        errors = errors_at(sample, setting.ranking, setting.threshold)
        p_value = (errors.fmr if rule == "fmr" else errors.fnmr).p_above(target)
        return 1.0 if p_value is None else p_value

    # Meeting the target comes first; between two settings that meet it, the other error decides.
    if (fmr if rule == "fmr" else fnmr) > target:
        nearer = _fall(sample, new, current, capped)
        if nearer.value > 0:
            return Gain(nearer.value, max(nearer.p_value, p_misses(current)))
    fewer = _fall(sample, new, current, other)
    return Gain(fewer.value, 1.0 if p_misses(new) < 0.05 else fewer.p_value)
