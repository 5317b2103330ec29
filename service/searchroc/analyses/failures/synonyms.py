"""The words that people search for and accepted records lack, with what those records say instead."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from statistics import mode

import numpy as np

from searchroc.analyses.cautions.selection import selection_notes
from searchroc.analyses.failures.answered import Catalogue, groups_of_rows, page_of_rows
from searchroc.analyses.failures.judged import SelectedReports
from searchroc.analyses.selection import select_all
from searchroc.descriptors.wordings import Speller, as_line, as_typed
from searchroc.reports.records import cursor_position, next_cursor
from searchroc.schemas.parameters import SynonymParams
from searchroc.schemas.ranking import Alternative, Synonym, SynonymExample, Synonyms
from searchroc.service import Service
from searchroc.stats.arrays import Ints
from searchroc.stats.sample import answers_in
from searchroc.storage import report_details
from searchroc.storage.report_details import LackedWords
from searchroc.storage.rows import ReportRow, unpack_content, unpack_descriptors
from searchroc.wording import counted

_MOST_ALTERNATIVES, _LONGEST_PHRASE = 3, 4
_LEAST_SHARE, _LEAST_LIFT = 1 / 3, 2
_MOSTLY = 0.75

_Key = tuple[frozenset[str], ...]


@dataclass(frozen=True)
class Evidence:
    """A report's descriptors."""

    query: frozenset[str]
    lacked: frozenset[str]
    unasked: frozenset[str]
    """The document's that the query does not have."""

    @classmethod
    def of(cls, row: ReportRow) -> "Evidence":
        query, document = (
            frozenset(unpack_descriptors(each)) for each in (row.query_descriptors, row.document_descriptors)
        )
        return cls(query, query - document, document - query)


def alternatives(word: str, records: list[ReportRow], others: list[Evidence], speller: Speller) -> list[Alternative]:
    """Phrases that are common in the `records` and rarer in the `others`, which were accepted for other words.

    A phrase whose initials are the word comes first, however common it is elsewhere: a special collection's subject
    is in nearly all its records.
    """
    fewest = max(ceil(_LEAST_SHARE * len(records)), min(2, len(records)))
    unasked = [Evidence.of(row).unasked for row in records]
    frequent = {each for each, count in Counter(each for some in unasked for each in some).items() if count >= fewest}
    spellings: dict[_Key, Counter[str]] = {}
    for row, own in zip(records, unasked, strict=True):
        if wanted := (own & frequent) - speller.function_words:
            for key, text in dict(_phrases(row, wanted, speller)).items():
                spellings.setdefault(key, Counter())[text] += 1
    counts = {key: texts.total() for key, texts in spellings.items() if texts.total() >= fewest}
    texts = {key: spellings[key].most_common(1)[0][0] for key in counts}

    def is_spelled_out(key: _Key) -> bool:
        return len(key) > 1 and "".join(part[0] for part in texts[key].split()).lower() == word.replace(".", "").lower()

    def stands_out(key: _Key) -> bool:
        elsewhere = max(sum(part <= each.unasked for each in others) for part in key) / max(1, len(others))
        return counts[key] / len(records) >= _LEAST_LIFT * elsewhere

    telling = set(filter(stands_out, counts))
    # A part gives way to a longer phrase that it mostly stands in.
    telling -= {part for key in telling for part in (key[1:], key[:-1]) if counts[key] >= _MOSTLY * counts.get(part, 0)}
    found: list[_Key] = []
    for key in sorted(counts, key=lambda key: (not is_spelled_out(key), -counts[key])):
        is_new = all(set(key).isdisjoint(earlier) for earlier in found)
        if is_new and (is_spelled_out(key) or key in telling):
            found.append(key)
        if len(found) == _MOST_ALTERNATIVES:
            break
    return [Alternative(phrase=texts[key], records=counts[key]) for key in found]


def _phrases(row: ReportRow, wanted: frozenset[str], speller: Speller) -> Iterator[tuple[_Key, str]]:
    """The document's runs of words that have only `wanted` descriptors."""
    for phrase in speller.phrases(unpack_content(row.document or "")):
        for start in range(len(phrase)):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(phrase)) + 1):
                if not frozenset() < phrase[end - 1][1] <= wanted:
                    break
                words, key = zip(*phrase[start:end], strict=True)
                yield key, " ".join(words)


EXAMINED, COMPARED = 20, 100
"""How many reports are read for each word, and how many to learn what records say anyway."""
_SPELLING_STEP = 3  # a word's spelling is taken from every third report
_FEWEST_QUERIES, _FEWEST_RECORDS = 2, 3  # for a rule that is not commented out


def synonyms(service: Service, name: str, params: SynonymParams) -> Synonyms:
    reports, first = SelectedReports.of(select_all(service, name, params)), cursor_position(params)
    selected, lacked = reports.selected, service.caught_up("lacked words", name, report_details.read_lacked_words)
    descriptors, (positions, words) = list(lacked.numbers), _in_selection(reports, lacked)
    costs = np.bincount(words, minlength=len(descriptors))
    examiner = _Examiner(reports)
    ignored = examiner.speller.function_words
    costs[[number for number, word in enumerate(descriptors) if word in ignored]] = 0
    total = int(np.count_nonzero(costs))
    end = min(first + params.limit, total)
    contenders = np.flatnonzero(costs >= np.sort(costs)[-end]).tolist() if first < end else []
    page = sorted(contenders, key=lambda number: (-costs[number], descriptors[number]))[first:end]

    on_page = np.flatnonzero(np.isin(np.arange(len(descriptors)), page)[words])
    lacking = [positions[on_page[words[on_page] == number]] for number in page]
    samples = groups_of_rows(selected, [_spread(reports.column("seq")[own], EXAMINED) for own in lacking])
    items = [
        examiner.synonym(descriptors[number], own, rows)
        for number, own, sample in zip(page, lacking, samples, strict=False)
        if (rows := [row for row in sample if row and row.document])
    ]
    cursor = next_cursor(first + len(samples), total)
    return Synonyms(**selected.echo(), total=total, items=items, next=cursor, notes=selection_notes(selected))


class _Examiner:
    def __init__(self, reports: SelectedReports) -> None:
        self._reports, self._catalogue = reports, Catalogue.of(reports.selected)
        self.speller = Speller(self._catalogue.space, reports.selected.snapshot.collection.analyzer)
        accepted = reports.selected.column("seq").compress(answers_in(reports.selected.column("query_slot")) == 1)
        self._accepted = [
            Evidence.of(row) for row in page_of_rows(reports.selected, _spread(accepted, COMPARED)) if row
        ]

    def synonym(self, descriptor: str, positions: Ints, rows: list[ReportRow]) -> Synonym:
        """`positions` are the reports that lack the word, and `rows` some of them."""
        selected, example = self._reports.selected, rows[0]
        queries = (unpack_content(row.query) for row in rows[::_SPELLING_STEP])
        word = mode(self.speller.spelled([descriptor], query)[0] for query in queries)
        records = list({row.document_id or row.document_descriptors: row for row in rows}.values())
        today = (Evidence.of(row) for row in self._catalogue.rescored(records) if row)
        others = [each for each in self._accepted if descriptor not in each.query]
        return Synonym(
            word=word,
            reports=len(positions),
            without_overlap=np.count_nonzero(selected.cells.a[selected.cell_indices[positions]] == 0),
            queries=len(np.unique(self._reports.queries(positions))),
            examined=len(records),
            mended=sum(descriptor not in each.lacked for each in today),
            instead=alternatives(word, records, others, self.speller),
            example=SynonymExample(
                query=as_line(as_typed(unpack_content(example.query))),
                query_id=example.query_id,
                document=as_line(unpack_content(example.document or "")),
                document_id=example.document_id,
                report_id=example.id,
            ),
        )


def _in_selection(reports: SelectedReports, lacked: LackedWords) -> tuple[Ints, Ints]:
    """For each word that a selected report lacks, the report's position and the word's number."""
    scored = reports.selected.summary.reports
    position_of_row = np.full(reports.details.columns.length + 1, -1, np.int32)
    position_of_row[reports.rows[:scored]] = np.arange(scored, dtype=np.int32)
    rows, found = reports.details.columns.find(lacked.seqs)
    positions = position_of_row.take(rows)
    found &= positions >= 0
    return positions[found], lacked.words[found]


def _spread(seqs: Ints, most: int) -> Ints:
    """Some of them, at even steps from the latest to the earliest."""
    places = np.linspace(len(seqs) - 1, 0, min(most, len(seqs))).round().astype(np.intp)
    return np.sort(seqs, kind="stable")[places]


def synonyms_file(answer: Synonyms) -> bytes:
    """In Solr's format, which Elasticsearch and OpenSearch read too."""
    return "".join(f"{line}\n" for line in _lines(answer)).encode()


def _lines(answer: Synonyms) -> Iterator[str]:
    yield f"# Possible synonyms for the collection {answer.collection}, the most costly first."
    yield "# Review every rule before use: words that occur together need not mean the same."
    yield "# A rule adds the words on its right to a search. One with little evidence is commented out."
    suggested = [item for item in answer.items if item.instead]
    for item in suggested:
        word, queries = _escaped(item.word), counted(item.queries, "query", "queries")
        yield f"\n# {word}: lacking in {counted(item.reports, 'accepted result')} of {queries}."
        for each in item.instead:
            yield f"# {each.records} of {counted(item.examined, 'record')} examined:"
            is_rule = each is item.instead[0] and _is_backed(item, suggested)
            yield f"{'' if is_rule else '# '}{word} => {word}, {_escaped(each.phrase)}"


def _is_backed(item: Synonym, suggested: list[Synonym]) -> bool:
    """A phrase goes to the costliest word that it is offered for; the others may only stand beside that word."""
    best = item.instead[0]
    rivals = (each for each in suggested if each is not item and each.instead[0].phrase.lower() == best.phrase.lower())
    has_evidence = item.queries >= _FEWEST_QUERIES and best.records >= max(_FEWEST_RECORDS, item.examined * 2 / 3)
    return has_evidence and all(each.reports < item.reports for each in rivals)


def _escaped(term: str) -> str:
    """A backslash makes the next character plain, so that no term is a separator or begins a comment."""
    return re.sub(r"[\\,=#]", r"\\\g<0>", " ".join(term.split()))
