"""The codes of notes, and which of them make an answer rough."""

from collections.abc import Iterable

from pydantic import computed_field

from searchroc.schemas.base import Note, Output

# A code stands for what the user should do; the message gives the particulars. The OpenAPI schema shows this table.
NOTE_CODES = {
    # The figures may mislead.
    "few_queries": "The figures rest on few queries, or mostly on a few of them. Collect answers on more.",
    "query_effects_ignored": "Reports on one query were taken as independent. Use `cluster=query`.",
    "mixed_engines": "The scores or imported runs of several engines are pooled. Select one `engine`.",
    "thin_periods": "Some periods of a trend hold too little. Choose a longer `interval`.",
    "dominant_source": "One query or reporter gave many of the answers. Erase them if they are not real.",
    "repeats_left_out": "The tests of a change leave out one source's flood of equal answers.",
    "sparse_judgements": "Many results are not judged. Judge them.",
    "shallow_run": "A run's lists were cut short, which counts against it. Run it with more depth.",
    "stale_run": "One of two compared runs is much older than the other. Run it again.",
    "unretrieved_judgements": "Results that an imported run never showed count too. `max_rank` leaves them out.",
    "imported_run": "The share relevant includes an imported run, so read precision from `engines`.",
    "smoothing_bias": "A kernel does not suit these values. Trust the unsmoothed area.",
    "degenerate_threshold": "Nearly all reports fall on one side of the threshold. Ask for a `recommendation`.",
    "area_below_chance": "Rejected results look better by this measure than accepted ones. Do not rely on it.",
    "target_missed": "No threshold meets `target`, or it was broken on held-out reports. Choose another.",
    "doubtful_dates": "Some dates are in the future, long past, or written in two orders. Check them.",
    "reanalyzed": "An upgrade moved the figures of word overlap. Check your threshold.",
    "simulated_data": "No real reader made this collection.",
    # Something is missing.
    "no_reports": "The selection holds no reports.",
    "insufficient_data": "The figure needs data that the selection lacks. The message says which.",
    "no_baseline": "The check had nothing earlier to compare with, so it cannot see a fall.",
    "nothing_to_compare": "There is no other engine, or none with the same queries.",
    "no_interval": "An interval or p-value is null, so the figure's uncertainty is unknown.",
    "pending_reports": "Some reports wait for their record. Import it into the catalogue.",
    "missing_records": "The catalogue is empty, or lacks records that are needed. Import them.",
    "unmatched_ids": "Two sources spell their ids differently. Take both from the same field.",
    "missing_scores": "Some results lack the score that was asked for, and play no part.",
    "failed_queries": "The engine failed on some queries, which are in no figure.",
    "queries_left_out": "A run and its query set hold different queries.",
    "not_explained": "The engine did not explain its scores for some queries, or cannot.",
    "fewer_queries": "The catalogue gave fewer known items, or fewer kinds of them, than were asked for.",
    "empty_text": "A query or document has no words to count.",
    "cut_short": "The answer shows only some of the engines, runs or points.",
    # Settings.
    "value_assumed": "A threshold or `dimensions` was not given, and was taken from the data.",
    "unknown_engine": "Nothing stored names this engine. Check its spelling.",
    "ignored_parameter": "A parameter has no effect here. Leave it out.",
    # Imports.
    "data_replaced": "Stored data was replaced or removed, perhaps by mistake. If so, undo the import.",
    "possible_copies": "Rows look like stored ones, and would count twice. If so, undo one of the imports.",
    "undated_reports": "Reports without a date count as today's. Give old ones their dates.",
    "beyond_retention": "Rows are too old to be kept. To keep them, raise `retention_days`.",
    "staff_grades": "Grades were taken as staff's, on the scale that the message gives.",
    "position_bias": "The judgements look like clicks, which favour the top ranks. Check their `origin`.",
    "layout_assumed": "The meaning of a column or field was inferred. Check the preview.",
    "misread_text": "Text may be garbled, or hold search syntax or HTML. Check the encoding or the analyzer.",
    "ignored_columns": "Some columns were not read. If one is needed, name it with `columns`.",
    "unread_values": "Some values were left out, and their rows kept.",
    "rows_left_out": "Some rows, records, tables or sheets were not read. Check that none is needed.",
    "incomplete_harvest": "The file is one page of several. Import the others too.",
    "empty_file": "The file has no rows.",
    "changed_since": "An undo leaves alone what was changed after the import.",
    "also_undone": "An undo takes a query set or its runs along.",
}
ROUGH_NOTES = frozenset({"few_queries", "query_effects_ignored", "mixed_engines"})


def is_rough(notes: Iterable[Note]) -> bool:
    return any(note.code in ROUGH_NOTES for note in notes)


class Cautioned(Output):
    notes: list[Note]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rough(self) -> bool:
        """Whether the intervals and tests may promise too much. A note says why."""
        return is_rough(self.notes)
