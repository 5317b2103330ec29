"""Every page and plot of the dashboard, on a million reports, a set with two runs, and a year's searches."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from tests.benchmarks.speed import runs
from tests.benchmarks.speed.analyses import SCORE
from tests.benchmarks.speed.tables import duration, heading, row
from tests.benchmarks.speed.timing import median_seconds
from tests.dashboard.crawling import crawl, parameters
from tests.support.search_logs import access_line, simulate

_DAYS = 365


def stock(bench, queries):
    for engine, run in runs.load(bench, queries)[0].items():
        runs.store(bench, engine, run)
    first = datetime.now(UTC).date() - timedelta(days=_DAYS)
    searches = simulate(first, _DAYS, max(1, queries // 30), wordings=5 * queries)
    bench.collection.import_file("".join(map(access_line, searches)), "searches")


def _addresses(bench, **selection):
    """One for each page or plot, and each set of parameters that it is linked with. The crawl also warms them."""
    home = bench.server.http.build_request("GET", f"/collections/{bench.collection.name}", params=selection).url
    found = {}
    for page in crawl(bench.server.http, home.raw_path.decode()):
        for address in (page.response.url.raw_path.decode(), *page.plots):
            if selection.items() <= parameters(address).items():
                found.setdefault((urlsplit(address).path, frozenset(parameters(address))), address)
    return list(found.values())


def measure(bench):
    """A report arrives before each visit, so that no kept answer counts."""
    for title, selection in (("the collection's measure", {}), ("a stored score", {"measure": SCORE})):
        heading(f"Pages and plots under {title}, {bench.size:,} reports", "Address", "Time", "Under a second")
        for address in _addresses(bench, **selection):
            seconds = median_seconds(
                lambda address=address: bench.server.http.get(address).raise_for_status(), 3, bench.store_a_report
            )
            shown = address.partition(bench.collection.name)[2] or address
            row(f"`{shown[:80]}`", duration(seconds), "yes" if seconds < 1 else "**no**")


def pages(bench, queries):
    stock(bench, queries)
    measure(bench)
