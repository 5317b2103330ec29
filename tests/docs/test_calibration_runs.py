"""The calibration builds the service's own structures by hand, so a change to them can break it unseen."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_every_simulated_part_runs_to_its_end():
    parts = [
        "agreement",
        "coverage",
        "measure",
        "threshold",
        "bias",
        "alarms",
        "floods",
        "shifts",
        "verdicts",
        "runs",
        "growth",
    ]
    command = [sys.executable, "-m", "tests.benchmarks.calibration", "--repetitions", "2", *parts]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert "s of processor time" in done.stdout, done.stderr  # so few repetitions may miss a target
