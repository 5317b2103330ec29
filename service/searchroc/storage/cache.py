"""What a process keeps in memory about collections, within a budget."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, cast
from weakref import WeakValueDictionary


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Key = tuple[Hashable, ...]
"""What is kept, the collection's name, and anything else that tells entries apart."""
Entry = TypeVar("Entry", bound=Sized)
Answer = TypeVar("Answer")

_ANSWER_SECONDS = 300  # "the last 7 days" moves on without any write


@dataclass(frozen=True)
class _Remembered:
    inputs: object
    answer: Any
    computed_at: float
    nbytes: int = 50_000


class MemoryCache:
    """The least recently used entry goes first; the one in use stays even if it is over the budget alone."""

    def __init__(self, budget_bytes: int) -> None:
        self._budget = budget_bytes
        self._entries: OrderedDict[Key, Sized] = OrderedDict()
        self._sizes: dict[Key, int] = {}  # as each was when it was last used
        self._turns: WeakValueDictionary[Key, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._clearings = 0

    def refresh(self, key: Key, update: Callable[[Entry | None], Entry]) -> Entry:
        """Runs `update` on the entry, one caller at a time for each key, and keeps its result."""
        with self._lock:
            turn = self._turns.setdefault(key, threading.Lock())
        with turn:
            while True:
                with self._lock:
                    old, clearings = self._entries.get(key), self._clearings
                entry = update(cast(Entry | None, old))
                with self._lock:
                    if clearings == self._clearings:  # retry if the cache was cleared
                        self._keep(key, entry)
                        return entry

    def remembered(self, key: Key, inputs: object, compute: Callable[[], Answer]) -> Answer:
        """The last answer for this key, if it is recent and its `inputs` are equal. Callers must not change it."""

        def update(old: _Remembered | None) -> _Remembered:
            if old and old.inputs == inputs and time.monotonic() - old.computed_at < _ANSWER_SECONDS:
                return old
            return _Remembered(inputs, compute(), time.monotonic())

        return cast(Answer, self.refresh(key, update).answer)

    def _keep(self, key: Key, entry: Sized) -> None:
        self._entries[key], self._sizes[key] = entry, entry.nbytes
        self._entries.move_to_end(key)
        while len(self._entries) > 1 and self.nbytes > self._budget:
            del self._sizes[self._entries.popitem(last=False)[0]]

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._sizes.clear()
            self._clearings += 1

    def forget(self, collection: str) -> None:
        with self._lock:
            for key in [key for key in self._entries if key[1:2] == (collection,)]:
                del self._entries[key], self._sizes[key]

    @property
    def nbytes(self) -> int:
        return sum(self._sizes.values())
