"""A recommendation in plain words: the decision in two sentences, then a short paragraph for each reason."""

from searchroc.analyses.advice import engine
from searchroc.analyses.cautions.figures import NEARLY_ALL
from searchroc.measures import any_measure
from searchroc.schemas.analyses import PartRates
from searchroc.schemas.decisions import Recommendation
from searchroc.wording import counted, listed, percent, percent_range, threshold_text

_SCOPE = "These figures describe results that readers saw and judged, not the whole catalogue."
_SCOPE_OF_A_RUN = "These figures describe the judged documents, shown or not, and not the whole catalogue."
_WEAK_YOUDEN = 0.2
# Between an error rate out of fold and the same rate at the advised threshold itself.
_NOTABLE_GAP = 0.05


def explain(answer: Recommendation, shortage: str | None, *, threshold_drifts: bool) -> list[str]:
    scope = _SCOPE_OF_A_RUN if any(note.code == "unretrieved_judgements" for note in answer.notes) else _SCOPE
    if shortage:
        return [
            f"There are too few reports to recommend a setting, or to vouch for {_current(answer)}. " + shortage,
            scope,
        ]
    is_advised = answer.verdict != "no_useful_setting"
    paragraphs = [
        [_decision(answer), engine.in_brief(answer)],
        _errors(answer) if is_advised else _why_nothing(answer),
        engine.best_score(answer),
        engine.reranking(answer.engine_order),
        engine.filtering_sentences(answer),
        _measures(answer, threshold_drifts) if is_advised else [],
        [_method(answer), *_doubts(answer), scope],
    ]
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def _threshold(measure: str, threshold: float) -> str:
    return threshold_text(threshold, higher_is_better=any_measure(measure).sign < 0)


def _current(answer: Recommendation) -> str:
    threshold = answer.current.threshold if answer.verdict == "switch" else answer.rounded_threshold
    return f"{answer.current.measure} at {_threshold(answer.current.measure, threshold)}"


def _fault(rates: PartRates) -> str | None:
    """What is plainly wrong with a setting, if anything."""
    if (rates.fnmr or 0) > NEARLY_ALL:
        return f"misses {percent(rates.fnmr or 0)} of relevant results"
    if (rates.fmr or 0) > NEARLY_ALL:
        return f"accepts {percent(rates.fmr or 0)} of non-relevant results"
    return "is no better than chance" if (rates.youden or 0) <= 0 else None


def _decision(answer: Recommendation) -> str:
    current, threshold = _current(answer), _threshold(answer.measure, answer.rounded_threshold)
    plain_fault = _fault(answer.current_held_out)
    fault = plain_fault or "was not shown to be useful"
    if answer.verdict == "no_useful_setting":
        wanted = "meets the target and is still useful" if answer.rule in ("fmr", "fnmr") else "is useful"
        return f"Do not rely on {current}, which {fault}; no other setting that was tried {wanted}."
    if answer.verdict == "keep":
        return f"Keep {current}: it beats chance, and no other setting did clearly better."
    flaw = f"the current setting {fault}"
    if answer.measure == answer.current.measure:
        won = answer.threshold_test and answer.threshold_test.passed and not plain_fault
        old = _threshold(answer.measure, answer.current.threshold)
        reason = "the new one did clearly better" if won else flaw
        return f"Keep {answer.measure}, but change its threshold from {old} to {threshold}, because {reason}."
    won = answer.measure_test and answer.measure_test.passed
    reason = "it is clearly better at telling relevant results from the rest" if won else flaw
    return f"Score with {answer.measure} at {threshold} instead of {current}, because {reason}."


def _errors(answer: Recommendation) -> list[str]:
    rates, before = answer.held_out, answer.current_held_out
    sentences = [
        f"Expect it to accept {percent(rates.fmr or 0)}{percent_range(rates.fmr_interval)} of non-relevant results "
        f"and to miss {percent(rates.fnmr or 0)}{percent_range(rates.fnmr_interval)} of relevant ones."
    ]
    if _differ(own := answer.in_sample, rates):
        sentences = [
            f"On your reports so far it accepts {percent(own.fmr or 0)} of non-relevant results and misses "
            f"{percent(own.fnmr or 0)} of relevant ones, which flatters it a little.",
            f"The best threshold varies with the queries: in the tests it accepted {percent(rates.fmr or 0)}"
            f"{percent_range(rates.fmr_interval)} and missed {percent(rates.fnmr or 0)}"
            f"{percent_range(rates.fnmr_interval)}.",
        ]
    # A strict cap on one error keeps Youden's index low however good the measure is.
    if (rates.youden or 0) < _WEAK_YOUDEN and answer.rule in ("youden", "equal_error"):
        sentences.append("That is only a little better than chance.")
    if answer.verdict == "switch":
        sentences.append(
            f"The current setting accepts {percent(before.fmr or 0)} and misses {percent(before.fnmr or 0)}."
        )
    return sentences + _target(answer)


def _differ(first: PartRates, second: PartRates) -> bool:
    return any(abs(getattr(first, rate) - getattr(second, rate)) > _NOTABLE_GAP for rate in ("fmr", "fnmr"))


def _target(answer: Recommendation) -> list[str]:
    return [note.message for note in answer.notes if note.code == "target_missed"]


def _why_nothing(answer: Recommendation) -> list[str]:
    rates = answer.current_held_out
    remedy = (
        "Try a looser target."
        if answer.rule in ("fmr", "fnmr")
        else "More queries may change that, and so may a score for meaning, which the command searchroc score adds."
    )
    return [
        f"A useful setting clearly beats chance, misses at most {percent(NEARLY_ALL)} of relevant results, and accepts "
        f"at most {percent(NEARLY_ALL)} of non-relevant ones.",
        f"The current one misses {percent(rates.fnmr or 0)} and accepts {percent(rates.fmr or 0)}.",
        *_target(answer),
        "This is about the measures, and is no verdict on your search engine.",
        *([] if answer.best_score else [remedy]),
    ]


def _measures(answer: Recommendation, threshold_drifts: bool) -> list[str]:
    sentences, test = [], answer.measure_test
    if answer.measure != answer.current.measure:
        if test and test.passed:
            sentences.append(f"Changing the measure raised the area under the ROC curve by {test.gain:.3f}.")
        if not (answer.threshold_test and answer.threshold_test.passed):
            sentences.append(
                "The threshold changes because each measure has its own scale; its errors were not clearly better "
                "than the current ones."
            )
        sentences += _without_a_new_measure(answer)
    elif test and answer.candidate:
        flaw = "none of its thresholds was useful" if test.passed else "the test could not confirm it"
        sentences.append(f"The measure {answer.candidate.measure} looked better, but {flaw}.")
    if others := answer.interchangeable:
        sentences.append(
            f"On your results {answer.measure} is interchangeable with {listed(others)}: they rank alike, "
            "though each needs its own threshold."
        )
    else:
        sentences.append(f"On your results no other measure is interchangeable with {answer.measure}.")
    if threshold_drifts:
        sentences.append(
            f"A threshold for {answer.measure} depends on how many different words the collection holds, so it "
            "goes out of date as new ones arrive: ask again after adding reports."
        )
    if not any_measure(answer.measure).is_counted:
        sentences.append("A stored score cannot be the collection's own measure, so there is nothing to adopt here.")
    return sentences


def _without_a_new_measure(answer: Recommendation) -> list[str]:
    """Else the measure would get the credit for what any better threshold does."""
    if (rates := answer.retuned_held_out) is None or rates.threshold == answer.current.threshold:
        return []
    no_worse = answer.rule == "youden" and (rates.youden or 0) >= (answer.held_out.youden or 0)
    remark = ", which is no worse: the new measure gains only in how it orders results" if no_worse else ""
    return [
        f"Keeping {rates.measure} and only choosing a new threshold would accept {percent(rates.fmr or 0)} and miss "
        f"{percent(rates.fnmr or 0)}{remark}."
    ]


def _method(answer: Recommendation) -> str:
    queries = counted(answer.sample.queries or 0, "query", "queries")
    return f"Your {queries} were dealt into {answer.folds} groups, and each group tested what the others chose."


def _doubts(answer: Recommendation) -> list[str]:
    codes = {note.code for note in answer.notes}
    if "query_effects_ignored" in codes:
        return ["Reports on one query were treated as independent, so this advice may be overconfident."]
    if "mixed_engines" in codes:
        return ["Several engines' reports are pooled, so take these rates as rough."]
    if answer.rough:
        return ["These rates rest on few queries, so take them as rough."]
    return []
