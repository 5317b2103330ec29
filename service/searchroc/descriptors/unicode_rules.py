"""The analyzer `unicode`, and the languages that add function words and Snowball's stems to it.

Stemming with the accents loses more in every language but Italian, where it is even. That is measured on
Snowball's vocabularies by `python -m tests.benchmarks.stemming`.
"""

import re
from collections.abc import Callable, Sequence
from itertools import chain

import Stemmer

from searchroc.descriptors.folding import Memo, lower_case, without_accents
from searchroc.descriptors.tokens import without_markup, words_in

# These stemmers know an ending only with its accents, so they are put back: informacoes joins informação.
_ACCENTED_ENDINGS = {
    "catalan": "ació ància ència",
    "french": "ée ées èrement èrent ière ières ité ités",
    "portuguese": "ância âncias ável ção ções ência ências ível",
}


def stemmer_of(language: str) -> Callable[[str], str]:
    """Takes a word in lower case."""
    stem: Callable[[str], str] = Stemmer.Stemmer(language, 0).stemWord
    if language not in _ACCENTED_ENDINGS:
        return lambda word: without_accents(stem(without_accents(word)))
    endings = {without_accents(each): each for each in _ACCENTED_ENDINGS[language].split()}
    ending = re.compile(f"(?:{'|'.join(endings)})$")
    return lambda word: without_accents(stem(ending.sub(lambda found: endings[found[0]], without_accents(word))))


_SPELLED_KEY = re.compile(r"\b([a-g])(?:-(sharp|flat)\b| (sharp|flat)(?= m(?:aj|in)or))", re.IGNORECASE)
_BEFORE_SUBTITLE = re.compile(r"([^:/]{1,60})[:/]\s")
# Stands for a function word that may be an acronym or a letter. The words around it decide.
_DOUBTFUL = ""
_MAY_SPAN_CHUNKS = re.compile(r"[<\s]|&.|\b(?:sharp|flat)\b", re.IGNORECASE)
_TAKES_A_LETTER = ("vitamin", "hepatit", "influenza", "type", "tipo", "chromosom", "cromosom")


class UnicodeAnalyzer:
    def __init__(self, language: str | None, function_words: frozenset[str]) -> None:
        self._language, self._function_words = language, function_words
        self._stem = stemmer_of(language) if language else without_accents
        self._of_chunk = Memo(self._describe_chunk)

    def __call__(self, text: str | Sequence[str]) -> set[str]:
        descriptors: set[str] = set()
        for entry in [text] if isinstance(text, str) else text:
            entry = without_markup(entry)
            descriptors |= self._describe_entry(entry)
            title = _BEFORE_SUBTITLE.match(entry) if ":" in entry or "/" in entry else None
            if title and self._has_no_subject(title[1]):  # as in "It : a novel"
                descriptors |= self._describe_entry(title[1])
        return descriptors

    def describe_alone(self, chunk: str) -> tuple[str, ...] | None:
        """A chunk's descriptors, or None if its neighbours may change them.

        An entry has just those of its chunks, if one of these gives some before any ends in a colon or slash.
        """
        found = self._describe_chunk(chunk)
        may_span = chunk.lower() in ("sharp", "flat") if chunk.isalpha() else _MAY_SPAN_CHUNKS.search(chunk)
        return None if may_span or _DOUBTFUL in found else found

    def _describe_entry(self, entry: str) -> set[str]:
        if "harp" in entry or "lat" in entry:
            entry = _SPELLED_KEY.sub(_as_signed_key, entry)
        # No word spans a space, so each chunk between spaces is analysed once and remembered.
        chunks = entry.split()
        descriptors = set(chain.from_iterable(map(self._of_chunk.__getitem__, chunks)))
        is_doubtful = _DOUBTFUL in descriptors
        descriptors.discard(_DOUBTFUL)
        if not descriptors:  # a title such as "It" or "The Who"
            return {self._descriptor(word) for chunk in chunks for word in words_in(chunk, self._language)} - {""}
        return descriptors | self._acronyms_and_letters(chunks, entry.isupper()) if is_doubtful else descriptors

    def _has_no_subject(self, text: str) -> bool:
        return all(self._of_chunk[chunk] in ((), (_DOUBTFUL,)) for chunk in text.split())

    def _describe_chunk(self, chunk: str) -> tuple[str, ...]:
        """A tuple, since so many are kept, and a set takes four times the memory."""
        is_plain = chunk.isascii() and chunk.isalpha() and "I" not in chunk  # Turkish lowers I otherwise
        if is_plain and (lowered := chunk.lower()) not in self._function_words:
            return (self._stem(lowered) or lowered,)
        descriptors: set[str] = set()
        for word in words_in(chunk, self._language):
            if not self._is_function_word(word):
                descriptors.update(filter(None, [self._descriptor(word)]))
            elif word.isupper() or len(word) == 1:
                descriptors.add(_DOUBTFUL)
        return tuple(descriptors)

    def _acronyms_and_letters(self, chunks: list[str], all_capitals: bool) -> set[str]:
        """WHO and IT among small letters, and the A of "vitamin A" and of "in A minor"."""
        kept = set()
        for at, chunk in enumerate(chunks):
            if _DOUBTFUL not in self._of_chunk[chunk]:
                continue
            before = chunks[at - 1] if at else ""
            names_key = _is_key(before, chunk, chunks[at + 1 : at + 2])
            ends_phrase = at == len(chunks) - 1 or not chunk.isalpha()
            for word in filter(self._is_function_word, words_in(chunk, self._language)):
                is_capitals = word.isupper() and not all_capitals
                if len(word) > 1:
                    is_meant = is_capitals or (word.isupper() and word not in chunk)  # the latter was dotted
                else:
                    follows_a_word = before[-1:].isalnum() and not self._is_function_word(before)
                    is_meant = before.lower().startswith(_TAKES_A_LETTER) and follows_a_word
                    is_meant |= names_key or ends_phrase or (is_capitals and follows_a_word)
                if is_meant:
                    kept.add(self._descriptor(word))
        return kept - {""}

    def _is_function_word(self, word: str) -> bool:
        return without_accents(lower_case(word, self._language)) in self._function_words

    def _descriptor(self, word: str) -> str:
        lowered = lower_case(word, self._language)
        return self._stem(lowered) or without_accents(lowered)


def _is_key(before: str, letter: str, after: list[str]) -> bool:
    has_mode = any(word.lower().rstrip(",.;:") in ("major", "minor") for word in after)
    return has_mode and (before.lower() == "in" or (letter == "A" and before.endswith(",")))


def _as_signed_key(found: re.Match[str]) -> str:
    return found[1] + ("#" if (found[2] or found[3]).lower() == "sharp" else "♭")


# Not "who" and "will", which name things too: Doctor Who, free will.
_LISTS = {
    "english": """
        a about an and are as at be been but by can do does for from had has have how if in into is it its of
        on or s than that the their there these they this those to was were what when where which why with
    """,
    "spanish": """
        a al como con de del e el en entre es esta este la las lo los o para por que se sin sobre son su sus
        u un una unas unos y
    """,
    "french": """
        a au aux avec ce ces cette d dans de des du en est et l la le les ou par pour qu que qui sa ses sont
        sur un une
    """,
    "german": """
        am auf aus bei das dem den der des die ein eine einem einen einer eines fur im in ist mit oder sind
        uber und vom von zu zum zur
    """,
    "italian": """
        a al alla che con d da dal degli dei del dell della delle di e gli i il in l la le lo nel nella o per
        su un una uno
    """,
    "portuguese": """
        a ao aos as com da das de do dos e em na nas no nos o os ou para pela pelo por que se sobre um uma
    """,
    "dutch": "aan bij dat de die een en het in is met naar of om op over te uit van voor zijn",
}

FUNCTION_WORDS = {language: frozenset(text.split()) for language, text in _LISTS.items()}
FUNCTION_WORDS["porter"] = FUNCTION_WORDS["english"]
