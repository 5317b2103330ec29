"""How often 95% intervals hold the true value, and whether the notes warn where they do not."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from searchroc.analyses.roc.area import area
from searchroc.analyses.roc.curve import error_rates
from searchroc.schemas.base import Interval, Note
from searchroc.schemas.cautions import is_rough
from searchroc.schemas.parameters import AreaParams, ErrorRateParams
from tests.benchmarks.calibration.memory import HELD
from tests.benchmarks.calibration.model import Library, even_queries, population_of, zipf_queries
from tests.benchmarks.calibration.population import Population
from tests.benchmarks.calibration.reference import TITLES, query_resampler, reference_reports
from tests.benchmarks.calibration.reports import Reports
from tests.benchmarks.calibration.run import Run, print_header, print_row

DEFAULT_THRESHOLD = 0.6
TARGET_COVERAGE = (0.93, 0.97)
POOR_COVERAGE = 0.90
LEAST_WARNED_IF_POOR = 0.90
MOST_WARNED_IF_SOUND = 0.05
_METHODS = {"mann_whitney": "area, Mann-Whitney", "empirical_likelihood": "area, empirical likelihood"}


@dataclass(frozen=True)
class Setting:
    name: str
    draw: Callable[[np.random.Generator], Reports]
    population: Population
    at_default_too: bool = False
    has_target: bool = False
    has_area_target: bool = False


@dataclass
class Tally:
    truth: float = 0
    runs: int = 0
    intervals: int = 0
    hits: int = 0
    warned: int = 0
    silent_misses: int = 0

    def add(self, truth: float, interval: Interval | None, warned: bool) -> None:
        self.truth = truth
        self.runs += 1
        self.warned += warned
        if interval is not None:
            hit = interval[0] <= truth <= interval[1]
            self.intervals += 1
            self.hits += hit
            self.silent_misses += not hit and not warned

    @property
    def coverage(self) -> float:
        return self.hits / max(1, self.intervals)


def measure_coverage(run: Run) -> None:
    columns = ("true value", "covers", "no interval", "warned", "missed unwarned", "`cluster=none` covers")
    print_header("Coverage of 95% intervals", "reports", "figure", *columns)
    for setting in _settings(run):
        tallies = _tallies(run, setting)
        for index, (figure, clustered) in enumerate(tallies["query"].items()):
            unclustered = tallies["none"][figure]
            print_row(
                "" if index else setting.name,
                figure,
                f"{clustered.truth:.3f}",
                f"{clustered.coverage:.1%}",
                clustered.runs - clustered.intervals,
                f"{clustered.warned / clustered.runs:.1%}",
                f"{clustered.silent_misses / clustered.runs:.1%}",
                f"{unclustered.coverage:.1%}",
            )
            label = f"{setting.name}, {figure}"
            _expect_warnings(run, label, clustered)
            _expect_warnings(run, f"{label}, cluster=none", unclustered)
            if setting.has_area_target and figure == _METHODS["mann_whitney"]:
                run.expect(clustered.coverage >= TARGET_COVERAGE[0], f"{label}: covers {TARGET_COVERAGE[0]:.0%}")
            if setting.has_target:
                low, high = TARGET_COVERAGE
                run.expect(low <= clustered.coverage <= high, f"{label}: covers {low:.0%} to {high:.0%}")
                run.expect(clustered.warned <= MOST_WARNED_IF_SOUND * clustered.runs, f"{label}: rarely warned")


def _expect_warnings(run: Run, label: str, tally: Tally) -> None:
    if tally.coverage < POOR_COVERAGE:
        run.expect(tally.warned >= LEAST_WARNED_IF_POOR * tally.runs, f"{label}: poor coverage is warned of")


def _settings(run: Run) -> Iterator[Setting]:
    library = Library()
    population = population_of(library)
    yield Setting(
        "Simulated, 100 queries", lambda rng: library.draw(rng, even_queries(100)), population, has_target=True
    )
    for queries in (40, 20):
        yield Setting(
            f"Simulated, {queries} queries",
            lambda rng, count=queries: library.draw(rng, even_queries(count)),
            population,
        )
    for queries in (100, 1_000):
        yield Setting(
            f"Simulated, {queries:,} queries of Zipf sizes",
            lambda rng, count=queries: library.draw(rng, zipf_queries(rng, count, 2_000)),
            population,
            has_area_target=True,
        )
    for area_wanted, separation in ((0.95, 4.0), (0.99, 6.0)):
        sharp = Library(separation=separation)
        for queries in (40, 100):
            yield Setting(
                f"Simulated, {queries} queries, an area near {area_wanted}",
                lambda rng, count=queries, sharp=sharp: sharp.draw(rng, even_queries(count)),
                population_of(sharp),
                has_area_target=area_wanted == 0.95,
            )
    for source, title in TITLES.items() if run.reference_folder else ():
        reports = reference_reports(run, source)
        yield Setting(f"{title}, resampled", query_resampler(reports), Population(reports), at_default_too=True)


def _tallies(run: Run, setting: Setting) -> dict[str, dict[str, Tally]]:
    """By kind of cluster, then by figure."""
    population = setting.population
    thresholds = [population.best_threshold("youden"), *([DEFAULT_THRESHOLD] if setting.at_default_too else [])]
    true_area, true_rates = population.area(), {each: population.rates(each) for each in thresholds}
    tallies = {cluster: defaultdict(Tally) for cluster in ("query", "none")}
    # More repetitions where the target is narrow, so that chance alone seldom decides it.
    for rng in run.repeat(setting.name, times=2 if setting.has_target or setting.has_area_target else 1):
        run.service.hold(setting.draw(rng))
        for cluster, figures in tallies.items():
            for method, figure in _METHODS.items():
                answer = area(run.service, HELD, AreaParams(method=method, cluster=cluster))
                figures[figure].add(true_area, answer.interval, _warns(answer.notes, "area"))
            for threshold, truths in true_rates.items():
                rates = error_rates(run.service, HELD, ErrorRateParams(threshold=threshold, cluster=cluster))
                intervals = {"FMR": rates.fmr_interval, "FNMR": rates.fnmr_interval}
                for (name, interval), truth in zip(intervals.items(), truths, strict=True):
                    figures[f"{name} at {threshold:.3g}"].add(truth, interval, _warns(rates.notes, name))
    return tallies


def _warns(notes: list[Note], figure: str) -> bool:
    """A note about the other rate is no warning about this one."""
    others = {"FMR", "FNMR"} - {figure}
    return is_rough(note for note in notes if not any(other in note.message for other in others))
