"""Notes on an AUC, on error rates, and on whether their intervals can be believed.

The calibration run checks these cut-offs: wherever intervals cover too rarely, one of them must speak.
"""

import numpy as np

from searchroc.analyses.cautions.selection import query_name, selection_notes
from searchroc.analyses.measured import Measured
from searchroc.analyses.selection import Selected
from searchroc.schemas.base import Note
from searchroc.stats.arrays import NON_RELEVANT, RELEVANT
from searchroc.stats.inference import effective_count, rests_on_few
from searchroc.stats.rates import Errors, Rate
from searchroc.stats.sample import Sample
from searchroc.wording import counted, listed, percent

FEW_UNITS = 30
# With fewer independent units of an answer, a test's own error rate cannot be trusted.
FEWEST_UNITS = 10
FEW_EVEN_UNITS, FEW_EVEN_UNITS_IF_SKEWED = 20, 60
_UNITS = {"query": ("query", "queries"), "reporter": ("reporter", "reporters"), "none": ("report", "reports")}


def units_text(selected: Selected, number: int) -> str:
    return counted(number, *_UNITS[selected.cluster])


def empty_class_notes(sample: Sample) -> list[Note]:
    if bool(sample.relevant) == bool(sample.non_relevant):
        return []
    missing, rate = ("non-relevant", "FMR") if sample.relevant else ("relevant", "FNMR")
    message = f"There are no {missing} reports, so {rate} and the area cannot be given."
    return [Note(code="insufficient_data", message=message)]


def inference_notes(selected: Selected) -> list[Note]:
    """About whether intervals and p-values on these reports can be believed."""
    sample, summary = selected.sample, selected.summary
    if not summary.reports:
        return []
    notes = empty_class_notes(sample)
    if selected.cluster != "query" and summary.reports > 1.2 * (summary.queries or 0):
        message = (
            f"These {summary.reports:,} reports share {counted(summary.queries or 0, 'query', 'queries')}. Reports on "
            "one query tend to agree, so intervals that ignore this are often far too narrow. Use `cluster=query`."
        )
        notes.append(Note(code="query_effects_ignored", message=message))
    fewest = min(units for units in sample.units if units)
    if fewest < FEW_UNITS:
        answer = "relevant" if fewest == sample.units[RELEVANT] else "non-relevant"
        message = (
            f"The {answer} answers come from only {units_text(selected, fewest)}. With fewer than {FEW_UNITS}, the "
            "figures are rough and their intervals may be too narrow."
        )
        notes.append(Note(code="few_queries", message=message))
    elif sample.clustering:
        sizes = [sample.clustering.sizes[:, k] for k in (NON_RELEVANT, RELEVANT) if sample.class_sizes[k]]
        cuts = FEW_EVEN_UNITS, FEW_EVEN_UNITS_IF_SKEWED
        if any(rests_on_few(each, int(np.count_nonzero(each)), *cuts) for each in sizes):
            even = min(map(effective_count, sizes))
            message = (
                f"The reports are spread so unevenly that they weigh like {units_text(selected, round(even))} of equal "
                "size. The figures describe mostly the largest, and their intervals may be too narrow."
            )
            notes.append(Note(code="few_queries", message=message))
    return notes


def standard_notes(selected: Selected) -> list[Note]:
    return selection_notes(selected) + inference_notes(selected)


FEW_MISORDERED_UNITS = 4


def below_chance_notes(areas: dict[str, float]) -> list[Note]:
    """`areas` is by measure; a single one may have no name."""
    if not (names := [name for name, area in areas.items() if area < 0.5]):
        return []
    message = (
        f"The area{f' of {listed(names)}' if all(names) else ''} is below 0.5: the results that readers rejected "
        "look better by it than those they accepted. It is reported as it is, never turned round."
    )
    return [Note(code="area_below_chance", message=message)]


def direction_notes(reports: Measured) -> list[Note]:
    """For an answer that builds on a measure without giving its area."""
    area = reports.independent().area
    return below_chance_notes({reports.measure.name: area.value}) if area else []


def near_limit_notes(sample: Sample, area: float) -> list[Note]:
    """Near 0 or 1 the variance rests on the few misordered results, and a sample that lacks them hides it."""
    units = min(sample.units)
    if units < FEW_UNITS or units * min(area, 1 - area) >= FEW_MISORDERED_UNITS:
        return []
    message = (
        f"An area so near {round(area)} rests on the few results that are exceptions, so its interval may be too "
        "narrow. More queries would steady it."
    )
    return [Note(code="few_queries", message=message)]


def area_notes(sample: Sample, area: float, *, has_interval: bool) -> list[Note]:
    notes = below_chance_notes({"": area})
    if has_interval:
        notes += near_limit_notes(sample, area)
    else:
        reason = (
            f"each answer must come from at least two {'queries' if sample.clustering else 'reports'}"
            if min(sample.units) < 2
            else "these reports show no variation, which is no proof that there is none"
        )
        notes.append(Note(code="no_interval", message=f"The area has no interval or p-value: {reason}."))
    return notes


NEARLY_ALL = 0.85


def threshold_notes(errors: Errors) -> list[Note]:
    """When the threshold puts nearly all of both classes on one side."""
    fmr, fnmr = errors.fmr.value, errors.fnmr.value
    if fnmr is not None and fnmr >= NEARLY_ALL and (fmr or 0) <= 1 - NEARLY_ALL:
        effect = f"rejects nearly everything, {percent(fnmr)} of the relevant results included"
    elif fmr is not None and fmr >= NEARLY_ALL and (fnmr or 0) <= 1 - NEARLY_ALL:
        effect = f"accepts nearly everything, {percent(fmr)} of the non-relevant results included"
    else:
        return []
    return [Note(code="degenerate_threshold", message=f"This threshold {effect}. Try another threshold.")]


def error_notes(selected: Selected, errors: Errors) -> list[Note]:
    notes = threshold_notes(errors)
    outcomes = {
        "FMR": (errors.fmr, "false matches", "rightly rejected results"),
        "FNMR": (errors.fnmr, "false non-matches", "rightly accepted results"),
    }
    for name, (rate, wrong, right) in outcomes.items():
        if rate.total and rate.effective_size() is None:
            message = f"{name} has no interval: its reports all come from {units_text(selected, 1)}."
            notes.append(Note(code="no_interval", message=message))
        elif rate.total:
            notes += _concentration_notes(selected, name, rate, wrong, right)
    return notes


def _concentration_notes(selected: Selected, name: str, rate: Rate, wrong: str, right: str) -> list[Note]:
    if (found := rate.concentration()) is None:
        return []
    what, held = wrong if found.of_events else right, found.held
    if found.dominant is not None:
        who = query_name(selected, found.dominant) if selected.cluster == "query" else "One reporter"
        message = f"{who} holds {held.max():,.0f} of the {held.sum():,.0f} {what}, so {name} rests on it and is rough."
    else:
        who = units_text(selected, int(np.count_nonzero(held)))
        message = f"The {what} come from only {who}, so {name} is rough: one more with many of them could move it far."
    return [Note(code="few_queries", message=message)]
