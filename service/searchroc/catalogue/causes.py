"""What the catalogue can tell about a query: which records have its words, and why an engine finds none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np
from sqlalchemy import Connection

from searchroc.catalogue.words import AUTHOR, FIELDS, INITIAL, Held, Word, WordIndex
from searchroc.descriptors.tokens import has_wildcard_or_range
from searchroc.errors import InvalidInput
from searchroc.schemas.base import Note
from searchroc.schemas.documents import Diagnosis, Matches, MatchParams, RecordMatch
from searchroc.service import Service
from searchroc.stats.arrays import Bools, Ints
from searchroc.storage import collections, documents
from searchroc.storage.rows import CollectionRow

NO_CATALOGUE = Note(code="missing_records", message="No cause can be given without the catalogue. Import it first.")

RECORDS_SHOWN = 3
_MOST_WORDS, _MOST_REMEMBERED = 100, 20_000
_MOST_TYPOS, _SPELLINGS_TRIED = 2, 3
_SHORTEST_ALONE, _SHORTEST_KNOWN, _SHORTEST_WITH_TWO_EDITS = 4, 5, 9
_INITIALS = re.compile(r"[^\W\d]{1,2}|[b-df-hj-np-tv-xz]{3}")
_ASKING_FOR_AN_AUTHOR = re.compile("authors?|books?|novels?|titles|works|writer|writings|written|latest|newest")
# A catalogue's words do not say which edition or format it holds, so they cannot show that one is lacking.
_ABOUT_THE_COPY = re.compile(
    r"( (\d+(st|nd|rd|th)?|first|second|third|fourth|fifth|latest|new|revised) (ed|edn|edition)"
    r"| \d\d?e| edition| pdf| e ?books?| paperback| hardback| hardcover| full text)$"
)
_MAIN_TITLE = re.compile(r"[^:/;(]*")
_FEWEST_NEAR, _HELD_FOR_EACH_LACKED = 4, 3  # words
# By a word's `Held` bits. One more word outweighs any field; then titles and authors count most, then subjects.
_WEIGHTS = np.array([0, *(1000 + (4 if bits & (1 | AUTHOR) else bits & 2) for bits in range(1, INITIAL))])


@dataclass(frozen=True)
class _Kept:
    version: tuple[int, ...]
    index: WordIndex
    diagnoses: dict[str, Diagnosis] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        return self.index.nbytes + 3_000 * len(self.diagnoses)


@dataclass(frozen=True)
class Catalogue:
    """Within one transaction."""

    service: Service
    connection: Connection
    collection: CollectionRow

    def _kept(self) -> _Kept:
        collection = self.collection
        version = (collection.id, collection.space_revision, collection.catalogue_revision)

        def update(old: _Kept | None) -> _Kept:
            if old and old.version == version:
                return old
            return _Kept(version, WordIndex(collection.analyzer, documents.all_rows(self.connection, collection.id)))

        return self.service.cache.refresh(("words", collection.name), update)

    def search(self, query: str, limit: int, among: Sequence[str] | None = None) -> list[RecordMatch]:
        """The records with most of the words. Those that it must be `among` are given even if they have none."""
        if among is None:
            index = self._kept().index
        else:
            index = WordIndex(self.collection.analyzer, documents.rows_of(self.connection, self.collection.id, among))
        return self._best(index, _held(index, index.words_of(query)), int(among is None), limit)

    def diagnose(self, query: str) -> Diagnosis:
        """Why an engine finds nothing for it. The answer is shared: do not change it."""
        kept = self._kept()
        if (diagnosis := kept.diagnoses.get(query)) is None:
            if len(kept.diagnoses) >= _MOST_REMEMBERED:
                kept.diagnoses.clear()
            diagnosis = kept.diagnoses[query] = self._diagnose(kept.index, query)
        return diagnosis

    def _diagnose(self, index: WordIndex, query: str) -> Diagnosis:
        held = _held(index, words := index.words_of(query))
        if not held or len(words) > _MOST_WORDS or has_wildcard_or_range(query) or " OR " in query:
            return Diagnosis()

        def with_all(held: dict[str, Held]) -> list[RecordMatch]:
            return self._best(index, held, len(held), RECORDS_SHOWN)

        if records := with_all(held):
            return Diagnosis(cause="missed", records=records)
        if (of_the_work := _without_edition(words)) != words:
            held = _held(index, words := of_the_work)
            if records := with_all(held):
                return Diagnosis(cause="missed", records=records)
        for corrected in _corrections(index, words, held):
            if records := with_all(_held(index, corrected)):
                text = " ".join(word.spelling for word in corrected)
                return Diagnosis(cause="misspelt", corrected=text, records=records)
        if records := with_all(_as_a_name(index, held)):
            return Diagnosis(cause="missed", records=records)
        # An initial alone names nobody.
        is_named = _any(index, [bits & AUTHOR for each, bits in held.items() if not _INITIALS.fullmatch(each)])
        nearest = self._best(index, held, len(held) // 2 + 1, RECORDS_SHOWN)
        by_the_author = self._best(index, held, 1, RECORDS_SHOWN, among=is_named)
        near = {each.id: each for each in nearest + by_the_author if _comes_near(index, each)}
        if near:
            return Diagnosis(cause="missed", records=list(near.values())[:RECORDS_SHOWN])
        unknown = [spelling for spelling, bits in held.items() if not bits.any()]
        return Diagnosis(cause="not_in_catalogue", unknown_words=unknown, records=(nearest or by_the_author)[:1])

    def _best(
        self, index: WordIndex, held: dict[str, Held], fewest_words: int, limit: int, among: Bools | bool = True
    ) -> list[RecordMatch]:
        counts = sum(((bits > 0).view(np.uint8) for bits in held.values()), np.zeros(len(index.ids), np.uint8))
        if not len(found := np.flatnonzero((counts >= fewest_words) & among)):
            return []
        weights = sum((_WEIGHTS[bits[found]] for bits in held.values()), np.zeros(len(found)))
        best = found[np.lexsort((index.title_lengths[found], -weights))[:limit]]
        records = documents.records(self.connection, self.collection.id, [index.ids[at] for at in best])
        return [
            RecordMatch(
                **dict(records[index.ids[at]]),
                fields={
                    name: words
                    for bit, name in enumerate(FIELDS)
                    if (words := [word for word, bits in held.items() if bits[at] >> bit & 1])
                },
                missing=[word for word, bits in held.items() if not bits[at]],
            )
            for at in best
        ]


def check_cause(cause: str | None, show: str) -> None:
    if cause and show != "empty":
        raise InvalidInput.at("cause", "only queries that found nothing have one; give `show=empty` too")


def find_matches(service: Service, name: str, params: MatchParams) -> Matches:
    with service.database.reading() as connection:
        catalogue = Catalogue(service, connection, collections.find(connection, name))
        is_empty = not catalogue.collection.document_count
        # A record's id finds it too.
        items = catalogue.search(params.query, 1, [params.id or params.query])
        if params.id is None:
            items = (items + catalogue.search(params.query, params.limit))[: params.limit]
        diagnosis = None if params.id or is_empty else catalogue.diagnose(params.query)
    items = list({item.id: item for item in items}.values())
    return Matches(collection=name, items=items, diagnosis=diagnosis, notes=[NO_CATALOGUE] if is_empty else [])


def _held(index: WordIndex, words: list[Word]) -> dict[str, Held]:
    """For each needed word. Beside an author's name, initials stand for any forename that starts alike."""
    needed = [word.spelling for word in words if word.is_needed][:_MOST_WORDS]
    held = {spelling: index.held(spelling) & np.uint8(INITIAL - 1) for spelling in needed}
    if initials := list(filter(_INITIALS.fullmatch, held)):
        is_named = _any(index, [held[each] & AUTHOR for each in held if each not in initials])
        # A record may give only the first of J. R. R.
        has_initial = _any(index, [index.held(each[0]) & INITIAL for each in initials])
        for each in initials:
            held[each][is_named & has_initial] |= AUTHOR
    return held


def _any(index: WordIndex, flags: Sequence[Ints]) -> Bools:
    return np.asarray(np.logical_or.reduce([np.zeros(len(index.ids), bool), *flags]))


def _as_a_name(index: WordIndex, held: dict[str, Held]) -> dict[str, Held]:
    """The words in the author's field alone, where "Joanne Rowling books" is "Rowling, J. K."."""
    names = {each: bits & np.uint8(AUTHOR) for each, bits in held.items() if not _ASKING_FOR_AN_AUTHOR.fullmatch(each)}
    is_named = _any(index, [bits for each, bits in names.items() if not _INITIALS.fullmatch(each)])
    for each, bits in names.items() if is_named.any() and len(names) > 1 else ():
        if bits.any() or not (held[each] & 3).any():  # a word that only titles and subjects have is no forename
            bits[is_named & (index.held(each[0]) & AUTHOR > 0)] = AUTHOR
    return names or held


def _without_edition(words: list[Word]) -> list[Word]:
    """Without an ending such as "2nd edition pdf"."""
    text = " ".join(word.spelling for word in words)
    while ending := _ABOUT_THE_COPY.search(text):
        text = text[: ending.start()]
    kept = words[: text.count(" ") + 1]
    return kept if any(word.is_needed for word in kept) else words


def _comes_near(index: WordIndex, record: RecordMatch) -> bool:
    """Whether the query names the record's author and whole title, or is long and nearly all in the record."""
    title = {word.spelling for word in index.words_of(_MAIN_TITLE.findall(record.title)[0]) if word.is_needed}
    in_title, in_author = (set(record.fields.get(name, ())) for name in ("title", "author"))
    if title and title <= in_title and in_author - title:
        return True
    # A long name must not make all of an author's books come near.
    found = {word for name, words in record.fields.items() if name != "author" for word in words}
    return len(found) >= max(_FEWEST_NEAR, _HELD_FOR_EACH_LACKED * len(record.missing))


def _corrections(index: WordIndex, words: list[Word], held: dict[str, Held]) -> Iterator[list[Word]]:
    """The query with one or two words mended, the smallest changes first."""
    unknown = [spelling for spelling, bits in held.items() if not bits.any()]
    for at, (first, second) in enumerate(pairwise(words)):
        if len(index.records_with(joined := first.spelling + second.spelling)):
            yield [*words[:at], Word(joined), *words[at + 2 :]]
    # A typo may give another word, but only one is taken to have done so.
    full = [each for each in unknown if not _INITIALS.fullmatch(each)]
    suspects = [full] if full else [[each] for each in held if each in unknown or len(each) >= _SHORTEST_KNOWN]
    for typos in suspects:
        others = [bits > 0 for each, bits in held.items() if each not in typos and not _INITIALS.fullmatch(each)]
        possible = np.logical_and.reduce([np.ones(len(index.ids), bool), *others])
        if len(typos) > _MOST_TYPOS or not possible.any():
            continue
        for chosen in product(*(_spellings(index, typo, possible, len(others)) for typo in typos)):
            mended = dict(zip(typos, chosen, strict=True))
            yield [Word(each, word.is_needed) for word in words for each in mended.get(word.spelling, word[:1])]


def _spellings(index: WordIndex, typo: str, possible: Bools, other_words: int) -> list[tuple[str, ...]]:
    """What it may stand for in the `possible` records, the commonest first: a near word, or two without their space."""
    # A short word is near too many others, unless the rest of the query narrows them down.
    if not typo.isalpha() or len(typo) < max(2, _SHORTEST_ALONE - other_words):
        return []
    uses = len(index.records_with(typo))

    def near(edits: int) -> list[tuple[str, ...]]:
        found = {word: index.records_with(word) for word in index.near(typo, edits)}
        fitting = {word: np.count_nonzero(possible[at]) for word, at in found.items() if len(at) > uses}
        return [(word,) for word in sorted(filter(fitting.get, fitting), key=lambda word: -fitting[word])]

    halves = [(typo[:at], typo[at:]) for at in range(3, min(len(typo) - 2, 30))]
    split = [pair for pair in halves if all(possible[index.records_with(each)].any() for each in pair)]
    found = near(1) or (near(2) if len(typo) >= _SHORTEST_WITH_TWO_EDITS and not uses else [])
    return [*found[:_SPELLINGS_TRIED], *split]
