"""The rules that turn text into descriptors, applied alike to queries and documents."""

from collections.abc import Callable, Sequence
from functools import cache

import Stemmer

from searchroc.descriptors.folding import fold, words
from searchroc.descriptors.function_words import FUNCTION_WORDS
from searchroc.errors import InvalidInput, suggestion

Analyzer = Callable[[str | Sequence[str]], set[str]]

ANALYZER_NAMES = ("plain", "keyword", *Stemmer.algorithms())
_REMEMBERED_STEMS = 50_000


def _plain(text: str | Sequence[str]) -> set[str]:
    return set(words(text if isinstance(text, str) else " ".join(text)))


def _keyword(text: str | Sequence[str]) -> set[str]:
    terms = text.split(";") if isinstance(text, str) else text
    return {" ".join(fold(term).split()) for term in terms} - {""}


class _Stems(dict[str, str]):
    """Each word's stem; a function word's is empty."""

    def __init__(self, language: str, dropped: frozenset[str]) -> None:
        super().__init__()
        self._stem = Stemmer.Stemmer(language, 0).stemWord
        self._dropped = dropped

    def __missing__(self, word: str) -> str:
        stem: str = "" if word in self._dropped else self._stem(word)
        if len(self) >= _REMEMBERED_STEMS:
            self.clear()
        if len(word) <= 40:
            self[word] = stem
        return stem

    def analyze(self, text: str | Sequence[str]) -> set[str]:
        stems = set(map(self.__getitem__, words(text if isinstance(text, str) else " ".join(text))))
        stems.discard("")
        return stems


@cache
def find_analyzer(name: str, *, keep_function_words: bool = False) -> Analyzer:
    if name == "plain":
        return _plain
    if name == "keyword":
        return _keyword
    if name not in ANALYZER_NAMES:
        raise InvalidInput.at("analyzer", f"unknown analyzer {name!r}. {suggestion(name, ANALYZER_NAMES)}")
    return _Stems(name, frozenset() if keep_function_words else FUNCTION_WORDS.get(name, frozenset())).analyze
