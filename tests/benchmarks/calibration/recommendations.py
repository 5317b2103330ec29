"""How often the recommendation changes what is already best, and how often what is not."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from searchroc.analyses.advice.recommendation import recommendation
from searchroc.schemas.decisions import Recommendation
from searchroc.schemas.parameters import RecommendationParams
from searchroc.stats.measures import MEASURES
from tests.benchmarks.calibration.memory import HELD
from tests.benchmarks.calibration.model import (
    EqualLengthLibrary,
    Library,
    TieredLibrary,
    even_queries,
    population_of,
    zipf_queries,
)
from tests.benchmarks.calibration.population import Population
from tests.benchmarks.calibration.run import Run, print_header, print_row

# Shares of the run's repetitions: for a rate that is held to a target, and for one that is only reported.
_HELD_TO_A_TARGET, _ONLY_REPORTED = 0.5, 0.1
# 5%, and the chance error of 500 repetitions.
MOST_NEEDLESS_CHANGES = 0.069
_EQUAL_AREAS = 0.002
_DEFAULT_THRESHOLD = 0.6
_ROUGH_TARGET = 0.1
_TRAFFIC = {
    "30 queries": lambda rng: even_queries(30),
    "100 queries": lambda rng: even_queries(100),
    "300 queries": lambda rng: even_queries(300),
    "300 queries of Zipf sizes": lambda rng: zipf_queries(rng, 300, 2_000),
}


def measure_changes_of_measure(run: Run) -> None:
    columns = ("true area of Jaccard", "of the best measure", "measure changed", "no useful setting")
    columns += ("bias, points", "rates' intervals cover")
    print_header("Changes of measure", "simulated library", "reports", *columns)
    settings = [
        ("Pure noise", Library(separation=0), "100 queries", True),
        ("Equal areas", TieredLibrary(), "30 queries", True),
        ("Equal areas", TieredLibrary(), "100 queries", True),
        ("Equal areas", TieredLibrary(), "300 queries of Zipf sizes", True),
        ("A better measure exists", Library(), "100 queries", False),
        ("A better measure exists", Library(), "300 queries", False),
    ]
    for name, library, traffic, all_equal in settings:
        population = population_of(library)
        areas = {measure: population.area(measure) for measure in MEASURES}
        share = _HELD_TO_A_TARGET if all_equal else _ONLY_REPORTED
        answers = _answers(run, name, library, traffic, RecommendationParams(), share)
        changed = np.mean([each.measure != "jaccard" for each in answers])
        useless = np.mean([each.verdict == "no_useful_setting" for each in answers])
        best = max(areas.values())
        bias = np.mean([population.gaps(each.held_out)[-1] for each in answers])
        covered = np.mean([_covered(population, each) for each in answers])
        shares = (f"{changed:.1%}", f"{useless:.1%}", f"{bias:+.1f}", f"{covered:.1%}")
        print_row(name, traffic, f"{areas['jaccard']:.3f}", f"{best:.3f}", *shares)
        if all_equal:
            run.expect(best - min(areas.values()) < _EQUAL_AREAS, f"{name}: the model gives all measures one area")
            run.expect(changed <= MOST_NEEDLESS_CHANGES, f"{name}, {traffic}: about 5% of measures changed, or fewer")
        if not library.separation:
            run.expect(1 - useless <= MOST_NEEDLESS_CHANGES, f"{name}: a setting advised in about 5%, or fewer")


def _covered(population: Population, answer: Recommendation) -> list[bool]:
    """Whether each interval holds the true rate of the very setting that is advised."""
    intervals = answer.held_out.fmr_interval, answer.held_out.fnmr_interval
    truth = population.rates(answer.threshold, answer.measure)
    return [low <= rate <= high for (low, high), rate in zip(intervals, truth, strict=True)]


def measure_changes_of_threshold(run: Run) -> None:
    columns = ("best threshold", "changed when already best", f"changed from {_DEFAULT_THRESHOLD}")
    print_header("Changes of threshold", "rule", *columns)
    library = EqualLengthLibrary()
    population = population_of(library)
    for name, rule, target, has_target in _rules(population):
        best = population.best_threshold(rule, target)
        changed = []
        for threshold, share in ((best, _HELD_TO_A_TARGET), (_DEFAULT_THRESHOLD, _ONLY_REPORTED)):
            params = RecommendationParams(rule=rule, target=target, threshold=threshold)
            answers = _answers(run, f"{name} from {threshold}", library, "100 queries", params, share)
            changed.append(np.mean([each.verdict == "switch" for each in answers]))
        print_row(name, f"{best:.3f}", *(f"{share:.1%}" for share in changed))
        if has_target:
            run.expect(changed[0] <= MOST_NEEDLESS_CHANGES, f"{name}: about 5% of best thresholds changed, or fewer")


def _rules(population: Population) -> Iterator[tuple[str, str, float | None, bool]]:
    yield "`youden`", "youden", None, True
    yield "`equal_error`", "equal_error", None, True
    for index, rule in enumerate(("fmr", "fnmr")):
        met = population.rates(population.best_threshold(rule, _ROUGH_TARGET))[index]
        yield f"`{rule}`, target {met:.3f}, met exactly", rule, met, True
    # No test can be held to 5% here: the next threshold misses the target by as little as one likes.
    rates = np.array([population.rates(each)[0] for each in population.thresholds])
    between = float(rates[rates <= _ROUGH_TARGET].max() + rates[rates > _ROUGH_TARGET].min()) / 2
    yield f"`fmr`, target {between:.3f}, midway between two thresholds", "fmr", between, False


def _answers(
    run: Run, name: str, library: Library, traffic: str, params: RecommendationParams, share: float
) -> list[Recommendation]:
    answers = []
    for rng in islice(run.repeat(f"{name}, {traffic}"), max(2, round(share * run.repetitions))):
        run.service.hold(library.draw(rng, _TRAFFIC[traffic](rng)))
        answers.append(recommendation(run.service, HELD, params))
    return answers
