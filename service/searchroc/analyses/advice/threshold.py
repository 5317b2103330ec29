"""A threshold chosen by a rule, and the errors that it makes on reports that had no say."""

from searchroc.analyses.advice.folds import check_target, split, unmet_target_note
from searchroc.analyses.cautions.figures import direction_notes, empty_class_notes
from searchroc.analyses.cautions.selection import selection_notes
from searchroc.analyses.measured import measured
from searchroc.analyses.roc.curve import part_rates
from searchroc.analyses.selection import select
from searchroc.schemas.analyses import PartRates
from searchroc.schemas.base import Note
from searchroc.schemas.cautions import ROUGH_NOTES
from searchroc.schemas.decisions import ThresholdChoice
from searchroc.schemas.parameters import RecommendationParams, ThresholdParams
from searchroc.service import Service
from searchroc.stats.smoothing import KERNELS
from searchroc.wording import apart


def threshold(service: Service, name: str, params: ThresholdParams) -> ThresholdChoice:
    notes = check_target(params.rule, params.target)
    selected = select(service, name, params)
    measure, parts = selected.measure, split(selected, params)
    notes += selection_notes(selected) + empty_class_notes(selected.sample) + parts.notes
    notes += direction_notes(measured(selected))
    chosen = None
    if parts.training.has_both_classes:
        kernel = KERNELS[params.kernel] if params.kernel else None
        chosen = measured(parts.training).choose_threshold(params.rule, params.target, kernel)
        if chosen is None:
            notes.append(unmet_target_note(params.rule, params.target))
    held_out = part_rates(parts.held_out, measure, chosen, params.confidence)
    return ThresholdChoice(
        **selected.echo(),
        threshold=chosen,
        training=part_rates(parts.training, measure, chosen, params.confidence),
        held_out=held_out,
        notes=notes + held_out_notes(held_out, params),
    )


def held_out_notes(
    held_out: PartRates, params: ThresholdParams | RecommendationParams, *, is_a_part: bool = True
) -> list[Note]:
    """The held-out part's own warnings, repeated where a reader will see them."""
    notes = [note for note in held_out.notes if note.code in ROUGH_NOTES or note.code == "degenerate_threshold"]
    if is_a_part:
        where = "On the held-out part: "
        notes = [Note(code=note.code, message=where + note.message[0].lower() + note.message[1:]) for note in notes]
    return notes + _target_notes(held_out, params.rule, params.target)


def _target_notes(held_out: PartRates, rule: str, target: float | None) -> list[Note]:
    if rule not in ("fmr", "fnmr") or target is None:
        return []
    rate, interval = getattr(held_out, rule), getattr(held_out, f"{rule}_interval")
    if rate is None or rate <= target:
        return []
    found, wanted = apart(rate, target, as_percent=True)
    doubt = "by more than chance explains" if interval and interval[0] > target else "though chance can explain that"
    message = (
        f"On held-out reports {rule.upper()} was {found}, above the target of {wanted}, {doubt}. "
        "For a margin of safety, ask for a lower target."
    )
    return [Note(code="target_missed", message=message)]
