"""Medians, memory, and the tables that they are printed in."""

import re
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil


def seconds_of(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work, repeats, before=None):
    """`before` runs untimed ahead of each repeat."""
    times = []
    for _ in range(repeats):
        if before:
            before()
        times.append(seconds_of(work))
    return median(times)


def resident_bytes(server):
    return psutil.Process(server.process.pid).memory_info().rss


def peak_bytes(server):
    """The most that it has ever held, as Linux counts it."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024


@contextmanager
def watching_memory(server):
    """Gives a list that fills with the server's resident size."""
    sizes, stop = [resident_bytes(server)], threading.Event()

    def watch():
        while not stop.wait(0.2):
            sizes.append(resident_bytes(server))

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield sizes
    finally:
        stop.set()
        thread.join()


def duration(seconds):
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.{0 if seconds >= 0.01 else 1}f} ms"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))
