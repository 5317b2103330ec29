"""When the C library returns freed memory to the system. Only glibc, on Linux, takes these settings."""

import asyncio
import ctypes
import sys

from searchroc.settings import MEGABYTE

_library = ctypes.CDLL(None) if sys.platform == "linux" else None
_IS_GLIBC = hasattr(_library, "malloc_trim")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h
TRIM_SECONDS = 3


def reuse_freed_memory() -> None:
    """For the server's process. Otherwise a third of an analysis goes on fetching its arrays' pages anew."""
    if _library and _IS_GLIBC:
        _library.mallopt(_M_MMAP_THRESHOLD, 32 * MEGABYTE)
        _library.mallopt(_M_TRIM_THRESHOLD, 64 * MEGABYTE)
        _library.mallopt(_M_ARENA_MAX, 1)  # only the first arena can be trimmed whole


class Trimmer:
    """Returns freed memory a little after heavy work, and so not between the requests of one page.

    The C library would keep its peak for good.
    """

    def __init__(self) -> None:
        self._is_due = False

    def work_ended(self) -> None:
        if _IS_GLIBC and not self._is_due:
            self._is_due, loop = True, asyncio.get_running_loop()
            loop.call_later(TRIM_SECONDS, loop.run_in_executor, None, self._trim)

    def _trim(self) -> None:
        self._is_due = False
        if _library:
            _library.malloc_trim(0)
