"""Whether a candidate is better than a baseline, what stands in the way of saying so, and both in words."""

import numpy as np

from searchroc.evaluation.evidence import Evidence
from searchroc.schemas.run_verdicts import PartVerdict, Verdict, VerdictName
from searchroc.stats.change import TIE
from searchroc.stats.inference import estimate_mean
from searchroc.wording import counted, percent

_MOST_FAILED = 0.02
"""The share of the queries that the baseline answered on which a candidate may fail, and yet pass."""
_MOST_LEFT_OUT = 0.1
MOST_WITHDRAWN = 0.2  # more than weeding takes in a year
_ADVISED_QUERIES = 1_000

# While there is more to judge, the verdict may yet become `worse`.
_WORST_FIRST: list[VerdictName] = ["worse", "needs_judgements", "inconclusive", "no_clear_difference", "better"]
_KINDS = {"dcg": "Judged queries", "reciprocal_rank": "Known items"}


def verdict_of(evidence: list[Evidence]) -> Verdict:
    parts = [_part(each) for each in evidence]
    if len(parts) == 1:
        return Verdict(**dict(parts[0]), parts=[])
    parts.sort(key=lambda part: _WORST_FIRST.index(part.verdict))
    explanation = " ".join(f"{_KINDS[part.metric]}: {part.explanation}" for part in parts)
    return Verdict(**dict(parts[0]) | {"explanation": explanation}, parts=parts)


def _part(evidence: Evidence) -> PartVerdict:
    baseline, candidate, among = evidence.paired.baseline, evidence.paired.candidate, evidence.among
    mean = estimate_mean(evidence.estimates) if len(evidence.used) else None
    had_results = among & baseline.answered & (baseline.top.lengths > 0)
    part = PartVerdict(
        verdict=_finding(evidence),
        explanation="",
        reasons=[],
        metric=evidence.metric,
        queries=len(evidence.used),
        difference=mean and mean.value,
        interval=evidence.interval,
        p_value=mean and mean.p_value(),
        wins=np.count_nonzero(evidence.changes > TIE),
        losses=np.count_nonzero(evidence.changes < -TIE),
        ties=np.count_nonzero(np.abs(evidence.changes) <= TIE),
        left_out=np.count_nonzero(among & ~evidence.compared),
        skipped=np.count_nonzero(evidence.skipped),
        failed=np.count_nonzero(among & baseline.rankings.failed),
        candidate_failed=np.count_nonzero(among & baseline.answered & candidate.rankings.failed),
        candidate_empty=np.count_nonzero(had_results & evidence.compared & candidate.rankings.empty),
        sample_size=np.count_nonzero(evidence.picked) if evidence.is_sampled else None,
        judgements_needed=0,
        held_up=0,
        unjudged_in_whole_lists=0,
    )
    obstacles = _obstacles(part, evidence)
    if obstacles and part.verdict != "worse":
        part.verdict = "inconclusive"
    elif part.verdict == "needs_judgements":
        part.judgements_needed, part.held_up = int(np.count_nonzero(evidence.waiting)), evidence.held_up
    elif part.verdict == "inconclusive" and evidence.is_sampled:
        part.unjudged_in_whole_lists = evidence.paired.judgements_needed(evidence.compared & ~evidence.paired.identical)
    part.reasons = _remarks(part, evidence) + (obstacles or _advice(part, evidence))
    part.explanation = " ".join([_conclusion(part, evidence), *_figures(part, evidence), *part.reasons])
    return part


def _finding(evidence: Evidence) -> VerdictName:
    """What the interval alone says."""
    if evidence.interval:
        low, high = evidence.interval
        if low > 0 or high < 0:
            return "better" if low > 0 else "worse"
        if max(-low, high) + evidence.unseen < evidence.params.margin:
            return "no_clear_difference"
    return "needs_judgements" if evidence.is_sampled and evidence.waiting.any() else "inconclusive"


def _queries(number: int) -> str:
    return counted(number, "query", "queries")


def _obstacles(part: PartVerdict, evidence: Evidence) -> list[str]:
    """Why the candidate cannot pass, whatever the judges say. Each ends with what would help."""
    baseline, candidate, obstacles = repr(evidence.params.baseline), repr(evidence.params.candidate), []
    size, answered = (
        int(np.count_nonzero(evidence.among & each)) for each in (True, evidence.paired.baseline.answered)
    )
    if part.candidate_failed > _MOST_FAILED * answered:
        obstacles.append(
            f"{candidate} failed on {part.candidate_failed:,} of the {_queries(answered)} that {baseline} answered, "
            f"and cannot pass with over {_MOST_FAILED:.0%}. Mend that, and run it again."
        )
    if (left_out := part.left_out + evidence.unjudged) > _MOST_LEFT_OUT * size:
        causes = (
            (part.failed, f"failed in {baseline}: run it again"),
            (part.skipped, "that judges skipped: bring them back"),
            (
                part.left_out - part.failed - part.skipped,
                "whose records are gone: check the catalogue, or remake the set",
            ),
            (evidence.unjudged, "that changed and are not judged: judge the whole lists, or use a set without them"),
        )
        obstacles.append(f"{left_out:,} of the {_queries(size)} are left out, which is over a tenth.")
        obstacles += [f"{_queries(number)} {cause}." for number, cause in causes if number]
    withdrawn = max(run.rankings.share_withdrawn for run in (evidence.paired.baseline, evidence.paired.candidate))
    if withdrawn > MOST_WITHDRAWN:
        obstacles.append(
            f"{percent(withdrawn)} of a run's results have left the catalogue. Check it, and run both again."
        )
    if not evidence.is_sampled and part.queries and _found_nothing(evidence):
        obstacles.append(
            "Neither run found anything relevant for any query. Check that both return results, with the right ids."
        )
    return obstacles


def _found_nothing(evidence: Evidence) -> bool:
    return all((scores[evidence.used] == 0).all() for scores in evidence.scores)


def _remarks(part: PartVerdict, evidence: Evidence) -> list[str]:
    """What to know beside any verdict."""
    baseline, candidate = repr(evidence.params.baseline), repr(evidence.params.candidate)
    remarks = (
        (
            part.candidate_empty,
            f"{candidate} found nothing for {_queries(part.candidate_empty)} where {baseline} had results.",
        ),
        (part.candidate_failed, f"A query that {candidate} failed counts as one that found nothing."),
    )
    return [remark for number, remark in remarks if number]


def _advice(part: PartVerdict, evidence: Evidence) -> list[str]:
    margin, size = evidence.params.margin, int(np.count_nonzero(evidence.among))
    reach = max(-part.interval[0], part.interval[1]) if part.interval else 1
    advice = (
        [f"Left out: {_queries(part.left_out)}, of which judges skipped {part.skipped:,}."] if part.left_out else []
    )
    if part.verdict in ("better", "worse") and reach < margin:
        advice.append(f"The difference is real but small, under {margin:g}.")
    elif part.verdict == "needs_judgements":
        more = counted(part.judgements_needed, "more result")
        advice.append(f"At most {more} must be judged, and a clear difference shows much sooner.")
        if part.held_up:
            advice.append(
                f"An unfinished query, which is next to be judged, holds up {part.held_up:,} judged after it."
            )
    elif part.verdict == "inconclusive" and reach < margin:
        cure = "Judge the whole lists" if evidence.params.rerank else "Bring back the skipped queries"
        advice.append(f"A difference may lie in the queries that were not judged. {cure}.")
    elif part.verdict == "inconclusive":
        larger = f"about {_ADVISED_QUERIES:,}" if 2 * size <= _ADVISED_QUERIES else "several times as many"
        advice.append(f"A set of {_queries(size)} is too small to tell. Try one of {larger}.")
        if part.unjudged_in_whole_lists:
            more = counted(part.unjudged_in_whole_lists, "more result")
            advice.append(f"Or judge the whole lists, which takes {more}.")
    return advice


def _conclusion(part: PartVerdict, evidence: Evidence) -> str:
    params = evidence.params
    baseline = repr(params.baseline)
    candidate = repr(params.candidate) + (f" reranked by {params.rerank}" if params.rerank else "")
    return {
        "needs_judgements": f"It takes more judgements to tell whether {candidate} is better or worse than {baseline}.",
        "inconclusive": f"This comparison cannot tell whether {candidate} is as good as {baseline}.",
        "no_clear_difference": f"Any difference between {candidate} and {baseline} is smaller than {params.margin:g}.",
    }.get(part.verdict, f"The candidate {candidate} is {part.verdict} than {baseline}.")


def _figures(part: PartVerdict, evidence: Evidence) -> list[str]:
    if not part.interval or part.difference is None:
        return []
    if not evidence.is_sampled and not part.wins + part.losses and evidence.paired.identical[evidence.used].all():
        return [f"They give the same top {evidence.params.k} results for {_queries(part.queries)}."]
    subject = f"scaled DCG@{evidence.params.k}" if part.metric == "dcg" else "reciprocal rank"
    low, high = map(_signed, part.interval)
    figures = f"{_queries(part.queries)} its {subject} differs by {_signed(part.difference)} ({low} to {high})"
    if evidence.is_sampled:
        return [f"In a sample of the results of {figures}."]
    return [f"Over {figures}: it wins {part.wins:,}, loses {part.losses:,} and ties {part.ties:,}."]


def _signed(value: float) -> str:
    """A bound just beside 0 must not read as 0."""
    return f"{value:+.5f}" if TIE < abs(value) < 0.0005 else f"{value:+.3f}"
