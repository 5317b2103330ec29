"""Makes the spellings of one word equal, as Lucene's ICU folding does, or more simply for `plain` and `keyword`.

Unlike Lucene it keeps the marks that make another letter and that readers do type: those of Japanese, Thai
and the scripts of India, and the breve of Cyrillic й.
"""

import unicodedata
from collections.abc import Callable
from itertools import groupby
from typing import TypeVar

from anyascii import anyascii

Key = TypeVar("Key")
Value = TypeVar("Value")

_MOST_ENTRIES = 100_000
_LONGEST_KEY = 40


class Memo(dict[Key, Value]):
    def __init__(self, rule: Callable[[Key], Value]) -> None:
        super().__init__()
        self._rule = rule

    def __missing__(self, key: Key) -> Value:
        value = self._rule(key)
        if len(self) >= _MOST_ENTRIES:
            self.clear()
        if not isinstance(key, str) or len(key) <= _LONGEST_KEY:
            self[key] = value
        return value


def translation(rule: Callable[[str], str]) -> Memo[int, str]:
    """A table for str.translate that is filled as characters are met."""
    return Memo(lambda code: rule(chr(code)))


_OPTIONAL_MARKS = ("COMBINING", "HEBREW", "ARABIC", "SYRIAC", "VARIATION")
_KANA_MARKS = "\u3099\u309a"
_TATWEEL = "\u0640"
_ZERO_WIDTH_SPACE = "\u200b"
_SIGNS = {"♯": "#", "♭": "♭", "＃": "#", "＋": "+", "״": '"', **dict.fromkeys("’‘ʼ´`׳", "'")}
# Arabic's final t and y are typed with and without their dots, and a Persian keyboard has its own y and k.
_OWN_FORMS = {"й": "й", "ة": "ه", "ى": "ي", "ی": "ي", "ک": "ك"}
_LONGEST_COMPOSED = 500


def _standard_character(character: str) -> str:
    category = unicodedata.category(character)
    if character in _SIGNS:
        return _SIGNS[character]
    if category == "Pd":
        return "-"
    # Before normalizing, or ™ would join its word as the letters "tm".
    if character == _ZERO_WIDTH_SPACE or (category[0] == "S" and not character.isascii()):
        return " "
    if category == "Cf" or character == _TATWEEL:  # soft hyphens, joiners and marks of direction
        return ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    # Thai and Lao ำ would fall into two characters, which the dictionary of words does not know.
    return character if character in "ำຳ" else unicodedata.normalize("NFKC", character)


def _bare_part(part: str) -> str:
    name, category = unicodedata.name(part, ""), unicodedata.category(part)
    is_optional_mark = category in ("Mn", "Me") and name.startswith(_OPTIONAL_MARKS) and part not in _KANA_MARKS
    # Modifier letters are romanisation's alif, ayn, and soft and hard signs.
    if is_optional_mark or name.startswith("MODIFIER LETTER"):
        return ""
    if name.startswith("LATIN"):
        return "".join(filter(str.isalnum, anyascii(part).lower()))
    return part


def _bare_character(character: str) -> str:
    if character in _OWN_FORMS:
        return _OWN_FORMS[character]
    return "".join(map(_bare_part, unicodedata.normalize("NFD", character.casefold())))


_STANDARD, _BARE = translation(_standard_character), translation(_bare_character)


def standardized(text: str) -> str:
    """With one form of each letter, digit, dash and apostrophe. Case and accents stay."""
    return text.translate(_STANDARD)


def composed(word: str) -> str:
    # Normalizing takes quadratic time over a long run of marks, and no real word is so long.
    return unicodedata.normalize("NFC", word) if len(word) <= _LONGEST_COMPOSED else word


def lower_case(word: str, language: str | None) -> str:
    word = composed(word)
    if language == "turkish":
        word = word.replace("I", "ı")
    return word.replace("İ", "i").lower()


def without_accents(word: str) -> str:
    """Of a word in lower case."""
    return word if word.isascii() else composed(word.translate(_BARE))


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    # Before decomposing, or ™ would join its word as the letters "tm". C++ and $ keep their signs.
    if category[0] == "S" and not character.isascii():
        return " "
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return "".join(part for part in decomposed if not "\u0300" <= part <= "\u036f")


_FOLDED = translation(_fold_character)
_WORD_CHARACTERS = translation(lambda each: each if unicodedata.category(each)[0] in "LNM" else " ")
_ASCII_WORDS = bytes(ord(chr(code).lower() if chr(code).isalnum() else " ") for code in range(128)) + bytes(128)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    folded = text.translate(_FOLDED)
    if unicodedata.is_normalized("NFKD", folded):
        return folded
    # The remaining marks go in canonical order. `normalize` would take quadratic time over a long run of them.
    runs = groupby(folded, key=lambda each: unicodedata.combining(each) > 0)
    return "".join(mark for _, run in runs for mark in sorted(run, key=unicodedata.combining))


def words(text: str) -> list[str]:
    """Folded runs of letters, digits and marks."""
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return fold(text).translate(_WORD_CHARACTERS).split()
