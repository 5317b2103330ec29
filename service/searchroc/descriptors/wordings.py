"""When two texts are one query, and the way from descriptors back to the words that people wrote."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from searchroc.descriptors.analyzers import LANGUAGES
from searchroc.descriptors.space import Content, Space, is_vector
from searchroc.descriptors.unicode_rules import FUNCTION_WORDS

_LONGEST_NORMALIZED = 8_000  # no query of a set is longer, and normalizing is quadratic in a run of accents


def wording_of(query: str) -> str:
    """Apart from letter case, spacing and how Unicode encodes an accent. Signs and word order count."""
    spaced = " ".join(query.split())
    return (spaced if len(spaced) > _LONGEST_NORMALIZED else unicodedata.normalize("NFD", spaced)).casefold()


_PUNCTUATION = "\"'“”‘’«»()[]{}.,;:!?¿¡"
_WORDS_READ = 500  # of a longer text, the rest keeps its stems

Phrase = list[tuple[str, frozenset[str]]]
"""Words that no punctuation parts, each with its descriptors."""


def as_typed(content: Content) -> str:
    return content if isinstance(content, str) else " ".join(map(str, content))


def as_line(content: Content, longest: int = 500) -> str:
    text = content if isinstance(content, str) else ("" if is_vector(content) else "; ").join(map(str, content))
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"


class Speller:
    """With the analyzer `keyword`, a whole term is one word."""

    def __init__(self, space: Space, analyzer: str) -> None:
        self._by_terms = analyzer == "keyword"
        self.function_words = frozenset() if analyzer in LANGUAGES else FUNCTION_WORDS["english"]
        """Descriptors that say little. A language's analyzer has dropped its own."""
        self._describe = lru_cache(4096)(lambda word: frozenset(space.describe([word], "document", is_stored=True)))

    def phrases(self, content: Content) -> list[Phrase]:
        entries = [] if is_vector(content) else [content] if isinstance(content, str) else list(map(str, content))
        if self._by_terms:
            terms = content.split(";") if isinstance(content, str) else entries
            return [[(" ".join(term.split()), self._describe(term))] for term in terms[:_WORDS_READ]]
        words: list[str] = []  # an empty one is a break
        for chunk in " . ".join(entries).split(maxsplit=_WORDS_READ)[:_WORDS_READ]:
            word = chunk.strip(_PUNCTUATION)
            words += [""] * (chunk[0] in _PUNCTUATION) + [word] + [""] * (chunk[-1] in _PUNCTUATION)
        return [[(word, self._describe(word)) for word in run] for is_word, run in groupby(words, bool) if is_word]

    def spelled(self, descriptors: Iterable[str], content: Content) -> list[str]:
        """In the content's order. A descriptor that is only part of a word, as in Chinese, stands for itself."""
        wanted = set(descriptors)
        found: dict[str, str] = {}
        for phrase in self.phrases(content):
            for word, described in phrase:
                for descriptor in sorted(described & wanted):
                    found.setdefault(descriptor, word if len(described) == 1 else self._part(word, descriptor))
        return [*found.values(), *sorted(wanted - found.keys())]

    def _part(self, word: str, descriptor: str) -> str:
        parts = word.replace("/", "-").split("-")
        return next((part for part in parts if self._describe(part) == {descriptor}), descriptor)
