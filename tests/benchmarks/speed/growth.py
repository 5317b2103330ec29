"""How time and memory grow with the number of reports, and with the number of distinct cells."""

from tests.benchmarks.speed.timing import duration, heading, peak_bytes, resident_bytes, row, seconds_of

ROUTES = {
    "`auc`": ("auc", {}),
    "`auc`, empirical likelihood": ("auc", {"method": "empirical_likelihood"}),
    "`auc`, kernel": ("auc", {"method": "kernel"}),
    "`error-rates`": ("error-rates", {}),
    "`roc`": ("roc", {}),
    "`equivalence`": ("equivalence", {}),
    "`comparison`": ("comparison", {}),
    "`threshold`": ("threshold", {}),
    "`study`": ("study", {}),
    "`recommendation`": ("recommendation", {}),
    "`trend`": ("trend", {}),
    "`check`": ("check", {}),
    "`queries`": ("queries", {}),
}
# These read more columns from the database, for as long as they run.
SLOW_ROUTES = {"`mismatches`": ("mismatches", {}), "`engines`": ("engines", {})}


def measure(bench):
    idle = bench.restart()
    figures = {"Distinct cells": f"{bench.written.distinct_cells:,}"}
    figures["First analysis after a start"] = duration(seconds_of(lambda: bench.collection.get("auc")))
    figures |= {title: duration(bench.time(route, 3, **params)) for title, (route, params) in ROUTES.items()}
    figures["Memory above idle"] = f"{(resident_bytes(bench.server) - idle) / 1e6:.0f} MB"
    figures["Peak above idle"] = f"{(peak_bytes(bench.server) - idle) / 1e6:.0f} MB"
    figures |= {title: duration(bench.time(route, 1, **params)) for title, (route, params) in SLOW_ROUTES.items()}
    return figures | {"Peak above idle, with those two": f"{(peak_bytes(bench.server) - idle) / 1e6:.0f} MB"}


def show(columns):
    heading("Growth, on SQLite", "Reports", *columns)
    for title in next(iter(columns.values())):
        row(title, *(figures[title] for figures in columns.values()))
