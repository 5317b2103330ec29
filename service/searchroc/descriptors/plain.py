"""Words and folding for `plain` and `keyword`."""

import unicodedata
from itertools import groupby

from searchroc.descriptors.memo import translation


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
