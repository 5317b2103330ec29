"""Measuring time and memory."""

import re
import time
from pathlib import Path
from statistics import median

import psutil

from searchroc.web.memory import TRIM_SECONDS


def seconds_of(work):
    return timed(work)[1]


def timed(work):
    """Its result, and its time."""
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def median_seconds(work, repeats, before=None):
    """`before` runs untimed ahead of each repeat."""
    times = []
    for _ in range(repeats):
        if before:
            before()
        times.append(seconds_of(work))
    return median(times)


def resident_bytes(server):
    """At rest, when it has returned what it freed."""
    time.sleep(TRIM_SECONDS + 0.5)
    return psutil.Process(server.process.pid).memory_info().rss


def peak_bytes(server):
    """The most that it has ever held, as Linux counts it."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024
