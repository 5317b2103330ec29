"""Whether a candidate is better than a baseline, on evidence that favours neither."""

from dataclasses import dataclass

import numpy as np

from searchroc.evaluation.pairing import Paired
from searchroc.schemas.run_parameters import RunComparisonParams
from searchroc.schemas.run_verdicts import Verdict, VerdictName
from searchroc.stats.arrays import Bools, Ints
from searchroc.stats.change import TIE
from searchroc.stats.inference import estimate_mean
from searchroc.stats.sequential import Finding, before_first_gap, confidence_sequence, findings, single_look_bounds
from searchroc.wording import counted

_SETTLED: dict[Finding, VerdictName] = {
    Finding.BETTER: "better",
    Finding.WORSE: "worse",
    Finding.WITHIN_MARGIN: "no_clear_difference",
}


@dataclass(frozen=True)
class Evidence:
    used: Ints
    """The positions of the queries that the verdict rests on."""
    gaps: Bools
    """The queries that wait for a judge."""
    single_look: bool
    """Whether the whole set is used and needed no judging, so that nobody can have stopped at a lucky moment."""


def evidence_of(paired: Paired, skipped: Bools, params: RunComparisonParams) -> Evidence:
    eligible = paired.answered & ~skipped
    has_judgements = eligible & paired.baseline.judgements.has_any
    if params.unjudged == "non_relevant" and has_judgements.any():
        return Evidence(np.flatnonzero(has_judgements), np.zeros_like(eligible), bool(has_judgements[eligible].all()))
    # A reranking leaves unjudged results where they are, so there equal lists are no sign of a tie.
    gaps = eligible & ~paired.wholly_judged & ~(paired.identical & (params.rerank is None))
    return Evidence(
        np.flatnonzero(eligible & before_first_gap(gaps)), gaps, bool(paired.baseline.queries.known_item.all())
    )


def verdict_of(paired: Paired, evidence: Evidence, skipped: Bools, params: RunComparisonParams) -> Verdict:
    differences, finding, interval = paired.differences[evidence.used], Finding.UNSETTLED, None
    mean = estimate_mean(differences) if len(differences) else None
    if mean:
        bounds_of = single_look_bounds if evidence.single_look else confidence_sequence
        low, high = (bounds[-1:] for bounds in bounds_of(differences, params.confidence))
        finding, interval = Finding(findings(low, high, params.margin)[0]), (low[0], high[0])
    name = _SETTLED.get(finding, "needs_judgements" if evidence.gaps.any() else "no_clear_difference")
    queries = paired.baseline.queries
    asked, known = ~queries.left_out, queries.known_item
    verdict = Verdict(
        verdict=name,
        explanation="",
        metric="reciprocal_rank" if known.all() else "mixed" if known.any() else "ndcg",
        queries=len(differences),
        difference=mean and mean.value,
        interval=interval,
        p_value=mean and mean.p_value(),
        wins=np.count_nonzero(differences > TIE),
        losses=np.count_nonzero(differences < -TIE),
        ties=np.count_nonzero(np.abs(differences) <= TIE),
        skipped=np.count_nonzero(skipped & asked),
        failed=np.count_nonzero(~paired.answered & asked & ~skipped),
        candidate_failed=np.count_nonzero(paired.baseline.answered & ~paired.candidate.answered),
        judgements_needed=paired.judgements_needed(evidence.gaps) if name == "needs_judgements" else 0,
    )
    unchanged = bool(paired.identical[paired.answered].all()) and not verdict.wins + verdict.losses
    sentences = [_conclusion(verdict, finding, params, unchanged=unchanged)]
    if verdict.candidate_failed:
        sentences.append(
            f"However, {params.candidate!r} failed on {counted(verdict.candidate_failed, 'query', 'queries')} that "
            f"{params.baseline!r} answered, and the verdict leaves failures out. Find out why before you rely on it."
        )
    sentences += _grounds(verdict, finding, params)
    return verdict.model_copy(update={"explanation": " ".join(sentences)})


def _conclusion(verdict: Verdict, finding: Finding, params: RunComparisonParams, *, unchanged: bool) -> str:
    baseline = repr(params.baseline)
    candidate = repr(params.candidate) + (f" reranked by {params.rerank}" if params.rerank else "")
    if verdict.verdict in ("better", "worse"):
        return f"The candidate {candidate} is {verdict.verdict} than {baseline}."
    if verdict.verdict == "needs_judgements":
        return f"It takes more judgements to tell whether {candidate} is better or worse than {baseline}."
    if not verdict.queries:
        return f"No query is left on which to compare {candidate} with {baseline}."
    if unchanged:
        return f"The candidate {candidate} gives the same top {params.k} results as {baseline}."
    if finding == Finding.WITHIN_MARGIN:
        return f"Any difference between {candidate} and {baseline} is smaller than {params.margin:g}."
    return f"These queries show no clear difference between {candidate} and {baseline}, and nothing is left to judge."


def _signed(value: float) -> str:
    """A bound just beside 0 must not read as 0."""
    return f"{value:+.5f}" if TIE < abs(value) < 0.0005 else f"{value:+.3f}"


def _grounds(verdict: Verdict, finding: Finding, params: RunComparisonParams) -> list[str]:
    sentences = []
    if verdict.wins + verdict.losses and verdict.interval and verdict.difference is not None:
        subject = {"ndcg": f"nDCG@{params.k}", "reciprocal_rank": "reciprocal rank", "mixed": "score"}[verdict.metric]
        (low, high), queries = verdict.interval, counted(verdict.queries, "query", "queries")
        sentences.append(
            f"Over {queries} its {subject} differs by {_signed(verdict.difference)} "
            f"({_signed(low)} to {_signed(high)}): it wins {verdict.wins:,}, loses {verdict.losses:,} "
            f"and ties {verdict.ties:,}."
        )
        if verdict.verdict in ("better", "worse") and max(-low, high) < params.margin:
            sentences.append(f"The difference is real but small, under {params.margin:g}.")
        if finding == Finding.UNSETTLED and verdict.p_value is not None and verdict.p_value < 1 - params.confidence:
            sentences.append("The plain p-value is small, but so it often is for equal engines; the interval decides.")
        if finding == Finding.UNSETTLED and not verdict.judgements_needed:
            sentences.append("A larger query set could tell more.")
    if verdict.judgements_needed:
        sentences.append(
            f"At most {counted(verdict.judgements_needed, 'more result')} must be judged, in the order of `to-judge`; "
            "a large difference shows much sooner."
        )
    if passed := [f"{n:,} {why}" for n, why in ((verdict.skipped, "skipped"), (verdict.failed, "failed")) if n]:
        sentences.append(f"Queries passed over: {' and '.join(passed)}.")
    return sentences
