"""How often a comparison of two runs gives a false verdict, when it is read after every query."""

from dataclasses import dataclass

import numpy as np

from searchroc.schemas.run_parameters import RunComparisonParams
from searchroc.stats.sampling import discounts
from searchroc.stats.sequential import single_look_interval
from tests.benchmarks.calibration.judging_effort import CONFIDENCE, K, excludes, sampled
from tests.benchmarks.calibration.run import Run, print_header, print_row

MOST_FALSE_VERDICTS, LEAST_POWER = 0.05, 0.90
_SIZES = 30, 100, 1_000
_MARGIN = RunComparisonParams.model_fields["margin"].default
_RECORDS = 20


@dataclass(frozen=True)
class Noisy:
    """Each engine scores a record by its grade times its skill, plus noise, which they share on unchanged queries."""

    name: str
    skill: float = 0
    changed: float = 1
    empty: float = 0

    def draw(self, rng, size):
        """Each record's gain, and each engine's top records, with −1 for none."""
        shape = size, _RECORDS
        grades = rng.binomial(3, np.broadcast_to(rng.beta(1, 3, (size, 1)), shape))
        common, changed = 0.8 * grades + rng.normal(size=shape), rng.random((size, 1)) < self.changed
        scores = (common + changed * (skill * grades + rng.normal(size=shape)) for skill in (0, self.skill))
        orders = [np.where(rng.random((size, 1)) < self.empty, -1, np.argsort(-each)[:, :K]) for each in scores]
        return grades / 3, orders


@dataclass(frozen=True)
class RareDisasters:
    """The candidate finds nothing on a share of queries that were perfect, and gains as much, in all, on the rest.

    It gains by replacing one useless result: the one whose discount is the least that can make up for the losses.
    """

    name: str
    share: float
    skill: float = 0

    def draw(self, rng, size):
        needed, by_rank = self.share / (1 - self.share), discounts(K)
        rank, lost = np.flatnonzero(by_rank >= needed)[-1], rng.random(size) < self.share
        gains = np.ones((size, K + 1))
        gains[~lost, rank], gains[:, K] = 0, needed / by_rank[rank]
        baseline = np.tile(np.arange(K), (size, 1))
        return gains, [baseline, np.where(lost[:, None], -1, np.where(baseline == rank, K, baseline))]


@dataclass(frozen=True)
class HiddenLosses:
    """The candidate loses everything on a few perfect queries, the margin in all, and is the same on the rest."""

    name: str

    def draw(self, rng, size):
        baseline = np.tile(np.arange(K), (size, 1))
        return np.ones((size, K)), [baseline, np.where(rng.random((size, 1)) < _MARGIN, -1, baseline)]


def _trial(engines, size, rng):
    """The difference; and whether `better`, `worse` and `no_clear_difference` ever show, by sample and single look."""
    gains, orders = engines.draw(rng, size)
    sample, moved_gains = sampled(gains, orders, rng)
    x, differences = sample.estimates(moved_gains), sample.moves.total(sample.moves.weights * moved_gains)
    within = excludes(sample, x, -_MARGIN) & excludes(sample, -x, -_MARGIN)
    low, high = single_look_interval(differences, CONFIDENCE)
    by_sample = excludes(sample, x, 0).any(), excludes(sample, -x, 0).any(), within.any()
    return differences.mean(), *by_sample, low > 0, high < 0, max(-low, high) < _MARGIN


def _trials(run, engines, size):
    found = np.array([_trial(engines, size, rng) for rng in run.repeat(f"{engines.name} {size}")])
    return found[:, 0].mean(), found[:, 1:4] > 0, found[:, 4:] > 0


def measure_verdicts(run: Run) -> None:
    allowed = MOST_FALSE_VERDICTS + 2 * np.sqrt(MOST_FALSE_VERDICTS * (1 - MOST_FALSE_VERDICTS) / run.repetitions)
    columns = [f"{method}, {size:,}" for method in ("sample", "single look") for size in _SIZES]
    print_header("False verdicts, by the size of the set", "engines", *columns, "sample, then single look: at most")
    for engines in (
        Noisy("equal"),
        Noisy("equal, a fifth of the queries changed", changed=0.2),
        Noisy("equal, each empty on a tenth", empty=0.1),
        *(RareDisasters(f"small gains, all lost on {share:.0%}", share) for share in (0.02, 0.05, 0.1)),
        HiddenLosses("worse by the margin, yet `no_clear_difference`"),
    ):
        false = slice(2, 3) if isinstance(engines, HiddenLosses) else slice(2)
        wrong = np.array([_trials(run, engines, size)[1:] for size in _SIZES])[..., false].any(axis=-1)
        shares = wrong.mean(axis=-1).T.ravel()
        print_row(engines.name, *(f"{each:.1%}" for each in (*shares, wrong.any(axis=1).mean(axis=-1).max())))
        run.expect(shares.max() <= allowed, f"false verdicts, {engines.name}")

    print_header("`better`, for a candidate that is", "engines", "difference", *columns)
    for engines in (Noisy("somewhat better", skill=0.3), Noisy("much better", skill=1.5)):
        differences, *methods = zip(*(_trials(run, engines, size) for size in _SIZES), strict=True)
        shares = np.array(methods)[..., 0].mean(axis=-1)
        print_row(engines.name, f"{differences[-1]:+.3f}", *(f"{each:.0%}" for each in shares.ravel()))
        run.expect(engines.skill < 1 or shares[:, -1].min() >= LEAST_POWER, f"power of the verdict, {engines.name}")
