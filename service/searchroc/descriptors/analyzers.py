"""The rules that turn text into descriptors, applied alike to queries and documents."""

import unicodedata
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version

import Stemmer

from searchroc.descriptors.folding import fold, words
from searchroc.descriptors.unicode_rules import FUNCTION_WORDS, UnicodeAnalyzer
from searchroc.errors import InvalidInput, suggestion

Analyzer = Callable[[str | Sequence[str]], set[str]]

LANGUAGES = tuple(Stemmer.algorithms())
ANALYZER_NAMES = ("unicode", "plain", "keyword", *LANGUAGES)

_RULES_REVISION = 3  # raise it with any change in this package that gives some text other descriptors
RULES = (
    f"rules {_RULES_REVISION}, PyStemmer {version('pystemmer')}, icu4py {version('icu4py')}, "
    f"Unicode {unicodedata.unidata_version}"
)
"""All that descriptors depend on. A collection that was analyzed under others is reanalyzed when the service starts."""
RULES_STAMP = zlib.crc32(RULES.encode()) >> 1  # fits a signed 32-bit column


def _plain(text: str | Sequence[str]) -> set[str]:
    return set(words(text if isinstance(text, str) else " ".join(text)))


def _keyword(text: str | Sequence[str]) -> set[str]:
    terms = text.split(";") if isinstance(text, str) else text
    return {" ".join(fold(term).split()) for term in terms} - {""}


def builds_on_unicode(name: str) -> bool:
    return name == "unicode" or name in LANGUAGES


@cache
def find_analyzer(name: str, *, keep_function_words: bool = False) -> Analyzer:
    if name not in ANALYZER_NAMES:
        raise InvalidInput.at("analyzer", f"unknown analyzer {name!r}. {suggestion(name, ANALYZER_NAMES)}")
    if not builds_on_unicode(name):
        return _plain if name == "plain" else _keyword
    dropped = frozenset() if keep_function_words else FUNCTION_WORDS.get(name, frozenset())
    return UnicodeAnalyzer(name if name in LANGUAGES else None, dropped)
