"""Prints the tables of docs/calibration.md, and exits with 1 if a target is missed."""

import argparse
import os
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.calibration.agreement import check_agreement
from tests.benchmarks.calibration.alarms import measure_alarms
from tests.benchmarks.calibration.bias import measure_bias
from tests.benchmarks.calibration.comparisons import measure_verdicts
from tests.benchmarks.calibration.coverage import measure_coverage
from tests.benchmarks.calibration.floods import measure_floods
from tests.benchmarks.calibration.growth import measure_growth
from tests.benchmarks.calibration.judging_effort import measure_judging_effort
from tests.benchmarks.calibration.memory import MemoryService
from tests.benchmarks.calibration.public_advice import check_public_advice
from tests.benchmarks.calibration.recommendations import measure_changes_of_measure, measure_changes_of_threshold
from tests.benchmarks.calibration.run import Run
from tests.benchmarks.calibration.shifts import measure_shifts
from tests.benchmarks.calibration.verdicts import measure_run_alarms

PARTS = {
    "agreement": check_agreement,
    "coverage": measure_coverage,
    "measure": measure_changes_of_measure,
    "threshold": measure_changes_of_threshold,
    "bias": measure_bias,
    "alarms": measure_alarms,
    "floods": measure_floods,
    "shifts": measure_shifts,
    "public": check_public_advice,
    "verdicts": measure_verdicts,
    "effort": measure_judging_effort,
    "runs": measure_run_alarms,
    "growth": measure_growth,
}
FULL_REPETITIONS = 1_000


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.calibration", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all unless given")
    parser.add_argument("--repetitions", type=int, default=FULL_REPETITIONS, help="the fewest for a setting")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    if arguments.repetitions < 2 or arguments.seed < 0:
        parser.error("--repetitions must be at least 2, and --seed at least 0")
    return arguments


def main() -> int:
    arguments, started = _arguments(), time.process_time()
    reference = os.environ.get("SEARCHROC_REFERENCE_DATA")
    if not reference:
        print("SEARCHROC_REFERENCE_DATA is not set, so the public collections are left out.")
    if arguments.repetitions < FULL_REPETITIONS:
        print(f"With fewer than {FULL_REPETITIONS:,} repetitions, chance alone can miss a target.")
    with TemporaryDirectory() as folder, closing(MemoryService(Path(folder))) as service:
        run = Run(service, arguments.seed, arguments.repetitions, Path(reference) if reference else None)
        for part in dict.fromkeys(arguments.parts or PARTS):
            PARTS[part](run)
    print(f"\nSeed {run.seed}, {time.process_time() - started:.0f} s of processor time.")
    print("\n".join(f"MISSED: {target}" for target in run.missed) or "Every target is met.")
    return int(bool(run.missed))


if __name__ == "__main__":
    sys.exit(main())
