"""When the C library returns freed memory to the system. Only glibc, on Linux, takes these settings."""

import asyncio
import ctypes
import sys

from searchroc.settings import MEGABYTE

_library = ctypes.CDLL(None) if sys.platform == "linux" else None
_IS_GLIBC = hasattr(_library, "malloc_trim")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h
PAUSE_SECONDS = 2


def reuse_freed_memory() -> None:
    """For the server's process. Otherwise a third of an analysis goes on fetching its arrays' pages anew."""
    if _library and _IS_GLIBC:
        _library.mallopt(_M_MMAP_THRESHOLD, 32 * MEGABYTE)
        _library.mallopt(_M_TRIM_THRESHOLD, 64 * MEGABYTE)
        _library.mallopt(_M_ARENA_MAX, 1)  # only the first arena can be trimmed whole


class Trimmer:
    """Returns freed memory once heavy work has paused. The C library would keep its peak for good."""

    def __init__(self) -> None:
        self._timer: asyncio.TimerHandle | None = None

    def work_ended(self) -> None:
        if self._timer:
            self._timer.cancel()
        if _library and _IS_GLIBC:
            self._timer = asyncio.get_running_loop().call_later(PAUSE_SECONDS, _library.malloc_trim, 0)
