"""A collection's descriptor space: what its queries and documents may be, and their descriptors."""

from collections.abc import Sequence
from typing import Any

from searchroc import limits
from searchroc.descriptors.analyzers import builds_on_unicode, find_analyzer
from searchroc.descriptors.folding import words
from searchroc.descriptors.tokens import has_wildcard_or_range, wanted_words, without_markup
from searchroc.descriptors.unicode_rules import FUNCTION_WORDS, UnicodeAnalyzer
from searchroc.errors import Fault, InvalidInput, LimitExceeded

Content = str | list[str] | list[int]


class WrongLength(InvalidInput):
    """A vector of another length than the collection's. The message gives that, so a submit key must not see it."""


def is_vector(content: Content) -> bool:
    return not isinstance(content, str) and bool(content) and isinstance(content[0], int)


def _over_limit(field: str, message: str) -> LimitExceeded:
    fault = Fault(message, field=field)
    return LimitExceeded(str(fault), faults=[fault])


class Space:
    """Open text, text limited to a vocabulary, or bare vectors of one length."""

    def __init__(
        self,
        analyzer: str,
        vocabulary: Sequence[str] | None = None,
        dimensions: int | None = None,
        *,
        is_stored: bool = False,
    ) -> None:
        """A vocabulary that `is_stored` is never refused, even where later rules join or split its entries."""
        self.is_stored = is_stored
        self._analyze = find_analyzer(analyzer)
        self._analyze_all_words = find_analyzer(analyzer, keep_function_words=True)
        self._reads_syntax = builds_on_unicode(analyzer)
        # Entries that are no descriptor of their own, under one of their parts. A text with all the parts holds them.
        self._compounds: dict[str, list[tuple[str, set[str]]]] = {}
        self._entries = self._describe_entries(vocabulary or [], is_stored)
        self._known = frozenset(self._entries)
        # A function word counts if the vocabulary lists it, but never by sharing a stem with an entry.
        self._listed_function_words = {
            words(entry)[0]: descriptor
            for entry, descriptor in zip(vocabulary or [], self._entries, strict=True)
            if words(entry) and FUNCTION_WORDS.get(analyzer, frozenset()).issuperset(words(entry))
        }
        if vocabulary and dimensions not in (None, len(vocabulary)):
            raise InvalidInput.at("dimensions", f"the vocabulary has {len(vocabulary)} entries; leave this out")
        self.fixed_dimensions = len(self._entries) or dimensions
        self.takes_text = bool(vocabulary) or dimensions is None
        self.by_chunks = self._analyze if isinstance(self._analyze, UnicodeAnalyzer) and not vocabulary else None
        """Set where a document's descriptors are those of its entries, each of which this describes."""

    def misreads(self, query: Content, document: Content | None) -> bool:
        """Whether the query or the document holds an engine's syntax or HTML that this space takes for words."""
        texts = [text for side in (query, document or "") for text in ([side] if isinstance(side, str) else side)]
        if isinstance(query, str) and has_wildcard_or_range(query):
            return True
        if self._reads_syntax:
            return False
        has_syntax = isinstance(query, str) and wanted_words(query) != query
        return has_syntax or any(without_markup(text) != text for text in texts if isinstance(text, str))

    def describe(self, content: Content, field: str, *, is_stored: bool = False) -> set[str]:
        """The content's descriptors. `field` names it in an error, and only a "query" has its search syntax read.

        What `is_stored` was accepted once, perhaps under other rules, so no limit refuses it.
        """
        given: Any = content
        if field == "query" and self._reads_syntax and isinstance(content, str):
            given = wanted_words(content)
        if is_vector(content):
            descriptors = self._describe_vector(given, field)
        elif self._entries:
            descriptors = self._describe_within_vocabulary(given)
        elif self.takes_text:
            descriptors = self._analyze(given)
            # The total is quicker to find than the longest, and is nearly always enough.
            most = limits.DESCRIPTOR_CHARACTERS
            if len("".join(descriptors)) > most and max(map(len, descriptors)) > most:
                if not is_stored:
                    raise _over_limit(field, f"a word or term is over the limit of {most} characters")
                descriptors = {each[:most] for each in descriptors}
        else:
            raise WrongLength.at(field, f"this collection takes only vectors of {self.fixed_dimensions} 0s and 1s")
        if len(descriptors) > limits.DESCRIPTORS and not is_stored:
            raise _over_limit(field, f"more than the limit of {limits.DESCRIPTORS:,} descriptors")
        return descriptors

    def check(self, texts: list[str], field: str) -> None:
        """Refuses what `describe` would, without analysing the texts that are too short to pass a limit."""
        if sum(map(len, texts)) <= limits.DESCRIPTORS // 10:
            # Beyond ASCII, one character may fold into several.
            texts = [text for text in texts if len(text) > limits.DESCRIPTOR_CHARACTERS // 2 or not text.isascii()]
        self.describe(texts, field)

    def _describe_within_vocabulary(self, text: str | list[str]) -> set[str]:
        found = self._analyze(text)
        descriptors = found & self._known
        if self._compounds:
            descriptors.update(
                name for each in found for name, parts in self._compounds.get(each, ()) if parts <= found
            )
        if listed := self._listed_function_words:
            spoken = words(text if isinstance(text, str) else " ".join(text))
            descriptors.update(listed[word] for word in spoken if word in listed)
        return descriptors

    def _describe_vector(self, bits: list[int], field: str) -> set[str]:
        if self.fixed_dimensions is None:
            raise InvalidInput.at(field, "a vector needs a collection with `vocabulary` or `dimensions`; send text")
        if len(bits) != self.fixed_dimensions:
            raise WrongLength.at(field, f"the vector's length is {len(bits)}, but must be {self.fixed_dimensions}")
        positions = [position for position, bit in enumerate(bits) if bit]
        return {self._entries[position] for position in positions} if self._entries else set(map(str, positions))

    def _describe_entries(self, vocabulary: Sequence[str], is_stored: bool) -> list[str]:
        entry_of: dict[str, str] = {}
        for position, entry in enumerate(vocabulary):
            parts = self._analyze([entry]) or self._analyze_all_words([entry])
            descriptor = " ".join(sorted(parts))
            if not is_stored:
                _check_entry(f"vocabulary[{position}]", entry, parts, entry_of.get(descriptor))
            if len(parts) != 1 or descriptor in entry_of:
                descriptor = f"{descriptor[: limits.DESCRIPTOR_CHARACTERS - 20]} ({position})"
                self._compounds.setdefault(min(parts, default=""), []).append((descriptor, parts))
            entry_of[descriptor] = entry
        return list(entry_of)


def _check_entry(field: str, entry: str, parts: set[str], twin: str | None) -> None:
    # One run of letters may be several words, as in Chinese.
    if not parts or (len(parts) > 1 and len(words(entry)) > 1):
        cure = "use the `keyword` analyzer for phrases" if parts else "remove it"
        raise InvalidInput.at(field, f"{entry!r:.80} gives {len(parts)} descriptors, not one; {cure}")
    if sum(map(len, parts)) > limits.DESCRIPTOR_CHARACTERS:
        raise _over_limit(field, f"over the limit of {limits.DESCRIPTOR_CHARACTERS} characters")
    if twin is not None:
        raise InvalidInput.at(field, f"{entry!r:.80} and {twin!r:.80} are one descriptor; keep only one")
