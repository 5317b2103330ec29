"""How often the weekly check calls an engine degraded, when it is and when it is not."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from searchroc.analyses.monitoring.check import check
from searchroc.schemas.parameters import CheckParams
from searchroc.stats.arrays import Ints
from searchroc.storage.rows import to_micros
from tests.benchmarks.calibration.memory import HELD
from tests.benchmarks.calibration.model import Library, population_of, with_area, zipf_queries
from tests.benchmarks.calibration.reports import NOW, Reports
from tests.benchmarks.calibration.run import Run, print_header, print_row

MOST_FALSE_ALARMS = 0.02
LEAST_POWER = 0.90
_AREA, _FALL = 0.80, 0.10
_QUERIES = 1_000
_WINDOW_DAYS, _BASELINE_DAYS = 7, 90
_MICROS_A_DAY = 86_400_000_000


@dataclass(frozen=True)
class Traffic:
    reports_a_week: int
    zipf: bool

    def __str__(self) -> str:
        return f"{self.reports_a_week:,} a week, {'Zipf' if self.zipf else 'equally likely'} queries"

    def queries(self, rng: np.random.Generator, reports: int) -> Ints:
        return zipf_queries(rng, _QUERIES, reports) if self.zipf else rng.integers(_QUERIES, size=reports)


PAPER_TRAFFIC = Traffic(1_100, zipf=False)


def with_ranks(rng: np.random.Generator, reports: Reports) -> Reports:
    """From 1 to 10, with relevant results nearer the top."""
    return replace(reports, ranks=1 + (10 * rng.beta(1, np.where(reports.relevant, 1.8, 1))).astype(np.int64))


def draw_history(rng: np.random.Generator, traffic: Traffic, before: Library, now: Library) -> Reports:
    """The baseline and the window, on the same queries."""
    days = _WINDOW_DAYS + _BASELINE_DAYS
    ages = rng.integers(days * _MICROS_A_DAY, size=traffic.reports_a_week * days // 7)
    separation = np.where(ages < _WINDOW_DAYS * _MICROS_A_DAY, now.separation, before.separation)
    reports = before.draw_with(rng, traffic.queries(rng, len(ages)), separation)
    return replace(with_ranks(rng, reports), times=to_micros(NOW) - ages)


def measure_alarms(run: Run) -> None:
    healthy, worse = with_area(Library(), _AREA), with_area(Library(), _AREA - _FALL)
    population = population_of(healthy)
    threshold = population.best_threshold("youden")
    plain = CheckParams(to=NOW, threshold=threshold)
    fmr, fnmr = population.rates(threshold)
    limited = plain.model_copy(update={"min_auc": population.area(), "max_fmr": fmr, "max_fnmr": fnmr})
    fall = f"area falls from {population.area():.2f} to {population_of(worse).area():.2f}"
    cases = {
        "unchanged": (healthy, plain),
        "unchanged, three limits at the true values": (healthy, limited),
        fall: (worse, plain.model_copy(update={"conditions": ["share_relevant_fell", "order_fell", "auc_fell"]})),
    }
    print_header("Weekly checks", "simulated reports", "engine", "`degraded`", "`insufficient_data`")
    for traffic in (PAPER_TRAFFIC, Traffic(1_100, zipf=True), Traffic(100, zipf=True)):
        for case, (now, params) in cases.items():
            statuses = Counter()
            for rng in run.repeat(f"{traffic}, {case}"):
                run.service.hold(draw_history(rng, traffic, healthy, now))
                statuses[check(run.service, HELD, params).status] += 1
            degraded, undecided = (statuses[each] / statuses.total() for each in ("degraded", "insufficient_data"))
            print_row(traffic, case, f"{degraded:.1%}", f"{undecided:.1%}")
            if now is healthy:
                run.expect(degraded <= MOST_FALSE_ALARMS, f"{traffic}, {case}: at most {MOST_FALSE_ALARMS:.0%} alarms")
            elif traffic == PAPER_TRAFFIC:
                run.expect(degraded >= LEAST_POWER, f"{traffic}, {case}: at least {LEAST_POWER:.0%} caught")
