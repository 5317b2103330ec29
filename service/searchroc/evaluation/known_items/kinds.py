"""The six ways to ask for a record, as readers type them, and what another record needs to fit the same query."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from searchroc.descriptors.tokens import isbn_13

# Letters that Unicode does not build from a plain one and an accent, and the signs of romanised titles.
_PLAIN_LETTERS = {
    **dict(zip("øłđðħŧıё", "olddhtiе", strict=True)),
    **{"æ": "ae", "œ": "oe", "ß": "ss", "þ": "th"},
    **dict.fromkeys("\u02b9\u02ba\u02bb\u02bc\u02be\u02bf\u0640", ""),
}
# Accents, ties, and the vowel points of Hebrew and Arabic. Other scripts' marks are part of the spelling.
_OPTIONAL_MARK = re.compile("[\u0300-\u036f\ufe20-\ufe2f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]")
_APOSTROPHE_IN_ENDING = re.compile(r"(?<=\w)['\u2019](?=\w\w?\b)")
_FINAL_SIGMA = re.compile(r"\u03c3\b")
_LOOSE_SIGNS = re.compile(r"(?<![^ ])[+#]+")
_ASCII_TYPED = bytes(ord(each.lower() if each.isalnum() or each in "+#" else " ") for each in map(chr, range(256)))
_SUBTITLE = re.compile(r"\s[:;/=]\s|[:;]\s|\s(?:--?|[\u2013\u2014])\s|[\uff1a\u2014]")
_ARTICLES = frozenset(["the", "a", "an", "el", "la", "los", "las", "le", "les", "l", "il", "der", "die", "das"])
_ISBN = re.compile(r"97[89]\d{10}|\d{9}[\dX]", re.ASCII)
_TELLING_LETTERS = 4  # in most languages, shorter words are the likes of "of" and "und"
_TELLING_WORDS = 3
_COMMON = 50  # a word of so many sampled titles seldom brings one of them into the top ten by itself
_BETWEEN_WORDS = re.compile(r'[\s\-\u2013\u2014/:;,.=!?()\[\]"]+')
_TYPO_LETTERS = 5  # engines forgive no slip in a shorter word


@cache
def _typed(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] not in "LMN":
        if category == "Cf":  # invisible; Persian and Indic spelling need the two joiners
            return character if character in "\u200c\u200d" else ""
        return character if character in "+#" else " "
    lower = character.lower()
    # In Cyrillic a mark makes another letter.
    letters = lower if "\u0400" <= lower <= "\u052f" else unicodedata.normalize("NFKD", lower).lower()
    plain = "".join(_PLAIN_LETTERS.get(each, each) for each in _OPTIONAL_MARK.sub("", letters))
    is_changed = plain != letters or letters.isascii()
    return unicodedata.normalize("NFC", plain) if is_changed else lower


def plain_words(text: str) -> list[str]:
    """In lower case, without accents or punctuation. C++ and C# keep their signs."""
    text = unicodedata.normalize("NFC", text)
    if "'" in text or "\u2019" in text:
        text = _APOSTROPHE_IN_ENDING.sub("", text)
    if text.isascii():
        typed = text.encode().translate(_ASCII_TYPED).decode()
    else:
        typed = _FINAL_SIGMA.sub("ς", "".join(map(_typed, text)))
    return (_LOOSE_SIGNS.sub("", typed) if "+" in typed or "#" in typed else typed).split()


def title_words(title: str) -> list[str]:
    """What two editions' titles must share to be the same."""
    words = plain_words(title)
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words


def main_title(title: str) -> str:
    return _SUBTITLE.split(title, maxsplit=1)[0].strip()


def shortened(title: str) -> str | None:
    """Without its subtitle, or else its first few words. None if it is short already."""
    if (main := main_title(title)) != title and plain_words(main):
        return main
    words = title.split()
    telling = [end for end, word in enumerate(words, 1) if len(word) >= _TELLING_LETTERS and plain_words(word)]
    return " ".join(words[: telling[_TELLING_WORDS - 1]]).rstrip(",.") if len(telling) > _TELLING_WORDS else None


def surname(authors: str) -> str:
    """Of the first author, written as "Austen, Jane", "J. Austen" or "Austen J".

    Any other name stays whole, since nothing tells "Jane Austen" from a body such as "World Bank".
    """
    name = authors.partition(";")[0].partition("(")[0]
    before_comma, *rest = re.split("[,\u060c\uff0c]", name, maxsplit=1)
    words = before_comma.split()
    names = [word for at, word in enumerate(words) if word[:1].isalpha() and not _is_initials(word, is_first=not at)]
    return " ".join(names if len(names) == 1 and not rest else words).rstrip(".")


def _is_initials(word: str, *, is_first: bool) -> bool:
    """Before a name they have full stops, unlike those of "UN Women"."""
    return word.isupper() and len(word.replace(".", "")) <= 2 and ("." in word or not is_first)


def has_accents(word: str) -> bool:
    return any(_typed(each) != each.lower() for each in word if unicodedata.category(each)[0] in "LM")


def bare_isbn(written: str) -> str | None:
    found = _ISBN.match(written.replace("-", "").replace(" ", "").upper())
    return found[0] if found else None


def with_typo(title: str, chance: int) -> str | None:
    """A letter inside a longer word is dropped, doubled or swapped with the next. `chance` decides which."""
    places = [
        place
        for word in re.finditer(r"[^\s\d!-/:-@]+", title)
        if sum(unicodedata.category(each)[0] in "LM" for each in word[0]) >= _TYPO_LETTERS
        for place in range(word.start() + 1, word.end() - 1)
        if _is_a_key(title[place]) and _is_a_key(title[place + 1]) and title[place].lower() != title[place + 1].lower()
        # A mark belongs to the letter before it.
        if not unicodedata.category(title[place + 2 : place + 3] or " ").startswith("M")
    ]
    if not places:
        return _without_a_vowel_sign(title, chance)
    slip, choice = divmod(chance, len(places))
    place = places[choice]
    first, second = title[place], title[place + 1]
    return title[:place] + (second, first * 2 + second, second + first)[slip % 3] + title[place + 2 :]


def _without_a_vowel_sign(title: str, chance: int) -> str | None:
    """In the scripts of India nearly every letter carries a sign, and the sign is what a reader misses."""
    signs = [place for place, each in enumerate(title) if unicodedata.category(each) == "Mc"]
    if not signs or len(title) < _TYPO_LETTERS:
        return None
    place = signs[chance % len(signs)]
    return title[:place] + title[place + 1 :]


def _is_a_key(character: str) -> bool:
    """Chinese, Japanese and Korean characters are composed from several keys, so no finger slips on one."""
    return character.isalpha() and unicodedata.east_asian_width(character) != "W"


class Item(NamedTuple):
    """A sampled record."""

    title: str
    author: str
    isbns: list[str]
    chance: int
    """A hash of its id, which stands in for a random number."""
    frequencies: Mapping[str, int]
    """Of the plain words in the sample's titles."""


@dataclass(slots=True)
class Draft:
    """A query, before the catalogue has been searched for the records that fit it."""

    query: str
    titles: tuple[str, ...] = ()
    """A record fits if one of these is its title, with or without the subtitle."""
    may_continue: bool = False
    """It also fits if its title only begins so."""
    anywhere: bool = False
    """It also fits if these words stand together anywhere in its title."""
    author_words: frozenset[str] = frozenset()
    """It must have these among its authors."""
    isbn: str | None = None
    wanted: list[str] = field(default_factory=list)


def _title(item: Item) -> Draft | None:
    return Draft(item.title, (item.title,)) if item.title else None


def _excerpt(item: Item, retyped: Callable[[str], str | None]) -> Draft | None:
    """The title's rarest word that can be `retyped`, with each neighbour that is too common to find the record."""
    words = [word for word in _BETWEEN_WORDS.split(item.title) if plain_words(word)]
    frequencies = [min(item.frequencies.get(each, 0) for each in plain_words(word)) for word in words]
    changed = {at: typed for at, word in enumerate(words) if (typed := retyped(word))}
    if not changed:
        return None
    at = min(changed, key=lambda at: (frequencies[at], -len(words[at])))
    kept = [
        each
        for each in range(max(0, at - 1), min(len(words), at + 2))
        if each == at or (frequencies[each] >= _COMMON and len(words[each]) >= _TELLING_LETTERS)
    ]
    query = " ".join(changed[at] if each == at else words[each] for each in kept)
    # A slip may spell another record's words, which is then as good an answer.
    return Draft(query, (" ".join(words[each] for each in kept), query), anywhere=len(kept) < len(words))


def _unaccented(item: Item) -> Draft | None:
    draft = _excerpt(item, lambda word: word if has_accents(word) else None)
    return draft and replace(draft, query=" ".join(plain_words(draft.query)))


def _short_title(item: Item) -> Draft | None:
    short = shortened(item.title)
    return Draft(short, (short,), may_continue=True) if short else None


def _author_title(item: Item) -> Draft | None:
    name = surname(item.author)
    author_words = frozenset(plain_words(name))
    if not author_words or not item.title:
        return None
    title = shortened(item.title) or item.title
    return Draft(f"{name} {title}", (title,), may_continue=title != item.title, author_words=author_words)


def _isbn(item: Item) -> Draft | None:
    isbn = next(filter(None, map(bare_isbn, item.isbns)), None)
    return Draft(isbn, isbn=isbn_13(isbn)) if isbn else None


def _typo(item: Item) -> Draft | None:
    return _excerpt(item, lambda word: with_typo(word, item.chance))


class Kind(NamedTuple):
    draft: Callable[[Item], Draft | None]
    needs: str


KINDS = {
    "title": Kind(_title, "a title"),
    "unaccented": Kind(_unaccented, "a title with accents"),
    "short_title": Kind(_short_title, "a subtitle or a long title"),
    "author_title": Kind(_author_title, "an author"),
    "isbn": Kind(_isbn, "an ISBN"),
    "typo": Kind(_typo, "a longer word in an alphabet"),
}
