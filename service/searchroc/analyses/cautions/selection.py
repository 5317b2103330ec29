"""Notes on which reports an analysis used, and on one query or reporter that holds much of them."""

import numpy as np

from searchroc.access.pseudonyms import show
from searchroc.analyses.failures.judged import was_shown
from searchroc.analyses.selection import Selected
from searchroc.descriptors.wordings import as_typed
from searchroc.errors import suggestion
from searchroc.schemas.base import Note
from searchroc.stats.arrays import RELEVANT, Bools, Ints, tally
from searchroc.stats.ranking import ENGINE_SCORE, StoredScore
from searchroc.stats.sample import answers_in, numbers_in, slots_of
from searchroc.stats.weighting import dominates
from searchroc.storage.columns import CLICK, STAFF
from searchroc.storage.rows import MICROS_A_DAY, CollectionRow, from_micros, now_micros, unpack_content
from searchroc.wording import counted, listed, threshold_text


def query_name(selected: Selected, index: int) -> str:
    """Of one of `by_query`, to begin a sentence."""
    queries = selected.by_query
    return _name(selected, selected.column("seq")[numbers_in(queries.slots) == queries.numbers[index]])


def _name(selected: Selected, seqs: Ints) -> str:
    for row in selected.stored_rows(seqs.max(keepdims=True)).values():
        return f"The query “{as_typed(unpack_content(row.query))[:120]}”"
    return "One query"


def dominance_notes(selected: Selected, *, pending_counts: bool = False) -> list[Note]:
    with_pending = pending_counts and selected.summary.pending
    column = selected.column_with_pending if with_pending else selected.column
    sizes = tally(column("query_slot"), len(selected.snapshot.queries)) if with_pending else selected.by_query.sizes
    notes, totals = [], sizes.sum(axis=0) if with_pending else selected.by_cell.sizes.sum(axis=0)
    if (found := _dominant(sizes, totals)) and sizes[found[0]].sum() < totals.sum():
        if with_pending:
            who = _name(selected, column("seq")[numbers_in(column("query_slot")) == found[0]])
        else:
            who = query_name(selected, found[0])
        notes.append(_dominance_note(who, sizes, totals, *found))
    if numbering := selected.snapshot.reporters:
        reporters = column("reporter")
        named = (reporters >= 0) & (column("origin") != STAFF)  # a judge is meant to give many answers
        sizes = tally(slots_of(reporters[named], answers_in(column("query_slot")[named])), len(numbering))
        if found := _dominant(sizes, totals):
            notes.append(_dominance_note(_reporter_name(selected, found[0]), sizes, totals, *found))
    return notes


def flood_notes(selected: Selected, by_reporters: Bools, by_queries: Bools) -> list[Note]:
    """Names the reporter, or else the query, with the most reports in weeks that it dominates. Pending ones count."""
    if not (left_out := np.count_nonzero(by_reporters | by_queries)):
        return []
    column = selected.column_with_pending
    if np.count_nonzero(by_reporters) >= np.count_nonzero(by_queries):
        held = np.bincount(column("reporter")[by_reporters])
        who = _reporter_name(selected, int(held.argmax()))
    else:
        queries = numbers_in(column("query_slot"))
        held = np.bincount(queries[by_queries])
        who = _name(selected, column("seq")[queries == held.argmax()])
    others = f", and {left_out - held.max():,} from others that did the same" if left_out > held.max() else ""
    message = (
        f"{who} repeated one answer so often within a week that the tests of a change leave out {held.max():,} of its "
        f"reports{others}. If they are not real answers, erase them."
    )
    return [Note(code="repeats_left_out", message=message)]


def _reporter_name(selected: Selected, number: int) -> str:
    return f"The reporter {show(int(selected.snapshot.reporters.keys_by_number[number]))}"


def _dominant(sizes: Ints, totals: Ints) -> tuple[int, int] | None:
    """A source and an answer. Each report that `sizes` leaves out is a source of its own."""
    for answer, total in enumerate(totals):
        held = sizes[:, answer]
        if dominates(held.max(initial=0), total, np.count_nonzero(held) + total - held.sum()):
            return int(held.argmax()), answer
    return None


def _dominance_note(who: str, sizes: Ints, totals: Ints, source: int, answer: int) -> Note:
    message = (
        f"{who} holds {sizes[source, answer]:,} of the {totals[answer]:,} {'yeses' if answer == RELEVANT else 'noes'}, "
        "and so sways every figure but an alarm's. If they are not real answers, erase them."
    )
    return Note(code="dominant_source", message=message)


def selection_notes(selected: Selected, *, pending_counts: bool = False) -> list[Note]:
    """About which reports were used. Some analyses need no document, and count pending reports."""
    snapshot, summary = selected.snapshot, selected.summary
    notes = simulated_notes(snapshot.collection) + _reanalysis_notes(snapshot.collection)
    engine = selected.params.engine
    if engine is not None and engine not in snapshot.engines:
        known = [name for name in snapshot.engines if name][:20]
        message = f"No report names the engine {engine!r}. {suggestion(engine, known) if known else ''}"
        notes.append(Note(code="unknown_engine", message=message.strip()))
    if not summary.reports and not selected.without_value and not (pending_counts and summary.pending):
        has_clicks = selected.params.origin is None and (snapshot.scored["origin"] == CLICK).any()
        clicks = " The collection's clicks count only with `origin=click`." if has_clicks else ""
        notes.append(Note(code="no_reports", message=f"There are no scored reports in this selection.{clicks}"))
    if summary.pending and not pending_counts:
        message = f"Left out until the catalogue holds their documents: {counted(summary.pending, 'report')}."
        notes.append(Note(code="pending_reports", message=message))
    if empty := int(selected.sample.counts[selected.cells.a + selected.cells.b == 0].sum()):
        message = f"Reports whose query has no descriptors, such as function words only: {empty:,}."
        notes.append(Note(code="empty_text", message=message))
    notes += _score_notes(selected) + dominance_notes(selected, pending_counts=pending_counts)
    return notes + _future_notes(selected) + _run_notes(selected, counts_unretrieved=not pending_counts)


def simulated_notes(collection: CollectionRow) -> list[Note]:
    message = "This collection is simulated: no real reader made it."
    return [Note(code="simulated_data", message=message)] if collection.simulated else []


def _reanalysis_notes(collection: CollectionRow) -> list[Note]:
    """For a month, so that whoever knows the earlier figures learns why they moved."""
    if collection.reanalyzed_at is None or collection.reanalyzed_at < now_micros() - 30 * MICROS_A_DAY:
        return []
    message = (
        f"An upgrade on {from_micros(collection.reanalyzed_at):%Y-%m-%d} changed the words found in "
        f"{counted(collection.reanalyzed_reports or 0, 'report')}, so figures of word overlap may differ from earlier "
        "ones. If you chose a threshold before then, check it."
    )
    return [Note(code="reanalyzed", message=message)]


def _score_notes(selected: Selected) -> list[Note]:
    notes, stored = [], [each for each in selected.measures if isinstance(each, StoredScore)]
    if selected.without_value:
        held, total = selected.snapshot.score_counts(), selected.without_value + selected.summary.reports
        incomplete = [each for each in dict.fromkeys(stored) if held[each] < selected.snapshot.scored.length]
        lacked = " or ".join(each.name for each in incomplete)
        scope = " of every measure here" if len(selected.measures) > 1 else ""
        message = f"Left out{scope} for lack of {lacked}: {selected.without_value:,} of {counted(total, 'report')}."
        if unknown := [each.name for each in incomplete if not held[each]]:
            names = [each.name for each, _ in held.most_common(20)]
            message += f" No report has {unknown[0]}. {suggestion(unknown[0], names) if names else ''}"
        notes.append(Note(code="missing_scores", message=message.strip()))
    if ENGINE_SCORE in stored and (engines := int(np.count_nonzero(np.bincount(selected.column("engine"))))) > 1:
        message = f"These scores come from {engines:,} engines, whose scales may differ too much. Select one engine."
        notes.append(Note(code="mixed_engines", message=message))
    return notes


def assumed_threshold_notes(selected: Selected) -> list[Note]:
    """For an analysis that applies a threshold."""
    stored = [each for each in selected.measures if not each.is_counted]
    if not stored or not selected.summary.reports or getattr(selected.params, "threshold", None) is not None:
        return []
    medians = [
        f"{threshold_text(selected.threshold_for(each), higher_is_better=each.higher_is_better)} for {each.name}"
        for each in stored
    ]
    message = (
        f"A stored score has no threshold of its own, so this is its median in the collection: {listed(medians)}. "
        "Another may do better."
    )
    return [Note(code="value_assumed", message=message)]


def _future_notes(selected: Selected) -> list[Note]:
    horizon = now_micros() + MICROS_A_DAY
    if selected.snapshot.scored["time"].max(initial=0) <= horizon:
        return []
    if not (ahead := int(np.count_nonzero(selected.column("time") > horizon))):
        return []
    message = f"Dated in the future, so counted here but in no recent period: {counted(ahead, 'report')}."
    return [Note(code="doubtful_dates", message=message)]


def _run_notes(selected: Selected, *, counts_unretrieved: bool) -> list[Note]:
    if not selected.snapshot.run_engines:
        return []
    notes: list[Note] = []
    engines, from_run = selected.column_with_pending("engine"), selected.column_with_pending("from_run")
    if (runs := int(np.count_nonzero(np.bincount(engines, from_run)))) > 1:
        message = (
            f"{runs} imported runs each hold their own copy of the judgements, so one judgement is counted "
            "several times here. Select one engine."
        )
        notes.append(Note(code="mixed_engines", message=message))
    if not counts_unretrieved:
        return notes
    if unseen := int(np.count_nonzero(~was_shown(selected.column("from_run"), selected.column("rank")))):
        message = (
            f"These figures include {counted(unseen, 'judgement')} of documents that an imported run never retrieved. "
            "Those tend to be relevant yet far from the query, which lowers the area and raises FNMR. "
            "To keep only the results shown, give `max_rank`, which a page calls “Down to rank”."
        )
        notes.append(Note(code="unretrieved_judgements", message=message))
    return notes


def ignored_notes(reason: str, **parameters: object) -> list[Note]:
    given = [name for name, value in parameters.items() if value is not None]
    return [Note(code="ignored_parameter", message=f"`{name}` has no effect {reason}.") for name in given]
