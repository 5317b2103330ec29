"""A recommendation in a few plain sentences."""

from searchroc.evaluation.analyses.wording import counted, listed, percent, percent_range, threshold_text
from searchroc.schemas.decisions import Recommendation

_SCOPE = "These figures describe results that readers saw and judged, not the whole catalogue."


def explain(answer: Recommendation, shortage: str | None) -> str:
    current = f"{answer.current.measure} at {threshold_text(answer.current.threshold)}"
    if shortage:
        return f"There are too few reports to recommend anything, so keep {current} for now. {shortage} {_SCOPE}"
    sentences = [*_verdict(answer, current), _interchangeable(answer), _errors(answer)]
    if any(note.code in ("few_queries", "uneven_queries", "concentrated_errors") for note in answer.notes):
        sentences.append("Few queries carry these rates, so take their ranges as rough.")
    return " ".join([*sentences, _SCOPE])


def _verdict(answer: Recommendation, current: str) -> list[str]:
    kept_back = answer.held_out.sample
    checked = f"{counted(kept_back.queries or 0, 'query', 'queries')} kept back from the choice"
    if answer.split == "time":
        checked = f"the latest {counted(kept_back.reports, 'report')}, kept back from the choice"
    threshold, test = threshold_text(answer.threshold), answer.measure_test
    if test and test.passed:
        sentences = [
            f"Switch from {current} to {answer.measure} with a threshold of {threshold}.",
            f"On {checked}, it told relevant from non-relevant results better, by {test.gain:.3f} of area.",
        ]
        if not (answer.threshold_test and answer.threshold_test.passed):
            sentences.append(
                "The threshold changes only because each measure has its own scale: its errors were not clearly "
                "better than the current ones."
            )
        return sentences
    if answer.verdict == "switch":
        sentences = [
            f"Keep {answer.measure}, but change its threshold from {threshold_text(answer.current.threshold)} "
            f"to {threshold}.",
            f"The new threshold did clearly better on {checked}.",
        ]
    elif answer.threshold_test is None:
        sentences = [f"Keep {current}: no threshold for it meets the target."]
    else:
        sentences = [f"Keep {current}.", f"The best other threshold was not clearly better on {checked}."]
    if test and answer.candidate:
        sentences.append(
            f"The measure {answer.candidate.measure} looked better at first, but the check could not confirm it."
        )
    return sentences


def _interchangeable(answer: Recommendation) -> str:
    members = next(members for members in answer.groups or [] if answer.measure in members)
    others = [name for name in members if name != answer.measure]
    if not others:
        return f"No other measure ranks your results as {answer.measure} does."
    return (
        f"On your results it is interchangeable with {listed(others)}: they rank alike, "
        "though each needs its own threshold."
    )


def _errors(answer: Recommendation) -> str:
    rates, before = answer.held_out, answer.current_held_out
    sentence = (
        f"Expect it to accept {percent(rates.fmr or 0)}{percent_range(rates.fmr_interval)} of non-relevant results "
        f"and to miss {percent(rates.fnmr or 0)}{percent_range(rates.fnmr_interval)} of relevant ones"
    )
    if answer.verdict == "switch":
        sentence += f"; the current setting accepts {percent(before.fmr or 0)} and misses {percent(before.fnmr or 0)}"
    if (rates.youden or 0) <= 0:
        sentence += ". That is no better than chance"
    return sentence + "."
