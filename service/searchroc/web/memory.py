"""Hands freed memory back to the system. The C library would keep a large analysis's peak for good."""

import ctypes
import sys
import time
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# Quicker work has used little, and is better off finding that memory ready the next time.
_LONG_SECONDS = 0.05
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def run_and_release(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    started = time.monotonic()
    try:
        return work(*arguments)
    finally:
        if _trim and time.monotonic() - started > _LONG_SECONDS:
            _trim(0)
