"""Which records hold which words, in any field. It is read from the catalogue in one pass, and kept in memory.

Words are split more freely than descriptors are: this asks whether a reader's words are there, in any usual form.
"""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress, count
from operator import not_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json
from rapidfuzz import process
from rapidfuzz.distance import OSA

from searchroc.descriptors.analyzers import LANGUAGES, find_analyzer
from searchroc.descriptors.folding import lower_case, without_accents
from searchroc.descriptors.tokens import isbn_13, wanted_words, without_markup, words_in
from searchroc.descriptors.unicode_rules import FUNCTION_WORDS, stemmer_of
from searchroc.stats import arrays
from searchroc.stats.arrays import Ints
from searchroc.storage import bulk
from searchroc.storage.columns import Numbering

FIELDS = ("title", "keywords", "author", "isbn", "summary", "year")
AUTHOR, INITIAL = 1 << FIELDS.index("author"), 1 << len(FIELDS)
"""Bits of `Held`. The first letters of the authors' names are one more field."""
Held = NDArray[np.uint8]
"""For each record, a bit for each field that holds a word."""

_STRIDE = len(FIELDS) + 1
_ODD = 0x5851F42D4C957F2D  # multiplying by it mixes bits, and loses none
_DOT = b"\xfe"  # within U.S.A.; UTF-8 has no such byte
_INNER_DOT = re.compile(rb"\.(?<=\b[A-Za-z]\.)(?=[A-Za-z]\b)")
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "'+#")
_SPACED = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION)).lower()
_JOINT = re.compile(rb"['\xfe]|\xe2\x80\x99")
_TYPED_ISBN = re.compile(r"(?<![\w-])(?:isbn\W{0,2})?((?:97[89][- ]?)?(?:\d[- ]?){9}[\dx])(?![\w-])", re.IGNORECASE)
_ISBN_10 = re.compile(r"\d{9}[\dx]")
_FIRST_UNSPACED_SCRIPT = "\u0e00"


class Word(NamedTuple):
    spelling: str
    """In lower case, without accents."""
    is_needed: bool = True
    """A function word is not."""


class Chunks:
    """Numbers the distinct chunks between spaces. NumPy does it for many texts at once, far faster than a dict."""

    def __init__(self) -> None:
        self._numbering = Numbering()

    def __len__(self) -> int:
        return len(self._numbering)

    def read(self, texts: list[bytes], spaced: Callable[[bytes], bytes] = bytes) -> tuple[Ints, Ints, list[bytes]]:
        """Each chunk's text and number, and the chunks that are new. `spaced` may change bytes, but not their count."""
        joined = spaced(b" ".join([b"", *texts, b" " * 8]))
        edges = np.flatnonzero(np.diff(np.frombuffer(joined, np.uint8) == ord(" "))) + 1
        starts, ends, known = edges[::2].copy(), edges[1::2].copy(), len(self)
        keys = [_hashes(joined, starts[part], ends[part]) for part in arrays.blocks(len(starts) or 1)]
        self._numbering, numbers = self._numbering.number(np.concatenate(keys))
        example = np.empty(len(self) - known, np.int64)
        new = np.flatnonzero(numbers >= known)
        example[numbers[new] - known] = new
        counts = np.diff(starts.searchsorted(np.cumsum(np.fromiter(map(len, texts), np.int64) + 1)), prepend=0)
        return np.repeat(np.arange(len(texts)), counts), numbers, _cut(joined, starts[example], ends[example])


def _cut(text: bytes, starts: Ints, ends: Ints) -> list[bytes]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def _hashes(text: bytes, starts: Ints, ends: Ints) -> Ints:
    """A chunk of up to 16 bytes is its first and last 8, which are read as numbers."""
    eights, lengths = np.ndarray(len(text) - 7, "<i8", text, strides=1), ends - starts
    head, tails = (eights[starts] << 8 * (8 - lengths).clip(0)) * _ODD, eights[(ends - 8).clip(0)]
    keys = (head ^ head >> 32 & 0xFFFFFFFF) * _ODD + np.where(lengths > 8, tails + lengths * _ODD, lengths)
    long = np.flatnonzero(lengths > 16)
    keys[long] = list(map(hash, _cut(text, starts[long], ends[long])))
    return np.asarray(keys)


class Postings:
    """The places of each number. It takes `pairs` of the two, made by `packed`, and sorts them in place."""

    def __init__(self, pairs: "array[int]") -> None:
        (ordered := np.asarray(pairs)).sort()
        self._starts = ordered.searchsorted(np.arange((ordered.max(initial=0) >> 32) + 2) << 32)
        self._places = ordered.astype(np.int32)
        self.nbytes = self._starts.nbytes + self._places.nbytes

    @staticmethod
    def packed(numbers: Ints, places: Ints) -> Ints:
        return numbers.astype(np.int64) << 32 | places

    @property
    def counts(self) -> Ints:
        return np.diff(self._starts)

    def of(self, numbers: Iterable[int]) -> Ints:
        return np.concatenate(
            [self._places[:0], *(self._places[self._starts[n] : self._starts[n + 1]] for n in numbers)]
        )


def _spaced(text: bytes) -> bytes:
    return _INNER_DOT.sub(_DOT, text).translate(_SPACED)


def _texts(rows: Sequence[Sequence[Any]]) -> list[bytes]:
    """Each record's fields in turn."""
    texts: list[str] = []
    block = ",".join([f"[{content},{details or '{}'}]" for _, content, details in rows])
    for content, details in from_json(f"[{block}]", cache_strings="keys"):
        author, isbns = details.get("author", ""), " ".join(details.get("isbn", ())).replace("-", "")
        texts += content[0], " ".join(content[1:]), author, isbns, details.get("summary", "")
        texts += str(details.get("year", "")), " ".join([name[0] for name in author.split()])
    return list(map(str.encode, map(without_markup, texts) if "<" in block or "&" in block else texts))


def _letter_sets(spellings: Sequence[str], lengths: Ints) -> NDArray[np.uint32]:
    """A bit for each letter. One edit adds at most one bit, and clears at most one."""
    letters = np.frombuffer("".join(spellings).encode("utf-32-le"), np.uint32)
    return np.bitwise_or.reduceat(np.uint32(1) << letters % 32, np.cumsum(lengths) - lengths)


class WordIndex:
    """Of blocks of rows, each with a record's id, content and details. Records are numbered in that order."""

    def __init__(self, analyzer: str, blocks: Iterable[Sequence[Sequence[Any]]]) -> None:
        self._language = analyzer if analyzer in LANGUAGES else "english"
        self._stem = stemmer_of(self._language)
        self.ids: list[str] = []
        chunks, pairs, lengths = Chunks(), array("q"), array("q")
        stems, owners, spellings = array("q"), array("i"), list[str]()
        for rows in blocks:
            # A few records at a time stay in the processor's cache.
            texts = list(chain.from_iterable(map(_texts, bulk.chunks(rows, 100))))
            known = len(chunks)
            places, read, new = chunks.read(texts, _spaced)
            pairs.frombytes(Postings.packed(read, places + _STRIDE * len(self.ids)).tobytes())
            lengths.extend(np.bincount(places, minlength=_STRIDE * len(rows))[::_STRIDE].tolist())
            self.ids += [row[0] for row in rows]
            numbers, words = self._words_in(new, known)
            owners.extend(numbers)
            stems.extend([hash(word if word.isdigit() else self._stem(word)) for word in words])
            spellings += filter(str.isalpha, words)
        self.title_lengths, self._postings = np.asarray(lengths), Postings(pairs)
        order = np.argsort(stems)
        self._stems, self._owners = np.asarray(stems)[order], np.asarray(owners)[order]
        spellings.sort(key=len)
        self._spellings, self._lengths = np.array(spellings, object), np.fromiter(map(len, spellings), np.int64)
        self._letters = _letter_sets(spellings, self._lengths)
        self._first_letters = np.array(spellings, "U1").view(np.uint32)
        self.nbytes = self._postings.nbytes + 80 * len(self.ids) + 12 * len(stems) + 80 * len(spellings)

    def _words_in(self, chunks: list[bytes], first: int) -> tuple[list[int], list[str]]:
        """Each word's chunk, numbered from `first`, and its spelling. Nearly every chunk is its own spelling."""
        is_plain = [chunk.isalpha() or (chunk.isdigit() and len(chunk) != 10) for chunk in chunks]
        numbers, words = list(compress(count(first), is_plain)), list(map(bytes.decode, compress(chunks, is_plain)))
        for number, chunk in compress(enumerate(chunks, first), map(not_, is_plain)):
            # O'Brien and U.S.A. are found either way.
            found = {spelling for part in {chunk, *_JOINT.split(chunk)} for spelling in self._spelled(part)}
            numbers += [number] * len(found)
            words += found
        return numbers, words

    def _spelled(self, chunk: bytes) -> list[str]:
        if chunk.isalnum():
            word = chunk.decode()
            return [isbn_13(word) if len(word) == 10 and _ISBN_10.fullmatch(word) else word]
        text = chunk.replace(_DOT, b"").decode()
        is_one_word = text.isalpha() and max(text) < _FIRST_UNSPACED_SCRIPT
        words = [text] if is_one_word else words_in(text, self._language)
        return [spelling for word in words if (spelling := without_accents(lower_case(word, self._language)))]

    def words_of(self, query: str) -> list[Word]:
        text = _TYPED_ISBN.sub(lambda isbn: re.sub("[- ]", "", isbn[1]), wanted_words(query))
        dropped = FUNCTION_WORDS.get(self._language, frozenset())
        meant = find_analyzer(self._language)(text)  # it knows the A of "vitamin A", and the title "It"
        spellings = (spelling for chunk in _spaced(text.encode()).split() for spelling in self._spelled(chunk))
        return [Word(each, each not in dropped or self._stem(each) in meant) for each in spellings]

    def _places_of(self, spelling: str) -> Ints:
        stem = hash(spelling if spelling.isdigit() else self._stem(spelling))
        return self._postings.of(self._owners[slice(*self._stems.searchsorted([stem, stem + 1]))].tolist())

    def records_with(self, spelling: str) -> Ints:
        """A record's number is there once for each time that it has the word, in any form."""
        return self._places_of(spelling) // _STRIDE

    def held(self, spelling: str) -> Held:
        records, fields = np.divmod(self._places_of(spelling).astype(np.intp), _STRIDE)
        held = np.zeros(len(self.ids), np.uint8)
        np.bitwise_or.at(held, records, (1 << fields).astype(np.uint8))
        return held

    def near(self, spelling: str, edits: int) -> list[str]:
        """The words so many edits away. Swapping neighbouring letters is one. Two must spare the first letter."""
        first, last = self._lengths.searchsorted([len(spelling) - edits, len(spelling) + edits + 1])
        own, letters = _letter_sets([spelling], np.array([len(spelling)]))[0], self._letters[first:last]
        if edits > 1:
            at = np.flatnonzero(self._first_letters[first:last] == ord(spelling[0]))
        else:
            at = np.flatnonzero(np.bitwise_count(letters ^ own) <= 2)
        at = at[np.maximum(np.bitwise_count(letters[at] & ~own), np.bitwise_count(own & ~letters[at])) <= edits]
        choices = self._spellings[first + at].tolist()
        found = process.extract(spelling, choices, scorer=OSA.distance, score_cutoff=edits, limit=None)
        return sorted({word for word, distance, _ in found if distance == edits})
