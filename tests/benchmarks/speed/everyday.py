"""Work that has no peer."""

import re

from tests.benchmarks.speed.tables import duration, heading, row
from tests.benchmarks.speed.timing import median_seconds, timed
from tests.support.server import Server, ok


def everyday(bench):
    heading(f"Everyday work, {bench.size:,} reports", "Work", "Time")
    http = bench.server.http

    def change_a_seen_report(method, status, **options):
        report_id = bench.store_a_report()["id"]
        bench.collection.get("auc")
        ok(bench.collection.request(method, f"reports/{report_id}", **options), status)

    def replace():
        change_a_seen_report("PUT", 200, json=bench.next_report())

    def overview_with_plots():
        pages, seen = [bench.page()], set()
        for page in pages:
            for later, plot in re.findall(r'href="([^"]*)" data-later|<img[^>]* src="([^"]*/plots/[^"]*)"', page):
                if (address := later or plot) not in seen:
                    seen.add(address)
                    pages.append(http.get(address.replace("&amp;", "&")).raise_for_status().text)

    row("`auc` after a replaced report", duration(bench.time("auc", 5, replace)))
    row("`auc` after a deletion", duration(bench.time("auc", 5, lambda: change_a_seen_report("DELETE", 204))))
    row("`auc` of one engine", duration(bench.time("auc", 5, engine="keyword")))
    for work, ask in {
        "The dashboard's overview": bench.page,
        "The same with its later parts and plots": overview_with_plots,
        "`/metrics`": lambda: http.get("/metrics").raise_for_status(),
    }.items():
        row(work, duration(median_seconds(ask, 3, bench.store_a_report)))
    row("`searchroc serve`, to its first answer", duration(median_seconds(bench.server.start, 3, bench.server.stop)))
    demo, seconds = timed(lambda: Server(f"sqlite:///{bench.folder}/demo.db", forked=False, demo=True))
    with demo:
        row("The same with `--demo`, on a new database", duration(seconds))
