"""Making a set of known-item queries: sample records, ask for each, and find every record that fits."""

import heapq
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import chain, islice, zip_longest

from sqlalchemy import Connection

from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.descriptors.tokens import isbn_13
from searchroc.descriptors.wordings import wording_of
from searchroc.errors import InvalidInput
from searchroc.evaluation.known_items import kinds as habits
from searchroc.evaluation.known_items.kinds import KINDS, Draft, Item, plain_words
from searchroc.evaluation.query_sets import save_made_set
from searchroc.formats.catalogue import without_sorting_marks
from searchroc.imports.undo import KNOWN_ITEMS
from searchroc.schemas.base import Note
from searchroc.schemas.query_sets import KnownItemOptions, MadeQuerySet
from searchroc.service import Service
from searchroc.storage import collections, documents
from searchroc.storage.documents import Citation
from searchroc.storage.query_sets import QueryRow
from searchroc.wording import counted

MOST_FITTING = 100  # a query that more records fit, such as "Annual report", asks for no one item
LONGEST_TITLE = 500


@dataclass(slots=True)
class _Node:
    """A tree of the queries' titles, a word to a level. Most records leave it at their first or second word."""

    children: dict[str, "_Node"] = field(default_factory=dict)
    drafts: list[Draft] = field(default_factory=list)


def fill_wanted(drafts: Iterable[Draft], catalogue: Iterable[Citation]) -> None:
    """A list stops growing once it is longer than `MOST_FITTING`."""
    root, by_isbn = _Node(), dict[str, list[Draft]]()
    for draft in drafts:
        if draft.isbn:
            by_isbn.setdefault(draft.isbn, []).append(draft)
        for title in draft.titles:
            node = root
            for word in habits.title_words(title):
                node = node.children.setdefault(word, _Node())
            node.drafts.append(draft)
    for record in catalogue:
        for draft in _fitted_by_title(root, record):
            _want(draft, record.id)
        for written in record.isbns:
            if isbn := habits.bare_isbn(written):
                for draft in by_isbn.get(isbn_13(isbn), ()):
                    _want(draft, record.id)


def _want(draft: Draft, document_id: str) -> None:
    if len(draft.wanted) <= MOST_FITTING and draft.wanted[-1:] != [document_id]:
        draft.wanted.append(document_id)


def _fitted_by_title(root: _Node, record: Citation) -> Iterator[Draft]:
    title = record.title[: 2 * LONGEST_TITLE]
    words = habits.title_words(title)
    for start in [at for at, word in enumerate(words) if word in root.children]:
        node = root
        for length, word in enumerate(words[start:], 1):
            if word not in node.children:
                break
            node = node.children[word]
            for draft in node.drafts:
                if len(draft.wanted) > MOST_FITTING or (start and not draft.anywhere):
                    continue
                is_open = draft.anywhere or draft.may_continue
                fits = is_open or length in (len(words), len(habits.title_words(habits.main_title(title))))
                if fits and draft.author_words.issubset(habits.plain_words(record.author[: 10 * LONGEST_TITLE])):
                    yield draft


_FEWEST_SAMPLED = 5_000  # enough to find the records of a kind that only one in a hundred allows


def make_known_items(
    service: Service, name: str, set_name: str, options: KnownItemOptions, caller: Caller = LOCAL_OPERATOR
) -> MadeQuerySet:
    """The same catalogue gives the same queries."""
    with service.database.reading() as connection:
        collection = collections.find(connection, name)
        if not collection.document_count:
            raise InvalidInput(
                f"collection {name!r} has no catalogue to make queries from; "
                "load one with `searchroc import-documents` first"
            )
        # Spare ones take the place of those that turn out to fit too many records.
        spare_size = 2 * options.size + 100
        items = _sample(connection, collection.id, max(spare_size, _FEWEST_SAMPLED))
        drafts = list(islice(_drafts(items), spare_size))
        fill_wanted((draft for _, _, draft in drafts), documents.all_citations(connection, collection.id))
    usable = [(kind, item, draft) for kind, item, draft in drafts if 0 < len(draft.wanted) <= MOST_FITTING]
    if not (chosen := usable[: options.size]):
        raise InvalidInput(
            f"no query can be made from the catalogue of {name!r}: its records have no titles or ISBNs "
            "that tell them apart. Check which fields were read when it was imported"
        )
    queries = [QueryRow(draft.query, None, None, sorted(draft.wanted), kind) for kind, _, draft in chosen]
    notes = _notes(queries, options.size, records=len({item.chance for _, item, _ in chosen}))
    return save_made_set(service, name, set_name, queries, notes, options, caller, format=KNOWN_ITEMS)


def _chance(document_id: str) -> int:
    return int.from_bytes(blake2b(document_id.encode(), digest_size=8, person=b"known items").digest())


def _sample(connection: Connection, collection_id: int, size: int) -> list[Item]:
    """The records with the lowest hashes, so a catalogue that has grown gives much the same sample."""
    ids = heapq.nsmallest(size, documents.all_ids(connection, collection_id), key=_chance)
    records = list(documents.citations_of(connection, collection_id, ids))
    frequencies = Counter(word for record in records for word in plain_words(record.title[:LONGEST_TITLE]))
    return sorted((_as_item(record, frequencies) for record in records), key=lambda item: item.chance)


def _as_item(record: Citation, frequencies: Counter[str]) -> Item:
    def as_typed(text: str) -> str:
        return " ".join(unicodedata.normalize("NFC", without_sorting_marks(text[:LONGEST_TITLE])).split())

    title = as_typed(record.title).rstrip(" /:;=,")  # cataloguing rules end a title with the next field's sign
    is_askable = len(record.title) <= LONGEST_TITLE and plain_words(title)
    return Item(title if is_askable else "", as_typed(record.author), record.isbns, _chance(record.id), frequencies)


def _drafts(items: list[Item]) -> Iterator[tuple[str, Item, Draft]]:
    """The kinds take turns. A record is asked for a second time only when no other is left."""
    wordings: set[str] = set()
    asked: set[int] = set()

    def of_kind(kind: str, *, again: bool) -> Iterator[tuple[str, Item, Draft]]:
        for item in items:
            draft = KINDS[kind].draft(item) if again or item.chance not in asked else None
            if draft and draft.query and (wording := wording_of(draft.query)) not in wordings:
                wordings.add(wording)
                asked.add(item.chance)
                yield kind, item, draft

    for again in (False, True):
        yield from filter(None, chain.from_iterable(zip_longest(*(of_kind(kind, again=again) for kind in KINDS))))


def _notes(queries: list[QueryRow], size: int, records: int) -> list[Note]:
    notes = []
    made = Counter(query.kind for query in queries)
    if size >= len(KINDS) and (missing := [kind for kind in KINDS if not made[kind]]):
        lacks = "; ".join(f"`{kind}`, which needs {KINDS[kind].needs}" for kind in missing)
        notes.append(Note(code="fewer_queries", message=f"The sampled records gave no query of these kinds: {lacks}."))
    if len(queries) < size:
        message = f"The catalogue gives only {counted(len(queries), 'query', 'queries')}, not {size:,}."
        notes.append(Note(code="fewer_queries", message=message))
    if records < len(queries):
        message = (
            f"The {len(queries):,} queries ask for only {counted(records, 'record')}, some in several ways. "
            "Such queries tend to fail together, so the intervals of a run's figures may be too narrow."
        )
        notes.append(Note(code="fewer_queries", message=message))
    return notes
