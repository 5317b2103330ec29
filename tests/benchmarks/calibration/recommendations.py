"""How often the recommendation changes what is already best, and how often what is not."""

import numpy as np

from searchroc.evaluation.analyses.recommendation import recommendation
from searchroc.schemas.decisions import Recommendation
from searchroc.schemas.parameters import RecommendationParams
from searchroc.stats.measures import MEASURES
from tests.benchmarks.calibration.memory import HELD
from tests.benchmarks.calibration.model import Library, TieredLibrary, even_queries, population_of, zipf_queries
from tests.benchmarks.calibration.run import Run, print_header, print_row

# 5%, and the chance error of 1,000 repetitions.
MOST_NEEDLESS_CHANGES = 0.064
_EQUAL_AREAS = 0.002
_DEFAULT_THRESHOLD = 0.6
_TARGETS = {"youden": None, "equal_error": None, "fmr": 0.1, "fnmr": 0.1}
_TRAFFIC = {
    "100 queries": lambda rng: even_queries(100),
    "300 queries": lambda rng: even_queries(300),
    "300 queries of Zipf sizes": lambda rng: zipf_queries(rng, 300, 2_000),
}


def measure_changes_of_measure(run: Run) -> None:
    columns = ("true area of Jaccard", "of the best measure", "another is tested", "measure changed")
    print_header("Changes of measure", "simulated library", "reports", *columns)
    settings = [
        ("Pure noise", Library(separation=0), "100 queries", True),
        ("Equal areas", TieredLibrary(), "100 queries", True),
        ("Equal areas", TieredLibrary(), "300 queries of Zipf sizes", True),
        ("A better measure exists", Library(), "100 queries", False),
        ("A better measure exists", Library(), "300 queries", False),
    ]
    for name, library, traffic, all_equal in settings:
        areas = {measure: population_of(library).area(measure) for measure in MEASURES}
        answers = _answers(run, name, library, traffic, RecommendationParams())
        tested = np.mean([each.measure_test is not None for each in answers])
        changed = np.mean([each.measure != "jaccard" for each in answers])
        best = max(areas.values())
        print_row(name, traffic, f"{areas['jaccard']:.3f}", f"{best:.3f}", f"{tested:.1%}", f"{changed:.1%}")
        if all_equal:
            run.expect(best - min(areas.values()) < _EQUAL_AREAS, f"{name}: the model gives all measures one area")
            run.expect(changed <= MOST_NEEDLESS_CHANGES, f"{name}, {traffic}: about 5% of measures changed, or fewer")


def measure_changes_of_threshold(run: Run) -> None:
    columns = ("best threshold", "changed when already best", f"changed from {_DEFAULT_THRESHOLD}")
    print_header("Changes of threshold", "rule", *columns)
    library = Library()
    population = population_of(library)
    for rule, rough_target in _TARGETS.items():
        best = population.best_threshold(rule, rough_target)
        # The hardest case for a cap: the best threshold meets it exactly.
        target = rough_target and population.rates(best)[rule == "fnmr"]
        changed = []
        for threshold in (best, _DEFAULT_THRESHOLD):
            # A tolerance of 1 puts all measures in one group, so that only the threshold can change.
            params = RecommendationParams(rule=rule, target=target, threshold=threshold, tolerance=1)
            answers = _answers(run, f"{rule} from {threshold}", library, "100 queries", params)
            changed.append(np.mean([each.verdict == "switch" for each in answers]))
        name = f"`{rule}`" + (f", target {target:.3f}" if target else "")
        print_row(name, f"{best:.3f}", *(f"{share:.1%}" for share in changed))
        run.expect(changed[0] <= MOST_NEEDLESS_CHANGES, f"rule {rule}: about 5% of best thresholds changed, or fewer")


def _answers(run: Run, name: str, library: Library, traffic: str, params: RecommendationParams) -> list[Recommendation]:
    answers = []
    for rng in run.repeat(f"{name}, {traffic}"):
        run.service.hold(library.draw(rng, _TRAFFIC[traffic](rng)))
        answers.append(recommendation(run.service, HELD, params))
    return answers
