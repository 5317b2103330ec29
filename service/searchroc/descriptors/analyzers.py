"""The rules that turn text into descriptors, applied alike to queries and documents."""

from collections.abc import Callable, Sequence
from functools import cache

import Stemmer

from searchroc.descriptors.memo import Memo
from searchroc.descriptors.plain import fold, words
from searchroc.descriptors.unicode_rules import FUNCTION_WORDS, UnicodeAnalyzer
from searchroc.errors import InvalidInput, suggestion

Analyzer = Callable[[str | Sequence[str]], set[str]]

LANGUAGES = tuple(Stemmer.algorithms())
ANALYZER_NAMES = ("unicode", "plain", "keyword", *LANGUAGES)
# A language builds on `plain` in version 1, and on `unicode` in version 2. A collection keeps its version.
FIRST_VERSION, NEWEST_VERSION = 1, 2


def _plain(text: str | Sequence[str]) -> set[str]:
    return set(words(text if isinstance(text, str) else " ".join(text)))


def _keyword(text: str | Sequence[str]) -> set[str]:
    terms = text.split(";") if isinstance(text, str) else text
    return {" ".join(fold(term).split()) for term in terms} - {""}


def _plain_then_stemmed(language: str, dropped: frozenset[str]) -> Analyzer:
    stem = Stemmer.Stemmer(language, 0).stemWord
    stems: Memo[str, str] = Memo(lambda word: "" if word in dropped else stem(word))
    return lambda text: set(map(stems.__getitem__, _plain(text))) - {""}


def builds_on_unicode(name: str, version: int) -> bool:
    return name == "unicode" or (name in LANGUAGES and version > FIRST_VERSION)


@cache
def find_analyzer(name: str, version: int = NEWEST_VERSION, *, keep_function_words: bool = False) -> Analyzer:
    if name not in ANALYZER_NAMES:
        raise InvalidInput.at("analyzer", f"unknown analyzer {name!r}. {suggestion(name, ANALYZER_NAMES)}")
    dropped = frozenset() if keep_function_words else FUNCTION_WORDS.get(name, frozenset())
    if builds_on_unicode(name, version):
        return UnicodeAnalyzer(name if name in LANGUAGES else None, dropped)
    return {"plain": _plain, "keyword": _keyword}.get(name) or _plain_then_stemmed(name, dropped)
