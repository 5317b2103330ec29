"""The three things to fix next: the weakest kind of known item, and the wordings that let most searches down."""

from collections.abc import Iterator

from searchroc.analyses.failures.queries import failing_queries
from searchroc.descriptors.spellings import as_line
from searchroc.evaluation.director.runs import KnownItems
from searchroc.evaluation.searches.figures import list_wordings
from searchroc.schemas.parameters import QueryParams
from searchroc.schemas.searches import Wording, WordingParams
from searchroc.service import Service
from searchroc.stats.inference import critical_value, wilson_bounds
from searchroc.storage import collections, searches
from searchroc.storage.searches import Counts, Days
from searchroc.wording import counted, tenths_percent

FEWEST_SEARCHES = 5
"""The report is passed around, and a rare wording may point to a reader."""
_FIXES, _CONSIDERED, _LONGEST_WORDING = 3, 200, 80
_WELL_FOUND, _OFTEN_EMPTY = 0.9, 0.25
_CURES = {
    "missed": "The catalogue has a record with those words. Check which fields the engine searches, and its filters.",
    "misspelt": "The catalogue has “{}”. Let the engine correct the spelling, or add a synonym.",
    "not_in_catalogue": "No record has those words. Consider a purchase, a synonym or a link to another service.",
    None: "Check whether it needs a synonym, a link to another service, or a purchase.",
}
_KINDS = {
    "title": "by their title",
    "unaccented": "without accents or punctuation",
    "short_title": "by the start of the title",
    "author_title": "by author and title",
    "isbn": "by ISBN",
    "typo": "with one typo",
}


def fixes_for(service: Service, name: str, days: Days, before: Days, known: KnownItems | None) -> list[str]:
    failing = failing_queries(service, name, QueryParams.model_validate(_page_of(days, origin="reader"))).items
    rejected = {as_line(each.query, 10_000): each for each in failing if each.failure_lower_bound > 0.5}
    empty, unclicked = (
        list_wordings(service, name, WordingParams.model_validate(_page_of(days, show=show))).items
        for show in ("empty", "unclicked")
    )
    still_empty = {each.query: each for each in empty if _is_still_empty(each)}
    queries = {*still_empty, *rejected, *(each.query for each in unclicked)}
    with service.database.reading() as connection:
        collection_id = collections.find(connection, name).id
        now, then = (searches.counts_of(connection, collection_id, span, queries) for span in (days, before))
        overall = searches.total(searches.by_day(connection, collection_id, days).values())

    def complaint(query: str, counts: Counts, earlier: Counts) -> tuple[float, str]:
        """How many searches it let down, and the sentence."""
        quoted = f"“{as_line(query, _LONGEST_WORDING)}”"
        if query in still_empty:
            past = f", against {earlier.empty:,} in the period before" if earlier.empty_known else ""
            cure = _CURES[still_empty[query].cause].format(
                as_line(still_empty[query].corrected or "", _LONGEST_WORDING)
            )
            return counts.empty, f"{quoted} found nothing {counted(counts.empty, 'time')}{past}. {cure}"
        if answers := rejected.get(query):
            return counts.searches * answers.failure_lower_bound, (
                f"{quoted} was searched {counts.searches:,} times, and {answers.non_relevant:,} of readers' "
                f"{answers.reports:,} answers said that its results were not relevant. Check what comes first."
            )
        share, usual = counts.share_clicked or 0, overall.share_clicked or 0
        if not _is_clearly_below_half(counts.clicked, counts.clicked_known, usual):
            return 0, ""
        past = (
            "" if earlier.share_clicked is None else f" ({tenths_percent(earlier.share_clicked)} in the period before)"
        )
        return (usual - share) * counts.clicked_known, (
            f"{quoted} was searched {counts.searches:,} times, but only {tenths_percent(share)} led to a click{past}. "
            "Check what comes first."
        )

    often = {query: counts for query, counts in now.items() if counts.searches >= FEWEST_SEARCHES}
    by_wording = {}
    for harm, sentence, query in sorted((*complaint(q, counts, then[q]), q) for q, counts in often.items()):
        if harm:
            by_wording[searches.wording_key(query)] = harm, sentence
    fixes = [*_weakest_kind(known), *(sentence for _, sentence in sorted(by_wording.values(), reverse=True))]
    if unnamed := len(rejected.keys() - often.keys()):
        fixes.append(
            f"Readers rejected most results of {counted(unnamed, 'query', 'queries')} that cannot be named here. "
            "The dashboard lists them under What to fix."
        )
    return fixes[:_FIXES]


def _is_still_empty(wording: Wording) -> bool:
    """One that has had results since is mended. One that mostly has them met an outage, or a narrow filter."""
    is_mended = wording.last_found and wording.last_empty and wording.last_found > wording.last_empty
    return not is_mended and (wording.share_empty or 0) >= _OFTEN_EMPTY


def _page_of(days: Days, **others: str) -> dict[str, object]:
    return {**days.as_period(), "limit": _CONSIDERED, **others}


def _is_clearly_below_half(clicked: int, known: int, usual: float) -> bool:
    return bool(wilson_bounds(clicked / known, known, critical_value(0.95))[1] < usual / 2)


def _weakest_kind(known: KnownItems | None) -> Iterator[str]:
    kinds = known.now.by_kind if known else []
    weak = [
        (each.found or 0, each.kind or "")
        for each in kinds
        if each.found_interval and each.found_interval[1] < _WELL_FOUND
    ]
    if known and weak:
        found, kind = min(weak)
        earlier = next(
            (each.found for each in (known.before.by_kind if known.before else []) if each.kind == kind), None
        )
        past = "" if earlier is None else f", against {tenths_percent(earlier)} in the period before"
        how = f" searched {_KINDS[kind]}" if kind in _KINDS else f" of the kind “{kind}”" if kind else ""
        yield f"The engine finds {tenths_percent(found)} of known titles{how}{past}. Change how it matches them."
