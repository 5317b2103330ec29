"""What every part of the run works with, and how it prints its findings."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from zlib import crc32

import numpy as np

from tests.benchmarks.calibration.memory import MemoryService


@dataclass
class Run:
    service: MemoryService
    seed: int
    repetitions: int
    reference_folder: Path | None
    missed: list[str] = field(default_factory=list)

    def repeat(self, setting: str, times: int = 1) -> Iterator[np.random.Generator]:
        """Seeded by the setting's name, so that its figures do not depend on what else is run."""
        rng = np.random.default_rng([self.seed, crc32(setting.encode())])
        return (rng for _ in range(times * self.repetitions))

    def expect(self, met: bool, target: str) -> None:
        if not met:
            self.missed.append(target)


def print_header(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
