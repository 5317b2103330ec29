"""How often a trend tells of a lasting change, when there is one and when there is none."""

from dataclasses import replace
from datetime import timedelta

import numpy as np

from searchroc.analyses.monitoring.trend import readers_shifts
from searchroc.schemas.monitoring import Shift
from searchroc.schemas.parameters import TrendParams
from searchroc.storage.rows import MICROS_A_DAY, to_micros
from tests.benchmarks.calibration.alarms import Traffic, with_ranks
from tests.benchmarks.calibration.memory import HELD
from tests.benchmarks.calibration.model import Library
from tests.benchmarks.calibration.reports import NOW
from tests.benchmarks.calibration.run import Run, print_header, print_row

MOST_FALSE_SHIFTS, LEAST_POWER = 0.05, 0.80
_FALL, _STEADY_WEEKS, _FALLEN_WEEKS = 0.10, 26, 8
_WEEK = 7 * MICROS_A_DAY


def _shifts(run: Run, rng: np.random.Generator, traffic: Traffic, weeks: int, fallen_weeks: int) -> list[Shift]:
    ages = rng.integers(1, weeks * _WEEK, size=traffic.reports_a_week * weeks)
    reports = with_ranks(rng, Library().draw(rng, traffic.queries(rng, len(ages))))
    lost = (ages <= fallen_weeks * _WEEK) & (rng.random(len(ages)) < _FALL / reports.relevant.mean())
    run.service.hold(replace(reports, relevant=reports.relevant & ~lost, times=to_micros(NOW) - ages))
    return readers_shifts(run.service, HELD, TrendParams())


def _is_the_fall(shift: Shift) -> bool:
    is_near = abs(shift.at - (NOW.date() - timedelta(weeks=_FALLEN_WEEKS))) <= timedelta(weeks=4)
    return shift.figure == "share_relevant" and shift.mended is False and is_near


def measure_shifts(run: Run) -> None:
    print_header("Shifts", "simulated reports", "steady years with a shift", "falls of 10 points found after 8 weeks")
    for traffic in (Traffic(100, zipf=False), Traffic(100, zipf=True), Traffic(500, zipf=True)):
        false = np.mean([bool(_shifts(run, rng, traffic, 52, 0)) for rng in run.repeat(f"steady, {traffic}")])
        trials = (
            _shifts(run, rng, traffic, _STEADY_WEEKS + _FALLEN_WEEKS, _FALLEN_WEEKS)
            for rng in run.repeat(f"fallen, {traffic}")
        )
        found = np.mean([any(map(_is_the_fall, shifts)) for shifts in trials])
        print_row(traffic, f"{false:.1%}", f"{found:.1%}")
        run.expect(false <= MOST_FALSE_SHIFTS, f"{traffic}: a shift in at most {MOST_FALSE_SHIFTS:.0%} of steady years")
        run.expect(found >= LEAST_POWER, f"{traffic}: at least {LEAST_POWER:.0%} of lasting falls found")
