"""What a measure and a threshold would do in the search engine itself, and the sentences that say so."""

from typing import Literal

import numpy as np

from searchroc.analyses.cautions.figures import FEWEST_UNITS
from searchroc.analyses.measured import ranking_of_reports, to_dissimilarity
from searchroc.analyses.selection import Selected
from searchroc.analyses.within_queries import areas_of_reranking, ranked_part
from searchroc.measures import AnyMeasure
from searchroc.schemas.decisions import EngineEquivalent, EngineOrder, Filtering, Recommendation
from searchroc.stats.arrays import RELEVANT, tally
from searchroc.stats.change import TIE
from searchroc.stats.inference import estimate_mean
from searchroc.stats.ranking import ENGINE_RANK, ENGINE_SCORE, NAMED_PREFIX
from searchroc.stats.should_match import LONGEST_QUERY, minimum_should_match
from searchroc.wording import apart, counted, percent

_USUAL_LONGEST_QUERY = 20


def engine_order(selected: Selected, measure: AnyMeasure, confidence: float) -> EngineOrder | None:
    """A paired t test over the queries. None without ranks, and for a measure that is the engine's own order."""
    if measure in (ENGINE_RANK, ENGINE_SCORE):
        return None
    ranked = ranked_part(selected.having([measure]))
    if not (engines := int(np.count_nonzero(np.bincount(ranked.column("engine"))))):
        return None
    before, after = areas_of_reranking(selected, measure)
    reranking: Literal["better", "worse", "no_clear_difference", "too_few_queries"] = "too_few_queries"
    gain = estimate_mean(after - before) if len(before) else None
    interval = gain and gain.interval(confidence, (-1, 1))
    if gain and len(before) >= FEWEST_UNITS:
        # Without an interval every query gained or lost the same, which so many do not do by chance.
        low, high = interval or (gain.value, gain.value)
        reranking = "better" if low > TIE else "worse" if high < -TIE else "no_clear_difference"
    return EngineOrder(
        measure=measure.name,
        reranking=reranking,
        queries=len(before),
        engines=engines,
        engine_area=float(before.mean()) if gain else None,
        reranked_area=float(after.mean()) if gain else None,
        difference=gain and gain.value,
        interval=interval,
    )


def filtering(selected: Selected, measure: AnyMeasure, threshold: float) -> Filtering | None:
    """Of the results that have a rank."""
    if not (ranked := ranked_part(selected)).summary.reports:
        return None
    matches = ranking_of_reports(ranked, measure).matches(to_dissimilarity(measure, threshold))
    queries = ranked.by_query
    kept = tally(queries.slots[matches], int(queries.numbers.max()) + 1)[queries.numbers]
    (non_relevant, relevant), (removed, lost) = queries.sizes.sum(axis=0), (queries.sizes - kept).sum(axis=0)
    answered = queries.sizes[:, RELEVANT] > 0
    return Filtering(
        relevant=int(relevant),
        relevant_lost=int(lost),
        non_relevant=int(non_relevant),
        non_relevant_removed=int(removed),
        queries=int(answered.sum()),
        queries_left_without=int(np.count_nonzero(answered & (kept[:, RELEVANT] == 0))),
    )


def engine_equivalent(selected: Selected, measure: AnyMeasure, threshold: float) -> EngineEquivalent | None:
    if measure.name != "query_coverage":
        return None
    longest = int(np.clip((selected.cells.a + selected.cells.b).max(), _USUAL_LONGEST_QUERY, LONGEST_QUERY))
    return EngineEquivalent(minimum_should_match=minimum_should_match(threshold, longest), exact_up_to=longest)


def in_brief(answer: Recommendation) -> str:
    """The second sentence of the decision."""
    own, of_score = answer.engine_order, answer.best_score and answer.best_score.engine_order
    for order in (of_score, own):
        if order and order.reranking == "better":
            return f"In your search engine, reranking by {order.measure} is worth a trial: it beat the engine's order."
    if own and own.reranking != "too_few_queries":
        effect = "would make it worse" if own.reranking == "worse" else "was not clearly better"
        return f"Leave your search engine's order as it is: reranking by {own.measure} {effect}."
    return "This is about how searchroc scores results, and is no reason to change your search engine."


def reranking(order: EngineOrder | None) -> list[str]:
    if order is None:
        return []
    queries = counted(order.queries, "query", "queries")
    if order.reranking == "too_few_queries":
        return [
            f"Whether reranking by {order.measure} would help cannot be told from {queries} with both a relevant and "
            "a non-relevant result that has a rank."
        ]
    finding = {"better": "would help", "worse": "would do harm", "no_clear_difference": "would not clearly help"}
    before, after = apart(order.engine_area or 0, order.reranked_area or 0, as_percent=True)
    engine = "your engine puts" if order.engines == 1 else f"your {order.engines} engines put"
    sentences = [
        f"Reranking by {order.measure} {finding[order.reranking]}.",
        f"Over {queries}, {engine} a relevant result above a non-relevant one {before} of the time; after "
        f"reranking it would be {after}.",
    ]
    if order.engines > 1:
        sentences.append("Engines can differ, so ask about each one alone.")
    if order.reranking == "better":
        sentences.append(
            "That counts every judged result alike, so check the first page on a query set before you go live."
        )
    return sentences


def filtering_sentences(answer: Recommendation) -> list[str]:
    sentences = []
    if (cost := answer.filtering) and cost.relevant and cost.non_relevant:
        sentences.append(
            f"If your engine hid the results that do not match, it would lose "
            f"{percent(cost.relevant_lost / cost.relevant)} of the relevant ones that it shows, to be rid of "
            f"{percent(cost.non_relevant_removed / cost.non_relevant)} of the others."
        )
        if cost.queries_left_without:
            sentences.append(
                f"Of {counted(cost.queries, 'query', 'queries')} with a relevant result, "
                f"{cost.queries_left_without:,} would be left with none."
            )
    if equivalent := answer.engine_equivalent:
        sentences += [
            f'As a filter, this setting is mm="{equivalent.minimum_should_match}" in Solr, and the same value of '
            "minimum_should_match in OpenSearch or Elasticsearch.",
            f"That is exact for queries of up to {equivalent.exact_up_to} words, if the engine searches the same "
            "fields and drops and stems the same words; try it on a query set first.",
        ]
    return sentences


def best_score(answer: Recommendation) -> list[str]:
    if (best := answer.best_score) is None:
        return []
    area, rival = apart(best.auc, best.counted_auc, as_percent=False)
    is_the_engines = not best.measure.startswith(NAMED_PREFIX)
    subject = (
        f"Your engine's own {best.measure.removeprefix('engine_')} ({best.measure})"
        if is_the_engines
        else f"The stored {best.measure}"
    )
    return [
        f"{subject} tells relevant results from the rest clearly better than any count of shared words: on "
        f"{counted(best.sample.reports, 'report')} its area under the ROC curve is {area}, against {rival} for "
        f"{best.counted_measure}.",
        "Any analysis takes it as its measure, but it cannot be the collection's own, since a new report may lack it.",
        *(reranking(best.engine_order) if best.measure != answer.measure else []),
    ]
