"""The service beside its peers and floors, at a million reports."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from statistics import median

import numpy as np
from scipy.stats import kendalltau
from sklearn.metrics import roc_auc_score

from searchroc.stats.cells import distinct_cells
from searchroc.stats.measures import BOUZA_LI_MEASURES, MEASURES, RIFQI_MEASURES
from tests.benchmarks.speed import floors
from tests.benchmarks.speed.bench import KEY
from tests.benchmarks.speed.load import post_repeatedly
from tests.benchmarks.speed.timing import duration, median_seconds, resident_bytes, row, seconds_of, watching_memory

COLUMNS = ("Work", "searchroc", "Peer or floor", "Ratio", "Target", "Met")


def _verdict(met):
    return "yes" if met else "**no**"


def _faster(work, ours, peer, theirs, target):
    row(
        work,
        duration(ours),
        f"{duration(theirs)}, {peer}",
        f"{theirs / ours:.1f}× faster",
        f"{target}×",
        _verdict(theirs / ours >= target),
    )


def _share(work, ours, floor, theirs, target):
    row(
        work,
        f"{ours:,.0f}/s",
        f"{theirs:,.0f}/s, {floor}",
        f"{ours / theirs:.2f} of its rate",
        target,
        _verdict(ours / theirs >= target),
    )


def start_and_memory(bench):
    firsts = []
    for _ in range(3):
        idle = bench.restart()
        firsts.append(seconds_of(lambda: bench.collection.get("auc")))
    first, fetch = median(firsts), floors.fetch_seconds(bench.server.database_url)
    ratio = f"{first / fetch:.2f} of its time"
    row(
        "First analysis after a start",
        duration(first),
        f"{duration(fetch)}, the driver's fetch",
        ratio,
        "≤ 1.5",
        _verdict(first <= 1.5 * fetch),
    )
    for route in ("auc", "error-rates", "equivalence", "study", "recommendation"):
        bench.time(route, 3)
    each = (resident_bytes(bench.server) - idle) / bench.size
    row("Memory above idle, after those analyses", f"{each:.0f} bytes a report", "", "", "≤ 64", _verdict(each <= 64))


def analyses(bench):
    written = bench.written
    cells, which = distinct_cells(*written.counts.T, written.cells.dimensions)
    scores = {name: measure.similarities(cells)[which] for name, measure in MEASURES.items()}

    def areas(names, repeats):
        return median_seconds(lambda: [roc_auc_score(written.relevant, scores[name]) for name in names], repeats)

    one = areas(["jaccard"], 9)
    ours = bench.collection.get("auc")["auc"]
    assert abs(ours - roc_auc_score(written.relevant, scores["jaccard"])) < 1e-12
    _faster("`auc`, cluster-robust", bench.time("auc", 31), "`roc_auc_score`", one, 10)
    _faster("`auc`, `cluster=none`", bench.time("auc", 31, cluster="none"), "the same", one, 25)
    _faster("`error-rates`, `cluster=none`", bench.time("error-rates", 31, cluster="none"), "the same", one, 25)
    pairs = list(combinations(RIFQI_MEASURES, 2))
    taus = median_seconds(lambda: [kendalltau(scores[first], scores[second]) for first, second in pairs], 3)
    _faster("`equivalence`, ten measures", bench.time("equivalence"), "45 × `kendalltau`", taus, 100)
    _faster("`study`, 8 × 8", bench.time("study", 5), "8 × `roc_auc_score`", areas(BOUZA_LI_MEASURES, 3), 1)
    _faster("`recommendation`", bench.time("recommendation", 5), "16 × `roc_auc_score`", areas(MEASURES, 3), 1)


def _post(bench, **options):
    port, path = bench.server.settings["port"], f"{bench.collection.path}/reports"
    return post_repeatedly(port, path, bench.live, key=KEY, **options)


def single_reports(bench, target):
    ours, empty = [], []
    with floors.empty_route_server() as port:
        for _ in range(9):
            ours.append(_post(bench, connections=32, seconds=2)[0])
            empty.append(post_repeatedly(port, "/reports", bench.live, connections=32, seconds=2)[0])
    _share("Single reports, 32 connections", median(ours), "an empty FastAPI route", median(empty), target)


def _import_after_a_start(bench, **options):
    """Its time, and the most memory that it added."""
    bench.restart()
    with watching_memory(bench.server) as sizes:
        seconds = seconds_of(lambda: bench.import_file(**options))
    return seconds, max(sizes) - sizes[0]


def importing(bench, repeats=1):
    rows, runs = len(bench.written.relevant), []
    for turn in range(repeats):
        floor = floors.insert_rate(bench.server.database_url)
        runs.append((floor, *_import_after_a_start(bench, source=f"into the full table {turn}")))
    floor, seconds, whole = map(median, zip(*runs, strict=True))
    _share("JSON Lines import into the full table", rows / seconds, "`executemany`", floor, 0.12)
    _, fifth = _import_after_a_start(bench, rows=rows // 5, source="a fifth")
    growth = f"+{whole / 1e6:.0f} MB", f"+{fifth / 1e6:.0f} MB, a fifth of the file"
    row("Memory during that import", *growth, f"{whole / fifth:.1f}×", "flat", _verdict(whole < 1.5 * fifth))


def latency(bench):
    def measured(**options):
        times = _post(bench, connections=4, **options)[1]
        return ", ".join(duration(each) for each in np.quantile(times, [0.5, 0.99, 1]))

    row("Single reports alone: median, 99th percentile, slowest", measured(seconds=4))
    imported = threading.Event()

    def analyse():
        while not imported.is_set():
            for route in ("auc", "equivalence", "recommendation", "study"):
                bench.collection.get(route)

    with ThreadPoolExecutor() as pool:
        importer, analyst = pool.submit(bench.import_file, source="under load"), pool.submit(analyse)
        importer.add_done_callback(lambda _: imported.set())
        row("The same during an import of a million and constant analyses", measured(until=imported.is_set))
        importer.result(), analyst.result()


def everyday(bench):
    row("`auc` after a replaced report", duration(bench.time("auc", 9, bench.replace_a_report)))
    row("`auc` after a deletion", duration(bench.time("auc", 9, bench.delete_a_report)))
    row("`auc` of one engine", duration(bench.time("auc", 9, engine="keyword")))
    http = bench.server.http

    def overview():
        page = http.get(f"/collections/{bench.collection.name}").raise_for_status()
        return re.findall(r'<img[^>]* src="([^"]*/plots/[^"]*)"', page.text)

    def with_plots():
        return [http.get(source.replace("&amp;", "&")).raise_for_status() for source in overview()]

    row("The dashboard's overview", duration(median_seconds(overview, 5, bench.store_a_report)))
    row("The same with its plots", duration(median_seconds(with_plots, 5, bench.store_a_report)))
    row(
        "`/metrics`", duration(median_seconds(lambda: http.get("/metrics").raise_for_status(), 9, bench.store_a_report))
    )
    row(
        "From `searchroc serve` to its first answer", duration(median_seconds(bench.server.start, 5, bench.server.stop))
    )
