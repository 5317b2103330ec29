"""Splits reports into parts, so that what some reports choose is tested on the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

import numpy as np

from searchroc.analyses.advice.contenders import measures_beside
from searchroc.analyses.cautions.figures import FEWEST_UNITS, NEARLY_ALL, units_text
from searchroc.analyses.cautions.selection import ignored_notes
from searchroc.analyses.measured import paired, ranking_of_reports, to_dissimilarity
from searchroc.analyses.selection import Selected
from searchroc.errors import InvalidInput
from searchroc.measures import AnyMeasure
from searchroc.schemas.base import Note
from searchroc.schemas.parameters import HeldOut, RecommendationParams
from searchroc.stats import improvement
from searchroc.stats.area import area_of
from searchroc.stats.arrays import Bools, Floats, Ints, tally
from searchroc.stats.curve import Curve, Rule, empirical_curve
from searchroc.stats.measures import Measure
from searchroc.stats.ranking import Ranking
from searchroc.stats.sample import Partition, Sample, answers_in, numbers_in, slots_of
from searchroc.wording import counted


@dataclass(frozen=True)
class Split:
    training: Selected
    held_out: Selected
    notes: list[Note]


def split(selected: Selected, params: HeldOut) -> Split:
    if params.split == "time":
        held = _latest(selected, params.holdout)
    else:
        held = (query_hash_fraction(selected, 0) < params.holdout).take(numbers_in(selected.column("query_slot")))
    training, held_out = selected.part(~held), selected.part(held)
    notes: list[Note] = []
    for part, name, effect in ((training, "training", "chosen"), (held_out, "held-out", "fully checked")):
        if selected.has_both_classes and not part.has_both_classes:
            cure = " Reports with one time cannot be split by time." if params.split == "time" else ""
            message = f"The {name} part lacks one or both answers, so nothing can be {effect}.{cure}"
            notes.append(Note(code="insufficient_data", message=f"{message} Collect more reports."))
    return Split(training, held_out, notes)


def query_hash_fraction(selected: Selected, seed: int) -> Floats:
    """From 0 to under 1, by query number. A query's key is a hash, so this stays whatever else arrives."""
    keys = selected.snapshot.queries.keys_by_number
    if seed:  # multiply-shift hashing, in which the product wraps round
        keys = keys * (int.from_bytes(blake2b(str(seed).encode(), digest_size=8).digest(), signed=True) | 1) >> 32
    return (keys & 0xFFFFFFFF) / 2**32


def _latest(selected: Selected, share: float) -> Bools:
    times = selected.column("time")
    if not len(times):
        return np.zeros(0, bool)
    last_kept = max(0, round(len(times) * (1 - share)) - 1)
    return np.asarray(times > np.partition(times, last_kept)[last_kept])


def check_target(rule: Rule | None, target: float | None) -> list[Note]:
    if rule in ("fmr", "fnmr"):
        if target is None:
            raise InvalidInput.at("target", f"`rule={rule}` needs the rate not to exceed, such as `target=0.1`")
        return []
    return ignored_notes("unless the rule is fmr or fnmr", target=target)


def unmet_target_note(rule: str, target: float | None, subject: str = "No threshold") -> Note:
    message = (
        f"{subject} that matches any report keeps {rule.upper()} within {target:g} on the reports that "
        "choose it. Raise `target`."
    )
    return Note(code="target_missed", message=message)


# As many as a training and a held-out part need between them.
FEWEST_UNITS_FOR_FOLDS = 2 * FEWEST_UNITS


@dataclass(frozen=True)
class _Cells:
    """The cells that some measures rank."""

    of_folds: list[Ints]
    """The cell of each report in each fold."""
    training: Sequence[Ints]
    """For each fold, the counts of all other reports."""
    total: Ints
    """The counts of all reports, which choose the setting to advise."""


class Folds:
    def __init__(self, selected: Selected, params: RecommendationParams) -> None:
        self.selected, self.measures = selected, measures_beside(selected.measure)
        by_query = (query_hash_fraction(selected, params.seed) * params.folds).astype(np.int8)
        fold = by_query.take(numbers_in(selected.column("query_slot")))
        self._rows = [np.flatnonzero(fold == each) for each in range(params.folds)]

    def __len__(self) -> int:
        return len(self._rows)

    def shortage(self) -> str | None:
        no, yes = self.selected.sample.units
        if min(no, yes) >= FEWEST_UNITS_FOR_FOLDS:
            return None
        return (
            f"Each answer must come from at least {units_text(self.selected, FEWEST_UNITS_FOR_FOLDS)}; so far there "
            f'are {yes:,} with a "yes" and {no:,} with a "no", in {counted(self.selected.summary.reports, "report")}.'
        )

    @cached_property
    def _ranked(self) -> dict[str, tuple[Ranking, _Cells]]:
        selected, ranked = self.selected, {}
        shared = self._cells(selected.cell_indices, len(selected.cells))
        for name, measure in self.measures.items():
            if isinstance(measure, Measure):
                ranked[name] = measure.rank(selected.cells), shared
            else:
                by_report = ranking_of_reports(selected, measure)
                size = len(by_report.values)
                ranked[name] = replace(by_report, levels=np.arange(size)), self._cells(by_report.levels, size)
        return ranked

    def _cells(self, cell: Ints, size: int) -> _Cells:
        slots = slots_of(cell, answers_in(self.selected.column("query_slot")))
        total, of_folds = tally(slots, size), [slots.take(rows) for rows in self._rows]
        training = [total - tally(each, size) for each in of_folds]
        return _Cells([numbers_in(each) for each in of_folds], training, total)

    def areas(self, fold: int | None = None) -> dict[str, float]:
        """On the reports that choose for a fold, or else on those that choose the advice."""
        return {
            name: area_of(ranking, cells.total if fold is None else cells.training[fold])
            for name, (ranking, cells) in self._ranked.items()
        }

    def threshold(self, name: str, rule: Rule, target: float | None, fold: int | None = None) -> float | None:
        """The rule's choice on those same reports; if it can, among thresholds that are not extreme."""
        ranking, cells = self._ranked[name]
        counts = cells.total if fold is None else cells.training[fold]
        if not counts.sum(axis=0).all():
            return None
        whole = empirical_curve(ranking.histogram(counts))
        inside = np.maximum(whole.fmr, whole.fnmr) <= NEARLY_ALL
        for curve in (Curve(whole.thresholds[inside], whole.fmr[inside], whole.fnmr[inside]), whole):
            if len(curve.thresholds) and (index := curve.choose(rule, target)) is not None:
                return to_dissimilarity(self.measures[name], float(curve.thresholds[index]))
        return None

    def _matching_cells(self, name: str, threshold: float | None) -> Bools:
        ranking, _ = self._ranked[name]
        return ranking.matches(-np.inf if threshold is None else to_dissimilarity(self.measures[name], threshold))

    def match_alike(self, name: str, first: float, second: float) -> bool:
        return np.array_equal(self._matching_cells(name, first), self._matching_cells(name, second))

    def order_alike(self, first: str, second: str) -> bool:
        (one, cells), (other, other_cells) = self._ranked[first], self._ranked[second]
        return cells is other_cells and one.orders_like(other)

    def worse_rate(self, name: str, threshold: float) -> float:
        """FMR or FNMR, on the reports that choose the advice."""
        counts = self._ranked[name][1].total
        fmr, found = counts[self._matching_cells(name, threshold)].sum(axis=0) / counts.sum(axis=0)
        return float(max(fmr, 1 - found))

    def matches(self, settings: Sequence[tuple[str, float | None]]) -> Bools:
        """Of all the reports, given a measure and a threshold for each fold. Without a threshold none matches."""
        found = np.empty(self.selected.summary.reports, bool)
        for fold, (name, threshold) in enumerate(settings):
            found[self._rows[fold]] = self._matching_cells(name, threshold).take(self._ranked[name][1].of_folds[fold])
        return found

    @cached_property
    def _answers(self) -> Ints:
        return answers_in(self.selected.column("query_slot")).astype(np.int8)

    def sample_of(self, *matches: Bools) -> tuple[Sample, list[improvement.Setting]]:
        """The reports in a cell for each combination of matches, and settings that match those cells."""
        cell, every = np.zeros(len(self._answers), np.int8), np.arange(2 ** len(matches))
        for bit, each in enumerate(matches):
            cell |= (~each).view(np.int8) << bit
        slots = slots_of(cell, self._answers)
        sample = self.selected.sample_of(Partition(slots, every, every, tally(slots, len(every))))
        rankings = (Ranking(every >> bit & 1, np.array([0.0, 1.0])) for bit in range(len(matches)))
        return sample, [improvement.Setting(each, 0) for each in rankings]

    def area_gain(self, chosen: Sequence[str], current: AnyMeasure) -> improvement.Gain:
        """Of the measure chosen for each fold."""
        folds = []
        for rows, name in zip(self._rows, chosen, strict=True):
            sample, (new, old) = paired(self.selected.part(rows), [self.measures[name], current])
            folds.append((sample, new, old))
        return improvement.area_gain(folds)
