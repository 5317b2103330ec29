"""A collection's descriptor space: what its queries and documents may be, and their descriptors."""

from collections.abc import Sequence
from typing import Any

from searchroc import limits
from searchroc.descriptors.analyzers import find_analyzer
from searchroc.descriptors.folding import words
from searchroc.errors import Fault, InvalidInput, LimitExceeded

Content = str | list[str] | list[int]


class WrongLength(InvalidInput):
    """Its message tells the collection's N, which not every caller may learn."""


def is_vector(content: Content) -> bool:
    return not isinstance(content, str) and bool(content) and isinstance(content[0], int)


def _over_limit(field: str, message: str) -> LimitExceeded:
    fault = Fault(message, field=field)
    return LimitExceeded(str(fault), faults=[fault])


class Space:
    """Open text, text limited to a vocabulary, or bare vectors of one length."""

    def __init__(self, analyzer: str, vocabulary: Sequence[str] | None = None, dimensions: int | None = None) -> None:
        self._analyze = find_analyzer(analyzer)
        self._analyze_all_words = find_analyzer(analyzer, keep_function_words=True)
        self._entries = self._describe_entries(vocabulary) if vocabulary else []
        self._known = frozenset(self._entries)
        # A function word counts if the vocabulary lists it, but never by sharing a stem with an entry.
        self._listed_function_words = {
            words(entry)[0]: descriptor
            for entry, descriptor in zip(vocabulary or [], self._entries, strict=True)
            if not self._analyze([entry])
        }
        if vocabulary and dimensions not in (None, len(vocabulary)):
            raise InvalidInput.at("dimensions", f"the vocabulary has {len(vocabulary)} entries; leave this out")
        self.fixed_dimensions = len(self._entries) or dimensions
        self.takes_text = bool(vocabulary) or dimensions is None

    def describe(self, content: Content, field: str) -> set[str]:
        """The descriptors of a query or a document; `field` names it in an error."""
        given: Any = content
        if is_vector(content):
            descriptors = self._describe_vector(given, field)
        elif self._entries:
            descriptors = self._describe_within_vocabulary(given)
        elif self.takes_text:
            descriptors = self._analyze(given)
            # The total is quicker to find than the longest, and is nearly always enough.
            most = limits.DESCRIPTOR_CHARACTERS
            if len("".join(descriptors)) > most and max(map(len, descriptors)) > most:
                raise _over_limit(field, f"a word or term is over the limit of {most} characters")
        else:
            raise WrongLength.at(field, f"this collection takes only vectors of {self.fixed_dimensions} 0s and 1s")
        if len(descriptors) > limits.DESCRIPTORS:
            raise _over_limit(field, f"more than the limit of {limits.DESCRIPTORS:,} descriptors")
        return descriptors

    def _describe_within_vocabulary(self, text: str | list[str]) -> set[str]:
        descriptors = self._analyze(text) & self._known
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

    def _describe_entries(self, vocabulary: Sequence[str]) -> list[str]:
        entry_of: dict[str, str] = {}
        for position, entry in enumerate(vocabulary):
            field = f"vocabulary[{position}]"
            descriptors = self._analyze([entry]) or self._analyze_all_words([entry])
            if len(descriptors) != 1:
                cure = "use the `keyword` analyzer for phrases" if descriptors else "remove it"
                raise InvalidInput.at(field, f"{entry!r:.80} gives {len(descriptors)} descriptors, not one; {cure}")
            descriptor = descriptors.pop()
            if len(descriptor) > limits.DESCRIPTOR_CHARACTERS:
                raise _over_limit(field, f"over the limit of {limits.DESCRIPTOR_CHARACTERS} characters")
            if descriptor in entry_of:
                twin = entry_of[descriptor]
                raise InvalidInput.at(field, f"{entry!r:.80} and {twin!r:.80} are one descriptor; keep only one")
            entry_of[descriptor] = entry
        return list(entry_of)
