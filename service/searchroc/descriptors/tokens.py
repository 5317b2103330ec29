"""Splits text into words by Unicode's rules, and drops what stands in a query or title without being a word."""

import html
import re
from collections.abc import Iterator

from icu4py.breakers import WordBreaker

from searchroc.descriptors.folding import composed, standardized

_ISBN = re.compile(r"(?<![\w-])(?:(?:isbn-?)?(97[89])-?|isbn-?)?((?:\d-?){9})([\dx])(?![\w-])", re.IGNORECASE)
_DOTTED_ACRONYM = re.compile(r"[^\W\d](?:\.[^\W\d])+")
# A plus before a word joins two words, as in soil+water.
_SIGN = re.compile(r"\+\+|[+#♭](?![^\W_])|[#♭](?=\d)")
_ELISIONS = {
    "french": re.compile(r"^(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)'", re.IGNORECASE),
    "italian": re.compile(r"^(?:[cdlmstv]|gl|un|(?:a|co|da|de|ne|su|que)ll|quest)'", re.IGNORECASE),
    "catalan": re.compile(r"^[dlmnst]'", re.IGNORECASE),
    "turkish": re.compile(r"(?<=\w\w)'.*"),  # a name's ending, as in Türkiye'nin
}
_POSSESSIVE = re.compile(r"'[sS]$")
_INNER_MARKS = re.compile("['\"·]")  # the last two stand in Hebrew acronyms and in Catalan's l·l
_DECADE = re.compile(r"(?<=\d0)'(?=[sS]\b)")


def words_in(chunk: str, language: str | None) -> Iterator[str]:
    """Of text without spaces. Case and accents stay, and a dotted acronym comes in capitals."""
    if chunk.isascii() and chunk.isalpha():
        yield chunk
        return
    text = _ISBN.sub(_as_isbn_13, composed(standardized(chunk)))
    text = _DECADE.sub("", text).replace(":", " ").replace("_", " ")
    end = 0
    for segment in WordBreaker(text, "en"):
        end += len(segment)
        if not any(map(str.isalnum, segment)):
            continue
        if _DOTTED_ACRONYM.fullmatch(segment):
            yield segment.replace(".", "").upper()
        elif not segment[0].isdigit() and (sign := _SIGN.match(text, end)):
            yield segment + sign[0]
        else:
            yield _without_apostrophes(segment, language)


def _without_apostrophes(word: str, language: str | None) -> str:
    """O'Brien stays one word."""
    if language in _ELISIONS:
        word = _ELISIONS[language].sub("", word)
    return _INNER_MARKS.sub("", _POSSESSIVE.sub("", word))


def _as_isbn_13(found: re.Match[str]) -> str:
    """A book's two ISBNs are one descriptor. A number that fails the check only loses its hyphens."""
    prefix, body, check = found[1] or "", found[2].replace("-", ""), found[3].lower()
    weighted = sum(place * int(digit) for place, digit in enumerate(body, 1))
    if prefix or "0123456789x"[weighted % 11] != check:
        return f" {prefix}{body}{check} "
    return f" {isbn_13(body + check)} "


def isbn_13(isbn: str) -> str:
    """A bare ISBN of either length, as the one number that both forms stand for."""
    if len(isbn) == 13:
        return isbn
    digits = f"978{isbn[:9]}"
    return f"{digits}{-(sum(map(int, digits[::2])) + 3 * sum(map(int, digits[1::2]))) % 10}"


_TAG_NAMES = "a|b|em|font|i|italic|mark|sc|small|span|strong|sub|sup|u"
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?"""
_INLINE_TAG = re.compile(rf"</?(?:jats:)?(?:{_TAG_NAMES}){_ATTRIBUTES}>", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"</?(?:jats:)?(?:br|div|li|p|ul|h[1-6]){_ATTRIBUTES}>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")

_FIELD_NAMES = (
    "all|allfields|any|au|author|creator|isbn|issn|keywords?|kw|nb|pb|publisher|se|series|su|subject|ti|title|topic"
)
_INDEX_FIELD = r"[a-z]{1,30}(?:_[a-z]{1,30}){1,5}"  # as in Solr's title_t and author_facet
# Koha adds modifiers, as in ti,wrdl:. A space after any other field's colon makes it a word before a subtitle.
_FIELD = rf"(?<![^\s(+-])(?:dc\.)?(?:{_FIELD_NAMES}|{_INDEX_FIELD})(?:(?:,[a-z-]+)+[:=]|=|:(?=\S))"
_OPERAND = r"""(?:"[^"]{0,200}"|\([^()]{0,200}\)|[^\s()"]+)"""
_FIELD_PREFIX = re.compile(_FIELD, re.IGNORECASE)
_EXCLUDED_BY_SIGN = re.compile(rf"""(?<![^\s(])-(?=[^\W\d]|["(]){_OPERAND}""")
_EXCLUDED_BY_WORD = re.compile(rf"\bNOT\s+{_OPERAND}")
_OPERATOR = re.compile(r"(?<=\s)(?:AND|OR)(?=\s)")
_WEIGHT = re.compile(r"""(?<=[^\W\d]{2}|.[")])[~^][\d.]*(?!\w)""")
_WILDCARD_OR_RANGE = re.compile(r"\*(?<=\w.)|\?(?<=\w.)\w|\[\S{1,40} TO \S{1,40}\]")  # a sign first is found faster


def without_markup(text: str) -> str:
    """Only HTML's own tags go, so a title about `vector<int>` keeps its words."""
    if "<" in text:
        text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text))
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def wanted_words(query: str) -> str:
    """Without fields' names, operators, weights and excluded words."""
    if query.islower() and query.replace(" ", "").isalnum():
        return query
    wanted = _EXCLUDED_BY_SIGN.sub(" ", _FIELD_PREFIX.sub("", query))
    if not wanted.isupper():  # in capitals throughout, NOT is an ordinary word
        wanted = _OPERATOR.sub("", _EXCLUDED_BY_WORD.sub(" ", wanted))
    return _WEIGHT.sub(" ", wanted)


def has_wildcard_or_range(query: str) -> bool:
    """An engine expands these from its index, which word overlap cannot."""
    return _WILDCARD_OR_RANGE.search(query) is not None
